"""The default converter: each non-head child picks a sibling to govern it, and a relation."""

import numpy as np
from thinc.api import Model

from ..treebanks.gold import Gold
from ..trees.arcs import ROOT, ROOT_RELATION, Arcs
from ..trees.arrays import Floats, Groups, Ints, follow, ranges
from ..trees.forest import Forest
from ..trees.shape import Families
from .encoder import BLOCK_ROWS, sibling_encoder
from .layers import (
    CPU,
    AnyModel,
    Backprop,
    choice_loss,
    dense,
    no_backprop,
    pair_vectors,
    table,
)
from .lexicon import Features, extend_lexicon, new_lexicon
from .relations import learn_relations, relation_output

# Beyond this many siblings only the head child is a candidate, which keeps the work linear.
_REACH = 12


def build_sibling_arcs(width: int = 80, depth: int = 2, max_words: int = 8000) -> Model:  # type: ignore[type-arg]
    """Attach the children of each phrase to each other, below its head child."""
    recipe = {"@architectures": "spacy_headedness.SiblingArcs.v1", **locals()}
    refs = {
        "encoder": sibling_encoder(width, depth, context=True, reads_heads=True),
        "roles": dense(width, 2 * width),
        "kinds": table(width, 2 * _REACH + 1),
        "score": dense(width, 1),
        "relations": relation_output(width),
    }
    return Model(
        "sibling_arcs",
        _forward,
        init=_init,
        layers=list(refs.values()),
        refs=dict(refs),
        attrs={"recipe": recipe, "learn": _learn, "lexicon": new_lexicon(), "dropout_rate": 0.0},
        ops=CPU,
    )


class Candidates(Groups):
    """One group a non-head child, one row a sibling that may govern it, the head first.

    Children are named by their row in the families.
    """

    def __init__(self, headed: Forest, families: Families):
        self.families = families
        is_head = headed.is_head[families.children]
        self.dependents = np.flatnonzero(~is_head)
        phrase = families.group[self.dependents]
        head = np.flatnonzero(is_head)[phrase]
        low = np.maximum(families.starts[phrase], self.dependents - _REACH)
        high = np.minimum((families.starts + families.sizes)[phrase], self.dependents + _REACH + 1)
        # The slot before the window is for the head, wherever that stands.
        window = Groups(high - low + 1)
        governors = ranges(low - 1, window.sizes)
        keep = (governors != self.dependents[window.group]) & (governors != head[window.group])
        governors[window.starts], keep[window.starts] = head, True
        self.governors = governors[keep]
        super().__init__(window.sum(keep.astype(np.intp)))


def choose_governors(candidates: Candidates, scores: Floats, children: int) -> Ints:
    """Pick each child's best row, and open every cycle where that costs least."""
    chosen = candidates.argmax(scores)
    above = np.arange(children)
    above[candidates.dependents] = candidates.governors[chosen]
    reached = follow(above)
    on_cycle = np.unique(reached[above[reached] != reached])
    members = np.searchsorted(candidates.dependents, on_cycle)
    regret = scores[chosen[members]] - scores[candidates.starts[members]]
    opened: set[int] = set()
    for member in members[np.argsort(regret, kind="stable")].tolist():
        child = int(candidates.dependents[member])
        if child not in opened:
            chosen[member] = candidates.starts[member]
        while child not in opened:
            opened.add(child)
            child = int(above[child])
    return chosen


def _init(model: AnyModel, X: Gold, Y: None = None) -> None:
    extend_lexicon(model.attrs["lexicon"], X.bare, model.attrs["recipe"]["max_words"])
    model.get_ref("encoder").initialize(model.attrs["lexicon"])
    if X.arcs is not None:
        model.get_ref("relations").initialize(X.arcs.relation)


def _forward(model: AnyModel, headed: Forest, is_train: bool) -> tuple[Arcs, Backprop]:
    tokens = len(headed.shape.leaves)
    arcs = Arcs(np.full(tokens, ROOT), np.full(tokens, ROOT_RELATION, object))
    features = Features(headed, model.attrs["lexicon"], is_train=False)
    for families in headed.shape.branching.blocks(BLOCK_ROWS):
        candidates, children = Candidates(headed, families), families.children
        pairs = _encode_pairs(model, features, candidates)[0]
        scores = model.get_ref("score").predict(pairs)[:, 0]
        chosen = choose_governors(candidates, scores, len(children))
        head_token = headed.head_token[children]
        dependents = head_token[candidates.dependents]
        arcs.governor[dependents] = head_token[candidates.governors[chosen]]
        arcs.relation[dependents] = model.get_ref("relations").predict(pairs.take(chosen, 0))
    return arcs, no_backprop


def _encode_pairs(
    model: AnyModel, features: Features, candidates: Candidates
) -> tuple[Floats, Backprop]:
    inputs, is_train = (features, candidates.families, features.bare), features.is_train
    vectors, backprop_encoder = model.get_ref("encoder")(inputs, is_train)
    dependents, governors = candidates.dependents[candidates.group], candidates.governors
    distance = np.clip(governors - dependents, -_REACH, _REACH) + _REACH
    pairs, backprop_pairs = pair_vectors(model, vectors, dependents, governors, distance, is_train)
    return pairs, lambda d_pairs: backprop_encoder(backprop_pairs(d_pairs))


def _learn(model: AnyModel, gold: Gold) -> float:
    assert gold.arcs is not None
    headed = gold.trees
    shape, candidates = headed.shape, Candidates(headed, headed.shape.branching)
    children = shape.branching.children
    tokens = headed.head_token[children[candidates.dependents]]
    wanted, siblings = gold.arcs.governor[tokens][candidates.group], children[candidates.governors]
    holds = (shape.token_start[siblings] <= wanted) & (wanted < shape.token_end[siblings])
    # A child governed from outside its phrase teaches no attachment, only a relation.
    answers = candidates.argmax(holds)
    features = Features(headed, model.attrs["lexicon"], is_train=True)
    pairs, backprop = _encode_pairs(model, features, candidates)
    scores, backprop_score = model.get_ref("score").begin_update(pairs)
    weight = holds[answers].astype(np.float32)
    loss, d_scores = choice_loss(scores[:, 0], candidates, answers, weight)
    d_pairs = backprop_score(d_scores[:, None])
    relation_loss, d_answers = learn_relations(
        model.get_ref("relations"), pairs[answers], gold.arcs.relation[tokens]
    )
    d_pairs[answers] += d_answers
    backprop(d_pairs)
    return (loss + relation_loss) / len(candidates)
