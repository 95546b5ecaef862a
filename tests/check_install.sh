#!/usr/bin/env bash
# Install each kind of distribution, and each extra, into a clean environment outside the
# checkout, and run its job there. It takes some minutes, so it is not part of the tests.
#
#   OLDEST_PYTHON=python3.10 NEWEST_PYTHON=python3.14 make install-check
set -euo pipefail
unset HEADEDNESS_DATA # The corpus tests need scripts/, which no distribution installs.
checkout=$(cd "$(dirname "$0")/.." && pwd)
python=${PYTHON:-python3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$checkout" source
"$python" -m venv builder
builder/bin/pip install --quiet build
builder/bin/python -m build --outdir dist source >/dev/null
wheel=$(echo "$scratch"/dist/*.whl)
cp -r source/tests source/configs source/assets source/docs .
rm -rf source

install() { # PYTHON REQUIREMENT...
  rm -rf env
  "$1" -m venv env
  env/bin/pip install --quiet --no-compile "${@:2}"
}

main_job() { # NAME
  env/bin/spacy-headedness heads assets/example.mrg | grep -F '(NN=H mat)' >/dev/null
  echo 'The cat sat on the mat.' | env/bin/spacy-headedness parse - |
    env/bin/spacy-headedness convert - | grep -F nsubj >/dev/null
  env/bin/spacy-headedness anchor assets/example.jsonl | grep -F '"text": "owl"' >/dev/null
  env/bin/spacy-headedness search '@NP <# NN' assets/example.mrg | grep -F 'the mat' >/dev/null
  env/bin/python - "$1" <<'PYTHON'
import importlib.util, platform, sys
import spacy

nlp = spacy.blank("en")
nlp.add_pipe("constituency_parser")
nlp.add_pipe("constituent_heads")
assert nlp("The cat sat on the mat.")[3:6]._.head_token.text == "mat"
assert importlib.util.find_spec("torch") is None
try:
    nlp.replace_pipe("constituency_parser", "constituency_parser", config={"model": "benepar_en3"})
    nlp("Owls hoot.")
except ValueError as error:
    assert "[benepar]" in str(error) and "en_mini" in str(error), error
else:
    raise AssertionError("a benepar model needs its extra")
print(f"ok: {sys.argv[1]}, Python {platform.python_version()}, spaCy {spacy.__version__}")
PYTHON
}

run_tests() { # PYTEST ARGUMENT...
  env/bin/pip install --quiet --no-compile pytest hypothesis conllu nltk
  env/bin/python -m pytest -q -p no:cacheprovider "$@" | tail -n 4
}

install "${OLDEST_PYTHON:-$python}" "$wheel" 'spacy==3.8.7'
main_job "wheel"
run_tests tests/pipeline/test_pipe.py tests/pipeline/test_anchors.py tests/pipeline/test_training.py -k "not probe"
install "${NEWEST_PYTHON:-$python}" dist/*.tar.gz
main_job "source archive"
run_tests tests/pipeline/test_pipe.py tests/cli/test_command.py tests/pipeline/test_en_mini.py
install "$python" "git+file://$checkout"
main_job "git URL"
install "$python" "$wheel[benepar]" 'torch==2.13.0'
run_tests tests/pipeline/test_benepar.py tests/parsing/test_export.py -k "text_to_heads or smaller_folder"
install "$python" "$wheel[transformers]" 'torch==2.13.0'
run_tests tests/pipeline/test_training.py -k "papers_classifier or probe"
