PYTHON ?= python3
KG ?= demo
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install run ui test lint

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

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
