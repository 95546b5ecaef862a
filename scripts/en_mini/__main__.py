"""The steps of the `en-mini` workflow. Each reads and writes in one working folder."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_headedness.cli import run_command

_TEACHER_STEPS, _STUDENT_STEPS = 2500, 13500

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Folder = Annotated[Path, typer.Option()]
Steps = Annotated[int, typer.Option(help="0 takes as many as the bundled model had.")]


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
    """Collect trees, dependencies and raw text: about 1,400,000 words, times the scale."""
    from ..corpora import OpenCorpora
    from . import corpus
    from .batches import within_reach
    from .sentences import write_sentences

    sentences = corpus.gather(OpenCorpora(corpora, bool(verify)))
    for encoder in ("teacher-encoder", "student-encoder"):
        sentences = within_reach(sentences, work / encoder)
    write_sentences(corpus.sample(sentences, scale), work / "sentences.jsonl.gz")


@app.command()
def states(work: Path) -> None:
    """Store what the frozen layers of the teacher's encoder make of the text."""
    from .vectors import store_states

    store_states(work)


@app.command()
def teacher(work: Path, steps: Steps = 0) -> None:
    """Train the teacher."""
    from .teacher import train_teacher

    train_teacher(work, steps or _TEACHER_STEPS)


@app.command()
def vectors(work: Path) -> None:
    """Store the vectors that the teacher's tuned layers give the words."""
    from .sentences import read_sentences
    from .teacher import load_teacher
    from .vectors import store_vectors

    store_vectors(work, load_teacher(work, read_sentences(work / "sentences.jsonl.gz")).upper)


@app.command()
def silver(work: Path) -> None:
    """Let the teacher parse all the text that has no trees."""
    from .teacher import write_trees

    write_trees(work)


@app.command()
def student(work: Path, steps: Steps = 0) -> None:
    """Distil the teacher into WORK/student."""
    from .student import train_student

    train_student(work, steps or _STUDENT_STEPS)


@app.command()
def bundle(work: Path, output: Path, corpora: Folder, verify: int = 1, steps: Steps = 0) -> None:
    """Export the student into the folder, score it, and write its card beside it."""
    from spacy_headedness.parsing.export import export_to_folder

    from ..corpora import OpenCorpora
    from ..workspace import Workspace
    from .card import write_card

    workspace = Workspace(work.parent, steps)
    model = workspace.bundle_folder(output) / "en_mini"
    found = OpenCorpora(corpora, bool(verify))
    # A trial may have too few sentences to fix the scales by.
    sample = [] if steps else found.gold("gum", "train").bare.words_by_tree()
    export_to_folder(str(work / "student"), model, int8=True, sample=sample)
    workspace.report("en_mini", {"en_mini": write_card(model, found)})


if __name__ == "__main__":
    run_command(app)
