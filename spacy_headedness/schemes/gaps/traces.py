"""What a treebank's traces say about words that stand far from their governor.

    (SBAR (WHNP-1 (WP who)) (S (NP-SBJ (PRP we)) (VP (VBD met) (NP (-NONE- *T*-1)))))

Here the trace `*T*-1` shows that *who* is the object of *met*. CRAFT writes the same as
`(NP-1 (-NONE- *T*))`, and both ways are read.
"""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...trees.arcs import ROOT
from ...trees.arrays import Ints
from ...trees.forest import Forest
from ...trees.labels import category
from ..editing import EditableArcs
from .filling import Gap, Role

MOVED, EXTRAPOSED, EXPLETIVE, SHARED, CONTROLLED = "T", "ICH", "EXP", "RNR", "PRO"

_TRACE = re.compile(r"\*(?:(T|ICH|EXP|RNR|PRO)\*)?(?:-(\d+))?")
_INDEX = re.compile(r"-(\d+)(?![^-=\[])")
_ADVERBIAL_TAGS = re.compile(r"-(?:ADV|TMP|LOC|MNR|DIR|EXT|PRP)")
_CLAUSES = ("S", "SQ", "SINV")


class Trace(NamedTuple):
    """Nodes and tokens are those of the bare trees."""

    kind: str
    filler: int
    """The phrase that belongs here. If that is silent, this is the clause that it opens."""
    is_silent: bool
    """Whether the filler has no words, as in "the book 0 I read"."""
    parent: int
    """The phrase that holds the trace."""
    label: str
    """The label of the empty phrase, with its function tags."""
    position: int
    """The token that follows the trace."""


def read_traces(trees: Forest, kept: Ints, kinds: Container[str]) -> list[Trace]:
    """The traces of these kinds that have a filler. `kept` is from `make_bare_with_nodes`."""
    shape = trees.shape
    if len(kept) == len(shape):
        return []
    bare_node = np.full(len(shape), -1)
    bare_node[kept] = np.arange(len(kept))
    is_kept = bare_node[shape.leaves] >= 0
    empty = shape.leaves[~is_kept]
    words = {x: _read_trace(trees.words[x]) for x in np.unique(trees.word[empty]).tolist()}
    wanted = empty[
        np.isin(trees.word[empty], [x for x, found in words.items() if found[0] in kinds])
    ]
    if not len(wanted):
        return []
    index = np.fromiter(map(_index_in, trees.labels), np.intp)[trees.label]
    indexed = np.flatnonzero((index > 0) & np.isin(shape.tree, shape.tree[wanted]))
    # Several phrases may have one index. One with words is the filler, or else a silent wh-word.
    rank = 2 * (bare_node >= 0) + trees.where_label(lambda label: label.startswith("WH"))
    indexed = indexed[np.argsort(rank[indexed], kind="stable")]
    keys = zip(shape.tree[indexed].tolist(), index[indexed].tolist(), strict=True)
    fillers = dict(zip(keys, indexed.tolist(), strict=True))

    def visible_above(node: int) -> tuple[int, int]:
        """The nearest phrase with words above an empty node, and the empty phrase below that."""
        top = node
        while (node := shape.parent[node]) >= 0 and bare_node[node] < 0:
            top = top if trees.is_intermediate[node] else node
        return int(bare_node[node]) if node >= 0 else -1, top

    traces, positions = [], shape.leaves[is_kept].searchsorted(wanted).tolist()
    for leaf, position in zip(wanted.tolist(), positions, strict=True):
        kind, number = words[trees.word[leaf]]
        filler = fillers.get((shape.tree[leaf], number or index[shape.parent[leaf]]))
        if filler is None or not rank[filler]:
            continue
        parent, phrase = visible_above(leaf)
        is_silent = bool(bare_node[filler] < 0)
        node = visible_above(filler)[0] if is_silent else int(bare_node[filler])
        if min(parent, node) >= 0:
            label = trees.labels[trees.label[phrase]]
            traces.append(Trace(kind, node, is_silent, parent, label, position))
    return traces


def gap_of(arcs: EditableArcs, trace: Trace) -> Gap:
    """Say which word lacks the trace's filler, and in which role."""
    bare, host = arcs.bare, arcs.host_of(trace.parent)
    phrase, around = category(trace.label), bare.node_labels[trace.parent]
    is_argument = phrase == "NP" and not _ADVERBIAL_TAGS.search(trace.label)
    if "-SBJ" in trace.label or (is_argument and around in _CLAUSES):
        # In "whom we expect to win", UD makes the subject an object of the verb above.
        above = bare.shape.parent[trace.parent]
        if above >= 0 and bare.node_labels[above] == "VP" and not arcs.is_finite(host):
            return Gap(Role.OBJECT, arcs.host_of(above))
        return Gap(Role.SUBJECT, host)
    if around == "PP" and trace.position - 1 in arcs.words_of(trace.parent) and phrase != "PP":
        return Gap(Role.PREPOSITION, trace.position - 1)
    if (is_argument and "-PRD" in trace.label) or phrase in ("ADJP", "VP"):
        return Gap(Role.PREDICATE, host)
    if is_argument and around in ("VP", "ADJP"):
        is_first = any(x >= trace.position for x in arcs.dependents(host, "obj"))
        return Gap(Role.INDIRECT_OBJECT if is_first else Role.OBJECT, host)
    is_clause = phrase.startswith("S") and not _ADVERBIAL_TAGS.search(trace.label)
    return Gap(Role.CLAUSE if is_clause else Role.MODIFIER, host)


def filler_of(arcs: EditableArcs, trace: Trace) -> int:
    """The head of the trace's filler. A silent one stands for a noun, and else gives `ROOT`."""
    if not trace.is_silent:
        return arcs.head_of(trace.filler)
    clause = arcs.head_of(trace.filler)
    while arcs.role(clause) == "conj":
        clause = arcs.above(clause)
    return arcs.above(clause) if arcs.role(clause) == "acl" else ROOT


def _read_trace(word: str) -> tuple[str, int]:
    """The kind and the index of a trace. Older treebanks write `*` where newer have `*PRO*`.

    >>> [_read_trace(word) for word in ("*T*-2", "*-1", "*ICH*", "*U*")]
    [('T', 2), ('PRO', 1), ('ICH', 0), ('', 0)]
    """
    found = _TRACE.fullmatch(word)
    return (found[1] or CONTROLLED, int((found[2] or "0")[:9])) if found else ("", 0)


@lru_cache(maxsize=1 << 12)
def _index_in(label: str) -> int:
    found = _INDEX.search(label)
    return int(found[1][:9]) if found else 0
