"""Lemmas and UD's features, looked up by a word, its tag and its place among the arcs.

A word has a few keys, from general to specific, such as its tag, its ending and the word itself.
Each key may hold values for some fields, and the most specific value wins. The fields are the
features, and an edit that turns the word into its lemma. `scripts/en_morphology.py` fills the
table, and stores only what a more general key gets wrong.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from .data import DATA
from .errors import HeadednessError, check_format_version

FORMAT_VERSION = 1
BUNDLED = DATA / "models" / "en_morphology.json"
LEMMA = "lemma"
"""The field of the edit. No feature has a name in lower case."""

_ENDING_SIZES = range(1, 7)
_FARTHEST_VERB = 5
_DIGITS = re.compile(r"\d+")
_NO_DIGITS = re.compile(r"\D+")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_REMEMBERED_WORDS = 1 << 15
_VERBS = ("VERB", "AUX")
_SUBJECTS = ("nsubj", "csubj", "expl")
_HELPERS = ("aux", "aux:pass", "cop")
# The dependents that show a verb's form and voice, or that a word heads a fixed expression.
_SIGNS = frozenset([*_HELPERS, "mark", "nsubj:pass", "obl:agent", "obj", "fixed", "conj"])


class Word(NamedTuple):
    """All that a word's lemma and features depend on. What is not known is empty."""

    text: str
    tag: str
    upos: str = ""
    relation: str = ""
    subject: str = ""
    """Of a verb: its subject if that is a pronoun, and otherwise the subject's tag."""
    setting: str = ""
    """A summary of the arcs around the word."""

    def list_keys(self) -> list[str]:
        """The word's keys in the table, from general to specific. One that it lacks is empty."""
        text, tag, upos, relation, subject, setting = self
        is_name = tag.startswith("NNP")  # It keeps its case, since "IT" is not "It".
        word = _DIGITS.sub("0", (text if is_name else text.lower()).replace("’", "'"))
        case = "Aa" if text.istitle() else "AA" if text.isupper() else "a"
        return [
            f"tag {tag}",
            f"upos {tag} {upos}",
            f"case {tag} {upos} {case} {'0' in word}",
            *(f"ending{n} {tag} {word[-n:]}" if n < len(word) else "" for n in _ENDING_SIZES),
            "" if is_name else f"family {tag[:2]} {word}",
            f"word {tag} {word}",
            f"spelling {tag} {word} {case}",
            f"use {tag} {word} {upos}",
            f"relation {tag} {upos} {relation}",
            f"setting {tag} {upos} {setting}",
            f"place {tag} {upos} {relation} {setting}",
            f"subject {tag} {upos} {subject}",
            f"word-relation {tag} {word} {upos} {relation}",
            f"word-setting {tag} {word} {upos} {setting}",
            f"word-subject {tag} {word} {upos} {subject}",
        ]


class Morphology:
    def __init__(self, table: Mapping[str, Mapping[str, str]]):
        """table: The values under each key. An empty value takes a feature away."""
        self.table = table
        self.analyze = lru_cache(_REMEMBERED_WORDS)(self._analyze)
        """A word's lemma, and its features as CoNLL-U spells them, or none."""

    def __reduce__(self) -> tuple[object, ...]:
        return Morphology, (self.table,)

    def to_bytes(self) -> bytes:
        return json.dumps({"version": FORMAT_VERSION, "table": self.table}, sort_keys=True).encode()

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> "Morphology":
        try:
            stored = json.loads(data)
            version = stored["version"]
            table = dict(stored["table"]) if version == FORMAT_VERSION else {}
        except (ValueError, KeyError, TypeError):
            raise HeadednessError("is damaged. Copy the pipeline again.", source) from None
        check_format_version(version, FORMAT_VERSION, source)
        return cls(table)

    def _analyze(self, word: Word) -> tuple[str, str]:
        values: dict[str, str] = {}
        for found in filter(None, map(self.table.get, word.list_keys())):
            values.update(found)
        lemma = apply_edit(values.pop(LEMMA, ""), word.text)
        names = sorted((name for name, value in values.items() if value), key=str.lower)
        return lemma, "|".join(f"{name}={values[name]}" for name in names)


@cache
def load_morphology() -> Morphology:
    """Return the bundled table for English."""
    return Morphology.from_bytes(BUNDLED.read_bytes(), str(BUNDLED))


def edit_between(word: str, lemma: str) -> str:
    """An edit says whether to lower the word, how many letters to cut, and what to add.

    >>> edit_between("Flies", "fly"), edit_between("Alps", "Alp"), edit_between("I", "I")
    ('lower 3 y', 'keep 1 ', '')
    """
    word = _THOUSANDS_COMMA.sub("", word)
    if word == lemma and not word.islower():
        return ""
    case, word = ("lower", word.lower()) if lemma == lemma.lower() else ("keep", word)
    shared = next((i for i, x in enumerate(word) if lemma[i : i + 1] != x), len(word))
    return f"{case} {len(word) - shared} {lemma[shared:]}"


def apply_edit(edit: str, word: str) -> str:
    """A number loses its commas, as in UD. No edit changes its digits, which the keys do not see.

    >>> apply_edit("lower 3 y", "Skies"), apply_edit("", "1,200"), apply_edit("lower 1 for", "7")
    ('sky', '1200', '7')
    """
    word = _THOUSANDS_COMMA.sub("", word)
    if not edit:
        return word
    case, cut, added = edit.split(" ", 2)
    stem = word.lower() if case == "lower" else word
    lemma = stem[: max(len(stem) - int(cut), 0)] + added
    return lemma if lemma and _NO_DIGITS.sub("", lemma) == _NO_DIGITS.sub("", word) else word


def describe_words(
    texts: Sequence[str],
    tags: Sequence[str],
    upos: Sequence[str],
    governors: Sequence[int],
    relations: Sequence[str],
) -> list[Word]:
    """Say what the arcs show of each word. A root is its own governor."""
    relations = list(map(str.lower, relations))  # spaCy spells the root's in capitals.
    subjects: dict[int, int] = {}
    signs: dict[int, set[str]] = {}
    for word, relation in enumerate(relations):
        if relation.startswith(_SUBJECTS) and (
            relation != "expl" or governors[word] not in subjects
        ):
            subjects[governors[word]] = word
        if relation in _SIGNS:
            signs.setdefault(governors[word], set()).add(relation)

    def describe_verb(word: int) -> tuple[str, str, str]:
        """Give its relation, subject and setting. A conjunct may share those of the first."""
        head = governors[word] if relations[word] in _HELPERS else word
        own = signs.get(head, set()) - {"conj"}
        if relations[head] == "conj" and head not in subjects:
            head = governors[head]
            own = own | signs.get(head, set()) - {"conj", "obj"}
        subject = subjects.get(head)
        if subject is not None and tags[subject][:1] == "W" and relations[head] == "acl:relcl":
            subject = governors[head]
        if relations[word] in _HELPERS:  # The next verb tells "'s gone" from "'s going".
            later = (tag for tag in tags[word + 1 : word + _FARTHEST_VERB] if tag[:2] == "VB")
            head, own = word, {relations[word], next(later, "")}
        setting = " ".join([str(subject is not None), *sorted(own)])
        if subject is None:
            return relations[head], "", setting
        name = texts[subject].lower() if upos[subject] in ("PRON", "DET") else tags[subject]
        return relations[head], "conj" if "conj" in signs.get(subject, ()) else name, setting

    words = list(map(Word, texts, tags, upos, relations))
    for word, (kind, tag) in enumerate(zip(upos, tags, strict=True)):
        if kind in _VERBS:
            words[word] = Word(*words[word][:3], *describe_verb(word))
        elif word in signs and "fixed" in signs[word]:
            words[word] = words[word]._replace(setting="fixed")
        elif tag[:1] == "W":  # Its clause tells a relative word from a question's.
            words[word] = words[word]._replace(setting=relations[governors[word]])
    return words
