"""Score the models on constructions that users bring, and that the treebanks have few of.

Usage: python benchmarks/constructions.py [FILE] [--model M] [--finder F] [--errors]

FILE defaults to constructions.txt beside this script, which explains its own layout.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

import spacy

from spacy_headedness import TreePattern, doc_from_trees

BREAK = "¦"


def read_cases(path):
    """Yield each case's kind, its text or tree, and what must hold of it."""
    kind, shared = "", []
    for line in Path(path).read_text("utf-8").splitlines():
        if line.strip() and not line.startswith("%"):
            given, *checks = (part.strip() for part in line.split(" => "))
            if given.startswith("## "):
                kind, shared = given[3:], checks
            else:
                yield kind, given.replace("\\n", "\n"), [*shared, *checks]


def holds(check, doc):
    """Whether the Doc has this arc, or a match of this pattern."""
    if check.startswith("~"):
        pattern = TreePattern(check[1:])
        return any(list(pattern.finditer(tree)) for tree in doc._.headed_trees)
    relation, governor, word = re.fullmatch(r"(\S+)\((\S+), (\S+)\)", check).groups()
    return any(
        (token.text, "ROOT" if arc.governor == token.i else doc[arc.governor].text)
        == (word, governor)
        and relation in ("*", arc.relation.lower(), arc.relation.lower().partition(":")[0])
        for token, arc in zip(doc, doc._.dependencies, strict=True)
    )


def missed(nlp, given, checks):
    """The checks that fail."""
    if given.startswith("("):
        doc, failed = nlp.get_pipe("constituent_heads")(doc_from_trees(nlp.vocab, given)), []
    else:
        doc = nlp(given.replace(BREAK, ""))
        is_split_rightly = [x.text_with_ws for x in doc.sents] == given.split(BREAK)
        failed = [] if is_split_rightly else ["the sentences"]
    return failed + [x for x in checks if not any(holds(y, doc) for y in x.split(" or "))]


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", nargs="?", default=Path(__file__).with_suffix(".txt"))
    options.add_argument("--model", default="en_mini")
    options.add_argument("--finder", default="en_ud")
    options.add_argument("--errors", action="store_true", help="List the cases that are missed.")
    given = options.parse_args()
    nlp = spacy.blank("en")
    nlp.add_pipe("constituency_parser", config={"model": given.model})
    nlp.add_pipe("constituent_heads", config={"finder": given.finder})
    right = defaultdict(list)
    for kind, case, checks in read_cases(given.file):
        failed = missed(nlp, case, checks)
        right[kind].append(not failed)
        if failed and given.errors:
            print(f"Missed {', '.join(failed)}: {case!r}")
    right["All"] = [x for cases in right.values() for x in cases]
    for kind, cases in right.items():
        print(f"{kind}: {sum(cases)} of {len(cases)}")


if __name__ == "__main__":
    main()
