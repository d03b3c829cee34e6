"""Needs the `tensorflow` extra: `make test-tensorflow`."""

import numpy as np
import pytest
import tensorflow_datasets as tfds

import tangram_jax.data  # noqa: F401


@pytest.mark.parametrize("load_first", [True, False])
def test_load_and_data_source_share_one_folder_in_either_order(tmp_path, load_first):
    readers = [
        lambda: list(tfds.as_numpy(tfds.load("tangram", split="test[3:9]", data_dir=tmp_path))),
        lambda: list(tfds.data_source("tangram", split="test[3:9]", data_dir=tmp_path)),
    ]
    first, second = (read() for read in readers[:: 1 if load_first else -1])
    assert len(first) == 6
    np.testing.assert_equal(first, second)
    pinned = tfds.load(
        "tangram/paper:1.0.0", split="train", data_dir=tmp_path, as_supervised=True, batch_size=4
    )
    assert next(iter(pinned))[1].shape == (4, 256, 256, 1)


def test_tfds_build(run, request, tmp_path):
    result = run(
        "tfds",
        "build",
        request.config.rootpath / "datasets" / "tangram",
        "--config=paper",
        "--data_dir=.",
    )
    assert result.returncode == 0, result.stderr
    assert len(tfds.data_source("tangram", split="train", data_dir=tmp_path, download=False)) == 888
