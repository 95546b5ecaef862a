"""CorefUD: CoNLL-U whose MISC column marks the mentions.

A sentence keeps its lines as they were saved, so that it can be written back with only its heads
changed. udapi and the conllu library would respell comments and reorder attributes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from ...errors import HeadednessError
from ...files.encodings import FILE_MARKS, decoding_fault, encode_as_saved, strip_line, whole_lines
from ...trees.arcs import ROOT, arc_depths
from ...trees.labels import is_punctuation
from ..conll import (
    DEPS,
    FORM,
    HEAD,
    ID,
    MISC,
    UPOS,
    ConllSentence,
    RawSentence,
    Row,
    cut_sentences,
    read_governors,
    read_rows,
)
from ..limits import MAX_LEAF_BYTES
from ..offsets import join_words
from ..rows import number_rows
from .entity_brackets import (
    Mention,
    declare_head,
    declared_names,
    has_brackets,
    read_mentions,
    write_heads,
)
from .passage import Fields, Passage

_CLAUSE_RELATIONS = ("nsubj", "csubj", "obj", "iobj", "obl", "ccomp", "xcomp", "advcl", "aux")


@dataclass
class CorefudSentence(Passage):
    lines: list[str] = field(default_factory=list)
    """Its rows and all that stands before them, as they were saved."""
    first_line: int = 1
    names: list[str] = field(default_factory=list)
    """The fields of an opening bracket, as `# global.Entity` declares them."""
    mentions: list[Mention] = field(default_factory=list)
    separator: str = ""
    """The line ends that the file before it lacked."""

    def write_conllu(self) -> bytes:
        """Give the lines as they came, with the `head` field set, or added if there is none."""
        heads: dict[int, dict[int, int]] = {}
        for mention, span in zip(self.mentions, self.spans, strict=True):
            if head := span["head"]:
                place = span["nodes"].index(head.get("node") or str(head["token"] + 1)) + 1
                for number, opening in mention.openings:
                    heads.setdefault(number, {})[opening] = place
        lines = [self.separator]
        for number, line in enumerate(self.lines, self.first_line):
            content = strip_line(line)
            if content.startswith("#"):
                names = declared_names(content)
                lines.append(declare_head(line, names) if names else line)
            elif self.names and "Entity=" in line:
                lines.append(write_heads(line, self.names, heads.get(number, {})))
            else:
                lines.append(line)
        return encode_as_saved("".join(lines))


def read_corefud(
    as_saved: Iterable[str], source: str, *, use_dependencies: bool
) -> Iterator[CorefudSentence]:
    """Every line goes to one passage. The last may hold only what follows the last sentence."""
    unclaimed: list[str] = []
    first_line, length = 1, 0

    def noted_lines() -> Iterator[str]:
        nonlocal length
        for line in whole_lines(as_saved, source):
            unclaimed.append(line)
            if (length := length + len(line)) > MAX_LEAF_BYTES:
                problem = f"a sentence of over {MAX_LEAF_BYTES >> 20} MB. Split it."
                raise HeadednessError(problem, source, first_line)
            yield line

    names: list[str] = []
    document, number = None, 0
    for raw in (raw for raw in cut_sentences(number_rows(noted_lines())) if raw.rows):
        names = next(filter(None, (declared_names(line) for _, line in raw.comments)), names)
        stated = raw.named_comments()
        if "newdoc" in stated or "newdoc id" in stated:
            document, number = stated.get("newdoc id"), 0
        sentence = CorefudSentence(source, raw.rows[0][0], length, "sentence", names=names)
        count = raw.rows[-1][0] + 1 - first_line
        sentence.first_line, sentence.lines = first_line, unclaimed[:count]
        del unclaimed[:count]
        first_line, length = first_line + count, 0
        with sentence.noting_faults():
            place = {"document": document, "sentence": number, "sent_id": stated.get("sent_id")}
            sentence.fields = place | _read_sentence(sentence, raw, use_dependencies)
        number += 1
        yield sentence
    if unclaimed:
        yield CorefudSentence(source, first_line, lines=unclaimed, first_line=first_line)


def keep_sentences_apart(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Ready the sentences of several files to be written as one, and refuse other formats."""
    last = ""
    for passage in passages:
        if isinstance(passage, CorefudSentence):
            if last and passage.first_line == 1:
                passage.lines[0] = passage.lines[0].lstrip(FILE_MARKS)
                passage.separator = "\n" * ((last[-1] not in "\r\n") + bool(strip_line(last)))
            last = passage.lines[-1]
        elif passage.fields is not None:
            problem = "is not CorefUD, so it cannot be written back as CoNLL-U. Use --to jsonl."
            raise HeadednessError(problem, passage.source)
        yield passage


def _read_sentence(sentence: CorefudSentence, raw: RawSentence, use_dependencies: bool) -> Fields:
    for line, comment in raw.comments:
        if fault := decoding_fault(comment, first_line=line):
            raise fault
    conll, rows = read_rows(raw, sentence.source)
    for line, cells, _ in rows:
        if len(cells) != MISC + 1:
            problem = "this is no row of CoNLL-U, which has ten columns, separated by tabs."
            raise HeadednessError(problem, line=line)
        if "-" in cells[ID] and has_brackets(cells[MISC]):
            problem = "a multiword token cannot have an Entity. Move it to the token's words."
            raise HeadednessError(problem, line=line)
    # A node is a word, or an empty node such as a dropped pronoun.
    nodes = [row for row in rows if "-" not in row.cells[ID]]
    mentions = read_mentions([(node.line, node.cells[MISC]) for node in nodes], sentence.names)
    words = [node for node in nodes if node.word is not None]
    depths = _read_depths(words, sentence.source) if use_dependencies and mentions else None

    sentence.mentions = mentions
    sentence.text, sentence.tokens = join_words(conll.forms, _gaps(conll, rows))
    sentence.has_own_text = sentence.has_own_tokens = True
    sentence.sentence_starts = [0]
    sentence.has_heads = depths is not None
    sentence.set_spans([_span_fields(mention, nodes) for mention in mentions])
    for mention, span in zip(mentions, sentence.spans, strict=True):
        members = [nodes[node] for node in mention.nodes]
        # A parser sees no empty nodes, so it cannot head a mention that has nothing else.
        if depths is not None or all(node.word is None for node in members):
            top = _top_node(members, depths or [])
            span["head"] = _empty_head(top) if top.word is None else sentence.head_at(top.word)
    return {
        "text": sentence.text,
        "tokens": conll.forms,
        "spans": sentence.spans,
        "columns": [row.cells for row in rows],
        "comments": [comment for _, comment in raw.comments],
    }


def _gaps(conll: ConllSentence, rows: list[Row]) -> list[int]:
    """Count the spaces after each word."""
    gap_after = {x.cells[ID]: int("SpaceAfter=No" not in x.cells[MISC].split("|")) for x in rows}
    gaps = [gap_after[str(word)] for word in range(1, len(conll.forms) + 1)]
    for first, (end, form) in conll.multiwords.items():
        if end <= len(gaps):
            # "do" and "n't" make up their token. "de" and "le" do not make up "du", and stay apart.
            if end - first <= len(form) and "".join(conll.forms[first:end]) == form:
                gaps[first:end] = [0] * (end - first)
            gaps[end - 1] = gap_after.get(f"{first + 1}-{end}", 1)
    return [*gaps[:-1], 0]


def _span_fields(mention: Mention, nodes: list[Row]) -> Fields:
    attributes = {name: value for name, value in mention.attributes.items() if value}
    span: Fields = {"kind": "mention", "cluster": mention.cluster}
    if "etype" in attributes:
        span["label"] = attributes.pop("etype")
    span["nodes"] = [nodes[node].cells[ID] for node in mention.nodes]
    words = [word for node in mention.nodes if (word := nodes[node].word) is not None]
    runs = [[x for _, x in run] for _, run in groupby(enumerate(words), lambda x: x[1] - x[0])]
    if words:
        span |= {"token_start": words[0], "token_end": words[-1]}
    if len(runs) != 1:
        span["token_ranges"] = [[run[0], run[-1]] for run in runs]
    if "head" in attributes:
        given = attributes.pop("head")
        span["given_head"] = int(given) if given.isdecimal() and len(given) < 10 else given
    return span | {"attributes": attributes}


def _empty_head(node: Row) -> Fields:
    place = dict.fromkeys(["token", "start", "end", "confidence"])
    return {"text": node.cells[FORM], **place, "node": node.cells[ID]}


def _read_depths(words: list[Row], source: str) -> list[int] | None:
    """Give each word's distance from the root, or None if the sentence has no dependencies."""
    # udapi hangs every word of an unparsed sentence on the root.
    if words[1:] and {word.cells[HEAD] for word in words} <= {"_", "0"}:
        return None
    governors = read_governors(words, source) if words[1:] else [ROOT]
    return list(arc_depths(np.array(governors)).tolist())


def _top_node(members: list[Row], depths: list[int]) -> Row:
    """Head a mention by the file's dependencies. Only the enhanced ones have empty nodes."""
    arcs = (arc.split(":")[:2] for node in members for arc in node.cells[DEPS].split("|"))
    verbs = {arc[0] for arc in arcs if arc[-1] in _CLAUSE_RELATIONS}
    verbs |= {node.cells[ID] for node in members if node.cells[UPOS] in ("VERB", "AUX")}
    # An elided verb stands where its clause has the gap, which may be amid a mention's words.
    members = [x for x in members if x.word is not None or x.cells[ID] not in verbs] or members
    inside = {node.cells[ID] for node in members}
    empty = {node.cells[ID] for node in members if node.word is None}

    def demerits(node: Row) -> tuple[int, ...]:
        enhanced = {arc.partition(":")[0] for arc in node.cells[DEPS].split("|")} if empty else ()
        if node.word is None:
            return False, not inside.isdisjoint(enhanced), len(depths)
        is_mark = node.cells[UPOS] in ("PUNCT", "_") and is_punctuation(node.cells[FORM])
        is_governed = node.cells[HEAD] in inside or not empty.isdisjoint(enhanced)
        return is_mark, is_governed, depths[node.word]

    return min(members, key=demerits)
