PYTHON ?= python3
KG ?= demo
BIN := .venv/bin
INSTALLED := .venv/installed
BEL := .venv/bel

.PHONY: install run ui test test-slow test-wheel test-cluster lint

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

run: install
	$(BIN)/kg-assets run $(KG)

ui: install
	$(BIN)/kg-assets ui

test: install
	$(BIN)/pytest

# PyBEL needs an old setuptools, and PyKEEN would load it at every start, so it is kept apart.
$(BEL)/installed: constraints.txt | install
	$(PYTHON) -m venv $(BEL)
	$(BEL)/bin/python -m pip install --quiet --constraint constraints.txt pybel "setuptools<81"
	touch $@

test-slow: install $(BEL)/installed
	$(BIN)/pytest -m slow

test-wheel: install
	$(BIN)/pytest -m wheel

test-cluster: install
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[cluster,cluster-test]"
	$(BIN)/pytest -m cluster

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
