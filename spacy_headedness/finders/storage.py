"""The stored form of a finder."""

from typing import Any

from ..errors import HeadednessError, check_format_version
from .base import Finder
from .label_maps import LabelMap
from .rules import RuleFinder

FORMAT_VERSION = 1


def finder_to_bytes(finder: Finder, *, compact: bool = False) -> bytes:
    import srsly

    maps = [label_map.text for label_map in finder.label_maps]
    stored: dict[str, Any] = {"version": FORMAT_VERSION, "label_maps": maps}
    if isinstance(finder, RuleFinder):
        stored["rules"] = finder.text
    else:
        stored |= finder.to_dict(compact=compact)  # type: ignore[attr-defined]
    return bytes(srsly.msgpack_dumps(stored))


def finder_from_bytes(data: bytes, source: str) -> Finder:
    # Imported late, so that a run with rules needs neither of these.
    import srsly

    from .learned import LearnedFinder

    try:
        stored = srsly.msgpack_loads(data)
        check_format_version(stored["version"], FORMAT_VERSION, source)
        finder: Finder = (
            RuleFinder(stored["rules"], source)
            if "rules" in stored
            else LearnedFinder.from_dict(stored)
        )
        finder.label_maps = tuple(LabelMap(text, source) for text in stored["label_maps"])
    except HeadednessError:
        raise
    except (ValueError, KeyError, TypeError, IndexError, AttributeError) as error:
        problem = f"the model is damaged ({error!r:.80}). Copy it again, or train it again."
        raise HeadednessError(problem, source) from None
    return finder
