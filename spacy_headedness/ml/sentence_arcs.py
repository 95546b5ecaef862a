"""A converter that scores every arc of the sentence, also across constituents."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..errors import HeadednessError
from ..treebanks.gold import Gold
from ..trees.arcs import ROOT, ROOT_RELATION, Arcs, percolate
from ..trees.arrays import Floats, Groups, Ints, ranges
from ..trees.forest import Forest
from .decoders import best_projective_tree, best_spanning_tree
from .frozen_encoder import pretrained_words
from .layers import (
    CPU,
    AnyModel,
    Backprop,
    activate,
    choice_loss,
    dense,
    dropout_rate,
    grow,
    no_backprop,
    pair_vectors,
    table,
)
from .lexicon import Features, extend_lexicon, id_count, new_lexicon
from .lstm import bilstm
from .relations import learn_relations, relation_output
from .tokens import token_embedding

MAX_WORDS = 500

_DECODERS: dict[str, Callable[[Floats], Ints]] = {
    "eisner": best_projective_tree,
    "mst": best_spanning_tree,
}
_REACH, _TIES, _LABEL_SLOTS, _PLACES = 8, 8, 3, 64
_PAIRS_AT_ONCE = 200_000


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
    recipe = {"@architectures": "spacy_headedness.SentenceArcs.v1", **locals()}
    if objective not in ("selection", "margin") or decoder not in _DECODERS:
        raise HeadednessError(
            f"Got objective {objective!r} and decoder {decoder!r}. "
            "Choose selection or margin, and eisner or mst."
        )
    lstms = [bilstm(2 * width if level else width, width) for level in range(depth)]
    refs = {
        "tokens": token_embedding(width),
        "labels": table(width),
        "places": table(width, _PLACES),
        "roles": dense(3 * width, 2 * width),
        "kinds": table(width, _TIES * (2 * _REACH + 1)),
        "score": dense(width, 1),
        "relations": relation_output(width),
    }
    if encoder:
        refs["pretrained"] = pretrained_words(encoder, layer, width)
    return Model(
        "sentence_arcs",
        _forward,
        init=_init,
        layers=[*refs.values(), *lstms],
        refs=dict(refs),
        attrs={"recipe": recipe, "learn": _learn, "lexicon": new_lexicon(), "dropout_rate": 0.0},
        ops=CPU,
    )


class _Pairs(Groups):
    """One group a word, and one row a governor from its sentence. Itself means the root."""

    def __init__(self, sentences: Groups):
        super().__init__(sentences.sizes[sentences.group])
        self.sentences = sentences
        self.first = sentences.starts[sentences.group]
        self.governors = ranges(self.first, self.sizes)

    def decode(self, scores: Floats, decoder: str) -> Ints:
        """The row of each word in its sentence's best tree."""
        blocks = np.split(scores, self.starts[self.sentences.starts[1:]])
        sizes = self.sentences.sizes
        trees = [_DECODERS[decoder](x.reshape(n, n)) for x, n in zip(blocks, sizes, strict=True)]
        rows: Ints = self.starts + np.concatenate(trees)
        return rows


def _init(model: AnyModel, X: Gold, Y: None = None) -> None:
    lexicon = model.attrs["lexicon"]
    extend_lexicon(lexicon, X.bare, model.attrs["recipe"]["max_words"])
    model.get_ref("tokens").initialize(lexicon)
    grow(model.get_ref("labels"), "E", _LABEL_SLOTS * id_count(lexicon, "labels"))
    if model.has_ref("pretrained"):
        model.get_ref("pretrained").initialize()
    if X.arcs is not None:
        model.get_ref("relations").initialize(X.arcs.relation)


def _forward(model: AnyModel, headed: Forest, is_train: bool) -> tuple[Arcs, Backprop]:
    sentences = headed.shape.sentences
    if sentences.sizes.max(initial=0) > MAX_WORDS:
        raise HeadednessError(
            f"A sentence has {sentences.sizes.max()} words, and this converter takes {MAX_WORDS}. "
            "Split it, or use en_ud or --method percolate."
        )
    tokens = len(sentences.group)
    arcs = Arcs(np.full(tokens, ROOT), np.full(tokens, ROOT_RELATION, object))
    batch = np.cumsum(sentences.sizes**2) // _PAIRS_AT_ONCE
    for number in np.unique(batch):
        part, words = (
            headed.select(batch == number),
            np.flatnonzero(batch[sentences.group] == number),
        )
        pairs = _Pairs(part.shape.sentences)
        vectors = _encode_pairs(model, part, pairs, is_train=False)[0]
        scores = model.get_ref("score").predict(vectors)[:, 0]
        chosen = pairs.decode(scores, model.attrs["recipe"]["decoder"])
        governor = words[pairs.governors[chosen]]
        below = governor != words
        arcs.governor[words[below]] = governor[below]
        arcs.relation[words[below]] = model.get_ref("relations").predict(vectors[chosen[below]])
    return arcs, no_backprop


def _learn(model: AnyModel, gold: Gold) -> float:
    is_short = gold.bare.shape.sentences.sizes <= MAX_WORDS
    if not is_short.all():
        return _learn(model, gold.select(is_short)) if is_short.any() else 0.0
    assert gold.arcs is not None
    recipe, pairs = model.attrs["recipe"], _Pairs(gold.bare.shape.sentences)
    below = gold.arcs.governor != ROOT
    answers = (
        pairs.starts + np.where(below, gold.arcs.governor, np.arange(len(pairs))) - pairs.first
    )
    headed = _with_noisy_heads(gold.bare, recipe["head_noise"])
    vectors, backprop = _encode_pairs(model, headed, pairs, is_train=True)
    scores, backprop_score = model.get_ref("score").begin_update(vectors)
    if recipe["objective"] == "selection":
        loss, d_scores = choice_loss(scores[:, 0], pairs, answers, np.ones(len(pairs), np.float32))
    else:
        loss, d_scores = _margin_loss(scores[:, 0], pairs, answers, recipe["decoder"])
    d_vectors = backprop_score(d_scores[:, None])
    relation_loss, d_answers = learn_relations(
        model.get_ref("relations"), vectors[answers[below]], gold.arcs.relation[below]
    )
    d_vectors[answers[below]] += d_answers
    backprop(d_vectors)
    return (loss + relation_loss) / len(pairs)


def _with_noisy_heads(headed: Forest, rate: float) -> Forest:
    families = headed.shape.branching
    is_redrawn = (np.random.random(len(families)) < rate)[families.group]
    drawn = np.random.random(len(is_redrawn))
    scores = np.where(is_redrawn, drawn, headed.is_head[families.children])
    return headed.with_heads(headed.shape.pick_heads(scores))


def _margin_loss(
    scores: Floats, pairs: _Pairs, answers: Ints, decoder: str
) -> tuple[float, Floats]:
    """The gold tree must lead each other tree by its number of wrong arcs."""
    augmented = scores + 1
    augmented[answers] -= 1
    rivals = pairs.decode(augmented, decoder)
    excess = pairs.sentences.sum(augmented[rivals] - scores[answers])
    counts = (excess > 0)[pairs.sentences.group]
    gradient = np.zeros_like(scores)
    gradient[rivals[counts]] += 1
    gradient[answers[counts]] -= 1
    return float(np.maximum(excess, 0).sum()), gradient


def _encode_pairs(
    model: AnyModel, headed: Forest, pairs: _Pairs, *, is_train: bool
) -> tuple[Floats, Backprop]:
    features = Features(headed, model.attrs["lexicon"], is_train)
    parts = [model.get_ref("tokens")((features, np.arange(len(pairs))), is_train)]
    if model.has_ref("pretrained"):
        parts.append(model.get_ref("pretrained")(headed, is_train))
    kind = _TIES * (np.clip(pairs.governors - pairs.group, -_REACH, _REACH) + _REACH)
    if model.attrs["recipe"]["tree_features"]:
        top = headed.projections
        phrase = headed.shape.parent[top]
        nodes = [top, phrase, np.where(phrase < 0, -1, headed.head_child[phrase])]
        parts.append(model.get_ref("places")(features.place[top], is_train))
        for slot, node in enumerate(nodes):
            parts.append(
                model.get_ref("labels")(features.label[node] * _LABEL_SLOTS + slot, is_train)
            )
        kind += _ties(headed, pairs)
    embedded = np.sum([part for part, _ in parts], 0)
    backprop_dropout = activate(embedded, dropout_rate(model, is_train))
    states, backprop_lstms = embedded, []
    for lstm in (layer for layer in model.layers if layer.name == "bilstm"):
        states, backprop_lstm = lstm((states, pairs.sentences), is_train)
        backprop_lstms.append(backprop_lstm)
    words = np.hstack([embedded, states])
    vectors, backprop_pairs = pair_vectors(
        model, words, pairs.group, pairs.governors, kind, is_train
    )

    def backprop(d_vectors: Floats) -> None:
        d_embedded, d_states = np.split(backprop_pairs(d_vectors), [embedded.shape[1]], 1)
        for backprop_lstm in reversed(backprop_lstms):
            d_states = backprop_lstm(d_states)
        d_embedded = backprop_dropout(d_embedded + d_states)
        for _, backprop_part in parts:
            backprop_part(d_embedded)

    return vectors, backprop


def _ties(headed: Forest, pairs: _Pairs) -> Ints:
    """How the two words of each pair stand to each other in the headed tree."""
    shape, word, other = headed.shape, pairs.group, pairs.governors
    percolated = percolate(headed)
    above = np.where(percolated == ROOT, np.arange(len(pairs)), percolated)
    phrase = shape.parent[headed.projections]
    own = phrase[word]
    ties = [
        other == above[word],
        phrase[other] == own,
        other == above[above[word]],
        above[other] == word,
        above[other] == above[word],
        phrase[other] == phrase[above[word]],
        (own >= 0) & (shape.token_start[own] <= other) & (other < shape.token_end[own]),
    ]
    return np.select(ties, list(range(_TIES - 1)), _TIES - 1)
