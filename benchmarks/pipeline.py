"""The cost of heads inside spaCy, and how it grows with the Doc. Needs en_core_web_sm.

Usage: python benchmarks/pipeline.py TREES...
"""

import sys
from functools import partial

import spacy
from common import distinct_trees, median_seconds
from threadpoolctl import threadpool_limits

from spacy_headedness import doc_from_trees


def look_up_anchors(doc):
    for start in range(len(doc) - 2000, len(doc) - 4):
        assert doc[start : start + 4]._.head_token is not None


def main(paths):
    lines = distinct_trees(paths)
    nlp, peer = spacy.blank("en"), spacy.load("en_core_web_sm")
    nlp.add_pipe("constituent_heads")
    docs = [doc_from_trees(nlp.vocab, line) for line in lines[:2000]]
    texts = [doc.text for doc in docs]
    # Both end in the same sentences, which are the ones looked up.
    sample = lines[:1000]
    small, large = (doc_from_trees(nlp.vocab, sample * times) for times in (1, 10))
    tasks = {
        "heads": lambda: list(nlp.pipe(docs)),
        "peer": lambda: list(peer.pipe(texts)),
        "small": partial(nlp, small),
        "large": partial(nlp, large),
        "small look-ups": partial(look_up_anchors, small),
        "large look-ups": partial(look_up_anchors, large),
    }
    seconds = median_seconds(tasks, rounds=3)
    print(f"nlp.pipe, heads and arcs / en_core_web_sm: {seconds['heads'] / seconds['peer']:.3f}")
    print(f"a Doc of {len(large):,} tokens / one of {len(small):,}:")
    print(f"  the pipe: {seconds['large'] / seconds['small']:.1f}")
    print(f"  an anchor look-up: {seconds['large look-ups'] / seconds['small look-ups']:.2f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:])
