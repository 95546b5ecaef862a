"""Train the teacher on the treebanks, and let it parse the other text."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy

from .batches import Batch, Classes, by_length
from .fitting import brackets, dev_scores, fit, parse
from .networks import Teacher
from .sentences import Sentence, by_corpus, read_sentences
from .vectors import with_vectors

_BATCH_WORDS = 600
_CHECKPOINT = "teacher.pt"


def train_teacher(work: Path, steps: int) -> None:
    torch.manual_seed(0)
    sentences = read_sentences(work / "sentences.jsonl.gz")
    teacher = Teacher(Classes.of(sentences))
    treebanks = {sentence.corpus for sentence in sentences if sentence.phrases}
    sentences = with_vectors([x for x in sentences if x.corpus in treebanks], work)
    fit(
        teacher,
        [torch.optim.AdamW(teacher.parameters(), 2e-3, (0.9, 0.98), weight_decay=0.05, fused=True)],
        partial(_losses, teacher, [x for x in sentences if x.phrases and not x.is_dev]),
        partial(dev_scores, teacher, sentences),
        work / _CHECKPOINT,
        steps=steps,
        minutes=float("inf"),
        reports=3,
    )


def load_teacher(work: Path, classes: Classes) -> Teacher:
    teacher = Teacher(classes)
    (weights, *_), *_ = torch.load(work / _CHECKPOINT)
    teacher.load_state_dict(weights)
    teacher.eval()
    return teacher


def _losses(teacher: Teacher, sentences: Sequence[Sentence], seed: int) -> Iterator[float]:
    rng = random.Random(seed)
    while True:
        shuffled = rng.sample(sentences, len(sentences))
        batches = list(by_length([len(x.words) for x in shuffled], _BATCH_WORDS))
        for rows in rng.sample(batches, len(batches)):
            batch = Batch.of([shuffled[row] for row in rows], teacher.classes)
            scores = teacher(batch)
            chains = cross_entropy(scores.chains, batch.chains, reduction="sum")
            loss = (chains + cross_entropy(scores.tags, batch.tags, reduction="sum")) / _BATCH_WORDS
            loss.backward()
            yield loss.item()


def write_trees(work: Path) -> None:
    """Write each corpus into `silver`, for the bundled converter. The teacher fills the gaps."""
    sentences = read_sentences(work / "sentences.jsonl.gz")
    teacher = load_teacher(work, Classes.of(sentences))
    (work / "silver").mkdir(exist_ok=True)
    for corpus, group in by_corpus(sentences).items():
        group = with_vectors(group, work)
        parsed = iter(parse(teacher, [sentence for sentence in group if not sentence.phrases]))
        lines = [brackets(x if x.phrases else next(parsed)) + "\n" for x in group]
        (work / "silver" / f"{corpus}.mrg").write_text("".join(lines), "utf-8")
