"""Correct a converter's basic UD arcs where the tree or its words show better ones.

A converter scores only arcs between words that are near each other in the tree, and it never sees
traces. The rules here know the labels of the Penn Treebank, and leave other trees alone.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..trees.arcs import ROOT
from ..trees.arrays import Bools
from ..trees.coordination import conjuncts
from .editing import EditableArcs
from .gaps import Role, fill, gap_model, wh_fillers
from .traces import EXPLETIVE, EXTRAPOSED, MOVED, SHARED, Trace, filler_of, gap_of

BASIC_TRACES = (MOVED, EXTRAPOSED, EXPLETIVE, SHARED)
"""The kinds of trace that can change a basic arc."""


def mend_shapes(arcs: EditableArcs) -> None:
    """Apply the rules that need only the shape of a phrase."""
    _part_clauses(arcs)
    _join_conjuncts(arcs)
    _attach_relative_clauses(arcs)
    _raise_there(arcs)


def mend_gaps(arcs: EditableArcs, traces: Sequence[Trace]) -> None:
    """Move each far word to its gap. A trace decides, and without one the gap finder does."""
    settled: set[int] = set()
    for trace in traces:
        # Of several traces of one phrase, the first gives its basic arc.
        if trace.is_silent or (word := filler_of(arcs, trace)) in settled:
            continue
        settled.add(word)
        if trace.kind == EXTRAPOSED:
            _attach_extraposed(arcs, word, trace)
        elif trace.kind == EXPLETIVE:
            _attach_true_subject(arcs, word, trace)
        elif trace.kind == MOVED:
            fill(arcs, word, gap_of(arcs, trace))
        elif (gap := gap_of(arcs, trace)).role in (Role.OBJECT, Role.CLAUSE):
            fill(arcs, word, gap) if not arcs.dependents(word, "case") else None
    for filler in wh_fillers(arcs):
        # The word heads the clause in "what she said" and "who is it". Its arc is not the gap's.
        is_head = arcs.is_below(filler.clause, filler.word)
        if filler.word in settled or (is_head and not arcs.dependents(filler.word, "cop")):
            continue
        found = gap_model().best_gap(arcs, filler)
        if found and not (filler.is_adverbial and found == (Role.MODIFIER, filler.clause)):
            fill(arcs, filler.word, found)


def _attach_extraposed(arcs: EditableArcs, word: int, trace: Trace) -> None:
    """In "a man came who sold hats", the clause belongs to *man*."""
    host, labels = arcs.host_of(trace.parent), arcs.bare.node_labels
    if arcs.above(word) == host:
        return
    label, is_in_noun = labels[trace.filler], labels[trace.parent] in ("NP", "NML", "WHNP")
    if arcs.dependents(word, "cc")[:1] and host < word and label in ("NAC", "CONJP"):
        relation = "conj"
    elif label.startswith("S") or label in ("VP", "RRC"):
        opening = labels[trace.filler + 1] if label == "SBAR" else ""
        is_relative = opening.startswith("WH") or (opening == "S" and arcs.is_finite(word))
        relation = ("acl:relcl" if is_relative else "acl") if is_in_noun else "advcl"
    elif label in ("ADJP", "ADVP"):
        relation = "amod" if is_in_noun and label == "ADJP" else "advmod"
    elif is_in_noun:
        relation = "appos" if label == "NP" and host < word else "nmod"
    else:
        relation = "obl"
    arcs.move(word, host, relation)


def _attach_true_subject(arcs: EditableArcs, word: int, trace: Trace) -> None:
    """In "it is clear that he left", the clause is the subject, and *it* only holds its place."""
    it, around = arcs.head_of(trace.parent), arcs.bare.shape.parent[trace.parent]
    if around < 0 or arcs.above(it) == ROOT or arcs.is_below(it, word):
        return
    if arcs.bare.node_labels[around] == "VP":
        relation = "ccomp"
    else:
        relation = "csubj:pass" if arcs.relation[it] == "nsubj:pass" else "csubj"
    arcs.move(it, arcs.above(it), "expl")
    if arcs.role(word) != "csubj" or arcs.above(word) != arcs.host_of(around):
        arcs.move(word, arcs.host_of(around), relation)


def _part_clauses(arcs: EditableArcs) -> None:
    """Parsers read "who I think won" like "who I have met". But *think* is no auxiliary."""
    shape, is_verb_phrase = arcs.bare.shape, _has_label(arcs, "VP")
    is_finite = _has_label(arcs, *arcs.rules.word_lists["finite"])
    # The inner phrase follows the outer one's first word, and begins with a finite verb.
    is_nested = is_verb_phrase[:-3] & shape.is_leaf[1:-2] & is_verb_phrase[2:-1] & is_finite[3:]
    for outer in np.flatnonzero(is_nested).tolist():
        verb, inner = int(shape.token_start[outer]), arcs.head_of(outer + 2)
        is_lexical = arcs.tag[verb].startswith("VB") and not arcs.is_listed(verb, "auxiliary")
        if not is_lexical or shape.parent[outer + 2] != outer:
            continue
        if arcs.above(verb) == inner:
            words = arcs.words_of(outer + 2)
            arcs.promote(verb, inner, "ccomp", [x for x in arcs.dependents(inner) if x in words])
            for word in arcs.dependents(verb, "nsubj", "aux"):
                arcs.move(word, verb, arcs.role(word))
        elif arcs.above(inner) == verb:
            arcs.move(inner, verb, "ccomp")


def _join_conjuncts(arcs: EditableArcs) -> None:
    """In "went to Rome and to Paris", the second phrase is joined to the first, not to the verb."""
    shape = arcs.bare.shape
    conjunctions = np.flatnonzero(_has_label(arcs, "CC", "CONJP") & (shape.depth > 0))
    phrases = shape.parent[conjunctions]
    phrases = phrases[_has_label(arcs, "PP", "UCP", "SBAR")[phrases] & (conjunctions > phrases + 1)]
    for phrase in np.unique(phrases).tolist():
        items, words = conjuncts(arcs.bare, phrase), arcs.words_of(phrase)
        if not items or any(len(x) > 1 or shape.is_leaf[x[0]] for x in items):
            continue
        first, *others = (arcs.head_of(item[0]) for item in items)
        for word in others:
            if arcs.above(word) not in words and arcs.role(first) not in ("case", "mark"):
                arcs.move(word, first, "conj")


def _attach_relative_clauses(arcs: EditableArcs) -> None:
    """In "the shed where we keep it", the clause is inside the noun phrase, and so is relative."""
    shape = arcs.bare.shape
    is_noun_phrase = _has_label(arcs, "NP")
    clauses = np.flatnonzero(_has_label(arcs, "SBAR")[:-1] & _has_label(arcs, "WHADVP")[1:])
    phrases = shape.parent[clauses]
    is_inside = (phrases >= 0) & is_noun_phrase[phrases] & is_noun_phrase[phrases + 1]
    for clause in clauses[is_inside].tolist():
        word, noun = arcs.head_of(clause), arcs.head_of(shape.parent[clause] + 1)
        opens = arcs.is_listed(shape.token_start[clause], "relative-adverb")
        if opens and arcs.relation[word] == "advcl" and arcs.is_finite(word):
            arcs.move(word, noun, "acl:relcl")


def _raise_there(arcs: EditableArcs) -> None:
    """In "there seems to be a problem", *be* means "exist", and is no copula."""
    for there in np.flatnonzero(_has_label(arcs, "EX")[arcs.bare.shape.leaves]).tolist():
        if arcs.role(there) != "expl":
            continue
        for above, word in _infinitives_below(arcs, arcs.above(there)):
            if (copulas := arcs.dependents(word, "cop")) and arcs.is_noun(word):
                verb = copulas[-1]
                node = arcs.bare.shape.leaves[word]
                while arcs.bare.shape.token_start[arcs.bare.shape.parent[node]] > verb:
                    node = arcs.bare.shape.parent[node]
                own = [x for x in arcs.dependents(word) if x in arcs.words_of(node)]
                arcs.promote(verb, word, "nsubj", own)
                for other in arcs.dependents(verb, "nmod"):
                    arcs.move(other, verb, "obl")
                word = verb
            elif arcs.word(word) in ("be", "been"):
                for noun in arcs.dependents(word, "obj", "xcomp")[:1]:
                    arcs.move(noun, word, "nsubj" if arcs.is_noun(noun) else None)
            arcs.move(word, above, "xcomp")


def _infinitives_below(arcs: EditableArcs, verb: int) -> Iterator[tuple[int, int]]:
    """The chain of infinitives that a verb leads, each with the word above it."""
    while not any(
        arcs.is_noun(x) and not arcs.dependents(x, "cop") for x in arcs.dependents(verb, "nsubj")
    ):
        clauses = arcs.dependents(verb, "xcomp", "csubj", "ccomp", "nsubj", "advcl", "obj")
        marked = [
            x
            for x in clauses
            if x > verb and any(arcs.tag[y] == "TO" for y in arcs.dependents(x, "mark"))
        ]
        if not marked:
            return
        yield verb, marked[0]
        verb = marked[0]


def _has_label(arcs: EditableArcs, *labels: str) -> Bools:
    return arcs.bare.where_label(labels.__contains__)
