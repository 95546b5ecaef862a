"""Learn the table of lemmas and features from GUM and EWT, and bundle it with its card."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy_headedness.cli.reports import Row, markdown_table
from spacy_headedness.files.output import write_bytes, write_text
from spacy_headedness.morphology import (
    BUNDLED,
    LEMMA,
    Morphology,
    Word,
    apply_edit,
    describe_words,
    edit_between,
)
from spacy_headedness.trees.arcs import ROOT
from spacy_headedness.trees.table_files import table_rows

from .corpora import OpenCorpora, good_sentences
from .workspace import Workspace

_IRREGULAR = Path(__file__).with_name("irregular_words.txt")
# These depend on a reading that the table cannot see, and UD wants a corrected form with `Typo`.
_LEFT_OUT = ("Style", "Typo")
# A lemma follows from the word, and from its context only for a short form such as "'s".
_KEYS_FOR_FEATURES = re.compile("(?!ending|family|word |spelling)")
_KEYS_FOR_LEMMAS = re.compile("(?!relation|setting|place|subject)")
_INFLECTED = ("NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS")
_NEEDS_TWO_CASES = re.compile("relation|setting|place|subject|word-")

_CARD = """\
<!-- SPDX-License-Identifier: CC-BY-SA-4.0 -->
# en_morphology

English lemmas and UD's features, as a table by word, ending, tag and arcs.

- **Data.** The training splits of [GUM](https://gucorpling.org/gum/) 11.1, by Amir Zeldes and the \
GUM annotators, and of [EWT](https://github.com/UniversalDependencies/UD_English-EWT) 2.16, by the \
EWT annotators. A model-written list adds irregular nouns and verbs.
- **Licence.** CC BY-SA 4.0, because it learned from EWT. Some of GUM's texts are under \
CC BY-NC-SA, for non-commercial use. The table holds single words, and no running text.
- **Limits.** It corrects no spelling, and gives neither `Typo` nor `Style`.
- **Rebuilding.** `spacy project run en-morphology` takes a minute.

## Scores

From the corpus's own tags and arcs, on the words that it does not mark as misspelt. A word's
features are right if all of them are. New words are those that the training splits lack.

"""


class Example(NamedTuple):
    word: Word
    lemma: str
    features: str


def bundle_en_morphology(corpora: OpenCorpora, workspace: Workspace, folder: Path) -> None:
    def gum(part: str) -> list[Path]:
        return corpora.documents("gum", part)[1]

    def ewt(part: str) -> list[Path]:
        return [corpora.path(f"ewt/en_ewt-ud-{part}.conllu")]

    training = [*_examples([*ewt("train"), *gum("train")]), *_irregular_examples()]
    morphology, seen = learn(training), {x.word.text.lower() for x in training}
    parts = {"EWT dev": ewt("dev"), "GUM dev": gum("dev")}
    rows = [_scores(morphology, title, list(_examples(x)), seen) for title, x in parts.items()]
    folder = workspace.bundle_folder(folder)
    write_bytes(folder / BUNDLED.name, morphology.to_bytes())
    write_text(folder / "en_morphology.md", _CARD + markdown_table(rows))
    workspace.report("en_morphology", {"en_morphology": rows})


def learn(examples: Iterable[Example]) -> Morphology:
    """Go from the general keys to the specific, and store a value where it mends the most."""
    counts = Counter(examples)
    keys = [example.word.list_keys() for example in counts]
    features = [dict(x.split("=") for x in y.features.split("|") if x) for y in counts]
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for field in [LEMMA, *sorted({name for x in features for name in x})]:
        is_lemma = field == LEMMA
        wanted = [
            edit_between(example.word.text, example.lemma) if is_lemma else own.get(field, "")
            for example, own in zip(counts, features, strict=True)
        ]
        for key, value in _learn_field(counts, keys, wanted, is_lemma):
            table[key][field] = value
    return Morphology(dict(table))


def _learn_field(
    counts: Counter[Example], keys: Sequence[Sequence[str]], wanted: Sequence[str], is_lemma: bool
) -> Iterator[tuple[str, str]]:
    examples, found = list(counts), [""] * len(counts)

    def score(members: Sequence[int], values: Iterable[str], by_type: bool) -> int:
        pairs = list(zip(members, values, strict=True))
        right = [
            examples[i]
            for i, value in pairs
            if value == wanted[i]
            or (is_lemma and apply_edit(value, examples[i].word.text) == examples[i].lemma)
        ]
        return len({x.word.text for x in right}) if by_type else sum(counts[x] for x in right)

    for level in zip(*keys, strict=True):
        groups = defaultdict(list)
        for number, key in enumerate(level):
            groups[key].append(number)
        groups.pop("", None)
        for key, members in groups.items():
            if not (_KEYS_FOR_LEMMAS if is_lemma else _KEYS_FOR_FEATURES).match(key):
                break
            rivals = Counter(wanted[i] for i in members if wanted[i] != found[i])
            if is_lemma and key.startswith(("tag", "upos", "case", "ending")):
                rivals = Counter({x: n for x, n in rivals.items() if _suits_new_words(x, key)})
            if not rivals:
                continue
            # Only new words fall back on these keys, and they are like the rare ones.
            by_type = key.startswith(("case", "ending"))
            before = score(members, (found[i] for i in members), by_type)
            after, value = max(
                (score(members, [x] * len(members), by_type), x) for x, _ in rivals.most_common(3)
            )
            if after - before >= (2 if _NEEDS_TWO_CASES.match(key) else 1):
                yield key, value
                for member in members:
                    found[member] = value


def _suits_new_words(edit: str, key: str) -> bool:
    """Only an inflected word loses letters, and only those that its key has seen.

    Otherwise one "nothin" in the corpus would make "dolphing" of "dolphin".
    """
    if not key.startswith("ending"):
        return edit in ("", "lower 0 ")
    _, tag, ending = key.split(" ", 2)
    return tag in _INFLECTED and (not edit or int(edit.split(" ")[1]) <= len(ending))


def _examples(files: list[Path]) -> Iterator[Example]:
    for x in good_sentences(files):
        governors = [word if above == ROOT else above for word, above in enumerate(x.governors)]
        words = describe_words(x.forms, x.tags, x.upos, governors, x.relations)
        for word, lemma, features in zip(words, x.lemmas, x.features, strict=True):
            if "Typo" not in features and lemma != "_":
                kept = (x for x in features.split("|") if not x.startswith(("_", *_LEFT_OUT)))
                yield Example(word, lemma, "|".join(kept))


def _irregular_examples() -> Iterator[Example]:
    forms = {
        "noun": [("NNS", "NOUN", "Number=Plur")],
        "modal": [("MD", "AUX", "VerbForm=Fin")],
        "verb": [
            ("VBD", "VERB", "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"),
            ("VBN", "VERB", "Tense=Past|VerbForm=Part"),
        ],
    }
    for _, (kind, *entries) in table_rows(_IRREGULAR.read_text("utf-8"), str(_IRREGULAR)):
        for lemma, *words in (entry.split("/") for entry in entries):
            for word, (tag, upos, features) in zip(words, forms[kind], strict=True):
                yield Example(Word(word, tag, upos), lemma, features)


def _scores(morphology: Morphology, title: str, gold: Sequence[Example], seen: set[str]) -> Row:
    def share(field: int, examples: Sequence[Example]) -> float:
        return sum(morphology.analyze(x.word)[field] == x[field + 1] for x in examples) / len(
            examples
        )

    new = [x for x in gold if x.word.text.lower() not in seen]
    return {
        "corpus": title,
        "lemmas": share(0, gold),
        "lemmas of new words": share(0, new or gold),
        "features": share(1, gold),
    }
