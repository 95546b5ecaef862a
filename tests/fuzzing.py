"""Every parser of ours, as a target for Hypothesis and for atheris.

To fuzz: pip install atheris && python -m tests.fuzzing brackets -max_total_time=60
"""

import contextlib
import json
import sys
from functools import partial

from spacy_headedness.cli.anchoring import AnchorJob
from spacy_headedness.cli.finder_choice import FinderChoice
from spacy_headedness.cli.parsing_text import ParseJob, ParseOutput
from spacy_headedness.errors import HeadednessError
from spacy_headedness.files.encodings import Decoder
from spacy_headedness.finders.finder import find_heads
from spacy_headedness.finders.label_maps import LabelMap
from spacy_headedness.finders.rule_finder import RuleFinder
from spacy_headedness.formats.batches import Chunk
from spacy_headedness.formats.conll import ConllSentence, cut_conll, cut_malt, cut_stanza_trees
from spacy_headedness.formats.conll2012 import cut_conll2012
from spacy_headedness.formats.corenlp import cut_corenlp
from spacy_headedness.formats.cutting import cut_trees
from spacy_headedness.formats.reversible import reconstruct_lines, write_reversible
from spacy_headedness.formats.sinica import cut_sinica
from spacy_headedness.formats.spans.corefud import read_corefud
from spacy_headedness.formats.spans.exact_json import cut_json
from spacy_headedness.formats.spans.json_rows import read_json_rows
from spacy_headedness.formats.spans.span_columns import read_span_columns
from spacy_headedness.formats.tree_output import TreeStyle
from spacy_headedness.text.sentences import stream_sentences
from spacy_headedness.text.text_files import RawSentence
from spacy_headedness.text.text_parser import TextParser
from spacy_headedness.trees.binarization import binarize
from spacy_headedness.trees.brackets import read_brackets, write_brackets
from spacy_headedness.trees.delimiters import Delimiters
from spacy_headedness.trees.labels import escape, is_invisible

_RULES = RuleFinder("* right NN", "rules")
_TREE = read_brackets("(NP (DT a) (CC b) (NN c))")


def _open(data):
    return Decoder().open([data], "fuzz")


def _trees(cut, data):
    batch = Chunk(1, list(cut(_open(data).pieces(), "fuzz"))).parse().refuse_wordless()
    lines = write_brackets(batch.forest)
    assert _read_again(lines) == lines
    headed = find_heads(batch.forest, _RULES, keep_marks=True)
    binary = write_brackets(binarize(headed), heads=False)
    assert _read_again(binary) == binary
    arcs = "".join(write_reversible(headed, range(len(headed))))
    rebuilt = reconstruct_lines(list(cut_conll([arcs], "arcs")), TreeStyle(marks=False))
    assert rebuilt == (write_brackets(headed, heads=False), {})


def _read_again(lines):
    """Whatever one command writes, the next one reads."""
    trees = cut_trees(["\n".join(lines)], "output")
    return write_brackets(Chunk(1, list(trees)).parse().forest)


def _arcs(cut, data):
    sentences = [x for x in cut(_open(data).pieces(), "fuzz") if isinstance(x, ConllSentence)]
    text = "\n".join(reconstruct_lines(sentences, TreeStyle(marks=False))[0])
    assert len(read_brackets(text)) == len(text.split("\n")) * bool(text)


class _FlatParser(TextParser):
    """The real tokenizer, and no model."""

    def parse(self, sentences):
        leaves = ("".join(f"(NN {escape(word)})" for word in x.words) for x in sentences)
        return read_brackets("".join(f"(S {text})" for text in leaves))


_FLAT = _FlatParser("none", "en"), FinderChoice(_RULES, keeps_marks=True)


def _parse(data):
    text = "".join(_open(data).pieces())
    sentences = [RawSentence("fuzz", 1, x) for x in stream_sentences([text])]
    assert "".join(x.text for x in sentences).strip() == text.strip()
    sentences = [x for x in sentences if not is_invisible(x.text)]
    job = ParseJob(*_FLAT, ParseOutput.BRACKETS, TreeStyle(), False, False)
    lines = job(sentences).data.decode().split("\n")
    assert len(_read_again(lines)) == sum(map(bool, lines))


def _anchor(read, data):
    written = AnchorJob(*_FLAT)(list(read(_open(data))))
    assert all(isinstance(json.loads(row), dict) for row in written.data.splitlines())


def _anchor_corefud(data):
    """Heads that are written are read back, and a second run changes nothing."""

    def run(content):
        sentences = list(
            read_corefud(
                Decoder("utf-8").open([content], "").as_saved, "fuzz", use_dependencies=True
            )
        )
        written = AnchorJob(*_FLAT, as_conllu=True)(sentences)
        return written.data, len(written.faults)

    once = run(data)
    assert run(once[0]) == once


READERS = {
    "brackets": partial(_trees, cut_trees),
    "corenlp": partial(_trees, cut_corenlp),
    "sinica": partial(_trees, cut_sinica),
    "conll2012": partial(_trees, cut_conll2012),
    "stanza": partial(_trees, cut_stanza_trees),
    "conllu": partial(_arcs, cut_conll),
    "malt": partial(_arcs, cut_malt),
    "parse": _parse,
    "anchor": partial(_anchor, lambda file: read_json_rows(cut_json(file), "fuzz")),
    "anchor-columns": partial(_anchor, lambda file: read_span_columns(file.pieces(), "")),
    "anchor-corefud": _anchor_corefud,
    "rules": lambda data: find_heads(_TREE, RuleFinder(data.decode(errors="ignore"), "fuzz")),
    "label-map": lambda data: LabelMap(data.decode(errors="ignore"), "fuzz").apply(_TREE),
    "delimiters": lambda data: Delimiters.parse(data.decode(errors="ignore"), "fuzz"),
}


def _main():
    import atheris

    reader = READERS[sys.argv.pop(1)]
    for name, module in list(sys.modules.items()):
        for item in vars(module).values() if name.startswith("spacy_headedness") else ():
            if getattr(item, "__module__", None) == name:
                for function in [item, *vars(item).values()]:
                    if hasattr(function, "__code__"):
                        atheris.instrument_func(function)

    def target(data):
        with contextlib.suppress(HeadednessError):
            reader(data)

    atheris.Setup(sys.argv, target)
    atheris.Fuzz()


if __name__ == "__main__":
    _main()
