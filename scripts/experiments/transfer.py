"""Transfer through label maps (the paper's section 5), and adaptation from a few sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spacy_headedness.cli.reports import Row
from spacy_headedness.finders.evaluation import evaluate_finder
from spacy_headedness.finders.finder import Finder, find_bare_heads
from spacy_headedness.finders.learned import LearnedFinder
from spacy_headedness.finders.loading import load_finder, with_label_map
from spacy_headedness.finders.mismatches import Mismatches
from spacy_headedness.gold.gold import Gold
from spacy_headedness.ml.sibling_heads import build_sibling_heads
from spacy_headedness.scoring.conventions import Disagreements
from spacy_headedness.trees.bare import count_configurations
from spacy_headedness.trees.forest import Forest

from ..corpora import TREEBANKS
from ..fitting import Schedule, fit
from ..workspace import Workspace
from .head_accuracy import by_category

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
    paper_on_pps: float | None = None
    recipe: str = ""
    """The source's model. By default, the paper's classifier where it has been trained."""


TRANSFERS = {
    "open": [
        Transfer(source, target, maps)
        for target in ("sequoia-ud", "sequoia-sud")
        for source, maps in [
            ("gum", ["ftb-to-ptb"]),
            ("craft", ["ftb-to-ptb"]),
            ("sinica", ["ftb-to-ctb", "ctb-to-sinica"]),
        ]
    ],
    "paper": [
        Transfer("ctb", "sinica", ["sinica-to-ctb"], 0.6941),
        Transfer("ptb", "ftb", ["ftb-to-ptb"], 0.5495, 0.0009),
        Transfer("ctb", "ftb", ["ftb-to-ctb"], 0.6470, 0.8981),
    ],
}
# The open treebanks with the same labels, and the same side heading a PP.
_COUNTERPARTS = {"ptb": "gum", "ctb": "mctb", "ftb": "sequoia-sud", "sinica": "sinica"}
TRANSFERS["mctb"] = [
    replace(x, source=_COUNTERPARTS[x.source], target=_COUNTERPARTS[x.target], recipe="labels")
    for x in TRANSFERS["paper"]
]


def report_transfer(workspace: Workspace, transfers: Sequence[Transfer], name: str) -> None:
    overall: list[Row] = []
    tables: dict[str, list[Row]] = {"Transfer through label maps": overall}
    for target in dict.fromkeys([transfer.target for transfer in transfers] + ["sinica"]):
        test, title = workspace.gold(target, "test"), TREEBANKS[target].title
        to_target = {TREEBANKS[x.source].title: x for x in transfers if x.target == target}
        finders = {f"{TREEBANKS[target].rules} rules": workspace.rules(target)}
        finders |= {source: _mapped(workspace, x) for source, x in to_target.items()}
        scores = {source: evaluate_finder(finder, test) for source, finder in finders.items()}
        mismatches = Mismatches()
        mismatches.add_labels(test.bare)
        for source, finder in finders.items():
            row = {"source": source, "target": title} | _with_pps_apart(scores[source])
            if (transfer := to_target.get(source)) and transfer.paper:
                row |= {"paper": transfer.paper, "paper, PP": transfer.paper_on_pps}
            overall.append(row | {"not in the map": " ".join(mismatches.uncovered_labels(finder))})
        tables[f"By category: {title}"] = by_category(scores)
        source = next(iter(to_target or finders))
        report = Disagreements()
        report.add(test.bare, find_bare_heads(test.bare, finders[source]))
        tables[f"Conventions: {title} (1) against {source} (2)"] = [*report.rows(1)[:6]]
    for treebank in dict.fromkeys(x for each in transfers for x in (each.source, each.target)):
        title = f"The place of the head: {TREEBANKS[treebank].title}, test"
        tables[title] = head_places(workspace.gold(treebank, "test").bare)
    workspace.report(name, tables)


def head_places(bare: Forest) -> list[Row]:
    """For each category, the shares of its branching phrases that are headed first and last."""
    phrases, first, last = Counter[str](), Counter[str](), Counter[str]()
    for (category, children, head), count in count_configurations(bare).items():
        phrases[category] += count
        first[category] += count * (head == 0)
        last[category] += count * (head == len(children) - 1)
    return [
        {"category": x, "phrases": count, "first": first[x] / count, "last": last[x] / count}
        for x, count in phrases.most_common()
    ]


def report_adaptation(workspace: Workspace, part: str) -> None:
    """The mean over seeded samples of the target's training sentences."""
    rows = []
    for target in ("sequoia-ud", "sequoia-sud"):
        train, test = workspace.gold(target, "train"), workspace.gold(target, part)
        for size in _SIZES:
            found = [
                _adapt_and_start_anew(train, test, size, seed, workspace.steps)
                for seed in range(_SAMPLES)
            ]
            adapted, alone = np.mean(found, 0).tolist()
            row = {"target": TREEBANKS[target].title, "sentences": size}
            rows.append(row | {"adapted from en_ud": adapted, "trained on those alone": alone})
    workspace.report("adaptation", {f"Heads on {part}, the mean of {_SAMPLES} samples": rows})


def _mapped(workspace: Workspace, transfer: Transfer) -> Finder:
    return with_label_map(workspace.finder(transfer.source, transfer.recipe), *transfer.maps)


def _with_pps_apart(scores: dict[str, Any]) -> dict[str, Any]:
    others = dict(scores["heads_per_type"])
    pps = others.pop("PP", {})
    accuracies, counts = zip(*((x["acc"], x["count"]) for x in others.values()), strict=True)
    rest = float(np.average(accuracies, weights=counts))
    return {"heads": scores["heads_acc"], "PP": pps.get("acc"), "other phrases": rest}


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
