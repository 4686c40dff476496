PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(if $(shell command -v uv),uv pip install --compile-bytecode --python $(BIN)/python,$(BIN)/pip install --use-pep517) --quiet
# Bots see the source read-only, and would each make its bytecode again.
BYTECODE := $(BIN)/python -m compileall -q arena
# With no C compiler this fails, and the arena says so when it plays.
COMPILE := $(BIN)/python -m arena.compiled
PYTEST := $(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder
MAIN_BROWSER_TESTS := $(addprefix tests/server/, \
	pages/test_replay.py::test_an_address_is_the_step_on_screen_and_an_old_one_opens_where_it_did \
	pages/test_game.py::test_a_series_outlasts_a_lost_connection_and_a_reload_and_a_restart_is_told \
	pages/test_account.py::test_a_student_joins_a_team_and_outlives_a_session_and_two_passwords \
	pages/test_finals.py::test_a_presenter_reveals_the_bracket_by_key_and_a_report_does_so_from_disk \
	html/test_static_report.py::test_a_report_works_from_any_folder_with_no_server)

.PHONY: help demo test test-long test-firefox lint format proto bench sanitise

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-12s %s\n", $$1, $$2}' Makefile

demo: .venv/.installed ## Play a round robin of the sample bots and print the rankings
	@$(COMPILE) 2>/dev/null; $(BYTECODE)
	@$(BIN)/arena demo

test: .venv/.installed-dev ## Run all but the long tests
	@$(COMPILE); $(BYTECODE)
	$(PYTEST) -m "not long"

test-long: .venv/.installed-training ## Run the tests that restart servers or runs, use clusters, build or train
	@$(COMPILE); $(BYTECODE)
	$(PYTEST) -m long

test-firefox: .venv/.installed-dev ## Run the main browser tests in Firefox
	TEST_BROWSER=firefox $(BIN)/pytest -q $(MAIN_BROWSER_TESTS)

sanitise: .venv/.installed-dev ## Fuzz the compiled modules under the address and behaviour sanitisers
	copy=$$(mktemp -d) && trap 'rm -rf "$$copy"' EXIT && \
	cp -r arena docs proto sample_bots tests README.md pyproject.toml "$$copy" && cd "$$copy" && \
	rm -rf arena/compiled/build-* && \
	CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-wrapv" \
		$(CURDIR)/$(COMPILE) && \
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc \
		$(CURDIR)/$(BIN)/pytest -q -n 2 --capture=sys -k "fuzz or invariants"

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
	for starter in javascript cpp-grpc; do cp proto/arena/v1/bot.proto sample_bots/$$starter; done

bench: .venv/.installed-dev ## Measure the figures in docs/performance.md
	@$(COMPILE); $(BYTECODE)
	$(BIN)/python -m tests.bench $(FIGURES)

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=/path/to/python")'
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@touch $@

# The packages' own tests are never imported, and mypy comes compiled, so they get no bytecode.
# Nor do PyTorch, which is large, and any file that is written for a newer Python.
.venv/.installed-dev: .venv/.installed
	$(INSTALL) --no-compile --editable '.[dev]'
	@$(BIN)/python -m compileall -qq -j 0 -x '/(tests|mypyc?|torch)/' .venv/lib || true
	@touch $@

# PyTorch is large, so only the target that trains waits for it.
.venv/.installed-training: .venv/.installed-dev
	$(BIN)/pip install --quiet --no-compile torch==2.13.0
	@touch $@
