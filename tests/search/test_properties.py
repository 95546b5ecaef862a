"""Random patterns against the plain matcher, and damaged ones against the parser."""

import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_headedness import HeadednessError, TreePattern
from spacy_headedness.search.heads import LazyHeads
from spacy_headedness.search.pattern import Search
from spacy_headedness.trees.annotated_forest import AnnotatedForest
from spacy_headedness.trees.brackets import read_brackets

from ..samples import ENGLISH
from . import plain_matcher as plain


def agrees(text, ways, trees):
    """The same nodes must match, and the named nodes must be among the right choices."""
    nodes = [node for tree in trees for node in tree.all]
    forest = read_brackets("".join(map(str, trees)))
    search, pattern = Search(LazyHeads(AnnotatedForest(forest), "own")), TreePattern(text)
    found, all_ways = dict(search.matches(pattern)), list(search.matches(pattern, all_ways=True))
    for number, node in enumerate(nodes):
        choices = [{k: v for k, v in way.items() if k != "%"} for way in ways(node, {})]
        assert (number in found) == bool(choices), (text, str(node.root), str(node))
        listed = [
            {name: nodes[x] for name, x in named.items() if x is not None}
            for at, named in all_ways
            if at == number
        ]
        assert all(named in choices for named in listed), (text, str(node.root), str(node))
        if choices:
            assert listed[0] == {k: nodes[x] for k, x in found[number].items() if x is not None}
        if "?" not in text:  # The plain matcher lists each way of an optional part.
            assert Counter(frozenset(x.items()) for x in listed) == Counter(
                frozenset(x.items()) for x in choices
            ), (text, str(node.root), str(node))
    return bool(found)


@pytest.mark.parametrize("symbol", plain.RELATIONS)
def test_each_relation_between_all_pairs(symbol):
    random, holds = Random(symbol), plain.RELATIONS[symbol]
    trees = [plain.random_tree(random) for _ in range(6)]
    nodes = [node for tree in trees for node in tree.all]
    for number, node in enumerate(nodes):
        node.label = f"n{number}"
    search = Search(LazyHeads(AnnotatedForest(read_brackets("".join(map(str, trees)))), "own"))
    for b in nodes:
        expected = [nodes.index(a) for a in b.all if holds(a, b)]
        assert search.matching_nodes(TreePattern(f"__ {symbol} {b.label}")).tolist() == expected


@pytest.mark.parametrize("seed", range(4))
def test_random_patterns(seed):
    random = Random(seed)
    matched = 0
    for _ in range(100):
        text, ways = plain.random_node(random, [], 2)
        matched += agrees(text, ways, [plain.random_tree(random, 2) for _ in range(3)])
    assert matched > 30


PIECES = [*plain.RELATIONS, *plain.LABELS, *"()[]{};|&!?@=~#%/\\ 01x", "<+(", "<...", "/(.)/#1%v"]
IN_REGEXES = [
    *"\\()[]{}|?*+^$-&<>,:=!#aiUxL019 ",
    "(?",
    "\\p{",
    "\\Q",
    "\\E",
    "\\x{",
    "\\k<",
    "\\c",
]


def compiles_or_points(text):
    try:
        pattern = TreePattern(text, "own")
    except HeadednessError as error:
        message = str(error)
    else:
        return list(pattern.finditer(ENGLISH[:2]))
    place = int(re.match(r"The pattern has a mistake at character (\d+)\. ", message)[1])
    assert 1 <= place <= len(text) + 1
    assert message.endswith(" ^")


@settings(max_examples=150)
@given(st.integers(), st.integers(0, 200), st.integers(0, 3), st.sampled_from(PIECES) | st.text())
def test_a_damaged_pattern(seed, place, length, piece):
    text = plain.random_node(Random(seed), [], 2)[0]
    place %= len(text) + 1
    compiles_or_points(text[:place] + piece + text[place + length :])


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES)), st.lists(st.sampled_from(IN_REGEXES), max_size=12))
def test_any_run_of_pieces(pieces, in_regex):
    compiles_or_points("".join(pieces))
    compiles_or_points(f"/{''.join(in_regex)}/")
