"""The parts of a pattern. Each is a test of one node, and equal parts share their results."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Description:
    """A label or word: any of the alternatives, as in `@NP|/^WH/`."""

    literals: frozenset[str] = frozenset()
    regexes: tuple[str, ...] = ()
    by_category: bool = False


@dataclass(frozen=True)
class Name:
    """`=x` after a description. It names the node, and every node passes it."""

    name: str


@dataclass(frozen=True)
class Reference:
    """`=x` alone, which only the node that has this name passes."""

    name: str


@dataclass(frozen=True)
class Link:
    """`~x`, which a node passes if it has the same label as the node with this name."""

    name: str
    by_category: bool


@dataclass(frozen=True)
class Variable:
    """`#1%x`, a group of a regular expression. Its name keeps the `%`, to differ from a node's."""

    name: str
    regex: str
    group: int
    by_category: bool


class Relation(NamedTuple):
    symbol: str
    number: int = 0
    """The 2 of `<2`."""
    through: "Part | None" = None
    """The `VP` of `<+(VP)`."""


@dataclass(frozen=True)
class Related:
    """Some node in one of the relations passes the target's test."""

    relations: tuple[Relation, ...]
    target: "Part"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Part", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Part", ...]


@dataclass(frozen=True)
class Not:
    part: "Part"


@dataclass(frozen=True)
class Maybe:
    part: "Part"


Part = Description | Name | Reference | Link | Variable | Related | AllOf | AnyOf | Not | Maybe

ANY_NODE = AllOf(())


def parts_within(part: Part) -> Iterator[Part]:
    """The part and all below it, in the order in which they are written."""
    stack = [part]
    while stack:
        yield (part := stack.pop())
        if isinstance(part, AllOf | AnyOf):
            stack += reversed(part.parts)
        elif isinstance(part, Not | Maybe):
            stack.append(part.part)
        elif isinstance(part, Related):
            stack.append(part.target)


def mentions(part: Part, *kinds: type[Name | Reference | Link | Variable]) -> Counter[str]:
    """How often each name occurs in parts of these kinds."""
    return Counter(x.name for x in parts_within(part) if isinstance(x, kinds))


def looks_back(part: Part) -> bool:
    """Whether a node's result depends on the nodes that were chosen elsewhere."""
    return bool(mentions(part, Reference, Link, Variable))
