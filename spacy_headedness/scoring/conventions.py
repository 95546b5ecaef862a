"""Where two sets of heads for the same trees follow different conventions."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from ..trees.annotated_forest import AnnotatedForest
from ..trees.forest import Forest
from .accuracy import compare_heads

_EXAMPLE_WORDS = 12


@dataclass
class Disagreements:
    """Sums over batches of bare trees, by category and by the two children chosen."""

    phrases: Counter[str] = field(default_factory=Counter)
    choices: dict[str, Counter[tuple[str, str]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    examples: dict[tuple[str, str, str], str] = field(default_factory=dict)

    def add(self, first: Forest, second: Forest) -> None:
        phrases, agrees = compare_heads(first, second)
        labels, shape, annotated = first.node_labels, first.shape, AnnotatedForest(first)
        self.phrases.update(labels[phrases].tolist())
        for phrase in phrases[~agrees].tolist():
            one, other = first.head_child[phrase], second.head_child[phrase]
            self.choices[labels[phrase]][labels[one], labels[other]] += 1
            key = labels[phrase], labels[one], labels[other]
            is_short = shape.token_end[phrase] - shape.token_start[phrase] <= _EXAMPLE_WORDS
            if key not in self.examples or (is_short and self.examples[key].endswith("…")):
                marks = {one: "[1 {}]", other: "[2 {}]"}
                text = " ".join(
                    marks.get(child, "{}").format(" ".join(annotated.words_under(child)))
                    for child in shape.children(phrase)
                )
                self.examples[key] = text if is_short else text[:70] + "…"

    def rows(self, per_category: int = 3) -> list[dict[str, Any]]:
        """List the commonest differences of each category. The most disputed one comes first."""
        return [
            {
                "category": label,
                "phrases": self.phrases[label],
                "differ": counts.total() / self.phrases[label],
                "first head": one,
                "second head": other,
                "count": count,
                "example": self.examples[label, one, other],
            }
            for label, counts in sorted(self.choices.items(), key=lambda item: -item[1].total())
            for (one, other), count in counts.most_common(per_category)
        ]
