"""Random trees with random heads."""

from hypothesis import strategies as st

_LABELS = ["S", "NP", "VP", "NP-SBJ-1", "PP-TMP=3", "ADVP|PRT", "NC+", "A#1/%", "N::x", "句"]
_TAGS = ["NN", "DT", "P+D", "#", "-LRB-", "V##m=ind|n=s##", "CLO-A_OBJ", "@", "_"]
_WORDS = ["tea", "-LRB-", "-RRB-", "-LSB-", "]", '"', "'", "``", "''", ",", ".", "\\/", "_", "«"]
_WORDS += ["»", "a\u00a0b", "#", "x=H", "《", "》"]

_leaves = st.tuples(st.sampled_from(_TAGS), st.sampled_from(_WORDS)) | st.just(("-NONE-", "*T*-1"))
_nodes = st.recursive(
    _leaves,
    lambda below: st.tuples(
        st.sampled_from(_LABELS), st.lists(below, min_size=1, max_size=7), st.integers(0, 6)
    ),
    max_leaves=25,
)


def _has_word(node):
    return node[0] != "-NONE-" if len(node) == 2 else any(map(_has_word, node[1]))


def _write(node, mark=""):
    if len(node) == 2:
        return f"({node[0]}{mark} {node[1]})"
    label, children, choice = node
    candidates = [i for i, child in enumerate(children) if _has_word(child)] or [0]
    head = candidates[choice % len(candidates)]
    return (
        f"({label}{mark} {' '.join(_write(x, '=H' * (i == head)) for i, x in enumerate(children))})"
    )


_wrapped = _nodes | st.tuples(st.just(""), st.lists(_nodes, min_size=1, max_size=3), st.just(0))
headed_trees = st.lists(_wrapped.filter(_has_word).map(_write), min_size=1, max_size=3)
