"""Start-up in the core install, which has no torch.

Usage: python benchmarks/startup.py
"""

import statistics
import subprocess
import sys
import time
from functools import partial

from common import COMMAND, median_seconds

# Loading our entry points is all that `spacy.blank` does for us. It is timed on its own
# and in the same process, as it is smaller than the noise between two runs.
BLANK = """
import time, spacy
start = time.perf_counter()
import spacy_headedness.pipeline.factories
ours = time.perf_counter() - start
start = time.perf_counter()
spacy.blank("en")
print(ours / (time.perf_counter() - start))
"""


def run(*command, text=""):
    return subprocess.run(command, input=text, text=True, check=True, capture_output=True).stdout


def main():
    tasks = {
        "import spacy": partial(run, sys.executable, "-c", "import spacy"),
        "heads, one tree": partial(run, *COMMAND, "heads", "-", text="(NP (DT a) (NN cat))"),
        "--help": partial(run, *COMMAND, "--help"),
    }
    seconds = median_seconds(tasks, rounds=7, clock=time.perf_counter)
    for name, taken in seconds.items():
        print(f"{name:16} {taken:5.2f} s {taken / seconds['import spacy']:5.2f} x import spacy")
    added = statistics.median(float(run(sys.executable, "-c", BLANK)) for _ in range(7))
    print(f"added to spacy.blank: {added:.1%}")


if __name__ == "__main__":
    main()
