"""Run the commands that a user would type, and show each so that it can be copied."""

import shlex

from spacy.cli._util import app as spacy_commands

from spacy_headedness.cli.messages import say
from spacy_headedness.cli.options import app as our_commands

_PROGRAMS = {"spacy": spacy_commands, "spacy-headedness": our_commands}


def run(program: str, *arguments: object) -> None:
    """They run in this process, because spaCy takes seconds to start."""
    words = [str(argument) for argument in arguments]
    say(f"$ {shlex.join([program, *words])}")
    if status := _PROGRAMS[program](words, standalone_mode=False):
        raise SystemExit(status)
