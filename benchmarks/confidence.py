"""How much longer the two pipes take with their confidences than without.

Usage: python benchmarks/confidence.py TREES...
One core, on the texts of the first 300 distinct trees.
"""

import sys

import spacy
from common import distinct_trees, each, median_ratios, text_of
from threadpoolctl import threadpool_limits


def pipeline(*, is_calibrated):
    nlp = spacy.blank("en")
    for name in ("constituency_parser", "constituent_heads"):
        model = nlp.add_pipe(name).load()
        model.calibration = model.calibration if is_calibrated else None
    return nlp


def main(paths):
    texts = list(map(text_of, distinct_trees(paths)[:300]))
    pipelines = pipeline(is_calibrated=True), pipeline(is_calibrated=False)
    ways = {
        "in batches": lambda nlp: lambda: list(nlp.pipe(texts)),
        "on single sentences": lambda nlp: each(nlp, texts[:100]),
    }
    with threadpool_limits(1):
        for name, way in ways.items():
            rated, plain = map(way, pipelines)
            rated(), plain()  # The first run also warms up.
            print(f"{name}: {1 / median_ratios({name: rated}, plain, rounds=9)[name]:.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
