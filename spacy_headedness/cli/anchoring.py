"""The command that gives spans their head words.

Every format is read into passages. Those of one chunk are parsed and headed as one batch.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain, compress, islice
from typing import Annotated

import numpy as np
import typer

from ..confidence.phrases import with_tables
from ..files.encodings import Decoder
from ..finders.finder import Analysis
from ..finders.mismatches import Mismatches
from ..formats.batches import Chunk
from ..formats.offsets import Extent, touched
from ..formats.spans.corefud import CorefudSentence, keep_sentences_apart
from ..formats.spans.passage import Fields, Offsets, Passage
from ..formats.spans.span_files import SpanFiles
from ..morphology import load_morphology
from ..text.sentences import Sentence, split_tokens
from ..text.text_parser import TextParser
from ..text.tokenizing import tokenize
from ..trees.anchors import anchor_traits, pick_anchor_among, pick_anchors
from ..trees.annotated_forest import AnnotatedForest
from ..trees.arrays import Ints, coverage
from . import options as o
from .finder_choice import FinderChoice
from .parsing_text import describe_forest
from .streaming import Written, chunks_of, write_in_order

_CHUNK_WORK = 400_000
_PARSING_COST = 8


class SpanOutput(str, Enum):
    JSONL = "jsonl"
    CONLLU = "conllu"


@o.app.command()
def anchor(
    files: o.Files,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            help="The parser: en_mini, or a benepar or exported model. Left out, a CorefUD "
            "file's own dependencies decide, and en_mini parses what has no trees.",
        ),
    ] = None,
    to: Annotated[
        SpanOutput | None,
        typer.Option(
            "--to",
            help="conllu writes a CorefUD file back with its heads set, as an -o FILE.conllu does.",
        ),
    ] = None,
    offsets: Annotated[
        Offsets | None,
        typer.Option(
            "--offsets",
            help="What the offsets in JSON count, where the file does not show it. A browser "
            "counts utf-16, in which most emoji take two.",
        ),
    ] = None,
    lang: o.Lang = "en",
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    output: o.Output = None,
    encoding: o.Encoding = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="List bad spans, give them no head, and go on.")
    ] = False,
    n_process: o.Processes = 1,
) -> None:
    """Give each span of JSON Lines, CoNLL-2012, CorefUD or DocBin files its head word."""
    o.check_output(output, *files)
    is_named_conllu = output is not None and output.name.removesuffix(".gz").endswith(".conllu")
    as_conllu = is_named_conllu if to is None else to is SpanOutput.CONLLU
    choice = FinderChoice.for_language(finder, label_map, lang)
    job = AnchorJob(TextParser(model or "en_mini", lang), choice, as_conllu)
    passages = SpanFiles(_read_docbin, Decoder(encoding), model is None, offsets).read(files)
    chunks = chunks_of(
        keep_sentences_apart(passages) if as_conllu else passages, _work, _CHUNK_WORK
    )
    choice.warn(write_in_order(job, chunks, output, skip_bad, n_process, unit="span"))


def _read_docbin(data: bytes, source: str) -> Iterator[Passage]:
    from ..pipeline.docbin_spans import read_docbin

    return read_docbin(data, source)


def _work(passage: Passage) -> int:
    """Roughly the passage's bytes, and several times that if it must be parsed."""
    is_parsed = passage.needs_heads and not passage.trees
    return passage.size + _PARSING_COST * len(passage.text) * is_parsed + 100


@dataclass
class _Task:
    """A passage's good spans, and the words of its trees."""

    passage: Passage
    spans: list[tuple[Fields, list[Extent]]] = field(default_factory=list)
    leaves: list[Extent] = field(default_factory=list)
    """Where the words lie in the text."""
    first_leaf: int = 0
    """Where they begin in their batch."""


@dataclass(frozen=True)
class AnchorJob:
    parser: TextParser
    choice: FinderChoice
    as_conllu: bool = False

    def __call__(self, passages: list[Passage]) -> Written:
        tasks = [_Task(passage) for passage in passages if passage.needs_heads]
        mismatches = self._anchor_in_given_trees([x for x in tasks if x.passage.trees])
        mismatches += self._anchor_in_new_trees([x for x in tasks if not x.passage.trees])
        return Written(
            b"".join(map(self._write, passages)),
            sum(len(passage.spans) for passage in passages),
            [fault for passage in passages for fault in passage.faults],
            mismatches,
            [warning for passage in passages for warning in passage.warnings],
        )

    def _write(self, passage: Passage) -> bytes:
        if self.as_conllu and isinstance(passage, CorefudSentence):
            return passage.write_conllu()
        return passage.write()

    def _anchor_in_given_trees(self, tasks: list[_Task]) -> Mismatches:
        if not tasks:
            return Mismatches()
        owners = [task.passage for task in tasks for _ in task.passage.trees]
        trees = [("", 1, tree) for task in tasks for tree in task.passage.trees]
        batch = Chunk(0, [*trees]).parse().refuse_wordless()
        for number, fault in batch.faults.items():
            owners[number].add_fault(f"in 'trees', {fault.problem}")
        passages = (task.passage for task in tasks)
        tables = [table for x in passages for table in x.span_tables or [b""] * len(x.trees)]
        forest = with_tables(batch.forest, [tables[number] for number in batch.numbers])
        analysis = self.choice.analyze(forest)
        by_tree = dict(zip(batch.numbers, analysis.bare.words_by_tree(), strict=True))
        in_order = (by_tree.get(number, []) for number in range(len(trees)))
        first_leaf = 0
        for task in tasks:
            passage = task.passage
            words = list(chain.from_iterable(islice(in_order, len(passage.trees))))
            task.first_leaf, first_leaf = first_leaf, first_leaf + len(words)
            if not passage.faults:
                with passage.noting_faults():
                    task.leaves = passage.place_leaves(words)
                    task.spans = passage.place_spans()
        return _set_heads(tasks, analysis, self.parser.lang)

    def _anchor_in_new_trees(self, tasks: list[_Task]) -> Mismatches:
        """Only the sentences that a span touches are parsed."""
        sentences, first_leaf = [], 0
        for task in tasks:
            passage = task.passage
            if not passage.has_own_tokens:
                passage.tokens = tokenize(
                    passage.text, self.parser.lang, as_spacy=passage.counts_tokens
                )
            task.spans = passage.place_spans()
            for sentence in _touched_sentences(task):
                task.leaves += sentence.tokens
                sentences.append(sentence if passage.has_own_text else _respace(sentence))
            task.first_leaf, first_leaf = first_leaf, first_leaf + len(task.leaves)
        if not sentences:
            return Mismatches()
        forest = self.parser.parse(sentences)
        return _set_heads(tasks, self.choice.analyze(forest), self.parser.lang)


def _touched_sentences(task: _Task) -> list[Sentence]:
    passage = task.passage
    if not task.spans:
        return []
    parts = [part for _, parts in task.spans for part in parts]
    sentences = split_tokens(passage.text, *passage.tokens_to_parse(parts))
    extents = [(sentence.tokens[0][0], sentence.tokens[-1][1]) for sentence in sentences]
    runs = [run for part in parts if (run := touched(extents, *part))]
    starts, ends = np.array([(run.start, run.stop) for run in runs], np.intp).reshape(-1, 2).T
    return list(compress(sentences, coverage(starts, ends, len(sentences))))


def _respace(sentence: Sentence) -> Sentence:
    """Tokens that came without a text are spaced as they would be written."""
    return Sentence.from_words(sentence.words)._replace(may_be_cut=sentence.may_be_cut)


def _words_in(task: _Task, runs: list[range]) -> Ints:
    """The words of a span's parts, counted in their batch."""
    return task.first_leaf + np.unique(np.concatenate([np.arange(x.start, x.stop) for x in runs]))


def _set_heads(tasks: list[_Task], analysis: Analysis, lang: str) -> Mismatches:
    """Set the head of every span that holds a word. In English, it has a lemma."""
    found = []
    for task in tasks:
        for span, parts in task.spans:
            runs = [run for part in parts if (run := touched(task.leaves, *part))]
            found += [(task, span, parts, runs)] if runs else []
    traits = anchor_traits(analysis.bare, analysis.arcs)
    starts = np.array([task.first_leaf + runs[0].start for task, _, _, runs in found], np.intp)
    ends = np.array([task.first_leaf + runs[0].stop for task, _, _, runs in found], np.intp)
    anchors = pick_anchors(traits, starts, ends).tolist()
    annotated = AnnotatedForest(analysis.trees, find_arcs=lambda: analysis.arcs)
    described = describe_forest(annotated) if found and lang == "en" else []
    for (task, span, parts, runs), leaf in zip(found, anchors, strict=True):
        if len(runs) > 1:
            leaf = pick_anchor_among(traits, _words_in(task, runs))
        span["head"] = head = task.passage.head_within(parts, task.leaves[leaf - task.first_leaf])
        if head and analysis.calibration:
            head["confidence"] = analysis.confidences.of_anchor(_words_in(task, runs), leaf)
        if head and described:
            # The head may be only a part of its leaf, or a token that covers several.
            head["lemma"], _ = load_morphology().analyze(
                described[leaf]._replace(text=head["text"])
            )
    return analysis.mismatches()
