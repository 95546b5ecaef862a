"""A parser takes words and gives trees. Its back end supplies only the network."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..confidence.calibration import Calibration
from ..trees.arrays import Floats, Ints
from ..trees.forest import Forest
from ..trees.spacing import guess_spaces
from .charts import TOP, UNKNOWN_TAG, Chart, forest_of
from .cky import Chains, decode
from .span_scorer import SpanScorer
from .subwords import Encoded, EncodedBatch, Subwords

BATCH_SUBWORDS = 1000

# About what one more call of a network costs, in subwords.
_MOST_PADDING = 16


@dataclass(frozen=True)
class Labels:
    """What a parser's classes stand for."""

    chains: Chains
    tags: Sequence[str]
    """Empty for a model that predicts no tags."""
    needs_root: bool
    """Whether one phrase must span the sentence."""


class Parser(ABC):
    requirements: Sequence[str] = ()
    """The packages that it needs beyond the core install."""
    most_subwords = sys.maxsize
    """The size of a batch beyond which it gains no speed, and only takes more memory."""
    calibration: Calibration | None = None
    """The weights that make probabilities of its scores. Without them it gives no confidence."""

    def __init__(self, subwords: Subwords, scorer: SpanScorer, labels: Labels):
        self.subwords = subwords
        self.scorer = scorer
        self.labels = labels

    @abstractmethod
    def run_network(self, batch: EncodedBatch) -> tuple[Floats, Ints]:
        """Each sentence's fenceposts for the span scorer, and the id of each word's tag."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write files that hold no pickle, and that `load_parser` reads."""

    def parse(
        self,
        sentences: Sequence[Sequence[str]],
        spaces: Sequence[Sequence[bool]],
        batch_subwords: int = BATCH_SUBWORDS,
    ) -> list[Chart | None]:
        """A chart for each sentence, and None for one that is empty or too long.

        spaces: Whether a space follows each word.
        """
        encoded = {
            number: found
            for number, (words, gaps) in enumerate(zip(sentences, spaces, strict=True))
            if words and (found := self.subwords.encode(words, gaps))
        }
        batches = list(_by_length(encoded, min(batch_subwords, self.most_subwords)))
        results = self.map_batches(self._parse_batch, ([encoded[i] for i in x] for x in batches))
        charts: list[Chart | None] = [None] * len(sentences)
        for numbers, found_charts in zip(batches, results, strict=True):
            for number, chart in zip(numbers, found_charts, strict=True):
                charts[number] = chart
        return charts

    def parse_forest(
        self, sentences: Sequence[Sequence[str]], tags: Sequence[Sequence[str]] | None = None
    ) -> Forest:
        """The model's own tree for each sentence of a treebank, to score the model by.

        Each is under `TOP`, and one that is too long stays flat. Users' text takes the way
        through `text.text_parser` instead.

        tags: The tags for the leaves, in place of the predicted ones.
        """
        charts = []
        for number, found in enumerate(self.parse(sentences, list(map(guess_spaces, sentences)))):
            chart = found or Chart([], [UNKNOWN_TAG] * len(sentences[number]))
            charts.append(
                Chart(chart.phrases, list(tags[number]) if tags else chart.tags).under(TOP)
            )
        return forest_of(charts, sentences)

    def score_spans(
        self, words: Sequence[str], spaces: Sequence[bool], groups: Sequence[Sequence[int]]
    ) -> Floats | None:
        """Score all spans of some words, which need not be one sentence. None if they are too many.

        Gives the best score within each group of labels, by group, first word and last word.
        """
        if (encoded := self.subwords.encode(words, spaces)) is None:
            return None
        fenceposts, _ = self.run_network(self.subwords.pad([encoded]))
        return self.scorer.by_group(fenceposts, len(words), groups)

    def map_batches(
        self, work: Callable[[list[Encoded]], list[Chart]], batches: Iterable[list[Encoded]]
    ) -> Iterable[list[Chart]]:
        """A back end may do the batches side by side."""
        return map(work, batches)

    def _parse_batch(self, sentences: list[Encoded]) -> list[Chart]:
        fenceposts, tag_ids = self.run_network(self.subwords.pad(sentences))
        lengths = np.array([len(sentence.positions) - 2 for sentence in sentences])
        count, size = len(sentences), fenceposts.shape[1] - 1
        beliefs = np.zeros((count, size, size), np.float32) if self.calibration else None
        trees = decode(*self.scorer(fenceposts, lengths, self.labels.needs_root, beliefs), lengths)
        chains, names = self.labels.chains, self.labels.tags or [UNKNOWN_TAG]
        charts = [
            Chart(
                [(start, end, x) for start, end, i in zip(*spans, strict=True) for x in chains[i]],
                [names[i] for i in ids[:length]],
            )
            for spans, ids, length in zip(trees, tag_ids.tolist(), lengths.tolist(), strict=True)
        ]
        if beliefs is None:
            return charts
        sentence, first, last = likely = np.nonzero(beliefs)
        rows = list(zip(first.tolist(), (last + 1).tolist(), beliefs[likely].tolist(), strict=True))
        edges = pairwise(sentence.searchsorted(range(count + 1)).tolist())
        return [x._replace(likely=rows[a:b]) for x, (a, b) in zip(charts, edges, strict=True)]


def reparse(parser: Parser, bare: Forest) -> Forest:
    """Parse the words of a treebank, keeping its tags."""
    tags = bare.shape.sentences.split(bare.token_tags.tolist())
    return parser.parse_forest(bare.words_by_tree(), tags=tags)


def _by_length(sentences: dict[int, Encoded], most_subwords: int) -> Iterator[list[int]]:
    """Batches of like length. A batch also ends where its padding would cost too much."""
    batch: list[int] = []
    subwords = 0
    for number in sorted(sentences, key=lambda number: len(sentences[number].ids)):
        length = len(sentences[number].ids)
        padded = (len(batch) + 1) * length
        if batch and (padded > most_subwords or padded - subwords - length > _MOST_PADDING):
            yield batch
            batch, subwords = [], 0
        batch.append(number)
        subwords += length
    if batch:
        yield batch
