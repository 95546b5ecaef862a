"""Make what users bring and the treebanks lack, from sentences that have trees.

The teacher would be unsure of a headline or of speech without stops. It is sure of the clean
sentence, and each rewriting here knows what becomes of that sentence's tree.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from .nodes import Node, leaf, to_node, to_sentence
from .sentences import Sentence
from .terse_text import TerseWriter

_MARKS = {".", ":", "NFP", ",", "``", "''", "-LRB-", "-RRB-"}
_FINITE = {"VBD", "VBZ", "VBP", "MD"}
_BE = {"am", "is", "are", "was", "were"}
_ARTICLES = {"a", "an", "the"}
_SMALL_WORDS = {"DT", "IN", "TO", "CC", "POS"}
_SUMS = (["$", "CD"], ["$", "CD", "CD"])
_MOST_WORDS = 12
_RUN_ON_WORDS = 16, 80


class Rewriter:
    def __init__(self, parsed: Sequence[Sentence]):
        """parsed: In the order of their documents."""
        self._rng = random.Random(0)
        self._terse = TerseWriter(self._rng)
        self._trees = [to_node(sentence) for sentence in parsed]
        self._priced = [x for x, y in zip(self._trees, parsed, strict=True) if "$" in y.tags]
        self._bases = Counter(
            word
            for sentence in parsed
            for word, tag in zip(sentence.words, sentence.tags, strict=True)
            if tag == "VB" and word.islower()
        )

    def sentences(self, seed: int) -> Iterator[Sentence]:
        """An endless mixture. Run-on text is a rare kind, but has a third of the words."""
        self._rng.seed(seed)
        kinds: dict[Callable[[], Sentence | None], int] = {
            self.priced: 3,
            self.run_on: 8,
            self.speech: 6,
            self.fronted: 8,
            self.question: 16,
            self.headline: 20,
            self.fragment: 28,
            self.note: 22,
            self.listed: 14,
        }
        while True:
            [kind] = self._rng.choices(list(kinds), list(kinds.values()))
            # Few trees suit some kinds, and a small corpus may have none.
            tries = (sentence for _ in range(100) if (sentence := kind()) and sentence.words)
            if found := next(tries, None):
                yield found

    def run_on(self) -> Sentence:
        """Sentences in a row without their stops. No phrase spans two of them."""
        start, words = self._rng.randrange(len(self._trees)), self._rng.randint(*_RUN_ON_WORDS)
        dropped = _MARKS if self._chance(0.9) else {"."}
        trees, left = [], words
        for tree in self._trees[start : start + words]:
            if left > 0:
                trees.append(tree.without(lambda node: node.label in dropped))
                left -= len(trees[-1].leaves())
        return self._spoken(to_sentence(trees, words if self._chance(0.7) else None))

    def speech(self) -> Sentence:
        tree = self._rng.choice(self._trees)
        return self._spoken(to_sentence([tree.without(lambda node: node.label in _MARKS)]))

    def priced(self) -> Sentence | None:
        """A sentence with other sums of money. As in Penn's trees, a large one is a `QP`."""

        def repriced(node: Node) -> Node:
            if node.label != "NP" or [x.label for x in node.leaves()] not in _SUMS:
                return node._replace(children=list(map(repriced, node.children)))
            number = round(self._rng.lognormvariate(2.5, 1.5), self._rng.choice([None, 1, 2]))
            words = [leaf("$", self._rng.choice("$$$$£€")), leaf("CD", str(number))]
            large = leaf("CD", self._rng.choice(["million", "million", "billion", "trillion"]))
            return Node("NP", [Node("QP", [*words, large])] if self._chance(0.7) else words)

        return to_sentence([repriced(self._rng.choice(self._priced))]) if self._priced else None

    def fronted(self) -> Sentence | None:
        """A phrase before the subject, with no comma to show where it ends."""
        tree = self._rng.choice(self._trees)
        if tree.label != "S" or tree.labels[:2] not in (["PP", ","], ["SBAR", ","], ["S", ","]):
            return None
        first, _, *rest = tree.children
        if tree.labels[2:4] != ["NP", "VP"]:
            return None
        if self._chance(0.35):
            return to_sentence([Node("S", [first, *rest])])
        # The hard case is a subject that could go on with the noun before it.
        clause = self._find(lambda x: _is_clause(x) and x.children[0].labels[-1] in ("NNS", "NNP"))
        if clause is None or first.label == "S":
            return None
        subject, predicate = clause.children
        subject = subject.without(lambda node: node.label in ("DT", "PRP$"))
        return to_sentence([Node("S", [self._shorten(first), subject, predicate, leaf(".", ".")])])

    def question(self) -> Sentence | None:
        """Ask whether a clause holds, or ask for its subject, its object or its circumstances."""
        if (clause := self._find(_is_clause)) is None:
            return None
        subject, predicate = clause.children
        mark = [leaf(".", "?")] if self._chance(0.85) else []
        verb = predicate.children[0]
        is_singular = verb.label == "VBZ" or verb.word == "was"
        if self._chance(0.12) and (is_singular or verb.label == "MD"):
            asked = Node("WHNP", [leaf("WP", self._rng.choice(["what", "who"]))])
            return _capitalized(Node("SBARQ", [asked, Node("SQ", [predicate]), *mark]))
        if (split := self._split_off_auxiliary(predicate)) is None:
            return None
        auxiliary, rest = split
        if is_singular and self._chance(0.2) and (gerund := self._find(_is_gerund)):
            subject = gerund
        if self._chance(0.2):
            return _capitalized(Node("SQ", [auxiliary, subject, *rest, *mark]))
        if self._chance(0.25):
            asked = Node("WHADVP", [leaf("WRB", self._rng.choice(["why", "how", "when", "where"]))])
        elif gapped := _without_last_object(rest):
            rest, asked = gapped[0], self._ask_for(gapped[1])
        else:
            return None
        return _capitalized(Node("SBARQ", [asked, Node("SQ", [auxiliary, subject, *rest]), *mark]))

    def headline(self) -> Sentence | None:
        """A clause in the present tense, without its articles, its auxiliary and its stop."""
        if (clause := self._find(_is_clause)) is None:
            return None
        subject, predicate = clause.children
        if subject.labels[-1][:2] != "NN" or self._chance(0.3):
            if (name := self._find(_is_name)) is None:
                return None
            subject = name
        verb, *rest = predicate.children
        if predicate.labels[1:] == ["VP"] and verb.word in _BE:
            predicate = rest[0]
        elif predicate.labels[1:] == ["VP"] and verb.word == "will" and self._chance(0.5):
            predicate = Node("VP", [leaf("TO", "to"), *rest])
        else:
            while predicate.labels[1:] == ["VP"]:
                predicate = predicate.children[1]
            if (base := self._base(predicate.children[0])) in (None, "be"):
                return None
            is_plural = subject.labels[-1].endswith("S") and subject.labels[-1] != "POS"
            verb = leaf("VBP", base) if is_plural else leaf("VBZ", _third_person(base))
            predicate = Node("VP", [verb, *predicate.children[1:]])
        tree = Node("S", [subject, predicate])
        tree = tree.without(lambda node: node.word in _ARTICLES or node.label == "PRP$")
        return None if "PRP" in [x.label for x in tree.leaves()] else self._as_heading(tree)

    def fragment(self) -> Sentence | None:
        """A very short sentence, an order, or a phrase as a heading."""
        stop = [leaf(".", self._rng.choice("....!"))] if self._chance(0.8) else []
        if self._chance(0.35):
            found = self._find(_is_clause)
            return found and _capitalized(Node("S", [*found.children, *stop]))
        if self._chance(0.2):
            found = self._find(lambda node: node.label == "VP" and node.labels[0] == "VB")
            return found and _capitalized(Node("S", [found, *stop]))
        found = self._find(lambda node: node.label == "NP" and node.labels[-1] != "POS")
        if found is None or len(found.leaves()) < 2:
            return None
        return self._as_heading(found.without(lambda x: x.word in _ARTICLES and self._chance(0.7)))

    def note(self) -> Sentence | None:
        """An order, a clause without its subject, or a whole clause, all without articles."""
        if (clause := self._find(_is_clause)) is None:
            return None
        subject, predicate = clause.children
        parts, draw = [subject, predicate], self._rng.random()
        if draw < 0.55:
            while predicate.labels[1:] == ["VP"] and predicate.children[0].word not in _BE:
                predicate = predicate.children[1]
            verb, *rest = predicate.children
            if (base := self._base(verb)) in (None, "be", "have") or "NP" not in predicate.labels:
                return None
            parts = [Node("VP", [leaf("VB", base), *rest])]
        elif draw < 0.7:
            parts = [predicate]
        tree = Node("S", parts + [leaf(".", ".")] * self._chance(0.6))
        terse = tree.without(lambda node: node.word in _ARTICLES or node.label == "PRP$")
        return None if len(terse.leaves()) == len(tree.leaves()) else self._as_note(terse)

    def listed(self) -> Sentence:
        """A line of a recipe, a ticket or a list of tasks."""
        return self._as_note(self._terse.tree())

    def _as_note(self, tree: Node) -> Sentence:
        return _capitalized(tree) if self._chance(0.8) else to_sentence([tree])

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _find(self, fits: Callable[[Node], bool]) -> Node | None:
        """A short phrase without punctuation or gaps, as it would stand inside a sentence."""
        for _ in range(20):
            tree = self._shorten(_uncapitalized(self._rng.choice(self._trees)))
            found = [x for x in tree.walk(_lacks_gap) if x.children and fits(x) and _is_short(x)]
            if found:
                return self._rng.choice(found)
        return None

    def _shorten(self, node: Node) -> Node:
        """Drop asides, a clause's outer parts, and some of the trailing modifiers."""
        children = [child for child in node.children if child.label != "PRN"] or node.children
        labels = [child.label for child in children]
        if node.label == "S" and labels.count("NP") == labels.count("VP") == 1:
            children = [child for child in children if child.label in ("NP", "VP")]
        elif "CC" not in labels and (node.label == "VP" or [node.label, *labels[:1]] == ["NP"] * 2):
            children = children[: labels.index(",", 1) if "," in labels[1:] else None]
            needed = 2 if node.label == "VP" else 1
            while len(children) > needed and children[-1].label in ("PP", "SBAR", "ADVP"):
                if self._chance(0.4):
                    break
                children = children[:-1]
            if node.label == "NP" and len(children) == 1:
                return self._shorten(children[0])
        return node._replace(children=[self._shorten(child) for child in children])

    def _base(self, verb: Node) -> str | None:
        """The plain form, if the verb is regular and the corpus has that form."""
        if verb.label in ("VB", "VBP"):
            return verb.word if verb.word in self._bases else None
        word = verb.word
        if not (verb.label.startswith("VB") and word.endswith(("s", "ed")) and len(word) > 3):
            return None
        stems = [word[:-1], word[:-2], re.sub("ie.$", "y", word), re.sub(r"(.)\1ed$", r"\1", word)]
        return max(
            filter(self._bases.__contains__, stems), key=self._bases.__getitem__, default=None
        )

    def _split_off_auxiliary(self, predicate: Node) -> tuple[Node, list[Node]] | None:
        verb, *rest = predicate.children
        if not verb.word.isalpha() or verb.word in ("ca", "wo") or predicate.labels[1:2] == ["RB"]:
            return None
        if verb.word in _BE or predicate.labels[1:] == ["VP"]:
            return verb, rest
        if (base := self._base(verb)) is None:
            return None
        support = leaf(verb.label, {"VBD": "did", "VBZ": "does", "VBP": "do"}[verb.label])
        return support, [Node("VP", [leaf("VB", base), *rest])]

    def _ask_for(self, phrase: Node) -> Node:
        noun = phrase.children[-1]
        if noun.label == "NNS" and self._chance(0.3):
            return Node("WHNP", [Node("WHADJP", [leaf("WRB", "how"), leaf("JJ", "many")]), noun])
        if noun.label in ("NN", "NNS") and self._chance(0.4):
            return Node("WHNP", [leaf("WDT", self._rng.choice(["what", "which"])), noun])
        return Node("WHNP", [leaf("WP", "who" if noun.label in ("NNP", "PRP") else "what")])

    def _spoken(self, sentence: Sentence) -> Sentence:
        if self._chance(0.15):
            return sentence
        return replace(sentence, words=[word.lower() for word in sentence.words])

    def _as_heading(self, tree: Node) -> Sentence:
        sentence, draw = _capitalized(tree), self._rng.random()
        small = _SMALL_WORDS if self._chance(0.7) else {"POS"}
        words = [
            word.upper() if draw < 0.07 else _capital(word) if tag not in small else word
            for word, tag in zip(sentence.words, sentence.tags, strict=True)
        ]
        return replace(sentence, words=words) if draw < 0.65 else sentence


def _is_clause(node: Node) -> bool:
    is_plain = node.label == "S" and node.labels == ["NP", "VP"]
    return is_plain and node.children[1].labels[0] in _FINITE


def _is_gerund(node: Node) -> bool:
    return node.label == "S" and node.labels == ["VP"] and node.children[0].labels[0] == "VBG"


def _is_name(node: Node) -> bool:
    return node.label == "NP" and set(node.labels) <= {"NNP", "NNPS"}


def _is_short(node: Node) -> bool:
    leaves = node.leaves()
    return len(leaves) <= _MOST_WORDS and not any(x.label in _MARKS for x in leaves)


def _lacks_gap(node: Node) -> bool:
    """Of subordinate clauses, only those under a conjunction are surely whole."""
    is_open = node.label == "SBAR" and node.children[0].word in ("", "as", "than")
    return not is_open and node.label not in ("SBARQ", "PRN", "EDITED")


def _without_last_object(nodes: Sequence[Node]) -> tuple[list[Node], Node] | None:
    """What is left of the nodes, and the noun phrase in which they end."""
    if not nodes:
        return None
    *before, last = nodes
    if last.label == "NP":
        return before, last
    is_open = last.label in ("VP", "PP", "S", "ADJP") and "CC" not in last.labels
    if not (is_open and (inner := _without_last_object(last.children))):
        return None
    return [*before, Node(last.label, inner[0])] if inner[0] else before, inner[1]


def _third_person(base: str) -> str:
    ending = re.sub(r"(?<=[^aeiou])y$", "ie", base) + "e" * base.endswith(("ch", "sh", *"sxzo"))
    return "has" if base == "have" else ending + "s"


def _capital(word: str) -> str:
    return word[0].upper() + word[1:]


def _capitalized(tree: Node) -> Sentence:
    sentence = to_sentence([tree])
    return replace(sentence, words=[*map(_capital, sentence.words[:1]), *sentence.words[1:]])


def _uncapitalized(node: Node) -> Node:
    """Lower the sentence's first word, unless it has its capital anywhere."""
    if node.children:
        first, *rest = node.children
        return node._replace(children=[_uncapitalized(first), *rest])
    is_kept = node.label.startswith("NNP") or node.word == "I" or not node.word.istitle()
    return node if is_kept else node._replace(word=node.word.lower())
