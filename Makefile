PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
OTTER := otter-grader==7.0.0 ipykernel==7.4.0
AXE := axe-core@4.14.1
RELEASE := 586ffd2

.PHONY: run demo test lint bench pins

run: .venv/.run
	$(BIN)/grader serve $(ARGS)

demo: .venv/.run
	test -d demo-data || $(BIN)/grader demo --data demo-data
	$(BIN)/grader serve --data demo-data $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev .venv/otter/.installed .venv/release/.installed
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
pins:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

# The baseline for marking code. It brings Jupyter, so it has an environment of its own.
.venv/otter/.installed: | $(BIN)/python
	$(PYTHON) -m venv .venv/otter
	.venv/otter/bin/python -m pip install --quiet $(OTTER)
	touch $@

# The first release, which some benchmarks run beside this one.
.venv/release/.installed: | $(BIN)/python
	mkdir -p .venv/release
	git archive $(RELEASE) | tar -x -C .venv/release
	$(MAKE) -C .venv/release .venv/.run
	.venv/release/.venv/bin/python -m pip install --quiet -c constraints.txt selectolax
	touch $@

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q grader reference
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	$(BIN)/python -m compileall -q grader reference
	if command -v npm >/dev/null; then npm install --silent --no-save --prefix .venv $(AXE); fi
	touch $@ .venv/.run
