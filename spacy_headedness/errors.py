"""The error and the warning that this package raises for its users."""

from collections.abc import Iterator
from contextlib import contextmanager

INSTALL_HINT = "pip install 'spacy-headedness[{0}]' (in a checkout: pip install '.[{0}]')"


class HeadednessError(ValueError):
    """Something that the user can mend. The message gives the cause and the remedy."""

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
