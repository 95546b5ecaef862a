"""Hand each file of spans to the reader of its format."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from ...errors import HeadednessError, HeadednessWarning
from ...files.encodings import Decoder
from ...files.sources import STANDARD_INPUT, Source, open_sources
from ..detection import Kind, detect_format
from .corefud import read_corefud
from .exact_json import cut_json
from .json_rows import CLUSTER_FIELDS, SPAN_FIELDS, read_json_rows
from .passage import Offsets, Passage
from .span_columns import read_span_columns

_ZLIB_MAGIC = b"\x78\x9c"
_TO_DOCBIN = (
    "Make a DocBin of it with 'python -m spacy convert FILE . --converter {}', and anchor that."
)
_OTHER_FORMATS = {
    Kind.BRAT: (
        "is in brat's standoff format. Write a line of JSON for each document, with its .txt file "
        'as "text", and the offsets of its T lines as "spans": [[start, end, label], ...].'
    ),
    Kind.IOB_WORDS: f"has IOB tags after each word. {_TO_DOCBIN.format('iob')}",
    Kind.IOB_COLUMNS: f"has IOB columns. {_TO_DOCBIN.format('ner')}",
}
_UNKNOWN = "is not JSON Lines, CoNLL-2012, CorefUD or a DocBin. Convert it to one of these."
_WHERE_SPANS_ARE = (
    f"JSON Lines must have them in {', '.join(map(repr, ('spans', *SPAN_FIELDS)))} or "
    f"{CLUSTER_FIELDS[0]!r}, CoNLL-2012 in its last column, and CoNLL-U in Entity attributes."
)


@dataclass
class SpanFiles:
    """Reads the passages of files, folders and archives."""

    read_docbin: Callable[[bytes, str], Iterator[Passage]]
    """It needs spaCy, which this layer does without."""
    decoder: Decoder
    use_dependencies: bool = True
    """Whether a file's own dependencies decide its heads."""
    offsets: Offsets | None = None

    def read(self, paths: Sequence[str]) -> Iterator[Passage]:
        """A path without any span is an error. Within a folder, such a file gets a warning."""
        cause, has_spans = None, False
        for path in paths:
            place = "<stdin>" if path == STANDARD_INPUT else path
            nothing = Passage(place, 1, unit="file")
            nothing.add_fault(f"no span was found. {_WHERE_SPANS_ARE}")
            is_empty = True
            for passage in self._read_path(path):
                is_empty = is_empty and not passage.spans
                cause = cause or next(iter(passage.faults), None)
                yield passage
            if is_empty:
                cause = cause or nothing.faults[0]
                yield nothing
            has_spans = has_spans or not is_empty
        # With nothing left to do, this is an error even where bad rows may be skipped.
        if cause and not has_spans:
            raise cause

    def _read_path(self, path: str) -> Iterator[Passage]:
        for source in open_sources([path]):
            if source.is_documentation or not (passages := self._read_source(source)):
                continue
            has_spans = False
            for passage in passages:
                has_spans = has_spans or bool(passage.spans)
                yield passage
            if source.is_member and not has_spans:
                warnings.warn(f"{source.name} has no span.", HeadednessWarning, stacklevel=2)

    def _read_source(self, source: Source) -> Iterator[Passage] | None:
        first = next(source.blocks, b"")
        raw = chain([first], source.blocks)
        if source.name.endswith(".spacy") or first.startswith(_ZLIB_MAGIC):
            return self.read_docbin(b"".join(raw), source.name)
        file = self.decoder.open(raw, source.name)
        kind = detect_format(file.sample, file.name) if file.sample.strip() else Kind.JSON
        if kind is Kind.JSON:
            return read_json_rows(cut_json(file), file.name, self.offsets)
        if kind in (Kind.CONLL2012, Kind.UNPARSED_CONLL2012):
            return read_span_columns(file.pieces(), file.name)
        if kind in (Kind.CONLLU, Kind.STANZA):
            return read_corefud(file.as_saved, file.name, use_dependencies=self.use_dependencies)
        problem = _OTHER_FORMATS.get(kind, _UNKNOWN) if kind else _UNKNOWN
        if not source.is_member:
            raise HeadednessError(problem, source.name, 1)
        warnings.warn(
            f"Passed over {source.name}, which {problem}", HeadednessWarning, stacklevel=2
        )
        return None
