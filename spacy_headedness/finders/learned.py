"""A finder made of Thinc models."""

from collections.abc import Container
from typing import Any

import numpy as np
from thinc.api import Model

from ..errors import HeadednessError
from ..ml.layers import CPU, AnyModel, no_backprop
from ..ml.stored_models import model_from_dict, model_to_dict
from ..treebanks.gold import Gold
from ..trees.arcs import Arcs
from ..trees.arrays import Floats
from ..trees.forest import Forest
from .base import Finder, find_bare_heads


class LearnedFinder(Finder):
    def __init__(
        self, heads: AnyModel, converter: AnyModel | None = None, *, trains_heads: bool = True
    ):
        self.trains_heads = trains_heads
        self.heads = heads
        self.converter = converter
        parts = [heads] if converter is None else [heads, converter]
        for part in parts:
            if "learn" not in part.attrs:
                raise HeadednessError(
                    f"The architecture {part.name!r} is not one for heads or arcs. "
                    "Use one such as spacy_headedness.SiblingHeads.v1."
                )
        self.model: AnyModel = Model("headedness", _forward, layers=parts, ops=CPU)

    @property
    def known_labels(self) -> Container[str] | None:
        lexicon = self.heads.attrs.get("lexicon")
        return None if lexicon is None else set(lexicon["labels"])

    @property
    def can_convert(self) -> bool:
        return self.converter is not None

    def probabilities(self, bare: Forest) -> Floats:
        return np.asarray(self.model.predict(bare))

    def convert(self, bare: Forest) -> Arcs:
        if self.converter is None:
            return super().convert(bare)
        arcs: Arcs = self.converter.predict(bare)
        return arcs

    def initialize(self, gold: Gold) -> None:
        """Make room for the labels and words of the data. Nothing learned is lost."""
        is_untrained = self.converter and not self.converter.attrs["lexicon"]["labels"]
        if is_untrained and len(gold.trees) and gold.arcs is None:
            # It would learn nothing from these trees, and then give arbitrary arcs.
            self.converter = None
            self.model.layers.pop()
        for part in self.model.layers:
            if self.trains_heads or part is not self.heads:
                part.initialize(X=self._translated(gold))

    def learn(self, gold: Gold) -> float:
        """Collect gradients for one batch, and return the loss."""
        if not len(gold.bare.shape.branching):
            return 0.0
        loss = 0.0
        if self.trains_heads:
            loss += float(self.heads.attrs["learn"](self.heads, self._translated(gold)))
        if self.converter is not None and gold.arcs is not None:
            # Masked phrases get the heads that the converter will meet in use.
            headed = self.translate(find_bare_heads(gold.bare, self, keep_marks=True))
            loss += self.converter.attrs["learn"](self.converter, Gold(headed, gold.arcs))
        return loss

    def _translated(self, gold: Gold) -> Gold:
        return Gold(self.translate(gold.bare), gold.arcs, gold.weights) if self.label_maps else gold

    def to_dict(self, *, compact: bool = False) -> dict[str, Any]:
        """With `compact`, weights are rounded to half precision."""
        return {"models": [model_to_dict(part, compact=compact) for part in self.model.layers]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "LearnedFinder":
        return cls(*map(model_from_dict, stored["models"]))


def _forward(model: AnyModel, bare: Forest, is_train: bool) -> tuple[Floats, Any]:
    return model.layers[0].predict(bare), no_backprop
