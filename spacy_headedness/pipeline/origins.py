"""The settings that a pipe's weights came from, saved beside them.

`spacy.load` hands a factory the config with the user's overrides already applied. Only
this record shows which of them differ, and so must win over the saved weights.
"""

from collections.abc import Mapping
from pathlib import Path

import srsly

_FILE = "origin.json"

Origin = Mapping[str, str | None]


def save_origin(folder: str | Path, origin: Origin) -> None:
    srsly.write_json(Path(folder, _FILE), dict(origin))


def overridden(folder: str | Path, origin: Origin) -> dict[str, str | None]:
    """The saved value of each setting that now has another."""
    path = Path(folder, _FILE)
    saved = srsly.read_json(path) if path.exists() else origin
    return {name: saved.get(name) for name, value in origin.items() if saved.get(name) != value}
