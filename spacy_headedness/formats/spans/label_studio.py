"""Find the spans and the text in a row of Label Studio's exports, whose names a project chooses.

The full export has the text under `data`, and each span as the `value` of a result of one of its
`annotations` or `predictions`. The short export has both at the top.
"""

from collections.abc import Iterator
from typing import Any

from ...errors import HeadednessError
from .passage import Fields, is_offset_pair, to_integer

_RESULT_FIELDS = ("annotations", "completions", "predictions")


def results_as_spans(row: Fields) -> Iterator[Fields]:
    """Yield a span for each region of the full export. Its further results only describe it."""
    for group in _RESULT_FIELDS:
        for number, annotation in enumerate(_objects(row.get(group))):
            regions: set[str] = set()
            for result in _objects(annotation.get("result")):
                value, region = result.get("value"), result.get("id")
                if isinstance(value, dict) and "start" in value and str(region) not in regions:
                    regions.update([] if region is None else [str(region)])
                    names = {name: x for name, x in result.items() if name in ("id", "from_name")}
                    yield {"group": group, "annotation": number, **names, **value}


def short_export_fields(row: Fields) -> list[str]:
    """Name the fields that hold the spans of the short export."""
    keys = {"start", "end", "labels"}
    return [name for name, value in row.items() if any(x.keys() >= keys for x in _objects(value))]


def find_text(row: Fields, spans: list[Any]) -> str | None:
    """Give the field that the spans were marked in, if the row is one of Label Studio's."""
    is_full = isinstance(row.get("data"), dict) and any(results_as_spans(row))
    if not is_full and (not short_export_fields(row) or row.keys() & {"tokens", "trees"}):
        return None
    fields = row["data"] if is_full else row
    texts = {name: x for name, x in fields.items() if isinstance(x, str) and name[-3:] != "_at"}
    fitting = [name for name, text in texts.items() if all(_may_lie_in(text, x) for x in spans)]
    fitting = fitting or list(texts)
    is_proven = all("text" in span for span in _objects(spans))
    if "text" in (fitting if is_proven else texts):
        return texts["text"]
    if len({texts[name] for name in fitting}) <= 1:
        return texts[fitting[0]] if fitting else None
    names = ", ".join(repr(name[:40]) for name in fitting[:5])
    raise HeadednessError(f"the spans do not show which of {names} is their text. Name it 'text'.")


def _may_lie_in(text: str, span: Any) -> bool:
    """Whether the span's own text is about there. Its offsets may count an emoji twice."""
    if not isinstance(span, dict) or not is_offset_pair([span.get("start"), span.get("end")]):
        return True
    start, end, own = to_integer(span["start"]), to_integer(span["end"]), span.get("text")
    if not isinstance(own, str):
        return end <= 2 * len(text)
    # Label Studio spells a line break within a span as a backslash and an n.
    return text.find(own.split("\\n")[0], max(start, 0) // 2, end) >= 0


def _objects(value: Any) -> list[Fields]:
    return [x for x in value if isinstance(x, dict)] if isinstance(value, list) else []
