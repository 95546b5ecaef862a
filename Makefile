PYTHON ?= python3
VENV ?= .venv
CORE_VENV ?= .venv-core

.PHONY: demo test lint benchmark install-check

demo: $(CORE_VENV)/installed
	@$(CORE_VENV)/bin/python examples/anchors.py
	@echo
	@$(CORE_VENV)/bin/spacy-headedness parse assets/example.txt | $(CORE_VENV)/bin/spacy-headedness show -

test: $(VENV)/installed
	OMP_NUM_THREADS=1 $(VENV)/bin/python -m pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/installed
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# TREES is a treebank of your own, or the folder of open corpora.
TREES ?= assets/corpora/gum
benchmark: $(CORE_VENV)/installed
	$(CORE_VENV)/bin/python -m pip install --quiet nltk
	$(CORE_VENV)/bin/python benchmarks/throughput.py $(TREES)

install-check:
	PYTHON=$(PYTHON) bash tests/check_install.sh

$(CORE_VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(CORE_VENV)
	$(CORE_VENV)/bin/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --editable '.[dev]'
	touch $@
