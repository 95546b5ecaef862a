"""Turn the bytes of a file into text. No other module knows how a file was saved.

A byte that does not fit the encoding becomes a lone surrogate. Each reader asks
`decoding_fault` about one sentence at a time, so such a byte costs only its own sentence.
"""

import codecs
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ..errors import HeadednessError, HeadednessWarning, option

MAX_LINE_LENGTH = 64 << 20
SAMPLE_LENGTH = 1 << 16
FILE_MARKS = "\ufeff\x1a"
"""What is no part of the text: the byte order mark, and the ^Z with which DOS ends a file.
Joined files have these in their middle too."""

# What treebanks are saved in. Among all the encodings it knows, chardet errs far more often.
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("gb18030", "big5", "euc-kr", "euc-jp", "cp932", "cp1252"),
)
# chardet's sample is short, so that a stray byte further on does not change its choice.
_SAMPLE_BYTES, _CONTEXT_BYTES = 2048, 64
_NOT_ASCII = re.compile(rb"[^\x01-\x7f]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE = re.compile(r"(?!\Z)[^\r\n]*\r?\n?")
_PADDING = FILE_MARKS + " \t\r\n"


def _escape_bytes(error: UnicodeError) -> tuple[str, int]:
    """Do as Python's `surrogateescape`, which would give up on UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC80 | x) for x in error.object[error.start : error.end]), error.end


codecs.register_error(__name__, _escape_bytes)


@dataclass
class TextFile:
    """A decoded file. It comes in pieces of any size, and can be read once."""

    name: str
    as_saved: Iterator[str]
    """The pieces, with their byte order mark and their own line ends."""
    sample: str
    """The beginning of the text, by which to tell its format."""

    def pieces(self) -> Iterator[str]:
        """Yield the text without its byte order mark, and with `\\n` for every line end."""
        leftover = "\ufeff"
        for saved in self.as_saved:
            piece = saved.removeprefix(leftover)
            leftover = "\n" if saved.endswith("\r") else ""
            yield _plain_line_ends(piece)


@dataclass
class Decoder:
    """Decodes the files of one run, and warns once of each encoding that it had to guess."""

    encoding: str | None = None
    _guessed: set[str] = field(default_factory=set)

    def open(self, blocks: Iterable[bytes], name: str) -> TextFile:
        pieces, start = filter(None, self._decode(iter(blocks), name)), ""
        while len(start) < SAMPLE_LENGTH and (piece := next(pieces, "")):
            start += piece
        sample = _plain_line_ends(start[:SAMPLE_LENGTH]).replace("\ufeff", "")
        return TextFile(name, chain([start], pieces), sample)

    def _decode(self, blocks: Iterator[bytes], name: str) -> Iterator[str]:
        encoding = self.encoding
        while encoding is None and (block := next(blocks, b"")):
            if block.isascii() and b"\0" not in block:  # This reads the same in all of them.
                yield block.decode()
            else:
                block += next(blocks, b"")
                blocks, encoding = chain([block], blocks), self._guess(block, name)
        try:
            "".encode(encoding := encoding or "utf-8")  # This also refuses codecs such as hex.
            yield from codecs.iterdecode(blocks, encoding, __name__)
        except LookupError:
            raise HeadednessError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from None
        except UnicodeError as error:
            problem = f"is not {encoding} ({error}). Check {option('encoding')}."
            raise HeadednessError(problem, name) from None

    def _guess(self, block: bytes, name: str) -> str:
        import chardet  # Most treebanks are ASCII, and never pay for its import.

        first = next(_NOT_ASCII.finditer(block)).start()
        found = chardet.detect(
            block[max(first - _CONTEXT_BYTES, 0) :],
            max_bytes=_SAMPLE_BYTES,
            include_encodings=_CANDIDATES,
            prefer_superset=True,
            no_match_encoding="utf-8",
        )
        # Plain UTF-8 keeps the byte order mark, for a file that is written back.
        guess = (found["encoding"] or "utf-8").lower().removesuffix("-sig")
        if not guess.startswith("utf") and guess not in self._guessed:
            self._guessed.add(guess)
            message = (
                f"{name} is not Unicode, and is read as {guess}. If that is wrong, "
                f"name its encoding with {option('encoding')}, or save it as UTF-8."
            )
            warnings.warn(message, HeadednessWarning, stacklevel=2)
        return guess


def read_text(path: Path) -> str:
    """Read a small file, such as a rule table, in whatever way it was saved."""
    try:
        text = "".join(Decoder().open([path.read_bytes()], str(path)).pieces())
    except OSError as error:
        raise HeadednessError(f"{error.strerror}. Check the path.", str(path)) from None
    if fault := decoding_fault(text, str(path), remedy="Save the file as UTF-8."):
        raise fault
    return replace_file_marks(text, "")


def decoding_fault(
    text: str, source: str | None = None, first_line: int = 1, remedy: str | None = None
) -> HeadednessError | None:
    """Give the error for the first byte of this text that could not be decoded, if any."""
    if text.isascii() or not (found := _SURROGATE.search(text)):
        return None
    remedy = remedy or (
        f"Save the file as UTF-8, or name its encoding, as in {option('encoding', 'cp1252')}."
    )
    line = first_line + text.count("\n", 0, found.start())
    return HeadednessError(f"bytes that cannot be decoded. {remedy}", source, line)


def without_surrogates(text: str) -> str:
    """Put U+FFFD for a bad byte, and for the half of a character that JSON may hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def encode_as_saved(text: str) -> bytes:
    """Give UTF-8, in which the bytes that could not be decoded are as they came."""
    return text.encode(errors="surrogateescape")


def replace_file_marks(text: str, replacement: str) -> str:
    for mark in FILE_MARKS:
        text = text.replace(mark, replacement)
    return text


def whole_lines(pieces: Iterable[str], source: str) -> Iterator[str]:
    """Yield each line with its line end, of whichever kind."""
    begun: list[str] = []
    count = 0
    for piece in pieces:
        begun.append(piece)
        if "\n" in piece or "\r" in piece:
            *lines, last = _LINE.findall("".join(begun))  # A last `\r` may be half of its end.
            begun, count = [last], count + len(lines)
            yield from lines
        if sum(map(len, begun)) > MAX_LINE_LENGTH:
            problem = f"a line of over {MAX_LINE_LENGTH >> 20} MB. Is this the right file?"
            raise HeadednessError(problem, source, count + 1)
    yield from _LINE.findall("".join(begun))


def split_lines(pieces: Iterable[str], source: str) -> Iterator[tuple[int, str]]:
    """Yield each line after its number, without the blanks around it."""
    return enumerate(map(strip_line, whole_lines(pieces, source)), 1)


def strip_line(line: str) -> str:
    return line.strip(_PADDING)


def _plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
