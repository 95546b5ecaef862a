"""Docs that were pickled before release 0.2.0 look for their `noun_chunks` here."""

from .doc.noun_chunks import _NounChunks

__all__ = ["_NounChunks"]
