"""Trees whose leaves spell out their basic arcs, so that a test needs no model."""

from dataclasses import replace

import numpy as np

from spacy_headedness.formats.upos import universal_tags
from spacy_headedness.trees.arcs import ROOT, Arcs, arc_depths
from spacy_headedness.trees.arrays import reduce_ranges, string_array
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.brackets import read_brackets


def with_arcs(text, lines=""):
    """Each leaf is written `word|relation|governor`, and a root has only its word.

    Gives the bare trees, with heads that follow the arcs, and the arcs.
    """
    rows = [(f"{leaf}|root|").split("|")[:3] for leaf in make_bare(read_brackets(text)).token_words]
    words = [word for word, _, _ in rows]
    governor = np.array([words.index(above) if above else ROOT for _, _, above in rows])
    relation = string_array([name for _, name, _ in rows])
    bare = make_bare(without_arcs(text))
    shape, children = bare.shape, bare.shape.branching.children
    depths = np.append(arc_depths(governor), 0)
    top = reduce_ranges(np.minimum, depths, shape.token_start[children], shape.token_end[children])
    bare = bare.with_heads(shape.pick_heads(-top))
    return bare, Arcs(governor, relation, universal_tags(bare, relation), lines)


def without_arcs(text):
    forest = read_brackets(text)
    return replace(forest, words=[word.partition("|")[0] for word in forest.words])


def named(bare, dependents, governors, relations):
    words = [*bare.token_words, ""]
    arcs = zip(dependents, governors, relations, strict=True)
    return {f"{name}({words[above]},{words[word]})" for word, above, name in arcs}
