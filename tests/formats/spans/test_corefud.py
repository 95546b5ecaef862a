import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from udapi.block.corefud.movehead import MoveHead
from udapi.core.document import Document

from ...fuzzing import READERS
from ...samples import CAT
from ...span_samples import heads, lines, tokens

# In each word's row: number, form, UPOS, governor, enhanced arcs and MISC.
TEMPLATE = """# newdoc id = barn
# global.Entity = eid-etype-head-other
#sent_id=barn-1
# text = Ada's old owl arrived that hunts mice.
1-2 Ada's _ _ _ _
1 Ada PROPN 4 _ Z=1|Entity=(e1[1/2]-animal-{4}-note:a%2Db(e2-person-{1})|A=2
2 's PART 1 _ _
3 old ADJ 4 _ _
4 owl NOUN 5 _ Entity=e1[1/2])
5 arrived VERB 0 _ NamedEntity=(x
6 that PRON 7 _ Entity=(e1[2/2]-animal-{4}-note:a%2Db
7 hunts VERB 4 _ _
8 mice NOUN 7 _ Entity=(e3-animal-{1})e1[2/2])|SpaceAfter=No
9 . PUNCT 5 _ _

# sent_id = barn-2
# text = Ate the two.
0.1 it PRON _ 1:nsubj Entity=(e1-animal-{1})
1 Ate VERB 0 0:root _
2 the DET 3 3.1:det Entity=(e4-animal-{3}
3 two NUM 1 3.1:nummod SpaceAfter=No
3.1 mice NOUN _ 1:obj Entity=e4)
4 . PUNCT 1 1:punct _

"""


def corefud(head=None):
    """The sample with its right heads, or with this in their place."""

    def widen(row):
        number, form, upos, governor, arcs, misc = row[0].split()
        return "\t".join([number, form, "_", upos, "_", "_", governor, "_", arcs, misc])

    text = re.sub(r"(?m)^\d.*", widen, TEMPLATE)
    return re.sub(r"\{(\d)\}", r"\1" if head is None else head, text)


def without_arcs(text, governor="_"):
    return re.sub(r"(?m)^(\d+\t(?:[^\t]*\t){5})\d+\t_\t[^\t]*", rf"\g<1>{governor}\t_\t_", text)


@pytest.fixture
def rewrite(cli, save, tmp_path):
    def run(content, *options):
        cli("anchor", save(content), "--to", "conllu", "-o", tmp_path / "out", *options)
        return (tmp_path / "out").read_bytes().decode()

    return run


def test_mentions_are_listed_by_sentence(anchor):
    first, second = anchor(corefud("1"))
    assert (first["document"], first["sent_id"], second["sentence"]) == ("barn", "barn-1", 1)
    assert first["text"] == "Ada's old owl arrived that hunts mice."
    assert (heads(first), heads(second)) == (["owl", "Ada", "mice"], ["it", "mice"])
    assert first["spans"][0] == {
        "kind": "mention",
        "cluster": "e1",
        "label": "animal",
        "nodes": list("1234678"),
        "token_start": 0,
        "token_end": 7,
        "token_ranges": [[0, 3], [5, 7]],
        "given_head": 1,
        "attributes": {"other": "note:a%2Db"},
        "head": {"text": "owl", "token": 3, "start": 10, "end": 13, "confidence": None},
    }
    empty = [(span["head"]["token"], span["head"]["node"]) for span in second["spans"]]
    assert empty == [(None, "0.1"), (None, "3.1")]


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.rstrip(),
        lambda text: "\n" + text.replace("\n\n", "\n \n\n").replace(")\n", ") \n") + "# The end",
    ],
    ids=["clean", "windows", "mac", "unended", "padded"],
)
@pytest.mark.parametrize("head", ["1", ""])
def test_only_the_heads_change(rewrite, as_saved, head):
    assert rewrite(as_saved(corefud(head))) == as_saved(corefud())


def test_udapi_reads_the_heads(cli, save, tmp_path):
    cli("anchor", save(corefud("1")), "-o", tmp_path / "out.conllu")
    mentions = Document(str(tmp_path / "out.conllu")).coref_mentions
    expected = [("e1", "owl"), ("e2", "Ada"), ("e3", "mice"), ("e1", "it"), ("e4", "mice")]
    assert [(mention.entity.eid, mention.head.form) for mention in mentions] == expected


def test_a_missing_head_field_is_added(rewrite):
    text = corefud("X").replace("-X", "").replace("-head", "").replace("(e3-animal", "(e3")
    assert rewrite(text) == corefud().replace("(e3-animal", "(e3-")


@pytest.mark.parametrize(
    ("change", "options", "expected"),
    [
        (lambda text: text, [], "old"),
        (lambda text: text, ["--model", "en_mini"], "owl"),
        (without_arcs, [], "owl"),
        (lambda text: without_arcs(text, "0"), [], "owl"),
    ],
    ids=["own", "model", "blank", "flat"],
)
def test_the_files_dependencies_decide_unless_a_model_is_named(anchor, change, options, expected):
    odd = corefud().replace("ADJ\t_\t_\t4", "ADJ\t_\t_\t5")
    first, second = anchor(change(odd.replace("NOUN\t_\t_\t5", "NOUN\t_\t_\t3")), *options)
    assert heads(first) == [expected, "Ada", "mice"]
    assert heads(second)[0] == "it"


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("# global.Entity", "# Entity", 6, "no '# global.Entity' line"),
        ("Entity=e1[1/2])", "_", 11, "the part (e1[2/2] follows no earlier part"),
        ("e1[2/2])|", "|", 11, "the mention (e1 is not closed"),
        ("[2/2]", "", 6, "the mention (e1 lacks a part"),
        ("NamedEntity=(x", "Entity=e9)", 10, "'e9)' opens no mention"),
        ("NamedEntity=(x", "Entity=e9", 10, "'e9' opens no mention"),
        ("VERB\t_\t_\t0\t_\t_", "VERB\t_\t_\t4\t_\t_", 9, "word 4 lies on a cycle"),
        ("ADJ\t_\t_\t4", "ADJ\t_\t_\t_", 8, "the governor '_' is not"),
        ("old\t_\t", "old\t", 8, "this is no row of CoNLL-U"),
        ("3\told", "4\told", 8, "expected word 3"),
    ],
)
def test_a_bad_sentence_is_named_or_stays_as_it_is(cli, save, rewrite, old, new, line, message):
    text = corefud("1").replace(old, new)
    assert f":{line}: {message}" in cli("anchor", save(text), fails=True).err
    if "global" not in old:
        good = corefud().split("\n\n", 1)[1]
        assert rewrite(text, "--skip-bad") == text.split("\n\n")[0] + "\n\n" + good


@given(
    st.lists(
        st.tuples(
            st.integers(0, len(corefud())),
            st.integers(0, 3),
            st.sampled_from(["", *"()|-\t\n 01_#", "[1/2]", "e1", ".1", "Entity=", "\udcff"]),
        ),
        max_size=3,
    )
)
def test_a_damaged_file_gives_faults_and_a_second_run_changes_nothing(edits):
    text = corefud("1")
    for place, size, new in edits:
        text = text[:place] + new + text[place + size :]
    READERS["anchor-corefud"](text.encode(errors="surrogateescape"))


def sentence(*rows):
    text = "# global.Entity = eid-etype-head-other\n"
    for row in rows:
        number, form, upos, governor, arcs, misc = row.split()
        text += "\t".join([number, form, "_", upos, "_", "_", governor, "_", arcs, misc]) + "\n"
    return text


@pytest.mark.parametrize(
    ("upos", "relation", "head"),
    [("VERB", "dep", "aunt"), ("_", "nsubj", "aunt"), ("NOUN", "nmod", "gap")],
)
def test_an_elided_verb_heads_no_words(anchor, upos, relation, head):
    [row] = anchor(
        sentence(
            "1 Go VERB 0 0:root _",
            "2 my PRON 3 3:nmod:poss Entity=(e1-person-1",
            f"3 aunt NOUN 1 3.1:{relation} _",
            f"3.1 gap {upos} _ 1:conj _",
            "4 Flo PROPN 3 3:appos Entity=e1)",
        )
    )
    assert heads(row) == [head]


@pytest.mark.parametrize(("misc", "text"), [("SpaceAfter=No", "a el!"), ("_", "a el !")])
def test_the_space_after_a_fused_token_is_kept(anchor, misc, text):
    rows = f"1-2 al _ _ _ {misc}", "1 a ADP 2 _ _", "2 el PRON 0 _ Entity=(e1)", "3 ! PUNCT 2 _ _"
    assert anchor(sentence(*rows))[0]["text"] == text


def test_files_are_joined_with_a_blank_line(cli, save):
    paths = [save("\ufeff" + corefud("1").rstrip(), name) for name in "ab"]
    assert cli("anchor", *paths, "--to", "conllu").out == "\ufeff" + (corefud() * 2).rstrip()


def test_other_formats_are_not_written_as_conllu(cli, save):
    path = save(lines({"trees": CAT, "spans": [tokens(0, 1)]}))
    assert "is not CorefUD" in cli("anchor", path, "--to", "conllu", fails=True).err


def test_gum_gets_the_heads_that_udapi_finds(cli, shared, tmp_path):
    path = shared / "corpora/gum/dep/GUM_bio_byron.conllu"
    cli("anchor", path, "-o", tmp_path / "out.conllu")
    written = (tmp_path / "out.conllu").read_text("utf-8")
    restored = re.sub(r"(\(\d+-\w+)-\d+(?=-(?:new|giv|acc))", r"\1", written)
    assert restored.replace("etype-head", "etype") == path.read_text("utf-8")
    mentions = Document(str(tmp_path / "out.conllu")).coref_mentions
    found = [(x.head, *MoveHead().find_head(x)) for x in mentions]
    assert all(ours is theirs for ours, theirs, _ in found)
    listed = [json.loads(row)["spans"] for row in cli("anchor", path).out.splitlines()]
    assert sum(map(len, listed)) == len(mentions) > 200
