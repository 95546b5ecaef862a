"""CorefUD: CoNLL-U whose MISC column marks the mentions.

A sentence keeps its lines as they were saved, so that it can be written back with only its heads
changed. udapi and the conllu library would respell comments and reorder attributes.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from ...errors import HeadednessError
from ...files.encodings import undecodable
from ...trees.arcs import ROOT, arc_depths
from ...trees.labels import is_punctuation
from ..conll import find_bad_arc
from ..limits import MAX_LEAF_BYTES, MAX_NODES
from ..offsets import join_words
from .entity_brackets import (
    Mention,
    declare_head,
    declared_names,
    has_brackets,
    read_mentions,
    write_heads,
)
from .passage import Fields, Passage

COREFUD_SIGN = re.compile(rb"#\s*global\.Entity\s*=|[\t|]Entity=\(")

_ID, _FORM, _UPOS, _HEAD, _DEPS, _MISC = 0, 1, 3, 6, 8, 9
_PADDING = "\ufeff\x1a \t\r\n"
_COMMENT = re.compile(r"#\s*(newdoc id|sent_id)\s*=\s*(.*)")
_NUMBER = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")


class _Node(NamedTuple):
    """A word, or an empty node such as a dropped pronoun."""

    cells: list[str]
    line: int
    word: int | None
    """Its number among the words, from 0."""


@dataclass
class CorefudSentence(Passage):
    lines: list[str] = field(default_factory=list)
    """With the comments before the words, the blank lines after them, and all line ends."""
    names: list[str] = field(default_factory=list)
    """The fields of an opening bracket, as `# global.Entity` declares them."""
    mentions: list[Mention] = field(default_factory=list)
    separator: str = ""
    """The line ends that the file before it lacked."""

    def write_conllu(self) -> bytes:
        """The lines as they came, but for the `head` field, which is added if there is none."""
        heads: dict[int, dict[int, int]] = {}
        for mention, span in zip(self.mentions, self.spans, strict=True):
            if head := span["head"]:
                place = span["nodes"].index(head.get("node") or str(head["token"] + 1)) + 1
                for number, opening in mention.openings:
                    heads.setdefault(number, {})[opening] = place
        lines = [self.separator]
        for number, line in enumerate(self.lines, self.line):
            content = line.strip(_PADDING)
            if content.startswith("#"):
                names = declared_names(content)
                lines.append(declare_head(line, names) if names else line)
            elif self.names and "Entity=" in line:
                lines.append(write_heads(line, self.names, heads.get(number, {})))
            else:
                lines.append(line)
        return "".join(lines).encode(errors="surrogateescape")


def read_corefud(
    blocks: Iterable[bytes], source: str, *, use_dependencies: bool
) -> Iterator[CorefudSentence]:
    """The blocks are UTF-8, with their line ends as saved."""
    names: list[str] = []
    document, number = None, 0
    for first_line, lines in _cut_sentences(blocks, source):
        content = [(at, line.strip(_PADDING)) for at, line in enumerate(lines, first_line)]
        comments = [line for _, line in content if line.startswith("#")]
        rows = [(at, line) for at, line in content if line and not line.startswith("#")]
        names = next(filter(None, map(declared_names, comments)), names)
        stated = {found[1]: found[2] for found in map(_COMMENT.fullmatch, comments) if found}
        if any(line[1:].split()[:1] == ["newdoc"] for line in comments):
            document, number = stated.get("newdoc id"), 0
        sentence = CorefudSentence(
            source, first_line, sum(map(len, lines)), "sentence", lines=lines, names=names
        )
        with sentence.noting_faults():
            if rows:
                place = {"document": document, "sentence": number, "sent_id": stated.get("sent_id")}
                number += 1
                _check_decoding(content)
                fields = _read_sentence(sentence, rows, use_dependencies)
                sentence.fields = place | fields | {"comments": comments}
        yield sentence


def keep_sentences_apart(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Ready the sentences of several files to be written as one, and refuse other formats."""
    separator = None
    for passage in passages:
        if isinstance(passage, CorefudSentence):
            if separator is not None:
                passage.lines[0] = passage.lines[0].removeprefix("\ufeff")
                passage.separator = separator
            last = passage.lines[-1]
            separator = "" if last.endswith(("\n", "\r")) else "\n"
            separator += "\n" if last.strip(_PADDING) else ""
        elif passage.fields is not None:
            problem = "is not CorefUD, so it cannot be written back as CoNLL-U. Use --to jsonl."
            raise HeadednessError(problem, passage.source)
        yield passage


def _cut_sentences(blocks: Iterable[bytes], source: str) -> Iterator[tuple[int, list[str]]]:
    """Every line goes to one sentence, which ends after the blank lines that follow its words."""
    lines: list[str] = []
    first_line, size, rest = 1, 0, b""
    has_words = has_ended = False
    for block in chain(blocks, [b""]):
        whole = (rest + block).splitlines(keepends=True)
        rest = whole.pop() if block else b""
        for raw in whole:
            line = raw.decode(errors="surrogateescape")
            content = line.strip(_PADDING)
            if content and has_ended:
                yield first_line, lines
                first_line, lines, size, has_words = first_line + len(lines), [], 0, False
            has_words = has_words or content[:1] not in ("", "#")
            has_ended = has_words and not content
            lines.append(line)
            size += len(raw)
        if size + len(rest) > MAX_LEAF_BYTES:
            problem = f"a sentence of over {MAX_LEAF_BYTES >> 20} MB. End each with a blank line."
            raise HeadednessError(problem, source, first_line)
    if lines:
        yield first_line, lines


def _check_decoding(lines: list[tuple[int, str]]) -> None:
    for number, line in lines:
        if not line.isascii() and re.search("[\udc80-\udcff]", line):
            raise HeadednessError(undecodable(), line=number)


def _read_sentence(
    sentence: CorefudSentence, rows: list[tuple[int, str]], use_dependencies: bool
) -> Fields:
    table = [(number, line.split("\t")) for number, line in rows]
    nodes, gaps = _read_nodes(table)
    words = [node for node in nodes if node.word is not None]
    forms = [word.cells[_FORM] for word in words]
    mentions = read_mentions([(node.line, node.cells[_MISC]) for node in nodes], sentence.names)
    depths = _read_depths(words) if use_dependencies and mentions else None

    sentence.mentions = mentions
    sentence.text, sentence.tokens = join_words(forms, gaps)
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
    columns = [cells for _, cells in table]
    return {"text": sentence.text, "tokens": forms, "spans": sentence.spans, "columns": columns}


def _read_nodes(table: list[tuple[int, list[str]]]) -> tuple[list[_Node], list[int]]:
    """The nodes, and for each word the number of spaces after it."""
    if len(table) > MAX_NODES:
        raise HeadednessError(f"a sentence of over {MAX_NODES:,} words. Split it.")
    nodes: list[_Node] = []
    forms: list[str] = []
    gaps: list[int] = []
    multiwords: list[tuple[slice, str, int]] = []
    for line, cells in table:
        if len(cells) != _MISC + 1 or not cells[_FORM]:
            problem = "this is no row of CoNLL-U, which has ten columns, separated by tabs."
            raise HeadednessError(problem, line=line)
        number = _NUMBER.fullmatch(cells[_ID])
        if not number or int(number[1]) != len(forms) + (not number[3]):
            raise HeadednessError(
                f"expected word {len(forms) + 1}, but found {cells[_ID][:20]!r}. "
                "Number words from 1, and end each sentence with a blank line.",
                line=line,
            )
        gap = int("SpaceAfter=No" not in cells[_MISC].split("|"))
        if number[2]:
            if has_brackets(cells[_MISC]):
                problem = "a multiword token cannot have an Entity. Move it to the token's words."
                raise HeadednessError(problem, line=line)
            multiwords.append((slice(len(forms), int(number[2])), cells[_FORM], gap))
        elif number[3]:
            nodes.append(_Node(cells, line, None))
        else:
            nodes.append(_Node(cells, line, len(forms)))
            forms.append(cells[_FORM])
            gaps.append(gap)
    if not forms:
        raise HeadednessError("a sentence without words. Remove it.", line=table[0][0])
    for words, form, gap in multiwords:
        # "do" and "n't" make up their token. "de" and "le" do not make up "du", and stay apart.
        if words.stop - words.start <= len(form) and "".join(forms[words]) == form:
            gaps[words] = [0] * (len(forms[words]) - 1) + [gap]
    return nodes, [*gaps[:-1], 0]


def _span_fields(mention: Mention, nodes: list[_Node]) -> Fields:
    attributes = {name: value for name, value in mention.attributes.items() if value}
    span: Fields = {"kind": "mention", "cluster": mention.cluster}
    if "etype" in attributes:
        span["label"] = attributes.pop("etype")
    span["nodes"] = [nodes[node].cells[_ID] for node in mention.nodes]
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


def _empty_head(node: _Node) -> Fields:
    place = dict.fromkeys(["token", "start", "end"])
    return {"text": node.cells[_FORM], **place, "node": node.cells[_ID]}


def _read_depths(words: list[_Node]) -> list[int] | None:
    """Each word's distance from the root. None where the sentence has no dependencies."""
    heads = [word.cells[_HEAD] for word in words]
    # udapi hangs every word of an unparsed sentence on the root.
    if len(words) > 1 and set(heads) <= {"_", "0"}:
        return None
    for word, head in zip(words, heads, strict=True):
        if len(words) > 1 and not (head.isdecimal() and len(head) < 10):
            problem = f"the governor {head[:20]!r} is not a word's number. Use 0 for the root."
            raise HeadednessError(problem, line=word.line)
    governors = [int(head) - 1 for head in heads] if len(words) > 1 else [ROOT]
    if fault := find_bad_arc(governors):
        raise HeadednessError(fault[1], line=words[fault[0]].line)
    return list(arc_depths(np.array(governors)).tolist())


def _top_node(members: list[_Node], depths: list[int]) -> _Node:
    """The head of a mention by the file's dependencies. Only the enhanced ones have empty nodes."""
    inside = {node.cells[_ID] for node in members}
    empty = {node.cells[_ID] for node in members if node.word is None}

    def demerits(node: _Node) -> tuple[int, ...]:
        enhanced = {arc.partition(":")[0] for arc in node.cells[_DEPS].split("|")} if empty else ()
        if node.word is None:
            return False, not inside.isdisjoint(enhanced), MAX_NODES
        is_mark = node.cells[_UPOS] in ("PUNCT", "_") and is_punctuation(node.cells[_FORM])
        is_governed = node.cells[_HEAD] in inside or not empty.isdisjoint(enhanced)
        return is_mark, is_governed, depths[node.word]

    return min(members, key=demerits)
