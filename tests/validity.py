"""The official UD validator, as `udvalidate --lang en --level 3` runs it."""

import io
from functools import cache

import pytest


@cache
def _validator(lang):
    udtools = pytest.importorskip("udtools")
    return udtools.Validator(lang=lang, level=3, output=None, max_store=0)


def ud_errors(conllu, lang="en"):
    state = _validator(lang).validate_file_handle(io.StringIO(conllu))
    errors = [str(found) for found in state.error_tracker if found.is_error()]
    assert state.passed() == (not errors)
    return errors


def words_of(conllu):
    """Each word's columns, with the form of its governor in place of the number."""
    words = []
    for sentence in conllu.split("\n\n"):
        rows = [line.split("\t") for line in sentence.splitlines()]
        rows = [row for row in rows if row[0].isdigit()]
        forms = ["ROOT", *(row[1] for row in rows)]
        words += [[*row[:6], forms[int(row[6])], *row[7:]] for row in rows]
    return words


def arcs_of(conllu):
    return {f"{row[7]}({row[6]}, {row[1]})" for row in words_of(conllu)}
