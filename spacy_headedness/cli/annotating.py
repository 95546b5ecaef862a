"""The verbs that start from raw text or from spans."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from ..errors import HeadednessError
from . import options as o

if TYPE_CHECKING:
    from .heading import Heading

_Item = TypeVar("_Item")

ParserName = Annotated[
    str,
    typer.Option("--model", help="The parser: en_mini, or a benepar or exported model."),
]
Lang = Annotated[
    str, typer.Option("--lang", help="The language, for spaCy's tokenizer and the default finder.")
]


@o.app.command()
def parse(
    files: o.Files,
    model: ParserName = "en_mini",
    tokenized: Annotated[
        bool,
        typer.Option("--tokenized", help="Read a sentence a line, with spaces between tokens."),
    ] = False,
    by_line: Annotated[
        bool, typer.Option("--by-line", help="Read a sentence a line, as raw text.")
    ] = False,
    lang: Lang = "en",
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    output: o.Output = None,
    encoding: o.Encoding = None,
    skip_bad: o.SkipBad = False,
    n_process: o.Processes = 1,
) -> None:
    """Turn raw text into headed trees, one a line."""
    from ..treebanks.prose.reading import read_prose
    from .parse_job import CHUNK_CHARS, ParseJob
    from .streaming import write_in_order
    from .text_parser import TextParser

    o.check_output(output, *files, all_files=True)
    job = ParseJob(TextParser(model, lang), _heading(finder, label_map, lang), tokenized)
    sentences = read_prose(files, encoding, by_line=by_line or tokenized)
    chunks = _chunks(sentences, lambda sentence: len(sentence.text), CHUNK_CHARS)
    job.heading.warn(write_in_order(job, chunks, output, skip_bad, n_process))


@o.app.command()
def anchor(
    files: o.Files,
    model: ParserName = "en_mini",
    lang: Lang = "en",
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    output: o.Output = None,
    encoding: o.Encoding = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="List bad spans, give them no head, and go on.")
    ] = False,
    n_process: o.Processes = 1,
) -> None:
    """Give each span of JSON Lines, DocBin or CoNLL-2012 files its head word."""
    from .anchor_job import CHUNK_WORK, AnchorJob, work_in
    from .span_inputs import read_span_rows
    from .streaming import write_in_order
    from .text_parser import TextParser

    o.check_output(output, *files)
    job = AnchorJob(TextParser(model, lang), _heading(finder, label_map, lang))
    chunks = _chunks(read_span_rows(files, encoding), work_in, CHUNK_WORK)
    job.heading.warn(write_in_order(job, chunks, output, skip_bad, n_process, unit="span"))


def _heading(finder: str | None, label_map: str | None, lang: str) -> "Heading":
    from ..finders.loading import DEFAULT_FINDERS, load_finder
    from .heading import Heading

    if finder is not None:
        return Heading.load(finder, label_map)
    if lang not in DEFAULT_FINDERS:
        raise HeadednessError(f"There is no default finder for {lang!r}. Name one with --finder.")
    return Heading(load_finder(DEFAULT_FINDERS[lang], label_map), keeps_marks=True)


def _chunks(
    items: Iterable[_Item], size_of: Callable[[_Item], int], limit: int
) -> Iterator[list[_Item]]:
    chunk, size = [], 0
    for item in items:
        chunk.append(item)
        size += size_of(item)
        if size >= limit:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
