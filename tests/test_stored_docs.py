"""Docs, Trees and pipelines open in every way that each release could store them.

Each archive under `fixtures/releases` was written by the release that it is named after, and
is never written again. `answers.json` holds what that release said of what it had stored.
"""

import json
import pickle
import subprocess
import sys
import tarfile

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .conftest import ROOT, make_nlp
from .documents import parse, trees_of

RELEASES = ["a58a019", "9665b2e", "e1ac252"]
READERS = {
    "doc.bin": lambda data: Doc(Vocab()).from_bytes(data),
    "doc.pickle": pickle.loads,
    "docs.spacy": lambda data: next(DocBin().from_bytes(data).get_docs(Vocab())),
}


def answers(doc):
    return {
        "text": doc.text,
        "trees": trees_of(doc),
        "confidences": [round(tree.confidence, 4) for tree in doc._.headed_trees],
        "dependencies": [list(dependency) for dependency in doc._.dependencies],
        "phrases": [[span.start, span.end, span.label_] for span in doc._.constituent_spans],
        "tokens": [[token.tag_, token.pos_, token.dep_, token.head.i] for token in doc],
    }


def stored_by(release, setting):
    with tarfile.open(ROOT / f"tests/fixtures/releases/{release}.tar.xz") as archive:
        return {
            member.name.removeprefix(f"{setting}/"): archive.extractfile(member).read()
            for member in archive
            if member.isfile() and member.name.startswith(setting)
        }


@pytest.fixture(
    scope="module",
    params=[(x, setting) for x in RELEASES for setting in ("plain", "with_dependencies")],
    ids="-".join,
)
def files(request):
    return stored_by(*request.param)


def then(files):
    """Anchors are worked out and not stored, and an empty element no longer shows its mark."""
    text = files["answers.json"].decode().replace("-NONE-=H", "-NONE-")
    return json.loads(text, object_hook=lambda x: {key: x[key] for key in x if key != "anchors"})


@pytest.mark.parametrize("name", READERS)
def test_a_doc(nlp, files, name):
    doc = READERS[name](files[name])
    assert answers(doc) == then(files)["doc"]
    assert answers(pickle.loads(pickle.dumps(doc))) == then(files)["doc"]


def test_a_copy_a_sentence_and_joined_sentences(nlp, files):
    assert list(map(answers, pickle.loads(files["copies.pickle"]))) == then(files)["copies"]


def test_a_pipeline(files, save, tmp_path):
    for name, content in files.items():
        save(content, name)
    loaded, given = spacy.load(tmp_path / "pipeline"), then(files)["given"]
    sets_dependencies = loaded.get_pipe("constituent_heads").set_dependencies
    rebuilt = make_nlp(set_dependencies=sets_dependencies).from_bytes(files["pipeline.bin"])
    for nlp in (loaded, rebuilt):
        found, wanted = answers(parse(nlp, *given)), then(files)["pipeline"]
        assert found["trees"] == wanted["trees"]
        assert found["tokens"] == wanted["tokens"]


@pytest.mark.parametrize("release", RELEASES[1:])
def test_a_pickled_doc_has_its_chunks_in_a_program_that_imports_nothing(release):
    files = stored_by(release, "with_dependencies")
    program = (
        "import json, pickle, sys; doc = pickle.load(sys.stdin.buffer); "
        "print(json.dumps([[x.text for x in doc.noun_chunks], [*map(str, doc._.headed_trees)]]))"
    )
    output = subprocess.check_output([sys.executable, "-c", program], input=files["doc.pickle"])
    chunks, trees = json.loads(output)
    assert trees == then(files)["doc"]["trees"]
    # Chunks are worked out anew, and now close a bracket that opened inside them.
    assert [chunk.rstrip("]") for chunk in chunks] == then(files)["chunks"]


@pytest.mark.parametrize("release", RELEASES[1:])
def test_pickled_trees(release):
    files = stored_by(release, "plain")
    trees = pickle.loads(files["trees.pickle"])
    found = [[str(x), x.words, [node.label for node in x.subtrees()]] for x in trees]
    assert found == then(files)["trees"]
    assert trees[-1].to_conllu().split("\t")[1:3] == ["Las", "el"]
    for tree in trees:
        assert tree.binarize().debinarize() == tree
