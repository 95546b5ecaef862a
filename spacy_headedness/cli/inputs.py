"""The input of the verbs that measure and show: trees with gold or found heads."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import HeadednessError
from ..finders.audit import count_labels
from ..finders.base import find_heads
from ..treebanks.gold import Gold
from ..treebanks.gold_reader import GoldReader
from ..treebanks.induction import Ambiguous
from ..treebanks.reading import ReadOptions, read_batches
from ..trees.forest import Forest
from .heading import Heading
from .messages import FaultLog, progress_bar, say


def stream_gold(
    files: Sequence[str],
    dependencies: Sequence[str] | None,
    reading: ReadOptions,
    skip_bad: bool,
    ambiguous: Ambiguous = Ambiguous.MASK,
) -> Iterator[Gold]:
    """Read trees with their dependencies or marks, or `.spacy` files, and report the tally."""
    if all(_is_prepared(Path(file)) for file in files):
        from ..pipeline.corpus import read_prepared

        yield from read_prepared([Path(file) for file in files])
        return
    faults = FaultLog(skip_bad)
    reader = GoldReader(reading, ambiguous, faults, lambda reason: say(f"Dropped {reason}"))
    with progress_bar() as progress:
        for gold in reader.read(files, dependencies or ()):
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


class Headed(NamedTuple):
    """Trees with the finder's heads, and perhaps with others to compare them with."""

    numbers: Iterable[int]
    found: Forest
    other: Forest | None


def stream_headed(
    files: Sequence[str],
    heading: Heading,
    rival: Heading | None,
    reading: ReadOptions,
    skip_bad: bool,
) -> Iterator[Headed]:
    faults = FaultLog(skip_bad)
    with progress_bar() as progress, heading.auditing() as labels:
        for batch in read_batches(files, reading, faults):
            labels += heading.count_asked(batch.forest)
            found = heading(batch.forest)
            yield Headed(batch.numbers, found, rival(found) if rival else None)
            progress.update(len(found))
    faults.finish()


def stream_compared(
    files: Sequence[str],
    heading: Heading,
    rival: Heading | None,
    dependencies: Sequence[str] | None,
    reading: ReadOptions,
    skip_bad: bool,
) -> Iterator[Headed]:
    """Compare with another finder, or else with the gold, whose sentences are counted as kept."""
    if rival and dependencies:
        raise HeadednessError("Compare with either --against or --deps, not both.")
    if rival:
        yield from stream_headed(files, heading, rival, reading, skip_bad)
        return
    numbers = count(1)
    with heading.auditing() as labels:
        for gold in stream_gold(files, dependencies, reading, skip_bad):
            labels += count_labels(gold.bare)
            found = find_heads(gold.trees, heading.finder)
            yield Headed(list(islice(numbers, len(found))), found, gold.trees)


def _is_prepared(path: Path) -> bool:
    return path.suffix == ".spacy" or (path.is_dir() and any(path.glob("*.spacy")))
