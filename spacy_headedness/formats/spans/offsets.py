"""The aligner has moved to `formats.offsets`. Import it from there."""

from ..offsets import Extent, join_words, locate, touched

__all__ = ["Extent", "join_words", "locate", "touched"]
