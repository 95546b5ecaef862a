"""Read trees or dependencies from any paths, telling the formats apart."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, islice
from pathlib import Path
from typing import TypeVar

from ..errors import HeadednessError, HeadednessWarning, worded
from ..files.encodings import decode_blocks
from ..files.sources import open_sources
from ..trees.bare import has_words
from ..trees.forest import Forest
from .batches import Batch, Chunk, OnFault, RawTree, gather_chunks, stop
from .conll import ConllSentence, cut_conll, cut_malt
from .conll2012 import cut_conll2012
from .corenlp import cut_corenlp
from .cutting import cut_trees
from .detection import SAMPLE_BYTES, Format, detect_format, unreadable_format
from .offsets import spelling
from .sinica import cut_sinica
from .splits import Split

Paths = Sequence[str | Path]
_Item = TypeVar("_Item")
_NO_COMMENT = re.compile(rb"(?m)^(?!\xef\xbb\xbf#)[ \t]*[^\s#%;]")
_BRACKET_OR_LEAF = re.compile(rb"(?m)^\W{0,3}[ \t]*\(|\([A-Z]+ \S+\)")


@dataclass(frozen=True)
class ReadOptions:
    """What is not given is detected."""

    format: Format | None = None
    encoding: str | None = None
    split: Split | None = None


DETECT = ReadOptions()

_TREE_READERS: dict[Format, Callable[..., Iterator[RawTree]]] = {
    Format.BRACKETS: cut_trees,
    Format.CORENLP: cut_corenlp,
    Format.SINICA: cut_sinica,
    Format.CONLL2012: cut_conll2012,
}
_DEPENDENCY_READERS = {Format.CONLLU: cut_conll, Format.CONLLX: cut_conll, Format.MALT: cut_malt}


def read_chunks(paths: Paths, options: ReadOptions = DETECT) -> Iterator[Chunk]:
    split = options.split
    trees: Iterator[RawTree] = _read(
        paths, options, _TREE_READERS, "trees", lambda name: not split or bool(split.holds(name))
    )
    return gather_chunks(trees)


def read_batches(
    paths: Paths, options: ReadOptions = DETECT, on_fault: OnFault = stop
) -> Iterator[Batch]:
    for chunk in read_chunks(paths, options):
        batch = chunk.parse()
        batch.report(on_fault)
        yield batch


def read_forest(paths: Paths, options: ReadOptions = DETECT) -> Forest:
    """Read all trees into memory."""
    return Forest.join([batch.forest for batch in read_batches(paths, options)])


def read_in_step(
    path: str, other_path: str, options: ReadOptions = DETECT
) -> Iterator[tuple[Forest, Forest]]:
    """Read two versions of the same sentences, in batches of equal size."""
    others = (tree for chunk in read_chunks([other_path], options) for tree in chunk.sentences())
    for batch in map(Batch.without_markup, read_batches([path], options)):
        other = Chunk(1, list(islice(others, len(batch.numbers)))).parse()
        other.report(stop)
        pairs = zip(_words(batch.forest), _words(other.forest), strict=False)
        for place, (expected, found) in zip(other.places, pairs, strict=True):
            if problem := _difference(expected, found, path):
                raise HeadednessError(f"{problem} Give both files the same sentences.", *place)
        if len(other.numbers) < len(batch.numbers):
            problem = f"{other_path} has fewer trees, and ends before this one. Give both the same."
            raise HeadednessError(problem, *batch.places[len(other.numbers)])
        yield batch.forest, other.forest
    if next(others, None):
        raise HeadednessError(f"has more trees than {path}. Give both the same.", other_path)


def _words(forest: Forest) -> Iterator[list[str]]:
    is_word = forest.shape.sentences.split(has_words(forest)[forest.shape.leaves].tolist())
    return map(list, map(compress, forest.words_by_tree(), is_word))


def _difference(expected: list[str], found: list[str], path: str) -> str | None:
    """A parser may respell some words, or hide them as unknown, but not most of them."""
    if len(expected) != len(found):
        return f"this tree has {len(found)} words, and its counterpart in {path} {len(expected)}."
    pairs = zip(expected, found, strict=True)
    unlike = [(a, b) for a, b in pairs if a != b and spelling(a) != spelling(b)]
    if 2 * len(unlike) <= len(expected) or any("unk" in b.lower() for _, b in unlike):
        return None
    wanted, given = unlike[0]
    return f"this tree has {given!r}, and its counterpart in {path} {wanted!r}."


def read_sentences(
    paths: Paths, options: ReadOptions = DETECT, *, with_markup: bool = False
) -> Iterator[ConllSentence | HeadednessError]:
    """Read dependencies. A split leaves out only what is numbered for another part.

    With `with_markup`, a sentence without words stands for percolated trees of markup alone.
    """

    def wanted(name: str) -> bool:
        return options.split is None or options.split.holds(name) is not False

    for sentence in _read(paths, options, _DEPENDENCY_READERS, "dependencies", wanted):
        if isinstance(sentence, HeadednessError) or (
            (sentence.forms or with_markup) and wanted(sentence.comments.get("sent_id", ""))
        ):
            yield sentence


def _read(
    paths: Paths,
    options: ReadOptions,
    readers: dict[Format, Callable[..., Iterator[_Item]]],
    kind: str,
    wanted: Callable[[str], bool],
) -> Iterator[_Item]:
    announced: set[str] = set()
    for path in paths:
        left_out, was_read = _LeftOut(), False
        for source in open_sources([path], wanted):
            if source.is_documentation:
                if detect_format(next(source.blocks, b""), "") in readers:
                    left_out.documentation.append(source.name)
                continue
            blocks = decode_blocks(source.blocks, options.encoding, source.name, announced)
            sample = b""
            while len(sample) < SAMPLE_BYTES and (block := next(blocks, b"")):
                sample += block
            problem = unreadable_format(sample) if kind == "trees" else None
            detected = None if problem else detect_format(sample, source.name)
            if source.is_member and detected not in readers:
                if detected is None:
                    left_out.unknown.append(source.name)
                if problem and not left_out.unreadable:
                    left_out.unreadable = HeadednessError(problem, source.name, 1)
                continue
            was_read = True
            if not _has_content(sample):
                warnings.warn(f"{source.name} is empty.", HeadednessWarning, stacklevel=2)
                continue
            if problem and options.format is None:
                raise HeadednessError(problem, source.name, 1)
            found = options.format if options.format in readers else detected
            found = found or _last_resort(sample, list(readers))
            items = readers[found](chain([sample], blocks), source.name) if found in readers else ()
            is_empty = True
            for item in items:
                is_empty = False
                yield item
            if is_empty and not source.is_member:
                raise _wrong_kind(source.name, kind, detected, list(readers))
        if not was_read and left_out.unreadable:
            raise left_out.unreadable
        left_out.warn(str(path), kind, was_read=was_read)
        if not was_read:
            where = " in this split, which goes by file names" if options.split else ""
            raise HeadednessError(f"holds no {kind}{where}. Check the path.", str(path))


@dataclass
class _LeftOut:
    """The files of a folder or archive that the user may have wanted read."""

    unknown: list[str] = field(default_factory=list)
    documentation: list[str] = field(default_factory=list)
    unreadable: HeadednessError | None = None

    def warn(self, path: str, kind: str, *, was_read: bool) -> None:
        messages = [str(self.unreadable)] if self.unreadable else []
        if self.unknown and was_read:
            messages.append(
                f"Passed over {len(self.unknown)} file(s) in {path} with no {kind}, "
                f"such as {self.unknown[0]}."
            )
        if self.documentation:
            names = ", ".join(self.documentation[:5]) + ", …" * (len(self.documentation) > 5)
            messages.append(
                f"Left out {len(self.documentation)} file(s) with {kind} as documentation: "
                f"{names}. Name such a file to have it read."
            )
        for message in messages:
            warnings.warn(message, HeadednessWarning, stacklevel=2)


def _has_content(sample: bytes) -> bool:
    return len(sample) >= SAMPLE_BYTES or bool(sample.replace(b"\xef\xbb\xbf", b"").strip())


def _last_resort(sample: bytes, formats: list[Format]) -> Format | None:
    """A reader that may say more about the file than that it is of the wrong kind."""
    if b"\0" in sample:
        return None
    if not _NO_COMMENT.search(sample, 0, SAMPLE_BYTES):  # Detection saw only comments.
        return formats[0]
    return Format.BRACKETS if _BRACKET_OR_LEAF.search(sample) else None


def _wrong_kind(
    source: str, kind: str, detected: Format | None, formats: list[Format]
) -> HeadednessError:
    looks = f" It looks like {detected.value}." if detected and detected not in formats else ""
    names = ", ".join(found.value for found in formats)
    problem = f"found no {kind} in this file.{looks} Give a file in one of these formats: {names}."
    if detected in _DEPENDENCY_READERS and kind == "trees":
        problem += worded(python="", command=" Gold dependencies go after --deps.")
    return HeadednessError(problem, source, 1)
