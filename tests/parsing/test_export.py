"""One decoder for all models: benepar's own trees, on torch and once exported."""

import random
import shutil

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_headedness import HeadednessError
from spacy_headedness.parsing.cky import best_trees
from spacy_headedness.parsing.parser_loading import load_parser
from spacy_headedness.trees.brackets import read_brackets, write_brackets
from spacy_headedness.trees.spacing import guess_spaces

from ..samples import ENGLISH

benepar = pytest.importorskip("benepar")
torch = pytest.importorskip("torch")

from spacy_headedness.parsing.export import export_parser  # noqa: E402
from spacy_headedness.parsing.quantization import fix_scales  # noqa: E402
from spacy_headedness.parsing.torch_parser import save_for_benepar  # noqa: E402

from ..checkpoints import save_encoder, train_checkpoint  # noqa: E402

WORDS = [*read_brackets("".join(ENGLISH)).words, "unseen", "’s", "—", "“", "(", "3.5", "n't"]
SENTENCES = [random.Random(size).choices(WORDS, k=size) for size in (1, 2, 3, 7, 8, 15, 16, 40)]
SAMPLES = read_brackets("".join(ENGLISH)).words_by_tree()


def trees(parser, sentences=SENTENCES):
    return write_brackets(parser.parse_forest(sentences))


@pytest.fixture(scope="module", params=["t5", "bert", "electra", "xlm-roberta"])
def model(request, tmp_path_factory):
    """Its classifiers are random, so that its trees are full and follow every weight."""
    folder = tmp_path_factory.mktemp(request.param)
    encoder = save_encoder(request.param, folder / "encoder")
    layers = 0 if request.param == "bert" else 2
    network = load_parser(str(train_checkpoint(encoder, folder, 1, layers=layers))).model
    torch.manual_seed(0)
    for weights in [*network.f_label.parameters(), *network.f_tag.parameters()]:
        torch.nn.init.normal_(weights)
    save_for_benepar(network, folder / "random")
    return str(folder / "random")


def test_benepars_own_trees_before_and_after_export(model, cli, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("benepar", config={"model": model})
    docs = (
        Doc(nlp.vocab, words, guess_spaces(words), sent_starts=[True] + [False] * len(words[1:]))
        for words in SENTENCES
    )
    wanted = [f"(TOP {nlp(doc)[:]._.parse_string})" for doc in docs]
    assert wanted[-1].count("(") > 1.5 * len(SENTENCES[-1])
    assert trees(load_parser(model)) == wanted
    cli("export-parser", model, "-o", tmp_path / "exported")
    assert trees(load_parser(str(tmp_path / "exported"))) == wanted


@pytest.mark.parametrize("sample", [[], SENTENCES * 7], ids=["by row", "fixed"])
def test_int8_is_close_and_does_not_depend_on_the_batch(model, sample):
    original = load_parser(model)
    rounded = export_parser(original, int8=True, sample=sample)
    assert (b"ReduceMax" in rounded.files["network.onnx"]) == (not sample)
    encoded = [rounded.subwords.encode(words, guess_spaces(words)) for words in SENTENCES]
    batch = rounded.subwords.pad(encoded)
    exact, close = (parser.run_network(batch)[0][-1] for parser in (original, rounded))
    assert np.abs(exact - close).mean() < 0.05 * np.abs(exact).mean()
    assert trees(rounded) == [trees(rounded, [words])[0] for words in SENTENCES]


def test_an_input_with_outliers_keeps_a_scale_for_each_row():
    plain = np.random.default_rng(0).normal(size=(200, 64))
    spiked = plain * np.where(np.arange(200) % 10, 1, 1000)[:, None]
    assert list(fix_scales(["plain", "spiked"], lambda: [[plain, spiked]])) == ["plain"]


def test_only_a_column_with_large_values_is_damped():
    plain = np.random.default_rng(0).choice([-1.0, 1.0], size=(200, 4))
    scales = fix_scales(["plain", "loud"], lambda: [[plain, plain * [1, 1, 1, 100]]])
    assert scales["plain"].damping is None
    assert scales["loud"].damping == pytest.approx([1, 1, 1, 0.1])


def test_a_sample_must_be_large_and_go_with_int8(parser_model, cli, save, tmp_path):
    command = ["export-parser", parser_model, "-o", tmp_path / "out", "--sample", save(ENGLISH[0])]
    assert "Give both" in cli(*command, fails=True).err
    assert "50 sentences" in cli(*command, "--int8", fails=True).err


def test_a_trained_parser_keeps_its_trees_in_a_smaller_folder(parser_model, cli, tmp_path):
    sizes = []
    for options in ([], ["--int8"]):  # The second replaces the first.
        cli("export-parser", parser_model, "-o", tmp_path / "out", *options)
        sizes.append((tmp_path / "out/network.weights").stat().st_size)
        exported = load_parser(str(tmp_path / "out"))
        assert trees(exported, SAMPLES) == trees(load_parser(parser_model), SAMPLES)
    assert sizes[1] < sizes[0]
    assert "exported already" in cli("export-parser", tmp_path / "out", "-o", "x", fails=True).err


def test_an_export_replaces_a_calibrated_parser_and_its_calibration(parser_model, cli, tmp_path):
    load_parser("en_mini").save(tmp_path / "out")
    assert load_parser(str(tmp_path / "out")).calibration
    cli("export-parser", parser_model, "-o", tmp_path / "out")
    assert load_parser(str(tmp_path / "out")).calibration is None


def test_an_export_overwrites_nothing_else(parser_model, cli, save):
    notes = save("Keep me.", "mine/notes.txt")
    for output in (notes, notes.parent, parser_model, "-"):
        assert "empty folder" in cli("export-parser", parser_model, "-o", output, fails=True).err
    assert notes.read_text() == "Keep me."


def test_a_missing_model_leaves_no_folder(cli, tmp_path):
    error = cli("export-parser", tmp_path / "none", "-o", tmp_path / "out", fails=True).err
    assert "was not found" in error
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_zip_loads(parser_model, tmp_path, is_exported):
    if is_exported:
        export_parser(load_parser(parser_model)).save(tmp_path / "top/model")
    else:
        shutil.copytree(parser_model, tmp_path / "top/model")
    archive = shutil.make_archive(tmp_path / "model", "zip", tmp_path / "top")
    assert trees(load_parser(archive), SAMPLES) == trees(load_parser(parser_model), SAMPLES)
    with open(archive, "r+b") as file:
        file.truncate(2000)
    with pytest.raises(HeadednessError, match=r"model\.zip.*cannot be unzipped"):
        load_parser(archive)


def every_tree(first, last):
    if first == last:
        return [{(first, last)}]
    return [
        {(first, last)} | left | right
        for middle in range(first, last)
        for left in every_tree(first, middle)
        for right in every_tree(middle + 1, last)
    ]


@given(st.lists(st.integers(1, 7), min_size=1, max_size=3), st.integers(0, 1000))
def test_cky_finds_the_best_of_all_trees(lengths, seed):
    size = max(lengths)
    scores = np.random.default_rng(seed).normal(size=(len(lengths), size, size)).astype("f")
    found = best_trees(scores, np.array(lengths))
    for table, length, in_tree in zip(scores, lengths, found, strict=True):
        best = max(every_tree(0, length - 1), key=lambda tree: sum(table[x] for x in tree))
        assert set(map(tuple, np.argwhere(in_tree).tolist())) == best
