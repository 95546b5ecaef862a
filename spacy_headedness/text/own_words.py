"""The words that the parser reads in a sentence, and the way from its tree back to the tokens.

tokens:     RT  @ada  :  Owls  eat  mice.[19  ]
own words:               Owls  eat  mice  .
tree:       (S (ADD-META RT) (ADD-META @ada) (NFP-META :) (NP (NNS Owls))
               (VP (VBP eat) (NP (NNS mice.[19))) (NFP-META ]))
"""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from ..parsing.charts import UNKNOWN_TAG, Chart
from ..trees.labels import STRAY_PUNCTUATION_TAG, is_invisible
from .line_breaks import LINE_BREAK
from .sentences import Sentence
from .stray_marks import HOLE, StrayMark, marks_in_sentence, mask
from .tokenizing import tokenize, without_surrogates

_BETWEEN_HOLES = re.compile(rf"[^\s{HOLE}]+")
_ENTITY = re.compile(r"&#?\w{2,8};")
_PADDING = "\u2060"
"""Fills up the place of an entity. Unlike a hole, it parts no words."""
_NO_TOKEN = -1
_ONLY_MARKS = "X"
"""The label of a sentence without a word of its own, such as a row of badges."""
# The rest of a longer word tells the parser nothing, and could fill its encoder.
_LONGEST_WORD = 100
_WRAPPED_AT_HYPHEN = re.compile(r"(?<=\w)-[ \t]*\r?\n\s*(?=\w)(?!(?:and|or|to)\b)")

_TAKES_SUBJECT = ("VBZ", "VBD", "MD")
_ENDS_NOUN_PHRASE = ("NN", "PRP", "CD", "JJ", "-RRB-")


class OwnWords:
    """A sentence less its stray marks. Doubtful marks count as words at first."""

    def __init__(self, sentence: Sentence, lang: str, marks: Sequence[StrayMark] | None = None):
        self.sentence = sentence
        self.lang = lang
        start, end = sentence.extent
        self._text = sentence.text[start:end]
        self._tokens = [(first - start, last - start) for first, last in sentence.tokens]
        self._marks = marks_in_sentence(self._text) if marks is None else marks
        self.words: list[str] = []
        self.spaces: list[bool] = []
        """Whether a space follows each word."""
        self.token_of: list[int] = []
        """The token that each word is part of."""
        self._read([mark for mark in self._marks if not mark.word_after])

    def without_needless_marks(self, chart: Chart) -> "OwnWords | None":
        """Take out the doubtful marks that the tree has no use for. None if there are none."""
        doubtful = [mark for mark in self._marks if mark.word_after]
        if not doubtful:
            return None
        starts = [-1 if token == _NO_TOKEN else self._tokens[token][0] for token in self.token_of]
        # Marks in a row stand or fall together, as the handles that open a reply do.
        runs: list[tuple[int, int, list[StrayMark]]] = []
        for mark in sorted(doubtful):
            first, end = bisect_left(starts, mark.start), bisect_left(starts, mark.end)
            if runs and runs[-1][1] >= first:
                first, _, earlier = runs.pop()
                runs.append((first, end, [*earlier, mark]))
            else:
                runs.append((first, end, [mark]))
        needless, last_needed = set(), -2
        for first, end, marks in runs:
            needless.update(marks)
            before = chart.tags[first - 1] if first else ""
            if before.startswith(marks[0].word_after) or (
                before == "," and last_needed == first - 1
            ):
                needless.discard(marks[0])
                last_needed = end
            elif _is_subject(chart, first, end):
                needless.discard(marks[-1])
        settled = [x._replace(word_after=()) if x in needless else x for x in self._marks]
        fewer = OwnWords(self.sentence, self.lang, settled) if needless else None
        return fewer if fewer and fewer.words else None

    def over_tokens(self, chart: Chart) -> Chart:
        """Turn a chart of the own words into one with a leaf for each token.

        A token of several words stands where its first longest does. A stray mark goes into the
        lowest phrase that holds the words on both its sides, or else into the top one.
        """
        count = len(self._tokens)
        if self.token_of == list(range(count)):
            return chart
        tags = self._tags_of_marks()
        if not self.words:
            return Chart([(0, count, _ONLY_MARKS)], tags, range(count))
        word_of: dict[int, int] = {}
        for word, token in enumerate(self.token_of):
            if token != _NO_TOKEN:
                rival = word_of.get(token, word)
                word_of[token] = max(rival, word, key=lambda i: _weight(self.words[i]))
        return chart.onto({word: token for token, word in word_of.items()}, tags)

    def token_starting(self, word: int) -> int:
        """The first token of a sentence that begins with this word.

        It takes the marks that open its line or cling to it, and leaves those before them.
        """
        own, first = self.token_of[word], self.token_of[word - 1] + 1
        gaps = {
            i: self._text[self._tokens[i - 1][1] : self._tokens[i][0]]
            for i in range(max(first, 1), own + 1)
        }
        opening_lines = [token for token, gap in gaps.items() if LINE_BREAK.search(gap)]
        return min(
            opening_lines, default=max((token for token, gap in gaps.items() if gap), default=own)
        )

    def _read(self, marks: Sequence[StrayMark]) -> None:
        marks = [x for x in marks if not _ENTITY.fullmatch(self._text, x.start, x.end)]
        text = _ENTITY.sub(_character_of, mask(self._text, marks, HOLE))
        wraps = {found.start() + 1 for found in _WRAPPED_AT_HYPHEN.finditer(text)}
        done = 0
        for token, start, end, words in self._stretches(text):
            if end in wraps and len(words[-1]) > 1:
                words[-1:] = [words[-1][:-1], "-"]
            if self.words and done < start and done not in wraps:
                would_merge = self.words[-1][-1].isalnum() and words[0][0].isalnum()
                self.spaces[-1] = would_merge or bool(text[done:start].strip(HOLE + _PADDING))
            for word in words:
                self.words.append(word[:_LONGEST_WORD])
                self.spaces.append(False)
                self.token_of.append(token)
            done = end
        if self.token_of[-1:] == [_NO_TOKEN]:
            self.words, self.spaces, self.token_of = [], [], []

    def _stretches(self, text: str) -> Iterator[tuple[int, int, int, list[str]]]:
        """Each part of a token that no mark covers: its token, its extent and its words."""
        # The first word may lie in the last token of the sentence before: "open?We".
        for token, (start, end) in enumerate([(0, self._tokens[0][0]), *self._tokens], _NO_TOKEN):
            part = text[start:end]
            is_whole = token != _NO_TOKEN and end <= len(text) and part == self._text[start:end]
            if is_whole and unicodedata.is_normalized("NFC", part):
                yield token, start, end, [without_surrogates(part)]
                continue
            for found in _BETWEEN_HOLES.finditer(text, start, end):
                if words := self._words_in(found[0]):
                    yield token, found.start(), found.end(), words

    def _words_in(self, part: str) -> list[str]:
        """Cut what is left of a token as spaCy would have, had nothing been glued to it."""
        text = unicodedata.normalize("NFC", without_surrogates(part).replace(_PADDING, ""))
        words = (text[start:end] for start, end in tokenize(text, self.lang))
        return [word for word in words if not is_invisible(word)]

    def _tags_of_marks(self) -> list[str]:
        """For each token, the tag that it gets if it is no word."""
        tag_at = [UNKNOWN_TAG] * (len(self._text) + 1)
        for start, end, tag, _ in reversed(self._marks):
            tag_at[start:end] = [tag] * (end - start)
        tags = []
        for start, end in self._tokens:
            is_punctuation = all(x.isascii() and not x.isalnum() for x in self._text[start:end])
            tag = tag_at[start]
            tags.append(STRAY_PUNCTUATION_TAG if is_punctuation and tag != "SYM" else tag)
        return tags


def _character_of(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]).ljust(len(entity[0]), _PADDING)


def _is_subject(chart: Chart, first: int, end: int) -> bool:
    """Whether these words are a noun phrase that the next word needs, as in "@ada won"."""
    following = chart.tags[end] if end < len(chart.tags) else ""
    if following == "POS" or (following == "CC" and not first):
        return True
    if following not in _TAKES_SUBJECT or (
        first and chart.tags[first - 1].startswith(_ENDS_NOUN_PHRASE)
    ):
        return False
    return any(start >= first and (stop, x) == (end, "NP") for start, stop, x in chart.phrases)


def _weight(word: str) -> int:
    return sum(map(str.isalnum, word))
