"""How much reading all clauses adds to the pipeline's time, by the length of the Docs.

Usage: python benchmarks/clauses.py TREES...
The trees give only the text: 400 sentences, spread evenly over them. One core.
"""

import statistics
import sys
from functools import partial

import spacy
from common import cpu_seconds, distinct_trees, text_of
from threadpoolctl import threadpool_limits

SENTENCES = 400


def read(docs):
    for doc in docs:
        for x in doc._.clauses:
            _ = x.verb, x.predicate, x.arguments, x.negated, x.modal, x.parent, x.marker, x.tokens


def added_share(run, texts):
    docs = []
    parsing = cpu_seconds(lambda: docs.extend(run(texts)))
    return cpu_seconds(partial(read, docs)) / parsing


def main(paths):
    lines = distinct_trees(paths)
    sentences = [text_of(line) for line in lines[:: max(len(lines) // SENTENCES, 1)][:SENTENCES]]
    nlp = spacy.blank("en")
    nlp.add_pipe("constituency_parser")
    nlp.add_pipe("constituent_heads")
    read(nlp.pipe(sentences[:20]))  # The first run also imports and warms up.

    def alone(texts):
        """Read backwards, no Doc has a later one whose clauses can be found with its own."""
        return reversed(list(nlp.pipe(texts)))

    ways = [
        ("nlp(text)", partial(map, nlp), 1),
        *(("nlp.pipe", nlp.pipe, size) for size in (1, 5, 400)),
        *(("nlp.pipe, each Doc alone", alone, size) for size in (1, 5)),
    ]
    with threadpool_limits(1):
        for name, run, size in ways:
            texts = ["\n\n".join(sentences[i : i + size]) for i in range(0, len(sentences), size)]
            share = statistics.median(added_share(run, texts) for _ in range(3))
            print(f"{name}, {size} sentence(s) in a Doc: the clauses add {share:.0%}")


if __name__ == "__main__":
    main(sys.argv[1:])
