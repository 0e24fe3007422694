PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install -q --python $(BIN)/python

.PHONY: serve test lint test-sweeps test-node test-browser test-engines test-clients test-install test-deploy
.PHONY: image-test fuzz bench generated requirements

# These work without make too, as on Windows.
serve test lint:
	VENV=$(VENV) $(PYTHON) tasks.py $@ $(ARGS)

# Each generator over hundreds of seeds, and the training of a network.
test-sweeps: $(VENV)/.dev
	$(BIN)/pytest -q -n2 --dist=worksteal -m sweeps $(ARGS)

# The checks whose judges come from npm.
test-node: $(VENV)/.dev tests/node/node_modules
	$(BIN)/pytest -q -m node $(ARGS)

# The playground in Chromium and Firefox; generated clients; installs on other Pythons; nginx before two replicas.
test-browser test-clients test-install test-deploy: test-%: $(VENV)/.outside tests/node/node_modules
	$(BIN)/pytest -q -m $* $(ARGS)

# Our files in Blender, Tiled and three.js. Blender's module needs Python 3.11, and a numpy of its own.
test-engines: $(VENV)/.dev $(VENV)/blender tests/node/node_modules
	$(BIN)/pytest -q -m engines $(ARGS)

$(VENV)/blender: | $(VENV)/.dev
	$(BIN)/uv venv -q --python 3.11 $@
	$(BIN)/uv pip install -q --python $@ 'bpy==4.5.*' || (rm -r $@; false)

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

$(VENV)/.dev: requirements-dev.txt pyproject.toml
	VENV=$(VENV) $(PYTHON) tasks.py install

$(VENV)/.outside: requirements-outside.txt $(VENV)/.dev
	$(INSTALL) --require-hashes -r $<
	touch $@

%/node_modules: %/package.json
	npm install --prefix $* --no-package-lock --no-audit --no-fund --silent
	touch $@
