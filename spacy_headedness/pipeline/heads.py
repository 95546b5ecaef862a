"""The `constituent_heads` pipe."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import noop

from ..errors import HeadednessError
from ..finders.analysis import Analysis
from ..finders.base import Finder
from ..finders.learned import LearnedFinder
from ..finders.loading import (
    CHOICES,
    DEFAULT_FINDERS,
    FINDER_FILE,
    load_finder,
    with_label_map,
    with_scheme,
)
from ..finders.storage import finder_from_bytes, finder_to_bytes
from ..ml.layers import AnyModel
from ..treebanks.output import write_bytes
from .benepar.charts import parses_from_benepar
from .callers import is_inside
from .corpus import gold_from_docs
from .dependencies import DocArcs
from .hooks import register_extensions
from .learning import LearningPipe, model_over_docs
from .noun_chunks import install_noun_chunks
from .origins import Origin, overridden, save_origin
from .storage import BENEPAR_KEY, Parse, has_parse, parses_in, read_trees, store, with_trees


@dataclass(frozen=True)
class FinderSettings:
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
            finder = renewed.with_label_maps(*finder.label_maps)
        return with_label_map(finder, self.label_map)


class ConstituentHeads(LearningPipe):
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
        self.starts_anew = settings.model is not None
        self.is_from_config = False
        self._settings = settings
        self._finder: Finder | None = None
        self._warnings_given: set[str] = set()
        register_extensions(force=True)

    def load(self) -> Finder:
        """Return the finder: the one that was saved, or else the one that the settings name."""
        return self._finder or self._use(self._settings.build())

    def predict(self, docs: Iterable[Doc]) -> list[list[Parse] | None]:
        """Find the heads and arcs of all sentences in one batch, changing nothing."""
        finder = self.load()
        by_doc = [_read_parses(doc) for doc in docs]
        parsed = [p for parses in by_doc for p in parses or () if p.tree and p.is_parsed]
        analysis = Analysis(read_trees(parsed), finder, keep_marks=not self.overwrite)
        arcs = None if analysis.arcs is None else (analysis.bare, analysis.arcs)
        analysis.audit().warn(finder, self._warnings_given)
        found = iter(with_trees(parsed, analysis.trees, arcs))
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

    def update(self, examples: Iterable[Example], **options: Any) -> dict[str, float]:
        """A finder that learns other relations loses a scheme that the config did not ask for."""
        examples, finder = list(examples), self.load()
        losses = super().update(examples, **options)
        if finder.scheme is not None and self._settings.scheme is None and self.is_trainable:
            arcs = gold_from_docs(example.reference for example in examples).arcs
            if arcs is not None and not finder.scheme.has_relations(arcs.relation):
                finder.scheme = None
        return losses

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
            if replaced["label_map"] is not None:
                finder = finder.with_label_maps(*finder.label_maps[1:])
            finder = with_label_map(finder, self._settings.label_map)
        if "scheme" in replaced:
            finder = with_scheme(finder, self._settings.scheme)
        self._use(finder)
        return self

    def _use(self, finder: Finder) -> Finder:
        self._finder = finder
        if self.set_dependencies:
            install_noun_chunks(self.vocab, finder.scheme)
        self.model = model_over_docs(finder)
        return finder


def _read_parses(doc: Doc) -> list[Parse] | None:
    if BENEPAR_KEY in doc.user_data:
        return parses_from_benepar(doc)
    # `spacy evaluate` builds its Docs from text, whatever the config's reader. They have
    # no trees, so `score` runs the pipe on the reference trees instead.
    return None if not has_parse(doc) and is_inside(Language.evaluate) else list(parses_in(doc))
