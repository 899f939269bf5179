PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST = $(BIN)/pytest -n auto --dist worksteal
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
DEMO = $(addprefix corpus/benchmarks/,tiled-gemm scan n-body) corpus/intrinsics/warp-ballot

.PHONY: demo check test test-all lint bytecode toolchains browser format clean

demo: $(VENV)/base
	$(BIN)/xlate verify $(DEMO) --target hip --toolchain hip-emu

check: lint bytecode
	$(PYTEST) tests/unit $(PYTEST_ARGS)

test: lint bytecode toolchains browser
	$(PYTEST) -m 'not exhaustive' $(PYTEST_ARGS)

test-all: lint bytecode toolchains browser
	$(BIN)/xlate toolchain install hip-amd-6
	$(PYTEST) $(PYTEST_ARGS)

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Tests start xlate hundreds of times, and PYTHONDONTWRITEBYTECODE would have each compile it anew.
bytecode: $(VENV)/base
	$(BIN)/python -m compileall -q src

toolchains: $(VENV)/dev
	$(BIN)/xlate toolchain install build-tools cpu-libraries cuda-nvcc cuda-clang hip-amd hip-nvidia ocloc sycl sycl-nvidia

browser:
	command -v chromium || command -v chromium-browser || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -qy chromium; }

format: $(VENV)/dev
	$(BIN)/ruff format .
	find src/xlate -name '*.h' -o -name '*.cpp' | xargs $(or $(CLANG_FORMAT),clang-format) -i

$(VENV)/base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/dev: $(VENV)/base
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

clean:
	rm -rf $(VENV) .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
