"""Bare trees as a finder reads them, and the way back for its heads and arcs.

bare:  (S (NFP -) (NP (NNS Owls)) (VP (VBP hunt.[19)) (NFP ]))
view:  (ROOT (S (NP (NNS Owls)) (VP (VBP hunt)) (. .)))

The view depends on nothing but the tree, so a written or stored tree gets the same answers.
"""

from dataclasses import replace

import numpy as np

from ..formats.upos import WordKind, universal_tag
from ..gold.gold import Gold
from ..schemes.projectivity import make_projective
from ..schemes.scheme import Scheme
from ..trees.arcs import ROOT, ROOT_RELATION, UNKNOWN_RELATION, Arcs, arc_depths
from ..trees.arrays import Bools, Floats, Ints, follow, intern, string_array, sums_before
from ..trees.forest import Forest
from ..trees.labels import WRAPPER
from ..trees.table_files import listed

_PUNCTUATION = "punct"
_STRAY_RELATIONS = dict(pair.split("/") for pair in listed("tags.txt", "stray-relation"))
_NUMBER_TAGS = sorted(listed("tags.txt", "number"))
_OPENING, _CLOSING = ["[", "-LSB-"], ["]", "-RSB-"]
_TAGS_OF_STOPS = dict(pair.split("/") for pair in sorted(listed("tags.txt", "glued-stop")))


class FinderView:
    def __init__(self, bare: Forest, *, is_wrapped: bool | None = None):
        """Hide the stray marks of bare trees, and take glued marks off their words.

        is_wrapped: Whether the finder expects a wrapper over each tree. None for a finder
            that reads neither words nor what is around a phrase.
        """
        self._given, self._is_added = bare, None
        if is_wrapped is not None and bare.glued:
            bare, self._is_added = _unglued(bare)
        self.bare = bare
        self._is_hidden = _marks_to_hide(bare)
        forest, nodes = bare.splice(self._is_hidden), np.flatnonzero(~self._is_hidden)
        if is_wrapped is not None:
            forest, nodes = _rewrap(forest, nodes, is_wrapped)
        self.forest = forest.without_columns()
        self._nodes = nodes
        """Where each node stands in the bare trees. An added wrapper has its child's place."""

    def steer(self, belief: Floats) -> Floats:
        """Keep a stop that was added from heading its phrase, as the bare trees lack it."""
        if self._is_added is None:
            return belief
        is_added = self._is_added[self._nodes[self.forest.shape.branching.children]]
        return np.where(is_added, 0, belief)

    def bare_with_heads(self, headed: Forest) -> Forest:
        """Carry the heads of the view over to the bare trees."""
        found = self._with_heads(headed)
        if self._is_added is None:
            return found
        kept = ~self._is_added
        return self._given.with_heads(found.is_head[kept], found.probability[kept])

    def bare_arcs(self, arcs: Arcs, scheme: Scheme | None) -> Arcs:
        """Carry the arcs of the view over to the bare trees."""
        found = self._with_hidden_marks(arcs, scheme)
        if self._is_added is None:
            return found
        kept = ~self._is_added[self.bare.shape.leaves]
        above = found.governor
        # Only a converter without a scheme may have hung a word on an added stop.
        past_stops = follow(np.where(kept | (above == ROOT), np.arange(len(kept)), above))
        above = np.where(above == ROOT, ROOT, past_stops[above])
        governor = np.where(above == ROOT, ROOT, np.cumsum(kept)[above] - 1)[kept]
        upos = None if found.upos is None else found.upos[kept]
        return replace(found, governor=governor, relation=found.relation[kept], upos=upos)

    def bare_belief(self, belief: Floats) -> Floats:
        """Carry a row for each word of the view over to the bare trees. Stray marks get NaN."""
        leaves = self.bare.shape.leaves
        rows = np.full((len(leaves), belief.shape[1]), np.nan, np.float32)
        rows[~self._is_hidden[leaves]] = belief
        return rows if self._is_added is None else rows[~self._is_added[leaves]]

    def gold(self, gold: Gold) -> Gold:
        """Carry the right answers for the bare trees over to the view, for a finder to learn."""
        arcs = gold.arcs
        if arcs is not None and (self._is_added is not None or self._is_hidden.any()):
            arcs = self._arcs_between_seen_words(arcs)
        return Gold(self.forest, arcs, gold.weights)

    def _arcs_between_seen_words(self, arcs: Arcs) -> Arcs:
        """A word below a hidden mark moves up past it, and an added stop hangs on the root."""
        leaves, sentences = self.bare.shape.leaves, self.forest.shape.sentences
        is_seen, tokens = ~self._is_hidden[leaves], np.arange(len(leaves))
        given = tokens if self._is_added is None else tokens[~self._is_added[leaves]]
        above, relation = tokens.copy(), np.full(len(leaves), _PUNCTUATION, object)
        above[given] = np.where(arcs.governor == ROOT, given, given[arcs.governor])
        relation[given] = arcs.relation
        above = follow(np.where(is_seen, tokens, above))[above]
        is_loose = ((above == tokens) | ~is_seen[above])[is_seen]
        roots, relation = sentences.argmax(is_loose), relation[is_seen]
        governor = np.where(is_loose, roots[sentences.group], sums_before(is_seen)[above[is_seen]])
        governor[roots], relation[roots] = ROOT, ROOT_RELATION
        return Arcs(governor, relation)

    def _with_heads(self, headed: Forest) -> Forest:
        if headed.shape is self.bare.shape:
            return self.bare.with_heads(headed.is_head, headed.probability)
        choices = headed.shape.branching.children
        is_head = (self.bare.shape.depth > 0) & ~self._is_hidden
        probability = is_head.astype(np.float32)
        probability[self.bare.shape.roots] = np.nan
        is_head[self._nodes[choices]] = headed.is_head[choices]
        probability[self._nodes[choices]] = headed.probability[choices]
        return self.bare.with_heads(is_head, probability)

    def _with_hidden_marks(self, arcs: Arcs, scheme: Scheme | None) -> Arcs:
        """Add an arc for each hidden mark, to the lowest word above those on both its sides."""
        if not self._is_hidden.any():
            return arcs
        is_hidden = self._is_hidden[self.bare.shape.leaves]
        seen, marks = np.flatnonzero(~is_hidden), np.flatnonzero(is_hidden)
        governor = np.empty(len(is_hidden), np.intp)
        governor[seen] = np.where(arcs.governor == ROOT, ROOT, seen[arcs.governor])
        governor[marks] = seen[self._hosts(arcs.governor, seen, marks)]
        brackets, numbers = self._brackets_of_numbers(marks)
        governor[brackets] = numbers
        relation = np.empty(len(is_hidden), object)
        relation[seen] = arcs.relation
        if scheme is not None:
            is_free = (relation == _PUNCTUATION) & (governor != ROOT)
            governor = make_projective(governor, is_hidden | is_free, self.bare)
        tags = self.bare.token_tags[marks].tolist()
        relation[numbers] = UNKNOWN_RELATION
        relation[marks] = [
            _stray_relation(tag, above, scheme)
            for tag, above in zip(tags, relation[governor[marks]].tolist(), strict=True)
        ]
        if arcs.upos is None:
            return replace(arcs, governor=governor, relation=relation)
        upos = np.empty(len(is_hidden), object)
        upos[seen] = arcs.upos
        upos[marks] = string_array(list(map(_stray_upos, tags, relation[marks].tolist())))
        return replace(arcs, governor=governor, relation=relation, upos=upos)

    def _brackets_of_numbers(self, marks: Ints) -> tuple[Ints, Ints]:
        """The brackets of citations such as [3], and the number on which UD hangs each."""
        words = self.bare.token_words[marks]
        is_number = np.isin(self.bare.token_tags[marks], _NUMBER_TAGS)
        is_next = (np.diff(marks) == 1) & (self.bare.shape.sentences.position[marks[1:]] > 0)
        opening = marks[:-1][is_next & np.isin(words[:-1], _OPENING) & is_number[1:]]
        closing = marks[1:][is_next & np.isin(words[1:], _CLOSING) & is_number[:-1]]
        return np.append(opening, closing), np.append(opening + 1, closing - 1)

    def _hosts(self, governor: Ints, seen: Ints, marks: Ints) -> Ints:
        """The governor of each mark, counted in the view. At a sentence's edge it is the root."""
        sentences = self.forest.shape.sentences
        tree, after = self.bare.shape.sentences.group[marks], seen.searchsorted(marks)
        depth = arc_depths(governor)
        root = sentences.argmax(-depth)[tree]
        position = after - sentences.starts[tree]
        is_inside = (position > 0) & (position < sentences.sizes[tree])
        left, right = np.where(is_inside, after - 1, root), np.where(is_inside, after, root)
        while (climbs := (left != right) & (np.maximum(depth[left], depth[right]) > 0)).any():
            is_deeper = depth[left] >= depth[right]
            left = np.where(climbs & is_deeper, governor[left], left)
            right = np.where(climbs & ~is_deeper, governor[right], right)
        return left


def _marks_to_hide(bare: Forest) -> Bools:
    """The stray marks that have a word beside them.

    Among marks alone, those with a letter or digit count as the words, such as `div` in `<div>`.
    """
    is_stray: Bools = bare.column("is_stray")
    if not is_stray.any():
        return is_stray
    rank, marks = np.full(len(bare.shape), 2), np.flatnonzero(is_stray)
    rank[marks] = [any(map(str.isalnum, bare.words[word])) for word in bare.word[marks].tolist()]
    families, is_hidden = bare.shape.families, np.zeros(len(bare.shape), bool)
    ranks = rank[families.children]
    is_hidden[families.children] = ranks < families.max(ranks)[families.group]
    return is_hidden


def _unglued(bare: Forest) -> tuple[Forest, Bools]:
    """Take glued marks off the words, and give a leaf to each stop or comma that was glued in.

    Gives the new trees, and which of their nodes were added.
    """
    shape, sentences = bare.shape, bare.shape.sentences
    is_word = ~bare.column("is_stray")[shape.leaves]
    is_last = sentences.position == sentences.max(sentences.position * is_word)[sentences.group]
    is_wrapper = bare.where_label(WRAPPER.__eq__) & ~shape.is_leaf
    places, depths, stops = [], [], []
    for token in np.flatnonzero(np.isin(bare.word[shape.leaves], list(bare.glued)) & is_word):
        leaf, root = shape.leaves[token], shape.roots[sentences.group[token]]
        stop = bare.glued[bare.word[leaf]][1]
        top = root + (is_wrapper[root] and shape.end[root + 1] == shape.end[root])
        # Inside a sentence, a full stop is an abbreviation's.
        if stop and leaf > top and (is_last[token] or stop != "."):
            places.append(leaf + 1)
            # It goes into the lowest phrase that also holds the next leaf, or else into the top.
            depths.append(shape.depth[leaf + 1 if leaf + 1 < shape.end[root] else top + 1])
            stops.append(stop)
    at = np.array(places, np.intp)
    is_added = np.insert(np.zeros(len(shape), bool), at, True)
    nodes = np.insert(np.arange(len(shape)), at, at - 1)
    longer = bare.gather(nodes, np.insert(shape.depth, at, depths))
    labels, ids = intern([*bare.labels, *(_TAGS_OF_STOPS[stop] for stop in stops)])
    label = np.insert(ids[bare.label], at, ids[len(bare.labels) :])
    word = np.insert(bare.word, at, len(bare.words) + np.arange(len(stops)))
    words, is_head = [*bare.own_words, *stops], longer.is_head & ~is_added
    unglued = replace(longer, labels=labels, label=label, words=words, word=word, is_head=is_head)
    return unglued, is_added


def _rewrap(forest: Forest, nodes: Ints, is_wrapped: bool) -> tuple[Forest, Ints]:
    """Give each tree one wrapper or none. One that holds several phrases stays."""
    while True:
        shape, roots = forest.shape, forest.shape.roots
        is_wrapper = forest.where_label(WRAPPER.__eq__) & ~shape.is_leaf
        tops = roots[is_wrapper[roots]]
        tops = tops[is_wrapper[tops + 1] if is_wrapped else ~shape.is_leaf[tops + 1]]
        if not len(tops) or not len(tops := tops[shape.end[tops] == shape.end[tops + 1]]):
            break
        is_needless = np.zeros(len(shape), bool)
        is_needless[tops] = True
        forest, nodes = forest.splice(is_needless), nodes[~is_needless]
    if not is_wrapped or is_wrapper[roots].all():
        return forest, nodes
    unwrapped = roots[~is_wrapper[roots]]
    return forest.wrap(WRAPPER), np.insert(nodes, unwrapped, nodes[unwrapped])


def _stray_relation(tag: str, of_governor: str, scheme: Scheme | None) -> str:
    relation = _STRAY_RELATIONS.get(tag, UNKNOWN_RELATION)
    if scheme is None or relation not in scheme.rules.relations:
        relation = relation if relation == _PUNCTUATION else UNKNOWN_RELATION
    # A function word, as in "because 🙂 of", may govern punctuation and little else.
    rules = scheme.rules.children if scheme else ()
    is_barred = any(of_governor in above and relation not in below for above, below in rules)
    return _PUNCTUATION if is_barred else relation


def _stray_upos(tag: str, relation: str) -> str:
    return "PUNCT" if relation == _PUNCTUATION else universal_tag(WordKind(tag, ""), relation)
