PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(if $(shell command -v uv),uv pip install --compile-bytecode --python $(BIN)/python,$(BIN)/pip install --use-pep517) --quiet
# With no C compiler the engine is interpreted. Bots see the source read-only, and need its bytecode.
COMPILE := $(BIN)/python -m arena.compiled; $(BIN)/python -m compileall -q arena

.PHONY: help demo test lint format proto bench

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-8s %s\n", $$1, $$2}' Makefile

demo: .venv/.installed ## Play a round robin of the sample bots and print the rankings
	@$(COMPILE)
	@$(BIN)/arena demo

test: .venv/.installed-dev ## Run the tests
	@$(COMPILE)
	$(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder

lint: .venv/.installed-dev ## Check style, types on three systems, imports and the protocol
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	for system in linux darwin win32; do $(BIN)/mypy --platform $$system || exit; done
	$(BIN)/lint-imports
	$(BIN)/buf lint proto

format: .venv/.installed-dev ## Format the code
	$(BIN)/ruff format
	$(BIN)/ruff check --fix

proto: .venv/.installed-dev ## Regenerate the stubs in arena/v1 and the starters' copies
	PATH="$(CURDIR)/$(BIN):$$PATH" python -m grpc_tools.protoc -I proto \
		--python_out=. --mypy_out=quiet:. proto/arena/v1/*.proto
	for starter in javascript cpp; do cp proto/arena/v1/bot.proto sample_bots/$$starter; done

bench: .venv/.installed-dev ## Measure the figures in docs/performance.md
	@$(COMPILE)
	$(BIN)/python -m tests.bench $(FIGURES)

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=/path/to/python")'
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@touch $@

.venv/.installed-dev: .venv/.installed
	$(INSTALL) --editable '.[dev]'
	@touch $@
