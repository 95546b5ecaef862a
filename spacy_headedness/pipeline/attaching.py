"""Put trees from any source on a Doc."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, zip_longest
from typing import Any

import numpy as np
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from ..errors import HeadednessError
from ..treebanks.batches import Chunk, stop
from ..treebanks.characters import overlaps, spelling
from ..treebanks.cutting import cut_trees
from ..treebanks.decoding import decode_blocks
from ..trees.arrays import Ints, intern, sums_before
from ..trees.bare import has_words, make_bare, make_bare_with_nodes
from ..trees.brackets import read_brackets, write_brackets
from ..trees.forest import Forest
from ..trees.labels import escape, is_invisible
from ..trees.tree import Tree
from .storage import Parse, store


def doc_from_trees(vocab: Vocab, trees: Any) -> Doc:
    """Make a Doc with one sentence for each tree. `nlp(doc)` then adds the heads.

    trees: Bracket text with any number of trees, an `nltk.Tree`, a `Tree`, any object
        that prints as brackets (such as Stanza's trees), or an iterable of these.
    """
    if not isinstance(vocab, Vocab):
        raise TypeError(f"Expected a Vocab, not {type(vocab).__name__}. Pass nlp.vocab.")
    forest = _read(trees)
    bare = make_bare(forest)
    parses = [
        Parse(start, start + size, tree)
        for start, size, tree in zip(
            bare.shape.sentences.starts.tolist(),
            bare.shape.sentences.sizes.tolist(),
            write_brackets(forest),
            strict=True,
        )
    ]
    return build_doc(vocab, bare.token_words.tolist(), bare.token_tags.tolist(), parses)


def build_doc(vocab: Vocab, words: list[str], tags: list[str], parses: Sequence[Parse]) -> Doc:
    starts: list[Any] = [False] * len(words)
    for parse in parses:
        starts[parse.start] = True
    spaces = [index + 1 < len(words) for index in range(len(words))]
    doc = Doc(vocab, words, spaces, tags=tags, sent_starts=starts)
    store(doc, parses)
    return doc


def attach_trees(doc: Doc, trees: Any) -> Doc:
    """Put trees on a Doc with the same text, and return it. See `doc_from_trees`.

    Where the tokens differ, the Doc's stay: a leaf is split into siblings with its
    tag, or several leaves are merged into the first.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"Expected a Doc, not {type(doc).__name__}. Pass nlp.make_doc(text).")
    forest = _read(trees)
    if forest.shape.is_leaf[forest.shape.roots].any():  # A leaf that is split needs a parent.
        forest = read_brackets(
            "".join(x if x.count("(") > 1 else f"(TOP {x})" for x in write_brackets(forest))
        )
    bare, kept = make_bare_with_nodes(forest)
    words = bare.token_words.tolist()
    tokens = [token for token in doc if not is_invisible(token.text)]
    leaves = list(_leaves_in_text(words, tokens))
    covered = [
        [leaves[i] for i in found] for found in _match(tokens, [words[i] for i in leaves], doc)
    ]
    tree_of = bare.shape.sentences.group
    for token, found in zip(tokens, covered, strict=True):
        if tree_of[found[0]] != tree_of[found[-1]]:
            raise HeadednessError(
                f"Token {token.i} ({token.text!r}) lies in two trees. Split it, or join the trees."
            )
    owners = np.array([found[0] for found in covered], np.intp)
    fitted = _fit_leaves(forest, kept[bare.shape.leaves], owners, tokens, words)
    fitted_bare = make_bare(fitted)
    starts = [0] + [tokens[first].i for first in fitted_bare.shape.sentences.starts[1:].tolist()]
    parses = [
        Parse(start, end, tree, [t.i - start for t in doc[start:end] if is_invisible(t.text)])
        for start, end, tree in zip(
            starts, [*starts[1:], len(doc)], write_brackets(fitted) or [""], strict=True
        )
        if end > start
    ]
    store(doc, parses)
    for token, tag in zip(tokens, fitted_bare.token_tags.tolist(), strict=True):
        token.tag_ = token.tag_ or tag
    if len(doc) and not doc.has_annotation("DEP"):  # Otherwise spaCy's arcs fix the sentences.
        is_start: Any = np.full(len(doc), -1)
        is_start[starts] = 1
        doc.from_array(["SENT_START"], is_start.astype(np.uint64))
    return doc


def _read(trees: Any) -> Forest:
    is_one = isinstance(trees, str | bytes | Tree) or hasattr(trees, "label")
    raw = []
    for number, tree in enumerate([trees] if is_one or not isinstance(trees, Iterable) else trees):
        if isinstance(tree, list) and hasattr(tree, "label"):
            tree = Tree.from_nltk(tree)
        text = tree if isinstance(tree, bytes) else str(tree).encode(errors="surrogatepass")
        source = "<trees>" if is_one else f"<trees[{number}]>"
        found = list(cut_trees(decode_blocks([text]), source))
        if not found and text.strip():
            shown = text[:40].decode(errors="ignore")
            raise HeadednessError(f"{shown!r} is not a tree. Give brackets: (NP (NN tea)).", source)
        raw += found
    batch = Chunk(1, raw).parse().refuse_wordless()
    batch.report(stop)
    return batch.forest


def _leaves_in_text(words: list[str], tokens: list[Token]) -> Iterator[int]:
    """Leave out the second full stop that Penn tokenizers add after a final `U.S.`."""
    text, position = "".join(spelling(token.text) for token in tokens), 0
    for leaf, word in enumerate(words):
        follows_stop = text.endswith(".", 0, position) and not text.startswith(".", position)
        if not is_invisible(word) and not (word == "." and follows_stop):
            position += len(spelling(word))
            yield leaf


def _match(tokens: list[Token], words: list[str], doc: Doc) -> list[range]:
    """For each token, the words of the trees that it shares characters with."""
    ours, theirs = [spelling(token.text) for token in tokens], [spelling(word) for word in words]
    text, other = "".join(ours), "".join(theirs)
    if text == other:
        return overlaps(ours, theirs)
    same = next(i for i, (a, b) in enumerate(zip_longest(text, other)) if a != b)
    token, word = (bisect_right(list(accumulate(map(len, x))), same) for x in (ours, theirs))
    found = f"the trees have {words[word]!r}" if word < len(words) else "the trees end"
    place = (
        f"At token {tokens[token].i} ({tokens[token].text!r})"
        if token < len(tokens)
        else f"After the Doc's last token ({doc[-1:].text!r})"
    )
    raise HeadednessError(f"{place} {found}. The trees must cover the Doc's text, in order.")


def _fit_leaves(
    forest: Forest, leaves: Ints, owners: Ints, tokens: list[Token], words: list[str]
) -> Forest:
    """Repeat each leaf once for every token that it owns, and drop what is left empty."""
    if [token.text for token in tokens] == words:
        return forest
    shape = forest.shape
    copies = np.zeros(len(shape), np.intp)
    copies[leaves] = np.bincount(owners, minlength=len(leaves))
    before = sums_before(copies)
    is_word = np.zeros(len(shape), bool)
    is_word[leaves] = True
    copies = np.where(is_word, copies, before[shape.end] > before[:-1])
    for node in np.flatnonzero(~has_words(forest)).tolist():
        copies[node] = copies[shape.parent[node]]
    nodes = np.repeat(np.arange(len(shape)), copies)
    fitted = forest.gather(nodes, shape.depth[nodes])
    slots = np.flatnonzero(is_word[nodes])
    word, label, is_head = fitted.word.copy(), fitted.label.copy(), fitted.is_head.copy()
    word[slots] = len(forest.words) + np.arange(len(tokens))
    is_piece = copies[nodes[slots]] > 1
    is_head[slots[is_piece]] = False
    labels, ids = intern([*forest.labels, "HYPH"])
    label[slots[is_piece & np.array([token.text == "-" for token in tokens], bool)]] = -1
    texts = [escape(token.text) for token in tokens]
    fitted = replace(
        fitted, labels=labels, label=ids[label], words=[*forest.words, *texts], word=word
    )
    return fitted.with_heads(is_head)
