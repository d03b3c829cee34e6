"""Bases in which a tile's convolution is one product over channels for each basis vector."""

import functools
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from tangram_jax.cpu_conv.linear import Map, linear

WINOGRAD_NODES = (0, 1, -1, 2, -0.5, 0.5, -2)


class _Basis(NamedTuple):
    """Three transforms, each a chain of matrices that act on the leading axes."""

    of_tile: tuple[np.ndarray, ...]
    of_kernel: tuple[np.ndarray, ...]
    back: tuple[np.ndarray, ...]


def _winograd(tile: int, size: int) -> _Basis:
    def evaluate(terms: int) -> np.ndarray:
        """A polynomial's values at the nodes and at infinity."""
        return np.vstack(
            [np.vander(WINOGRAD_NODES[: tile - 1], terms, increasing=True), np.eye(terms)[-1]]
        )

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
    rows = inverse[:, :half] * np.r_[1, [2] * (half - 2), 1 + tile % 2]
    rows = np.stack([rows.real, -rows.imag], 2).reshape(len(rows), -1)
    back = np.broadcast_to(columns, (half, *columns.shape)), rows
    return _Basis(forward(waves), forward(waves.conj()[:, :size]), back)


@functools.cache
def basis_for(tile: int, size: int) -> _Basis:
    """For square tiles and kernels of these sizes."""
    return _winograd(tile, size) if size <= 3 else _fourier(tile, size)


def _product(matrix: np.ndarray, values: Array) -> Array:
    """XLA's faster products refuse a transposed matrix, so the gradient's is transposed here."""

    def times(matrix: np.ndarray) -> Map:
        return lambda values: jnp.asarray(matrix, values.dtype) @ values

    shape = *matrix.shape[:-1], values.shape[-1]
    return linear(values, times(matrix), times(matrix.swapaxes(-1, -2)), shape)


def transformed(chain: tuple[np.ndarray, ...], values: Array) -> Array:
    """`values`, with each matrix in turn applied to its leading axes."""
    for matrix in chain:
        values = _product(matrix, values.reshape(*matrix.shape[:-2], matrix.shape[-1], -1))
    return values
