"""Fixed word vectors inside the package, which all models that name them share."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from itertools import count, repeat
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from ..data import DATA, files_by_name
from ..errors import HeadednessError, check_format_version
from ..trees.arrays import Floats, Ints

FORMAT_VERSION = 1

_FOLDER = DATA / "vectors"


class WordVectors:
    """Row 0 is zero, and stands for every word that has no vector."""

    def __init__(self, words: Sequence[str], levels: Ints, step: float):
        """A word's vector is its row of small whole numbers in `levels`, times `step`."""
        self._rows = dict(zip(words, count(1)))
        self._levels = np.pad(levels.astype(np.int8), [(1, 0), (0, 0)])
        self._step = np.float32(step)
        self.width = int(levels.shape[1])

    def __len__(self) -> int:
        return len(self._levels)

    def rows(self, words: Sequence[str]) -> Ints:
        """Case is ignored. Models see it in a word's shape."""
        found = map(self._rows.get, map(str.lower, words), repeat(0))
        return np.fromiter(found, np.intp, len(words))

    def take(self, rows: Ints) -> Floats:
        return np.asarray(self._levels.take(rows, 0) * self._step, np.float32)

    def to_bytes(self) -> bytes:
        """An `.npz` archive, whose members have checksums."""
        words = np.frombuffer("\n".join(self._rows).encode(), np.uint8)
        file = BytesIO()
        np.savez_compressed(
            file, version=FORMAT_VERSION, words=words, levels=self._levels[1:], step=self._step
        )
        return file.getvalue()


@cache
def load_vectors(name: str) -> WordVectors:
    """Saved models hold only the name, so the vectors under a released name never change."""
    bundled = files_by_name(_FOLDER, ".npz")
    if name not in bundled:
        choices = ", ".join([*bundled, "null"])
        raise HeadednessError(f"There are no vectors {name!r}. The choices are {choices}.")
    path = bundled[name]
    try:
        with np.load(path) as stored:
            check_format_version(int(stored["version"]), FORMAT_VERSION, str(path))
            words = stored["words"].tobytes().decode().split("\n")
            return WordVectors(words, stored["levels"], float(stored["step"]))
    except HeadednessError:
        raise
    except (BadZipFile, ZlibError, ValueError, KeyError, EOFError):
        raise HeadednessError("is damaged. Install spacy-headedness again.", str(path)) from None
