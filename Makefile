PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DOCS_VENV ?= .cache/docs-venv
PEERS ?= $(HOME)/.cache/codeeval-tests/peers
# The tests start hundreds of interpreters, and each would compile the packages anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: example install test lint docs benchmark opencompass verl trl peers

example: install
	$(BIN)/codeeval evaluate examples/samples.jsonl --k 1,2

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder \
		--quiet --durations 25 -m "not exhaustive"

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(DOCS_VENV)/.installed-docs
	$(DOCS_VENV)/bin/mkdocs build --strict

benchmark: install
	$(BIN)/python -m benchmarks.beside_human_eval $(SAMPLES)

opencompass:
	examples/opencompass/run

# The peers whose logs and sanitizer are read. They take too long to install for every CI run.
peers:
	.ci/install-ollama
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --editable '.[dev,evalplus]' 'lm-eval[api]' inspect-ai openai
	$(PEERS)/bin/python -m pytest --verbose tests/peers/check_*.py

# Each trainer has an environment of its own, which takes too long to install for every CI run.
verl trl:
	python=$$(.ci/install-trainer $@) && OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		nice "$$python" -m pytest --noconftest --verbose --capture tee-sys tests/trainers/check_$@.py

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $(VENV)/.installed $@

# The API reference is read from the source, so the site needs none of the project's own dependencies.
$(DOCS_VENV)/.installed-docs: pyproject.toml
	$(PYTHON) -m venv $(DOCS_VENV)
	$(DOCS_VENV)/bin/python -m pip install --quiet 'pip>=25.1'
	$(DOCS_VENV)/bin/python -m pip install --quiet --group docs
	touch $@
