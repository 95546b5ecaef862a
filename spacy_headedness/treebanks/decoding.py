"""Bytes as they were saved, turned into UTF-8 with plain line ends."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ..errors import HeadednessError

MAX_SENTENCE_BYTES = 64 << 20
UNDECODABLE = (
    "bytes that cannot be decoded. Save the file as UTF-8, "
    "or name its encoding, as in --encoding cp1252, gb18030 or big5."
)

_BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_CHINESE = re.compile(
    "(?<![A-Za-z])[\\u00b7\\u2010-\\u303f\\u3400-\\u9fff\\uff00-\\uffef](?![A-Za-z])"
)
_BANNER = re.compile(rb"[-=*_~+/%]{3}(?:[^\t]*[-=*_~+/%]{2}|[-=*_~+/%])?")
_HIGH_BYTES = bytes(range(128, 256))
# What fails to decode stays invalid as UTF-8, so that only its own sentence is refused.
_KEEP_INVALID = "spacy_headedness.keep_invalid"
codecs.register_error(_KEEP_INVALID, lambda error: ("\udcff", error.end))


def decode_blocks(blocks: Iterable[bytes], encoding: str | None = None) -> Iterator[bytes]:
    """Yield UTF-8 with `\\n` line ends. Invalid bytes pass, for the readers to place."""
    follows_return = False
    for raw in _to_utf8(iter(blocks), encoding):
        block = raw.removeprefix(b"\n") if follows_return else raw
        follows_return = raw.endswith(b"\r")
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if block:
            yield block


def split_lines(blocks: Iterable[bytes], source: str) -> Iterator[tuple[int, bytes]]:
    """Yield each line with its number, and a blank line at the end."""
    rest, number = b"", 1
    for block in chain(blocks, [b"\n\n"]):
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            # Joined files have a byte-order mark where each began; DOS ends one with ^Z.
            yield number, line.removeprefix(codecs.BOM_UTF8).strip(b" \t\x1a")
            number += 1
        if len(rest) > MAX_SENTENCE_BYTES:
            raise HeadednessError("a line of over 64 MB. Is this the right file?", source, number)


def split_rows(blocks: Iterable[bytes], source: str) -> Iterator[tuple[int, bytes]]:
    """The lines of a format with columns, where a banner counts as a blank line."""
    for number, line in split_lines(blocks, source):
        yield number, b"" if _BANNER.fullmatch(line) else line


def read_text(path: Path) -> str:
    """Read a small file, such as a rule table, in whatever way it was saved."""
    try:
        data = b"".join(decode_blocks([path.read_bytes()]))
    except OSError as error:
        raise HeadednessError(f"{error.strerror}. Check the path.", str(path)) from None
    try:
        return data.decode().replace("\ufeff", "").replace("\x1a", "")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = "bytes that cannot be decoded. Save the file as UTF-8."
        raise HeadednessError(problem, str(path), line) from None


def _to_utf8(blocks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    block = next(blocks, b"")
    encoding = _wide_encoding(block) or encoding
    if encoding is None:
        # Nothing can be decided, and nothing needs to be, until a byte is not ASCII.
        while block and block.isascii():
            yield block
            block = next(blocks, b"")
        block += next(blocks, b"")
        encoding = "gb18030" if _is_legacy_chinese(block) else "utf-8"
    try:
        "".encode(encoding)
        decoder = codecs.getincrementaldecoder(encoding)(_KEEP_INVALID)
    except LookupError:
        raise HeadednessError(f"Unknown encoding {encoding!r}. Try utf-8 or cp1252.") from None
    if codecs.lookup(encoding).name == "utf-8":
        yield from chain([block], blocks)
        return
    try:
        for raw in chain([block], blocks):
            yield decoder.decode(raw).encode(errors="surrogateescape")
        yield decoder.decode(b"", final=True).encode(errors="surrogateescape")
    except UnicodeError as error:
        raise HeadednessError(f"The input is not {encoding} ({error}). Check --encoding.") from None


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    sample = start[:400]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_legacy_chinese(block: bytes) -> bool:
    """Most Latin, Cyrillic, Big5 and Korean text is valid GB18030 too, so that is not enough."""
    sample = block.rpartition(b"\n")[0] if len(block) > 1 << 16 else block
    high = len(sample) - len(sample.translate(None, _HIGH_BYTES))
    not_utf8 = len(sample) - len(sample.decode(errors="ignore").encode())
    if not_utf8 <= 0.2 * high:
        return False
    text = sample.decode("gb18030", errors="replace")
    found = _CHINESE.findall(text)
    if len(found) <= 0.9 * (len(text) - len(text.encode("ascii", "ignore"))):
        return False
    # The rows of GB2312 up to A3 hold marks, and B0 to D7 the common characters by pinyin.
    rows = "".join(found).encode("gb2312", errors="ignore")[::2]
    common = sum(row <= 0xA3 or 0xB0 <= row <= 0xD7 for row in rows)
    # Korean syllables end at row C8, where pinyin has only reached R.
    is_korean = len(rows) >= 30 and sum(row > 0xC8 for row in rows) < 0.05 * len(rows)
    return common > 0.55 * len(found) and not is_korean
