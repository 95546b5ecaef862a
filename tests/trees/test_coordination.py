"""The items of a coordination, on given trees."""

import pytest

from spacy_headedness.trees.brackets import read_brackets
from spacy_headedness.trees.coordination import conjuncts

ANN, BO, CY = "(NP (NNP Ann))", "(NP (NNP Bo))", "(NP (NNP Cy))"
CITED = "(NFP-META [) (CD-META 1) (NFP-META ,) (CD-META 2) (NFP-META ])"
WE_LEFT, IT_FELL = "(S (NP (PRP we)) (VP (VBD left)))", "(S (NP (PRP it)) (VP (VBD fell)))"


def items(text):
    tree = read_brackets(text)
    start, end, words = tree.shape.token_start, tree.shape.token_end, tree.token_words
    return [" ".join(words[start[item[0]] : end[item[-1]]]) for item in conjuncts(tree, 0)]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (f"(NP {ANN} (, ,) {BO} (, ,) (CC and) {CY})", "Ann|Bo|Cy"),
        ("(NP (NNP Ann) (NNP Lee) (CC and) (NNP Bo) (NNP Chan))", "Ann Lee|Bo Chan"),
        ("(NP (NN tea) (, ,) (NN jam) (CC or) (JJ black) (NN bread))", "tea|jam|black bread"),
        ("(NP (DT both) (NNS cats) (CC and) (NNS dogs))", "cats|dogs"),
        (f"(NP (CONJP (RB not) (RB only)) (NP {ANN} (CC but) {BO}))", "Ann|Bo"),
        (f"(NP (CC either) {ANN} (CC or) {BO})", "Ann|Bo"),
        (f"(NP {ANN} (CONJP (RB as) (RB well) (IN as)) {BO})", "Ann|Bo"),
        (f"(NP (`` ``) {ANN} ('' '') (CC and) (`` ``) {BO} ('' ''))", "Ann|Bo"),
        ("(NP (NNP Ann) (NFP 19) (CC and) (NFP b) (NNP Bo))", "Ann|Bo"),
        (f"(NP {ANN} (CC and) (, ,) (ADVP (RB later)) (, ,) {BO})", "Ann|Bo"),
        (f"(NP {ANN} (CC and) (ADVP (RB then)) (, ,) {BO} (CC and) {CY})", "Ann|Bo|Cy"),
        (f"(NP {ANN} (CC and) (, ,) (NP (JJ last) (NN year)) (, ,) {BO})", "Ann|Bo"),
        (f"(NP {ANN} (CC or) (, ,) (RB sadly) (, ,) (PP (IN in) (NN time)) (, ,) {BO})", "Ann|Bo"),
        (f"(S {WE_LEFT} (CC but) (, ,) (ADVP (RB alas)) (, ,) {IT_FELL})", "we left|it fell"),
        ("(UCP (JJ tall) (CC and) (, ,) (RB alas) (, ,) (PP (IN in) (NN love)))", "tall|in love"),
        (f"(NP {ANN} (CC and) (, ,) {BO} (, ,) (SBAR (WP who) (VBD left)))", "Ann|Bo"),
        ("(ADVP (RB now) (CC and) (RB later) (, ,) (RB perhaps))", "now|later"),
        (f"(NP (NNS figs) {CITED} (, ,) (NNS yams) {CITED} (CC and) (NN tea))", "figs|yams|tea"),
        (f"(NP (NNS figs) {CITED} (, ,) (NNS yams) {CITED} (, ,) (NN tea))", "figs|yams|tea"),
        (f"(NP (JJ ripe) {CITED} (NNS figs) (CC and) (NN tea))", "ripe [ 1 , 2 ] figs|tea"),
        ("(NP (NNS figs,[1) (NFP-META ]) (NNS yams) (CC and) (NN tea))", "figs,[1|yams|tea"),
        ("(NP (NNP Ann) (CC and) (NNP Bo) (POS 's))", "Ann|Bo"),
        (f"(NP {ANN} (, ,) {BO} (, ,) (ADVP (FW etc.)))", "Ann|Bo"),
        (f"(NP (NP {ANN} (CC and) {BO}) (CC or) {CY})", "Ann and Bo|Cy"),
        (
            f"(NP (NP {ANN} (, ,) (NP (DT the) (NN cook)) (, ,)) (CC and) {BO})",
            "Ann , the cook ,|Bo",
        ),
        (f"(NP {ANN} (CC and) {BO} (, ,) (NP (DT the) (NNS cooks)))", "Ann|Bo"),
        ("(NP (DT the) (JJ rich) (CC and) (DT the) (JJ poor))", "the rich|the poor"),
        ("(VP (VBZ buys) (CC and) (VBZ sells) (NP (NNS hats)))", "buys|sells"),
        ("(S (VP (VP (VB Sit)) (CC and) (ADVP (RB then)) (VP (VB eat))) (. .))", "Sit|eat"),
        ("(VP (MD can) (CC and) (MD will) (VP (VB go)))", "can|will"),
        ("(NP (NN tea) (, ,) (NN jam) (, ,) (JJ ripe) (NNS figs))", "tea|jam|ripe figs"),
        ("(NP (NP (NN tea)) (, ,) (NP (NN jam)) (, ,) (NP (NNS figs)))", "tea|jam|figs"),
        ("(VP (VP (VBD came)) (, ,) (VP (VBD saw)))", "came|saw"),
        (
            f"(ROOT (S (ADVP (RB Then)) (, ,) {WE_LEFT} (CC but) {IT_FELL} (. .)))",
            "we left|it fell",
        ),
        ("(UCP (JJ tall) (CC and) (PP (IN in) (NN love)))", "tall|in love"),
        ("(NP (NN 茶) (PU 、) (NN 米) (ETC 等))", "茶|米"),
        ("(NP (DET le) (NC chat) (COORD (CC et) (NP (DET le) (NC rat))))", "le chat|le rat"),
    ],
)
def test_the_items(tree, expected):
    assert items(tree) == expected.split("|")


@pytest.mark.parametrize(
    "tree",
    [
        "(CC and)",
        "(NP (, ,))",
        f"(NP {ANN} (, ,) (NP (DT the) (NN cook)) (, ,))",
        f"(NP {ANN} (, ,) (NP (CD 45)) (, ,) (NP (DT a) (NN cook)))",
        "(NP (NP (NN corn)) (, ,) (CC or) (NP (NN maize)) (, ,))",
        "(NP (NNP Paris) (, ,) (NNP Texas))",
        f"(NP {ANN} (, ,) (NP (NN cook)) (, ,) (NP (NN author)))",
        "(NP (NP (NN maize)) (, ,) (NP (JJ sweet) (NN corn)))",
        "(NP (CD two) (CC or) (CD three) (NNS days))",
        "(NP (JJ red) (CC and) (JJ blue) (NNS cars))",
        "(NP (NN oil) (CC and) (NN gas) (NNS prices))",
        "(NP (JJ local) (, ,) (NN state) (CC and) (JJ federal) (NNS laws))",
        f"(PP (IN for) (CC or) (IN against) {ANN})",
        f"(PP (IN with) (NP {ANN} (CC and) {BO}))",
        "(S (CC But) (NP (PRP we)) (VP (VBD left)))",
        "(S (INTJ (UH Yes)) (, ,) (CC but) (NP (PRP we)) (VP (VBD left)))",
    ],
)
def test_other_phrases_have_none(tree):
    assert items(tree) == []
