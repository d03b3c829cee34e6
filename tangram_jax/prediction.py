"""Draws solutions with a trained network alone."""

import functools
from collections.abc import Callable
from pathlib import Path

import cv2
import jax
import numpy as np
import shapely

from puzzle_io import InputError
from puzzle_io.files import PathLike
from puzzle_io.pictures import PictureLike, open_picture
from tangram_jax.geometry.raster import Mask, painted
from tangram_jax.geometry.silhouette import Silhouette, leg_of
from tangram_jax.pipeline.results import BLANK
from tangram_jax.placer.assembling import Network, network_with, place_pieces
from tangram_jax.render.cuts import LEG, SIZE, cut_picture
from tangram_jax.solver.solution import obstacle
from tangram_jax.training.shipped import shipped_weights
from tangram_jax.vision.views import likeliest_figure

Painter = Callable[[Silhouette, tuple[int, ...]], Mask]


def _placing_painter(network: Network) -> Painter:
    return lambda region, shape: cut_picture(region, place_pieces(network, region), shape)


def _drawing_painter(draw: Callable[[np.ndarray], jax.Array], size: int) -> Painter:
    """The paper's models know one scale and one place, so the figure is brought there and back."""

    def paint(region: Silhouette, shape: tuple[int, ...]) -> Mask:
        low, high = np.reshape(region.bounds, (2, 2))
        zoom = min(LEG / leg_of(region), SIZE / (high - low).max())
        shift = SIZE / 2 - zoom * (low + high) / 2
        pattern = painted(shapely.transform(region, lambda xy: xy * zoom + shift), (SIZE, SIZE))
        pattern = cv2.resize(pattern, (size, size), interpolation=cv2.INTER_AREA)
        drawn = np.asarray(draw(pattern[None, :, :, None] / np.float32(255)))[0, :, :, 0]
        back = np.column_stack([np.eye(2) * zoom, shift + zoom / 2]) * size / SIZE - [0, 0, 0.5]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            (255 * drawn).round().astype(np.uint8), back, shape[1::-1], flags=flags
        )

    return paint


class Predictor:
    """The shipped network, or the one in a work folder of `experiments/train.py`."""

    def __init__(self, checkpoint: PathLike | None = None) -> None:
        if checkpoint is None:
            self._paint = _placing_painter(network_with(shipped_weights()))
            return
        from tangram_jax.paper import task
        from tangram_jax.tasks import load_run

        config, state, _ = load_run(Path(checkpoint))
        if config.model == "placer":
            self._paint = _placing_painter(network_with(state.parameters, config.width))
        else:
            draw = jax.jit(functools.partial(task.draw, config))
            self._paint = _drawing_painter(
                functools.partial(draw, state.parameters, state.statistics), config.size
            )

    def __call__(self, picture: PictureLike) -> Mask:
        """The network's solution picture, at the input's size. It is not verified."""
        pixels = open_picture(picture)
        region, grain = likeliest_figure(pixels)
        if why := BLANK if region.is_empty else obstacle(region, grain):
            raise InputError(f"not a tangram: {why}")
        return self._paint(region, pixels.shape)


_shipped = functools.cache(Predictor)


def predict(picture: PictureLike) -> Mask:
    """The shipped network's solution picture: light pieces on black, with dark cuts."""
    return _shipped()(picture)
