"""Score the ready pipeline from a UD treebank's raw text, with UD's own `udeval`.

    python benchmarks/text_to_ud.py assets/corpora/ewt/en_ewt-ud-dev.conllu

The pipeline gets each paragraph as one text. The script needs the package `udtools`.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy


def paragraphs_of(treebank: Path) -> list[str]:
    paragraphs: list[list[str]] = [[]]
    for line in treebank.read_text("utf-8").splitlines():
        if line.startswith(("# newdoc", "# newpar")):
            paragraphs.append([])
        elif line.startswith("# text = "):
            paragraphs[-1].append(line.removeprefix("# text = "))
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def report_validity(parsed: Path, level: int) -> None:
    """Count the validator's errors by kind. Each Doc numbers its sentences from 1."""
    command = ["udvalidate", "--lang", "en", "--level", str(level), "--max-err", "0", str(parsed)]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    kinds = [line.split("]: [")[1].split("]")[0] for line in lines if "]: [L" in line]
    errors = Counter(
        x for x in kinds if "WARNING" not in x.upper() and "non-unique-sent-id" not in x
    )
    print(f"Level {level}: {errors.total()} errors", dict(errors.most_common()))


def main() -> None:
    gold = Path(sys.argv[1])
    docs = spacy.load("spacy_headedness").pipe(paragraphs_of(gold))
    with TemporaryDirectory() as folder:
        parsed = Path(sys.argv[2] if sys.argv[2:] else f"{folder}/parsed.conllu")
        parsed.write_text("".join(doc._.conllu for doc in docs), "utf-8")
        subprocess.run(["udeval", "--verbose", str(gold), str(parsed)], check=True)
        report_validity(parsed, 5)


if __name__ == "__main__":
    main()
