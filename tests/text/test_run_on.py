import pytest

from spacy_headedness import Tree
from spacy_headedness.text.run_on import cuts_at_doubtful_stops, runs_on

from .charts import chart_of

WORDS = "of the old town " * 8


@pytest.mark.parametrize(
    ("text", "is_run_on"),
    [
        (f"The {WORDS} .", False),
        (f"The {WORDS} :", False),
        (f"de Gaulle {WORDS} .", False),
        (f"npm , {WORDS} .", False),
        (f"{WORDS} ; or", False),
        (f"The , {WORDS * 2} . ”", False),
        (f"The {WORDS}", True),
        (f"{WORDS} .", True),
        (f"The {WORDS * 2} .", True),
        (f"The , {WORDS * 4} .", True),
        ("we left , " * 40 + "and so on", True),
    ],
    ids=lambda x: str(x)[:12],
)
def test_what_runs_on(text, is_run_on):
    assert runs_on(text.split(), is_given=False) is is_run_on


@pytest.mark.parametrize(
    ("tree", "cuts"),
    [
        ("(S (VB Use) (NN C.) (S (NNS Tools) (VBP are) (JJ good)))", [2]),
        ("(S (VB Use) (NN C.) (S (NNP Java) (VBZ is) (JJ slow)))", [2]),
        ("(S (VB Bake) (NNS mins) (. .) (VB Serve) (JJ warm) (. .))", [3]),
        ("(S (VB Ask) (NP (NNP J.) (NNP Lee)) (SBAR (WP who) (VBD left)))", []),
        ("(S (VB Ask) (NNP Dr.) (S (NNP Lee) (VBZ is) (RB in)))", []),
        ("(S (NP (DT The) (NNP U.S.) (NN Budget)) (VBZ is) (JJ large))", []),
    ],
)
def test_the_tree_decides_a_doubtful_stop(tree, cuts):
    assert cuts_at_doubtful_stops(Tree.from_brackets(tree).words, chart_of(tree)) == cuts
