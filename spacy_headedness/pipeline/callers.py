"""What spaCy is doing, where it tells a pipe in no other way."""

import inspect
from collections.abc import Callable
from typing import Any


def is_inside(method: Callable[..., Any]) -> bool:
    """Whether this method is on the call stack."""
    frame = inspect.currentframe()
    while frame is not None and frame.f_code is not method.__code__:
        frame = frame.f_back
    return frame is not None
