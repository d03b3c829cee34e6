PYTHON ?= python$(shell cat .python-version)
MAMBA ?= micromamba
BIN := .venv/bin

.PHONY: demo test lint test-tensorflow test-wheel test-floors detectron test-detectron test-geogebra bench

demo: .venv/installed
	$(BIN)/tangram solve --out out tangram_jax/examples/figure.png
	$(BIN)/construct solve --out out --guide construct_search/examples/inscribed-square.png
	@echo "The drawings are in $(CURDIR)/out. Open inscribed-square.html to play the steps."

test: .venv/installed
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-tensorflow: .venv-tensorflow/installed
	.venv-tensorflow/bin/pytest -q tests/extras/tensorflow_test.py

test-wheel: .venv/installed
	$(BIN)/pytest -q tests/extras/wheel_test.py

test-floors: .venv/installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-floors
	$(BIN)/uv pip install --quiet --python .venv-floors --resolution lowest-direct -e . 'pytest>=8'
	.venv-floors/bin/pytest -q tests/extras/floors_test.py tests/test_pictures.py \
		tests/tangram/test_released_runs.py

test-geogebra: .venv/installed
	$(BIN)/pytest -q tests/extras/geogebra_test.py

detectron: .detectron/installed

test-detectron: .detectron/installed
	.detectron/bin/python -m pytest -q tests/extras/detectron_test.py

bench: .venv/installed
	$(BIN)/python benchmarks/features.py

.venv/installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.venv-tensorflow/installed: setup.cfg
	$(PYTHON) -m venv .venv-tensorflow
	.venv-tensorflow/bin/pip install --quiet --editable '.[tensorflow,tfds-build]' pytest
	touch $@

# detectron2 is not on PyPI. conda-forge builds it up to Python 3.13, and it imports pkg_resources.
.detectron/installed: setup.cfg
	test -x .detectron/bin/python || $(MAMBA) create --yes --quiet --prefix ./.detectron \
		--channel conda-forge python=3.13 'detectron2=0.6=cpu*' 'pytorch=*=cpu*' 'setuptools<82' pip
	.detectron/bin/python -m pip install --quiet --editable '.[imagenet]' pytest
	touch $@
