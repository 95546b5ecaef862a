"""Java's regular expressions, which is what patterns for Tregex hold.

The `regex` package has most of what `re` lacks: Unicode classes, flags in the middle,
sets within sets, and a time limit. What Java spells or means otherwise is rewritten here.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import prod

import regex

from ..errors import HeadednessError

MAX_SECONDS = 2
"""For one expression on one label or word."""
MAX_REPEATS = 100_000
"""For the product of the counts in `{n}`, since compiling writes the repeats out."""

_PIECE = re.compile(
    r"""\\Q(?P<quoted>.*?)(?:\\E|\Z)
    | \\(?P<sign>[pP])\{(?P<property>[^}]*)\}
    | \\x\{(?P<hexadecimal>[0-9a-fA-F]{1,6})\}
    | \\0(?P<octal>[0-3]?[0-7]{1,2})
    | \\c(?P<control>[@-_])
    | \\k<(?P<group>\w+)>
    | \(\?(?P<flags>[idmsuxU-]+)(?P<after_flags>[:)])
    | (?P<recursion>\(\?(?:R|[+-]?\d+|(?:&|P>)\w+)\))
    | \\.
    | (?P<opening>\[\^?\]?) | (?P<closing>\]) | (?P<doubled>\|\||~~|--)
    """,
    re.VERBOSE | re.DOTALL,
)
_COUNT = re.compile(r"(?<!\\)\{0*([1-9]\d{0,9})")
_CHOICE = re.compile(r"[*+{]|(?<!\()\?|\((?!\?[a-z-]+\))")
_REPEATED_GROUP = re.compile(r"\)\s*[*+{]")
_FEW_CHOICES, _SHORT_TEXT = 5, 24
_ESCAPES = {
    r"\e": r"\x1b",
    r"\h": r"[\t\p{Zs}]",
    r"\H": r"[^\t\p{Zs}]",
    r"\v": r"[\n-\r\x85\u2028\u2029]",
    r"\V": r"[^\n-\r\x85\u2028\u2029]",
    r"\z": r"\Z",
}
# Java keeps these to ASCII, unless the flag U is set.
_ASCII_ESCAPES = {"d": "0-9", "s": r" \t-\r", "w": "a-zA-Z0-9_"}
_ASCII_PROPERTIES = {
    "Alnum": "a-zA-Z0-9",
    "Alpha": "a-zA-Z",
    "Blank": r" \t",
    "Cntrl": r"\x00-\x1f\x7f",
    "Digit": "0-9",
    "Graph": "!-~",
    "Lower": "a-z",
    "Print": " -~",
    "Punct": r"!-/:-@\[-`{-~",
    "Space": r" \t-\r",
    "Upper": "A-Z",
    "XDigit": "0-9a-fA-F",
}


class Regex:
    """A Java regular expression. A bad one raises a ValueError that says what is wrong."""

    def __init__(self, source: str):
        self.source = source
        translated = _translate(source)
        if prod(map(int, _COUNT.findall(translated))) > MAX_REPEATS:
            raise ValueError(f"its counts multiply to over {MAX_REPEATS:,}")
        try:
            # Without -f, ignoring case would make ß equal ss.
            self._compiled = regex.compile(f"(?-f){translated}", regex.VERSION1)
        except regex.error as error:
            raise ValueError(str(error).partition(" at position")[0]) from None
        except (RecursionError, KeyError):  # The latter comes of flags that contradict ours.
            raise ValueError("it is nested too deeply, or has a flag that Java lacks") from None
        self.groups: int = self._compiled.groups
        # Watching the time costs ten times as much as a search. Most expressions have so few
        # choices that a short text needs no watch.
        choices = len(_CHOICE.findall(translated))
        is_plain = choices <= _FEW_CHOICES and not _REPEATED_GROUP.search(translated)
        self._unwatched_length = _SHORT_TEXT if is_plain else -1

    def search_each(self, texts: Sequence[str]) -> list[bool]:
        search, short = self._compiled.search, self._unwatched_length
        return [(search(x) if len(x) <= short else self.search(x)) is not None for x in texts]

    def search(self, text: str) -> "regex.Match[str] | None":
        try:
            return self._compiled.search(text, timeout=MAX_SECONDS)
        except (TimeoutError, MemoryError):
            raise HeadednessError(
                f"The regular expression /{self.source}/ takes over {MAX_SECONDS} seconds on "
                f"{text[:40]!r}. Rewrite it without a repeat inside a repeat."
            ) from None


compile_regex = lru_cache(maxsize=1 << 10)(Regex)


def _translate(source: str) -> str:
    is_unicode, open_sets = False, 0

    def rewrite(piece: re.Match[str]) -> str:
        nonlocal is_unicode, open_sets
        text = piece.group()
        if piece["opening"] or piece["closing"]:
            open_sets = open_sets + 1 if piece["opening"] else max(0, open_sets - 1)
            return text
        if piece["doubled"]:  # In a set, `regex` would take it for an operator.
            return rf"{text[0]}\{text[1]}" if open_sets else text
        if piece["recursion"]:  # It may never end.
            raise ValueError(f"Java has no {text}")
        if piece["quoted"] is not None:
            return re.escape(piece["quoted"])
        if name := piece["property"]:
            if name in _ASCII_PROPERTIES and not is_unicode:
                return _set_of(_ASCII_PROPERTIES[name], piece["sign"])
            return rf"\{piece['sign']}{{{name.removeprefix('java')}}}"
        if piece["hexadecimal"]:
            return re.escape(chr(int(piece["hexadecimal"], 16)))
        if piece["octal"]:
            return re.escape(chr(int(piece["octal"], 8)))
        if piece["control"]:
            return re.escape(chr(ord(piece["control"]) ^ 64))
        if piece["group"]:
            return f"(?P={piece['group']})"
        if flags := piece["flags"]:
            if "U" in flags:
                is_unicode = "U" in flags.partition("-")[0]
            flags = re.sub("[duU]", "", flags).rstrip("-")
            return f"(?{flags}{piece['after_flags']}".replace("(?)", "")
        if text[1].lower() in _ASCII_ESCAPES and not is_unicode:
            return _set_of(_ASCII_ESCAPES[text[1].lower()], text[1])
        return _ESCAPES.get(text, text)

    return _PIECE.sub(rewrite, source)


def _set_of(characters: str, letter: str) -> str:
    r"""Write a set of characters. It is negated for an escape with a capital, such as `\D`."""
    return f"[{'^' * letter.isupper()}{characters}]"
