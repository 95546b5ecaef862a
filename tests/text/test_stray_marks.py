import re
import unicodedata

import pytest

from spacy_headedness import load_finder
from spacy_headedness.finders.finder import Analysis
from spacy_headedness.text.own_words import OwnWords
from spacy_headedness.text.sentences import Sentence
from spacy_headedness.text.tokenizing import tokenize
from spacy_headedness.trees.bare import make_bare
from spacy_headedness.trees.brackets import read_brackets, write_brackets

from ..documents import text_pipeline
from ..validity import arcs_of, ud_errors
from .charts import chart_of

PLAIN = "We like old owls, Ada's above all."
MARKED = [
    PLAIN + "[19]",
    PLAIN + "[2][3]:\u200a14\u200a",
    PLAIN + "[citation needed]",
    PLAIN + "[7][dubious – discuss]\u200b",
    PLAIN + "¹²",
    PLAIN + "[^note]",
    "We like old owls,[a][4] Ada's[1,2] above all*.",
    'We like [old owls](https://example.org/a_(b)/c "Owls"), [Ada\'s][ada] above [[x|all]].',
    "We **like** _old_ ~~owls~~, `Ada`'s ***above all.***",
    '<p>We <b>like</b> old<br>owls, <a href="/x?y=1">Ada\'s</a> above&nbsp;all.<sup>3</sup></p>',
    '<!DOCTYPE html><body><style>p {top: 0}</style>We <x-y z="1">like</x-y> old<z/> owls, '
    "Ada&#39;s <button>above</button> all.</body>",
    "![A badge](b.svg) <!-- soon --> " + PLAIN,
    "RT @ada: @ben " + PLAIN + " #owls https://t.co/x7",
    "[00:01:02] Ada Lee: We like old [Music] owls, Ada's above all.",
    "12\n00:00:01,000 --> 00:00:03,000\nWe like old\n0:04\nowls, Ada's above all.",
    "00:01.000 --> 00:03.000 align:start line:0%\n{\\an8}<c.red>" + PLAIN + "</c>",
    "[10:32] <ada> \x1b[1;32m" + PLAIN + "\x1b[0m",
    "12/31/20, 9:15 PM - Ada Lee: " + PLAIN,
    "[10:42 AM] Zoë van Dam: " + PLAIN,
    "[2024-05-01 10:42:07] ada.lee: " + PLAIN,
    "10:42 pm Ada: " + PLAIN,
    "Ada Lee  10:42 AM\n" + PLAIN,
    "2024-05-01T10:42:07Z " + PLAIN,
    "0:42 " + PLAIN,
    "3.2 We like old owls [4], Ada's [5–7] above all.",
    "(10:42) " + PLAIN,
    ">> We like old\n> > owls, Ada's above all.",
    "* We like old owls,  *\n* Ada's above all.   *\n",
    "│ " + PLAIN + " │",
    "[10:42] Ada Lee (Night Ops): " + PLAIN,
    "NOTE cut. Short\n\nintro\n00:01.000 --> 00:03.000\n" + PLAIN,
    "\x1b[32m" + PLAIN + " \x1b[0m",
    "> [!NOTE]\n> \uf0b7 " + PLAIN,
    "> 2. We like old owls,\n> Ada's above all.",
    "- [x] " + PLAIN,
    "## " + PLAIN + " ##",
    "☀️ We like old🦉 owls 👩‍👩‍👧, Ada's 🇫🇷 above all. :) :tada:",
]
UNMARKED = [
    "The array x[0] holds 2*3 km² at 10:30.",
    "Run rm *.txt on snake_case_names, if a < b > c holds.",
    "He wrote ``it is [very] old'' in C# for #1 fans.",
    "Give <file> to Barnes&Noble; then go.",
    'She said that "[the owner] must pay."',
    "It ran from 10:15:00 to 11:45:00, and took 0:42 or 00:01:30 in all.",
    "10:30 AM suits us.",
    "The talk (10:30) is off.",
    "1.5 Litres of milk will do.",
    "10:30 Monday suits us.",
    "2.5 Million owls live here.",
    "[3] shows that x[0] is >5.",
    "J. Lee saw 1990. Then (he) left.",
]


def own_words(text):
    return OwnWords(Sentence.given(text, tokenize(text, "en")), "en")


@pytest.fixture(scope="module")
def nlp():
    return text_pipeline()


@pytest.mark.parametrize("text", MARKED)
def test_the_parser_reads_the_words_without_the_marks(text):
    assert own_words(text).words == own_words(PLAIN).words


@pytest.mark.parametrize("text", UNMARKED)
def test_what_only_looks_like_a_mark_is_read(text):
    assert own_words(text).words == [text[start:end] for start, end in tokenize(text, "en")]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Run `make -j 4 **all**` or ``a`b`` now", "Run Google or Google now"),
        ("Set ` x = 1 ` or `` a`b `` now", "Set Google or Google now"),
        ("Call <code>f(x[1])</code> and `stop`", "Call Google and stop"),
        ("@ada's notes are at www.example.org/a.", "Google 's notes are at Google ."),
        ("Send it #now to https://t.co/x7 #owls", "Send it now to Google"),
        ("The list is [1, 2] as in [3].", "The list is Google as in 3 ."),
        ('"[T]he rule appl[ies]," [s]he said', '" The rule applies , " she said'),
        ("It is [b]bold[/b] and x[s] too", None),
        ("Type `show w' or `show c' if you don`t know", None),
        ("She chose “plan B.”", "She chose “ plan B . ”"),
        ("J. Lee left", "J. Lee left"),
    ],
)
def test_what_the_parser_reads(text, read):
    tokens = [text[start:end] for start, end in tokenize(text, "en")]
    assert own_words(text).words == (read.split() if read else tokens)


@pytest.mark.parametrize(
    ("text", "tree", "read"),
    [
        ("@a just won", "(S (NP (NNP x)) (ADVP (RB x)) (VP (VBD x)))", None),
        ("@a we won", "(S (NP (NNP x)) (NP (PRP x)) (VP (VBD x)))", "we won"),
        ("@a is it up", "(SQ (NP (NNP x)) (VBZ x) (NP (PRP x)) (RB x))", "is it up"),
        ("@a @b won", "(S (NP (NNP x) (NNP x)) (VP (VBD x)))", "Google won"),
        ("@a and I won", "(S (NP (NNP x) (CC x) (PRP x)) (VP (VBD x)))", None),
        ("Today @a won", "(S (NP (NN x)) (NP (NNP x)) (VP (VBD x)))", None),
        ("Ask @a @b", "(VP (VB x) (NP (NNP x) (NNP x)))", "Ask Google"),
        ("Go @a @b @c", "(VP (VB x) (NP (NNP x) (NNP x) (NNP x)))", "Go"),
        ("Go to @a @b @c", "(VP (VB x) (IN x) (NNP x) (NNP x) (NNP x))", "Go to Google"),
        ("Wow @a so good", "(S (UH x) (NP (NNP x)) (RB x) (JJ x))", "Wow so good"),
        ("Tell me @a left", "(VP (VB x) (PRP x) (S (NNP x) (VBD x)))", None),
        ("See docs www.a.org now", "(VP (VB x) (NP (NNS x) (NNP x)) (RB x))", "See docs now"),
        ("a fine #day", "(NP (DT x) (JJ x) (NN x))", None),
        ("It is fine #day", "(S (PRP x) (VBZ x) (JJ x) (NN x))", "It is fine"),
        ("Owls #day #night ht…", "(NP (NNS x) (NN x) (NN x) (NN x) (: x))", "Owls ht …"),
        ("10:30 works", "(S (NP (CD x)) (VP (VBZ x)))", None),
        ("10:30 works", "(NP (CD x) (NNS x))", None),
        ("10:30 we won", "(S (NP (CD x)) (NP (PRP x)) (VP (VBD x)))", "we won"),
        ("@a who won left", "(S (NP (NNP x)) (SBAR (WP x) (VP (VBD x))) (VP (VBD x)))", None),
        ("@a if so go", "(S (NP (NNP x)) (SBAR (IN x) (RB x)) (VP (VB x)))", "if so go"),
        ("10:30 - 11:00 works", "(S (NP (CD x) (SYM x) (CD x)) (VP (VBZ x)))", None),
        ("Flip [3, 1]", "(VP (VB x) (NP (NNP x)))", None),
        ("[3, 1] works", "(S (NP (NNP x)) (VP (VBZ x)))", None),
        ("Work [3, 4] shows", "(S (NP (NN x) (NNP x)) (VP (VBZ x)))", "Work shows"),
        ("as shown [3, 4]", "(SBAR (IN x) (VP (VBN x) (NP (NNP x))))", "as shown"),
        ("@a", "(NP (NNP x))", None),
    ],
)
def test_the_tree_says_which_doubtful_marks_are_words(text, tree, read):
    fewer = own_words(text).without_needless_marks(chart_of(tree))
    assert (fewer and " ".join(fewer.words)) == read


@pytest.mark.parametrize(
    ("text", "tree", "phrases"),
    [
        ("Run `a b c`", "(VP (VB x) (NP (NN x)))", ["VP Run ` a b c `", "NP a b c"]),
        ("Run `a b`", "(VP (VB x) (NN x))", ["VP Run ` a b `", "NP a b"]),
        ("`a b` flag", "(NP (NN x) (NN x))", ["NP ` a b ` flag", "NML a b"]),
    ],
)
def test_code_of_several_words_is_one_phrase(text, tree, phrases):
    own = own_words(text)
    chart, tokens = own.over_tokens(chart_of(tree)), own.sentence.words
    assert [" ".join([x, *tokens[start:end]]) for start, end, x in chart.phrases] == phrases
    assert {tokens[i] for i in chart.strays} == {"`"}


def test_a_list_of_numbers_is_one_phrase_that_keeps_its_commas():
    chart = own_words("Flip [3, 1]").over_tokens(chart_of("(VP (VB x) (NP (NNP x)))"))
    assert chart.phrases == [(0, 6, "VP"), (2, 5, "NP")]
    assert (chart.tags[2:5], chart.strays) == (["CD", ",", "CD"], [1, 5])


def test_a_fence_has_no_phrases_whoever_cut_its_sentences(nlp):
    doc = nlp.make_doc("Go:\n```\nThe owl hunts. We saw it.\n```\nIt left.")
    doc[next(x.i for x in doc if x.text == "We")].is_sent_start = True
    _, *code, last = nlp(doc)._.headed_trees
    assert [[x.label for x in tree.subtrees() if x.word is None] for tree in code] == [["X"]] * 2
    assert last.words == ["It", "left", "."]


def test_an_entity_is_read_as_its_character():
    escaped = own_words("&quot;Tom &amp; Zo&euml;&quot; didn&#x27;t go &mdash; 1 &lt; 2.")
    plain = own_words('"Tom & Zoë" didn\'t go — 1 < 2.')
    assert (escaped.words, escaped.spaces) == (plain.words, plain.spaces)


def test_the_parser_reads_fused_words_apart():
    fused = own_words("We cannot, and don't.")
    assert fused.words == ["We", "can", "not", ",", "and", "do", "n't", "."]
    assert fused.spaces == [True, True, False, True, True, False, False, False]


def test_a_word_wrapped_at_its_hyphen_is_read_as_one():
    wrapped, whole = own_words("A well-\r\nknown owl"), own_words("A well-known owl")
    assert (wrapped.words, wrapped.spaces) == (whole.words, whole.spaces)


def test_marks_are_leaves_that_head_nothing_in_valid_trees(nlp):
    for doc in nlp.pipe(MARKED):
        tree = doc._.headed_trees[-1]
        marks = [x for x in tree.subtrees() if x.label.endswith("-META")]
        words = [word for x in doc._.headed_trees for word in x.words]
        assert "".join(words) == re.sub(r"[\s\u200d]", "", doc.text)
        assert marks or "¹" in doc.text or len(doc._.headed_trees) > 1
        assert not any(mark == mark.parent.head_child or mark.confidence for mark in marks)
        places = {mark.start for mark in marks}
        arcs = enumerate(tree.dependencies())
        assert places.isdisjoint(arc.governor for token, arc in arcs if token not in places)
        assert ud_errors(doc._.conllu) == []


@pytest.mark.parametrize(
    ("text", "arc"),
    [
        ("The cells died [3].", "dep(died, 3)"),
        ("The cells died [3].", "punct(3, [)"),
        ("The cells [3, 4] died.", "punct(4, ])"),
        ("The sun ☀️ rose.", "discourse(rose, \ufe0f)"),
        ("We left because 🙂 of the rain.", "obl(left, rain)"),
        ("We ran `f(x, y=2)` there.", "punct(ran, .)"),
    ],
)
def test_marks_hang_on_the_words_around_them(nlp, text, arc):
    conllu = nlp(text)._.conllu
    assert arc in arcs_of(conllu)
    assert ud_errors(conllu) == []


def test_a_decomposed_accent_changes_nothing(nlp):
    composed = "We met at the café."
    doc = nlp(unicodedata.normalize("NFD", composed))
    assert doc[-1].text == "cafe\u0301."
    assert [x.tag_ for x in doc] == [x.tag_ for x in nlp(composed)][:-1]
    assert list(doc._.dependencies) == list(nlp(composed)._.dependencies)[:-1]


def test_the_finder_reads_a_stop_that_is_glued_into_the_last_token():
    trees = "(S (NP (PRP We)) (VP (VBD left.¹))) (TOP (NP (DT An) (NN owl.†))) (NP (NN Tea))"
    bare = make_bare(read_brackets(trees))
    assert write_brackets(load_finder("en_ud").view_of(bare).forest) == [
        "(ROOT (S (NP (PRP We)) (VP (VBD left)) (. .)))",
        "(ROOT (NP (DT An) (NN owl) (. .)))",
        "(ROOT (NP (NN Tea)))",
    ]
    assert Analysis(bare, load_finder("en_ud")).arcs.governor.tolist() == [1, -1, 3, -1, -1]


def test_a_line_of_marks_alone_is_a_flat_tree(nlp):
    doc = nlp("![Logo](logo.png)\n\n🎉🎉\n\n---")
    assert [tree.label for tree in doc._.headed_trees] == ["X", "X", "X"]
    assert ud_errors(doc._.conllu) == []


def test_the_encoders_control_tokens_are_text(nlp):
    subwords = nlp.get_pipe("constituency_parser").load().subwords
    ids = subwords.encode(["a", "[SEP]", "b"], [True, True, False]).ids
    assert ids.count(subwords.tokenizer.token_to_id("[SEP]")) == 1
