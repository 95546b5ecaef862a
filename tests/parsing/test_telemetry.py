"""ONNX Runtime's telemetry stays off, whatever the user's environment says."""

import os
import subprocess
import sys

import pytest

# The guard ends the run before the library loads, so a failure of this test sends nothing.
GUARDED = """
import os, sys

class Guard:
    def find_spec(self, name, path, target=None):
        if name == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
            sys.exit("ONNX Runtime was about to load with its telemetry on.")

sys.meta_path.insert(0, Guard())
"""
PIPE = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("constituency_parser")
print(nlp("Owls hoot.")[0].tag_)
"""
COMMAND = """
from spacy_headedness.cli import main
sys.argv = ["spacy-headedness", "parse", "-"]
main()
"""


@pytest.mark.parametrize(
    ("program", "setting"), [(PIPE, None), (COMMAND, "0")], ids=["pipe", "command"]
)
def test_parsing_stores_nothing(tmp_path, program, setting):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    chosen = {"ORT_DISABLE_TELEMETRY": setting} if setting else {}
    done = subprocess.run(
        [sys.executable, "-c", GUARDED + program],
        env=kept | chosen | {"HOME": str(tmp_path)},
        input="Owls hoot.",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "NN" in done.stdout
    assert list(tmp_path.iterdir()) == []
