"""The settings that a pipe's weights came from, saved beside them.

`spacy.load` hands a factory the config with the user's overrides already applied. Only
this record shows which of them differ, and so must win over the saved weights.
"""

from collections.abc import Mapping
from pathlib import Path

import srsly

from ..errors import HeadednessError

_FILE = "origin.json"

Origin = Mapping[str, str | None]


def save_origin(folder: str | Path, origin: Origin) -> None:
    srsly.write_json(Path(folder, _FILE), dict(origin))


def overridden(folder: str | Path, origin: Origin) -> dict[str, str | None]:
    """The saved value of each setting that now has another."""
    path = Path(folder, _FILE)
    saved = _read_origin(path) if path.exists() else origin
    return {name: saved.get(name) for name, value in origin.items() if saved.get(name) != value}


def _read_origin(path: Path) -> Origin:
    try:
        saved = srsly.read_json(path)
    except ValueError:
        saved = None
    if not isinstance(saved, dict):
        problem = "is damaged. Copy the pipeline again, or delete this file to use what it saved."
        raise HeadednessError(problem, str(path))
    return saved
