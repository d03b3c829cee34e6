"""The restorer's layers. They are trained with JAX and run with NumPy, which starts faster."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from jaxtyping import Float
from numpy.lib.stride_tricks import sliding_window_view

CELL = 2  # pixels across that are stacked as channels
LAYERS, CHANNELS = 8, 32
MARGIN = CELL * LAYERS  # pixels that a tile loses on each side

type Values = Any  # an array of NumPy's or of JAX's
type Tiles = Float[Values, "tiles rows columns channels"]  # at first, the ink in each colour
type Kernel = Float[Values, "3 3 before after"]
Weights = Mapping[str, Values]


def first_weights(rng: np.random.Generator) -> dict[str, np.ndarray]:
    """With which the network changes nothing."""
    widths = [3 * CELL**2, *[CHANNELS] * (LAYERS - 1), 3 * CELL**2]
    weights = {}
    for layer, (before, after) in enumerate(itertools.pairwise(widths)):
        spread = (layer < LAYERS - 1) / np.sqrt(9 * before)
        weights[f"kernel{layer}"] = rng.normal(0, spread, (3, 3, before, after)).astype(np.float32)
        weights[f"bias{layer}"] = np.zeros(after, np.float32)
    return weights


def inside(tiles: Tiles, margin: int = MARGIN) -> Tiles:
    return tiles[:, margin:-margin, margin:-margin]


def _convolved(maps: Tiles, kernel: Kernel) -> Tiles:
    windows = np.moveaxis(sliding_window_view(maps, kernel.shape[:2], (1, 2)), 3, -1)
    return np.tensordot(windows, kernel, 3)


def restore(
    weights: Weights, tiles: Tiles, convolved: Callable[[Tiles, Kernel], Tiles] = _convolved
) -> Tiles:
    """What is `inside` each square tile, as it was before it wore. Convolutions do not pad."""

    def layer(k: int, maps: Tiles) -> Tiles:
        return convolved(maps, weights[f"kernel{k}"]) + weights[f"bias{k}"]

    count, cells = len(tiles), tiles.shape[1] // CELL
    stacked = tiles.reshape(count, cells, CELL, cells, CELL, 3).swapaxes(2, 3)
    maps = layer(0, stacked.reshape(count, cells, cells, -1)).clip(0)
    for k in range(1, LAYERS - 1):
        maps = (inside(maps, 1) + layer(k, maps)).clip(0)
    cells -= 2 * LAYERS
    lost = layer(LAYERS - 1, maps).reshape(count, cells, cells, CELL, CELL, 3)
    return inside(tiles) + lost.swapaxes(2, 3).reshape(inside(tiles).shape)
