"""Write files so that a failed run leaves what was there before."""

import gzip
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import HeadednessError


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Give a place beside `path` to write a file or folder, and move it there on success."""
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        workspace = tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent)
    except OSError as error:
        raise _unwritable(path, error.strerror) from None
    with workspace as folder:
        draft = Path(folder, "draft")
        yield draft
        if target.is_dir() and draft.is_dir():
            target.rename(Path(folder, "previous"))
        elif target.is_file():
            shutil.copymode(target, draft)
        os.replace(draft, target)


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Open a file, or standard output for None or `-`."""
    if path is None or str(path) == "-":
        try:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            # The reader has all it wants, as with `| head`. Python must not flush again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(0) from None
    elif path.is_dir():
        raise _unwritable(path, "it is a folder")
    elif path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
        with path.open("wb") as stream:
            yield stream
    else:
        opener: Any = gzip.open if path.suffix == ".gz" else open
        with staged(path) as draft, opener(draft, "wb") as stream:
            yield stream


def write_bytes(path: Path | None, data: bytes) -> None:
    with open_output(path) as stream:
        stream.write(data)


def write_text(path: Path | None, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def _unwritable(path: Path, reason: str | None) -> HeadednessError:
    return HeadednessError(f"cannot be written ({reason}). Choose another path.", str(path))
