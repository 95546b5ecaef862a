"""Distil the teacher into a small encoder, prune it, and save that as a benepar model."""

import gc
import math
import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice, product
from pathlib import Path
from typing import Any

import torch

from .batches import NO_ANSWER, Batch, by_length
from .fitting import dev_scores, fit, treebank_loss, under_gold_arcs
from .networks import HIDDEN, WIDTH, Student, Teacher
from .nodes import REWRITTEN
from .pruning import prune
from .rewriting import Rewriter
from .sentences import Sentence, read_sentences
from .soap import Soap
from .teacher import load_teacher
from .vectors import with_vectors

# A step takes two batches to distil, so that it sees more than one length, and one rewritten.
_BATCH_SUBWORDS, _REWRITTEN_SUBWORDS = 440, 220
_STEP_WORDS = 800
_SORTED_SENTENCES = 4000
_RATE, _RATE_ABOVE = 4e-4, 2e-3
_SHARE_BEFORE_PRUNING, _SHARE_WITH_SOAP = 0.027, 0.555
_SOAP_RATE, _SOAP_RATE_ABOVE = 3.5e-4, 7e-4
# SOAP is costly, so one update joins several steps. The log counts updates.
_STEPS_A_SOAP_UPDATE = 4
_PRUNING_BATCHES = 40
_TEMPERATURE = 1.5
_GOLD_BONUS = 2.0
_IMITATION_WEIGHT = 2.0
_SPELLED_AS_TAG = {("(", "-LRB-"), (")", "-RRB-")} | set(product('"“”', ["``", "''"]))


def train_student(work: Path, steps: int) -> None:
    """Train with AdamW, and then with SOAP. Pruning comes early, so the kept units learn most."""
    torch.manual_seed(0)
    sentences = with_vectors(read_sentences(work / "sentences.jsonl.gz"), work)
    teacher = load_teacher(work, sentences)
    student = Student(work / "student-encoder", teacher.classes)
    # Matching the teacher's word vectors teaches more from each sentence than its trees do.
    imitation = torch.nn.Linear(student.state_width, Teacher.STATE_WIDTH)
    training = [sentence for sentence in sentences if not sentence.is_dev]
    # GUM has the most genres, and all corpora have few questions, so these count twice.
    training += [x for x in training if x.corpus == "gum-train" or x.words[-1] == "?"]
    rewriter = Rewriter([x for x in read_sentences(work / "parsed.jsonl.gz") if not x.is_dev])
    chunk = min(len(training), _SORTED_SENTENCES)
    gc.freeze()  # Otherwise each collection walks through all those trees.

    def batches(seed: int) -> Iterator[list[Sentence]]:
        rng = random.Random(seed)
        retyped = (_retype(x, rng) for _ in count() for x in rng.sample(training, len(training)))
        return _batches(student, retyped, chunk, _BATCH_SUBWORDS, rng)

    def run(checkpoint: str, steps: int, seed: int, *, with_soap: bool = False) -> None:
        rng, distilled = random.Random(seed), batches(seed)
        rewritten = _batches(student, rewriter.sentences(seed), chunk, _REWRITTEN_SUBWORDS, rng)
        steps_an_update = _STEPS_A_SOAP_UPDATE if with_soap else 1
        drawn = zip(distilled, distilled, rewritten, strict=True)
        fit(
            torch.nn.ModuleList([student, imitation]),
            _optimizers(student, imitation, with_soap),
            (list(chain(*islice(drawn, steps_an_update))) for _ in count()),
            lambda sentences: _loss(teacher, student, imitation, sentences) / steps_an_update,
            partial(dev_scores, student, sentences),
            work / checkpoint,
            steps=math.ceil(steps / steps_an_update),
        )

    early, late = (math.ceil(x * steps) for x in (_SHARE_BEFORE_PRUNING, _SHARE_WITH_SOAP))
    run("unpruned.pt", early, seed=0)
    prune(student, [Batch.of(x, student.classes) for x in islice(batches(1), _PRUNING_BATCHES)])
    run("pruned.pt", steps - early - late, seed=2)
    run("student.pt", late, seed=5, with_soap=True)
    _save_for_benepar(student, work / "student-encoder", work / "student")


def _optimizers(student: Student, imitation: Any, with_soap: bool) -> list[Any]:
    """Half of all weights are word embeddings, of which a step touches only a few."""
    encoder = student.pretrained_model
    words = encoder.get_input_embeddings()
    words.sparse = True
    matrices = [x for x in encoder.encoder.parameters() if with_soap and x.dim() == 2]
    layers = [x for x in encoder.parameters() if x not in {words.weight, *matrices}]
    above = [x for name, x in student.named_parameters() if "pretrained_model" not in name]
    groups = [{"params": layers, "lr": _RATE}, {"params": [*above, *imitation.parameters()]}]
    rate_above = _SOAP_RATE_ABOVE if with_soap else _RATE_ABOVE
    return [
        *([Soap(matrices, _SOAP_RATE, weight_decay=0.05)] if with_soap else []),
        torch.optim.AdamW(groups, rate_above, (0.9, 0.98), weight_decay=0.01, fused=True),
        torch.optim.SparseAdam([words.weight], _RATE, (0.9, 0.98)),
    ]


def _loss(teacher: Teacher, student: Student, imitation: Any, sentences: Sequence[Sentence]) -> Any:
    batch = Batch.of(sentences, student.classes)
    found = student(batch)
    if sentences[0].corpus == REWRITTEN:
        return treebank_loss(found, batch) / _STEP_WORDS
    with torch.no_grad():
        wanted = teacher(batch)
    chains = _corrected(under_gold_arcs(wanted.chains, batch), batch.chains)
    return (
        _divergence(found.chains, chains)
        + _divergence(found.tags, _corrected(wanted.tags, batch.tags))
        + _IMITATION_WEIGHT * (imitation(found.states) - wanted.states).square().mean(1).sum()
    ) / _STEP_WORDS


def _corrected(scores: Any, gold: Any) -> Any:
    """Lean the teacher's scores towards a treebank's answer, where there is one."""
    bonus = _GOLD_BONUS * (gold != NO_ANSWER)
    return scores.scatter_add(1, gold.clamp(0)[:, None], bonus[:, None])


def _divergence(scores: Any, wanted: Any) -> Any:
    found, target = ((x / _TEMPERATURE).log_softmax(1) for x in (scores, wanted))
    return _TEMPERATURE * (target.exp() * (target - found)).sum()


def _batches(
    student: Student, endless: Iterator[Sentence], chunk: int, subwords: int, rng: random.Random
) -> Iterator[list[Sentence]]:
    """Each chunk of sentences is sorted by length, so that a batch has little padding."""
    while True:
        drawn = islice(endless, chunk)
        sized = [
            (x, len(e.ids)) for x in drawn if (e := student.subwords.encode(x.words, x.spaces))
        ]
        batches = list(by_length([size for _, size in sized], subwords))
        for rows in rng.sample(batches, len(batches)):
            yield [sized[row][0] for row in rows]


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
