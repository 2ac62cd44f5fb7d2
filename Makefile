PYTHON ?= python3
BIN := .venv/bin
# The editable install links each file by name, so it is made again whenever the list of files changes.
FILES := find *.py app formats games interfaces ledger migrations projections rules -type f ! -name '*.pyc' | sort
READY := .venv/.ready-$(firstword $(shell $(FILES) | cksum))

.PHONY: demo test lint bench

demo: $(READY)
	@$(BIN)/wyrdlog demo

test: $(READY)
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	MYPYPATH=tests/outside_game $(BIN)/mypy --package candle
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m tests.bench $(ARGS)

$(READY): pyproject.toml requirements-dev.txt
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt \
		--editable . --config-settings editable_mode=strict
	@rm -f .venv/.ready*
	@touch $@
