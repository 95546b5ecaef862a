"""A finder for English says when the words are of another script, and only then."""

import pytest

from spacy_headedness import load_finder
from spacy_headedness.finders.finder import Analysis
from spacy_headedness.trees.brackets import read_brackets


def warning_for(subject, verb, target):
    finder = load_finder("en_ud")
    tree = f"(S (NP (NN {subject})) (VP (VBD {verb}) (NP (NN {target}))))"
    return Analysis(read_brackets(tree), finder).mismatches().warnings(finder).get("labels", "")


@pytest.mark.parametrize(
    "sentence",
    [
        "البنت كتبت رسالة",
        "הילדה כתבה מכתב",
        "लड़की पत्र लिखा",
        "소녀가 편지를 썼다",
        "Он Видел Москву",
    ],
)
def test_another_script_gets_the_warning(sentence):
    assert "do not look English" in warning_for(*sentence.split())


@pytest.mark.parametrize(
    "sentence", ["α = β", "قمر meant moonlight", "Zoë visited Kraków", "I read Достоевский"]
)
def test_a_few_such_letters_do_not(sentence):
    assert warning_for(*sentence.split()) == ""
