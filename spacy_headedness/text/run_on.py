"""Find the ends of sentences that the punctuation does not show, by the parser's own scores.

The parser reads a window of words, with no phrase forced over all of them. If it finds a row
of sentences there, those are the cuts. A parser that has learned from single sentences joins
them into one, but still scores the clauses: there a cut is where one ends and another begins.
"""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

import numpy as np

from ..parsing.chart_parser import Parser
from ..parsing.charts import Chart
from ..parsing.cky import Chains, best_subtrees
from ..trees.arrays import Floats
from ..trees.table_files import listed
from .stops import STOPS, may_end_sentence

_LONGEST_UNSTOPPED = 25
"""The most words in a row without punctuation, where no stop ends them."""
_LONGEST_UNPUNCTUATED = 55
"""The most words of a sentence whose only punctuation is at its end."""
_LONGEST_WITH_COMMAS = 100
"""The most words in a row where a sentence has more punctuation, or in all where it has no end."""
_ENDS_OF_CLAUSES = ":;,—–"
"""Before a list, and at the end of its items, these stand where a stop would."""

_WINDOW, _STRIDE = 36, 20
"""Windows overlap, and each judges the words in its middle."""

# What a sentence costs by its number of words, in log odds. None is longer than the table.
_LENGTHS = np.arange(1, 61)
_COSTS = 2.0 * (_LENGTHS < 4) + 0.1 * np.maximum(_LENGTHS - 20, 0)

_CLAUSES = listed("tags.txt", "clause")
SENTENCE_LABELS = _CLAUSES | listed("tags.txt", "fragment")
"""What may stand as a sentence, so that a scheme converts such a piece by itself."""
_VERB_PHRASES, _NOUN_PHRASES = listed("tags.txt", "verb-phrase"), listed("tags.txt", "noun-phrase")
_MAIN_VERBS, _NAMES = listed("tags.txt", "main-verb"), listed("tags.txt", "name")
_COST_OF_SENTENCE = 1.0
# The log odds of a cut, by logistic regression on GUM's dev split. They weigh the best score of
# a clause, a verb phrase and a noun phrase that begins or ends there, and what the best tree
# loses by the cut.
_BEGINS, _ENDS, _LOSS = np.array([0.27, -0.15, 0.0]), np.array([0.09, 0.14, 0.11]), -0.08
_LEAST_ODDS = -1.0
_CERTAIN, _RULED_OUT = 5.0, -100.0


def runs_on(words: Sequence[str], is_given: bool) -> bool:
    """Whether these words go on for longer than a sentence does without punctuation."""
    if len(words) <= _LONGEST_UNSTOPPED:
        return False
    runs = groupby(words, lambda word: word == "-" or any(map(str.isalnum, word)))
    lengths = [len(list(run)) for are_words, run in runs if are_words]
    has_stop = any(word[-1] in STOPS for word in words[-5:])
    # A transcript in small letters may have a single stop, at its very end.
    seems_whole = has_stop and (is_given or len(lengths) > 1 or not "".join(words).islower())
    if seems_whole or any(word[-1] in _ENDS_OF_CLAUSES for word in words[-2:]):
        most = _LONGEST_WITH_COMMAS if len(lengths) > 1 else _LONGEST_UNPUNCTUATED
        return max(lengths, default=0) > most
    return len(words) > _LONGEST_WITH_COMMAS or max(lengths, default=0) > _LONGEST_UNSTOPPED


def cuts_in_run_on(parser: Parser, words: Sequence[str], spaces: Sequence[bool]) -> list[int]:
    """The first word of each sentence but the first. No sentence is too long for the parser."""
    groups, margin = _label_groups(parser.labels.chains), (_WINDOW - _STRIDE) // 2
    odds = np.zeros(len(words))
    for start in range(0, max(len(words) - 2 * margin, 1), _STRIDE):
        window = slice(start, start + _WINDOW)
        if (scores := parser.score_spans(words[window], spaces[window], groups)) is not None:
            skipped = margin if start else 0
            found = _odds_of_cuts(scores)[skipped:]
            odds[start + skipped :][: len(found)] = found
    # No sentence ends inside "do|n't", or before a comma. Chinese has no spaces to go by.
    if 2 * sum(spaces) > len(words):
        odds[~np.array(spaces)] = _RULED_OUT
    odds[-1] = 0
    cuts = _best_cuts(len(words), lambda end: odds[end - 1] - _COSTS[:end][::-1])
    pieces = pairwise([0, *cuts, len(words)])
    return [cut for piece in pieces for cut in _starts_that_fit(parser, words, spaces, *piece)][1:]


def _starts_that_fit(
    parser: Parser, words: Sequence[str], spaces: Sequence[bool], start: int, end: int
) -> list[int]:
    """Halve a piece whose words are so long that they overfill the encoder."""
    if end - start == 1 or parser.subwords.fits(words[start:end], spaces[start:end]):
        return [start]
    halves = pairwise([start, (start + end) // 2, end])
    return [cut for half in halves for cut in _starts_that_fit(parser, words, spaces, *half)]


def _label_groups(chains: Chains) -> list[list[int]]:
    """Group the ids of labels: all, then sentences, clauses, verb phrases and noun phrases."""
    labelled = {number: chain for number, chain in enumerate(chains) if chain}
    groups = [
        [i for i, chain in labelled.items() if chain[0] in SENTENCE_LABELS],
        [i for i, chain in labelled.items() if len(chain) == 1 and chain[0] in _CLAUSES],
        [i for i, chain in labelled.items() if chain[-1] in _VERB_PHRASES],
        [i for i, chain in labelled.items() if chain[0] in _NOUN_PHRASES],
    ]
    return [group or list(labelled) for group in [[], *groups]]


def _odds_of_cuts(scores: Floats) -> Floats:
    """How much likelier than not a cut is after each word of a window but the last."""
    own, as_sentence, phrases = np.maximum(scores[0], 0), scores[1], scores[2:]
    first, last = np.triu_indices(len(own))
    trees = np.zeros_like(own)
    trees[first, last] = best_subtrees(own[None])[0][0, first, last - first]
    inside = trees - own
    sentences = inside + as_sentence - _COST_OF_SENTENCE
    if row := _best_cuts(len(own), lambda end: sentences[:end, end - 1]):
        return np.where(np.isin(np.arange(1, len(own)), row), _CERTAIN, -_CERTAIN)
    loss = inside[0, -1] - trees[0, :-1] - trees[1:, -1]
    odds = _BEGINS @ phrases.max(2)[:, 1:] + _ENDS @ phrases.max(1)[:, :-1] + _LOSS * loss
    return np.asarray(odds - _LEAST_ODDS)


def _best_cuts(length: int, scores_up_to: Callable[[int], Floats]) -> list[int]:
    """Cut words into the pieces whose scores add up to the most.

    scores_up_to: Gives the scores of the pieces that end before a word, the longest first.
    """
    best, previous = np.zeros(length + 1), [0] * (length + 1)
    for end in range(1, length + 1):
        scores = scores_up_to(end)
        totals = best[end - len(scores) : end] + scores
        best[end], previous[end] = totals.max(), end - len(scores) + int(totals.argmax())
    cuts = [previous[length]]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return cuts[-2::-1]


def cuts_at_doubtful_stops(words: Sequence[str], chart: Chart) -> list[int]:
    """The sentences that begin after an abbreviation, an initial, or a stop without a space.

    In "She moved to the U.S. Prices were high", only the tree shows that no name goes on.
    """
    starts = [0]
    for after, word in enumerate(words[:-2], 1):
        if word[-1] != "." or not words[after].istitle() or words[after][-1] == ".":
            continue
        sides = chart.tags[starts[-1] : after], chart.tags[after:]
        if (
            may_end_sentence(word[:-1] or words[after - 2])
            and all(_MAIN_VERBS.intersection(tags) for tags in sides)
            and not _is_one_name(chart, after)
        ):
            starts.append(after)
    return starts[1:]


def _is_one_name(chart: Chart, word: int) -> bool:
    """Whether the word is part of a name, and not the subject of a clause of its own."""
    opens_clause = any(start == word and label in _CLAUSES for start, _, label in chart.phrases)
    return chart.tags[word] in _NAMES and not opens_clause
