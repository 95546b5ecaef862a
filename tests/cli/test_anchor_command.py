import gzip
import json
import subprocess
import sys
import tracemalloc

import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from ..samples import CAT, FIGS, OWLS
from ..span_samples import characters, heads, lines, tokens


def test_trees_may_spell_and_split_the_text_otherwise(anchor):
    text = "Owls hoot.\n\n “Well-fed cats” — (U.S.) nap"
    tree = (
        "(S (NP-SBJ (`` ``) (JJ Well-fed) (NNS cats) ('' '')) (: --) (NP (-NONE- *))"
        " (PRN (-LRB- -LRB-) (NNP U.S.) (-RRB- -RRB-)) (VP (VBP nap)))"
    )
    words = [token.text for token in spacy.blank("en")(text)]
    spans = [characters(text, x) for x in ("“Well-fed cats”", "Well-fed", "(U.S.)", "\n\n")]
    row = {"text": text, "trees": OWLS + tree, "spans": spans}
    by_leaves, by_tokens = anchor(lines(row, row | {"tokens": words}))
    assert heads(by_leaves) == ["cats", "Well-fed", "U.S.", None]
    assert heads(by_tokens) == ["cats", "fed", "U.S.", None]
    assert [x["spans"][0]["head"]["token"] for x in (by_leaves, by_tokens)] == [5, 8]


PIECES = [
    "Dr. Lee's old  owl left the barn.",
    "It ate figs and\nplums.",
    "Notes\n\n",
    "The shell holds white meat.[19]",
    "RT @mint: We want tea",
    "See [the map](https://example.org/a/b) or **this**!",
    "Is it open?We need bread.",
    "The sun ☀️ rose (at the cafe\u0301).",
    "a\\/b -LRB- \u200b",
    "the big dog chased the small cat " * 16,
]


@pytest.fixture(scope="module")
def pipes():
    nlp = spacy.blank("en")
    nlp.add_pipe("constituency_parser")
    nlp.add_pipe("constituent_heads")
    return nlp


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4), st.integers(0, 200), st.booleans()
)
def test_the_command_agrees_with_the_pipes(anchor, pipes, pieces, place, has_boundary):
    doc = pipes.make_doc(" ".join(pieces))
    if has_boundary:
        doc[place % len(doc)].is_sent_start = True
    starts = range(0, len(doc), 1 + len(doc) // 30)
    doc.spans["sc"] = spans = [doc[x : x + size] for x in starts for size in (1, 2, 3, 5, 20)]
    row = {"text": doc.text, "spans": [tokens(span.start, span.end - 1) for span in spans]}
    content = DocBin(docs=[doc]).to_bytes() if has_boundary else lines(row)
    found = [span["head"] and span["head"]["token"] for span in anchor(content)[0]["spans"]]
    expected = [span._.head_token for span in pipes(doc).spans["sc"]]
    assert found == [None if token is None else token.i for token in expected]


def test_a_long_address_does_not_shift_the_tokens(anchor, pipes):
    text = f"See (https://example.org/{'a' * 340}), then feed the old cat."
    doc = pipes.make_doc(text)
    [row] = anchor(lines({"text": text, "spans": [tokens(len(doc) - 4, len(doc) - 2)]}))
    assert (heads(row), row["spans"][0]["head"]["token"]) == (["cat"], len(doc) - 2)


@pytest.mark.parametrize("field", ["text", "tokens"])
def test_text_without_stops_gets_its_heads(anchor, field):
    text = "the big dog chased the small cat " * 90
    row = {field: text if field == "text" else text.split(), "spans": [tokens(350, 352)]}
    assert heads(anchor(lines(row))[0]) == ["dog"]


def test_rows_are_not_written_under_a_docbins_name(cli, save, tmp_path):
    path = save(lines({"trees": CAT, "spans": [tokens(0, 1)]}))
    assert "another ending" in cli("anchor", path, "-o", tmp_path / "docs.spacy", fails=True).err


def test_workers_keep_the_order_and_trees_need_no_spacy(save):
    rows = [{"id": i, "trees": [CAT, FIGS][i % 2], "spans": [tokens(0, 1)]} for i in range(7000)]
    path = save(gzip.compress(lines(*rows).encode("utf-16")), "rows.jsonl.gz")
    command = [sys.executable, "-X", "importtime", "-m", "spacy_headedness", "anchor", path]
    run = subprocess.run([*command, "--n-process", "2"], capture_output=True, text=True, check=True)
    found = [(row["id"], *heads(row)) for row in map(json.loads, run.stdout.splitlines())]
    assert found == [(i, ["cat", "like"][i % 2]) for i in range(7000)]
    assert "spacy.language" not in run.stderr


def test_bad_rows_and_bad_spans_are_counted_apart(cli, save):
    good = {"trees": CAT, "spans": [tokens(0, 1), tokens(0, 9)]}
    err = cli("anchor", save(lines(good, {"spans": [tokens(0, 1)] * 3})), "--skip-bad").err
    assert err.endswith("Skipped 1 bad span(s).\nSkipped 1 bad row(s).\n")


def test_long_spans_take_little_memory(anchor):
    spans = [tokens(start, 7 * 300 - 1) for start in range(500)]
    anchor(lines({"trees": CAT, "spans": [tokens(0, 1)]}))  # Loads the finder.
    tracemalloc.start()
    [row] = anchor(lines({"trees": [CAT] * 300, "spans": spans}))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert set(heads(row)) == {"sat"}
    assert peak < 40 << 20  # All at once, the million words would take over 100 MB.


def test_spans_past_the_limit_are_refused(cli, save):
    row = {"tokens": ["a" * 100_000], "trees": f"(NN {'a' * 100_000})"}
    path = save(lines(row | {"spans": [tokens(0, 0)] * 5001}))
    assert ":1: the spans together cover over 500,000,000" in cli("anchor", path, fails=True).err


@pytest.mark.parametrize(
    ("text", "span", "head"),
    [
        ("Owls hunt field mice.[19] They nap.", "field mice", "mice"),
        ("Read [the old map](https://example.org/a) first.", "the old map", "map"),
        ("We saw <b>barn owls</b> there.", "barn owls", "owls"),
        ("We saw barn owls。[3] They nap.", "barn owls", "owls"),
        ("We saw <i>owls</i> there.", "owls", "owls"),
        ("Who rang?The bell went quiet.", "The bell", "bell"),
        ("They sold the barn;the owls left.", "the barn", "barn"),
        ("We met at the old cafe\u0301.", "the old cafe\u0301", "cafe\u0301"),
        ("It came from Acme Inc. in May.", "Inc", "Inc"),
        ("The U.S.-based firm grew.", "U.S.", "U.S."),
        ("We take zinc+iron daily.", "iron", "iron"),
    ],
)
@pytest.mark.parametrize("counts_tokens", [False, True])
def test_a_span_may_end_where_a_word_meets_punctuation(anchor, text, span, head, counts_tokens):
    spans = [characters(text, span), *[tokens(0, 0)] * counts_tokens]
    [row] = anchor(lines({"text": text, "spans": spans}))
    found = row["spans"][0]["head"]
    assert found["text"] == text[found["start"] : found["end"]] == head
    if counts_tokens:
        assert head in spacy.blank("en")(text)[found["token"]].text


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("Owls hunt field mice.[19]", "field mic"),
        ("Owls hunt field mice.[19]", "field mice.[1"),
        ("Read [the map](https://example.org/a) first.", "the map](https://exam"),
        ("We saw <strong>owls</strong> there.", "tron"),
        ("We write C++[3] there.", "C"),
        ("It weighs 3.5 kilos.", "3"),
        ("We met O'Neill there.", "Neill"),
        ("We met at the cafe\u0301.", "the cafe"),
    ],
)
def test_a_span_may_not_cut_a_word(anchor, text, span):
    row = {"text": text, "spans": [characters(text, span)]}
    assert heads(anchor(lines(row), "--skip-bad")[0]) == [None]
