"""The gap finder, which says where a word belongs that stands far from its governor.

In "the van that she wanted to sell", *that* is a **filler**, and its **gap** is the missing object
of *sell*. The finder lists the places in a clause where something could be missing, and a linear
model picks one. `scripts/gap_finder.py` learns that model from the traces of English treebanks.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

import numpy as np

from ..data import DATA
from ..files.encodings import read_text
from ..trees.arcs import ROOT
from ..trees.table_files import table_rows
from .editing import EditableArcs

COMPLEMENTS = ("none", "verb", "predicate", "clause")
"""What a verb may have besides its objects: "want *to go*", "call it *luck*", "say *it is*"."""
MOST_OBJECTS = 2
ANY_VERB = "*"

_MOST_STEPS = 5
"""How many clauses down a gap is looked for."""
_PRIOR_USES = 2.0
"""Each verb counts as if it had been seen this much more often, in the ways of an average verb."""
_ENDING = re.compile(r"(?<=..)(?:ie[sd]|y|ying|e?s|ed|ing|e)$")
_PREPOSITION_TAGS = ("IN", "TO", "RP")
_ADVERBIAL_PHRASES = ("WHADVP", "WHPP")


class Role(Enum):
    SUBJECT = "subject"
    OBJECT = "object"
    INDIRECT_OBJECT = "indirect-object"
    PREPOSITION = "preposition"
    PREDICATE = "predicate"
    CLAUSE = "clause"
    MODIFIER = "modifier"


class Gap(NamedTuple):
    role: Role
    host: int
    """The word that lacks something: a predicate, or a preposition without its noun."""


class Filler(NamedTuple):
    word: int
    """The head of a wh-phrase, or the noun of a relative clause that has no relative word."""
    clause: int
    """The head of the clause that holds the gap."""
    is_adverbial: bool = False


Features = dict[str, float]


class GapModel(NamedTuple):
    weights: dict[str, float]
    uses: dict[str, Sequence[int]]
    """For the stem of each verb, how often it was seen in each of the frames of `frame_of`."""

    def best_gap(self, arcs: EditableArcs, filler: Filler) -> Gap | None:
        places = list(_places(arcs, filler))
        if len(places) <= 1:
            return places[0][0] if places else None
        scores = [
            sum(self.weights.get(name, 0) * value for name, value in features.items())
            for features in self._features(arcs, filler, places)
        ]
        return places[scores.index(max(scores))][0]

    def candidates(self, arcs: EditableArcs, filler: Filler) -> dict[Gap, Features]:
        """The gaps that `best_gap` chooses from, each with what the model knows of it."""
        places = list(_places(arcs, filler))
        return dict(zip((x[0] for x in places), self._features(arcs, filler, places), strict=True))

    def odds(self, word: str, frame: int, other: int) -> float:
        """The logarithm of how much more often a verb has one frame than the other."""
        average = self.uses[ANY_VERB]
        own, share = self.uses.get(stem(word), [0] * len(average)), _PRIOR_USES / sum(average)
        first, second = (own[x] + share * (average[x] + 1) for x in (frame, other))
        return log(first / second)

    def odds_of_object(self, arcs: EditableArcs, verb: int, filler: int) -> float:
        """How much the verb wants one more object than it has, as a logarithm."""
        frame = frame_of(arcs, verb, filler)
        if frame // len(COMPLEMENTS) == MOST_OBJECTS:
            return -10.0
        odds = self.odds(arcs.word(verb), frame + len(COMPLEMENTS), frame)
        if frame == _frame(1, "none"):  # In "what we call luck", *luck* may pass for an object.
            odds = max(odds, self.odds(arcs.word(verb), _frame(1, "predicate"), frame))
        return odds

    def _features(
        self, arcs: EditableArcs, filler: Filler, places: list[tuple[Gap, tuple[int, ...]]]
    ) -> Iterator[Features]:
        kind, opening = _kind_of(arcs, filler), _opening(arcs, filler)
        for gap, path in places:
            role, host = gap.role.value, gap.host
            step = "top" if len(path) == 1 else arcs.role(path[-1])
            names = [role, f"{role}/{kind}", f"{role}/{kind}/{step}", f"{role}/opening={opening}"]
            names += [f"step={arcs.role(x)}/{_marker(arcs, x)}" for x in path[1:]]
            names += [
                f"past-object/{kind}" for x in path[:-1] if arcs.dependents(x, "obj")[-1:] > [x]
            ]
            if len(path) > 1:
                names.append(f"{kind}/under={stem(arcs.word(path[-2]))}")
            features = dict.fromkeys(names, 1.0)
            if gap.role is Role.OBJECT:
                frame = frame_of(arcs, host, filler.word)
                features["object/odds"] = self.odds_of_object(arcs, host, filler.word) / 2
                features[f"object/frame={frame}"] = 1
                if arcs.is_listed(host, "object-control") and arcs.dependents(host, "xcomp"):
                    features["object/control"] = 1
            elif gap.role is Role.PREPOSITION:
                features[f"preposition/{arcs.tag[host]}/{arcs.label_of(host)}"] = 1
                features[f"preposition/word={arcs.word(host)}"] = 1
            elif gap.role is Role.SUBJECT:
                features[f"subject/{step}"] = 1
            elif filler.is_adverbial:
                features[f"modifier/{opening}/{step}"] = 1
                features[f"modifier/verb={stem(arcs.word(host))}/{_marker_below(arcs, host)}"] = 1
            yield features


@cache
def gap_model() -> GapModel:
    path = DATA / "gaps.txt"
    rows = [fields for _, fields in table_rows(read_text(path), str(path))]
    return GapModel(
        {name: float(value[0]) for kind, name, *value in rows if kind == "weight"},
        {name: list(map(int, counts)) for kind, name, *counts in rows if kind == "verb"},
    )


@lru_cache(maxsize=1 << 12)
def stem(word: str) -> str:
    """Cut off a regular ending, so that the forms of a verb are counted together.

    >>> {stem(word) for word in ("stop", "stops", "stopped", "stopping")}
    {'stop'}
    """
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word))


def frame_of(arcs: EditableArcs, verb: int, ignored: int = ROOT) -> int:
    """One number for how many objects a verb has, and for which of the `COMPLEMENTS`."""
    objects, complement, is_passive = 0, "none", False
    for word in arcs.dependents(verb):
        relation = "" if word == ignored else arcs.relation[word]
        objects += relation in ("obj", "iobj")
        is_passive |= relation == "aux:pass"
        if relation == "ccomp":
            complement = "clause"
        elif relation == "xcomp":
            is_verbal = arcs.is_verb(word) or arcs.dependents(word, "cop")
            complement = "verb" if is_verbal else "predicate"
    return _frame(min(objects + is_passive, MOST_OBJECTS), complement)


def _frame(objects: int, complement: str) -> int:
    return objects * len(COMPLEMENTS) + COMPLEMENTS.index(complement)


def wh_fillers(arcs: EditableArcs) -> Iterator[Filler]:
    """The wh-phrases that open a clause, except for those that are plainly its subject."""
    bare, shape = arcs.bare, arcs.bare.shape
    phrases = np.flatnonzero(bare.where_label(("SBAR", "SBARQ").__contains__) & ~shape.is_leaf) + 1
    # A conjunction or a stray mark may come first.
    phrases = np.where(shape.is_leaf[phrases], shape.end[phrases], phrases)
    phrases = phrases[phrases < len(shape)]
    # GUM labels a wh-phrase that is a subject as a plain noun phrase.
    is_wh = bare.where_label(lambda label: label.startswith("W"))
    is_noun_phrase = bare.where_label("NP".__eq__)
    starts_wh = is_noun_phrase[phrases] & is_wh[shape.leaves[shape.token_start[phrases]]]
    phrases = phrases[is_wh[phrases] | starts_wh]
    is_clause = bare.where_label(("S", "SQ", "SINV").__contains__)
    for phrase in np.unique(phrases).tolist():
        clause, end = shape.end[phrase], shape.end[shape.parent[phrase]]
        while clause < end and not is_clause[clause]:
            clause = shape.end[clause]
        if clause >= end:
            continue
        word = arcs.head_of(phrase)
        if arcs.role(word) == "nsubj" and bare.node_labels[clause + 1] == "VP":
            continue
        is_adverbial = bare.node_labels[phrase] in _ADVERBIAL_PHRASES
        yield Filler(word, arcs.host_of(clause), is_adverbial)


def is_stranded(arcs: EditableArcs, token: int) -> bool:
    """Whether the token is a preposition that no noun of its own follows."""
    if arcs.tag[token] not in _PREPOSITION_TAGS:
        return False
    if arcs.role(token) in ("case", "mark"):
        return arcs.above(token) < token and arcs.label_of(token) == "PP"
    if arcs.tag[token] == "TO" and arcs.label_of(token) != "PP":
        return False
    is_free = arcs.role(token) not in ("fixed", "cc", "flat", "reparandum")
    return is_free and not any(x > token for x in arcs.dependents(token, "obl", "nmod", "obj"))


def arc_of(arcs: EditableArcs, filler: int, gap: Gap) -> tuple[int, str]:
    """The governor and the relation that a word gets in a gap."""
    host = gap.host
    match gap.role:
        case Role.SUBJECT:
            is_passive = any(arcs.relation[x] == "aux:pass" for x in arcs.dependents(host))
            return host, "nsubj:pass" if is_passive else "nsubj"
        case Role.PREPOSITION:
            host = _above_preposition(arcs, host)
            return host, "nmod" if arcs.is_noun(host) else "obl"
        case Role.MODIFIER if arcs.tag[filler] in ("WRB", "RB", "RBR", "JJ"):
            return host, "advmod"
        case Role.MODIFIER:
            subtype = (
                "" if arcs.dependents(filler, "case") and filler > arcs.above(host) else ":unmarked"
            )
            return host, (
                "nmod" if arcs.is_noun(host) and not arcs.dependents(host, "cop") else "obl"
            ) + subtype
    names = {Role.INDIRECT_OBJECT: "iobj", Role.PREDICATE: "xcomp", Role.CLAUSE: "ccomp"}
    return host, names.get(gap.role, "obj")


def make_room(arcs: EditableArcs, filler: int, gap: Gap) -> None:
    """Where the gap is an object and its verb seems to have one, give that word its true role."""
    if gap.role is not Role.OBJECT:
        return
    for other in arcs.dependents(gap.host, "obj"):
        if other != filler:
            odds = gap_model().odds(arcs.word(gap.host), _frame(1, "predicate"), _frame(2, "none"))
            is_predicate = arcs.label_of(other) == "S" or (odds > 0 and arcs.tag[other] != "PRP")
            arcs.move(other, gap.host, "xcomp" if is_predicate else "iobj")


def fill(arcs: EditableArcs, filler: int, gap: Gap) -> None:
    """Move a word to its gap in the basic arcs."""
    if gap.role is Role.PREPOSITION and arcs.dependents(gap.host, "cop"):
        # In "which city is it in", the noun is the predicate, as it is in "it is in Rome".
        if arcs.above(filler) == gap.host:
            arcs.promote(filler, gap.host, "case", kept=())
        return
    governor, relation = arc_of(arcs, filler, gap)
    if arcs.is_below(governor, filler):
        if gap.role is Role.PREPOSITION and arcs.dependents(filler, "cop"):
            arcs.move(gap.host, filler, "case")
        return
    stays = {
        Role.MODIFIER: ("advmod", "obl", "nmod", "mark", "advcl"),
        Role.OBJECT: ("xcomp", "iobj"),
    }
    if arcs.role(filler) in stays.get(gap.role, ()):
        if arcs.above(filler) == governor:
            return
        if gap.role is Role.MODIFIER and arcs.role(filler) != "nmod":
            relation = arcs.relation[filler]
    make_room(arcs, filler, gap)
    arcs.move(filler, governor, relation)
    if gap.role is Role.PREPOSITION:
        for word in arcs.dependents(gap.host, "case", "advmod", "obl", "advcl"):
            arcs.move(word, filler if arcs.role(word) == "case" else governor)
        arcs.move(gap.host, filler, "case")


def _above_preposition(arcs: EditableArcs, preposition: int) -> int:
    """The word that a stranded preposition's phrase belongs to."""
    if arcs.dependents(preposition, "cop") or arcs.above(preposition) == ROOT:
        return preposition
    if arcs.role(preposition) not in ("case", "mark"):
        return arcs.above(preposition)
    return arcs.host_of(arcs.bare.shape.parent[arcs.bare.projections[preposition]])


def _places(arcs: EditableArcs, filler: Filler) -> Iterator[tuple[Gap, tuple[int, ...]]]:
    """Each possible gap, with the predicates that lead from the top of the clause down to it."""
    paths = [(filler.clause,)]
    for path in paths:
        host = path[-1]
        below = {x: arcs.role(x) for x in arcs.dependents(host) if x != filler.word}
        roles, is_verb = below.values(), arcs.is_verb(host)
        if not filler.is_adverbial:
            has_subject = "nsubj" in roles or "csubj" in roles or "expl" in roles
            if not has_subject and arcs.is_finite(host):
                yield Gap(Role.SUBJECT, host), path
            if is_verb:
                yield Gap(Role.OBJECT, host), path
        if is_verb or len(path) == 1 or "cop" in roles:
            yield Gap(Role.MODIFIER, host), path
        suspects = [host]
        if len(path) == 1:
            suspects += [x for x in arcs.dependents(filler.word, "case") if x > host]
        for word, role in below.items():
            if word < host:
                continue
            suspects.append(word)
            if role in ("xcomp", "ccomp", "advcl", "acl") and arcs.relation[word][-5:] != "relcl":
                paths += [(*path, word)] if len(path) < _MOST_STEPS else []
            elif role in ("obj", "obl", "advmod", "nmod"):
                suspects += arcs.dependents(word)
        for word in suspects[len(path) > 1 :]:
            if word > filler.word and is_stranded(arcs, word):
                yield Gap(Role.PREPOSITION, word), path


def _kind_of(arcs: EditableArcs, filler: Filler) -> str:
    if filler.is_adverbial:
        return "adverb"
    noun = filler.word
    if arcs.tag[noun] in ("WDT", "IN", "DT") and arcs.relation[filler.clause] == "acl:relcl":
        noun = arcs.above(filler.clause)
    return "circumstance" if arcs.is_listed(noun, "circumstance") else "noun"


def _opening(arcs: EditableArcs, filler: Filler) -> str:
    """The wh-word, as far as it tells what is missing."""
    if arcs.tag[filler.word].startswith("W"):
        return arcs.word(filler.word) + (
            "+"
            if arcs.dependents(filler.word, "case")[:1] < [filler.word]
            and filler.is_adverbial
            and arcs.tag[filler.word] != "WRB"
            else ""
        )
    return "none" if arcs.above(filler.clause) == filler.word else "phrase"


def _marker(arcs: EditableArcs, clause: int) -> str:
    """How a clause begins: with *to*, with *that*, with another conjunction, or with none."""
    for word in arcs.dependents(clause):
        if word < clause and (arcs.role(word) == "mark" or arcs.tag[word].startswith("W")):
            return arcs.word(word) if arcs.word(word) in ("to", "that") else "other"
    return "none"


def _marker_below(arcs: EditableArcs, verb: int) -> str:
    return "".join(arcs.role(x) for x in arcs.dependents(verb, "xcomp", "ccomp")[:1])
