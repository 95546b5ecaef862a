"""The text between trees: comments, banners, markup, and the ids and scores of parsers."""

import re
from enum import Enum, auto
from typing import NamedTuple

from .tree_starts import PHRASE, ascii_pattern

MAX_COMMENT_LENGTH = 1 << 20
"""How far the end of a comment of several lines is looked for."""

_LINE_COMMENTS = ("#", "%", ";", "//", "/*", "/~*", "<!--")
_BLOCK_COMMENTS = {"/*": "*/", "/~*": "*~/", "<!--": "-->"}  # Two are CorpusSearch's.
_BANNER_STARTS = "*/=-<_~+!|["
_NAMING_COMMENT = ascii_pattern(r"#\s*(?:(sent_id)|newdoc(?: id)?|doc_id)\s*[=:]\s*(\S+)")

_TAGS_BEFORE_TREE = ascii_pattern(
    r"(?:</?(?!DOC(?:ID|NO)|DATE)[A-Za-z][^<>\n]*>[ \t]*)+(?=\()"
    rf"|<(?!!--)[^<>\n]*>(?:<[^<>\n]*>|[^<>()\n])*(?={PHRASE})"
)
_SENTENCE_TAG = ascii_pattern(r"<(?i:S\s+ID)=[\"']?([^\s<>\"']+)")
_DOCUMENT_TAG = ascii_pattern(r"<DOC(?:ID|NO)>\s*([^<>\n]*[^\s<>])")

_KEYWORD = r"(?i:sent(?:ence)?(?:_id)?|tree|parse|id|score|prob)"
_NUMBERED = r"(?=[^\s()]*\d)[^\s()]+"
_NAME = rf"(?:{_KEYWORD}[ :=#]+)?{_NUMBERED}"
_NEGATIVE = r"(?:-|−)\d+(?:[.,]\d+)?"
_SCORE = rf"(?:[-+]?\d*\.\d+|{_NEGATIVE}|\d+(?=[eE]-))(?:[eE][-+]?\d+)?|-?inf|NaN"
# The forms of a heading, shown as they stand before a tree.
_HEADINGS = [
    rf"[^()\n]*\t *(?={PHRASE}|\([A-Z]+ )",  # s1<TAB>-12.5<TAB>
    rf"{_NAME} +(?:(?:{_NUMBERED}|\|+) +){{0,3}}(?={PHRASE})",  # 7: -12.5, or Sentence 7:
    rf"{_NAME}(?:[ \t]+{_NUMBERED})?(?:\s+(?:{_SCORE}))?[ \t]*(?=\n\s*\()",  # On the line above.
]
_HEADING = ascii_pattern("|".join(_HEADINGS))
_NO_ID = ascii_pattern(rf"{_SCORE}|{_KEYWORD}|\W*")
# What the Stanford parser prints around its trees: its progress, and `nsubj(sat-2, cat-1)`.
_PARSER_CHATTER = ascii_pattern(
    r"Pars(?:ing|ed) (?:\[sent\. |file: |\d+ words in )|[\w:]+\(\S+-\d+'*, \S+-\d+'*\)"
)
# An id and a tab, or a parser's excuse. Not even at the top of a file is that a title.
_STANDS_FOR_TREE = ascii_pattern(r"\S*\d\t|(?i:sentence[_ ]skipped|parse[_ ]failed|(?:null|none)$)")
_HOLDS_PHRASE = ascii_pattern(PHRASE)
_HOLDS_PIECE = ascii_pattern(r"\)\s*\)|\([A-Z]+ [^\s()]+\)")
_LOOKED_AT_LENGTH = 1 << 14


class Kind(Enum):
    COMMENT = auto()
    MARKUP = auto()
    HEADING = auto()
    """An id or a score, which stands before its tree."""
    PROSE = auto()
    """Harmless as a title or amid markup. Between trees, it may stand for a lost sentence."""
    DEBRIS = auto()
    """A part of a broken tree, or what stands in a tree's place."""


class Text(NamedTuple):
    kind: Kind
    end: int
    id: str | None = None
    document: str | None = None


def opens_block_comment(text: str, start: int) -> bool:
    return text.startswith(tuple(_BLOCK_COMMENTS), start)


def read_text(text: str, start: int, line_end: int, *, may_be_heading: bool) -> Text:
    """Say what the text at `start` is, and where it ends."""
    if text.startswith(")", start):  # A line may have thousands, so its rest is not searched.
        return Text(Kind.DEBRIS, line_end)
    if end := _end_of_block_comment(text, start):
        return Text(Kind.COMMENT, end)
    limit = start + _LOOKED_AT_LENGTH
    line = text[start : min(line_end, limit)]
    if line.startswith(_LINE_COMMENTS):
        if named := _NAMING_COMMENT.match(line):
            name = named[2]
            return Text(Kind.COMMENT, line_end, *((name, None) if named[1] else (None, name)))
        return Text(Kind.COMMENT, line_end)
    holds_phrase = _HOLDS_PHRASE.search(text, start, line_end)
    if line.startswith("<"):
        tags = _TAGS_BEFORE_TREE.match(text, start, limit)
        if tags or not holds_phrase:
            markup = tags[0] if tags else line
            names = (_first(pattern, markup) for pattern in (_SENTENCE_TAG, _DOCUMENT_TAG))
            return Text(Kind.MARKUP, tags.end() if tags else line_end, *names)
    if may_be_heading and (heading := _HEADING.match(text, start, limit)):
        return Text(Kind.HEADING, heading.end(), _id_in(heading[0]))
    if _PARSER_CHATTER.match(line) or (line[0] in _BANNER_STARTS and not holds_phrase):
        return Text(Kind.COMMENT, line_end)
    holds_piece = _HOLDS_PIECE.search(line) or line.count(")") > line.count("(")
    is_debris = holds_phrase or holds_piece or _STANDS_FOR_TREE.match(line)
    return Text(Kind.DEBRIS if is_debris else Kind.PROSE, line_end)


def _end_of_block_comment(text: str, start: int) -> int | None:
    """A comment that is not closed before the next one opens ends with its line."""
    for opener, closer in _BLOCK_COMMENTS.items():
        if text.startswith(opener, start):
            end = text.find(closer, start + len(opener), start + MAX_COMMENT_LENGTH)
            if end >= 0 and text.find("\n" + opener, start, end) < 0:
                return end + len(closer)
    return None


def _id_in(heading: str) -> str | None:
    """Join the fields that are neither a score nor the sentence's text.

    >>> _id_in("Sentence 7: "), _id_in("doc1\\t3\\t-12.5\\tOwls hoot.\\t"), _id_in("-12.5 ")
    ('7', 'doc1-3', None)
    """
    fields = [field.strip(" #:=") for field in re.split(r"[\t\n]", heading.strip())]
    if len(fields) == 1:
        fields = [field.strip("#:=") for field in fields[0].split()]
    names = [field for field in fields if " " not in field and not _NO_ID.fullmatch(field)]
    return "-".join(names).rstrip(".") or None


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    match = pattern.search(text)
    return match[1] if match else None
