"""A broken tree is named, and harms no other."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_headedness.formats.batches import Chunk
from spacy_headedness.formats.cutting import cut_trees
from spacy_headedness.trees.brackets import write_brackets

from ..samples import CAT, OWLS

SAT = "(S (NP (NN cat)) (VP (VBD sat)))"
ATE = "(S (NP (PRP We)) (VP (VBD ate)))"
TEA = "(NP (NP (NN tea)) (PP (IN for) (NP (CD two))))"
JOINED = "(S (S (NP (PRP I)) (VP (VBD came))) (CC and) (S (NP (PRP you)) (VP (VBD left))) (. .))"
WRAPPERS = ["{}", "( {})", "({})", "(ROOT {})", "(S1 {})", "(VROOT {})"]


def indent(tree, step="  "):
    """Give each phrase a line of its own."""
    depth, pieces = 0, []
    for piece in re.findall(r" ?\([^\s()]+ [^\s()]+\)| ?\([^\s()]*|\)", tree):
        is_phrase = piece != ")" and not piece.endswith(")")
        begins_line = piece.startswith(" ") and (is_phrase or pieces[-1] == ")")
        pieces.append("\n" + step * depth + piece[1:] if begins_line else piece)
        depth += is_phrase - (piece == ")")
    return "".join(pieces)


# How each tree is written, and what stands between two.
CLEAR_LAYOUTS = {
    "one a line": (str, "\n"),
    "double spaced": (str, "\n\n"),
    "all indented": ("   {}".format, "\n"),
    "indented": (indent, "\n"),
    "tabs and blank lines": (lambda tree: indent(tree, "\t"), "\n\n"),
}
LAYOUTS = CLEAR_LAYOUTS | {
    "one line": (str, " "),
    "unindented": (lambda tree: indent(tree, ""), "\n"),
    "a node a line": (lambda tree: tree.replace(" (", "\n("), "\n\n"),
}


def read(text, block_size=1 << 20):
    """Each sentence's brackets, or the line of its fault."""
    blocks = (text[at : at + block_size] for at in range(0, len(text), block_size))
    batch = Chunk(1, list(cut_trees(blocks, "f"))).parse()
    found = dict(zip(batch.numbers, write_brackets(batch.forest), strict=True))
    found |= {number: fault.line for number, fault in batch.faults.items()}
    return [found[number] for number in sorted(found)]


def damage(text, how, choice):
    places = [at for at, character in enumerate(text) if character == how[-1]]
    at = places[choice % len(places)]
    if how == "cut before )":
        return text[:at]
    return text[:at] + text[at + 1 :] if how.startswith("drop") else text[:at] + how[-1] + text[at:]


damages = st.sampled_from(["drop )", "add )", "drop (", "add (", "cut before )"])
sentences = st.lists(st.sampled_from([CAT, OWLS, SAT, ATE, TEA, JOINED]), min_size=5, max_size=8)
choices = st.integers(0, 50)


def lay_out(trees, layout, damaged):
    """The text, and the lines of each tree."""
    write, separator = LAYOUTS[layout]
    texts = [write(tree) for tree in trees]
    for position, (how, choice) in damaged.items():
        texts[position] = damage(texts[position], how, choice)
    firsts = [separator.join([*texts[:i], ""]).count("\n") + 1 for i in range(len(texts))]
    lines = [range(x, x + text.count("\n") + 1) for x, text in zip(firsts, texts, strict=True)]
    return separator.join(texts) + "\n", lines


@settings(max_examples=400)
@given(
    sentences, st.sampled_from(WRAPPERS), st.sampled_from(list(LAYOUTS)), damages, choices, choices
)
def test_a_damaged_tree_is_named_in_any_layout(trees, wrapper, layout, how, position, choice):
    trees, position = [wrapper.format(tree) for tree in trees], position % len(trees)
    clean = read(lay_out(trees, layout, {})[0])
    assert [tree.replace("( (", "((") for tree in clean] == [x.replace("( (", "((") for x in trees]
    text, lines = lay_out(trees, layout, {position: (how, choice)})
    found = read(text)
    assert any(line in lines[position] for line in found)
    if layout in CLEAR_LAYOUTS:
        assert found[position] in lines[position]
        del found[position], clean[position]
        assert found == clean


@settings(max_examples=200)
@given(sentences, st.sampled_from(WRAPPERS), st.sampled_from(list(CLEAR_LAYOUTS)), choices, choices)
def test_brackets_do_not_cancel_across_trees(trees, wrapper, layout, position, choice):
    trees, first = [wrapper.format(tree) for tree in trees], position % (len(trees) - 1)
    second = first + 1 + choice % (len(trees) - first - 1)
    damaged = {first: ("drop )", choice), second: ("add )", position)}
    found = read(lay_out(trees, layout, damaged)[0])
    assert [isinstance(tree, int) for tree in found] == [i in damaged for i in range(len(trees))]


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("margin", ["", "  "])
@pytest.mark.parametrize("second", [ATE, TEA])
def test_two_lines_that_cancel(wrapper, margin, second):
    first, second = wrapper.format(SAT), wrapper.format(second)
    assert read(f"{margin}{first[:-1]}\n{margin}{second})\n") == [1, 2]


@pytest.mark.parametrize("wrapper", WRAPPERS[1:])
def test_wrappers_show_what_the_lines_do_not(wrapper):
    first, second, good = wrapper.format(SAT), wrapper.format(ATE), f"(TOP {OWLS})"
    assert read(f"{first[:-1]}\n    {second})\n") == [1, 2]
    assert read(f"{first[:-1]} {second}) {good}") == [1, 1, good]


@pytest.mark.parametrize("wrapper", WRAPPERS[1:])
def test_wrapped_trees_that_cancel_on_one_line(wrapper):
    assert read(f"{wrapper.format(SAT)[:-1]} {wrapper.format(ATE)})") == [1, 1]


@pytest.mark.parametrize(
    "tree",
    [
        f"( (S (NP (PRP We)) (VP (VBD said) ( {ATE})) (. .)))",
        f"(DOC (ROOT {SAT}) (ROOT {ATE}))",
        f"(ROOT (ROOT {SAT}))",
    ],
)
@pytest.mark.parametrize("write", [str, indent])
def test_a_wrapper_may_stand_inside_a_tree(tree, write):
    assert read(f"{write(tree)}\n" * 3) == [tree] * 3


def test_trees_that_are_folded_like_prose():
    trees = [OWLS, JOINED, ATE, CAT, JOINED, CAT]
    for width in range(30, 90, 7):
        assert read("\n".join(textwrap.fill(tree, width) for tree in trees)) == trees


def test_unindented_trees_whose_lines_all_begin_and_end_with_a_phrase():
    trees = [CAT, SAT, CAT, ATE]
    text = "\n".join(trees).replace(" (VP", "\n(VP").replace(" (PP", "\n(PP")
    assert read(text) == trees


def test_no_child_of_a_broken_tree_passes_for_a_sentence():
    assert read(f"(S\n  (NP (PRP I))\n  (VP\n    (VBP say)\n    {SAT}\n    {ATE}\n{CAT}") == [
        1,
        CAT,
    ]


@pytest.mark.parametrize("between", ["\n", "\n  ", "\n\n\t", " ", ""])
@pytest.mark.parametrize("bad_wrapper", ["{}", "( {})", "(ROOT {})"])
@pytest.mark.parametrize("good_is_wrapped", [False, True])
@pytest.mark.parametrize("bad", [SAT, OWLS])
@pytest.mark.parametrize("count", [1, 3])
def test_an_unclosed_tree_ends_at_a_sign(between, bad_wrapper, good_is_wrapped, bad, count):
    good = (bad_wrapper if good_is_wrapped else "{}").format(ATE)
    is_shown = good != ATE or between in ("\n", "\n\n\t")
    text = between.join([bad_wrapper.format(bad)[:-1], *[good] * count])
    assert read(text) == [1, *[good] * count * is_shown]


@pytest.mark.parametrize("wrapper", ["( {})", "(ROOT {})"])
@pytest.mark.parametrize("bad", ["(S (NP (NN cat))) (VP (VBD sat)))", f"{SAT})"])
def test_a_surplus_bracket_spares_the_trees_on_its_line(wrapper, bad):
    good = wrapper.format(ATE)
    assert read(f"{good} {good} {wrapper.format(bad)} {good}") == [good, good, 1, good]


def test_without_a_sign_the_error_says_how_much_is_lost(cli, save):
    unindented = [indent(tree, "") for tree in (SAT, ATE, SAT)]
    surplus = cli("debinarize", save("\n".join(unindented) + ")"), fails=True)
    assert "input.txt:9: a ')'" in surplus.err
    assert "begins on line 1" in surplus.err
    missing = cli("debinarize", save("\n".join([unindented[0][:-1], *unindented])), fails=True)
    assert "No later tree could be told from its parts" in missing.err


@pytest.mark.parametrize("block_size", [1000, 4099, 70_001])
def test_the_end_of_a_block_changes_nothing(block_size):
    parts = [indent(CAT), f"s1\t{OWLS}", "/*\n(S\n*/", indent(JOINED)[:-1], f"{SAT})", "Oops", CAT]
    text = ("\n".join(parts) + "\n") * 300
    assert len(read(text)) == 6 * 300
    assert read(text, block_size) == read(text)


@pytest.mark.parametrize("line", ["(" * 3000, "( " * 3000 + "(NN a)", "(ROOT " * 3000])
def test_a_run_of_opening_brackets_is_one_fault(cli, save, line):
    result = cli("debinarize", save(f"{line}\n(NP (NN tea))\n"), "--skip-bad")
    assert result.out == "\n(NP (NN tea))\n"
