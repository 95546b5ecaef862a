"""A small English pipeline from raw text to heads, built from the open corpora."""

import time
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_headedness.cli.messages import say
from spacy_headedness.parsing.settings import ParserSettings
from spacy_headedness.pipeline.corpus import gold_from_docs
from spacy_headedness.scoring.attachment import AttachmentScores
from spacy_headedness.scoring.brackets import count_brackets
from spacy_headedness.treebanks.output import staged
from spacy_headedness.treebanks.spacing import guess_spaces

from .workspace import Workspace


def build_pipeline(workspace: Workspace, settings: ParserSettings, output: Path) -> None:
    from spacy_headedness.parsing.training import train_parser

    run = workspace.root / "parsing" / "gum" / "plain"
    train, dev = (workspace.gold("gum", part).trees for part in ("train", "dev"))
    train_parser(train, dev, run, settings, say)
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("constituency_parser", config={"model": str(run / "model-best")})
    nlp.add_pipe("constituent_heads")
    nlp.meta["description"] = "Constituency trees, heads and dependencies, trained on GUM."
    nlp.meta["requirements"] = ["benepar==0.2.0"]
    with staged(output) as folder:
        nlp.to_disk(folder)


def report_pipeline(workspace: Workspace, pipeline: str) -> None:
    """Score from gold tokens and sentences. The tags are the parser's own."""
    nlp, test = spacy.load(pipeline), workspace.gold("gum", "test")
    docs = [
        Doc(nlp.vocab, words, guess_spaces(words), sent_starts=[i == 0 for i in range(len(words))])
        for words in test.bare.words_by_tree()
    ]
    start = time.process_time()
    docs = list(nlp.pipe(docs))
    seconds = time.process_time() - start
    found = gold_from_docs(docs)
    assert test.arcs is not None
    assert found.arcs is not None
    attachment = AttachmentScores()
    attachment.add(test.bare, test.arcs, found.arcs)
    row = {
        "bracket F1": count_brackets(test.trees, found.trees).f1,
        "tags": float(np.mean(test.bare.token_tags == found.bare.token_tags)),
        "UAS": attachment.summary()["dep_uas"],
        "LAS": attachment.summary()["dep_las"],
        "words per CPU second": round(sum(map(len, docs)) / seconds),
    }
    workspace.report("pipeline", {"The small English pipeline on GUM test": [row]})
