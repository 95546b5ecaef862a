"""The command that writes a row for each clause of some trees."""

from enum import Enum
from functools import partial
from typing import Annotated, Any

import typer

from ..clauses.finding import find_clauses
from ..clauses.found import ROLES, FoundArgument, FoundClause
from ..clauses.wording import clause_text, clause_triples
from ..clauses.words import Words, no_clauses_error
from ..errors import RefusedTree
from ..formats.batches import Batch
from ..formats.conllu_output import valid_id
from ..trees.annotated_forest import Spelling
from ..trees.forest import Forest
from ..trees.spacing import guess_spaces
from . import options as o
from .finder_choice import FinderChoice
from .rows import Row, as_csv, as_jsonl, csv_mark, ending_of
from .streaming import Job, Texts, run_job

MAX_WORDS = 1_000_000
"""For all arguments in one sentence. Each holds the clauses inside it, so they can be long."""

_COLUMNS = (
    *("file", "line", "sent_id", "clause", "verb", "start", "predicate"),
    *("negated", "passive", "modal", "parent", "marker", *ROLES, "text", "triples"),
)


class Form(str, Enum):
    JSONL = "jsonl"
    CSV = "csv"


@o.app.command()
def clauses(
    files: o.Files,
    to: Annotated[
        Form | None, typer.Option(help="Left out, it follows the ending of -o, or is jsonl.")
    ] = None,
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
    n_process: o.Processes = 1,
) -> None:
    """Say who did what: a row for each clause, with its verb and arguments."""

    choice = FinderChoice.load(finder, label_map)
    scheme = choice.finder.scheme
    if not choice.finder.can_convert or scheme is None or scheme.enhancement is None:
        raise no_clauses_error()
    form = to or (Form.CSV if ending_of(output) == ".csv" else Form.JSONL)
    header = csv_mark(output) + as_csv([_COLUMNS]) if form is Form.CSV else ""
    write = partial(_write, choice, form)
    job = Job(write, choice, needs_words=True, one_per_line=False, header=header)
    run_job(job, files, o.read_options(format, encoding, split), output, skip_bad, n_process)


def _write(choice: FinderChoice, form: Form, batch: Batch) -> Texts:
    analysis = choice.analyze(batch.forest)
    assert analysis.arcs is not None
    words = Words(analysis.bare, analysis.arcs, batch.forest, _spelling(analysis.bare))
    by_sentence: list[list[FoundClause]] = [[] for _ in batch.numbers]
    for clause in find_clauses(words):
        by_sentence[words.sentence[clause.verb]].append(clause)
    _check_sizes(by_sentence)
    texts, first_words = [], analysis.bare.shape.sentences.starts.tolist()
    for found, first, (file, line), sent_id in zip(
        by_sentence, first_words, batch.places, batch.ids, strict=True
    ):
        place = {"file": file, "line": line, "sent_id": valid_id(sent_id)}
        rows = [place | _row(words, clause, first) for clause in found]
        texts.append(as_csv(map(_cells, rows)) if form is Form.CSV else as_jsonl(rows))
    return texts, analysis.mismatches()


def _spelling(bare: Forest) -> Spelling:
    """A tree keeps no spaces. Only its tag says on which side a straight quote clings."""
    words: list[str] = bare.token_words.tolist()
    shown = [
        tag if x in "\"'" and tag in ("``", "''") else x
        for x, tag in zip(words, bare.token_tags, strict=True)
    ]
    return Spelling(
        words, [x for some in bare.shape.sentences.split(shown) for x in guess_spaces(some)]
    )


def _check_sizes(by_sentence: list[list[FoundClause]]) -> None:
    for position, found in enumerate(by_sentence):
        if sum(len(x.span) for clause in found for x in clause.arguments) > MAX_WORDS:
            error = RefusedTree(
                f"the arguments in this sentence hold over {MAX_WORDS:,} words in all. Split it."
            )
            error.position = position
            raise error


def _row(words: Words, clause: FoundClause, first: int) -> Row:
    """first: The first word of the clause's sentence, from which the row counts."""

    def text(some: range | None) -> str | None:
        return words.text(some) if some else None

    def argument(found: FoundArgument) -> Row:
        return {
            "role": found.role,
            "marker": text(found.marker),
            "text": text(found.span),
            "head": words.text([found.head]),
            "start": found.span.start - first,
            "end": found.span.stop - first,
        }

    return {
        "clause": clause.number,
        "verb": words.text([clause.verb]),
        "start": clause.verb - first,
        "predicate": words.text(clause.predicate),
        "negated": clause.negated,
        "passive": clause.passive,
        "modal": None if clause.modal is None else words.text([clause.modal]),
        "parent": clause.parent and clause.parent.number,
        "marker": text(clause.marker),
        "arguments": list(map(argument, clause.arguments)),
        "tokens": [word - first for word in clause.tokens],
        "text": clause_text(words, clause),
        "triples": [
            [text(x.subject), x.predicate, text(x.object)] for x in clause_triples(words, clause)
        ],
    }


def _cells(row: Row) -> list[Any]:
    """A cell holds all arguments of one role, or all triples, with bars between them."""
    phrases: dict[str, list[str]] = {role: [] for role in ROLES}
    for x in row["arguments"]:
        phrases[x["role"]].append(f"{x['marker']} {x['text']}" if x["marker"] else x["text"])
    phrases["triples"] = [f"({x or ''}; {y}; {z})" for x, y, z in row["triples"]]
    return [" | ".join(phrases[name]) if name in phrases else row[name] for name in _COLUMNS]
