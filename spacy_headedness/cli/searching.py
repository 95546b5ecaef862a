"""The command that searches trees with patterns."""

from collections import Counter
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..errors import HeadednessError, RefusedTree
from ..files.output import open_output
from ..formats.batches import Batch, Chunk
from ..formats.reading import read_chunks
from ..search.heads import FINDER, OWN, HeadChoice, HeadSources, LazyHeads, choose_heads
from ..search.pattern import STAR_MATCHED_NOTHING, Search, TreePattern
from ..search.pattern_files import read_patterns
from ..trees.annotated_forest import AnnotatedForest
from ..trees.arrays import Ints, intern, keep_freed_memory
from ..trees.bare import has_words
from ..trees.labels import category
from . import options as o
from .match_rows import Form, Match, MatchWriter
from .messages import say, wants_colour
from .rows import csv_mark, ending_of
from .streaming import Written, write_results

_FORM_OF_ENDING = {
    ".csv": Form.CSV,
    ".jsonl": Form.JSONL,
    ".mrg": Form.BRACKETS,
    ".ptb": Form.BRACKETS,
}
_ONLY_PATTERN = "count"
"""What a pattern without a name is called in a table of counts."""


@o.app.command()
def search(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="PATTERN FILE...",
            help="A pattern in Tregex's language, unless --patterns is given. "
            "Then files, folders, archives, or - for standard input.",
        ),
    ],
    patterns: Annotated[
        Path | None, typer.Option(help="A file with a name and a pattern on each line.")
    ] = None,
    count: Annotated[
        bool, typer.Option("--count", help="Only count: in all, or with --patterns by file.")
    ] = False,
    all_ways: Annotated[
        bool, typer.Option("--all", help="Give a node once for each way in which it matches.")
    ] = False,
    whole: Annotated[
        bool, typer.Option("--whole", help="Write or count each sentence that has a match, once.")
    ] = False,
    bare: Annotated[
        bool, typer.Option("--bare", help="Search without function tags or empty elements.")
    ] = False,
    to: Annotated[
        Form | None, typer.Option(help="Left out, it follows the ending of -o, or is text.")
    ] = None,
    finder: Annotated[
        str | None,
        typer.Option(
            help="Whose heads <# follows: collins, ctb, en_ud, en_clear, zh_sd, a rule file, a "
            "pipeline's folder, or own for those marked in the input. Left out, trees without "
            "heads get Tregex's.",
        ),
    ] = None,
    label_map: o.LabelMapName = None,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
    n_process: o.Processes = 1,
) -> None:
    """Find the nodes that match a pattern, such as 'VP <# (VBD < gave)'."""
    files = arguments if patterns else arguments[1:]
    if not files:
        raise HeadednessError("Give a pattern and then the trees, as in: search 'NP < DT' FILE")
    if label_map and finder in (None, OWN):
        raise HeadednessError("--label-map needs --finder, with a finder to translate for.")
    form = to or _FORM_OF_ENDING.get(ending_of(output)) or (Form.BRACKETS if whole else Form.TEXT)
    if whole and not count and form is not Form.BRACKETS:
        raise HeadednessError("--whole gives trees. Use it with --to brackets, or with --count.")
    o.check_output(output, *files, *([str(patterns)] if patterns else []))
    named = read_patterns(patterns) if patterns else {_ONLY_PATTERN: TreePattern(arguments[0])}
    if count and "file" in named:
        raise HeadednessError("'file' names the first column. Rename that pattern.", str(patterns))
    chosen = choose_heads(finder, label_map)
    node_names = list(dict.fromkeys(name for pattern in named.values() for name in pattern.names))
    found, reading = Found(b"", 0), o.read_options(format, encoding, split)
    # A text without sentences has a row of counts too.
    chunks = read_chunks(files, reading, lambda name: found.counts.setdefault(name, Counter()))
    keep_freed_memory()
    with open_output(output) as stream:
        writer = MatchWriter(form, bool(patterns), node_names, wants_colour(stream))
        job = SearchJob(named, chosen, None if count else writer, all_ways, whole, bare)
        mark = csv_mark(output) if form is Form.CSV else ""
        stream.write((mark if count else mark + writer.header()).encode())
        for result in write_results(job, chunks, stream, skip_bad, n_process):
            found.add(result)
        if count:
            stream.write(writer.counts(found.counts, list(named)).encode(errors="replace"))
    _report(found, job, finder)


@dataclass
class Found(Written):
    """What a search found in one chunk, or in all chunks so far."""

    counts: dict[str, Counter[str]] = field(default_factory=dict)
    """The number of matches, by file and then by pattern."""
    matched: set[str] = field(default_factory=set)
    """The names of the patterns that had a match."""
    heads: HeadSources = field(default_factory=HeadSources)
    unwrapped: int = 0
    """How many trees have no root wrapper."""

    def add(self, other: "Found") -> None:
        for source, counts in other.counts.items():
            self.counts.setdefault(source, Counter()).update(counts)
        self.matched |= other.matched
        self.heads += other.heads
        self.unwrapped += other.unwrapped


@dataclass(frozen=True)
class SearchJob:
    """Searches one chunk at a time, perhaps in a worker process."""

    patterns: dict[str, TreePattern]
    finder: HeadChoice
    writer: MatchWriter | None
    """Without one, the matches are only counted."""
    all_ways: bool
    whole: bool
    bare: bool

    def __call__(self, chunk: Chunk) -> Found:
        batch = chunk.parse().without_markup()
        if self.bare:  # Nothing is left of a tree such as `(NP (-NONE- *))`, so nothing matches.
            batch = batch.select(has_words(batch.forest)[batch.forest.shape.roots])
        found = Found(b"", len(chunk.trees), [batch.faults[x] for x in sorted(batch.faults)])
        if not batch.numbers:
            return found
        search = self._search(batch)
        try:
            if self.writer is None:
                found.counts = self._count(batch, search)
                found.matched = {x for row in found.counts.values() for x in +row}
            else:
                matches = self._matches(search, self.writer.form)
                found.data = self.writer.matches(batch, search, matches).encode(errors="replace")
                found.matched = {name for _, name, _ in matches}
        except RefusedTree as error:
            raise HeadednessError(error.problem, *batch.places[error.position]) from None
        found.heads = search.heads.sources
        found.unwrapped = len(batch.forest) - len(search.nodes.wrappers)
        return found

    def _search(self, batch: Batch) -> Search:
        if not self.bare:
            return Search(LazyHeads(AnnotatedForest(batch.forest), self.finder))
        # The heads are read from the full labels, which may name a head word.
        forest = batch.forest.splice(~has_words(batch.forest))
        seen = forest.without_columns().relabel(category)
        return Search(LazyHeads(AnnotatedForest(forest), self.finder), seen)

    def _nodes(self, search: Search, pattern: TreePattern) -> Ints:
        if self.whole:
            return np.unique(search.nodes.root[search.matching_nodes(pattern)])
        return search.matching_nodes(pattern, all_ways=self.all_ways)

    def _count(self, batch: Batch, search: Search) -> dict[str, Counter[str]]:
        sources, source_of_tree = intern([source for source, _ in batch.places])
        counts: dict[str, Counter[str]] = {source: Counter() for source in sources}
        for name, pattern in self.patterns.items():
            trees = search.nodes.shape.tree[self._nodes(search, pattern)]
            totals = np.bincount(source_of_tree[trees], minlength=len(sources))
            for source, total in zip(sources, totals.tolist(), strict=True):
                counts[source][name] = total
        return counts

    def _matches(self, search: Search, form: Form) -> list[Match]:
        """The matches of all patterns, in the order of their nodes."""
        matches: list[Match] = []
        for name, pattern in self.patterns.items():
            if form is Form.BRACKETS:
                matches += [(node, name, {}) for node in self._nodes(search, pattern).tolist()]
            else:
                found = search.matches(pattern, all_ways=self.all_ways)
                matches += [(node, name, named) for node, named in found]
        if form is Form.BRACKETS and (self.whole or not self.all_ways):
            # A tree does not show which pattern found it, so it is written once for all of them.
            matches = list({match[0]: match for match in matches}.values())
        return sorted(matches, key=itemgetter(0))


def _report(found: Found, job: SearchJob, finder_name: str | None) -> None:
    """Say whose heads were used, and warn of what may have made a count too low."""
    found.heads.warn(job.finder, set())
    titles = {OWN: "marked in the input", FINDER: finder_name}
    sources = [
        (titles.get(source) or f"{source}, as in Tregex")
        + (f" ({trees:,} tree{'s' * (trees > 1)})" if len(+found.heads.trees) > 1 else "")
        for source, trees in (+found.heads.trees).items()
    ]
    if sources:
        say(f"Heads: {'; '.join(sources)}.")
    if found.unwrapped and any(pattern.asks_for_wrapper for pattern in job.patterns.values()):
        say(
            f"Warning: {found.unwrapped:,} tree(s) have no wrapper for ROOT or TOP to match. "
            "_ROOT_ matches the top node of any tree."
        )
    if any(x.asks_for_star and name not in found.matched for name, x in job.patterns.items()):
        say(f"Warning: {STAR_MATCHED_NOTHING}")
