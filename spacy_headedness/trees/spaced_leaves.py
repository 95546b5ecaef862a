"""Spaces that plain bracket notation has no place for: inside a leaf, and no-break ones.

    (NNP New York)          one word with a space
    (ncfp000 gatas gata)    a word and its lemma

Text comes here only once the plain reading has failed, so clean treebanks pay nothing.
"""

import re
from dataclasses import replace

import numpy as np

from . import families
from .arrays import Ints, intern
from .forest import Forest
from .labels import LEMMA_SEPARATOR, is_punctuation, unescape

_INNER_SPACE = b"\xff"
"""Stands for a space inside a word while the text is cut into atoms. UTF-8 never has it."""

_WIDE_SPACES = "\u00a0\u3000"
_WIDE = b"(?:%b)" % "|".join(_WIDE_SPACES).encode()
_BLANKS = rb"(?:\s|%b){1,1000}" % _WIDE
# Before a `(`, after a `)`, and as the only gap between a tag and its word.
_BLANKS_OUTSIDE_WORDS = re.compile(rb"%b(?=\()|(?<=\))%b" % (_BLANKS, _BLANKS))
_TAG_AND_WIDE_SPACE = re.compile(rb"(\([^\s()]+?)(%b)(?=[^\s()]+\))" % _WIDE)
_SPACED_LEAF = re.compile(rb"\(\s*([^\s()]+)\s+([^\s()]+[ \t]+[^\s()][^()\n]{0,1000})(?=\s*\))")
_TO_INNER_SPACE = bytes.maketrans(b" \t", _INNER_SPACE * 2)
# The positional tags of AnCora and its kin, whose leaves all have a lemma.
_EAGLES_TAG = re.compile(r"[a-z][a-z0-9]+0[a-z0-9]*")
_CLEAR = 2


def has_wide_spaces(forest: Forest) -> bool:
    """Whether a no-break space, as from a web page, was read as part of a label."""
    labels = "".join(forest.labels)
    return any(space in labels for space in _WIDE_SPACES)


def mark_spaces(data: bytes) -> bytes:
    """Make the blanks between words plain, and mark those inside them.

    The length stays, so that an offset into the result is one into `data`.
    """
    if any(space.encode() in data for space in _WIDE_SPACES):
        data = _BLANKS_OUTSIDE_WORDS.sub(lambda match: b" " * len(match[0]), data)
        data = _TAG_AND_WIDE_SPACE.sub(lambda match: match[1] + b" " * len(match[2]), data)
    return _SPACED_LEAF.sub(_mark_leaf, data)


def _mark_leaf(leaf: re.Match[bytes]) -> bytes:
    if families.kinds_of(leaf[1].decode()) & families.PHRASE:  # (NP the cat) has lost its tags.
        return leaf[0]
    word = leaf[2].rstrip()
    opening = leaf[0][: leaf.start(2) - leaf.start()]
    return opening + word.translate(_TO_INNER_SPACE).ljust(len(leaf[2]))


def intern_spaced_words(marked: bytes, starts: Ints, ends: Ints) -> tuple[list[str], Ints]:
    """The distinct words in these stretches, with one space for each run of marks."""
    atoms, ids = intern(list(map(marked.__getitem__, map(slice, starts.tolist(), ends.tolist()))))
    words, merged = intern(
        [b" ".join(x.replace(_INNER_SPACE, b" ").split()).decode() for x in atoms]
    )
    return words, merged[ids]


def split_lemmas(forest: Forest) -> Forest:
    """In trees whose leaves have lemmas, move the second part of each leaf to `lemma`.

    Those are trees where nearly all leaves have two parts, and a third of these look the part.
    Each tree is judged by itself, so that it reads the same wherever it is stored.
    """
    shape = forest.shape
    leaves, sentences = shape.leaves, shape.sentences
    word = forest.word[leaves]
    parts = [text.split(" ") for text in forest.words]
    is_pair = np.array([len(part) == 2 for part in parts], bool)[word]
    is_trace = np.array([text.startswith("*") for text in forest.words], bool)[word]
    signs = np.array([_sign_of_lemma(*part) if len(part) == 2 else 0 for part in parts])[word]
    signs[is_pair & forest.where_label(lambda x: bool(_EAGLES_TAG.fullmatch(x)))[leaves]] = _CLEAR
    pairs, words = (sentences.sum(x.astype(np.intp)) for x in (is_pair, ~is_trace))
    has_lemmas = (3 * pairs >= 2 * words) & (3 * sentences.sum(signs) >= _CLEAR * pairs)
    has_lemmas &= sentences.sum(signs) >= _CLEAR
    if not has_lemmas.any():
        return forest
    is_split = is_pair & has_lemmas[sentences.group]
    used, ids = np.unique(2 * word + is_split, return_inverse=True)
    table = [
        (LEMMA_SEPARATOR if splits else " ").join(parts[index])
        for index, splits in (divmod(key, 2) for key in used.tolist())
    ]
    renumbered = forest.word.copy()
    renumbered[leaves] = ids
    return replace(forest, words=table, word=renumbered).with_lemmas_read()


def _sign_of_lemma(word: str, lemma: str) -> int:
    """A word that is merely repeated is half a sign: there is Walla Walla, and Vietnamese."""
    if word == lemma:
        return _CLEAR if is_punctuation(unescape(word)) else _CLEAR // 2
    word, lemma = word.casefold(), lemma.casefold()
    return _CLEAR * (word == lemma or (len(lemma) >= 3 and word.startswith(lemma[:4])))
