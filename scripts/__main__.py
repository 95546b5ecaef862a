"""The commands behind `project.yml`. They are not part of the public interface."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from spacy_headedness.cli import run_command
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.pipeline.benepar.settings import ParserSettings

from . import bundling
from .alternatives import report_arcs, report_probe
from .anchors import report_anchors
from .corpora import PARTS, OpenCorpora, licensed_gold
from .genres import report_genres
from .heads import report_heads
from .parsing import report_parsing
from .text_pipeline import build_pipeline, report_pipeline
from .transfer import OPEN_TRANSFERS, PAPER_TRANSFERS, report_adaptation, report_transfer
from .workspace import Workspace

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Work = Annotated[Path, typer.Option()]
Steps = Annotated[int, typer.Option(help="Cap the training steps, unless 0.")]


@app.callback()
def quiet() -> None:
    # The releases hold raw text beside their trees, and that is no news.
    warnings.filterwarnings("ignore", "Passed over")


@app.command()
def prepare(treebanks: list[str], work: Work, corpora: Work, verify: int = 1) -> None:
    for name in treebanks:
        for part in PARTS:
            Workspace(work).save_gold(
                name, part, OpenCorpora(corpora, bool(verify)).gold(name, part)
            )


@app.command()
def prepare_licensed(
    name: str, trees: Path, work: Work, deps: Path | None = None, split: str = ""
) -> None:
    for part in PARTS if split else ["test"]:
        Workspace(work).save_gold(name, part, licensed_gold(name, part, trees, deps, split))


@app.command()
def train(
    treebanks: list[str],
    work: Work,
    config: Annotated[list[Path], typer.Option()],
    name: Annotated[str, typer.Option(help="The model's name, if not the config's.")] = "",
    steps: Steps = 0,
    gpu: int = -1,
) -> None:
    capped = {"training.max_steps": steps, "training.eval_frequency": max(steps - 1, 1)}
    for treebank in treebanks:
        for path in config:
            Workspace(work).train(treebank, path, name or path.stem, capped if steps else {}, gpu)


@app.command()
def heads(treebanks: list[str], work: Work) -> None:
    for name in treebanks:
        report_heads(Workspace(work), name)


@app.command()
def transfer(work: Work, licensed: bool = False) -> None:
    if licensed:
        report_transfer(Workspace(work), PAPER_TRANSFERS, "transfer-paper")
    else:
        report_transfer(Workspace(work), OPEN_TRANSFERS, "transfer")


@app.command()
def adaptation(work: Work, steps: Steps = 0, part: str = "test") -> None:
    report_adaptation(Workspace(work), part, steps)


@app.command()
def parsing(name: str, work: Work, config: Work, finder: str = "", seeds: int = 3) -> None:
    workspace = Workspace(work)
    learned = load_finder(finder) if finder else workspace.paper_finder(name)
    report_parsing(workspace, name, learned, ParserSettings.from_file(config), seeds)


@app.command()
def bundle(output: Path, work: Work) -> None:
    bundling.bundle(Workspace(work), output)


@app.command()
def genres(work: Work, corpora: Work, steps: Steps = 0) -> None:
    report_genres(Workspace(work), OpenCorpora(corpora), steps)


@app.command()
def pipeline(output: Path, work: Work, config: Work) -> None:
    build_pipeline(Workspace(work), ParserSettings.from_file(config), output)
    report_pipeline(Workspace(work), str(output))


@app.command()
def score_pipeline(name: str, work: Work) -> None:
    report_pipeline(Workspace(work), name)


@app.command()
def anchors(pipeline: Path, work: Work, corpora: Work) -> None:
    report_anchors(Workspace(work), OpenCorpora(corpora), pipeline)


@app.command()
def arcs(work: Work) -> None:
    report_arcs(Workspace(work))


@app.command()
def probe(work: Work) -> None:
    report_probe(Workspace(work))


@app.command()
def package(pipeline: Path, name: str, work: Work) -> None:
    from spacy.cli.package import package

    (work / "packages").mkdir(parents=True, exist_ok=True)
    package(pipeline, work / "packages", name=name, version="0.1.0", create_wheel=True, force=True)


if __name__ == "__main__":
    run_command(app)
