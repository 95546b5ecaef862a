import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_headedness import Tree
from spacy_headedness.trees.binarization import (
    Order,
    binarize,
    collapse_unary,
    debinarize,
    expand_unary,
)
from spacy_headedness.trees.brackets import read_brackets, write_brackets

from ..strategies import headed_trees


def grouping(words, head, order="right-first"):
    """Binarize one flat phrase, and show only its brackets and words."""
    leaves = (f"(W{'=H' * (word == head)} {word})" for word in words.split())

    def show(tree):
        return tree.word or f"[{' '.join(map(show, tree.children))}]"

    return show(Tree.from_brackets(f"(X {' '.join(leaves)})").binarize(order))


@given(headed_trees, st.sampled_from(Order))
def test_binarization_keeps_heads_and_can_be_undone(trees, order):
    forest = read_brackets("".join(trees))
    binary = binarize(forest, order)
    assert binary.shape.families.sizes.max(initial=0) <= 2
    assert binary.head_token[~binary.is_intermediate].tolist() == forest.head_token.tolist()
    written = "".join(write_brackets(collapse_unary(binary)))
    assert write_brackets(debinarize(expand_unary(read_brackets(written)))) == trees


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("right-first", "[a [b [[h c] d]]]"),
        ("left-first", "[[[a [b h]] c] d]"),
        ("left", "[[[[a b] h] c] d]"),
        ("right", "[a [b [h [c d]]]]"),
    ],
)
def test_orders(order, expected):
    assert grouping("a b h c d", "h", order) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("h -LRB- a -RRB- b", "[[h [( [a )]]] b]"),
        ("h « a b » c", "[[h [« [[a b] »]]] c]"),
        ("h 《 a 》", "[h [《 [a 》]]]"),
        ('h " a " " b "', '[[h [" [a "]]] [" [b "]]]'),
        ("h `` ` a ' ''", "[h [`` [[` [a ']] '']]]"),
        ("h -LSB- a b", "[[h [[ a]] b]"),
        ("a -RRB- b h", "[[a )] [b h]]"),
        ("a , h .", "[[a ,] [h .]]"),
        ("a “ h b ”", "[a [“ [[h b] ”]]]"),
    ],
)
def test_punctuation_is_grouped_first(words, expected):
    assert grouping(words, "h") == expected


def test_binarize_command(cli, save):
    path = save("(VP (RB soon) (VB eat) (NP (NN rice)))")
    assert cli("binarize", path).out == "(VP (RB soon) (@VP (VB eat) (NP (NN rice))))\n"


def test_own_delimiters_and_no_punctuation(cli, save):
    path = save("(X (W=H h) (W /) (W a) (W /) (W b) (W .))")
    own = cli("binarize", path, "--delimiters", save("pair / /", "marks.txt")).out
    assert "(@X (W /) (@X=H (W=H a) (W /)))" in own
    assert "(W=H b) (W .)" in cli("binarize", path).out
    assert cli("binarize", path, "--no-punctuation").out.endswith("(W b)) (W .))\n")


@pytest.mark.parametrize(
    "tree",
    [
        "( (S-1 (NP (-NONE- *)) (VP (VB go) (RB on) (RB now)) (. .)))",
        "(S (NP (DT a) (JJ=H b) (NN c)) (VP (VB go)) (. .))",
        "(ROOT (S (VP (VP (VB go)))))",
        "(S (NP (N=H (A a) (B b))) (VP=H (V (A=H a) (B b))))",
    ],
)
def test_the_commands_restore_their_input(cli, save, tree):
    binary = cli("binarize", save(tree), "--collapse-unary").out
    assert cli("debinarize", save(binary)).out == tree + "\n"


def test_debinarize_accepts_what_parsers_predict(cli, save):
    path = save("(@S (@NP (A a) (B b) (C c)) (VP (@PP (@S (D d)))))")
    assert cli("debinarize", path).out == "(S (A a) (B b) (C c) (VP (D d)))\n"


def test_collapsed_chains_get_the_heads_of_the_plain_tree(cli, save):
    path = save("(S (S>>VP (VBG Eating) (NP (NN rice))) (VP (VBZ helps)))")
    assert cli("heads", path, "--finder", "collins").out == (
        "(S (S>>VP (VBG=H Eating) (NP (NN=H rice))) (VP=H (VBZ=H helps)))\n"
    )
