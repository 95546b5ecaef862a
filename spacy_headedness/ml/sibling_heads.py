"""The default head model: a linear draft, and a network where the draft is unsure."""

import numpy as np
from thinc.api import Model

from ..treebanks.gold import Gold
from ..trees.arrays import Floats
from ..trees.forest import Forest
from ..trees.shape import Families
from .draft import draft_scorer
from .encoder import BLOCK_ROWS, sibling_encoder
from .layers import CPU, AnyModel, Backprop, choice_loss, dense, no_backprop
from .lexicon import Features, extend_lexicon, new_lexicon
from .targets import head_targets

_DRAFT_SHARE = 0.4


def build_sibling_heads(
    width: int = 96,
    depth: int = 2,
    context: bool = True,
    max_words: int = 8000,
    sure: float = 0.97,
) -> Model:  # type: ignore[type-arg]
    """Score each child of a phrase among its siblings.

    width, depth: The size of the network.
    context: Read words and surrounding labels too. Off, the input is the paper's.
    max_words: How many words each initialization may add to the vocabulary.
    sure: The probability from which the draft decides alone. Above 1, it never does.
    """
    recipe = {"@architectures": "spacy_headedness.SiblingHeads.v1", **locals()}
    return Model(
        "sibling_heads",
        _forward,
        init=_init,
        layers=[
            draft_scorer(context=context),
            sibling_encoder(width, depth, context=context, reads_heads=False),
            dense(width, 1),
        ],
        attrs={"recipe": recipe, "learn": _learn, "lexicon": new_lexicon()},
        ops=CPU,
    )


def _init(model: AnyModel, X: Gold, Y: None = None) -> None:
    recipe = model.attrs["recipe"]
    extend_lexicon(model.attrs["lexicon"], X.bare, recipe["max_words"] * recipe["context"])
    model.layers[1].initialize(model.attrs["lexicon"])


def _forward(model: AnyModel, bare: Forest, is_train: bool) -> tuple[Floats, Backprop]:
    families = bare.shape.branching
    features = Features(bare, model.attrs["lexicon"], is_train=False)
    draft = model.layers[0].predict(features)
    belief = families.softmax(draft)
    is_unsure = families.max(belief) < model.attrs["recipe"]["sure"]
    if is_unsure.any():
        unsure, rows = families.select(is_unsure), is_unsure[families.group]
        drafted = _with_draft_heads(bare, draft)
        blocks = unsure.blocks(BLOCK_ROWS)
        scores = np.concatenate([_network(model, features, x, drafted)[0] for x in blocks])
        belief[rows] = unsure.softmax(_DRAFT_SHARE * draft[rows] + (1 - _DRAFT_SHARE) * scores)
    return belief, no_backprop


def _with_draft_heads(bare: Forest, draft: Floats) -> Forest:
    """These give every child a head word, with no need to go level by level."""
    return bare.with_heads(bare.shape.pick_heads(draft))


def _network(
    model: AnyModel, features: Features, families: Families, drafted: Forest
) -> tuple[Floats, Backprop]:
    inputs, is_train = (features, families, drafted), features.is_train
    vectors, backprop_encoder = model.layers[1](inputs, is_train)
    scores, backprop_output = model.layers[2](vectors, is_train)
    return scores[:, 0], lambda d_scores: backprop_encoder(backprop_output(d_scores[:, None]))


def _learn(model: AnyModel, gold: Gold) -> float:
    families = gold.bare.shape.branching
    answers, weight = head_targets(gold)
    features = Features(gold.bare, model.attrs["lexicon"], is_train=True)
    draft, backprop_draft = model.layers[0].begin_update(features)
    backprop_draft(choice_loss(draft, families, answers, weight)[1])
    scores, backprop = _network(model, features, families, _with_draft_heads(gold.bare, draft))
    loss, d_scores = choice_loss(scores, families, answers, weight)
    backprop(d_scores)
    return loss / len(families)
