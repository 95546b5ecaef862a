"""The public names, which every later release must keep, and the refusal of newer formats."""

import re

import pytest
import spacy
import srsly
import typer
from spacy.tokens import Doc, Span, Token

import spacy_headedness
from spacy_headedness import HeadednessError, Tree
from spacy_headedness.cli.options import app

from .conftest import ROOT, make_nlp
from .documents import parse, trees_of
from .samples import CAT

NAMES = (
    "Argument Clause HeadednessError HeadednessWarning Tree TreeMatcher TreePattern attach_trees"
)
NAMES += " doc_from_trees load load_finder read_trees"
TREE = """binarize category children confidence debinarize dependencies end from_brackets from_nltk
head_child head_index head_leaf is_intermediate label parent sent_id start subtrees to_brackets
to_conllu to_nltk word words"""
EXTENSIONS = {
    Doc: "clauses headed_trees binarized_trees dependencies enhanced_dependencies conllu "
    "constituent_spans",
    Span: "head_token head_child tree parent_phrase child_phrases conjunct_phrases "
    "head_confidence phrase_confidence",
    Token: "maximal_projection arc_confidence",
}
SETTINGS = {
    "constituent_heads": "finder label_map scheme model converter "
    "set_dependencies overwrite scorer",
    "constituency_parser": "model subbatch_max_tokens disable_tagger",
}
REGISTERED = {
    "architectures": "SiblingHeads SiblingArcs SentenceArcs BertHeads StructuralProbe WithAnchors",
    "layers": "head_reducer",
    "readers": "Corpus Configurations",
    "tokenizers": "Tokenizer",
    "schedules": "warmup_linear",
    "scorers": "heads_scorer",
}
READING = "output format encoding split skip-bad"
FINDING = f"{READING} finder label-map"
STYLE = "no-marks bare"
COMMANDS = {
    "parse": "model to tokenized by-line lang finder label-map no-marks bare output encoding "
    "skip-bad n-process",
    "anchor": "model to offsets lang finder label-map output encoding skip-bad n-process",
    "heads": f"{FINDING} n-process lexicalized {STYLE}",
    "binarize": f"{FINDING} n-process order punctuation delimiters collapse-unary "
    f"lexicalized {STYLE}",
    "debinarize": f"{READING} n-process {STYLE}",
    "convert": f"{FINDING} n-process method scheme enhanced",
    "clauses": f"text {FINDING} n-process to",
    "reconstruct": f"output format encoding skip-bad heads {STYLE}",
    "search": f"{FINDING} n-process patterns count to all whole bare",
    "show": f"{FINDING} against against-map deps gold only-differences least-confident limit",
    "prepare": f"{READING} deps parser drop-sentences",
    "evaluate": f"{FINDING} deps against against-map json",
    "compare": f"{FINDING} deps against against-map json",
    "score-brackets": "output encoding against punctuation json",
    "train-parser": "output encoding config encoder max-epochs seed",
    "export-parser": "output int8 sample",
}


def test_the_public_names(nlp):
    assert spacy_headedness.__all__ == NAMES.split()
    assert [name for name in dir(Tree) if not name.startswith("_")] == TREE.split()
    for owner, names in EXTENSIONS.items():
        assert all(map(owner.has_extension, names.split()))
    for factory, names in SETTINGS.items():
        assert list(nlp.get_factory_meta(factory).default_config) == names.split()
    for registry, names in REGISTERED.items():
        assert all(spacy.registry.get(registry, f"spacy_headedness.{x}.v1") for x in names.split())
    commands = typer.main.get_command(app).commands
    flags = {
        name: {x.opts[0][2:] for x in command.params if x.opts[0].startswith("--")}
        for name, command in commands.items()
    }
    assert flags == {name: set(names.split()) for name, names in COMMANDS.items()}


def names_in_code(markdown):
    """The whole names within code spans. Prose between two spans is no code."""
    spans = re.findall(r"`([^`\n]+)`", re.sub(r"(?ms)^```.*?^```", "", markdown))
    return {name for span in spans for name in re.findall(r"\._\.\w+|[\w-]+", span)}


def test_only_whole_names_in_code_count_as_documented():
    text = "`a` start `b`, `model-best`, `--seed N`, `Doc._.tree`\n```\nend `c`\n```\n"
    assert names_in_code(text) == {"a", "b", "model-best", "--seed", "N", "Doc", "._.tree"}


def test_the_reference_names_them_all():
    pages = (path.read_text("utf-8") for path in (ROOT / "docs/reference").glob("*.md"))
    # A switch that is on by default is documented by its negative.
    documented = {x for page in pages for x in names_in_code(page)}
    documented |= {x.replace("--no-", "--") for x in documented}
    plain = [NAMES, TREE, *SETTINGS, *SETTINGS.values(), *REGISTERED.values(), *COMMANDS]
    names = set(" ".join(plain).split())
    names |= {f"._.{name}" for name in " ".join(EXTENSIONS.values()).split()}
    names |= {f"--{name}" for name in " ".join(COMMANDS.values()).split()}
    assert names - documented == set()


def test_newer_formats_are_refused(nlp):
    doc = parse(nlp, CAT)
    next(x for x in doc.user_data.values() if isinstance(x, dict))["version"] = 2
    with pytest.raises(HeadednessError, match="format version 2"):
        trees_of(Doc(nlp.vocab).from_bytes(doc.to_bytes()))
    with pytest.raises(HeadednessError, match=r"format version 3.*Upgrade"):
        make_nlp().get_pipe("constituent_heads").from_bytes(srsly.msgpack_dumps({"version": 3}))
