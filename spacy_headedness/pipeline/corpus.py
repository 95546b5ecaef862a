"""Gold heads as Docs, and readers that make training examples of them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..errors import HeadednessError
from ..files.output import staged
from ..gold.gold import Gold
from ..trees.bare import count_configurations, make_bare
from ..trees.brackets import read_brackets
from .doc.attaching import build_doc, store
from .doc.records import Parse, arcs_of, forest_of, has_parse, with_trees
from .doc.snapshot import parses_in

_ATTRIBUTES = ["ORTH", "TAG", "SENT_START"]
_SHARD_SENTENCES = 10_000
_WEIGHT = "spacy_headedness.weight"

Reader = Callable[[Language], Iterator[Example]]


def docs_from_gold(vocab: Vocab, gold: Gold) -> Iterator[Doc]:
    """Make a Doc for each sentence, with its gold tree and arcs."""
    bare, sentences = gold.bare, gold.bare.shape.sentences
    blanks = [Parse(0, size) for size in sentences.sizes.tolist()]
    parses = with_trees(blanks, gold.trees, None if gold.arcs is None else (bare, gold.arcs))
    words, tags = bare.token_words.tolist(), bare.token_tags.tolist()
    for number, (parse, start) in enumerate(zip(parses, sentences.starts.tolist(), strict=True)):
        end = start + parse.end
        doc = build_doc(vocab, words[start:end], tags[start:end], [parse])
        if gold.weights is not None:
            doc.user_data[_WEIGHT] = float(gold.weights[number])
        yield doc


def gold_from_docs(docs: Iterable[Doc]) -> Gold:
    parses, weights = [], []
    for doc in docs:
        found = parses_with_trees(doc)
        parses += found
        weights += [doc.user_data.get(_WEIGHT, 1.0)] * len(found)
    trees = forest_of(parses)
    return Gold(trees, arcs_of(parses, make_bare(trees)), np.array(weights, np.float32))


def write_prepared(batches: Iterable[Gold], output: Path) -> None:
    """Write one `.spacy` file, or else a folder of shards, which takes flat memory."""
    is_file = output.suffix == ".spacy"
    if str(output) == "-" or (output.exists() and not is_file and not _holds_only_shards(output)):
        problem = "cannot take the data. Give a .spacy file, or a new folder."
        raise HeadednessError(problem, str(output))
    docs = (doc for gold in batches for doc in docs_from_gold(Vocab(), gold))
    with staged(output) as draft:
        if is_file:
            DocBin(_ATTRIBUTES, store_user_data=True, docs=docs).to_disk(draft)
            return
        draft.mkdir()
        for number in count(1):
            shard = DocBin(_ATTRIBUTES, store_user_data=True, docs=islice(docs, _SHARD_SENTENCES))
            if not len(shard):
                break
            shard.to_disk(draft / f"{number:05}.spacy")


def read_prepared(paths: Iterable[Path]) -> Iterator[Gold]:
    for path in paths:
        yield from map(gold_from_docs, minibatch(_read_docs(path, Vocab()), 1000))


def _holds_only_shards(folder: Path) -> bool:
    return folder.is_dir() and all(re.fullmatch(r"\d+\.spacy", x.name) for x in folder.iterdir())


def parses_with_trees(doc: Doc) -> list[Parse]:
    if not has_parse(doc):
        raise HeadednessError(
            "The training data has no constituency trees. Make it with 'spacy-headedness "
            "prepare', or attach trees and save with DocBin(store_user_data=True). To train "
            "other pipes, freeze this one, or pass it to nlp.update in 'exclude'."
        )
    return [parse for parse in parses_in(doc) if parse.tree]


def have_same_trees(first: Doc, second: Doc) -> bool:
    """Whether two Docs' trees differ in nothing but their heads."""

    def unmarked(doc: Doc) -> list[str]:
        return [x.tree.replace("=H ", " ") for x in parses_in(doc)] if has_parse(doc) else []

    return unmarked(first) == unmarked(second)


def without_answers(references: Sequence[Doc]) -> list[Doc]:
    """New Docs with the same tokens, sentences and trees, but no heads and no arcs."""
    by_doc = [parses_in(doc) for doc in references]
    parsed = [parse for parses in by_doc for parse in parses if parse.tree]
    blank = iter(with_trees(parsed, forest_of(parsed).without_heads()))
    docs = []
    for reference, parses in zip(references, by_doc, strict=True):
        words, spaces = [t.text for t in reference], [bool(t.whitespace_) for t in reference]
        doc = Doc(reference.vocab, words, spaces)
        doc.from_array(["SENT_START"], reference.to_array(["SENT_START"]))  # type: ignore[arg-type]
        store(doc, [next(blank) if parse.tree else parse for parse in parses])
        docs.append(doc)
    return docs


def create_corpus(path: Path | None, limit: int = 0, given_spans: str | None = None) -> Reader:
    """Like `spacy.Corpus.v1`, but the predicted Doc has the tree, without its heads.

    limit: Read only this many Docs, unless it is 0.
    given_spans: The key of a span group that the predicted Doc gets too, without its labels,
        for `spacy.preset_spans_suggester.v1`.
    """
    return _Corpus(path, limit, lambda docs, vocab: docs, given_spans)


def create_configuration_corpus(
    path: Path | None, weight_power: float = 1.0, copies_power: float = 0.0
) -> Reader:
    """One small tree for each distinct phrase, children and head, weighted by its count.

    A model that reads labels alone learns the same from these as from the whole treebank.
    weight_power: A configuration's total weight is its count raised to this power.
    copies_power: That weight is shared among this power of the count in copies, since one
        heavy example drowns the rest of its batch.
    """

    def distil(docs: list[Doc], vocab: Vocab) -> list[Doc]:
        counts = count_configurations(gold_from_docs(docs).bare)
        frequency = np.array(list(counts.values()), np.float32)
        copies = np.round(frequency**copies_power).astype(np.intp)
        trees = read_brackets(
            "".join(_as_tree(*x) * n for x, n in zip(counts, copies, strict=True))
        )
        weights = np.repeat(frequency**weight_power / copies, copies)
        return list(docs_from_gold(vocab, Gold(trees, None, weights)))

    return _Corpus(path, 0, distil)


def _as_tree(parent: str, children: Sequence[str], head: int) -> str:
    leaves = (f"({label}{'=H' * (i == head)} _)" for i, label in enumerate(children))
    return f"({parent} {' '.join(leaves)})"


class _Corpus:
    """Reads once, as building the Docs takes longer than an epoch of training."""

    def __init__(
        self,
        path: Path | None,
        limit: int,
        convert: Callable[[list[Doc], Vocab], list[Doc]],
        given_spans: str | None = None,
    ):
        self.path = path
        self.limit = limit
        self.convert = convert
        self.given_spans = given_spans
        self.examples: list[Example] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if not self.examples or self.examples[0].reference.vocab is not nlp.vocab:
            stored = islice(_read_docs(self.path, nlp.vocab), self.limit or None)
            docs = self.convert(list(stored), nlp.vocab)
            self.examples = list(map(Example, without_answers(docs), docs))
            if self.given_spans is not None:
                for example in self.examples:
                    _give_spans(example, self.given_spans)
        return iter(self.examples)


def _give_spans(example: Example, key: str) -> None:
    extents = dict.fromkeys((x.start, x.end) for x in example.reference.spans.get(key, []))
    example.predicted.spans[key] = [example.predicted[start:end] for start, end in extents]


def _read_docs(path: Path | None, vocab: Vocab) -> Iterator[Doc]:
    if path is None:
        raise HeadednessError("A corpus has no path. Give both --paths.train and --paths.dev.")
    is_corpus = Path(path).is_dir() or (Path(path).suffix == ".spacy" and Path(path).exists())
    files = walk_corpus(path, ".spacy") if is_corpus else []
    if not files:
        raise HeadednessError(
            f"There is no corpus of .spacy files at {str(path)!r}. Make one with "
            "'spacy-headedness prepare'."
        )
    for file in files:
        try:
            stored = DocBin().from_disk(file)
        except ValueError:
            problem = "not a .spacy file. Make it with 'spacy-headedness prepare'."
            raise HeadednessError(problem, str(file)) from None
        yield from filter(parses_with_trees, stored.get_docs(vocab))
