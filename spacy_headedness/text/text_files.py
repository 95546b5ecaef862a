"""Read files of text as sentences, each with the place that it came from."""

import warnings
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path, PurePath
from typing import NamedTuple

from ..errors import HeadednessError, HeadednessWarning
from ..files.encodings import Decoder, TextFile, replace_file_marks, whole_lines
from ..files.sources import Source, open_sources
from ..formats.detection import Kind, detect_format
from ..formats.reading import Paths
from ..trees.labels import is_invisible
from .sentences import stream_sentences

_OFFICE_FILES = (".docx/", ".odt/", ".pptx/", ".xlsx/", ".epub/")

_HAS_TREES = "It has trees already: give it to 'heads' or 'convert'."
_HAS_TAGS = "Put the words of each sentence on one line, without tags, and add --tokenized."
_REMEDIES = {
    **dict.fromkeys([Kind.BRACKETS, Kind.SINICA, Kind.CORENLP, Kind.STANZA], _HAS_TREES),
    **dict.fromkeys([Kind.TAGGED_WORDS, Kind.TAGGED_COLUMNS], _HAS_TAGS),
    **dict.fromkeys([Kind.IOB_WORDS, Kind.IOB_COLUMNS], _HAS_TAGS),
    Kind.CONLLU: "To parse its sentences, run: "
    "sed -n 's/^# text = //p' FILE | spacy-headedness parse --by-line -",
    Kind.CONLL2012: "For the heads of its mentions, give it to 'anchor'.",
    Kind.JSON: "Take its text out first, as with: jq -r .text FILE",
    Kind.TABLE: "Save its column of text alone, without the header, and add --by-line.",
}


class RawSentence(NamedTuple):
    source: str
    line: int
    text: str
    """With the whitespace after it. It may have a `decoding_fault`. Empty for a blank line."""
    number: int = 1
    """Its place among the sentences of all files, from 1."""
    offset: int = 0
    """The characters before it in its file, where each line end counts as one."""
    document: str | None = None
    """Its file, if that is one of several."""
    opens_file: bool = False


class Text(NamedTuple):
    """One file of prose. Its sentences must be read before the next is asked for."""

    name: PurePath
    """Its path inside the folder or archive that the user named, or else its own name."""
    sentences: Iterator[RawSentence]
    """They are numbered as if the file were the only one."""
    is_member: bool


def read_texts(paths: Paths, encoding: str | None, *, by_line: bool) -> Iterator[Text]:
    """Open one text after another. With `by_line`, each line is a sentence, even a blank one."""
    decoder = Decoder(encoding)
    for path in paths:
        is_empty = True
        for source in open_sources([path], all_files=True):
            file = decoder.open(source.blocks, source.name)
            if _is_prose(source, file.sample):
                is_empty = is_empty and is_invisible(replace_file_marks(file.sample, " "))
                name = PurePath(source.name)
                name = _inside(name, path) if source.is_member else PurePath(name.name.strip("<>"))
                yield Text(name, _cut(file, by_line), source.is_member)
        if is_empty:
            warnings.warn(f"{path} holds no text.", HeadednessWarning, stacklevel=2)


def read_prose(paths: Paths, encoding: str | None, *, by_line: bool) -> Iterator[RawSentence]:
    """The sentences of all texts, numbered through. None runs from one file into the next."""
    numbers = count(1)
    for text in read_texts(paths, encoding, by_line=by_line):
        is_one_of_several = text.is_member or len(paths) > 1
        for raw in text.sentences:
            document = raw.source if is_one_of_several else None
            yield raw._replace(number=next(numbers), document=document)


def _is_prose(source: Source, sample: str) -> bool:
    """Another kind of file is refused if the user named it, and else passed over."""
    if any(ending in source.name.lower() for ending in _OFFICE_FILES):
        raise HeadednessError(
            "is part of a formatted document. Save it as plain text.", source.name
        )
    kind = detect_format(sample, may_be_prose=True)
    if kind is Kind.NOT_TEXT:
        problem = "is not plain text. Save it as a text file."
    elif kind in _REMEDIES:
        problem = f"looks like {kind.value}, not like raw text. {_REMEDIES[kind]}"
    else:
        return True
    if not source.is_member:
        raise HeadednessError(problem, source.name)
    warnings.warn(f"Passed over {source.name}: it {problem}", HeadednessWarning, stacklevel=2)
    return False


def _inside(member: PurePath, path: str | Path) -> PurePath:
    """An archive can name a member `../x`, which must not lead out of a folder of results."""
    parts = member.parts[len(PurePath(path).parts) :]
    return PurePath(*(part for part in parts if part != ".."))


def _cut(file: TextFile, by_line: bool) -> Iterator[RawSentence]:
    pieces = (replace_file_marks(piece, " ") for piece in file.pieces())
    found = whole_lines(pieces, file.name) if by_line else stream_sentences(chain(pieces, ["\n"]))
    line, offset, numbers, is_first = 1, 0, count(1), True
    for text in found:
        if not is_invisible(text):
            indent = len(text) - len(text.lstrip())
            own = text[indent:] + "\n" * (by_line and text[-1] != "\n")
            own_line = line + text.count("\n", 0, indent)
            yield RawSentence(
                file.name, own_line, own, next(numbers), offset + indent, None, is_first
            )
            is_first = False
        elif by_line and text[-1] == "\n":
            yield RawSentence(file.name, line, "", next(numbers), offset)
        line, offset = line + text.count("\n"), offset + len(text)
