"""Put parses on a Doc, and find them again. A Doc's records are read once, and remembered."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc

from ..errors import HeadednessError
from ..trees.arcs import Arcs
from ..trees.arrays import Groups, Ints, string_array
from ..trees.brackets import read_brackets, write_brackets
from ..trees.forest import Forest
from .records import Key, make_records, read_records, record_keys
from .records import Parse as Parse
from .registration import register_extensions
from .watch import Watch

BENEPAR_KEY: Any = ("._.", "_constituent_data", None, None)
_CACHE = "_spacy_headedness"

NO_PARSE = (
    "This Doc has no constituency parse. Add a parser before constituent_heads, as in "
    "nlp.add_pipe('constituency_parser', config={'model': 'benepar_en3'}), or supply trees with "
    "spacy_headedness.doc_from_trees or attach_trees. To keep the parse of a Doc, use "
    "DocBin(store_user_data=True) and span.as_doc(copy_user_data=True)."
)


class NoParse(HeadednessError):
    pass


class DocCache:
    """A Doc's parses and what was worked out from them, until the tokens or records change."""

    def __init__(self, doc: Doc, keys: Sequence[Key], parses: Sequence[Parse]):
        self.parses = parses
        self.claims: Ints | None = None
        """The anchor rule's rows for all words, where the pipe has left them."""
        self.answers: dict[str, Any] = {}
        self.watch = Watch(doc, partial(_look, keys))
        self._starts = [parse.start for parse in parses]
        self._is_whole = sum(parse.end - parse.start for parse in parses) == len(doc)
        # `user_data` would be saved and copied, and a weak dictionary would keep a Doc alive
        # through its cached Spans. `doc.spans` is a plain object that lives as long as its Doc.
        vars(doc.spans)[_CACHE] = self

    def parse_at(self, doc: Doc, token: int) -> Parse:
        number = bisect_right(self._starts, token) - 1
        if number < 0 or token >= self.parses[number].end:
            raise HeadednessError(
                f"Token {token} ({doc[token].text!r}) no longer fits the Doc's constituency parse: "
                "its sentence was retokenized, cut or added after parsing. Retokenize before the "
                "parser runs, or parse the Doc again."
            )
        return self.parses[number]

    def require(self, doc: Doc, start: int, end: int) -> None:
        """Refuse tokens that no parse covers."""
        while not self._is_whole and start < end:
            start = self.parse_at(doc, start).end


def cache_of(doc: Doc) -> DocCache:
    cache: DocCache | None = vars(doc.spans).get(_CACHE)
    if cache is not None and not cache.watch.has_changed(doc):
        return cache
    if not (keys := record_keys(doc)) and len(doc):
        raise NoParse(NO_PARSE)
    return DocCache(doc, keys, read_records(doc, keys))


def store(doc: Doc, parses: Sequence[Parse], claims: Ints | None = None) -> None:
    """Replace all parses of the Doc."""
    register_extensions()
    user_data: dict[Any, Any] = doc.user_data
    # benepar's own object cannot be serialized. Its extensions then read our copy.
    user_data.pop(BENEPAR_KEY, None)
    for key in record_keys(doc):
        del user_data[key]
    records = make_records(doc, parses)
    user_data.update(records)
    DocCache(doc, list(records), list(parses)).claims = claims


def has_parse(doc: Doc) -> bool:
    return not len(doc) or bool(record_keys(doc))


def parses_in(doc: Doc, start: int = 0, end: int | None = None) -> Iterator[Parse]:
    """The parses that overlap these tokens."""
    cache = cache_of(doc)
    while start < (len(doc) if end is None else end):
        parse = cache.parse_at(doc, start)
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
    """The learned arcs, if every parse has them."""
    governors = [governor for parse in parses for governor in parse.governors]
    if len(governors) != len(bare.shape.leaves):
        return None
    relations = string_array([relation for parse in parses for relation in parse.relations])
    arcs = Arcs.from_sentences(bare, np.array(governors, np.intp), relations)
    upos = [tag for parse in parses for tag in parse.upos]
    return replace(arcs, upos=string_array(upos)) if len(upos) == len(governors) else arcs


def with_trees(
    parses: Sequence[Parse], forest: Forest, arcs: tuple[Forest, Arcs] | None = None
) -> list[Parse]:
    """Put new trees, and the arcs of their bare view, into parses that each have a tree."""
    nothing: Sequence[Sequence[Any]] = [()] * len(parses)
    probabilities = governors = relations = upos = nothing
    if not np.isnan(forest.probability).all():
        probabilities = Groups(np.bincount(forest.shape.tree)).split(forest.probability.tolist())
    if arcs is not None:
        bare, found = arcs
        by_sentence = bare.shape.sentences.split
        governors = by_sentence(found.in_sentences(bare).tolist())
        relations = by_sentence(found.relation.tolist())
        upos = nothing if found.upos is None else by_sentence(found.upos.tolist())
    columns = (parses, write_brackets(forest), probabilities, governors, relations, upos)
    return [
        Parse(old.start, old.end, tree, old.skipped, old.is_parsed, *findings)
        for old, tree, *findings in zip(*columns, strict=True)
    ]


def _look(keys: Sequence[Key], doc: Doc) -> object:
    user_data: dict[Any, Any] = doc.user_data
    records = [user_data.get(key) for key in keys]
    return doc.to_array(ORTH).tobytes(), [dict(x) if isinstance(x, dict) else x for x in records]
