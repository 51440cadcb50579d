PYTHON ?= python3
# The release that the tests and figures were run with.
TORCH ?= torch==2.16.0
BIN = .venv/bin

.PHONY: demo quick test lint install

demo: .venv/.installed
	$(BIN)/python app.py $(ARGS)

quick: .venv/.installed-dev
	HF_HUB_OFFLINE=1 $(BIN)/python -m pytest -m "not models and not browser and not slow" $(ARGS)

test: .venv/.installed-dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Statewise needs Python 3.15 or newer. Try: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install '$(TORCH)' -e .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install '$(TORCH)' -e '.[dev]'
	touch $@ .venv/.installed
