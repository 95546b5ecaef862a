import json

import pytest

from ...span_samples import TEXT, heads, lines

CAT = {"start": 0, "end": 7, "text": "The cat", "labels": ["PET"]}
MAT = {"start": 15, "end": 22, "text": "the mat", "labels": ["PLACE"]}
DATES = {"created_at": "2025-03-01T10:00:00.000000Z", "updated_at": "2025-03-01T10:00:00.000000Z"}


def result(region, value, control="ner"):
    return {"id": region, "from_name": control, "to_name": "doc", "value": value}


def task(**data):
    results = [
        result("a", CAT),
        result("a", {"start": 0, "end": 7, "choices": ["tame"]}, "mood"),
        {"from_id": "a", "to_id": "b", "type": "relation"},
        result("c", {"choices": ["calm"]}, "tone"),
    ]
    annotations = [{"id": 8, "result": results}, {"id": 9, "result": [], "was_cancelled": True}]
    predictions = [{"result": [result("a", MAT)]}]
    return {"id": 1, "annotations": annotations, "predictions": predictions, "data": data, **DATES}


@pytest.mark.parametrize(
    "row",
    [
        task(text=TEXT),
        task(title="The cat", body=TEXT, stars=3),
        task(text="A summary.", body=TEXT),
        {"text": TEXT, "id": 1, "ner": [CAT, MAT], "tone": "calm", **DATES},
        {"review": TEXT, "pets": [CAT], "places": [MAT], "tone": "calm", **DATES},
        {"review": TEXT, "spans": [CAT, MAT]},
        {"text": "A summary of what it did.", "body": TEXT, "ner": [CAT, MAT]},
    ],
    ids=["full", "any name", "other text", "short", "any names", "named spans", "short other"],
)
def test_an_export_is_read_and_stays_as_it_was(anchor, row):
    [found] = anchor(json.dumps([row]))
    assert heads(found) == ["cat", "mat"]
    assert [span["labels"] for span in found["spans"]] == [["PET"], ["PLACE"]]
    assert anchor(lines(found)) == [found]
    assert found == row | {"spans": found["spans"]}


def test_a_span_names_where_it_came_from(anchor):
    spans = anchor(json.dumps([task(text=TEXT)]))[0]["spans"]
    assert [(x["group"], x["annotation"], x["id"], x["from_name"]) for x in spans] == [
        ("annotations", 0, "a", "ner"),
        ("predictions", 0, "a", "ner"),
    ]


def test_two_texts_that_fit_are_not_guessed_between(cli, save):
    path = save(json.dumps([task(draft=TEXT, final=f"{TEXT} It purred.")]))
    assert "which of 'draft', 'final' is their text" in cli("anchor", path, fails=True).err


def test_a_line_break_within_a_span_gets_no_warning(cli, save):
    row = {"body": "The\ncat sat.", "ner": [CAT | {"text": "The\\ncat"}]}
    result = cli("anchor", save(json.dumps([row])))
    assert (heads(json.loads(result.out)), result.err) == (["cat"], "")
