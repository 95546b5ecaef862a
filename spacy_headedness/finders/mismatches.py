"""Notice when trees have labels or head marks that are foreign to a finder."""

import re
import warnings
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..errors import HeadednessWarning, option, worded
from ..trees.forest import Forest
from ..trees.labels import PLACEHOLDER_TAGS, WRAPPER
from .label_maps import LabelMap

HAN = re.compile("[\u3400-\u9fff]")
_FOREIGN_LETTER = re.compile(r"[^\W\d_a-z]")
# Greek, Cyrillic, Arabic and the scripts of Asia. One letter alone may be a symbol, as in "α = β".
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u1f00-\u1fff\u3040-\ud7af]{2}")
# English encyclopedias spell out how a name sounds.
_PHONETIC_LETTER = re.compile("[\u0250-\u02ff]")
_KANA = re.compile("[\u3040-\u30ff]")
# Labels of the Chinese Treebank that the English and French ones do not have.
CTB_LABELS = frozenset(["VV", "VA", "VC", "VE", "NR", "NT", "AD", "DEG", "DEC", "DNP", "LCP"])
# Below this belief in a marked head, a finder is not in doubt but of another convention.
_RULED_OUT = 0.02
# Up to two words such as "café" and "naïve" say nothing of the language.
_FEW_WORDS = 6


class _LabelReader(Protocol):
    """What the warnings need to know of a finder."""

    label_maps: tuple[LabelMap, ...]

    @property
    def known_labels(self) -> Container[str] | None: ...


@dataclass
class Mismatches:
    """Counts from which warnings follow. Those of several batches add up with `+=`."""

    labels: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """How often each category occurs, and whether as a tag."""
    letters: int = 0
    """The characters of each batch's distinct words."""
    chinese_letters: int = 0
    words: int = 0
    """Each batch's distinct words."""
    other_words: int = 0
    """Those in any script but the Latin one."""
    small_words: int = 0
    """Each batch's distinct words in lower case, which are no names."""
    foreign_words: int = 0
    """Those with a letter that English does not have."""
    marks: int = 0
    """The branching phrases that came with a head."""
    disputed_marks: int = 0
    """Those where the finder rules that head out."""

    def __iadd__(self, other: "Mismatches") -> "Mismatches":
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)
        return self

    def add_labels(self, bare: Forest) -> None:
        counts = np.bincount(2 * bare.label + bare.shape.is_leaf)
        for key in np.flatnonzero(counts).tolist():
            if (label := bare.labels[key // 2]) != WRAPPER:
                self.labels[label, bool(key % 2)] += int(counts[key])
        text = "".join(bare.words)
        self.letters += len(text)
        self.words += len(bare.words)
        self.small_words += sum(map(str.islower, bare.words))
        if not text.isascii():
            self.other_words += sum(1 for word in bare.words if _OTHER_SCRIPT.search(word))
            small = (x for x in bare.words if not x.isascii() and x.islower())
            foreign = (x for x in small if not _PHONETIC_LETTER.search(x))
            self.foreign_words += sum(1 for word in foreign if _FOREIGN_LETTER.search(word))
        if not text.isascii() and not _KANA.search(text):
            self.chinese_letters += len(HAN.findall(text))

    def add_marks(self, marked: Forest, headed: Forest) -> None:
        """Take bare trees as they came, and the same with the finder's beliefs."""
        children = marked.shape.branching.children
        beliefs = headed.probability[children[marked.is_head[children]]]
        self.marks += len(beliefs)
        self.disputed_marks += int((beliefs < _RULED_OUT).sum())

    def uncovered_labels(self, finder: _LabelReader) -> list[str]:
        """The labels that the finder's first label map lacks, the most frequent first."""
        lacking = (
            label
            for label_map in finder.label_maps[:1]
            for (label, is_tag), _ in self.labels.most_common()
            if not label_map.get(label, is_tag=is_tag)
        )
        return list(dict.fromkeys(lacking))

    def warnings(self, finder: _LabelReader) -> dict[str, str]:
        """Each warning that is due, under a name for its kind."""
        found = {
            "map": self._map_warning(finder),
            "labels": self._tag_warning()
            or self._chinese_warning(finder)
            or self._label_warning(finder)
            or self._language_warning(finder),
            "marks": self._mark_warning(),
        }
        return {kind: message for kind, message in found.items() if message}

    def warn(self, finder: _LabelReader, given: set[str]) -> None:
        """Issue the warnings whose kind is not among those `given`, and add them there."""
        for kind, message in self.warnings(finder).items():
            if kind not in given:
                given.add(kind)
                warnings.warn(message, HeadednessWarning, stacklevel=3)

    def _map_warning(self, finder: _LabelReader) -> str | None:
        if uncovered := self.uncovered_labels(finder):
            return f"The label map does not cover {_some(uncovered)}. Add lines for them."
        return None

    def _tag_warning(self) -> str | None:
        tags = Counter({label: count for (label, is_tag), count in self.labels.items() if is_tag})
        if not tags or not PLACEHOLDER_TAGS.issuperset(tags):
            return None
        return (
            f"The trees have only placeholders for tags ({_some(list(tags))}), and heads depend "
            "on tags. Give the parser tagged words, or put a tagger before constituent_heads."
        )

    def _chinese_warning(self, finder: _LabelReader) -> str | None:
        if not _is_for_english(finder):
            return None
        of_ctb = sum(count for (label, _), count in self.labels.items() if label in CTB_LABELS)
        if 2 * self.chinese_letters <= self.letters and 8 * of_ctb <= self.labels.total():
            return None
        return (
            "These trees look Chinese, and the finder is for English, so its heads will be poor. "
            f"For the labels of the Chinese Treebank, use {option('finder', 'zh_sd')} or the "
            f"rules ctb. For other labels, add a label map ({option('label_map')}). "
            "Chinese text needs a segmenter, and a parser such as benepar_zh2."
        )

    def _language_warning(self, finder: _LabelReader) -> str | None:
        """Many treebanks have Penn's phrases, so that only their tags or words give them away."""
        if not _is_for_english(finder):
            return None
        known = finder.known_labels or ()
        tags = Counter({label: count for (label, is_tag), count in self.labels.items() if is_tag})
        has_other_tags = 2 * sum(n for tag, n in tags.items() if tag not in known) > tags.total()
        has_foreign_words = 3 * self.foreign_words > max(self.small_words, _FEW_WORDS)
        has_other_script = self.other_words > max(self.words / 2, 1)
        if not (has_other_tags or has_foreign_words or has_other_script):
            return None
        return (
            "These trees do not look English, and the finder is for English, so its heads will be "
            f"poor. Choose a finder for their language ({option('finder')}), or train one."
        )

    def _label_warning(self, finder: _LabelReader) -> str | None:
        if (known := finder.known_labels) is None:
            return None
        seen: Counter[str] = Counter()
        for (label, is_tag), count in self.labels.items():
            for label_map in finder.label_maps:
                label = label_map.get(label, is_tag=is_tag) or label
            seen[label] += count
        unknown = Counter({label: count for label, count in seen.items() if label not in known})
        if 2 * len(unknown) <= len(seen) and 2 * unknown.total() <= seen.total():
            return None
        remedy = (
            "Check that the label map leads to this finder's labels, or leave it out."
            if finder.label_maps
            else "Choose a finder for this treebank, give a label map such as "
            f"{option('label_map', 'ftb-to-ptb')}, or train a finder on these trees."
        )
        names = _some([label for label, _ in unknown.most_common()])
        return f"Most labels are unknown to the finder: {names}. Its heads will be poor. {remedy}"

    def _mark_warning(self) -> str | None:
        """Gold marks are ruled out in a phrase of a hundred, and foreign ones in a quarter."""
        if self.disputed_marks <= 0.05 * self.marks:
            return None
        remedy = worded(
            python="Let the finder replace the marks: set overwrite=True.",
            command="Let the finder replace the marks with --finder, or keep them with "
            "'convert --method percolate'.",
        )
        return (
            f"{self.disputed_marks:,} of {self.marks:,} head marks follow another convention than "
            f"the finder's, so its relations will be poor there. {remedy}"
        )


def _is_for_english(finder: _LabelReader) -> bool:
    known = finder.known_labels
    return not finder.label_maps and known is not None and "VBD" in known and "VV" not in known


def _some(labels: list[str], most: int = 12) -> str:
    return ", ".join(labels[:most]) + (f" and {len(labels) - most} more" if labels[most:] else "")
