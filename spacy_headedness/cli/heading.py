"""The finder that a verb's options name."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ..errors import HeadednessError
from ..finders.analysis import Analysis
from ..finders.audit import Audit
from ..finders.base import Finder
from ..finders.loading import DEFAULT_FINDERS, load_finder
from ..trees.forest import Forest
from .messages import say


@dataclass(frozen=True)
class Heading:
    """A finder, and whether heads that the input marks stay."""

    finder: Finder
    keeps_marks: bool

    @classmethod
    def load(cls, name: str | None, label_map: str | None, scheme: str | None = None) -> "Heading":
        """A finder that the user names overrules the marks in the input."""
        chosen = DEFAULT_FINDERS["en"] if name is None else name
        return cls(load_finder(chosen, label_map, scheme=scheme), keeps_marks=name is None)

    @classmethod
    def load_rival(cls, name: str | None, label_map: str | None) -> "Heading | None":
        if label_map and not name:
            raise HeadednessError("--against-map needs --against.")
        return cls.load(name, label_map) if name else None

    def analyze(self, forest: Forest) -> Analysis:
        return Analysis(forest, self.finder, keep_marks=self.keeps_marks)

    @contextmanager
    def auditing(self) -> Iterator[Audit]:
        """Give an audit to add to, and warn by it when the reading ends."""
        audit = Audit()
        with suppress(GeneratorExit):  # The reader may have had enough early.
            yield audit
        self.warn(audit)

    def warn(self, audit: Audit, title: str = "Warning") -> None:
        for message in audit.warnings(self.finder).values():
            say(f"{title}: {message}")
