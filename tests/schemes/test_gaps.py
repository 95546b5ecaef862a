"""The gap finder, traces, and the rules that mend basic arcs, each on given trees and arcs."""

import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_headedness import load_finder
from spacy_headedness.formats.conllu_output import write_conllu
from spacy_headedness.schemes.enhanced import enhance
from spacy_headedness.schemes.scheme import Scheme
from spacy_headedness.trees.arcs import arc_depths
from spacy_headedness.trees.bare import make_bare_with_nodes
from spacy_headedness.trees.brackets import read_brackets

from ..conftest import make_nlp
from ..documents import COPIES, parse
from ..validity import ud_errors, words_of
from .given_arcs import named, with_arcs, without_arcs
from .random_models import UD, random_model, with_random_heads


def mended(text):
    """The basic arcs that mending makes, and the enhanced arcs that join other pairs of words."""
    trees, (bare, arcs) = without_arcs(text), with_arcs(text)
    found = UD.mend(bare, arcs, trees, make_bare_with_nodes(trees)[1])
    graph = enhance(bare, found, trees)
    tokens = range(len(found.governor))
    basic = named(bare, tokens, found.governor, found.relation)
    basic -= named(bare, tokens, arcs.governor, arcs.relation)
    added = named(bare, *graph.select(graph.governor != found.governor[graph.dependent]))
    errors = ud_errors("".join(write_conllu(bare, found, [1], None, graph)))
    assert [error for error in errors if "edeps-identical" not in error] == []
    return basic | {f"+{arc}" for arc in added if not arc.startswith("ref")}


def relative(verb, rest, word="(WHNP (WDT that|obj|{}))"):
    """ "van that she VERB …", where the converter took *that* for the object of that verb."""
    clause = f"(S (NP (PRP she|nsubj|{verb})) (VP (VBD {verb}|acl:relcl|van) {rest}))"
    return f"(NP (NP (NN van)) (SBAR {word.format(verb)} {clause}))"


def infinitive(verb, above, rest="", subject=""):
    return f"(S {subject} (VP (TO to|mark|{verb}) (VP (VB {verb}|xcomp|{above}) {rest})))"


def question(word, verb, rest):
    return f"""(SBARQ {word} (SQ (VBP do|aux|{verb}) (NP (PRP you|nsubj|{verb}))
                                 (VP (VB {verb}) {rest})))"""


GUESSED = {
    "the object of an infinitive": (
        relative("wanted", infinitive("sell", "wanted")),
        "obj(sell,that) +obj(sell,van) +nsubj:xsubj(sell,she)",
    ),
    "an object that controls": (
        relative("persuaded", infinitive("stop", "persuaded")),
        "+obj(persuaded,van) +nsubj:xsubj(stop,van)",
    ),
    "an infinitive with its own object": (
        relative("wanted", infinitive("carry", "wanted", "(NP (NN hay|obj|carry))")),
        "+obj(wanted,van) +nsubj:xsubj(carry,van)",
    ),
    "the object of an embedded clause": (
        relative("said", "(SBAR (S (NP (NNP Jo|nsubj|took)) (VP (VBD took|ccomp|said))))"),
        "obj(took,that) +obj(took,van)",
    ),
    "the subject of an embedded clause": (
        relative("said", "(SBAR (S (VP (VBD was|aux:pass|sold) (VP (VBN sold|ccomp|said)))))"),
        "nsubj:pass(sold,that) +nsubj:pass(sold,van)",
    ),
    "the same without brackets around that clause": (
        """(SBAR (WHNP (WP who|obj|won))
                 (S (NP (PRP I|nsubj|won)) (VP (VBP think|aux|won) (VP (VBD won)))))""",
        "root(,think) nsubj(think,I) ccomp(think,won) nsubj(won,who)",
    ),
    "a perfect with the wrong tag is one clause": (
        """(SBAR (WHNP (WP what|obj|made))
                 (S (NP (PRP I|nsubj|made)) (VP (VBP have|aux|made) (VP (VBD made)))))""",
        "",
    ),
    "a stranded preposition": (
        relative("paid", "(PP (IN for|obl|paid))"),
        "obl(paid,that) case(that,for) +obl:for(paid,van)",
    ),
    "a particle": (relative("brought", "(PRT (RP in|compound:prt|brought))"), "+obj(brought,van)"),
    "a preposition after a copula": (
        """(SBARQ (WHNP (WP what|nsubj|it))
                  (SQ (VBZ is|cop|it) (NP (PRP it)) (PP (IN about|case|it))))""",
        "root(,what) nsubj(what,it) cop(what,is) case(what,about)",
    ),
    "no relative word": (relative("bought", "", word=""), "+obj(bought,van)"),
    "no relative word, and control": (
        relative("asked", infinitive("wait", "asked"), word=""),
        "+obj(asked,van) +nsubj:xsubj(wait,van)",
    ),
    "no relative word, and a preposition": (
        relative("sat", "(PP (IN in|obl|sat))", word=""),
        "+obl:in(sat,van)",
    ),
    "a noun of time": (
        relative("arrived", "", word="").replace("van", "day"),
        "+obl:unmarked(arrived,day)",
    ),
    "a clause that lacks nothing": (
        """(NP (NN news) (SBAR (IN that|mark|came)
               (S (NP (PRP she|nsubj|came)) (VP (VBD came|acl|news)))))""",
        "",
    ),
    "a clause that says what its noun is": (
        """(NP (NN fact) (SBAR (IN that|mark|lost)
               (S (NP (PRP she|nsubj|lost)) (VP (VBD lost|acl|fact)))))""",
        "",
    ),
    "a relative clause that was taken for one": (
        """(NP (NN case) (SBAR (IN that|mark|lost)
               (S (NP (PRP she|nsubj|lost)) (VP (VBD lost|acl|case)))))""",
        "+obj(lost,case)",
    ),
    "another language": (
        "(NP (NC livre) (Srel (PRO que|obj|lis) (CLS je|nsubj|lis) (V lis|acl:relcl|livre)))",
        "",
    ),
    "a free relative": (
        f"""(SBAR (WHNP (WP what)) (S (NP (PRP we|nsubj|tried))
                  (VP (VBD tried|acl:relcl|what) {infinitive("build", "tried")})))""",
        "+obj(build,what) +nsubj:xsubj(build,we)",
    ),
    "a name for something": (
        relative("called", "(NP (NN junk|obj|called))", word="(WHNP (WDT that|obl|{}))"),
        "obj(called,that) xcomp(called,junk) +obj(called,van) +nsubj:xsubj(junk,van)",
    ),
    "a second object": (
        relative("gave", "(NP (PRP him|obj|gave))", word="(WHNP (WDT that|obl|{}))"),
        "obj(gave,that) iobj(gave,him) +obj(gave,van)",
    ),
    "a date before the verb": (
        """(SBAR (WHNP (WP who|obj|left))
                 (S (NP (NN yesterday|nsubj|left)) (VP (VBD left))))""",
        "nsubj(left,who) obl:unmarked(left,yesterday)",
    ),
    "where": (
        question("(WHADVP (WRB where|advmod|want))", "want", infinitive("go", "want")),
        "advmod(go,where) +nsubj:xsubj(go,you)",
    ),
    "why": (
        question("(WHADVP (WRB why|advmod|want))", "want", infinitive("go", "want")),
        "+nsubj:xsubj(go,you)",
    ),
    "where, with a preposition": (
        question("(WHADVP (WRB where|advmod|come))", "come", "(PP (IN from|obl|come))"),
        "obl(come,where) case(where,from)",
    ),
    "when, which no preposition takes": (
        question("(WHADVP (WRB when|advmod|come))", "come", "(PP (IN by|obl|come))"),
        "",
    ),
    "a person who receives": (
        relative("gave", "(NP (NN hay|obj|gave))", word="").replace("van", "girl"),
        "+iobj(gave,girl)",
    ),
    "a noun that has no place in its clause": (
        relative("contained", "(NP (NN hay|obj|contained))", word="").replace("van", "fact"),
        "+obl:unmarked(contained,fact)",
    ),
    "an object that two clauses share": (
        """(S (S (NP (PRP I|nsubj|love)) (VP (VBP love))) (CC and|cc|hate)
              (S (NP (PRP you|nsubj|hate)) (VP (VBP hate|conj|love) (NP (NN tea|obj|hate)))))""",
        "+obj(love,tea)",
    ),
    "a verb with a particle shares none": (
        """(VP (VP (VBD took) (PRT (RP over|compound:prt|took))) (CC and|cc|sold)
               (VP (VBD sold|conj|took) (NP (NN tea|obj|sold))))""",
        "",
    ),
    "nor is the subject of a complement shared": (
        """(VP (VP (VB review)) (CC and|cc|let) (VP (VB let|conj|review)
               (S (NP (PRP me|obj|let)) (VP (VB know|xcomp|let)))))""",
        "+nsubj:xsubj(know,me)",
    ),
    "a preposition that has its wh-word shares none": (
        """(VP (VP (VB know) (SBAR (WHNP (WP what|obl|stands)) (S (NP (PRP it|nsubj|stands))
                   (VP (VBZ stands|ccomp|know) (PP (IN for|case|what))))))
               (CC and|cc|get) (VP (VB get|conj|know) (NP (NN help|obj|get))))""",
        "",
    ),
    "a gap in each conjunct": (
        """(NP (NN van) (SBAR (S (S (NP (PRP I|nsubj|made)) (VP (VBD made|acl:relcl|van)))
               (CC and|cc|sold) (S (NP (PRP he|nsubj|sold)) (VP (VBD sold|conj|made))))))""",
        "+obj(made,van) +obj(sold,van) +acl:relcl(van,sold)",
    ),
    "an object that a preposition shares": (
        """(VP (VP (VB ask) (PP (IN for|obl|ask))) (CC and|cc|get)
               (VP (VB get|conj|ask) (NP (NN help|obj|get))))""",
        "+obl:for(ask,help)",
    ),
    "an intransitive verb shares none": (
        """(VP (VP (VBD arrived)) (CC and|cc|took)
               (VP (VBD took|conj|arrived) (NP (NN tea|obj|took))))""",
        "",
    ),
    "an object after two prepositions": (
        """(VP (VP (VB write) (PP (IN to|obl|write))) (CC and|cc|hear)
               (VP (VB hear|conj|write) (PP (IN from|obl|hear))) (, ,|punct|write)
               (NP (NNP Bo|obj|write)))""",
        "obl(hear,Bo) case(Bo,from) punct(from,,) +obl:to(write,Bo)",
    ),
    "an object that a transitive verb shares": (
        """(VP (VP (MD can|aux|make) (VB make)) (CC and|cc|sell)
               (VP (MD will|aux|sell) (VB sell|conj|make) (NP (NNS hats|obj|sell))))""",
        "+obj(make,hats)",
    ),
}


def moved(trace, word="(WHNP-1 (WDT that|obj|{}))"):
    return relative("wanted", trace, word)


TRACED = {
    "against the gap finder": (
        moved(infinitive("sell", "wanted", subject="(NP-SBJ (-NONE- *T*-1))")),
        "+obj(wanted,van) +nsubj:xsubj(sell,van)",
    ),
    "an object of an intransitive verb": (
        moved(infinitive("go", "wanted", "(NP (-NONE- *T*-1))")),
        "obj(go,that) +obj(go,van) +nsubj:xsubj(go,she)",
    ),
    "with the index on the phrase, as in CRAFT": (
        moved(infinitive("go", "wanted", "(NP-1 (-NONE- *T*))")),
        "obj(go,that) +obj(go,van) +nsubj:xsubj(go,she)",
    ),
    "a preposition": (
        relative("took", "(PP (IN in|obl|took) (NP (-NONE- *T*-1)))", "(WHNP-1 (WDT that|obj|{}))"),
        "obl(took,that) case(that,in) +obl:in(took,van)",
    ),
    "an indirect object": (
        relative(
            "gave", "(NP (-NONE- *T*-1)) (NP (NN oil|obj|gave))", "(WHNP-1 (WDT that|obl|{}))"
        ),
        "iobj(gave,that) +iobj(gave,van)",
    ),
    "a silent adverb": (
        relative("bought", "(ADVP (-NONE- *T*-1))", "(WHADVP-1 (-NONE- 0))"),
        "+obl:unmarked(bought,van)",
    ),
    "a trace without its filler": (relative("bought", "(ADVP (-NONE- *T*-7))"), "+obj(bought,van)"),
    "an extraposed clause": (
        """(S (NP-SBJ (NP (NNS men|nsubj|came)) (SBAR (-NONE- *ICH*-1))) (VP (VBD came)
              (SBAR-1 (WHNP-2 (WP who|nsubj|sang))
                      (S (NP-SBJ (-NONE- *T*-2)) (VP (VBD sang|advcl|came))))) (. .|punct|came))""",
        "acl:relcl(men,sang) +nsubj(sang,men)",
    ),
    "an extraposed phrase": (
        """(S (NP-SBJ (NP (NN news|nsubj|came)) (PP (-NONE- *ICH*-1)))
              (VP (VBD came) (PP-1 (IN of|case|war) (NP (NN war|obl|came)))))""",
        "nmod(news,war)",
    ),
    "an expletive": (
        """(S (NP-SBJ (NP (PRP it|nsubj|helps)) (S (-NONE- *EXP*-1)))
              (VP (VBZ helps) (S-1 (VP (TO to|mark|rest) (VP (VB rest|xcomp|helps))))))""",
        "expl(helps,it) csubj(helps,rest)",
    ),
    "a shared object": (
        """(VP (VP (VB sing) (NP (-NONE- *RNR*-1))) (CC and|cc|hum)
               (VP (VB hum|conj|sing) (NP (-NONE- *RNR*-1))) (NP-1 (NNS airs|obl|hum)))""",
        "obj(sing,airs) +obj(hum,airs)",
    ),
    "control by the subject": (
        f"""(S (NP-SBJ-1 (PRP I|nsubj|swore)) (VP (VBD swore) (NP (PRP it|obj|swore))
               {infinitive("go", "swore", subject="(NP-SBJ (-NONE- *-1))")}))""",
        "+nsubj:xsubj(go,I)",
    ),
    "control that the tree leaves open": (
        f"""(S (NP-SBJ (PRP I|nsubj|told)) (VP (VBD told) (NP (PRP it|obj|told))
               {infinitive("go", "told", subject="(NP-SBJ (-NONE- *PRO*))")}))""",
        "+nsubj:xsubj(go,it)",
    ),
}

SHAPES = {
    "conjoined prepositional phrases": (
        """(VP (VBD went) (PP (PP (IN to|case|Rome) (NP (NNP Rome|obl|went))) (CC and|cc|Bern)
                              (PP (IN via|case|Bern) (NP (NNP Bern|conj|went)))))""",
        "conj(Rome,Bern) +obl:via(went,Bern)",
    ),
    "a phrase and a clause": (
        """(VP (VBD left) (UCP (PP (IN at|case|dawn) (NP (NN dawn|obl|left))) (CC and|cc|rained)
               (SBAR (IN as|mark|rained)
                     (S (NP (PRP it|nsubj|rained)) (VP (VBD rained|conj|left))))))""",
        "conj(dawn,rained) +advcl:as(left,rained)",
    ),
    "where inside a noun phrase": (
        """(NP (NP (NN hut)) (SBAR (WHADVP (WRB where|advmod|met))
               (S (NP (PRP we|nsubj|met)) (VP (VBD met|advcl|hut)))))""",
        "acl:relcl(hut,met) +obl(met,hut)",
    ),
    "where outside it": (
        """(VP (VB build) (NP (NN hut|obj|build)) (SBAR (WHADVP (WRB where|advmod|met))
               (S (NP (PRP we|nsubj|met)) (VP (VBD met|advcl|build)))))""",
        "",
    ),
    "a subject after its auxiliary": (
        """(SBARQ (WHNP (WP who|nsubj|met)) (SQ (VBZ has|aux|met) (NP (NNP Bo|compound|met))
                                                (VP (VBN met))))""",
        "nsubj(met,Bo) obj(met,who)",
    ),
    "a noun after verbs that take no object": (
        """(VP (VP (VBD came)) (CC and|cc|died) (VP (VBD died|conj|came)) (, ,|punct|hero)
               (NP (NN hero|parataxis|came)))""",
        "",
    ),
    "there": (
        """(S (NP (EX there|expl|seems)) (VP (VBZ seems) (S (VP (TO to|mark|leak)
              (VP (VB be|cop|leak) (NP (DT a|det|leak) (NN leak|csubj|seems)))))))""",
        "xcomp(seems,be) mark(be,to) nsubj(be,leak)",
    ),
    "it": (
        """(S (NP (PRP it|nsubj|seems)) (VP (VBZ seems) (S (VP (TO to|mark|leak)
              (VP (VB be|cop|leak) (NP (DT a|det|leak) (NN leak|xcomp|seems)))))))""",
        "+nsubj:xsubj(leak,it)",
    ),
    "a verb that agrees with another noun": (
        """(NP (NP (NNS walls)) (PP (IN of|case|hut) (NP (NP (NN hut|nmod|walls))
               (SBAR (WHNP (WDT that|nsubj|leak)) (S (VP (VBP leak|acl:relcl|hut)))))))""",
        "acl:relcl(walls,leak) +nsubj(leak,walls)",
    ),
    "who, after a thing": (
        """(NP (NP (NN friend)) (PP (IN in|case|town) (NP (NP (NN town|nmod|friend))
               (SBAR (WHNP (WP who|nsubj|sang)) (S (VP (VBD sang|acl:relcl|town)))))))""",
        "acl:relcl(friend,sang) +nsubj(sang,friend)",
    ),
    "which, after a thing": (
        """(NP (NP (NN friend)) (PP (IN in|case|town) (NP (NP (NN town|nmod|friend))
               (SBAR (WHNP (WDT which|nsubj|grew)) (S (VP (VBD grew|acl:relcl|town)))))))""",
        "+nsubj(grew,town)",
    ),
    "that cannot stand for a clause": (
        """(VP (VBD saw) (NP (NN jet|obj|saw))
               (SBAR (WHNP (WDT that|nsubj|fell)) (S (VP (VBD fell|advcl|saw)))))""",
        "acl:relcl(jet,fell) +nsubj(fell,jet)",
    ),
    "which can": (
        """(VP (VBD saw) (NP (NN jet|obj|saw))
               (SBAR (WHNP (WDT which|nsubj|helped)) (S (VP (VBD helped|advcl:relcl|saw)))))""",
        "+csubj(helped,saw)",
    ),
    "a verb that agrees with its own": (
        """(NP (NP (NNS walls)) (PP (IN of|case|huts) (NP (NP (NNS huts|nmod|walls))
               (SBAR (WHNP (WDT that|nsubj|leak)) (S (VP (VBP leak|acl:relcl|huts)))))))""",
        "+nsubj(leak,huts)",
    ),
}
CASES = GUESSED | TRACED | SHAPES


@pytest.mark.parametrize(("tree", "expected"), CASES.values(), ids=CASES)
def test_each_rule(tree, expected):
    assert mended(tree) == set(expected.split())


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("the same without brackets around that clause", "(VP (VBD won)"),
        ("an object that a preposition shares", "(CC and"),
        ("conjoined prepositional phrases", "(PP (IN via"),
        ("a subject after its auxiliary", "(NP (NNP Bo"),
    ],
)
def test_a_stray_mark_changes_no_arc_of_a_word(name, before):
    tree, expected = CASES[name]
    root = re.search(r"\(VB\w? (\w+)\)", tree)[1]
    marked = tree.replace(before, f"(SYM-META §|discourse|{root}) {before}")
    assert {arc for arc in mended(marked) if "§" not in arc} == set(expected.split())


@pytest.mark.parametrize("lines", ["gap -*", "gap -obj"])
def test_a_scheme_can_leave_out_the_role_of_a_noun(lines):
    bare, arcs = with_arcs(relative("bought", "", word=""), lines)
    assert len(enhance(bare, arcs).dependent) == len(arcs.governor)


def test_other_conventions_are_left_alone():
    bare, arcs = with_arcs(GUESSED["the object of an infinitive"][0])
    other = Scheme("relations dep nsubj dobj", "stanford.txt")
    assert other.mend(bare, arcs, bare, np.arange(len(bare.shape))) is arcs


LEAVES = """WP_who WDT_that WRB_where VB_sell VB_be VBD_said VBN_sold VBZ_is MD_can TO_to IN_for
RP_up NN_day NNS_hats PRP_it EX_there CC_and ,_, -NONE-_*T*-1 -NONE-_*T*-2 -NONE-_*ICH*-1
-NONE-_*EXP*-2 -NONE-_*RNR*-1 -NONE-_*-2 -NONE-_0"""
PHRASES = "S S SQ VP VP NP NP-1 NP-SBJ-2 PP UCP SBAR SBAR-1 SBARQ WHNP-1 WHNP WHADVP-2"


def random_tree(rng, depth=0):
    if depth and rng.random() < 0.22 * depth:
        return "({} {})".format(*rng.choice(LEAVES.split()).split("_"))
    children = " ".join(random_tree(rng, depth + 1) for _ in range(rng.randint(1, 3)))
    if rng.random() < 0.2:
        return f"(SBAR (WHNP-1 (WP who)) (S {children}))"
    return f"({rng.choice(PHRASES.split())} {children})"


@settings(max_examples=60)
@given(st.integers(0, 2**32))
def test_any_trees_and_arcs_stay_valid(seed):
    rng = random.Random(seed)
    text = "\n".join(f"(ROOT (NN a) {random_tree(rng)})" for _ in range(6))
    trees, bare = read_brackets(text), with_random_heads(rng, text)
    favourites = rng.sample(
        ["acl:relcl", "xcomp", "conj", "obj", "nsubj", "cop", "case", "expl"], 4
    )
    arcs = UD.convert(bare, random_model(rng, favourites))
    arcs = UD.mend(bare, arcs, trees, make_bare_with_nodes(trees)[1])
    assert (arc_depths(arcs.governor) >= 0).all()
    errors = ud_errors(
        "".join(write_conllu(bare, arcs, range(6), None, enhance(bare, arcs, trees)))
    )
    assert [error for error in errors if "edeps-identical" not in error] == []


TRACES = """( (S (NP-SBJ-3 (PRP I)) (VP (VBD left) (NP (NP (DT the) (NN van))
    (SBAR (WHNP-1 (-NONE- 0))
    (S (NP-SBJ (PRP we)) (VP (VBD bought) (ADVP (-NONE- *T*-1))))))
    (S-PRP (NP-SBJ (-NONE- *-3)) (VP (TO to) (VP (VB walk))))) (. .)))"""


def test_all_routes_follow_the_traces(cli, save):
    tree = load_finder("en_ud")(TRACES)
    expected = tree.dependencies(enhanced=True)
    assert (5, "obl:unmarked") in expected[3]
    assert (7, "nsubj:xsubj") in expected[0]
    doc = parse(make_nlp(), TRACES)
    for each in (doc, *(copy(doc) for copy in COPIES.values())):
        assert list(each._.enhanced_dependencies) == expected
    path = save(TRACES)
    for trees in (path, save(cli("binarize", path, "--collapse-unary").out, "binary.mrg")):
        rows = words_of(cli("convert", trees, "--enhanced").out)
        assert ("6:obl:unmarked" in rows[3][8], "8:nsubj:xsubj" in rows[0][8]) == (True, True)


def test_a_doc_keeps_the_basic_arcs_that_it_stored(monkeypatch):
    text = """(SBARQ (WHNP-1 (WP Who)) (SQ (VBD did) (NP (PRP he))
                     (VP (VB want) (S (VP (TO to) (VP (VB go) (ADVP (-NONE- *T*-1))))))))"""
    with monkeypatch.context() as patch:
        patch.setattr(Scheme, "mend", lambda self, bare, arcs, *_: arcs)
        old = parse(make_nlp(), text)
        stored = list(old._.dependencies)
    assert stored != list(parse(make_nlp(), text)._.dependencies)
    assert all(list(copy(old)._.dependencies) == stored for copy in COPIES.values())
