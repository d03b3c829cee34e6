"""From a config, or a work folder, to the model that it names."""

from pathlib import Path

from puzzle_io import InputError
from tangram_jax.paper.task import drawing_task
from tangram_jax.placer.task import placing_task
from tangram_jax.training import checkpoints
from tangram_jax.training.checkpoints import History
from tangram_jax.training.config import POLICY, Config, read_config
from tangram_jax.training.steps import State
from tangram_jax.training.task import Task


def task_for(config: Config) -> Task:
    """The task that a config describes."""
    if config.model == POLICY:
        raise InputError("the model `policy` belongs to experiments/train_policy.py")
    return placing_task(config) if config.model == "placer" else drawing_task(config)


def load_run(workdir: Path) -> tuple[Config, State, History]:
    """What a work folder holds."""
    config = read_config(workdir)
    return config, *checkpoints.load(workdir, task_for(config))
