"""Put prepositions and conjunctions into relations: `obl:in`, `advcl:because`, `conj:and`."""

import unicodedata
from functools import lru_cache

import numpy as np

from ...trees.arrays import Bools, Ints, Strings, intern, string_array
from .basic_arcs import NO_TOKEN, BasicArcs

# The classes of character that UD allows in this part of a relation.
_LETTERS = frozenset(["Ll", "Lm", "Lo", "Mn", "Mc", "Me"])


def marked_relations(basic: BasicArcs) -> Strings:
    """Each word's basic relation, with its marker where it has one."""
    marker = _markers(basic, basic.tokens, np.ones(len(basic.tokens), bool))
    _lend_conjunctions(basic, marker)
    return _with_markers(basic.relation.copy(), basic.relation, marker)


def inherited_relations(basic: BasicArcs, marked: Strings) -> Strings:
    """The relation of each word's first conjunct, with the word's own marker if it has one.

    In "in Rome and near Paris", *Paris* is `obl:near`.
    """
    first, is_conjunct = basic.first_conjunct, basic.is_a("conj")
    relation = _with_markers(
        marked[first], basic.relation[first], _markers(basic, first, is_conjunct)
    )
    # In "because of the fog and because it rained", the later conjunct is a clause.
    is_clause = is_conjunct & basic.is_a("obl")[first] & basic.has("mark")
    if is_clause.any():
        marker = _spelled_markers(basic, basic.is_a("mark") & is_clause[basic.above])
        relation[is_clause] = "advcl"
        _with_markers(relation, relation, marker)
    return relation


def _with_markers(unmarked: Strings, relation: Strings, marker: Strings) -> Strings:
    marked = np.flatnonzero(marker)
    unmarked[marked] = relation[marked] + ":" + marker[marked]
    return unmarked


def _markers(basic: BasicArcs, role: Ints, is_asked: Bools) -> Strings:
    """The preposition or conjunction that extends each word's relation, or an empty string.

    role: For each word, the word whose relation it is to take. That decides what may mark it.
    is_asked: The words that get an answer.
    """
    above = basic.above
    is_marker = np.zeros(len(above), bool)
    for relations, markers in basic.rules.marked:
        is_marker |= basic.is_a(markers) & basic.is_a(relations)[role][above]
    is_adverb = basic.is_listed("marking-adverb") & basic.is_a("advmod") & (basic.tokens < above)
    is_adverb &= basic.is_a("acl advcl -acl:relcl -advcl:relcl")[role][above]
    is_conjunction = is_marker & basic.is_a("mark")
    is_adverb &= ~basic.has(is_conjunction)[above]
    # In "if in doubt", the clause is marked by "if", and "in" belongs to its predicate.
    is_marker &= ~(basic.is_a("case") & basic.has(is_conjunction | is_adverb)[above])
    is_marker = (is_marker | is_adverb) & is_asked[above] & ~basic.is_listed("no-marker")
    return _spelled_markers(basic, is_marker)


def _spelled_markers(basic: BasicArcs, is_marker: Bools) -> Strings:
    """For each word, all the words that mark it, as in `out_of`. Empty where there is none."""
    is_fixed = basic.is_a("fixed") & is_marker[basic.above]
    parts = np.flatnonzero(is_marker | is_fixed)
    owners = basic.above[np.where(is_fixed, basic.above, basic.tokens)[parts]]
    words, word = intern(basic.words[parts].tolist())
    spelled = string_array([as_marker(basic.rules.spell.get(x, x)) for x in words])[word]
    order = np.flatnonzero(spelled)
    order = order[np.argsort(owners[order], kind="stable")]
    owners, spelled = owners[order], spelled[order]
    is_first = np.diff(owners, prepend=NO_TOKEN) != 0
    is_repeated = np.append(False, spelled[1:] == spelled[:-1])[: len(spelled)] & ~is_first
    spelled[~is_first] = "_" + spelled[~is_first]
    spelled[is_repeated] = ""
    marker = np.full(len(basic.tokens), "", object)
    marker[owners[is_first]] = np.add.reduceat(spelled, np.flatnonzero(is_first))
    return marker


@lru_cache(maxsize=1 << 12)
def as_marker(word: str) -> str:
    """Keep a word's letters, which alone may stand in a relation.

    >>> [as_marker(word) for word in ("and/or", "vis-à-vis", "c.", "=")]
    ['and_or', 'vis_à_vis', 'c', '']
    """
    letters = unicodedata.normalize("NFC", word)
    kept = (x if unicodedata.category(x) in _LETTERS else " " for x in letters)
    return "_".join("".join(kept).split())


def _lend_conjunctions(basic: BasicArcs, marker: Strings) -> None:
    """In "tea, milk and jam", *milk* takes the conjunction of the next conjunct that has one."""
    conjuncts = np.flatnonzero(basic.is_a("conj"))
    conjuncts = conjuncts[np.argsort(basic.governor[conjuncts], kind="stable")]
    marked = np.flatnonzero(marker[conjuncts])
    lender = np.append(conjuncts[marked], NO_TOKEN)[marked.searchsorted(np.arange(len(conjuncts)))]
    is_lent = (lender != NO_TOKEN) & (basic.governor[lender] == basic.governor[conjuncts])
    marker[conjuncts[is_lent]] = marker[lender[is_lent]]
