PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.lock --editable

.PHONY: run setup test lint bench lock

run: .venv/.run
	$(BIN)/kefu serve --demo $(ARGS)

setup: .venv/.dev

test: setup
	$(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m tests.bench.turns $(ARGS)

# Needs uv.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Kefu needs Python 3.11 or newer: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.lock | $(BIN)/python
	@echo "Installing Kefu into .venv; this takes a minute or two."
	$(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml constraints.lock | $(BIN)/python
	@echo "Installing Kefu and its development tools into .venv; this takes a minute or two."
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.run
