"""The finder that a command's options name."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ..errors import HeadednessError
from ..finders.finder import Analysis, Finder
from ..finders.loading import DEFAULT_FINDERS, load_finder
from ..finders.mismatches import Mismatches
from ..trees.forest import Forest
from .messages import say


@dataclass(frozen=True)
class FinderChoice:
    """A finder, and whether heads that the input marks stay."""

    finder: Finder
    keeps_marks: bool

    @classmethod
    def load(
        cls, name: str | None, label_map: str | None, scheme: str | None = None
    ) -> "FinderChoice":
        """A finder that the user names overrules the marks in the input."""
        chosen = DEFAULT_FINDERS["en"] if name is None else name
        return cls(load_finder(chosen, label_map, scheme=scheme), keeps_marks=name is None)

    @classmethod
    def for_language(cls, name: str | None, label_map: str | None, lang: str) -> "FinderChoice":
        if name is not None:
            return cls.load(name, label_map)
        if lang not in DEFAULT_FINDERS:
            problem = f"There is no default finder for {lang!r}. Name one with --finder."
            raise HeadednessError(problem)
        return cls(load_finder(DEFAULT_FINDERS[lang], label_map), keeps_marks=True)

    @classmethod
    def load_rival(cls, name: str | None, label_map: str | None) -> "FinderChoice | None":
        if label_map and not name:
            raise HeadednessError("--against-map needs --against.")
        return cls.load(name, label_map) if name else None

    def analyze(self, forest: Forest) -> Analysis:
        return Analysis(forest, self.finder, keep_marks=self.keeps_marks)

    @contextmanager
    def counting_mismatches(self) -> Iterator[Mismatches]:
        """Give counts to add to, and warn by them when the reading ends."""
        mismatches = Mismatches()
        with suppress(GeneratorExit):  # The reader may have had enough early.
            yield mismatches
        self.warn(mismatches)

    def warn(self, mismatches: Mismatches, title: str = "Warning") -> None:
        for message in mismatches.warnings(self.finder).values():
            say(f"{title}: {message}")
