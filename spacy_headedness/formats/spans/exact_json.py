"""JSON that is written as it was read: no number is rounded, and no field is dropped."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any
from uuid import uuid4

from ...errors import HeadednessError
from ...files.encodings import MAX_LINE_LENGTH, TextFile, decoding_fault, split_lines, strip_line

_MAX_DEPTH = 200  # Deeper rows could not be sent to a worker process.
_ARRAY_OF_ROWS = re.compile(r'\s*\[\s*(?:\{|\[\s*"|\])')
_INDENTED_ROW = re.compile(r'\s*\{.*(?<![}\s])[ \t]*\n\s*?[ \t"]')
_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")
_BEFORE_OBJECT = re.compile(r"\s*(?=\{)")
# JSON allows these in a string, but many readers of lines break at them.
_LINE_SEPARATOR = re.compile("[\x85\u2028\u2029]")
# `json` cannot write text without quotes. This marks the quotes to remove, and is in no input.
_UNQUOTE = uuid4().hex


@dataclass(frozen=True)
class Numeral:
    """A number of JSON that a float would round or spell otherwise, such as `1e400`."""

    text: str


def cut_json(file: TextFile) -> Iterator[tuple[int, str]]:
    """Yield each row's JSON after its line, from JSON Lines, one array, or objects over lines."""
    is_array = bool(_ARRAY_OF_ROWS.match(file.sample))
    if is_array or _begins_with_long_object(file.sample):
        return _cut_whole_file(file, is_array=is_array)
    return ((number, line) for number, line in split_lines(file.pieces(), file.name) if line)


def _begins_with_long_object(sample: str) -> bool:
    """Tell an object over several lines from JSON Lines whose first line is broken."""
    text = sample.lstrip()
    try:
        return text.startswith("{") and "\n" in text[: json.JSONDecoder().raw_decode(text)[1]]
    except (ValueError, RecursionError):  # It is broken, or longer than the sample.
        return bool(_INDENTED_ROW.match(text))


def _cut_whole_file(file: TextFile, *, is_array: bool) -> Iterator[tuple[int, str]]:
    pieces, length = [], 0
    for piece in file.pieces():
        pieces.append(piece)
        if (length := length + len(piece)) > MAX_LINE_LENGTH:
            problem = f"a JSON document of over {MAX_LINE_LENGTH >> 20} MB. Write one row a line."
            raise HeadednessError(problem, file.name, 1)
    text = "".join(pieces)
    line, start, end = 1, 0, 0
    while gap := (_BEFORE_ITEM if is_array else _BEFORE_OBJECT).match(text, end):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        if not end and text.startswith("]", start):  # The array is empty.
            return
        try:
            _, end = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            problem = f"not JSON ({getattr(error, 'msg', error)}). Mend it."
            raise HeadednessError(problem, file.name, getattr(error, "lineno", line)) from None
        yield line, text[start:end]
    if (rest := strip_line(text[end:])) != "]" * is_array:
        problem = (
            "the array does not end after the row that begins here. Add a ',' or a last ']'."
            if is_array
            else f"{rest[:20]!r} follows the row that begins here. Remove it."
        )
        raise HeadednessError(problem, file.name, line)


def load_json(text: str, line: int) -> Any:
    if fault := decoding_fault(text, first_line=line):
        raise fault
    try:
        row = json.loads(text, parse_float=_exact_number, object_pairs_hook=_whole_object)
    except json.JSONDecodeError as error:
        reason = f"{error.msg}, column {error.colno}"
        raise HeadednessError(f"not JSON ({reason}). Write one whole object a line.") from None
    except HeadednessError:
        raise
    except (ValueError, RecursionError) as error:
        raise HeadednessError(f"not JSON ({error}). Write one whole object a line.") from None
    if text.count("[") + text.count("{") > _MAX_DEPTH and _is_too_deep(row):
        raise HeadednessError(f"the row is nested over {_MAX_DEPTH} levels deep. Flatten it.")
    return row


def dump_json(row: dict[str, Any]) -> bytes:
    line = json.dumps(row, ensure_ascii=False, default=lambda x: f"{_UNQUOTE}{x.text}{_UNQUOTE}")
    line = line.replace(f'"{_UNQUOTE}', "").replace(f'{_UNQUOTE}"', "") + "\n"
    line = _LINE_SEPARATOR.sub(lambda found: f"\\u{ord(found.group()):04x}", line)
    return line.encode(errors="backslashreplace")  # A lone surrogate gets its JSON escape back.


def _exact_number(text: str) -> float | Numeral:
    number = float(text)
    return number if repr(number) == text else Numeral(text)


def _whole_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise HeadednessError(f"an object has the field {name[:40]!r} twice. Rename one.")
    return fields


def _is_too_deep(row: Any) -> bool:
    level = [row]
    for _ in range(_MAX_DEPTH):
        below = chain.from_iterable(x.values() if type(x) is dict else x for x in level)
        if not (level := [x for x in below if type(x) in (dict, list)]):
            return False
    return True
