"""Whole-sentence arcs beside those of `en_ud`, and the probe beside label maps."""

import time

from spacy_headedness.cli.reports import Row
from spacy_headedness.finders.evaluation import evaluate_finder
from spacy_headedness.finders.finder import Finder, find_bare_heads
from spacy_headedness.finders.learned import LearnedFinder
from spacy_headedness.finders.loading import load_finder, with_label_map
from spacy_headedness.ml.whole_sentence.probe import probe_sentences

from ..corpora import TREEBANKS
from ..workspace import Workspace
from .probe_scores import score_probes

_ARC_RECIPES = {
    "arcs_selection": "head selection, spanning tree",
    "arcs_margin": "margin loss, Eisner",
    "arcs_plain": "head selection, spanning tree, no tree features",
}
_MAPS_TO_PTB = {
    "gum": [],
    "sequoia-ud": ["ftb-to-ptb"],
    "sequoia-sud": ["ftb-to-ptb"],
    "sinica": ["sinica-to-ctb", "ctb-to-ftb", "ftb-to-ptb"],
}


def report_arcs(workspace: Workspace) -> None:
    test = workspace.gold("gum", "test")
    finders: dict[str, Finder] = {"nearby arcs (en_ud)": load_finder("en_ud")}
    finders |= {title: workspace.finder("gum", recipe) for recipe, title in _ARC_RECIPES.items()}
    if workspace.model("gum", "arcs_bert").exists():
        finders["head selection, Eisner, frozen BERT"] = workspace.finder("gum", "arcs_bert")
    rows: list[Row] = []
    for title, finder in finders.items():
        finder.convert(find_bare_heads(test.bare.select(slice(1)), finder))  # Loads its encoder.
        # Timed before it is scored, as an encoder remembers the sentences that it has read.
        start = time.process_time()
        finder.convert(find_bare_heads(test.bare, finder))
        speed = round(len(test.trees) / (time.process_time() - start))
        scores = evaluate_finder(finder, test)
        row = {"converter": title, "UAS": scores["dep_uas"], "LAS": scores["dep_las"]}
        rows.append(row | {"sentences per CPU second": speed})
    workspace.report("arcs", {"Conversion on GUM test": rows})


def report_probe(workspace: Workspace) -> None:
    probe = workspace.finder("gum", "probe")
    assert isinstance(probe, LearnedFinder)
    probes: list[Row] = []
    heads: list[Row] = []
    for name, maps in _MAPS_TO_PTB.items():
        test, title = workspace.gold(name, "test"), TREEBANKS[name].title
        if test.arcs is not None:
            predicted = probe_sentences(probe.heads, test.bare)
            probes.append({"test set": title, **score_probes(test.bare, test.arcs, predicted)})
        mapped = with_label_map(workspace.finder("gum", "labels"), *maps)
        finders = {
            "depth probe": probe,
            "GUM labels, mapped": mapped,
            "rules": workspace.rules(name),
        }
        scores = {k: evaluate_finder(finder, test)["heads_acc"] for k, finder in finders.items()}
        heads.append({"test set": title, **scores})
    workspace.report("probe", {"The probes, trained on GUM": probes, "Heads": heads})
