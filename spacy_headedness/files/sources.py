"""Files, folders, archives and standard input, as one stream of named sources."""

import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO

from ..errors import HeadednessError

STANDARD_INPUT = "-"

_BLOCK_BYTES = 1 << 18
_HIDDEN = re.compile(r"(^|/)(\.[^/.][^/]*|__MACOSX)(/|$)")
# What releases ship beside their trees. Some of it repeats them: `.prd` files have
# the same trees without tags, and `.onf` files those of `.parse`.
_OTHER_LAYERS = re.compile(r"(\.(prd|pos|raw|seg|onf|bak)|_skel|~)$", re.IGNORECASE)
_DOCUMENTATION = re.compile(
    r"(^|/)(docs?|(readme|licen[cs]e)([.\d][^/]*)?)(/|$)|\.(md|html?|pdf|dtd|log|py)$",
    re.IGNORECASE,
)
_DATA_SUFFIX = re.compile(
    r"\.(mrg|ptb|trees?|parse|psd|fid|conll[ux]?|dp|\w+_conll)(\.gz)?$", re.IGNORECASE
)


@dataclass(frozen=True)
class Source:
    name: str
    blocks: Iterator[bytes]
    is_member: bool
    """Whether it was found in a folder or archive, rather than named by the user."""
    is_documentation: bool = False
    """Whether it is a member with a name like README. Any trees in it may be mere examples."""


def open_sources(
    paths: Iterable[str | Path],
    wanted: Callable[[str], bool] = lambda name: True,
    *,
    all_files: bool = False,
) -> Iterator[Source]:
    """Open one file after another. Each must be read before the next is asked for.

    Folders and archives are taken for treebanks: their other layers are left out, and their
    documentation is marked. With `all_files`, only hidden files are left out.
    """
    for path in map(Path, paths):
        try:
            if str(path) == STANDARD_INPUT:
                yield from _unpack("<stdin>", sys.stdin.buffer, wanted, all_files, is_member=False)
                continue
            is_folder = path.is_dir()
            for file, is_documentation in _files_at(path, all_files):
                with file.open("rb") as stream:
                    if is_documentation:
                        yield from _documentation(str(file), stream, wanted)
                    else:
                        yield from _unpack(
                            str(file), stream, wanted, all_files, is_member=is_folder
                        )
        except OSError as error:
            place = str(error.filename or path)
            raise HeadednessError(f"{error.strerror}. Check the path.", place) from None


def is_among(file: Path, paths: Iterable[str | Path], *, all_files: bool = False) -> bool:
    """Whether reading these paths would open this file."""
    paths = list(paths)
    if STANDARD_INPUT in paths and file.is_file():
        with suppress(OSError):  # Standard input may be closed.
            if os.path.samestat(os.fstat(0), file.stat()):
                return True
    found = (
        other
        for path in map(Path, paths)
        for other, is_documentation in _files_at(path, all_files)
        if not is_documentation
    )
    return file.is_file() and any(x.exists() and x.samefile(file) for x in found)


def _files_at(path: Path, all_files: bool) -> list[tuple[Path, bool]]:
    """List each file, and whether it is documentation. A linked folder is visited once."""
    if not path.is_dir():
        return [(path, False)]
    names, seen = [], set()
    for parent, folders, files in os.walk(path, onerror=_fail, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        names += [Path(parent, name).relative_to(path).as_posix() for name in files]
    marked = [(x, _is_documentation(x) and not all_files) for x in _data_files(names, all_files)]
    # A dead link among the documentation is no reason to stop.
    return [
        (path / name, is_doc) for name, is_doc in marked if not is_doc or (path / name).is_file()
    ]


def _is_documentation(name: str) -> bool:
    return bool(_DOCUMENTATION.search(name)) and not _DATA_SUFFIX.search(name)


def _documentation(name: str, stream: IO[bytes], wanted: Callable[[str], bool]) -> Iterator[Source]:
    if wanted(name):
        yield Source(name, _read_blocks(name, stream.read), is_member=True, is_documentation=True)


def _fail(error: OSError) -> None:
    raise error


def _data_files(names: Iterable[str], all_files: bool) -> list[str]:
    def natural_order(name: str) -> list[list[str]]:
        parts = (re.split(r"(\d+)", part) for part in PurePath(name).parts)
        return [[piece.zfill(12) if piece.isdecimal() else piece for piece in p] for p in parts]

    data = {name for name in names if not _HIDDEN.search(name)}
    if not all_files:
        data = {name for name in data if not _OTHER_LAYERS.search(name)}
    # CoNLL-2012 ships a parser's trees for the same sentences beside the gold ones.
    data -= {name.replace("_gold_conll", "_auto_conll") for name in data if "_gold_conll" in name}
    return sorted(sorted(data), key=natural_order)


def _unpack(
    name: str, stream: IO[bytes], wanted: Callable[[str], bool], all_files: bool, *, is_member: bool
) -> Iterator[Source]:
    magic = stream.peek(4)[:4]  # type: ignore[attr-defined]
    if magic != b"PK\x03\x04":
        unzipped = gzip.GzipFile(fileobj=stream) if magic.startswith(b"\x1f\x8b") else stream
        if wanted(name):
            yield Source(name, _read_blocks(name, unzipped.read), is_member)
        return
    try:
        with zipfile.ZipFile(stream if stream.seekable() else io.BytesIO(stream.read())) as archive:
            files = (member for member in archive.namelist() if not member.endswith("/"))
            for member in _data_files(files, all_files):
                with archive.open(member) as inner:
                    place = f"{name}/{member}"
                    if _is_documentation(member) and not all_files:
                        yield from _documentation(place, inner, wanted)
                    else:
                        yield from _unpack(place, inner, wanted, all_files, is_member=True)
    except (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error) as error:
        raise _damaged(name, error) from None


def _read_blocks(name: str, read: Callable[[int], bytes]) -> Iterator[bytes]:
    try:
        while block := read(_BLOCK_BYTES):
            yield block
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> HeadednessError:
    return HeadednessError(f"cannot be read ({error}). Unpack it, or fetch it again.", name)
