"""Needs the `tensorflow` extra: `make test-tensorflow`."""

import itertools
import json

import jax
import jax.numpy as jnp
import keras
import keras_yardstick
import numpy as np
import pytest
import tensorflow as tf
import tensorflow_datasets as tfds
from flax.traverse_util import flatten_dict
from timing import Case, Settings

import tangram_jax.data  # noqa: F401
from puzzle_io import InputError
from tangram_jax.paper import models

NAMES = {"gamma": "scale", "beta": "bias", "moving_mean": "mean", "moving_variance": "var"}
TWINS = {
    "cae": (models.Autoencoder(1 / 6), lambda: keras_yardstick.autoencoder(16, 1 / 6, False)),
    "vae": (models.Autoencoder(1 / 6, True), lambda: keras_yardstick.autoencoder(16, 1 / 6, True)),
    "unet": (models.UNet(1 / 16), lambda: keras_yardstick.unet(16, 1 / 16)),
    "discriminator": (
        models.Discriminator(1 / 16),
        lambda: keras_yardstick.discriminator(16, 1 / 16),
    ),
}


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


def test_a_restored_iterator_goes_on_where_it_stopped(tmp_path):
    def iterator():
        return iter(
            tfds.load("tangram", split="train", data_dir=tmp_path).map(lambda e: e["poses"])
        )

    first, second = iterator(), iterator()
    assert len(list(itertools.islice(first, 300))) == 300
    saved = tf.train.Checkpoint(iterator=first).save(tmp_path / "place")
    tf.train.Checkpoint(iterator=second).restore(saved)
    rest = np.array(list(first))
    assert len(rest) == 588
    np.testing.assert_equal(np.array(list(second)), rest)


def twinned(twin, variables):
    """Each Keras weight with its path in Flax, and a function that brings it to Keras' layout."""

    def number(name):
        return int(name.rpartition("_")[2]) if name[-1].isdigit() else 0

    def in_order(*kinds):  # of making; only the two dense layers lie side by side
        some = [layer for layer in twin.layers if isinstance(layer, kinds)]
        return sorted(some, key=lambda d: number(d.name)) if keras.layers.Dense in kinds else some

    def paths(kind):  # an autoencoder's head comes after its blocks
        found = {path[1:-1] for path in variables if path[-2].startswith(kind)}
        return sorted(found, key=lambda path: (len(path) == 1, number(path[0])))

    for kind, layers in (
        ("Convolution", in_order(keras.layers.Conv2D, keras.layers.Conv2DTranspose)),
        ("BatchNorm", in_order(keras.layers.BatchNormalization)),
        ("Dense", in_order(keras.layers.Dense)),
    ):
        for path, layer in zip(paths(kind), layers, strict=True):
            for weight in layer.weights:
                collection = "params" if weight.trainable else "batch_stats"
                flips = isinstance(layer, keras.layers.Conv2DTranspose) and weight.ndim == 4
                arranged = (lambda k: k[::-1, ::-1].swapaxes(2, 3)) if flips else np.asarray
                yield weight, (collection, *path, NAMES.get(weight.name, weight.name)), arranged


@pytest.mark.parametrize("train", [False, True])
@pytest.mark.parametrize("name", TWINS)
def test_a_model_and_its_keras_twin_agree_in_outputs_and_gradients(name, train, monkeypatch):
    """In training, without the noise, which the two would draw differently."""
    monkeypatch.setattr(keras_yardstick, "DROPOUT", 0.0)
    monkeypatch.setattr(models, "dropout", lambda _, maps, rate: maps)
    monkeypatch.setattr(tf.random, "normal", lambda shape, dtype: tf.zeros(shape, dtype))
    monkeypatch.setattr(jax.random, "normal", lambda _, shape, dtype=None: jnp.zeros(shape))
    model, build = TWINS[name]
    twin, rng = build(), np.random.default_rng(0)
    inputs = np.float32(rng.random((4, *twin.input_shape[1:])))
    weighting = np.float32(rng.normal(size=(4, *twin.output_shape[1:])))
    pictures, key = np.split(inputs, inputs.shape[-1], -1), jax.random.key(0)

    def random_like(leaf):
        if leaf.ndim == 1:
            return np.float32(rng.uniform(0.5, 1, leaf.shape))
        return np.float32(rng.normal(0, np.prod(leaf.shape[:-1]) ** -0.5, leaf.shape))

    variables = jax.tree.map(random_like, jax.eval_shape(lambda: model.init(key, *pictures, False)))
    flat = flatten_dict(variables)
    weights = list(twinned(twin, flat))
    assert {path for _, path, _ in weights} == set(flat)
    for weight, path, arranged in weights:
        weight.assign(arranged(flat[path]))

    def weighted(variables):
        out, _ = model.apply(
            variables, *pictures, train, rngs={"noise": key}, mutable="batch_stats"
        )
        out = getattr(out, "solution", out)
        return (out * weighting).sum(), out

    gradients, output = jax.device_get(jax.jit(jax.grad(weighted, has_aux=True))(variables))
    with tf.GradientTape() as tape:
        expected = twin(inputs, training=train)
        total = tf.reduce_sum(expected * weighting)
    assert np.ptp(output) > 0
    np.testing.assert_allclose(output, expected, atol=1e-4, rtol=1e-4)
    trained = [entry for entry in weights if entry[0].trainable]
    theirs = tape.gradient(total, [weight for weight, _, _ in trained])
    largest = max(np.abs(gradient).max() for gradient in theirs)
    for (_, path, arranged), gradient in zip(trained, theirs, strict=True):
        error = np.abs(arranged(flatten_dict(gradients)[path]) - gradient).max()
        assert error < 1e-3 * np.abs(gradient).max() + 1e-5 * largest, path


def test_the_benchmark_compares_with_keras_on_the_same_device(run, tmp_path):
    tiny = "--models=vae", "--mode=infer", "--size=16", "--width=0.05", "--seconds=0"
    done = run("experiments/benchmark.py", *tiny)
    assert done.returncode == 0, done.stdout
    ours, theirs = json.loads((tmp_path / "runs/benchmark.json").read_text())["results"]
    assert ours["times_keras"] == ours["examples_per_s"] / theirs["examples_per_s"]


def test_keras_is_not_timed_on_another_kind_of_device():
    case = Case("cae", "infer", 1, 16, "float32", 1, 0.1)
    with pytest.raises(InputError, match="sees no TPU"):
        keras_yardstick.measure(case, Settings(0, "default"), "tpu", uses_xla=True)
