"""Stride-1 convolution as matrix products, which is what a CPU runs near its peak.

A large map is cut into overlapping tiles. In a transformed basis (Winograd's up to 3×3 kernels,
Fourier's for larger ones) a tile's convolution is one product over channels for each basis
vector, which takes 2 to 14 times fewer multiplications. Gradients are products of the same kind.
"""

import math
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import lax
from jaxtyping import Array, Float

from tangram_jax.cpu_conv.bases import WINOGRAD_NODES, basis_for, transformed
from tangram_jax.cpu_conv.lookup import NOWHERE, look_up

Maps = Float[Array, "batch height width channels"]
Kernel = Float[Array, "size size channels features"]

FEW_CHANNELS = 8  # below this, transforms cost more than they save
LARGEST_TILE = 24
ROWS_PER_CORE = 512  # XLA gives a product with no more rows than this to one core


class Grid(NamedTuple):
    """How a stride-1 convolution lies on the maps along one axis, in their pixels."""

    before: int  # zeros ahead of the input
    length: int  # of the output
    down: int = 1  # this many input pixels are one place, with their channels joined
    up: int = 1  # one place's features are this many output pixels
    skip: int = 0  # output pixels that are dropped at the start

    @property
    def places(self) -> int:
        return -(-(self.length + self.skip) // self.up)


Grids = tuple[Grid, Grid]


def _tiles_of(maps: Maps, grids: Grids, tile: int, step: int) -> Array:
    """Overlapping tiles, as `[place in the tile, example, tile and phase, channel]`."""
    batch, height, width, channels = maps.shape

    def pixels(grid: Grid) -> np.ndarray:
        place, start, phase = np.ogrid[:tile, : grid.places : step, : grid.down]
        return (start + place) * grid.down + phase - grid.before

    y, x = pixels(grids[0])[:, None, :, None, :, None], pixels(grids[1])[:, None, :, None, :]
    table = np.where((y >= 0) & (y < height) & (x >= 0) & (x < width), y * width + x, NOWHERE)
    return look_up(maps.reshape(1, batch, -1, channels), table.reshape(tile**2, -1))


def _maps_of(cells: Array, batch: int, grids: Grids, step: int) -> Maps:
    """The tiles' results, side by side."""

    def parts(grid: Grid) -> tuple[np.ndarray, ...]:
        shape = -(-grid.places // step), step, grid.up
        return np.unravel_index(np.arange(grid.length) + grid.skip, shape)

    (row, y, y_phase), (column, x, x_phase) = map(parts, grids)
    shape = step, step, row[-1] + 1, column[-1] + 1, grids[0].up, grids[1].up
    table = np.ravel_multi_index(
        (y[:, None], x, row[:, None], column, y_phase[:, None], x_phase), shape
    )
    cells = cells.reshape(step**2, batch, math.prod(shape[2:]), -1)
    return look_up(cells, table.reshape(1, -1)).reshape(batch, *table.shape, -1)


def _by_tiles(maps: Maps, kernel: Kernel, grids: Grids, tile: int) -> Maps:
    size, _, channels, features = kernel.shape
    step, basis = tile - size + 1, basis_for(tile, size)
    weights = transformed(basis.of_kernel, kernel).reshape(-1, channels, features)
    spectra = transformed(basis.of_tile, _tiles_of(maps, grids, tile, step))
    products = spectra.reshape(len(weights), -1, channels) @ weights
    return _maps_of(transformed(basis.back, products), len(maps), grids, step)


def _by_patches(maps: Maps, kernel: Kernel, grids: Grids) -> Maps:
    size, (rows, columns) = len(kernel), grids
    margins = [
        (grid.before, (grid.places + size - 1) * grid.down - extent - grid.before, 0)
        for grid, extent in zip(grids, maps.shape[1:3], strict=True)
    ]
    maps = lax.pad(maps, 0.0, [(0, 0, 0), *margins, (0, 0, 0)])
    batch, height, width, _ = maps.shape
    maps = maps.reshape(batch, height // rows.down, rows.down, width // columns.down, -1)
    maps = maps.swapaxes(2, 3).reshape(batch, height // rows.down, width // columns.down, -1)
    maps = jnp.concatenate([maps[:, :, k : k + columns.places] for k in range(size)], -1)
    maps = jnp.concatenate([maps[:, k : k + rows.places] for k in range(size)], -1)
    maps = maps.reshape(-1, maps.shape[-1]) @ kernel.reshape(-1, kernel.shape[-1])
    maps = maps.reshape(batch, rows.places, columns.places, rows.up, -1).swapaxes(2, 3)
    maps = maps.reshape(batch, rows.places * rows.up, columns.places * columns.up, -1)
    return maps[:, rows.skip :, columns.skip :][:, : rows.length, : columns.length]


def _tile_for(batch: int, kernel: Kernel, grids: Grids) -> int | None:
    """The tile that needs least arithmetic, or None where plain patches do."""
    size, _, channels, features = kernel.shape
    if size < 2 or features < FEW_CHANNELS or channels * size < 3 * FEW_CHANNELS:
        return None

    def cost(tile: int | None) -> float:
        if tile is None:
            places = batch * grids[0].places * grids[1].places
            return size**2 * channels * ((places + 60) * features + 100 * places)
        step, basis = tile - size + 1, basis_for(tile, size)
        products = basis.of_tile[-1][..., 0].size
        tiles = batch * math.prod(-(-grid.places // step) for grid in grids)
        # The constants charge for memory traffic, which makes thin products slow.
        shared = 0.8 if tiles > ROWS_PER_CORE else 1
        return products * (
            (shared * tiles + 100) * channels * features
            + (70 + 2 * tile) * tiles * (channels + features)
        )

    tiles = range(size + 2, (len(WINOGRAD_NODES) + 1 if size <= 3 else LARGEST_TILE) + 1)
    return min([None, *tiles], key=cost)


def correlate(maps: Maps, kernel: Kernel, grids: Grids) -> Maps:
    """What `lax.conv_general_dilated` gives at stride 1, on the places of `grids`."""
    tile = _tile_for(len(maps), kernel, grids)
    if tile is None:
        return _by_patches(maps, kernel, grids)
    return _by_tiles(maps, kernel, grids, tile)
