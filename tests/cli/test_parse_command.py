import gzip
import json
import subprocess
import sys
import zipfile

import pytest

from spacy_headedness.cli import parsing_text
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.brackets import read_brackets

from ..samples import CAT, ENGLISH, dependencies

PROSE = """Night birds

Dr. Lee saw a well-
fed owl (a big one) in the
barn. "It hoots," she said.

- mice
- voles
"""
SENTENCES = [
    "Night birds",
    "Dr. Lee saw a well - fed owl ( a big one ) in the barn .",
    '" It hoots , " she said .',
    "- mice",
    "- voles",
]


def sentences(output):
    trees = [make_bare(read_brackets(line)) for line in output.splitlines()]
    return [" ".join(tree.token_words) for tree in trees]


@pytest.mark.parametrize(
    "content",
    [PROSE, "\ufeff" + PROSE.replace("\n", "\r\n"), gzip.compress(PROSE.encode("utf-16"))],
    ids=["plain", "windows", "packed"],
)
def test_prose_gives_one_headed_tree_a_sentence(cli, save, content):
    result = cli("parse", save(content))
    assert (sentences(result.out), result.err) == (SENTENCES, "")
    assert not read_brackets(result.out).lacks_head.any()


def test_it_pipes_into_the_other_commands():
    command = f"'{sys.executable}' -m spacy_headedness"
    pipeline = f"{command} parse - | {command} binarize - | {command} convert -"
    run = subprocess.run(pipeline, shell=True, input="We left.", capture_output=True, text=True)
    words = [line.split("\t") for line in run.stdout.splitlines() if line[:1].isdigit()]
    assert [(x[1], x[7]) for x in words] == [("We", "nsubj"), ("left", "root"), (".", "punct")]


def test_lines_can_be_the_sentences(cli, save):
    path = save("Owls hoot. Don't go -LRB- now -RRB-\n\n\u200b\nsee 10\u00a0kg \n")
    assert sentences(cli("parse", path, "--tokenized").out) == [
        "Owls hoot. Don't go ( now )",
        "",
        "",
        "see 10\u00a0kg",
    ]
    path = save("Owls hoot. Don't go\nsee you")
    assert sentences(cli("parse", path, "--by-line").out) == ["Owls hoot . Do n't go", "see you"]


def test_a_folder_gives_every_text_and_names_the_rest(cli, save, tmp_path):
    for name, content in {"2.md": "Owls hoot", "10.txt": "cats nap", "README": "Go"}.items():
        save(content, f"texts/{name}")
    save(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "texts/owl.png")
    result = cli("parse", tmp_path / "texts")
    assert sentences(result.out) == ["Owls hoot", "cats nap", "Go"]
    assert "owl.png: it is not plain text" in result.err


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_blank_line_keeps_its_place(cli, save, end):
    path = save(end.join(["", "Owls hoot", " ", "Cats nap", "", ""]))
    assert sentences(cli("parse", path, "--by-line").out) == ["", "Owls hoot", "", "Cats nap", ""]
    rows = cli("parse", path, "--by-line", "--to", "jsonl").out.splitlines()
    assert [json.loads(row)["sent_id"] for row in rows] == ["2", "4"]


def files_in(folder):
    return {
        str(x.relative_to(folder)): x.read_text(errors="replace")
        for x in folder.rglob("*")
        if x.is_file()
    }


@pytest.mark.parametrize(
    ("to", "suffix", "processes"), [("brackets", "mrg", 2), ("conllu", "conllu", 1)]
)
def test_a_folder_gets_a_file_for_each_text(
    cli, save, tmp_path, monkeypatch, to, suffix, processes
):
    monkeypatch.setattr(parsing_text, "CHUNK_CHARS", 15)
    names = {"a.md": "a", "a.txt": "a.txt", "b/c.1.txt": "b/c.1", "empty.txt": "empty", "z": "z"}
    for number, name in enumerate(names):
        save("" if "empty" in name else f"We saw {number} owls. They left. Go!", f"in/{name}")
    save("Mine", "out/notes.txt")
    cli("parse", tmp_path / "in", "-o", tmp_path / "out", "--to", to, "--n-process", processes)
    assert files_in(tmp_path / "out") == {"notes.txt": "Mine"} | {
        f"{stem}.{suffix}": cli("parse", tmp_path / "in" / name, "--to", to).out
        for name, stem in names.items()
    }


def test_the_members_of_an_archive_stay_inside_the_folder(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("../a.txt", "Go.")
        archive.writestr("/b/c.txt.gz", gzip.compress(b"Go."))
    cli("parse", tmp_path / "in.zip", "-o", f"{tmp_path}/out/")
    assert set(files_in(tmp_path)) == {"in.zip", "out/a.mrg", "out/b/c.mrg"}


def test_a_failed_run_writes_no_file_of_a_folder(cli, save, tmp_path):
    save("Go.", "in/a.txt")
    save(b"A caf\xe9.", "in/b.txt")
    cli("parse", tmp_path / "in", "-o", f"{tmp_path}/out/", "--encoding", "utf-8", fails=True)
    assert not files_in(tmp_path / "out")
    save("Mine.", "in/a.mrg")
    assert "read as input" in cli("parse", tmp_path / "in", "-o", tmp_path / "in", fails=True).err
    assert (tmp_path / "in/a.mrg").read_text() == "Mine."


def test_an_overlong_sentence_gets_trees_with_tags(cli, save):
    path = save("Owls hoot.\n\n" + "owls and " * 150 + "cats.\nWe left " + "!" * 1200)
    result = cli("parse", path)
    assert "".join(sentences(result.out)).replace(" ", "") == "".join(path.read_text().split())
    assert sentences(result.out)[0] == "Owls hoot ."
    assert "(XX " not in result.out
    assert not result.err


def test_undecodable_bytes_cost_only_their_sentence(cli, save):
    path = save(b"Owls hoot. We saw\nthe caf\xe9. Cats nap.")
    assert f"{path}:2: bytes" in cli("parse", path, "--encoding", "utf-8", fails=True).err
    result = cli("parse", path, "--encoding", "utf-8", "--skip-bad")
    assert sentences(result.out) == ["Owls hoot .", "", "Cats nap ."]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CAT, [], "looks like brackets"),
        (dependencies(ENGLISH), [], "parse --by-line -"),
        ('{"text": "Owls hoot."}\n', [], "JSON Lines"),
        ("Owls\tNNS\nhoot\tVBP\n.\t.\n", [], "tagged columns"),
        ("Ada B-PER\nleft O\nearly O\n. O\n", [], "tagged columns"),
        (b"%PDF-1.7\n", [], "not plain text"),
        ("Owls hoot.", ["--model", "no/such"], "was not found"),
        ("Le chat dort.", ["--lang", "fr"], "--finder"),
        ("猫睡觉。", ["--lang", "zh"], "--model benepar_zh2. Cut the text into words"),
        ("Owls hoot.", ["--lang", "qq", "--finder", "collins"], "No tokenizer"),
    ],
    ids=["trees", "conllu", "json", "tags", "iob", "pdf", "model", "finder", "english", "lang"],
)
def test_what_cannot_be_parsed_is_refused(cli, save, tmp_path, content, options, message):
    result = cli("parse", save(content), "-o", tmp_path / "out.mrg", *options, fails=True)
    assert message in result.err
    assert not (tmp_path / "out.mrg").exists()


def test_a_text_may_open_with_a_bracket_or_be_empty(cli, save):
    assert sentences(cli("parse", save("(Not signed)\n")).out) == ["( Not signed )"]
    assert sentences(cli("parse", save("(Reuters (UK)) Owls hunt.")).out)[0].endswith("hunt .")
    assert "holds no text" in cli("parse", save(" \n")).err


def test_trees_for_other_tools(cli, save):
    out = cli("parse", save("- We left."), "--no-marks", "--bare").out
    assert out == "(ROOT (S (NFP -) (NP (PRP We)) (VP (VBD left)) (. .)))\n"


def test_standard_input_is_not_written_over(save):
    path = save("Owls hoot.")
    with path.open() as stream:
        command = [sys.executable, "-m", "spacy_headedness", "parse", "-", "-o", path]
        run = subprocess.run(command, stdin=stream, capture_output=True, text=True)
    assert ("is also read as input" in run.stderr, path.read_text()) == (True, "Owls hoot.")


def test_workers_keep_the_order(cli, save, monkeypatch):
    monkeypatch.setattr(parsing_text, "CHUNK_CHARS", 50)
    path = save(" ".join(f"We saw {number} owls." for number in range(60)))
    found = sentences(cli("parse", path, "--n-process", 2).out)
    assert found == [f"We saw {number} owls ." for number in range(60)]
