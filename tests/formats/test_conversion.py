import conllu
import numpy as np
import pytest
import udapi
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_headedness.finders.loading import load_finder
from spacy_headedness.formats.conll import cut_conll
from spacy_headedness.formats.reversible import reconstruct, write_reversible
from spacy_headedness.ml.sibling_arcs import sibling_candidates
from spacy_headedness.trees.arcs import ROOT, arc_depths, subtree_sizes
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.binarization import binarize
from spacy_headedness.trees.brackets import read_brackets, write_brackets

from ..samples import CAT, FIGS, rows
from ..strategies import headed_trees


@pytest.fixture(scope="module")
def converters():
    return load_finder("en_ud"), load_finder("en_clear")


@given(headed_trees, st.booleans())
def test_percolation_gives_one_tree_that_reconstructs(trees, is_binary):
    forest = read_brackets("".join(trees))
    forest = binarize(forest) if is_binary else forest
    text = "".join(write_reversible(forest, range(len(forest))))
    sentences = list(cut_conll([text], "text"))
    assert [sentence.governors.count(ROOT) for sentence in sentences] == [1] * len(trees)
    rebuilt, faults = reconstruct(sentences)
    assert not faults
    assert write_brackets(rebuilt, heads=False) == write_brackets(forest, heads=False)
    assert make_bare(rebuilt).is_head.tolist() == make_bare(forest).is_head.tolist()


@settings(max_examples=50)
@given(headed_trees)
def test_learned_conversion_gives_one_tree_that_agrees_with_the_heads(converters, trees):
    """Under `en_ud` other words may leave a phrase too, beside its head word."""
    bare = make_bare(read_brackets("".join(trees)))
    nearby, by_sibling = (finder.convert(bare).governor for finder in converters)
    assert (arc_depths(nearby) >= 0).all()
    assert (arc_depths(by_sibling) >= 0).all()
    for node, head in enumerate(bare.head_token):
        span = range(bare.shape.token_start[node], bare.shape.token_end[node])
        assert nearby[head] not in span
        assert [token for token in span if by_sibling[token] not in span] == [head]


@given(st.integers(2, 40), st.integers(0, 1000))
def test_any_scores_decode_without_a_cycle(size, seed):
    leaves = (f"(W{'=H' * (i == seed % size)} w)" for i in range(size))
    tree = read_brackets(f"(X {''.join(leaves)})")
    candidates = sibling_candidates(tree)
    scores = np.random.default_rng(seed).normal(size=len(candidates.governor))
    governor = candidates.governor[candidates.decode(scores)]
    assert subtree_sizes(np.where(arc_depths(governor) < 0, ROOT, governor))[seed % size] == size


def test_relations_name_phrase_order_and_unary_chains(cli, save):
    path = save("(ROOT (S (NP (PRP It)) (VP=H (VBZ=H rains) (ADVP (RB now)))))")
    found = rows(cli("convert", path, "--method", "percolate").out)
    assert [(row[6], row[7], row[9]) for row in found] == [
        ("2", "S#2/NP", "_"),
        ("0", "root", "Top=ROOT"),
        ("2", "VP#1/ADVP", "_"),
    ]


def test_learned_conversion_attaches_to_siblings(cli, save):
    found = rows(cli("convert", save(FIGS)).out)
    assert [(row[1], row[3], row[4], row[6], row[7]) for row in found] == [
        ("We", "PRON", "PRP", "2", "nsubj"),
        ("like", "VERB", "VBP", "0", "root"),
        ("figs", "NOUN", "NNS", "2", "obj"),
        ("and", "CCONJ", "CC", "5", "cc"),
        ("plums", "NOUN", "NNS", "3", "conj"),
        (".", "PUNCT", ".", "2", "punct"),
    ]


@pytest.mark.parametrize("method", ["learned", "percolate"])
def test_other_libraries_read_the_output(cli, save, method):
    path = save(f"{CAT} (NP (NN cat-LRB-s) (-NONE- *) (SYM 1\\/2))")
    text = cli("convert", path, "--method", method).out
    second = conllu.parse(text)[1]
    assert (second.metadata["sent_id"], second.metadata["text"]) == ("2", "cat(s 1/2")
    document = udapi.Document()
    document.from_conllu_string(text)
    assert next(tree.children[0].form for tree in document.trees) == "sat"
    assert [node.form for node in document.nodes][-2:] == ["cat(s", "1/2"]


@pytest.mark.parametrize("options", [[], ["--method", "percolate"], ["--finder", "collins"]])
def test_one_root_where_a_parenthesis_intervenes(cli, save, options):
    path = save("(NP (NP (NNS boats)) (PRN (INTJ (UH well))) (PP (IN for) (NP (NN sale))))")
    assert [row[1] for row in rows(cli("convert", path, *options).out) if row[6] == "0"] == [
        "boats"
    ]


@pytest.mark.parametrize("method", ["learned", "percolate"])
def test_binarized_input_gives_the_same_arcs(cli, save, method):
    plain = save(FIGS + CAT)
    binary = save(cli("binarize", plain, "--order", "left").out, "binary.txt")
    outputs = [rows(cli("convert", path, "--method", method).out) for path in (plain, binary)]
    assert outputs[0] == outputs[1]


def test_rules_cannot_do_the_learned_conversion(cli, save):
    result = cli("convert", save(CAT), "--finder", "collins", "--method", "learned", fails=True)
    assert "--method percolate" in result.err


@pytest.mark.parametrize(
    ("arcs", "cause"),
    [
        ([(2, "nsubj"), (0, "root")], "names no phrase"),
        ([(0, "root"), (0, "root")], "2 roots"),
        ([(3, "A#1"), (4, "B#1"), (4, "B#1"), (0, "root")], "cross"),
        ([(3, "A#1"), (3, "B#2"), (0, "root")], "split a phrase"),
        ([(2, "A#1"), (0, "root"), (2, "B#1")], "same label"),
        ([(2, "A#2"), (0, "root")], "skip a step"),
    ],
)
def test_arcs_that_are_no_tree_get_a_clear_error(cli, save, arcs, cause):
    lines = (f"{i}\tw\t_\tX\tX\t_\t{g}\t{r}\t_\t_\n" for i, (g, r) in enumerate(arcs, 1))
    error = cli("reconstruct", save("".join(lines)), fails=True).err
    assert "input.txt:1:" in error
    assert cause in error


@pytest.mark.parametrize("comment", ['[[9,1,1,"X",null]]', "[[0]]", "{", '[[1,5,1,"X","y"]]'])
def test_a_damaged_comment_is_refused(cli, save, comment):
    text = f"# hidden_nodes = {comment}\n1\tw\t_\tX\tX\t_\t0\troot\t_\tTop=NP\n"
    assert "hidden_nodes" in cli("reconstruct", save(text), fails=True).err
