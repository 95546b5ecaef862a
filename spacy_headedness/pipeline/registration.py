"""Register our extensions when a stored Doc with trees is read, so that it needs no import.

srsly imports this module in every program that reads msgpack, so it must stay light.
Pickled Docs name `decode_record`, so it must stay here.
"""

import sys
from collections.abc import Callable
from typing import Any

_RECORD_FIELDS = frozenset(["version", "tokens", "checksum", "tree", "skipped"])


def decode_record(found: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    """srsly calls this on each dict that it reads, such as those of a DocBin's user data."""
    if isinstance(found, dict) and found.keys() >= _RECORD_FIELDS and "spacy" in sys.modules:
        from .doc.attaching import load_record

        return load_record(found)
    return found if chain is None else chain(found)
