"""Every parser of ours, as a target for Hypothesis and for atheris.

To fuzz: pip install atheris && python -m tests.fuzzing brackets -max_total_time=60
"""

import contextlib
import sys
from functools import partial

from spacy_headedness.errors import HeadednessError
from spacy_headedness.finders.analysis import find_heads
from spacy_headedness.finders.label_maps import LabelMap
from spacy_headedness.finders.rules import RuleFinder
from spacy_headedness.treebanks.batches import Chunk
from spacy_headedness.treebanks.conll import Sentence, cut_conll, cut_malt
from spacy_headedness.treebanks.conll2012 import cut_conll2012
from spacy_headedness.treebanks.corenlp import cut_corenlp
from spacy_headedness.treebanks.cutting import cut_trees
from spacy_headedness.treebanks.decoding import decode_blocks
from spacy_headedness.treebanks.reversible import reconstruct_lines, write_reversible
from spacy_headedness.treebanks.sinica import cut_sinica
from spacy_headedness.trees.binarization import binarize
from spacy_headedness.trees.brackets import read_brackets, write_brackets
from spacy_headedness.trees.delimiters import Delimiters

_RULES = RuleFinder("* right NN", "rules")
_TREE = read_brackets("(NP (DT a) (CC b) (NN c))")


def _trees(cut, data):
    batch = Chunk(1, list(cut(decode_blocks([data]), "fuzz"))).parse().refuse_wordless()
    lines = write_brackets(batch.forest)
    assert write_brackets(read_brackets("".join(lines))) == lines
    headed = find_heads(batch.forest, _RULES, keep_marks=True)
    write_reversible(binarize(headed), [""] * len(headed))


def _arcs(cut, data):
    sentences = [x for x in cut(decode_blocks([data]), "fuzz") if isinstance(x, Sentence)]
    text = "\n".join(reconstruct_lines(sentences, heads=False)[0])
    assert len(read_brackets(text)) == len(text.split("\n")) * bool(text)


READERS = {
    "brackets": partial(_trees, cut_trees),
    "corenlp": partial(_trees, cut_corenlp),
    "sinica": partial(_trees, cut_sinica),
    "conll2012": partial(_trees, cut_conll2012),
    "conllu": partial(_arcs, cut_conll),
    "malt": partial(_arcs, cut_malt),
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
