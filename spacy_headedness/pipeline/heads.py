"""The `constituent_heads` pipe."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, noop, set_dropout_rate

from ..errors import HeadednessError, HeadednessWarning
from ..finders.audit import count_labels, label_warnings, mark_warnings
from ..finders.base import Finder, find_heads
from ..finders.label_maps import MappedFinder
from ..finders.learned import LearnedFinder
from ..finders.loading import (
    CHOICES,
    DEFAULT_FINDERS,
    FINDER_FILE,
    load_finder,
    with_label_map,
)
from ..finders.storage import finder_from_bytes, finder_to_bytes
from ..ml.layers import AnyModel
from ..treebanks.gold import Gold
from ..treebanks.output import write_bytes
from ..trees.bare import make_bare
from .benepar.charts import parses_from_benepar
from .callers import is_inside
from .corpus import gold_from_docs, without_answers
from .dependencies import DocArcs
from .hooks import register_extensions
from .origins import Origin, overridden, save_origin
from .storage import BENEPAR_KEY, Parse, has_parse, parses_in, read_trees, store, with_trees


@dataclass(frozen=True)
class FinderSettings:
    lang: str | None
    finder: str | None
    label_map: str | None
    model: AnyModel | None
    converter: AnyModel | None

    @property
    def origin(self) -> Origin:
        return {"finder": self.finder, "label_map": self.label_map}

    def build(self) -> Finder:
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
            finder = LearnedFinder(finder.heads, self.converter, trains_heads=False)
        return with_label_map(finder, self.label_map)


class ConstituentHeads(TrainablePipe):  # type: ignore[misc]
    """Give each phrase of a Doc's trees one head child."""

    def __init__(
        self,
        vocab: Vocab,
        settings: FinderSettings,
        name: str = "constituent_heads",
        *,
        set_dependencies: bool = False,
        overwrite: bool = True,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ):
        self.vocab = vocab
        self.model: AnyModel = noop()
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.scorer = scorer
        self.set_dependencies = set_dependencies
        self.overwrite = overwrite
        self.is_from_config = False
        self._settings = settings
        self._finder: Finder | None = None
        self._has_warned = False
        register_extensions(force=True)

    def load(self) -> Finder:
        """Return the finder: the one that was saved, or else the one that the settings name."""
        return self._finder or self._use(self._settings.build())

    @property
    def is_trainable(self) -> bool:
        return self._learner() is not None

    def predict(self, docs: Iterable[Doc]) -> list[list[Parse] | None]:
        """Find the heads and arcs of all sentences in one batch, changing nothing."""
        finder = self.load()
        by_doc = [_read_parses(doc) for doc in docs]
        parsed = [p for parses in by_doc for p in parses or () if p.tree and p.is_parsed]
        forest = read_trees(parsed)
        headed = find_heads(forest, finder, keep_marks=not self.overwrite)
        bare = make_bare(headed)
        if not self._has_warned:
            messages = label_warnings(finder, count_labels(forest))
            if finder.can_convert and not self.overwrite:
                messages += mark_warnings(bare)
            for message in messages:
                warnings.warn(message, HeadednessWarning, stacklevel=2)
                self._has_warned = True
        arcs = (bare, finder.convert(bare)) if finder.can_convert else None
        found = iter(with_trees(parsed, headed, arcs))
        return [
            None
            if parses is None
            else [next(found) if p.tree and p.is_parsed else p for p in parses]
            for parses in by_doc
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[list[Parse] | None]) -> None:
        for doc, parses in zip(docs, scores, strict=True):
            if parses is not None:
                store(doc, parses)
                if self.set_dependencies and parses:
                    DocArcs(doc, parses).write_to_doc()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the trees and heads of the reference Docs."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "ConstituentHeads.update")
        if (learner := self._learner()) is not None:
            set_dropout_rate(self.model, drop)
            losses[self.name] += learner.learn(self._gold(examples))
            if sgd:
                self.finish_update(sgd)
        return losses

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Make room for the data's labels and words. Weights that were loaded are kept."""
        validate_get_examples(get_examples, "ConstituentHeads.initialize")
        if (learner := self._learner()) is None:
            return
        examples = list(get_examples())
        if self._settings.model is None and not any(has_parse(x.reference) for x in examples):
            return  # The data is for other pipes, or is the sample of `nlp.initialize()`.
        is_sample = len(examples) == 1 and not has_parse(examples[0].reference)
        gold = self._gold([] if is_sample else examples)
        phrases = gold.bare.shape.branching.parents
        if self._settings.model and len(phrases) and gold.bare.lacks_head[phrases].all():
            raise HeadednessError(
                "The training trees have no heads. Make the data with 'spacy-headedness prepare'."
            )
        learner.initialize(gold)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Score on the reference trees, also where the predicted Doc has others or none."""
        gold = [example for example in examples if has_parse(example.reference)]
        if self.scorer is None or not gold:
            return {}
        references = [example.reference for example in gold]
        docs = [example.predicted for example in gold]
        if not self.overwrite or list(map(_unmarked, docs)) != list(map(_unmarked, references)):
            docs = list(self.pipe(without_answers(references)))
        return dict(self.scorer(list(map(Example, docs, references)), **settings))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return finder_to_bytes(self.load())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "ConstituentHeads":
        self._use(finder_from_bytes(bytes_data, f"<{self.name}>"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_bytes(Path(path, FINDER_FILE), self.to_bytes())
        save_origin(path, self._settings.origin)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ConstituentHeads":
        replaced = overridden(path, self._settings.origin) if self.is_from_config else {}
        if "finder" in replaced:
            self._use(self._settings.build())
            return self
        finder = load_finder(str(Path(path).resolve()))
        if "label_map" in replaced:
            if replaced["label_map"] is not None and isinstance(finder, MappedFinder):
                finder = finder.finder
            finder = with_label_map(finder, self._settings.label_map)
        self._use(finder)
        return self

    def _use(self, finder: Finder) -> Finder:
        self._finder = finder
        learner = self._learner()
        self.model = noop() if learner is None else learner.model
        return finder

    def _learner(self) -> LearnedFinder | None:
        finder = self.load()
        while isinstance(finder, MappedFinder):
            finder = finder.finder
        return finder if isinstance(finder, LearnedFinder) else None

    def _gold(self, examples: Sequence[Example]) -> Gold:
        gold, finder = gold_from_docs(example.reference for example in examples), self.load()
        while isinstance(finder, MappedFinder):
            gold = Gold(finder.label_map.apply(gold.bare), gold.arcs, gold.weights)
            finder = finder.finder
        return gold


def _read_parses(doc: Doc) -> list[Parse] | None:
    if BENEPAR_KEY in doc.user_data:
        return parses_from_benepar(doc)
    # `spacy evaluate` builds its Docs from text, whatever the config's reader. They have
    # no trees, so `score` runs the pipe on the reference trees instead.
    return None if not has_parse(doc) and is_inside(Language.evaluate) else list(parses_in(doc))


def _unmarked(doc: Doc) -> list[str]:
    return [p.tree.replace("=H ", " ") for p in parses_in(doc)] if has_parse(doc) else []
