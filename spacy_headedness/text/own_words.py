"""The words that the parser reads in a sentence, and the way from its tree back to the tokens.

tokens:     RT  @ada  :  Owls  eat  mice.[19  ]
own words:               Owls  eat  mice  .
tree:       (S (ADD-META RT) (ADD-META @ada) (NFP-META :) (NP (NNS Owls))
               (VP (VBP eat) (NP (NNS mice.[19))) (NFP-META ]))
"""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from ..files.encodings import without_surrogates
from ..parsing.charts import UNKNOWN_TAG, Chart
from ..trees.labels import STRAY_PUNCTUATION_TAG, is_invisible
from ..trees.table_files import listed
from .doubtful_marks import needless_marks
from .line_breaks import LINE_BREAK
from .sentences import Sentence
from .stops import CLOSERS
from .stray_marks import HOLE, StrayMark, marks_in_sentence, mask
from .tokenizing import tokenize

_BETWEEN_HOLES = re.compile(rf"[^\s{HOLE}]+")
_ENTITY = re.compile(r"&#?\w{2,8};")
_PADDING = "\u2060"
"""Follows the character of an entity such as `&amp;`, to keep the offsets. It parts no words."""
_NO_TOKEN = -1
# The rest of a longer word tells the parser nothing, and could fill its encoder.
_LONGEST_WORD = 100
_WRAPPED_AT_HYPHEN = re.compile(r"-(?<=\w-)[ \t]*\r?\n\s*(?=\w)(?!(?:and|or|to)\b)")
_tags = partial(listed, "tags.txt")
(_ONLY_MARKS,) = _tags("only-marks")
(_NOUN_PHRASE,) = _tags("code-phrase")
(_INNER_NOUN_PHRASE,) = _tags("inner-code-phrase")
(_WORD_OF_CODE,) = _tags("word-of-code")
(_COMMA,) = _tags("comma")


class OwnWords:
    """The words of a sentence without its stray marks.

    A doubtful mark counts as a word, until `without_needless_marks` has seen a first tree.
    """

    def __init__(self, sentence: Sentence, lang: str, marks: Sequence[StrayMark] | None = None):
        self.sentence = sentence
        self.lang = lang
        start, end = sentence.extent
        self._text = sentence.text[start:end]
        self._tokens = [(first - start, last - start) for first, last in sentence.tokens]
        self._marks = marks_in_sentence(sentence.text, start, end) if marks is None else marks
        self.words: list[str] = []
        self.spaces: list[bool] = []
        """Whether a space follows each word."""
        self.token_of: list[int] = []
        """The token that each word is part of, or the first of those that it stands in for."""
        self._starts: list[int] = []
        self._read()
        self._part_last_stop()
        self._part_fused_words()

    def without_needless_marks(self, chart: Chart) -> "OwnWords | None":
        """Leave out the doubtful marks that play no role in this chart. None if all play one."""
        places = {
            mark: (bisect_left(self._starts, mark.start), bisect_left(self._starts, mark.end))
            for mark in sorted(self._marks)
            if mark.is_doubtful
        }
        if not (needless := needless_marks(places, self.words, chart)):
            return None
        marks = [x.as_mark() if x in needless else x for x in self._marks]
        fewer = OwnWords(self.sentence, self.lang, marks)
        return fewer if fewer.words else None

    def cut(self, words: Iterable[int]) -> list["OwnWords"]:
        """Make a sentence begin at each of these words."""
        return [OwnWords(x, self.lang) for x in self.sentence.cut(map(self._token_starting, words))]

    def over_tokens(self, chart: Chart) -> Chart:
        """Turn a chart of the own words into one with a leaf for each token.

        A token of several words, such as `mice.[19`, takes the place of the longest. A stray mark
        goes into the lowest phrase that holds the words on both its sides, or else into the top.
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
        chart = chart.onto({word: token for token, word in word_of.items()}, tags)
        for mark in self._marks:
            if mark.stand_in:
                first, *others = self._tokens_in(mark)
                if others := [token for token in others if token not in word_of]:
                    chart = self._widened(chart, [first, *others], mark.tag)
        return chart

    def _widened(self, chart: Chart, tokens: list[int], tag: str) -> Chart:
        """Make one noun phrase of tokens whose first has stood for them all.

        The signs in code become marks. The commas in a list of numbers stay, as they part items.
        """
        first, end, tags = tokens[0], tokens[-1] + 1, list(chart.tags)
        words = {i for i in tokens if _weight(self._text[slice(*self._tokens[i])])} or {first}
        is_list = tag in _tags("number")
        of_word, of_sign = (tag, _COMMA) if is_list else (_WORD_OF_CODE, STRAY_PUNCTUATION_TAG)
        for token in tokens:
            tags[token] = of_word if token in words else of_sign
        chart = chart.stretched(first, end)
        phrases = chart.phrases
        lowest = next((x for x in reversed(phrases) if x[0] <= first < x[1]), (0, 0, ""))
        if lowest != (first, end, _NOUN_PHRASE):
            label = _INNER_NOUN_PHRASE if lowest[2] == _NOUN_PHRASE else _NOUN_PHRASE
            phrases = sorted([*phrases, (first, end, label)], key=lambda x: (x[0], -x[1]))
        strays = sorted({*chart.strays, *tokens}.difference(tokens if is_list else words))
        return chart._replace(phrases=phrases, tags=tags, strays=strays)

    def _tokens_in(self, mark: StrayMark) -> range:
        first = bisect_right(self._tokens, mark.start, key=lambda token: token[1])
        return range(first, max(bisect_left(self._tokens, (mark.end,)), first + 1))

    def _token_starting(self, word: int) -> int:
        """Find the token at which to cut, for a sentence to begin with this word.

        Marks that open the word's line or touch the word go with it. Others stay behind.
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

    def _read(self) -> None:
        """Collect the words: the stand-ins, and whatever the marks leave of the tokens."""
        unread = [
            x.as_mark()
            for x in self._marks
            if (x.stand_in or not x.is_word) and not _ENTITY.fullmatch(self._text, x.start, x.end)
        ]
        text = _ENTITY.sub(_character_of, mask(self._text, unread, HOLE))
        wraps = {found.start() + 1 for found in _WRAPPED_AT_HYPHEN.finditer(text)}
        stand_ins = [
            (self._tokens_in(x)[0], x.start, x.end, [x.stand_in]) for x in self._marks if x.stand_in
        ]
        done = 0
        for token, start, end, words in sorted([*self._stretches(text), *stand_ins]):
            if end in wraps and len(words[-1]) > 1:
                words[-1:] = [words[-1][:-1], "-"]
            if self.words and done < start and done not in wraps:
                would_merge = self.words[-1][-1].isalnum() and words[0][0].isalnum()
                self.spaces[-1] = would_merge or bool(text[done:start].strip(HOLE + _PADDING))
            for word in words:
                self.words.append(word[:_LONGEST_WORD])
                self.spaces.append(False)
                self.token_of.append(token)
                self._starts.append(start)
            done = end
        if self.token_of[-1:] == [_NO_TOKEN]:
            self.words, self.spaces, self.token_of, self._starts = [], [], [], []

    def _part_fused_words(self) -> None:
        """Put a space into "cannot" and "gonna", or both their words get one subword and tag."""
        for at, (word, following) in enumerate(pairwise(self.words)):
            if not self.spaces[at] and (both := word + following).isascii() and both.isalpha():
                self.spaces[at] = True

    def _part_last_stop(self) -> None:
        """Part a final "D." or "etc." from its stop, or the parser takes the whole for a stop."""
        for last in reversed(range(len(self.words))):
            word = self.words[last]
            if word[-1] == "." and word[-2:-1].isalpha():
                self.words[last : last + 1] = word[:-1], "."
                self.spaces.insert(last, False)
                self.token_of.insert(last, self.token_of[last])
                self._starts.insert(last, self._starts[last])
            if word.strip(CLOSERS):
                return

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
        for start, end, tag, *_ in reversed(self._marks):
            tag_at[start:end] = [tag] * (end - start)
        tags = []
        for start, end in self._tokens:
            is_punctuation = all(x.isascii() and not x.isalnum() for x in self._text[start:end])
            tag = tag_at[start]
            tags.append(STRAY_PUNCTUATION_TAG if is_punctuation and tag != "SYM" else tag)
        return tags


def _character_of(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]).ljust(len(entity[0]), _PADDING)


def _weight(word: str) -> int:
    return sum(map(str.isalnum, word))
