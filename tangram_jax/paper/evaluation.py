"""Scores a trained model on pairs of pattern and solution."""

import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import jax
import numpy as np
from jaxtyping import Float

from puzzle_io import InputError
from puzzle_io.pictures import open_picture
from tangram_jax import losses
from tangram_jax.data.loading import reduced
from tangram_jax.geometry.check import check
from tangram_jax.geometry.raster import Mask
from tangram_jax.paper import task
from tangram_jax.paper.readability import is_readable
from tangram_jax.placer.assembling import network_with, place_pieces
from tangram_jax.render.cuts import cut_picture
from tangram_jax.training.checkpoints import History
from tangram_jax.training.config import LOSSES, Config
from tangram_jax.training.steps import Arrays, State
from tangram_jax.vision.views import likeliest_figure

Pictures = Float[np.ndarray, "examples size size 1"]


@dataclass(frozen=True)
class Tested:
    """One trained run on one split. Pictures run from 0 to 1."""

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


def _one_by_one[Result](
    infer: Callable[[np.ndarray], Result], patterns: np.ndarray
) -> tuple[Sequence[Result], float]:
    """The results, and the milliseconds that one takes once it is compiled."""
    infer(patterns[0])
    began = time.perf_counter()
    results = [infer(pattern) for pattern in patterns]
    return results, 1000 * (time.perf_counter() - began) / len(patterns)


def _drawer(config: Config, state: State) -> Callable[[np.ndarray], np.ndarray]:
    weights = jax.device_put(jax.device_get((state.parameters, state.statistics)))  # on one device
    draw = jax.jit(functools.partial(task.draw, config))
    return lambda pattern: np.asarray(draw(*weights, pattern[None]))[0]


def _placer(config: Config, state: State) -> Callable[[Mask], tuple[np.ndarray, bool]]:
    """Gives the pieces painted, and whether their poses pass `check`."""
    network = network_with(jax.device_get(state.parameters), config.width)

    def place(pattern: Mask) -> tuple[np.ndarray, bool]:
        region, _ = likeliest_figure(open_picture(pattern[..., 0]))
        if region.is_empty:
            raise InputError("a pattern of this split is blank")
        pieces = place_pieces(network, region)
        picture = cut_picture(region, pieces, pattern.shape)[..., None] / np.float32(255)
        return picture, not check([(p.kind, p.vertices) for p in pieces], region).faults

    return place


def evaluated(config: Config, state: State, history: History, pairs: Arrays) -> Tested:
    """The scores on pairs of the full size, which are averaged down to the model's.

    `ceiling` is the readability of the true solutions at that size.
    """
    whole = pairs["pattern"]
    size = config.size if config.draws else whole.shape[1]
    pattern, truth = (
        np.stack([reduced(picture, size) for picture in pairs[name]]) / np.float32(255)
        for name in ("pattern", "solution")
    )
    scores = {}
    if config.draws:
        pictures, milliseconds = _one_by_one(_drawer(config, state), pattern)
    else:
        placed, milliseconds = _one_by_one(_placer(config, state), whole)
        pictures = [picture for picture, _ in placed]
        scores["valid"] = np.array([is_valid for _, is_valid in placed])
    drawn = np.stack(pictures)
    scores |= {name: np.asarray(losses.dissimilarity(name, drawn, truth)) for name in LOSSES}
    for name, some in (("readable", drawn), ("ceiling", truth)):
        scores[name] = np.array(list(map(is_readable, whole[..., 0], 255 * some[..., 0])))
    return Tested(config, history, pattern, truth, drawn, scores, milliseconds)
