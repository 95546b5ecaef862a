"""Head-rule tables in disco-dop's and Penn2Malt's formats."""

import re
import warnings
from dataclasses import dataclass, field

from ..errors import HeadednessError, HeadednessWarning
from ..trees.labels import category, unify_wrapper
from ..trees.table_files import table_rows

ANY_PARENT = "*"

_DIRECTIONS = {
    "left": "left",
    "left-to-right": "left",
    "right": "right",
    "right-to-left": "right",
    "leftdis": "leftdis",
    "rightdis": "rightdis",
    "leftexcept": "leftexcept",
    "rightexcept": "rightexcept",
}
_PENN2MALT = {"l": "leftdis", "r": "rightdis"}
_REMEDY = (
    "Write 'PARENT DIRECTION LABEL…' with one of "
    + ", ".join(_DIRECTIONS)
    + " or like; or Penn2Malt's 'PARENT l LABEL…;r LABEL…'."
)


@dataclass(frozen=True)
class Search:
    """One pass over the children for any of the labels, or for any other label."""

    from_right: bool
    labels: frozenset[str]
    excludes: bool = False


@dataclass
class RuleTable:
    """Labels are in upper case, as matching ignores case."""

    searches: dict[str, list[Search]] = field(default_factory=dict)
    conjunctions: set[str] = field(default_factory=set)
    punctuation: set[str] = field(default_factory=set)


def parse_rules(text: str, source: str) -> RuleTable:
    table = RuleTable()
    likes: list[tuple[int, str, int, str]] = []
    for line, fields in table_rows(text, source):
        parent, *rest = (unify_wrapper(field.upper()) for field in fields)
        direction = rest[0].lower() if rest else ""
        if parent in ("@CONJUNCTIONS", "@PUNCTUATION"):
            getattr(table, parent[1:].lower()).update(rest)
            continue
        searches = table.searches.setdefault(parent, [])
        known = len(searches)
        if direction == "like" and len(rest) == 2:
            likes.append((line, parent, known, rest[1]))
        elif direction in _DIRECTIONS:
            searches += _searches(_DIRECTIONS[direction], rest[1:])
        else:
            groups = [
                x.replace("|", " ").split() for x in " ".join(rest).split(";") if x.strip(" |")
            ]
            if not groups or any(group[0].lower() not in _PENN2MALT for group in groups):
                shown = " ".join(fields)[:60]
                raise HeadednessError(f"{shown!r} is not a head rule. {_REMEDY}", source, line)
            for side, *labels in groups:
                searches += _searches(_PENN2MALT[side.lower()], labels)
        _check_labels([parent, *(x for new in searches[known:] for x in new.labels)], source, line)
    if not table.searches:
        raise HeadednessError(f"holds no head rules. {_REMEDY}", source, 1)
    _resolve_likes(table, likes, source)
    return table


def _check_labels(labels: list[str], source: str, line: int) -> None:
    if odd := [x for x in labels if category(x) != x or re.search(r"\w[,;]", x)]:
        warnings.warn(
            f"{source}:{line}: {min(odd)!r} can never match. Give categories without function "
            "tags, separated by spaces.",
            HeadednessWarning,
            stacklevel=2,
        )


def _searches(direction: str, labels: list[str]) -> list[Search]:
    from_right = direction.startswith("right")
    if not labels or direction.endswith("except"):
        return [Search(from_right, frozenset(labels), excludes=True)]
    if direction.endswith("dis"):
        return [Search(from_right, frozenset(labels))]
    return [Search(from_right, frozenset([label])) for label in labels]


def _resolve_likes(table: RuleTable, likes: list[tuple[int, str, int, str]], source: str) -> None:
    """Splice in borrowed rules, which may be defined further down or borrow in turn."""
    while likes:
        borrowers = {parent for _, parent, _, _ in likes}
        blocked = {parent for _, parent, _, other in likes if other in borrowers}
        if blocked == borrowers:
            problem = "these 'like' rules refer to each other. Write one of them out."
            raise HeadednessError(problem, source, likes[0][0])
        for line, parent, position, other in reversed(likes):
            if other not in table.searches:
                raise HeadednessError(f"there is no rule for {other}. Add one.", source, line)
            if parent not in blocked:
                searches = table.searches[parent]
                searches[position:position] = dict.fromkeys(table.searches[other])
        likes = [like for like in likes if like[1] in blocked]
