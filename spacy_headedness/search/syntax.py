"""Read a pattern's text.

pattern     = node ("|" node)*
node        = (description | "(" node ")") conditions?
conditions  = condition ("&"? condition)* ("|" conditions)?
condition   = ("!" | "?") condition | "[" conditions "]" | "(" conditions ")"
            | RELATION (description | "(" node ")") | "<..." "{" node (";" node)* "}"
description = "!"? "@"? (LABELS VARIABLE* NAME? | "~" WORD NAME? | NAME)
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from unicodedata import east_asian_width

from ..errors import HeadednessError
from .parts import (
    ANY_NODE,
    AllOf,
    AnyOf,
    Description,
    Link,
    Maybe,
    Name,
    Not,
    Part,
    Reference,
    Related,
    Relation,
    Variable,
)
from .regexes import compile_regex
from .relations import NUMBERED, ROUTES, SPELLED_OTHERWISE, THROUGH

MAX_CHARACTERS = 100_000
MAX_PARTS = 300
"""Descriptions and variables."""
MAX_NESTING = 40

_SHOWN_CHARACTERS = 60


def _any_of(*symbols: str) -> str:
    return "|".join(map(re.escape, sorted(symbols, key=len, reverse=True)))


_LABEL = r"/(?:\\.|[^\\/\n])*/|[^\s()/|@!#%&=?\[\]<>~.,$:{};]+"
_LABELS = rf"(?:{_LABEL})(?:\|(?:{_LABEL}))*"
_WORD = r"\w[\w-]*"
_NUMBERED = rf"({_any_of(*NUMBERED)})(-?[0-9]+)"
_THROUGH = rf"({_any_of(*THROUGH)})\s*\("
_PLAIN = _any_of(*ROUTES, *SPELLED_OTHERWISE)
_CONDITION = rf"[\s!?(\[]*(?:{_PLAIN})"
_SPACE = re.compile(r"\s*")
_TRACE = re.compile(r"\*[^*]+\*[-\d]*")
# Here a lone `*` would have a child or a sister, which no word has, or end a regular expression.
_STAR_AS_PHRASE = re.compile(
    r"""(?: ^ | [({;|] ) \s* (?P<first>\*) (?:=[\w-]+)? [\s!?(\[]* [<$](?!=)
    | (?: [>$][-+.,:#`\d]* [\s(]* | \w\. ) (?P<second>\*)""",
    re.VERBOSE,
)


def parse_pattern(text: str) -> Part:
    """Read a pattern into its parts, or raise an error that points at its first mistake."""
    if len(text) > MAX_CHARACTERS:
        raise HeadednessError(f"The pattern has over {MAX_CHARACTERS:,} characters. Split it.")
    return _PatternReader(text).pattern()


class _PatternReader:
    def __init__(self, text: str):
        self.text = text
        self.place = 0
        self.last_place = 0
        """Where the last piece that was taken began."""
        self.names: set[str] = set()
        self.parts = 0
        self.nesting = 0
        self.open_brackets = 0
        self.is_negated = False

    def pattern(self) -> Part:
        options = [self.node()]
        while self.take(r"\|"):
            self.names = set()
            options.append(self.node())
        self.expect(r"\Z", "a relation, such as <, or the end of the pattern")
        return _joined(AnyOf, options)

    def node(self) -> Part:
        node = self.target()
        return AllOf((node, self.conditions())) if self.sees(r"[!?(\[]|" + _PLAIN) else node

    def target(self) -> Part:
        if not self.take(r"\("):
            return self.description()
        with self.nested(")"):
            return self.node()

    def conditions(self) -> Part:
        """Read options joined by `|`. They may share names, which later parts can refer to."""
        before, given = self.names, set(self.names)
        options: list[Part] = []
        while not options or self.take(rf"\|(?={_CONDITION})"):
            self.names = set(before)
            parts = [self.condition()]
            while self.take("&") or self.sees(r"[!?(\[]|" + _PLAIN):
                parts.append(self.condition())
            options.append(_joined(AllOf, parts))
            given |= self.names
        self.names = given
        return _joined(AnyOf, options)

    def condition(self) -> Part:
        if self.take("!"):
            was_negated, self.is_negated = self.is_negated, True
            with self.nested():
                part = self.condition()
            self.is_negated = was_negated
            return Not(part)
        if self.take(r"\?"):
            with self.nested():
                return Maybe(self.condition())
        if opening := self.take(r"[(\[]"):
            with self.nested(")" if opening[0] == "(" else "]"):
                return self.conditions()
        if self.take(r"<\.\.\."):
            return self.children()
        return Related(self.relations(), self.target())

    def children(self) -> Part:
        self.expect(r"\{", "'{' and the children, as in <... { DT ; NN }")
        with self.nested("}"):
            children = [self.node()]
            while self.take(";"):
                children.append(self.node())
        listed = [Related((Relation("<", i),), child) for i, child in enumerate(children, 1)]
        return AllOf((*listed, Not(Related((Relation("<", len(children) + 1),), ANY_NODE))))

    def relations(self) -> tuple[Relation, ...]:
        if found := self.take(_NUMBERED):
            if len(found[2]) > 9 or not int(found[2]):
                raise self.mistake("Count from 1 at the left, or from -1 at the right.")
            return (Relation(found[1], number=int(found[2])),)
        if found := self.take(_THROUGH):
            with self.nested(")"):
                return (Relation(found[1], through=self.description(is_plain=True)),)
        symbol = self.expect(_PLAIN, "a relation, such as <")[0]
        return tuple(map(Relation, SPELLED_OTHERWISE.get(symbol, (symbol,))))

    def description(self, *, is_plain: bool = False) -> Part:
        """Read a node's labels and, unless `is_plain`, its variables and its name."""
        self.count_part()
        is_negated, by_category = bool(self.take("!")), bool(self.take("@"))
        parts: list[Part]
        if not is_plain and self.take("~"):
            parts = [Link(self.known_name(), by_category)]
        elif not is_plain and self.take("=(?!=)"):
            reference = Reference(self.known_name())
            return Not(reference) if is_negated else reference
        else:
            parts = [self.labels(by_category)]
            while not is_plain and self.take("#"):
                parts.append(self.variable(parts[0], is_negated))
        if is_negated:
            parts[0] = Not(parts[0])
        if not is_plain and self.take("=(?!=)"):
            parts.append(Name(self.new_name()))
        return _joined(AllOf, parts)

    def labels(self, by_category: bool) -> Part:
        if not (found := self.take(_LABELS)):
            if self.sees("/"):
                raise self.mistake("This regular expression has no end. Add a '/'.", self.place)
            raise self.unexpected(
                "a label, a word, a /regular expression/ or __",
                r"A label with a sign in it needs slashes, as in /^PRP\$$/ or /^,$/.",
            )
        # Read as two whole patterns, `@NP|@PP < DT` would silently match every NP.
        if self.text.startswith(("|@", "|!"), self.place) and not self.sees(rf"\|{_CONDITION}"):
            advice = "One '@' or '!' at the front covers all the labels, as in @NP|PP."
            raise self.mistake(advice, self.place + 1)
        labels = list(re.finditer(_LABEL, found[0]))
        if found[0].startswith("/") and len(labels) > 1 and not self.open_brackets:
            raise self.mistake(
                "After a /regular expression/, Tregex begins a new pattern at '|'. Put brackets "
                "around the labels, as in (/^NP/|/^VP/), or around each whole pattern.",
                found.start() + labels[0].end(),
            )
        literals, regexes = set(), []
        for label in labels:
            if not label[0].startswith("/"):
                self.refuse_wildcard(label[0], found.start() + label.start())
                literals.add(label[0])
                continue
            try:
                regexes.append(compile_regex(label[0][1:-1]).source)
            except ValueError as error:
                problem = f"Mend this regular expression: {error}."
                raise self.mistake(problem, found.start() + label.start()) from None
        if "__" in literals:
            return ANY_NODE
        return Description(frozenset(literals), tuple(regexes), by_category)

    def refuse_wildcard(self, label: str, place: int) -> None:
        """Other tools write `*` for any text. In Tregex it is a star, as in the trace `*T*-1`."""
        if label == "*":
            stars = _STAR_AS_PHRASE.finditer(self.text)
            if any(place in (x.start("first"), x.start("second")) for x in stars):
                advice = "Write __ for any node, or /^NP/ for labels that begin with NP."
                raise self.mistake(f"'*' is no wildcard in Tregex. {advice}", place)
        elif "*" in label and re.search(r"[^\W\d]", label) and not _TRACE.fullmatch(label):
            exact = "^" + label.replace("*", r"\*") + "$"
            wild = f"^{label}$".replace("*", ".*").removeprefix("^.*").removesuffix(".*$")
            advice = f"Write /{wild}/, or /{exact}/ for a word with a star."
            raise self.mistake(f"'*' is no wildcard in Tregex. {advice}", place)

    def variable(self, labels: Part, is_negated: bool) -> Variable:
        self.count_part()
        if is_negated or not isinstance(labels, Description) or labels.literals:
            raise self.mistake("A variable must follow a /regular expression/ that has no '!'.")
        found = self.expect(rf"([0-9]{{1,9}})\s*%\s*({_WORD})", "a group and a name, as in #1%x")
        if len(labels.regexes) > 1 or int(found[1]) > compile_regex(labels.regexes[0]).groups:
            raise self.mistake(f"A variable needs one regular expression with a group {found[1]}.")
        return Variable(f"%{found[2]}", labels.regexes[0], int(found[1]), labels.by_category)

    def new_name(self) -> str:
        name = self.expect(_WORD, "a name")[0]
        if self.is_negated:
            raise self.mistake("A node under '!' is never found, so it takes no name. Remove it.")
        if name in self.names:
            raise self.mistake(f"This name is taken. For the same node, write ={name} alone.")
        self.names.add(name)
        return name

    def known_name(self) -> str:
        name = self.expect(_WORD, "a name")[0]
        if name not in self.names:
            raise self.mistake(f"No earlier node has this name. Give it to one, as in NP={name}.")
        return name

    def count_part(self) -> None:
        self.parts += 1
        if self.parts > MAX_PARTS:
            raise self.mistake(f"A pattern may have {MAX_PARTS} nodes and variables. Split it.")

    @contextmanager
    def nested(self, closing: str | None = None) -> Iterator[None]:
        opening = self.place - 1
        self.nesting += 1
        self.open_brackets += bool(closing)
        if self.nesting > MAX_NESTING:
            raise self.mistake(f"A pattern may be nested {MAX_NESTING} deep. Flatten it.")
        yield
        self.nesting -= 1
        self.open_brackets -= bool(closing)
        if closing and self.sees(r"\Z"):
            raise self.mistake(f"This bracket is never closed. Add a '{closing}'.", opening)
        if closing:
            self.expect(re.escape(closing), f"a relation or '{closing}'")

    def sees(self, expression: str) -> re.Match[str] | None:
        """Move to the next piece, and match it without taking it."""
        if space := _SPACE.match(self.text, self.place):
            self.place = space.end()
        return re.compile(expression).match(self.text, self.place)

    def take(self, expression: str) -> re.Match[str] | None:
        if found := self.sees(expression):
            self.last_place, self.place = found.span()
        return found

    def expect(self, expression: str, wanted: str) -> re.Match[str]:
        if found := self.take(expression):
            return found
        has_bar = self.sees(r"\|")
        raise self.unexpected(wanted, "Join labels without spaces: NN|NNS." if has_bar else "")

    def unexpected(self, wanted: str, advice: str) -> HeadednessError:
        return self.mistake(f"Expected {wanted}. {advice}".strip(), self.place)

    def mistake(self, problem: str, place: int | None = None) -> HeadednessError:
        """Show the text around the place, which is by default that of the last piece taken."""
        place = self.last_place if place is None else place
        start = max(0, place - _SHOWN_CHARACTERS)
        shown = self.text[start : place + _SHOWN_CHARACTERS]
        shown = "".join(x if x.isprintable() else " " for x in shown)
        indent = sum(1 + (east_asian_width(x) in "WF") for x in shown[: place - start])
        return HeadednessError(
            f"The pattern has a mistake at character {place + 1}. {problem}\n"
            f"  {shown}\n  {' ' * indent}^"
        )


def _joined(kind: type[AllOf | AnyOf], parts: list[Part]) -> Part:
    return parts[0] if len(parts) == 1 else kind(tuple(parts))
