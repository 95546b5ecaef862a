"""Learning the gap finder from traces, and scoring it on them."""

from scripts.gap_finder import Treebank, agreement, learn, write_finder
from spacy_headedness.schemes.gaps.verbs import Frame

PLAIN = """(S (NP-SBJ (PRP We)) (VP (VBD mended) (NP (NNS nets))) (. .))
(S (NP-SBJ (PRP We)) (VP (VBD slept)) (. .))
"""
FAR = """(NP (NP (DT the) (NN net)) (SBAR (WHNP-1 (WDT that)) (S (NP-SBJ (PRP we)) (VP (VBD tried)
    (S (NP-SBJ {}) (VP (TO to) (VP (VB mend) {})))))))
"""
LOW = FAR.format("(-NONE- *)", "(NP (-NONE- *T*-1))")
HIGH = FAR.format("(-NONE- *T*-1)", "")


def test_the_finder_learns_what_the_traces_say(save, tmp_path):
    for tree, verb in ((HIGH, "tried"), (LOW, "mend")):
        treebank = Treebank([save(PLAIN * 3 + tree * 20)])
        finder = learn([treebank])
        filler, gap = next(treebank.gaps())
        assert treebank.arcs.word(gap.host) == verb
        assert finder.best_gap(treebank.arcs, filler) == gap
    odds = {x: finder.verbs.odds(x, Frame(1), Frame(0)) for x in ("mend", "sleep")}
    assert odds["mend"] > odds["sleep"]
    write_finder(finder, tmp_path)
    assert "\nsleep 3 0 0 " in (tmp_path / "verbs.txt").read_text()


def test_the_score_hides_the_traces(save):
    rows = agreement(Treebank([save(LOW + HIGH)]))
    total = next(row for row in rows if row["gaps"] == "all")
    assert (total["count"], total["gap finder"]) == (2, 0.5)
