"""Experiment 2: does the choice of heads matter to a parser trained on binarized trees?"""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from spacy_headedness.cli.messages import say
from spacy_headedness.cli.reports import Row
from spacy_headedness.files.output import write_text
from spacy_headedness.finders.finder import Finder, find_heads
from spacy_headedness.formats.reading import read_forest
from spacy_headedness.parsing.charts import as_parser_input
from spacy_headedness.parsing.training.settings import ParserSettings
from spacy_headedness.scoring.bracket_scores import BracketCounts, count_brackets, f1_of_totals
from spacy_headedness.scoring.significance import paired_p_value
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.binarization import binarize, debinarize
from spacy_headedness.trees.brackets import write_brackets
from spacy_headedness.trees.forest import Forest

from ..commands import run
from ..corpora import PARTS, TREEBANKS
from ..workspace import Workspace

_PAPER = {
    "ptb": {"rules": 0.9624, "learned": 0.9632, "p": "0.636", "F1": 0.9531, "match": 0.3875},
    "ctb": {"rules": 0.9384, "learned": 0.9420, "p": "0.497", "F1": 0.9763, "match": 0.6871},
}
_PAPER["mctb"] = _PAPER["ctb"]


def report_parsing(
    workspace: Workspace, name: str, learned: Finder, settings: ParserSettings, seeds: int
) -> None:
    folder, paper = workspace.root / "parsing" / name, _PAPER.get(name, {})
    trees = {part: as_parser_input(workspace.gold(name, part).trees, "ROOT") for part in PARTS}
    training_sets = {}
    for heads, finder in {"rules": workspace.rules(name), "learned": learned}.items():
        binary = {part: binarize(find_heads(trees[part], finder)) for part in PARTS}
        for part in PARTS:  # Stanza reads these as they are.
            lines = write_brackets(binary[part], heads=False)
            write_text(folder / heads / f"{part}.mrg", "\n".join([*lines, ""]))
        training_sets[heads] = binary["train"]
    runs: dict[str, list[tuple[BracketCounts, int]]] = {heads: [] for heads in training_sets}
    for seed, (heads, train) in product(range(seeds), training_sets.items()):
        output = folder / f"{heads}-{seed}"
        runs[heads].append(_train_and_test(train, trees, output, replace(settings, seed=seed)))
    counts = {heads: np.sum([x.rows for x, _ in found], 0) for heads, found in runs.items()}
    rows: list[Row] = [
        {"heads": heads, "F1": float(np.mean([x.f1 for x, _ in found]))}
        | {f"seed {seed}": x.f1 for seed, (x, _) in enumerate(found)}
        | {"epochs": ", ".join(str(epochs) for _, epochs in found)}
        | ({"paper": paper[heads]} if paper else {})
        for heads, found in runs.items()
    ]
    overlap = count_brackets(training_sets["rules"], training_sets["learned"]).summary()
    p_value = paired_p_value(counts["rules"], counts["learned"], f1_of_totals)
    test = _beside_paper(
        name, "p", "p, paired over sentences with the seeds pooled", f"{p_value:.4f}"
    )
    tables: dict[str, list[Row]] = {
        f"Experiment 2: {TREEBANKS[name].title} test, {settings.encoder}": rows,
        "Rule heads against learned heads": [test, *_overlap_rows(overlap, name)],
    }
    workspace.report(f"parsing-{name}", tables)


def report_overlap(workspace: Workspace, name: str) -> None:
    """Compare the two binarized training sets, which needs no parser."""
    binarized = []
    finders = {"rules": TREEBANKS[name].rules, "learned": workspace.model(name, "labels")}
    for heads, finder in finders.items():
        output = workspace.root / "overlap" / f"{heads}.mrg"
        options = ["--finder", finder, "--output", output]
        run("spacy-headedness", "binarize", workspace.split(name, "train"), *options)
        binarized.append(read_forest([output]))
    scores = count_brackets(*binarized).summary() | {"caveats": sorted(workspace.caveats)}
    title = f"Experiment 2: {TREEBANKS[name].title}, rule heads against learned heads"
    workspace.report(f"overlap-{name}", {title: _overlap_rows(scores, name)}, scores)


def _overlap_rows(scores: Row, name: str) -> list[Row]:
    return [
        _beside_paper(name, "F1", "bracket F1 between the training sets", scores["bracket_f"]),
        _beside_paper(
            name, "match", "complete match between the training sets", scores["complete_match"]
        ),
    ]


def _beside_paper(name: str, key: str, measure: str, value: object) -> Row:
    paper = {"paper": _PAPER[name][key]} if name in _PAPER else {}
    return {"measure": measure, "value": value} | paper


def _train_and_test(
    train: Forest, trees: dict[str, Forest], folder: Path, settings: ParserSettings
) -> tuple[BracketCounts, int]:
    from spacy_headedness.parsing.chart_parser import reparse
    from spacy_headedness.parsing.torch_parser import TorchParser
    from spacy_headedness.parsing.training.frozen import freeze_encoder
    from spacy_headedness.parsing.training.loop import train_parser

    states = folder.with_name("states")
    progress = train_parser(train, trees["dev"], folder, settings, say, states)
    parser = TorchParser.from_path(folder / "model-best")
    if settings.freeze_encoder:
        freeze_encoder(parser.model, states)
    parsed = reparse(parser, make_bare(trees["test"]))
    write_text(folder / "test.mrg", "\n".join([*write_brackets(debinarize(parsed)), ""]))
    return count_brackets(trees["test"], debinarize(parsed)), len(progress.dev_scores)
