"""Decide by a sentence's tree whether a handle, an address or the like is one of its words.

Reading a mark as a word costs an arc, but taking a word for a mark loses a subject. So a
doubtful mark is left out only where it hangs loose: at an edge, after a noun, or in a row.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import dropwhile

from ..parsing.charts import Chart
from ..trees.table_files import listed
from .stops import needs_noun
from .stray_marks import StrayMark

_tags = partial(listed, "tags.txt")
_OPENING = _tags("opens-noun-phrase")
_MOST_IN_NOUN_PHRASE = 2
"""A longer row at the end is a list of tags or of readers, even after a verb."""
_ELLIPSES = ("…", "...")


def needless_marks(
    places: Mapping[StrayMark, tuple[int, int]], words: Sequence[str], chart: Chart
) -> set[StrayMark]:
    """Pick the marks that the sentence is complete without.

    places: In order, each doubtful mark with its first word and the word after its last.
    """
    rows: list[list[StrayMark]] = []  # Marks that follow each other directly are judged together.
    for mark, (first, _) in places.items():
        if rows and places[rows[-1][-1]][1] >= first:
            rows[-1].append(mark)
        else:
            rows.append([mark])
    needless = set()
    for row in rows:
        first, end = places[row[0]][0], places[row[-1]][1]
        # A post that was cut short ends in an ellipsis, perhaps after part of a word.
        is_last = end == len(words) or (end >= len(words) - 2 and words[-1] in _ELLIPSES)
        is_number = row[0].tag in _tags("number")
        if first and _is_awaited(words[first - 1], chart.tags[:first], is_number):
            if is_last:
                is_list = len(row) > _MOST_IN_NOUN_PHRASE and chart.tags[first - 1] not in _OPENING
                needless.update(row if is_list else row[1:])
        elif first and is_number:  # A citation, which the tree may have joined to the subject.
            needless.update(row)
        elif end < len(words) and _heads_subject(chart, end - 1):
            needless.update(row[:-1])
        elif is_last or row[1:] or _hangs_loose(row[0], chart.tags[:first], chart.tags[end]):
            needless.update(row)
    return needless


def _is_awaited(previous_word: str, tags: Sequence[str], is_number: bool) -> bool:
    """Whether the words with these tags call for a noun, as "write to" and "a very fine" do."""
    if needs_noun(previous_word, len(previous_word)):
        return True
    if is_number and tags[-1] in _tags("participle"):  # "as described [3, 4]"
        return False
    opening = next(dropwhile(_tags("modifier").__contains__, reversed(tags)), "")
    calls = _tags("verb") | _tags("before-noun-phrase")
    return opening in _OPENING or tags[-1] in calls


def _hangs_loose(mark: StrayMark, tags_before: Sequence[str], next_tag: str) -> bool:
    """Whether the sentence can do without this single mark, which words follow.

    A time is needed before a noun or a finite verb. A handle or an address is needed unless what
    stands before it is complete. A hashtag, which has no stand-in, is always needed here.
    """
    if mark.tag in _tags("number"):
        return next_tag not in _tags("noun") | _tags("finite")
    is_complete = not tags_before or tags_before[-1] in _tags("noun") | _tags("closing")
    return bool(mark.stand_in) and is_complete


def _heads_subject(chart: Chart, word: int) -> bool:
    """Whether the word is a possessor, or the noun of a phrase that a finite verb follows."""
    tags = chart.tags
    if tags[word + 1] in _tags("link"):
        return True
    verb_phrases = {start for start, _, x in chart.phrases if x in _tags("verb-phrase")}
    insertions = {a: b for a, b, x in reversed(chart.phrases) if x in _tags("insertion")}
    for start, end, label in chart.phrases:
        if label in _tags("noun-phrase") and start <= word < end:
            verb = end
            while verb < len(tags) and (verb in insertions or tags[verb] in _tags("adverbial")):
                verb = insertions.get(verb, verb + 1)
            is_head = end == word + 1 or tags[word + 1] in _tags("after-noun")
            is_finite = verb < len(tags) and tags[verb] in _tags("finite")
            if is_head and is_finite and verb_phrases & {end, verb}:
                return True
    return False
