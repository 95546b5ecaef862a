"""Learn the gap finder from the traces of CRAFT and MASC, and score it on other traces."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from spacy_headedness.cli import run_command
from spacy_headedness.cli.reports import Row
from spacy_headedness.files.output import write_text
from spacy_headedness.finders.finder import Analysis
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.formats.reading import read_forest
from spacy_headedness.schemes.editing import EditableArcs
from spacy_headedness.schemes.enhanced import enhance
from spacy_headedness.schemes.enhanced.far_words import has_far_word
from spacy_headedness.schemes.gaps.filling import Gap, Role, arc_of
from spacy_headedness.schemes.gaps.finder import ODDS, Features, Filler, GapFinder, wh_phrases
from spacy_headedness.schemes.gaps.traces import MOVED, Trace, filler_of, gap_of, read_traces
from spacy_headedness.schemes.gaps.verbs import ANY_VERB, FRAMES, Frame, Verbs, frame_of
from spacy_headedness.schemes.mending import mend_shapes
from spacy_headedness.schemes.scheme import english_rules
from spacy_headedness.trees.arcs import ROOT, EnhancedArcs
from spacy_headedness.trees.arrays import Groups
from spacy_headedness.trees.bare import make_bare_with_nodes
from spacy_headedness.trees.labels import WRAPPER

from .corpora import OpenCorpora
from .workspace import Workspace

_FEWEST_USES = 2
_NOUN_PHRASES = (Role.OBJECT, Role.INDIRECT_OBJECT, Role.PREDICATE)
_PENALTY = 0.5
_STEPS = 600
_WEIGHT_OF_ODDS = 0.8
_HEADER = """\
% format 1
% `spacy project run build-gaps` writes this file. It is learned from the trees that the annotators
% of CRAFT (CC BY 3.0, the training split) and of MASC (without the Wall Street Journal) made.
% Verbs are also counted in the trees of GUM's training split (CC BY 4.0).
%
"""
_VERBS_HEADER = """\
% Each line has the lemma of a verb, and how often the verb had no object, one, and two. Each of the
% three has six counts: alone, and with an infinitive, another verb, an adjective, a noun as its
% predicate, and a clause. `*` is the average verb.
"""
_WEIGHTS_HEADER = """\
% Each line has a feature of a gap, and what it adds to the gap's score.
"""

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Folder = Annotated[Path, typer.Option()]


class _Example(NamedTuple):
    candidates: list[Features]
    right: int


class Treebank:
    """Trees with any traces, and the arcs that en_ud gives them before any far word is moved."""

    def __init__(self, paths: list[Path]):
        trees, self.finder = read_forest(paths).wrap(WRAPPER), load_finder("en_ud")
        assert self.finder.scheme is not None
        bare = Analysis(trees, self.finder).bare
        self.unmended = self.finder.scheme.convert(bare, self.finder.arc_choices)
        self.arcs = EditableArcs(bare, self.unmended, english_rules(""))
        mend_shapes(self.arcs)
        self.traces = read_traces(trees, make_bare_with_nodes(trees)[1], [MOVED])

    def gaps(self) -> Iterator[tuple[Filler, Gap]]:
        """What the gap finder is asked about, each with the first gap that a trace gives it."""
        arcs = self.arcs
        fillers = {filler.word: filler for filler in wh_phrases(arcs)[0]}
        for trace in self.traces:
            word, gap = filler_of(arcs, trace), gap_of(arcs, trace)
            gap = gap._replace(role=Role.NOUN_PHRASE) if gap.role in _NOUN_PHRASES else gap
            if not trace.is_silent and word in fillers:
                yield fillers.pop(word), gap
            elif trace.is_silent and word != ROOT and arcs.is_finite(arcs.head_of(trace.filler)):
                yield Filler(word, arcs.head_of(trace.filler)), gap

    def count_frames(self) -> Counter[tuple[str, Frame]]:
        """Count the verbs by their frames. Those that have a gap, or may have, are left out."""
        arcs = self.arcs
        skipped = {gap_of(arcs, x).host for x in self.traces if "-SBJ" not in x.label}
        if not self.traces:
            skipped = {x for x in range(len(arcs.tag)) if arcs.is_verb(x) and has_far_word(arcs, x)}
        counts: Counter[tuple[str, Frame]] = Counter()
        for verb in np.flatnonzero(
            np.isin(arcs.tag, ["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])
        ).tolist():
            is_reduced = arcs.tag[verb] == "VBN" and not arcs.dependents(verb, "aux")
            is_clause = arcs.role(verb) not in ("aux", "cop", "amod", "case", "compound", "conj")
            if arcs.role(verb) == "cop":
                is_noun = arcs.is_a(arcs.above(verb), "nominal")
                counts["be", Frame(0, "noun" if is_noun else "adjective")] += 1
            elif (
                is_clause
                and not arcs.dependents(verb, "expl")
                and not is_reduced
                and verb not in skipped
                and arcs.word(verb).isalpha()
            ):
                counts[arcs.lemma(verb), frame_of(arcs, verb)] += 1
        return counts


@app.command()
def build(folder: Path, corpora: Folder, verify: int = 1) -> None:
    """Learn the gap finder, and write its counts of verbs and its weights into the folder."""
    found = OpenCorpora(corpora, bool(verify))
    # GUM has no traces, but it shows how the verbs of everyday English are used.
    craft, gum = (found.documents(name, "train")[0] for name in ("craft", "gum"))
    sources = craft, found.masc_trees(), gum
    write_finder(learn([Treebank(paths) for paths in sources]), folder)


@app.command()
def score(work: Folder, corpora: Folder, part: str = "test", verify: int = 1) -> None:
    """Score the bundled gap finder on a part of CRAFT."""
    treebank = Treebank(OpenCorpora(corpora, bool(verify)).documents("craft", part)[0])
    Workspace(work).report("gaps", {f"CRAFT {part}, without its traces": agreement(treebank)})


def agreement(treebank: Treebank) -> list[Row]:
    """How often the trees get a trace's arc once the traces are gone, by the role of the gap.

    The traces are those of wh-phrases, and of finite relative clauses without a relative word.
    """
    arcs, bare = treebank.arcs, treebank.arcs.bare
    blind = Analysis(bare, treebank.finder).arcs
    assert blind is not None
    tokens = np.arange(len(blind.governor))
    mended = EnhancedArcs(tokens, blind.governor, blind.relation)
    unmended = EnhancedArcs(tokens, treebank.unmended.governor, treebank.unmended.relation)
    graphs = {
        "converter alone": unmended,
        "gap finder": EnhancedArcs.join(mended, enhance(bare, blind)),
    }
    found = {name: set(map(_coarse, *graph)) for name, graph in graphs.items()}
    wanted: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
    for trace in treebank.traces:
        word, gap = filler_of(arcs, trace), gap_of(arcs, trace)
        is_wh = bare.node_labels[trace.filler].startswith("WH")
        is_relative = (
            trace.is_silent and word != ROOT and arcs.is_finite(arcs.head_of(trace.filler))
        )
        # A filler that is the predicate of its clause has no arc to a gap.
        if (
            (is_wh or is_relative)
            and gap.role not in (Role.PREDICATE, Role.CLAUSE)
            and gap.host != word
        ):
            arc = _coarse(word, *arc_of(arcs, word, gap))
            kind = "subjects and objects" if arc[2] else "modifiers and prepositions"
            kinds = [kind, "all"]
            kinds += ["objects alone"] if "obj" in arc[2] else []
            kinds += ["below the clause's verb"] if _is_far(arcs, trace, arc[1]) else []
            for name in kinds:
                wanted[name].append(arc)
    return [
        {"gaps": kind, "count": len(some)}
        | {name: sum(arc in found[name] for arc in some) / len(some) for name in found}
        for kind, some in sorted(wanted.items())
    ]


def _coarse(word: int, governor: int, relation: str) -> tuple[int, int, str]:
    """A trace tells a subject from an object, but not one kind of modifier from another."""
    role = relation.partition(":")[0]
    return int(word), int(governor), role if role in ("nsubj", "obj", "iobj") else ""


def _is_far(arcs: EditableArcs, trace: Trace, governor: int) -> bool:
    """Whether the gap lies in a further clause inside the one that the filler opens."""
    opened = trace.filler if trace.is_silent else arcs.bare.shape.parent[trace.filler]
    is_inner = arcs.role(governor) in ("xcomp", "ccomp", "advcl")
    return is_inner and arcs.above(governor) in arcs.words_of(opened)


def learn(treebanks: Sequence[Treebank]) -> GapFinder:
    uses: dict[str, list[int]] = defaultdict(lambda: [0] * len(FRAMES))
    for treebank in treebanks:
        for (verb, frame), count in treebank.count_frames().items():
            uses[verb][FRAMES.index(frame)] += count
            # A verb that the table lacks is a rare one, so the common ones must not weigh more.
            uses[ANY_VERB][FRAMES.index(frame)] += 1
    model = GapFinder(Verbs({verb: x for verb, x in uses.items() if sum(x) >= _FEWEST_USES}), {})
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
    right = groups.starts + np.array([example.right for example in examples], np.intp)
    weights, squares = np.zeros(len(names)), np.full(len(names), 1e-6)
    # Traces seldom tell transitive verbs from others, so the counts keep a fixed say.
    weights[column[ODDS]], squares[column[ODDS]] = _WEIGHT_OF_ODDS, np.inf
    for _ in range(_STEPS):
        error = groups.softmax(np.bincount(row, weights[feature] * value).astype(float))
        error[right] -= 1
        gradient = np.bincount(feature, error[row] * value) + _PENALTY * weights
        squares += gradient**2
        weights -= gradient / np.sqrt(squares)
    return {
        name: round(x, 2) for name, x in zip(names, weights.tolist(), strict=True) if abs(x) > 0.05
    }


def write_finder(finder: GapFinder, folder: Path) -> None:
    verbs = (f"{verb} {' '.join(map(str, x))}\n" for verb, x in sorted(finder.verbs.uses.items()))
    weights = (f"{name} {weight}\n" for name, weight in finder.weights.items())
    write_text(folder / "verbs.txt", f"{_HEADER}{_VERBS_HEADER}\n{''.join(verbs)}")
    write_text(folder / "weights.txt", f"{_HEADER}{_WEIGHTS_HEADER}\n{''.join(weights)}")


if __name__ == "__main__":
    run_command(app)
