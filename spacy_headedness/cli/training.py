"""The commands that lead to a trained model."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from . import options as o


@o.app.command()
def prepare(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .spacy file, or a folder for shards.")
    ],
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="The trees: files, folders, archives, or -."),
    ] = None,
    deps: o.Dependencies = None,
    parser: Annotated[
        str | None,
        typer.Option(help="Where there are no trees, the parser that makes them for --deps."),
    ] = None,
    drop_sentences: Annotated[
        bool,
        typer.Option(
            "--drop-sentences",
            help="Where a phrase has no single head, drop its sentence as the paper does, "
            "instead of masking the phrase.",
        ),
    ] = False,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Make training data from --deps with trees or a --parser, or from trees with head marks."""
    from ..errors import HeadednessError

    if parser is not None and (files or not deps):
        raise HeadednessError("--parser makes the trees for --deps. Give --deps, and no FILE.")
    if parser is None and not files:
        raise HeadednessError("Give the trees as FILE, or a --parser that makes them for --deps.")

    from ..gold.gold import Ambiguous
    from ..pipeline.corpus import write_prepared
    from ..text.text_parser import TextParser
    from .inputs import stream_gold

    ambiguous = Ambiguous.DROP if drop_sentences else Ambiguous.MASK
    reading = o.read_options(format, encoding, split)
    model = None if parser is None else TextParser(parser).parse_words
    write_prepared(stream_gold(files or [], deps, reading, skip_bad, ambiguous, model), output)


@o.app.command()
def train_parser(
    train: Annotated[str, typer.Argument(help="The training trees, binarized or not.")],
    dev: Annotated[str, typer.Argument(help="The trees that choose the best epoch.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The run's folder. A run in it is resumed.")
    ],
    config: Annotated[Path | None, typer.Option(help="A file with a [parser] section.")] = None,
    encoder: Annotated[str | None, typer.Option(help="A Hugging Face model or folder.")] = None,
    max_epochs: Annotated[int | None, typer.Option(min=1, help="Stop here at the latest.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="The random seed.")] = None,
    encoding: o.Encoding = None,
) -> None:
    """Train a benepar parser. The result is OUTPUT/model-best."""
    from ..formats.reading import read_forest
    from ..parsing.training import loop as training
    from ..parsing.training.settings import ParserSettings
    from .messages import say

    settings = ParserSettings.from_file(config) if config else ParserSettings()
    given = {"encoder": encoder, "max_epochs": max_epochs, "seed": seed}
    settings = replace(settings, **{k: v for k, v in given.items() if v is not None})  # type: ignore[arg-type]
    reading = o.read_options(None, encoding, None)
    trees = [read_forest([path], reading) for path in (train, dev)]
    progress = training.train_parser(trees[0], trees[1], output, settings, say)
    say(f"The best dev F1 is {100 * max(progress.dev_scores):.2f}: {output / 'model-best'}")


@o.app.command()
def export_parser(
    model: Annotated[str, typer.Argument(help="A benepar model: its name, folder or zip.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    int8: Annotated[
        bool, typer.Option("--int8", help="Round the weights: smaller and faster, a little worse.")
    ] = False,
    sample: Annotated[
        Path | None,
        typer.Option(
            help="Trees of typical sentences, from which --int8 fixes its scales: faster."
        ),
    ] = None,
) -> None:
    """Write a benepar model as a folder that runs without torch."""
    from ..errors import HeadednessError
    from ..formats.reading import read_forest
    from ..parsing.export import export_to_folder
    from ..trees.bare import make_bare
    from .messages import say

    if sample and not int8:
        raise HeadednessError("--sample only serves --int8. Give both, or neither.")
    sentences = make_bare(read_forest([sample])).words_by_tree() if sample else []
    export_to_folder(model, output, int8=int8, sample=sentences)
    say(f"Wrote {output}: {sum(x.stat().st_size for x in output.iterdir()) / 1e6:.1f} MB")
