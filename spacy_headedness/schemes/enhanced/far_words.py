"""The roles of far words that basic arcs cannot hold, since a word has only one governor there.

In "the book I read", *book* heads the clause and is its object too. In "applied for and won a
grant", *grant* belongs to both verbs.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...trees.annotated_forest import AnnotatedForest
from ...trees.arcs import ROOT, EnhancedArcs
from ...trees.arrays import Ints, string_array
from ...trees.bare import hidden_nodes
from ...trees.binarization import expand_unary
from ...trees.forest import Forest
from ..editing import EditableArcs
from ..gaps import Filler, Gap, Role, arc_of, gap_model, is_stranded, make_room, wh_fillers
from ..traces import CONTROLLED, MOVED, SHARED, Trace, filler_of, gap_of, read_traces
from .basic_arcs import BasicArcs
from .markers import as_marker
from .modifying_clauses import infinitive_gaps

_SURE_OF_OBJECT = 1.5
"""The log odds from which a verb without an object is taken to share one with another conjunct."""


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
    subjects = (x for x in traces if x.kind == CONTROLLED and not x.is_silent)
    return {
        arcs.host_of(trace.parent): arcs.head_of(trace.filler)
        for trace in subjects
        if arcs.bare.node_labels[trace.parent] == "S"
    }


def far_arcs(
    basic: BasicArcs, arcs: EditableArcs, relatives: tuple[Ints, Ints], traces: Sequence[Trace]
) -> EnhancedArcs:
    """Give each far word its further roles. A word that was taken for an object may be relabelled.

    relatives: The relative words, and the heads of their clauses.
    """
    gaps = [(filler_of(arcs, x), gap_of(arcs, x)) for x in traces if x.kind != CONTROLLED]
    stated = {word for word, _ in gaps}
    is_open = basic.is_a("acl:relcl") | (
        basic.is_a("advcl:relcl") & basic.is_listed("free-relative")[basic.above]
    )
    is_open[relatives[1]] = False
    for clause in np.flatnonzero(is_open).tolist():
        noun = arcs.above(clause)
        if noun < clause and noun not in stated and not _has_wh_word(arcs, noun, clause):
            filler = Filler(noun, clause, arcs.tag[noun] == "WRB")
            if gap := gap_model().best_gap(arcs, filler):
                gaps += [(noun, x) for x in (gap, *_gaps_of_conjuncts(arcs, noun, gap))]
    for filler in wh_fillers(arcs):
        if filler.word not in stated and arcs.role(filler.word) in ("obj", "obl"):
            gap = Gap(Role.OBJECT, arcs.above(filler.word))
            if not filler.is_adverbial:
                gaps += [(filler.word, x) for x in _gaps_of_conjuncts(arcs, filler.word, gap)]
    for conjunct in np.flatnonzero(basic.is_a("conj") & basic.has("cc")).tolist():
        gaps += [x for x in _shared_object(arcs, conjunct) if x[0] not in stated]
    gaps += [x for x in infinitive_gaps(basic, arcs) if x[0] not in stated]

    rows = []
    for word, gap in gaps:
        if word == ROOT or word == gap.host:
            continue
        governor, relation = arc_of(arcs, word, gap)
        heads_clause = arcs.is_below(governor, word)
        if governor == arcs.above(word) or (heads_clause and relation not in basic.rules.gap):
            continue
        if heads_clause and arcs.role(governor) in ("cop", "aux"):
            continue
        make_room(arcs, word, gap)
        if gap.role is Role.PREPOSITION:
            preposition = arcs.word(gap.host)
            marker = as_marker(basic.rules.spell.get(preposition, preposition))
            relation += f":{marker}" if marker else ""
        rows.append((word, governor, relation))
    words, governors, relations = zip(*rows, strict=True) if rows else ((), (), ())
    return EnhancedArcs(
        np.array(words, np.intp), np.array(governors, np.intp), string_array(relations)
    )


def _has_wh_word(arcs: EditableArcs, noun: int, clause: int) -> bool:
    """Whether the clause has a wh-word that is no relative word, as in "no idea what"."""
    return any(x > noun and arcs.tag[x].startswith("W") for x in arcs.dependents(clause)[:1])


def _gaps_of_conjuncts(arcs: EditableArcs, filler: int, gap: Gap) -> Iterator[Gap]:
    """In "the cake that Jo baked and Bo ate", the later conjunct has the same gap as the first."""
    if gap.role not in (Role.OBJECT, Role.PREPOSITION):
        return
    verb = arc_of(arcs, filler, gap)[0]
    while verb > filler:
        for conjunct in arcs.dependents(verb, "conj"):
            found = gap_model().best_gap(arcs, Filler(filler, conjunct))
            has_own = any(arcs.tag[x].startswith("W") for x in arcs.dependents(conjunct))
            if found and not has_own and _is_plain(arcs, filler, found, 0):
                yield found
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
    gap = Gap(Role.OBJECT if arcs.is_verb(last) else Role.PREPOSITION, last)
    if not (arcs.is_verb(last) or is_stranded(arcs, last)):
        return
    if not _is_plain(arcs, ROOT, gap, _SURE_OF_OBJECT) or _has_far_word(arcs, last):
        return
    host = conjunct
    while below := [x for x in arcs.dependents(host, "obj", "obl", "nmod", "xcomp") if x > host]:
        host = below[0]
        if arcs.role(host) != "xcomp":
            if arcs.is_noun(host) and not arcs.relation[host].endswith("unmarked"):
                yield host, gap
            return


def _is_plain(arcs: EditableArcs, filler: int, gap: Gap, least_odds: float) -> bool:
    """Whether a gap shows by itself: a preposition or a transitive verb has no object."""
    if gap.role is Role.PREPOSITION:
        return arcs.label_of(gap.host) == "PP" and not _is_passive(arcs, arcs.above(gap.host))
    if gap.role is not Role.OBJECT or _is_passive(arcs, gap.host):
        return False
    if arcs.dependents(gap.host, "obj") or arcs.is_listed(gap.host, "auxiliary"):
        return False
    return gap_model().odds_of_object(arcs, gap.host, filler) > least_odds


def _is_passive(arcs: EditableArcs, verb: int) -> bool:
    if verb == ROOT or not arcs.is_listed(verb, "participle"):
        return False
    while not (helpers := arcs.dependents(verb, "aux")) and arcs.role(verb) == "conj":
        verb = arcs.above(verb)
    return not helpers or arcs.relation[helpers[-1]] == "aux:pass"


def _has_far_word(arcs: EditableArcs, word: int) -> bool:
    """Whether a word to the left may be what is missing, as in "easy to use and ..."."""
    while arcs.role(word) in ("xcomp", "ccomp", "obl", "conj", "advcl", "case"):
        word = arcs.above(word)
        if arcs.is_listed(word, "no-control"):
            return True
    return arcs.role(word) == "acl" or arcs.tag[word].startswith(("W", "JJ"))
