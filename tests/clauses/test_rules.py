"""What each kind of tree and arcs gives as its clauses."""

import pytest

from .given import clause_of, clauses_of

VAN = """(S (NP (NNP Ann|nsubj|sell)) (VP (VBD did|aux|sell) (RB n't|advmod|sell) (VP (VB sell)
    (NP (NP (DT the|det|van) (NN van|obj|sell)) (SBAR (WHNP (WDT that|obj|buy))
      (S (NP (NNP Bo|nsubj|wanted)) (VP (VBD wanted|acl:relcl|van) (S (VP (TO to|mark|buy)
        (VP (VB buy|xcomp|wanted) (PP (IN from|case|her) (NP (PRP her|obl|buy))))))))))))
    (. .|punct|sell))"""
FARM = """(S (NP (NNP Ann|nsubj|bought)) (VP (VP (VBD bought) (NP (NNS hens|obj|bought)))
    (CC and|cc|sold) (VP (VBD sold|conj|bought) (NP (NNS eggs|obj|sold)))))"""
EATEN = """(S (NP (DT the|det|hen) (NN hen|nsubj:pass|eaten)) (VP (VBD was|aux:pass|eaten)
    (VP (VBN eaten) (PP (IN by|case|fox) (NP (DT a|det|fox) (NN fox|obl:agent|eaten))))))"""
TROUBLE = """(S (NP (NN trouble|nsubj:outer|ill)) (VP (VBZ is|cop|ill) (SBAR (IN that|mark|ill)
    (S (NP (PRP he|nsubj|ill)) (VP (VBD was|cop|ill) (RB not|advmod|ill) (ADJP (JJ ill)))))))"""
IF = """(S (SBAR (RB only|advmod|rains) (IN if|mark|rains) (S (S (NP (PRP it|nsubj|rains))
    (VP (VBZ rains|advcl|move))) (CC and|cc|leak) (S (NP (NNS roofs|nsubj|leak))
    (VP (VBP leak|conj|rains))))) (, ,|punct|rains) (NP (PRP we|nsubj|move))
    (VP (MD may|aux|move) (VP (VB move))))"""
NO_EVENT = """(SINV (PP (IN in|case|event) (NP (DT no|det|event) (NN event|obl|pay)))
    (MD shall|aux|pay) (NP (PRP we|nsubj|pay)) (VP (VB pay) (NP (NNS costs|obj|pay))))"""
SHED = """(NP (NP (DT the|det|shed) (NN shed)) (SBAR (WHPP (IN in|case|which)
    (WHNP (WDT which|obl|work))) (S (NP (PRP we|nsubj|work)) (VP (VBP work|acl:relcl|shed)))))"""
GIVEN = """(S (NP (NNP Bo|nsubj:pass|given)) (VP (VBD was|aux:pass|given) (VP (VBN given)
    (NP (NN tea|obj|given)) (PP (IN by|case|Ann) (NP (NNP Ann|obl:agent|given))))))"""
QUOTE = """(S (NP (PRP he|nsubj|said)) (VP (VBD said) (, ,|punct|won) (`` “|punct|won)
    (S (NP (PRP we|nsubj|won)) (VP (VBD won|ccomp|said)))) (. .|punct|said) ('' ”|punct|said))"""

REFUSE = """(S (NP (PRP we|nsubj|refuse)) (VP (VBP refuse) (S (VP (TO to|mark|sell)
    (VP (VB sell|xcomp|refuse) (CC or|cc|rent) (VB rent|conj|sell))))))"""


def said(verb, rest=""):
    """A sentence in which Ann does something. `~` stands for the verb."""
    return f"(S (NP (NNP Ann|nsubj|~)) (VP (VBD ~) {rest}))".replace("~", verb)


def condition(opening, relation="advcl", rest=""):
    """Ann left, provided that we pay."""
    clause = "(S (NP (PRP we|nsubj|pay)) (VP (VBP pay|ccomp|provided)))"
    return said("left", f"(VP (VBN provided|{relation}|left) {opening} {clause} {rest})")


THAT = "(IN that|mark|pay)"


def shown(clause):
    arguments = (
        f"{x.role} {f'({x.marker}) ' if x.marker else ''}{x.span}" for x in clause.arguments
    )
    return f"{clause.verb}: {'; '.join(arguments)}".strip()


ARGUMENTS = {
    "far and controlled arguments": (
        VAN,
        "sell: subject Ann; object the van that Bo wanted to buy from her",
        "wanted: subject Bo; complement (to) buy from her",
        "buy: subject Bo; object the van; modifier (from) her",
    ),
    "a shared subject": (
        FARM,
        "bought: subject Ann; object hens",
        "sold: subject Ann; object eggs",
    ),
    "an agent": (EATEN, "eaten: subject the hen; agent (by) a fox"),
    "two copulas with one head": (
        TROUBLE,
        "is: subject trouble; complement (that) he was not ill",
        "was: subject he; complement ill",
    ),
    "a narrowed conjunction": (
        IF,
        "rains: subject it",
        "leak: subject roofs",
        "move: subject we; modifier (only if) it rains and roofs leak",
    ),
    "the preposition of a relative word": (SHED, "work: subject we; modifier (in) the shed"),
    "a coordination is one argument": (
        said("met", "(NP (NNP Bo|obj|met) (CC and|cc|Cy) (NNP Cy|conj|Bo))"),
        "met: subject Ann; object Bo and Cy",
    ),
    "roles come before places": (
        """(S (NP (NN today|obl:unmarked|gave)) (NP (PRP we|nsubj|gave)) (VP (VBD gave)
            (NP (PRP her|iobj|gave)) (NP (NN tea|obj|gave)) (ADVP (RB gladly|advmod|gave))))""",
        "gave: subject we; indirect_object her; object tea; modifier today; modifier gladly",
    ),
    "a preposition after a copula": (
        """(S (NP (PRP we|nsubj|Rome)) (VP (VBP are|cop|Rome) (PP (IN in|case|Rome) (NP (NNP Rome)))
            (ADVP (RB now|advmod|Rome))))""",
        "are: subject we; complement (in) Rome; modifier now",
    ),
    "a complement with a clause of its own": (
        """(S (NP (NNP Ann|nsubj|vet)) (VP (VBZ is|cop|vet) (NP (NP (DT a|det|vet) (NN vet))
            (SBAR (WHNP (WP who|nsubj|sings)) (S (VP (VBZ sings|acl:relcl|vet)))))))""",
        "is: subject Ann; complement a vet who sings",
        "sings: subject a vet",
    ),
    "a noun in a flat phrase": (
        """(NP (DT the|det|van) (JJ old|amod|van) (NN van)
            (VP (VBN sold|acl|van) (NP (NN today|obl:unmarked|sold))))""",
        "sold: subject the old van; modifier today",
    ),
    "no auxiliary, and no participle before a noun": (
        """(S (NP (VBN broken|amod|cups) (CC and|cc|chipped) (VBN chipped|conj|broken)
            (NNS cups|nsubj|gone)) (VP (VBP have|aux|gone) (VP (VBN gone))))""",
        "gone: subject broken and chipped cups",
    ),
    "a command behind a label": (
        """(FRAG (NP (NN Step) (CD 2|dep|Step)) (: :|punct|Save)
            (S (VP (VB Save|appos|Step) (NP (PRP it|obj|Save)))))""",
        "Save: object it",
    ),
    "there is no subject": (
        "(S (NP (EX there|expl|is)) (VP (VBZ is) (NP (NN milk|nsubj|is))))",
        "is: subject milk",
    ),
    "the subject of an infinitive stays in its clause": (
        said(
            "wanted",
            "(S (NP (NNP Bo|obj|wanted)) (VP (TO to|mark|go) (VP (VB go|xcomp|wanted))))",
        ),
        "wanted: subject Ann; complement Bo to go",
        "go: subject Bo",
    ),
    "but that of a mere noun is an object": (
        said("made", "(S (NP (NNP Bo|obj|made)) (NP (NN mayor|xcomp|made)))"),
        "made: subject Ann; object Bo; complement mayor",
    ),
    "commas go, and a bracket stays with its partner": (
        said(
            "met",
            """(NP (NP (NNP Bo|obj|met)) (-LRB- [|punct|Cy) (NP (NNP Cy|appos|Bo))
                (-RRB- ]|punct|Cy) (, ,|punct|Bo))""",
        ),
        "met: subject Ann; object Bo [Cy]",
    ),
    "a stranded preposition": (
        """(SBARQ (WHNP (WP who|obl|talk)) (SQ (VBD did|aux|talk) (NP (PRP she|nsubj|talk))
            (VP (VB talk) (PP (IN to|case|who)))))""",
        "talk: subject she; modifier (to) who",
    ),
    "a stranded preposition without a relative word": (
        """(NP (NP (NNS men)) (SBAR (S (NP (PRP she|nsubj|talked))
            (VP (VBD talked|acl:relcl|men) (PP (IN to|obl|talked))))))""",
        "talked: subject she; modifier (to) men",
    ),
    "a modifier before both verbs": (
        """(S (NP (NN today|obl:unmarked|sang)) (NP (PRP we|nsubj|sang))
            (VP (VP (VBD sang)) (CC and|cc|left) (VP (VBD left|conj|sang))))""",
        "sang: subject we; modifier today",
        "left: subject we; modifier today",
    ),
    "an aside after what it reports": (
        """(S (NP (NNP Ann|nsubj|left)) (VP (VBD left))
            (PRN (NP (PRP he|nsubj|said)) (VP (VBD said|parataxis|left))))""",
        "left: subject Ann",
        "said: subject he; complement Ann left",
    ),
    "an object has no preposition": (
        said("won", "(NP (IN about|case|ten) (CD ten|obj|won))"),
        "won: subject Ann; object about ten",
    ),
    "a phrase with of that the tree parts from its noun": (
        said("sent", "(NP (NNS copies|obj|sent)) (PP (IN of|case|it) (NP (PRP it|obl|sent)))"),
        "sent: subject Ann; object copies of it",
    ),
    "and one that belongs to the verb": (
        said("warned", "(NP (NNP Bo|obj|warned)) (PP (IN of|case|it) (NP (PRP it|obl|warned)))"),
        "warned: subject Ann; object Bo; modifier (of) it",
    ),
    "the tree says where an object ends": (
        said("did", "(NP (NP (NN work|obj|did)) (PP (IN on|case|it) (NP (PRP it|obl|did))))"),
        "did: subject Ann; object work on it",
    ),
    "but not where a time is part of it": (
        said("did", "(NP (NN work|obj|did) (NN today|obl:unmarked|did))"),
        "did: subject Ann; object work; modifier today",
    ),
    "when is a conjunction": (
        said(
            "left",
            "(SBAR (WHADVP (WRB when|advmod|won)) (S (PRP we|nsubj|won) (VBD won|advcl|left)))",
        ),
        "left: subject Ann; modifier (when) we won",
        "won: subject we; modifier when",
    ),
    "a participle as a conjunction": (
        condition(THAT),
        "left: subject Ann; modifier (provided that) we pay",
        "pay: subject we",
    ),
    "the same without that": (
        condition(""),
        "left: subject Ann; modifier (provided) we pay",
        "pay: subject we",
    ),
    "and with a word inside, though the arcs make it a complement": (
        condition(f"(RB always|advmod|provided) {THAT}", "xcomp"),
        "left: subject Ann; modifier (provided always that) we pay",
        "pay: subject we",
    ),
    "but not as a verb with an object": (
        condition(f"(NN proof|obj|provided) {THAT}"),
        "left: subject Ann; modifier provided proof that we pay",
        "provided: object proof; complement (that) we pay",
        "pay: subject we",
    ),
    "nor as a conjunct of the main verb": (
        condition(THAT, "conj"),
        "left: subject Ann",
        "provided: subject Ann; complement (that) we pay",
        "pay: subject we",
    ),
    "a bracket that opens inside a word": (
        said("sent", "(NP (NN file[s|obj|sent)) (-RRB- ]|punct|sent)"),
        "sent: subject Ann; object file[s]",
    ),
    "a closing mark that is not the phrase's": (
        said("sent", "(NP (NN files|obj|sent)) (-RRB- ]|punct|sent)"),
        "sent: subject Ann; object files",
    ),
    "a negation with the tag of a modal": (
        "(S (PRP we|nsubj|go) (VP (MD can|aux|go) (MD not|advmod|go) (VP (VB go))))",
        "go: subject we",
    ),
    "no verb": ("(NP (DT the|det|end) (NN end))",),
}


@pytest.mark.parametrize("case", ARGUMENTS.values(), ids=ARGUMENTS)
def test_arguments(case):
    tree, *expected = case
    assert list(map(shown, clauses_of(tree))) == expected


def test_the_predicate_has_auxiliaries_negation_and_particle():
    clause = clause_of(
        """(S (NP (PRP we|nsubj|give)) (VP (MD can|aux|give) (ADVP (RB no|advmod|longer)
            (RBR longer|advmod|give)) (ADVP (RB simply|advmod|give))
            (VP (VB give) (NP (PRP it|obj|give)) (PRT (RP up|compound:prt|give)))))""",
        "give",
    )
    assert [x.text for x in clause.predicate] == ["can", "no", "longer", "give", "up"]
    assert (clause.negated, clause.passive, clause.modal.text) == (True, False, "can")
    assert shown(clause) == "give: subject we; object it; modifier simply"


def subject(phrase):
    return f"(S (NP {phrase}) (VP (VBD won)))"


NEGATED = [
    said("won", "(ADVP (RB never|advmod|won))"),
    said("won", "(NP (NN nothing|obj|won))"),
    said("won", "(NP (DT no|det|cup) (NN cup|obj|won))"),
    said("won", "(ADVP (RB nowhere|advmod|won))"),
    said("won", "(PP (IN against|case|nobody) (NP (NN nobody|obl|won)))"),
    subject("(NN Nobody|nsubj|won)"),
    subject("(CC neither|cc:preconj|Bo) (NNP Bo|nsubj|won) (CC nor|cc|Cy) (NNP Cy|conj|Bo)"),
    "(S (CC nor|cc|won) (VBP have|aux|won) (NP (PRP we|nsubj|won)) (VP (VBN won)))",
    "(VP (VBP have|aux|won) (ADVP (RB not|advmod|yet) (RB yet|advmod|won)) (VP (VBN won)))",
    """(SINV (PP (IN at|case|time) (NP (DT no|det|time) (NN time|obl|won)))
        (VBP have|aux|won) (NP (PRP we|nsubj|won)) (VP (VBN won)))""",
    """(VP (VBD left) (PP (IN without|mark|won)
        (S (VP (VBG having|aux|won) (VP (VBN won|advcl|left))))))""",
]
NOT_NEGATED = [
    said("won"),
    said("won", "(RB not|advmod|won) (RB only|advmod|won)"),
    said("won", "(PP (IN in|case|time) (NP (DT no|det|time) (NN time|obl|won)))"),
    said("won", "(NP (NN nothing|obj|won) (PP (IN but|case|cups) (NNS cups|nmod|nothing)))"),
    said("won", "(ADVP (RB not|advmod|surprisingly) (RB surprisingly|advmod|won))"),
    subject("(RB not|advmod|Bo) (NNP Bo|nsubj|won) (CC but|cc|Cy) (NNP Cy|conj|Bo)"),
    subject(
        "(QP (DT no|advmod|more) (JJR more|advmod|six) (CD six|nummod|men)) (NNS men|nsubj|won)"
    ),
    "(NP (NP (NN nobody)) (SBAR (WHNP (WP who|nsubj|won)) (S (VP (VBD won|acl:relcl|nobody)))))",
]


@pytest.mark.parametrize("tree", NEGATED + NOT_NEGATED)
def test_negation(tree):
    assert clause_of(tree, "won").negated == (tree in NEGATED)


def test_a_negation_belongs_to_one_of_two_copulas():
    assert [x.negated for x in clauses_of(TROUBLE)] == [False, True]


@pytest.mark.parametrize(
    ("tree", "passive"),
    [
        ("(VP (VBD was|aux:pass|sold) (VP (VBN sold)))", True),
        ("(NP (NP (NNS vans)) (VP (VBN sold|acl|vans)))", True),
        ("(VP (VBN sold) (PP (IN by|case|Bo) (NP (NNP Bo|obl:agent|sold))))", True),
        ("(VP (VBZ has|aux|sold) (VP (VBN sold)))", False),
        (said("sold"), False),
    ],
)
def test_voice(tree, passive):
    assert clause_of(tree, "sold").passive == passive


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (VAN, ["sell", "wanted that sell", "buy to wanted"]),
        (FARM, ["bought", "sold"]),
        (IF, ["rains if move", "leak if move", "move"]),
        (TROUBLE, ["is", "was that is"]),
        (QUOTE, ["said", "won said"]),
        (SHED, ["work which"]),
        (condition(THAT), ["left", "pay provided that left"]),
        (
            condition(
                "",
                rest="""(CC and|cc|given) (VP (VBN given|conj|provided)
                    (S (PRP it|nsubj|fits) (VBZ fits|ccomp|given)))""",
            ),
            ["left", "pay provided left", "fits given left"],
        ),
        (
            """(NP (NP (NNS hens)) (SBAR (SBAR (WDT that|nsubj|lay) (VBP lay|acl:relcl|hens))
                (CC and|cc|sing) (SBAR (WDT which|nsubj|sing) (VBP sing|conj|lay))))""",
            ["lay that", "sing which"],
        ),
        (
            said("left", "(SBAR (WHADVP (WRB when|advmod|won)) (S (VP (VBD won|advcl|left))))"),
            ["left", "won when left"],
        ),
        (
            said(
                "left", "(SBAR (IN so|mark|won) (IN that|fixed|so) (S (VP (VBD won|advcl|left))))"
            ),
            ["left", "won so that left"],
        ),
        (
            said(
                "left", "(: ;|punct|won) (S (NP (PRP we|nsubj|won)) (VP (VBD won|parataxis|left)))"
            ),
            ["left", "won"],
        ),
        (
            said("left", "(PRN (NP (PRP he|nsubj|said)) (VP (VBD said|parataxis|left)))"),
            ["left said", "said"],
        ),
    ],
)
def test_each_verb_with_its_marker_and_parent(tree, expected):
    found = ((x.verb, x.marker, x.parent and x.parent.verb) for x in clauses_of(tree))
    assert [" ".join(x.text for x in row if x is not None) for row in found] == expected


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (VAN, ["Ann did n't sell the van .", "Bo wanted", "that to buy from her"]),
        (FARM, ["Ann bought hens", "and sold eggs"]),
        (TROUBLE, ["trouble is", "that he was not ill"]),
    ],
)
def test_own_tokens(tree, expected):
    assert [" ".join(x.text for x in clause.tokens) for clause in clauses_of(tree)] == expected


@pytest.mark.parametrize(
    ("tree", "verb", "text"),
    [
        (FARM, "sold", "Ann sold eggs"),
        (VAN, "wanted", "Bo wanted to buy from her"),
        (VAN, "buy", "Bo to buy the van from her"),
        (SHED, "work", "we work in the shed"),
        (REFUSE, "rent", "we to rent"),
        (IF, "rains", "it rains"),
        (IF, "move", "only if it rains and roofs leak, we may move"),
        (QUOTE, "said", "he said, “we won.”"),
        (
            """(S (S (VP (VBG waving|advcl|left))) (, ,|punct|waving)
                (NP (NNP Ann|nsubj|left)) (VP (VBD left)))""",
            "waving",
            "Ann waving",
        ),
        (said("won", "(NFP-META [1]|punct|won) (NP (NNS cups|obj|won))"), "won", "Ann won cups"),
    ],
)
def test_text(tree, verb, text):
    assert clause_of(tree, verb).text == text


ON_SHELF = "(PP (IN on|case|shelves) (NP (NNS shelves|obl|put)))"


@pytest.mark.parametrize(
    ("tree", "verb", "expected"),
    [
        (EATEN, "eaten", ["a fox|eaten|the hen"]),
        (GIVEN, "given", ["Ann|given|tea", "Ann|given tea|Bo"]),
        (VAN, "sell", ["Ann|didn't sell|the van that Bo wanted to buy from her"]),
        (SHED, "work", ["we|work in|the shed"]),
        (TROUBLE, "was", ["he|was not|ill"]),
        (NO_EVENT, "pay", ["we|in no event shall pay|costs"]),
        (IF, "move", []),
        (
            said("put", f"(NP (NN jam|obj|put)) {ON_SHELF}"),
            "put",
            ["Ann|put|jam", "Ann|put jam on|shelves"],
        ),
        (
            f"""(S (NP (NN jam|nsubj:pass|put))
                (VP (VBD was|aux:pass|put) (RB not|advmod|put) (VP (VBN put) {ON_SHELF})))""",
            "put",
            ["None|not put|jam", "jam|was not put on|shelves"],
        ),
    ],
)
def test_triples(tree, verb, expected):
    assert ["|".join(map(str, triple)) for triple in clause_of(tree, verb).triples] == expected
