"""The command that writes a row for each clause of some trees, or of raw text."""

from enum import Enum
from functools import partial
from typing import Annotated, Any

import typer

from ..clauses.finding import find_clauses
from ..clauses.found import ROLES, FoundArgument, FoundClause
from ..clauses.wording import clause_text, clause_triples
from ..clauses.words import Words, no_clauses_error
from ..errors import HeadednessError, RefusedTree
from ..finders.finder import Analysis
from ..formats.batches import Batch
from ..formats.conllu_output import valid_id
from ..text.text_files import RawSentence
from ..text.text_parser import TextParser
from ..trees.annotated_forest import Spelling
from ..trees.forest import Forest
from ..trees.spacing import guess_spaces
from . import options as o
from .finder_choice import FinderChoice
from .parsing_text import ParseJob, read_text_chunks, spelling_at
from .rows import Row, as_csv, as_jsonl, csv_mark, ending_of
from .streaming import Job, Texts, Written, run_job, write_in_order

MAX_WORDS = 1_000_000
"""For all arguments in one sentence. Each holds the clauses inside it, so they can be long."""

_TOO_LARGE = f"the arguments in this sentence hold over {MAX_WORDS:,} words in all. Split it."
_COLUMNS = (
    *("file", "line", "sent_id", "clause", "verb", "start", "predicate"),
    *("negated", "passive", "modal", "parent", "marker", *ROLES, "text", "triples", "confidence"),
)


class Form(str, Enum):
    JSONL = "jsonl"
    CSV = "csv"


@o.app.command()
def clauses(
    files: o.Files,
    is_text: Annotated[
        bool,
        typer.Option("--text", help="Read English text and not trees, and give confidences."),
    ] = False,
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
    if not is_text:
        write = partial(_write_trees, choice, form)
        job = Job(write, choice, needs_words=True, one_per_line=False, header=header)
        run_job(job, files, o.read_options(format, encoding, split), output, skip_bad, n_process)
        return
    if format or split:
        raise HeadednessError("--format and --split are for trees. Leave them out with --text.")
    work = partial(_write_text, ParseJob(TextParser("en_mini", "en"), choice), form)
    chunks = read_text_chunks(files, encoding, output)
    choice.warn(write_in_order(work, chunks, output, skip_bad, n_process, header=header))


def _write_trees(choice: FinderChoice, form: Form, batch: Batch) -> Texts:
    analysis = choice.analyze(batch.forest)
    words, by_sentence = _find(analysis, batch.forest, _spelling(analysis.bare))
    for position, found in enumerate(by_sentence):
        if _is_too_large(found):
            error = RefusedTree(_TOO_LARGE)
            error.position = position
            raise error
    origins = [(*place, valid_id(x)) for place, x in zip(batch.places, batch.ids, strict=True)]
    return _texts(analysis, words, by_sentence, origins, form), analysis.mismatches()


def _write_text(job: ParseJob, form: Form, chunk: list[RawSentence]) -> Written:
    analysis, places, faults = job.analyze(chunk)
    if not places:
        return Written(b"", len(chunk), faults)
    words, by_sentence = _find(analysis, analysis.trees, spelling_at(places))
    for found, place in zip(by_sentence, places, strict=True):
        if _is_too_large(found):
            faults.append(HeadednessError(_TOO_LARGE, place.raw.source, place.raw.line))
            found.clear()
    origins = [(place.raw.source, place.raw.line, place.sent_id) for place in places]
    data = "".join(_texts(analysis, words, by_sentence, origins, form)).encode(errors="replace")
    return Written(data, len(chunk), faults, analysis.mismatches())


def _find(
    analysis: Analysis, trees: Forest, spelling: Spelling
) -> tuple[Words, list[list[FoundClause]]]:
    """Give the words, and the clauses of each sentence."""
    assert analysis.arcs is not None
    words = Words(analysis.bare, analysis.arcs, trees, spelling)
    by_sentence: list[list[FoundClause]] = [[] for _ in range(len(trees))]
    for clause in find_clauses(words):
        by_sentence[words.sentence[clause.verb]].append(clause)
    return words, by_sentence


def _texts(
    analysis: Analysis,
    words: Words,
    by_sentence: list[list[FoundClause]],
    origins: list[tuple[str, int, str]],
    form: Form,
) -> list[str]:
    """Write the rows of each sentence. An origin is its file, its line and its id."""

    def confidence(clause: FoundClause) -> float | None:
        if not analysis.calibration:
            return None
        return analysis.confidences.of_clause(clause.head, [x.head for x in clause.core])

    texts, first_words = [], analysis.bare.shape.sentences.starts.tolist()
    for found, first, (file, line, sent_id) in zip(by_sentence, first_words, origins, strict=True):
        origin = {"file": file, "line": line, "sent_id": sent_id}
        rows = [origin | _row(words, x, first) | {"confidence": confidence(x)} for x in found]
        texts.append(as_csv(map(_cells, rows)) if form is Form.CSV else as_jsonl(rows))
    return texts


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


def _is_too_large(found: list[FoundClause]) -> bool:
    return sum(len(x.span) for clause in found for x in clause.arguments) > MAX_WORDS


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
