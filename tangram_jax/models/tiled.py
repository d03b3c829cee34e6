"""Stride-1 convolution as matrix products, which is what a CPU runs near its peak.

A large map is cut into overlapping tiles. In a transformed basis (Winograd's for 3×3 kernels,
Fourier's for larger ones) a tile's convolution is one product over channels for each basis
vector, which takes 4 to 14 times fewer multiplications. Gradients are products of the same kind.
"""

import functools
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import lax
from jaxtyping import Array, Float

Maps = Float[Array, "batch height width channels"]
Kernel = Float[Array, "size size channels features"]
Padding = tuple[int, int]

FEW_CHANNELS = 8  # below this, transforms cost more than they save
_WINOGRAD_NODES = (0, 1, -1, 2, -0.5)


class _Basis(NamedTuple):
    """Three transforms, each a chain of matrices that act on the leading axes."""

    of_tile: tuple[np.ndarray, ...]
    of_kernel: tuple[np.ndarray, ...]
    back: tuple[np.ndarray, ...]


def _winograd(tile: int, size: int) -> _Basis:
    def evaluate(terms: int) -> np.ndarray:
        """A polynomial's values at the nodes and at infinity."""
        return np.vstack([np.vander(_WINOGRAD_NODES, terms, increasing=True), np.eye(terms)[-1]])

    matrices = np.linalg.inv(evaluate(tile)).T, evaluate(size), evaluate(tile - size + 1).T
    return _Basis(*((np.kron(matrix, matrix),) for matrix in matrices))


def _fourier(tile: int, size: int) -> _Basis:
    """The half spectrum of real data, with each complex product done as three real ones."""
    waves = np.exp(-2j * np.pi * np.outer(range(tile), range(tile)) / tile)
    half = tile // 2 + 1

    def forward(waves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = np.stack([waves[:half].real, waves[:half].imag], 1).reshape(2 * half, -1)
        columns = np.hstack([waves, 1j * waves])
        parts = np.vstack([columns.real, columns.imag, columns.real + columns.imag])
        return rows, np.broadcast_to(parts, (half, *parts.shape))

    inverse = waves.conj()[: tile - size + 1] / tile
    columns = np.hstack([inverse * weight for weight in (1 - 1j, -1 - 1j, 1j)])
    columns = np.vstack([columns.real, columns.imag])
    rows = inverse[:, :half] * np.r_[1, [2] * (half - 2), 1]
    rows = np.stack([rows.real, -rows.imag], 2).reshape(len(rows), -1)
    back = np.broadcast_to(columns, (half, *columns.shape)), rows
    return _Basis(forward(waves), forward(waves.conj()[:, :size]), back)


@functools.cache
def _basis(tile: int, size: int) -> _Basis:
    return _winograd(tile, size) if tile == len(_WINOGRAD_NODES) + 1 else _fourier(tile, size)


def _apply(chain: tuple[np.ndarray, ...], values: Array) -> Array:
    for matrix in chain:
        values = values.reshape(*matrix.shape[:-2], matrix.shape[-1], -1)
        values = jnp.asarray(matrix, values.dtype) @ values
    return values


def _materialised(values: Array) -> Array:
    """The same values, here and in the gradient, at a point that XLA cannot fuse across.

    Fused with a reshape, a transposition divides indices for every element, at a tenth of the
    speed. The CPU compiler drops `optimization_barrier` too early, but keeps a conditional.
    """
    return lax.cond(lax.optimization_barrier(jnp.array(True)), lambda v: v, jnp.negative, values)


def _by_tiles(maps: Maps, kernel: Kernel, padding: Padding, tile: int) -> Maps:
    size, _, channels, features = kernel.shape
    step, basis = tile - size + 1, _basis(tile, size)
    height, width = (extent + sum(padding) - size + 1 for extent in maps.shape[1:3])
    rows, columns = -(-height // step), -(-width // step)
    margins = [
        (padding[0], (count + 1) * step - extent - padding[0])
        for count, extent in zip((rows, columns), maps.shape[1:3], strict=True)
    ]
    cells = jnp.pad(maps, [(0, 0), *margins, (0, 0)])
    cells = cells.reshape(-1, rows + 1, step, columns + 1, step, channels).transpose(
        2, 4, 0, 1, 3, 5
    )
    cells = jnp.concatenate([cells[:, :, :, :-1], cells[: size - 1, :, :, 1:]], 0)
    tiles = jnp.concatenate([cells[..., :-1, :], cells[:, : size - 1, ..., 1:, :]], 1)

    weights = _apply(basis.of_kernel, kernel).reshape(-1, channels, features)
    spectra = _apply(basis.of_tile, tiles).reshape(len(weights), -1, channels)
    cells = _apply(basis.back, spectra @ weights).reshape(step, step, -1, rows, columns, features)
    whole = (
        _materialised(cells)
        .transpose(2, 3, 0, 4, 1, 5)
        .reshape(-1, rows * step, columns * step, features)
    )
    return whole[:, :height, :width]


def _by_patches(maps: Maps, kernel: Kernel, padding: Padding) -> Maps:
    size, _, channels, features = kernel.shape
    maps = jnp.pad(maps, [(0, 0), padding, padding, (0, 0)])
    height, width = (extent - size + 1 for extent in maps.shape[1:3])
    if channels == 1:  # stacked first, each shift is still a run of whole rows
        rows = jnp.stack([maps[:, :, k : k + width, 0] for k in range(size)])
        patches = jnp.stack([rows[:, :, k : k + height] for k in range(size)])
        return jnp.tensordot(patches, kernel[:, :, 0], ((0, 1), (0, 1)))
    rows = jnp.concatenate([maps[:, :, k : k + width] for k in range(size)], -1)
    patches = jnp.concatenate([rows[:, k : k + height] for k in range(size)], -1)
    return patches @ kernel.reshape(-1, features)


def _tile_for(maps: Maps, kernel: Kernel) -> int | None:
    """The tile that needs least arithmetic, or None where plain patches do."""
    batch, height, width, channels = maps.shape
    size, features = len(kernel), kernel.shape[-1]
    if size < 3 or features < FEW_CHANNELS:
        return None

    def cost(tile: int | None) -> float:
        if tile is None:
            return (
                batch
                * height
                * width
                * size**2
                * channels
                * (features + 60)
                * (3 if channels == 1 and size > 3 else 1)
            )
        step, basis = tile - size + 1, _basis(tile, size)
        products = basis.of_tile[-1][..., 0].size
        tiles = batch * -(-height // step) * -(-width // step)
        # The constants charge for memory traffic, which makes thin products slow.
        return products * (
            (tiles + 100) * channels * features + 110 * tiles * (channels + features)
        )

    tiles = (
        [len(_WINOGRAD_NODES) + 1] if size == 3 else [t for t in (12, 16, 20, 24) if t >= 2 * size]
    )
    return min([None, *tiles], key=cost)


def correlate(maps: Maps, kernel: Kernel, padding: Padding) -> Maps:
    """What `lax.conv_general_dilated` gives at stride 1, with `padding` on both axes."""
    tile = _tile_for(maps, kernel)
    return (
        _by_patches(maps, kernel, padding)
        if tile is None
        else _by_tiles(maps, kernel, padding, tile)
    )
