"""The steps of the `en-mini` workflow. Each reads and writes in one working folder."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_headedness.cli import run_command

_TEACHER_STEPS, _STUDENT_STEPS = 1650, 3370

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Folder = Annotated[Path, typer.Option()]
Steps = Annotated[int, typer.Option(help="0 takes as many as the bundled model had.")]
Minutes = Annotated[float, typer.Option(help="End the schedule by then, if the steps are slower.")]


@app.command()
def encoders(
    work: Path,
    teacher: str = "en_core_web_trf",
    student: str = "sentence-transformers/all-MiniLM-L12-v2",
) -> None:
    """Fetch the encoders. The teacher's comes from a spaCy package or its folder."""
    from spacy.util import get_package_path, is_package

    from .encoders import save_student_encoder, save_teacher_encoder

    pipeline = get_package_path(teacher) if is_package(teacher) else Path(teacher)
    save_teacher_encoder(pipeline, work / "teacher-encoder")
    save_student_encoder(student, work / "student-encoder")


@app.command()
def gather(work: Path, corpora: Folder, verify: int = 1, scale: float = 1) -> None:
    """Collect trees, dependencies and raw text: about 800,000 words, times the scale."""
    from ..corpora import OpenCorpora
    from . import corpus
    from .batches import within_reach
    from .sentences import write_sentences

    sentences = corpus.gather(OpenCorpora(corpora, bool(verify)))
    for encoder in ("teacher-encoder", "student-encoder"):
        sentences = within_reach(sentences, work / encoder)
    write_sentences(corpus.sample(sentences, scale), work / "sentences.jsonl.gz")


@app.command()
def vectors(work: Path) -> None:
    """Store the vectors that the teacher's encoder gives the words."""
    from .vectors import store_vectors

    store_vectors(work)


@app.command()
def teacher(work: Path, steps: Steps = 0) -> None:
    """Train the teacher."""
    from .teacher import train_teacher

    train_teacher(work, steps or _TEACHER_STEPS)


@app.command()
def silver(work: Path) -> None:
    """Write all sentences as trees into WORK/silver."""
    from .teacher import write_trees

    write_trees(work)


@app.command()
def student(work: Path, steps: Steps = 0, minutes: Minutes = float("inf")) -> None:
    """Distil the teacher into WORK/student."""
    from .student import train_student

    train_student(work, steps or _STUDENT_STEPS, minutes)


@app.command()
def card(model: Path, corpora: Folder, verify: int = 1) -> None:
    """Score the exported parser, and write its card beside it."""
    from ..corpora import OpenCorpora
    from .card import write_card

    write_card(model, OpenCorpora(corpora, bool(verify)))


if __name__ == "__main__":
    run_command(app)
