"""The corners of the language, its mistakes and its limits."""

import pickle

import pytest

from spacy_headedness import HeadednessError, HeadednessWarning, TreePattern
from spacy_headedness.search import bindings, regexes, syntax
from spacy_headedness.search.regexes import Regex

GIFT = """(ROOT (S (NP-SBJ (PRP$ Our) (NN aunt))
  (VP (VBD gave) (NP (PRP us)) (NP (NP (NNS figs)) (, ,) (NP (NNS plums)) (, ,))) (. .)))"""
QUESTION = """( (SBARQ (WHNP-1 (WP Who)) (SQ (VBD did) (NP-SBJ-2 (NNP Bo))
  (VP (VB see) (NP (-NONE- *T*-1)))) (. ?)))"""


def found(text, tree=GIFT):
    return [" ".join(match.tree.words) for match in TreePattern(text).finditer(tree)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NP < NN", []),
        ("@NP<NN", ["Our aunt"]),
        ("@VP|NP <, /^PRP/", ["Our aunt", "us"]),
        ("@/P$/ < NN", ["Our aunt"]),
        ("/P$/ < NN", []),
        ("/SB/", ["Our aunt"]),
        ("(/^PRP/|/^NN$/) < Our|aunt", ["Our", "aunt"]),
        ("/^PRP$/ | /^VP/ < VBD", ["gave us figs , plums ,", "us"]),
        ("NN|/^PRP\\$/", ["Our", "aunt"]),
        ("!@NP $+ VP", []),
        ("!NP=x $+ VP", ["Our aunt"]),
        # All relations in a chain are about its first node.
        ("S < VP < VBD", []),
        ("((VP < VBD) < NP) > S", ["gave us figs , plums ,"]),
        ("@NP < NN | < PRP > S", ["Our aunt"]),
        ("@NP < NN |< PRP & > VP", ["Our aunt", "us"]),
        ("@NP < NN|!< /^N/", ["Our aunt", "us"]),
        ("@NP [< NN | < PRP] > VP", ["us"]),
        ("@NP (< NN | < PRP) > VP", ["us"]),
        ("@NP ![< NNS | < NP] !> S", ["us"]),
        ("@NP !!< PRP", ["us"]),
        ("PRP ?$ NN", ["us"]),
        ("NP < PRP | NN", ["aunt", "us"]),
        ("NP < PRP|NN", ["us"]),
        ("NP < PRP | NNS < figs | (PRP) | PRP", ["us", "us", "figs"]),
        ("NN : VBD", ["aunt"]),
        ("NN : (VBD < took)", []),
        ("VP !<... { VBD ; NP }", ["gave us figs , plums ,"]),
        ("VP <... {VBD;NP < PRP;NP}", ["gave us figs , plums ,"]),
        ("NP <, (NP $+ (/,/ $+ (NP $+ /,/=last))) <- =last", ["figs , plums ,"]),
        ("NP <, (NP $+ /,/=last) <- =last", []),
        ("NNS=a >> (NP << (NNS !== =a))", ["figs", "plums"]),
        ("VBD ?$ JJ=x $ =x", []),
        ("gave >># S", ["gave"]),
        ("VBD <# gave", ["gave"]),
        ("gave <# __", []),
        ("gave <<<1 __", []),
        ("S <+(!@NP) PRP", []),
        ("S\n  <+( @VP|NP )\tPRP", ["Our aunt gave us figs , plums , ."]),
    ],
)
def test_patterns(text, expected):
    assert found(text) == expected


def test_traces_and_their_antecedents():
    text = r"SBARQ < /^WH.*-(\d+)$/#1%i << (NP=gap < (-NONE- < /^\*T\*-(\d+)$/#1%i))"
    [match] = TreePattern(text).finditer([QUESTION, QUESTION.replace("*T*-1", "*T*-2")])
    assert (match["gap"].start, match["gap"].end) == (4, 4)
    assert found("VB . @-NONE-", QUESTION) == ["see"]


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("NP", "(X (NP=H (NN a)))"),
        ("NP", "(NP[a/NN] (NN a))"),
        ("/^NP-SBJ$/", "(NP-SBJ[a/NN] (NN a))"),
        ("@NP", "(NP^S (NN a))"),
        ("@NP", "(NP=2 (NN a))"),
        ("@VP", "(X (S>>VP (VB a)))"),
        ("NP", "(NP (DT a) (@NP (JJ b) (NN c)))"),
        ("/^@NP/", "(NP (DT a) (@NP (JJ b) (NN c)))"),
        ("-LRB- < -LRB-", "(X (-LRB- -LRB-))"),
        (r"__ < /^\($/", "(X (-LRB- -LRB-))"),
        (r"__ < /^\(a\)$/ < /^-[LR]RB-a/", "(LS -LRB-a-RRB-)"),
        ("/RB/", "(X (-RRB- -RRB-))"),
        ("/^-/", "(X (-RRB- -RRB-))"),
        ("-NONE- < * > NP", "(NP (-NONE- *))"),
        ("* > -NONE-", "(NP (-NONE- *))"),
        ("NP << * < -NONE-", "(NP (-NONE- *))"),
        ("__ < *T*-1|*U*|*-2", "(NP (-NONE- *T*-1))"),
        (r"/^A\*$/", "(NN A*)"),
        (r"/^1\/2$/", r"(X (CD 1\/2))"),
        ("CD < 1990", "(X (CD 1990))"),
        ("POS < 's", "(X (POS 's))"),
        ("`` $ ''", "(X (`` ``) ('' ''))"),
        ("NN < 猫", "(NP (NN 猫))"),
    ],
)
def test_spellings(text, tree):
    assert len(found(text, tree)) == 1


@pytest.mark.parametrize("wrapper", ["", "ROOT", "TOP", "S1", "ROOT[Go/VB]"])
def test_any_wrapper_is_root_and_top(wrapper):
    tree = f"({wrapper} (S (VP (VB Go))))"
    for text in ["ROOT", "TOP", "@ROOT", "FRAG|TOP", "/^(ROOT|FRAG)$/", "_ROOT_", "S > TOP"]:
        assert found(text, tree) == ["Go"], text
    assert found("S > !ROOT", tree) == []
    assert len(found("/P$/", tree)) == 1 + (wrapper == "TOP")


def test_a_tree_without_a_wrapper_has_no_root_label():
    assert (found("ROOT", "(S (VB Go))"), found("_ROOT_", "(S (VB Go))")) == ([], ["Go"])


@pytest.mark.parametrize(
    ("source", "good", "bad"),
    [
        ("^(?i)the$", "THE", "then"),
        ("a(?i)b", "aB", "AB"),
        ("(?i:a)b", "Ab", "AB"),
        ("(?iu)^ß$", "ß", "ss"),
        (r"^\p{Lu}\p{javaLowerCase}", "Éa", "éa"),
        (r"^\p{Upper}", "E", "É"),
        (r"^\P{Alpha}$", "é", "e"),
        (r"^\p{Punct}$", "$", "«"),
        (r"\p{IsHan}", "猫", "cat"),
        (r"\p{InCJKUnifiedIdeographs}", "猫", "cat"),
        (r"^[\w-]+$", "a-1", "é"),
        (r"(?U)^\w$", "é", "-"),
        (r"^[^\d\s]$", "٣", "3"),
        (r"^\Q*T*\E-", "*T*-1", "T-1"),
        ("^[a-z&&[^aeiou]]$", "b", "a"),
        ("^[,--]$", "-", "."),
        ("^--$", "--", "-"),
        ("^[]a||~~](b||c)$", "|", "b"),
        (r"^(?<x>.)\k<x>\z", "aa", "ab"),
        (r"^\x{1F600}\0101\u0042$", "😀AB", "AB"),
        ("^a++b", "aab", "b"),
    ],
)
def test_java_regexes(source, good, bad):
    assert Regex(source).search(good)
    assert not Regex(source).search(bad)


@pytest.mark.parametrize(
    ("before", "after", "advice"),
    [
        ("", "", "Expected a label"),
        ("NP <", "", "Expected a label"),
        ("NP < PRP$ ", "< NN", "needs slashes"),
        ("NP ", "DT", "Expected a relation"),
        ("NP < ", "(DT < the", "never closed"),
        ("NP ", "[< DT | < NN", "never closed"),
        ("NP < DT", ")", "end of the pattern"),
        ("NP < (NN ", "| NNS)", "without spaces"),
        ("@NP|", "@PP < DT", "covers all the labels"),
        ("NP < !DT|", "!JJ", "covers all the labels"),
        ("/^NP/", "|/^VP/ < VBD", "brackets"),
        ("VP !< @/^NP/", "|PP", "brackets"),
        ("", "* < PP", "Write __"),
        ("VP < (", "*=x !$ PP)", "Write __"),
        ("PP >> ", "*", "Write __"),
        ("VB.", "* < gave", "no wildcard"),
        ("", "NP* < PRP", r"Write /\^NP/"),
        ("S < VP|", "*-SBJ", r"Write /-SBJ\$/"),
        ("NP < ", "/^NN", "no end"),
        ("NP < DT|", "/(/", "Mend this regular expression"),
        ("", "/(a{1000}){1000}/", "multiply"),
        ("", "/(?R)/", "Java has no"),
        ("NP ", "<0 DT", "Count from 1"),
        ("NP < =", "x", "No earlier node"),
        ("NP [< DT=x | < ~", "x]", "No earlier node"),
        ("NP=x < DT=", "x", "taken"),
        ("NP !< (DT < the=", "x)", "takes no name"),
        ("/a/#", "1%x", "group 1"),
        ("NP", "#1%x", "must follow"),
        ("NP <... ", "DT", "'{'"),
    ],
)
def test_a_mistake_is_pointed_at(before, after, advice):
    with pytest.raises(HeadednessError, match=advice) as caught:
        TreePattern(before + after)
    assert f"character {len(before) + 1}." in str(caught.value)
    assert str(caught.value).split("\n")[1:] == [f"  {before}{after}", f"  {' ' * len(before)}^"]


def test_patterns_up_to_the_limits_work_and_larger_ones_are_refused():
    def nested(depth):
        return "__=a" + " $ (__ $ ~a | < X" * depth + ")" * depth

    def long(count):
        return "NP=a" + " == =a" * (count - 1)

    for text in nested(syntax.MAX_NESTING), long(syntax.MAX_PARTS):
        assert list(pickle.loads(pickle.dumps(TreePattern(text))).finditer(GIFT))
    for text in nested(syntax.MAX_NESTING + 1), long(syntax.MAX_PARTS + 1), "A " + "!" * 9999:
        with pytest.raises(HeadednessError, match="A pattern may"):
            TreePattern(text)
    with pytest.raises(HeadednessError, match="100,000 characters"):
        TreePattern("a|" * 60_000 + "a")


@pytest.mark.parametrize("text", ["/^(a|aa)+$/", "/^(?!(a|aa)+$)/", "NN !< /^(a|aa)+$/"])
def test_a_regex_that_would_never_end_is_refused_and_gives_no_answer(text, monkeypatch):
    monkeypatch.setattr(regexes, "MAX_SECONDS", 0.01)
    with pytest.raises(HeadednessError, match="repeat inside a repeat"):
        found(text, f"(NN {'a' * 80}b)")


DEEP = "(A " * 40 + "(A a)" + ")" * 40
WIDE = "(A " + "(A a)" * 40 + ")"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("A=a << (A << (A << (A << =a)))", DEEP),
        ("A=a >> (A >> (A >> (A >> =a)))", DEEP),
        ("A=a $++ (A $++ (A $++ (A $++ =a)))", WIDE),
        ("A=a .+(A) =a", WIDE),
        ("A < A=a < A=b < A=c < (A < ~a < ~b < ~c)", "(A" + "(A a)" * 8 + ")"),
        ("A=r < A=a < (A $ =a) < A=b < (A $ =b) < =r", WIDE),
    ],
)
def test_backtracking_stays_quadratic(text, tree, monkeypatch):
    monkeypatch.setattr(bindings, "MAX_STEPS", 10 * 40**2)
    assert found(text, tree) == []


def test_a_pattern_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(bindings, "MAX_STEPS", 1000)
    with pytest.raises(HeadednessError, match="Sentence 1: the pattern needs over 1,000 steps"):
        found("A < A=a < A=b < A=c < (A < ~a < ~b < ~c)", WIDE)
    with pytest.raises(HeadednessError, match="over 1,000 steps"):
        found("A .+(A) (A=last !. __)", "(A " + "(A a)" * 60 + ")")
    assert len(found("A=a << (A=b << (A=c << A=d))", DEEP)) == 38


def test_the_largest_trees():
    deep, wide = "(A " * 20_000 + "(B b)" + ")" * 20_000, "(A " + "(B b)" * 20_000 + ")"
    for text, tree, count in [
        ("A << (A <+(A) (B >> A))", deep, 19_999),
        ("B .+(B) (B $++ (B ,, B))", wide, 19_998),
    ]:
        assert sum(1 for _ in TreePattern(text).finditer(tree)) == count


def test_a_star_that_matches_nothing_gets_a_warning(recwarn):
    assert found("SYM < *", "(NP (SYM *))") == ["*"]
    assert not recwarn
    with pytest.warns(HeadednessWarning, match="__ is any node"):
        assert found("VP < *") == []
