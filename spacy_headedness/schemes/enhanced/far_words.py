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
from ..editing import EditableArcs
from ..gaps.filling import Gap, Role, arc_of, make_room
from ..gaps.finder import Filler, gap_finder, is_stranded, wh_fillers
from ..gaps.traces import CONTROLLED, MOVED, SHARED, Trace, filler_of, gap_of, read_traces
from ..gaps.verbs import Frame, english_verbs, frame_of
from .basic_arcs import BasicArcs
from .markers import as_marker
from .modifying_clauses import infinitive_gaps

_SURE_OF_OBJECT = 1.5
"""The log odds from which a verb without an object is taken to share one with another conjunct."""
_MAY_HAVE_OBJECT = -1.0
"""The same where the first conjunct has a gap, since the others then nearly always have one."""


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
    for filler in wh_fillers(arcs):
        word = filler.word
        if word not in stated and arcs.role(word) in ("obj", "obl") and not filler.is_adverbial:
            gaps += _gaps_of_conjuncts(arcs, word, arcs.above(word))
    for conjunct in np.flatnonzero(basic.is_a("conj") & basic.has("cc")).tolist():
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
    is_open[closed] = False
    for clause in np.flatnonzero((is_open | is_doubtful) & (basic.above < basic.tokens)).tolist():
        noun, first = arcs.above(clause), min([clause, *arcs.dependents(clause)])
        if noun in stated or (
            arcs.is_a(first, "wh-word") and arcs.word(first) != "that" and first > noun
        ):
            continue
        gap = gap_finder().best_gap(arcs, Filler(noun, clause, arcs.tag[noun] == "WRB"))
        if is_doubtful[clause]:
            is_marked = any(arcs.word(x) != "that" for x in arcs.dependents(clause, "mark"))
            if is_marked or not _is_plain(arcs, gap, _SURE_OF_OBJECT):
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
                if _is_plain(arcs, gap, _MAY_HAVE_OBJECT):
                    yield filler, gap
        if arcs.role(verb) not in ("xcomp", "ccomp"):
            return
        verb = arcs.above(verb)


def _shared_object(arcs: EditableArcs, conjunct: int) -> Iterator[tuple[int, Gap]]:
    """In "applied for and won a grant", the first conjunct breaks off before its object."""
    first, last = arcs.above(conjunct), arcs.dependents(conjunct, "cc")[0] - 1
    while last > first and arcs.role(last) == "punct":
        last -= 1
    if last < first or not arcs.is_below(last, first):
        return
    if arcs.relation[last] == "compound:prt":
        last = arcs.above(last)
    if not (arcs.is_verb(last) or is_stranded(arcs, last)) or _has_far_word(arcs, last):
        return
    gap = Gap(Role.NOUN_PHRASE if arcs.is_verb(last) else Role.PREPOSITION, last)
    is_parallel = last == first or not arcs.is_verb(last) or not arcs.dependents(conjunct, "nsubj")
    if not is_parallel or not _is_plain(arcs, gap, _SURE_OF_OBJECT):
        return
    host = conjunct
    while below := [x for x in arcs.dependents(host, "obj", "obl", "nmod", "xcomp") if x > host]:
        host = below[0]
        if arcs.is_a(host, "nominal"):
            if arcs.role(host) != "xcomp" and not arcs.relation[host].endswith("unmarked"):
                yield host, gap
            return


def _is_plain(arcs: EditableArcs, gap: Gap, least_odds: float) -> bool:
    """Whether a gap shows by itself: a preposition or a transitive verb has no object."""
    host = gap.host
    if gap.role is Role.PREPOSITION:
        # In "it was paid for", the subject is what the preposition lacks.
        above = arcs.above(host)
        is_passive = above != ROOT and any(
            arcs.relation[x] == "nsubj:pass" for x in arcs.dependents(above)
        )
        return arcs.label_of(host) == "PP" and not (is_passive and arcs.is_a(host, "particle"))
    if gap.role is not Role.NOUN_PHRASE or arcs.is_a(host, "auxiliary"):
        return False
    is_bare = frame_of(arcs, host) == Frame(0) and not english_verbs().takes_predicate(
        arcs.word(host), 0
    )
    return is_bare and gap_finder().odds_of_more(arcs, host) > least_odds


def _has_far_word(arcs: EditableArcs, word: int) -> bool:
    """Whether a word to the left may be what is missing, as in "easy to use and has a lid"."""
    while arcs.role(word) in ("xcomp", "ccomp", "obl", "conj", "advcl", "case"):
        is_infinitive, word = arcs.role(word) in ("xcomp", "advcl"), arcs.above(word)
        if is_infinitive and not arcs.is_verb(word):
            return True
    return arcs.role(word) == "acl" or arcs.is_a(word, "wh-word")
