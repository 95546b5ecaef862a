"""The parts that `constituent_heads` is made from: its finder, its Thinc model and its scorer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, chain, noop

from ..errors import HeadednessError
from ..files.output import write_bytes
from ..finders.finder import Finder
from ..finders.learned import LearnedFinder
from ..finders.loading import (
    CHOICES,
    DEFAULT_FINDERS,
    FINDER_FILE,
    load_finder,
    with_label_map,
    with_scheme,
)
from ..finders.stored_finders import finder_to_bytes
from ..gold.gold import Gold
from ..ml.layers import CPU, AnyModel, Backprop
from ..scoring.accuracy import AttachmentScores, HeadScores
from ..trees.arcs import Arcs, percolate
from ..trees.forest import Forest
from .corpus import gold_from_docs, parses_with_trees
from .doc.records import forest_of
from .saving import Origin, overridden, save_notices, save_origin


@dataclass(frozen=True)
class FinderSettings:
    """The pipe's settings that say which finder it has."""

    lang: str | None
    finder: str | None
    label_map: str | None
    model: AnyModel | None
    converter: AnyModel | None
    scheme: str | None = None

    @property
    def origin(self) -> Origin:
        return {"finder": self.finder, "label_map": self.label_map, "scheme": self.scheme}

    def build(self) -> Finder:
        return with_scheme(self._build_with_own_scheme(), self.scheme)

    def save(self, finder: Finder, folder: Path) -> None:
        write_bytes(folder / FINDER_FILE, finder_to_bytes(finder))
        save_origin(folder, self.origin)
        save_notices(folder, finder.card)

    def read_saved(self, folder: Path) -> Finder:
        """The finder that was saved, with any setting that the user has overridden since."""
        replaced = overridden(folder, self.origin)
        if "finder" in replaced:
            return self.build()
        if not folder.is_dir():
            raise HeadednessError("is missing. Copy the pipeline again.", str(folder))
        finder = load_finder(folder.resolve())
        if "label_map" in replaced:
            if replaced["label_map"] is not None:
                finder = finder.with_label_maps(*finder.label_maps[1:])
            finder = with_label_map(finder, self.label_map)
        return with_scheme(finder, self.scheme) if "scheme" in replaced else finder

    def _build_with_own_scheme(self) -> Finder:
        if self.model is not None:
            if self.finder is not None:
                raise HeadednessError(
                    "Set either 'finder', to use or go on training one, or 'model', to start anew."
                )
            return with_label_map(LearnedFinder(self.model, self.converter), self.label_map)
        name = self.finder if self.finder is not None else DEFAULT_FINDERS.get(self.lang or "")
        if name is None:
            raise HeadednessError(
                f"There is no default finder for the language {self.lang!r}. Name one, as in "
                f"config={{'finder': 'en_ud'}}. The choices are {CHOICES}."
            )
        finder = load_finder(name)
        if self.converter is not None:
            if not isinstance(finder, LearnedFinder):
                raise HeadednessError(f"A new 'converter' needs a learned finder, not {name!r}.")
            renewed = LearnedFinder(finder.heads, self.converter, trains_heads=False)
            renewed.card = finder.card
            finder = renewed.with_label_maps(*finder.label_maps)
        return with_label_map(finder, self.label_map)


def model_over_docs(finder: Finder) -> AnyModel:
    """The pipe's `model`, from Docs with trees to `FinderScores`. Rules have nothing to learn."""
    if not isinstance(finder, LearnedFinder):
        return noop()
    reader: AnyModel = Model("docs2trees", _read_docs, attrs={"finder": finder}, ops=CPU)
    return chain(reader, finder.model)


def _read_docs(model: AnyModel, docs: Sequence[Doc], is_train: bool) -> tuple[Forest, Backprop]:
    trees = forest_of([parse for doc in docs for parse in parses_with_trees(doc)])
    return model.attrs["finder"].as_seen(Gold(trees)).trees, lambda gradient: []


def make_heads_scorer() -> Callable[..., dict[str, Any]]:
    return score_heads


def score_heads(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    """Score examples whose two Docs have the same trees."""
    examples = list(examples)
    gold = gold_from_docs(example.reference for example in examples)
    found = gold_from_docs(example.predicted for example in examples)
    heads = HeadScores()
    heads.add(gold.bare, found.bare, gold.weights)
    scores = heads.summary()
    if gold.arcs is not None:
        attachment = AttachmentScores()
        unlabelled = Arcs(percolate(found.bare), gold.arcs.relation)
        attachment.add(gold.bare, gold.arcs, found.arcs or unlabelled)
        scores |= attachment.summary(labelled=found.arcs is not None)
    return {name: score for name, score in scores.items() if score is not None}
