"""Fixed word vectors inside the package, which all models that name them share."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from itertools import count, repeat
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from ..data import DATA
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

    def rows(self, words: Sequence[str]) -> Ints:
        """The row of each word as it is spelled, or else in lower case or with one capital."""
        rows = np.fromiter(map(self._rows.get, words, repeat(0)), np.intp, len(words))
        for missing in np.flatnonzero(rows == 0).tolist():
            word = words[missing]
            rows[missing] = self._rows.get(word.lower()) or self._rows.get(word.capitalize(), 0)
        return rows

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
    bundled = {path.stem: path for path in sorted(_FOLDER.glob("*.npz"))}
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
