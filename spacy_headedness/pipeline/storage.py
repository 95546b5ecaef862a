"""How trees and their heads are kept on a Doc.

Each sentence is one record of plain values, stored as an extension value of its first
token. spaCy carries such values through serialization, `as_doc` and `from_docs`, and
shifts their offsets. A checksum of the tokens shows when a record no longer fits.

`as_doc` copies the records of all other sentences too, and `from_docs` may then shift
such a stray onto a record that is needed. So each record is named by its checksum, and
only a pointer to that name, which can be rebuilt, has a name that all sentences share.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..errors import HeadednessError, check_format_version
from ..trees.arcs import Arcs
from ..trees.arrays import Groups, string_array
from ..trees.brackets import read_brackets, write_brackets
from ..trees.forest import Forest

FORMAT_VERSION = 1
BENEPAR_KEY: Any = ("._.", "_constituent_data", None, None)
_NAME = "spacy_headedness"

NO_PARSE = (
    "This Doc has no constituency parse. Add a parser before constituent_heads, as in "
    "nlp.add_pipe('constituency_parser', config={'model': 'benepar_en3'}), or supply trees with "
    "spacy_headedness.doc_from_trees or attach_trees. To keep the parse of a Doc, use "
    "DocBin(store_user_data=True) and span.as_doc(copy_user_data=True)."
)


class NoParse(HeadednessError):
    pass


@dataclass(frozen=True)
class Parse:
    """What is known about `doc[start:end]`."""

    start: int
    end: int
    tree: str = ""
    """Brackets with `=H` marks. Empty where the tokens are all whitespace."""
    skipped: Sequence[int] = ()
    """The tokens that have no leaf, counted from `start`."""
    is_parsed: bool = True
    """Off where the parser gave up, and the tree is a flat stand-in."""
    probabilities: Sequence[float] = ()
    governors: Sequence[int] = ()
    """As in CoNLL: the governor's leaf counted from 1, or 0."""
    relations: Sequence[str] = ()

    @property
    def leaf_tokens(self) -> list[int]:
        """The index in the Doc of each word of the tree."""
        skipped = set(self.skipped)
        return [self.start + i for i in range(self.end - self.start) if i not in skipped]


_STORED = [field.name for field in fields(Parse)][2:]


def store(doc: Doc, parses: Sequence[Parse]) -> None:
    """Replace all parses of the Doc."""
    user_data: dict[Any, Any] = doc.user_data
    # benepar's own object cannot be serialized. Its extensions then read our copy.
    user_data.pop(BENEPAR_KEY, None)
    for key in _record_keys(doc):
        del user_data[key]
    for parse in parses:
        checksum = _checksum(doc, parse.start, parse.end)
        record = {name: getattr(parse, name) for name in _STORED}
        record |= {
            "version": FORMAT_VERSION,
            "tokens": parse.end - parse.start,
            "checksum": checksum,
        }
        record_name = f"{_NAME}.{checksum}"
        user_data[_key(doc, parse.start, record_name)] = record
        user_data[_key(doc, parse.start)] = record_name


def has_parse(doc: Doc) -> bool:
    return not len(doc) or bool(_record_keys(doc))


def parses_in(doc: Doc, start: int = 0, end: int | None = None) -> Iterator[Parse]:
    """The parses that overlap these tokens. The cost does not depend on the Doc's size."""
    while start < (len(doc) if end is None else end):
        parse = _parse_at(doc, start)
        yield parse
        start = parse.end


def read_trees(parses: Sequence[Parse]) -> Forest:
    """The trees of parses that have one, with their heads and probabilities."""
    forest = read_brackets("".join(parse.tree for parse in parses))
    probabilities = [value for parse in parses for value in parse.probabilities]
    if len(probabilities) != len(forest.shape):
        return forest
    return replace(forest, probability=np.array(probabilities, np.float32))


def read_arcs(parses: Sequence[Parse], bare: Forest) -> Arcs | None:
    governors = [governor for parse in parses for governor in parse.governors]
    if len(governors) != len(bare.shape.leaves):
        return None
    relations = string_array([relation for parse in parses for relation in parse.relations])
    return Arcs.from_sentences(bare, np.array(governors, np.intp), relations)


def with_trees(
    parses: Sequence[Parse], forest: Forest, arcs: tuple[Forest, Arcs] | None = None
) -> list[Parse]:
    """Put new trees, and the arcs of their bare view, into parses that each have a tree."""
    count = len(parses)
    probabilities: list[list[Any]] = [[]] * count
    governors = relations = probabilities
    if not np.isnan(forest.probability).all():
        probabilities = Groups(np.bincount(forest.shape.tree)).split(forest.probability.tolist())
    if arcs is not None:
        bare, found = arcs
        governors = bare.shape.sentences.split(found.in_sentences(bare).tolist())
        relations = bare.shape.sentences.split(found.relation.tolist())
    columns = (parses, write_brackets(forest), probabilities, governors, relations)
    return [
        replace(parse, tree=tree, probabilities=beliefs, governors=heads, relations=names)
        for parse, tree, beliefs, heads, names in zip(*columns, strict=True)
    ]


def _key(doc: Doc, token: int, name: str = _NAME) -> tuple[str, str, int, None]:
    return "._.", name, doc[token].idx, None


def _checksum(doc: Doc, start: int, end: int) -> int:
    text = "\0".join([token.text for token in doc[start:end]])
    return zlib.crc32(text.encode(errors="surrogatepass"))


def _record_keys(doc: Doc) -> list[Any]:
    extensions = (key for key in doc.user_data if isinstance(key, tuple) and len(key) == 4)
    return [key for key in extensions if key[0] == "._." and key[1].partition(".")[0] == _NAME]


def _fit(doc: Doc, start: int, name: str) -> Parse | None:
    user_data: dict[Any, Any] = doc.user_data
    record = user_data[_key(doc, start, name)]
    check_format_version(record.get("version"), FORMAT_VERSION, "The parse on this Doc")
    end = start + record["tokens"]
    if end > len(doc) or record["checksum"] != _checksum(doc, start, end):
        return None
    return Parse(start, end, **{field: record[field] for field in _STORED})


def _parse_at(doc: Doc, token: int) -> Parse:
    user_data: dict[Any, Any] = doc.user_data
    for start in range(token, -1, -1):
        if (name := user_data.get(_key(doc, start))) and (parse := _fit(doc, start, name)):
            if token < parse.end:
                return parse
            break
    if not _record_keys(doc):
        raise NoParse(NO_PARSE)
    if recovered := _recover(doc):
        store(doc, recovered)
        return next(parse for parse in recovered if token < parse.end)
    raise HeadednessError(
        f"Token {token} ({doc[token].text!r}) no longer fits the Doc's constituency parse: its "
        "sentence was retokenized, cut or added after parsing. Retokenize before the parser "
        "runs, or parse the Doc again."
    )


def _recover(doc: Doc) -> list[Parse] | None:
    """Find each sentence's record among all that lie on its first token."""
    names: dict[int, list[str]] = {}
    for _, name, offset, _ in _record_keys(doc):
        if name != _NAME:
            names.setdefault(offset, []).append(name)
    parses: list[Parse] = []
    start = 0
    while start < len(doc):
        fitting = filter(None, (_fit(doc, start, name) for name in names.get(doc[start].idx, [])))
        parse = max(fitting, key=lambda found: found.end, default=None)
        if parse is None:
            return None
        parses.append(parse)
        start = parse.end
    return parses
