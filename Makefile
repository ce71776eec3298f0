PYTHON ?= python3
BIN := .venv/bin
# The tests start dozens of processes, and each would compile everything anew.
unexport PYTHONDONTWRITEBYTECODE

# uv installs the same pins many times sooner. Where it cannot be had, or fails, pip does the work.
install = PATH="$$PATH:$(BIN)" UV_SYSTEM_CERTS=1 uv pip install --python $(BIN)/python --quiet $(1) \
	|| $(BIN)/pip install --quiet $(1)

.PHONY: install setup demo test lint

# What a study needs, and then also what developers do.
install: .venv/usable
setup: .venv/installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Penholder needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@command -v uv >/dev/null || $(BIN)/pip install --quiet --disable-pip-version-check uv || true

.venv/usable: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing Penholder in .venv"
	@$(call install,--constraint requirements.txt --editable .)
	@touch $@

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing Penholder and its development tools in .venv"
	@$(call install,--requirement requirements.txt --editable .)
	@touch $@ .venv/usable

demo: install
	$(BIN)/penholder demo $(if $(PORT),--port $(PORT))

# Tests are dealt one by one, and the browser's come first, so the workers finish together.
test: setup
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadgroup

# Only this needs Node. The scripts are checked against the types of what the server really sends.
lint: setup node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings
	$(BIN)/python -m tests.wire_types build/wire
	npx json2ts --input 'build/wire/*.json' --output build/wire
	npx tsc --checkJs --project jsconfig.json
	npx tsc --checkJs --project jsconfig.worker.json

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund --loglevel=error
	touch $@
