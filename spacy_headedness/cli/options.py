"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import HeadednessError
from ..files.sources import STANDARD_INPUT, is_among
from ..formats.reading import Format, ReadOptions
from ..formats.splits import Split

app = typer.Typer(
    help="Find the head child of each phrase in constituency trees, and use it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(version("spacy-headedness"))
        raise typer.Exit


@app.callback()
def _before_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="Files, folders, archives, or - for standard input."),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write here instead of to standard output.")
]
FinderName = Annotated[
    str | None,
    typer.Option(
        "--finder",
        help="en_ud, en_clear, collins, ctb, zh_sd, a rule file or a trained pipeline's folder. "
        "Left out, heads marked in the input stay, and en_ud finds the rest.",
    ),
]
LabelMapName = Annotated[
    str | None,
    typer.Option("--label-map", help="Translate labels for --finder: a file, or a bundled map."),
]
Against = Annotated[str | None, typer.Option("--against", help="A second finder to compare with.")]
AgainstMap = Annotated[
    str | None, typer.Option("--against-map", help="A label map for the second finder.")
]
Dependencies = Annotated[
    list[str] | None,
    typer.Option("--deps", help="The gold dependencies: a file or folder. May be repeated."),
]
FormatName = Annotated[
    Format | None, typer.Option("--format", help="The input's format, if detection fails.")
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", help="The input's encoding, if detection fails.")
]
SplitName = Annotated[
    str | None,
    typer.Option("--split", help="Read one part of ptb, ctb or wsj-sample, such as ptb:train."),
]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="List bad sentences and go on, instead of stopping.")
]
Processes = Annotated[
    int, typer.Option("--n-process", min=1, help="Worker processes. The order is kept.")
]
ParserName = Annotated[
    str,
    typer.Option("--model", help="The parser: en_mini, or a benepar or exported model."),
]
Lang = Annotated[
    str, typer.Option("--lang", help="The language, for spaCy's tokenizer and the default finder.")
]
NoMarks = Annotated[bool, typer.Option("--no-marks", help="Write no =H.")]
Bare = Annotated[
    bool,
    typer.Option("--bare", help="Write ROOT trees with no empty elements, markup or functions."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, as an -o FILE.json does.")]


def check_output(output: Path | None, *inputs: str, all_files: bool = False) -> None:
    """Refuse a place for text that would destroy the input, or pass for another format."""

    if output is None or str(output) == STANDARD_INPUT:
        return
    if is_among(output, inputs, all_files=all_files):
        raise HeadednessError("is also read as input. Give -o another path.", str(output))
    if output.suffix.lower() in (".zip", ".spacy"):
        problem = "would hold plain text. Give -o another ending, or .gz to compress it."
        raise HeadednessError(problem, str(output))


def read_options(found: Format | None, encoding: str | None, split: str | None) -> ReadOptions:

    return ReadOptions(found, encoding, Split.named(split) if split else None)
