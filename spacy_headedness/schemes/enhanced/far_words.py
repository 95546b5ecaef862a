"""The roles of far words that basic arcs cannot hold, since a word has only one governor there.

In "the book I read", *book* heads the clause and is its object too. In "applied for and won a
grant", *grant* belongs to both verbs.
"""

from collections.abc import Container, Iterator, Sequence

import numpy as np

from ...trees.annotated_forest import AnnotatedForest
from ...trees.arcs import ROOT, EnhancedArcs
from ...trees.arrays import Ints, string_array
from ...trees.bare import hidden_nodes
from ...trees.binarization import expand_unary
from ...trees.forest import Forest
from ...trees.table_files import listed
from ..editing import CUES, EditableArcs
from ..gaps.filling import Gap, Role, arc_of, make_room
from ..gaps.finder import (
    LIKELY_OBJECT,
    MAY_HAVE_OBJECT,
    SURE_OF_OBJECT,
    Filler,
    gap_finder,
    gap_of_adverb,
    open_end,
    wh_phrases,
)
from ..gaps.traces import CONTROLLED, MOVED, SHARED, Trace, filler_of, gap_of, read_traces
from .basic_arcs import BasicArcs
from .markers import as_marker
from .modifying_clauses import infinitive_gaps


def read_enhanced_traces(bare: Forest, trees: Forest | None) -> tuple[Forest, list[Trace]]:
    """The traces that bear on enhanced arcs, with the bare trees whose nodes they name."""
    if trees is None:
        return bare, []
    expanded = expand_unary(trees)
    if len(expanded.shape) == len(bare.shape):
        return bare, []
    kept = np.flatnonzero(~hidden_nodes(expanded))
    if len(kept) != len(bare.shape):
        bare = AnnotatedForest(expanded).bare
    return bare, read_traces(expanded, kept, (MOVED, SHARED, CONTROLLED))


def controllers(arcs: EditableArcs, traces: Sequence[Trace]) -> dict[int, int]:
    """For each predicate whose silent subject a trace names, the head of that subject."""
    found = {}
    for trace in traces:
        is_subject = trace.kind == CONTROLLED and arcs.bare.node_labels[trace.parent] == "S"
        if (
            is_subject
            and not trace.is_silent
            and arcs.role(word := filler_of(arcs, trace)) != "expl"
        ):
            found[arcs.host_of(trace.parent)] = word
    return found


def far_arcs(
    basic: BasicArcs, arcs: EditableArcs, relatives: tuple[Ints, Ints], traces: Sequence[Trace]
) -> EnhancedArcs:
    """Give each far word its further roles. A word that was taken for an object may be relabelled.

    relatives: The relative words, and the heads of their clauses.
    """
    gaps = [(filler_of(arcs, x), gap_of(arcs, x)) for x in traces if x.kind != CONTROLLED]
    stated = {word for word, _ in gaps}
    gaps += _gaps_of_nouns(basic, arcs, relatives[1], stated)
    for word, _ in wh_phrases(arcs)[0]:
        if word not in stated and arcs.role(word) in ("obj", "obl"):
            gaps += _gaps_of_conjuncts(arcs, word, arcs.above(word))
    for conjunct in np.flatnonzero(basic.is_a("conj") & (basic.has("cc") | basic.is_verb)).tolist():
        gaps += [x for x in _shared_object(arcs, conjunct) if x[0] not in stated]
    gaps += [x for x in infinitive_gaps(basic, arcs) if x[0] not in stated]

    rows = [(word, *arc) for word, gap in gaps if (arc := _further_arc(arcs, word, gap))]
    words, governors, relations = zip(*rows, strict=True) if rows else ((), (), ())
    return EnhancedArcs(
        np.array(words, np.intp), np.array(governors, np.intp), string_array(relations)
    )


def _further_arc(arcs: EditableArcs, word: int, gap: Gap) -> tuple[int, str] | None:
    """The governor and the marked relation of a word in a gap, unless they add nothing."""
    if word in (ROOT, gap.host):
        return None
    governor, relation = arc_of(arcs, word, gap)
    markers = [gap.host] if gap.role is Role.PREPOSITION else []
    if governor in (word, arcs.above(word)):
        return None
    if arcs.is_below(governor, word):
        # Such an arc closes a cycle, which UD allows only through a relative clause.
        clause = next(x for x in arcs.dependents(word) if arcs.is_below(governor, x))
        is_relative = arcs.role(clause) == "acl" or arcs.relation[clause] == "advcl:relcl"
        if not is_relative or relation not in arcs.rules.gap:
            return None
    elif gap.role is Role.MODIFIER and relation in ("obl", "nmod"):
        markers = arcs.dependents(word, "case")[:1]
    make_room(arcs, word, governor, relation)
    markers += [x for marker in markers for x in arcs.dependents(marker, "fixed")]
    spelled = as_marker(" ".join(arcs.rules.spell.get(x, x) for x in map(arcs.word, markers)))
    return governor, f"{relation}:{spelled}" if spelled else relation


def _gaps_of_nouns(
    basic: BasicArcs, arcs: EditableArcs, closed: Ints, stated: Container[int]
) -> Iterator[tuple[int, Gap]]:
    """The gap of each word that has a relative clause, other than the `closed` clauses."""
    is_free = basic.is_listed("free-relative")[basic.above]
    is_open = basic.is_a("acl:relcl") | (basic.is_a("advcl:relcl") & is_free)
    # The converter takes some relative clauses for the kind in "the claim that we won".
    is_doubtful = basic.is_a("acl -acl:relcl") & basic.has("nsubj")
    is_doubtful &= ~basic.is_among(listed(CUES, "statement"))[basic.above]
    is_open[closed] = False
    for clause in np.flatnonzero((is_open | is_doubtful) & (basic.above < basic.tokens)).tolist():
        noun, first = arcs.above(clause), min([clause, *arcs.dependents(clause)])
        if noun in stated or (
            arcs.is_a(first, "wh-word") and arcs.word(first) != "that" and first > noun
        ):
            continue
        if not (arcs.is_verb(clause) or arcs.is_finite(clause)):
            continue  # The tags are not those of English.
        find_gap = gap_of_adverb if arcs.tag[noun] == "WRB" else gap_finder().best_gap
        gap = find_gap(arcs, Filler(noun, clause))
        if is_doubtful[clause]:
            markers = set(map(arcs.word, arcs.dependents(clause, "mark")))
            is_plain = gap == open_end(arcs, gap.host, SURE_OF_OBJECT) or gap.role is Role.SUBJECT
            if markers - {"that"} or gap.role is Role.MODIFIER or (markers and not is_plain):
                continue
        if gap.role is not Role.MODIFIER or arcs.tag[noun] not in ("WP", "WDT"):
            yield noun, gap
        if gap.role in (Role.NOUN_PHRASE, Role.PREPOSITION):
            yield from _gaps_of_conjuncts(arcs, noun, arc_of(arcs, noun, gap)[0])


def _gaps_of_conjuncts(arcs: EditableArcs, filler: int, verb: int) -> Iterator[tuple[int, Gap]]:
    """In "the cake that Jo baked and Bo ate", the later conjunct has a gap as the first does."""
    while verb > filler:
        for conjunct in arcs.dependents(verb, "conj"):
            if not any(arcs.is_a(x, "wh-word") for x in arcs.dependents(conjunct)):
                gap = gap_finder().best_gap(arcs, Filler(filler, conjunct))
                if gap == open_end(arcs, gap.host, MAY_HAVE_OBJECT):
                    yield filler, gap
        if arcs.role(verb) not in ("xcomp", "ccomp"):
            return
        verb = arcs.above(verb)


def _shared_object(arcs: EditableArcs, conjunct: int) -> Iterator[tuple[int, Gap]]:
    """In "applied for and won a grant", the first conjunct breaks off before its object."""
    first = arcs.above(conjunct)
    joints = arcs.dependents(conjunct, "cc") or arcs.among(range(first, conjunct), "conjunction")
    last = arcs.word_before(joints[0]) if joints else ROOT
    if last < first or not arcs.is_below(last, first):
        return
    # Alternatives, as in "has sold or is selling it", are a sign of a shared object.
    gap = open_end(
        arcs, last, LIKELY_OBJECT if arcs.is_a(joints[0], "alternative") else SURE_OF_OBJECT
    )
    if gap is None or has_far_word(arcs, gap.host):
        return
    # A verb's counts say nothing of "takes over".
    if gap.role is Role.NOUN_PHRASE and gap.host != last:
        return
    # In "we let it dry and she took the rest", the two verbs do not stand side by side.
    if gap.role is Role.NOUN_PHRASE and gap.host != first and arcs.dependents(conjunct, "nsubj"):
        return
    host = conjunct
    while below := [x for x in arcs.dependents(host, "obj", "obl", "nmod", "xcomp") if x > host]:
        host = below[0]
        if arcs.role(host) != "xcomp":
            # In "review and let me know", the noun is the subject of what follows.
            is_subject = any(map(arcs.is_verb, below[1:2])) and arcs.role(below[1]) == "xcomp"
            is_odd = arcs.relation[host].endswith("unmarked") or arcs.is_a(host, "preposition")
            if not (is_subject or is_odd):
                yield host, gap
            return
        if arcs.is_a(host, "nominal"):
            return


def has_far_word(arcs: EditableArcs, word: int) -> bool:
    """Whether a word to the left may be what is missing, as in "easy to use and has a lid"."""
    while arcs.role(word) in ("xcomp", "ccomp", "obl", "conj", "advcl", "case"):
        is_infinitive, word = arcs.role(word) in ("xcomp", "advcl"), arcs.above(word)
        if arcs.is_a(word, "wh-word") or (is_infinitive and arcs.is_listed(word, "no-control")):
            return True
    return arcs.role(word) == "acl"
