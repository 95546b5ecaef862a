"""The ways to binarize."""

from enum import Enum


class Order(str, Enum):
    """Which siblings are joined first."""

    RIGHT_FIRST = "right-first"
    LEFT_FIRST = "left-first"
    LEFT_BRANCHING = "left"
    RIGHT_BRANCHING = "right"

    @property
    def needs_heads(self) -> bool:
        return self in (Order.RIGHT_FIRST, Order.LEFT_FIRST)
