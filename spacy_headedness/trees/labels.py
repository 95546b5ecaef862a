"""Treebank spelling: categories inside labels, and escapes inside words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

EMPTY_TAG = "-NONE-"
PLACEHOLDER_TAGS = frozenset(["_", "UNK", "<unk>", "<UNK>"])
"""A parser that predicts no tags writes one of these in their place."""
WRAPPER = "ROOT"
WRAPPER_LABELS = frozenset(["", "ROOT", "TOP", "VROOT", "S1"])
INTERMEDIATE_MARK = "@"
"""Begins the written label of a node that binarization made."""
CHAIN_JOINER = ">>"
"""Joins a collapsed unary chain. The usual `+` and `::` both occur in French labels."""
LEMMA_SEPARATOR = "\t"
"""Parts a word from its lemma where one string holds both. Brackets have a space there."""
STRAY_SUFFIX = "-META"
"""Ends the tag of a mark that is no part of its sentence, such as a citation or a bullet."""
STRAY_PUNCTUATION_TAG = "NFP"
FULL_STOP_TAG = "."
SLASHED_MARKS = frozenset(["/.", "/?", "/-", "/!"])
"""How OntoNotes ends a spoken sentence. Under any other tag, the slash belongs to the word."""

_CATEGORY = re.compile(r"-[A-Z]+-|.[^-=|\[]*", re.DOTALL)
_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "\\/": "/",
    "\\*": "*",
}
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]|(-[LR][RSC]B\\*)\\(?=-)")
_LOOKS_ESCAPED = re.compile(r"\\(?=[/*])|-[LR][RSC]B\\*(?=[-()])")
_UNSAFE = str.maketrans({"(": "-LRB-", ")": "-RRB-"} | dict.fromkeys(" \t\n\r\v\f", "_"))
_INVISIBLE_CLASSES = frozenset(["Cc", "Cf", "Zs", "Zl", "Zp"])
# Unicode calls these punctuation, but they are read as nouns, and head their phrases.
_WORD_SIGNS = frozenset([*"%％‰‱#§¶", "§§", "¶¶"])
_GLUED = re.compile(
    r"""
    (?: .*? (?: ["\w]> | \d\] | \*\* ) (?=\w) | ~~ )?          # The end of a mark before it,
    (?P<word> [^\[\]<>*~†‡¹²³⁰⁴-⁹]+? ) ["”’)]? (?P<stop> [.,;:!?] )? ["”’)]?
    (?P<mark> \[[\w^].* | \][(\[].* | </?[a-z].* | \*\*.* | ~~.* | (?<=\W)[*†‡¹²³⁰⁴-⁹].* )?
    """,
    re.VERBOSE,
)
_SIGN_OF_GLUE = re.compile(r"[\[\]<>*~†‡¹²³⁰⁴-⁹\u0300-\u036f]")


@lru_cache(maxsize=1 << 14)
def category(label: str) -> str:
    """Reduce a label to what a finder may see.

    >>> [category(x) for x in ["NP-SBJ-1", "ADVP|PRT", "-NONE-1", "V##m=ind##", "TOP"]]
    ['NP', 'ADVP', '-NONE-', 'V', 'ROOT']
    """
    lowest = label.partition("##")[0].rpartition(CHAIN_JOINER)[2] or label
    match = _CATEGORY.match(lowest)
    return unify_wrapper(match.group() if match else "")


def unify_wrapper(label: str) -> str:
    return WRAPPER if label in WRAPPER_LABELS else label


def escape(text: str) -> str:
    """Make a word or label safe between brackets.

    >>> escape("cat(s")
    'cat-LRB-s'
    """
    return text.translate(_UNSAFE)


def escape_token(text: str) -> str:
    r"""As `escape` for raw text, where what looks like an escape is none, and must come back.

    >>> print(escape_token(r"a\/b"), escape_token("-LRB-"))
    a\\/b -LRB\-
    """
    return escape(_LOOKS_ESCAPED.sub(r"\g<0>\\", text))


def unescape(word: str) -> str:
    """Give a leaf's word as it stood in the text.

    >>> unescape("-LRB-a-RRB-")
    '(a)'
    """
    return _ESCAPE.sub(lambda found: found[1] or _ESCAPES[found[0]], word)


def unescape_all(words: Sequence[str]) -> list[str]:
    # Leaves hold no line break, and one pass over one string is much the fastest.
    return unescape("\n".join(words)).split("\n") if words else []


def unglue(token: str) -> tuple[str, str | None]:
    """The word in a token, and the stop or comma after it.

    >>> unglue("meat.[19"), unglue("Textual](https://example.org"), unglue("U.S.")
    (('meat', '.'), ('Textual', None), ('U.S.', None))
    """
    if len(token) > 300 or not _SIGN_OF_GLUE.search(token):
        return token, None
    found = _GLUED.fullmatch(unicodedata.normalize("NFC", token))
    return (found["word"], found["stop"]) if found else (token, None)


def unglue_all(words: Sequence[str]) -> dict[int, tuple[str, str | None]]:
    """What `unglue` gives for the few words that it changes, by their index.

    >>> unglue_all(["[", "white", "meat.[19", "]"])
    {2: ('meat', '.')}
    """
    text, suspects, index, start = "\n".join(words), set(), 0, 0
    for sign in _SIGN_OF_GLUE.finditer(text):
        index, start = index + text.count("\n", start, sign.start()), sign.start()
        suspects.add(index)
    return {x: parts for x in suspects if (parts := unglue(words[x]))[0] != words[x]}


def is_invisible(text: str) -> bool:
    """Whether a token is only whitespace, control or format characters."""
    return not text.isalnum() and all(unicodedata.category(c) in _INVISIBLE_CLASSES for c in text)


def is_punctuation(word: str) -> bool:
    """Whether an unescaped word is only punctuation marks."""
    if word.isalnum() or word in _WORD_SIGNS:
        return False
    return all(c == "`" or unicodedata.category(c)[0] == "P" for c in word)
