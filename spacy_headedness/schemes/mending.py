"""Correct a converter's basic UD arcs where the tree or its words show better ones.

A converter scores only arcs between words that are near each other in the tree, and it never sees
traces. The rules here know the labels of the Penn Treebank, and leave other trees alone.
"""

from collections.abc import Sequence

import numpy as np

from ..trees.arcs import ROOT
from ..trees.arrays import sums_before
from ..trees.coordination import conjuncts
from ..trees.table_files import listed
from .editing import EditableArcs
from .gaps.antecedents import attach_relative_clauses
from .gaps.filling import Role, fill
from .gaps.finder import (
    MAY_HAVE_OBJECT,
    Filler,
    gap_finder,
    gap_of_adverb,
    is_circumstance,
    is_stranded,
    open_end,
    wh_phrases,
)
from .gaps.traces import EXPLETIVE, EXTRAPOSED, MOVED, SHARED, Trace, filler_of, gap_of

BASIC_TRACES = (MOVED, EXTRAPOSED, EXPLETIVE, SHARED)
"""The kinds of trace that can change a basic arc."""
_JOINED = ("PP", "UCP", "SBAR")


def mend_shapes(arcs: EditableArcs) -> None:
    """Apply the rules that need only the shape of a phrase."""
    _part_clauses(arcs)
    _join_conjuncts(arcs)
    attach_relative_clauses(arcs)
    _raise_there(arcs)
    _attach_inverted_subjects(arcs)
    _attach_late_objects(arcs)


def mend_gaps(arcs: EditableArcs, traces: Sequence[Trace]) -> None:
    """Move each far word to its gap. A trace decides, and without one the gap finder does."""
    settled: set[int] = set()
    for trace in traces:
        # Of several traces of one phrase, the first gives its basic arc.
        if trace.is_silent:
            _attach_silent_relative(arcs, trace.filler)
        elif (word := filler_of(arcs, trace)) not in settled:
            settled.add(word)
            _FOLLOW[trace.kind](arcs, word, trace)
    nouns, adverbs = wh_phrases(arcs)
    for filler in nouns:
        if filler.word not in settled and _may_move(arcs, filler):
            gap = gap_finder().best_gap(arcs, filler)
            # The finder picks a modifier when all else fails. Then the converter's arc may stay.
            if gap.role is not Role.MODIFIER or is_circumstance(arcs, filler):
                fill(arcs, filler.word, gap)
    for filler in adverbs:
        if (
            filler.word not in settled
            and (gap := gap_of_adverb(arcs, filler)).host != filler.clause
        ):
            fill(arcs, filler.word, gap)


def _may_move(arcs: EditableArcs, filler: Filler) -> bool:
    """Whether the gap finder could change a word's basic arc."""
    word, clause = filler
    if arcs.is_below(clause, word):
        # In "what she said", the word heads its clause, and only an enhanced arc can show its gap.
        # In "what is it about" it does so too, and may take a preposition.
        has_copula = any(x > word for x in arcs.dependents(word, "cop"))
        return has_copula and bool(arcs.among(arcs.rest_of_sentence(word), "preposition"))
    if (arcs.above(word), arcs.role(word)) != (clause, "obj") or is_circumstance(arcs, filler):
        return True
    # Most words have a fitting role already, and their clause has no other place for them.
    end = arcs.words_of(arcs.bare.projections[clause]).stop
    return (
        bool(arcs.dependents(clause, "xcomp", "ccomp", "advcl"))
        or any(arcs.is_a(x, "date") for x in arcs.dependents(clause, "nsubj"))
        or any(is_stranded(arcs, x) for x in arcs.among(range(clause, end), "preposition"))
    )


def _attach_silent_relative(arcs: EditableArcs, clause: int) -> None:
    """In "the news we heard", a silent wh-word shows that the clause is relative."""
    phrase, word = int(arcs.bare.shape.parent[clause]), arcs.head_of(clause)
    if phrase >= 0 and arcs.bare.node_labels[phrase] == "NP" and arcs.is_finite(word):
        noun = arcs.above(word) if arcs.role(word) == "acl" else arcs.head_of(phrase + 1)
        arcs.move(word, noun, "acl:relcl")


def _attach_moved(arcs: EditableArcs, word: int, trace: Trace) -> None:
    is_subject = "-SBJ" in trace.label and arcs.role(word) == "nsubj"
    if is_subject and arcs.above(word) == arcs.head_of(trace.parent):
        return
    gap = gap_of(arcs, trace)
    # A predicate heads its copula, and so has no arc to it.
    is_verb = arcs.is_verb(gap.host) and not arcs.is_a(gap.host, "auxiliary")
    if gap.role is not Role.PREDICATE or is_verb:
        fill(arcs, word, gap)


def _attach_shared(arcs: EditableArcs, word: int, trace: Trace) -> None:
    """The first verb takes what conjuncts share. A noun stays with a preposition that it has."""
    gap = gap_of(arcs, trace)
    is_complement = gap.role in (Role.OBJECT, Role.CLAUSE) and arcs.is_verb(gap.host)
    if is_complement and not arcs.dependents(word, "case"):
        fill(arcs, word, gap)


def _attach_extraposed(arcs: EditableArcs, word: int, trace: Trace) -> None:
    """In "a man came who sold hats", the clause belongs to *man*."""
    host, labels = arcs.host_of(trace.parent), arcs.bare.node_labels
    if arcs.above(word) == host:
        return
    label, is_in_noun = labels[trace.filler], labels[trace.parent] in ("NP", "NML", "WHNP")
    if arcs.dependents(word, "cc")[:1] and host < word and label in ("NAC", "CONJP"):
        relation = "conj"
    elif label.startswith("S") or label in ("VP", "RRC") or arcs.dependents(word, "mark"):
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
    if around < 0 or arcs.word(it) != "it" or arcs.above(it) == ROOT or arcs.is_below(it, word):
        return
    host = arcs.host_of(around)
    if host == it or arcs.bare.node_labels[around] == "VP":
        arcs.move(word, arcs.above(it), "ccomp")
    else:
        arcs.move(word, host, "csubj:pass" if arcs.is_passive(host) else "csubj")
    arcs.move(it, arcs.above(it), "expl")


_FOLLOW = {
    MOVED: _attach_moved,
    SHARED: _attach_shared,
    EXTRAPOSED: _attach_extraposed,
    EXPLETIVE: _attach_true_subject,
}


def _part_clauses(arcs: EditableArcs) -> None:
    """Parsers read "who I think won" like "who I have met". But *think* is no auxiliary."""
    shape, is_verb_phrase = arcs.bare.shape, arcs.has_label("VP")
    outers = np.flatnonzero(is_verb_phrase[:-1] & shape.is_leaf[1:])
    inners = arcs.past_marks(outers + 2)
    # The inner phrase follows the outer one's first word, and begins with a finite verb.
    is_nested = is_verb_phrase[inners] & (shape.parent[inners] == outers)
    is_nested &= arcs.has_label(*listed("tags.txt", "finite"))[arcs.past_marks(inners + 1)]
    for outer, phrase in zip(outers[is_nested].tolist(), inners[is_nested].tolist(), strict=True):
        verb, inner = int(shape.token_start[outer]), arcs.head_of(phrase)
        is_lexical = arcs.tag[verb].startswith("VB") and not arcs.is_a(verb, "auxiliary")
        top = outer
        while shape.depth[top] and arcs.bare.node_labels[top] in ("VP", "S", "SQ"):
            top = shape.parent[top]
        may_have_gap = arcs.bare.node_labels[top] in ("SBAR", "SBARQ")
        if not (is_lexical and may_have_gap):
            continue
        if arcs.above(verb) == inner:
            words = arcs.words_of(phrase)
            arcs.promote(verb, inner, "ccomp", [x for x in arcs.dependents(inner) if x in words])
            for word in arcs.dependents(verb, "nsubj", "aux"):
                arcs.move(word, verb, arcs.role(word))
        elif arcs.above(inner) == verb:
            arcs.move(inner, verb, "ccomp")


def _join_conjuncts(arcs: EditableArcs) -> None:
    """In "went to Rome and to Paris", the second phrase is joined to the first, not to the verb."""
    shape = arcs.bare.shape
    conjunctions = np.flatnonzero(arcs.has_label("CC", "CONJP") & (shape.depth > 0))
    phrases, following = shape.parent[conjunctions], arcs.past_marks(shape.end[conjunctions])
    is_between = (conjunctions > phrases + 1) & (following < shape.end[phrases])
    phrases, following = phrases[is_between], following[is_between]
    above = arcs.governor[arcs.bare.head_token[following]]
    is_outside = (above < shape.token_start[phrases]) | (above >= shape.token_end[phrases])
    phrases = phrases[is_outside & arcs.has_label(*_JOINED)[phrases]]
    for phrase in np.unique(phrases).tolist():
        items, words = conjuncts(arcs.bare, phrase), arcs.words_of(phrase)
        if not items or any(len(x) > 1 or shape.is_leaf[x[0]] for x in items):
            continue
        first, *others = (arcs.head_of(item[0]) for item in items)
        for word in others:
            if arcs.above(word) not in words and arcs.role(first) not in ("case", "mark"):
                arcs.move(word, first, "conj")


def _attach_inverted_subjects(arcs: EditableArcs) -> None:
    """In "who was Ann married to", the subject is the noun phrase after the auxiliary."""
    shape = arcs.bare.shape
    clauses = np.flatnonzero(arcs.has_label("SQ")[:-1] & shape.is_leaf[1:])
    nouns = arcs.past_marks(clauses + 2)
    is_inverted = arcs.has_label("NP")[nouns] & (shape.parent[nouns] == clauses)
    for clause, noun in zip(
        clauses[is_inverted].tolist(), nouns[is_inverted].tolist(), strict=True
    ):
        helper, subject = int(shape.token_start[clause]), arcs.head_of(noun)
        verb = arcs.above(helper)
        if arcs.role(helper) == "aux" and verb > subject and arcs.role(subject) != "nsubj":
            for word in arcs.dependents(verb, "nsubj"):
                if word < helper:
                    arcs.move(subject, verb, arcs.relation[word])
                    arcs.move(word, verb, "obj")


def _attach_late_objects(arcs: EditableArcs) -> None:
    """In "bought, and later sold, the farm", a mark parts the object from the verbs it serves."""
    shape = arcs.bare.shape
    nouns = np.unique(arcs.past_marks(np.flatnonzero(arcs.has_label(",", ":")) + 1))
    nouns = nouns[arcs.has_label("NP")[nouns]]
    nouns = nouns[
        arcs.has_label("VP", "ADJP", "PP")[shape.parent[nouns]] & (shape.depth[nouns] > 0)
    ]
    conjunctions = np.flatnonzero(arcs.has_label("CC"))
    firsts = np.append(conjunctions, len(shape))[conjunctions.searchsorted(shape.parent[nouns])]
    for noun, first in zip(nouns[firsts < nouns].tolist(), firsts[firsts < nouns], strict=True):
        word, ends = arcs.head_of(noun), shape.token_start[[first, noun]].tolist()
        gaps = [open_end(arcs, arcs.word_before(end), MAY_HAVE_OBJECT) for end in ends]
        if gaps[0] and gaps[1] and not arcs.dependents(word, "case", "cc", "cop"):
            fill(arcs, word, gaps[1])


def _raise_there(arcs: EditableArcs) -> None:
    """In "there seems to be a problem", *be* means "exist", and is no copula."""
    shape = arcs.bare.shape
    nodes = np.flatnonzero(arcs.has_label("EX"))
    # Only a clause with *to* in it needs a closer look.
    count, clauses = sums_before(arcs.has_label("TO")), shape.parent[shape.parent[nodes]]
    for there in shape.token_start[nodes[count[shape.end[clauses]] > count[nodes]]].tolist():
        verb = arcs.above(there)
        while arcs.role(there) == "expl" and (word := _infinitive_below(arcs, verb)) != ROOT:
            if arcs.dependents(word, "cop") and arcs.is_a(word, "nominal"):
                word = _promote_copula(arcs, word)
            elif arcs.is_a(word, "auxiliary") and not arcs.dependents(word, "nsubj"):
                nouns = [x for x in arcs.dependents(word, "obj", "xcomp") if not arcs.is_verb(x)]
                for noun in nouns[:1]:
                    arcs.move(noun, word, "nsubj")
            arcs.move(word, verb, "xcomp")
            verb = word


def _infinitive_below(arcs: EditableArcs, verb: int) -> int:
    """The infinitive that follows a verb whose subject is still to come, or else `ROOT`."""
    for word in arcs.dependents(verb, "xcomp", "csubj", "ccomp", "nsubj", "advcl", "obj"):
        if word > verb and any(arcs.tag[x] == "TO" for x in arcs.dependents(word, "mark")):
            return word
        if arcs.role(word) != "advcl":
            break
    return ROOT


def _promote_copula(arcs: EditableArcs, noun: int) -> int:
    """Make a noun the subject of its copula, which takes all that is outside the noun's phrase."""
    shape, verb = arcs.bare.shape, arcs.dependents(noun, "cop")[-1]
    node = shape.leaves[noun]
    while shape.depth[node] and shape.token_start[shape.parent[node]] > verb:
        node = shape.parent[node]
    arcs.promote(
        verb, noun, "nsubj", [x for x in arcs.dependents(noun) if x in arcs.words_of(node)]
    )
    for word in arcs.dependents(verb, "nmod"):
        arcs.move(word, verb, "obl")
    return verb
