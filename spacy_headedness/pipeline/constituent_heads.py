"""The `constituent_heads` pipe, in the order of its life: made, run, trained, scored and saved."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.pipeline.dep_parser import parser_score
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, noop, set_dropout_rate

from ..errors import HeadednessError, HeadednessWarning
from ..finders.finder import Finder
from ..finders.learned import LearnedFinder
from ..finders.stored_finders import finder_from_bytes, finder_to_bytes
from ..gold.gold import Gold
from ..ml.finder_model import FinderGradient, FinderScores
from ..ml.layers import AnyModel
from .corpus import gold_from_docs, have_same_trees, without_answers
from .doc.dependencies import has_our_arcs, write_to_tokens
from .doc.extensions import register_extensions
from .doc.heading import Prediction, find_heads_in, store_predictions
from .doc.noun_chunks import install_noun_chunks
from .doc.records import has_parse
from .doc.snapshot import NO_PARSE
from .heads_model import FinderSettings, model_over_docs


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
        self._settings = settings
        self._finder: Finder | None = None
        self._warnings_given: set[str] = set()
        register_extensions()
        # A saved pipeline has its own weights, and its config may name files that are gone.
        # So an error waits until the finder is needed.
        with suppress(HeadednessError, OSError):
            self.load()

    def load(self) -> Finder:
        """Return the finder: the one that was saved, or else the one that the settings name."""
        return self._finder or self._use(self._settings.build())

    @property
    def labels(self) -> tuple[str, ...]:
        """The relations that the converter can give. Heads are chosen by place, not by label."""
        return tuple(self._finder.relations) if isinstance(self._finder, LearnedFinder) else ()

    @property
    def is_trainable(self) -> bool:
        return isinstance(self.load(), LearnedFinder)

    def predict(self, docs: Iterable[Doc]) -> list[Prediction | None]:
        """Find the heads and arcs of all sentences in one batch, changing nothing.

        A Doc without trees is passed over, as `spacy evaluate` and `entity_ruler` send such Docs.
        """
        keep_marks = not self.overwrite
        return find_heads_in(list(docs), self.load(), self._warnings_given, keep_marks=keep_marks)

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Prediction | None]) -> None:
        """Store the headed trees, and with `set_dependencies` put the arcs on the tokens."""
        found = [(doc, x) for doc, x in zip(docs, scores, strict=True) if x is not None]
        in_step = [] if self.set_dependencies else [doc for doc, _ in found if has_our_arcs(doc)]
        store_predictions(found)
        if not all(map(has_our_arcs, in_step)):
            warnings.warn(
                f"The pipe {self.name!r} changed doc._.dependencies, but token.head and "
                "token.dep_ still have an earlier finder's. Give it set_dependencies=True.",
                HeadednessWarning,
                stacklevel=2,
            )
        if not self.set_dependencies:
            return
        if len(found) < len(scores):  # Our extensions say why when read, but tokens cannot.
            warnings.warn(NO_PARSE, HeadednessWarning, stacklevel=2)
        for doc in (doc for doc, prediction in found if prediction.parses):
            write_to_tokens(doc)
            # The Doc may be older than the finder, and the finder may have learned since.
            install_noun_chunks(doc.vocab, self.load().scheme, self.labels)
            doc.noun_chunks_iterator = doc.vocab.get_noun_chunks  # type: ignore[attr-defined]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Make room for the data's labels and words. Weights that were loaded are kept."""
        validate_get_examples(get_examples, "ConstituentHeads.initialize")
        if not isinstance(finder := self.load(), LearnedFinder):
            return
        examples, starts_anew = list(get_examples()), self._settings.model is not None
        if not starts_anew and not any(has_parse(x.reference) for x in examples):
            return  # The data is for other pipes, or is the sample of `nlp.initialize()`.
        is_sample = len(examples) == 1 and not has_parse(examples[0].reference)
        gold = _gold([] if is_sample else examples)
        phrases = gold.bare.shape.branching.parents
        if starts_anew and len(phrases) and gold.bare.lacks_head[phrases].all():
            raise HeadednessError(
                "The training trees have no heads. Make the data with 'spacy-headedness prepare'."
            )
        finder.initialize(gold)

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
        if not isinstance(finder := self.load(), LearnedFinder):
            return losses
        gold = _gold(examples)
        finder.drop_what_contradicts(gold, keep_scheme=self._settings.scheme is not None)
        set_dropout_rate(self.model, drop)
        scores, backprop = self.model.begin_update([x.reference for x in examples])
        loss, gradient = finder.loss(scores, gold)
        backprop(gradient)
        losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: FinderScores
    ) -> tuple[float, FinderGradient]:
        """The loss of what `model` gave for the examples' trees, and its gradient."""
        examples = list(examples)
        validate_examples(examples, "ConstituentHeads.get_loss")
        if not isinstance(finder := self.load(), LearnedFinder):
            return 0.0, FinderGradient()
        return finder.loss(scores, _gold(examples))

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Score on the reference trees, also where the predicted Doc has others or none.

        Without reference trees, the arcs on the tokens are scored as spaCy's parser's are.
        """
        if self.scorer is None:
            return {}
        examples = list(examples)
        gold = [example for example in examples if has_parse(example.reference)]
        if not gold:
            has_arcs = any(example.reference.has_annotation("DEP") for example in examples)
            return parser_score(examples, **settings) if self.set_dependencies and has_arcs else {}
        references = [example.reference for example in gold]
        docs = [example.predicted for example in gold]
        if not self.overwrite or not all(map(have_same_trees, docs, references)):
            docs = list(self.pipe(without_answers(references)))
        return dict(self.scorer(list(map(Example, docs, references)), **settings))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return finder_to_bytes(self.load())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "ConstituentHeads":
        self._use(finder_from_bytes(bytes_data, f"<{self.name}>"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._settings.save(self.load(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ConstituentHeads":
        self._use(self._settings.read_saved(Path(path)))
        return self

    def _use(self, finder: Finder) -> Finder:
        self._finder = finder
        self.model = model_over_docs(finder)
        if self.set_dependencies:
            install_noun_chunks(self.vocab, finder.scheme, self.labels)
        return finder


def _gold(examples: Sequence[Example]) -> Gold:
    return gold_from_docs(example.reference for example in examples)
