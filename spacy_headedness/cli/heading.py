"""How the verbs give trees their heads."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ..errors import HeadednessError
from ..finders.audit import LabelCounts, count_labels, label_warnings
from ..finders.base import Finder, find_heads
from ..finders.loading import DEFAULT_FINDERS, load_finder
from ..trees.forest import Forest
from .messages import say


@dataclass(frozen=True)
class Heading:
    finder: Finder
    keeps_marks: bool

    @classmethod
    def load(cls, name: str | None, label_map: str | None) -> "Heading":
        """A finder that the user names overrules the marks in the input."""
        finder = load_finder(DEFAULT_FINDERS["en"] if name is None else name, label_map)
        return cls(finder, keeps_marks=name is None)

    @classmethod
    def load_rival(cls, name: str | None, label_map: str | None) -> "Heading | None":
        if label_map and not name:
            raise HeadednessError("--against-map needs --against.")
        return cls.load(name, label_map) if name else None

    def __call__(self, forest: Forest) -> Forest:
        return find_heads(forest, self.finder, keep_marks=self.keeps_marks)

    def count_asked(self, forest: Forest) -> LabelCounts:
        """Count labels, unless the trees bring all their heads."""
        if self.keeps_marks and not forest.lacks_head[forest.shape.branching.parents].any():
            return Counter()
        return count_labels(forest)

    @contextmanager
    def auditing(self) -> Iterator[LabelCounts]:
        """Give a count of labels to add to, and warn by it when the reading ends."""
        labels: LabelCounts = Counter()
        with suppress(GeneratorExit):  # The reader may have had enough early.
            yield labels
        self.warn(labels)

    def warn(self, labels: LabelCounts, title: str = "Warning") -> None:
        for message in label_warnings(self.finder, labels):
            say(f"{title}: {message}")
