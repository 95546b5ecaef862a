"""Results as Markdown tables, which read well in a terminal too."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len

_MARKUP = re.compile(r"[\\|`*<>&~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[])")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")

Row = Mapping[str, Any]


def markdown_table(rows: Sequence[Row]) -> str:
    """Fractions are shown as percentages. Text is escaped, so that it stays text."""
    if not rows:
        return "(none)\n"
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [list(map(_cell, names)), *([_cell(row.get(name)) for name in names] for row in rows)]
    widths = [max(3, *map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (
        " | ".join(x + " " * (width - cell_len(x)) for x, width in zip(row, widths, strict=True))
        for row in cells
    )
    return "".join(f"| {line} |\n" for line in lines)


def score_table(scores: Row) -> str:
    plain = [{"score": k, "value": v} for k, v in scores.items() if not isinstance(v, dict)]
    by_type = [
        {"category": label, "phrases": found["count"], "heads_acc": found["acc"]}
        for label, found in scores.get("heads_per_type", {}).items()
    ]
    return "\n".join(markdown_table(rows) for rows in (plain, by_type) if rows)


def to_json(results: Any) -> str:
    return json.dumps(results, indent=2, ensure_ascii=False) + "\n"


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{100 * value:.2f}"
    text = _CONTROL.sub("\ufffd", "" if value is None else str(value))
    return _MARKUP.sub(lambda match: "\\" + match.group(), text)
