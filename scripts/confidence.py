"""Fit the confidences of the bundled parser and finder on GUM dev, and score them elsewhere."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from spacy_headedness.clauses.finding import find_clauses
from spacy_headedness.clauses.found import FoundClause
from spacy_headedness.clauses.words import Words
from spacy_headedness.cli import run_command
from spacy_headedness.cli.reports import Row, markdown_table
from spacy_headedness.confidence.calibration import (
    CALIBRATION_FILE,
    Weights,
    calibration_to_bytes,
    probability,
)
from spacy_headedness.confidence.phrases import LikelySpans, calibrate, tables_of, with_tables
from spacy_headedness.data import DATA
from spacy_headedness.files.output import write_bytes, write_text
from spacy_headedness.finders.finder import Analysis, Finder
from spacy_headedness.finders.loading import calibration_path, load_finder
from spacy_headedness.formats.conll import ConllSentence
from spacy_headedness.formats.offsets import locate
from spacy_headedness.parsing.chart_parser import Parser
from spacy_headedness.parsing.folders import EXPORTED_FORMAT, write_record
from spacy_headedness.parsing.onnx_parser import FILES
from spacy_headedness.parsing.parser_loading import load_parser
from spacy_headedness.text.sentences import Sentence
from spacy_headedness.text.text_parser import parse_sentences
from spacy_headedness.trees.anchors import anchor_traits, pick_anchor
from spacy_headedness.trees.annotated_forest import Spelling
from spacy_headedness.trees.arcs import ROOT, Arcs, arc_depths
from spacy_headedness.trees.arrays import Bools, Floats, string_array
from spacy_headedness.trees.forest import Forest
from spacy_headedness.trees.labels import WRAPPER

from .corpora import OpenCorpora, good_sentences
from .experiments.mentions import mention_words
from .workspace import Workspace

_PAGE = Path(__file__).parent.parent / "docs" / "results" / "accuracy.md"
_THRESHOLDS = (0, 0.5, 0.8, 0.9, 0.95, 0.99)
_BINS = 10
_RIDGE = 0.3
_OWN_BELIEF = (0, 1, 0, 0, 0, 0)
"""Weights for phrases that leave the parser's belief as it is."""

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


class Answers(NamedTuple):
    """A row for each answer of one kind."""

    features: Floats
    is_right: Bools
    is_reported: Bools
    """Off for the spans that a tree lacks, which are fitted but are no answers."""


def _answers(features: Any, is_right: Any, is_reported: Any = True) -> Answers:
    right = np.array(is_right, bool)
    return Answers(np.array(features, float), right, np.broadcast_to(is_reported, right.shape))


@dataclass
class Sample:
    """A treebank's part, parsed from its own tokens and sentences."""

    sentences: list[ConllSentence]
    trees: Forest | None
    """The bare gold trees, if the treebank has any."""
    parser: Parser
    finder: Finder
    phrase_weights: Weights = _OWN_BELIEF

    @cached_property
    def parsed(self) -> Forest:
        texts = [(x.comments["text"], x.forms) for x in self.sentences]
        given = [Sentence.given(text, locate(words, text, "words")) for text, words in texts]
        self.parser.calibration = {"phrases": _OWN_BELIEF}
        return parse_sentences(self.parser, given, "en")

    @cached_property
    def analysis(self) -> Analysis:
        tables = calibrate(tables_of(self.parsed), self.parsed.shape.sentences, self.phrase_weights)
        return Analysis(with_tables(self.parsed, tables), self.finder)

    @cached_property
    def gold(self) -> Arcs:
        governors = np.array([x + 1 for sentence in self.sentences for x in sentence.governors])
        relations = string_array([x for sentence in self.sentences for x in sentence.relations])
        return Arcs.from_sentences(self.parsed, governors, relations)

    def phrases(self) -> Answers | None:
        if self.trees is None:
            return None
        shape, spans = self.trees.shape, LikelySpans.of(self.parsed)
        nodes = np.flatnonzero(~shape.is_leaf & (self.trees.node_labels != WRAPPER))
        gold = set(zip(shape.token_start[nodes], shape.token_end[nodes], strict=True))
        is_right = [span in gold for span in zip(spans.start, spans.end, strict=True)]
        return _answers(spans.features(), is_right, spans.is_phrase)

    def arcs(self) -> Answers:
        found = self.analysis.arcs
        assert found is not None
        is_right = (found.governor == self.gold.governor) & (found.relation == self.gold.relation)
        return _answers(self.analysis.confidences.arc_features(), is_right)

    def anchors(self) -> Answers:
        """Any word of a name counts as its head."""
        traits = anchor_traits(self.analysis.bare, self.analysis.arcs)
        depths, features, is_right = arc_depths(self.gold.governor), [], []
        for start, end in sorted(set(self._spans())):
            anchor, head = pick_anchor(traits, start, end), start + depths[start:end].argmin()
            is_in_name = self.gold.relation[anchor] == "flat" and self.gold.governor[anchor] == head
            features.append(
                self.analysis.confidences.anchor_features(np.arange(start, end), anchor)
            )
            is_right.append(anchor == head or is_in_name)
        return _answers(np.transpose(features), is_right)

    def clauses(self) -> Answers:
        """A clause is right if the gold arcs give its verb the same subject and objects."""
        bare, found = self.analysis.bare, self.analysis.arcs
        assert found is not None
        spelling = Spelling(bare.token_words.tolist(), [True] * len(found.governor))
        gold_arcs = Arcs(self.gold.governor, self.gold.relation, enhancement=found.enhancement)
        gold = {x.verb: _roles(x) for x in find_clauses(Words(bare, gold_arcs, bare, spelling))}
        clauses = find_clauses(Words(bare, found, bare, spelling))
        features = [
            self.analysis.confidences.clause_features(x.head, [y.head for y in x.core])
            for x in clauses
        ]
        return _answers(np.transpose(features), [gold.get(x.verb) == _roles(x) for x in clauses])

    def _spans(self) -> Iterator[tuple[int, int]]:
        """The entity mentions, and the words below each word, if there are several."""
        starts = self.parsed.shape.sentences.starts.tolist()
        for sentence, shift in zip(self.sentences, starts, strict=True):
            below: list[list[int]] = [[] for _ in sentence.forms]
            for word, relation in enumerate(sentence.relations):
                above = ROOT if relation == "punct" else word
                while above != ROOT:
                    below[above].append(word)
                    above = sentence.governors[above]
            groups = [*mention_words(sentence), *below]
            yield from ((shift + x[0], shift + x[-1] + 1) for x in groups if x[1:])


def _roles(clause: FoundClause) -> set[tuple[str, int]]:
    return {(argument.role, argument.head) for argument in clause.core}


def fit(answers: Answers) -> Weights:
    """Fit a logistic regression by Newton's method."""
    rows = np.vstack([np.ones(len(answers.is_right)), answers.features])
    weights = np.zeros(len(rows))
    for _ in range(25):
        guess = probability(weights.tolist(), list(answers.features))
        slope = rows @ (guess - answers.is_right) + _RIDGE * weights
        curvature = (rows * guess * (1 - guess)) @ rows.T + _RIDGE * np.eye(len(rows))
        weights -= np.linalg.solve(curvature, slope)
    return tuple(weights.round(4).tolist())


def area_under_curve(confidence: Floats, is_right: Bools) -> float:
    """How often a right answer is surer than a wrong one.

    >>> area_under_curve(np.array([0.2, 0.5, 0.5, 0.9]), np.array([False, False, True, True]))
    0.875
    """
    wrong, right = np.sort(confidence[~is_right]), confidence[is_right]
    if not len(wrong) or not len(right):
        return np.nan
    beaten = wrong.searchsorted(right, "left") + wrong.searchsorted(right, "right")
    return float(beaten.mean() / 2 / len(wrong))


def calibration_error(confidence: Floats, is_right: Bools) -> float:
    """The mean gap between confidence and accuracy, in ten bins of equal width.

    >>> calibration_error(np.array([0.25, 0.25, 0.75, 0.75]), np.array([False, False, True, True]))
    0.25
    """
    gaps = np.bincount((confidence * _BINS).astype(int), confidence - is_right)
    return float(abs(gaps).sum() / len(confidence))


def _tables(scored: dict[tuple[str, str], tuple[Floats, Bools]]) -> dict[str, list[Row]]:
    quality: list[Row] = [
        {
            "answers": kind,
            "data": data,
            "number": f"{len(is_right):,}",
            "right": float(is_right.mean()),
            "AUC": f"{area_under_curve(confidence, is_right):.3f}",
            "calibration error": f"{calibration_error(confidence, is_right):.3f}",
        }
        for (kind, data), (confidence, is_right) in scored.items()
    ]
    thresholds: list[Row] = [
        {"at least": str(least)}
        | {
            kind: f"{100 * np.mean(sure >= least):.0f} / {100 * right[sure >= least].mean():.1f}"
            for (kind, data), (sure, right) in scored.items()
            if data == "GUM test" and sure.max() >= least
        }
        for least in _THRESHOLDS
    ]
    return {"Confidences": quality, "Percent kept / percent of those right, GUM test": thresholds}


@app.command()
def main(
    work: Path,
    models: Path,
    corpora: Annotated[Path, typer.Option()],
    verify: int = 1,
    steps: int = 0,
) -> None:
    """Write the calibration of en_mini and of en_ud into the folder that holds them.

    Where the folder lacks one of the two, the package's stands in, and is left as it is.
    """
    found, workspace = OpenCorpora(corpora, bool(verify)), Workspace(work, steps)
    models = workspace.bundle_folder(models)
    parser_path, finder_path = models / "en_mini", models / "en_ud.msgpack"
    parser = load_parser(str(parser_path) if parser_path.exists() else "en_mini")
    finder = load_finder(finder_path if finder_path.exists() else "en_ud", scheme="ud")
    # The finder reads these as they are fitted, and each kind rests on those before it.
    fitted: dict[str, Weights] = {"arcs": ()}
    finder.calibration = fitted

    def gum(part: str) -> Sample:
        sentences = list(good_sentences(found.documents("gum", part)[1]))
        return Sample(sentences, found.gold("gum", part).bare, parser, finder)

    ewt = list(good_sentences([found.path("ewt/en_ewt-ud-dev.conllu")]))
    samples = {
        "GUM dev": gum("dev"),
        "GUM test": gum("test"),
        "EWT dev": Sample(ewt, None, parser, finder),
    }
    kinds: list[Callable[[Sample], Answers | None]] = [
        Sample.phrases,
        Sample.arcs,
        Sample.anchors,
        Sample.clauses,
    ]
    scored = {}
    for kind in kinds:
        answers = {data: x for data, sample in samples.items() if (x := kind(sample)) is not None}
        weights = fitted[kind.__name__] = fit(answers["GUM dev"])
        for data, (features, is_right, is_reported) in answers.items():
            confidence = probability(weights, list(features))
            scored[kind.__name__, data] = confidence[is_reported], is_right[is_reported]
            samples[data].phrase_weights = fitted["phrases"]
    of_parser = {"phrases": fitted.pop("phrases")}
    if parser_path.exists():
        write_bytes(parser_path / CALIBRATION_FILE, calibration_to_bytes(of_parser))
        write_record(parser_path, EXPORTED_FORMAT, [*FILES, CALIBRATION_FILE])
    if finder_path.exists():
        write_bytes(calibration_path(finder_path), calibration_to_bytes(fitted))
    tables = _tables(scored)
    workspace.report("confidence", tables)
    if models.resolve() == (DATA / "models").resolve():
        _update_page(list(tables.values()))


def _update_page(tables: list[list[Row]]) -> None:
    """Put each table in the place of the one in the manual that has the same first column."""
    page = _PAGE.read_text("utf-8")
    for rows in tables:
        page = re.sub(rf"(?m)^\| {next(iter(rows[0]))} .*\n(\|.*\n)+", markdown_table(rows), page)
    write_text(_PAGE, page)


if __name__ == "__main__":
    run_command(app)
