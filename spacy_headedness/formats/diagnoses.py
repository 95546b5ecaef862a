"""The true cause of a broken tree, where the brackets alone would suggest another."""

import re

from ..trees import families
from ..trees.forest import Forest
from ..trees.labels import CHAIN_JOINER
from .limits import MAX_LABEL_LENGTH

DISCONTINUOUS = (
    "this is a discontinuous tree, in the discbracket format, which cannot be read. Make the "
    "trees continuous first, as with 'discodop treetransforms --splitdisc --outputfmt=bracket'."
)

_BRACKET_AS_WORD = re.compile(r"(?a)\(([^\s()]+|[()])[ \t]+(\((?=\))|\)(?=\)))")
_BRACKET_IN_TAG = re.compile(r"\(\$\([ \t]")
_POSITION_AND_WORD = re.compile(r"(\d{1,5})=.")
_POSITION_AS_WORD = re.compile(r"\s(\d+)\)")
_LEAF = re.compile(r"(?a)[^\s()]\)")
_PROSE_WORD = re.compile(r"[A-Za-z][a-z]{2,}:?")


def of_unclosed(text: str) -> str:
    return unescaped_bracket(text) or (
        "the tree that begins here is never closed. Add the missing ')', "
        "or check whether the file was cut short."
    )


def of_stray_text(line: str, before: str) -> str:
    """Say why this line is out of place. `before` is what was read of its sentence so far."""
    if line.startswith(")"):
        surplus = "a ')' that closes nothing. Remove it, or add the missing '('."
        return unescaped_bracket(before + ")") or surplus
    if 0 < len(_POSITION_AS_WORD.findall(before)) == len(_LEAF.findall(before)):
        return DISCONTINUOUS  # Its older form has positions for leaves, and then the words.
    return f"{line[:40]!r} stands outside any tree. Remove it, or put '#' before it."


def unescaped_bracket(text: str) -> str | None:
    """Name the bracket that was meant as a word or tag, in a tree that is known to be broken."""
    if _BRACKET_IN_TAG.search(text):
        return "the tag '$(' holds a bracket, which opens a phrase. Write it as $LRB."
    for tag, word in _BRACKET_AS_WORD.findall(text):
        if not families.kinds_of(tag) & families.PHRASE:
            escaped = "-LRB-" if word == "(" else "-RRB-"
            return f"the word '{word}' is read as a bracket. Write it as {escaped}."
    return None


def find_misreads(forest: Forest) -> dict[int, str]:
    """Find the trees that are well formed but mean something else, with the cause for each."""
    shape = forest.shape
    found: dict[int, str] = {}
    first_words = forest.word[shape.leaves[shape.sentences.starts]].tolist()
    if "=" in "".join(map(forest.words.__getitem__, first_words)):
        sentences = enumerate(forest.words_by_tree())
        found |= {tree: DISCONTINUOUS for tree, words in sentences if _are_positions(words)}
    for root in shape.roots[shape.is_leaf[shape.roots]].tolist():
        label, word = forest.labels[forest.label[root]], forest.words[forest.word[root]]
        if " " in word and _PROSE_WORD.fullmatch(label):
            shown = f"({label} {word})"[:40]
            found[int(shape.tree[root])] = f"{shown!r} is no tree. Remove it, or put '#' before it."
    is_untagged = forest.where_label(lambda label: not label) & shape.is_leaf
    if is_untagged.any():
        problem = "a word has a head mark but no tag. Write it as (TAG=H word)."
        found |= dict.fromkeys(shape.tree[is_untagged].tolist(), problem)
    if max(map(len, forest.labels), default=0) > MAX_LABEL_LENGTH:
        is_long = forest.where_label(_has_long_part) & ~shape.is_leaf
        problem = f"a phrase has a label of over {MAX_LABEL_LENGTH:,} characters. Shorten it."
        found |= dict.fromkeys(shape.tree[is_long].tolist(), problem)
    return found


def _are_positions(words: list[str]) -> bool:
    """Whether the leaves are like `0=Look 2=up 1=it`."""
    positions = []
    for word in words:
        if not (match := _POSITION_AND_WORD.match(word)):
            return False
        positions.append(int(match[1]))
    first = 1 if len(words) > 1 and 0 not in positions else 0
    return sorted(positions) == list(range(first, first + len(words)))


def _has_long_part(label: str) -> bool:
    return max(map(len, label.split(CHAIN_JOINER))) > MAX_LABEL_LENGTH
