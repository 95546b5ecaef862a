"""Read trees or dependencies from any paths, telling the formats apart."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from ..errors import HeadednessError, HeadednessWarning, worded
from ..files.encodings import SAMPLE_LENGTH, Decoder
from ..files.sources import open_sources
from ..trees.forest import Forest
from .batches import Batch, Chunk, OnFault, RawTree, gather_chunks, stop
from .conll import ConllSentence, cut_conll, cut_malt, cut_stanza_trees
from .conll2012 import cut_conll2012
from .corenlp import cut_corenlp
from .cutting import cut_trees
from .detection import Kind, detect_format
from .sinica import cut_sinica
from .splits import Split

Paths = Sequence[str | Path]
_Item = TypeVar("_Item")
_OnFile = Callable[[str], object]
_NO_COMMENT = re.compile(r"(?m)^[ \t]*[^\s#%;]")
_BRACKET_OR_LEAF = re.compile(r"(?am)^\W{0,3}[ \t]*\(|\([A-Z]+ \S+\)")


class Format(str, Enum):
    """The formats that a user can name."""

    BRACKETS = "brackets"
    CORENLP = "corenlp"
    SINICA = "sinica"
    CONLL2012 = "conll2012"
    CONLLU = "conllu"
    CONLLX = "conllx"
    MALT = "malt"

    @property
    def kind(self) -> Kind:
        return Kind.CONLLU if self is Format.CONLLX else Kind(self.value)


@dataclass(frozen=True)
class ReadOptions:
    """What is not given is detected."""

    format: Format | None = None
    encoding: str | None = None
    split: Split | None = None


DETECT = ReadOptions()

_TREE_READERS: dict[Kind, Callable[..., Iterator[RawTree]]] = {
    Kind.BRACKETS: cut_trees,
    Kind.CORENLP: cut_corenlp,
    Kind.SINICA: cut_sinica,
    Kind.CONLL2012: cut_conll2012,
    Kind.STANZA: cut_stanza_trees,
}
_DEPENDENCY_READERS = {Kind.CONLLU: cut_conll, Kind.STANZA: cut_conll, Kind.MALT: cut_malt}

_TO_BRACKETS = (
    "Convert it to brackets first, as with "
    "'discodop treetransforms --inputfmt={} --splitdisc --outputfmt=bracket'."
)
_UNREADABLE_TREES = {
    Kind.NEGRA: _TO_BRACKETS.format("export"),
    Kind.ALPINO: _TO_BRACKETS.format("alpino"),
    Kind.TIGER: _TO_BRACKETS.format("tiger"),
    Kind.CORENLP_XML: "Run CoreNLP with '-outputFormat text', which can be read.",
    Kind.JSON: "Write its trees to a file as plain brackets. Rows with spans are read by 'anchor'.",
}


def read_chunks(
    paths: Paths, options: ReadOptions = DETECT, on_file: _OnFile | None = None
) -> Iterator[Chunk]:
    """Read trees without parsing them. `on_file` is told each file's name, an empty one's too."""
    split = options.split

    def wanted(name: str) -> bool:
        return split is None or bool(split.holds(name))

    trees: Iterator[RawTree] = _read(paths, options, _TREE_READERS, "trees", wanted, on_file)
    return gather_chunks(split.refuse_copies(trees) if split else trees)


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


def read_sentences(
    paths: Paths, options: ReadOptions = DETECT, *, with_markup: bool = False
) -> Iterator[ConllSentence | HeadednessError]:
    """Read dependencies. A split leaves out only what is numbered for another part.

    With `with_markup`, a sentence without words stands for percolated trees of markup alone.
    """

    def wanted(name: str) -> bool:
        return options.split is None or options.split.holds(name) is not False

    def is_in_split(sentence: ConllSentence) -> bool:
        """A file that is named for the part holds it, whatever the numbers in its ids."""
        split = options.split
        if split is None or split.holds(sentence.source):
            return True
        return wanted(sentence.comments.get("sent_id", ""))

    for sentence in _read(paths, options, _DEPENDENCY_READERS, "dependencies", wanted):
        if isinstance(sentence, HeadednessError) or (
            (sentence.forms or with_markup) and is_in_split(sentence)
        ):
            yield sentence


def _read(
    paths: Paths,
    options: ReadOptions,
    readers: dict[Kind, Callable[..., Iterator[_Item]]],
    content: str,
    wanted: Callable[[str], bool],
    on_file: _OnFile | None = None,
) -> Iterator[_Item]:
    """Hand each file to the reader of its format. `content` is what messages call its items."""
    decoder = Decoder(options.encoding)
    named = options.format.kind if options.format else None

    def read_path(path: str | Path, left_out: _LeftOut, *, reads_stanza: bool) -> Iterator[_Item]:
        for source in open_sources([path], wanted):
            if source.is_documentation:
                sample = Decoder("utf-8").open(source.blocks, source.name).sample
                if detect_format(sample) in readers:
                    left_out.documentation.append(source.name)
                continue
            file = decoder.open(source.blocks, source.name)
            detected = detect_format(file.sample, file.name)
            refusal = _refusal(detected, file.name) if content == "trees" else None
            if source.is_member and detected is Kind.STANZA and not reads_stanza:
                left_out.stanza.append(file.name)
                continue
            if source.is_member and detected not in readers:
                if detected not in _TREE_READERS | _DEPENDENCY_READERS:
                    left_out.unknown.append(file.name)
                left_out.unreadable = left_out.unreadable or refusal
                continue
            left_out.is_all = False
            if on_file:
                on_file(file.name)
            if len(file.sample) < SAMPLE_LENGTH // 2 and not file.sample.strip():
                warnings.warn(f"{file.name} is empty.", HeadednessWarning, stacklevel=2)
                continue
            if refusal and not named:
                raise refusal
            kind = named if named in readers else detected
            if kind not in _TREE_READERS | _DEPENDENCY_READERS:
                kind = _last_resort(file.sample, next(iter(readers)))
            items = readers[kind](file.pieces(), file.name) if kind in readers else iter(())
            if first := list(islice(items, 1)):
                yield from chain(first, items)
            elif not source.is_member:
                raise _wrong_kind(file.name, content, detected, list(readers))

    for path in paths:
        # Stanza's CoNLL-U may repeat the trees of the files beside it, so it is a last choice.
        yield from read_path(path, left_out := _LeftOut(), reads_stanza=content != "trees")
        if left_out.is_all and left_out.stanza:
            yield from read_path(path, left_out := _LeftOut(), reads_stanza=True)
        if left_out.is_all and left_out.unreadable:
            raise left_out.unreadable
        left_out.warn(str(path), content)
        if left_out.is_all:
            where = " in this split, which goes by file names" if options.split else ""
            raise HeadednessError(f"holds no {content}{where}. Check the path.", str(path))


@dataclass
class _LeftOut:
    """The files of a folder or archive that the user may have wanted read."""

    is_all: bool = True
    unknown: list[str] = field(default_factory=list)
    documentation: list[str] = field(default_factory=list)
    stanza: list[str] = field(default_factory=list)
    unreadable: HeadednessError | None = None

    def warn(self, path: str, content: str) -> None:
        messages = [str(self.unreadable)] if self.unreadable else []
        if self.unknown and not self.is_all:
            messages.append(
                f"Passed over {len(self.unknown)} file(s) in {path} with no {content}, "
                f"such as {self.unknown[0]}."
            )
        for files, role in (self.documentation, "documentation"), (self.stanza, "dependencies"):
            if files:
                names = ", ".join(files[:5]) + ", …" * (len(files) > 5)
                messages.append(
                    f"Left out {len(files)} file(s) with {content} as {role}: "
                    f"{names}. Name such a file to have it read."
                )
        for message in messages:
            warnings.warn(message, HeadednessWarning, stacklevel=2)


def _refusal(kind: Kind | None, source: str) -> HeadednessError | None:
    if kind not in _UNREADABLE_TREES:
        return None
    problem = f"is in the {kind.value} format, which cannot be read as trees."
    return HeadednessError(f"{problem} {_UNREADABLE_TREES[kind]}", source, 1)


def _last_resort(sample: str, usual: Kind) -> Kind | None:
    """Choose a reader that may say more about the file than that it is of the wrong kind."""
    if "\0" in sample:
        return None
    if not _NO_COMMENT.search(sample):  # Detection saw only comments.
        return usual
    return Kind.BRACKETS if _BRACKET_OR_LEAF.search(sample) else None


def _wrong_kind(
    source: str, content: str, detected: Kind | None, kinds: list[Kind]
) -> HeadednessError:
    looks = f" It looks like {detected.value}." if detected and detected not in kinds else ""
    names = ", ".join(format.value for format in Format if format.kind in kinds)
    problem = (
        f"found no {content} in this file.{looks} Give a file in one of these formats: {names}."
    )
    if detected in _DEPENDENCY_READERS and content == "trees":
        problem += worded(python="", command=" Gold dependencies go after --deps.")
    elif detected is None and content == "trees":
        problem += worded(python="", command=" For raw text, run 'parse' first.")
    return HeadednessError(problem, source, 1)
