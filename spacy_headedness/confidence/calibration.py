"""The weights that turn features into probabilities, and the file that holds them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import HeadednessError, check_format_version
from ..trees.arrays import Floats

FORMAT_VERSION = 1
"""Docs hold weights too, so other features also call for a new version of their records."""
CALIBRATION_FILE = "confidence.json"
LEAST = 1e-4
"""No probability comes nearer than this to 0 or to 1."""

Weights = Sequence[float]
"""A bias, and then one weight for each feature."""
Calibration = Mapping[str, Weights]
"""A parser has weights for `phrases`, and a finder for `arcs`, `anchors` and `clauses`."""


def probability(weights: Weights, features: Sequence[Any]) -> Floats:
    """Take features that are all numbers, or all arrays with a value for each answer."""
    odds = weights[0] + np.dot(weights[1:], np.array(features, np.float64))
    return np.asarray(LEAST + (1 - 2 * LEAST) * (1 + np.tanh(odds / 2)) / 2, np.float32)


def log_doubt(doubt: Any) -> Any:
    """Put doubts on a scale where 0.001 is as far from 0.01 as that is from 0.1."""
    return np.log(doubt + LEAST)


def shown(value: Any) -> float | None:
    """A probability as users get it. NaN stands for none."""
    return None if np.isnan(value) else round(float(value), 4)


def calibration_to_bytes(calibration: Calibration) -> bytes:
    lines = {"version": FORMAT_VERSION, **calibration}
    return json.dumps(lines).replace(', "', ',\n "').encode() + b"\n"


def calibration_from_bytes(data: bytes, source: str) -> Calibration:
    try:
        stored = dict(json.loads(data))
        check_format_version(stored.pop("version"), FORMAT_VERSION, source)
        return {kind: tuple(map(float, weights)) for kind, weights in stored.items()}
    except HeadednessError:
        raise
    except (ValueError, KeyError, TypeError):
        raise HeadednessError("is damaged. Copy the model again.", source) from None
