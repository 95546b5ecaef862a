"""The aligner has moved to `formats.offsets`. Import it from there."""

from .offsets import spelling

__all__ = ["spelling"]
