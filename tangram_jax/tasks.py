"""From a config, or a work folder, to the model that it names."""

from pathlib import Path

import jax
from jaxtyping import Array

from puzzle_io import InputError
from tangram_jax.paper.task import drawing_task
from tangram_jax.placer.task import placing_task
from tangram_jax.training import checkpoints
from tangram_jax.training.checkpoints import History
from tangram_jax.training.config import CONSTRUCTION_MODELS, Config, read_config
from tangram_jax.training.steps import State
from tangram_jax.training.task import Task, Tree


def task_for(config: Config) -> Task:
    """The task that a config describes."""
    if config.model in CONSTRUCTION_MODELS:
        raise InputError(
            f"the model `{config.model}` belongs to experiments/train_{config.model}.py"
        )
    return placing_task(config) if config.model == "placer" else drawing_task(config)


def load_run(workdir: Path) -> tuple[Config, State, History]:
    """What a work folder holds."""
    config = read_config(workdir)
    return config, *checkpoints.load(workdir, task_for(config))


def warm_started(task: Task) -> Task:
    """The task, beginning with the weights in its `start_from`. A VAE can start a VAE-GAN."""
    _, state, _ = load_run(Path(task.config.start_from))
    trained = jax.device_get((state.parameters, state.statistics))

    def init(key: Array) -> tuple[Tree, Tree]:
        parameters, statistics = (
            {name: old.get(name, part) for name, part in new.items()}
            for new, old in zip(task.init(key), trained, strict=True)
        )
        return parameters, statistics

    wanted, given = (jax.eval_shape(f, jax.random.key(0)) for f in (task.init, init))
    if wanted != given or wanted[0].keys().isdisjoint(trained[0]):
        raise InputError(f"{task.config.start_from} holds a model with other layers")
    return task._replace(init=init)
