"""Gather the treebanks and the raw text into one list of sentences."""

import random
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, Span

from spacy_headedness.formats.reading import read_forest
from spacy_headedness.text.tokenizing import make_tokenizer
from spacy_headedness.trees.arcs import ROOT
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.forest import Forest
from spacy_headedness.trees.labels import EMPTY_TAG, WRAPPER
from spacy_headedness.trees.spacing import guess_spaces

from ..corpora import OpenCorpora, good_sentences
from .mending import mend
from .sentences import CHAIN_JOINER, Phrase, Sentence, by_corpus, to_forest

_MOST_WORDS = 200
# GUM has no NML, so the other treebanks lose theirs. CRAFT's wrappers mark only layout.
_RENAMED = dict.fromkeys(["NML", "TITLE", "HEADING", "CAPTION"], WRAPPER)
_RENAMED |= {"CIT": "FRAG", "-LSB-": "-LRB-", "-RSB-": "-RRB-", "AFX": "JJ"}
_MISTYPED_TAGS = {"XX", "NP"}
# How many words of each corpus are used, with the treebanks first. CRAFT is all of one genre.
_WORDS = {
    "gum-train": 180_000,
    "masc": 100_000,
    "craft-train": 50_000,
    "gum-dev": 30_000,
    "craft-dev": 6_000,
    "ewt-train": 210_000,
    "ewt-dev": 30_000,
    "craft-more": 70_000,
    "masc-text": 500_000,
    "retokenized": 30_000,
    "speeches": 240_000,
}
_END_OF_TURN = {"/", "-/", "/-"}


def gather(corpora: OpenCorpora) -> list[Sentence]:
    """No test split is read, and none of the Wall Street Journal's text."""
    found: list[Sentence] = []
    texts: list[str] = []
    for part in ("train", "dev"):
        found += _gum(corpora, part)
        found += _ewt(corpora.path(f"ewt/en_ewt-ud-{part}.conllu"), part)
    found += _with_trees("craft-dev", corpora.gold("craft", "dev").bare)
    craft = list(_with_trees("craft-train", corpora.gold("craft", "train").bare))
    found += [*craft[::2], *(replace(x, corpus="craft-more") for x in craft[1::2])]
    found += _with_trees("masc", _without_markup(read_forest(corpora.masc_trees())))
    files = [corpora.path(f"gum/dep/{name}.conllu") for name in corpora.gum_documents("train")]
    files.append(corpora.path("ewt/en_ewt-ud-train.conllu"))
    texts += [sentence.comments["text"] for sentence in good_sentences(files)]

    # Users bring raw text, so all the rest has true spaces and our tokens. A part has spaCy's
    # own, since the parser may be added to any pipeline.
    nlp = spacy.blank("en")
    spacys_tokenizer, nlp.tokenizer = nlp.tokenizer, make_tokenizer(nlp)
    nlp.add_pipe("sentencizer")
    tagged = _tagged_sentences(corpora.path("nltk/masc_tagged.zip"))
    speeches = nlp.pipe(_lines(corpora.path("nltk/state_union.zip"), "latin-1"))
    seen = {tuple(sentence.words) for sentence in found}
    for sentence in [
        *_from_text("retokenized", map(spacys_tokenizer, texts)),
        *_from_text("masc-text", map(nlp.make_doc, tagged)),
        *_from_text("speeches", (span for doc in speeches for span in doc.sents)),
    ]:
        if tuple(sentence.words) not in seen:
            seen.add(tuple(sentence.words))
            found.append(sentence)
    return [sentence for sentence in found if 0 < len(sentence.words) <= _MOST_WORDS]


def sample(sentences: Iterable[Sentence], scale: float) -> Iterator[Sentence]:
    """Draw each corpus's share of words, and keep the sentences' order."""
    groups = by_corpus(sentences)
    for corpus, words in _WORDS.items():
        group = groups.get(corpus, [])
        drawn = np.array(random.Random(0).sample(range(len(group)), len(group)), np.intp)
        fits = np.cumsum([len(group[index].words) for index in drawn]) <= words * scale
        yield from (group[index] for index in sorted(drawn[fits]))


def in_our_labels(bare: Forest) -> Forest:
    """Mend the trees. `NML` and its like become wrappers, which are neither learned nor scored."""
    return mend(bare).relabel(lambda label: _RENAMED.get(label, label))


def with_mended_trees(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    for sentence, mended in zip(sentences, _with_trees("", to_forest(sentences)), strict=True):
        yield replace(sentence, tags=mended.tags, phrases=mended.phrases)


def _gum(corpora: OpenCorpora, part: str) -> Iterator[Sentence]:
    gold = corpora.gold("gum", part)
    assert gold.arcs is not None
    words = gold.bare.shape.sentences
    governors = gold.arcs.in_sentences(gold.bare) - 1
    for sentence, above, relations in zip(
        _with_trees(f"gum-{part}", gold.bare),
        words.split(np.where(governors == ROOT, words.position, governors).tolist()),
        words.split(gold.arcs.relation.tolist()),
        strict=True,
    ):
        yield replace(sentence, governors=above, relations=relations)


def _ewt(path: Path, part: str) -> Iterator[Sentence]:
    for row in good_sentences([path]):
        governors = [word if above == ROOT else above for word, above in enumerate(row.governors)]
        spaces = guess_spaces(row.forms)
        yield Sentence(f"ewt-{part}", row.forms, spaces, row.tags, [], governors, row.relations)


def _with_trees(corpus: str, bare: Forest) -> Iterator[Sentence]:
    bare = in_our_labels(bare)
    shape = bare.shape
    chains: list[dict[tuple[int, int], list[str]]] = [{} for _ in range(len(bare))]
    for node in np.flatnonzero(~shape.is_leaf & ~bare.where_label(WRAPPER.__eq__)):
        offset = int(shape.sentences.starts[shape.tree[node]])
        extent = int(shape.token_start[node]) - offset, int(shape.token_end[node]) - offset - 1
        chains[shape.tree[node]].setdefault(extent, []).append(bare.node_labels[node])
    all_tags = shape.sentences.split(bare.token_tags.tolist())
    for words, tags, found in zip(bare.words_by_tree(), all_tags, chains, strict=True):
        phrases: list[Phrase] = [(*extent, CHAIN_JOINER.join(x)) for extent, x in found.items()]
        if (0, len(words) - 1) in found and not _MISTYPED_TAGS.intersection(tags):
            yield Sentence(corpus, words, guess_spaces(words), tags, phrases)
        else:  # Such a tree would teach the parser to leave sentences without a root.
            yield Sentence(corpus, words, guess_spaces(words))


def _without_markup(forest: Forest) -> Forest:
    """MASC's transcripts have markup, and slashes where a speaker stops."""
    leaves = forest.shape.leaves
    is_markup = [
        tag in ("CODE", "SU") or (tag == "." and word in _END_OF_TURN)
        for tag, word in zip(forest.token_tags, forest.token_words, strict=True)
    ]
    label = forest.label.copy()
    label[leaves[np.array(is_markup)]] = len(forest.labels)
    return make_bare(replace(forest, labels=[*forest.labels, EMPTY_TAG], label=label))


def _lines(archive: Path, encoding: str) -> Iterator[str]:
    with zipfile.ZipFile(archive) as files:
        for name in sorted(files.namelist()):
            if name.endswith(".txt") and not re.search("wsj_|categories", name):
                yield from files.read(name).decode(encoding, errors="ignore").splitlines()


def _tagged_sentences(archive: Path) -> Iterator[str]:
    """Each line is a sentence of `word_TAG` pairs. The tags are a tagger's, and are dropped."""
    for line in _lines(archive, "utf-8"):
        words = [word for pair in line.split() if (word := pair.rpartition("_")[0])]
        text = "".join(x + " " * space for x, space in zip(words, guess_spaces(words), strict=True))
        yield re.sub(r"’ (?=(?:s|t|d|m|re|ve|ll)\b)", "’", text)  # MASC cuts at this apostrophe.


def _from_text(corpus: str, sentences: Iterable[Doc | Span]) -> Iterator[Sentence]:
    for sentence in sentences:
        tokens = [token for token in sentence if not token.is_space]
        yield Sentence(corpus, [x.text for x in tokens], [bool(x.whitespace_) for x in tokens])
