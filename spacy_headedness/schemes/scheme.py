"""A scheme: the rules that a finder's heads and arcs obey, whatever its model says."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ..data import DATA, files_by_name
from ..errors import HeadednessError
from ..files.encodings import read_text
from ..trees.arcs import ROOT, UNKNOWN_RELATION, ArcChoices, Arcs
from ..trees.arrays import Floats, Ints, ranges, string_array
from ..trees.forest import Forest
from .decoding import UNSCORED, RuleTables, decode
from .editing import EditableArcs
from .mending import BASIC_TRACES, mend_gaps, mend_shapes
from .pieces import Pieces, steer_heads
from .rules import Rules, enhancement_lines, read_rules
from .traces import read_traces

_SCORE_LIMIT = 1e6


class Scheme:
    def __init__(self, text: str, source: str):
        self.text = text
        self.rules = read_rules(text, source)
        is_ud = "nsubj" in self.rules.relations and are_ud_relations(self.rules.relations.patterns)
        self.enhancement = enhancement_lines(text, source) if is_ud else None
        """Its own lines on enhanced UD. None if its relations are not UD's."""

    def has_relations(self, names: Iterable[str]) -> bool:
        return all(name.lower() in self.rules.relations for name in set(names))

    def steer_heads(self, bare: Forest, belief: Floats) -> Floats:
        """Correct a finder's belief in each row of `bare.shape.branching`."""
        return steer_heads(self.rules, bare, belief)

    def convert(self, headed: Forest, choose: Callable[[Forest], ArcChoices]) -> Arcs:
        """Give bare, headed trees the arcs that `choose` likes best, as far as they are valid."""
        if not len(headed):
            return Arcs(np.zeros(0, np.intp), string_array([]), string_array([]), self.enhancement)
        pieces = Pieces(self.rules, headed)
        choices = choose(pieces.forest)
        tables = _tables(self, tuple(choices.relations))
        scores = np.full((len(choices.chosen), len(tables.names)), UNSCORED, np.float32)
        # `fmin` also replaces NaN, so that even a model that has diverged gives valid trees.
        known = np.fmin(choices.relation_scores(choices.chosen), _SCORE_LIMIT)
        np.maximum(known, -_SCORE_LIMIT, out=scores[:, : len(choices.relations)])
        joined = pieces.join(choices.governor[choices.chosen], scores, tables.names)
        return replace(decode(tables, headed, *joined), enhancement=self.enhancement)

    def mend(self, bare: Forest, arcs: Arcs, trees: Forest, kept: Ints) -> Arcs:
        """Move far words to their gaps, and correct arcs that go against the tree's shape.

        This is done only under a scheme with UD's relations.
        trees: The trees as they came, with any traces. `kept` says where each bare node stood.
        """
        if self.enhancement is None or not len(bare):
            return arcs
        edited = EditableArcs(bare, arcs, english_rules(self.enhancement))
        mend_shapes(edited)
        mend_gaps(edited, read_traces(trees, kept, BASIC_TRACES))
        return self._made_valid(edited, arcs) if edited.changed else arcs

    def _made_valid(self, edited: EditableArcs, before: Arcs) -> Arcs:
        """Decode the changed sentences again. Of two rivals, the changed word keeps its role."""
        assert before.upos is not None
        changed, sentences = sorted(edited.changed), edited.bare.shape.sentences
        trees = np.unique(sentences.group[changed])
        tokens = ranges(sentences.starts[trees], sentences.sizes[trees])
        tables = _tables(self, _named_relations(self))
        columns = np.array([_column(tables, name) for name in edited.relation[tokens].tolist()])
        scores = np.full((len(tokens), len(tables.names)), UNSCORED, np.float32)
        scores[:, tables.last_resort] = 0
        scores[np.arange(len(tokens)), columns] = 1 + np.isin(tokens, changed)
        above = edited.governor[tokens]
        above = np.where(above == ROOT, ROOT, tokens.searchsorted(above))
        valid = decode(tables, edited.bare.select(trees), above, scores)
        assert valid.upos is not None
        governor, relation, upos = edited.governor, edited.relation, before.upos.copy()
        governor[tokens] = np.where(valid.governor == ROOT, ROOT, tokens[valid.governor])
        is_kept = valid.relation == string_array(tables.names)[columns]
        relation[tokens] = np.where(is_kept, relation[tokens], valid.relation)
        upos[tokens] = np.where(
            relation[tokens] == before.relation[tokens], upos[tokens], valid.upos
        )
        return replace(before, governor=governor, relation=relation, upos=upos)


def load_scheme(name: str) -> Scheme:
    """Read a bundled scheme by its name, or a file."""
    bundled = files_by_name(DATA / "schemes", ".txt")
    path = bundled.get(name, Path(name))
    if not path.is_file():
        raise HeadednessError(
            f"There is no scheme {name!r}. The choices are {', '.join(bundled)}, none, or a file."
        )
    return Scheme(read_text(path), str(path))


@cache
def ud_rules() -> Rules:
    path = DATA / "schemes" / "ud.txt"
    return read_rules(read_text(path), str(path))


@lru_cache(maxsize=8)
def english_rules(own_lines: str) -> Rules:
    """UD's rules, with the lines on gaps and enhanced arcs, and then those of one scheme."""
    path = DATA / "enhanced_ud.txt"
    rules = read_rules(read_text(path), str(path), ud_rules())
    return read_rules(own_lines, "<scheme>", rules)


def are_ud_relations(names: Iterable[str]) -> bool:
    return all(name.removeprefix("-") in ud_rules().relations for name in set(names))


@lru_cache(maxsize=8)
def _tables(scheme: Scheme, relations: tuple[str, ...]) -> RuleTables:
    return RuleTables(scheme.rules, relations)


@lru_cache(maxsize=8)
def _named_relations(scheme: Scheme) -> tuple[str, ...]:
    """The relations that a scheme tells apart. It treats any other subtype as its main type."""
    words = dict.fromkeys(re.findall(r"[\w:]+", scheme.text))
    return tuple(word for word in words if word in scheme.rules.relations)


@lru_cache(maxsize=1 << 10)
def _column(tables: RuleTables, relation: str) -> int:
    names = (relation, relation.partition(":")[0], UNKNOWN_RELATION)
    return tables.names.index(next(name for name in names if name in tables.names))
