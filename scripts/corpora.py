"""The treebanks of the experiments: where their files lie, and how they are split."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spacy_headedness.cli.messages import say
from spacy_headedness.errors import HeadednessError
from spacy_headedness.treebanks.alignment import align
from spacy_headedness.treebanks.batches import Batch, stop
from spacy_headedness.treebanks.conll import Sentence
from spacy_headedness.treebanks.gold import Gold
from spacy_headedness.treebanks.gold_reader import GoldReader
from spacy_headedness.treebanks.induction import Ambiguous, induce
from spacy_headedness.treebanks.reading import ReadOptions, read_sentences
from spacy_headedness.treebanks.splits import Split

PARTS = ("train", "dev", "test")

_SEQUOIA_TREES = "sequoia/sequoia-corpus+fct.mrg_strict"
# `spacy project assets` exits with 0 after a bad download, so the check is made here.
_MD5 = {
    "nltk/treebank.zip": "78c24a97940c2504d0ad35dd3f8a560b",
    "nltk/dependency_treebank.zip": "631e959acaa42eea718daf04c5cdfa76",
    "nltk/sinica_treebank.zip": "979a905010d475a74475064211cd63c8",
    _SEQUOIA_TREES: "08fa98ef7dbad4b2a7bc34ee6784ef96",
}


@dataclass(frozen=True)
class Treebank:
    title: str
    lang: str
    rules: str
    rules_map: str | None = None


TREEBANKS = {
    "gum": Treebank("GUM", "en", "collins"),
    "craft": Treebank("CRAFT", "en", "collins"),
    "wsj": Treebank("WSJ sample, NLTK's dependencies", "en", "collins"),
    "sinica": Treebank("Sinica", "zh", "ctb", "sinica-to-ctb"),
    "sequoia-ud": Treebank("Sequoia, UD", "fr", "collins", "ftb-to-ptb"),
    "sequoia-sud": Treebank("Sequoia, SUD", "fr", "collins", "ftb-to-ptb"),
    "ptb": Treebank("PTB", "en", "collins"),
    "ctb": Treebank("CTB", "zh", "ctb"),
    "ftb": Treebank("FTB", "fr", "collins", "ftb-to-ptb"),
}


@dataclass(frozen=True)
class OpenCorpora:
    """A folder laid out as `spacy project assets` leaves it."""

    folder: Path
    verify: bool = True

    def gold(self, name: str, part: str) -> Gold:
        if name == "gum":
            return self.gum(self.gum_documents(part))
        if name == "craft":
            return self._craft(part)
        if name == "wsj":
            reader = GoldReader(ReadOptions(split=Split.named(f"wsj-sample:{part}")))
            paths = [self.path(f"nltk/{x}.zip") for x in ("treebank", "dependency_treebank")]
            return reader.read_all(paths[:1], paths[1:])
        if name == "sinica":
            whole = GoldReader().read_all([self.path("nltk/sinica_treebank.zip")])
            tenth = np.arange(len(whole.trees)) * 10 // len(whole.trees)
            return whole.select(np.maximum(tenth - 7, 0) == PARTS.index(part))
        return self._sequoia(part, is_sud=name == "sequoia-sud")

    def path(self, name: str) -> Path:
        path = self.folder / name
        if not path.exists():
            raise HeadednessError(
                "is missing. Run 'spacy project assets', or point to your copy of the corpora: "
                "spacy project run WORKFLOW . --vars.corpora FOLDER",
                str(path),
            )
        if (
            self.verify
            and name in _MD5
            and hashlib.md5(path.read_bytes()).hexdigest() != _MD5[name]
        ):
            problem = "has the wrong checksum. Delete it, and run 'spacy project assets' again."
            raise HeadednessError(problem, str(path))
        return path

    def gum_documents(self, part: str) -> list[str]:
        """Reddit's documents come without their text, and are left out."""
        sections = self.path("gum/splits.md").read_text("utf-8").split("## ")[1:]
        listed = {section.split()[0]: re.findall(r"GUM_\w+", section) for section in sections}
        return sorted(name for name in listed[part] if not name.startswith("GUM_reddit"))

    def gum(self, documents: list[str]) -> Gold:
        return GoldReader().read_all(
            [self.path(f"gum/const/{name}.ptb") for name in documents],
            [self.path(f"gum/dep/{name}.conllu") for name in documents],
        )

    def _craft(self, part: str) -> Gold:
        trees = self.path("craft/structural-annotation/treebank/penn")
        arcs = self.path("craft/structural-annotation/dependency/conllu")
        articles = sorted(path.stem for path in trees.glob("*.tree"))
        chosen = [x for i, x in enumerate(articles) if max(i % 10 - 7, 0) == PARTS.index(part)]
        return GoldReader().read_all(
            [trees / f"{x}.tree" for x in chosen], [arcs / f"{x}.conllu" for x in chosen]
        )

    def _sequoia(self, part: str, *, is_sud: bool) -> Gold:
        """The UD release's split decides, also for SUD."""
        universal = self.path(f"sequoia/ud/fr_sequoia-ud-{part}.conllu")
        gold = GoldReader().read_all([self.path(_SEQUOIA_TREES)], [universal])
        if not is_sud:
            return gold
        count = len(gold.trees)
        batch = Batch(gold.trees, list(range(count)), [(_SEQUOIA_TREES, 0)] * count)
        surface = sorted(self.path("sequoia/sud").glob("*.conllu"))
        pairs = align([batch], good_sentences(surface), on_drop=lambda reason: None)
        return Gold.join([induce(trees, arcs)[0] for trees, arcs in pairs])


def good_sentences(paths: list[Path]) -> Iterator[Sentence]:
    for sentence in read_sentences(paths):
        if isinstance(sentence, HeadednessError):
            stop(sentence)
        else:
            yield sentence


def licensed_gold(name: str, part: str, trees: Path, deps: Path | None, split: str) -> Gold:
    """As in the paper, a sentence with an unclear head is not trained on."""
    for path, what, variable in [(trees, "trees", name), (deps, "dependencies", f"{name}_deps")]:
        if path is not None and not path.exists():
            raise HeadednessError(
                f"is missing. Put the {what} of your {TREEBANKS[name].title} copy there, or name "
                f"their folder: spacy project run WORKFLOW . --vars.{variable} "
                "FOLDER. docs/paper.md gives the layouts, and the command for the dependencies.",
                str(path),
            )
    ambiguous = Ambiguous.MASK if part == "test" else Ambiguous.DROP
    options = ReadOptions(split=Split.named(f"{split}:{part}") if split else None)
    reader = GoldReader(options, ambiguous, on_fault=lambda fault: say(f"Skipped {fault}"))
    if name == "ftb":
        return reader.read_all(*(_spmrl_files(trees, part, kind) for kind in ("ptb", "conll")))
    return reader.read_all([trees], [deps] if deps else [])


def _spmrl_files(folder: Path, part: str, kind: str) -> list[Path]:
    wanted = f"{part}.French.gold.{kind}"
    found = sorted(folder.rglob(wanted))[:1]
    if not found:
        problem = f"holds no gold/{kind}/{part}/{wanted}. Give the folder FRENCH_SPMRL."
        raise HeadednessError(problem, str(folder))
    return found
