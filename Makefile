PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install -q --python $(BIN)/python

.PHONY: serve test lint test-node test-browser test-clients test-install test-deploy image-test fuzz bench generated requirements

serve: $(VENV)/.run
	$(BIN)/bocage serve $(ARGS)

# Kernels do not check their indexes, so the tests use a build that does. `test-node` uses the one that ships.
test: lint
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m scripts.compile_kernels
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n 2 --dist worksteal -m "not (node or browser or engines or clients or install or deploy)" $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The checks whose judges come from npm.
test-node: $(VENV)/.dev tests/node/node_modules
	$(BIN)/pytest -q -m node $(ARGS)

# The playground in Chromium; generated clients; installs on other Pythons; nginx before two replicas.
test-browser test-clients test-install test-deploy: test-%: $(VENV)/.outside tests/node/node_modules
	$(BIN)/pytest -q -m $* $(ARGS)

# Builds the image, with Docker or else with buildah, and calls every generator in it.
image-test: $(VENV)/.dev
	$(BIN)/python -m scripts.image_test $(ARGS)

# Ten minutes on each parser that we wrote.
fuzz: $(VENV)/.outside
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m fuzz $(ARGS)

bench: $(VENV)/.outside benchmarks/node/node_modules
	$(INSTALL) -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(ARGS)

# The OpenAPI document and the reference tables in the docs.
generated: $(VENV)/.dev
	$(BIN)/python -m scripts.generate

PIN := $(BIN)/uv pip compile -q pyproject.toml --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
requirements:
	$(PIN) -o requirements.txt
	$(PIN) --extra dev -c requirements.txt -o requirements-dev.txt
	$(PIN) --extra dev --extra outside -c requirements-dev.txt -o requirements-outside.txt
	echo hatchling | $(subst pyproject.toml,-,$(PIN)) -o deploy/requirements-build.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Bocage needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --require-hashes -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

# uv takes seconds where pip takes a minute. `serve` keeps to pip, which is the one that knows of a studio's own mirror.
$(VENV)/.dev: requirements-dev.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q $$(grep -o '^uv==[^ ]*' $<)
	$(INSTALL) --require-hashes -r $<
	$(INSTALL) --no-deps -e .
	touch $@ $(VENV)/.run

$(VENV)/.outside: requirements-outside.txt $(VENV)/.dev
	$(INSTALL) --require-hashes -r $<
	touch $@

%/node_modules: %/package.json
	npm install --prefix $* --no-package-lock --no-audit --no-fund --silent
	touch $@
