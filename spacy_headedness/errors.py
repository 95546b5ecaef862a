"""The error and the warning that this package raises for its users."""

from collections.abc import Iterator
from contextlib import contextmanager

INSTALL_HINT = "pip install 'spacy-headedness[{0}]' (in a checkout: pip install '.[{0}]')"

_is_command_line = False


class HeadednessError(ValueError):
    """Something that the user can mend. The message gives the cause and the remedy."""

    unit: str | None = None
    """What is lost by skipping it, such as a row, where a command skips things of several kinds."""

    def __init__(self, problem: str, source: str | None = None, line: int | None = None):
        super().__init__(problem, source, line)
        self.problem = problem
        self.source = source
        self.line = line

    def __str__(self) -> str:
        if self.source is None:
            return self.problem
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: {self.problem}"


class RefusedTree(HeadednessError):
    """The fault of one tree of a batch. A command can name its place, and go on without it."""

    position = 0


class HeadednessWarning(UserWarning):
    """The work goes on, but its result needs a look."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into an error that names the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise HeadednessError(
            f"'{error.name}' is not installed. Get it with: {INSTALL_HINT.format(extra)}"
        ) from None


def check_format_version(found: object, supported: int, what: str) -> None:
    """Refuse stored data that this release cannot read."""
    if found != supported:
        raise HeadednessError(
            f"{what} has format version {found!r}, and this release reads version "
            f"{supported}. Upgrade spacy-headedness."
        )


def option(name: str, value: str | bool | None = None) -> str:
    """Name an option in a message: as a keyword in Python, and as a flag under our command.

    Call it when the message is made, and not for a constant of a module.

    >>> option("encoding", "big5"), option("skip_bad", True), option("label_map")
    ("encoding='big5'", 'skip_bad=True', "'label_map'")
    >>> with command_line_wording():
    ...     option("encoding", "big5"), option("skip_bad", True), option("label_map")
    ('--encoding big5', '--skip-bad', '--label-map')
    """
    flag = "--" + name.replace("_", "-")
    return worded(
        python=repr(name) if value is None else f"{name}={value!r}",
        command=f"{flag} {value}" if isinstance(value, str) else flag,
    )


def worded(*, python: str, command: str) -> str:
    """Choose a part of a message, where the remedy differs by more than an option's name."""
    return command if _is_command_line else python


@contextmanager
def command_line_wording() -> Iterator[None]:
    """Have messages name flags."""
    global _is_command_line
    before, _is_command_line = _is_command_line, True
    try:
        yield
    finally:
        _is_command_line = before
