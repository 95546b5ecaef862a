"""The gap finder, for trees without traces.

It lists the places in a clause where a phrase could be missing, and a linear model picks one.
`scripts/gap_finder.py` learns that model from the traces of English treebanks.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from ...trees.arcs import ROOT
from ...trees.arrays import Bools, sums_before
from ..editing import EditableArcs
from .filling import Gap, Role
from .verbs import Verbs, english_verbs, frame_of, read_table

Features = dict[str, float]
_Path = tuple[int, ...]
"""The predicates that lead from the top of a clause down to a gap."""

ODDS = "noun-phrase/odds"
"""The feature for how much more often a verb has one more noun phrase than it has here."""
SURE_OF_OBJECT, LIKELY_OBJECT, MAY_HAVE_OBJECT = 1.5, 0.5, -1.0
"""The log odds that `open_end` asks of a verb, as the other signs of a gap grow stronger."""

_MOST_STEPS = 20
"""How many predicates down a gap is looked for."""
_REACH = 50
"""How many words after the last of them a stranded preposition is looked for."""
_LEAST_ODDS = -3.0
"""The log odds from which `_has_room` lets a verb take a second object."""
_MOST_ODDS = 3.0
"""Higher odds come from a set phrase of the treebanks, such as "play a role"."""
_ADVERBIAL_PHRASES = ("WHADVP", "WHPP", "WHADJP", "WRB")


class Filler(NamedTuple):
    word: int
    """The head of a wh-phrase, or the noun of a relative clause that has no relative word."""
    clause: int
    """The head of the clause that holds the gap."""


class GapFinder(NamedTuple):
    verbs: Verbs
    weights: Mapping[str, float]

    def best_gap(self, arcs: EditableArcs, filler: Filler) -> Gap:
        places = _places(arcs, filler)
        if len(places) == 1:
            return next(iter(places))

        def score(gap: Gap) -> float:
            features = self._features(arcs, filler, gap, places[gap])
            return sum(self.weights.get(name, 0) * value for name, value in features.items())

        return max(places, key=score)

    def candidates(self, arcs: EditableArcs, filler: Filler) -> dict[Gap, Features]:
        """The gaps that `best_gap` chooses from, each with what the model knows of it."""
        places = _places(arcs, filler)
        return {gap: self._features(arcs, filler, gap, path) for gap, path in places.items()}

    def _features(self, arcs: EditableArcs, filler: Filler, gap: Gap, path: _Path) -> Features:
        role, host = gap.role.value, gap.host
        names = [f"{role}/{'circumstance' if is_circumstance(arcs, filler) else 'noun'}"]
        names += [f"step={arcs.role(x)}/{_opening_of(arcs, x)}" for x in path[1:]]
        if gap.role is Role.PREPOSITION:
            names.append(f"{role}/phrase={arcs.label_of(host) == 'PP'}")
        features = dict.fromkeys(names, 1.0)
        if gap.role is Role.NOUN_PHRASE:
            frame = frame_of(arcs, host, filler.word)
            features[ODDS] = min(self.verbs.odds_of_more(arcs.lemma(host), frame), _MOST_ODDS)
            features[f"{role}/has={frame.objects}/{frame.complement}"] = 1
        return features


@cache
def gap_finder() -> GapFinder:
    return GapFinder(english_verbs(), {name: float(x) for name, x in read_table("weights.txt")})


def wh_phrases(arcs: EditableArcs) -> tuple[list[Filler], list[Filler]]:
    """The noun phrases and the adverbial ones that open a clause with a wh-word.

    Those are left out that can only belong to the clause's own verb.
    """
    shape = arcs.bare.shape
    phrases = np.flatnonzero(arcs.bare.where_label(lambda label: label.startswith("W")))
    # GUM labels a wh-phrase that is a subject as a plain noun phrase.
    phrases = np.where(arcs.has_label("NP")[shape.parent[phrases]], shape.parent[phrases], phrases)
    is_opening = arcs.has_label("SBAR", "SBARQ")[shape.parent[phrases]] & (shape.depth[phrases] > 0)
    phrases = np.unique(phrases[is_opening])
    is_clause = arcs.has_label("S", "SQ", "SINV") & ~shape.is_leaf
    # The clause is the first among the later siblings. An aside may come before it.
    clauses, ends = shape.end[phrases], shape.end[shape.parent[phrases]]
    while (goes_on := (clauses < ends) & ~is_clause.take(clauses, mode="clip")).any():
        clauses[goes_on] = shape.end[clauses[goes_on]]
    phrases, clauses = phrases[clauses < ends], clauses[clauses < ends]

    is_adverbial = arcs.has_label(*_ADVERBIAL_PHRASES)[phrases]
    relations = arcs.relation[arcs.bare.head_token[phrases]]
    is_subject = np.isin(relations, ["nsubj", "nsubj:pass"]) & arcs.has_label("VP")[clauses + 1]
    # An adverb has a choice only beside a further clause or a preposition without its noun.
    is_lone = arcs.has_label("PP") & (shape.end == np.arange(len(shape)) + 2)
    count = sums_before(is_clause | is_lone)
    has_choice = count[shape.end[clauses]] > count[clauses + 1]

    def fillers(is_chosen: Bools) -> list[Filler]:
        pairs = zip(phrases[is_chosen].tolist(), clauses[is_chosen].tolist(), strict=True)
        return [Filler(arcs.head_of(phrase), arcs.host_of(clause)) for phrase, clause in pairs]

    return fillers(~is_adverbial & ~is_subject), fillers(is_adverbial & has_choice)


def gap_of_adverb(arcs: EditableArcs, filler: Filler) -> Gap:
    """An adverbial phrase leaves no hole that a model could find, so two rules place it."""
    word, host = filler
    if arcs.is_a(word, "place"):  # As in "where does it come from".
        for preposition, _ in _stranded_prepositions(arcs, filler, _paths(arcs, filler)):
            if arcs.label_of(preposition) == "PP":
                return Gap(Role.PREPOSITION, preposition)
    if prepositions := [x for x in arcs.dependents(word, "case") if x < word]:
        may_pass = arcs.is_a(prepositions[0], "selected")
    else:
        may_pass = arcs.role(host) not in ("acl", "advcl") and not arcs.is_a(word, "reason")
    while may_pass and arcs.is_a(host, "light"):  # As in "where do you want to go".
        below = [x for x in arcs.dependents(host, "xcomp", "ccomp") if x > host and arcs.is_verb(x)]
        if not below:
            break
        host = below[0]
    return Gap(Role.MODIFIER, host)


def is_circumstance(arcs: EditableArcs, filler: Filler) -> bool:
    """Whether a noun phrase may be a modifier, as in "the day that we left"."""
    noun = arcs.above(filler.clause) if arcs.role(filler.clause) == "acl" else filler.word
    return arcs.is_listed(noun, "circumstance")


def is_stranded(arcs: EditableArcs, token: int) -> bool:
    """Whether the token is a preposition that no noun of its own follows."""
    if not arcs.is_a(token, "preposition") or arcs.role(token) in ("fixed", "cc", "reparandum"):
        return False
    shape, leaf = arcs.bare.shape, arcs.bare.shape.leaves[token]
    is_last = shape.token_end[shape.parent[leaf]] == token + 1
    if is_last and arcs.bare.node_labels[shape.parent[leaf]] == "PP":
        return arcs.role(token) not in ("case", "mark") or not arcs.dependents(token, "conj")
    # The parser has taken it for a particle or an adverb.
    has_noun = any(x > token for x in arcs.dependents(token, "obl", "nmod", "obj"))
    return arcs.role(token) not in ("case", "mark") and arcs.tag[token] != "TO" and not has_noun


def open_end(arcs: EditableArcs, word: int, least_odds: float) -> Gap | None:
    """The gap after a word, if it is a preposition or a transitive verb that has no object."""
    if arcs.relation[word] == "compound:prt":
        word = arcs.above(word)
    if not arcs.is_verb(word):
        is_open = is_stranded(arcs, word) and arcs.label_of(word) == "PP"
        return Gap(Role.PREPOSITION, word) if is_open else None
    frame, verbs = frame_of(arcs, word), english_verbs()
    if frame.objects or arcs.is_a(word, "auxiliary") or verbs.takes_predicate(arcs.lemma(word), 0):
        return None
    is_open = verbs.odds_of_more(arcs.lemma(word), frame) > least_odds
    return Gap(Role.NOUN_PHRASE, word) if is_open else None


def _places(arcs: EditableArcs, filler: Filler) -> dict[Gap, _Path]:
    """Each gap that the filler may have, with the path to it."""
    paths = _paths(arcs, filler)
    places = {Gap(Role.MODIFIER, filler.clause): paths[filler.clause]}
    for host, path in paths.items():
        subjects = set(arcs.dependents(host, "nsubj", "csubj", "expl")) - {filler.word}
        if all(arcs.is_a(x, "date") for x in subjects) and arcs.is_finite(host):
            places[Gap(Role.SUBJECT, host)] = path
        if arcs.is_verb(host) and _has_room(arcs, filler, host):
            places[Gap(Role.NOUN_PHRASE, host)] = path
    for preposition, host in _stranded_prepositions(arcs, filler, paths):
        is_phrase = arcs.label_of(preposition) == "PP"
        if is_phrase and not arcs.is_a(preposition, "particle"):
            # This preposition needs a noun, however much a verb may want one.
            places = {gap: x for gap, x in places.items() if gap.role is Role.PREPOSITION}
        elif is_phrase and arcs.dependents(host, "cop"):
            # In "what is it about", the converter may have taken *it* for the predicate.
            places.pop(Gap(Role.SUBJECT, host), None)
        places[Gap(Role.PREPOSITION, preposition)] = paths[host]
    return places


def _has_room(arcs: EditableArcs, filler: Filler, verb: int) -> bool:
    """A wh-word must go somewhere. But "the fact they pollute the air" lacks no object."""
    if arcs.is_a(filler.word, "wh-word") or not set(arcs.dependents(verb, "obj")) - {filler.word}:
        return True
    frame = frame_of(arcs, verb, filler.word)
    return english_verbs().odds_of_more(arcs.lemma(verb), frame) > _LEAST_ODDS


def _paths(arcs: EditableArcs, filler: Filler) -> dict[int, _Path]:
    """Each predicate that may hold the gap, with the path to it."""
    paths: list[_Path] = [(filler.clause,)]
    for path in paths:
        host = path[-1]
        below = arcs.dependents(host, "xcomp", "ccomp", "advcl")
        objects = [x for x in arcs.dependents(host, "obj", "iobj", "xcomp") if x > host]
        objects = [
            x
            for x in objects
            if arcs.role(x) != "xcomp" or (arcs.is_a(x, "noun") and not arcs.dependents(x, "cop"))
        ]
        # The gap lies inside an object in "the debt that we have a duty to pay".
        below += [
            x for y in objects for x in arcs.dependents(y, "acl") if arcs.dependents(x, "mark")
        ]
        below = [x for x in below if x > host and not arcs.relation[x].endswith("relcl")]
        if below and not objects and _needs_controller(arcs, host):
            below = [x for x in below if arcs.role(x) != "xcomp"]
        paths += [(*path, x) for x in below if len(path) < _MOST_STEPS]
    return {path[-1]: path for path in paths}


def _needs_controller(arcs: EditableArcs, verb: int) -> bool:
    """In "the man I asked to leave", the gap is the object of *asked*, and not that of *leave*."""
    return arcs.is_listed(verb, "object-control") and not arcs.is_passive(verb)


def _stranded_prepositions(
    arcs: EditableArcs, filler: Filler, paths: Mapping[int, _Path]
) -> Iterator[tuple[int, int]]:
    """Each preposition that lacks its noun, with the nearest of the predicates above it."""
    markers = arcs.dependents(filler.word, "case")
    if markers and markers[0] < filler.word and not arcs.is_below(filler.clause, filler.word):
        return  # It has brought its preposition along, as in "the man to whom I spoke".
    ends = [arcs.words_of(arcs.bare.projections[x]).stop for x in (filler.clause, max(paths))]
    end = min(max(ends + [x + 1 for x in markers]), max(paths) + _REACH)
    for token in arcs.among(range(max(filler.word + 1, filler.clause), end), "preposition"):
        if not is_stranded(arcs, token):
            continue
        host = filler.clause if arcs.above(token) == filler.word else token
        while host not in paths and host != ROOT and not _is_island(arcs, host):
            host = arcs.above(host)
        if host in paths:
            yield token, host


def _is_island(arcs: EditableArcs, word: int) -> bool:
    """Whether a word heads a phrase that keeps its gaps to itself."""
    return arcs.role(word) in ("acl", "advcl", "conj", "parataxis", "appos", "csubj")


def _opening_of(arcs: EditableArcs, clause: int) -> str:
    """How a clause begins: with *to*, with *that*, with another conjunction, or with none."""
    for word in arcs.dependents(clause):
        if word < clause and (arcs.role(word) == "mark" or arcs.label_of(word) == "WHADVP"):
            return arcs.word(word) if arcs.word(word) in ("to", "that") else "other"
    return "none"
