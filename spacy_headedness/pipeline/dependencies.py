"""A Doc's dependencies: by token, as CoNLL-U, and in spaCy's own attributes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..treebanks.conllu_output import format_conllu, header, universal_tags
from ..trees.arcs import ROOT, UNKNOWN_RELATION, Arcs
from ..trees.bare import make_bare
from ..trees.forest import Forest
from ..trees.spines import compose_relations
from .sentence import require_heads
from .storage import Parse, read_arcs, read_trees

_SPACY_ROOT = "ROOT"


class Dependency(NamedTuple):
    """As in spaCy, the governor is an index in the Doc, and a root governs itself."""

    governor: int
    relation: str


class DocArcs:
    """The learned arcs where the finder left any, and otherwise the percolated ones."""

    def __init__(self, doc: Doc, parses: Sequence[Parse]):
        self.doc = doc
        self.all_parses = parses
        self.parses = [parse for parse in parses if parse.tree]
        self.tokens = [token for parse in self.parses for token in parse.leaf_tokens]
        self.bare = require_heads(make_bare(read_trees(self.parses)))
        self.arcs = read_arcs(self.parses, self.bare) or _fill_in_arcs(self.parses, self.bare)

    def by_token(self) -> list[Dependency]:
        """A token without a leaf hangs on the word before it, or else on the one after."""
        found = [Dependency(token, _SPACY_ROOT) for token in range(len(self.doc))]
        for parse in self.all_parses:
            words = parse.leaf_tokens
            neighbour, skipped = (words or [parse.start])[0], set(parse.skipped)
            for token in range(parse.start, parse.end):
                if token - parse.start not in skipped:
                    neighbour = token
                elif token != neighbour:
                    found[token] = Dependency(neighbour, UNKNOWN_RELATION)
        arcs = zip(self.arcs.governor.tolist(), self.arcs.relation.tolist(), strict=True)
        for token, (governor, relation) in zip(self.tokens, arcs, strict=True):
            if governor != ROOT:
                found[token] = Dependency(self.tokens[governor], relation)
        return found

    def conllu(self) -> str:
        forms, misc, headers = [], [], []
        for number, parse in enumerate(self.parses, 1):
            tokens = [self.doc[i] for i in parse.leaf_tokens]
            ends = [token.idx for token in tokens[1:]] + [tokens[-1].idx + len(tokens[-1]) + 1]
            text = ""
            for token, end in zip(tokens, ends, strict=True):
                has_space = end > token.idx + len(token)
                forms.append(" ".join(token.text.split()) or "_")
                misc.append("_" if has_space else "SpaceAfter=No")
                text += forms[-1] + " " * has_space
            headers.append(header(number, text[:-1]) + "# unparsed = yes\n" * (not parse.is_parsed))
        return "".join(format_conllu(self.bare, self.arcs, headers, forms, misc))

    def write_to_doc(self) -> None:
        """Set `head` and `dep`, and `pos` where it is missing, since `noun_chunks` reads it."""
        strings = self.doc.vocab.strings
        rows = [
            ((governor - token) % 2**64, strings.add(relation))
            for token, (governor, relation) in enumerate(self.by_token())
        ]
        columns: Any = np.array(rows, np.uint64)
        self.doc.from_array(["HEAD", "DEP"], columns)
        tags = universal_tags(self.bare, self.arcs.relation).tolist()
        for token, tag in zip(self.tokens, tags, strict=True):
            if not self.doc[token].pos:
                self.doc[token].pos_ = tag


def _fill_in_arcs(parses: Sequence[Parse], bare: Forest) -> Arcs:
    percolated = compose_relations(bare)[0]
    governors, relation = percolated.in_sentences(bare), percolated.relation
    for parse, start in zip(parses, bare.shape.sentences.starts.tolist(), strict=True):
        governors[start : start + len(parse.governors)] = parse.governors
        relation[start : start + len(parse.relations)] = parse.relations
    return Arcs.from_sentences(bare, governors, relation)
