"""The program `spacy-headedness`. Importing a module of commands adds them to it.

spaCy, Thinc, ONNX Runtime and torch are slow to load, so a command imports them only as it runs.
"""

import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any

from ..errors import HeadednessError, HeadednessWarning, command_line_wording
from . import (  # noqa: F401
    anchoring,
    listing_clauses,
    measuring,
    parsing_text,
    searching,
    showing,
    training,
    transforming,
)
from .messages import say
from .options import app

_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU")  # By name, as Windows lacks some.


def main() -> None:
    run_command(lambda: app(prog_name="spacy-headedness"))


def run_command(command: Callable[[], Any]) -> None:
    """Report what the user can mend in one line, without a traceback."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # Exiting by an exception lets half-written files be cleared away.
    for ending in signal.Signals:
        # Under nohup, SIGHUP is ignored, and must stay so.
        if ending.name in _ENDING_SIGNALS and signal.getsignal(ending) is signal.SIG_DFL:
            signal.signal(ending, _exit_on_signal)
    warnings.simplefilter("always", HeadednessWarning)
    warnings.showwarning = lambda message, *details, **more: say(f"Warning: {message}")
    try:
        with command_line_wording():
            command()
    except HeadednessError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        say("Error: Out of memory. Allow the process more, or split the longest sentences.")
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"Error: {place}{error.strerror or error}. Check the path and the free disk space.")
        sys.exit(1)


def _exit_on_signal(number: int, frame: object) -> None:
    # A closed terminal sends its signal twice, and the second must not cut the clearing short.
    signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)
