"""Docs with given trees and arcs, so that no test depends on a model's guess."""

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_headedness.pipeline.doc.attaching import store
from spacy_headedness.pipeline.doc.records import Parse, with_trees
from spacy_headedness.trees.arcs import arc_depths
from spacy_headedness.trees.spacing import guess_spaces

from ..schemes.test_enhanced import with_arcs

VOCAB = Vocab()


def doc_of(bare, arcs):
    """Each phrase is headed by the child with the word nearest to the root, a VP if two tie."""
    shape, depths = bare.shape, arc_depths(arcs.governor)
    tops = [
        depths[shape.token_start[x] : shape.token_end[x]].min() for x in shape.branching.children
    ]
    is_verb_phrase = bare.node_labels[shape.branching.children] == "VP"
    headed = bare.with_heads(shape.pick_heads(is_verb_phrase / 2 - np.array(tops)))
    words = bare.token_words.tolist()
    doc = Doc(VOCAB, words, guess_spaces(words))
    store(doc, with_trees([Parse(0, len(doc))], headed, (headed, arcs)))
    return doc


def clauses_of(tree):
    """Each leaf is written `word|relation|governor`, and a root has only its word."""
    return list(doc_of(*with_arcs(tree))._.clauses)


def clause_of(tree, verb):
    [clause] = [x for x in clauses_of(tree) if x.verb.text == verb]
    return clause


def check_invariants(doc):
    """What holds of the clauses of any Doc."""
    clauses = list(doc._.clauses)
    verbs = [clause.verb.i for clause in clauses]
    assert verbs == sorted(set(verbs))
    own = [token.i for clause in clauses for token in clause.tokens]
    assert len(own) == len(set(own))
    ranks = {"subject": 0, "object": 1, "indirect_object": 1, "complement": 2}
    for clause in clauses:
        assert doc._.dependencies[clause.verb.i].relation not in ("aux", "aux:pass")
        assert clause.verb in clause.tokens
        assert clause.verb in clause.predicate == sorted(clause.predicate)
        assert clause.modal is None or clause.modal in clause.predicate
        order = [(ranks.get(x.role, 3), x.span.start) for x in clause.arguments]
        assert order == sorted(order)
        taken = [token.i for x in clause.arguments for token in x.span]
        assert len(taken) == len(set(taken))
        assert clause.verb.i not in taken
        for argument in clause.arguments:
            assert len(argument.span)
            assert argument.role != "agent" or clause.passive
            assert not set(argument.marker or ()) & set(argument.span)
        above, seen = clause, set()
        while above is not None:
            assert above in clauses
            assert above not in seen
            seen.add(above)
            above = above.parent
        letters = set(doc.text) | {" "}
        assert set(clause.text).union(*(x.predicate for x in clause.triples)) <= letters
        assert clause.verb.text in clause.text
