"""The commands that turn each sentence into another form."""

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..errors import HeadednessError
from ..files.encodings import read_text
from ..files.output import open_output
from ..finders.mismatches import Mismatches
from ..formats.batches import Batch, OnFault
from ..formats.conll import ConllSentence
from ..formats.conllu_output import mark_documents, write_conllu
from ..formats.reading import read_sentences
from ..formats.reversible import reconstruct_lines, write_reversible
from ..formats.tree_output import TreeStyle, strip_trees
from ..schemes.enhanced import enhance, not_ud_error
from ..trees import binarization
from ..trees.arrays import follow
from ..trees.bare import lemmas_of
from ..trees.binarization import Order
from ..trees.delimiters import Delimiters
from ..trees.forest import Forest
from . import options as o
from .finder_choice import FinderChoice
from .messages import FaultLog, progress_bar
from .streaming import Job, Texts, join_lines, run_job


class Method(str, Enum):
    LEARNED = "learned"
    PERCOLATE = "percolate"


Lexicalized = Annotated[
    bool, typer.Option("--lexicalized", help="Write head words and tags, not marks: NP[tea/NN].")
]


@o.app.command()
def heads(
    files: o.Files,
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    lexicalized: Lexicalized = False,
    no_marks: o.NoMarks = False,
    bare: o.Bare = False,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
    n_process: o.Processes = 1,
) -> None:
    """Mark each phrase's head child with =H."""

    choice = FinderChoice.load(finder, label_map)
    style = TreeStyle(not (no_marks or lexicalized), bare, lexicalized)
    job = Job(partial(_heads, choice, style), choice, needs_words=bare)
    run_job(job, files, o.read_options(format, encoding, split), output, skip_bad, n_process)


@o.app.command()
def binarize(
    files: o.Files,
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    order: Annotated[
        Order,
        typer.Option(help="Outward from the head, right or left siblings first; or plainly."),
    ] = Order.RIGHT_FIRST,
    punctuation: Annotated[bool, typer.Option(help="Group punctuation first.")] = True,
    delimiters: Annotated[Path | None, typer.Option(help="Your own punctuation inventory.")] = None,
    collapse_unary: Annotated[
        bool, typer.Option("--collapse-unary", help="Write unary chains as one node, S>>VP.")
    ] = False,
    lexicalized: Lexicalized = False,
    no_marks: o.NoMarks = False,
    bare: o.Bare = False,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
    n_process: o.Processes = 1,
) -> None:
    """Add @ nodes until no phrase has more than two children."""

    inventory = Delimiters.parse(read_text(delimiters), str(delimiters)) if delimiters else None
    choice = FinderChoice.load(finder, label_map) if order.needs_heads or lexicalized else None
    style = TreeStyle(not (no_marks or lexicalized), bare, lexicalized)
    marks = inventory if punctuation else Delimiters()
    write = partial(_binarize, choice, order, marks, collapse_unary, style)
    job = Job(write, choice, needs_words=bare)
    run_job(job, files, o.read_options(format, encoding, split), output, skip_bad, n_process)


@o.app.command()
def debinarize(
    files: o.Files,
    no_marks: o.NoMarks = False,
    bare: o.Bare = False,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
    n_process: o.Processes = 1,
) -> None:
    """Remove @ nodes, and expand collapsed unary chains."""

    job = Job(partial(_debinarize, TreeStyle(not no_marks, bare)), needs_words=bare)
    run_job(job, files, o.read_options(format, encoding, split), output, skip_bad, n_process)


@o.app.command()
def convert(
    files: o.Files,
    finder: o.FinderName = None,
    label_map: o.LabelMapName = None,
    method: Annotated[
        Method | None,
        typer.Option(help="Left out: learned if the finder can. Only percolate is reversible."),
    ] = None,
    scheme: Annotated[
        str | None,
        typer.Option(help="Rules for the learned arcs in place of the finder's: ud, a file, none."),
    ] = None,
    enhanced: Annotated[
        bool, typer.Option("--enhanced", help="Also write enhanced UD, in the column DEPS.")
    ] = False,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    split: o.SplitName = None,
    skip_bad: o.SkipBad = False,
    n_process: o.Processes = 1,
) -> None:
    """Convert trees to dependencies, as CoNLL-U."""

    choice = FinderChoice.load(finder, label_map, scheme)
    if method is Method.LEARNED:
        choice.finder.convert(Forest.join([]))  # Fails now if the finder cannot.
    is_reversible = method is Method.PERCOLATE or not choice.finder.can_convert
    if enhanced and method is Method.PERCOLATE:
        raise HeadednessError("--enhanced needs learned relations. Leave out --method percolate.")
    rules = choice.finder.scheme
    if enhanced and (is_reversible or rules is None or rules.enhancement is None):
        raise not_ud_error()
    write = partial(_convert, choice, method, enhanced)
    job = Job(write, choice, needs_words=True, one_per_line=False, carries_markup=is_reversible)
    run_job(job, files, o.read_options(format, encoding, split), output, skip_bad, n_process)


@o.app.command()
def reconstruct(
    files: o.Files,
    with_heads: Annotated[bool, typer.Option("--heads", help="Mark heads with =H.")] = False,
    no_marks: o.NoMarks = False,
    bare: o.Bare = False,
    output: o.Output = None,
    format: o.FormatName = None,
    encoding: o.Encoding = None,
    skip_bad: o.SkipBad = False,
) -> None:
    """Rebuild the trees from what 'convert --method percolate' wrote."""

    o.check_output(output, *files)
    sentences = read_sentences(files, o.read_options(format, encoding, None), with_markup=not bare)
    faults, style = FaultLog(skip_bad), TreeStyle(with_heads and not no_marks, bare)
    with open_output(output) as stream, progress_bar() as progress:
        while batch := list(_take_batch(sentences)):
            stream.write(_reconstruct(batch, style, faults))
            progress.update(len(batch))
    faults.finish()


def _heads(choice: FinderChoice, style: TreeStyle, batch: Batch) -> Texts:
    analysis = choice.analyze(batch.forest)
    return style.write(analysis.trees), analysis.mismatches()


def _binarize(
    choice: FinderChoice | None,
    order: Order,
    delimiters: Delimiters | None,
    collapse: bool,
    style: TreeStyle,
    batch: Batch,
) -> Texts:
    # Stripped afterwards, an empty element would leave an @ node with one child.
    forest = binarization.debinarize(strip_trees(batch.forest) if style.bare else batch.forest)
    analysis = choice.analyze(forest) if choice else None
    binary = binarization.binarize(analysis.trees if analysis else forest, order, delimiters)
    if not style.lexicalized:
        binary = _marked_as(binary, forest)
    lines = style.write(binarization.collapse_unary(binary) if collapse else binary)
    return lines, analysis.mismatches() if analysis else Mismatches()


def _marked_as(binary: Forest, given: Forest) -> Forest:
    """Keep heads only under phrases that came with one, so that debinarize gives the input."""
    shape = binary.shape
    phrase = follow(np.where(binary.is_intermediate, shape.parent, np.arange(len(shape))))
    was_marked = np.zeros(len(shape), bool)
    was_marked[~binary.is_intermediate] = ~given.lacks_head
    return binary.with_heads(binary.is_head & was_marked[phrase[shape.parent]])


def _debinarize(style: TreeStyle, batch: Batch) -> Texts:
    plain = binarization.debinarize(binarization.expand_unary(batch.forest))
    return style.write(plain), Mismatches()


def _convert(choice: FinderChoice, method: Method | None, enhanced: bool, batch: Batch) -> Texts:
    analysis = choice.analyze(batch.forest)
    if method is Method.PERCOLATE or analysis.arcs is None:
        sentences = write_reversible(analysis.trees, batch.ids)
    else:
        bare, arcs = analysis.bare, analysis.arcs
        graph = enhance(bare, arcs, batch.forest) if enhanced else None
        sentences = write_conllu(bare, arcs, batch.ids, lemmas_of(batch.forest), graph)
    return mark_documents(
        sentences, batch.documents, batch.previous_document
    ), analysis.mismatches()


def _reconstruct(
    batch: list[ConllSentence | HeadednessError], style: TreeStyle, on_fault: OnFault
) -> bytes:
    good = {i: item for i, item in enumerate(batch) if isinstance(item, ConllSentence)}
    lines, failed = reconstruct_lines(list(good.values()), style)
    faults = {i: item for i, item in enumerate(batch) if isinstance(item, HeadednessError)}
    faults |= {position: failed[i] for i, position in enumerate(good) if i in failed}
    for position in sorted(faults):
        on_fault(faults[position])
    return join_lines(lines, sorted(faults))


def _take_batch(
    sentences: Iterable[ConllSentence | HeadednessError],
) -> Iterator[ConllSentence | HeadednessError]:
    words = size = 0
    for sentence in islice(sentences, 1000):
        yield sentence
        if isinstance(sentence, ConllSentence):
            words += len(sentence.forms)
            size += sum(map(len, chain(sentence.forms, sentence.comments.values())))
        if words > 20_000 or size > 1 << 20:
            break
