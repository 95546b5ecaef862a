"""The `constituency_parser` pipe: benepar, made safe for real text."""

import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.pipeline import Pipe, Sentencizer
from spacy.tokens import Doc, Span
from spacy.util import minibatch
from thinc.api import get_torch_default_device

from ...errors import HeadednessWarning, check_format_version
from ...trees.labels import is_invisible
from ..origins import overridden, save_origin
from ..storage import Parse, store
from .charts import chart_to_brackets, flat_parse, leaves_of, make_parse
from .model import (
    Words,
    fit_words,
    label_chains,
    load_parser,
    load_saved_parser,
    parse_words,
    save_parser,
    use_one_thread,
)

FORMAT_VERSION = 1
_VERSION_FILE = "format.json"


class ConstituencyParser(Pipe):
    """Parse each sentence of a Doc, leaving out whitespace and invisible tokens."""

    def __init__(
        self,
        model: str,
        name: str = "constituency_parser",
        *,
        subbatch_max_tokens: int = 1000,
        disable_tagger: bool = False,
    ):
        self.name = name
        self.source = model
        self.subbatch_max_tokens = subbatch_max_tokens
        self.disable_tagger = disable_tagger
        self.is_from_config = False
        self._parser: Any = None
        self._process = os.getpid()

    def load(self) -> Any:
        """Return the parser: the one that was saved, or else the one that the settings name."""
        if self._parser is None:
            self._parser = load_parser(self.source).to(get_torch_default_device())
        return self._parser

    def __call__(self, doc: Doc) -> Doc:
        self._parse([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        error_handler = self.get_error_handler()
        for docs in minibatch(stream, batch_size):
            try:
                self._parse(docs)
                yield from docs
            except Exception as error:
                error_handler(self.name, self, docs, error)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            files = {file.name: file.read_bytes() for file in sorted(Path(folder).iterdir())}
        return bytes(srsly.msgpack_dumps(files))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "ConstituencyParser":
        with TemporaryDirectory() as folder:
            for name, content in srsly.msgpack_loads(bytes_data).items():
                Path(folder, Path(name).name).write_bytes(content)
            self._read_saved(Path(folder))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        save_parser(self.load(), Path(path), for_benepar=False)
        srsly.write_json(Path(path, _VERSION_FILE), {"version": FORMAT_VERSION})
        save_origin(path, {"model": self.source})

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ConstituencyParser":
        if self.is_from_config and overridden(path, {"model": self.source}):
            self.load()
        else:
            self._read_saved(Path(path))
        return self

    def _read_saved(self, path: Path) -> None:
        version = srsly.read_json(Path(path, _VERSION_FILE))["version"]
        check_format_version(version, FORMAT_VERSION, str(path))
        self._parser = load_saved_parser(path).to(get_torch_default_device())

    def _parse(self, docs: list[Doc]) -> None:
        if os.getpid() != self._process:
            use_one_thread()
        parser = self.load()
        for doc in docs:
            if not doc.has_annotation("SENT_START"):
                Sentencizer()(doc)
        sentences = [list(doc.sents) if len(doc) else [] for doc in docs]
        inputs = [[self._prepare(sentence) for sentence in found] for found in sentences]
        batch = [words for found in inputs for words in found if words]
        charts = iter(parse_words(parser, batch, self.subbatch_max_tokens))
        chains = label_chains(parser)
        for doc, spans, prepared in zip(docs, sentences, inputs, strict=True):
            parses = [
                self._read_chart(span, next(charts), chains) if words else _without_chart(span)
                for span, words in zip(spans, prepared, strict=True)
            ]
            store(doc, parses)

    def _prepare(self, sentence: Span) -> Words | None:
        tokens = [token for token in sentence if not is_invisible(token.text)]
        if not tokens:
            return None
        spaces = [b.idx > a.idx + len(a) for a, b in pairwise(tokens)]
        return fit_words(self._parser, [token.text for token in tokens], [*spaces, False])

    def _read_chart(self, sentence: Span, chart: Any, chains: dict[int, list[str]]) -> Parse:
        if chart.tags is not None and not self.disable_tagger:
            tokens = (token for token in sentence if not is_invisible(token.text))
            for token, tag in zip(tokens, chart.tags.tolist(), strict=True):
                token.tag_ = self._parser.tag_from_index[tag]
        leaves = leaves_of(sentence)
        words = list(filter(None, leaves))
        tree = chart_to_brackets(chart.starts, chart.ends, chart.labels, chains, words)
        return make_parse(sentence, leaves, tree)


def _without_chart(sentence: Span) -> Parse:
    if all(is_invisible(token.text) for token in sentence):
        return make_parse(sentence, [""] * len(sentence), "")
    warnings.warn(
        f"The sentence at token {sentence.start} ({sentence[:6].text[:60]!r}…, {len(sentence)} "
        "tokens) is too long for the parser, and is marked unparsed: its tree is None. "
        "Split it into shorter sentences.",
        HeadednessWarning,
        stacklevel=2,
    )
    return flat_parse(sentence)
