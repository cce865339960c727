PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: leaderboard install test bench docs baseline

leaderboard: $(VENV)/.installed  ## Run the quick suite
	$(BIN)/graphduel run quick

install: $(VENV)/.installed  ## Set up .venv with the tested versions

test: $(VENV)/.installed-dev  ## ruff, mypy, import-linter, pytest, and the gate on the ci suite
	BIN=$(abspath $(BIN)) $(BIN)/tox

bench: $(VENV)/.installed-bench  ## Time graphduel beside its peers
	$(BIN)/pytest benchmarks --benchmark-quiet -q

docs: $(VENV)/.installed  ## Write the manual's generated tables again
	$(BIN)/python docs/tables.py

baseline: $(VENV)/.installed  ## Accept the present scores of the ci suite
	$(BIN)/graphduel run ci --out .tox/baseline
	$(BIN)/graphduel check .tox/baseline --baseline tests/baseline.json --update

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[$*]'
	touch $@
