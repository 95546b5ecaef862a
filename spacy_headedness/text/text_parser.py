"""The one way from sentences to a Forest, for the pipe and the verbs alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ..errors import HeadednessError
from ..formats.spans.offsets import Extent
from ..parsing.chart_parser import BATCH_SUBWORDS, Parser
from ..parsing.charts import TOP, UNKNOWN_TAG, Chart, forest_of
from ..parsing.parser_loading import ANY_LANGUAGE, check_language, load_parser
from ..trees.forest import Forest
from ..trees.labels import WRAPPER, category
from .own_words import OwnWords
from .run_on import SENTENCE_LABELS, cuts_at_doubtful_stops, cuts_in_run_on, runs_on
from .sentences import Sentence
from .tokenizing import tokenize


@dataclass
class TextParser:
    """Loads each part on first use, so that a worker has its own, and given trees need neither."""

    model: str
    lang: str = ANY_LANGUAGE

    def tokenize(self, text: str) -> list[Extent]:
        return tokenize(text, self.lang)

    def parse(self, sentences: Sequence[Sentence]) -> Forest:
        """See `parse_sentences`."""
        return parse_sentences(self._parser, sentences, self.lang)

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> Forest:
        """One tree under `TOP` for each sentence of a treebank."""
        return self.parse(list(map(Sentence.from_words, sentences))).wrap(TOP)

    @cached_property
    def _parser(self) -> Parser:
        check_language(self.model, self.lang)
        parser = load_parser(self.model)
        check_language(self.model, self.lang, parser)
        if not parser.labels.tags:
            raise HeadednessError("This parser predicts no tags. Use one such as en_mini.")
        return parser


def parse_sentences(
    parser: Parser,
    sentences: Sequence[Sentence],
    lang: str,
    *,
    tags: Sequence[str] | None = None,
    batch_subwords: int = BATCH_SUBWORDS,
) -> Forest:
    """Make trees that have a leaf for each token of the sentences, in order.

    A sentence gets one tree, unless it runs on and may be cut.
    tags: One for each token, in place of those that the parser predicts.
    """
    by_sentence = [_pieces(parser, OwnWords(sentence, lang)) for sentence in sentences]
    found = iter(_parse(parser, [x for pieces in by_sentence for x in pieces], batch_subwords))
    charts: list[Chart] = []
    words: list[list[str]] = []
    for sentence, pieces in zip(sentences, by_sentence, strict=True):
        if sentence.may_be_cut or len(pieces) == 1:
            charts += islice(found, len(pieces))
            words += [piece.sentence.words for piece in pieces]
        else:
            charts.append(Chart.join(map(_as_piece, islice(found, len(pieces)))))
            words.append(sentence.words)
    if tags is not None:
        given = iter(tags)
        charts = [_retag(chart, islice(given, len(chart.tags))) for chart in charts]
    return forest_of(charts, words)


def _pieces(parser: Parser, whole: OwnWords) -> list[OwnWords]:
    words, spaces = whole.words, whole.spaces
    if runs_on(words, not whole.sentence.may_be_cut) or not parser.subwords.fits(words, spaces):
        cuts = cuts_in_run_on(parser, words, spaces)
    else:
        cuts = cuts_at_doubtful_stops(parser, words, spaces) if whole.sentence.may_be_cut else []
    if not cuts:
        return [whole]
    return [OwnWords(x, whole.lang) for x in whole.sentence.cut(map(whole.token_starting, cuts))]


def _parse(parser: Parser, pieces: list[OwnWords], batch_subwords: int) -> list[Chart]:
    """Where a first tree shows that an address or a handle is no word, parse without it."""

    def charts_of(some: list[OwnWords]) -> list[Chart]:
        charts = parser.parse([x.words for x in some], [x.spaces for x in some], batch_subwords)
        # What lacks a chart is all marks, or one token that overfills the encoder by itself.
        flat = (Chart([], [UNKNOWN_TAG] * len(piece.words)) for piece in some)
        return [chart or stand_in for chart, stand_in in zip(charts, flat, strict=True)]

    charts = charts_of(pieces)
    again = {
        number: settled
        for number, (piece, chart) in enumerate(zip(pieces, charts, strict=True))
        if (settled := piece.without_needless_marks(chart))
    }
    for number, chart in zip(again, charts_of(list(again.values())) if again else (), strict=True):
        pieces[number], charts[number] = again[number], chart
    return [piece.over_tokens(chart) for piece, chart in zip(pieces, charts, strict=True)]


def _as_piece(chart: Chart) -> Chart:
    """A wrapper may not stay, since readers take one for the start of the next tree."""
    chart = chart._replace(phrases=[x for x in chart.phrases if category(x[2]) != WRAPPER])
    is_fit = chart.is_rooted and chart.phrases[0][2] in SENTENCE_LABELS
    return chart if is_fit else chart.under("FRAG")


def _retag(chart: Chart, given: Iterable[str]) -> Chart:
    """Put in the given tags, except for the stray marks."""
    tags = list(given)
    for mark in chart.strays:
        tags[mark] = chart.tags[mark]
    return chart._replace(tags=tags)
