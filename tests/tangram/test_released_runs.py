"""Opens what release 0.2.0 wrote: two tiny work folders, their outputs, and a dataset.

The archive is as that release left it, less TensorBoard's events and the writer's own path.
"""

import dataclasses
import functools
import shutil
from pathlib import Path

import jax
import numpy as np
import pytest

from tangram_jax.data import Tangram, load_arrays
from tangram_jax.paper.task import draw
from tangram_jax.placer.assembling import network_with
from tangram_jax.tasks import load_run, task_for
from tangram_jax.training.loop import train


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("runs-0.2.0.tar.xz"), tmp_path, filter="data")
    return tmp_path


def test_a_vae_gan_draws_the_same(released):
    expected = np.load(released / "expected.npz")
    config, state, history = load_run(released / "vae_gan")
    pattern = expected["pattern"] / np.float32(255)
    drawn = jax.jit(functools.partial(draw, config))(state.parameters, state.statistics, pattern)
    assert np.allclose(drawn, expected["drawn"], atol=1e-4)
    assert (state.step, [row["step"] for row in history]) == (2, [2])


def test_a_vae_gan_resumes_with_a_rate_for_its_discriminator(released):
    config, before, _ = load_run(released / "vae_gan")
    config = dataclasses.replace(config, steps=3)
    pattern = np.load(released / "expected.npz")["pattern"]
    pairs = {"pattern": pattern, "solution": pattern}
    after, history = train(task_for(config), released / "vae_gan", pairs, pairs)
    assert [row["step"] for row in history] == [2, 3]
    assert not jax.tree.all(jax.tree.map(np.array_equal, before.parameters, after.parameters))


def test_a_placer_gives_the_same_probabilities(released):
    expected = np.load(released / "expected.npz")
    config, state, _ = load_run(released / "placer")
    given, _ = network_with(state.parameters, config.width)(
        expected["edges"][0], expected["left"][0]
    )
    assert np.allclose(given, jax.nn.log_softmax(expected["logits"][0]), atol=1e-3)


def test_a_prepared_dataset_loads(released):
    builder = Tangram(config="imported", data_dir=next(released.glob("data/*/*")))
    solutions = load_arrays(builder, "train")["solution"]
    assert (solutions > 0).sum((1, 2, 3)).tolist() == [80 * 147, 100 * 147]
