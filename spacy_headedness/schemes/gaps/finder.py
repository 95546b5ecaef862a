"""The gap finder, for trees without traces.

It lists the places in a clause where a phrase could be missing, and a linear model picks one.
`scripts/gap_finder.py` learns that model from the traces of English treebanks.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from ...trees.arcs import ROOT
from ...trees.arrays import sums_before
from ..editing import EditableArcs
from .filling import Gap, Role
from .verbs import Verbs, english_verbs, frame_of, read_table

Features = dict[str, float]
_Path = tuple[int, ...]
"""The predicates that lead from the top of a clause down to a gap."""

ODDS = "noun-phrase/odds"
"""The feature for how much more often a verb has one more noun phrase than it has here."""
SURE_OF_OBJECT, MAY_HAVE_OBJECT = 1.5, -1.0
"""The log odds that `open_end` asks of a verb, without and with another sign of a gap."""

_MOST_STEPS = 20
"""How many predicates down a gap is looked for."""
_REACH = 50
"""How many words after the last of them a stranded preposition is looked for."""
_LEAST_ODDS = -3.0
"""A verb that has an object is offered another only from these log odds on."""
_MOST_ODDS = 3.0
"""Higher odds come from a set phrase of the treebanks, such as "play a role"."""
_ADVERBIAL_PHRASES = ("WHADVP", "WHPP", "WHADJP", "WRB")


class Filler(NamedTuple):
    word: int
    """The head of a wh-phrase, or the noun of a relative clause that has no relative word."""
    clause: int
    """The head of the clause that holds the gap."""
    is_adverbial: bool = False


class GapFinder(NamedTuple):
    verbs: Verbs
    weights: Mapping[str, float]

    def best_gap(self, arcs: EditableArcs, filler: Filler) -> Gap:
        places = self._places(arcs, filler)
        if len(places) == 1:
            return next(iter(places))

        def score(gap: Gap) -> float:
            features = self._features(arcs, filler, gap, places[gap])
            return sum(self.weights.get(name, 0) * value for name, value in features.items())

        return max(places, key=score)

    def candidates(self, arcs: EditableArcs, filler: Filler) -> dict[Gap, Features]:
        """The gaps that `best_gap` chooses from, each with what the model knows of it."""
        places = self._places(arcs, filler)
        return {gap: self._features(arcs, filler, gap, path) for gap, path in places.items()}

    def odds_of_more(self, arcs: EditableArcs, verb: int, filler: int = ROOT) -> float:
        """The log odds that a verb lacks a noun phrase, if the filler is not counted."""
        return self.verbs.odds_of_more(arcs.word(verb), frame_of(arcs, verb, filler))

    def _places(self, arcs: EditableArcs, filler: Filler) -> dict[Gap, _Path]:
        """Each gap that the filler may have, with the path to it."""
        paths, places = _paths(arcs, filler), dict[Gap, _Path]()
        for host, path in paths.items():
            places |= {Gap(role, host): path for role in self._open_roles(arcs, filler, host)}
            if (len(path) == 1 or arcs.is_verb(host)) and not _passes_on(arcs, filler, host, paths):
                places[Gap(Role.MODIFIER, host)] = path
        for preposition, host in _stranded_prepositions(arcs, filler, paths):
            is_phrase = arcs.label_of(preposition) == "PP"
            if is_phrase and not (arcs.is_a(preposition, "particle") or filler.is_adverbial):
                # This preposition needs a noun, however much a verb may want one.
                places = {gap: x for gap, x in places.items() if gap.role is Role.PREPOSITION}
            elif is_phrase and arcs.dependents(host, "cop"):
                # In "what is it about", the converter may have taken *it* for the predicate.
                places.pop(Gap(Role.SUBJECT, host), None)
            places[Gap(Role.PREPOSITION, preposition)] = paths[host]
        return places

    def _open_roles(self, arcs: EditableArcs, filler: Filler, host: int) -> Iterator[Role]:
        """Which of its subject and objects a predicate may lack."""
        if filler.is_adverbial:
            return
        others = arcs.dependents(host, "nsubj", "csubj", "expl", "obj")
        roles = {arcs.role(x) for x in others if x != filler.word and not arcs.is_a(x, "date")}
        if roles <= {"obj"} and arcs.is_finite(host):
            yield Role.SUBJECT
        if arcs.is_verb(host) and (
            "obj" not in roles or self.odds_of_more(arcs, host, filler.word) > _LEAST_ODDS
        ):
            yield Role.NOUN_PHRASE

    def _features(self, arcs: EditableArcs, filler: Filler, gap: Gap, path: _Path) -> Features:
        role, host, kind = gap.role.value, gap.host, _kind_of(arcs, filler)
        step = "top" if len(path) == 1 else arcs.role(path[-1])
        names = [f"{role}/{kind}", f"{kind}/{step}" if filler.is_adverbial else f"phrase/{step}"]
        names += [f"step={arcs.role(x)}/{_opening_of(arcs, x)}" for x in path[1:]]
        if gap.role is Role.PREPOSITION:
            is_particle, is_phrase = arcs.is_a(host, "particle"), arcs.label_of(host) == "PP"
            names += [role, f"{role}/particle={is_particle}", f"{role}/phrase={is_phrase}"]
        elif gap.role is Role.SUBJECT:
            names.append(role)
        elif gap.role is Role.MODIFIER and arcs.is_a(filler.word, "wh-word"):
            names.append(f"{role}/word={arcs.word(filler.word)}/{step}")
        features = dict.fromkeys(names, 1.0)
        if gap.role is Role.NOUN_PHRASE:
            frame = frame_of(arcs, host, filler.word)
            features[ODDS] = min(self.verbs.odds_of_more(arcs.word(host), frame), _MOST_ODDS)
            features[f"{role}/has={frame.objects}/{frame.complement}"] = 1
        return features


@cache
def gap_finder() -> GapFinder:
    return GapFinder(english_verbs(), {name: float(x) for name, x in read_table("weights.txt")})


def wh_fillers(arcs: EditableArcs) -> Iterator[Filler]:
    """The wh-phrases that open a clause, except for those that can only belong to its verb."""
    shape, labels = arcs.bare.shape, arcs.bare.node_labels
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

    is_adverbial = np.isin(labels[phrases], _ADVERBIAL_PHRASES)
    relations = arcs.relation[arcs.bare.head_token[phrases]]
    is_subject = np.isin(relations, ["nsubj", "nsubj:pass"]) & (labels[clauses + 1] == "VP")
    # An adverb has a choice only beside a further clause or a preposition without its noun.
    is_lone = arcs.has_label("PP") & (shape.end == np.arange(len(shape)) + 2)
    count = sums_before(is_clause | is_lone)
    has_choice = np.where(is_adverbial, count[shape.end[clauses]] > count[clauses + 1], ~is_subject)
    for phrase, clause in zip(
        phrases[has_choice].tolist(), clauses[has_choice].tolist(), strict=True
    ):
        yield Filler(
            arcs.head_of(phrase), arcs.host_of(clause), labels[phrase] in _ADVERBIAL_PHRASES
        )


def is_stranded(arcs: EditableArcs, token: int) -> bool:
    """Whether the token is a preposition that no noun of its own follows."""
    if not arcs.is_a(token, "preposition") or arcs.role(token) in ("fixed", "cc", "reparandum"):
        return False
    shape, leaf = arcs.bare.shape, arcs.bare.shape.leaves[token]
    is_in_phrase = arcs.bare.node_labels[shape.parent[leaf]] == "PP"
    is_last = shape.token_end[shape.parent[leaf]] == token + 1
    if arcs.role(token) not in ("case", "mark"):
        has_noun = any(x > token for x in arcs.dependents(token, "obl", "nmod", "obj"))
        return bool(is_in_phrase and is_last) or (arcs.tag[token] != "TO" and not has_noun)
    if is_in_phrase and is_last:
        return not arcs.dependents(token, "conj")
    # Parsers put "at for" in "the post I applied at for a year" into one phrase.
    following = token + 1
    is_doubled = arcs.above(token) > following and arcs.above(following) == arcs.above(token)
    is_doubled = is_doubled and arcs.role(following) == "case"
    return is_doubled and not arcs.is_a(token, "particle") and not arcs.is_a(token, "double")


def open_end(arcs: EditableArcs, word: int, least_odds: float) -> Gap | None:
    """The gap after a word, if it is a preposition or a transitive verb that has no object."""
    if arcs.relation[word] == "compound:prt":
        word = arcs.above(word)
    if not arcs.is_verb(word):
        is_open = is_stranded(arcs, word) and arcs.label_of(word) == "PP"
        return Gap(Role.PREPOSITION, word) if is_open else None
    frame, verbs = frame_of(arcs, word), english_verbs()
    if frame.objects or arcs.is_a(word, "auxiliary") or verbs.takes_predicate(arcs.word(word), 0):
        return None
    is_open = verbs.odds_of_more(arcs.word(word), frame) > least_odds
    return Gap(Role.NOUN_PHRASE, word) if is_open else None


def _paths(arcs: EditableArcs, filler: Filler) -> dict[int, _Path]:
    """Each predicate that may hold the gap, with the path to it."""
    paths: list[_Path] = [(filler.clause,)]
    for path in paths:
        host = path[-1]
        below = arcs.dependents(host, "xcomp", "ccomp", "advcl", "acl")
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
        if below and not (objects or filler.is_adverbial) and _needs_controller(arcs, host):
            below = [x for x in below if arcs.role(x) != "xcomp"]
        paths += [(*path, x) for x in below if len(path) < _MOST_STEPS]
    return {path[-1]: path for path in paths}


def _needs_controller(arcs: EditableArcs, verb: int) -> bool:
    """In "the man I asked to leave", the gap is the object of *asked*, and not that of *leave*."""
    return arcs.is_listed(verb, "object-control") and not arcs.is_passive(verb)


def _passes_on(arcs: EditableArcs, filler: Filler, verb: int, paths: Mapping[int, _Path]) -> bool:
    """Whether a modifier belongs below this verb, as in "where do you want to go"."""
    below = [x for x in arcs.dependents(verb, "xcomp", "ccomp") if x in paths and arcs.is_verb(x)]
    if not below or not arcs.is_a(verb, "light") or arcs.is_a(filler.word, "reason"):
        return False
    if prepositions := [x for x in arcs.dependents(filler.word, "case") if x < filler.word]:
        return arcs.is_a(prepositions[0], "selected")
    return arcs.role(filler.clause) not in ("acl", "advcl")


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


def _kind_of(arcs: EditableArcs, filler: Filler) -> str:
    is_relative = arcs.relation[filler.clause] == "acl:relcl"
    if filler.is_adverbial:
        return "relative-adverb" if is_relative else "adverb"
    noun = arcs.above(filler.clause) if is_relative else filler.word
    return "circumstance" if arcs.is_listed(noun, "circumstance") else "noun"


def _opening_of(arcs: EditableArcs, clause: int) -> str:
    """How a clause begins: with *to*, with *that*, with another conjunction, or with none."""
    for word in arcs.dependents(clause):
        if word < clause and (arcs.role(word) == "mark" or arcs.label_of(word) == "WHADVP"):
            return arcs.word(word) if arcs.word(word) in ("to", "that") else "other"
    return "none"
