"""How often a span's anchor is the gold dependency head of a GUM entity mention."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from spacy_headedness.cli.reports import Row
from spacy_headedness.errors import HeadednessError
from spacy_headedness.pipeline.attaching import attach_trees
from spacy_headedness.treebanks.conll import Sentence
from spacy_headedness.treebanks.reading import read_forest
from spacy_headedness.trees.arcs import arc_depths
from spacy_headedness.trees.brackets import write_brackets

from .corpora import OpenCorpora, good_sentences
from .workspace import Workspace

_PEER = "en_core_web_sm"
_BRACKET = re.compile(r"\((\d+)[^()]*(\))?|(\d+)\)")


@dataclass(frozen=True)
class Mention:
    """Offsets are in characters, so that they hold for any tokenization."""

    start: int
    end: int
    head: range
    words: int


def load_peer() -> Language:
    if not spacy.util.is_package(_PEER):
        raise HeadednessError(f"The comparison needs {_PEER}: python -m spacy download {_PEER}")
    return spacy.load(_PEER)


def report_anchors(workspace: Workspace, corpora: OpenCorpora, pipeline: Path) -> None:
    names = corpora.gum_documents("test")
    sentences = list(good_sentences([corpora.path(f"gum/dep/{x}.conllu") for x in names]))
    trees = write_brackets(read_forest([corpora.path(f"gum/const/{x}.ptb") for x in names]))
    parser, peer = spacy.load(pipeline, exclude=["constituent_heads"]), load_peer()
    gold_docs = [_gold_tokens(peer, sentence) for sentence in sentences]
    mentions = [list(_mentions(*pair)) for pair in zip(sentences, gold_docs, strict=True)]
    texts = [doc.text for doc in gold_docs]
    with_trees = [
        attach_trees(doc.copy(), tree) for doc, tree in zip(gold_docs, trees, strict=True)
    ]
    tables = {
        "From GUM's tokens and trees": _compare(mentions, with_trees, list(peer.pipe(gold_docs))),
        "From parsed text": _compare(mentions, list(parser.pipe(texts)), list(peer.pipe(texts))),
    }
    workspace.report("anchors", tables)


def _compare(mentions: list[list[Mention]], parsed: list[Doc], by_peer: list[Doc]) -> list[Row]:
    rows = [{"anchor": "last token"} | _score(mentions, parsed, lambda span: span[-1])]
    rows.append({"anchor": f"Span.root, {_PEER}"} | _score(mentions, by_peer, lambda x: x.root))
    for finder in ("collins", "en_ud"):
        nlp = spacy.blank("en")
        nlp.add_pipe("constituent_heads", config={"finder": finder})
        docs = list(nlp.pipe(parsed))
        rows.append({"anchor": finder} | _score(mentions, docs, lambda span: span._.head_token))
    return [*rows]


def _score(
    mentions: list[list[Mention]], docs: Sequence[Doc], anchor: Callable[[Span], Token]
) -> dict[str, Any]:
    every, longer = [], []
    for found, doc in zip(mentions, docs, strict=True):
        for mention in found:
            span = doc.char_span(mention.start, mention.end, alignment_mode="expand")
            assert span is not None
            token = anchor(span)
            every.append(
                token.idx < mention.head.stop and mention.head.start < token.idx + len(token)
            )
            longer += every[-1:] * (mention.words > 1)
    return {
        f"all {len(every):,} mentions": float(np.mean(every)),
        f"the {len(longer):,} of several words": float(np.mean(longer)),
    }


def _gold_tokens(nlp: Language, sentence: Sentence) -> Doc:
    """One sentence, spaced as in its text."""
    text, position, spaces = sentence.comments.get("text", ""), 0, []
    for form in sentence.forms:
        position = max(text.find(form, position), position) + len(form)
        spaces.append(text[position : position + 1] == " ")
    starts: list[Any] = [True] + [False] * (len(spaces) - 1)
    return Doc(nlp.vocab, sentence.forms, spaces, sent_starts=starts)


def _mentions(sentence: Sentence, doc: Doc) -> Iterator[Mention]:
    """A mention's gold head is its word nearest the root."""
    depth = arc_depths(np.array(sentence.governors))
    opened: dict[str, list[int]] = {}
    for word in range(len(doc)):
        for opens, at_once, closes in _BRACKET.findall(sentence.attributes(word).get("Entity", "")):
            if opens:
                opened.setdefault(opens, []).append(word)
            if (at_once or closes) and opened.get(opens or closes):
                span = doc[opened[opens or closes].pop() : word + 1]
                head = span[int(depth[span.start : span.end].argmin())]
                extent = range(head.idx, head.idx + len(head))
                yield Mention(span.start_char, span.end_char, extent, len(span))
