"""The `constituency_parser` pipe: `en_mini` or a benepar model, made safe for real text."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import get_torch_default_device
from thinc.compat import has_cupy, has_torch_cuda_gpu

from ..errors import HeadednessError, HeadednessWarning
from ..parsing.chart_parser import BATCH_SUBWORDS, Parser
from ..parsing.parser_loading import ANY_LANGUAGE, BUNDLED_PARSER, check_language, load_parser
from ..text.sentences import Sentence, split_tokens
from ..text.text_parser import parse_sentences
from .doc.attaching import store_forest
from .doc.records import Parse
from .doc.tags import given_tag, set_tag
from .saving import overridden, read_card, save_notices, save_origin


class ConstituencyParser(Pipe):
    """Find the sentences that no earlier pipe has set, and give each a tree."""

    def __init__(
        self,
        model: str | None = None,
        name: str = "constituency_parser",
        *,
        subbatch_max_tokens: int = BATCH_SUBWORDS,
        disable_tagger: bool = False,
    ):
        self.name = name
        self.source = model
        self.subbatch_max_tokens = subbatch_max_tokens
        self.disable_tagger = disable_tagger
        self._card: str | None = None
        self._parser: Parser | None = None

    def load(self) -> Parser:
        """Return the parser: the one that was saved, or else the one that the settings name."""
        return self._parser or self._read(BUNDLED_PARSER if self.source is None else self.source)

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
            self._read(folder)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.load().save(Path(path))
        save_origin(path, {"model": self.source})
        save_notices(path, self._card, self.load().requirements)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ConstituencyParser":
        if self.source is not None and overridden(path, {"model": self.source}):
            self._read(self.source)
        elif not Path(path).is_dir():
            raise HeadednessError("is missing. Copy the pipeline again.", str(path))
        else:
            self._read(str(Path(path).resolve()))
        return self

    def _read(self, model: str) -> Parser:
        self._parser = load_parser(model, _spacys_device)
        self._card = read_card(model)
        return self._parser

    def _parse(self, docs: list[Doc]) -> None:
        parser, lang = self.load(), docs[0].lang_ or ANY_LANGUAGE
        check_language(self.source or "", lang, parser)
        sets_tags = bool(parser.labels.tags) and not self.disable_tagger
        by_doc = [_sentences_in(doc) for doc in docs]
        # The tokens that get a leaf.
        leaves = [[i for sentence in sentences for i in sentence.numbers] for sentences in by_doc]
        tokens = [doc[i] for doc, numbers in zip(docs, leaves, strict=True) for i in numbers]
        forest = parse_sentences(
            parser,
            [sentence for sentences in by_doc for sentence in sentences],
            lang,
            tags=None if sets_tags else list(map(given_tag, tokens)),
            batch_subwords=self.subbatch_max_tokens,
        )
        if sets_tags:
            for token, tag in zip(tokens, forest.token_tags.tolist(), strict=True):
                # Our tag could contradict another pipe's relation, so it waits for our relation.
                if not (token.dep and (token.tag or token.pos)):
                    set_tag(token, tag)
        sizes = iter(forest.shape.sentences.sizes.tolist())
        parses = [_set_sentences(*pair, sizes) for pair in zip(docs, leaves, strict=True)]
        store_forest(docs, parses, forest)


def given_starts(doc: Doc) -> list[int]:
    """`SENT_START` for each token. Arcs, or a hook for sentences, leave none undecided."""
    if not len(doc) or not (doc.has_annotation("DEP") or "sents" in doc.user_hooks):
        return list(doc.to_array("SENT_START").astype(np.int64).tolist())
    starts = {sentence.start for sentence in doc.sents}
    return [1 if token in starts else -1 for token in range(len(doc))]


def _sentences_in(doc: Doc) -> list[Sentence]:
    extents = [(token.idx, token.idx + len(token)) for token in doc]
    return split_tokens(doc.text, extents, given_starts(doc))


def _set_sentences(doc: Doc, leaves: Sequence[int], sizes: Iterator[int]) -> list[Parse]:
    """Begin a sentence for each of the next trees, which have these numbers of leaves."""
    given = given_starts(doc)
    starts = [i for i, decided in enumerate(given) if decided == 1 or i == 0]
    done = 0
    while done < len(leaves):
        # A sentence that was given may begin with whitespace, before its first leaf.
        if done and 1 not in given[leaves[done - 1] + 1 : leaves[done] + 1]:
            starts.append(leaves[done])
        done += next(sizes)
    if 0 in given:
        is_start: Any = np.full(len(doc), -1)
        is_start[starts] = 1
        doc.from_array(["SENT_START"], is_start.astype(np.uint64))
    has_leaf = set(leaves)
    return [
        Parse(start, end, skipped=[i - start for i in range(start, end) if i not in has_leaf])
        for start, end in pairwise([*sorted(starts), len(doc)])
    ]


def _spacys_device() -> Any:
    if has_torch_cuda_gpu and not has_cupy:
        warnings.warn(
            "The parser runs on the CPU, although torch sees a GPU. spaCy reaches a GPU through "
            "CuPy: install it, and call spacy.prefer_gpu() before loading the pipeline.",
            HeadednessWarning,
            stacklevel=2,
        )
    return get_torch_default_device()
