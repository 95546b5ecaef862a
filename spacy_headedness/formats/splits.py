"""The standard splits of the Penn treebanks, by the numbers or names of their files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import HeadednessError
from .batches import RawTree

_SPLITS = {
    "ptb": ("wsj", {"train": [(200, 2199)], "dev": [(2200, 2299)], "test": [(2300, 2399)]}),
    "ctb": ("chtb", {"train": [(1, 270), (440, 1151)], "dev": [(301, 325)], "test": [(271, 300)]}),
    "wsj-sample": ("wsj", {"train": [(1, 159)], "dev": [(160, 179)], "test": [(180, 199)]}),
}
# The words by which a file says that it holds a whole part, as in `ctb.dev` or `22.auto.clean`.
_PART_OF_WORD = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "valid": "dev",
    "test": "test",
}
_PART_OF_SECTIONS = {"02-21": "train", "22": "dev", "23": "test"}
# benepar's scripts leave other versions of each part beside the one that it trains on.
_OTHER_VERSIONS = frozenset(["withtraces", "retokenized", "ldc2015t13"])
_TREEBANK_OF_WORD = {"ptb": "wsj", "wsj": "wsj", "ctb": "chtb", "chtb": "chtb"}


@dataclass(frozen=True)
class Split:
    prefix: str
    spans: list[tuple[int, int]]
    part: str

    @classmethod
    def named(cls, name: str) -> "Split":
        treebank, _, part = name.partition(":")
        prefix, parts = _SPLITS.get(treebank, ("", {}))
        if part not in parts:
            raise HeadednessError(
                f"Unknown split {name!r}. Write TREEBANK:PART with one of {', '.join(_SPLITS)} "
                "and one of train, dev, test."
            )
        return cls(prefix, parts[part], part)

    def holds(self, name: str) -> bool | None:
        """Whether a file or sentence id is in the split. None if its name does not tell."""
        if numbers := re.findall(rf"{self.prefix}_(\d+)[^/\\]*$", name, re.IGNORECASE):
            return any(first <= int(numbers[0]) <= last for first, last in self.spans)
        part = self._whole_part(name)
        return None if part is None else part == self.part

    def refuse_copies(self, trees: Iterable[RawTree]) -> Iterator[RawTree]:
        """Pass the trees on. If a file holds the whole part, a second file would repeat some."""
        sources: list[str] = []
        for tree in trees:
            if tree[0] not in sources[-1:]:
                sources.append(tree[0])
                if len(sources) > 1 and any(map(self._whole_part, (sources[0], tree[0]))):
                    raise HeadednessError(
                        f"is of the part {self.part}, and so is {sources[0]}. Name only one of "
                        "them, or keep them in separate folders.",
                        tree[0],
                    )
            yield tree

    def _whole_part(self, path: str) -> str | None:
        """The part that the file's name says that it holds, if it is of this treebank."""
        name = re.split(r"[/\\]", path)[-1].lower()
        words = set(re.findall("[a-z]+", name))
        is_foreign = any(_TREEBANK_OF_WORD.get(word, self.prefix) != self.prefix for word in words)
        is_numbered = re.search(rf"{self.prefix}_\d", name)
        if is_foreign or is_numbered or not _OTHER_VERSIONS.isdisjoint(name.split(".")):
            return None
        parts = {_PART_OF_WORD[word] for word in words if word in _PART_OF_WORD}
        if not parts and self.prefix == "wsj" and "." in name:
            return _PART_OF_SECTIONS.get(name.partition(".")[0])
        return parts.pop() if len(parts) == 1 else None
