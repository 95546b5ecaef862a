"""Universal tags for the tags of treebanks, from the table in `data/upos.txt`."""

from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ..data import DATA
from ..trees.arrays import Ints, Strings, intern, string_array
from ..trees.forest import Forest

UNIVERSAL_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_LONGEST_PREFIX = 4


class WordKind(NamedTuple):
    """All that a token's UPOS depends on, besides its relation."""

    tag: str
    word: str
    """In lower case, and empty unless the table names this word."""


def universal_tags(bare: Forest, relation: Strings) -> Strings:
    """Give each token its UPOS, by its tag, its word and its relation."""
    kinds, kind_ids = word_kinds(bare)
    relations, relation_ids = intern(relation.tolist())
    distinct, ids = np.unique(kind_ids * len(relations) + relation_ids, return_inverse=True)
    pairs = (divmod(pair, len(relations)) for pair in distinct.tolist())
    return string_array([universal_tag(kinds[k], relations[r]) for k, r in pairs])[ids]


def word_kinds(bare: Forest) -> tuple[list[WordKind], Ints]:
    """Return the distinct kinds of word in the trees, and each token's position among them."""
    words, word_ids = _named_words()
    leaves = bare.shape.leaves
    named = np.fromiter(map(word_ids.get, map(str.lower, bare.words), repeat(0)), np.intp)
    codes = bare.label[leaves] * len(words) + named[bare.word[leaves]]
    is_used = np.bincount(codes) > 0
    pairs = (divmod(code, len(words)) for code in np.flatnonzero(is_used).tolist())
    kinds = [WordKind(bare.labels[tag], words[word]) for tag, word in pairs]
    return kinds, np.cumsum(is_used)[codes] - 1


@lru_cache(maxsize=1 << 14)
def universal_tag(kind: WordKind, relation: str) -> str:
    """Look for an entry with this relation, then with this word, then with the tag alone.

    >>> [universal_tag(WordKind("RB", word), "advmod") for word in ("", "not")]
    ['ADV', 'PART']
    """
    tag, table = kind.tag, _table()
    prefixes = [tag[:size] + "*" for size in range(min(len(tag), _LONGEST_PREFIX), 0, -1)]
    conditions = ["/" + relation.partition(":")[0], "=" + kind.word, ""]
    keys = (pattern + condition for condition in conditions for pattern in [tag, *prefixes])
    return next((table[key] for key in keys if key in table), "X")


def is_noun_or_verb_tag(text: str) -> bool:
    """Whether the table lists this very tag for a noun or a verb. One letter shows too little."""
    return len(text) > 1 and _table().get(text) in ("NOUN", "PROPN", "PRON", "VERB")


@cache
def _table() -> dict[str, str]:
    lines = (DATA / "upos.txt").read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("%")]
    return {key: upos for upos, *keys in rows for key in [upos, *keys]}


@cache
def _named_words() -> tuple[list[str], dict[str, int]]:
    words = sorted({key.partition("=")[2] for key in _table()})
    return words, {word: index for index, word in enumerate(words)}
