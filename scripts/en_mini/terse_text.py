"""Make recipes, tickets and notes from the words in `terse_words.txt`.

Without articles, an order such as "Patch server" looks like a compound noun. So the same words
also make headings, and the parser learns that the first word decides.
"""

import random
from collections import defaultdict
from pathlib import Path

from spacy_headedness.trees.table_files import table_rows

from .nodes import Node, leaf

_WORDS = Path(__file__).with_name("terse_words.txt")
_NO_PREPOSITIONS = ("verb", "noun", "adjective", "manner")
_NOUNS_OF_TIME = ("today", "tomorrow")


class TerseWriter:
    def __init__(self, rng: random.Random):
        self._rng = rng
        self._fields: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for _, (field, kind, *words) in table_rows(_WORDS.read_text("utf-8"), str(_WORDS)):
            self._fields[field][kind] += words

    def tree(self) -> Node:
        words, draw = self._rng.choice(list(self._fields.values())), self._rng.random()
        if draw < 0.25:
            return self._heading(words)
        stop = [leaf(".", ".")] if self._rng.random() < 0.6 else []
        if draw < 0.45:
            joiner = self._rng.choice([[leaf("CC", "and")], [leaf(",", ","), leaf("CC", "and")]])
            return Node("S", [Node("VP", [self._order(words), *joiner, self._order(words)]), *stop])
        return Node("S", [self._order(words), *stop])

    def _order(self, words: dict[str, list[str]]) -> Node:
        parts = [leaf("VB", self._rng.choice(words["verb"]))]
        if self._rng.random() < 0.9:
            parts.append(self._nouns(words, "noun"))
        if self._rng.random() < 0.2:
            manner = self._rng.choice(words["manner"])
            label, tag = ("NP", "NN") if manner in _NOUNS_OF_TIME else ("ADVP", "RB")
            parts.append(Node(label, [leaf(tag, manner)]))
        if self._rng.random() < 0.7 or len(parts) == 1:
            parts.append(self._circumstance(words))
        return Node("VP", parts)

    def _heading(self, words: dict[str, list[str]]) -> Node:
        """Its first word is no verb of the field, or the heading would be an order too."""
        firsts = [x for x in words["noun"] if x.isalpha() and x not in words["verb"]]
        first = self._rng.choice([x for x in firsts if _tag(x) == "NN"])
        last = self._rng.choice([x for x in words["noun"] if x.isalpha() and x != first])
        thing = Node("NP", [leaf("NN", first), leaf(_tag(last), last)])
        return Node("NP", [thing, self._circumstance(words)]) if self._rng.random() < 0.6 else thing

    def _circumstance(self, words: dict[str, list[str]]) -> Node:
        preposition = self._rng.choice([kind for kind in words if kind not in _NO_PREPOSITIONS])
        return Node("PP", [leaf("IN", preposition), self._nouns(words, preposition)])

    def _nouns(self, words: dict[str, list[str]], kind: str) -> Node:
        first, second = (
            [leaf(_tag(part), part) for part in noun.split("+")]
            for noun in self._rng.sample(words[kind], 2)
        )
        draw, joiner = self._rng.random(), leaf("CC", "and")
        if draw < 0.15:
            is_flat = len(first) == len(second) == 1
            items = [*first, *second] if is_flat else [Node("NP", first), Node("NP", second)]
            return Node("NP", [items[0], joiner, items[1]])
        adjective = [leaf("JJ", self._rng.choice(words["adjective"]))]
        return Node("NP", adjective * (draw < 0.3 and kind == "noun") + first)


def _tag(noun: str) -> str:
    return "NNS" if noun.endswith("s") and not noun.endswith("ss") else "NN"
