"""Enhanced UD: each rule on given basic arcs, validity on any arcs, and the ways to ask for it."""

import pickle
import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_headedness import HeadednessError, Tree, load_finder
from spacy_headedness.formats.conllu_output import write_conllu
from spacy_headedness.schemes.enhanced import enhance, sharing
from spacy_headedness.schemes.scheme import Scheme

from ..validity import ud_errors, words_of
from .given_arcs import with_arcs
from .random_models import UD, random_model, random_tree, with_random_heads

DEAL = """(S (NP (NNP Ann)) (VP (VP (VBD bought) (NP (NNS hens)))
                               (CC and) (VP (VBD sold) (NP (NNS eggs)))))"""


def changes(text, lines=""):
    """The arcs that enhancement adds, and with a minus those that it takes away."""
    bare, arcs = with_arcs(text, lines)
    words = bare.token_words
    basic = set(zip(range(len(words)), arcs.governor, arcs.relation, strict=True))
    enhanced = set(zip(*enhance(bare, arcs), strict=True))
    joined = {(word, above) for word, above, _ in enhanced}
    added = {f"{name}({words[above]},{words[word]})" for word, above, name in enhanced - basic}
    return added | {f"-{x}({words[b]},{words[a]})" for a, b, x in basic if (a, b) not in joined}


COORDINATION = {
    "subjects": (
        "(S (NP (NNP Ann|nsubj|ran) (CC and|cc|Bo) (NNP Bo|conj|Ann)) (VBD ran))",
        "conj:and(Ann,Bo) nsubj(ran,Bo)",
    ),
    "a list takes its last conjunction": (
        "(NP (NN tea) (, ,|punct|jam) (NN jam|conj|tea) (CC or|cc|pie) (NN pie|conj|tea))",
        "conj:or(tea,jam) conj:or(tea,pie)",
    ),
    "an object after flat verbs": (
        """(S (PRP we|nsubj|buy)
              (VP (VBP buy) (CC and|cc|sell) (VBP sell|conj|buy) (NP (NNS hats|obj|buy))))""",
        "conj:and(buy,sell) nsubj(sell,we) obj(sell,hats)",
    ),
    "the same, though it hangs on the last verb": (
        "(VP (VBP buy) (CC and|cc|sell) (VBP sell|conj|buy) (NP (NNS hats|obj|sell)))",
        "conj:and(buy,sell) obj(buy,hats)",
    ),
    "an object inside one conjunct": (
        "(VP (VP (VB sit)) (CC and|cc|sell) (VP (VB sell|conj|sit) (NP (NNS hats|obj|sell))))",
        "conj:and(sit,sell)",
    ),
    "an auxiliary and a negation outside": (
        """(VP (VBD did|aux|buy) (RB not|advmod|buy)
               (VP (VB buy) (CC or|cc|sell) (VB sell|conj|buy)))""",
        "conj:or(buy,sell) aux(sell,did) advmod(sell,not)",
    ),
    "the same in a flat list": (
        """(VP (MD may|aux|buy) (RB not|advmod|buy) (LS a|discourse|buy) (VP (VB buy))
               (CC or|cc|sell) (LS b|discourse|sell) (VP (VB sell|conj|buy)))""",
        "conj:or(buy,sell) aux(sell,may) advmod(sell,not)",
    ),
    "but not where they are inside the first conjunct": (
        """(VP (VP (MD may|aux|buy) (RB not|advmod|buy) (VP (VB buy)))
               (CC and|cc|sell) (VP (VB sell|conj|buy)))""",
        "conj:and(buy,sell)",
    ),
    "a finite verb shares neither": (
        """(VP (VBD did|aux|wait) (RB not|advmod|wait)
               (VP (VB wait) (CC and|cc|left) (VBD left|conj|wait)))""",
        "conj:and(wait,left)",
    ),
    "nor does one with a tense of its own": (
        """(VP (VBZ is|cop|rich) (RB not|advmod|rich)
               (UCP (JJ rich) (CC and|cc|work) (VP (MD must|aux|work) (VB work|conj|rich))))""",
        "conj:and(rich,work)",
    ),
    "nor one in a form that the auxiliary does not take": (
        """(VP (VBZ has|aux|eaten) (RB not|advmod|eaten)
               (VP (VBN eaten) (CC and|cc|go) (VB go|conj|eaten)))""",
        "conj:and(eaten,go)",
    ),
    "nor a clause with its own subject": (
        """(S (PRP I|nsubj|go) (MD will|aux|go) (RB not|advmod|go)
              (VP (VB go) (CC and|cc|stay) (S (PRP you|nsubj|stay) (VB stay|conj|go))))""",
        "conj:and(go,stay)",
    ),
    "an infinitive with another auxiliary is negated": (
        """(VP (MD will|aux|go) (RB not|advmod|go)
               (VP (VB go) (CC or|cc|sent) (VP (VB be|aux:pass|sent) (VBN sent|conj|go))))""",
        "conj:or(go,sent) advmod(sent,not)",
    ),
    "finite verbs share a negation that needs no auxiliary": (
        "(VP (RB never|advmod|ate) (VP (VBD ate) (CC or|cc|drank) (VBD drank|conj|ate)))",
        "conj:or(ate,drank) advmod(drank,never)",
    ),
    "not only": (
        """(VP (RB not|advmod|won) (RB only|advmod|won)
               (VP (VBD won) (CC but|cc|led) (VBD led|conj|won)))""",
        "conj:but(won,led)",
    ),
    "not one but the other": (
        "(VP (RB not|advmod|buy) (VP (VB buy) (CC but|cc|rent) (VB rent|conj|buy)))",
        "conj:but(buy,rent)",
    ),
    "a negation after a copula": (
        """(VP (VBZ is|cop|red) (RB not|advmod|red)
               (ADJP (JJ red) (CC or|cc|blue) (JJ blue|conj|red)))""",
        "conj:or(red,blue) advmod(blue,not)",
    ),
    "no": (
        "(NP (DT no|det|cats) (NNS cats) (CC or|cc|dogs) (NNS dogs|conj|cats))",
        "conj:or(cats,dogs) det(dogs,no)",
    ),
    "no inside one conjunct": (
        "(NP (NP (DT no|det|cats) (NNS cats)) (CC and|cc|dogs) (NP (NNS dogs|conj|cats)))",
        "conj:and(cats,dogs)",
    ),
    "a passive auxiliary needs a participle": (
        "(VP (VBD was|aux:pass|hit) (VP (VBN hit) (CC and|cc|fell) (VBD fell|conj|hit)))",
        "conj:and(hit,fell)",
    ),
    "an auxiliary and a negation inside": (
        """(VP (VP (VBD did|aux|buy) (RB not|advmod|buy) (VP (VB buy)))
               (CC but|cc|sold) (VP (VBD sold|conj|buy)))""",
        "conj:but(buy,sold)",
    ),
    "an adjective outside": (
        "(NP (JJ old|amod|men) (NML (NNS men) (CC and|cc|dogs) (NNS dogs|conj|men)))",
        "conj:and(men,dogs) amod(dogs,old)",
    ),
    "an adjective inside": (
        "(NP (NP (JJ old|amod|men) (NNS men)) (CC and|cc|dogs) (NP (NNS dogs|conj|men)))",
        "conj:and(men,dogs)",
    ),
    "a subject inside": (
        "(S (S (PRP I|nsubj|won) (VBD won)) (CC so|cc|pay) (S (VB pay|conj|won)))",
        "conj:so(won,pay)",
    ),
    "each verb has its own voice": (
        """(S (PRP he|nsubj:pass|hit) (VP (VP (VBD was|aux:pass|hit) (VBN hit))
              (CC and|cc|fell) (VP (VBD fell|conj|hit))))""",
        "conj:and(hit,fell) nsubj(fell,he)",
    ),
    "a shared passive": (
        """(S (PRP he|nsubj:pass|hit) (VP (VBD was|aux:pass|hit)
              (VP (VBN hit) (CC and|cc|hurt) (VBN hurt|conj|hit))))""",
        "conj:and(hit,hurt) nsubj:pass(hurt,he) aux:pass(hurt,was)",
    ),
    "a shared perfect": (
        """(S (PRP he|nsubj|come) (VP (VBZ has|aux|come)
              (VP (VBN come) (CC and|cc|gone) (VBN gone|conj|come))))""",
        "conj:and(come,gone) nsubj(gone,he) aux(gone,has)",
    ),
    "each conjunct has its own preposition": (
        """(VP (VB live) (PP (PP (IN in|case|Rome) (NNP Rome|obl|live))
               (CC or|cc|Bern) (PP (IN near|case|Bern) (NNP Bern|conj|Rome))))""",
        "obl:in(live,Rome) conj:or(Rome,Bern) obl:near(live,Bern)",
    ),
}
CONTROL = {
    "a chain of verbs": (
        "(S (PRP we|nsubj|want) (VBP want) (VB try|xcomp|want) (VBG rowing|xcomp|try))",
        "nsubj:xsubj(try,we) nsubj:xsubj(rowing,we)",
    ),
    "an object controls a passive": (
        """(S (PRP we|nsubj|want) (VBP want) (PRP it|obj|want)
              (VP (TO to|mark|sold) (VB be|aux:pass|sold) (VBN sold|xcomp|want)))""",
        "nsubj:pass:xsubj(sold,it)",
    ),
    "promise": (
        "(S (PRP I|nsubj|promised) (VBD promised) (PRP her|iobj|promised) (VB go|xcomp|promised))",
        "nsubj:xsubj(go,I)",
    ),
    "easy": ("(S (PRP it|nsubj|easy) (VBZ is|cop|easy) (JJ easy) (VB read|xcomp|easy))", ""),
    "conjuncts on both sides": (
        """(S (NP (NNP Ann|nsubj|try) (CC and|cc|Bo) (NNP Bo|conj|Ann))
              (VP (VBP try) (VP (VB sing|xcomp|try) (CC or|cc|hum) (VB hum|conj|sing))))""",
        """conj:and(Ann,Bo) conj:or(sing,hum) nsubj(try,Bo) xcomp(try,hum) nsubj:xsubj(sing,Ann)
        nsubj:xsubj(sing,Bo) nsubj:xsubj(hum,Ann) nsubj:xsubj(hum,Bo)""",
    ),
}
RELATIVES = {
    "a subject, also of a controlled verb": (
        "(NP (NN boy) (S (WP who|nsubj|tried) (VBD tried|acl:relcl|boy) (VB run|xcomp|tried)))",
        "-nsubj(tried,who) ref(boy,who) nsubj(tried,boy) nsubj:xsubj(run,boy)",
    ),
    "with a preposition": (
        """(NP (NN hut) (S (IN in|case|which) (WDT which|obl|live) (PRP we|nsubj|live)
               (VBP live|acl:relcl|hut)))""",
        "-obl(live,which) ref(hut,which) obl:in(live,hut)",
    ),
    "an adverb": (
        "(NP (NN hut) (S (WRB where|advmod|live) (PRP we|nsubj|live) (VBP live|acl:relcl|hut)))",
        "-advmod(live,where) ref(hut,where) obl(live,hut)",
    ),
    "whose": (
        "(NP (NN man) (S (WP$ whose|nmod:poss|dog) (NN dog|nsubj|ran) (VBD ran|acl:relcl|man)))",
        "-nmod:poss(dog,whose) ref(man,whose) nmod:poss(dog,man)",
    ),
    "a predicate": (
        "(NP (NN king) (S (WDT which|acl:relcl|king) (PRP he|nsubj|which) (VBZ is|cop|which)))",
        "-nsubj(which,he) ref(king,which) nsubj(king,he)",
    ),
    "a whole clause": (
        "(S (VBD rained) (S (WDT which|nsubj|helped) (VBD helped|advcl:relcl|rained)))",
        "-nsubj(helped,which) ref(rained,which) csubj(helped,rained)",
    ),
    "a free relative": (
        "(NP (WP what) (S (DT that|nsubj|means) (VBZ means|acl:relcl|what)))",
        "obj(means,what)",
    ),
    "of the first conjunct alone": (
        """(NP (NP (NN man) (S (WP who|nsubj|sang) (VBD sang|acl:relcl|man)))
               (CC and|cc|dog) (NN dog|conj|man))""",
        "-nsubj(sang,who) ref(man,who) nsubj(sang,man) conj:and(man,dog)",
    ),
}
MARKERS = {
    "several words": (
        "(S (VB stop) (IN Because|case|rain) (IN of|fixed|Because) (NN rain|obl|stop))",
        "obl:because_of(stop,rain)",
    ),
    "a conjunction before a preposition": (
        "(S (VB ask) (IN if|mark|doubt) (IN in|case|doubt) (NN doubt|advcl|ask))",
        "advcl:if(ask,doubt)",
    ),
    "when": ("(S (VB go) (WRB when|advmod|told) (VBN told|advcl|go))", "advcl:when(go,told)"),
    "without its markup": (
        "(S (VB go) (IN in</b|case|Rome) (NNP Rome|obl|go))",
        "obl:in(go,Rome)",
    ),
    "a sign with a name": ("(NP (NN R) (CC &|cc|D) (NN D|conj|R))", "conj:and(R,D)"),
    "a sign without one": ("(NP (NN a) (SYM =|case|b) (NN b|nmod|a))", ""),
    "a possessive": ("(NP (NN cat|nmod:poss|bowl) (POS 's|case|cat) (NN bowl))", ""),
}
CASES = COORDINATION | CONTROL | RELATIVES | MARKERS


@pytest.mark.parametrize(("tree", "expected"), CASES.values(), ids=CASES)
def test_each_rule(tree, expected):
    assert changes(tree) == set(expected.split())


@pytest.mark.parametrize(
    ("lines", "tree", "expected"),
    [
        (
            "share nmod",
            """(NP (NP (NNS cats) (CC and|cc|dogs) (NNS dogs|conj|cats))
                   (PP (IN of|case|Rome) (NNP Rome|nmod|cats)))""",
            "nmod:of(dogs,Rome)",
        ),
        ("spell = -> equals", "(NP (NN a) (SYM =|case|b) (NN b|nmod|a))", "nmod:equals(a,b)"),
    ],
)
def test_a_scheme_adds_its_own_lines(lines, tree, expected):
    own = Scheme(f"{UD.text}\n{lines} % mine\n", "mine.txt").enhancement
    assert changes(tree, own) - changes(tree) == {expected}


def thanked(rest):
    return f"(S (NP (PRP we|nsubj|thank)) (VP (VBP thank) (NP (NNP Bo|obj|thank)) {rest}))"


def noun_with(noun, rest):
    return f"(NP (NP (NN {noun})) (S {rest}))".replace("~", noun)


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (thanked("(S (VP (VBG waving|advcl|thank)))"), "nsubj:xsubj(waving,we)"),
        (thanked("(PP (IN by|mark|waving) (VBG waving|advcl|thank))"), "nsubj:xsubj(waving,we)"),
        (thanked("(PP (IN for|mark|waving) (VBG waving|advcl|thank))"), "nsubj:xsubj(waving,Bo)"),
        (thanked("(PP (IN about|mark|waving) (VBG waving|advcl|thank))"), ""),
        (thanked("(SBAR (IN as|mark|required) (VBN required|advcl|thank))"), ""),
        (thanked("(SBAR (IN if|mark|is) (VBZ is|advcl|thank))"), ""),
        (
            """(S (NP (PRP it|nsubj:pass|done)) (VP (VBZ is|aux:pass|done)
                (VP (VBN done) (PP (IN by|mark|waving) (VBG waving|advcl|done)))))""",
            "",
        ),
        (noun_with("van", "(VP (VBN sold|acl|~))"), "nsubj:pass:xsubj(sold,van)"),
        (noun_with("van", "(VP (TO to|mark|buy) (VP (VB buy|acl|~)))"), "obj(buy,van)"),
        (noun_with("decision", "(VP (TO to|mark|buy) (VP (VB buy|acl|~)))"), ""),
        (noun_with("way", "(IN of|mark|buying) (VP (VBG buying|acl|~))"), ""),
    ],
)
def test_a_control_line_completes_clauses_without_a_tense(tree, expected):
    assert changes(tree, "control acl advcl") - changes(tree) == set(expected.split())


@pytest.mark.parametrize("lines", ["", "share advmod"])
@pytest.mark.parametrize(
    "tree",
    [
        """(VP (RB not|advmod|won) (RB only|advmod|won)
               (VP (VBD won) (CC and|cc|led) (VBD led|conj|won)))""",
        """(S (RB never|advmod|won) (VP (VP (VBD won)) (CC and|cc|led)
              (VP (RB Never|advmod|led) (VBD led|conj|won))))""",
    ],
)
def test_a_conjunct_takes_no_not_only_and_no_second_negation(tree, lines):
    assert changes(tree, lines) == {"conj:and(won,led)"}


def test_the_next_sentence_does_not_undo_a_negation():
    tree = "(VP (VP (VBP sow) (CC or|cc|reap) (VBP reap|conj|sow)) (RB not|advmod|sow))"
    assert changes(f"{tree} (INTJ (CC But))") == changes(tree)
    assert "advmod(reap,not)" in changes(tree)


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.sampled_from(["", "share * -punct", "control acl advcl"]))
def test_any_basic_arcs_give_a_valid_graph(seed, lines):
    rng = random.Random(seed)
    headed = with_random_heads(rng, "\n".join(random_tree(rng) for _ in range(4)))
    favourites = ["conj", "acl:relcl", "nsubj", *rng.sample(["xcomp", "obj", "obl", "case"], 2)]
    arcs = replace(UD.convert(headed, random_model(rng, favourites)), enhancement=lines)
    errors = ud_errors("".join(write_conllu(headed, arcs, range(4), None, enhance(headed, arcs))))
    assert [error for error in errors if "edeps-identical-to-basic-trees" not in error] == []


def test_too_many_conjuncts_are_refused():
    nouns, verbs = "(NN b|conj|a) " * 1500, "(VB d|conj|c) " * 1500
    with pytest.raises(HeadednessError, match=r"begins with 'a b b .*2,000,000"):
        enhance(*with_arcs(f"(S (NP (NN a|nsubj|c) {nouns}) (VP (VB c) {verbs}))"))


def test_the_limit_is_for_each_sentence_and_skips_only_that_one(cli, save, monkeypatch):
    monkeypatch.setattr(sharing, "MAX_ARCS", 5)
    deal = " ".join(DEAL.split())
    longer = deal.replace("(CC and)", "(, ,) (VP (VBD fed) (NP (NNS pigs))) (CC and)")
    path = save("\n".join([deal, longer, deal, longer]))
    assert f"{path}:2: " in cli("convert", path, "--enhanced", fails=True).err
    result = cli("convert", path, "--enhanced", "--skip-bad")
    assert re.findall(r"sent_id = (.*)", result.out) == ["1", "3"]
    assert f"{path}:4: " in result.err


def test_the_verb_fills_the_column_and_changes_no_other(cli, save):
    plain, enhanced = (words_of(cli("convert", save(DEAL), *x).out) for x in ([], ["--enhanced"]))
    deps = [row.pop(8) for row in enhanced]
    assert deps == ["2:nsubj|5:nsubj", "0:root", "2:obj", "5:cc", "2:conj:and", "5:obj"]
    assert enhanced == [row[:8] + row[9:] for row in plain]


def test_stray_marks_change_no_arc_of_a_word(cli, save):
    marked = DEAL.replace("(CC and)", "(NFP-META *) (CC and) (NFP-META *)")
    conllu = cli("convert", save(f"(TOP (ADD-META RT) {marked})"), "--enhanced").out
    deps = [row[8] for row in words_of(conllu) if row[4] not in ("NFP", "ADD")]
    assert deps == ["3:nsubj|8:nsubj", "0:root", "3:obj", "8:cc", "3:conj:and", "8:obj"]
    assert ud_errors(conllu) == []


def test_a_tree_counts_words_within_its_sentence():
    _, tree = load_finder("en_ud").pipe(["(S (VB Go))", DEAL])
    found = tree.dependencies(enhanced=True)
    assert found[:2] == [((1, "nsubj"), (4, "nsubj")), ((1, "ROOT"),)]
    assert tree.children[1].dependencies(enhanced=True) == found[1:]
    assert pickle.loads(pickle.dumps(tree)).dependencies(enhanced=True) == found


@pytest.mark.parametrize(
    ("finder", "scheme"), [("collins", "ud"), ("en_clear", "none"), ("en_ud", "none")]
)
def test_other_conventions_are_refused(cli, save, finder, scheme):
    options = ["--enhanced", "--finder", finder, "--scheme", scheme]
    result = cli("convert", save(DEAL), *options, fails=True)
    assert (result.out, "--scheme ud" in result.err) == ("", True)
    with pytest.raises(HeadednessError, match="relations of Universal Dependencies"):
        load_finder(finder, scheme=scheme)(DEAL).dependencies(enhanced=True)


def test_percolated_arcs_are_refused(cli, save):
    options = ["--enhanced", "--method", "percolate"]
    assert "Leave out --method" in cli("convert", save(DEAL), *options, fails=True).err
    with pytest.raises(HeadednessError, match="finder en_ud"):
        Tree.from_brackets("(S (PRP We) (VBD=H won))").dependencies(enhanced=True)


def test_only_a_scheme_with_the_relations_of_ud_is_enhanced():
    assert Scheme("relations dep nsubj obj", "few.txt").enhancement == ""
    assert Scheme("relations dep nsubj dobj", "stanford.txt").enhancement is None
