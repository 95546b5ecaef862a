"""Say which child heads each phrase of a constituency tree.

`spacy.load("spacy_headedness")` and `nlp.add_pipe("constituent_heads")` need no import. Only the
names below are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import HeadednessError, HeadednessWarning
from .pipeline.benepar.hook import repair_benepar

if TYPE_CHECKING:
    from .containers.tree import Tree
    from .containers.tree_sources import read_trees
    from .finders.loading import load_finder
    from .pipeline.doc.attaching import attach_trees, doc_from_trees
    from .pipeline.doc.clauses import Argument, Clause
    from .pipeline.matcher import TreeMatcher
    from .pipeline.ready_pipeline import load
    from .search.pattern import TreePattern

__all__ = [
    "Argument",
    "Clause",
    "HeadednessError",
    "HeadednessWarning",
    "Tree",
    "TreeMatcher",
    "TreePattern",
    "attach_trees",
    "doc_from_trees",
    "load",
    "load_finder",
    "read_trees",
]

# spaCy imports this package for every pipeline, and `--help` must not import spaCy.
_LAZY = {
    "Argument": ".pipeline.doc.clauses",
    "Clause": ".pipeline.doc.clauses",
    "Tree": ".containers.tree",
    "TreeMatcher": ".pipeline.matcher",
    "TreePattern": ".search.pattern",
    "attach_trees": ".pipeline.doc.attaching",
    "doc_from_trees": ".pipeline.doc.attaching",
    "load": ".pipeline.ready_pipeline",
    "load_finder": ".finders.loading",
    "read_trees": ".containers.tree_sources",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if _LAZY[name].startswith(".pipeline"):  # Whoever imports these works with our Docs.
        import_module(".pipeline.doc.extensions", __name__).register_extensions()
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return __all__


repair_benepar()
