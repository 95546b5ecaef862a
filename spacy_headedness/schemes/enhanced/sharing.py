"""The arcs that conjuncts share, and the subjects of controlled and raised predicates."""

import numpy as np

from ...errors import RefusedTree
from ...trees.arcs import ROOT, EnhancedArcs
from ...trees.arrays import Bools, Ints, Strings, follow, ranges, string_array
from ...trees.table_files import listed
from ..editing import CUES
from .basic_arcs import NO_TOKEN, BasicArcs

MAX_ARCS = 2_000_000
"""For one rule in one sentence. Each of n conjoined subjects has an arc from each of m verbs."""

_ONCE = ("aux cop", "obj ccomp xcomp", "iobj", "nsubj:outer csubj:outer", "det", "case", "mark")
"""A conjunct that has its own dependent of such a kind takes no other's."""

_SUBJECTS = string_array(
    [f"{x}subj{y}{z}" for x in "nc" for y in ("", ":pass") for z in ("", ":xsubj")]
).reshape(2, 2, 2)
"""By whether the subject is a clause, its predicate is passive, and it is controlled."""


def inherited_arcs(basic: BasicArcs, graph: EnhancedArcs, inherited: Strings) -> EnhancedArcs:
    """Hang later conjuncts wherever the first one hangs: *Mary* in "Paul and Mary ran"."""
    is_basic = graph.governor == basic.governor[graph.dependent]
    is_barred = is_basic & ~basic.is_a(basic.rules.inherit)[graph.dependent]
    is_barred |= graph.governor == ROOT
    graph = graph.select(basic.has("conj")[graph.dependent] & ~is_barred)

    # A conjunct follows the first of its whole coordination, and that of a nested one too.
    conjuncts = np.flatnonzero(basic.is_a("conj"))
    nested = conjuncts[basic.is_a("conj")[basic.governor[conjuncts]]]
    leaders = np.append(basic.first_conjunct[conjuncts], basic.governor[nested])
    found, rows = _matches(basic, leaders, graph.dependent)
    conjuncts = np.append(conjuncts, nested)[found]
    leader, governor, relation = graph.select(rows)
    is_own = governor == basic.governor[basic.first_conjunct[conjuncts]]
    arcs = EnhancedArcs(conjuncts, governor, np.where(is_own, inherited[conjuncts], relation))
    # In "the man who sang and his dog", the relative clause is the first conjunct's alone.
    return arcs.select(~((leader < governor) & (governor < conjuncts)))


def shared_dependents(basic: BasicArcs, marked: Strings) -> EnhancedArcs:
    """Give all conjuncts what the tree sets beside their whole coordination.

    A sibling of the conjuncts is shared if it follows them, as in `(VP buy and sell cameras)`.
    One that comes first may be the first conjunct's own, as in `(NP old men and women)`.
    """
    is_conjunct, is_first = basic.is_a("conj"), basic.has("conj")
    first = np.where(is_conjunct, basic.governor, basic.tokens)
    is_negation = basic.is_listed("negation") & basic.is_a("advmod det")
    ends_negation = basic.is_listed("no-negation")
    goes_on = np.diff(basic.bare.shape.sentences.group) == 0
    is_undone = is_negation & np.append(ends_negation[1:] & goes_on, False)
    is_negation &= ~is_undone
    may_be_shared = (basic.is_a(basic.rules.share) | is_negation) & (basic.governor != ROOT)
    may_be_shared &= ~(is_undone | np.roll(is_undone, 1))  # Neither word of "not only" is shared.
    members = np.flatnonzero(is_conjunct | is_first)
    dependents = np.flatnonzero(may_be_shared & (is_conjunct | is_first)[basic.above])
    owner = basic.governor[dependents]
    found, rows = _matches(basic, first[members], np.where(is_first, basic.tokens, first)[owner])
    arcs = EnhancedArcs(dependents[rows], members[found], marked[dependents[rows]])
    arcs = arcs.select((arcs.governor != owner[rows]) & (arcs.governor != arcs.dependent))

    dependent, sharer, owner = arcs.dependent, arcs.governor, basic.governor[arcs.dependent]
    outside = basic.meeting_depth(owner, sharer) - basic.meeting_depth(owner, dependent)
    is_shared = (dependent > np.maximum(owner, sharer)) & (outside >= 0)
    is_no = is_negation & basic.is_a("det")
    # These cover a flat phrase too: "no cats or dogs", and "must not (a) smoke or (b) drink".
    covers_flat = is_no | basic.is_a("aux") | (is_negation & basic.has("aux")[basic.above])
    is_shared |= (dependent < np.minimum(owner, sharer)) & (outside + covers_flat[dependent] > 0)
    takes_no_negation = basic.has(is_negation | (ends_negation & basic.is_a("cc")))
    is_shared &= ~(is_negation[dependent] & takes_no_negation[sharer])
    is_shared &= _form_allows(basic, is_negation & ~is_no, dependent, sharer)
    needs_verb = basic.is_a("aux obj iobj ccomp xcomp")
    needs_verb |= is_negation & ~is_no & ~basic.has("cop")[basic.above]
    is_shared &= basic.is_verb[sharer] | ~needs_verb[dependent]
    is_shared &= basic.is_listed("participle")[sharer] | ~basic.is_a("aux:pass")[dependent]
    for kind in _ONCE:
        is_shared &= ~(basic.is_a(kind)[dependent] & basic.has(kind)[sharer])
    return arcs.select(is_shared)


def _form_allows(basic: BasicArcs, is_negation: Bools, dependent: Ints, sharer: Ints) -> Bools:
    """Rule out each auxiliary or negation that the form of its would-be sharer does not fit.

    In "did not wait and took a taxi", *took* cannot follow *did*, and so is not negated either.
    """
    is_helper, owner = basic.is_a("aux cop"), basic.governor[dependent]
    is_finite = basic.is_among(listed("tags.txt", "finite"))
    is_infinitive = basic.is_among(listed(CUES, "infinitive"))
    helper = basic.dependent(is_helper)
    first = np.where(helper == NO_TOKEN, basic.tokens, helper)[sharer]
    fits = np.zeros(len(dependent), bool)
    for is_form in (is_infinitive, ~is_infinitive & ~is_finite):
        fits |= is_form[first] & (is_form | basic.has(is_helper & is_form))[owner]
    # With no auxiliary on either side, as in "never smoked or drank", the tree alone decides.
    fits |= (helper[owner] == NO_TOKEN) & (helper[sharer] == NO_TOKEN)
    # A clause with its own subject shares these only in a question: "did Ann sing and Bo play".
    subject = basic.dependent("nsubj csubj expl")
    fits &= (subject[sharer] == NO_TOKEN) | (dependent < subject[owner])
    allows: Bools = fits | ~(is_helper | is_negation)[dependent]
    return allows


def implied_subjects(basic: BasicArcs, far: EnhancedArcs, stated: dict[int, int]) -> EnhancedArcs:
    """The subjects of *sold* in "we bought it and sold it", and of *go* in "we want to go".

    far: The roles of words that stand far from their verb, which count as basic ones do.
    stated: For some predicates, the subject that a trace gives them.
    """
    tokens, above = basic.tokens, basic.above
    subject = basic.dependent("nsubj csubj -nsubj:outer -csubj:outer")
    controller = np.where(basic.has("iobj"), basic.dependent("iobj"), basic.dependent("obj"))
    for word, verb, relation in zip(*far, strict=True):
        if relation.startswith(("nsubj", "obj")):
            taken = controller if relation == "obj" else subject
            taken[verb] = word if taken[verb] == NO_TOKEN else taken[verb]
    is_stated = np.isin(tokens, list(stated))
    lacks_subject = (subject == NO_TOKEN) & ~basic.has("expl")
    is_open = basic.is_a("xcomp") & ~basic.is_listed("no-control")[above]
    is_open = (is_open | is_stated) & lacks_subject
    is_conjunct = basic.is_a("conj") & lacks_subject & _may_share_subject(basic, subject)
    is_conjunct &= ~basic.has("nsubj:outer csubj:outer")

    controller[basic.is_listed("subject-control")] = NO_TOKEN
    controller = controller[above]
    controller[list(stated)] = list(stated.values())
    subject = np.where(is_open, controller, subject)
    borrows = (is_conjunct | is_open) & (subject == NO_TOKEN)
    subject = subject[follow(np.where(borrows, above, tokens))]

    predicates = np.flatnonzero((is_conjunct | is_open) & (subject != NO_TOKEN))
    subjects = subject[predicates]
    is_controlled = is_open[follow(np.where(is_conjunct & ~is_stated, above, tokens))]
    is_passive = basic.has("aux:pass obl:agent")
    # In "has eaten and gone", the participle is as active as the one before it.
    is_perfect = is_conjunct & (basic.has("aux") & ~is_passive & ~basic.has("cop"))[above]
    is_passive |= basic.is_listed("participle") & ~basic.has("aux cop obj") & ~is_perfect
    is_clause = basic.is_a("csubj")
    kinds = np.array([is_clause[subjects], is_passive[predicates], is_controlled[predicates]], int)
    return EnhancedArcs(subjects, predicates, _SUBJECTS[tuple(kinds)])


def _may_share_subject(basic: BasicArcs, subject: Ints) -> Bools:
    """Which later conjuncts are predicates that the tree leaves within their subject's reach."""
    is_predicate = basic.is_verb | basic.has("cop")
    may_share = (is_predicate | ~basic.is_verb[basic.above]) & ~basic.has("orphan")
    conjuncts = np.flatnonzero(basic.is_a("conj") & (subject[basic.above] != NO_TOKEN))
    first = basic.governor[conjuncts]
    is_inside = basic.meeting_depth(first, subject[first]) > basic.meeting_depth(first, conjuncts)
    may_share[conjuncts[is_inside]] = False
    return may_share


def _matches(basic: BasicArcs, keys: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """All pairs of a row of `keys` and a row of `wanted` that hold the same token."""
    order = np.argsort(keys, kind="stable")
    starts = keys[order].searchsorted(wanted)
    sizes = keys[order].searchsorted(wanted, "right") - starts
    is_past = np.bincount(basic.bare.shape.sentences.group[wanted], sizes) > MAX_ARCS
    if is_past.any():
        sentence = int(is_past.argmax())
        opening = " ".join(basic.bare.words_by_tree()[sentence][:8])[:80]
        error = RefusedTree(
            f"The sentence that begins with {opening!r} has so many conjuncts that it passes the "
            f"limit of {MAX_ARCS:,} enhanced dependencies. Split it."
        )
        error.position = sentence
        raise error
    return order[ranges(starts, sizes)], np.repeat(np.arange(len(wanted)), sizes)
