"""The folder where the steps leave data, models and results for each other."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from spacy_headedness.cli.messages import say
from spacy_headedness.cli.reports import Row, markdown_table, to_json
from spacy_headedness.errors import HeadednessError
from spacy_headedness.files.output import write_text
from spacy_headedness.finders.finder import Finder
from spacy_headedness.finders.loading import load_finder
from spacy_headedness.gold.gold import Gold
from spacy_headedness.pipeline.corpus import read_prepared

from .corpora import TREEBANKS

FROM_ZH_SD = "MCTB's dependencies are from zh_sd"
UNFINISHED = "training was cut short"

_TRIAL = "a trial of "
_CAVEATS_FILE = "caveats.txt"
_PACKAGE = Path(__file__).resolve().parents[1] / "spacy_headedness"


@dataclass(frozen=True)
class Workspace:
    root: Path
    steps: int = 0
    """Unless 0, this run is a trial, and trains for only so many steps."""
    caveats: set[str] = field(default_factory=set)
    """Those of all data and models that were read so far. Every table's title repeats them."""

    def __post_init__(self) -> None:
        if self.steps:
            self.caveats.add(f"{_TRIAL}{self.steps} steps")

    def afresh(self) -> "Workspace":
        """The same folder, for work that owes nothing to what was read so far."""
        return Workspace(self.root, self.steps)

    def split(self, treebank: str, part: str) -> Path:
        """The trees of a part, one a line. Its dependencies lie beside them, in `.conll`."""
        return self.root / "splits" / treebank / f"{part}.mrg"

    def data(self, treebank: str, part: str) -> Path:
        return self._noted(self.root / "corpus" / treebank / f"{part}.spacy")

    def model(self, treebank: str, recipe: str) -> Path:
        return self._noted(self.root / "models" / treebank / recipe / "model-best")

    def gold(self, treebank: str, part: str) -> Gold:
        return Gold.join(list(read_prepared([self.data(treebank, part)])))

    def finder(self, treebank: str, recipe: str = "") -> Finder:
        """Without a recipe, the paper's classifier where it was trained, or else `labels`."""
        recipe = recipe or ("bert" if self.model(treebank, "bert").exists() else "labels")
        path = self.model(treebank, recipe)
        if not path.exists():
            problem = f"is missing. Run the workflow that trains on {TREEBANKS[treebank].title}."
            raise HeadednessError(problem, str(path))
        return load_finder(str(path))

    def rules(self, treebank: str) -> Finder:
        return load_finder(TREEBANKS[treebank].rules, TREEBANKS[treebank].rules_map)

    def bundle_folder(self, wanted: Path) -> Path:
        """A trial's models must not replace those of the package. Ask after reading the model."""
        is_trial = any(caveat.startswith((_TRIAL, UNFINISHED)) for caveat in self.caveats)
        if not (is_trial and wanted.resolve().is_relative_to(_PACKAGE)):
            return wanted
        say(f"This is a trial, so its model goes to {self.root / 'bundle'} and not to {wanted}.")
        return self.root / "bundle"

    def report(
        self, name: str, tables: Mapping[str, Sequence[Row]], data: Row | None = None
    ) -> None:
        """Show the tables, and write `results/NAME.md`. `NAME.json` has them too, or `data`."""
        caveats = f" ({'; '.join(sorted(self.caveats))})" if self.caveats else ""
        tables = {title + caveats: rows for title, rows in tables.items()}
        text = "\n".join(f"## {title}\n\n{markdown_table(rows)}" for title, rows in tables.items())
        write_text(self.root / "results" / f"{name}.json", to_json(data or tables))
        write_text(self.root / "results" / f"{name}.md", text)
        write_text(None, text)

    def _noted(self, path: Path) -> Path:
        self.caveats.update(read_caveats(path.parent))
        return path


def read_caveats(folder: Path) -> list[str]:
    """What a reader of any table must know about the corpus or the model in this folder."""
    path = folder / _CAVEATS_FILE
    return path.read_text("utf-8").splitlines() if path.exists() else []


def write_caveats(folder: Path, caveats: Iterable[str]) -> None:
    if text := "".join(f"{caveat}\n" for caveat in sorted(caveats)):
        write_text(folder / _CAVEATS_FILE, text)
    else:
        (folder / _CAVEATS_FILE).unlink(missing_ok=True)
