PYTHON ?= python3
KG ?= demo
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install run ui test test-slow test-cluster lint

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

test-slow: install
	$(BIN)/pytest -m slow

test-cluster: install
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[cluster,cluster-test]"
	$(BIN)/pytest -m cluster

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
