"""The command that draws trees."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Annotated

import numpy as np
import typer

from ..drawing.captions import Shown, rival_heads
from ..drawing.latex import write_latex
from ..drawing.svg import write_svg
from ..drawing.terminal import draw_lines
from ..errors import HeadednessError
from ..files.output import open_output
from . import options as o
from .finder_choice import FinderChoice
from .inputs import Comparison, stream_compared, stream_headed
from .messages import wants_colour

_SORTED_LIMIT = 200


@o.app.command()
def show(
    files: o.Files,
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    against: o.Against = None,
    against_map: o.AgainstMap = None,
    deps: o.Dependencies = None,
    gold: Annotated[
        bool, typer.Option("--gold", help="Compare with the heads marked in the input.")
    ] = False,
    only_differences: Annotated[
        bool, typer.Option("--only-differences", help="Leave out sentences that agree.")
    ] = False,
    least_confident: Annotated[
        bool, typer.Option("--least-confident", help="Show the least confident sentences first.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Show this many sentences; when sorting, 200.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="An .html, .svg, .tex or text file.")
    ] = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Draw headed trees, and where they differ from another finder's or from gold."""

    o.check_output(output, *files, *deps or ())
    suffix = output.suffix.lower() if output else ""
    if suffix in (".png", ".pdf", ".jpg", ".jpeg"):
        raise HeadednessError(
            "cannot be drawn in this format. Use .svg, .html or .tex.", str(output)
        )
    other_name = against or ("the gold" if deps or gold else None)
    if only_differences and other_name is None:
        raise HeadednessError("--only-differences needs --against, --deps or --gold.")
    choice, reading = FinderChoice.load(finder, label_map), o.read_options(format, encoding, split)
    rival = FinderChoice.load_rival(against, against_map)
    batches = (
        stream_compared(files, choice, rival, deps, reading, skip_bad)
        if other_name
        else stream_headed(files, choice, None, reading, skip_bad)
    )
    shown = _choose(
        batches, only_differences=only_differences, least_confident=least_confident, limit=limit
    )
    with open_output(output) as stream:
        if suffix in (".html", ".htm"):
            from .page import write_page  # Only the page needs spaCy.

            write_page(stream, shown, choice.finder, finder or "en_ud", other_name)
        elif suffix == ".svg":
            write_svg(stream, shown)
        elif suffix == ".tex":
            write_latex(stream, shown)
        else:
            _write_terminal(stream, shown)


def _choose(
    batches: Iterable[Comparison],
    *,
    only_differences: bool,
    least_confident: bool,
    limit: int | None,
) -> Iterable[Shown]:
    shown = _split(batches)
    if only_differences:
        shown = (item for item in shown if len(rival_heads(item.tree, item.other)))
    if least_confident:
        return heapq.nsmallest(limit or _SORTED_LIMIT, shown, key=_confidence)
    return islice(shown, limit)


def _write_terminal(stream: IO[bytes], shown: Iterable[Shown]) -> None:
    colour = wants_colour(stream)
    for number, tree, other in shown:
        lines = chain([f"# {number}\n"], draw_lines(tree, other, colour=colour), ["\n"])
        stream.writelines(map(str.encode, lines))


def _split(batches: Iterable[Comparison]) -> Iterator[Shown]:
    for numbers, forest, other in batches:
        for index, number in enumerate(numbers):
            one = slice(index, index + 1)
            yield Shown(number, forest.select(one), None if other is None else other.select(one))


def _confidence(item: Shown) -> tuple[bool, float]:
    """A key that puts sentences with a disputed head first, and the least sure before others."""
    tree = item.tree
    disputed = tree.shape.parent[rival_heads(tree, item.other)]
    heads = tree.head_child[disputed] if len(disputed) else tree.is_head
    return not len(disputed), float(np.nan_to_num(tree.probability[heads], nan=1).min(initial=1))
