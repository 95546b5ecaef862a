"""GUM's entity mentions, placed in the raw text of their sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc, Span

from spacy_headedness.formats.conll import ConllSentence
from spacy_headedness.formats.offsets import Extent, locate
from spacy_headedness.formats.spans import entity_brackets
from spacy_headedness.trees.arcs import arc_depths

from ..corpora import OpenCorpora, good_sentences

# The first two fields of a mention in GUM's `Entity` attribute, and all the rest.
_FIELDS = ["GRP", "etype", "other"]


@dataclass(frozen=True)
class Mention:
    """Offsets are in characters, so that they hold for any tokenization."""

    start: int
    end: int
    words: int
    type: str
    head: Extent
    """The mention's word nearest the root of the gold dependencies."""
    name_parts: list[Extent]
    """The words that `flat` joins to the head."""
    is_coordination: bool

    def span_in(self, doc: Doc) -> Span:
        """Labelled with its type, and widened to whole tokens."""
        span = doc.char_span(self.start, self.end, self.type, alignment_mode="expand")
        assert span is not None
        return span

    def is_headed_by(self, token: Extent, *, any_name_part: bool = True) -> bool:
        heads = [self.head, *self.name_parts] if any_name_part else [self.head]
        return any(token[0] < end and start < token[1] for start, end in heads)


@dataclass(frozen=True)
class MentionSentence:
    text: str
    tokens: list[Extent]
    mentions: list[Mention]


def read_mentions(corpora: OpenCorpora, part: str) -> list[MentionSentence]:
    paths = [corpora.path(f"gum/dep/{name}.conllu") for name in corpora.gum_documents(part)]
    return [_place(sentence) for sentence in good_sentences(paths)]


def mention_words(sentence: ConllSentence) -> list[list[int]]:
    """The words of each mention in a sentence. EWT marks none."""
    return [entity.nodes for entity in _entities(sentence)]


def _entities(sentence: ConllSentence) -> Sequence[entity_brackets.Mention]:
    return entity_brackets.read_mentions(list(enumerate(sentence.misc)), _FIELDS)


def _place(sentence: ConllSentence) -> MentionSentence:
    text = sentence.comments["text"]
    tokens = locate(sentence.forms, text, "words")
    depths = arc_depths(np.array(sentence.governors))
    mentions = []
    for entity in _entities(sentence):
        words = entity.nodes
        head = min(words, key=depths.__getitem__)
        children = {x: sentence.relations[x] for x in words if sentence.governors[x] == head}
        mention = Mention(
            start=tokens[words[0]][0],
            end=tokens[words[-1]][1],
            words=len(words),
            type=entity.attributes["etype"],
            head=tokens[head],
            name_parts=[tokens[x] for x, name in children.items() if name.startswith("flat")],
            is_coordination="conj" in children.values(),
        )
        mentions.append(mention)
    return MentionSentence(text, tokens, mentions)
