"""Rule tables, label maps, punctuation inventories and the bundled models."""

from pathlib import Path

DATA = Path(__file__).parent


def files_by_name(folder: Path, suffix: str) -> dict[str, Path]:
    """The bundled files of one kind, by the names that users give them."""
    return {path.stem: path for path in sorted(folder.glob(f"*{suffix}"))}
