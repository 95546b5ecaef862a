import gzip
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_headedness import HeadednessError
from spacy_headedness.formats.cutting import cut_trees
from spacy_headedness.formats.reading import read_sentences

from ..fuzzing import READERS
from ..samples import CAT, ENGLISH, OWLS, dependencies, rows

WRAPPED = f"( {OWLS})"
BROKEN = {
    "missing bracket": (OWLS[:-1], "never closed"),
    "surplus bracket": ("(S (NP (NN a))) (VP (VB b)))", "closes nothing"),
    "empty parse": ("(())", "empty parse"),
    "untagged word": ("(NP (NN tea) or (NN milk))", "'or' has no tag"),
    "parser's excuse": ("SENTENCE_SKIPPED", "outside any tree"),
    "text before a tree": (f"see also {OWLS}", "outside any tree"),
    "undecodable": ("(NN caf\udc81)", "--encoding"),
}


@pytest.mark.parametrize("fault", BROKEN)
@pytest.mark.parametrize("good", [OWLS, WRAPPED])
def test_a_bad_tree_stops_the_run_or_is_skipped(cli, save, fault, good):
    bad, cause = BROKEN[fault]
    path = save(f"{good}\n{bad}\n{good}\n".encode(errors="surrogateescape"))
    error = cli("debinarize", path, fails=True).err
    assert f"{path}:2: " in error
    assert cause in error
    skipped = cli("debinarize", path, "--skip-bad")
    assert skipped.out == f"{good}\n\n{good}\n"
    assert f"Skipped {path}:2: " in skipped.err
    ids = [x for x in cli("convert", path, "--skip-bad").out.splitlines() if "sent_id" in x]
    assert ids == ["# sent_id = 1", "# sent_id = 3"]


def test_faults_in_trees_of_several_lines(cli, save):
    pretty = WRAPPED.replace(" (VP", "\n  (VP").replace(" (. ", "\n  (. ") + "\n"
    text = pretty + pretty[:-2] + "\n" + pretty + pretty.replace("hoot)", "hoot)))") + pretty
    result = cli("debinarize", save(text), "--skip-bad")
    assert result.out == f"{WRAPPED}\n\n{WRAPPED}\n\n{WRAPPED}\n"
    assert "input.txt:4: the tree that begins here is never closed" in result.err
    assert "input.txt:12: a ')'" in result.err


def test_a_missing_bracket_does_not_read_on_forever():
    endless = itertools.chain(["(S (VP (VB go)\n"], itertools.repeat(f"{OWLS}\n" * 1000))
    _, line, error = next(cut_trees(endless, "huge"))
    assert line == 1
    assert "Add the missing ')'" in str(error)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Just some prose.\nAnd more of it.\n", "found no trees"),
        (dependencies(ENGLISH), "It looks like conllu"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR(\0", "found no trees"),
        (gzip.compress(CAT.encode())[:-9], "cannot be read"),
        (b"PK\x03\x04broken", "cannot be read"),
        ("#1:1.[0] NP(Head:Nab:貓#。", "unbalanced"),
        ("#1:1.[0] NP(貓)#", "role:tag:word"),
        ("a 0 0 big JJ (NP*\n", "never closed"),
    ],
    ids=range(8),
)
def test_files_of_a_wrong_kind(cli, save, content, cause):
    error = cli("heads", save(content), "--finder", "collins", fails=True).err
    assert "input.txt" in error
    assert cause in error


@pytest.mark.parametrize(
    ("governors", "line", "cause"),
    [("2 1 0", 1, "cycle"), ("2 0 9", 3, "out of range"), ("2 x 0", 2, "not a word's number")],
)
def test_bad_dependencies(cli, save, governors, line, cause):
    lines = (f"{i}\tw\t_\tX\tX\t_\t{g}\tdep\t_\t_\n" for i, g in enumerate(governors.split(), 1))
    deps = save("".join(lines), "deps.conllu")
    error = cli("evaluate", save(OWLS), "--deps", deps, fails=True).err
    assert f"deps.conllu:{line}: " in error
    assert cause in error


def test_missing_paths_and_broken_finders(cli, save, tmp_path):
    trees = save(CAT)
    assert "Check the path" in cli("heads", tmp_path / "none", fails=True).err
    assert "en_clear" in cli("heads", trees, "--finder", "en_du", fails=True).err
    assert "model-best" in cli("heads", trees, "--finder", tmp_path, fails=True).err
    save(b"\x93junk", "model/heads/finder.msgpack")
    assert "damaged" in cli("heads", trees, "--finder", tmp_path / "model", fails=True).err
    assert "Unknown encoding" in cli("debinarize", trees, "--encoding", "hex", fails=True).err


def test_a_failed_run_leaves_the_output_as_it_was(cli, save, tmp_path):
    output = save("precious", "out.txt")
    cli("heads", save(f"{CAT}\n" * 5000 + "(S"), "-o", output, fails=True)
    assert output.read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["input.txt", "out.txt"]


def test_a_tree_without_words_cannot_be_converted(cli, save):
    path = save(f"(S (-NONE- *))\n{OWLS}")
    assert cli("heads", path).out.startswith("(S (-NONE- *))")
    assert "input.txt:1: the tree has only empty" in cli("convert", path, fails=True).err
    assert len(rows(cli("convert", path, "--skip-bad").out)) == 3


def test_messages_hold_no_control_characters(cli, save):
    assert "\x1b" not in cli("debinarize", save(OWLS, "a\x1b[2J").with_suffix(".x"), fails=True).err


_PIECES = [
    "(",
    ")",
    " ",
    "\n",
    "\t",
    "NN",
    "=H",
    "@",
    "#1:1.[0]",
    "Head:",
    "|",
    "*",
    "0",
    "1",
    "<S>",
]
_PIECES += [
    "a 0 0 w T ",
    "1\tw\t_\tX\tX\t_\t0\troot\t_\t_\n",
    "like",
    "left",
    "tag",
    "->",
    "\udcff",
]


@pytest.mark.filterwarnings("ignore:.*is not Unicode")
@pytest.mark.parametrize("reader", READERS)
@given(st.lists(st.sampled_from(_PIECES), max_size=30))
def test_readers_raise_nothing_but_their_own_error(reader, pieces):
    try:
        READERS[reader]("".join(pieces).encode(errors="surrogateescape"))
    except HeadednessError as error:
        assert error.problem  # noqa: PT017 (most inputs are refused, but not all)


def test_each_line_of_prose_is_one_skipped_sentence(cli, save):
    path = save(f"{OWLS}\nParse failed\nParse failed\n {CAT}\n")
    assert cli("debinarize", path, "--skip-bad").out == f"{OWLS}\n\n\n{CAT}\n"
    assert "\n# 4\n" in cli("show", path, "--skip-bad").out


def test_options_that_do_not_fit_the_file(cli, save):
    assert "not utf-16" in cli("debinarize", save(CAT), "--encoding", "utf-16", fails=True).err
    assert "file names" in cli("debinarize", save(CAT), "--split", "ptb:dev", fails=True).err


@pytest.mark.parametrize(
    "bad",
    [
        "d 0 1 Cats NNS (TOP(NP*\nd 0 2 nap NN *))",
        "d 0 0 Cats NNS (TOP(NP*\nd 0 2 nap NN *))",
        "d 0\nd 0 1 nap NN *))",
    ],
)
def test_a_bad_conll_2012_sentence_spares_its_neighbours(cli, save, bad):
    good = "d 0 0 Owls NNS (TOP*\nd 0 1 hoot VB *)"
    result = cli("debinarize", save(f"{good}\n\n{bad}\n\n{good}\n"), "--skip-bad")
    assert result.out == "(TOP (NNS Owls) (VB hoot))\n\n(TOP (NNS Owls) (VB hoot))\n"


def test_a_sentence_without_its_first_row_is_blamed_alone(save):
    good = dependencies(ENGLISH[1:2])
    bad = "".join(x for x in good.splitlines(keepends=True) if not x.startswith("1\t"))
    found = list(read_sentences([save(good + bad + good)]))
    assert [isinstance(x, HeadednessError) for x in found] == [False, True, False]
    [malt] = read_sentences([save("Owls\tNNS\tx\nhoot\tVB\t0\n.\t.\t2\n")])
    assert malt.line == 1
