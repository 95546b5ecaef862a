"""Run a finder over the trees of a batch of Docs, and put its answers on them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Doc

from ...finders.finder import Analysis, Finder
from ...trees.anchors import anchor_traits
from ...trees.arrays import Ints
from ...trees.forest import Forest
from ...trees.shape import Shape
from ..benepar.bridge import parses_from_benepar
from .attaching import store
from .records import BENEPAR_KEY, Parse, read_aligned, with_trees
from .snapshot import find_snapshot
from .tags import fill_placeholders


class Prediction(NamedTuple):
    """What a finder makes of one Doc."""

    parses: list[Parse]
    traits: Ints
    """The anchor rule's rows. They cost far less for a batch than for each Doc."""
    forest: Forest | None
    """The trees of a Doc that came alone, so that they need not be read from their brackets."""


def find_heads_in(
    docs: Sequence[Doc], finder: Finder, warnings_given: set[str], *, keep_marks: bool
) -> list[Prediction | None]:
    """Find the heads and arcs of all sentences in one batch. A Doc without trees gets None."""
    given = list(map(_given_trees, docs))
    asked = [
        (doc, x)
        for doc, (parses, _) in zip(docs, given, strict=True)
        for x in parses or ()
        if x.tree
    ]
    at_hand = given[0][1] if len(docs) == 1 else None
    aligned, forest = read_aligned([parse for _, parse in asked], at_hand)

    def get_tags() -> list[str]:
        pairs = zip(asked, aligned, strict=True)
        return [doc[i].tag_ for (doc, _), parse in pairs for i in parse.leaf_tokens]

    analysis = Analysis(fill_placeholders(forest, get_tags), finder, keep_marks=keep_marks)
    headed = iter(_with_answers([parse for parse in aligned if parse.tree], analysis))
    analysis.mismatches().warn(finder, warnings_given)
    answers = (next(headed) if parse.tree else parse for parse in aligned)
    traits, first_word = anchor_traits(analysis.bare, analysis.arcs), 0
    # A new shape has none of the arrays that the finder worked out, and so is small.
    trees = analysis.trees
    alone = replace(trees, shape=Shape(trees.shape.depth)) if len(docs) == 1 else None

    predictions: list[Prediction | None] = []
    for old, _ in given:
        parses = [next(answers) if parse.tree else parse for parse in old or ()]
        words = sum(parse.word_count for parse in parses if parse.tree)
        # A copy, so that a Doc does not keep its batch's rows alive.
        own = traits[first_word : first_word + words].copy()
        first_word += words
        predictions.append(None if old is None else Prediction(parses, own, alone))
    return predictions


def store_predictions(predictions: Sequence[tuple[Doc, Prediction]]) -> None:
    """Each Doc learns which one follows it, so that the batch's clauses can be found together."""
    snapshot = None
    for doc, prediction in predictions:
        if snapshot is not None:
            snapshot.precede(doc)
        snapshot = store(doc, prediction.parses)
        snapshot.traits, snapshot.forest = prediction.traits, prediction.forest


def _given_trees(doc: Doc) -> tuple[Sequence[Parse] | None, Forest | None]:
    """The Doc's parses if it has any, and their forest if that need not be read."""
    if BENEPAR_KEY in doc.user_data:
        return parses_from_benepar(doc), None
    snapshot = find_snapshot(doc, 0, len(doc))
    return (None, None) if snapshot is None else (snapshot.parses, snapshot.forest)


def _with_answers(parses: Sequence[Parse], analysis: Analysis) -> list[Parse]:
    arcs = None if analysis.arcs is None else (analysis.bare, analysis.arcs)
    return with_trees(
        parses, analysis.trees, arcs, analysis.confidences if analysis.calibration else None
    )
