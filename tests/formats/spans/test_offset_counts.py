"""Offsets that a browser counted in UTF-16 are never read as characters, nor the reverse."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_headedness.formats.spans.json_rows import read_json_rows
from spacy_headedness.formats.spans.passage import Offsets

from ...span_samples import heads, lines

# Four emoji shift "Ida" onto "fed", so each count gives a whole word.
DOUBTFUL = "Yay 🦉🦉🦉🦉 Ida fed Max"
CLEAR = "🦉 Barn owls hoot"


def row(text, phrase, count, /, **more):
    start = text.index(phrase)
    edges = [start, start + len(phrase)]
    if count == "utf-16":
        edges = [len(text[:edge].encode("utf-16-le")) // 2 for edge in edges]
    return {"text": text, "spans": [dict(zip(("start", "end"), edges, strict=True), **more)]}


@pytest.mark.parametrize(("count", "word"), [("utf-16", "Ida"), ("characters", "fed")])
class TestDoubtfulSpan:
    def test_it_is_refused_until_the_option_decides(self, cli, save, anchor, count, word):
        content = lines({"text": "No emoji", "spans": [[3, 8]]}, row(DOUBTFUL, word, count))
        error = cli("anchor", save(content), fails=True).err
        assert ":2: span 1 is 'fed' if its offsets count characters, and 'Ida' if" in error
        assert "--offsets utf-16" in error
        assert list(map(heads, anchor(content, "--skip-bad"))) == [["emoji"], [None]]
        [span] = anchor(content, "--offsets", count)[1]["spans"]
        assert [span["head"][x] for x in ("text", "start", "end")] == [word, 13, 16]

    def test_its_own_text_decides(self, anchor, count, word):
        assert heads(anchor(lines(row(DOUBTFUL, word, count, text=word)))[0]) == [word]

    @pytest.mark.parametrize("order", [1, -1])
    def test_any_other_row_of_the_file_decides(self, anchor, count, word, order):
        rows = [row(DOUBTFUL, word, count), {"text": "No spans"}, row(CLEAR, "owls", count)]
        found = anchor(lines(*rows[::order]))[::order]
        assert (heads(found[0]), found[1], heads(found[2])) == ([word], rows[1], ["owls"])


def test_rows_that_disagree_decide_nothing(cli, save):
    rows = [row(CLEAR, "owls", count) for count in ("utf-16", "characters")]
    assert "UTF-16" in cli("anchor", save(lines(*rows)), fails=True).err


def test_a_span_that_fits_neither_count_follows_its_file(anchor):
    rows = row("🦉 We cannot go", "can", "utf-16"), row(CLEAR, "owls", "utf-16")
    assert list(map(heads, anchor(lines(*rows)))) == [["can"], ["owls"]]


def test_a_word_may_end_before_its_clitic(anchor):
    assert heads(anchor(lines(row("🦉 Then we'll go", "we", "utf-16")))[0]) == ["we"]


def test_text_without_spaces_shows_nothing(cli, save):
    content = lines(row("🦉小猫喜欢睡觉", "小猫", "utf-16"))
    assert "UTF-16" in cli("anchor", save(content), fails=True).err


def test_rows_with_placed_tokens_count_characters(anchor):
    tokens = [{"start": x, "end": y} for x, y in [(0, 3), (4, 8), (9, 12), (13, 16), (17, 20)]]
    assert heads(anchor(lines(row(DOUBTFUL, "fed", "characters") | {"tokens": tokens}))[0]) == [
        "fed"
    ]


def test_half_an_emoji_is_a_bad_span(cli, save):
    path = save(lines({"text": CLEAR, "spans": [[1, 7]]}))
    assert "cuts a character" in cli("anchor", path, "--offsets", "utf-16", fails=True).err


@given(
    st.lists(st.sampled_from(["🦉", "🦉🦉", "👩‍🚀", "é", "a", "owl", "𝒳y", "hoots,"]), min_size=1),
    st.sampled_from(list(Offsets)),
    st.data(),
)
def test_a_span_of_whole_words_is_read_rightly_or_refused(words, count, data):
    first = data.draw(st.integers(0, len(words) - 1))
    phrase = " ".join(words[first : data.draw(st.integers(first + 1, len(words)))])
    text, before = " ".join(words), " ".join([*words[:first], ""])
    size = len if count is Offsets.CHARACTERS else lambda x: len(x.encode("utf-16-le")) // 2
    content = json.dumps({"text": text, "spans": [[size(before), size(before + phrase)]]})
    [passage] = read_json_rows([(1, content)], "")
    if not passage.faults:
        passage.set_words(words)
        assert passage.place_spans()[0][1] == [(len(before), len(before + phrase))]
