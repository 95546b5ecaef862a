"""Read files of text as sentences, each with the place that it came from."""

import warnings
from collections.abc import Iterator
from itertools import chain, count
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
    """With the whitespace after it. It may have a `decoding_fault`."""
    number: int = 1
    """Its place among the sentences of all files, from 1."""
    offset: int = 0
    """The characters before it in its file, where each line end counts as one."""
    document: str | None = None
    """Its file, if that is one of several."""
    opens_file: bool = False


def read_prose(paths: Paths, encoding: str | None, *, by_line: bool) -> Iterator[RawSentence]:
    """No sentence runs from one file into the next. With `by_line`, each line is one."""
    decoder, numbers = Decoder(encoding), count(1)
    for path in paths:
        is_empty = True
        for source in open_sources([path], all_files=True):
            file = decoder.open(source.blocks, source.name)
            if not _is_prose(source, file.sample):
                continue
            document = source.name if source.is_member or len(paths) > 1 else None
            for place, (line, offset, text) in enumerate(_cut(file, by_line)):
                is_empty = False
                yield RawSentence(
                    source.name, line, text, next(numbers), offset, document, not place
                )
        if is_empty:
            warnings.warn(f"{path} holds no text.", HeadednessWarning, stacklevel=2)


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


def _cut(file: TextFile, by_line: bool) -> Iterator[tuple[int, int, str]]:
    """Yield each sentence after its line and its offset."""
    pieces = chain((replace_file_marks(piece, " ") for piece in file.pieces()), ["\n"])
    line, offset = 1, 0
    for text in whole_lines(pieces, file.name) if by_line else stream_sentences(pieces):
        if not is_invisible(text):
            indent = len(text) - len(text.lstrip())
            yield line + text.count("\n", 0, indent), offset + indent, text[indent:]
        line, offset = line + text.count("\n"), offset + len(text)
