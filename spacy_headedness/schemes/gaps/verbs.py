"""Which objects and complements each English verb takes, as counted in treebanks."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from math import log
from typing import NamedTuple

from ...data import DATA
from ...trees.arcs import ROOT
from ...trees.table_files import table_rows
from ..editing import EditableArcs


class Frame(NamedTuple):
    """What a verb has besides its subject. The subject of a passive counts as an object."""

    objects: int
    complement: str = "none"


COMPLEMENTS = ("none", "infinitive", "verb", "adjective", "noun", "clause")
"""As in "want *to go*", "see it *go*", "find it *odd*", "call it *luck*" and "say *it is*"."""
FRAMES = [Frame(*x) for x in product(range(3), COMPLEMENTS)]
ANY_VERB = "*"
NEVER = -10.0

_COLUMNS = {frame: column for column, frame in enumerate(FRAMES)}
_PRIOR_USES = 2.0
"""Each verb counts as if it had been seen this much more often, in the ways of an average verb."""


class Verbs(NamedTuple):
    uses: Mapping[str, Sequence[int]]
    """For the lemma of each verb, how often it was seen in each of the `FRAMES`."""

    def odds(self, lemma: str, frame: Frame, other: Frame) -> float:
        """The logarithm of how much more often a verb has one frame than the other."""
        average = self.uses[ANY_VERB]
        own, share = self.uses.get(lemma, [0] * len(FRAMES)), _PRIOR_USES / sum(average)
        first, second = _COLUMNS[frame], _COLUMNS[other]
        return log(
            (own[first] + share * (average[first] + 1))
            / (own[second] + share * (average[second] + 1))
        )

    def odds_of_more(self, lemma: str, frame: Frame) -> float:
        """The log odds that a verb with this frame lacks a noun phrase."""
        more = [frame._replace(objects=frame.objects + 1)]
        if frame.complement == "none":  # The missing phrase is a predicate in "what we call it".
            more.append(frame._replace(complement="noun"))
        return max((self.odds(lemma, x, frame) for x in more if x in _COLUMNS), default=NEVER)

    def takes_predicate(self, lemma: str, objects: int) -> bool:
        """Whether a noun after so many objects is rather a predicate than one more object."""
        return objects < 2 and self.odds(lemma, Frame(objects, "noun"), Frame(objects + 1)) > 0


@cache
def english_verbs() -> Verbs:
    return Verbs({verb: list(map(int, counts)) for verb, *counts in read_table("verbs.txt")})


def read_table(name: str) -> list[list[str]]:
    """The fields of each line in one of the gap finder's files."""
    return [fields for _, fields in table_rows((DATA / "gaps" / name).read_text("utf-8"), name)]


def frame_of(arcs: EditableArcs, verb: int, ignored: int = ROOT) -> Frame:
    """The frame that a verb has in the arcs, without the `ignored` word."""
    objects, complement = int(arcs.is_passive(verb)), "none"
    for word in arcs.dependents(verb, "obj", "iobj", "ccomp", "xcomp"):
        if word == ignored:
            continue
        if arcs.role(word) == "xcomp":
            complement = _kind_of_complement(arcs, word)
        elif arcs.role(word) == "ccomp":
            complement = "clause"
        else:
            objects += 1
    return Frame(min(objects, 2), complement)


def _kind_of_complement(arcs: EditableArcs, word: int) -> str:
    if arcs.dependents(word, "mark"):
        return "infinitive"
    if arcs.is_verb(word) and not arcs.is_passive(word):
        return "verb"
    return "noun" if arcs.is_a(word, "nominal") else "adjective"
