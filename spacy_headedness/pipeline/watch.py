"""Notice that a Doc has changed, at a cost that does not grow with the Doc.

spaCy tells nobody when it retokenizes. Most retokenizing changes the Doc's length, but a
merge and a split together need not, and only a look at every token shows those. Such a
look for each look-up would make a loop over the tokens quadratic.

Retokenizing walks over every token too, and more slowly. So looks are paid for by the time
that passes between look-ups: any pause in which the Doc could have been retokenized pays
for one, and a tight loop, which has no such pause, skips most of them.
"""

from collections.abc import Callable
from time import perf_counter

from spacy.tokens import Doc

# A small part of what a merge and a split take, as `benchmarks/pipeline.py` shows.
SECONDS_PER_TOKEN = 20e-9
# Looks in reserve, for quicker changes such as setting one lemma between two look-ups.
_RESERVE = 32.0


class Watch:
    __slots__ = ("_last_asked", "_length", "_looks_paid")

    def __init__(self, doc: Doc):
        self._length = len(doc)
        self._looks_paid = _RESERVE
        self._last_asked = perf_counter()

    def has_changed(self, doc: Doc, look: Callable[[Doc], bool]) -> bool:
        """`look` goes over every token, and says whether any differs."""
        if len(doc) != self._length:
            return True
        earned = (perf_counter() - self._last_asked) / (SECONDS_PER_TOKEN * (self._length + 1))
        self._looks_paid = min(self._looks_paid + earned, _RESERVE)
        if self._looks_paid >= 1:
            if look(doc):
                return True
            self._looks_paid -= 1
        self._last_asked = perf_counter()
        return False
