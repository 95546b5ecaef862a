"""The input of the verbs that measure and show: trees with gold or found heads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import HeadednessError
from ..finders.audit import LabelCounts, count_labels
from ..finders.base import find_heads
from ..finders.loading import load_finder
from ..treebanks.gold import GoldReader
from ..treebanks.induction import Ambiguous, Gold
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


def stream_headed(
    files: Sequence[str], heading: Heading, reading: ReadOptions, skip_bad: bool
) -> Iterator[Forest]:
    faults = FaultLog(skip_bad)
    labels: LabelCounts = Counter()
    with progress_bar() as progress:
        for batch in read_batches(files, reading, faults):
            labels += heading.count_asked(batch.forest)
            yield heading(batch.forest)
            progress.update(len(batch.forest))
    heading.warn(labels)
    faults.finish()


def stream_pairs(
    files: Sequence[str],
    heading: Heading,
    against: str | None,
    dependencies: Sequence[str] | None,
    reading: ReadOptions,
    skip_bad: bool,
) -> Iterator[tuple[Forest, Forest]]:
    """Yield the finder's heads beside another finder's, or else beside the gold."""
    if against and dependencies:
        raise HeadednessError("Compare with either --against or --deps, not both.")
    if against:
        other = load_finder(against)
        for found in stream_headed(files, heading, reading, skip_bad):
            yield found, find_heads(found, other)
        return
    labels: LabelCounts = Counter()
    for gold in stream_gold(files, dependencies, reading, skip_bad):
        labels += count_labels(gold.bare)
        yield find_heads(gold.trees, heading.finder), gold.trees
    heading.warn(labels)


def _is_prepared(path: Path) -> bool:
    return path.suffix == ".spacy" or (path.is_dir() and any(path.glob("*.spacy")))
