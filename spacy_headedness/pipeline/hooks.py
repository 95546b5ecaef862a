"""Set up our extensions and benepar's repairs, whenever and in whichever order
spaCy and benepar are imported. Importing either here would cost every user seconds."""

from functools import partial
from importlib import import_module
from typing import Any

from ..parsing.import_hooks import after_import

EXTENSIONS = {
    "Doc": ["headed_trees", "binarized_trees", "dependencies", "conllu", "constituent_spans"],
    "Span": ["head_token", "head_child"],
    "Token": ["maximal_projection"],
}


def install_hooks() -> None:
    for name, action in [
        ("spacy", register_extensions),
        ("benepar.integrations.spacy_extensions", _make_way_for_benepar),
        ("benepar", _adopt_benepar),
    ]:
        after_import(name, action)


def register_extensions(*, force: bool = False) -> None:
    """Only a pipe that the user added takes a name that something else has taken."""
    for owner_name, names in EXTENSIONS.items():
        owner = getattr(import_module("spacy.tokens"), owner_name)
        for name in names:
            if force or not owner.has_extension(name):
                owner.set_extension(name, getter=partial(_get_extension, name), force=True)


def _get_extension(name: str, owner: Any) -> Any:
    return getattr(import_module(".extensions", __package__), name)(owner)


def _make_way_for_benepar() -> None:
    """benepar is about to register its factory, and spaCy allows no name twice."""
    import catalogue
    from spacy.util import registry

    key = (*registry.factories.namespace, "benepar")
    if getattr(catalogue.REGISTRY.get(key), "__module__", "").startswith(__package__):
        del catalogue.REGISTRY[key]


def _adopt_benepar() -> None:
    from ..parsing.benepar_repairs import patch_benepar
    from .benepar.extensions import extend_benepar_extensions

    patch_benepar()
    extend_benepar_extensions()
