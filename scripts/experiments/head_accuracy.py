"""Experiments 1 and 3: the accuracy of heads, and the fidelity of conversion."""

from collections import Counter
from typing import Any

import numpy as np

from spacy_headedness.cli.reports import Row
from spacy_headedness.finders.evaluation import evaluate_finder
from spacy_headedness.finders.finder import Finder, find_bare_heads, find_heads
from spacy_headedness.formats.conll import ConllSentence, cut_conll
from spacy_headedness.formats.reversible import reconstruct, write_reversible
from spacy_headedness.gold.gold import Gold
from spacy_headedness.scoring.accuracy import AttachmentScores
from spacy_headedness.scoring.bracket_scores import count_brackets
from spacy_headedness.trees.arcs import Arcs, percolate
from spacy_headedness.trees.arrays import Floats
from spacy_headedness.trees.bare import Configuration, configurations, count_configurations
from spacy_headedness.trees.forest import Forest

from ..corpora import TREEBANKS
from ..workspace import FROM_ZH_SD, Workspace

# The paper's tables 1 and 3: heads and UAS, with rules and with its BERT classifier.
_PAPER = {
    "ptb": {"rules": (0.6789, 0.5139), "BERT": (0.9854, 0.9499)},
    "ctb": {"rules": (0.9242, 0.7773), "BERT": (1.0, 0.9222)},
}
_PAPER["mctb"] = _PAPER["ctb"]
_RECIPES = {"labels": "labels", "context": "context", "bert": "BERT"}
_CATEGORIES = 8


class MostFrequentHead(Finder):
    """The commonest head of each configuration, and the last child of an unseen one."""

    def __init__(self, bare: Forest):
        counts = count_configurations(bare).most_common()
        self.heads: dict[Configuration, int] = {}
        for (parent, children, head), _ in counts:
            self.heads.setdefault((parent, children), head)

    def probabilities(self, bare: Forest) -> Floats:
        branching = bare.shape.branching
        heads = np.array([self.heads.get(x, len(x[1]) - 1) for x in configurations(bare)])
        return np.asarray(branching.position == heads[branching.group], np.float32)


def report_heads(workspace: Workspace, name: str) -> None:
    test = workspace.gold(name, "test")
    finders = {
        "rules": workspace.rules(name),
        "most frequent": MostFrequentHead(workspace.gold(name, "train").bare),
    }
    for recipe, title in _RECIPES.items():
        if workspace.model(name, recipe).exists():
            finders[title] = workspace.finder(name, recipe)
    scores = {title: evaluate_finder(finder, test) for title, finder in finders.items()}
    paper = _PAPER.get(name, {})
    where = f"{TREEBANKS[name].title}, {len(test.trees):,} test sentences"
    tables: dict[str, list[Row]] = {
        f"Experiment 1: {where}": [
            {"finder": title, "branching": found["heads_acc"], "all": found["heads_acc_all"]}
            | ({"paper, full treebank": paper[title][0]} if title in paper else {})
            for title, found in scores.items()
        ],
        "By category": by_category(scores),
    }
    if test.arcs is not None:
        tables[f"Experiment 3: {where}"] = [
            {
                "heads": title,
                "UAS": found["percolated_uas"],
                "UAS, no punctuation": found["percolated_uas_no_punct"],
                "reconstruction F1": _reconstruction(test.trees, finders[title]),
            }
            | ({"paper, full treebank": paper[title][1]} if title in paper else {})
            for title, found in scores.items()
        ] + _conversion_bounds(test, finders, scores, FROM_ZH_SD in workspace.caveats)
    workspace.report(f"heads-{name}", tables)


def by_category(scores: dict[str, dict[str, Any]]) -> list[Row]:
    types = {title: found["heads_per_type"] for title, found in scores.items()}
    counts = Counter({label: row["count"] for label, row in next(iter(types.values())).items()})
    return [
        {"category": label, "phrases": count} | {k: v[label]["acc"] for k, v in types.items()}
        for label, count in counts.most_common(_CATEGORIES)
    ]


def _conversion_bounds(
    test: Gold, finders: dict[str, Finder], scores: dict[str, dict[str, Any]], is_zh_sd: bool
) -> list[Row]:
    assert test.arcs is not None
    # A phrase without a single gold head still needs one, and takes the best finder's.
    gold = find_bare_heads(test.bare, finders.get("context", finders["rules"]), keep_marks=True)
    attachment = AttachmentScores()
    attachment.add(gold, test.arcs, Arcs(percolate(gold), test.arcs.relation))
    # With zh_sd's dependencies, that row would score zh_sd's heads against its own arcs.
    found = {} if is_zh_sd else {"gold": attachment.summary(labelled=False)}
    if "context" in scores:
        found["context, learned converter"] = scores["context"]
    return [
        {
            "heads": title,
            "UAS": row["dep_uas"],
            "UAS, no punctuation": row["dep_uas_no_punct"],
            "LAS": row.get("dep_las"),
        }
        for title, row in found.items()
    ]


def _reconstruction(trees: Forest, finder: Finder) -> float:
    text = "".join(write_reversible(find_heads(trees, finder), range(len(trees))))
    sentences = [x for x in cut_conll([text], "<converted>") if isinstance(x, ConllSentence)]
    return count_brackets(trees, reconstruct(sentences)[0]).f1
