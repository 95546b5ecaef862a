"""How well enhanced UD is found in GUM and EWT, from en_ud's arcs and from the gold's own."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from spacy_headedness.finders.finder import Analysis
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.formats.conllu_output import write_conllu
from spacy_headedness.formats.reading import read_forest
from spacy_headedness.schemes.enhanced import enhance
from spacy_headedness.text.sentences import Sentence
from spacy_headedness.text.text_parser import TextParser
from spacy_headedness.trees.arcs import Arcs
from spacy_headedness.trees.arrays import string_array
from spacy_headedness.trees.forest import Forest

from ..corpora import OpenCorpora
from ..workspace import Workspace

_FURTHER_LINE = "share nmod acl obl advcl advmod"
_WITHOUT_GAPS = "gap -*"
"""GUM gives no role to the noun of "the book I read", so those arcs are left out there."""


class _Word(NamedTuple):
    """The columns of CoNLL-U. Our own reader leaves out DEPS and empty nodes."""

    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str


def report_enhanced(workspace: Workspace, corpora: OpenCorpora, part: str, finder: str) -> None:
    """EWT has no trees, so en_mini parses its words."""
    trees, dependencies = corpora.documents("gum", part)
    gum = _read(path.read_text("utf-8") for path in dependencies)
    ewt = _read([corpora.path("ewt/en_ewt-ud-dev.conllu").read_text("utf-8")])
    sentences = [Sentence.from_words([x.form for x in _real(words)]) for words in ewt]
    tables = {
        f"GUM {part}, from its trees": _rows(gum, read_forest(trees), finder, _WITHOUT_GAPS),
        "EWT dev, from en_mini's trees": _rows(
            ewt, TextParser("en_mini", "en").parse(sentences), finder
        ),
    }
    workspace.report("enhanced", tables)


def _rows(
    gold: list[list[_Word]], trees: Forest, finder: str, lines: str = ""
) -> list[dict[str, Any]]:
    analysis = Analysis(trees, load_finder(finder))
    bare, learned = analysis.bare, analysis.arcs
    assert learned is not None
    words = [word for sentence in gold for word in _real(sentence)]
    governors = np.array([int(word.head) for word in words])
    given = Arcs.from_sentences(bare, governors, string_array([word.deprel for word in words]))
    given = replace(given, upos=string_array([word.upos for word in words]), enhancement=lines)
    settings = {
        "gold": given,
        finder: replace(learned, enhancement=lines),
        f"{finder}, with '{_FURTHER_LINE}'": replace(
            learned, enhancement=f"{lines}\n{_FURTHER_LINE}"
        ),
    }
    rows = []
    for name, arcs in settings.items():
        found = _read(write_conllu(bare, arcs, range(len(bare)), enhanced=enhance(bare, arcs)))
        rows.append({"basic arcs": name} | score_enhanced(gold, found))
    return rows


def score_enhanced(gold: list[list[_Word]], found: list[list[_Word]]) -> dict[str, float]:
    """F1 over all arcs with their whole labels, and over the added ones without subtypes.

    Sentences whose gold has an empty node are left out.

    >>> row = "1\\ta\\t_\\t_\\t_\\t_\\t2\\tobl\\t{}\\t_".format
    >>> score_enhanced(_read([row("2:obl:in|3:obl:in")]), _read([row("2:obl:in|3:obl")]))
    {'ELAS': 0.5, 'added arcs': 1.0}
    """
    kept = [pair for pair in zip(gold, found, strict=True) if _real(pair[0]) == pair[0]]
    sides = [
        [
            (number, word.id, head, label, head != word.head)
            for number, sentence in enumerate(side)
            for word in sentence
            for head, label in (arc.split(":", 1) for arc in word.deps.split("|"))
        ]
        for side in zip(*kept, strict=True)
    ]
    added = ({(*x[:3], x[3].partition(":")[0]) for x in side if x[4]} for side in sides)
    return {"ELAS": _f1(*({x[:4] for x in side} for side in sides)), "added arcs": _f1(*added)}


def _f1(gold: set[Any], found: set[Any]) -> float:
    return 2 * len(gold & found) / (len(gold) + len(found))


def _read(texts: Iterable[str]) -> list[list[_Word]]:
    blocks = (block for text in texts for block in text.strip().split("\n\n"))
    return [[_Word(*x.split("\t")) for x in re.findall(r"(?m)^[\d.]+\t.*", b)] for b in blocks]


def _real(sentence: list[_Word]) -> list[_Word]:
    """The words without the empty nodes."""
    return [word for word in sentence if "." not in word.id]
