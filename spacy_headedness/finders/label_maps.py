"""Label maps let a finder work on a treebank with other labels (the paper's section 5)."""

import re
from dataclasses import replace

import numpy as np

from ..errors import HeadednessError
from ..trees.arrays import intern
from ..trees.forest import Forest
from ..trees.labels import WRAPPER, unify_wrapper
from ..trees.table_files import table_rows


class LabelMap:
    """Lines of `phrase FROM… -> TO` and `tag FROM… -> TO`. The first match wins."""

    def __init__(self, text: str, source: str):
        self.text = text
        self._rules: list[tuple[bool, re.Pattern[str], str]] = []
        for line, fields in table_rows(text, source):
            if len(fields) < 4 or fields[0] not in ("phrase", "tag") or fields[-2] != "->":
                problem = "not a mapping. Write 'phrase FROM… -> TO' or 'tag FROM… -> TO'."
                raise HeadednessError(problem, source, line)
            labels = map(unify_wrapper, fields[1:-2])
            pattern = "|".join(re.escape(label).replace(r"\*", ".*") for label in labels)
            self._rules.append((fields[0] == "tag", re.compile(pattern), fields[-1]))
        if not self._rules:
            raise HeadednessError("holds no mappings. Write 'tag FROM -> TO'.", source, 1)

    def get(self, label: str, *, is_tag: bool) -> str | None:
        matches = (to for tag, rule, to in self._rules if tag == is_tag and rule.fullmatch(label))
        return next(matches, WRAPPER if label == WRAPPER else None)

    def apply(self, bare: Forest) -> Forest:
        """A label that the map does not cover stays as it is."""
        labels, ids = intern(
            [self.get(x, is_tag=is_tag) or x for is_tag in (False, True) for x in bare.labels]
        )
        label = ids[np.where(bare.shape.is_leaf, len(bare.labels), 0) + bare.label]
        return replace(bare, labels=labels, label=label)
