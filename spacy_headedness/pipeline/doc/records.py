"""The stored form of a Doc's trees.

Each sentence is one record of plain values, kept as an extension value of its first token.
spaCy carries such values through serialization, `as_doc` and `from_docs`, and shifts their
offsets. A checksum of the tokens shows when a record no longer fits.

`as_doc` copies the records of all other sentences too, and `from_docs` may then shift such
a stray onto a sentence with the same tokens. So each record has a name of its own, which
keeps it from being overwritten, and a sentence with two different trees gets neither.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ...confidence.answers import BELIEFS, Confidences
from ...confidence.calibration import Calibration
from ...confidence.phrases import tables_of, with_tables
from ...errors import check_format_version
from ...schemes.scheme import are_ud_relations
from ...trees.arcs import Arcs
from ...trees.arrays import Groups, string_array
from ...trees.bare import has_words
from ...trees.brackets import read_brackets, write_brackets
from ...trees.forest import Forest
from ...trees.labels import EMPTY_TAG, category

FORMAT_VERSION = 1
BENEPAR_KEY: Any = ("._.", "_constituent_data", None, None)
"""Where benepar's own pipe leaves its parse."""

_NAME = "spacy_headedness"
_BELIEF = np.dtype("<f4")

Key = tuple[str, str, int, None]
"""As spaCy names a token's extension value: by a mark, a name and the token's offset."""


@dataclass(frozen=True, slots=True)
class Parse:
    """What is known about `doc[start:end]`."""

    start: int
    end: int
    tree: str = ""
    """Brackets with `=H` marks. Empty where no token has a leaf."""
    skipped: Sequence[int] = ()
    """The tokens that have no leaf, counted from `start`."""
    probabilities: Sequence[float] = ()
    governors: Sequence[int] = ()
    """As in CoNLL: the governor's leaf counted from 1, or 0."""
    relations: Sequence[str] = ()
    upos: Sequence[str] = ()
    """The universal tags, where a scheme chose them."""
    enhancement: str | None = None
    """The lines that the scheme adds to the rules of enhanced UD. None unless it is for UD."""
    span_table: bytes = b""
    """The spans that are likely to be phrases, if the parser is calibrated."""
    belief: bytes = b""
    """The rows of `Confidences.belief`, if the finder is calibrated too."""
    calibration: Calibration | None = None
    """The finder's weights. Confidences are worked out when they are read."""
    checksum: int | None = None
    """Of the tokens' texts. Storing works it out where it is not known yet."""

    @property
    def word_count(self) -> int:
        return self.end - self.start - len(self.skipped)

    @property
    def leaf_tokens(self) -> list[int]:
        """The index in the Doc of each word of the tree."""
        if not self.skipped:
            return list(range(self.start, self.end))
        skipped = set(self.skipped)
        return [self.start + i for i in range(self.end - self.start) if i not in skipped]


_STORED = tuple(x.name for x in fields(Parse) if x.name not in ("start", "end", "checksum"))
_stored_values = attrgetter(*_STORED)


def checksum_of(texts: Sequence[str]) -> int:
    return zlib.crc32("\0".join(texts).encode(errors="surrogatepass"))


def record_keys(doc: Doc) -> list[Key]:
    keys: list[Any] = [key for key in doc.user_data if isinstance(key, tuple) and len(key) == 4]
    return [key for key in keys if key[0] == "._." and key[1].partition(".")[0] == _NAME]


def has_parse(doc: Doc) -> bool:
    return not len(doc) or bool(record_keys(doc))


def make_records(doc: Doc, parses: Sequence[Parse]) -> dict[Key, dict[str, Any]]:
    """One record for each parse. The parses must have their checksums."""
    contents = [
        f"{x.checksum}{x.tree}{hash(tuple(x.governors))}{''.join(x.relations)}" for x in parses
    ]
    name = f"{_NAME}.{checksum_of(contents)}"
    records: dict[Key, dict[str, Any]] = {}
    for parse in parses:
        offset = doc[parse.start].idx
        records["._.", f"{name}.{offset}", offset, None] = dict(
            zip(_STORED, _stored_values(parse), strict=True),
            version=FORMAT_VERSION,
            tokens=parse.end - parse.start,
            checksum=parse.checksum,
        )
    return records


def read_records(doc: Doc) -> dict[Key, Parse]:
    """The parses that fit the Doc, in order. Retokenized sentences leave gaps."""
    user_data: dict[Any, Any] = doc.user_data
    texts = [token.text for token in doc]
    token_at = {token.idx: token.i for token in doc}
    fitting, stand_ins = {}, []
    for key in sorted(record_keys(doc), key=lambda key: key[2]):
        record, start = user_data[key], token_at.get(key[2])
        if start is None or not isinstance(record, dict):  # Older Docs also hold plain names.
            continue
        check_format_version(record.get("version"), FORMAT_VERSION, "The parse on this Doc")
        end, checksum = start + record["tokens"], record["checksum"]
        if end <= len(doc) and checksum == checksum_of(texts[start:end]):
            values = {name: record[name] for name in _STORED if name in record}
            if "enhancement" not in record and _was_ud(record):
                values["enhancement"] = ""
            fitting[key] = Parse(start, end, checksum=checksum, **values)
            stand_ins += [] if record.get("is_parsed", True) else [key]
    for key in stand_ins:
        fitting[key] = _as_flat_tree(fitting[key], fitting.values())
    return _undisputed(_end_to_end(fitting, len(doc)) or fitting, len(doc))


def _as_flat_tree(stand_in: Parse, others: Iterable[Parse]) -> Parse:
    """Release 0.1.0 left a very long sentence flat. Make it follow the scheme of the others."""
    model = next((parse for parse in others if parse.upos), None)
    if model is None:
        return stand_in
    # Its words all have the relation `dep`, which UD does not allow for `PUNCT`.
    return replace(stand_in, upos=["X"] * stand_in.word_count, enhancement=model.enhancement)


def _was_ud(record: dict[str, Any]) -> bool:
    """Whether the arcs in a record from before release 0.2.0 follow UD.

    An empty `upos` shows that they followed no scheme. The oldest records lack that field.
    """
    relations = record.get("relations", ())
    return bool(relations and record.get("upos", True)) and are_ud_relations(relations)


def _end_to_end(parses: dict[Key, Parse], length: int) -> dict[Key, Parse]:
    """Keep the parses that, laid end to end with others, cover the whole Doc."""
    from_first, to_last = {0}, {length}
    for parse in parses.values():
        if parse.start in from_first:
            from_first.add(parse.end)
    for parse in reversed(parses.values()):
        if parse.end in to_last:
            to_last.add(parse.start)
    return {key: x for key, x in parses.items() if x.start in from_first and x.end in to_last}


def _undisputed(parses: dict[Key, Parse], length: int) -> dict[Key, Parse]:
    """Keep one of each set of equal parses, and drop any that overlaps a different one."""
    distinct = {
        (x.start, x.end, x.tree, *map(tuple, (x.skipped, x.governors, x.relations))): key
        for key, x in parses.items()
    }
    kept = {key: parses[key] for key in distinct.values()}
    covers = np.zeros(length, np.intp)
    for parse in kept.values():
        covers[parse.start : parse.end] += 1
    return {key: x for key, x in kept.items() if covers[x.start : x.end].max() == 1}


def forest_of(parses: Sequence[Parse]) -> Forest:
    """The trees of parses that have one, with their heads and probabilities."""
    forest = read_brackets("".join(parse.tree for parse in parses))
    forest = with_tables(forest, [parse.span_table for parse in parses if parse.tree])
    if not any(parse.probabilities for parse in parses):
        return forest
    each = (parse.probabilities or [np.nan] * parse.tree.count("(") for parse in parses)
    return replace(forest, probability=np.fromiter(chain.from_iterable(each), np.float32))


def read_aligned(
    parses: Sequence[Parse], forest: Forest | None = None
) -> tuple[Sequence[Parse], Forest]:
    """Read the trees, and make sure that each parse has one token for each word of its tree.

    A Doc may have tokens for leaves that count as no words, such as `(ID 12)`: one that was
    saved when they still did, or one whose parser predicts such tags.
    forest: The parses' trees, if they are at hand.
    """
    forest = forest_of(parses) if forest is None else forest
    tokens = sum(parse.word_count for parse in parses if parse.tree)
    if has_words(forest)[forest.shape.leaves].sum() == tokens:
        return parses, forest
    aligned = [_skip_non_words(parse) if parse.tree else parse for parse in parses]
    return aligned, forest_of(aligned)


def _skip_non_words(parse: Parse) -> Parse:
    forest, tokens = forest_of([parse]), np.array(parse.leaf_tokens)
    is_word = has_words(forest)[forest.shape.leaves]
    if is_word.sum() == len(tokens):
        return parse
    has_token = [category(tag) != EMPTY_TAG for tag in forest.token_tags]
    kept = set(tokens[is_word if len(is_word) == len(tokens) else is_word[has_token]].tolist())
    skipped = [i - parse.start for i in range(parse.start, parse.end) if i not in kept]
    if not kept:
        return Parse(parse.start, parse.end, "", skipped)
    return Parse(
        parse.start, parse.end, parse.tree, skipped, parse.probabilities, checksum=parse.checksum
    )


def arcs_of(parses: Sequence[Parse], bare: Forest) -> Arcs | None:
    """The learned arcs, if every parse has them."""
    governors = [governor for parse in parses for governor in parse.governors]
    if len(governors) != len(bare.shape.leaves):
        return None
    relations = string_array([relation for parse in parses for relation in parse.relations])
    arcs = Arcs.from_sentences(bare, np.array(governors, np.intp), relations)
    upos = [tag for parse in parses for tag in parse.upos]
    return replace(arcs, upos=string_array(upos)) if len(upos) == len(governors) else arcs


def confidences_of(parses: Sequence[Parse], bare: Forest, arcs: Arcs | None) -> Confidences:
    blank = bytes(BELIEFS * _BELIEF.itemsize)
    rows = b"".join(parse.belief or blank * parse.word_count for parse in parses)
    belief = np.frombuffer(rows, _BELIEF).reshape(-1, BELIEFS)
    return Confidences(bare, arcs, belief, [parse.calibration for parse in parses])


def with_trees(
    parses: Sequence[Parse],
    forest: Forest,
    arcs: tuple[Forest, Arcs] | None = None,
    confidences: Confidences | None = None,
) -> list[Parse]:
    """Put a new tree into each parse, with the arcs of the trees' bare view if there are any."""
    nothing: Sequence[Sequence[Any]] = [()] * len(parses)
    probabilities = governors = relations = upos = nothing
    if not np.isnan(forest.probability).all():
        probabilities = _split(forest.probability, Groups(np.bincount(forest.shape.tree)))
    if arcs is not None:
        bare, found = arcs
        governors = _split(found.in_sentences(bare), bare.shape.sentences)
        relations = _split(found.relation, bare.shape.sentences)
        upos = nothing if found.upos is None else _split(found.upos, bare.shape.sentences)
    beliefs = [b""] * len(parses)
    calibrations: Sequence[Calibration | None] = [None] * len(parses)
    if confidences is not None:
        calibrations, rows = confidences.calibrations, confidences.belief.astype(_BELIEF)
        edges = [*confidences.bare.shape.sentences.starts.tolist(), len(rows)]
        beliefs = [
            rows[a:b].tobytes() if x else b""
            for (a, b), x in zip(pairwise(edges), calibrations, strict=True)
        ]
    lines = [None if arcs is None else arcs[1].enhancement] * len(parses)
    checksums = [parse.checksum for parse in parses]
    columns = (
        probabilities,
        governors,
        relations,
        upos,
        lines,
        tables_of(forest),
        beliefs,
        calibrations,
    )
    return [
        Parse(old.start, old.end, tree, old.skipped, *found)
        for old, tree, *found in zip(
            parses, write_brackets(forest), *columns, checksums, strict=True
        )
    ]


def _split(values: NDArray[Any], groups: Groups) -> list[tuple[Any, ...]]:
    """Split values into tuples, which the garbage collector stops visiting, unlike lists."""
    return list(map(tuple, groups.split(values.tolist())))
