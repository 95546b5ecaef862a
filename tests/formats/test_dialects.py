"""Brackets as other treebanks and tools write them, and formats that are only named."""

import json
import zipfile

import pytest

from spacy_headedness import doc_from_trees, load_finder, read_trees
from spacy_headedness.formats.reading import read_batches, read_sentences

from ..samples import CAT, OWLS, rows

CLEAN = f"{CAT}\n{OWLS}\n"
CORENLP = """Document: ID=birds.txt (2 sentences, 10 tokens)

Sentence #1 (7 tokens):
(The) cat sat on the mat.

Tokens:
[Text=( CharacterOffsetBegin=0 CharacterOffsetEnd=1 PartOfSpeech=-LRB-]

Constituency parse:
{}

Binary Constituency parse:
(ROOT (@S (NN cat)))

Dependency Parse (enhanced plus plus dependencies):
root(ROOT-0, sat-3)
punct(sat-3, (-1)

Sentence #2 (3 tokens, sentiment: Neutral):
Owls hoot.
[Text=Owls CharacterOffsetBegin=24 CharacterOffsetEnd=28 PartOfSpeech=NNS]
{}

root(ROOT-0, hoot-2)

Coreference set:
\t(2,1,[1,2]) -> (1,2,[1,3]), that is: "Owls" -> "The cat"
"""
SEARCH_RESULTS = """/*
    PREFACE:
    query:  ((IP* iDoms NP-SBJ*)
        AND (NP-SBJ* iDoms \\*con*))
*/
/~*
and left. (see below
(DEMO,.1)
*~/
/*
1 IP-MAT:  1 IP-MAT, 2 NP-SBJ, 3 *con*
*/

{}

/*
SUMMARY:
source files, hits/tokens/total
  demo.psd\t\t1/1/9
*/
"""
LEFT = "( (IP-MAT (NP-SBJ *con*) (VBD left) (NUM 2) (. .)) (ID DEMO,.1))"
NUMBERED = "(0  (1 IP-MAT (2 NP-SBJ *con*)\n  (4 VBD left) (6 NUM 2)\n  (8 . .))\n (10 ID DEMO,.1))"
SPACED = {
    "(NP (NNP New York) (NN time))": ["New York", "time"],
    "(NNP New York)": ["New York"],
    "(S (Np Hà Nội) (A xinh xắn) (N thành phố lớn))": ["Hà Nội", "xinh xắn", "thành phố lớn"],
    "(S (sn (da0fp0 Las el) (ncfp000 gatas gata)) (sn.e *0*) (Fp . .))": ["Las", "gatas", "."],
    "(NP (NNP Walla Walla))": ["Walla Walla"],
    "(S (Np Hà Nội) (V phát triển) (A xanh xanh))": ["Hà Nội", "phát triển", "xanh xanh"],
    "(S (NNS mice mouse) (VBD went go) (. . .))": ["mice", "went", "."],
    "(S (vsip3s0 Es ser))": ["Es"],
    "(S (NNS Cats cat) (VBD ate eat) (-LRB- -LRB- -LRB-))": ["Cats", "ate", "("],
}


def names(path):
    [batch] = read_batches([path])
    return batch.ids, batch.documents


@pytest.mark.parametrize(
    ("first", "second", "ids"),
    [
        ("-12.5\t", "-3.25e2\t", ["1", "2"]),
        ("−12.5\t", "-3,25\t", ["1", "2"]),
        ("0.93 ", "-inf\t", ["1", "2"]),
        ("-12.5\n", "-7\n", ["1", "2"]),
        ("s7\t", "intro\t", ["s7", "intro"]),
        ("7: ", "8. ", ["7", "8"]),
        ("0 ||| -1.5 ||| ", "1 ||| -2.5 ||| ", ["0", "1"]),
        ("wsj_01.1\n", "Sentence 9:\n", ["wsj_01.1", "9"]),
        ("a1\t-4.5\tThe cat sat.\t", "a2\n-4.5\n", ["a1", "a2"]),
        ("# sent_id = x\n", "", ["x", "2"]),
        ("<S ID=40>\n", '</S>\n<S ID="41"> ', ["40", "41"]),
        ("Parsing [sent. 1 len. 7]: The cat\n", "\nnsubj(sat-3, cat-2)\n\n", ["1", "2"]),
    ],
)
def test_what_stands_before_each_tree(cli, save, first, second, ids):
    path = save(f"{first}{CAT}\n{second}{OWLS}\n")
    assert cli("debinarize", path) == (0, CLEAN, "")
    assert names(path)[0] == ids


def test_an_id_without_its_tree_is_a_lost_sentence(cli, save):
    path = save(f"s1\n{CAT}\ns2\ns3\n{OWLS}\ns4\t(())\n")
    assert cli("debinarize", path, "--skip-bad").out == f"{CAT}\n\n{OWLS}\n\n"


@pytest.mark.parametrize("lost", ["s1\t-1.5\tno parse", "SENTENCE_SKIPPED_OR_UNPARSABLE", "null"])
def test_a_lost_first_sentence_is_no_title(cli, save, lost):
    assert cli("debinarize", save(f"{lost}\n{CLEAN}"), "--skip-bad").out == f"\n{CLEAN}"


@pytest.mark.parametrize("heading", ["s{}\t", "s{}\t-1.5\t", "s{}\n", "# sent_id = s{}\n"])
@pytest.mark.parametrize("wrapper", ["{}", "(ROOT {})"])
@pytest.mark.parametrize("line_break", [" ", "\n  "])
@pytest.mark.parametrize("surplus", ["", ")"])
def test_a_broken_tree_spares_the_ids_after_it(save, heading, wrapper, line_break, surplus):
    tree = wrapper.format(CAT).replace(" (VP", f"{line_break}(VP")
    trees = [tree[:-1], tree, tree + surplus, tree]
    path = save("".join(f"{heading.format(i)}{tree}\n" for i, tree in enumerate(trees, 1)))
    [batch] = read_batches([path], on_fault=lambda fault: None)
    assert batch.numbers == ([2, 4] if surplus else [2, 3, 4])
    assert batch.ids == [f"s{number}" for number in batch.numbers]


def test_a_tree_far_along_a_line_of_markup_is_not_lost_in_silence(cli, save):
    path = save(f"{OWLS}\n{'<w>a</w>' * 5000}{CAT}\n")
    assert "input.txt:2: " in cli("debinarize", path, fails=True).err


def test_documents(save):
    text = f"<DOCID> XIN.7 </DOCID>\n{CAT}\n{CAT}\n{CAT}\n# newdoc id = b\n{OWLS}\n"
    assert names(save(text))[1] == ["XIN.7"] * 3 + ["b"]


def test_corenlps_text_output(cli, save):
    path = save(CORENLP.format(CAT.replace(" (VP", "\n  (VP"), OWLS))
    assert cli("debinarize", path) == (0, CLEAN, "")
    assert names(path) == (["1", "2"], ["birds.txt"] * 2)
    terse = f"Sentence #1 (3 tokens):\nOwls hoot.\n(ROOT\n  {OWLS})\n\nroot(ROOT-0, hoot-2)\n"
    assert cli("debinarize", save(terse)).out == f"(ROOT {OWLS})\n"
    broken = cli("debinarize", save(CORENLP.format(CAT[:-1], "")), "--skip-bad")
    assert "input.txt:10: the tree that begins here is never closed" in broken.err
    assert "input.txt:19: this sentence has no constituency parse" in broken.err


def stanza(*trees):
    """CoNLL-U as Stanza writes it without `depparse`. Only its comments are read for trees."""
    row = "1\tOwls\t_\tNOUN\tNNS\t_\t0\t_\t_\tstart_char=0|end_char=4\n\n"
    comments = ("# text = Owls\n" + f"# constituency = {x}\n" * bool(x) for x in trees)
    return "".join(f"# sent_id = s{number}\n{x}{row}" for number, x in enumerate(comments))


def test_the_trees_in_stanzas_conllu(cli, save):
    path = save("# newdoc id = a\n" + stanza(CAT, OWLS))
    assert cli("debinarize", path) == (0, CLEAN, "")
    assert names(path) == (["s0", "s1"], ["a", "a"])
    assert [x.forms for x in read_sentences([path])] == [["Owls"]] * 2
    broken = cli("debinarize", save(stanza("", CAT[:-1], OWLS)), "--skip-bad")
    assert broken.out == f"\n\n{OWLS}\n"
    assert "input.txt:3: this sentence has no '# constituency'" in broken.err
    assert "input.txt:7: the tree that begins here is never closed" in broken.err


def test_a_sentence_of_stanzas_that_lost_its_rows_keeps_its_tree(cli, save):
    rowless = f"# sent_id = x\n# constituency = {CAT}\n\n"
    assert cli("debinarize", save(rowless + stanza(OWLS) + rowless)).out == f"{CLEAN}{CAT}\n"


def test_stanzas_conllu_does_not_double_the_trees_of_a_folder(cli, save, tmp_path):
    save(stanza(CAT, OWLS), "bank/a.conllu")
    assert cli("debinarize", tmp_path / "bank") == (0, CLEAN, "")
    save(CLEAN, "bank/a.mrg")
    result = cli("debinarize", tmp_path / "bank")
    assert result.out == CLEAN
    assert "a.conllu. Name such a file" in result.err


@pytest.mark.parametrize("tree", [LEFT, NUMBERED])
def test_corpussearchs_output(cli, save, tree):
    path = save(SEARCH_RESULTS.format("\n\n".join([tree] * 3)))
    assert cli("debinarize", path) == (0, f"{LEFT}\n" * 3, "")


def test_numbers_for_labels_stay(cli, save):
    tree = "(0 (1 bad) (2 (2 film) (2 .)))\n"
    assert cli("debinarize", save(tree)).out == tree


def test_a_comment_that_is_never_closed_hides_no_tree(cli, save):
    assert cli("debinarize", save(f"/* one\n{CAT}\n/* two */ {OWLS}\n")).out == CLEAN


@pytest.mark.parametrize("space", ["\u00a0", "\u3000"])
def test_indentation_by_wide_spaces(cli, save, space):
    for text in (CLEAN.replace(" (", f"\n{space} {space}("), CLEAN.replace(" ", space)):
        assert cli("debinarize", save(text)).out == CLEAN
    kept = f"(NP (CD 10{space}000) (SYM {space}) (NNP New York))\n"
    assert cli("debinarize", save(kept)).out == kept


def test_words_with_spaces_or_lemmas(cli, save, nlp):
    text = "".join(f"{tree}\n" for tree in SPACED)
    path, words = save(text), [word for words in SPACED.values() for word in words]
    assert cli("heads", path).out.replace("=H", "") == text
    assert cli("debinarize", save(cli("binarize", path).out, "binary")).out == text
    arcs = cli("convert", path, "--method", "percolate").out
    assert [row[1] for row in rows(arcs)] == words
    assert cli("reconstruct", save(arcs, "arcs")).out == text
    assert [tree.words for tree in read_trees(path)] == list(SPACED.values())
    doc = nlp(doc_from_trees(nlp.vocab, list(SPACED)))
    assert [token.text for token in doc] == words
    assert [tree.to_brackets(heads=False) for tree in doc._.headed_trees] == list(SPACED)


@pytest.mark.parametrize("finder", ["en_ud", "collins"])
def test_lemmas_reach_their_column(cli, save, finder):
    tree = "(S (NP (-NONE- *)) (NNS Cats cat) (VBD ate eat) (-LRB- -LRB- -LRB-))"
    found = rows(cli("convert", save(f"{tree}\n(NN tea)"), "--finder", finder).out)
    assert [row[2] for row in found] == ["cat", "eat", "(", "_"]
    assert [row[2] for row in rows(load_finder(finder)(tree).to_conllu())] == ["cat", "eat", "("]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("(S (VP (VB 0=Look) (RP 2=up)) (NP (PRP 1=it)))", "discontinuous"),
        ("(NP (DT 1=the) (NN 2=cat))", "discontinuous"),
        ("(S (VP (VB 0) (RP 2)) (NP (PRP 1)))\tLook it up", "discontinuous"),
        ("(S (NP The cat) (VP sat))", "'The' has no tag"),
        ("(S (NN cat) (.))", "'.' lacks its tag or its word"),
        ("(NP (-LRB- () (NN cat))", "Write it as -LRB-"),
        ("(NP (NN cat) (-RRB- )))", "Write it as -RRB-"),
        ("(NP (PU () (NN cat) (PU )))", "Write it as -LRB-"),
        ('(NP ($( ") (NN Katze))', "the tag '$('"),
        ("(NP (=H cat))", "a head mark but no tag"),
        ("(see the manual)", "is no tree"),
        (f"({'X' * 1001} (NN cat))", "over 1,000 characters"),
    ],
    ids=range(12),
)
def test_the_true_cause_is_named(cli, save, bad, cause):
    result = cli("debinarize", save(f"{CAT}\n{bad}\n{OWLS}\n"), "--skip-bad")
    assert result.out == f"{CAT}\n\n{OWLS}\n"
    assert "input.txt:2: " in result.err
    assert cause in result.err


def test_an_equation_is_no_discontinuous_tree(cli, save):
    text = "(NP (CD 1=1))\n(NP (CD 0=x) (NN holds))\n(NP (CD 0) (CD 1))\n"
    assert cli("debinarize", save(text)).out == text


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("#FORMAT 4\n#BOS 1 0 0 1\nEulen Eule NN -- SB 500\n#500 -- S -- -- 0\n#EOS 1\n", "Negra"),
        ("%% word tag\n#BOS 1\n(\t$(\t--\t--\t0\n#EOS 1\n", "Negra export"),
        ('<corpus>\n<s id="s1"><graph root="a">\n<terminals><t word="("/>', "TigerXML"),
        ('<?xml version="1.0"?>\n<alpino_ds version="1.3">\n<node cat="top"/>', "Alpino XML"),
        (json.dumps({"sentences": [{"parse": CAT}]}, indent=2), "JSON"),
        (json.dumps({"id": 1, "tree": CAT}) + "\n", "JSON"),
        (json.dumps([CAT, OWLS], indent=1), "JSON"),
        (json.dumps(["S", ["NN", "cat"]]), "JSON"),
    ],
    ids=range(8),
)
def test_formats_without_a_reader_are_named(cli, save, content, name):
    path = save(content, "bank/a")
    for given in (path, path.parent):
        error = cli("debinarize", given, "--skip-bad", fails=True).err
        assert f"{path}:1: is in the {name}" in error
    save(CAT, "bank/b.mrg")
    assert name in cli("debinarize", path.parent).err


def test_trees_under_the_names_of_documentation_are_read_or_named(cli, save, tmp_path):
    names = ["doc/c.mrg", "docs/d.txt", "license.mrg", "readme1.mrg", "run.log"]
    with zipfile.ZipFile(tmp_path / "bank.zip", "w") as archive:
        for name in names:
            archive.write(save(f"(NN {name})\n", f"bank/{name}"), name)
        archive.write(save("Nothing to see.", "bank/LICENSE"), "LICENSE")
    for path in (tmp_path / "bank", tmp_path / "bank.zip"):
        result = cli("debinarize", path)
        assert result.out == "(NN doc/c.mrg)\n(NN license.mrg)\n(NN readme1.mrg)\n"
        assert (
            f"2 file(s) with trees as documentation: {path}/docs/d.txt, {path}/run.log"
            in result.err
        )


@pytest.mark.parametrize("before", ["", "<root>\n<document>\n<sentences>\n<sentence>\n"])
def test_corenlps_xml_is_named_and_its_entities_are_never_words(cli, save, before):
    path = save(f"{before}<parse>(ROOT (NP (NN tea) (CC &amp;) (NN jam))) </parse>\n")
    assert "CoreNLP XML" in cli("heads", path, fails=True).err
