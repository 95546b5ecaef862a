"""The `ud_morphology` pipe: English lemmas and UD's features."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.pipeline import Pipe
from spacy.pipeline.lemmatizer import lemmatizer_score
from spacy.pipeline.morphologizer import morphologizer_score
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import HeadednessError
from ..files.output import write_bytes
from ..formats.upos import WordKind, universal_tag
from ..morphology import BUNDLED, Morphology, describe_words, load_morphology
from .saving import read_card, save_notices

_TABLE_FILE = "table.json"


class UdMorphology(Pipe):
    """Set `lemma` and `morph` from Penn's tags, and from UD's arcs where the tokens have them."""

    def __init__(self, name: str = "ud_morphology"):
        self.name = name
        self.morphology = load_morphology()

    def __call__(self, doc: Doc) -> Doc:
        if not doc.has_annotation("TAG"):
            return doc
        strings: Any = doc.vocab.strings
        rows = doc.to_array(["ORTH", "TAG", "POS", "DEP", "HEAD"])
        texts, tags, upos, relations = (
            list(map(strings.__getitem__, column)) for column in rows[:, :-1].T.tolist()
        )
        if not doc.has_annotation("POS"):
            upos = [
                universal_tag(WordKind(x, y.lower()), "") for x, y in zip(tags, texts, strict=True)
            ]
        governors = (rows[:, -1].astype(np.int64) + np.arange(len(doc))).tolist()
        words = describe_words(texts, tags, upos, governors, relations)
        found = [
            (strings.add(lemma), doc.vocab.morphology.add(features))
            for lemma, features in map(self.morphology.analyze, words)
        ]
        columns: Any = np.array(found, np.uint64)
        return doc.from_array(["LEMMA", "MORPH"], columns)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Give the scores of spaCy's own lemmatizer and morphologizer."""
        examples = list(examples)
        return {
            **lemmatizer_score(examples, **settings),
            **morphologizer_score(examples, **settings),
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.morphology.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "UdMorphology":
        self.morphology = Morphology.from_bytes(bytes_data, f"<{self.name}>")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_bytes(Path(path, _TABLE_FILE), self.to_bytes())
        save_notices(path, read_card(BUNDLED.stem))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "UdMorphology":
        file = Path(path, _TABLE_FILE)
        if not file.is_file():
            raise HeadednessError("is missing. Copy the pipeline again.", str(file))
        self.morphology = Morphology.from_bytes(file.read_bytes(), str(file))
        return self
