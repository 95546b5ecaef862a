"""Does `spancat` find and type GUM's entity mentions better with `head_reducer`?"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import typer
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import minibatch
from thinc.types import Ragged

from spacy_headedness.cli import run_command
from spacy_headedness.cli.reports import Row
from spacy_headedness.pipeline.corpus import create_corpus
from spacy_headedness.treebanks.output import staged

from .corpora import PARTS, OpenCorpora
from .mentions import read_mentions
from .workspace import Workspace

_DATA = "gum-mentions"
_SPANS_KEY = "sc"

Folder = Annotated[Path, typer.Option()]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def prepare(work: Folder, corpora: Folder, model: str = "en_mini") -> None:
    """Run the two pipes over each sentence's raw text, and save it with its mentions."""
    nlp = spacy.blank("en")
    nlp.add_pipe("constituency_parser", config={"model": model})
    nlp.add_pipe("constituent_heads")
    for part in PARTS:
        sentences = read_mentions(OpenCorpora(corpora), part)
        docs = DocBin(store_user_data=True)
        for sentence, doc in zip(sentences, nlp.pipe(x.text for x in sentences), strict=True):
            doc.spans[_SPANS_KEY] = [mention.span_in(doc) for mention in sentence.mentions]
            docs.add(doc)
        with staged(Workspace(work).data(_DATA, part)) as draft:
            docs.to_disk(draft)


@app.command()
def report(runs: list[str], work: Folder, part: str = "test", name: str = "spancat") -> None:
    """Score trained models. Runs named like `head-0` and `head-1` are seeds of one reducer."""
    workspace = Workspace(work)
    scores = {
        run: _score(spacy.load(workspace.model(_DATA, run)), workspace.data(_DATA, part))
        for run in runs
    }
    by_reducer: dict[str, list[dict[str, float]]] = {}
    for run, found in scores.items():
        by_reducer.setdefault(run.rpartition("-")[0], []).append(found)
    means: list[Row] = [
        {"reducer": reducer} | {x: float(np.mean([seed[x] for seed in seeds])) for x in seeds[0]}
        for reducer, seeds in by_reducer.items()
    ]
    each_run: list[Row] = [{"run": run} | found for run, found in scores.items()]
    workspace.report(name, {"Mean over seeds": means, "Each run": each_run})


def _score(nlp: Language, data: Path) -> dict[str, float]:
    examples = list(create_corpus(data)(nlp))
    found = nlp.evaluate(examples, batch_size=64)
    is_right, lengths = _type_given_mentions(nlp, examples)
    return {
        **{x.upper(): float(found[f"spans_{_SPANS_KEY}_{x}"]) for x in "prf"},
        "type of a given mention": float(np.mean(is_right)),
        "of several tokens": float(np.mean(np.array(is_right)[np.array(lengths) > 1])),
    }


def _type_given_mentions(nlp: Language, examples: list[Example]) -> tuple[list[bool], list[int]]:
    """Whether the best label of each gold span is right, and the span's length."""
    spancat: Any = nlp.get_pipe("spancat")
    is_right: list[bool] = []
    lengths: list[int] = []
    for batch in minibatch((x for x in examples if x.reference.spans[_SPANS_KEY]), 64):
        with nlp.select_pipes(disable="spancat"):
            docs = list(nlp.pipe(example.predicted for example in batch))
        groups = [example.reference.spans[_SPANS_KEY] for example in batch]
        spans = [span for group in groups for span in group]
        edges: Any = np.array([(span.start, span.end) for span in spans], "i")
        counts: Any = np.array(list(map(len, groups)), "i")
        best = spancat.model.predict((docs, Ragged(edges, counts))).argmax(axis=1)
        is_right += [spancat.labels[i] == span.label_ for i, span in zip(best, spans, strict=True)]
        lengths += map(len, spans)
    return is_right, lengths


if __name__ == "__main__":
    run_command(app)
