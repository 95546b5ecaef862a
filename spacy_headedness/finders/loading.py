"""Find a finder by name or path."""

import os
from copy import copy
from pathlib import Path

from ..confidence.calibration import CALIBRATION_FILE, calibration_from_bytes
from ..data import DATA, files_by_name
from ..errors import HeadednessError
from ..files.encodings import read_text
from ..schemes.scheme import load_scheme
from .finder import Finder
from .label_maps import LabelMap
from .rule_files import read_rules
from .rule_finder import RuleFinder
from .stored_finders import finder_from_bytes

FINDER_FILE = "finder.msgpack"
DEFAULT_FINDERS = {"en": "en_ud", "zh": "zh_sd"}

_Name = str | os.PathLike[str]
_BUNDLED = {
    "en_ud": DATA / "models" / "en_ud.msgpack",
    "en_clear": DATA / "models" / "en_clear.msgpack",
    "collins": DATA / "rules" / "collins.txt",
    "ctb": DATA / "rules" / "ctb.txt",
    "zh_sd": DATA / "models" / "zh_sd.msgpack",
}
_BUNDLED_SCHEMES = {"en_ud": "ud"}
_NO_SCHEME = "none"
CHOICES = f"{', '.join(_BUNDLED)}, a rule file, or a trained pipeline's folder"


def load_finder(
    name: _Name, label_map: _Name | None = None, *, scheme: _Name | None = None
) -> Finder:
    """Load a finder, to call on one tree or to stream many through its `pipe`.

    name: A bundled finder's name, a rule file, or a trained pipeline's folder.
    label_map: A bundled map's name or a file, which leads to the finder's labels.
    scheme: Rules for the arcs in place of the finder's own, by name or path, or `"none"`.
    """
    name = os.fspath(name)
    path = _BUNDLED.get(name, Path(name))
    if not name or not path.exists():
        raise HeadednessError(f"There is no finder {name!r}. The choices are {CHOICES}.")
    if path.is_dir():
        path = _find_in_pipeline(path)
    if path.suffix == ".msgpack":
        finder = finder_from_bytes(path.read_bytes(), str(path))
    else:
        finder = RuleFinder(read_rules(path), str(path))
    if name in _BUNDLED and (card := path.with_suffix(".md")).exists():
        finder.card = card.read_text("utf-8")
    finder = with_scheme(finder, _BUNDLED_SCHEMES.get(name))
    if name in _BUNDLED and (fitted := calibration_path(path)).exists():
        finder.calibration = calibration_from_bytes(fitted.read_bytes(), str(fitted))
    return with_label_map(with_scheme(finder, scheme), label_map)


def calibration_path(model: Path) -> Path:
    """A bundled finder's calibration lies beside it, so that a new fit leaves the weights alone."""
    return model.with_suffix(f".{CALIBRATION_FILE}")


def with_scheme(finder: Finder, name: _Name | None) -> Finder:
    """Put a scheme in place of the finder's own. `"none"` removes it, and `None` keeps it."""
    if name is None:
        return finder
    scheme = None if name == _NO_SCHEME else load_scheme(os.fspath(name))
    is_same = scheme is not None and finder.scheme is not None and scheme.text == finder.scheme.text
    finder = copy(finder)
    finder.scheme, finder.calibration = scheme, finder.calibration if is_same else None
    return finder


def with_label_map(finder: Finder, *names: _Name | None) -> Finder:
    """Add maps, which are applied in the order given, and before any that the finder has."""
    added = [_load_label_map(os.fspath(name)) for name in names if name is not None]
    return finder.with_label_maps(*added, *finder.label_maps) if added else finder


def _load_label_map(name: str) -> LabelMap:
    bundled = files_by_name(DATA / "label_maps", ".txt")
    path = bundled.get(name, Path(name))
    if not path.is_file():
        raise HeadednessError(
            f"There is no label map {name!r}. The choices are {', '.join(bundled)}, or a file."
        )
    return LabelMap(read_text(path), str(path))


def _find_in_pipeline(folder: Path) -> Path:
    """Accept the pipe's own folder, a pipeline's, or that of a training run or a package."""
    for place in ("", "*/", "model-best/*/", "*/*/"):
        found = sorted(folder.glob(place + FINDER_FILE))
        if len(found) == 1:
            return found[0]
        if found:
            choices = ", ".join(str(path.parent) for path in found)
            raise HeadednessError(f"holds several finders. Name one of: {choices}.", str(folder))
    raise HeadednessError(
        f"holds no {FINDER_FILE}, so it is not a pipeline with constituent_heads. "
        "Give the model-best folder that 'spacy train' wrote.",
        str(folder),
    )
