"""The punctuation inventories that binarization uses."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

from ..data import DATA
from ..errors import HeadednessError
from .labels import unescape
from .table_files import table_rows


class Side(Enum):
    LEFT = auto()
    RIGHT = auto()
    BOTH = auto()


@dataclass(frozen=True)
class Delimiters:
    sides: dict[str, Side] = field(default_factory=dict)
    closers: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str, source: str) -> "Delimiters":
        delimiters = cls()
        for line, (kind, *escaped) in table_rows(text, source):
            marks = [unescape(mark) for mark in escaped]
            if kind == "pair" and len(marks) == 2:
                delimiters.closers.setdefault(marks[0], []).append(marks[1])
                sides = [Side.LEFT, Side.RIGHT]
            elif kind in ("left", "right") and marks:
                sides = [Side[kind.upper()]] * len(marks)
            else:
                raise HeadednessError(
                    "not a delimiter line. Write 'pair OPEN CLOSE', 'left MARK…' or 'right MARK…'.",
                    source,
                    line,
                )
            for mark, side in zip(marks, sides, strict=True):
                if delimiters.sides.setdefault(mark, side) is not side:
                    delimiters.sides[mark] = Side.BOTH
        return delimiters


@cache
def default_delimiters() -> Delimiters:
    path = DATA / "delimiters.txt"
    return Delimiters.parse(path.read_text("utf-8"), str(path))
