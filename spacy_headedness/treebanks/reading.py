"""Read trees or dependencies from any paths, telling the formats apart."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice
from pathlib import Path
from typing import TypeVar

from ..errors import HeadednessError, HeadednessWarning, worded
from ..trees.bare import has_words
from ..trees.forest import Forest
from .batches import Batch, Chunk, OnFault, RawTree, gather_chunks, stop
from .characters import spelling
from .conll import CONLL_ROW, MALT_ROW, Sentence, cut_conll, cut_malt
from .conll2012 import CONLL2012_ROW, cut_conll2012
from .cutting import cut_trees
from .decoding import decode_blocks
from .formats import Format
from .sinica import SINICA_LINE, cut_sinica
from .sources import open_sources
from .splits import Split

Paths = Sequence[str | Path]
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class ReadOptions:
    """What is not given is detected."""

    format: Format | None = None
    encoding: str | None = None
    split: Split | None = None


DETECT = ReadOptions()

_TREE_READERS = {
    Format.BRACKETS: cut_trees,
    Format.SINICA: cut_sinica,
    Format.CONLL2012: cut_conll2012,
}
_DEPENDENCY_READERS = {Format.CONLLU: cut_conll, Format.CONLLX: cut_conll, Format.MALT: cut_malt}
_TREE_LINE = re.compile(
    rb"^[ \t]*(?:<[^<>\n]*>[ \t]*)*\(\s*(?:[^\s()]*\s*\(|[^\s()]+\s+[^\s()]+\s*\)[ \t]*$)",
    re.MULTILINE,
)
_SIGNS = {
    Format.SINICA: SINICA_LINE,
    Format.BRACKETS: _TREE_LINE,
    Format.CONLL2012: CONLL2012_ROW,
    Format.CONLLU: CONLL_ROW,
    Format.MALT: MALT_ROW,
}
_SUFFIXES = {
    Format.BRACKETS: (".mrg", ".ptb", ".tree", ".trees", ".parse"),
    Format.CONLLU: (".conllu", ".conllx"),
}
_SAMPLE_BYTES = 1 << 16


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
    paths: Paths, options: ReadOptions = DETECT
) -> Iterator[Sentence | HeadednessError]:
    """Read dependencies. A split leaves out only what is numbered for another part."""

    def wanted(name: str) -> bool:
        return options.split is None or options.split.holds(name) is not False

    for sentence in _read(paths, options, _DEPENDENCY_READERS, "dependencies", wanted):
        if isinstance(sentence, HeadednessError) or wanted(sentence.comments.get("sent_id", "")):
            yield sentence


def _read(
    paths: Paths,
    options: ReadOptions,
    readers: dict[Format, Callable[..., Iterator[_Item]]],
    kind: str,
    wanted: Callable[[str], bool],
) -> Iterator[_Item]:
    chosen = options.format if options.format in readers else None
    announced: set[str] = set()
    for path in paths:
        passed_over, was_read = [], False
        for source in open_sources([path], wanted):
            blocks = decode_blocks(source.blocks, options.encoding, source.name, announced)
            sample = b""
            while len(sample) < _SAMPLE_BYTES and (block := next(blocks, b"")):
                sample += block
            detected = detect_format(sample, source.name)
            if source.is_member and detected not in readers:
                passed_over += [source.name] * (detected is None)
                continue
            was_read = True
            if not _has_content(sample):
                warnings.warn(f"{source.name} is empty.", HeadednessWarning, stacklevel=2)
                continue
            found = chosen or detected or (Format.BRACKETS if _opens_tree(sample) else None)
            items = readers[found](chain([sample], blocks), source.name) if found in readers else ()
            is_empty = True
            for item in items:
                is_empty = False
                yield item
            if is_empty and not source.is_member:
                raise _wrong_kind(source.name, kind, detected, list(readers))
        if not was_read:
            where = " in this split, which goes by file names" if options.split else ""
            raise HeadednessError(f"holds no {kind}{where}. Check the path.", str(path))
        if passed_over:
            warnings.warn(
                f"Passed over {len(passed_over)} file(s) in {path} with no {kind}, "
                f"such as {passed_over[0]}.",
                HeadednessWarning,
                stacklevel=2,
            )


def detect_format(sample: bytes, name: str) -> Format | None:
    """Go by the first line that only one format could have, and then by the name."""
    sample = sample[:_SAMPLE_BYTES].replace(b"\xef\xbb\xbf", b"")
    signs = [(m.start(), found) for found, sign in _SIGNS.items() if (m := sign.search(sample))]
    # A title such as "Section number 2" passes for a Malt-TAB row, so that comes last.
    sure = [sign for sign in signs if sign[1] is not Format.MALT]
    if sure:
        return min(sure, key=lambda sign: sign[0])[1]
    if len(MALT_ROW.findall(sample)) > sample.count(b"\n") / 4:
        return Format.MALT
    stem = name.lower().removesuffix(".gz")
    return next((found for found, ends in _SUFFIXES.items() if stem.endswith(ends)), None)


def _has_content(sample: bytes) -> bool:
    return len(sample) >= _SAMPLE_BYTES or bool(sample.replace(b"\xef\xbb\xbf", b"").strip())


def _opens_tree(sample: bytes) -> bool:
    """Whether the bracket reader can say more about a file than that it is the wrong kind."""
    return b"\0" not in sample and bool(re.search(rb"(?m)^\W{0,3}\s*\(|\([A-Z]+ \S+\)", sample))


def _wrong_kind(
    source: str, kind: str, detected: Format | None, formats: list[Format]
) -> HeadednessError:
    looks = f" It looks like {detected.value}." if detected and detected not in formats else ""
    names = ", ".join(found.value for found in formats)
    problem = f"found no {kind} in this file.{looks} Give a file in one of these formats: {names}."
    if detected in _DEPENDENCY_READERS and kind == "trees":
        problem += worded(python="", command=" Gold dependencies go after --deps.")
    return HeadednessError(problem, source, 1)
