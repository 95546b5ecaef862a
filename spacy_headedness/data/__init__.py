"""Rule tables, label maps, punctuation inventories and the bundled models."""

from pathlib import Path

DATA = Path(__file__).parent
