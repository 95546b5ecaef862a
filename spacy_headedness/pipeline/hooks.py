"""Set up our extensions and benepar's repairs, whenever and in whichever order
spaCy and benepar are imported. Importing either here would cost every user seconds."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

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
        if name in sys.modules:
            action()
        else:
            sys.meta_path.insert(0, _AfterImport(name, action))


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
    from .benepar.compat import patch_benepar
    from .benepar.extensions import extend_benepar_extensions

    patch_benepar()
    extend_benepar_extensions()


class _AfterImport:
    """A finder for `sys.meta_path` that runs an action once a module has been imported."""

    def __init__(self, name: str, action: Callable[[], None]):
        self.name = name
        self.action = action
        self.is_searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self.name or self.is_searching:
            return None
        self.is_searching = True
        try:
            spec = find_spec(name)
        finally:
            self.is_searching = False
        if spec is not None and spec.loader is not None:
            spec.loader = _ThenRun(spec.loader, self.action)  # type: ignore[assignment]
        return spec


class _ThenRun:
    def __init__(self, loader: Any, action: Callable[[], None]):
        self.loader = loader
        self.action = action

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        self.action()
