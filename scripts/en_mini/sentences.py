"""The sentences that the teacher and the student learn from, with what is known of each."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from spacy_headedness.trees.arrays import Floats

CHAIN_JOINER = "::"

Phrase = tuple[int, int, str]
"""The first word, the last word, and the unary chain over them, such as `S::VP`."""


@dataclass
class Sentence:
    """What is not known is empty."""

    corpus: str
    words: list[str]
    spaces: list[bool]
    tags: list[str] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    governors: list[int] = field(default_factory=list)
    """Counted from 0. The root governs itself."""
    vectors: Floats | None = None
    """The teacher's encoder's vector for each word. They are stored apart."""

    @property
    def is_dev(self) -> bool:
        return self.corpus.endswith("-dev")


def write_sentences(sentences: Iterable[Sentence], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(path, "wt", compresslevel=4, encoding="utf-8") as stream:
        stream.writelines(json.dumps(vars(sentence)) + "\n" for sentence in sentences)


def read_sentences(path: Path) -> list[Sentence]:
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        return [Sentence(**json.loads(line)) for line in stream]


def by_corpus(sentences: Iterable[Sentence]) -> dict[str, list[Sentence]]:
    groups: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        groups.setdefault(sentence.corpus, []).append(sentence)
    return groups
