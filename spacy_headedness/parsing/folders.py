"""The record in a parser's folder that gives its format and notices damage."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path

from ..errors import HeadednessError, check_format_version

RECORD_FILE = "format.json"
GRAPH_FILE = "network.onnx"
SAFE_WEIGHTS_FILE = "weights.safetensors"

BENEPAR_FORMAT = 1
"""A benepar model. The checksums are optional."""
EXPORTED_FORMAT = 2
"""What `export-parser` writes."""

_REMEDY = "Copy the parser's folder again."


def write_record(folder: Path, version: int, names: Iterable[str]) -> None:
    record = {"version": version, "checksums": {x: _checksum(folder / x) for x in sorted(names)}}
    (folder / RECORD_FILE).write_text(json.dumps(record, indent=2) + "\n", "utf-8")


def check_folder(folder: Path) -> int:
    """Refuse a folder whose files have changed, and return its format."""
    path = folder / RECORD_FILE
    if not path.exists():
        if (folder / GRAPH_FILE).exists() or (folder / SAFE_WEIGHTS_FILE).exists():
            raise HeadednessError(f"is missing. {_REMEDY}", str(path))
        return BENEPAR_FORMAT  # benepar's own models have no record.
    try:
        record = json.loads(path.read_bytes())
        version = record["version"]
        if version != BENEPAR_FORMAT:
            check_format_version(version, EXPORTED_FORMAT, str(folder))
        checksums = dict(record.get("checksums", {}) if version == 1 else record["checksums"])
    except HeadednessError:
        raise
    except (ValueError, KeyError, TypeError):
        raise HeadednessError(f"is damaged. {_REMEDY}", str(path)) from None
    for name, checksum in checksums.items():
        file = folder / Path(name).name
        if not file.is_file() or _checksum(file) != checksum:
            state = "damaged" if file.is_file() else "missing"
            raise HeadednessError(f"is {state}. {_REMEDY}", str(file))
    return int(version)


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
