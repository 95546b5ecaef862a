"""The commands that give scores."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from ..files.output import write_text
from ..finders.evaluation import Evaluation
from ..finders.mismatches import Mismatches
from ..gold.aligned_parses import ScoredParses, score_parses
from ..scoring.bracket_scores import f1_of_totals
from ..scoring.conventions import Disagreements
from ..scoring.significance import paired_p_value, ratio_of_totals
from ..trees.bare import make_bare
from . import options as o
from .finder_choice import FinderChoice
from .inputs import stream_compared, stream_gold
from .messages import say
from .reports import markdown_table, score_table, to_json


@o.app.command()
def evaluate(
    files: o.Files,
    deps: o.Dependencies = None,
    finder: Annotated[str, typer.Option(help="The finder to score.")] = "en_ud",
    label_map: o.LabelMapName = None,
    against: o.Against = None,
    against_map: o.AgainstMap = None,
    as_json: o.AsJson = False,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Score a finder on trees with --deps, on trees with =H marks, or on .spacy files."""

    o.check_output(output, *files, *deps or ())
    as_json = as_json or _is_json(output)
    choice, rival = (
        FinderChoice.load(finder, label_map),
        FinderChoice.load_rival(against, against_map),
    )
    ours, theirs = Evaluation(choice.finder), rival and Evaluation(rival.finder)
    mismatches = Mismatches()
    pairs = []
    for gold in stream_gold(files, deps, o.read_options(format, encoding, split), skip_bad):
        mismatches.add_labels(gold.bare)
        rows = ours.add(gold)
        if theirs:
            pairs.append(np.stack([rows, theirs.add(gold)]))
    choice.warn(mismatches)
    if rival:
        rival.warn(mismatches, "Warning for --against")
    scores = ours.summary()
    if theirs:
        these, those = np.concatenate(pairs, 1)
        scores["against_heads_acc"] = theirs.summary().get("heads_acc")
        scores["p_value"] = _p_value(paired_p_value(these, those, ratio_of_totals), as_json)
    write_text(output, to_json(scores) if as_json else score_table(scores))


@o.app.command()
def score_brackets(
    gold: Annotated[str, typer.Argument(help="The gold trees.")],
    parsed: Annotated[str, typer.Argument(help="A parser's trees for the same text.")],
    against: Annotated[str | None, typer.Option(help="Another parser's, to compare with.")] = None,
    punctuation: Annotated[
        bool, typer.Option(help="Keep punctuation, as JP-EVALB does, or delete it, as EVALB does.")
    ] = True,
    as_json: o.AsJson = False,
    output: o.Output = None,
    encoding: o.Encoding = None,
) -> None:
    """Give labelled bracket F1 and complete match. Tokens and sentence breaks may differ."""

    def score(path: str, name: str) -> tuple[ScoredParses, dict[str, int]]:
        reading = o.read_options(None, encoding, None)
        scored = score_parses(gold, path, reading, keep_punctuation=punctuation)
        x = scored.alignment
        if not (x.joined_sentences or x.joined_words or x.respelled_words):
            return scored, {}
        say(
            f"Aligned the {name} with the gold: {x.joined_sentences:,} of {x.sentences:,} "
            f"sentences had other breaks, {x.joined_words:,} of {x.words:,} words were cut "
            f"otherwise, and {x.respelled_words:,} were spelled otherwise."
        )
        return scored, asdict(x)

    o.check_output(output, gold, parsed, against or parsed)
    as_json = as_json or _is_json(output)
    ours, aligned = score(parsed, "parses")
    scores: dict[str, Any] = ours.counts().summary() | aligned
    if against:
        theirs, _ = score(against, "parses of --against")
        these, those = ours.counts(theirs), theirs.counts(ours)
        scores["against_bracket_f"] = those.f1
        scores["p_value"] = _p_value(paired_p_value(these.rows, those.rows, f1_of_totals), as_json)
    write_text(output, to_json(scores) if as_json else score_table(scores))


@o.app.command()
def compare(
    files: o.Files,
    finder: Annotated[str, typer.Option(help="The second side of the comparison.")] = "en_ud",
    label_map: o.LabelMapName = None,
    against: Annotated[
        str | None, typer.Option(help="The first side. Left out: the gold, from --deps or marks.")
    ] = None,
    against_map: o.AgainstMap = None,
    deps: o.Dependencies = None,
    as_json: o.AsJson = False,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Show, per category and with examples, where two head conventions differ."""

    o.check_output(output, *files, *deps or ())
    as_json = as_json or _is_json(output)
    report, reading = Disagreements(), o.read_options(format, encoding, split)
    choice, rival = (
        FinderChoice.load(finder, label_map),
        FinderChoice.load_rival(against, against_map),
    )
    for _, found, other in stream_compared(files, choice, rival, deps, reading, skip_bad):
        assert other is not None
        report.add(make_bare(other), make_bare(found))
    write_text(output, to_json(report.rows()) if as_json else markdown_table(report.rows()))


def _is_json(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() == ".json"


def _p_value(value: float, as_json: bool) -> float | str:
    return value if as_json else f"{value:.4f}"
