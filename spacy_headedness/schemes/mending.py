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
from .gaps.filling import Gap, Role, fill
from .gaps.finder import Filler, gap_finder, wh_fillers
from .gaps.traces import EXPLETIVE, EXTRAPOSED, MOVED, SHARED, Trace, filler_of, gap_of

BASIC_TRACES = (MOVED, EXTRAPOSED, EXPLETIVE, SHARED)
"""The kinds of trace that can change a basic arc."""
_JOINED = ("PP", "UCP", "SBAR")


def mend_shapes(arcs: EditableArcs) -> None:
    """Apply the rules that need only the shape of a phrase."""
    _part_clauses(arcs)
    _join_conjuncts(arcs)
    _attach_relative_clauses(arcs)
    _make_relatives_agree(arcs)
    _raise_there(arcs)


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
    for filler in wh_fillers(arcs):
        # In "what she said", the word heads its clause, and only enhanced arcs can show its gap.
        has_copula = any(x > filler.word for x in arcs.dependents(filler.word, "cop"))
        is_head = arcs.is_below(filler.clause, filler.word) and not has_copula
        if filler.word not in settled and not is_head:
            gap = gap_finder().best_gap(arcs, filler)
            if _is_news(arcs, filler, gap):
                fill(arcs, filler.word, gap)


def _is_news(arcs: EditableArcs, filler: Filler, gap: Gap) -> bool:
    """The finder picks a modifier when all else fails, and then the converter's arc may stay."""
    if gap.role is not Role.MODIFIER:
        return True
    if filler.is_adverbial:
        return gap.host != filler.clause
    noun = arcs.above(filler.clause) if arcs.role(filler.clause) == "acl" else filler.word
    return arcs.is_listed(noun, "circumstance")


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
    is_finite = arcs.has_label(*listed("tags.txt", "finite"))
    # The inner phrase follows the outer one's first word, and begins with a finite verb.
    is_nested = is_verb_phrase[:-3] & shape.is_leaf[1:-2] & is_verb_phrase[2:-1] & is_finite[3:]
    for outer in np.flatnonzero(is_nested).tolist():
        verb, inner = int(shape.token_start[outer]), arcs.head_of(outer + 2)
        is_lexical = arcs.tag[verb].startswith("VB") and not arcs.is_a(verb, "auxiliary")
        top = outer
        while shape.depth[top] and arcs.bare.node_labels[top] in ("VP", "S", "SQ"):
            top = shape.parent[top]
        may_have_gap = arcs.bare.node_labels[top] in ("SBAR", "SBARQ")
        if not (is_lexical and may_have_gap and shape.parent[outer + 2] == outer):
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
    conjunctions = np.flatnonzero(arcs.has_label("CC", "CONJP") & (shape.depth > 0))
    phrases, following = shape.parent[conjunctions], shape.end[conjunctions]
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


def _attach_relative_clauses(arcs: EditableArcs) -> None:
    """In "the shed where we keep it", the clause is inside the noun phrase, and so is relative."""
    shape = arcs.bare.shape
    is_noun_phrase = arcs.has_label("NP")
    clauses = np.flatnonzero(arcs.has_label("SBAR")[:-1] & arcs.has_label("WHADVP")[1:])
    phrases = shape.parent[clauses]
    is_inside = (phrases >= 0) & is_noun_phrase[phrases] & is_noun_phrase[phrases + 1]
    for clause in clauses[is_inside].tolist():
        word, noun = arcs.head_of(clause), arcs.head_of(shape.parent[clause] + 1)
        adverb = int(shape.token_start[clause])
        if not arcs.is_a(adverb, "relative-adverb") or arcs.relation[word] != "advcl":
            continue
        # Parsers often put a clause of time too low, so that one needs a further sign.
        is_likely = arcs.above(word) == noun or arcs.is_listed(noun, "circumstance")
        if arcs.is_finite(word) and (is_likely or arcs.word(adverb) != "when"):
            arcs.move(word, noun, "acl:relcl")


def _make_relatives_agree(arcs: EditableArcs) -> None:
    """In "the walls of the house which are red", the verb shows which noun the clause is about."""
    shape, is_wh = arcs.bare.shape, arcs.has_label("WDT", "WP")
    # The clause opens with a phrase of one wh-word, and a verb phrase comes first after it.
    is_opening = arcs.has_label("SBAR")[:-4] & is_wh[2:-2] & arcs.has_label("VP")[4:]
    openings = shape.token_start[np.flatnonzero(is_opening)]
    clauses = arcs.governor[openings]
    is_relative = (arcs.relation[clauses] == "acl:relcl") & (arcs.relation[openings] == "nsubj")
    for opening, clause in zip(
        openings[is_relative].tolist(), clauses[is_relative].tolist(), strict=True
    ):
        noun = arcs.above(clause)
        if _agrees(arcs, noun, opening) is not False:
            continue
        # The other nouns that the clause can be about are those whose phrases end before it.
        other = opening - 1
        while other > noun and arcs.role(other) == "punct":
            other -= 1
        while noun < opening and ROOT < other < opening and not arcs.is_verb(other):
            if _agrees(arcs, other, opening):
                arcs.move(clause, other)
                break
            other = arcs.above(other)


def _agrees(arcs: EditableArcs, noun: int, opening: int) -> bool | None:
    """Whether a noun has the number of the verb after a relative word. None if either has none."""
    wants_plural = arcs.is_a(opening + 1, "plural-verb")
    if not (wants_plural or arcs.is_a(opening + 1, "singular-verb")):
        return None
    if arcs.is_a(noun, "plural-noun"):
        return wants_plural
    if wants_plural and any(x < opening for x in arcs.dependents(noun, "conj")):
        return True
    return not wants_plural if arcs.is_a(noun, "singular-noun") else None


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
