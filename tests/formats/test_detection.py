"""One sniffer names the format for the readers of trees, of spans and of raw text."""

import pytest

from spacy_headedness.formats.detection import Kind, detect_format

from ..samples import CAT, ENGLISH, dependencies


@pytest.mark.parametrize("may_be_prose", [False, True])
@pytest.mark.parametrize(
    ("sample", "kind"),
    [
        (f"# saved by hand\n{CAT}\n", Kind.BRACKETS),
        ("#1:1.[0]NP(Head:Nab:貓)#。(PERIODCATEGORY)\n", Kind.SINICA),
        ("d\t0\t0\tOwls\tNNS\t(TOP(S(NP*)\t-\nd\t0\t1\thoot\tVB\t*))\t-\n", Kind.CONLL2012),
        (dependencies(ENGLISH), Kind.CONLLU),
        (f"# constituency = {CAT}\n{dependencies(ENGLISH)}", Kind.STANZA),
        ('{\n  "text": "Owls hoot."\n}', Kind.JSON),
        ('["An \\"owl\\"", {"entities": []}]', Kind.JSON),
        ("Owls/NNS hoot/VBP ./.", Kind.TAGGED_WORDS),
        ("Owls_NNS hoot_VBP\nWe_PRP left_VBD\n", Kind.TAGGED_WORDS),
        ("The/at owl/nn left/vbd ./.\n", Kind.TAGGED_WORDS),
        ("猫/NN 睡觉/VV 。/PU\n", Kind.TAGGED_WORDS),
        ("Ada|B-PER left|O\n", Kind.IOB_WORDS),
        ("Ada B-PER\nleft O\n. O\n", Kind.IOB_COLUMNS),
        ("Owls\tNNS\nhoot\tVBP\n.\t.\n", Kind.TAGGED_COLUMNS),
        ('id,text\n1,"Owls hoot, and cats nap."\n', Kind.TABLE),
        (',Review text,Stars\n0,"It broke.\nTwice.",1\n1,Fine,4\n', Kind.TABLE),
        ('"id";"text"\n"1";"Owls hoot."\n', Kind.TABLE),
        ("label\tsentence\ngood\tOwls hoot.\nbad\tCats nap.\n", Kind.TABLE),
        ("crop,2019,2020\nrye,3,4\noats,5,6\n", Kind.TABLE),
        ("id,text\n1,Owls hoot, and cats nap.\n2,Fine\n", Kind.TABLE),
        ("Die\tART\nEule\tNN\nruft\tVVFIN\nlaut\tADJD\n", Kind.TAGGED_COLUMNS),
        ("%PDF-1.7\n", Kind.NOT_TEXT),
    ],
)
def test_formats_are_named(sample, kind, may_be_prose):
    assert detect_format(sample, may_be_prose=may_be_prose) is kind


@pytest.mark.parametrize(
    ("sample", "kind"),
    [
        ("d\t0\t0\tHer\t_\t_\t(1|(2)\nd\t0\t1\towl\t_\t_\t1)\n", Kind.UNPARSED_CONLL2012),
        ("7\t0\t0\tOwls\t_\t_\t_\t(1)\n", Kind.UNPARSED_CONLL2012),
        ("1\t(\t(\tPUNCT\t-LRB-\t_\t0\troot\t_\t_\n", Kind.CONLLU),
        ("1\t0\t0\tNUM\tCD\t_\t0\troot\t_\t_\n", Kind.CONLLU),
        (f"doc\t3\t0\tgold\t{CAT}\n", Kind.BRACKETS),
    ],
)
def test_rows_that_look_like_another_format(sample, kind):
    assert detect_format(sample) is kind


@pytest.mark.parametrize(
    "sample",
    [
        "",
        f"A tree looks like this:\n\n{CAT}\n",
        'A row looks like this:\n{"text": "Owls"}\n',
        "(Wire (UK)) Owls hunt mice.\n",
        '["Hush," she said] and left.\n',
        "2 eggs for the dough, and 1 to glaze\n",
        "Hello, world\nGoodbye, moon\n",
        "Eggs,milk and flour are needed.\nMix,then bake.\n",
        "TCP/IP AC/DC I/O\n",
        "src/main docs/index tests/unit\n",
        "and/or he/she\n",
        "Plan A\nPlan B\n",
        "Ann:\tAre you in?\nBo:\tNot yet.\n",
        "Ann\tGood morning\nBo\tMorning\nAnn\tAre you in\n",
        "Waco TX\nReno NV\nGary IN\n",
        "Essay: A\nTalk: B\nExam: C\n",
        "./configure\n./install\n",
    ],
)
def test_prose_is_left_alone(sample):
    assert detect_format(sample, may_be_prose=True) is None
