PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11,\
	$(shell $(name) -c 'import sys; sys.version_info >= (3, 11) and print("$(name)")' 2>/dev/null)))
BIN := .venv/bin
INSTALL := $(BIN)/pip install -qq --disable-pip-version-check --constraint requirements.lock

.PHONY: demo test test-install bench docs lock

demo: .venv/has-sigcrawl
	@$(BIN)/sigcrawl demo

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto

# Installs the wheel, and the last commit by its git URL, into new environments and tries them.
test-install: .venv/has-dev
	$(BIN)/pytest -n auto -m install

# `make bench ONLY="commands fleet"` runs some of them.
bench: .venv/has-bench
	@$(BIN)/python -m benchmarks $(ONLY)

# Writes the pages that are made from the code.
docs: .venv/has-sigcrawl
	$(BIN)/python -m tests.ops.reference

lock: | $(BIN)/pip
	$(INSTALL) uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml -o requirements.lock

$(BIN)/pip:
	$(if $(PYTHON),,$(error sigcrawl needs Python 3.11 or later; name one with PYTHON=/path/to/python))
	$(PYTHON) -m venv .venv

.venv/has-sigcrawl: requirements.lock pyproject.toml | $(BIN)/pip
	@echo "Installing sigcrawl into .venv"
	@$(INSTALL) --editable .
	@touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: requirements.lock pyproject.toml | $(BIN)/pip
	@echo "Installing sigcrawl and its $* tools into .venv"
	@$(INSTALL) --editable '.[$*,browser,notify,postgres]'
	@touch $@ .venv/has-sigcrawl
