"""Choose the best relations that a scheme allows, and move the arcs that it does not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..formats.upos import UNIVERSAL_TAGS, WordKind, universal_tag, word_kinds
from ..trees.arcs import ROOT, ROOT_RELATION, UNKNOWN_RELATION, Arcs
from ..trees.arrays import Bools, Floats, Ints, intern, ranges, string_array, sums_before
from ..trees.forest import Forest
from .editing import EditableArcs
from .projectivity import make_projective
from .rules import Rules

UNSCORED = -1e20
"""The score of a relation that the converter does not know."""
_LAST_RESORT = -1e30
_UPOS_NAMES = string_array(UNIVERSAL_TAGS)


class RuleTables:
    """A scheme's rules as arrays with an entry for each relation in `names`.

    Those are the relations that one converter knows, and then any more that the rules need.
    """

    def __init__(self, rules: Rules, relations: Sequence[str]):
        projective = [name for name in rules.projective.patterns if name[0] not in "*-"]
        joining = [rules.repair.relation, rules.sentences.relation]
        needed = dict.fromkeys([UNKNOWN_RELATION, ROOT_RELATION, *joining, *projective])
        self.names = names = [*relations, *(name for name in needed if name not in relations)]
        self.root = names.index(ROOT_RELATION)
        self.last_resort = names.index(UNKNOWN_RELATION)
        is_arc = np.arange(len(names)) != self.root
        self.rightward = rules.rightward.among(names) & is_arc
        self.unbroken = rules.unbroken.among(names) & is_arc
        self.projective = rules.projective.among(names) & is_arc
        self.one = [group.among(names) & is_arc for group in rules.one]
        self.may_govern = np.ones((len(names), len(names)), bool)
        """Whether a word with the row's relation may have a dependent with the column's."""
        for governors, dependents in rules.children:
            self.may_govern[governors.among(names) & is_arc] &= dependents.among(names)
        self.may_govern[self.projective] = False
        self.refusals = [
            (
                rule.relations.among(names) & is_arc,
                np.isin(UNIVERSAL_TAGS, rule.governor_upos),
                rule.governor_relations.among(names),
                rule.unless_sibling.among(names),
            )
            for rule in rules.refuse
        ]
        self._main_types = [name.partition(":")[0] for name in names]
        # These two have a row for each universal tag that a word may have by its own tag.
        self._is_allowed = np.tile(rules.relations.among(names) & is_arc, (len(UNIVERSAL_TAGS), 1))
        for tags, barred in rules.never:
            self._is_allowed[np.ix_(np.isin(UNIVERSAL_TAGS, tags), barred.among(names))] = False
        self._fitted = np.indices(self._is_allowed.shape)[0]
        for fitted, fitting in rules.upos:
            is_unfit = ~np.isin(UNIVERSAL_TAGS, fitting)[self._fitted] & fitted.among(names)
            self._fitted[is_unfit] = UNIVERSAL_TAGS.index(fitting[0])
        self._row = lru_cache(maxsize=1 << 12)(self._make_row)

    def column_of(self, relation: str) -> int:
        """Where a relation stands in `names`, or else its main type, or else the last resort."""
        choices = (relation, relation.partition(":")[0], UNKNOWN_RELATION)
        return self.names.index(next(name for name in choices if name in self.names))

    def by_kind(self, kinds: Sequence[WordKind]) -> tuple[Ints, Bools]:
        """For each kind of word and each relation: its UPOS, and whether it may have it."""
        upos, is_allowed = zip(*map(self._row, kinds), strict=True)
        return np.array(upos), np.array(is_allowed)

    def _make_row(self, kind: WordKind) -> tuple[Ints, Bools]:
        # A universal tag never depends on a relation's subtype.
        tags = {x: UNIVERSAL_TAGS.index(universal_tag(kind, x)) for x in set(self._main_types)}
        upos, columns = [tags[x] for x in self._main_types], np.arange(len(self.names))
        return self._fitted[upos, columns], self._is_allowed[upos, columns]


def decode(tables: RuleTables, bare: Forest, governor: Ints, scores: Floats) -> Arcs:
    """Turn any dependency trees, with any scores for their relations, into valid ones.

    A word that breaks a rule loses that relation for good, and takes its next best. A word
    whose governor may not have it moves up. Neither can go on for ever, so the loop ends.
    """
    pending = _PendingArcs(tables, bare, governor, scores)
    pending.join_unbroken()
    while True:
        pending.lift_off_function_words()
        offenders = pending.offenders()
        if not len(offenders):
            break
        pending.scores[offenders, pending.relation[offenders]] = -np.inf
        pending.choose_relations(offenders)
    governor = make_projective(pending.governor, tables.projective[pending.relation], bare)
    return Arcs(governor, string_array(tables.names)[pending.relation], _UPOS_NAMES[pending.upos()])


def decode_edits(tables: RuleTables, edited: EditableArcs, before: Arcs) -> Arcs:
    """Make the sentences valid again in which some arcs were changed.

    Where two words now claim one role, the changed one keeps it and the other gets `dep`.
    """
    changed, sentences = sorted(edited.changed), edited.bare.shape.sentences
    trees = np.unique(sentences.group[changed])
    tokens = ranges(sentences.starts[trees], sentences.sizes[trees])
    governor, relation = edited.governor, edited.relation
    names, name = intern(relation[tokens].tolist())
    columns = np.array(list(map(tables.column_of, names)))[name]
    scores = np.full((len(tokens), len(tables.names)), UNSCORED, np.float32)
    scores[:, tables.last_resort] = 0
    scores[np.arange(len(tokens)), columns] = 1 + np.isin(tokens, changed)
    local = np.where(governor[tokens] == ROOT, ROOT, tokens.searchsorted(governor[tokens]))
    valid = decode(tables, edited.bare.select(trees), local, scores)
    governor[tokens] = np.where(valid.governor == ROOT, ROOT, tokens[valid.governor])
    is_kept = valid.relation == string_array(tables.names)[columns]
    relation[tokens] = np.where(is_kept, relation[tokens], valid.relation)
    assert before.upos is not None
    assert valid.upos is not None
    upos = before.upos.copy()
    upos[tokens] = np.where(relation[tokens] == before.relation[tokens], upos[tokens], valid.upos)
    return replace(before, governor=governor, relation=relation, upos=upos)


class _PendingArcs:
    """Arcs that are changed step by step until they obey a scheme. They are always trees."""

    def __init__(self, tables: RuleTables, bare: Forest, governor: Ints, scores: Floats):
        self.tables = tables
        self.governor = governor.copy()
        self.scores = scores
        kinds, self.kind = word_kinds(bare)
        self.upos_by_kind, self.is_allowed = tables.by_kind(kinds)
        self.is_root = governor == ROOT
        self.relation = np.where(self.is_root, tables.root, scores.argmax(1))
        is_barred = ~self.is_allowed[self.kind, self.relation] & ~self.is_root
        self.choose_relations(np.flatnonzero(is_barred))

    def upos(self) -> Ints:
        upos: Ints = self.upos_by_kind[self.kind, self.relation]
        return upos

    def choose_relations(self, tokens: Ints) -> None:
        scores = np.where(self.is_allowed[self.kind[tokens]], self.scores[tokens], -np.inf)
        last = self.tables.last_resort
        scores[:, last] = np.maximum(scores[:, last], _LAST_RESORT)
        self.relation[tokens] = scores.argmax(1)

    def join_unbroken(self) -> None:
        """Hang *of* on *out*, where the tree has made both depend on *bed*."""
        tokens = np.flatnonzero(self.tables.unbroken[self.relation[1:]]) + 1
        above = self.governor[tokens]
        tokens = tokens[(above > tokens) & (above == self.governor[tokens - 1])]
        self.governor[tokens] = tokens - 1

    def lift_off_function_words(self) -> None:
        """Move each word up until it reaches a governor that may have such a dependent."""
        governor, relation = self.governor, self.relation
        tokens = np.flatnonzero(~self.is_root)
        while len(tokens):
            tokens = tokens[~self.tables.may_govern[relation[governor[tokens]], relation[tokens]]]
            governor[tokens] = governor[governor[tokens]]

    def offenders(self) -> Ints:
        """The tokens that must give up their relation."""
        tables = self.tables
        offends = tables.rightward[self.relation] & (self.governor > np.arange(len(self.governor)))
        offends[self._broken_off()] = True
        for group in tables.one:
            offends[self._rivals(group)] = True
        for refusal in tables.refusals:
            offends[self._refused(*refusal)] = True
        return np.flatnonzero(offends & (self.relation != tables.last_resort))

    def _broken_off(self) -> Ints:
        """The later words of fixed expressions that some other word has interrupted."""
        is_part = self.tables.unbroken[self.relation]
        parts = np.flatnonzero(is_part)
        others = sums_before(~is_part & ~self.tables.projective[self.relation])
        broken: Ints = parts[others[parts] != others[self.governor[parts] + 1]]
        return broken

    def _rivals(self, group: Bools) -> Ints:
        """Where a word has several dependents of which it may have one, all but the likeliest."""
        members = np.flatnonzero(group[self.relation])
        governors = self.governor[members]
        members = members[np.bincount(governors)[governors] > 1]
        scores = self.scores[members]
        own = scores[np.arange(len(members)), self.relation[members]]
        margin = own - np.where(group, _LAST_RESORT, scores).max(1, initial=_LAST_RESORT)
        members = members[np.lexsort((-margin, self.governor[members]))]
        rivals: Ints = members[1:][np.diff(self.governor[members]) == 0]
        return rivals

    def _refused(self, relations: Bools, under: Bools, roles: Bools, excuses: Bools) -> Ints:
        """The words whose relation one `refuse` line forbids under their governor."""
        tokens = np.flatnonzero(relations[self.relation])
        above = self.governor[tokens]
        role = self.relation[above]
        is_excused = np.zeros(len(self.governor), bool)
        is_excused[self.governor[excuses[self.relation] & ~self.is_root]] = True
        is_under = under[self.upos_by_kind[self.kind[above], role]]
        refused: Ints = tokens[is_under & roles[role] & ~is_excused[above]]
        return refused
