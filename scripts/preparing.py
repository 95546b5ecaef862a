"""Make a treebank's train, dev and test data with the command `prepare`."""

from dataclasses import dataclass
from pathlib import Path

from spacy_headedness.errors import HeadednessError
from spacy_headedness.formats.reading import ReadOptions, read_chunks
from spacy_headedness.formats.splits import Split

from . import splits
from .commands import run
from .corpora import PARTS, TREEBANKS, OpenCorpora
from .workspace import FROM_ZH_SD, Workspace, write_caveats

# The paper drops a training sentence in which some phrase has no single head.
_AS_IN_THE_PAPER = ("ptb", "ctb", "mctb")


@dataclass(frozen=True)
class Sources:
    """Where the treebanks are. The fields have the names of the variables in `project.yml`."""

    corpora: OpenCorpora
    mctb_deps: str
    ptb: Path
    ptb_deps: Path
    ptb_split: str
    ctb: Path
    ctb_deps: Path
    ftb: Path

    def licensed(self, variable: str) -> Path:
        path: Path = getattr(self, variable)
        if not path.exists():
            what = "dependencies" if variable.endswith("_deps") else "trees"
            raise HeadednessError(
                f"is missing. Put the {what} of your {TREEBANKS[variable[:3]].title} copy there, "
                f"or name their folder: spacy project run WORKFLOW . --vars.{variable} FOLDER. "
                "docs/guide/paper.md gives the layouts, and the command for the dependencies.",
                str(path),
            )
        return path

    def split(self, name: str, part: str) -> str:
        """What `--split` calls a part of the PTB or the CTB."""
        return f"{self.ptb_split if name == 'ptb' else name}:{part}"


def prepare_treebank(workspace: Workspace, sources: Sources, name: str) -> None:
    for part in ("test",) if name == "ftb" else PARTS:
        arguments = _inputs(workspace, sources, name, part)
        if name in _AS_IN_THE_PAPER and part != "test":
            arguments.append("--drop-sentences")
        run("spacy-headedness", "prepare", *arguments, "--output", workspace.data(name, part))
    caveats = [FROM_ZH_SD] if name == "mctb" and not sources.mctb_deps else []
    total = _count_test_trees(workspace, sources, name)
    if lost := total - len(workspace.gold(name, "test").trees):
        title = TREEBANKS[name].title
        caveats.append(f"{title} lost {lost:,} of its {total:,} test trees, as unpaired or bad")
    write_caveats(workspace.data(name, "test").parent, caveats)


def _count_test_trees(workspace: Workspace, sources: Sources, name: str) -> int:
    if name in ("ptb", "ctb"):
        options = ReadOptions(split=Split.named(sources.split(name, "test")))
        chunks = read_chunks([sources.licensed(name)], options)
    else:
        chunks = read_chunks([workspace.split(name, "test")])
    return sum(len(chunk.sentences()) for chunk in chunks)


def _inputs(workspace: Workspace, sources: Sources, name: str, part: str) -> list[object]:
    """The command knows the splits of the PTB and the CTB. Other treebanks are cut into files."""
    if name in ("ptb", "ctb"):
        trees, deps = sources.licensed(name), sources.licensed(f"{name}_deps")
        return [trees, "--deps", deps, "--split", sources.split(name, part), "--skip-bad"]
    if name == "ftb":
        found = splits.spmrl_test_part(sources.licensed(name))
    elif name == "mctb":
        found = _mctb_by_domain(workspace, sources, part)
    else:
        found = splits.open_part(sources.corpora, name, part)
    trees = workspace.split(name, part)
    found.write(trees)
    arguments: list[object] = [trees]
    if found.dependencies:
        arguments += ["--deps", trees.with_suffix(".conll")]
    return [*arguments, "--skip-bad"] if name == "ftb" else arguments


def _mctb_by_domain(workspace: Workspace, sources: Sources, part: str) -> splits.Part:
    deps = Path(sources.mctb_deps) if sources.mctb_deps else None
    domains = {x: splits.mctb_part(sources.corpora, deps, x, part) for x in splits.MCTB_DOMAINS}
    for domain, found in domains.items():
        found.write(workspace.split(f"mctb/{domain}", part))
    return splits.Part.join(list(domains.values()))
