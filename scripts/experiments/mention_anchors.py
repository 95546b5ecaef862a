"""How often a span's anchor is the gold head of a GUM entity mention."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from spacy_headedness import attach_trees
from spacy_headedness.cli.reports import Row
from spacy_headedness.errors import HeadednessError
from spacy_headedness.formats.offsets import Extent
from spacy_headedness.formats.reading import read_forest
from spacy_headedness.trees.brackets import write_brackets

from ..corpora import OpenCorpora
from ..workspace import Workspace
from .mentions import Mention, MentionSentence, read_mentions

_PEER = "en_core_web_sm"

Anchored = list[list[tuple[Mention, Extent]]]
"""For each sentence, its mentions with their anchors."""


def report_anchors(workspace: Workspace, corpora: OpenCorpora, part: str, model: str) -> None:
    """Score anchors from each sentence's raw text, and from GUM's own tokens and trees."""
    peer, parser = load_peer(), spacy.blank("en")
    parser.add_pipe("constituency_parser", config={"model": model})
    sentences = read_mentions(corpora, part)
    trees = write_brackets(read_forest(corpora.documents("gum", part)[0]))
    tokenized = [_gold_tokens(parser, sentence) for sentence in sentences]
    given = [attach_trees(doc, tree) for doc, tree in zip(tokenized, trees, strict=True)]
    texts = [sentence.text for sentence in sentences]
    parsed = list(parser.pipe(texts))

    from_text = {
        "last token": _anchor(sentences, parsed, lambda span: span[-1]),
        f"Span.root, {_PEER}": _anchor(sentences, list(peer.pipe(texts)), lambda span: span.root),
    } | _by_finders(sentences, parsed)
    gold = {"gold head": [[(x, x.head) for x in sentence.mentions] for sentence in sentences]}
    tables = {
        "From raw text": _table(from_text, _accuracy),
        "From GUM's tokens and trees": _table(_by_finders(sentences, given), _accuracy),
        "Mentions of several words, from raw text": _by_constituency(from_text, parsed),
        "Mentions that share an anchor, from raw text": _table(gold | from_text, _sharing),
    }
    workspace.report(f"anchors-{Path(model).name}", tables)


def load_peer() -> Language:
    if not spacy.util.is_package(_PEER):
        raise HeadednessError(f"The comparison needs {_PEER}: python -m spacy download {_PEER}")
    return spacy.load(_PEER, enable=["tok2vec", "parser"])


def _by_finders(sentences: list[MentionSentence], docs: list[Doc]) -> dict[str, Anchored]:
    """`Span.root` over our own arcs shows what the anchor rule adds to them."""
    anchored = {}
    for finder in ("collins", "en_ud"):
        nlp = spacy.blank("en")
        config = {"finder": finder, "set_dependencies": finder == "en_ud"}
        nlp.add_pipe("constituent_heads", config=config)
        docs = list(nlp.pipe(docs))
        anchored[finder] = _anchor(sentences, docs, lambda span: span._.head_token)
    return anchored | {"Span.root, en_ud": _anchor(sentences, docs, lambda span: span.root)}


def _anchor(
    sentences: list[MentionSentence], docs: Sequence[Doc], rule: Callable[[Span], Token]
) -> Anchored:
    return [
        [(mention, _extent(rule(mention.span_in(doc)))) for mention in sentence.mentions]
        for sentence, doc in zip(sentences, docs, strict=True)
    ]


def _extent(token: Token) -> Extent:
    return token.idx, token.idx + len(token)


def _table(systems: dict[str, Anchored], score: Callable[[Anchored], Row]) -> list[Row]:
    return [{"anchor": name, **score(anchored)} for name, anchored in systems.items()]


def _accuracy(anchored: Anchored) -> Row:
    every = [pair for sentence in anchored for pair in sentence]
    longer = [(mention, anchor) for mention, anchor in every if mention.words > 1]
    return {
        f"all {len(every):,} mentions": _share([x.is_headed_by(y) for x, y in every]),
        f"the {len(longer):,} of several words": _share([x.is_headed_by(y) for x, y in longer]),
        "those, a name by its first word": _share(
            [x.is_headed_by(y, any_name_part=False) for x, y in longer]
        ),
    }


def _by_constituency(systems: dict[str, Anchored], parsed: list[Doc]) -> list[Row]:
    rows: list[Row] = []
    for name, anchored in systems.items():
        is_right: dict[bool, list[bool]] = {True: [], False: []}
        for sentence, doc in zip(anchored, parsed, strict=True):
            for mention, anchor in sentence:
                if mention.words > 1:
                    is_constituent = mention.span_in(doc)._.tree is not None
                    is_right[is_constituent].append(mention.is_headed_by(anchor))
        rows.append(
            {
                "anchor": name,
                f"{len(is_right[True]):,} constituents": _share(is_right[True]),
                f"{len(is_right[False]):,} others": _share(is_right[False]),
            }
        )
    return rows


def _sharing(anchored: Anchored) -> Row:
    """Mentions are different if they cover different words."""
    every, uncoordinated = [], []
    for sentence in anchored:
        every += _is_shared(sentence)
        uncoordinated += _is_shared([pair for pair in sentence if not pair[0].is_coordination])
    return {"all mentions": _share(every), "without coordinations": _share(uncoordinated)}


def _is_shared(sentence: list[tuple[Mention, Extent]]) -> list[bool]:
    anchors = {(mention.start, mention.end): anchor for mention, anchor in sentence}.values()
    uses = Counter(anchors)
    return [uses[anchor] > 1 for anchor in anchors]


def _share(outcomes: list[bool]) -> float | None:
    return float(np.mean(outcomes)) if outcomes else None


def _gold_tokens(nlp: Language, sentence: MentionSentence) -> Doc:
    words = [sentence.text[start:end] for start, end in sentence.tokens]
    words, spaces = spacy.util.get_words_and_spaces(words, sentence.text)
    starts: list[Any] = [True] + [False] * (len(words) - 1)
    return Doc(nlp.vocab, words, spaces, sent_starts=starts)
