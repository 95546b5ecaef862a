"""Put trees from any source on a Doc."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...containers.tree import Tree
from ...containers.tree_sources import as_text, cut_given, name_sources
from ...formats.batches import Chunk, stop
from ...formats.one_liners import plain_leaves
from ...trees.bare import make_bare
from ...trees.brackets import read_brackets, write_brackets
from ...trees.forest import Forest
from ...trees.labels import is_invisible
from ...trees.spacing import spaces_between_tokens
from .extensions import register_extensions
from .leaf_fitting import fit_leaves
from .records import BENEPAR_KEY, Parse, checksum_of, make_records, record_keys, with_trees
from .snapshot import Snapshot
from .tags import fill_placeholders, without_placeholders

_NO_START = 2**64 - 1
"""The -1 of `SENT_START`, which spaCy's arrays hold unsigned."""


class _Sentence(NamedTuple):
    tree: str
    words: list[str]
    tags: list[str]


def doc_from_trees(vocab: Vocab, trees: Any) -> Doc:
    """Make a Doc with one sentence for each tree. `nlp(doc)` then adds the heads.

    trees: Bracket text with any number of trees, an `nltk.Tree`, a `Tree`, any object
        that prints as brackets (such as Stanza's trees), or an iterable of these.
    """
    if not isinstance(vocab, Vocab):
        raise TypeError(f"Expected a Vocab, not {type(vocab).__name__}. Pass nlp.vocab.")
    words: list[str] = []
    tags: list[str] = []
    parses = []
    for sentence in _sentences(list(name_sources(trees))):
        start, checksum = len(words), checksum_of(sentence.words)
        words += sentence.words
        tags += without_placeholders(sentence.tags)
        parses.append(Parse(start, len(words), sentence.tree, checksum=checksum))
    return build_doc(vocab, words, tags, parses)


def build_doc(vocab: Vocab, words: list[str], tags: list[str], parses: Sequence[Parse]) -> Doc:
    """Make a Doc of sentences that have a leaf for each word."""
    spaces: list[bool] = []
    for parse in parses:
        spaces += spaces_between_tokens(words[parse.start : parse.end])
    doc = Doc(vocab, words, [*spaces[:-1], False][: len(words)])
    # Several times faster than the keywords of `Doc`.
    rows = [list(map(vocab.strings.add, tags)), _sentence_starts(parses, len(words))]
    columns: Any = np.array(rows, np.uint64).T
    doc.from_array(["TAG", "SENT_START"], columns)
    store(doc, parses)
    return doc


def attach_trees(doc: Doc, trees: Any) -> Doc:
    """Put trees on a Doc with the same text, and return it. See `doc_from_trees`.

    Where the tokens differ, the Doc's stay: a leaf is split into siblings with its
    tag, or several leaves are merged into one.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"Expected a Doc, not {type(doc).__name__}. Pass nlp.make_doc(text).")
    tokens = [token for token in doc if not is_invisible(token.text)]
    forest = fit_leaves(_with_phrases(_read(list(name_sources(trees)))), doc, tokens)
    forest = fill_placeholders(forest, lambda: [token.tag_ for token in tokens])
    bare = make_bare(forest)
    sentences = bare.shape.sentences
    starts = [0] + [tokens[first].i for first in sentences.starts[1:].tolist()]
    columns = (starts, [*starts[1:], len(doc)], write_brackets(forest) or [""])
    parses = [
        Parse(start, end, tree, [t.i - start for t in doc[start:end] if is_invisible(t.text)])
        for start, end, tree in zip(*columns, strict=True)
        if end > start
    ]
    store(doc, parses)
    by_sentence = map(without_placeholders, sentences.split(bare.token_tags.tolist()))
    for token, tag in zip(tokens, (tag for tags in by_sentence for tag in tags), strict=True):
        token.tag_ = token.tag_ or tag
    if len(doc) and not doc.has_annotation("DEP"):  # Otherwise spaCy's arcs fix the sentences.
        is_start: Any = np.array(_sentence_starts(parses, len(doc)), np.uint64)
        doc.from_array(["SENT_START"], is_start)
    return doc


def store_forest(docs: Sequence[Doc], sentences: Sequence[Sequence[Parse]], forest: Forest) -> None:
    """Put a parser's trees on Docs.

    sentences: For each Doc, parses without trees that cover it.
    forest: A tree for each of those parses that has a word.
    """
    filled = iter(with_trees([x for parses in sentences for x in parses if x.word_count], forest))
    for doc, parses in zip(docs, sentences, strict=True):
        snapshot = store(doc, [next(filled) if parse.word_count else parse for parse in parses])
        if len(docs) == 1:  # The next pipe reads a batch's brackets quicker than it joins forests.
            snapshot.forest = forest


def store(doc: Doc, parses: Sequence[Parse]) -> Snapshot:
    """Replace all parses of the Doc."""
    register_extensions()
    user_data: dict[Any, Any] = doc.user_data
    # benepar's own object cannot be serialized. Its extensions then read our copy.
    user_data.pop(BENEPAR_KEY, None)
    for key in record_keys(doc):
        del user_data[key]
    parses = [_with_checksum(doc, parse) for parse in parses]
    records = {key: _Record(values) for key, values in make_records(doc, parses).items()}
    user_data.update(records)
    return Snapshot(doc, records, parses)


def load_record(values: dict[str, Any]) -> dict[str, Any]:
    """Take a record of a stored Doc. Pickled Docs name this function, so it must stay here."""
    register_extensions()
    return _Record(values)


class _Record(dict[str, Any]):
    """A sentence's record, which registers our extensions when it is unpickled."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return load_record, (dict(self),)

    def __copy__(self) -> "_Record":
        return _Record(self)


def _with_checksum(doc: Doc, parse: Parse) -> Parse:
    if parse.checksum is not None:
        return parse
    return replace(parse, checksum=checksum_of([x.text for x in doc[parse.start : parse.end]]))


def _sentences(sources: list[tuple[Any, str]]) -> list[_Sentence]:
    quick = [_plain_sentence(tree) for tree, _ in sources]
    if all(quick):
        return list(filter(None, quick))
    forest = _read(sources)
    bare = make_bare(forest)
    tags = bare.shape.sentences.split(bare.token_tags.tolist())
    return list(map(_Sentence, write_brackets(forest), bare.words_by_tree(), tags))


def _plain_sentence(tree: Any) -> _Sentence | None:
    is_ours = isinstance(tree, Tree)
    text = tree.to_brackets(heads=False) if is_ours else as_text(tree)
    if isinstance(text, bytes) or (leaves := plain_leaves(text)) is None:
        return None
    tags, words = leaves
    if is_ours and len(tree.words) == len(words):
        words = tree.words  # They may be a Doc's, which brackets cannot always keep.
    return _Sentence(str(tree) if is_ours else text.strip(), words, tags)


def _read(sources: list[tuple[Any, str]]) -> Forest:
    found = [raw for tree, name in sources for raw in cut_given(tree, name)]
    batch = Chunk(1, found).parse().refuse_wordless()
    batch.report(stop)
    return batch.forest


def _with_phrases(forest: Forest) -> Forest:
    """Wrap each tree that is a lone leaf, since its pieces would need a parent."""
    if not forest.shape.is_leaf[forest.shape.roots].any():
        return forest
    lines = write_brackets(forest)
    return read_brackets("".join(x if x.count("(") > 1 else f"(TOP {x})" for x in lines))


def _sentence_starts(parses: Sequence[Parse], length: int) -> list[int]:
    values = [_NO_START] * length
    for parse in parses:
        values[parse.start] = 1
    return values
