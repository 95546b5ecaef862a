"""Bracket notation, read and written for many trees at once.

NLTK's reader builds one object per node, which alone costs more than all of our work.
"""

from collections.abc import Sequence

import numpy as np

from ..errors import HeadednessError
from .arrays import Bools, Ints, string_array
from .atoms import intern_atoms
from .forest import NO_WORD, Forest, split_intermediate_marks
from .labels import INTERMEDIATE_MARK
from .shape import Shape
from .spaced_leaves import has_wide_spaces, intern_spaced_words, mark_spaces, split_lemmas

HEAD_MARK = "=H"

_SPACE, _OPEN, _CLOSE, _ATOM = range(4)
_BYTE_KINDS = bytes(
    {"(": _OPEN, ")": _CLOSE}.get(chr(byte), _SPACE if bytes([byte]).isspace() else _ATOM)
    for byte in range(256)
)
_BRACKETS_TO_SPACES = bytes.maketrans(b"()", b"  ")


class MalformedTrees(HeadednessError):
    """Balanced brackets that are not trees. `faults` holds each byte offset and its cause."""

    faults: list[tuple[int, str]]


def read_brackets(text: str) -> Forest:
    """Read any number of trees from text that holds nothing else."""
    return parse_brackets(text.lstrip("\ufeff").encode())


def parse_brackets(data: bytes) -> Forest:
    """Read any number of trees from UTF-8 that holds nothing else."""
    forest = _parse(data)
    if forest is not None and not has_wide_spaces(forest):
        return forest
    data.decode()  # An invalid byte must not pass for the mark of a space.
    marked = mark_spaces(data)
    forest = _parse(marked, has_inner_spaces=True)
    if forest is None:
        raise _diagnose(marked)
    return split_lemmas(forest)


def _tokenize(data: bytes) -> tuple[Ints, np.ndarray, Bools]:
    """The offset and kind of each bracket and atom, and which bytes belong to atoms."""
    kinds = np.frombuffer((b" %b " % data).translate(_BYTE_KINDS), np.uint8)
    is_atom = kinds == _ATOM
    offsets = np.flatnonzero((kinds[1:] != _SPACE) & ~(is_atom[1:] & is_atom[:-1]))
    # Three blanks at the end let every token look ahead.
    return offsets, np.concatenate([kinds[1:][offsets], np.zeros(3, np.uint8)]), is_atom


def _parse(data: bytes, *, has_inner_spaces: bool = False) -> Forest | None:
    """None unless every node is `(TAG word)` or `(LABEL nodes…)`."""
    offsets, tokens, is_atom = _tokenize(data)
    opens = np.flatnonzero(tokens == _OPEN)
    atoms = np.flatnonzero(tokens == _ATOM)
    has_label = tokens[opens + 1] == _ATOM
    has_word = has_label & (tokens[opens + 2] == _ATOM) & (tokens[opens + 3] == _CLOSE)
    atom_counts = has_label.astype(np.intp) + has_word
    first_atom = np.cumsum(atom_counts) - atom_counts
    # Of the tokens before a node, those that neither open nor name anything close.
    depth = 2 * np.arange(len(opens)) + first_atom - opens
    shape = Shape(depth)
    if (
        atom_counts.sum() != len(atoms)
        or len(offsets) != 2 * len(opens) + len(atoms)
        or depth.min(initial=0) < 0
        or not np.array_equal(shape.is_leaf, has_word)
    ):
        return None

    # An empty atom at the end stands for the label of an unlabelled phrase.
    starts = np.append(offsets[atoms], 0)
    ends = np.append(np.flatnonzero(is_atom[:-1] & ~is_atom[1:]), 0)
    label_atoms, word_atoms = np.where(has_label, first_atom, -1), first_atom[shape.leaves] + 1
    marked_labels, marked = intern_atoms(data, starts[label_atoms], ends[label_atoms])
    word = np.full(len(opens), NO_WORD)
    intern_words = intern_spaced_words if has_inner_spaces else intern_atoms
    words, word[shape.leaves] = intern_words(data, starts[word_atoms], ends[word_atoms])
    labels, label, is_head, is_intermediate = _split_marks(marked_labels, marked, has_word)
    is_head[shape.roots] = False
    if is_head.any():
        crowded = np.flatnonzero(np.bincount(shape.parent[is_head]) > 1)
        if len(crowded):
            problem = f"a phrase has several children marked {HEAD_MARK}. Keep one mark."
            raise _malformed([(offset, problem) for offset in offsets[opens[crowded]].tolist()])
    unknown = np.full(len(opens), np.nan, np.float32)
    forest = Forest(shape, labels, words, label, word, is_head, is_intermediate, unknown)
    return forest.with_stray_tags_read()


def write_brackets(forest: Forest, *, heads: bool = True) -> list[str]:
    """Write each tree as one line."""
    forest = forest.with_stray_tags_written().with_lemmas_written(" ")
    shape, count = forest.shape, len(forest.labels)
    if not len(shape):
        return []
    openings = [
        f"({before}{label}{after} "
        for after in ("", HEAD_MARK)
        for before in ("", INTERMEDIATE_MARK)
        for label in forest.labels
    ]
    opening = forest.label + count * forest.is_intermediate
    if heads:
        opening += 2 * count * forest.is_head
    leaves = shape.leaves
    next_depth = np.append(shape.depth, 0)[leaves + 1]
    closing = 2 * (shape.depth[leaves] - next_depth + 1) + (next_depth == 0)
    closings = [""] * (closing.max() + 1)
    for code in np.flatnonzero(np.bincount(closing)).tolist():
        closings[code] = ")" * (code // 2) + " \n"[code % 2]

    slots = np.arange(len(shape)) + 2 * shape.token_start[:-1]
    pieces = np.empty(len(shape) + 2 * len(leaves), np.intp)
    pieces[slots] = opening
    pieces[slots[leaves] + 1] = len(openings) + forest.word[leaves]
    pieces[slots[leaves] + 2] = len(openings) + len(forest.words) + closing
    texts = string_array([*openings, *forest.words, *closings])
    return "".join(texts[pieces].tolist()).split("\n")[:-1]


def _split_marks(
    marked_labels: Sequence[str], marked: Ints, is_leaf: Bools
) -> tuple[list[str], Ints, Bools, Bools]:
    """Move `=H` and `@` out of the labels."""
    headless = [label.removesuffix(HEAD_MARK) for label in marked_labels]
    labels, label, is_intermediate = split_intermediate_marks(headless, marked, is_leaf)
    is_head = np.array([label.endswith(HEAD_MARK) for label in marked_labels], bool)[marked]
    return labels, label, is_head, is_intermediate


def _diagnose(data: bytes) -> HeadednessError:
    offsets, tokens, _ = _tokenize(data)
    level = np.cumsum((tokens == _OPEN).astype(np.intp) - (tokens == _CLOSE))
    if level.min() < 0 or level[-1] != 0:
        return HeadednessError("The brackets are unbalanced. Give every '(' one ')'.")
    padded = np.concatenate([np.zeros(2, np.uint8), tokens])
    second_last, last, this, following = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]
    is_word = (second_last == _OPEN) & (last == _ATOM) & (following == _CLOSE)
    is_stray = (this == _ATOM) & (last != _OPEN) & ~is_word
    is_stray[1:] &= ~is_stray[:-1]  # Of a run of words, the first will do.
    is_lone = (this == _ATOM) & (last == _OPEN) & (following == _CLOSE)
    faults = [
        (offset, "an empty parse '()'. Parse the sentence again, or remove it.")
        for offset in offsets[np.flatnonzero((this == _OPEN) & (following == _CLOSE))].tolist()
    ]
    for is_fault, problem in [
        (is_stray, "the word {!r} has no tag. Write each word as (TAG word)."),
        (is_lone, "{!r} lacks its tag or its word. Write each leaf as (TAG word)."),
    ]:
        for offset in offsets[np.flatnonzero(is_fault)].tolist():
            atom = data[offset : offset + 60].translate(_BRACKETS_TO_SPACES).split()[0]
            faults.append((offset, problem.format(atom.decode(errors="ignore"))))
    return _malformed(faults)


def _malformed(faults: list[tuple[int, str]]) -> MalformedTrees:
    error = MalformedTrees(min(faults)[1])
    error.faults = sorted(faults)
    return error
