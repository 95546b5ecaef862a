"""Relations that record the phrases above each word, so that a tree can be rebuilt.

A word's spine is the path of phrases that it heads. A dependent's relation is
`PHRASE#ORDER`: the phrase where it attaches, and which branching phrase of the
governor's spine that is, counted from the bottom. `+` adds the unary phrases just
below that one, and `/` the unary phrases at the top of the dependent's own spine.
In `(S (NP (PRP It)) (VP (VBZ rains)))`, *It* hangs on *rains* as `S+VP#1/NP`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

import numpy as np

from ..errors import HeadednessError
from .arcs import ROOT, ROOT_RELATION, Arcs, percolate
from .arrays import string_array
from .forest import Forest

_RESERVED = re.compile(r"[%+#/|=\s]")
_MAX_RELATION_BYTES = 32 << 20
_UNLABELLED = "()"
_RELATION = re.compile(r"([^#/]+)#([1-9]\d{0,8})(?:/([^#/]+))?")


def quote(text: str) -> str:
    """Percent-encode what relations and CoNLL-U's MISC column give a meaning to."""
    return _RESERVED.sub(lambda m: "".join(f"%{byte:02X}" for byte in m.group().encode()), text)


def compose_relations(forest: Forest) -> tuple[Arcs, list[str]]:
    """Percolate heads and name the arcs.

    A root's relation is `root`, so the unary phrases atop each tree are returned apart.

    >>> from .brackets import read_brackets
    >>> trees = read_brackets("(ROOT (S=H (NP (PRP=H It)) (VP=H (VBZ=H rains))))")
    >>> arcs, tops = compose_relations(trees)
    >>> arcs.relation.tolist(), tops
    (['S+VP#1/NP', 'root'], ['ROOT'])
    """
    shape = forest.shape
    names = string_array([quote(label) or _UNLABELLED for label in forest.labels])[forest.label]
    is_branching = np.zeros(len(shape), bool)
    is_branching[shape.branching.parents] = True
    head_child, branches = forest.head_child.tolist(), is_branching.tolist()
    unary, attachment, order = [""] * len(shape), [""] * len(shape), [0] * len(shape)
    for node in np.flatnonzero(~shape.is_leaf)[::-1].tolist():
        head = head_child[node]
        chain = f"{names[node]}+{unary[head]}" if unary[head] else names[node]
        unary[head] = ""  # Keeping each tail of a long chain would take quadratic memory.
        order[node] = order[head] + branches[node]
        if branches[node]:
            attachment[node] = f"{chain}#{order[node]}"
        else:
            unary[node] = chain
    _check_size(forest, attachment)
    dependents = np.flatnonzero(~forest.is_head & (shape.depth > 0))
    relation = np.full(len(shape.leaves), ROOT_RELATION, object)
    relation[forest.head_token[dependents]] = [
        f"{attachment[parent]}/{unary[node]}" if unary[node] else attachment[parent]
        for node, parent in zip(dependents.tolist(), shape.parent[dependents].tolist(), strict=True)
    ]
    return Arcs(percolate(forest), relation), [unary[root] for root in shape.roots.tolist()]


def _check_size(forest: Forest, attachment: list[str]) -> None:
    """Each child repeats its phrase's chain, and `reconstruct` must be able to read them all."""
    if max(map(len, attachment), default=0) < 100:
        return
    shape = forest.shape
    sizes = np.array([len(name.encode()) for name in attachment])
    if np.bincount(shape.tree, sizes[shape.parent]).max() > _MAX_RELATION_BYTES:
        raise HeadednessError(
            f"The relations of one tree would take over {_MAX_RELATION_BYTES >> 20} MB. "
            "Shorten its chains of unary phrases."
        )


@dataclass
class Node:
    """One node of a tree, as listed in preorder."""

    depth: int
    label: str
    token: int | None
    is_head: bool


@dataclass
class _Spine:
    top: str = ""
    chains: dict[int, str] = field(default_factory=dict)
    dependents: dict[int, list[int]] = field(default_factory=dict)


def rebuild_nodes(
    governors: Sequence[int], relations: Sequence[str], tags: Sequence[str], top: str
) -> list[Node]:
    """Invert `compose_relations` for one sentence, whose arcs hold no cycle."""
    roots = [token for token, governor in enumerate(governors) if governor == ROOT]
    if len(roots) != 1:
        raise HeadednessError(f"the sentence has {len(roots)} roots. A tree needs exactly one.")
    spines = _read_spines(governors, relations)
    spines[roots[0]].top = top
    nodes: list[Node] = []
    tokens_seen = 0
    # Each entry is a token, how many branching phrases of its spine are left, the depth,
    # and whether the path continues from the phrase above.
    stack = [(roots[0], len(spines[roots[0]].chains), 0, False)]
    while stack:
        token, order, depth, is_head = stack.pop()
        spine = spines[token]
        above = spine.chains[order + 1].partition("+")[2] if is_head else spine.top
        own = spine.chains.get(order, "").partition("+")[0]
        for name in filter(None, [*above.split("+"), own]):
            nodes.append(Node(depth, "" if name == _UNLABELLED else unquote(name), None, is_head))
            depth, is_head = depth + 1, True
        if order:
            for child in sorted([token, *spine.dependents[order]], reverse=True):
                left = order - 1 if child == token else len(spines[child].chains)
                stack.append((child, left, depth, child == token))
        elif token == tokens_seen:
            nodes.append(Node(depth, tags[token], token, is_head))
            tokens_seen += 1
        else:
            raise HeadednessError(
                f"the arcs around word {tokens_seen + 1} cross, or attach in an order that would "
                "split a phrase. Mend its governor or the number in its relation."
            )
    return nodes


def _read_spines(governors: Sequence[int], relations: Sequence[str]) -> list[_Spine]:
    spines = [_Spine() for _ in governors]
    for token, (governor, relation) in enumerate(zip(governors, relations, strict=True)):
        if governor == ROOT:
            continue
        match = _RELATION.fullmatch(relation)
        if not match or "" in match[1].split("+"):
            raise HeadednessError(
                f"the relation {relation!r} of word {token + 1} names no phrase. "
                "Only the output of 'convert --method percolate' can be reconstructed."
            )
        chain, order, spine = match[1], int(match[2]), spines[governor]
        if spine.chains.setdefault(order, chain) != chain:
            raise HeadednessError(
                f"word {token + 1} calls phrase #{order} of word {governor + 1} {chain!r}, but "
                f"a sibling calls it {spine.chains[order]!r}. Give both the same label."
            )
        spine.dependents.setdefault(order, []).append(token)
        spines[token].top = match[3] or ""
    for token, spine in enumerate(spines):
        if max(spine.chains, default=0) != len(spine.chains):
            raise HeadednessError(
                f"the dependents of word {token + 1} skip a step in their order of attachment. "
                "Number its phrases #1, #2 and so on."
            )
    return spines
