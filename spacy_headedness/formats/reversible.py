"""The paper's conversion as CoNLL-U that holds the whole tree, and the way back.

Relations carry the phrases. What has no place in a dependency tree stands beside it:
`Top` in the root's MISC, `Tag` and `Leaf` where the spelling differs, and a comment
for empty elements and `@` nodes. A tree of markup alone has no word to make a sentence
of, so it is a comment of the sentence beside it.
"""

import json
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import numpy as np

from ..errors import HeadednessError, check_format_version
from ..trees.arcs import ROOT
from ..trees.arrays import coverage
from ..trees.bare import hidden_nodes, lemmas_of, make_bare, spread_heads
from ..trees.brackets import read_brackets
from ..trees.forest import NO_WORD, Forest
from ..trees.labels import INTERMEDIATE_MARK, LEMMA_SEPARATOR, escape
from ..trees.non_words import is_only_markup
from ..trees.spines import compose_relations, quote, rebuild_nodes
from .batches import Batch
from .conll import ConllSentence
from .conllu_output import write_conllu
from .limits import MAX_NODES
from .tree_output import TreeStyle

FORMAT_VERSION = 1
_VERSION_KEY = "percolate_format"
_HIDDEN_KEY = "hidden_nodes"
_BEFORE_KEY, _AFTER_KEY, _ALONE_KEY = "markup_before", "markup_after", "markup_alone"

_Node = tuple[int, str, str | None, bool]
"""Depth, label, word, and whether it is a head."""


def write_reversible(forest: Forest, ids: Iterable[int | str]) -> list[str]:
    """Convert headed trees, each of which has a word."""
    hidden, bare = hidden_nodes(forest), make_bare(forest)
    forest = forest.with_stray_tags_written().with_lemmas_written()
    visible = forest.splice(hidden)
    if visible.is_intermediate.any():  # Parsers predict `@` at the root, too.
        marked = [INTERMEDIATE_MARK + label for label in visible.labels]
        label = visible.label + len(marked) * visible.is_intermediate
        visible = replace(visible, labels=[*visible.labels, *marked], label=label)
    arcs, tops = compose_relations(visible)
    misc: list[list[str]] = [[] for _ in arcs.governor]
    for token, top in zip(np.flatnonzero(arcs.governor == ROOT).tolist(), tops, strict=True):
        misc[token] += [f"Top={top}"] * bool(top)
    tags = visible.token_tags
    is_respelled = (tags != bare.token_tags) | (bare.token_tags == "_")
    for token in np.flatnonzero(is_respelled).tolist():
        misc[token].append(f"Tag={quote(tags[token])}")
    leaves = visible.token_words
    is_unlike = (leaves != bare.token_words) | _has_space(visible)
    for token in np.flatnonzero(is_unlike).tolist():
        if escape(bare.token_words[token]) != leaves[token]:
            misc[token].append(f"Leaf={quote(leaves[token])}")
    comments = [
        f"# {_VERSION_KEY} = {FORMAT_VERSION}\n" + (_comment(_HIDDEN_KEY, nodes) if nodes else "")
        for nodes in _list_hidden(forest, np.flatnonzero(hidden))
    ]
    cells = ["|".join(items) or "_" for items in misc]
    return write_conllu(bare, arcs, ids, lemmas_of(bare), misc=cells, comments=comments)


def carry_markup(sentences: list[str], batch: Batch) -> list[str]:
    """Add the batch's trees of markup alone to what `write_reversible` made of its others."""
    if batch.markup and not sentences:
        return [_comment(_ALONE_KEY, list(batch.markup.values())) + "\n"]
    carried: dict[tuple[int, str], list[str]] = defaultdict(list)
    for number, tree in batch.markup.items():
        earlier = bisect(batch.numbers, number)
        carried[(earlier - 1, _AFTER_KEY) if earlier else (0, _BEFORE_KEY)].append(tree)
    for (position, key), trees in carried.items():
        comments, _, rows = sentences[position].partition("\n1\t")
        sentences[position] = f"{comments}\n{_comment(key, trees)}1\t{rows}"
    return sentences


def reconstruct_lines(
    sentences: Sequence[ConllSentence], style: TreeStyle
) -> tuple[list[str], dict[int, HeadednessError]]:
    """Write each good sentence as brackets, amid the lines of its markup, and give the faults."""
    markup, faults = {}, {}
    for position, sentence in enumerate(sentences):
        try:
            keys = (_BEFORE_KEY, _ALONE_KEY, _AFTER_KEY)
            markup[position] = [_read_markup(sentence, key, style) for key in keys]
        except HeadednessError as error:
            faults[position] = error
    worded = [position for position in markup if sentences[position].forms]
    forest, failed = reconstruct([sentences[position] for position in worded])
    faults |= {worded[index]: error for index, error in failed.items()}
    trees = iter(style.write(forest))
    lines = [
        "\n".join([*before, *([next(trees)] if sentences[position].forms else alone), *after])
        for position, (before, alone, after) in markup.items()
        if position not in faults
    ]
    return lines, faults


def reconstruct(sentences: Sequence[ConllSentence]) -> tuple[Forest, dict[int, HeadednessError]]:
    """Rebuild the headed trees, and say by position which sentences have none."""
    nodes: list[_Node] = []
    faults = {}
    for position, sentence in enumerate(sentences):
        try:
            nodes += _rebuild(sentence)
        except HeadednessError as error:
            faults[position] = HeadednessError(error.problem, sentence.source, sentence.line)
    forest = Forest.from_nodes(
        [node[0] for node in nodes],
        [escape(node[1]) for node in nodes],
        [node[2] for node in nodes if node[2] is not None],
    )
    is_head = np.array([node[3] for node in nodes], bool)
    return spread_heads(forest.with_lemmas_read().with_heads(is_head)), faults


def _has_space(forest: Forest) -> np.ndarray:
    """Say which tokens hold a space, which `escape` would turn into `_` on the way back."""
    return np.array([" " in word for word in forest.words], bool)[forest.word[forest.shape.leaves]]


def _escape_leaf(leaf: str) -> str:
    """Make safe what a tree's own leaf may hold: single spaces, or a lemma."""
    parts = (filter(None, part.split(" ")) for part in leaf.split(LEMMA_SEPARATOR))
    spaced = (" ".join(map(escape, part)) for part in parts)
    return LEMMA_SEPARATOR.join(filter(None, spaced)) or escape(leaf)


def _comment(key: str, value: object) -> str:
    return f"# {key} = {json.dumps(value, separators=(',', ':'))}\n"


def _read_markup(sentence: ConllSentence, key: str, style: TreeStyle) -> list[str]:
    if key not in sentence.comments:
        return []
    try:
        forest = read_brackets("".join(json.loads(sentence.comments[key])))
        if (
            not len(forest)
            or not is_only_markup(forest).all()
            or (key == _ALONE_KEY) == bool(sentence.forms)
        ):
            raise ValueError
    except (ValueError, TypeError, RecursionError):
        problem = f"the comment '{key}' is not a list of trees of markup. Remove it."
        raise HeadednessError(problem, sentence.source, sentence.line) from None
    return style.write(spread_heads(forest))


def _list_hidden(forest: Forest, hidden: np.ndarray) -> list[list[list[object]]]:
    """List position in preorder, depth, number of nodes spanned, label and word."""
    shape = forest.shape
    listed: list[list[list[object]]] = [[] for _ in range(len(forest))]
    for node in hidden.tolist():
        tree, word = shape.tree[node], forest.word[node]
        listed[tree].append(
            [
                int(node - shape.roots[tree]),
                int(shape.depth[node]),
                int(shape.end[node] - node),
                INTERMEDIATE_MARK * int(forest.is_intermediate[node]) + forest.node_labels[node],
                None if word == NO_WORD else forest.words[word],
            ]
        )
    return listed


def _rebuild(sentence: ConllSentence) -> list[_Node]:
    version = sentence.comments.get(_VERSION_KEY, str(FORMAT_VERSION))
    check_format_version(FORMAT_VERSION if version == "1" else version, FORMAT_VERSION, "it")
    misc = [sentence.attributes(word) for word in range(len(sentence.forms))]
    tags = [unquote(m.get("Tag", "")) or tag for m, tag in zip(misc, sentence.tags, strict=True)]
    words = [
        _escape_leaf(unquote(attributes["Leaf"])) if attributes.get("Leaf") else escape(form)
        for attributes, form in zip(misc, sentence.forms, strict=True)
    ]
    top = misc[sentence.governors.index(ROOT)].get("Top", "")
    nodes: list[_Node] = [
        (node.depth, node.label, None if node.token is None else words[node.token], node.is_head)
        for node in rebuild_nodes(sentence.governors, sentence.relations, tags, top)
    ]
    if len(nodes) > MAX_NODES:
        raise HeadednessError(f"its tree would have over {MAX_NODES:,} nodes. Split the sentence.")
    if _HIDDEN_KEY not in sentence.comments:
        return nodes
    try:
        return _restore_hidden(nodes, json.loads(sentence.comments[_HIDDEN_KEY]))
    except (ValueError, TypeError, IndexError, OverflowError, RecursionError):
        raise HeadednessError(
            f"the comment '{_HIDDEN_KEY}' does not fit these arcs. "
            "Remove it to get the tree without its empty elements and '@' nodes."
        ) from None


def _restore_hidden(visible: list[_Node], listed: list[list[Any]]) -> list[_Node]:
    total = len(visible) + len(listed)
    hidden = {
        int(position): (int(depth), str(label), word and _escape_leaf(str(word)), False)
        for position, depth, _, label, word in listed
    }
    starts, sizes = (np.array([int(row[i]) for row in listed], np.intp) for i in (0, 2))
    if len(hidden) < len(listed) or (starts + sizes > total).any() or (starts >= total).any():
        raise ValueError
    lifted = coverage(starts, starts + sizes, total).tolist()
    remaining = visible[::-1]
    nodes: list[_Node] = []
    for position in range(total):
        depth, label, word, is_head = hidden.get(position) or remaining.pop()
        nodes.append((depth + lifted[position] * (position not in hidden), label, word, is_head))
    following = [node[0] for node in nodes[1:]] + [0]
    for position, ((depth, label, word, _), after) in enumerate(zip(nodes, following, strict=True)):
        fits = after == depth + 1 if word is None else after <= depth and label and word
        if not fits or (depth > 0) != (position > 0):
            raise ValueError
    return nodes
