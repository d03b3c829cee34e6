"""Trains the runs that an experiment needs, and tests them."""

import functools
from dataclasses import replace
from pathlib import Path

from tangram_jax.data.builder import Tangram
from tangram_jax.data.loading import load_arrays
from tangram_jax.paper import task
from tangram_jax.paper.evaluation import Tested, evaluated
from tangram_jax.training.config import Config
from tangram_jax.training.loop import train

PRESETS = {
    "paper": Config(),  # 300 epochs of the paper's 888 pairs
    "small": Config(size=128, width=1 / 3, steps=5000, learning_rate=3e-3, decay=True),
}
SMALL_UNET_WIDTH = 1 / 8  # the U-Net is four times the work of the others at one width
POINTS_ON_A_CURVE = 20


def config_of(run: str, preset: str, dataset: str, seed: int, batch: int = Config.batch) -> Config:
    """The config of a run that is named MODEL/LOSS or MODEL/LOSS/C.

    With another batch, it takes as many steps as make the same number of epochs.
    """
    model, loss, *weight = run.split("/")
    config = replace(PRESETS[preset], model=model, loss=loss, dataset=dataset, seed=seed)
    config = replace(config, batch=batch, steps=-(-config.steps * config.batch // batch))
    if (preset, model) == ("small", "unet"):
        config = replace(config, width=SMALL_UNET_WIDTH)
    if loss == "mse":  # a squared error shrinks by 255 twice over, from the paper's pixels to ours
        config = replace(config, l2=config.l2 / 255)
    return replace(config, c=float(weight[0])) if weight else config


_arrays = functools.cache(load_arrays)


def tested(config: Config, builder: Tangram, root: Path) -> Tested:
    """Trains what is left of a run under `root`, so that experiments share their runs."""
    examples, validation = (_arrays(builder, s, config.size) for s in ("train", "validation"))
    workdir = root / f"{config.model}-{config.loss}-c{config.c:g}-seed{config.seed}"
    state, history = train(
        task.drawing_task(config),
        workdir,
        examples,
        validation,
        max(config.steps // POINTS_ON_A_CURVE, 1),
    )
    return evaluated(config, state, history, _arrays(builder, "test"))
