"""Tell a file's format from its beginning, for the readers of trees, of spans and of raw text."""

import csv
import re
from collections import Counter
from enum import Enum

from .conll import CONLL_ROW, MALT_ROW, TREE_COMMENT
from .conll2012 import CONLL2012_ROW
from .corenlp import CORENLP_SENTENCE
from .sinica import SINICA_LINE
from .upos import is_noun_or_verb_tag


class Kind(Enum):
    """Every format that is known, under the name that messages give it. Not all can be read."""

    BRACKETS = "brackets"
    CORENLP = "corenlp"
    SINICA = "sinica"
    CONLL2012 = "conll2012"
    CONLLU = "conllu"
    MALT = "malt"
    STANZA = "conllu with trees"
    UNPARSED_CONLL2012 = "conll2012 without trees"
    JSON = "JSON or JSON Lines"
    NEGRA = "Negra export"
    CORENLP_XML = "CoreNLP XML"
    ALPINO = "Alpino XML"
    TIGER = "TigerXML"
    BRAT = "brat's standoff format"
    IOB_WORDS = "words with IOB tags"
    IOB_COLUMNS = "tagged columns, with IOB tags"
    TAGGED_WORDS = "tagged text, as in Rain/NN"
    TAGGED_COLUMNS = "tagged columns, with a word on each line"
    TABLE = "a CSV table"
    NOT_TEXT = "a file that is not plain text"


_TREE_LINE = (
    # A phrase, after any markup, or after an id or a score.
    r"^[ \t]*(?:(?:<[^<>\n]*>[ \t]*)*|[^()\n]{1,500}\t *|(?:[^\s()#]{0,50}\d[:.]? +){1,4})"
    r"\(\s*(?:[^\s()]+\s*)?\("
    r"|^[ \t]*(?:<[^<>\n]*>[ \t]*)*\(\s*[^\s()]+\s+[^\s()]+\s*\)[ \t]*$"  # A lone leaf.
    r"|^/~?\*[ \t]*$"  # CorpusSearch's comments have lines that pass for CoNLL rows.
)
_JSON = (
    r"""\A\s*(?:\[\s*)*\{\s*["'}]|^\{"\w+"\s*:"""
    r'|\A\s*(?:\[\s*)+"(?:[^"\\\n]|\\.){0,9999}"\s*(?:,\s*["\d\[{]|\]\s*(?:[,\]]|\Z))'
)
# One line of these settles the format. If a line has two of them, the earlier one here counts.
_SURE_SIGNS = [
    (kind, re.compile(sign, re.ASCII | re.MULTILINE) if isinstance(sign, str) else sign)
    for kind, sign in (
        (Kind.JSON, _JSON),
        (Kind.NEGRA, r"^#(?:FORMAT [34]\s|BOT [A-Z]+\s|BOS \d+\s)"),
        (Kind.CORENLP_XML, r"CoreNLP-to-HTML\.xsl|<CharacterOffsetBegin>|<parse>\s*\(ROOT\b"),
        (Kind.ALPINO, r"<alpino_ds\b"),
        (Kind.TIGER, r"<(?:graph\s[^<>]*root=|terminals>|feature\s[^<>]*domain=|edgelabel>)"),
        (Kind.SINICA, SINICA_LINE),
        (Kind.CONLL2012, CONLL2012_ROW),
        (Kind.CONLLU, r"^1(?:\t[^\t\n]+){9}$"),  # Its word may be a bracket.
        (Kind.BRACKETS, _TREE_LINE),
        (Kind.CORENLP, CORENLP_SENTENCE),
        (Kind.CONLLU, CONLL_ROW),
        (Kind.CONLLU, r"^#\s*(?:percolate_format|markup_alone|global\.Entity)\s*="),
    )
]
_SUFFIXES = {
    Kind.BRACKETS: (".mrg", ".ptb", ".tree", ".trees", ".parse", ".psd"),
    Kind.CONLLU: (".conllu", ".conllx"),
    Kind.JSON: (".jsonl", ".json"),
}
_FIRST_LOOK = 2048
_ROWS = 50
"""So many lines are enough to judge a file by its look."""

_FIRST_CONLL2012_ROW = re.compile(
    r"(?am)^[ \t]*(?!1\t|.*\([A-Z]+ +\()[^\s#(]\S*[ \t]+\d+[ \t]+0[ \t]+\S+[ \t]+\S"
)
# The first line that is no comment, and the next too if it only opens a tree or JSON.
_FIRST_CONTENT = re.compile(r"(?m)^(?!#)[^\S\n]*(?:\([^)\n]*\n\s*|[\[{][\[{\s]*)?\S.*\n?")
_LEAF = re.compile(r"\([^\s()]+\s+[^\s()]+\)\s*\)")
_TEXT_AFTER_BRACKET = re.compile(r"\)\s*[A-Za-z]")
_BRAT_ROW = re.compile(r"T\d+[ \t]+\S+ \d+ \d+[;\s]")
_IOB_TAG = re.compile(r"O|[BIESLU]-\S+")
_TAG = re.compile(r"[A-Z]{1,6}\$?|[BIESLU]-\S+|-[LR]RB-|[^\w\s]{1,2}")
_TAGGED_WORD = re.compile(r"(\S+)[/_|]([A-Za-z][A-Za-z$+*-]{0,11}\d?|-[LR]RB-|[^\w\s]{1,2})")
_COLUMN_NAME = re.compile(r"(?:[^\W\d][\w.:%#/()-]*(?: [\w:%#/()-]+){0,2}|\d{4})?(?<!\.)")


def detect_format(sample: str, name: str = "", *, may_be_prose: bool = False) -> Kind | None:
    """Go by the first line that only one format could have, then by the name, then by the look.

    may_be_prose: Whether the file should be raw text. That may well quote a tree or a row of
        data, so only its first line is searched for those.
    """
    found = _by_first_line(sample) if may_be_prose else _by_any_line(sample)
    if found is Kind.CONLLU and TREE_COMMENT.search(sample):
        return Kind.STANZA
    if found:
        return found
    if "\0" in sample or sample.startswith(("%PDF-", "{\\rtf")):
        return Kind.NOT_TEXT
    if not may_be_prose:
        # A title such as "Section number 2" passes for a Malt-TAB row, so one is not enough.
        if len(MALT_ROW.findall(sample)) > sample.count("\n") / 4:
            return Kind.MALT
        stem = name.lower().removesuffix(".gz")
        found = next((kind for kind, ends in _SUFFIXES.items() if stem.endswith(ends)), None)
    lines = [x for x in sample.split("\n") if x.strip() and not x.startswith("#")][:_ROWS]
    if not found and lines and _BRAT_ROW.match(lines[0]):
        return Kind.BRAT
    return found or _tagged_words(lines) or _tagged_columns(lines) or _table(lines)


def _first_sign(sample: str) -> tuple[Kind | None, int]:
    """Give the format with the earliest sure sign, and where that line begins."""
    # Nearly every file shows its format at once, and is spared the search of the rest.
    for limit in (sample.find("\n", _FIRST_LOOK) + 1, len(sample)):
        found, start = None, limit
        for kind, sign in _SURE_SIGNS:
            match = sign.search(sample, 0, limit)
            if match and (line := sample.rfind("\n", 0, match.start()) + 1) < start:
                found, start = kind, line
        if found:
            break
    return found, start


def _by_any_line(sample: str) -> Kind | None:
    found, start = _first_sign(sample)
    end = sample.find("\n", start) + 1 or len(sample)
    # Its mentions, such as `(1|(2)`, can pass for a tree, and a numbered document for CoNLL-U.
    may_be_mistaken = found in (None, Kind.BRACKETS, Kind.CONLLU)
    if may_be_mistaken and _FIRST_CONLL2012_ROW.search(sample, 0, end):
        return Kind.UNPARSED_CONLL2012
    return found


def _by_first_line(sample: str) -> Kind | None:
    first = _FIRST_CONTENT.search(sample)
    found, _ = _first_sign(sample[: first.end()] if first else sample)
    line = first[0] if first else ""
    if found is Kind.BRACKETS and (not _LEAF.search(sample) or _TEXT_AFTER_BRACKET.search(line)):
        return None  # It is an aside, such as "(Not signed)" or "(Reuters (UK)) Owls hunt mice."
    if found is Kind.CONLLU and "\t" not in line and "_" not in line:
        return None  # It has numbers in the right places: "2 eggs for the dough, and 1 to glaze".
    return found


def _tagged_words(lines: list[str]) -> Kind | None:
    """Recognize `Rain/NN fell/VBD`, with a slash, an underscore or a bar before each tag."""
    tokens = [token for line in lines for token in line.split()[:_ROWS]]
    if len(tokens) < 2:
        return None
    if all("|" in x and _IOB_TAG.fullmatch(x.rpartition("|")[2]) for x in tokens):
        return Kind.IOB_WORDS
    pairs = [found.groups() for x in tokens if (found := _TAGGED_WORD.fullmatch(x))]
    # Lists of paths or names look the same, but have neither capitals for tags nor a tagged stop.
    is_tagged = any(word in ".," and not tag.islower() for word, tag in pairs) or (
        all(tag == tag.upper() for _, tag in pairs) and not all(x.isupper() for x, _ in pairs)
    )
    return Kind.TAGGED_WORDS if is_tagged and len(pairs) >= 0.9 * len(tokens) else None


def _tagged_columns(lines: list[str]) -> Kind | None:
    rows = [line.split() for line in lines]
    widths = Counter(map(len, rows))
    rows = [row for row in rows if len(row) == widths.most_common(1)[0][0]]
    if len(rows) < max(3, 0.9 * len(lines)):
        return None
    columns = list(zip(*rows, strict=True))
    if columns[1:] and all(map(_IOB_TAG.fullmatch, columns[-1])):
        return Kind.IOB_COLUMNS
    has_words = any(2 * sum(x.upper() != x for x in column) > len(rows) for column in columns[:2])
    # Grades and the codes of states have the shape of tags too.
    has_tags = any(
        all(map(_TAG.fullmatch, column)) and any(map(is_noun_or_verb_tag, column))
        for column in columns[1:]
    )
    return Kind.TAGGED_COLUMNS if has_words and has_tags else None


def _table(lines: list[str]) -> Kind | None:
    """Recognize short names in a header, above rows that have a cell for each."""
    if lines and re.fullmatch("sep=.", lines[0]):  # Excel reads its delimiter from this line.
        return Kind.TABLE
    for delimiter in ",;\t":
        try:
            header, *rows = csv.reader(lines, delimiter=delimiter)
        except (csv.Error, ValueError):
            continue
        whole = rows[:-1] if rows[3:] else rows  # The last may have been cut short.
        # In a chat log, the first speaker comes back. A column's name does not.
        is_chat = any(row != header and row[:1] == header[:1] != [""] for row in rows)
        fits = whole and not is_chat and all(len(row) >= len(header) for row in whole)
        if fits and header[1:] and all(header[1:]) and all(map(_COLUMN_NAME.fullmatch, header)):
            return Kind.TABLE
    return None
