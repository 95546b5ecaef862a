"""Write CoNLL-U."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..trees.annotated_forest import AnnotatedForest
from ..trees.arcs import ROOT, Arcs, EnhancedArcs
from ..trees.arrays import Strings, intern, string_array
from ..trees.bare import has_words, lemmas_of
from ..trees.forest import Forest
from .upos import universal_tag, word_kinds

_NOT_IN_IDS = re.compile(r"[\s/]+")
_SPACES = re.compile(r"\s{2,}")


def write_conllu(
    bare: Forest,
    arcs: Arcs,
    ids: Iterable[int | str],
    lemmas: Sequence[str] | None = None,
    enhanced: EnhancedArcs | None = None,
) -> list[str]:
    """Write each tree as one sentence, whose text is its words with spaces between them."""
    if arcs.upos is not None:
        bare = replace(bare, words=[x if x.isascii() else valid_form(x) for x in bare.words])
    return format_conllu(bare, arcs, headers_of(bare, ids), lemmas=lemmas, enhanced=enhanced)


def headers_of(bare: Forest, ids: Iterable[int | str]) -> list[str]:
    return list(map(header, ids, map(" ".join, bare.words_by_tree())))


def header(sentence_id: int | str, text: str) -> str:
    return f"# sent_id = {valid_id(sentence_id)}\n# text = {text}\n"


def valid_id(sentence_id: int | str) -> str:
    """UD allows no space in an id, and keeps the slash for parallel treebanks."""
    return _NOT_IN_IDS.sub("_", str(sentence_id))


def mark_documents(
    sentences: Sequence[str], documents: Sequence[str | None], previous: str | None
) -> list[str]:
    """Put `# newdoc` before each sentence that lies in another document than the one before."""
    marked = list(sentences)
    for index, document in enumerate(documents):
        if document != previous:
            name = "" if document is None else f" id = {' '.join(document.split())}"
            marked[index], previous = f"# newdoc{name}\n{marked[index]}", document
    return marked


def valid_form(word: str) -> str:
    """Spell a word as the UD validator demands: in NFC, and with no stray space."""
    return unicodedata.normalize("NFC", _SPACES.sub(" ", word).strip()) or "_"


def format_conllu(
    bare: Forest,
    arcs: Arcs,
    headers: Sequence[str],
    forms: Sequence[str] | None = None,
    misc: Sequence[str] | None = None,
    *,
    lemmas: Sequence[str] | None = None,
    features: Sequence[str] | None = None,
    enhanced: EnhancedArcs | None = None,
) -> list[str]:
    """Write each sentence with its comments and its closing blank line."""
    sentences = bare.shape.sentences
    numbers = string_array([str(n) for n in range(sentences.sizes.max(initial=0) + 1)])
    blank = ["_"] * len(arcs.governor)
    columns = zip(
        numbers[sentences.position + 1].tolist(),
        forms or bare.token_words.tolist(),
        lemmas or blank,
        (universal_tags(bare, arcs.relation) if arcs.upos is None else arcs.upos).tolist(),
        bare.token_tags.tolist(),
        features or blank,
        numbers[arcs.in_sentences(bare)].tolist(),
        arcs.relation.tolist(),
        blank if enhanced is None else _deps_column(bare, enhanced, numbers),
        misc or blank,
        strict=True,
    )
    rows = sentences.split(list(map("\t".join, columns)))
    return [top + "\n".join(lines) + "\n\n" for top, lines in zip(headers, rows, strict=True)]


def _deps_column(bare: Forest, enhanced: EnhancedArcs, numbers: Strings) -> list[str]:
    """Each word's `2:nsubj|5:nsubj:xsubj`. The arcs are in order, and every word has one."""
    position = bare.shape.sentences.position
    governors = np.where(enhanced.governor == ROOT, 0, position[enhanced.governor] + 1)
    pairs = (numbers + ":")[governors] + enhanced.relation
    is_first = np.diff(enhanced.dependent, prepend=-1) != 0
    pairs[~is_first] = "|" + pairs[~is_first]
    column: list[str] = np.add.reduceat(pairs, np.flatnonzero(is_first)).tolist()
    return column


def universal_tags(bare: Forest, relation: Strings) -> Strings:
    """Each token's UPOS, by its tag, its word and its relation."""
    kinds, kind_ids = word_kinds(bare)
    relations, relation_ids = intern(relation.tolist())
    distinct, ids = np.unique(kind_ids * len(relations) + relation_ids, return_inverse=True)
    pairs = (divmod(pair, len(relations)) for pair in distinct.tolist())
    return string_array([universal_tag(kinds[k], relations[r]) for k, r in pairs])[ids]


def conllu_by_tree(
    annotated: AnnotatedForest,
    *,
    lemmas: Sequence[str] | None = None,
    features: Sequence[str] | None = None,
) -> list[str]:
    """One sentence for each tree, or nothing where it has no word.

    lemmas, features: The values of those columns for each word. A leaf's own lemma fills in.
    """
    forest, sentences = annotated.forest, annotated.bare.shape.sentences
    trees = np.flatnonzero(has_words(forest)[forest.shape.roots]).tolist()
    forms = [" ".join(word.split()) or "_" for word in annotated.words]
    if annotated.arcs.upos is not None:
        forms = [form if form.isascii() else valid_form(form) for form in forms]
    spaces = np.array(
        annotated.spelling.spaces if annotated.spelling else [True] * len(forms), bool
    )
    pieces = [form + " " * space for form, space in zip(forms, spaces.tolist(), strict=True)]
    headers = [
        header(annotated.ids[tree] if annotated.ids else tree + 1, "".join(text).rstrip())
        for tree, text in zip(trees, sentences.split(pieces), strict=True)
    ]
    misc = np.where(spaces, "_", "SpaceAfter=No").tolist()
    if in_leaves := lemmas_of(forest):
        pairs = zip(lemmas or in_leaves, in_leaves, strict=True)
        lemmas = [own if given == "_" else given for given, own in pairs]
    written = format_conllu(
        annotated.bare, annotated.arcs, headers, forms, misc, lemmas=lemmas, features=features
    )
    found = dict(zip(trees, written, strict=True))
    return [found.get(tree, "") for tree in range(len(forest))]
