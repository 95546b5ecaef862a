"""What the transforming verbs do with each batch of trees."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from ..errors import HeadednessError
from ..finders.audit import mark_warnings
from ..finders.base import find_bare_heads
from ..treebanks.batches import Batch, OnFault
from ..treebanks.conll import Sentence
from ..treebanks.conllu_output import format_conllu, header
from ..treebanks.reversible import reconstruct, write_reversible
from ..trees.arrays import follow
from ..trees.bare import make_bare
from ..trees.binarization import binarize, collapse_unary, debinarize, expand_unary
from ..trees.brackets import write_brackets
from ..trees.delimiters import Delimiters
from ..trees.forest import Forest
from ..trees.order import Order
from .heading import Heading
from .messages import say
from .options import Method
from .streaming import Job, join_lines


def heads_job(heading: Heading) -> Job:
    return Job(partial(_heads, heading), heading)


def binarize_job(
    heading: Heading | None, order: Order, delimiters: Delimiters | None, collapse: bool
) -> Job:
    return Job(partial(_binarize, heading, order, delimiters, collapse), heading)


def debinarize_job() -> Job:
    return Job(_debinarize)


def convert_job(heading: Heading, method: Method | None) -> Job:
    if method is Method.LEARNED:
        heading.finder.convert(Forest.join([]))  # Fails now if the finder cannot.
    is_learned = method is not Method.PERCOLATE and heading.finder.can_convert
    write = partial(_convert_learned if is_learned else _percolate, heading)
    return Job(write, heading, needs_words=True, one_per_line=False)


def reconstructed_lines(
    sentences: Iterator[Sentence | HeadednessError], on_fault: OnFault, *, heads: bool
) -> Iterator[tuple[bytes, int]]:
    """Yield the lines of each batch, and how many there are."""
    while batch := list(_take_batch(sentences)):
        good = {i: item for i, item in enumerate(batch) if isinstance(item, Sentence)}
        forest, failed = reconstruct(list(good.values()))
        faults = {i: item for i, item in enumerate(batch) if isinstance(item, HeadednessError)}
        faults |= {position: failed[i] for i, position in enumerate(good) if i in failed}
        for position in sorted(faults):
            on_fault(faults[position])
        yield join_lines(write_brackets(forest, heads=heads), sorted(faults)), len(batch)


def _take_batch(
    sentences: Iterable[Sentence | HeadednessError],
) -> Iterator[Sentence | HeadednessError]:
    words = 0
    for sentence in islice(sentences, 1000):
        yield sentence
        words += len(sentence.forms) if isinstance(sentence, Sentence) else 0
        if words > 20_000:
            break


def _heads(heading: Heading, batch: Batch) -> list[str]:
    return write_brackets(heading(batch.forest))


def _binarize(
    heading: Heading | None,
    order: Order,
    delimiters: Delimiters | None,
    collapse: bool,
    batch: Batch,
) -> list[str]:
    forest = debinarize(batch.forest)
    binary = binarize(heading(forest) if heading else forest, order, delimiters)
    # Marks are written only under phrases that came with one, so debinarize gives the input.
    shape = binary.shape
    phrase = follow(np.where(binary.is_intermediate, shape.parent, np.arange(len(shape))))
    was_marked = np.zeros(len(shape), bool)
    was_marked[~binary.is_intermediate] = ~forest.lacks_head
    binary = binary.with_heads(binary.is_head & was_marked[phrase[shape.parent]])
    return write_brackets(collapse_unary(binary) if collapse else binary)


def _debinarize(batch: Batch) -> list[str]:
    return write_brackets(debinarize(expand_unary(batch.forest)))


def _convert_learned(heading: Heading, batch: Batch) -> list[str]:
    bare = make_bare(expand_unary(batch.forest))
    headed = find_bare_heads(bare, heading.finder, keep_marks=heading.keeps_marks)
    if heading.keeps_marks and batch.is_first:
        for message in mark_warnings(headed):
            say(f"Warning: {message}")
    return format_conllu(headed, heading.finder.convert(headed), _headers(batch, bare))


def _percolate(heading: Heading, batch: Batch) -> list[str]:
    return write_reversible(heading(batch.forest), _headers(batch, make_bare(batch.forest)))


def _headers(batch: Batch, bare: Forest) -> list[str]:
    return list(map(header, batch.numbers, map(" ".join, bare.words_by_tree())))
