"""Distil the teacher into a small encoder, prune it, and save that as a benepar model."""

import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any

import torch

from .batches import NO_ANSWER, Batch, Classes, by_length
from .fitting import dev_scores, fit, under_gold_arcs
from .networks import HIDDEN, WIDTH, Student, Teacher
from .pruning import prune
from .sentences import Sentence, read_sentences
from .teacher import load_teacher
from .vectors import with_vectors

# A step takes two batches, so that it sees sentences of more than one length.
_BATCH_SUBWORDS = 400
_STEP_WORDS = 560
_SORTED_SENTENCES = 6000
_RATE = 3e-4
_PRUNING_BATCHES = 40
_HEALING_STEPS = 260
_TEMPERATURE = 1.5
_GOLD_BONUS = 2.0
_IMITATION_WEIGHT = 2.0
_SPELLED_AS_TAG = {("(", "-LRB-"), (")", "-RRB-")} | set(product('"“”', ["``", "''"]))


def train_student(work: Path, steps: int, minutes: float) -> None:
    torch.manual_seed(0)
    sentences = with_vectors(read_sentences(work / "sentences.jsonl.gz"), work)
    teacher = load_teacher(work, Classes.of(sentences))
    student = Student(work / "student-encoder", teacher.classes)
    # Matching the teacher's word vectors teaches more from each sentence than its trees do.
    imitation = torch.nn.Linear(student.state_width, Teacher.STATE_WIDTH)
    training = [sentence for sentence in sentences if not sentence.is_dev]
    # GUM has the most genres, so it weighs half as much again.
    training += [sentence for sentence in training if sentence.corpus == "gum-train"][::2]

    def save_and_score() -> str:
        _save_for_benepar(student, work / "student-encoder", work / "student")
        return dev_scores(student, sentences)

    def run(checkpoint: str, rate: float, **schedule: Any) -> None:
        fit(
            torch.nn.ModuleList([student, imitation]).train(),
            _optimizers(student, imitation, rate),
            partial(_losses, teacher, student, imitation, training),
            save_and_score,
            work / checkpoint,
            **schedule,
        )

    run("student.pt", _RATE, steps=steps, minutes=minutes, reports=6)
    batches = _draw_batches(student, training, random.Random(1))
    prune(student, list(islice(batches, _PRUNING_BATCHES)))
    run("pruned.pt", _RATE / 4, steps=min(steps, _HEALING_STEPS), minutes=minutes, reports=1)


def _optimizers(student: Student, imitation: Any, rate: float) -> list[Any]:
    """Half of all weights are word embeddings, of which a step touches only a few."""
    words = student.pretrained_model.get_input_embeddings()
    words.sparse = True
    layers = [x for x in student.pretrained_model.parameters() if x is not words.weight]
    above = [x for name, x in student.named_parameters() if "pretrained_model" not in name]
    groups = [{"params": layers, "lr": rate}, {"params": [*above, *imitation.parameters()]}]
    return [
        torch.optim.AdamW(groups, 5 * rate, (0.9, 0.98), weight_decay=0.01, fused=True),
        torch.optim.SparseAdam([words.weight], rate, (0.9, 0.98)),
    ]


def _losses(
    teacher: Teacher, student: Student, imitation: Any, sentences: Sequence[Sentence], seed: int
) -> Iterator[float]:
    batches = _draw_batches(student, sentences, random.Random(seed))
    for pair in zip(batches, batches, strict=False):
        total = 0.0
        for batch in pair:
            loss = _loss(teacher, student, imitation, batch) / _STEP_WORDS
            loss.backward()
            total += loss.item()
        yield total


def _loss(teacher: Teacher, student: Student, imitation: Any, batch: Batch) -> Any:
    with torch.no_grad():
        wanted = teacher(batch)
    found = student(batch)
    chains = _corrected(under_gold_arcs(wanted.chains, batch), batch.chains)
    return (
        _divergence(found.chains, chains)
        + _divergence(found.tags, _corrected(wanted.tags, batch.tags))
        + _IMITATION_WEIGHT * (imitation(found.states) - wanted.states).square().mean(1).sum()
    )


def _corrected(scores: Any, gold: Any) -> Any:
    """Lean the teacher's scores towards a treebank's answer, where there is one."""
    bonus = _GOLD_BONUS * (gold != NO_ANSWER)
    return scores.scatter_add(1, gold.clamp(0)[:, None], bonus[:, None])


def _divergence(scores: Any, wanted: Any) -> Any:
    found, target = ((x / _TEMPERATURE).log_softmax(1) for x in (scores, wanted))
    return _TEMPERATURE * (target.exp() * (target - found)).sum()


def _draw_batches(
    student: Student, sentences: Sequence[Sentence], rng: random.Random
) -> Iterator[Batch]:
    while True:
        shuffled = rng.sample(sentences, len(sentences))
        for start in range(0, len(shuffled), _SORTED_SENTENCES):
            typed = (_retype(x, rng) for x in shuffled[start : start + _SORTED_SENTENCES])
            sized = [
                (x, len(e.ids)) for x in typed if (e := student.subwords.encode(x.words, x.spaces))
            ]
            batches = list(by_length([size for _, size in sized], _BATCH_SUBWORDS))
            for rows in rng.sample(batches, len(batches)):
                yield Batch.of([sized[row][0] for row in rows], student.classes)


def _retype(sentence: Sentence, rng: random.Random) -> Sentence:
    """The same words as someone else might type them. The teacher's vectors stay."""
    words, spaces, draw = sentence.words, sentence.spaces, rng.random()
    if draw < 0.05:
        words = [word.lower() for word in words]
    elif draw < 0.058:
        words = [word.upper() for word in words]
    elif draw < 0.066:
        words = [word[0].upper() + word[1:] for word in words]
    if rng.random() < 0.15:
        words = [word.replace("'", "’") if word != "''" else word for word in words]
    if sentence.tags and rng.random() < 0.15:  # As a treebank spells quotes and brackets.
        pairs = zip(words, sentence.tags, strict=True)
        words = [tag if (word, tag) in _SPELLED_AS_TAG else word for word, tag in pairs]
    if rng.random() < 0.25:
        spaces = [True] * len(words)
    return replace(sentence, words=words, spaces=spaces)


def _save_for_benepar(student: Student, encoder: Path, folder: Path) -> None:
    shutil.copytree(encoder, folder, ignore=shutil.ignore_patterns("model.*"), dirs_exist_ok=True)
    config = student.pretrained_model.config
    config.benepar = {
        "tag_vocab": student.classes.tags,
        "label_vocab": student.classes.chains,
        "char_vocab": None,
        "hparams": {
            "use_pretrained": True,
            "pretrained_model": "",
            "use_chars_lstm": False,
            "use_encoder": False,
            "d_model": WIDTH,
            "d_label_hidden": HIDDEN,
            "d_tag_hidden": HIDDEN,
            "predict_tags": True,
            "tag_loss_scale": 1.0,
            "force_root_constituent": True,
        },
    }
    config.save_pretrained(folder)
    torch.save(student.state_dict(), folder / "benepar_model.bin")
