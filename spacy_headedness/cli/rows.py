"""Rows for a spreadsheet or a program, as CSV or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" if name[3:] else name for name in _MONTHS.split())
_NOT_KEPT_AS_TEXT = re.compile(
    rf"""\s*[=+\-@＝＋－＠] | [\t\r]  # A formula.
    | (?:true|false)$
    # A number, date or time, unless it is a plain whole number, which is shown as written.
    | (?!(?:0|[1-9]\d{{0,10}})$) (?=.*\d) (?:[\d\s.,:/%$€£-] | (?<=\d)e\+? | {_MONTH} | [ap]m)+$
    """,
    re.VERBOSE | re.IGNORECASE,
)

Row = dict[str, Any]


def ending_of(output: Path | None) -> str:
    """The ending that names an output file's format, such as `.csv` for `rows.CSV.gz`."""
    return Path(output.name.lower().removesuffix(".gz")).suffix if output else ""


def csv_mark(output: Path | None) -> str:
    """What a CSV file begins with. Without it, Excel reads the file in a local code page."""
    return "\ufeff" if output and str(output) != "-" else ""


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    """An apostrophe before a cell keeps a spreadsheet from running or converting it."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{x}" if isinstance(x, str) and _NOT_KEPT_AS_TEXT.match(x) else x for x in row]
        for row in rows
    )
    return text.getvalue()


def as_jsonl(rows: Iterable[Row]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
