"""The workflows that build en_mini and en_ud, on miniature corpora and random encoders."""

import pytest

from spacy_headedness import load_finder
from spacy_headedness.parsing.parser_loading import load_parser
from spacy_headedness.trees.brackets import read_brackets, write_brackets

from ..miniature import _write, _zip
from ..projects import copy_project, run_workflow, tables
from ..samples import ENGLISH, OWLS, dependencies, unmarked
from .ud_sample import write_treebank

transformers = pytest.importorskip("transformers")
pytest.importorskip("benepar")

from scripts.en_mini.batches import load_subwords  # noqa: E402
from scripts.en_mini.encoders import save_student_encoder  # noqa: E402
from scripts.en_mini.sentences import by_corpus, read_sentences, to_forest  # noqa: E402
from scripts.en_mini.vectors import WIDTH  # noqa: E402

from ..checkpoints import save_encoder  # noqa: E402


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = copy_project(tmp_path_factory.mktemp("project"))
    corpora, work = project / "my corpora", project / "work/en_mini"
    for part in ("train", "dev"):
        _write(corpora / f"ewt/en_ewt-ud-{part}.conllu", dependencies(ENGLISH))
    _write(corpora / "masc/src/main/resources/Propbank/a.mrg", f"( (CODE <TEXT>))\n( {OWLS})")
    write_treebank(
        corpora / "gum/const/GUM_news_train.ptb", corpora / "gum/dep/GUM_news_train.conllu"
    )
    _zip(corpora / "nltk/names.zip", {"names/female.txt": "Mira", "names/male.txt": "Tobias"})
    tagged = {"m/a.txt": "Owls_NNS like_VBP figs_NNS", "m/wsj_0001.txt": "Licensed_JJ text_NN"}
    _zip(corpora / "nltk/masc_tagged.zip", tagged)
    _zip(corpora / "nltk/state_union.zip", {"s/1999.txt": "We sat. It is the cat."})

    sizes = {"hidden_size": WIDTH, "num_hidden_layers": 1, "intermediate_size": 8}
    config = transformers.AutoConfig.from_pretrained(
        save_encoder("xlm-roberta", work / "teacher-encoder"), **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(work / "teacher-encoder")
    uncased = save_encoder("bert", project / "uncased")
    vocabulary = transformers.AutoTokenizer.from_pretrained(uncased).get_vocab()
    for spare, word in enumerate(["The", "Owls"]):
        vocabulary[f"[unused{spare}]"] = vocabulary.pop(word)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(uncased)
    save_student_encoder(str(uncased), work / "student-encoder")
    return project


def test_an_uncased_encoder_sees_capitals(project):
    tokenizer = load_subwords(project / "work/en_mini/student-encoder").tokenizer
    tokens = tokenizer.encode("The CAT I sat", add_special_tokens=False).tokens
    assert tokens == ["⇧", "the", "⇪", "cat", "i", "sat"]
    for text, mark in [("Ø", "⇧"), ("the É", "⇧"), ("the E\u0301a", "⇧"), ("ΣΑ", "⇪")]:
        assert tokenizer.encode(text).tokens.count(mark) == 1
    assert "⇧" not in tokenizer.encode("é aÉ").tokens


def test_the_bundled_models_learned_the_treebanks(project):
    for command, steps in {"train-teacher": 36, "distil-en-mini": 72, "bundle-en-mini": 72}.items():
        run_workflow(project, command, steps=steps, bundle="bundle")
    sentences = read_sentences(project / "work/en_mini/sentences.jsonl.gz")
    assert [x.words for x in sentences if x.corpus == "masc-text"] == [["Owls", "like", "figs"]]
    assert not [x for x in sentences if "test" in x.corpus]
    wanted = unmarked(f"(ROOT {tree})" for tree in ENGLISH)
    silver = by_corpus(read_sentences(project / "work/en_mini/parsed.jsonl.gz"))["ewt-dev"]
    assert write_brackets(to_forest(silver)) == unmarked(ENGLISH).splitlines()
    parsed = load_parser(str(project / "bundle/en_mini")).parse_forest(
        read_brackets(wanted).words_by_tree()
    )
    assert write_brackets(parsed) == wanted.replace("ROOT", "TOP").splitlines()
    assert "| GUM test | 100.00 |" in " ".join((project / "bundle/en_mini.md").read_text().split())

    run_workflow(project, "en-ud", steps=20, bundle="bundle")
    labelled = by_corpus(read_sentences(project / "work/en_ud/sentences.jsonl.gz"))
    arcs = {name: {(*x.words, *x.governors) for x in group} for name, group in labelled.items()}
    assert arcs["craft-train"] == arcs["ewt-dev"]
    assert "flat" in load_finder(project / "bundle/en_ud.msgpack").relations
    assert "CC BY-SA 4.0" in (project / "bundle/en_ud.md").read_text()
    heads = {row["corpus"]: row["heads"] for row in tables(project, "en_ud")[0]}
    assert heads == {"GUM dev": 1, "GUM test": 1, "EWT dev": 1}
