"""The command that starts from raw text, and what it does with each chunk of sentences."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import groupby, pairwise
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from ..confidence.calibration import shown
from ..confidence.phrases import node_confidences
from ..containers.tree import Tree, trees_of
from ..errors import HeadednessError
from ..files.encodings import decoding_fault
from ..finders.finder import Analysis
from ..formats.conllu_output import conllu_by_tree, mark_documents, valid_form
from ..formats.offsets import Extent
from ..formats.tree_output import TreeStyle
from ..formats.upos import universal_tags
from ..morphology import Word, describe_words, load_morphology
from ..parsing.charts import TOP
from ..text.sentences import Sentence
from ..text.text_files import RawSentence, read_prose, read_texts
from ..text.text_parser import TextParser
from ..trees.annotated_forest import AnnotatedForest, Spelling
from ..trees.arcs import ROOT
from ..trees.arrays import Groups
from ..trees.labels import is_invisible
from . import options as o
from .finder_choice import FinderChoice
from .folder_output import Places, names_folder, write_files
from .streaming import Written, chunks_of, join_lines, write_in_order

CHUNK_CHARS = 20_000
"""About a second of parsing: enough to batch by length, and little enough to show progress."""

# The other commands could not read the tree of a longer line, or of a longer fence of code.
_MOST_TOKENS = 8000
# A no-break space inside a token belongs to it.
_TOKEN = re.compile(r"[^ \t\v\f\n]+")


class ParseOutput(str, Enum):
    BRACKETS = "brackets"
    CONLLU = "conllu"
    JSONL = "jsonl"

    @property
    def suffix(self) -> str:
        return ".mrg" if self is ParseOutput.BRACKETS else f".{self.value}"


@o.app.command()
def parse(
    files: o.Files,
    model: o.ParserName = "en_mini",
    to: Annotated[
        ParseOutput,
        typer.Option(help="What to write: trees, dependencies, or both as JSON."),
    ] = ParseOutput.BRACKETS,
    tokenized: Annotated[
        bool,
        typer.Option("--tokenized", help="Read a sentence a line, with spaces between tokens."),
    ] = False,
    by_line: Annotated[
        bool, typer.Option("--by-line", help="Read a sentence a line, as raw text.")
    ] = False,
    lang: o.Lang = "en",
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    no_marks: o.NoMarks = False,
    bare: o.Bare = False,
    output: Annotated[
        str | None,  # A Path would lose the final slash.
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Write here instead of to standard output. FOLDER/ gets a file for each text.",
        ),
    ] = None,
    encoding: o.Encoding = None,
    skip_bad: o.SkipBad = False,
    n_process: o.Processes = 1,
) -> None:
    """Turn raw text into headed trees, or into dependencies."""
    job = ParseJob(
        TextParser(model, lang),
        FinderChoice.for_language(finder, label_map, lang),
        to,
        TreeStyle(not no_marks, bare),
        is_by_line=by_line,
        is_tokenized=tokenized,
    )
    by_line = by_line or tokenized
    if output and names_folder(output):
        places = Places(Path(output), to.suffix, files)
        texts = read_texts(files, encoding, by_line=by_line)
        by_text = ((text.name, _chunks(text.sentences)) for text in texts)
        job.choice.warn(write_files(job, by_text, places, skip_bad, n_process))
    else:
        path = None if output is None else Path(output)
        chunks = read_text_chunks(files, encoding, path, by_line=by_line)
        job.choice.warn(write_in_order(job, chunks, path, skip_bad, n_process))


def read_text_chunks(
    files: list[str], encoding: str | None, output: Path | None, *, by_line: bool = False
) -> Iterator[list[RawSentence]]:
    """Read prose for a run that writes one output, which must not be among its input."""
    o.check_output(output, *files, all_files=True)
    return _chunks(read_prose(files, encoding, by_line=by_line))


def _chunks(sentences: Iterable[RawSentence]) -> Iterator[list[RawSentence]]:
    return chunks_of(sentences, lambda sentence: len(sentence.text) or 1, CHUNK_CHARS)


class Place(NamedTuple):
    """Where the words of one tree stand."""

    raw: RawSentence
    sent_id: str
    text: str
    tokens: list[Extent]


@dataclass(frozen=True)
class ParseJob:
    parser: TextParser
    choice: FinderChoice
    to: ParseOutput = ParseOutput.BRACKETS
    style: TreeStyle = field(default_factory=TreeStyle)
    is_by_line: bool = False
    is_tokenized: bool = False

    def analyze(
        self, chunk: list[RawSentence]
    ) -> tuple[Analysis, list[Place], list[HeadednessError]]:
        """Give the headed trees, where each stands, and the faults of the sentences left out."""
        faults = {raw.number: fault for raw in chunk if (fault := _decoding_fault(raw))}
        good = [raw for raw in chunk if raw.text and raw.number not in faults]
        sentences = [(raw, sentence) for raw in good for sentence in self._tokenize(raw)]
        forest = self.parser.parse([sentence for _, sentence in sentences]).wrap(TOP)
        places = list(_places(sentences, forest.shape.sentences.sizes.tolist()))
        return self.choice.analyze(forest), places, list(faults.values())

    def __call__(self, chunk: list[RawSentence]) -> Written:
        analysis, places, faults = self.analyze(chunk)
        if self.to is ParseOutput.CONLLU:
            data = "".join(_conllu(analysis, places, self.parser.lang)).encode()
        elif self.to is ParseOutput.JSONL:
            data = join_lines(_json_lines(analysis, places, self.style, self.parser.lang), [])
        else:
            numbers = [place.raw.number for place in places]
            treeless = sorted({raw.number for raw in chunk}.difference(numbers))
            blanks = np.searchsorted(numbers, treeless) + np.arange(len(treeless))
            data = join_lines(self.style.write(analysis.trees), blanks.tolist())
        return Written(data, len(chunk), faults, analysis.mismatches())

    def _tokenize(self, raw: RawSentence) -> list[Sentence]:
        if self.is_tokenized:
            whole = Sentence.from_words(
                [x for x in _TOKEN.findall(raw.text) if not is_invisible(x)]
            )
        else:
            whole = Sentence.given(raw.text, self.parser.tokenize(raw.text))
        if self.is_tokenized or self.is_by_line or len(whole.tokens) > _MOST_TOKENS:
            return whole.cut(range(0, len(whole.tokens), _MOST_TOKENS))
        return [whole._replace(may_be_cut=True)]


def _decoding_fault(raw: RawSentence) -> HeadednessError | None:
    return decoding_fault(raw.text, raw.source, raw.line)


def _places(sentences: list[tuple[RawSentence, Sentence]], sizes: list[int]) -> Iterator[Place]:
    """Share the tokens out among trees of these sizes. The pieces of sentence 7 are 7-1 and 7-2."""
    remaining = iter(sizes)
    for raw, group in groupby(sentences, lambda pair: pair[0]):
        parts = [sentence for _, sentence in group]
        tokens, ends = [token for part in parts for token in part.tokens], [0]
        while ends[-1] < len(tokens):
            ends.append(ends[-1] + next(remaining))
        for piece, (start, end) in enumerate(pairwise(ends), 1):
            sent_id = f"{raw.number}-{piece}" if ends[2:] else str(raw.number)
            yield Place(raw, sent_id, parts[0].text, tokens[start:end])


def spelling_at(places: list[Place]) -> Spelling:
    """The words of these trees as they were typed, and whether a space follows each."""
    words, spaces = [], []
    for raw, _, text, tokens in places:
        words += [text[start:end] for start, end in tokens]
        spaces += [is_invisible(text[end : end + 1] or raw.text[-1]) for _, end in tokens]
    return Spelling(words, spaces)


def _annotated(analysis: Analysis, places: list[Place]) -> AnnotatedForest:
    ids = [place.sent_id for place in places]
    return AnnotatedForest(analysis.trees, ids, spelling_at(places), lambda: analysis.arcs)


def describe_forest(annotated: AnnotatedForest) -> list[Word]:
    """Give all that each word's lemma and features depend on."""
    bare, arcs = annotated.bare, annotated.arcs
    return describe_words(
        annotated.words,
        bare.token_tags.tolist(),
        (universal_tags(bare, arcs.relation) if arcs.upos is None else arcs.upos).tolist(),
        np.where(arcs.governor == ROOT, np.arange(len(arcs.governor)), arcs.governor).tolist(),
        arcs.relation.tolist(),
    )


def _morphology(annotated: AnnotatedForest, lang: str) -> list[tuple[str, str]]:
    """Each word's lemma and features. Outside English, both are empty."""
    if lang != "en":
        return [("", "")] * len(annotated.words)
    return list(map(load_morphology().analyze, describe_forest(annotated)))


def _conllu(analysis: Analysis, places: list[Place], lang: str) -> list[str]:
    if not places:
        return []
    first = places[0].raw
    documents = [place.raw.document for place in places]
    previous = None if first.opens_file else first.document
    annotated = _annotated(analysis, places)
    lemmas, features = (
        list(map(valid_form, x)) for x in zip(*_morphology(annotated, lang), strict=True)
    )
    sentences = conllu_by_tree(annotated, lemmas=lemmas, features=features)
    return mark_documents(sentences, documents, previous)


def _json_lines(analysis: Analysis, places: list[Place], style: TreeStyle, lang: str) -> list[str]:
    if not places:
        return []
    annotated = _annotated(analysis, places)
    morphology = annotated.bare.shape.sentences.split(_morphology(annotated, lang))
    rows = map(
        _json_row,
        places,
        trees_of(annotated),
        style.write(analysis.trees),
        morphology,
        _confidences(analysis),
    )
    return [json.dumps(row, ensure_ascii=False) for row in rows]


def _confidences(analysis: Analysis) -> list[list[float | None]]:
    """For each node of each tree, the confidence in its phrase, or in the arc of its word."""
    forest = analysis.trees
    found = node_confidences(forest)
    found[forest.shape.leaves] = analysis.confidences.of_arcs
    return Groups(np.bincount(forest.shape.tree)).split(list(map(shown, found)))


def _json_row(
    place: Place,
    tree: Tree,
    brackets: str,
    morphology: Sequence[tuple[str, str]],
    confidences: list[float | None],
) -> dict[str, Any]:
    """Offsets count in the row's `text`, which begins at its `offset` in the file."""
    shift, text = place.tokens[0][0], place.text

    def extent(node: Tree) -> dict[str, int]:
        first, last = place.tokens[node.start], place.tokens[node.end - 1]
        return {"start": first[0] - shift, "end": last[1] - shift}

    nodes = list(tree.subtrees())[1:]
    rated = list(zip(nodes, confidences[1:], strict=True))
    leaves = [(node, confidence) for node, confidence in rated if node.word is not None]
    return {
        "sent_id": place.sent_id,
        "file": place.raw.source,
        "offset": place.raw.offset + shift,
        "text": text[shift : place.tokens[-1][1]],
        "tree": brackets,
        "tokens": [
            {"text": leaf.word, **extent(leaf), "tag": leaf.category, "head": head, "dep": relation}
            | ({"lemma": lemma, "morph": features} if lemma else {})
            | {"confidence": confidence}
            for (leaf, confidence), (head, relation), (lemma, features) in zip(
                leaves, tree.dependencies(), morphology, strict=True
            )
        ],
        "phrases": [
            {
                "label": node.label,
                **extent(node),
                "head": node.head_leaf.start,
                "confidence": confidence,
            }
            for node, confidence in rated
            if node.word is None and node.head_leaf is not None
        ],
    }
