"""Files of named patterns: typed lines, or a spreadsheet's columns `name` and `pattern`."""

import csv
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..errors import HeadednessError
from ..files.encodings import read_text
from .pattern import TreePattern

# Before a tab or in quotes, a name may be any text. `:`, `,` and `=` are signs in patterns too,
# so they end a name of several words only when spaced as patterns seldom are.
_LINE = re.compile(
    r"""(?: (?P<cell>[^\t]+) \t
          | (?P<words>\w[\w./+-]* (?:\s(?:\w[\w./+-]* | \(\w+\)))+)
            (?: :\s | \s=\s | [,;](?![\s,+]) )
          | (?P<word>"[^"]+" | \w[\w./+-]*) (?: \s*[:=] | [,;] | (?P<space>\s) )
        ) \s* (?P<pattern>.+)""",
    re.VERBOSE,
)
_MAY_END_A_NAME = re.compile(r"\w*[a-z]\w*\s*[,:]")
_HEADER = ("name", "pattern")
# Excel reads this line as the name of the separator, and may save it as a row of its own.
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w "])"?[,;\t ]*', re.IGNORECASE)
_EMPTY_CELLS = ",; \t"
_QUOTED = re.compile(r"""(?:"((?:[^"]|"")+)"|'([^']+)')""")

_Split = Callable[[str], tuple[str, str]]


def read_patterns(path: Path) -> dict[str, TreePattern]:
    """Read each pattern of a file under its name, or raise an error that names the line."""
    patterns: dict[str, TreePattern] = {}
    split: _Split = _split_line
    separators = "\t,;"
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip().strip(_EMPTY_CELLS) or line.lstrip().startswith(("#", "%")):
            continue
        if declared := _SEPARATOR_LINE.fullmatch(line):
            split, separators = partial(_split_row, _HEADER, declared[1]), declared[1] + separators
            continue
        try:
            if split_row := _split_under(line, separators):
                if patterns:
                    raise HeadednessError("a header must come first. Put a # before each title.")
                split = split_row
                continue
            name, text = split(line)
            if name in patterns:
                raise HeadednessError(f"the name {name!r} is taken. Give this pattern another.")
            if (name.lower(), text.lower()) != _HEADER:
                patterns[name] = TreePattern(text)
        except HeadednessError as error:
            raise HeadednessError(error.problem, str(path), number) from None
        except csv.Error as error:
            raise HeadednessError(f"{error}. Shorten or mend it.", str(path), number) from None
    if not patterns:
        raise HeadednessError("holds no pattern. Write lines such as: np NP < DT", str(path))
    return patterns


def _split_under(line: str, separators: str) -> _Split | None:
    """If the line is a header, give the function that splits the rows under it."""
    for separator in separators:
        columns = [cell.strip().strip('"').lower() for cell in line.split(separator)]
        if set(_HEADER) <= set(columns):
            return partial(_split_row, columns, separator)
    return None


def _split_row(columns: Sequence[str], separator: str, line: str) -> tuple[str, str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    if any(map(str.strip, cells[len(columns) :])):
        raise HeadednessError("has more cells than the header. Put the pattern in double quotes.")
    row = dict(zip(columns, map(str.strip, cells), strict=False))
    if not all(map(row.get, _HEADER)):
        raise HeadednessError("expected a name and a pattern, each in its column.")
    return row["name"], _unquote(row["pattern"])


def _split_line(line: str) -> tuple[str, str]:
    found = _LINE.fullmatch(line.strip().rstrip(_EMPTY_CELLS))
    if not found or found["pattern"][0] in "<>$.,[|":
        raise HeadednessError("expected a name and then a pattern, as in: np NP < DT")
    if found["space"] and '"' not in found["word"] and _MAY_END_A_NAME.match(found["pattern"]):
        raise HeadednessError("it is unclear where the name ends. Put it in double quotes.")
    return _unquote(found["cell"] or found["words"] or found["word"]), _unquote(found["pattern"])


def _unquote(text: str) -> str:
    """Take off enclosing quotes. A pattern would read them as part of its labels."""
    found = _QUOTED.fullmatch(text.strip())
    return (found[2] or found[1].replace('""', '"') if found else text).strip()
