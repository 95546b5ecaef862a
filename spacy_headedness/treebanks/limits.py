"""How large a tree may be. Past that, the refusal comes before any memory is spent on it."""

import re

from ..trees.brackets import INTERMEDIATE_MARK
from ..trees.labels import CHAIN_JOINER

MAX_NODES = 30_000
MAX_SENTENCE_BYTES = 64 << 20
MAX_LABEL_LENGTH = 1000
"""For a phrase's label, which binarization and conversion repeat for each child."""
MAX_BRACKETS = 4 * MAX_NODES
"""Two for each node, of which binarization may add as many again."""
SURELY_SMALL_BYTES = 2 * MAX_NODES

TOO_LARGE = (
    f"the tree that begins here does not close within the limit of {MAX_NODES:,} nodes "
    f"and {MAX_SENTENCE_BYTES >> 20} MB. Add the missing ')', or split the tree."
)

_PHRASE_LABEL = re.compile(rb"\(\s*([^\s()]+)\s*(?=\()")


def is_too_large(tree: bytes) -> bool:
    """Nodes are counted as they are without binarization, so no verb makes a tree too large."""
    if len(tree) <= SURELY_SMALL_BYTES:
        return False
    nodes = tree.count(b"(")
    if len(tree) > MAX_SENTENCE_BYTES or 2 * nodes > MAX_BRACKETS:
        return True
    for label in _PHRASE_LABEL.findall(tree):
        nodes += label.count(CHAIN_JOINER.encode()) - label.startswith(INTERMEDIATE_MARK.encode())
    return nodes > MAX_NODES
