"""Find the best dependency tree with one root.

Where all arcs of a sentence are scored, `scores[dependent, governor]` is an arc's score, and
the diagonal holds each word's score for being the root. The result uses the same convention.
"""

import numpy as np

from ..errors import needs_extra
from ..trees.arcs import ROOT
from ..trees.arrays import Floats, Groups, Ints, follow


def best_rows_without_cycles(tokens: Groups, governor: Ints, scores: Floats) -> Ints:
    """Pick each token's best row of candidates, where the first rows together form trees.

    On each cycle, the token that loses least by it goes back to its first row.
    """
    chosen = tokens.argmax(scores)
    while True:
        above = np.where(governor[chosen] == ROOT, np.arange(len(tokens)), governor[chosen])
        reached = follow(above)
        on_cycle = np.unique(reached[above[reached] != reached])
        if not len(on_cycle):
            return chosen
        movable = on_cycle[chosen[on_cycle] != tokens.starts[on_cycle]]
        regret = scores[chosen[movable]] - scores[tokens.starts[movable]]
        opened: set[int] = set()
        for token in movable[np.argsort(regret, kind="stable")].tolist():
            if token not in opened:
                chosen[token] = tokens.starts[token]
            while token not in opened:
                opened.add(token)
                token = int(above[token])


def best_spanning_tree(scores: Floats) -> Ints:
    """Any tree, crossing arcs included, by the Chu-Liu-Edmonds algorithm."""
    with needs_extra("arcs"):
        from ufal.chu_liu_edmonds import chu_liu_edmonds

    size = len(scores)
    graph = np.full((size + 1, size + 1), np.nan)
    graph[1:, 1:] = scores
    # A price on roots that outweighs any gain leaves just the one that is needed.
    graph[1:, 0] = graph.diagonal()[1:] - (size + 1) * (np.ptp(scores) + 1.0)
    np.fill_diagonal(graph, np.nan)
    governor = np.array(chu_liu_edmonds(graph)[0][1:]) - 1
    return np.where(governor < 0, np.arange(size), governor)


def best_projective_tree(scores: Floats) -> Ints:
    """A tree without crossing arcs, by Eisner's algorithm."""
    size = len(scores)
    # `complete[h, e]` is the best span from head h to its end e. `open_[h, d]` ends in an arc.
    complete, open_ = np.zeros((2, size, size))
    complete_split, open_split = np.zeros((2, size, size), np.intp)
    for extent in range(1, size):
        left = np.arange(size - extent)
        right, between = left + extent, left[:, None] + np.arange(extent)
        halves = complete[left[:, None], between] + complete[right[:, None], between + 1]
        for head, end, inner in [(left, right, between + 1), (right, left, between)]:
            open_[head, end] = halves.max(1) + scores[end, head]
            open_split[head, end] = left + halves.argmax(1)
            joined = open_[head[:, None], inner] + complete[inner, end[:, None]]
            complete[head, end] = joined.max(1)
            complete_split[head, end] = inner[:, 0] + joined.argmax(1)
    root = int((complete[:, 0] + complete[:, -1] + scores.diagonal()).argmax())
    governor = np.full(size, root)
    spans = [(root, 0), (root, size - 1)]
    while spans:
        first, last = spans.pop()
        if first != last:
            dependent = int(complete_split[first, last])
            governor[dependent], split = first, int(open_split[first, dependent])
            low, high = sorted([first, dependent])
            spans += [(dependent, last), (low, split), (high, split + 1)]
    return governor
