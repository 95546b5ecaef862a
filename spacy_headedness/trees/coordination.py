"""The items of a coordination, read off a tree's labels. Heads and arcs have no say in it."""

from collections import defaultdict
from functools import cache
from itertools import groupby, takewhile
from typing import NamedTuple

from ..data import DATA
from .forest import Forest
from .labels import is_punctuation
from .table_files import table_rows


class _Child(NamedTuple):
    node: int
    label: str
    word: str
    """In lower case, and empty if there are several."""
    is_leaf: bool

    def is_a(self, role: str) -> bool:
        return any(self.label in line or self.word in line for line in _table()[role])

    @property
    def is_mark(self) -> bool:
        return self.is_a("mark") or (bool(self.word) and is_punctuation(self.word))


class _Segment(NamedTuple):
    """The children between two conjunctions or commas."""

    children: list[_Child]
    follows_conjunction: bool
    is_set_off: bool
    """Whether a comma stands between the conjunction and these children."""


def conjuncts(bare: Forest, node: int) -> list[list[int]]:
    """The nodes of each item, if the node is a coordination. They are siblings.

    >>> from .brackets import read_brackets
    >>> conjuncts(read_brackets("(NP (NNP Ann) (NNP Lee) (CC and) (NNP Bo))"), 0)
    [[1, 2], [4]]
    """
    children = [_read_child(bare, node)]
    while len(children) == 1 and not children[0].is_leaf:
        phrase = children[0]
        children = _read_children(bare, phrase.node)
        if _is_renaming(children):
            return []
        children = _without_edge_marks(children)
        if children[1:] and (children[0].is_a("opening") or children[0].is_a("conjunction")):
            children = children[1:]
    segments = _without_asides(_segments(children))
    if len(segments) < 2:
        return []
    items = [segment.children for segment in segments]
    if joined := [i for i, segment in enumerate(segments) if i and segment.follows_conjunction]:
        items = _joined_items(items[: joined[-1] + 1], joined[0], _kind_of(phrase.label))
    elif not (children[-1].is_a("closing") or _is_bare_list(bare, phrase, items)):
        return []
    return [[child.node for child in item] for item in items]


def _read_child(bare: Forest, node: int) -> _Child:
    shape = bare.shape
    start, end = shape.token_start[node], shape.token_end[node]
    word = bare.words[bare.word[shape.leaves[start]]].lower() if end == start + 1 else ""
    return _Child(node, bare.labels[bare.label[node]], word, bool(shape.is_leaf[node]))


def _read_children(bare: Forest, phrase: int) -> list[_Child]:
    """Stray marks are left out, except that one stands in for a comma that is glued before it."""
    children = []
    for node in bare.shape.children(phrase):
        child = _read_child(bare, node)
        if bare.is_stray is None or not bare.is_stray[node]:
            inside = bare.shape.children(node) if child.is_a("wrapper") else []
            children += [_read_child(bare, x) for x in inside] or [child]
        elif stop := bare.glued.get(int(bare.word[node - 1]), ("", None))[1]:
            children.append(_Child(node, stop, stop, is_leaf=True))
    return children


def _is_renaming(children: list[_Child]) -> bool:
    """Whether a second name stands between commas, as in "corn, or maize, is a grass"."""
    is_set_off = len(children) == 5 and children[1].word == children[4].word == ","
    return is_set_off and children[2].is_a("renaming") and children[3].label == "NP"


def _is_bare_list(bare: Forest, phrase: _Child, items: list[list[_Child]]) -> bool:
    if phrase.is_a("bare-list"):
        return all([child.label for child in item] == [phrase.label] for item in items)
    shape = bare.shape
    leaves = shape.leaves[shape.token_start[phrase.node] : shape.token_end[phrase.node]]
    if bare.is_stray is not None:
        leaves = leaves[~bare.is_stray[leaves]]
    words = (_read_child(bare, leaf) for leaf in leaves.tolist())
    is_plain = all(word.is_a("bare-noun") or word.is_mark for word in words)
    return len(items) > 2 and is_plain and phrase.label in _kind_of("NP")


def _kind_of(label: str) -> frozenset[str]:
    return next((line for line in _table()["kind"] if label in line), frozenset())


def _without_edge_marks(children: list[_Child]) -> list[_Child]:
    words = [i for i, child in enumerate(children) if not child.is_mark]
    return children[words[0] : words[-1] + 1] if words else []


def _segments(children: list[_Child]) -> list[_Segment]:
    def parts_items(child: _Child) -> bool:
        return any(map(child.is_a, ("conjunction", "separator", "closing")))

    segments, follows_conjunction, is_set_off = [], False, False
    for is_between, group in groupby(children, parts_items):
        run = list(group)
        if is_between:
            follows_conjunction |= any(child.is_a("conjunction") for child in run)
            is_set_off = run[-1].is_a("separator")
        elif words := _without_edge_marks(run):
            segments.append(_Segment(words, follows_conjunction, is_set_off))
            follows_conjunction = False
    return segments


def _without_asides(segments: list[_Segment]) -> list[_Segment]:
    """Drop what stands between a conjunction and its item, as *later* in "Ann and, later, Bo"."""
    kept = segments[:1]
    for segment in segments[1:]:
        if kept[1:] and kept[-1].follows_conjunction and not segment.follows_conjunction:
            earlier, doubtful = kept[-2].children, kept[-1].children
            is_alike = _are_alike(earlier, doubtful)
            is_adverb = all(child.label in _kind_of("ADVP") for child in doubtful)
            if (kept[-1].is_set_off or (is_adverb and not is_alike)) and (
                _are_alike(earlier, segment.children) or not is_alike
            ):
                kept[-1] = kept[-1]._replace(children=segment.children)
                continue
        kept.append(segment)
    return kept


def _are_alike(first: list[_Child], second: list[_Child]) -> bool:
    return any(x.label == y.label or y.label in _kind_of(x.label) for x in first for y in second)


def _joined_items(
    segments: list[list[_Child]], second: int, kind: frozenset[str]
) -> list[list[_Child]]:
    """Find the items among segments that end with one after a conjunction.

    second: The first segment that follows a conjunction. The commas before it may part items,
        or set off something else, as in "In May, we left and they stayed".
    """

    def is_of_kind(segment: list[_Child]) -> bool:
        return any(child.label in kind for child in segment)

    def is_single(segment: list[_Child]) -> bool:
        return len(segment) == 1

    before, last = segments[-2:]
    if _only_modifiers_are_joined(segments, kind):
        return []
    if is_of_kind(segments[second - 1]) and is_of_kind(last):
        earlier = list(takewhile(is_of_kind, reversed(segments[:second])))[::-1]
        later = [x for x in segments[second:] if is_of_kind(x)]
        return _trimmed([*earlier, *later], kind)
    # The items are unlike each other or their phrase: "tall and in love", "the rich and the poor".
    if is_single(before) and is_single(last):
        return [*list(takewhile(is_single, reversed(segments[:second])))[::-1], *segments[second:]]
    is_parallel = before[0].label == last[0].label or is_of_kind(before) or is_of_kind(last)
    # In "in Rome and Bern", what is joined is less than the whole phrase.
    is_inner = before[-1].label == last[0].label
    return segments[second - 1 :] if is_parallel and not is_inner else []


def _only_modifiers_are_joined(segments: list[list[_Child]], kind: frozenset[str]) -> bool:
    before, last = segments[-2:]
    if not (
        before[-1].is_a("modifier") and last[1:] and last[1].is_leaf and last[-1].label in kind
    ):
        return False
    nouns = [[child.label for child in x if child.label in kind] for x in segments[:-1]]
    return not all(nouns) or nouns[-1] == [last[0].label]


def _trimmed(segments: list[list[_Child]], kind: frozenset[str]) -> list[list[_Child]]:
    """Leave out what stands around the items, such as the object of "buys and sells cameras"."""
    items = []
    for segment in segments:
        start = next(i for i, child in enumerate(segment) if child.label in kind)
        # In a flat phrase, nothing shows that *the* or *old* is shared, so it stays.
        items.append(segment if segment[start].is_leaf else segment[start:])
    before, last = items[-2:]
    if before[-1].label in kind:
        end = 1
        if last[0].is_leaf and last[0].label in kind and before[-1].is_leaf:
            # In "can and will go", the phrase after the second word belongs to both.
            end = max(i for i, x in enumerate(last) if x.is_leaf and x.label in kind) + 1
        elif last[0].is_leaf or last[-1].is_leaf:
            end = max(i for i, child in enumerate(last) if child.label in kind) + 1
        items[-1] = last[:end]
    return items


@cache
def _table() -> dict[str, list[frozenset[str]]]:
    path = DATA / "coordination.txt"
    table: dict[str, list[frozenset[str]]] = defaultdict(list)
    for _, (role, *names) in table_rows(path.read_text("utf-8"), str(path)):
        table[role].append(frozenset(names))
    return table
