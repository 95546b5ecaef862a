import json
from unittest.mock import ANY

import pytest

from ...samples import CAT, FIGS, OWLS
from ...span_samples import TEXT, WORDS, characters, heads, lines, tokens


@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT, "trees": CAT},
        {"text": TEXT, "trees": [CAT], "tokens": WORDS},
        {"text": TEXT, "tokens": [{"text": word} for word in WORDS]},
        {"text": TEXT},
        {"tokens": WORDS},
        {"tokens": [WORDS]},
        {"trees": CAT},
    ],
    ids=lambda row: "+".join(row),
)
def test_every_form_of_row_gives_the_same_heads(anchor, row):
    spans = [characters(TEXT, "on the mat"), tokens(3, 5), tokens(3, 5) | {"start": 12, "end": 22}]
    [found] = anchor(lines(row | {"spans": spans}))
    head = {"text": "mat", "token": 5, "start": 19, "end": 22, "confidence": ANY, "lemma": "mat"}
    assert found == row | {"spans": [span | {"head": head} for span in spans]}


def test_nothing_is_lost_or_reordered(anchor):
    spans = [tokens(2, 4) | {"label": "é", "n": 10**30}, tokens(2, 2), tokens(2, 4), tokens(0, 0)]
    rows = [
        {"z": [1.5, None], "trees": FIGS, "spans": spans, "a": "\u2028 \ud83d"},
        {"text": "No spans here"},
        {"trees": OWLS, "spans": []},
    ]
    found = anchor(lines(*rows))
    assert heads(found[0]) == ["figs", "figs", "figs", "We"]
    for span in found[0]["spans"]:
        del span["head"]
    assert json.dumps(found) == json.dumps(rows)


def test_a_head_of_the_users_own_stays_and_ours_is_replaced(anchor):
    once = anchor(lines({"trees": CAT, "spans": [tokens(0, 1) | {"head": 0}]}))
    assert (heads(once[0]), once[0]["spans"][0]["given_head"]) == (["cat"], 0)
    assert anchor(lines(*once)) == once


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({}, "no 'text', 'tokens' or 'trees'"),
        ({"text": 3}, "must be a string"),
        ({"tokens": "a b"}, "must be a list"),
        ({"tokens": ["a", 1]}, "must be a string"),
        ({"text": "a b", "tokens": ["a", "c"]}, "the tokens have 'c' where the text has 'b'"),
        ({"text": "Owls hoot. Yes", "trees": OWLS}, "the trees end where the text has 'Yes'"),
        ({"trees": OWLS[:-1]}, "never closed"),
        ({"trees": [OWLS, "(S (NP) ())"]}, "in 'trees'"),
        ({"trees": "(S (-NONE- *))"}, "in 'trees'"),
        ({"trees": "(" * 600_000}, "in 'trees'"),
        ({"trees": "Owls"}, "no tree"),
        ({"sentences": [WORDS], "subtoken_map": [0]}, "'subtoken_map' needs"),
    ],
)
def test_a_bad_row_changes_no_other(cli, save, row, message):
    good = {"trees": CAT, "spans": [tokens(3, 5)]}
    path = save(lines(good, row | {"spans": [tokens(0, 0)]}, good), "rows.jsonl")
    result = cli("anchor", path, "--skip-bad")
    assert result.err.startswith(f"Skipped {path}:2: ")
    assert message in result.err
    assert [heads(json.loads(x)) for x in result.out.splitlines()] == [["mat"], [None], ["mat"]]


@pytest.mark.parametrize(
    "fields",
    [
        {"spans": [[0, 7, "PET"], [15, 22, "PLACE"]]},
        {"label": [[0, 7, "PET"], [15, 22, "PLACE"]], "Comments": []},
        {"labels": [["0", "7", "PET"], [15.0, 22.0, "PLACE", "Q1"]]},
        {"spans": [], "label": ["a class"], "entities": [[0, 7, "PET"], [15, 23, "PLACE"]]},
        {
            "entities": [
                {"id": 4, "label": "PET", "start_offset": 0, "end_offset": 7},
                {"id": 5, "label": "PLACE", "start_offset": "15", "end_offset": "22"},
            ],
            "relations": [{"from_id": 4, "to_id": 5}],
        },
        {
            "ents": [{"start": 0, "end": 7, "label": "PET"}],
            "spans": {"sc": [{"start": 15, "end": 22, "label": "PLACE"}], "empty": []},
        },
    ],
    ids=["lists", "doccano", "strings", "classes", "relations", "to_json"],
)
def test_the_spans_of_other_tools_are_listed_and_stay_as_they_were(anchor, fields):
    row = {"text": TEXT, "trees": CAT} | fields
    [found] = anchor(lines(row))
    assert heads(found) == ["cat", "mat"]
    assert [span["label"] for span in found["spans"]] == ["PET", "PLACE"]
    assert anchor(lines(found)) == [found]
    if given := row.pop("spans", None):
        row["given_spans"] = given
    assert found == row | {"spans": found["spans"]}


@pytest.mark.parametrize(
    "row",
    [
        {"data": "Two owls ate.", "label": [[0, 8, "BIRD"]]},
        ["Two owls ate.", {"entities": [[0, 8, "BIRD"]]}],
        {"text": "Two owls ate.", "clusters": [[[0, 8]]]},
    ],
    ids=["doccano", "spacy-2", "fastcoref"],
)
def test_characters_count_in_the_text_under_any_name(anchor, row):
    [found] = anchor(lines(row))
    assert found["spans"][0]["head"] == {
        "text": "owls",
        "token": 1,
        "start": 4,
        "end": 8,
        "confidence": ANY,
        "lemma": "owl",
    }


def test_clusters_count_tokens_over_the_whole_document(anchor):
    sentences = [WORDS, ["It", "likes", "the", "old", "mat", "."]]
    row = {"doc_key": "a", "sentences": sentences, "clusters": [[[0, 1], [7, 7]], [[9, 11]]]}
    [found] = anchor(lines(row))
    mentions = [(x["cluster"], x["head"]["text"], x["head"]["token"]) for x in found.pop("spans")]
    assert (mentions, found) == ([(0, "cat", 1), (0, "It", 7), (1, "mat", 11)], row)


def test_the_subwords_of_bert_are_joined(anchor):
    row = {
        "sentences": [
            ["[CLS]", "The", "wom", "##bat", "slept", ".", "[SEP]"],
            ["[CLS]", "I", "fed", "the", "mar", "##mot", ".", "[SEP]"],
        ],
        "subtoken_map": [0, 0, 1, 1, 2, 3, 3, 3, 4, 5, 6, 7, 7, 8, 8],
        "sentence_map": [0] * 7 + [1] * 8,
        "clusters": [[[1, 3]], [[10, 12]]],
    }
    [found] = anchor(lines(row))
    assert heads(found) == ["wombat", "marmot"]
    assert [span["head"]["token"] for span in found["spans"]] == [1, 7]


@pytest.mark.parametrize("indent", [None, 2])
def test_one_array_of_rows_is_as_good_as_lines(anchor, indent):
    rows = [{"trees": CAT, "spans": [tokens(0, 1)]}, [TEXT, {"trees": CAT, "ents": [[15, 22]]}]]
    assert anchor(json.dumps(rows, indent=indent)) == anchor(lines(*rows))


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("indent", [0, 2, "\t"])
@pytest.mark.parametrize("padding", [0, 70_000])
def test_a_row_may_run_over_several_lines(anchor, count, indent, padding):
    rows = [{"note": "x" * padding, "trees": CAT, "spans": [tokens(0, 1)]}] * count
    assert anchor("\n".join(json.dumps(x, indent=indent) for x in rows)) == anchor(lines(*rows))


def test_a_broken_first_line_swallows_no_other(anchor):
    row = {"trees": CAT, "spans": [tokens(0, 1)]}
    assert anchor('{"text": \n' + lines(row, row), "--skip-bad") == anchor(lines(row, row))


def test_numbers_keep_their_spelling(cli, save):
    numbers = '"n": [1e400, 0.1234567890123456789012, 1.50, -0.0, 1E5, 2.5], "s": "1e400"'
    path = save(f'{{{numbers}, "trees": "{CAT}", "spans": [{{"start": 0.00, "end": 3}}]}}')
    out = cli("anchor", path).out
    assert out.startswith(f"{{{numbers}, ")
    assert '{"start": 0.00, "end": 3, "head": {"text": "The"' in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": ', "not JSON"),
        ('{"spans": ' + "[" * 100_000, "not JSON"),
        ('{"a": ' + "[" * 300 + "]" * 300 + "}", "the row is nested over 200"),
        ('{"a": 1, "b": 2, "a": 3}', "an object has the field 'a' twice"),
        ('{"sentences": [["a"]], "clusters": [[[0, 0, 1]]]}', "cluster 0 of 'clusters' is not"),
    ],
    ids=["cut", "unclosed", "deep", "twice", "triples"],
)
def test_a_line_that_cannot_be_read_whole_is_refused(cli, save, line, message):
    assert f":2: {message}" in cli("anchor", save(f'{{"text": "a"}}\n{line}\n'), fails=True).err


@pytest.mark.parametrize("spans", ['"spans": [[0, 2, "X"]]', '"ents": [{"start": 0, "end": 2}]'])
def test_offsets_that_may_count_tokens_are_not_read_as_characters(cli, save, spans):
    path = save(f'{{"tokens": ["a", "cat"], {spans}}}')
    assert "may count characters or tokens" in cli("anchor", path, fails=True).err


def test_a_span_beyond_the_last_token_is_bad(cli, save):
    path = save('{"text": "a cat", "tokens": [{"start": 0, "end": 1}], "spans": [[2, 5]]}')
    assert "span 1 holds none of the row's 'tokens'" in cli("anchor", path, fails=True).err


@pytest.mark.parametrize("finder", ["en_ud", "collins"])
def test_an_english_head_has_its_lemma(anchor, finder):
    row = {"trees": "(S (NP (NNS Mice)) (VP (VBD ate)))", "spans": [tokens(0, 0), tokens(0, 1)]}
    [found] = anchor(lines(row), "--finder", finder)
    assert [span["head"]["lemma"] for span in found["spans"]] == ["mouse", "eat"]
    [other] = anchor(lines(row), "--finder", finder, "--lang", "fr")
    assert "lemma" not in other["spans"][0]["head"]
