"""Read "provided that" and "given that" as conjunctions, where UD's arcs make verbs of them."""

from collections.abc import Sequence
from dataclasses import replace

from ..trees.arcs import Arcs
from ..trees.forest import Forest
from ..trees.table_files import listed

_LOOSE = ("xcomp", "ccomp", "parataxis")
"""The relations that parsers also give it, in place of `advcl`."""

_OF_A_REAL_VERB = ("nsubj", "csubj", "aux", "obj", "iobj", "obl", "mark")
"""The dependents that such a word has only as a verb, as in "if given proof that it works"."""


def with_conjunctions(bare: Forest, arcs: Arcs, lower: Sequence[str]) -> Arcs:
    """Make each such word the `mark` of its complement, which takes its place in the arcs.

    lower: The words in lower case.
    """
    participles = listed("clauses.txt", "verbal-conjunction")
    found = [at for at, x in enumerate(lower) if x in participles]
    if not found:
        return arcs
    governor, relation = arcs.governor.copy(), arcs.relation.copy()
    sentences = bare.shape.sentences
    starts = [*sentences.starts.tolist(), len(lower)]

    def children(word: int, *kinds: str) -> list[int]:
        number = sentences.group[word]
        below = [x for x in range(starts[number], starts[number + 1]) if governor[x] == word]
        return [x for x in below if not kinds or relation[x].startswith(kinds)]

    tags, past, heads = bare.token_tags, listed("clauses.txt", "participle"), set()
    for word in found:
        is_conjunct = relation[word] == "conj" and governor[word] in heads
        # No verb takes "provided that" as a complement, though one may take "assuming that".
        is_loose = relation[word] in _LOOSE and tags[word] in past
        if not (relation[word] == "advcl" or is_conjunct or is_loose):
            continue
        clauses = children(word, "ccomp", "xcomp", "advcl")
        head = next((x for x in clauses if x > word and children(x, "nsubj", "expl")), None)
        if head is None or children(word, *_OF_A_REAL_VERB):
            continue
        that = next((x for x in children(head, "mark") if lower[x] == "that"), word)
        # What stands inside the conjunction stays there: "provided, however, that".
        governor[[x for x in children(word) if not word < x < that and x != head]] = head
        governor[head], relation[head] = governor[word], "conj" if is_conjunct else "advcl"
        governor[word], relation[word] = head, "mark"
        if that > word:
            governor[that], relation[that] = word, "fixed"
        heads.add(head)
    return replace(arcs, governor=governor, relation=relation)
