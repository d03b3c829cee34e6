"""Draws solutions with a trained network alone."""

import functools
import io
from collections.abc import Callable
from importlib import resources
from pathlib import Path
from typing import Any

import cv2
import jax
import numpy as np
import shapely
from flax import traverse_util

from puzzle_io import InputError
from puzzle_io.files import PathLike
from puzzle_io.pictures import PictureLike, open_picture
from tangram_jax.api import BLANK
from tangram_jax.formats.picture import readings
from tangram_jax.geometry.raster import Mask, painted
from tangram_jax.geometry.silhouette import Silhouette, leg_of
from tangram_jax.placer.assembling import place_pieces
from tangram_jax.placer.network import Placer
from tangram_jax.render.cuts import LEG, SIZE, cut_picture
from tangram_jax.solver.solution import obstacle

WEIGHTS = "weights/placer.npz"
Painter = Callable[[Silhouette, tuple[int, ...]], Mask]


def packed_weights(parameters: Any) -> bytes:
    """The placer's parameters in the form that ships: float16, in one `.npz`."""
    buffer = io.BytesIO()
    flat = traverse_util.flatten_dict(parameters, sep="/")
    np.savez_compressed(buffer, **{name: np.float16(value) for name, value in flat.items()})  # type: ignore[arg-type]
    return buffer.getvalue()


def _shipped_weights() -> Any:
    with (resources.files("tangram_jax") / WEIGHTS).open("rb") as file:
        flat = {name: value.astype(np.float32) for name, value in np.load(file).items()}
    return traverse_util.unflatten_dict(flat, sep="/")


def _placing_painter(parameters: Any, width: float) -> Painter:
    @jax.jit
    def forward(parameters: Any, edges: jax.Array, left: jax.Array) -> tuple[jax.Array, jax.Array]:
        placements: Any = Placer(width).apply({"params": parameters}, edges[None], left[None])
        return jax.nn.log_softmax(placements.logits[0]), placements.corrections[0]

    parameters = jax.device_put(parameters)

    def network(edges: np.ndarray, left: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return jax.device_get(forward(parameters, edges.astype(np.float32), left.astype(np.uint8)))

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
            self._paint = _placing_painter(_shipped_weights(), 1.0)
            return
        from tangram_jax.paper import task
        from tangram_jax.tasks import load_run

        config, state, _ = load_run(Path(checkpoint))
        if config.model == "placer":
            self._paint = _placing_painter(state.parameters, config.width)
        else:
            draw = jax.jit(functools.partial(task.draw, config))
            self._paint = _drawing_painter(
                functools.partial(draw, state.parameters, state.statistics), config.size
            )

    def __call__(self, picture: PictureLike) -> Mask:
        """The network's solution picture, at the input's size. It is not verified."""
        pixels = open_picture(picture)
        reading = next(readings(pixels), None)
        if why := BLANK if reading is None else obstacle(reading.silhouette, reading.grain):
            raise InputError(f"not a tangram: {why}")
        assert reading
        return self._paint(reading.silhouette, pixels.shape)


_shipped = functools.cache(Predictor)


def predict(picture: PictureLike) -> Mask:
    """The shipped network's solution picture: light pieces on black, with dark cuts."""
    return _shipped()(picture)
