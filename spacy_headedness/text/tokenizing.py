"""Cut text into tokens: spaCy's tokenizer, with more rules for English.

The rules are in `data/english_tokens.txt`. They part words from markup, citations and a forgotten
space, and keep runs of one sign whole.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from ..data import DATA
from ..errors import HeadednessError
from ..files.encodings import without_surrogates
from ..formats.offsets import Extent
from ..trees.table_files import table_rows
from .stops import PREFIXES

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokenizer import Tokenizer

# spaCy peels marks off the ends of a word one by one, in quadratic time.
_TOO_SLOW_TO_CUT = re.compile(r"[\W_]{1000}|.{10000}|(?=.{1000}).*(?<=[\W_]{1000})\Z")


def tokenize(text: str, lang: str, *, as_spacy: bool = False) -> list[Extent]:
    """Where the tokens lie in the text, those of whitespace included.

    as_spacy: Leave out our rules, for a file that counts in the tokens of `spacy.blank`.
    """
    nlp = _blank_pipeline(lang, as_spacy)
    with nlp.memory_zone():  # Otherwise the vocabulary keeps every word.
        return [(x.idx, x.idx + len(x)) for x in nlp.tokenizer(without_surrogates(text))]


def create_tokenizer() -> Callable[["Language"], "Tokenizer"]:
    """Registered as `spacy_headedness.Tokenizer.v1`."""
    return make_tokenizer


def make_tokenizer(nlp: "Language") -> "Tokenizer":
    """An ordinary spaCy tokenizer, so a saved pipeline holds all of its rules."""
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

    path = DATA / "english_tokens.txt"
    words: dict[str, list[str]] = defaultdict(list)
    patterns: dict[str, list[str]] = defaultdict(list)
    for _, (kinds, *parts) in table_rows(path.read_text("utf-8"), str(path)):
        for kind in kinds.split(","):
            words[kind] += parts
            patterns[kind].append(f"(?:{''.join(parts)})")

    spacys: Any = nlp.Defaults
    specials = dict(spacys.tokenizer_exceptions)
    for word in words["not-special"]:
        specials.pop(word, None)
    titles = sorted({title + "." for title in PREFIXES} - specials.keys())
    for word in [*words["special"], *titles]:
        specials[word.replace("|", "")] = [{"ORTH": part} for part in word.split("|")]
    keeps_hyphen = "".join(rf"(?<!(?<![\w-])(?i:{word})-)" for word in words["hyphenated"])
    infixes = [f"(?:{infix}){keeps_hyphen}" for infix in spacys.infixes]
    no_address, whole = "|".join(patterns["no-address"]), "|".join(patterns["whole"])
    address = spacys.url_match.__self__.pattern.removeprefix("(?u)")
    return Tokenizer(
        nlp.vocab,
        rules=specials,
        prefix_search=compile_prefix_regex([*patterns["prefix"], *spacys.prefixes]).search,
        suffix_search=compile_suffix_regex([*patterns["suffix"], *spacys.suffixes]).search,
        infix_finditer=compile_infix_regex([*patterns["infix"], *infixes]).finditer,
        token_match=re.compile(rf"(?:{whole})\Z|{_TOO_SLOW_TO_CUT.pattern}").match,
        url_match=re.compile(f"(?!.*?(?:{no_address})){address}").match,
    )


@cache
def _blank_pipeline(lang: str, as_spacy: bool) -> "Language":
    import spacy

    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        raise HeadednessError(f"No tokenizer for --lang {lang!r}: {error}") from None
    tokenizer: Any = nlp.tokenizer
    if nlp.lang == "en" and not as_spacy:
        nlp.tokenizer = make_tokenizer(nlp)
    elif getattr(tokenizer, "token_match", False) is None:
        tokenizer.token_match = _TOO_SLOW_TO_CUT.match
    return nlp
