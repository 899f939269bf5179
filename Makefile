PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
DEMO = corpus/tiled-gemm corpus/scan corpus/n-body corpus/warp-ballot

.PHONY: demo test test-all lint toolchains format clean

demo: $(VENV)/base
	$(BIN)/xlate verify $(DEMO) --target hip --toolchain hip-emu

test: lint toolchains
	$(BIN)/pytest -n auto --dist worksteal -m 'not exhaustive' $(PYTEST_ARGS)

test-all: lint toolchains
	$(BIN)/pytest -n auto --dist worksteal $(PYTEST_ARGS)

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

toolchains: $(VENV)/dev
	$(BIN)/xlate toolchain install build-tools cuda-nvcc cuda-clang hip-amd hip-nvidia sycl sycl-nvidia

format: $(VENV)/dev
	$(BIN)/ruff format .
	find src/xlate/include -name '*.h' -o -name '*.cpp' | xargs $(or $(CLANG_FORMAT),clang-format) -i

$(VENV)/base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/dev: $(VENV)/base
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

clean:
	rm -rf $(VENV) .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
