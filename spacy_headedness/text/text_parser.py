"""The one way from sentences to a Forest, for the pipe and the commands alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from ..errors import HeadednessError
from ..formats.offsets import Extent
from ..parsing.chart_parser import BATCH_SUBWORDS, Parser
from ..parsing.charts import TOP, UNKNOWN_TAG, Chart, forest_of
from ..parsing.parser_loading import ANY_LANGUAGE, check_language, load_parser
from ..trees.forest import Forest
from ..trees.labels import WRAPPER, category
from ..trees.table_files import listed
from .own_words import OwnWords
from .run_on import SENTENCE_LABELS, cuts_at_doubtful_stops, cuts_in_run_on, runs_on
from .sentences import Sentence
from .tokenizing import tokenize

(_LOOSE_PIECE,) = listed("tags.txt", "loose-piece")


@dataclass
class TextParser:
    """A tokenizer and a parser for one language.

    Each is loaded on first use. So a worker process gets its own, and input that has trees
    already loads neither.
    """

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
    charts: list[Chart] = []
    words: list[list[str]] = []
    for sentence, parsed in zip(
        sentences, _parse(parser, by_sentence, batch_subwords), strict=True
    ):
        if sentence.may_be_cut or len(parsed) == 1:
            charts += [chart for _, chart in parsed]
            words += [piece.words for piece, _ in parsed]
        else:
            charts.append(Chart.join(_as_piece(chart) for _, chart in parsed))
            words.append(sentence.words)
    if tags is not None:
        given = iter(tags)
        charts = [_retag(chart, islice(given, len(chart.tags))) for chart in charts]
    return forest_of(charts, words, parser.calibration)


def _pieces(parser: Parser, whole: OwnWords) -> list[OwnWords]:
    """Cut a sentence that runs on without stops, or that is too long for the encoder."""
    words, spaces = whole.words, whole.spaces
    if runs_on(words, not whole.sentence.may_be_cut) or not parser.subwords.fits(words, spaces):
        return whole.cut(cuts_in_run_on(parser, words, spaces))
    return [whole]


def _parse(
    parser: Parser, groups: list[list[OwnWords]], batch_subwords: int
) -> list[list[tuple[Sentence, Chart]]]:
    """The sentences that each group of pieces turns out to hold, with a chart over their tokens.

    A piece is parsed again only if its tree shows a further sentence, or a needless mark.
    """
    pieces = [piece for group in groups for piece in group]
    if not pieces:
        return [[] for _ in groups]
    found = parser.parse([x.words for x in pieces], [x.spaces for x in pieces], batch_subwords)
    # What lacks a chart is all marks, or one token that overfills the encoder by itself.
    charts = [
        chart or Chart([], [UNKNOWN_TAG] * len(piece.words))
        for piece, chart in zip(pieces, found, strict=True)
    ]
    again = _parse(parser, list(map(_revised, pieces, charts)), batch_subwords)
    parsed = (
        revised or [(piece.sentence, piece.over_tokens(chart))]
        for piece, chart, revised in zip(pieces, charts, again, strict=True)
    )
    return [list(chain.from_iterable(islice(parsed, len(group)))) for group in groups]


def _revised(piece: OwnWords, chart: Chart) -> list[OwnWords]:
    """What to parse in place of the piece, or nothing if its chart stands."""
    if piece.sentence.may_be_cut and (cuts := cuts_at_doubtful_stops(piece.words, chart)):
        return piece.cut(cuts)
    fewer = piece.without_needless_marks(chart)
    return [fewer] if fewer else []


def _as_piece(chart: Chart) -> Chart:
    """Make a chart fit to stand inside a longer sentence, with one phrase over its words.

    Its wrapper goes, since a reader of brackets would take that for the start of the next tree.
    """
    chart = chart._replace(phrases=[x for x in chart.phrases if category(x[2]) != WRAPPER])
    is_fit = chart.is_rooted and chart.phrases[0][2] in SENTENCE_LABELS
    return chart if is_fit else chart.under(_LOOSE_PIECE)


def _retag(chart: Chart, given: Iterable[str]) -> Chart:
    """Put in the given tags, except for the stray marks."""
    tags = list(given)
    for mark in chart.strays:
        tags[mark] = chart.tags[mark]
    return chart._replace(tags=tags)
