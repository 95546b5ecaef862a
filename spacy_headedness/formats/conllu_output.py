"""Write CoNLL-U."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from ..trees.annotated_forest import AnnotatedForest, Spelling
from ..trees.arcs import ROOT, Arcs, EnhancedArcs
from ..trees.arrays import Strings, string_array
from ..trees.bare import has_words, lemmas_of
from ..trees.forest import Forest
from .upos import universal_tags

_NOT_IN_IDS = re.compile(r"[\s/]+")
_SPACES = re.compile(r"\s{2,}")
_POSSESSIVE_TAG = "POS"
# Two words with a tab between them.
_CONTRACTION = re.compile(r"\S*[A-Za-z]\t['’`]?[A-Za-z]\S*")
_OWNER = re.compile(r"\S*\w\.?\t\S+")


def write_conllu(
    bare: Forest,
    arcs: Arcs,
    ids: Iterable[int | str],
    lemmas: Sequence[str] | None = None,
    enhanced: EnhancedArcs | None = None,
    *,
    features: Sequence[str] | None = None,
    misc: Sequence[str] | None = None,
    spelling: Spelling | None = None,
    comments: Iterable[str] | None = None,
) -> list[str]:
    """Write each tree as one sentence, with its comments and its closing blank line.

    lemmas, features, misc: The cell of each word in those columns.
    spelling: The words and spaces of the raw text, which then also fill MISC. Without it, a
        sentence's text is the words of its tree with spaces between them.
    comments: Further comment lines for each tree.
    """
    sentences = bare.shape.sentences
    # A Doc's token may hold a tab or a line break, which would break its row.
    forms = [" ".join(x.split()) or "_" for x in spelling.words] if spelling else bare.words
    if arcs.upos is not None:  # Only a scheme gives these tags, and its output must validate.
        forms = [form if form.isascii() else valid_form(form) for form in forms]
    if spelling:
        pieces = [form + " " * space for form, space in zip(forms, spelling.spaces, strict=True)]
        texts = ["".join(text).rstrip() for text in sentences.split(pieces)]
        misc = ["_" if space else "SpaceAfter=No" for space in spelling.spaces]
    else:
        forms = string_array(forms)[bare.word[bare.shape.leaves]].tolist()
        texts = list(map(" ".join, sentences.split(forms)))
    numbers = string_array([str(n) for n in range(sentences.sizes.max(initial=0) + 1)])
    blank = ["_"] * len(forms)
    cells = zip(
        numbers[sentences.position + 1].tolist(),
        forms,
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
    rows = list(map("\t".join, cells))
    if spelling and arcs.upos is not None:
        _add_multiword_tokens(rows, bare, forms, spelling.spaces)
    bodies = map("\n".join, sentences.split(rows))
    parts = zip(ids, texts, comments or [""] * len(texts), bodies, strict=True)
    return [
        f"# sent_id = {valid_id(name)}\n# text = {text}\n{comment}{body}\n\n"
        for name, text, comment, body in parts
    ]


def conllu_by_tree(
    annotated: AnnotatedForest,
    *,
    lemmas: Sequence[str] | None = None,
    features: Sequence[str] | None = None,
) -> list[str]:
    """Give `write_conllu` all that is known of these trees. One without words gets no text.

    Where a word's lemma is not given, its leaf's own lemma fills in.
    """
    forest = annotated.forest
    trees = np.flatnonzero(has_words(forest)[forest.shape.roots]).tolist()
    if in_leaves := lemmas_of(forest):
        pairs = zip(lemmas or in_leaves, in_leaves, strict=True)
        lemmas = [own if given == "_" else given for given, own in pairs]
    written = write_conllu(
        annotated.bare,
        annotated.arcs,
        [annotated.ids[tree] if annotated.ids else tree + 1 for tree in trees],
        lemmas,
        features=features,
        spelling=annotated.spelling,
    )
    found = dict(zip(trees, written, strict=True))
    return [found.get(tree, "") for tree in range(len(forest))]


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


def _add_multiword_tokens(
    rows: list[str], bare: Forest, forms: Sequence[str], spaces: Sequence[bool]
) -> None:
    """Put a line such as `2-3 didn't` before the words that are written as one.

    That line takes over `SpaceAfter`, which UD does not allow on its words.
    """
    position, tags = bare.shape.sentences.position.tolist(), bare.token_tags.tolist()
    ends: dict[int, int] = {}
    for word in reversed(range(1, len(forms))):
        if position[word] and not spaces[word - 1]:
            pattern = _OWNER if tags[word] == _POSSESSIVE_TAG else _CONTRACTION
            if pattern.fullmatch(f"{forms[word - 1]}\t{forms[word]}"):
                ends[word - 1] = ends.pop(word, word + 1)
    for first, end in ends.items():
        numbers = f"{position[first] + 1}-{position[end - 1] + 1}"
        misc = rows[end - 1].rpartition("\t")[2]
        rows[first:end] = [row.rpartition("\t")[0] + "\t_" for row in rows[first:end]]
        token = "\t".join([numbers, "".join(forms[first:end]), *"_" * 7, misc])
        rows[first] = f"{token}\n{rows[first]}"


def _deps_column(bare: Forest, enhanced: EnhancedArcs, numbers: Strings) -> list[str]:
    """Write each word's `2:nsubj|5:nsubj:xsubj`. The arcs are in order, and every word has one."""
    position = bare.shape.sentences.position
    governors = np.where(enhanced.governor == ROOT, 0, position[enhanced.governor] + 1)
    pairs = (numbers + ":")[governors] + enhanced.relation
    is_first = np.diff(enhanced.dependent, prepend=-1) != 0
    pairs[~is_first] = "|" + pairs[~is_first]
    column: list[str] = np.add.reduceat(pairs, np.flatnonzero(is_first)).tolist()
    return column
