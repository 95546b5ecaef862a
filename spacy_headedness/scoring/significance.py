"""A paired randomization test over sentences."""

from collections.abc import Callable

import numpy as np

from ..trees.arrays import Floats, Ints

_ROUNDS, _ROUNDS_AT_ONCE = 10_000, 100


def paired_p_value(these: Ints, those: Ints, metric: Callable[[Ints], Floats]) -> float:
    """Measure how often swapping two systems' sentences at random gives as large a difference.

    Each system has one row of counts a sentence, and `metric` maps summed rows to a
    score. The test is two-sided, and seeded.
    """
    random = np.random.default_rng(0)
    total, other_total = these.sum(0), those.sum(0)
    observed = abs(metric(total) - metric(other_total))
    changes = (those - these)[(those != these).any(1)].astype(float)
    as_large = 0
    for _ in range(_ROUNDS // _ROUNDS_AT_ONCE):
        shift = random.integers(2, size=(_ROUNDS_AT_ONCE, len(changes))) @ changes
        differences = abs(metric(total + shift) - metric(other_total - shift))
        as_large += int((differences >= observed - 1e-12).sum())
    return (as_large + 1) / (_ROUNDS + 1)


def ratio_of_totals(totals: Ints) -> Floats:
    """Give the accuracy, where each row counts the right answers and then all of them."""
    return np.asarray(totals[..., 0] / np.maximum(totals[..., 1], 1))
