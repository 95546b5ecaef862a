"""The steps of `project.yml`."""

import warnings
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from spacy_headedness.cli import run_command
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.parsing.training.settings import ParserSettings

from .corpora import OpenCorpora
from .cut_encoder import save_first_layers
from .en_clear import bundle_en_clear
from .en_morphology import bundle_en_morphology
from .experiments.alternatives import report_arcs, report_probe
from .experiments.binarized_parsing import report_overlap, report_parsing
from .experiments.enhanced_scores import report_enhanced
from .experiments.french import parse_sequoia, report_french
from .experiments.genres import report_genres
from .experiments.head_accuracy import report_heads
from .experiments.mention_anchors import report_anchors
from .experiments.mention_typing import prepare_mentions, report_typing
from .experiments.sentence_breaks import report_sentences
from .experiments.transfer import TRANSFERS, report_adaptation, report_transfer
from .preparing import Sources, prepare_treebank
from .training import train_model
from .workspace import Workspace
from .zh_sd.building import bundle_zh_sd, train_zh_sd
from .zh_sd.domains import report_domains

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

PathOption = Annotated[Path, typer.Option()]
Steps = Annotated[int, typer.Option(min=0, help="Unless 0, a trial of so many steps.")]
Verify = Annotated[int, typer.Option(help="0 accepts corpora with other checksums.")]


@app.callback()
def quiet() -> None:
    # The releases hold raw text beside their trees, and that is no news.
    warnings.filterwarnings("ignore", "Passed over")


@app.command()
def prepare(
    treebanks: list[str],
    work: PathOption,
    corpora: Path = Path("assets/corpora"),
    verify: Verify = 1,
    mctb_deps: str = "",
    ptb: Path = Path("assets/licensed/ptb"),
    ptb_deps: Path = Path("assets/licensed/ptb-deps"),
    ptb_split: str = "ptb",
    ctb: Path = Path("assets/licensed/ctb"),
    ctb_deps: Path = Path("assets/licensed/ctb-deps"),
    ftb: Path = Path("assets/licensed/ftb"),
) -> None:
    """Split each treebank, and induce its gold heads."""
    found = OpenCorpora(corpora, bool(verify))
    sources = Sources(found, mctb_deps, ptb, ptb_deps, ptb_split, ctb, ctb_deps, ftb)
    for name in treebanks:
        prepare_treebank(Workspace(work), sources, name)


@app.command()
def train(
    work: PathOption,
    treebanks: list[str],
    config: Annotated[list[Path], typer.Option(help="May be given several times.")],
    name: Annotated[str, typer.Option(help="The model's name, if not that of its config.")] = "",
    seeds: Annotated[int, typer.Option(help="Unless 0, train NAME-0, NAME-1 and so on.")] = 0,
    gpu: int = -1,
    steps: Steps = 0,
) -> None:
    """Train each config on each treebank, into WORK/models/TREEBANK/NAME."""
    for treebank, path, seed in product(treebanks, config, range(seeds or 1)):
        recipe, overrides = name or path.stem, dict[str, object]()
        if seeds:
            recipe, overrides["training.seed"] = f"{recipe}-{seed}", seed
        train_model(Workspace(work, steps), treebank, path, recipe, overrides, gpu)


@app.command()
def heads(work: PathOption, treebanks: list[str]) -> None:
    """Experiments 1 and 3."""
    for name in treebanks:
        report_heads(Workspace(work), name)


@app.command()
def overlap(work: PathOption, treebank: str) -> None:
    """Compare the training trees, binarized by rule heads and by learned heads."""
    report_overlap(Workspace(work), treebank)


@app.command()
def parsing(
    work: PathOption,
    treebank: str,
    config: PathOption,
    finder: Annotated[str, typer.Option(help="A bundled one, in place of a trained model.")] = "",
    recipe: Annotated[str, typer.Option(help="The trained model, if not the paper's.")] = "",
    encoder: str = "",
    seeds: Annotated[int, typer.Option(min=1)] = 3,
    gpu: int = -1,
) -> None:
    """Experiment 2."""
    workspace, settings = Workspace(work), ParserSettings.from_file(config)
    settings = replace(settings, encoder=encoder or settings.encoder, gpu=settings.gpu or gpu >= 0)
    learned = load_finder(finder) if finder else workspace.finder(treebank, recipe)
    report_parsing(workspace, treebank, learned, settings, seeds)


@app.command()
def cut_encoder(name: str, output: Path, layers: Annotated[int, typer.Option(min=1)]) -> None:
    """Keep only the first layers of a BERT."""
    save_first_layers(name, layers, output)


@app.command()
def transfer(work: PathOption, setting: str) -> None:
    """Transfer through label maps. The settings are open, mctb and paper."""
    name = "transfer" if setting == "open" else f"transfer-{setting}"
    report_transfer(Workspace(work), TRANSFERS[setting], name)


@app.command()
def adaptation(work: PathOption, part: str = "test", steps: Steps = 0) -> None:
    report_adaptation(Workspace(work, steps), part)


@app.command()
def en_clear(work: PathOption, bundle: Path) -> None:
    """Write the trained en_clear and its card."""
    bundle_en_clear(Workspace(work), bundle)


@app.command()
def en_morphology(work: PathOption, bundle: Path, corpora: PathOption, verify: Verify = 1) -> None:
    """Learn the table of lemmas and features, and write it with its card."""
    bundle_en_morphology(OpenCorpora(corpora, bool(verify)), Workspace(work), bundle)


@app.command()
def zh_sd(work: PathOption, bundle: Path, steps: Steps = 0) -> None:
    """Train zh_sd, and write it with its card."""
    train_zh_sd(Workspace(work, steps))
    bundle_zh_sd(Workspace(work, steps), bundle)


@app.command()
def domains(work: PathOption, steps: Steps = 0) -> None:
    report_domains(Workspace(work, steps))


@app.command()
def genres(work: PathOption, corpora: PathOption, steps: Steps = 0) -> None:
    report_genres(Workspace(work, steps), OpenCorpora(corpora))


@app.command()
def anchors(
    work: PathOption, corpora: PathOption, part: str = "test", model: str = "en_mini"
) -> None:
    report_anchors(Workspace(work), OpenCorpora(corpora), part, model)


@app.command()
def sentences(work: PathOption, corpora: PathOption, part: str = "test") -> None:
    report_sentences(Workspace(work), OpenCorpora(corpora), part)


@app.command()
def enhanced(
    work: PathOption,
    corpora: PathOption,
    part: Annotated[str, typer.Option(help="Of GUM. EWT's is always dev.")] = "test",
    finder: str = "en_ud",
    verify: Verify = 1,
) -> None:
    report_enhanced(Workspace(work), OpenCorpora(corpora, bool(verify)), part, finder)


@app.command()
def mentions(work: PathOption, corpora: PathOption) -> None:
    """Save GUM's raw text as Docs, with trees and entity mentions."""
    prepare_mentions(Workspace(work), OpenCorpora(corpora))


@app.command()
def spancat(work: PathOption, reducers: list[str], seeds: int = 3, part: str = "test") -> None:
    report_typing(Workspace(work), reducers, seeds, part)


@app.command()
def parse_french(work: PathOption) -> None:
    """Parse the tokens of Sequoia's UD, and induce heads on those trees."""
    parse_sequoia(Workspace(work))


@app.command()
def french(work: PathOption) -> None:
    report_french(Workspace(work))


@app.command()
def arcs(work: PathOption) -> None:
    report_arcs(Workspace(work))


@app.command()
def probe(work: PathOption) -> None:
    report_probe(Workspace(work))


if __name__ == "__main__":
    run_command(app)
