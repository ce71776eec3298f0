BIN := .venv/bin
# Where uv is not installed, one is fetched into build/.
UV := $(or $(shell command -v uv),build/uv/bin/uv)
# The tests start dozens of processes, and each would compile everything anew.
unexport PYTHONDONTWRITEBYTECODE

# What the README promises.
PYTHONS := 3.11 3.12 3.13 3.14
SYSTEMS := x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin \
	x86_64-manylinux_2_28 aarch64-manylinux_2_28

.PHONY: install setup demo test quick lint docs wheels

# What a study needs, and then also what developers do.
install: .venv/usable
setup: .venv/installed

build/uv/bin/uv:
	python3 -m venv build/uv
	build/uv/bin/pip install --quiet --disable-pip-version-check uv

.venv/usable: pyproject.toml | $(UV)
	@echo "Installing Penholder in .venv"
	@$(UV) sync --quiet --inexact
	@touch $@

.venv/installed: pyproject.toml | $(UV)
	@echo "Installing Penholder and its development tools in .venv"
	@$(UV) sync --quiet --inexact --all-extras
	@touch $@ .venv/usable

demo: install
	$(BIN)/penholder demo $(if $(PORT),--port $(PORT))

# Nobody should need a compiler: every pin must have a wheel for each system and Python.
wheels: | $(UV)
	@for system in $(SYSTEMS); do for python in $(PYTHONS); do \
		echo "Wheels for Python $$python on $$system"; \
		$(UV) pip compile --quiet pyproject.toml --only-binary :all: \
			--python-platform $$system --python-version $$python >/dev/null || exit; \
	done; done

# Tests are dealt one by one, and the browser's come first, so the workers finish together.
test: setup
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadgroup

quick: setup
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --quick

# The manual as a searchable site, in build/site. A broken link fails it.
docs: setup
	$(BIN)/mkdocs build --strict --quiet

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
