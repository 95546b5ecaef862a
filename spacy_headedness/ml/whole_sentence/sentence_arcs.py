"""A converter that scores every arc of the sentence, also across constituents."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ...errors import HeadednessError, worded
from ...gold.gold import Gold
from ...trees.arcs import ROOT, ArcChoices, percolate
from ...trees.arrays import Floats, Groups, Ints, ranges
from ...trees.forest import Forest
from ..arc_scorer import Candidates, arc_layers, score_arcs
from ..layers import (
    CPU,
    AnyModel,
    Backprop,
    activate,
    add_up,
    after_prediction,
    dropout_rate,
    in_reverse,
    layers_named,
    slot_table,
    table,
)
from ..lexicon import PLACES, Features, new_lexicon
from ..losses import margin_loss, selection_loss
from ..token_embedding import extend_embeddings, token_embedding
from .frozen_encoder import pretrained_words
from .lstm import bilstm
from .tree_decoders import best_projective_tree, best_spanning_tree

_LOSSES = {"selection": selection_loss, "margin": margin_loss}
_LABEL_SLOTS = ("projection", "phrase", "head child")

MAX_WORDS = 500
DECODERS: dict[str, Callable[[Floats], Ints]] = {
    "eisner": best_projective_tree,
    "mst": best_spanning_tree,
}

_REACH, _TIES = 8, 8
KINDS = _TIES * (2 * _REACH + 1)


def build_sentence_arcs(
    width: int = 96,
    depth: int = 2,
    objective: str = "selection",
    decoder: str = "eisner",
    tree_features: bool = True,
    max_words: int = 8000,
    encoder: str | None = None,
    layer: int = 8,
    head_noise: float = 0.0,
) -> Model:  # type: ignore[type-arg]
    """A bidirectional LSTM over the sentence, and an MLP for each arc.

    objective: `selection` has each word choose its governor (Zhang and Lapata), and
        `margin` ranks the gold tree above the best other (Kiperwasser and Goldberg).
    decoder: `eisner` for projective trees, or `mst` for any.
    tree_features: Read the headed tree. Off, this is a plain parser of words and tags.
    encoder, layer: Also read this layer of a pretrained encoder, which stays frozen.
    head_noise: The share of phrases that get a random head in training. On gold heads
        alone the model learns to copy them, and then repeats the finder's errors.
    """
    recipe = {
        "@architectures": "spacy_headedness.SentenceArcs.v1",
        "width": width,
        "depth": depth,
        "objective": objective,
        "decoder": decoder,
        "tree_features": tree_features,
        "max_words": max_words,
        "encoder": encoder,
        "layer": layer,
        "head_noise": head_noise,
    }
    if objective not in _LOSSES or decoder not in DECODERS:
        raise HeadednessError(
            f"Got objective {objective!r} and decoder {decoder!r}. "
            "Choose selection or margin, and eisner or mst."
        )
    lstms = [bilstm(2 * width if level else width, width) for level in range(depth)]
    refs = {
        "tokens": token_embedding(width),
        "labels": slot_table(width, _LABEL_SLOTS),
        "places": table(width, PLACES),
        **arc_layers(inputs=3 * width, width=width, kinds=KINDS),
    }
    if encoder:
        refs["pretrained"] = pretrained_words(encoder, layer, width)
    return Model(
        "sentence_arcs",
        _forward,
        init=_init,
        layers=[*refs.values(), *lstms],
        refs=dict(refs),
        attrs={
            "recipe": recipe,
            "loss": _LOSSES[objective],
            "lexicon": new_lexicon(),
            "dropout_rate": 0.0,
        },
        ops=CPU,
    )


def _init(model: AnyModel, X: Gold, Y: None = None) -> None:
    extend_embeddings(model, X.bare)
    if model.has_ref("pretrained"):
        model.get_ref("pretrained").initialize()
    if X.arcs is not None:
        model.get_ref("relations").initialize(X.arcs.relation)


def _forward(model: AnyModel, headed: Forest, is_train: bool) -> tuple[ArcChoices, Backprop]:
    recipe, longest = model.attrs["recipe"], headed.shape.sentences.sizes.max(initial=0)
    if is_train:
        headed = _with_noisy_heads(headed, recipe["head_noise"])
    elif longest > MAX_WORDS:
        remedy = worded(python="", command=" or --method percolate")
        raise HeadednessError(
            f"A sentence has {longest} words, and this converter takes {MAX_WORDS}. "
            f"Split it, or use en_ud{remedy}."
        )
    vectors, backprop_encoder = _encode(model, Features(headed, model.attrs["lexicon"], is_train))
    candidates = _all_pairs(headed, recipe["decoder"], tree_features=recipe["tree_features"])
    choices, backprop_arcs = score_arcs(model, vectors, candidates, is_train)
    return choices, in_reverse([backprop_encoder, backprop_arcs])


def _with_noisy_heads(headed: Forest, rate: float) -> Forest:
    families = headed.shape.branching
    is_redrawn = (np.random.random(len(families)) < rate)[families.group]
    drawn = np.random.random(len(is_redrawn))
    scores = np.where(is_redrawn, drawn, headed.is_head[families.children])
    return headed.with_heads(headed.shape.pick_heads(scores))


def _encode(model: AnyModel, features: Features) -> tuple[Floats, Backprop]:
    """For each word, its embedding followed by the states of the last LSTM."""
    embedded, backprop_embed = _embed(model, features)
    backprop_dropout = activate(embedded, dropout_rate(model, features.is_train))
    states, backprop_lstms = embedded, []
    for lstm in layers_named(model, "bilstm"):
        states, backprop_lstm = lstm((states, features.shape.sentences), features.is_train)
        if features.is_train:  # Each holds all the gates of its layer.
            backprop_lstms.append(backprop_lstm)

    def backprop(d_vectors: Floats) -> None:
        d_embedded, d_states = np.split(d_vectors, [embedded.shape[1]], 1)
        backprop_embed(backprop_dropout(d_embedded + in_reverse(backprop_lstms)(d_states)))

    return np.hstack([embedded, states]), backprop if features.is_train else after_prediction


def _embed(model: AnyModel, features: Features) -> tuple[Floats, Backprop]:
    headed, is_train = features.bare, features.is_train
    tokens = np.arange(len(headed.shape.leaves))
    parts = [model.get_ref("tokens")((features, tokens), is_train)]
    if model.has_ref("pretrained"):
        parts.append(model.get_ref("pretrained")(headed, is_train))
    if model.attrs["recipe"]["tree_features"]:
        top = headed.projections
        phrase = headed.shape.parent[top]
        labels = {
            "projection": features.label[top],
            "phrase": features.label[phrase],
            "head child": features.label[np.where(phrase < 0, -1, headed.head_child[phrase])],
        }
        parts.append(model.get_ref("places")(features.place[top], is_train))
        parts.append(model.get_ref("labels")(labels, is_train))
    return add_up(parts)


def _all_pairs(headed: Forest, decoder: str, *, tree_features: bool) -> Candidates:
    """Let every word govern every other. A word that is paired with itself is the root.

    In a sentence of more than `MAX_WORDS`, each word has only its percolated arc.
    """
    sentences, percolated = headed.shape.sentences, percolate(headed)
    above = np.where(percolated == ROOT, np.arange(len(percolated)), percolated)
    length = sentences.sizes[sentences.group]
    tokens = Groups(np.where(length > MAX_WORDS, 1, length))
    first = np.where(length > MAX_WORDS, above, sentences.starts[sentences.group])
    word, other = tokens.group, ranges(first, tokens.sizes)
    kind = _TIES * (np.clip(other - word, -_REACH, _REACH) + _REACH)
    if tree_features:
        kind += _ties(headed, above, word, other)

    def decode(scores: Floats) -> Ints:
        rows = tokens.starts.copy()
        for start, size in zip(sentences.starts.tolist(), sentences.sizes.tolist(), strict=True):
            if size <= MAX_WORDS:
                square = scores[rows[start] : rows[start] + size * size].reshape(size, size)
                rows[start : start + size] += DECODERS[decoder](square)
        return rows

    return Candidates(tokens, np.where(other == word, ROOT, other), decode, word, other, kind)


def _ties(headed: Forest, above: Ints, word: Ints, other: Ints) -> Ints:
    """How the two words of each pair stand to each other in the headed tree."""
    shape = headed.shape
    phrase = shape.parent[headed.projections]
    own = phrase[word]
    ties = {
        "governor": other == above[word],
        "sibling": phrase[other] == own,
        "governor's governor": other == above[above[word]],
        "dependent": above[other] == word,
        "same governor": above[other] == above[word],
        "governor's sibling": phrase[other] == phrase[above[word]],
        "inside the phrase": (
            (own >= 0) & (shape.token_start[own] <= other) & (other < shape.token_end[own])
        ),
    }
    return np.select(list(ties.values()), list(range(len(ties))), default=len(ties))
