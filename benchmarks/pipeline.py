"""What Docs cost inside spaCy, where that time goes, and how it grows with a Doc's length.

Usage: python benchmarks/pipeline.py TREES...
Needs en_core_web_sm. All times are CPU time on one core, with the sides taking turns.
"""

import sys
from collections import Counter
from functools import partial

import nltk
import spacy
from common import cpu_seconds, distinct_trees, each, median_seconds, text_of
from spacy.util import minibatch
from threadpoolctl import threadpool_limits

from spacy_headedness import doc_from_trees, load_finder
from spacy_headedness.finders.finder import Analysis
from spacy_headedness.trees.brackets import read_brackets

LISTS = [
    "headed_trees",
    "binarized_trees",
    "dependencies",
    "enhanced_dependencies",
    "constituent_spans",
]
OF_SPAN = ["head_token", "head_child", "tree", "parent_phrase", "child_phrases", "conjunct_phrases"]


def report(title, tasks, count):
    """The first task is the yardstick, the second ours, and the others are parts of ours."""
    seconds = median_seconds(tasks, rounds=3)
    yardstick, ours, *_ = seconds.values()
    print(f"{title}: {yardstick / ours:.2f} times the rate of {next(iter(tasks))}")
    for name, taken in seconds.items():
        print(f"  {name:24} {taken / count * 1e6:8.0f} µs {taken / ours:6.0%}")


def one_sentence_a_call(lines):
    nlp, peer, finder = spacy.blank("en"), spacy.load("en_core_web_sm"), load_finder("en_ud")
    parser, heads = nlp.add_pipe("constituency_parser"), nlp.add_pipe("constituent_heads")
    texts = list(map(text_of, lines))
    parsed = [parser(nlp.make_doc(text)) for text in texts]
    tasks = {
        "en_core_web_sm": each(peer, texts),
        "nlp(text)": each(nlp, texts),
        "constituency_parser": each(lambda text: parser(nlp.make_doc(text)), texts),
        "constituent_heads": each(heads, parsed),
        "  its finder's heads": each(lambda x: Analysis(read_brackets(x), finder), lines),
        "  its heads and arcs": each(lambda x: Analysis(read_brackets(x), finder).arcs, lines),
    }
    report("One sentence a call", tasks, len(lines))


def ready_against_plain(lines):
    """Each pipeline gets each text once, so that no cache knows it, and they take turns to lead."""
    plain, ready = spacy.blank("en"), spacy.load("spacy_headedness")
    plain.add_pipe("constituency_parser")
    plain.add_pipe("constituent_heads")
    texts = list(map(text_of, lines))
    sides = [plain, ready]
    for nlp in sides:
        nlp("The first call loads the models.")
    ways = {
        "one sentence a call": (lambda nlp, part: nlp(*part), minibatch(texts[::4], 1)),
        "in batches": (
            lambda nlp, part: list(nlp.pipe(part)),
            minibatch([text for number, text in enumerate(texts) if number % 4], 100),
        ),
    }
    print("The ready pipeline takes this many times as long as the two plain pipes")
    for name, (run, parts) in ways.items():
        seconds = Counter()
        for part in parts:
            sides.reverse()
            seconds.update({nlp: cpu_seconds(partial(run, nlp, part)) for nlp in sides})
        print(f"  {name:24} {seconds[ready] / seconds[plain]:5.2f}")


def a_doc_for_each_tree(nlp, lines):
    make_doc, finder = partial(doc_from_trees, nlp.vocab), load_finder("en_ud")
    docs, size = list(map(make_doc, lines)), nlp.batch_size
    batches = ["".join(lines[start : start + size]) for start in range(0, len(lines), size)]

    def whole_way():
        for doc in nlp.pipe(map(make_doc, lines)):
            doc[:]._.head_token  # noqa: B018

    tasks = {
        "NLTK's reading": each(nltk.Tree.fromstring, lines),
        "trees to anchors": whole_way,
        "doc_from_trees": each(make_doc, lines),
        "nlp.pipe": lambda: list(nlp.pipe(docs)),
        "  its finder's heads": each(lambda x: Analysis(read_brackets(x), finder), batches),
        "  its heads and arcs": each(lambda x: Analysis(read_brackets(x), finder).arcs, batches),
    }
    report("A Doc for each tree", tasks, len(lines))


def read_for_every_token(doc, name):
    """On a copy, so that reading the stored trees counts too."""
    doc = doc.copy()
    for token in doc:
        if name in LISTS:
            doc._.get(name)[0]
        else:
            (doc[token.i : token.i + 2] if name in OF_SPAN else token)._.get(name)


def long_docs(nlp, lines):
    small, large = (nlp(doc_from_trees(nlp.vocab, lines * times)) for times in (1, 10))
    print(f"A Doc of {len(large):,} tokens takes this many times as long as one of {len(small):,}")
    works = {"the pipe": nlp}
    for name in [*LISTS, *OF_SPAN, "maximal_projection"]:
        works[f"{name} for every token"] = partial(read_for_every_token, name=name)
    for name, work in works.items():
        seconds = median_seconds({"small": partial(work, small), "large": partial(work, large)}, 1)
        print(f"  {name:36} {seconds['large'] / seconds['small']:5.1f}")


def main(paths):
    lines = distinct_trees(paths)
    nlp = spacy.blank("en")
    nlp.add_pipe("constituent_heads")
    one_sentence_a_call(lines[:: max(len(lines) // 100, 1)])
    ready_against_plain(lines)
    a_doc_for_each_tree(nlp, lines)
    long_docs(nlp, lines[:60])


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:])
