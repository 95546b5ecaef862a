"""Tell a full stop that ends a sentence from one in an abbreviation, a number or a quotation.

The words that help to decide are in `data/sentence_cues.txt`.
"""

import re
import unicodedata

from ..trees.table_files import listed

CUES = "sentence_cues.txt"

_UNSPACED_STOPS = listed(CUES, "unspaced-stop")
STOPS = "".join(sorted(listed(CUES, "stop") | _UNSPACED_STOPS))
"""Every mark that ends a sentence. They need no escape in a regular expression's class."""
CLOSERS = "\"'”’»)]"
"""The quotes and brackets that may follow the last stop of a sentence."""
PREFIXES = listed(CUES, "prefix")
_NUMBERED = listed(CUES, "numbered")
ABBREVIATIONS = listed(CUES, "abbreviation") | {word.lower() for word in PREFIXES}
_LABELLED = listed(CUES, "labelled")
_CALENDAR = listed(CUES, "calendar")
UNFINISHED = listed(CUES, "unfinished")
_REPORTING = listed(CUES, "reporting")
_OPENERS = listed(CUES, "opener")
_BEFORE_NOUN = UNFINISHED | listed(CUES, "before-noun")

# A full stop after the word would make it an initial, as in "J. A. Smith".
_FIRST_WORD = re.compile(r"[\"'“‘«(\[`*_ ]{0,4}([A-Z][a-z]*)(?![\w.&\u0300-\u036f-])")
EMOJI = r"[\U0001f1e6-\U0001faff\u2600-\u27bf\u2b50][\ufe0f\u200d]{0,2}"
STOP = re.compile(
    r"""
    (?P<mark> [STOPS](?:[STOPS]|[ ]\.(?!\w)){0,50} | (?P<emoji>EMOJI) )
    # What still belongs to the sentence: quotes and brackets, also in tokenized text,
    (?P<closers> (?: ["'”’»)\]}*_」』）》] | [ ](?:[”’»)\]}]|'')(?!\w) ){0,8} )
    # and then footnote marks, a mark of omission, a smiley, or the links and tags of a post.
    (?: [ ]?\[[ ]?(?:\d[\d,–\- ]{0,20}|…|\.\.\.)\](?!\s+[a-z]) | [ ][:;]-?[()DP](?!\w)
      | [ ]?EMOJI
      | [ ]+(?:[(<]?https?://\S{1,2000}|[@\#]\w+|[\w.+-]{1,64}@[\w.-]+)
        (?!\S|[ ]+(?!http)[a-z]) ){0,20}
    """.replace("EMOJI", f"(?:{EMOJI}){{1,20}}").replace("STOPS", STOPS),
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"(?:[^\W_]|(?<=\w)[.'’&](?=\w))*\Z")
_NEXT_WORDS = re.compile(r"\s*[\"'“‘«„¿¡(\[`*_ ]{0,4}(?P<first>\S+)\s*(\w*)\s*(\w*)")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]{1,2}")
_ITEM_NUMBER = re.compile(
    r"[#>\s]*(?:(?:Figure|Fig\.|Table|Step|Chapter|Section|Part|Article)\s)?"
    r"(?:\d{1,3}(?:\.\d{1,2})*|[a-zA-Z]|[IVX]{1,5}|[ivx]{1,5})\s?"
)
_CAPITALIZED = re.compile(r"[A-Z][a-z]+\b")
_IN_ADDRESS = re.compile(r"[/\\@]\S*\Z")
# What follows a book's or a journal's short name: "Matt. 5:9", "Supp. 2d", "Ct. 113, 120".
_CITED_NUMBER = re.compile(r"[1-9]\d*(?::\d|d\b|(?:st|nd|rd|th)\s+[\d(A-Z]|[,;)–-]|\s\()|§")
_LONGEST_CITED = 6
_ASIDE_GOES_ON = re.compile(r"(?:[^()\n]|\n(?!\s*\n)){1,80}(?<![:;.!?-])\)")
_LONGEST_WORD = 40
_BEFORE_UNIT = ("°", "º", "/")


def stop_ends_sentence(text: str, stop: re.Match[str], sentence_start: int, after: int) -> bool:
    """Judge a match of `STOP`. A new sentence would begin at the next word, which is `after`."""
    mark, end = stop["mark"], stop.end()
    following = _NEXT_WORDS.match(text, after, after + 3 * _LONGEST_WORD)
    if following is None or following["first"][0] in ",;:，、":
        return False
    if mark[0] in _UNSPACED_STOPS:
        return not (mark == "．" and text[end].isdigit())
    if stop["emoji"]:  # It may also be a bullet, or stand for a word.
        return stop.start() > sentence_start and opens_sentence(text, following.start("first"))
    word = _word_before(text, stop.start())
    if not text[end].isspace():  # A forgotten space, but not "example.com" or "Node.Js".
        if not text[end].isalpha() or _IN_ADDRESS.search(text, max(end - 200, 0), end):
            return False
        is_plain = word.isdigit() or (
            word.isalpha()
            and len(word) > 1
            and not _is_abbreviation(word, "")
            and word not in PREFIXES
        )
        is_capital = mark in "?!" and _CAPITALIZED.match(text, end) is not None
        return is_plain and (is_capital or opens_sentence(text, end))
    if _ASIDE_GOES_ON.match(text, end) and _is_in_aside(text, sentence_start, end):
        return False
    next_word, closers = following["first"], stop["closers"]
    is_opener = opens_sentence(text, following.start("first"))
    if mark == ".":
        if _ITEM_NUMBER.fullmatch(text, sentence_start, stop.start()):
            return False
        if word in PREFIXES and not closers:
            return False
        if word.lower() in _NUMBERED and any(map(str.isdigit, next_word[:2])):
            return False
        if word.istitle() and len(word) <= _LONGEST_CITED and _CITED_NUMBER.match(text, after):
            return False
        word_start = stop.start() - len(word)
        is_unit = text.endswith(_BEFORE_UNIT, 0, word_start) and next_word[0].isupper()
        if not is_unit and _is_abbreviation(word, _word_before(text, word_start - 1)):
            words_before = text.count(" ", max(sentence_start, end - 100), end)
            return is_opener or _shows_new_sentence(next_word, word + closers, words_before)
    if mark.startswith(("..", ". .", "…")) and mark.count(".") != 4:
        return is_opener or (next_word.istitle() and next_word != "I")
    if next_word.islower() and next_word[0].isalpha():
        return not closers and _is_careless(text[sentence_start], word, mark)
    if closers and mark != ".":
        is_aside = ")" in closers and text[sentence_start] != "("
        return is_opener or not (is_aside or _REPORTING.intersection(following.groups()))
    return True


def opens_sentence(text: str, position: int) -> bool:
    """Whether the word here owes its capital to the start of a sentence, as "The" does."""
    word = _FIRST_WORD.match(text, position)
    return word is not None and word[1].lower() in _OPENERS


def needs_noun(text: str, position: int) -> bool:
    """Whether the word before this position calls for a noun, as "from" does."""
    words = text[max(position - _LONGEST_WORD, 0) : position].split()
    return bool(words) and words[-1].lstrip("(").lower() in _BEFORE_NOUN


def may_end_sentence(word: str) -> bool:
    """Whether a sentence can end at a full stop after this word, as it cannot after "Dr"."""
    return word not in PREFIXES and word[-1:].isalnum()


def _is_in_aside(text: str, sentence_start: int, position: int) -> bool:
    """Whether a bracket is open that began a little earlier, inside the sentence."""
    opening = text.rfind("(", max(sentence_start + 1, position - 80), position)
    return opening > 0 and text[opening - 1] not in ":;-" and ")" not in text[opening:position]


def _word_before(text: str, position: int) -> str:
    before = text[max(position - _LONGEST_WORD, 0) : max(position, 0)]
    word = _LAST_WORD.search(unicodedata.normalize("NFC", before))
    return word.group() if word else ""


def _is_abbreviation(word: str, previous: str) -> bool:
    if len(word) == 1 and word.isupper():
        is_pronoun = word == "I" and previous.islower()
        return not is_pronoun and previous.lower() not in _LABELLED
    is_letter = len(word) == 1 and word.isalpha()
    return is_letter or word.lower() in ABBREVIATIONS or bool(_DOTTED.fullmatch(word))


def _shows_new_sentence(next_word: str, abbreviation: str, words_before: int) -> bool:
    """Whether the word after an abbreviation surely begins a sentence.

    A capital alone does not show that, since most belong to names, as in "U.S. Army".
    """
    if not next_word[0].isupper():
        return False
    if abbreviation.lower() in ("a.m", "p.m"):
        is_only_the_time = words_before <= 3  # "At 5 p.m. Ada left."
        is_name = next_word.istitle() and next_word.rstrip(".,").lower() not in _CALENDAR
        return (is_name or next_word == "I") and not is_only_the_time
    is_closed = not abbreviation[-1].isalnum()
    is_symbol = len(abbreviation) == 1 and abbreviation.islower()
    is_person = next_word == "I" or next_word.removesuffix(".") in PREFIXES
    return is_closed or is_symbol or is_person or abbreviation == "etc"


def _is_careless(first_letter: str, word: str, mark: str) -> bool:
    """Whether a small letter after the mark comes from a writer who saves on capitals.

    The other reading is an abbreviation that we don't know, or a name such as "Yahoo!".
    """
    return first_letter.islower() or len(mark) > 1 or (word.islower() and len(word) > 4)
