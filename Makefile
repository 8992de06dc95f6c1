PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin

.PHONY: run test lint bench lock

run: .venv/run.installed  ## Serve a demo lab at http://127.0.0.1:8000/
	$(BIN)/tenter serve --demo --data .demo $(OPTIONS)

test: .venv/test.installed
	$(BIN)/pytest -n auto

lint: .venv/test.installed .venv/lint.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/test.installed
	$(BIN)/python -m tests.benchmarks.colorimetry
	$(BIN)/python -m tests.benchmarks.lab

lock:  ## Pin every dependency at its newest version
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[test,lint]'
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Tenter and its libraries into .venv…"
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.$(if $(filter run,$*),,[$*])'
	@touch $@
