"""Train `zh_sd`, and put it into the package."""

from pathlib import Path

from spacy_headedness.cli.reports import markdown_table
from spacy_headedness.errors import HeadednessError
from spacy_headedness.files.output import write_text
from spacy_headedness.pipeline.corpus import write_prepared

from ..bundling import write_bundled
from ..training import train_model
from ..workspace import FROM_ZH_SD, Workspace, read_caveats
from .card import CARD, score_row
from .variants import data_for_arcs, data_for_heads

CONFIGS = Path(__file__).parents[2] / "configs"


def require_corenlp(workspace: Workspace) -> None:
    if FROM_ZH_SD in read_caveats(workspace.data("mctb", "train").parent):
        raise HeadednessError(
            "zh_sd cannot learn from its own dependencies, or be scored against them. Convert "
            "MCTB's trees with the CoreNLP command in docs/guide/paper.md, and name the folder: "
            "spacy project run zh-sd . --vars.mctb_deps FOLDER"
        )


def train_zh_sd(workspace: Workspace) -> None:
    """The heads first, and then the converter, each on its own variants of MCTB's trees."""
    require_corenlp(workspace)
    train = workspace.gold("mctb", "train")
    heads = {"paths.heads": workspace.model("mctb", "zh_sd_heads")}
    for recipe, vary, paths in [
        ("zh_sd_heads", data_for_heads, {}),
        ("zh_sd", data_for_arcs, heads),
    ]:
        data = workspace.root / "zh_sd" / f"{recipe}.spacy"
        write_prepared([vary(train)], data)
        overrides = paths | {"paths.train": data}
        train_model(workspace, "mctb", CONFIGS / f"{recipe}.cfg", recipe, overrides)


def bundle_zh_sd(workspace: Workspace, folder: Path) -> None:
    finder = workspace.finder("mctb", "zh_sd")
    path = workspace.bundle_folder(folder) / "zh_sd.msgpack"
    shipped = write_bundled(finder, path)
    rows = [{"split": x} | score_row(shipped, workspace.gold("mctb", x)) for x in ("dev", "test")]
    write_text(path.with_suffix(".md"), CARD + markdown_table(rows))
    workspace.report("zh_sd", {"zh_sd on MCTB": rows})
