"""Draws solutions with a trained network alone."""

import functools
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import jax
import numpy as np
import shapely
from jaxtyping import Array, Float, PyTree

from puzzle_io import InputError
from puzzle_io.files import PathLike
from puzzle_io.pictures import PictureLike, open_picture
from tangram_jax.geometry.outlines import as_complex
from tangram_jax.geometry.pieces import SET
from tangram_jax.geometry.raster import Mask, painted
from tangram_jax.geometry.silhouette import Silhouette, closed, leg_of
from tangram_jax.paper.readability import parts_of
from tangram_jax.pipeline.results import BLANK
from tangram_jax.placer.assembling import SEAM, Network, network_with, place_pieces
from tangram_jax.render.cuts import LEG, SIZE, cut_picture
from tangram_jax.solver.solution import obstacle
from tangram_jax.training.config import Config
from tangram_jax.training.shipped import shipped
from tangram_jax.vision.views import likeliest_figure

STRAIGHT = 0.04  # legs by which a side may waver
SMALL = 64  # pixels: up to this size, 16 pictures cost no more than one of the paper's
FINENESS = 8  # cells across a pattern's pixel, for smooth edges
# Scales, and shifts in the paper's pixels, all within those that the shipped model was trained on.
NUDGES = ((1, (0, 0)), (0.985, (2, 2)), (0.985, (-2, 0)), (0.975, (0, -2)), (1.01, (-1, 1)))

Painter = Callable[[Silhouette, tuple[int, ...]], Mask]


class _Attempt(NamedTuple):
    miscount: int
    grey: float
    view: Float[np.ndarray, "2 3"]
    picture: Float[np.ndarray, "size size"]


def _placing_painter(network: Network) -> Painter:
    return lambda region, shape: cut_picture(region, place_pieces(network, region), shape)


def _views(
    region: Silhouette, shrinking: float, shift: tuple[int, int]
) -> Iterator[Float[np.ndarray, "2 3"]]:
    """The 16 maps that centre a figure at the paper's scale, with its sides along the eighths."""
    leg, corners = leg_of(region), shapely.get_coordinates(region)
    rings = shapely.get_rings(shapely.get_parts(region.simplify(STRAIGHT * leg)))
    sides = np.concatenate([np.diff(as_complex(shapely.get_coordinates(ring))) for ring in rings])
    slant = np.angle(np.abs(sides) ** 2 @ np.exp(8j * np.angle(sides))) / 8
    for hand, turn in itertools.product((1, -1), np.arange(8) * np.pi / 4 - slant):
        rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
        rotation[1] *= hand
        low, high = (extreme(corners @ rotation.T, 0) for extreme in (np.min, np.max))
        zoom = shrinking * min(LEG / leg, SIZE / (high - low).max())
        yield np.column_stack([zoom * rotation, (SIZE - zoom * (low + high)) / 2 + shift])


def _pattern(region: Silhouette, view: Float[np.ndarray, "2 3"], size: int) -> Mask:
    fine = shapely.transform(region, lambda xy: FINENESS * (xy @ view[:, :2].T + view[:, 2]))
    pattern = painted(fine, (FINENESS * size,) * 2)
    return cv2.resize(pattern, (size, size), interpolation=cv2.INTER_AREA)


def _doubts(picture: Float[np.ndarray, "size size"]) -> tuple[int, float]:
    """How far its cuts are from leaving seven parts, of whatever shape; then how grey it is."""
    enlarged = cv2.resize(picture, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC)
    parts = parts_of((enlarged > 1 / 2).view(np.uint8))
    return abs(len(parts) - len(SET)), (picture * (1 - picture)).sum()


def _drawing_painter(draw: Callable[[np.ndarray], jax.Array], size: int) -> Painter:
    """The paper's models know one scale and one place, so the figure is brought there and back.

    A small model draws it in every direction, and slightly moved, until its cuts leave seven parts.
    """

    def attempts(region: Silhouette, views: list[np.ndarray]) -> list[_Attempt]:
        patterns = np.stack([_pattern(region, view, size) for view in views]) / np.float32(255)
        drawn = np.asarray(draw(patterns[..., None]))[..., 0]
        return [_Attempt(*_doubts(one), view, one) for view, one in zip(views, drawn, strict=True)]

    def paint(region: Silhouette, shape: tuple[int, ...]) -> Mask:
        region, tried = closed(region, SEAM * leg_of(region)), []
        for nudge in NUDGES if size <= SMALL else NUDGES[:1]:
            views = [view * size / SIZE for view in _views(region, *nudge)]
            tried += attempts(region, views if size <= SMALL else views[:1])
            if not (best := min(tried, key=lambda attempt: attempt[:2])).miscount:
                break
        view, picture = best.view, (255 * best.picture).round().astype(np.uint8)
        back = np.column_stack([view[:, :2], view @ [0.5, 0.5, 1] - 0.5])  # between pixels' centres
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, back, shape[1::-1], flags=flags)

    return paint


def _painter(config: Config, parameters: PyTree[Array], statistics: PyTree[Array]) -> Painter:
    if config.model == "placer":
        return _placing_painter(network_with(parameters, config.width))
    from tangram_jax.paper.task import draw

    weights = jax.device_put((parameters, statistics))
    compiled = jax.jit(functools.partial(draw, config))
    return _drawing_painter(functools.partial(compiled, *weights), config.size)


class Predictor:
    """A shipped network, or the one in a work folder of `experiments/train.py`."""

    def __init__(self, checkpoint: PathLike | None = None, model: str | None = None) -> None:
        if checkpoint is None:
            self._paint = _painter(*shipped(model or "placer"))
            return
        from tangram_jax.tasks import load_run

        config, state, _ = load_run(Path(checkpoint))
        if model not in (None, config.model):
            raise InputError(f"{checkpoint} holds the model {config.model}, not {model}")
        self._paint = _painter(config, state.parameters, state.statistics)

    def __call__(self, picture: PictureLike) -> Mask:
        """The network's solution picture, at the input's size. It is not verified."""
        pixels = open_picture(picture)
        region, grain = likeliest_figure(pixels)
        if why := BLANK if region.is_empty else obstacle(region, grain):
            raise InputError(f"not a tangram: {why}")
        return self._paint(region, pixels.shape)


_shipped = functools.cache(Predictor)


def predict(picture: PictureLike, model: str = "placer") -> Mask:
    """The solution picture of `placer` or `vae_gan`: light pieces on black, with dark cuts."""
    return _shipped(model=model)(picture)
