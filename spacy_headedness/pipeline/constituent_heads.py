"""The `constituent_heads` pipe."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, noop, set_dropout_rate

from ..errors import HeadednessError, HeadednessWarning
from ..files.output import write_bytes
from ..finders.finder import Analysis, Finder
from ..finders.learned import LearnedFinder
from ..finders.loading import FINDER_FILE, load_finder, with_label_map, with_scheme
from ..finders.stored_finders import finder_from_bytes, finder_to_bytes
from ..gold.gold import Gold
from ..ml.finder_model import FinderGradient, FinderScores
from ..ml.layers import AnyModel
from ..trees.anchors import anchor_traits
from ..trees.arrays import Ints
from ..trees.forest import Forest
from .benepar.bridge import parses_from_benepar
from .corpus import gold_from_docs, without_answers
from .doc.attaching import store
from .doc.dependencies import agrees_with_tokens, write_to_tokens
from .doc.extensions import register_extensions
from .doc.index import trees_in
from .doc.noun_chunks import install_noun_chunks
from .doc.records import BENEPAR_KEY, Parse, has_parse, read_aligned, with_trees
from .doc.snapshot import NO_PARSE, find_snapshot, parses_in
from .doc.tags import fill_placeholders
from .heads_model import FinderSettings, model_over_docs
from .saving import overridden, save_notices, save_origin


class Prediction(NamedTuple):
    """What the pipe finds for one Doc."""

    parses: list[Parse]
    traits: Ints
    """The anchor rule's rows. They cost far less for a batch than for each Doc."""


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
        finder, by_doc = self.load(), [(doc, *_given_trees(doc)) for doc in docs]
        asked = [(doc, x) for doc, parses, _ in by_doc for x in parses or () if x.tree]
        at_hand = by_doc[0][2] if len(by_doc) == 1 else None
        aligned, forest = read_aligned([parse for _, parse in asked], at_hand)

        def get_tags() -> list[str]:
            pairs = zip(asked, aligned, strict=True)
            return [doc[i].tag_ for (doc, _), parse in pairs for i in parse.leaf_tokens]

        forest = fill_placeholders(forest, get_tags)
        analysis = Analysis(forest, finder, keep_marks=not self.overwrite)
        arcs = None if analysis.arcs is None else (analysis.bare, analysis.arcs)
        analysis.mismatches().warn(finder, self._warnings_given)
        headed = iter(with_trees([parse for parse in aligned if parse.tree], analysis.trees, arcs))
        answers = (next(headed) if parse.tree else parse for parse in aligned)
        traits, first_word = anchor_traits(analysis.bare, analysis.arcs), 0

        predictions: list[Prediction | None] = []
        for _, given, _ in by_doc:
            parses = [next(answers) if parse.tree else parse for parse in given or ()]
            words = sum(parse.word_count for parse in parses if parse.tree)
            # A copy, so that a Doc does not keep its batch's rows alive.
            own = traits[first_word : first_word + words].copy()
            first_word += words
            prediction = Prediction(parses, own)
            predictions.append(None if given is None else prediction)
        return predictions

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Prediction | None]) -> None:
        snapshot = None
        for doc, prediction in zip(docs, scores, strict=True):
            if prediction is None:
                if self.set_dependencies:  # Our extensions say why when read, but tokens cannot.
                    warnings.warn(NO_PARSE, HeadednessWarning, stacklevel=2)
                continue
            must_agree = not self.set_dependencies and _has_our_arcs_on_tokens(doc)
            if snapshot is not None:
                snapshot.precede(doc)
            snapshot = store(doc, prediction.parses)
            snapshot.traits = prediction.traits
            if self.set_dependencies and prediction.parses:
                write_to_tokens(trees_in(doc))
                # The Doc may be older than the finder, and the finder may have learned since.
                install_noun_chunks(doc.vocab, self.load().scheme, self.labels)
                doc.noun_chunks_iterator = doc.vocab.get_noun_chunks  # type: ignore[attr-defined]
            elif must_agree and not agrees_with_tokens(trees_in(doc)):
                warnings.warn(
                    f"The pipe {self.name!r} changed doc._.dependencies, but token.head and "
                    "token.dep_ still have an earlier finder's. Give it set_dependencies=True.",
                    HeadednessWarning,
                    stacklevel=2,
                )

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
        save_notices(path, self.load().card)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ConstituentHeads":
        replaced = overridden(path, self._settings.origin)
        if "finder" in replaced:
            self._use(self._settings.build())
            return self
        if not Path(path).is_dir():
            raise HeadednessError("is missing. Copy the pipeline again.", str(path))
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
        self.model = model_over_docs(finder)
        if self.set_dependencies:
            install_noun_chunks(self.vocab, finder.scheme, self.labels)
        return finder


def _given_trees(doc: Doc) -> tuple[Sequence[Parse] | None, Forest | None]:
    """The Doc's parses if it has any, and their forest if that need not be read."""
    if BENEPAR_KEY in doc.user_data:
        return parses_from_benepar(doc), None
    snapshot = find_snapshot(doc, 0, len(doc))
    return (None, None) if snapshot is None else (snapshot.parses, snapshot.forest)


def _has_our_arcs_on_tokens(doc: Doc) -> bool:
    """Whether an earlier pipe with `set_dependencies` has run, and not only spaCy's parser."""
    if not len(doc) or not doc[0].dep or BENEPAR_KEY in doc.user_data:
        return False
    was_headed = all(parse.probabilities for parse in parses_in(doc) if parse.tree)
    return was_headed and agrees_with_tokens(trees_in(doc))


def _gold(examples: Sequence[Example]) -> Gold:
    return gold_from_docs(example.reference for example in examples)


def _unmarked(doc: Doc) -> list[str]:
    return [x.tree.replace("=H ", " ") for x in parses_in(doc)] if has_parse(doc) else []
