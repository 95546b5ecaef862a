"""CoNLL-U for the trees that users hold, in a Doc or on their own."""

from collections.abc import Sequence

import numpy as np

from ..trees.bare import has_words, lemmas_of
from ..trees.grove import Grove
from .conllu_output import format_conllu, header, valid_form


def conllu_by_tree(
    grove: Grove,
    comments: Sequence[str] = (),
    *,
    lemmas: Sequence[str] | None = None,
    features: Sequence[str] | None = None,
) -> list[str]:
    """One sentence for each tree, or nothing where it has no word.

    comments: Further comment lines for each tree.
    lemmas, features: The values of those columns for each word. A leaf's own lemma fills in.
    """
    forest, sentences = grove.forest, grove.bare.shape.sentences
    trees = np.flatnonzero(has_words(forest)[forest.shape.roots]).tolist()
    forms = [" ".join(word.split()) or "_" for word in grove.words]
    if grove.arcs.upos is not None:
        forms = [form if form.isascii() else valid_form(form) for form in forms]
    spaces = np.array(grove.spelling.spaces if grove.spelling else [True] * len(forms), bool)
    pieces = [form + " " * space for form, space in zip(forms, spaces.tolist(), strict=True)]
    headers = [
        header(grove.ids[tree] if grove.ids else tree + 1, "".join(text).rstrip())
        + (comments[tree] if comments else "")
        for tree, text in zip(trees, sentences.split(pieces), strict=True)
    ]
    misc = np.where(spaces, "_", "SpaceAfter=No").tolist()
    if in_leaves := lemmas_of(forest):
        pairs = zip(lemmas or in_leaves, in_leaves, strict=True)
        lemmas = [own if given == "_" else given for given, own in pairs]
    written = format_conllu(
        grove.bare, grove.arcs, headers, forms, misc, lemmas=lemmas, features=features
    )
    found = dict(zip(trees, written, strict=True))
    return [found.get(tree, "") for tree in range(len(forest))]
