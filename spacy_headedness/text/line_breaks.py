"""Tell a line break that ends a heading, item or paragraph from one that only wraps a line."""

import re

from .stops import ABBREVIATIONS, CLOSERS, EMOJI, STOPS, UNFINISHED, opens_sentence
from .stray_marks import compile_defined

CONTEXT = 400
"""How many characters on each side of a break can bear on it."""

LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# Text that is copied from Word has its bullets in the private use area.
_BULLET = r"[•‣⁃\u25a0-\u25ff\uf000-\uf0ff]"
_NUMBER = r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{1,4}|[IVX]{1,4})[.)]|\[\d{1,3}\]"
_ITEM = re.compile(rf"(?:[-*+–—·]|{_NUMBER})\s+\S|{EMOJI} +\w|{_BULLET}")
_FIRST_ITEM = re.compile(rf"[*+]|{_BULLET}|{EMOJI}|\(?[1a][.)]")
# A heading, a row of a table, a rule such as "-----", a fence of code, or a link's definition.
_STANDS_ALONE = re.compile(
    r"#{1,6}\s.*|\|.*\||==+.*==+|= .* =|([-=*_~`#])(?: ?\1){2,}|```\w+|--|\[[^\]]+\]: \S+"
)
# Subtitles put a time between two lines wherever the screen is full.
_CUE = compile_defined(r"(?m)(?:\S{1,80}\r?\n(?=\d.*-->))?{time}(?: *--> *{time}.*)? *\r?$")
_NEW_VOICE = compile_defined(
    r"(?m)RT:? @|\.?@\w+:? +[A-Z@]|[A-Z][A-Z .'-]+\d*: |\[?{date},?[ T]{time}|{signed}"
    r"|[\[(]?{time}(?:[\])]| [-–|])? (?:{speaker}:\s|<\S+> )"
)
_FRAMED = re.compile(r"^ *\* (.*) \*$", re.MULTILINE)
_QUOTED = re.compile(r"^[^\S\n]*>(?: ?>)*(?![=\d])", re.MULTILINE)
_AMOUNT = re.compile(r"(?:\d[\d.,/–-]*|\d?[¼-¾⅐-⅞])[a-z]{0,3} +\S")
_SIGN_OF_POST = re.compile(rf"(?<![^\s.])[@#][^\W\d]|://t\.co/|{EMOJI}")
_END_OF_POST = re.compile(rf"(?:\s#[^\W\d]\w*|://t\.co/\w+|{EMOJI})$")
_FIELD = re.compile(r"[A-Z][\w-]*(?: [\w-]+)?: ")
_STOP = re.compile(rf"[{STOPS}][{re.escape(CLOSERS)}]*(?:$|\s+[^a-z])")
_STOPPED = re.compile(rf"[{STOPS}:][{re.escape(CLOSERS)}]*$")
_CHINESE = re.compile("[\u3400-\u9fff]")
_SHORT_LINE = 0.6
"""A line is short if it and the next word fill less than this share of the widest near it."""
_NARROWEST_PAGE = 30
"""Nobody wraps prose at fewer characters."""
_LONGEST_ITEM = 3
"""The most words in the items of a list that shows neither bullets nor capitals."""


def line_ends_sentence(text: str, start: int, end: int) -> bool:
    """Judge the whitespace `text[start:end]`, which holds a line break, by the lines around it.

    A full stop before the break is judged elsewhere.
    """
    line_start = text.rfind("\n", max(start - CONTEXT, 0), start) + 1
    if _NEW_VOICE.match(text, end, end + CONTEXT) and not _CUE.match(text, line_start):
        return True
    if _CUE.match(text, end) or _CUE.match(text, line_start):
        return False
    if len(LINE_BREAK.findall(text, start, end)) > 1 or "\u2029" in text[start:end]:
        return True
    before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
    above, below = _lines(before, paragraph=-1), _lines(after, paragraph=0)
    line, following = above[-1], below[0]
    if not line or not following or any(_STANDS_ALONE.fullmatch(x) for x in (line, following)):
        return True
    depth, next_depth = _depth_of_quote(before.rpartition("\n")[2]), _depth_of_quote(after)
    # Mail programs leave the marks off a line that they wrap, or off part of it.
    if next_depth > depth or (next_depth < depth and following[0].isupper() and not _goes_on(line)):
        return True
    # A web address cannot be wrapped, and may stick out.
    width = max((len(x) for x in above + below if "://" not in x), default=0)
    words = following.split()
    # A wrapped line fills its width, so one that stops early was ended on purpose.
    fill = (len(line) + 1 + len(words[0])) / max(width, 1)
    if _ITEM.match(following) and _is_item(above, below, fill < _SHORT_LINE):
        return True
    if _FIELD.match(line) and _FIELD.match(following):
        return True
    if _goes_on(line):
        return False
    if _END_OF_POST.search(line) or _are_posts(above[-3:] + below[:3]):
        return True
    if _CHINESE.match(following):
        return len(line) < _SHORT_LINE * width
    if _is_plain_list(above[-3:] + below[:3]) or _are_amounts(line, following, fill):
        return True
    if opens_sentence(following, 0):
        may_be_name = len(words) > 1 and words[1].istitle()  # Such as "The Times".
        return fill < 1 or not may_be_name
    first = following.lstrip("\"'“‘([")[:1]
    if not (first.isupper() or first.isdigit()):
        return False
    is_heading = _is_title(line) and (len(above) == 1 or bool(_STOPPED.search(above[-2])))
    return fill < (1 if is_heading and not following.isupper() else _SHORT_LINE)


def _lines(text: str, paragraph: int) -> list[str]:
    """The lines of the first or the last paragraph, without what quotes or frames them."""
    text = _QUOTED.sub("", _FRAMED.sub(r"\1", LINE_BREAK.sub("\n", text)))
    nearest = _BLANK_LINE.split(text)[paragraph]
    return [line.strip() for line in nearest.split("\n")]


def _depth_of_quote(line: str) -> int:
    return marks[0].count(">") if (marks := _QUOTED.match(line)) else 0


def _is_item(above: list[str], below: list[str], follows_short_line: bool) -> bool:
    """Whether a line that looks like a list item is one.

    Wrapping can also bring a dash, an initial or "12." to the start of a line.
    """
    line, item = above[-1], below[0]
    if any(_is_same_list(item, other) for other in above + below[1:]):
        return True
    if line.endswith(":") or _FIRST_ITEM.match(item):
        return not _goes_on(line)
    return follows_short_line and not _goes_on(line)


def _is_plain_list(lines: list[str]) -> bool:
    """Whether these are titles, ingredients or single terms, one a line and without stops."""
    lines = [line for line in lines if line]
    if len(lines) < 3 or any(map(_STOP.search, lines)):
        return False
    if all(line.isupper() and len(line) > _NARROWEST_PAGE for line in lines[:-1]):
        return False  # A disclaimer in capitals.
    return (
        all(line[0].isupper() or line[0].isnumeric() for line in lines)
        or 2 * sum(bool(_AMOUNT.match(line)) for line in lines) >= len(lines)
        or all(len(line.split()) <= _LONGEST_ITEM and not _goes_on(line) for line in lines)
    )


def _are_amounts(line: str, following: str, fill: float) -> bool:
    """Whether two lines are like "2 eggs", and are not prose that was wrapped before numbers."""
    are_amounts = all(_AMOUNT.match(x) for x in (line, following)) and not _STOP.search(line)
    return are_amounts and (fill < 1 or len(line) < _NARROWEST_PAGE)


def _are_posts(lines: list[str]) -> bool:
    """Whether these are posts, one a line: most have a handle, hashtag, short link or emoji."""
    lines = [line for line in lines if line]
    return len(lines) > 2 and 2 * sum(bool(_SIGN_OF_POST.search(x)) for x in lines) > len(lines)


def _is_same_list(item: str, other: str) -> bool:
    if not _ITEM.match(other):
        return False
    if item[0].isupper():  # Initials rarely come in the order of the alphabet.
        return abs(ord(item[0]) - ord(other[0])) == 1 or {item[0], other[0]} <= set("IVX")
    are_numbered = item[0].isalnum() and other[0].isalnum()
    return item[0] == other[0] or (are_numbered and item[0].isdigit() == other[0].isdigit())


def _goes_on(line: str) -> bool:
    """Whether the line ends in a word or a sign that needs more after it, such as "of" or ","."""
    last = line.split()[-1]
    if last.endswith("."):
        return last[:-1].lower() in ABBREVIATIONS
    if line.isupper() and len(last) > 1:  # The "A" of "PLAN A" is no article.
        last = last.lower()
    return last in UNFINISHED or last[-1] in ",;-–—(/，、"


def _is_title(line: str) -> bool:
    words = [word for word in line.split() if word not in UNFINISHED]
    return not any(word[0].islower() for word in words)
