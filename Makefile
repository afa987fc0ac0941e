PYTHON ?= python3
export PYTHON
BIN := .venv/bin
BEYOND := scenarios/extended/beyond-the-catalog
TEST_PROGRAMS := git git-lfs git-crypt gh tmux bwrap ssh sshd gpg openssl curl npm chromium zsh fish jq sqlite3 less
# Tests spend much of their time waiting for an agent or a timer, so there are more workers than
# cores. A worker that runs out takes tests from another, since the slow ones come in clumps.
WORKERS ?= $(shell expr $$(nproc 2>/dev/null || sysctl -n hw.ncpu) + 2)
SIDE_BY_SIDE = -n $(WORKERS) --dist worksteal

.PHONY: help demo test lint test-programs bytecode test-agents test-crashes test-git test-mutants \
	test-night test-definitions test-projects test-aruba test-model test-workflow \
	test-long test-forge test-fleet bench docs

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-17s %s\n", $$1, $$2 }' Makefile

demo: .venv/installed ## Work a small backlog on throwaway repos, with a scripted agent
	@scripts/need git tmux bwrap
	@$(BIN)/python -m scripts.demo

test: lint test-programs bytecode build/cucumber/installed build/lsp-client/installed ## Lint, types, import rules, unit tests, self-tests and scenarios
	$(BIN)/pytest $(SIDE_BY_SIDE) -m 'not long'

test-long: .venv/installed-dev test-programs bytecode ## The tests marked long, which make test leaves out; ONLY=WORD picks some
	$(BIN)/pytest $(SIDE_BY_SIDE) -m long -k '$(ONLY)'

lint: .venv/installed-dev ## Only the checks that run nothing
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/crewspec lint scenarios examples tests/forge
	$(BIN)/crewspec steps --check docs/steps.md

test-agents: .venv/installed-dev test-programs ## The real agent CLIs, with a stand-in model
	scripts/test-agents

test-model: .venv/installed-dev ## Conversations with a small real model, served on loopback
	@scripts/need curl
	scripts/test-model

test-night: .venv/installed-dev ## Thirty tasks, the real agent CLIs, many faults and no person
	@scripts/need git tmux bwrap npm
	scripts/test-agents -q -s tests/night/night.py

test-crashes: .venv/installed-dev test-programs ## Kill crew at every call of every command
	$(BIN)/pytest $(SIDE_BY_SIDE) --all-crashes scenarios/extended/*/crashes.feature

test-git: .venv/installed-dev test-programs ## Compare git in the sandbox with a plain clone
	scripts/test-git

test-forge: .venv/installed-dev ## From push to merge, on a real Gitea and GitHub's stand-in
	@scripts/need git tmux bwrap
	scripts/test-forge

test-fleet: .venv/installed-dev ## deploy/ on a real Kubernetes API server, and its pods in namespaces
	@scripts/need git tmux bwrap openssl tini
	scripts/test-fleet

test-projects: .venv/installed-dev ## Take real projects through confined tasks; ONLY=WORD picks some
	scripts/test-projects $(ONLY)

test-aruba: .venv/installed-dev ## Compare the aruba pack with Cucumber and aruba themselves
	scripts/test-aruba -n auto

test-workflow: ## Check the CI workflow in the docs with actionlint
	scripts/test-workflow

test-mutants: .venv/installed-dev ## Break crew's promises one at a time; the catalog must notice
	@scripts/need git tmux bwrap
	$(BIN)/crewspec mutate -n auto -q --report-dir reports/mutants scenarios/catalog $(BEYOND).feature \
		--saboteurs harness/mutation/saboteurs --saboteurs $(BEYOND).yaml

test-definitions: .venv/installed-dev ## Check requests to trackers and GitHub against the vendors' definitions
	@scripts/need npm
	tests/bundles/definitions/fetch build/definitions
	VENDOR_DEFINITIONS=build/definitions $(BIN)/pytest tests/bundles/definitions

bench: .venv/installed ## Time an installed wheel, or CREW="COMMAND"; ONLY=WORD picks cases
	@scripts/need git tmux bwrap curl bats
	rm -rf build/bench build/lib && $(PYTHON) -m venv build/bench && build/bench/bin/pip install -qq . prysk
	build/bench/bin/python -m benchmarks $(if $(CREW),--crew '$(CREW)') $(ONLY)

docs: .venv/installed ## Write the generated files in docs/ again
	$(BIN)/python -m groundcrew.config.schema > docs/crew.config.schema.json
	$(BIN)/crewspec steps --write docs/steps.md
	$(BIN)/crewspec contract > docs/contract.md

test-programs:
	@scripts/need $(TEST_PROGRAMS)

# Where PYTHONDONTWRITEBYTECODE is set, each program that a test starts would compile its own.
bytecode: | $(BIN)/python
	@$(BIN)/python -m compileall -q groundcrew harness steps fakes

# Cucumber's own formatter and schema, against which the tests hold cucumber.ndjson.
build/cucumber/installed: Makefile | test-programs
	npm install --silent --prefix $(@D) --ignore-scripts --no-package-lock --no-audit --no-fund \
		@cucumber/html-formatter@25.0.0 @cucumber/messages@34.2.0
	@touch $@

# A real LSP client. In .venv, pytest would load it at every start, which takes most of a second.
build/lsp-client/installed: Makefile | $(BIN)/python
	$(BIN)/pip install -qq --no-deps --upgrade --target $(@D) pytest-lsp pytest-asyncio
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name one: make PYTHON=python3.12" >&2; exit 1; }
	@scripts/need venv
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -qq -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -qq -e '.[dev]'
	@touch $@ .venv/installed
