"""Trains the runs that an experiment needs, and tests them."""

import functools
import time
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import jax
import numpy as np
from jaxtyping import Float

from tangram_jax import losses
from tangram_jax.data.builder import Tangram
from tangram_jax.data.loading import load_arrays
from tangram_jax.paper import task
from tangram_jax.paper.readability import is_readable
from tangram_jax.training.checkpoints import History
from tangram_jax.training.config import LOSSES, Config
from tangram_jax.training.loop import train

PRESETS = {
    "paper": Config(),  # 300 epochs of the paper's 888 pairs
    "small": Config(size=128, width=1 / 3, steps=5000, learning_rate=3e-3, decay=True),
}
SMALL_UNET_WIDTH = 1 / 8  # the U-Net is four times the work of the others at one width
POINTS_ON_A_CURVE = 20
Pictures = Float[np.ndarray, "examples size size 1"]


@dataclass(frozen=True)
class Tested:
    """One trained run on the test split. Pictures run from 0 to 1."""

    config: Config
    history: History
    pattern: Pictures
    truth: Pictures
    drawn: Pictures
    scores: dict[str, np.ndarray]  # for each picture; WMAE always has c = 5
    milliseconds: float  # to draw one

    @property
    def name(self) -> str:
        weight = f" c={self.config.c:g}" if self.config.c != Config().c else ""
        return f"{self.config.model.upper().replace('_', '-')} {self.config.loss.upper()}{weight}"


def config_of(run: str, preset: str, dataset: str, seed: int) -> Config:
    """The config of a run that is named MODEL/LOSS or MODEL/LOSS/C."""
    model, loss, *weight = run.split("/")
    config = replace(PRESETS[preset], model=model, loss=loss, dataset=dataset, seed=seed)
    if (preset, model) == ("small", "unet"):
        config = replace(config, width=SMALL_UNET_WIDTH)
    if loss == "mse":  # a squared error shrinks by 255 twice over, from the paper's pixels to ours
        config = replace(config, l2=config.l2 / 255)
    return replace(config, c=float(weight[0])) if weight else config


_arrays = functools.cache(load_arrays)


def tested(config: Config, builder: Tangram, root: Path) -> Tested:
    """Trains what is left of a run under `root`, so that experiments share their runs."""
    examples, validation, test = (
        _arrays(builder, s, config.size) for s in ("train", "validation", "test")
    )
    workdir = root / f"{config.model}-{config.loss}-c{config.c:g}-seed{config.seed}"
    state, history = train(
        task.drawing_task(config),
        workdir,
        examples,
        validation,
        max(config.steps // POINTS_ON_A_CURVE, 1),
    )
    draw = functools.partial(
        jax.jit(functools.partial(task.draw, config)), state.parameters, state.statistics
    )
    pattern, truth = (test[name] / np.float32(255) for name in ("pattern", "solution"))
    draw(pattern[:1]).block_until_ready()
    began = time.perf_counter()
    drawn = np.concatenate([np.asarray(draw(one[None])) for one in pattern])
    milliseconds = 1000 * (time.perf_counter() - began) / len(pattern)
    scores = {name: np.asarray(losses.dissimilarity(name, drawn, truth)) for name in LOSSES}
    whole = _arrays(builder, "test")["pattern"][..., 0]
    enlarged = [cv2.resize(picture, whole.shape[1:]) * 255 for picture in drawn]
    scores["readable"] = np.array(list(map(is_readable, whole, enlarged)))
    return Tested(config, history, pattern, truth, drawn, scores, milliseconds)
