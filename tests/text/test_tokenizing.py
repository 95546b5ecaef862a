import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_headedness.text.tokenizing import make_tokenizer, tokenize


def words_of(text, **options):
    return " ".join(text[start:end] for start, end in tokenize(text, "en", **options))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[Owls](https://example.org/a-b),", "[ Owls ] ( https://example.org/a-b ) ,"),
        ("[Owls](docs/barn-owl.md)", "[ Owls ] ( docs/barn-owl.md )"),
        ("<b>Owls</b>hunt.<br/>", "< b > Owls </ b > hunt . < br />"),
        ("**Note:**Owls", "** Note : ** Owls"),
        ("`hunt(prey)`", "` hunt ( prey ) `"),
        ("They didn't.[19][a]", "They did n't . [ 19 ] [ a ]"),
        ("in the U.S.[3] and Peru.¹", "in the U.S. [ 3 ] and Peru . ¹"),
        ("on mice.3,12 and bats¹⁻³", "on mice . 3,12 and bats ¹⁻³"),
        ("&quot;Owls&nbsp;hunt!&quot; &amp;", "&quot; Owls &nbsp; hunt ! &quot; &amp;"),
        ("said—“no”—and left.—'Why'—", "said — “ no ” — and left . — ' Why ' —"),
        ("by 5%,e.g.,owls a||b", "by 5 % , e.g. , owls a || b"),
        ("Who?The owl(s)left in 2020.It's", "Who ? The owl ( s ) left in 2020 . It 's"),
        ("No!!! Why?! ===== >>", "No !!! Why ?! ===== >>"),
        ("DON'T and/or wanna", "DO N'T and / or wan na"),
        ("at 9:30pm", "at 9:30 pm"),
        ("non-avian re-read cul-de-sac", "non-avian re-read cul - de - sac"),
        ("555-010-7788, 2031-04-09.", "555-010-7788 , 2031-04-09 ."),
        ("500-1000 1990–1995", "500 - 1000 1990 – 1995"),
        ("the id on Wed", "the id on Wed"),
    ],
)
def test_our_rules(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize(
    "word",
    [
        "https://example.org/?a=1&b[0]=2",
        "https://example.org/Owl_(bird)",
        "ada.lee+owls@example.org",
        *["C++", "C#", "km²", "10²³", "snake_case", "__init__.py", "--dry-run", "-v", "-5"],
        *["AT&amp;T", "O'Neil", "ma'am", "3,000.50", "10:30", "U.S.", "Capt.", ":-(", "@ada_lee"],
        *["owl&rsquo;s", "v1.2", "libc.so.6", "sec⁻¹"],
    ],
)
def test_what_stays_whole(word):
    assert words_of(f"See {word} now") == f"See {word} now"


def test_a_file_may_count_in_spacys_own_tokens():
    assert words_of("No!! non-avian", as_spacy=True) == "No ! ! non - avian"


@given(st.text("aB1 .,!?*_`<>/[]()-=|'\"\n@:", max_size=30))
def test_no_character_is_lost(text):
    assert "".join(words_of(text).split()) == "".join(text.split())


def test_a_saved_tokenizer_holds_its_rules():
    other = spacy.blank("en").tokenizer.from_bytes(make_tokenizer(spacy.blank("en")).to_bytes())
    text = "[Non-avian](https://example.org/a) 555-010-7788!!!"
    assert " ".join(token.text for token in other(text)) == words_of(text)
