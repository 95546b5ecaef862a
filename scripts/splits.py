"""Cut treebanks into train, dev and test files that the commands can read."""

import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from spacy_headedness.errors import HeadednessError
from spacy_headedness.files.encodings import read_text
from spacy_headedness.files.output import write_text
from spacy_headedness.finders.finder import Analysis
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.formats.conllu_output import write_conllu
from spacy_headedness.formats.reading import ReadOptions, read_forest
from spacy_headedness.formats.splits import Split
from spacy_headedness.gold.gold_reader import GoldReader
from spacy_headedness.trees.brackets import read_brackets, write_brackets

from .corpora import OpenCorpora, part_of_tenth

MCTB_DOMAINS = ("biomedical", "item_desc", "law", "traditional_chinese_medicine", "web_fiction")

_Item = TypeVar("_Item")
_SENTENCE_ID = re.compile(r"^# sent_id = (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Part:
    """Trees in brackets, and the dependencies of the same sentences in any CoNLL format."""

    trees: list[str]
    dependencies: list[str] = field(default_factory=list)

    @classmethod
    def join(cls, parts: Sequence["Part"]) -> "Part":
        return cls(
            [tree for part in parts for tree in part.trees],
            [sentence for part in parts for sentence in part.dependencies],
        )

    def write(self, stem: Path) -> None:
        write_text(stem.with_suffix(".mrg"), "".join(f"{tree}\n" for tree in self.trees))
        if self.dependencies:
            write_text(stem.with_suffix(".conll"), "".join(f"{x}\n\n" for x in self.dependencies))


def open_part(corpora: OpenCorpora, name: str, part: str) -> Part:
    if name in ("gum", "craft"):
        trees, dependencies = corpora.documents(name, part)
        return Part(write_brackets(read_forest(trees)), _sentences_in(dependencies))
    if name == "wsj":
        return _wsj_sample(corpora, part)
    if name == "sinica":
        lines = write_brackets(read_forest([corpora.path("nltk/sinica_treebank.zip")]))
        return Part(_by_position(lines, part))
    if name in ("sequoia-ud", "sequoia-sud"):
        return _sequoia(corpora, part, is_sud=name == "sequoia-sud")
    raise HeadednessError(
        f"There is no treebank {name!r}. "
        "The choices are gum, craft, wsj, sinica, sequoia-ud, sequoia-sud, mctb, ptb and ctb."
    )


def mctb_part(corpora: OpenCorpora, dependencies: Path | None, domain: str, part: str) -> Part:
    """MCTB has no dependencies. They come from a folder of CoreNLP's, or else from `zh_sd`."""
    source = corpora.path(f"mctb/data/MCTB_zh/mctb_{domain}.txt")
    trees = write_brackets(read_forest([source]))
    if dependencies is None:
        trees = _by_position(trees, part)
        converted = Analysis(read_brackets("\n".join(trees)), load_finder("zh_sd"))
        assert converted.arcs is not None
        sentences = write_conllu(converted.bare, converted.arcs, range(1, len(trees) + 1))
        return Part(trees, _sentences(sentences))
    found = sorted(dependencies.glob(f"{source.stem}.*"))
    remedy = (
        "Convert MCTB's trees with CoreNLP as in docs/guide/paper.md, and name the folder: "
        "spacy project run WORKFLOW . --vars.mctb_deps FOLDER. Without it, zh_sd stands in."
    )
    if not found:
        problem = f"is missing. {remedy}"
        raise HeadednessError(problem, str(dependencies / f"{source.stem}.conllx"))
    sentences = _sentences_in(found[:1])
    if len(sentences) != len(trees):
        problem = f"has {len(sentences):,} sentences for {len(trees):,} trees. {remedy}"
        raise HeadednessError(problem, str(found[0]))
    return Part(_by_position(trees, part), _by_position(sentences, part))


def spmrl_test_part(folder: Path) -> Part:
    found = []
    for kind in ("ptb", "conll"):
        wanted = f"test.French.gold.{kind}"
        found.append(sorted(folder.rglob(wanted))[:1])
        if not found[-1]:
            problem = f"holds no gold/{kind}/test/{wanted}. Give the folder FRENCH_SPMRL."
            raise HeadednessError(problem, str(folder))
    return Part(read_text(found[0][0]).splitlines(), _sentences_in(found[1]))


def _wsj_sample(corpora: OpenCorpora, part: str) -> Part:
    split = Split.named(f"wsj-sample:{part}")
    trees = read_forest([corpora.path("nltk/treebank.zip")], ReadOptions(split=split))
    with zipfile.ZipFile(corpora.path("nltk/dependency_treebank.zip")) as archive:
        members = sorted(filter(split.holds, archive.namelist()))
        return Part(write_brackets(trees), _sentences(archive.read(x).decode() for x in members))


def _sequoia(corpora: OpenCorpora, part: str, *, is_sud: bool) -> Part:
    """The UD release's split decides, also for the trees and for SUD."""
    universal = [corpora.path(f"sequoia/ud/fr_sequoia-ud-{part}.conllu")]
    all_trees = [corpora.path("sequoia/sequoia-corpus+fct.mrg_strict")]
    trees = write_brackets(GoldReader().read_all(all_trees, universal).trees, heads=False)
    if not is_sud:
        return Part(trees, _sentences_in(universal))
    wanted = set(_SENTENCE_ID.findall(read_text(universal[0])))
    surface = _sentences_in(sorted(corpora.path("sequoia/sud").glob("*.conllu")))
    return Part(trees, [x for x in surface if wanted.issuperset(_SENTENCE_ID.findall(x))])


def _by_position(items: list[_Item], part: str) -> list[_Item]:
    return [x for i, x in enumerate(items) if part_of_tenth(10 * i // len(items)) == part]


def _sentences_in(paths: Iterable[Path]) -> list[str]:
    return _sentences(map(read_text, paths))


def _sentences(texts: Iterable[str]) -> list[str]:
    """CoNLL's sentences, each as its own lines."""
    blocks = (x for text in texts for x in re.split(r"\n\s*\n", text.replace("\r", "")))
    return [block.strip("\n") for block in blocks if block.strip()]
