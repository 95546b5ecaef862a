"""The brackets that mark mentions in CorefUD, as in `Entity=(e1-person-2` and `Entity=e1)`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from ...errors import HeadednessError
from ...files.encodings import FILE_MARKS

_MAX_COVERED_NODES = 1_000_000
_DECLARATION = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
_ENTITY = re.compile(rf"(?<=Entity=)(?<![^\t |]Entity=)[^|\t\r\n]*[^|\s{FILE_MARKS}]")
_BRACKET = re.compile(r"\((?P<opens>[^()]+)(?P<at_once>\))?|(?P<closes>[^()]+)\)|.+")
_PART = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")


@dataclass
class Mention:
    cluster: str
    attributes: dict[str, str]
    part_count: int
    parts: list[range] = field(default_factory=list)
    """Runs of nodes. The last is empty while its bracket is open."""
    openings: list[tuple[int, int]] = field(default_factory=list)
    """For each part, the line and the place in `Entity` of its opening bracket."""

    @property
    def nodes(self) -> list[int]:
        return list(chain.from_iterable(self.parts))


def declared_names(comment: str) -> list[str]:
    """Give the fields of an opening bracket, if this is the line that declares them."""
    found = _DECLARATION.match(comment)
    return found[1].split("-") if found else []


def has_brackets(misc: str) -> bool:
    return bool(_ENTITY.search(misc))


def read_mentions(miscs: Sequence[tuple[int, str]], names: list[str]) -> list[Mention]:
    """Read a sentence's mentions, in the order in which they open.

    miscs: The line and the MISC column of each node.
    names: The fields of an opening bracket, as `# global.Entity` declares them.
    """
    mentions: list[Mention] = []
    unclosed: dict[str, list[Mention]] = {}
    awaiting: dict[str, list[Mention]] = {}  # By the name of the part that would come next.
    for index, (line, misc) in enumerate(miscs):
        if not (entity := _ENTITY.search(misc)):
            continue
        id_field = next((name for name in ("eid", "GRP") if name in names), None)
        if id_field is None:
            raise HeadednessError(
                "no '# global.Entity' line names the fields of this mention. Begin the file with "
                "one, such as '# global.Entity = eid-etype-head-other'.",
                line=line,
            )
        for bracket in _BRACKET.finditer(entity[0]):
            values = (bracket["opens"] or bracket["closes"] or "").split("-", len(names) - 1)
            attributes = dict(zip(names, values, strict=False))
            name = attributes.pop(id_field, values[0])
            part = _PART.fullmatch(name)
            if bracket["opens"]:
                if not part or int(part[2]) == 1:
                    cluster, count = (part[1], int(part[3])) if part else (name, 1)
                    mentions.append(mention := Mention(cluster, attributes, count))
                elif awaiting.get(name):
                    mention = awaiting[name].pop()
                else:
                    problem = f"the part ({name[:40]} follows no earlier part. Mend its numbers."
                    raise HeadednessError(problem, line=line)
                mention.parts.append(range(index, index))
                mention.openings.append((line, bracket.start()))
                unclosed.setdefault(name, []).append(mention)
                if not bracket["at_once"]:
                    continue
            if not unclosed.get(name):
                problem = f"{bracket[0][:40]!r} opens no mention, and closes none that is open."
                raise HeadednessError(f"{problem} Mend the Entity attribute.", line=line)
            mention = unclosed[name].pop()
            mention.parts[-1] = range(mention.parts[-1].start, index + 1)
            following = f"{mention.cluster}[{len(mention.parts) + 1}/{mention.part_count}]"
            awaiting.setdefault(following, []).append(mention)
    for mention in mentions:
        if not mention.parts[-1] or len(mention.parts) != mention.part_count:
            lack = "lacks a part" if mention.parts[-1] else "is not closed"
            problem = f"the mention ({mention.cluster[:40]} {lack} in its sentence."
            line, _ = mention.openings[-1]
            raise HeadednessError(f"{problem} Mend the Entity attribute.", line=line)
    if sum(len(part) for mention in mentions for part in mention.parts) > _MAX_COVERED_NODES:
        limit = f"{_MAX_COVERED_NODES:,} words"
        raise HeadednessError(f"the mentions together cover over {limit}. Split the sentence.")
    return mentions


def declare_head(line: str, names: list[str]) -> str:
    """Add `head` to the line that declares these names, if it is not among them."""
    return line.replace("-".join(names), "-".join(_with_head(names, names, "head")), 1)


def write_heads(line: str, names: list[str], heads: Mapping[int, int]) -> str:
    """Set the `head` field of a node's opening brackets, which are given by their places.

    >>> write_heads("Entity=(e1-person-new(e2)|A=b", ["eid", "etype", "infstat"], {0: 2, 14: 1})
    'Entity=(e1-person-2-new(e2--1)|A=b'
    """

    def set_head(bracket: re.Match[str]) -> str:
        head = heads.get(bracket.start())
        if not bracket["opens"] or (head is None and "head" in names):
            return bracket[0]
        # A mention that got no head needs the new field too, or its later fields would shift.
        values = _with_head(bracket["opens"].split("-"), names, str(head or ""))
        return f"({'-'.join(values)}{bracket['at_once'] or ''}"

    return _ENTITY.sub(lambda entity: _BRACKET.sub(set_head, entity[0]), line)


def _with_head(values: list[str], names: list[str], head: str) -> list[str]:
    """CorefUD has the head third, after the entity's id and type."""
    index = names.index("head") if "head" in names else min(len(names), 2)
    rest = values[index + ("head" in names) :]
    return [*(values + [""] * index)[:index], head, *rest]
