"""The learning rate of the shipped configs."""

from collections.abc import Iterable
from itertools import repeat

from thinc.api import warmup_linear


def create_warmup_linear(
    initial_rate: float, warmup_steps: int, total_steps: int | str
) -> Iterable[float]:
    """Thinc's schedule, for `total_steps = ${training.max_steps}`.

    Only `spacy train` fills that in. `debug data`, `nlp.initialize` and `nlp.resume_training`
    pass it on as text, which Thinc refuses. They get the schedule's mean rate throughout.
    """
    if isinstance(total_steps, str):
        return repeat(initial_rate / 2)
    return warmup_linear(initial_rate, warmup_steps, total_steps)
