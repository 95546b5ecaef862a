"""Enhanced UD, worked out from a batch's basic arcs and its trees. There are no empty nodes.

The guidelines are at https://universaldependencies.org/u/overview/enhanced-syntax.html.
"""

from dataclasses import replace

import numpy as np

from ...errors import HeadednessError, option
from ...trees.annotated_forest import AnnotatedForest
from ...trees.arcs import Arcs, EnhancedArcs
from ...trees.forest import Forest
from ..editing import EditableArcs
from ..scheme import english_rules
from .basic_arcs import BasicArcs
from .far_words import controllers, far_arcs, read_enhanced_traces
from .markers import inherited_relations, marked_relations
from .modifying_clauses import understood_subjects
from .relative_clauses import REFERENCE, relative_words, with_antecedents
from .sharing import implied_subjects, inherited_arcs, shared_dependents


def enhance(
    bare: Forest, arcs: Arcs, trees: Forest | None = None, *, with_markers: bool = True
) -> EnhancedArcs:
    """All arcs of the enhanced graphs, sorted by dependent and then by governor.

    trees: The trees as they came, if they may have traces.
    with_markers: Whether relations name their preposition or conjunction, as in `obl:in`.
    """
    if arcs.enhancement is None:
        raise not_ud_error()
    rules = english_rules(arcs.enhancement)
    basic = BasicArcs(bare, arcs, rules)
    bare, traces = read_enhanced_traces(bare, trees)
    edited = EditableArcs(bare, arcs, rules)
    relatives = relative_words(basic)
    far = far_arcs(basic, edited, relatives, traces)
    if edited.changed:
        basic = BasicArcs(basic.bare, replace(arcs, relation=edited.relation), rules)
    relation = marked_relations(basic) if with_markers else basic.relation
    graph = EnhancedArcs.join(
        EnhancedArcs(basic.tokens, basic.governor, relation),
        far,
        implied_subjects(
            basic, far, understood_subjects(basic, edited) | controllers(edited, traces)
        ),
    )
    # A single sentence often has no use for these rules, which cost as much as for fifty.
    has_conjuncts = basic.is_a("conj").any()
    if has_conjuncts:
        graph = EnhancedArcs.join(graph, shared_dependents(basic, relation))
    if len(relatives[0]):
        graph = with_antecedents(basic, graph, *relatives)
    if has_conjuncts:
        names = (
            inherited_relations(basic, relation) if with_markers else relation[basic.first_conjunct]
        )
        graph = EnhancedArcs.join(graph, inherited_arcs(basic, graph, names))
    # Where two rules join the same words, the earlier names the relation. A `ref` comes on top.
    pairs = graph.dependent * (len(basic.tokens) + 1) + graph.governor
    keys = 2 * pairs + (graph.relation == REFERENCE)
    graph = graph.select(np.unique(keys, return_index=True)[1])
    return graph.select(graph.dependent != graph.governor)


def enhanced_arcs(annotated: AnnotatedForest) -> EnhancedArcs:
    """Work out the enhanced arcs when they are first read, and keep them with the trees."""
    return annotated.remember(
        enhance, lambda: enhance(annotated.bare, annotated.arcs, annotated.forest)
    )


def not_ud_error() -> HeadednessError:
    return HeadednessError(
        "Enhanced dependencies need the learned relations of Universal Dependencies. Use the "
        f"finder en_ud, or give {option('scheme', 'ud')} to another finder that has learned UD."
    )
