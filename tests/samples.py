"""Sentences written for the tests, with model-labelled heads."""

from spacy_headedness.formats.conllu_output import write_conllu
from spacy_headedness.trees.arcs import ROOT, Arcs, percolate
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.brackets import read_brackets

CAT = "(S (NP (DT The) (NN cat)) (VP (VBD sat) (PP (IN on) (NP (DT the) (NN mat)))) (. .))"
OWLS = "(S (NP (NNS Owls)) (VP (VBP hoot)) (. .))"
FIGS = "(S (NP (PRP We)) (VP (VBP like) (NP (NNS figs) (CC and) (NNS plums))) (. .))"

ENGLISH = [
    "(S (NP (DT The) (NN=H cat)) (VP=H (VBD=H sat) (PP (IN on) (NP=H (DT the) (NN=H mat)))) (. .))",
    "(S (NP (NNS=H Owls)) (VP=H (VBP=H hoot)) (. .))",
    "(S (NP (PRP=H We)) (VP=H (VBP=H like) (NP (NNS=H figs) (CC and) (NNS plums))) (. .))",
    "(S (NP (PRP=H It)) (VP=H (VBZ is) (ADJP=H (RB very) (JJ=H warm))) (. .))",
    "(S (VP=H (VB=H Eat) (NP (DT the) (JJ ripe) (NNS=H plums))) (. !))",
]
CHINESE = [
    "(IP (NP (NN=H 猫)) (VP=H (PP (P=H 在) (NP (NN=H 家))) (VP=H (VV=H 睡觉))) (PU 。))",
    "(IP (NP (PN=H 我们)) (VP=H (VV=H 喜欢) (NP (JJ 甜) (NN=H 李子))) (PU 。))",
]
FRENCH = [
    "(SENT (NP (DET Le) (NC=H chat)) (VN=H (V=H dort))"
    " (PP (P sur) (NP=H (DET le) (NC=H lit))) (PONCT .))",
    "(SENT (VN=H (CLS Nous) (V=H aimons))"
    " (NP (DET les) (NC=H prunes) (AP (ADJ=H mûres))) (PONCT .))",
]
SINICA = [
    "S(agent:NP(Head:Nab:貓)|location:PP(Head:P21:在|DUMMY:NP(Head:Ncb:家))|Head:VA12:睡覺)",
    "S(experiencer:NP(Head:Nhaa:我們)|Head:VK1:喜歡|goal:NP(property:VH11:甜|Head:Nab:李子))",
]

_RELATIONS = {"DT": "det", "IN": "case", ".": "punct", "CC": "cc", "JJ": "amod", "VBZ": "cop"}


def unmarked(trees):
    return "".join(tree.replace("=H", "") + "\n" for tree in trees)


def dependencies(trees):
    """CoNLL-U that follows the marked heads."""
    bare = make_bare(read_brackets("".join(trees)))
    governor = percolate(bare)
    relation = bare.token_tags.copy()
    relation[:] = [_RELATIONS.get(tag, "obj") for tag in relation]
    relation[governor == ROOT] = "root"
    return "".join(write_conllu(bare, Arcs(governor, relation), range(1, len(bare) + 1)))


def rows(conllu):
    return [line.split("\t") for line in conllu.splitlines() if line[:1].isdigit()]
