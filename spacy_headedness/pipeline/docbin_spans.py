"""The entities and span groups of a DocBin, a passage for each Doc."""

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..errors import HeadednessError
from ..formats.spans.passage import Fields, Passage
from .constituency_parser import given_starts
from .doc.records import has_parse, read_records

_OUR_DATA = "spacy_headedness"
_BYTES_PER_TOKEN = 60


def read_docbin(data: bytes, source: str) -> Iterator[Passage]:
    """Where other formats have a line, these passages have the Doc's number, from 1."""
    try:
        stored = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError):
        raise HeadednessError("is not a DocBin, or is damaged. Save it again.", source) from None
    # spaCy would read the first of several, and drop the rest.
    (stream := zlib.decompressobj()).decompress(data)
    if stream.unused_data.strip():
        raise HeadednessError("goes on after its DocBin. Give each as a file of its own.", source)
    for number, doc in enumerate(stored.get_docs(Vocab()), 1):
        passage = Passage(source, number, _BYTES_PER_TOKEN * len(doc), "Doc")
        with passage.noting_faults():
            passage.fields = row = _to_row(doc)
            passage.set_spans(row["spans"])
            passage.text, passage.has_own_text = row["text"], True
            passage.tokens = [(token["start"], token["end"]) for token in row["tokens"]]
            passage.has_own_tokens = True
            given = given_starts(doc)
            passage.sentence_starts = [token.idx for token in doc if given[token.i] == 1]
            passage.undecided_tokens = [token.i for token in doc if given[token.i] == 0]
            if trees := _read_trees(doc, passage):
                row["trees"] = trees
        yield passage


def _to_row(doc: Doc) -> Fields:
    """The fields of `Doc.to_json`, with all spans in one list."""
    row = doc.to_json()
    for token, fields in zip(doc, row["tokens"], strict=True):
        fields["text"] = token.text
    row.pop("ents", None)
    if doc.cats:
        row["cats"] = _to_json(doc.cats)
    groups = [("ents", doc.ents), *doc.spans.items()]
    row["spans"] = [_span_fields(span, name) for name, group in groups for span in group]
    _add_user_data(row, doc.user_data)
    return row


def _read_trees(doc: Doc, passage: Passage) -> list[str]:
    """Give the passage the trees that still fit. A retokenized sentence has lost its own."""
    if not has_parse(doc):
        return []
    parses = list(read_records(doc).values())
    edges = [0, *(edge for parse in parses for edge in (parse.start, parse.end)), len(doc)]
    gaps = (doc[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    passage.treeless = [(gap.start_char, gap.end_char) for gap in gaps if len(gap)]
    passage.trees = [parse.tree for parse in parses if parse.tree]
    passage.span_tables = [parse.span_table for parse in parses if parse.tree]
    return passage.trees


def _span_fields(span: Span, group: str) -> Fields:
    names = {"label": span.label_, "kb_id": span.kb_id_, "id": span.id_}
    return {
        "group": group,
        **{field: name for field, name in names.items() if name},
        "start": span.start_char,
        "end": span.end_char,
        "token_start": span.start,
        "token_end": span.end - 1,
    }


def _add_user_data(row: Fields, user_data: dict[Any, Any]) -> None:
    """Extension values go under `_` of the row, token or span, without being registered."""
    by_place: dict[Any, list[Fields]] = {(None, None): [row]}
    by_place |= {(token["start"], None): [token] for token in row["tokens"]}
    for span in row["spans"]:
        by_place.setdefault((span["start"], span["end"]), []).append(span)
    others = {}
    for key, value in user_data.items():
        is_extension = isinstance(key, tuple) and len(key) >= 4 and key[0] == "._."
        if str(key[1] if is_extension else key).startswith(_OUR_DATA):
            continue
        owners = [
            owner
            for owner in (by_place.get(key[2:4], []) if is_extension else [])
            # spaCy tells spans of one extent apart by the hash of their label.
            if len(key) == 4 or key[4] == get_string_id(owner.get("label", ""))
        ]
        for owner in owners:
            owner.setdefault("_", {})[key[1]] = _to_json(value)
        if not owners:
            others[key] = value
    if others:
        row["user_data"] = _to_json(others)


def _to_json(value: Any) -> Any:
    """Arrays become lists. Bytes, and keys that are no strings, are spelled out whole."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {x if isinstance(x, str) else repr(x): _to_json(y) for x, y in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_to_json, value))
    return value if isinstance(value, str | int | float | None) else repr(value)
