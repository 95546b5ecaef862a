"""Guess the spaces between the words of a tree, which keeps none."""

import itertools
import re
from collections.abc import Sequence

_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]}”’»…]+|''|n['’]t|['’](?:s|m|d|ll|re|ve)?|-", re.IGNORECASE)
_CLINGS_RIGHT = re.compile(r"[(\[{“‘«$]|``?|-|\w+['’]")
_UNSPACED_SCRIPT = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def guess_spaces(words: Sequence[str]) -> list[bool]:
    """Say for each word whether a space follows it within its sentence.

    >>> guess_spaces(["It", "is", "n't", "(", "yet", ")", "."])
    [True, False, True, False, False, False, False]
    """
    spaces = [
        not (
            _CLINGS_RIGHT.fullmatch(word)
            or _CLINGS_LEFT.fullmatch(following)
            or (_UNSPACED_SCRIPT.match(word[-1]) and _UNSPACED_SCRIPT.match(following))
        )
        for word, following in itertools.pairwise(words)
    ]
    return [*spaces, False][: len(words)]
