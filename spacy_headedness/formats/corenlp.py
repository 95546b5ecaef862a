"""The trees in CoreNLP's text output, amid its tokens, dependencies and mentions."""

import re
from collections.abc import Iterable, Iterator

from ..files.encodings import split_lines
from .batches import RawTree
from .cutting import cut_one_tree
from .limits import MAX_BRACKETS, MAX_SENTENCE_LENGTH

CORENLP_SENTENCE = re.compile(r"^Sentence #\d+ \(\d+ tokens?\b.*\):[ \t]*$", re.MULTILINE)

_DOCUMENT = re.compile(r"Document: ID=(.*) \(\d+ sentences?, ")
# The sentence's own text may open with a bracket too, but it comes before these.
_BEFORE_TREE = ("[Text=", "Constituency parse:")
_ROOT = re.compile(r"\(ROOT(?: \(|$)")
_NO_PARSE = "this sentence has no constituency parse. Add 'parse' to CoreNLP's annotators."


def cut_corenlp(pieces: Iterable[str], source: str) -> Iterator[RawTree]:
    document = None
    sentence: _Sentence | None = None
    for number, line in split_lines(pieces, source):
        header = _DOCUMENT.match(line)
        if header or CORENLP_SENTENCE.match(line):
            if sentence:
                yield sentence.tree(source, document)
            sentence = None if header else _Sentence(number)
            document = header[1] if header else document
        elif sentence:
            sentence.read(number, line)
    if sentence:
        yield sentence.tree(source, document)


class _Sentence:
    """Keeps the lines of the first tree. Any later one is a binarized or sentiment tree."""

    def __init__(self, line: int):
        self.line = line
        self.lines: list[str] = []
        self.depth = self.length = 0
        self.expects_tree = self.is_done = False

    def read(self, number: int, line: str) -> None:
        if self.is_done:
            return
        if not self.lines:
            if not (_ROOT.match(line) or (self.expects_tree and line.startswith("("))):
                is_before_tree = line.startswith(_BEFORE_TREE)
                self.is_done = self.expects_tree and bool(line) and not is_before_tree
                self.expects_tree |= is_before_tree
                return
            self.line = number
        elif line and not line.startswith(("(", ")")):
            self.is_done = True
            return
        self.lines.append(line)
        self.depth += line.count("(") - line.count(")")
        self.length += len(line)
        self.is_done = self.depth > MAX_BRACKETS or self.length > MAX_SENTENCE_LENGTH

    def tree(self, source: str, document: str | None) -> RawTree:
        text = "\n  ".join(self.lines)  # They came stripped, and the indent shows them as one tree.
        return cut_one_tree(text, (source, self.line), (None, document), _NO_PARSE)
