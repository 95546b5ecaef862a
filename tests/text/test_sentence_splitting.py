import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_headedness.text.sentences import MAX_SENTENCE_CHARS, sentence_starts, stream_sentences

# In each text, "¦" stands where a new sentence begins.
PUNCTUATED = [
    "It rained. ¦Did it stop? ¦No! ¦3 owls left.",
    "Dr. Okoro met Mrs. Li and Prof. He at St. Anne's. ¦They talked.",
    "The book is by J. R. R. Tolkien and A. A. Milne. ¦Ada read it.",
    "She joined the U.S. Army in the U.K. last year. ¦Ben lives in the U.S. ¦He likes it.",
    "Take fruit, e.g. Bramley apples, figs etc. and leave. ¦Bring nuts etc. ¦Ada pays.",
    "See Fig. 3 and No. 5 on pp. 4-7 of Lee et al. (2001). ¦She said no. ¦Ben agreed.",
    "It costs $3.50 at example.com. ¦Version 2.0 is free.",
    "We close at 5 p.m. Monday. ¦At 9 a.m. Ada came. ¦She left again at 6 p.m. ¦Ben stayed.",
    "He took vitamin C. ¦Doctors laughed. ¦So did I. ¦Ada did not.",
    'She said, "Go home." ¦He went. ¦"Why?" Ada asked. ¦"Stop!" he cried. ¦“Never.” ¦Ben left.',
    "It works (mostly). ¦(It failed once.) ¦We gave (yes!) Ada the prize.",
    "Owls hoot.[3] ¦Cats purr.[4][5] ¦Dogs bark.",
    "Well... maybe not. ¦I waited... ¦Nobody came.",
    "we left. ¦it rained. ¦Yahoo! was down. ¦iPhones work.",
    "Owls hoot. [1] [2] ¦[3] was wrong.",
    "So warm 😍 ¦It rained! ☺️🎉 ¦Ada left. ¦We ❤️ Paris and 🐈 cats.",
    "We left.\u200b ¦They stayed.\u200e ¦Ada came.\u200b¦Ben went.",
    "It was late.¦The train had gone.",
    "Is it open?¦We need bread!¦Ada has none. ¦We moved in 2019.¦The roof leaked.",
    "The verse (Matt. 5:9) is short. ¦See Gal. 3:1, 410 F. Supp. 2d 113 and (the Abbr. List) too.",
    "**It works.** ¦_Try it._ ¦[See](a.md) the [U.S.](b.md) Army.[a] ¦Go.",
    "<b>Go</b> to the U.S.[6] ¦Ada did.",
    "We won! #owls https://t.co/x ¦Ada lost. ¦@ben is sad. ¦See example.org/a?The=1 now.",
    "We kept it at 37°C. ¦Samples had 5 mg/L. ¦Ada Lee and J. Ray took them.",
    "Run it. ¦`ls -l. Then` lists `a? B` and more. ¦`go` is next.",
    "猫在睡觉。¦他说：“走吧！”¦我们走了。",
    'He left . ¦She said " go . " ¦We went ( fast . ) ¦" Good , " he said .',
]
LAID_OUT = [
    "A title\n\n¦and a paragraph\n \n\n¦The end",
    "Results\n¦Owls were heard in all of the woods that\nwe visited.\n¦Next steps\n¦We rest.",
    "# Notes on owls\n¦they hoot",
    "Owls\n¦====\n¦They hoot.",
    "Bring these:\n¦- bread and\n¦- a jar of\n  Dutch honey\n¦* milk",
    "1. Introduction\n¦2. Boil the water. ¦Wait.\n¦3) pour\n¦(a) slowly",
    "The number of owls in here rose to\n12. ¦Then it fell again - sharply, we hear\n- to four.",
    "Yesterday the whole committee met\nAda Lovelace and wrote for the paper called\nThe Times.",
    "Owls hoot at night\n¦Dogs bark\n¦Birds sing in the morning\n¦Ada likes tea\n",
    "The report was read by the European\nCommission, and then by our own\nParliament.",
    "<h2>Owls</h2>¦<p>they hoot</p>\n¦<ul><li>bread</li>¦<li>jam</li></ul>",
    "<title>Owls</title></head>¦<P>We saw<br>one<br />¦<br />it left.</P>¦<p id='a'>Go</body>",
    "Run it:\n¦```sh\nmake\n```\n¦| It works. |\n¦[a]: b.md",
    "@ada come tonight lol\n¦just ran a mile 😭\n¦#news owls are back\n¦RT @ben: so good",
    "[00:01] Ada: so we began\n¦[00:05] Ben: right and\n¦CY LEE: it worked",
    "1\n00:00:01,000 --> 00:00:03,000\nI thought we\n\n2\n00:00:03,500 --> 00:00:05,000\nwon.",
    "[10:32] <ada> it broke\n¦[10:33] <ben> again\n¦1/2/24, 9:15 PM - Cy: we know",
    "we did this\n¦✓ saved money\n¦\uf0b7 won a prize\n¦▸ left",
    "0:00\nhello and welcome\n0:04\nto the show",
    "From: Ada\n¦To: Ben\n¦Subject: owls",
    ">> Our two guests left\n>> early in the U.S.\n¦>> The rest\n>> stayed\n¦>>\n¦>> and ate",
    "Ada wrote\n¦> > is it up\n¦> It is up and\n> Ben has seen the\nlogs",
    "Take:\n¦2 cups flour\n¦1 tbsp. olive oil\n¦salt and pepper to taste\n¦½ lemon",
    "3 eggs\n¦200g sugar\n\n¦milk\n¦brown bread\n¦jam",
    "12 of the owls that we ringed last spring were found within\n3 miles of the barn.",
    "12 of the owls that we ringed in the last spring had flown\n300 miles by June.",
    "[10:42 AM] Zoë van Dam: it is up\n¦[10:43 AM] ben: good\n¦Cy Lee (10:44 a.m.): no",
    "WEBVTT - Owls\nKind: captions\n\nNOTE Cut. Short\n\n¦intro\n00:00.000 --> 00:02.000\nwe won",
    "| Name ¦| Its use. ¦Or none. ¦| `a | b` |  |\n¦|---|---|\n¦We use a | b here.",
    "THE OWLS COME WITH NO PROMISE THAT ANY\nOWL WILL HOOT OR HUNT OR KEEP YOUR BARN\n"
    "FREE OF MICE OR OTHER SMALL CREATURES\nAT ALL",
    "b) It must say what we have set out in section\n7. ¦That is all.",
    "* Owls hunt small    *\n* mice. ¦They also    *\n* hoot.              *\n",
    "Ada Lee — Today at 9:15 AM\n¦It broke\n¦Ben Ray  9:16 AM\n¦We won\n¦[2024-05-01 09:17:00] ok",
    "Owls\r\n hoot.\r\n\r\n¦So do we",
]
WITH_CODE = [
    "Run it:\n¦```py\ngo(). Now\n\n# Stop\n```\n¦it ends. ¦Ada: ¦```\nA. B\n\nC```\n¦Go",
    "1. Run:\n   ¦````\n   ```\n   It. Is\n   ```\n   ````\n\n",
    "~~~\nIt. Is\n~~~\n¦<pre>a. B\n\nc</pre>",
    "```sh\nIt never. Closes\n\n¦So this. ¦Is prose.\n¦```sh\nIt. Closes\n```",
    "Owls\n¦~~~~\n\n¦They hoot. ¦Type ``` now. ¦We nap.\n\n¦Cats\n¦~~~~\n",
    "Run:\n¦```\n\nIt. Is\n```\n¦Or\n\n¦```\n\nIt. Is\n```\n¦Go",
    "Type ```\n¦x\n¦```\n\n¦It is. ¦Prose.\n\n¦```\nIt. Is\n```\n¦Go",
    "- Run\n  ¦~~~sh\n  It. Is\n  ~~~\n¦Or:\n¦~~~\nIt. Is\n~~~\n¦Go",
    "---\ntitle: Owls. And\ndate: May\n---\n¦They hoot.",
    "```\n" + "It. Is\n\n" * 2000 + "```\n¦Go",
]


def split(text):
    starts = sentence_starts(text)
    return [text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]


@pytest.mark.parametrize("marked", PUNCTUATED + LAID_OUT + WITH_CODE, ids=lambda x: x[:30])
def test_sentences_are_those_a_reader_sees(marked):
    assert split(marked.replace("¦", "")) == marked.split("¦")


def test_decomposed_accents_change_no_sentence():
    marked = "We read É. Zola and J. Ángel. ¦We saw her résumé. ¦it was by Andrés. ¦3 left."
    for form in ("NFC", "NFD"):
        text = unicodedata.normalize(form, marked)
        assert split(text.replace("¦", "")) == text.split("¦")


@pytest.mark.parametrize("width", range(30, 90, 3))
def test_wrapping_changes_no_sentence(width):
    marked = " ¦".join(PUNCTUATED[:12])
    wrapped = textwrap.fill(marked.replace("¦", ""), width, break_on_hyphens=False)
    assert [x.split() for x in split(wrapped)] == [x.split() for x in marked.split("¦")]


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from([*PUNCTUATED, *LAID_OUT, "\n", "\n\n", " "]), min_size=20),
    st.integers(100, 3000),
)
def test_a_stream_splits_as_its_whole_text_does(parts, size):
    text = ("Go " + " ".join(parts).replace("¦", "")) * 3
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    assert list(stream_sentences(pieces)) == split(text)


@pytest.mark.parametrize("marked", WITH_CODE, ids=lambda x: x[:30])
def test_a_stream_waits_for_a_fence_to_close(marked):
    text = marked.replace("¦", "") + "\n\n" + "It is long. " * 100
    assert list(stream_sentences(text[i : i + 90] for i in range(0, len(text), 90))) == split(text)


@given(st.text(alphabet="aIT1.!?\"')[] \n\r-#:>`。\u200b\x1c", max_size=30))
def test_no_character_is_lost(text):
    assert "".join(stream_sentences([text])) == text


def test_a_flood_of_blank_lines_is_passed_once():
    assert sentence_starts("Hi.\n" + "\u200b\n" * 100_000)[0] == 0


@pytest.mark.parametrize("piece", ["owls and cats ", "x", " "])
def test_a_sentence_without_end_is_cut_while_it_is_read(piece):
    def endless():
        while True:
            yield piece * 1000

    first = next(stream_sentences(endless()))
    assert MAX_SENTENCE_CHARS - len(piece) < len(first) <= MAX_SENTENCE_CHARS
    assert set(first.split()) <= {"owls", "and", "cats", "x" * MAX_SENTENCE_CHARS}
