"""How large a sentence may be. Past that, the refusal comes before much memory is spent."""

import re

from ..files.encodings import MAX_LINE_LENGTH
from ..trees.brackets import HEAD_MARK
from ..trees.labels import CHAIN_JOINER, INTERMEDIATE_MARK

MAX_NODES = 30_000
MAX_SENTENCE_LENGTH = MAX_LINE_LENGTH
MAX_LEAF_BYTES = 8 << 20
"""For all words and tags of a tree together."""
MAX_LABEL_LENGTH = 1000
"""For a phrase's label, which binarization and conversion repeat for each child."""
MAX_BRACKETS = 4 * MAX_NODES
"""Two for each node, of which binarization may add as many again."""

TOO_LARGE = (
    f"the tree that begins here does not close within the limit of {MAX_NODES:,} nodes, "
    f"{MAX_LEAF_BYTES >> 20} MB of words and {MAX_SENTENCE_LENGTH >> 20} MB in all. "
    "Add the missing ')', or split the tree."
)

_PHRASE_LABEL = re.compile(rb"\(\s*([^\s()]+)\s*(?=\()")


def is_too_large(text: str) -> bool:
    """Check a tree's size without what the commands add, so that each reads another's output."""
    if len(text) <= 2 * MAX_NODES:
        return False
    tree = text.encode(errors="replace")
    nodes = tree.count(b"(")
    if len(tree) > MAX_SENTENCE_LENGTH or 2 * nodes > MAX_BRACKETS:
        return True
    atoms = tree.translate(None, b"() \t\n")
    leaf_bytes = len(atoms) - len(HEAD_MARK) * atoms.count(HEAD_MARK.encode())
    for label in _PHRASE_LABEL.findall(tree):
        nodes += label.count(CHAIN_JOINER.encode()) - label.startswith(INTERMEDIATE_MARK.encode())
        leaf_bytes -= len(label.removesuffix(HEAD_MARK.encode()))
    return nodes > MAX_NODES or leaf_bytes > MAX_LEAF_BYTES
