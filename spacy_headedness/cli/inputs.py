"""The input of the commands that measure and show: trees with gold or found heads."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import HeadednessError
from ..finders.finder import Analysis
from ..formats.batches import Batch
from ..formats.reading import ReadOptions, read_batches
from ..gold.alignment import ParseWords
from ..gold.gold import Ambiguous, Gold
from ..gold.gold_reader import GoldReader
from ..trees.forest import Forest
from .finder_choice import FinderChoice
from .messages import FaultLog, progress_bar, say


def stream_gold(
    files: Sequence[str],
    dependencies: Sequence[str] | None,
    reading: ReadOptions,
    skip_bad: bool,
    ambiguous: Ambiguous = Ambiguous.MASK,
    parser: ParseWords | None = None,
) -> Iterator[Gold]:
    """Read trees with their dependencies or marks, or `.spacy` files, and report the tally.

    With a parser there are no files of trees: it parses the words of the dependencies.
    """
    if files and all(_is_prepared(Path(file)) for file in files):
        from ..pipeline.corpus import read_prepared

        yield from read_prepared([Path(file) for file in files])
        return
    faults = FaultLog(skip_bad)
    reader = GoldReader(reading, ambiguous, faults, lambda reason: say(f"Dropped {reason}"))
    arcs = dependencies or ()
    with progress_bar() as progress:
        for gold in reader.read_with_parser(arcs, parser) if parser else reader.read(files, arcs):
            yield gold
            progress.update(len(gold.trees))
    tally = reader.tally
    say(f"Kept {tally.kept_sentences:,} sentences, with {tally.kept_phrases:,} branching phrases.")
    say(f"Masked {tally.masked_phrases:,} phrases that have no single head.")
    say(
        f"Dropped {tally.dropped_unpaired:,} sentences that have no counterpart, and "
        f"{tally.dropped_ambiguous:,} that hold a phrase with no single head."
    )
    faults.finish()


class Comparison(NamedTuple):
    """Trees with the finder's heads, and perhaps with others to compare them with."""

    numbers: Iterable[int]
    found: Forest
    other: Forest | None


def stream_headed(
    files: Sequence[str],
    choice: FinderChoice,
    rival: FinderChoice | None,
    reading: ReadOptions,
    skip_bad: bool,
) -> Iterator[Comparison]:
    faults = FaultLog(skip_bad)
    with progress_bar() as progress, choice.counting_mismatches() as mismatches:
        for batch in map(Batch.without_markup, read_batches(files, reading, faults)):
            analysis = choice.analyze(batch.forest)
            mismatches += analysis.mismatches()
            found = analysis.trees
            other = rival.analyze(found).trees if rival else None
            yield Comparison(batch.sentence_numbers, found, other)
            progress.update(len(found))
    faults.finish()


def stream_compared(
    files: Sequence[str],
    choice: FinderChoice,
    rival: FinderChoice | None,
    dependencies: Sequence[str] | None,
    reading: ReadOptions,
    skip_bad: bool,
) -> Iterator[Comparison]:
    """Compare with another finder, or else with the gold, whose sentences are counted as kept."""
    if rival and dependencies:
        raise HeadednessError("Compare with either --against or --deps, not both.")
    if rival:
        yield from stream_headed(files, choice, rival, reading, skip_bad)
        return
    numbers = count(1)
    with choice.counting_mismatches() as mismatches:
        for gold in stream_gold(files, dependencies, reading, skip_bad):
            analysis = Analysis(gold.trees, choice.finder)
            mismatches += analysis.mismatches()
            found = analysis.trees
            yield Comparison(list(islice(numbers, len(found))), found, gold.trees)


def _is_prepared(path: Path) -> bool:
    return path.suffix == ".spacy" or (path.is_dir() and any(path.glob("*.spacy")))
