"""Learn the gap finder from the traces of CRAFT and MASC, and score it on other traces."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_headedness.files.output import write_text
from spacy_headedness.finders.finder import Analysis
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.formats.reading import read_forest
from spacy_headedness.schemes.editing import EditableArcs
from spacy_headedness.schemes.gaps import (
    ANY_VERB,
    COMPLEMENTS,
    MOST_OBJECTS,
    Features,
    Filler,
    Gap,
    GapModel,
    Role,
    frame_of,
    stem,
    wh_fillers,
)
from spacy_headedness.schemes.mending import mend_shapes
from spacy_headedness.schemes.scheme import english_rules
from spacy_headedness.schemes.traces import MOVED, filler_of, gap_of, read_traces
from spacy_headedness.trees.arcs import ROOT
from spacy_headedness.trees.arrays import Groups
from spacy_headedness.trees.bare import make_bare_with_nodes
from spacy_headedness.trees.forest import Forest
from spacy_headedness.trees.labels import WRAPPER

from .corpora import OpenCorpora

_FEWEST_USES = 2
_PENALTY = 0.5
_STEPS = 600
_HEADER = """\
% format 1
% The gap finder's model. `spacy project run build-gaps` writes this file. It is learned from the
% trees of CRAFT's training split (CC BY 3.0) and of MASC without the Wall Street Journal, by those
% corpora's annotators.
%
% `weight FEATURE NUMBER` adds to the score of each gap that has the feature.
% `verb STEM COUNT…` says how often a verb had no object, one, and two. Each of the three has four
% counts: alone, with an infinitive, with a predicate such as an adjective, and with a clause.
"""


class _Example(NamedTuple):
    candidates: list[Features]
    right: int


class _Treebank:
    """Trees with traces, and the arcs that en_ud gives them before any far word is moved."""

    def __init__(self, trees: Forest):
        finder = load_finder("en_ud")
        assert finder.scheme is not None
        self.trees = trees.wrap(WRAPPER)
        bare = Analysis(self.trees, finder).bare
        self.arcs = EditableArcs(
            bare, finder.scheme.convert(bare, finder.arc_choices), english_rules("")
        )
        mend_shapes(self.arcs)
        self.traces = read_traces(self.trees, make_bare_with_nodes(self.trees)[1], [MOVED])

    def gaps(self) -> Iterator[tuple[Filler, Gap]]:
        """What the gap finder is asked about, each with the first gap that a trace gives it."""
        arcs = self.arcs
        fillers = {filler.word: filler for filler in wh_fillers(arcs)}
        for trace in self.traces:
            word, gap = filler_of(arcs, trace), gap_of(arcs, trace)
            gap = gap._replace(role=Role.OBJECT) if gap.role is Role.INDIRECT_OBJECT else gap
            if not trace.is_silent and word in fillers:
                yield fillers.pop(word), gap
            elif trace.is_silent and word != ROOT and arcs.is_finite(arcs.head_of(trace.filler)):
                yield Filler(word, arcs.head_of(trace.filler)), gap

    def count_frames(self) -> Counter[tuple[str, int]]:
        """Count the verbs by their frames. Those with a gap are left out."""
        arcs = self.arcs
        skipped = {gap_of(arcs, x).host for x in self.traces if "-SBJ" not in x.label}
        counts: Counter[tuple[str, int]] = Counter()
        for verb in np.flatnonzero(
            np.isin(arcs.tag, ["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])
        ).tolist():
            is_reduced = arcs.tag[verb] == "VBN" and not arcs.dependents(verb, "aux")
            is_clause = arcs.role(verb) not in ("aux", "cop", "amod", "case", "compound", "conj")
            if is_clause and not is_reduced and verb not in skipped and arcs.word(verb).isalpha():
                counts[stem(arcs.word(verb)), frame_of(arcs, verb)] += 1
        return counts


def build_gaps(corpora: OpenCorpora, output: Path) -> None:
    sources = corpora.documents("craft", "train")[0], corpora.masc_trees()
    write_text(output, write_model(learn([_Treebank(read_forest(paths)) for paths in sources])))


def learn(treebanks: Sequence[_Treebank]) -> GapModel:
    uses: dict[str, list[int]] = defaultdict(lambda: [0] * len(COMPLEMENTS) * (MOST_OBJECTS + 1))
    for treebank in treebanks:
        for (verb, frame), count in treebank.count_frames().items():
            uses[verb][frame] += count
            uses[ANY_VERB][frame] += 1  # The average verb is a rare one.
    model = GapModel({}, {verb: x for verb, x in uses.items() if sum(x) >= _FEWEST_USES})
    examples = []
    for treebank in treebanks:
        for filler, gap in treebank.gaps():
            candidates = model.candidates(treebank.arcs, filler)
            if len(candidates) > 1 and gap in candidates:
                examples.append(_Example(list(candidates.values()), list(candidates).index(gap)))
    return model._replace(weights=_fit(examples))


def _fit(examples: Sequence[_Example]) -> dict[str, float]:
    """Logistic regression over each example's candidates, by AdaGrad."""
    rows = [features for example in examples for features in example.candidates]
    names = sorted({name for features in rows for name in features})
    column = {name: i for i, name in enumerate(names)}
    cells = [(i, column[name], value) for i, x in enumerate(rows) for name, value in x.items()]
    row, feature, value = map(np.array, zip(*cells, strict=True))
    groups = Groups(np.array([len(example.candidates) for example in examples]))
    weights, squares = np.zeros(len(names)), np.full(len(names), 1e-6)
    for _ in range(_STEPS):
        error = groups.softmax(np.bincount(row, weights[feature] * value))
        error[groups.starts + [example.right for example in examples]] -= 1
        gradient = np.bincount(feature, error[row] * value) + _PENALTY * weights
        squares += gradient**2
        weights -= gradient / np.sqrt(squares)
    return {
        name: round(x, 2) for name, x in zip(names, weights.tolist(), strict=True) if abs(x) > 0.05
    }


def write_model(model: GapModel) -> str:
    lines = [f"weight {name} {weight}" for name, weight in model.weights.items()]
    lines += [f"verb {verb} {' '.join(map(str, x))}" for verb, x in sorted(model.uses.items())]
    return "\n".join([_HEADER, *lines, ""])
