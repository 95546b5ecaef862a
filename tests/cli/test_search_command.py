import csv
import io
import json
import re
from pathlib import Path

import pytest

from spacy_headedness.cli import match_rows, searching
from spacy_headedness.formats import batches
from spacy_headedness.search import bindings

from ..samples import CAT, CHINESE, ENGLISH, FIGS, OWLS, unmarked


@pytest.fixture(autouse=True)
def treebank(save, tmp_path, monkeypatch):
    save(f"{CAT}\n{OWLS}\n", "bank/a.mrg")
    save(f"\n{FIGS}\n", "bank/b.mrg")
    monkeypatch.chdir(tmp_path)


def test_each_match_is_shown_in_its_sentence(cli):
    result = cli("search", "NP < NNS | sat", "bank")
    assert result.out.splitlines() == [
        "bank/a.mrg:1: #1 The cat [sat] on the mat .",
        "bank/a.mrg:2: #2 [NP Owls] hoot .",
        "bank/b.mrg:2: #3 We like [NP figs and plums] .",
    ]
    assert result.err == ""


def test_a_terminal_gets_our_colours_and_none_from_the_input(cli, save, monkeypatch):
    monkeypatch.setattr(searching, "wants_colour", lambda stream: True)
    out = cli("search", "NN", save("(NP (DT \x1b[2J) (NN tea))")).out
    assert out.endswith(" \\x1b[2J \x1b[1;31m[NN tea]\x1b[0m\n")


def test_it_says_whose_heads_it_used(cli, save):
    assert cli("search", "PP <# IN", "bank", "--count")[1:] == (
        "1\n",
        "Heads: collins, as in Tregex.\n",
    )
    assert cli("search", "PP <# IN", "bank", "--count", "--finder", "en_ud")[1:] == (
        "0\n",
        "Heads: en_ud.\n",
    )
    err = cli("search", "NN", save(ENGLISH[0] + "\n" + unmarked(CHINESE)), "--to", "csv").err
    assert err == "Heads: marked in the input (1 tree); ctb, as in Tregex (2 trees).\n"


def test_marked_trees_need_a_finder_for_a_pattern_about_heads(cli, save):
    search = ["search", "VP <# /^VB/", save("\n".join(ENGLISH)), "--count"]
    assert re.search("txt:1: .*--finder collins.*--finder own", cli(*search, fails=True).err)
    assert cli(*search, "--finder", "collins").out == "5\n"
    assert cli(*search, "--finder", "own")[1:] == ("4\n", "Heads: marked in the input.\n")


def test_all_ways_of_matching(cli):
    search = ["search", "NP < NNS=noun", "bank"]
    assert [cli(*search, "--count", *x).out for x in ([], ["--all"])] == ["2\n", "3\n"]
    rows = csv.DictReader(io.StringIO(cli(*search, "--all", "--to", "csv").out))
    assert [row["noun"] for row in rows] == ["Owls", "figs", "plums"]


def test_trees_of_matches_and_of_their_sentences(cli, save):
    assert cli("search", "NP < DT | hoot", "bank", "--to", "brackets").out.splitlines() == [
        "(NP (DT The) (NN cat))",
        "(NP (DT the) (NN mat))",
        "(VBP hoot)",
    ]
    patterns = save("article NP < DT\nnoun NN|CC\nagain NN\n")
    cli("search", "--patterns", patterns, "bank", "--whole", "--all", "-o", "part.mrg")
    assert Path("part.mrg").read_text() == f"{CAT}\n{FIGS}\n"
    assert cli("search", "NN", "part.mrg", "--whole", "--count").out == "1\n"
    assert cli("search", "PP", save(ENGLISH[0]), "--whole").out == ENGLISH[0] + "\n"
    assert cli("search", "SBAR", "bank", "--to", "brackets").out == ""
    assert "--to brackets" in cli("search", "S", "bank", "--whole", "--to", "csv", fails=True).err


def test_bare_trees(cli, save):
    path = save("( (S (NP-SBJ (-NONE- *)) (VP (VB Go) (NP-TMP=2 (NN today)) (SYM-META -LRB-))))")
    assert cli("search", "NP|SYM", path, "--count").out == "0\n"
    assert cli("search", "S <: (VP <# VB < NP < SYM)", path, "--count", "--bare").out == "1\n"
    assert cli("search", "NP|SYM", path, "--bare", "--to", "brackets").out.splitlines() == [
        "(NP (NN today))",
        "(SYM -LRB-)",
    ]
    named = save("(PP-LOC[mat/NN] (IN on) (NP[mat/NN] (NN mat)))")
    assert cli("search", "PP <# NP", named, "--bare", "--finder", "own", "--count").out == "1\n"


def test_a_tree_without_words_has_no_bare_match(cli, save):
    phrases = save("(NP-SBJ (-NONE- *))\n(NP-SBJ (NNS Owls))")
    assert cli("search", "NP", phrases, "--bare", "--count")[1:] == ("1\n", "")
    assert cli("search", "NP", save("(NP (-NONE- *))"), "--bare", "--count").out == "0\n"


def test_an_empty_file_has_a_row_of_counts(cli, save):
    save("", "bank/an.mrg")
    save("Notes on the owls.", "bank/notes.txt")
    rows = cli("search", "NNS", "bank", "--count", "--to", "csv").out.splitlines()
    assert rows == ["file,count", "bank/a.mrg,1", "bank/an.mrg,0", "bank/b.mrg,2"]


def test_a_star_that_matches_nothing_gets_a_warning(cli, save):
    assert "__ is any node" in cli("search", "VP < *", "bank", "--count").err
    assert cli("search", "NP << *", save("(S (NP (-NONE- *)) (VP (VB Go)))")).err == ""


def test_rows(cli):
    pattern = "VP <# __=head ?< NP=object"
    rows = cli("search", pattern, "bank", "--to", "jsonl").out.splitlines()
    assert json.loads(rows[1]) == {
        "file": "bank/a.mrg",
        "line": 2,
        "sent_id": "2",
        "label": "VP",
        "start": 1,
        "end": 2,
        "words": "hoot",
        "head": "hoot",
        "sentence": "Owls hoot .",
        "nodes": {
            "head": {"label": "VBP", "start": 1, "end": 2, "words": "hoot", "head": "hoot"},
            "object": None,
        },
    }
    assert cli("search", pattern, "bank/b.mrg", "--to", "csv").out.splitlines() == [
        "file,line,sent_id,label,start,end,words,head,sentence,node:head,object,"
        "head.label,head.head,head.start,head.end,object.label,object.head,object.start,object.end",
        "bank/b.mrg,2,1,VP,1,5,like figs and plums,like,"
        "We like figs and plums .,like,figs and plums,VBP,like,1,2,NP,figs,2,5",
    ]
    assert cli("search", pattern, "bank/a.mrg", "--to", "csv").out.endswith(",1,2,,,,\r\n")


def test_words_stay_text_in_a_spreadsheet(cli, save, tmp_path):
    formulas = ["=1+1", "+1", "-1", "@A1"]
    values = ["007", "1/2", "3-4", "1.50", "1e5", "10:30", "May 5", "true", "1" * 16]
    plain = ['a,"é"', "1990", "May", "5 cats", "1990s", "."]
    leaves = ("".join(f"(NN {x})" for x in text.split()) for text in formulas + values + plain)
    cli("search", "NP=x", save("".join(f"(NP {x})\n" for x in leaves)), "-o", "rows.csv")
    text = (tmp_path / "rows.csv").read_bytes().decode()
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert text.startswith("\ufeff")
    for column in ["words", "sentence", "x"]:
        assert [row[column] for row in rows] == [f"'{x}" for x in formulas + values] + plain
    assert rows[0]["head"] == "'=1+1"


@pytest.mark.parametrize(
    "text",
    [
        "# Two patterns\nplural NP < NNS\n\npp\tPP <# IN\n",
        "\ufeffplural: NP < NNS\r\n  pp = 'PP <# IN'\r\n",
        'Name,Pattern,\n"plural","NP < NNS",\npp,PP <# IN,\n,,\n',
        'Pattern; Notes; Name\nNP < NNS; "a; b"; plural\n"PP <... { IN ; NP }";;pp\n',
        "sep=,\r\nname,pattern\r\nplural,NP < NNS\r\npp,PP <# IN\r\n",
        '"sep=|"\nplural|NP < NNS\npp|"PP <# IN|TO"\n',
        "plural;NP < NNS\npp\t\tPP <# IN\t\n",
    ],
)
def test_counts_by_file_and_pattern(cli, save, text):
    out = cli("search", "--patterns", save(text), "bank", "--count", "--to", "csv").out
    assert out.splitlines() == ["file,plural,pp", "bank/a.mrg,1,1", "bank/b.mrg,1,0"]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("plural nouns: NP < NNS", "plural nouns"),
        ("plural NP = NP < NNS", "plural NP"),
        ("Plural NP (PN),NP < NNS", "Plural NP (PN)"),
        ('"nouns, plural";NP < NNS', "nouns, plural"),
        ("name, pattern\nplural nouns , NP < NNS", "plural nouns"),
        ('"plural" plums , CC', "plural"),
        ("plural NP=x < NNS", "plural"),
        ("plural NNS : NP", "plural"),
        ("plural NNS,,CC", "plural"),
    ],
)
def test_where_a_name_ends(cli, save, line, name):
    out = cli("search", "--patterns", save(line), "bank/b.mrg", "--count", "--to", "jsonl").out
    assert json.loads(out) == {"file": "bank/b.mrg", name: 2 if " : " in line else 1}


def test_named_patterns_as_a_table_and_as_matches(cli, save):
    patterns = save("plural NP < NNS\npp PP\n")
    table = cli("search", "--patterns", patterns, "bank", "--count").out.splitlines()
    assert [table[0], *table[3:]] == [
        "| file       | plural | pp  |",
        "| bank/b.mrg | 1      | 0   |",
        "| total      | 2      | 1   |",
    ]
    assert cli("search", "--patterns", patterns, "bank/a.mrg").out.splitlines() == [
        "bank/a.mrg:1: pp #1 The cat sat [PP on the mat] .",
        "bank/a.mrg:2: plural #2 [NP Owls] hoot .",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a NP\nNP < DT\n", "input.txt:2: expected a name and then a pattern"),
        ("@NP < DT\n", "input.txt:1: expected a name and then a pattern"),
        ("a NP\na VP\n", "input.txt:2: the name 'a' is taken"),
        ("\n\na NP < (DT\n", "input.txt:3: The pattern has a mistake at character 6"),
        ("My counts\nname\tpattern\n", "input.txt:2: a header must come first"),
        ("verb phrases , VP\n", "input.txt:1: it is unclear where the name ends"),
        ("name,pattern\nfirst,NP <, DT\n", "input.txt:2: has more cells than the header"),
        ("name,pattern\n,NP\n", "input.txt:2: expected a name and a pattern"),
        ("# Nothing\n", "holds no pattern"),
    ],
)
def test_mistakes_in_a_file_of_patterns(cli, save, text, message):
    assert message in cli("search", "--patterns", save(text), "bank", fails=True).err


def test_workers_give_the_same_results(cli, monkeypatch):
    monkeypatch.setattr(batches, "_CHUNK_LENGTH", 1)
    for form in [["--to", "csv"], ["--count", "--to", "jsonl"]]:
        alone = cli("search", "NP <# __=x", "bank", *form)
        assert cli("search", "NP <# __=x", "bank", *form, "--n-process", 2) == alone
    assert alone.out == '{"file": "bank/a.mrg", "count": 3}\n{"file": "bank/b.mrg", "count": 2}\n'


def test_bad_sentences(cli, save, tmp_path):
    path = save(f"{CAT}\n(S (NP tea (NN a)))\n{OWLS}\n")
    assert "input.txt:2" in cli("search", "S", path, "-o", "out.csv", fails=True).err
    assert not (tmp_path / "out.csv").exists()
    assert cli("search", "S", path, "--count", "--skip-bad").out == "2\n"


def test_root_without_a_wrapper_gets_a_warning(cli):
    assert "3 tree(s) have no wrapper" in cli("search", "S > ROOT", "bank").err


def test_refusals_name_the_sentence(cli, monkeypatch):
    monkeypatch.setattr(bindings, "MAX_STEPS", 2)
    err = cli("search", "CC=a $ (__ $ ~a)", "bank", fails=True).err
    assert "bank/b.mrg:2: the pattern needs over 2 steps" in err
    monkeypatch.setattr(match_rows, "MAX_CHARACTERS", 10)
    for form in ["text", "brackets"]:
        assert "a.mrg:1: the matches" in cli("search", "PP", "bank", "--to", form, fails=True).err


def test_slips(cli):
    assert "Give a pattern and then the trees" in cli("search", "bank", fails=True).err
    assert "also read as input" in cli("search", "S", "bank", "-o", "bank/a.mrg", fails=True).err
