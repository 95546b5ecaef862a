"""Transfer through label maps (the paper's section 5), and adaptation from a few sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spacy_headedness.cli.reports import Row
from spacy_headedness.finders.audit import Audit
from spacy_headedness.finders.base import Finder, find_bare_heads
from spacy_headedness.finders.evaluation import evaluate_finder
from spacy_headedness.finders.learned import LearnedFinder
from spacy_headedness.finders.loading import load_finder, with_label_map
from spacy_headedness.ml.sibling_heads import build_sibling_heads
from spacy_headedness.scoring.conventions import Disagreements
from spacy_headedness.treebanks.gold import Gold

from .corpora import TREEBANKS
from .fitting import Schedule, fit
from .heads import by_category
from .workspace import Workspace

_SIZES, _SAMPLES = (10, 50, 200), 3
_ADAPT = Schedule(steps=100, batch_size=16, learn_rate=0.008)
_SCRATCH = Schedule(steps=100, batch_size=16, learn_rate=0.004)


@dataclass(frozen=True)
class Transfer:
    source: str
    target: str
    maps: Sequence[str]
    """The label maps, in the order that they are applied."""
    paper: float | None = None


OPEN_TRANSFERS = [
    Transfer(source, target, maps)
    for target in ("sequoia-ud", "sequoia-sud")
    for source, maps in [
        ("gum", ["ftb-to-ptb"]),
        ("craft", ["ftb-to-ptb"]),
        ("sinica", ["ftb-to-ctb", "ctb-to-sinica"]),
    ]
]
PAPER_TRANSFERS = [
    Transfer("ctb", "sinica", ["sinica-to-ctb"], 0.6941),
    Transfer("ptb", "ftb", ["ftb-to-ptb"], 0.5495),
    Transfer("ctb", "ftb", ["ftb-to-ctb"], 0.6470),
]


def report_transfer(workspace: Workspace, transfers: Sequence[Transfer], name: str) -> None:
    overall: list[Row] = []
    tables: dict[str, list[Row]] = {"Transfer through label maps": overall}
    for target in dict.fromkeys([transfer.target for transfer in transfers] + ["sinica"]):
        test, title = workspace.gold(target, "test"), TREEBANKS[target].title
        finders = {f"{TREEBANKS[target].rules} rules": (workspace.rules(target), None)} | {
            TREEBANKS[x.source].title: (_mapped(workspace, x), x.paper)
            for x in transfers
            if x.target == target
        }
        scores = {source: evaluate_finder(finder, test) for source, (finder, _) in finders.items()}
        audit = Audit()
        audit.add_labels(test.bare)
        for source, (finder, paper) in finders.items():
            row = {"source": source, "target": title, "heads": scores[source]["heads_acc"]}
            row["PP"] = scores[source]["heads_per_type"].get("PP", {}).get("acc")
            row["not in the map"] = " ".join(audit.uncovered_labels(finder))
            overall.append(row | ({"paper": paper} if paper else {}))
        tables[f"By category: {title}"] = by_category(scores)
        source, (finder, _) = [*finders.items()][min(1, len(finders) - 1)]
        report = Disagreements()
        report.add(test.bare, find_bare_heads(test.bare, finder))
        tables[f"Conventions: {title} (1) against {source} (2)"] = [*report.rows(1)[:6]]
    workspace.report(name, tables)


def report_adaptation(workspace: Workspace, part: str, steps: int) -> None:
    """The mean over seeded samples of the target's training sentences."""
    rows = []
    for target in ("sequoia-ud", "sequoia-sud"):
        train, test = workspace.gold(target, "train"), workspace.gold(target, part)
        for size in _SIZES:
            found = [
                _adapt_and_start_anew(train, test, size, seed, steps) for seed in range(_SAMPLES)
            ]
            adapted, alone = np.mean(found, 0).tolist()
            row = {"target": TREEBANKS[target].title, "sentences": size}
            rows.append(row | {"adapted from en_ud": adapted, "trained on those alone": alone})
    workspace.report("adaptation", {f"Heads on {part}, the mean of {_SAMPLES} samples": rows})


def _mapped(workspace: Workspace, transfer: Transfer) -> Finder:
    return with_label_map(workspace.paper_finder(transfer.source), *transfer.maps)


def _adapt_and_start_anew(
    train: Gold, test: Gold, size: int, seed: int, steps: int
) -> tuple[float, float]:
    np.random.seed(seed)
    sample = train.select(np.random.permutation(len(train.trees)) < size)
    source = load_finder("en_ud", "ftb-to-ptb")
    assert isinstance(source, LearnedFinder)
    adapted = fit(
        LearnedFinder(source.heads).with_label_maps(*source.label_maps),
        Gold(sample.trees),
        replace(_ADAPT, steps=steps or _ADAPT.steps),
    )
    alone = fit(
        LearnedFinder(build_sibling_heads()),
        sample,
        replace(_SCRATCH, steps=steps or _SCRATCH.steps),
    )
    return evaluate_finder(adapted, test)["heads_acc"], evaluate_finder(alone, test)["heads_acc"]
