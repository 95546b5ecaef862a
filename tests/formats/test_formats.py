import gzip
import re
import zipfile

import pytest

from spacy_headedness.files.encodings import Decoder
from spacy_headedness.formats.cutting import cut_trees
from spacy_headedness.formats.reading import ReadOptions, read_sentences
from spacy_headedness.formats.splits import Split

from ..samples import CAT, ENGLISH, OWLS, dependencies

CLEAN = f"{CAT}\n{OWLS}\n"
PRETTY = CLEAN.replace(" (", "\n   (")
CTB = """<DOC>
<DOCID>XIN (1) 7</DOCID>
<DATE>(1997)
<HEADLINE>
<S ID=1>
( (IP (NP-SBJ (-NONE-1 *pro*))
      (VP (VV 睡觉)) (PU
<)) )
</S>
<TEXT><P>
<S ID=2> (NN 猫咪) </S>
<seg id="3">
( (NP (NN 李子)) (PU •) )
"""
CTB_TREES = (
    "( (IP (NP-SBJ (-NONE-1 *pro*)) (VP (VV 睡觉)) (PU <)))\n(NN 猫咪)\n( (NP (NN 李子)) (PU •))\n"
)
CONLL2012 = """#begin document (a/b); part 000
a/b 0 0 big  JJ  (TOP(NP* - -
a/b 0 1 (*)  NNS *))      - -

a/b 0 0 hm   XX  *        - -
a/b 0 1 ok   XX  *        - -

#end document
"""
SINICA = (
    "#1:1.[0]NP(Head:Nab:貓)#。(PERIODCATEGORY)\n"
    "#2:2.[1] S(theme:NP(head:Nab:貓|Head:DE:的)|Head:VC31[+NEG]:不吃|goal:x:Caa[P1}:魚)#\n"
    "#3:3.[2] VP(Head:VA4:來|Head:VA4:去)\n"
)
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be without mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "comments": lambda text: f"# saved (by hand\n{text}# end :)\n".encode(),
    "title": lambda text: f"My corpus (version 2)\n\n{text}".encode(),
    "dos end": lambda text: text.encode() + b"\x1a",
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("text", [CLEAN, PRETTY, CTB, CONLL2012, SINICA], ids=range(5))
def test_the_way_trees_are_saved_changes_nothing(cli, save, text, saved_as):
    expected = cli("debinarize", save(text)).out
    assert cli("debinarize", save(SAVED_AS[saved_as](text))).out == expected


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_the_way_conllu_is_saved_changes_nothing(save, saved_as):
    found = list(read_sentences([save(SAVED_AS[saved_as](dependencies(ENGLISH[1:3])))]))
    assert [sentence.governors for sentence in found] == [[1, -1, 1], [1, -1, 1, 2, 2, 1]]


@pytest.mark.parametrize(
    "text",
    [
        PRETTY,
        CLEAN.replace(" (", "\n("),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace("\n", ""),
        CLEAN.replace("(", "( ").replace(")", " )"),
        f"*x* Copyright (C) 1990 *x*\n*x*x*x*\n{CAT}  % one (\n=== two ===\n{OWLS}",
        f"\ufeff{CAT}\n\ufeff{OWLS}",
    ],
)
def test_layout_changes_nothing(cli, save, text):
    assert cli("debinarize", save(text)).out == CLEAN


@pytest.mark.parametrize("wrapper", ["( {} )", "({})", "(ROOT {})", "(TOP {})", "(VROOT {})"])
def test_a_root_wrapper_changes_nothing(cli, save, wrapper):
    assert cli("convert", save(wrapper.format(CAT))).out == cli("convert", save(CAT)).out


@pytest.mark.parametrize("size", [1, 2, 7, 50])
def test_block_boundaries_change_nothing(size):
    data = (CTB + PRETTY + "(S (NN a)))\n" + CLEAN).replace("\n", "\r\n").encode()

    def cut(blocks):
        return [
            (line, str(text).partition(" The broken")[0])
            for _, line, text in cut_trees(Decoder("utf-8").open(blocks, "").pieces(), "")
        ]

    assert cut(data[i : i + size] for i in range(0, len(data), size)) == cut([data])


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_chinese_treebank(cli, save, encoding):
    assert cli("debinarize", save(CTB.encode(encoding), "chtb_001.fid")).out == CTB_TREES


def test_latin_1_is_not_taken_for_chinese(cli, save):
    path = save("(NP (DET un)\n(NC étéa) (ADJ créée))".encode("latin-1"))
    assert cli("debinarize", path).out == "(NP (DET un) (NC étéa) (ADJ créée))\n"
    refused = cli("debinarize", path, "--encoding", "utf-8", fails=True)
    assert "input.txt:2: bytes that cannot be decoded" in refused.err
    assert "créée" in cli("debinarize", path, "--encoding", "cp1252").out


def test_sinica_keeps_its_heads(cli, save):
    assert cli("debinarize", save(SINICA)).out.splitlines() == [
        "(NP (Nab=H 貓))",
        "(S (NP (Nab 貓) (DE=H 的)) (VC31[+NEG]=H 不吃) (Caa[P1} 魚))",
        "(VP (VA4 來) (VA4 去))",
    ]


@pytest.mark.parametrize("text", [CONLL2012, re.sub(" +", "\t", CONLL2012)], ids=["spaces", "tabs"])
def test_conll_2012(cli, save, text):
    assert cli("debinarize", save(text)).out.splitlines() == [
        "(TOP (NP (JJ big) (NNS -LRB-*-RRB-)))",
        "(TOP (XX hm) (XX ok))",
    ]


def test_labels_pass_through_and_finders_see_categories(cli, save):
    tree = "( (VP-1 (NP (-NONE- *)) (VB##lem=a-b|n=s## go) (ADVP|PRT (SYM \\) (# #))))"
    found = cli("heads", save(tree), "--finder", "collins").out
    assert found.replace("=H", "") == tree + "\n"
    assert "(VB##lem=a-b|n=s##=H go)" in found


def test_dependency_formats(save):
    conllu = "1-2\tau\t_\t_\t_\t_\t_\t_\t_\t_\n1\tà\t_\tADP\t_\t_\t3\tcase\t_\t_\n"
    conllu += "2\tle\t_\tDET\t_\t_\t3\tdet\t_\t_\n2.1\tx\t_\t_\t_\t_\t_\t_\t3:x\t_\n"
    conllu += "3\t10 000\t_\tNUM\tCD\t_\t0\troot\t_\t_\n"
    [sentence] = read_sentences([save(conllu)])
    assert (sentence.forms, sentence.multiwords) == (["à", "le", "10 000"], {0: (2, "au")})
    [sentence] = read_sentences([save("1  big _ A JJ _ 2 amod _ _\n2  dog _ N NN _ 0 root _ _")])
    assert (sentence.tags, sentence.governors) == (["JJ", "NN"], [1, -1])
    first, second = read_sentences([save("#\t#\t2\n5\tCD\t0\n\ngo\tVB\t0\troot\n")])
    assert (first.forms, second.relations) == (["#", "5"], ["root"])


def test_a_folder_or_zip_as_it_was_shipped(cli, save, tmp_path):
    files = {
        "mrg/wsj_10.mrg": OWLS,
        "mrg/wsj_9.mrg": CAT,
        "mrg/empty.mrg": "",
        "prd/wsj_9.prd": "( (S (NP The cat)))",
        "README": "Trees look like\n(S (NP",
        "__MACOSX/._wsj_9.mrg": "\0\5",
        "dep/a.conllu": dependencies(ENGLISH),
        "raw/wsj_9": "The cat sat.",
        "segmented/chtb_1.seg": "(记者 王明)",
    }
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in files.items():
            archive.write(save(text, f"corpus/{name}"), name)
    for path in (tmp_path / "corpus", tmp_path / "all.zip"):
        result = cli("debinarize", path)
        assert result.out == CLEAN
        assert "Passed over 1 file" in result.err


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        ("ptb:train", ["wsj_0200", "wsj_2199"]),
        ("ptb:dev", ["wsj_2200"]),
        ("ptb:test", ["wsj_2300"]),
        ("ctb:train", ["chtb_001", "chtb_1151"]),
        ("ctb:dev", ["chtb_0301"]),
        ("ctb:test", ["chtb_271"]),
    ],
)
def test_the_papers_splits(cli, save, tmp_path, split, expected):
    names = "wsj_0199 wsj_0200 wsj_2199 wsj_2200 wsj_2300 wsj_2400 chtb_001 chtb_271 chtb_0301"
    for name in [*names.split(), "chtb_400", "chtb_1151", "chtb_1152"]:
        save(f"(NN {name})", f"wsj_0001/{name}.mrg")
    found = cli("debinarize", tmp_path, "--split", split).out
    assert found.splitlines() == [f"(NN {name})" for name in expected]


@pytest.mark.parametrize(
    ("treebank", "names"),
    [
        ("ctb", ["ctb.train", "ctb.dev", "ctb.test"]),
        ("ptb", ["train_02-21.LDC99T42", "dev_22.LDC99T42", "test_23.LDC99T42"]),
        ("ptb", ["02-21.10way.clean", "22.auto.clean", "23.auto.clean"]),
        ("ptb", ["ptb-train.txt", "ptb-valid.txt", "PTB-Test.txt"]),
    ],
)
def test_a_file_for_each_part(cli, save, tmp_path, treebank, names):
    other = "ctb" if treebank == "ptb" else "ptb"
    unread = [f"{names[0]}.withtraces", "dev_22.LDC2015T13", f"{other}.test", "latest.mrg"]
    for name in [*names, *unread]:
        save(f"(TOP (NN {name}))", f"test/{name}")
    for part, name in zip(["train", "dev", "test"], names, strict=True):
        found = cli("debinarize", tmp_path, "--split", f"{treebank}:{part}").out
        assert found == f"(TOP (NN {name}))\n"


def test_dependencies_that_are_named_for_a_part_are_read_whole(save):
    conllu = "# sent_id = wsj_0180-1\n1\tOwls\t_\tNOUN\tNNS\t_\t0\troot\t_\t_\n"
    options = ReadOptions(split=Split.named("ptb:test"))
    assert len(list(read_sentences([save(conllu, "test.conllu")], options))) == 1
    assert not list(read_sentences([save(conllu, "all.conllu")], options))


def test_a_part_is_never_read_twice(cli, save, tmp_path):
    for name in ["chtb_271.fid", "ctb.test"]:
        save("(NN 猫)", name)
    assert "and so is" in cli("debinarize", tmp_path, "--split", "ctb:test", fails=True).err


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("SÃO", "cp1252"), ("мама", "cp1251"), ("電腦運轉", "big5"), ("고양이가", "euc-kr")],
)
def test_other_encodings_are_not_taken_for_simplified_chinese(cli, save, word, encoding):
    path = save(f"(NN {word})\n".encode(encoding))
    guessed = cli("debinarize", path).err
    assert "--encoding" in guessed
    assert "gb18030" not in guessed
    assert cli("debinarize", path, "--encoding", encoding).out == f"(NN {word})\n"


def test_sinica_trees_on_one_line(cli, save):
    joined = SINICA.replace("\n", "")
    assert cli("debinarize", save(joined)).out == cli("debinarize", save(SINICA)).out


def test_a_parsers_conll_2012_is_left_out_beside_the_gold(cli, save, tmp_path):
    for name in ("a.v4_gold_conll", "a.v4_auto_conll", "b.v4_auto_conll"):
        save(f"d 0 0 {name} NN (TOP*) -\n", f"bank/{name}")
    found = cli("debinarize", tmp_path / "bank").out
    assert found == "(TOP (NN a.v4_gold_conll))\n(TOP (NN b.v4_auto_conll))\n"


@pytest.mark.parametrize("banner", ["----------", "=== part 2 ==="])
def test_banners_between_sentences_in_columns(cli, save, banner):
    text = CONLL2012.replace("\n\n", f"\n\n{banner}\n")
    assert cli("debinarize", save(text)).out == cli("debinarize", save(CONLL2012)).out
    for sentence in (dependencies(ENGLISH[1:2]), "Owls NNS 2\n# # 0\n. . 2\n\n"):
        found = read_sentences([save(f"{sentence}{banner}\n{sentence}")])
        assert [x.governors for x in found] == [[1, -1, 1]] * 2


@pytest.mark.parametrize(
    "before", ['<?xml v="1"?><S>', "<DOCID>x</DOCID><S>", '<seg id="a(1)"> 12 ']
)
def test_a_tree_amid_markup_is_read(cli, save, before):
    assert cli("debinarize", save(f"{OWLS}\n{before}{CAT}</S>")).out == f"{OWLS}\n{CAT}\n"


def test_rare_characters_in_gb18030_and_common_ones_in_big5(cli, save):
    tree = "(NP (NN 我们的小猫) (NN 镕) (NN 堃) (NN 玥))\n"
    assert cli("debinarize", save(tree.encode("gb18030"))).out == tree
    assert cli("debinarize", save("(NP (NN 我們))".encode("big5"))).out == "(NP (NN 我們))\n"


def test_linked_folders_and_compressed_output(cli, save, tmp_path):
    save(CAT, "corpus/a_license_text.mrg")
    (tmp_path / "corpus/b").symlink_to(save(OWLS, "real/b.mrg").parent)
    (tmp_path / "corpus/loop").symlink_to(tmp_path / "corpus")
    cli("debinarize", tmp_path / "corpus", "-o", tmp_path / "out.gz")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()).decode() == CLEAN
