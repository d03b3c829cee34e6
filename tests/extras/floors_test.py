"""Uses every library once, at the oldest version that setup.cfg allows: `make test-floors`."""

import importlib
import pkgutil

import jax.numpy as jnp
import numpy as np
import pytest

from tangram_jax.tasks import task_for
from tangram_jax.training import checkpoints
from tangram_jax.training.config import Config
from tangram_jax.training.loop import train


@pytest.mark.parametrize("package", ["construct_search", "puzzle_io", "tangram_jax"])
def test_every_module_imports(package):
    folders = importlib.import_module(package).__path__
    names = [module.name for module in pkgutil.walk_packages(folders, f"{package}.")]
    assert all(importlib.import_module(name) for name in names if ".rcnn." not in name)


@pytest.mark.parametrize(
    "call",
    [
        "tangram solve --format=png tangram_jax/examples/figure.png",
        "tangram predict tangram_jax/examples/figure.png",
        "construct solve --guide --timeout=200 midpoint",
        "construct read construct_search/examples/inscribed-square.png",
    ],
)
def test_the_commands_work(run, request, call):
    words = [request.config.rootpath / word if "/" in word else word for word in call.split()]
    result = run(*words)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("model", "dataset"), [("cae", "paper"), ("placer", "edges")])
def test_each_optimiser_trains_and_its_checkpoint_opens(tmp_path, model, dataset):
    def loss(parameters, statistics, batch, key):
        value = jnp.square(batch["x"] @ parameters["generator"]).mean()
        return value, (statistics, {"loss": value})

    task = task_for(Config(model, dataset=dataset, steps=3))._replace(
        init=lambda key: ({"generator": jnp.ones((2, 2))}, {}),
        loss=loss,
        pictures=None,
        score=lambda parameters, statistics, batch: {"loss": batch["x"].sum(1)},
    )
    examples = {"x": np.ones((8, 2), np.float32)}
    train(task, tmp_path, examples, examples, save_every=1)
    _, history = checkpoints.load(tmp_path, task)
    assert history[-1]["train/loss"] < history[0]["train/loss"]
