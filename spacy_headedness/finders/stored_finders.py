"""The stored form of a finder: one msgpack map. Since version 2 it ends in a checksum."""

import hashlib
from typing import Any

from ..confidence.calibration import calibration_from_bytes, calibration_to_bytes
from ..errors import HeadednessError, check_format_version
from ..schemes.scheme import Scheme
from .finder import Finder
from .label_maps import LabelMap
from .rule_finder import RuleFinder

FORMAT_VERSION = 2

_CHECKSUM = "sha256"
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def finder_to_bytes(finder: Finder, *, compact: bool = False) -> bytes:
    """With `compact`, weights are rounded to half precision."""
    import srsly

    maps = [label_map.text for label_map in finder.label_maps]
    stored: dict[str, Any] = {"version": FORMAT_VERSION, "label_maps": maps}
    if finder.scheme is not None:
        stored["scheme"] = finder.scheme.text
    if finder.card is not None:
        stored["card"] = finder.card
    if finder.calibration is not None:
        stored["calibration"] = calibration_to_bytes(finder.calibration)
    if isinstance(finder, RuleFinder):
        stored["rules"] = finder.text
    else:
        stored |= finder.to_dict(compact=compact)  # type: ignore[attr-defined]
    # The last value is written last, so the checksum of all before it can take its place.
    stored[_CHECKSUM] = bytes(_CHECKSUM_BYTES)
    content = bytes(srsly.msgpack_dumps(stored))[:-_CHECKSUM_BYTES]
    return content + hashlib.sha256(content).digest()


def finder_from_bytes(data: bytes, source: str) -> Finder:
    # Imported late, so that a run with rules needs neither of these.
    import srsly

    from .learned import LearnedFinder

    try:
        stored = srsly.msgpack_loads(data)
        if stored["version"] != 1 or _CHECKSUM in stored:
            _check_integrity(data, stored["version"], source)
        finder: Finder = (
            RuleFinder(stored["rules"], source)
            if "rules" in stored
            else LearnedFinder.from_dict(stored)
        )
        finder.label_maps = tuple(LabelMap(text, source) for text in stored["label_maps"])
        finder.scheme = Scheme(stored["scheme"], source) if "scheme" in stored else None
        finder.card = stored.get("card")
        if "calibration" in stored:
            finder.calibration = calibration_from_bytes(stored["calibration"], source)
    except HeadednessError as error:
        raise HeadednessError(error.problem, error.source or source, error.line) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise _damaged(f"{type(error).__name__}: {error!s:.100}", source) from None
    return finder


def _check_integrity(data: bytes, version: object, source: str) -> None:
    if isinstance(version, int) and version > FORMAT_VERSION:
        check_format_version(version, FORMAT_VERSION, "the model")
    if hashlib.sha256(data[:-_CHECKSUM_BYTES]).digest() != data[-_CHECKSUM_BYTES:]:
        raise _damaged("the checksum that ends format version 2 does not match", source)


def _damaged(cause: str, source: str) -> HeadednessError:
    problem = f"the model is damaged ({cause}). Copy it again, or train it again."
    return HeadednessError(problem, source)
