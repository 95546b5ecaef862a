"""Give a noun the role that its relative word has."""

import numpy as np

from ...trees.arcs import EnhancedArcs
from ...trees.arrays import Bools, Ints, follow
from .basic_arcs import NO_TOKEN, BasicArcs

REFERENCE = "ref"
_AS_CLAUSE = {"nsubj": "csubj", "obj": "ccomp", "advmod": "advcl"}
_AS_NOUN = {"advmod": "obl"}
"""What the relation of a relative word becomes, by the kind of its antecedent."""


def with_antecedents(
    basic: BasicArcs, graph: EnhancedArcs, words: Ints, clauses: Ints
) -> EnhancedArcs:
    """In "the boy who lived", *boy* takes over each arc of *who*, and governs it by `ref`."""
    antecedent = np.full(len(basic.tokens), NO_TOKEN)
    antecedent[words] = basic.governor[basic.first_conjunct[clauses]]
    references = EnhancedArcs(words, antecedent[words], np.full(len(words), REFERENCE, object))

    # In "chairman, which he still is", the word is the predicate, and its subject moves instead.
    is_predicate = (antecedent != NO_TOKEN) & _is_relative_clause(basic)
    is_subject = basic.is_a("nsubj csubj")[graph.dependent] & is_predicate[graph.governor]
    governor = np.where(is_subject, antecedent[graph.governor], graph.governor)
    graph = graph._replace(governor=governor)

    is_moved = ((antecedent != NO_TOKEN) & ~is_predicate)[graph.dependent]
    moved = graph.select(is_moved)
    # The word stands for a clause in "they left, which is sad", but not in "it is I who left".
    is_whole_clause = (basic.has("advcl:relcl") & ~basic.has("expl")) | basic.is_verb
    nouns = antecedent[moved.dependent]
    for row, is_whole in enumerate(is_whole_clause[nouns].tolist()):
        main, colon, rest = moved.relation[row].partition(":")
        moved.relation[row] = (_AS_CLAUSE if is_whole else _AS_NOUN).get(main, main) + colon + rest

    return EnhancedArcs.join(graph.select(~is_moved), references, moved._replace(dependent=nouns))


def relative_words(basic: BasicArcs) -> tuple[Ints, Ints]:
    """The first relative word of each relative clause that has one, and that clause's head."""
    tokens, is_clause = basic.tokens, _is_relative_clause(basic)
    # A clause before the verb keeps its own wh-word, as in "a day, when asked, he forgot".
    is_aside = basic.is_a("advcl parataxis") & (tokens < basic.above)
    clause = follow(np.where(is_clause | is_aside, tokens, basic.above))
    antecedent = basic.above[basic.first_conjunct[clause]]
    is_relative = basic.is_listed("relative") & ~basic.is_a("mark det fixed reparandum")
    is_relative &= is_clause[clause] & (antecedent < tokens) & (tokens <= clause)
    is_relative &= ~basic.is_listed("free-relative")[antecedent]
    words = np.flatnonzero(is_relative)
    clauses, first = np.unique(clause[words], return_index=True)
    return words[first], clauses


def _is_relative_clause(basic: BasicArcs) -> Bools:
    return basic.is_a("acl:relcl advcl:relcl")[basic.first_conjunct]
