import pickle

import pytest
from spacy.tokens import Doc

from spacy_headedness import (
    HeadednessError,
    HeadednessWarning,
    TreeMatcher,
    TreePattern,
    attach_trees,
    doc_from_trees,
)

from ..samples import CAT, FIGS, OWLS


@pytest.fixture
def doc(nlp):
    return nlp(doc_from_trees(nlp.vocab, [CAT, f"(TOP {OWLS})", FIGS]))


def matcher_for(doc, finder=None, **patterns):
    matcher = TreeMatcher(doc.vocab, finder)
    for key, texts in patterns.items():
        matcher.add(key, texts)
    return matcher


def found(matcher, tokens):
    return [(span.label_, span.text.strip()) for span in matcher(tokens)]


def test_labelled_spans_in_order_and_each_node_once(doc):
    matcher = matcher_for(doc, PLURAL=["NP < NNS", "NP < CC"], WORD=["cat|hoot"])
    expected = [("WORD", "cat"), ("PLURAL", "Owls"), ("WORD", "hoot"), ("PLURAL", "figs and plums")]
    assert found(matcher, doc) == found(pickle.loads(pickle.dumps(matcher)), doc) == expected
    assert (len(matcher), "WORD" in matcher) == (2, True)
    matcher.remove("WORD")
    assert (len(matcher(doc)), "WORD" in matcher) == (2, False)


def test_a_star_that_matches_nothing_gets_a_warning(doc):
    with pytest.warns(HeadednessWarning, match="__ is any node"):
        assert matcher_for(doc, X=["VP < *"])(doc) == []


def test_named_nodes(doc):
    matcher = matcher_for(doc, VERB=["VP < __=verb < NP=object", "VP < VBD=verb"])
    first, second = matcher.finditer(doc)
    assert (first["verb"].text, first["verb"].label_, first["object"]) == ("sat", "verb", None)
    assert second["object"].text == "figs and plums"
    assert (second.tree.label, second.tree.sent_id, second.span.start) == ("VP", "3", 11)


def test_a_span_is_searched_within_its_sentences(doc):
    matcher = matcher_for(doc, X=["NP > S", "NN >> PP"])
    assert found(matcher, doc[1:8]) == [("X", "mat"), ("X", "Owls")]
    assert found(matcher, doc[10:]) == [("X", "We")]
    assert [x for sentence in doc.sents for x in matcher(sentence)] == matcher(doc)
    assert matcher(doc[3:3]) == matcher(Doc(doc.vocab)) == []


def test_every_sentence_has_one_wrapper(doc):
    for text in ["ROOT", "S > TOP", "_ROOT_ <# S"]:
        assert [x.text for x in matcher_for(doc, "own", X=[text])(doc)] == [
            x.text for x in doc.sents
        ]
        assert len(list(TreePattern(text, "own").finditer(doc._.headed_trees))) == 3


def test_the_heads_are_the_docs_or_the_finders(doc):
    with pytest.raises(HeadednessError, match=r"finder='collins'.*finder='own'"):
        matcher_for(doc, X=["__ ># PP"])(doc)
    assert found(matcher_for(doc, "own", X=["__ ># PP"]), doc) == [("X", "the mat")]
    assert found(matcher_for(doc, "collins", X=["__ ># PP"]), doc) == [("X", "on")]
    assert doc[3:6]._.head_token.text == "mat"
    assert found(matcher_for(doc, X=["__ ># PP"]), doc_from_trees(doc.vocab, CAT)) == [("X", "on")]


def test_a_loop_may_merge_each_match(doc):
    seen = []
    for match in matcher_for(doc, X=["NP <- /^NN/=last"]).finditer(doc):
        seen.append((match.span.text.strip(), match["last"].text.strip()))
        with doc.retokenize() as retokenizer:
            retokenizer.merge(match.span)
    assert seen == [
        ("The cat", "cat"),
        ("the mat", "mat"),
        ("Owls", "Owls"),
        ("figs and plums", "plums"),
    ]


def test_a_match_inside_a_merged_one_is_refused(doc):
    matches = matcher_for(doc, X=["PP", "NP > PP"]).finditer(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(next(matches).span)
    with pytest.raises(HeadednessError, match="retokenized"):
        next(matches)


def test_whitespace_and_empty_elements(nlp):
    doc = nlp.make_doc("\nGo  home")
    attach_trees(doc, ["(S (NP (-NONE- *)) (VP (VB Go) (NP (NN home))))"])
    assert found(matcher_for(doc, X=["NP"]), doc) == [("X", "home")]
    [match] = matcher_for(doc, X=["VP $- NP=subject"]).finditer(doc)
    assert (match.span.text, match["subject"]) == ("Go  home", None)


def test_slips(nlp, doc):
    matcher = matcher_for(doc, X=["NP"])
    for slip, message in [
        (lambda: matcher.add("Y", "NP"), "list of patterns"),
        (lambda: matcher.add("Y", ["NP", "NP <"]), "mistake at character 5"),
        (lambda: matcher.remove("Y"), "no key"),
        (lambda: matcher("Owls hoot."), "a Doc or a Span"),
        (lambda: matcher(nlp.make_doc("Owls hoot.")), "no constituency parse"),
    ]:
        with pytest.raises(HeadednessError, match=message):
            slip()
