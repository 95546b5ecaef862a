"""A finder made of Thinc models."""

import warnings
from collections.abc import Container
from dataclasses import replace
from typing import Any

from ..errors import HeadednessWarning
from ..gold.gold import Gold
from ..ml.arc_scorer import relation_names
from ..ml.finder_model import FinderGradient, FinderScores, finder_loss, finder_model
from ..ml.layers import AnyModel
from ..ml.stored_models import model_from_dict, model_to_dict
from ..trees.arcs import ArcChoices
from ..trees.arrays import Floats
from ..trees.forest import Forest
from ..trees.labels import WRAPPER
from .finder import Finder, find_bare_heads
from .finder_view import FinderView
from .mismatches import Mismatches

# Fewer marks that the finder rules out may be chance, in a first batch of one sentence.
_FEW_DISPUTES = 3


class LearnedFinder(Finder):
    def __init__(
        self, heads: AnyModel, converter: AnyModel | None = None, *, trains_heads: bool = True
    ):
        self.model = finder_model(heads, converter, trains_heads=trains_heads)
        self._marks_seen = Mismatches()

    @property
    def heads(self) -> AnyModel:
        return self.model.get_ref("heads")

    @property
    def converter(self) -> AnyModel | None:
        return self.model.maybe_get_ref("converter")

    @property
    def known_labels(self) -> Container[str] | None:
        lexicon = self.heads.attrs.get("lexicon")
        return None if lexicon is None else set(lexicon["labels"])

    @property
    def relations(self) -> list[str]:
        """Those that the converter can give, besides the root's."""
        return [] if self.converter is None else relation_names(self.converter)

    @property
    def can_convert(self) -> bool:
        return self.converter is not None

    def probabilities(self, bare: Forest) -> Floats:
        return bare.shape.branching.softmax(self.heads.predict(bare).score)

    def arc_choices(self, bare: Forest) -> ArcChoices:
        if self.converter is None:
            return super().arc_choices(bare)
        choices: ArcChoices = self.converter.predict(bare)
        return choices

    def initialize(self, gold: Gold) -> None:
        """Make room for the labels and words of the data. Nothing learned is lost."""
        # A finder that meets a root wrapper here will expect one from now on.
        is_wrapped = bool(gold.bare.where_label(WRAPPER.__eq__).any())
        view = FinderView(gold.bare, is_wrapped=True) if is_wrapped else self.view_of(gold.bare)
        converter, translated = self.converter, self._translated(view.gold(gold))
        if self.model.attrs["trains_heads"]:
            self.heads.initialize(X=translated)
        if converter is None:
            return
        if not converter.attrs["lexicon"]["labels"] and len(gold.trees) and gold.arcs is None:
            # It would learn nothing from these trees, and then give arbitrary arcs.
            self.model.remove_node(converter)
        else:
            converter.initialize(X=translated)

    def drop_what_contradicts(self, gold: Gold, *, keep_scheme: bool) -> None:
        """Call this before learning from a batch, which may follow another convention.

        Other relations end the scheme. Other heads without arcs end the converter too, since
        it could not follow them. Any learning ends the calibration.
        """
        self.calibration = None
        if gold.arcs is not None:
            fits_scheme = self.scheme is None or self.scheme.has_relations(gold.arcs.relation)
        elif self.converter is not None and self._has_met_other_heads(gold):
            fits_scheme = False
            self.model.remove_node(self.converter)
            warnings.warn(
                "The training trees follow another convention than the finder, and have no "
                "dependencies. So the finder loses its converter, and its arcs will be percolated "
                "from the new heads. To learn relations too, give 'prepare' the option --deps.",
                HeadednessWarning,
                stacklevel=2,
            )
        else:
            fits_scheme = True
        if not (fits_scheme or keep_scheme):
            self.scheme = None

    def _has_met_other_heads(self, gold: Gold) -> bool:
        if not self.model.attrs["trains_heads"]:
            return False
        seen = self._marks_seen
        seen.add_marks(gold.bare, find_bare_heads(gold.bare, self))
        return seen.disputed_marks >= _FEW_DISPUTES and "marks" in seen.warnings(self)

    def as_seen(self, gold: Gold) -> Gold:
        """The gold as the models read trees in use: without stray marks, and in their labels."""
        return self._translated(self.view_of(gold.bare).gold(gold))

    def loss(self, scores: FinderScores, gold: Gold) -> tuple[float, FinderGradient]:
        """The loss of what `model` gave for `as_seen(gold).trees`, and its gradient."""
        return finder_loss(self.model, scores, self.as_seen(gold))

    def learn(self, gold: Gold) -> float:
        """Collect gradients for one batch, and return the loss."""
        self.calibration, seen = None, self.as_seen(gold)
        scores, backprop = self.model.begin_update(seen.trees)
        loss, gradient = finder_loss(self.model, scores, seen)
        backprop(gradient)
        return loss

    def _translated(self, seen: Gold) -> Gold:
        return replace(seen, trees=self.translate(seen.trees))

    def to_dict(self, *, compact: bool = False) -> dict[str, Any]:
        """With `compact`, weights are rounded to half precision."""
        return {"models": [model_to_dict(part, compact=compact) for part in self.model.layers]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "LearnedFinder":
        return cls(*map(model_from_dict, stored["models"]))
