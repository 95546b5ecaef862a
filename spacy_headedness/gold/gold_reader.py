"""Read gold heads: from dependencies with their trees or a parser's, or from head marks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..errors import HeadednessError, worded
from ..formats.batches import Batch, OnFault, stop
from ..formats.conll import ConllSentence
from ..formats.reading import DETECT, Paths, ReadOptions, read_batches, read_sentences
from ..trees.arrays import Bools
from .alignment import ParseWords, align, supply_trees
from .gold import Ambiguous, Gold, induce


@dataclass
class Tally:
    """What was kept, masked and dropped. Phrases are the branching ones of kept trees."""

    kept_sentences: int = 0
    kept_phrases: int = 0
    masked_phrases: int = 0
    dropped_unpaired: int = 0
    dropped_ambiguous: int = 0


class GoldReader:
    def __init__(
        self,
        options: ReadOptions = DETECT,
        ambiguous: Ambiguous = Ambiguous.MASK,
        on_fault: OnFault = stop,
        on_drop: OnFault = lambda reason: None,
    ):
        self.options = options
        self.ambiguous = ambiguous
        self.on_fault = on_fault
        self.on_drop = on_drop
        self.tally = Tally()

    def read(self, trees: Paths, dependencies: Paths = ()) -> Iterator[Gold]:
        batches = read_batches(trees, self.options, self.on_fault)
        if dependencies:
            pairs = align(batches, self._sentences(dependencies), self._drop_unpaired)
            found = (induce(forest, arcs) for forest, arcs in pairs)
            problem = "no tree has the same text as any of the dependencies. Check both paths."
        else:
            found = (self._from_marks(batch) for batch in batches)
            how = worded(python="too", command="with --deps")
            problem = f"the trees have no head marks. Give their dependencies {how}."
        return self._tallied(found, HeadednessError(problem, str(trees[0])))

    def read_with_parser(self, dependencies: Paths, parser: ParseWords) -> Iterator[Gold]:
        pairs = supply_trees(self._sentences(dependencies), parser, self._drop_unpaired)
        problem = "no phrase of the parser's trees has a single head. Give more sentences."
        found = (induce(forest, arcs) for forest, arcs in pairs)
        return self._tallied(found, HeadednessError(problem, str(dependencies[0])))

    def read_all(self, trees: Paths, dependencies: Paths = ()) -> Gold:
        return Gold.join(list(self.read(trees, dependencies)))

    def _tallied(
        self, found: Iterable[tuple[Gold, Bools]], if_headless: HeadednessError
    ) -> Iterator[Gold]:
        has_heads = False
        for whole, is_clear in found:
            has_heads = has_heads or bool(whole.trees.is_head.any())
            gold = whole.select(is_clear) if self.ambiguous is Ambiguous.DROP else whole
            masked = gold.bare.lacks_head[gold.bare.shape.branching.parents]
            self.tally.dropped_ambiguous += len(whole.trees) - len(gold.trees)
            self.tally.kept_sentences += len(gold.trees)
            self.tally.masked_phrases += int(masked.sum())
            self.tally.kept_phrases += int((~masked).sum())
            yield gold
        if not has_heads:
            raise if_headless

    def _sentences(self, paths: Paths) -> Iterator[ConllSentence]:
        for sentence in read_sentences(paths, self.options):
            if isinstance(sentence, HeadednessError):
                self.on_fault(sentence)
            else:
                yield sentence

    def _drop_unpaired(self, reason: HeadednessError) -> None:
        self.tally.dropped_unpaired += 1
        self.on_drop(reason)

    def _from_marks(self, batch: Batch) -> tuple[Gold, Bools]:
        worded = replace(batch, faults={}).refuse_wordless()
        worded.report(self._drop_unpaired)
        gold = Gold(worded.forest)
        shape = gold.bare.shape
        masked = shape.branching.parents[gold.bare.lacks_head[shape.branching.parents]]
        return gold, np.bincount(shape.tree[masked], minlength=len(gold.bare)) == 0
