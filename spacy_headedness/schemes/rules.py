"""The rules of a scheme, and the file that they are read from."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..errors import HeadednessError
from ..formats.upos import UNIVERSAL_TAGS
from ..trees.arcs import UNKNOWN_RELATION
from ..trees.arrays import Bools
from ..trees.table_files import table_rows

_ENHANCEMENT_FORMS = {
    "inherit": "RELATION…",
    "share": "RELATION…",
    "negation": "WORD…",
    "no-negation": "WORD…",
    "participle": "TAG…",
    "subject-control": "WORD…",
    "object-control": "WORD…",
    "no-control": "WORD…",
    "control": "RELATION…",
    "no-subject": "WORD…",
    "subject-marker": "WORD…",
    "object-marker": "WORD…",
    "content-noun": "WORD…",
    "relative": "WORD…",
    "free-relative": "WORD…",
    "gap": "RELATION…",
    "circumstance": "WORD…",
    "marked": "RELATION… -> RELATION…",
    "marking-adverb": "WORD…",
    "no-marker": "WORD…",
    "spell": "WORD… -> WORD",
}
_FORMS = {
    "relations": "RELATION…",
    "rightward": "RELATION…",
    "unbroken": "RELATION…",
    "projective": "RELATION…",
    "one": "RELATION…",
    "children": "RELATION… -> RELATION…",
    "upos": "RELATION… -> UPOS…",
    "never": "UPOS… -> RELATION…",
    "refuse": "RELATION… [under UPOS…] [as RELATION…] [without RELATION…]",
    "repair": "LABEL… -> RELATION",
    "sentences": "LABEL… -> RELATION [unless LABEL…]",
    "chunk": "UPOS… -> RELATION…",
    "chunk-left": "RELATION…",
    "chunk-right": "RELATION…",
    **_ENHANCEMENT_FORMS,
}


@dataclass(frozen=True)
class Relations:
    """Some relations, as a line lists them. The last pattern that fits a relation decides.

    >>> subjects = Relations(("nsubj", "-nsubj:outer"))
    >>> [name in subjects for name in ("nsubj:pass", "nsubj:outer", "obj")]
    [True, False, False]
    """

    patterns: tuple[str, ...] = ()

    def __contains__(self, relation: str) -> bool:
        fitting = ("*", relation, relation.partition(":")[0])
        for pattern in reversed(self.patterns):
            if pattern.removeprefix("-") in fitting:
                return not pattern.startswith("-")
        return False

    def __add__(self, other: "Relations") -> "Relations":
        return Relations(self.patterns + other.patterns)

    def among(self, names: Sequence[str]) -> Bools:
        return np.array([name in self for name in names], bool)


class Refusal(NamedTuple):
    """Relations that a word may not have under a certain kind of governor."""

    relations: Relations
    governor_upos: Sequence[str]
    governor_relations: Relations
    unless_sibling: Relations


class SeparatePhrases(NamedTuple):
    """Phrases that are converted on their own, and the relation that joins them to the rest."""

    labels: tuple[str, ...] = ()
    relation: str = UNKNOWN_RELATION
    unless_beside: tuple[str, ...] = ()


Apart = SeparatePhrases
"""Its name in Docs that were pickled before release 0.2.0."""


@dataclass
class Rules:
    """The lines of a scheme's file, by their first word."""

    relations: Relations = field(default_factory=Relations)
    rightward: Relations = field(default_factory=Relations)
    unbroken: Relations = field(default_factory=Relations)
    projective: Relations = field(default_factory=Relations)
    one: list[Relations] = field(default_factory=list)
    children: list[tuple[Relations, Relations]] = field(default_factory=list)
    upos: list[tuple[Relations, Sequence[str]]] = field(default_factory=list)
    never: list[tuple[Sequence[str], Relations]] = field(default_factory=list)
    refuse: list[Refusal] = field(default_factory=list)
    repair: SeparatePhrases = field(default_factory=SeparatePhrases)
    sentences: SeparatePhrases = field(default_factory=SeparatePhrases)
    chunk: list[tuple[Sequence[str], Relations]] = field(default_factory=list)
    chunk_left: Relations = field(default_factory=Relations)
    chunk_right: Relations = field(default_factory=Relations)
    inherit: Relations = field(default_factory=Relations)
    share: Relations = field(default_factory=Relations)
    control: Relations = field(default_factory=Relations)
    gap: Relations = field(default_factory=Relations)
    marked: list[tuple[Relations, Relations]] = field(default_factory=list)
    spell: dict[str, str] = field(default_factory=dict)
    word_lists: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The words of each kind of line that only lists words, by that line's first word."""


def read_rules(text: str, source: str, earlier: Rules | None = None) -> Rules:
    """Read a scheme's file, or further lines that add to some `earlier` rules."""
    rules = deepcopy(earlier) if earlier else Rules()
    # The inventory comes first, since the names on all other lines are checked against it.
    rows = sorted(table_rows(text, source), key=lambda row: row[1][0] != "relations")
    for number, (keyword, *fields) in rows:
        try:
            _add_rule(rules, _RuleLine(keyword, fields, rules.relations))
        except HeadednessError as error:
            raise HeadednessError(error.problem, source, number) from None
    if UNKNOWN_RELATION not in rules.relations:
        raise HeadednessError(
            f"lacks the relation '{UNKNOWN_RELATION}', which a word gets when no other fits. "
            f"Add the line 'relations {UNKNOWN_RELATION}'.",
            source,
            1,
        )
    return rules


def enhancement_lines(text: str, source: str) -> str:
    """Those lines of a scheme that are about enhanced UD."""
    rows = (fields for _, fields in table_rows(text, source))
    return "\n".join(" ".join(fields) for fields in rows if fields[0] in _ENHANCEMENT_FORMS)


class _RuleLine:
    """The fields of one line, grouped by the marker before them, such as `->` or `under`."""

    def __init__(self, keyword: str, fields: Sequence[str], inventory: Relations):
        if keyword not in _FORMS:
            raise HeadednessError(
                f"{keyword[:40]!r} is no rule of a scheme. Begin with one of: {', '.join(_FORMS)}."
            )
        self.keyword = keyword
        self.inventory = inventory
        markers = [x.lstrip("[") for x in _FORMS[keyword].split() if x == "->" or x[0] == "["]
        self.parts: dict[str, list[str]] = {"": []}
        marker = ""
        for item in fields:
            if item in markers and item not in self.parts:
                marker = item
                self.parts[marker] = []
            elif item == "->":
                raise self.malformed()
            else:
                self.parts[marker].append(item)
        if not self.parts[""] or ("->" in markers and "->" not in self.parts):
            raise self.malformed()

    def malformed(self) -> HeadednessError:
        return HeadednessError(f"not a rule. Write '{self.keyword} {_FORMS[self.keyword]}'.")

    def relations(self, marker: str = "", default: Sequence[str] = ()) -> Relations:
        patterns = self.parts.get(marker, default)
        for name in (pattern.removeprefix("-") for pattern in patterns):
            if name != "*" and name not in self.inventory:
                raise HeadednessError(
                    f"{name[:40]!r} is not a relation of this scheme. "
                    "Correct it, or add it to a 'relations' line."
                )
        return Relations(tuple(patterns))

    def upos(self, marker: str = "") -> Sequence[str]:
        tags = self.parts.get(marker, UNIVERSAL_TAGS)
        if not tags:
            raise self.malformed()
        if unknown := [tag for tag in tags if tag not in UNIVERSAL_TAGS]:
            raise HeadednessError(
                f"{unknown[0][:40]!r} is not a UPOS. Use one of: {', '.join(UNIVERSAL_TAGS)}."
            )
        return tags

    def one_word(self, marker: str) -> str:
        if len(self.parts[marker]) != 1:
            raise self.malformed()
        return self.parts[marker][0]

    def separate_phrases(self, earlier: SeparatePhrases) -> SeparatePhrases:
        names = self.relations("->").patterns
        if len(names) != 1 or names[0][0] in "*-":
            raise self.malformed()
        if earlier.labels:
            raise HeadednessError(f"a second '{self.keyword}' line. Join it with the first.")
        return SeparatePhrases(tuple(self.parts[""]), names[0], tuple(self.parts.get("unless", ())))


def _add_rule(rules: Rules, line: _RuleLine) -> None:
    match line.keyword:
        case "relations":
            rules.relations += Relations(tuple(line.parts[""]))
        case "rightward":
            rules.rightward += line.relations()
        case "unbroken":
            rules.unbroken += line.relations()
        case "projective":
            rules.projective += line.relations()
        case "one":
            rules.one.append(line.relations())
        case "children":
            rules.children.append((line.relations(), line.relations("->")))
        case "upos":
            rules.upos.append((line.relations(), line.upos("->")))
        case "never":
            rules.never.append((line.upos(), line.relations("->")))
        case "refuse":
            governor = line.upos("under"), line.relations("as", default=["*"])
            rules.refuse.append(Refusal(line.relations(), *governor, line.relations("without")))
        case "repair":
            rules.repair = line.separate_phrases(rules.repair)
        case "sentences":
            rules.sentences = line.separate_phrases(rules.sentences)
        case "chunk":
            rules.chunk.append((line.upos(), line.relations("->")))
        case "chunk-left":
            rules.chunk_left += line.relations()
        case "chunk-right":
            rules.chunk_right += line.relations()
        case "inherit":
            rules.inherit += line.relations()
        case "share":
            rules.share += line.relations()
        case "control":
            rules.control += line.relations()
        case "gap":
            rules.gap += line.relations()
        case "marked":
            rules.marked.append((line.relations(), line.relations("->")))
        case "spell":
            rules.spell |= dict.fromkeys(map(str.lower, line.parts[""]), line.one_word("->"))
        case _:
            rules.word_lists[line.keyword].update(line.parts[""])
