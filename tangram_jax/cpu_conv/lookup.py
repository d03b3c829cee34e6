"""Moves pixels by table, so that padding, strides, overlaps and crops take one pass together.

XLA's gradient of a lookup is a scatter, which a CPU does one element at a time. Here it is a
lookup in the inverse table.
"""

import functools
import math
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jaxtyping import Array, Float, Int

from tangram_jax.cpu_conv.linear import linear

Pixels = Float[Array, "outer batch inner channels"]
Table = Int[np.ndarray, "outer inner"]  # each pixel's source, as a flat place in one example
NOWHERE = -1  # in a table: the pixel is zero


def unfused(compute: Callable[[], Array]) -> Array:
    """`compute()`, which XLA cannot fuse with what is around it, here or in the gradient.

    Fused with a reshape, a loop divides indices for every element, at a tenth of the speed. The
    CPU compiler drops `optimization_barrier` too early to stop that, but keeps a conditional.
    """
    blank = jax.eval_shape(compute)
    always = lax.optimization_barrier(jnp.array(True))
    return lax.cond(always, compute, lambda: jnp.zeros_like(blank))


def _read(pixels: Pixels, table: Table) -> Pixels:
    _, batch, inner, channels = pixels.shape
    outer_place, inner_place = np.divmod(np.maximum(table, 0), inner)
    first_example = (outer_place * batch * inner + inner_place).astype(np.int32)
    rows = first_example[:, None] + inner * jnp.arange(batch)[:, None]
    read = pixels.reshape(-1, channels).at[rows].get(mode="promise_in_bounds")
    return read if table.min() >= 0 else jnp.where(table[:, None, :, None] >= 0, read, 0)


def _sum_of_reads(pixels: Pixels, tables: Int[np.ndarray, "copies outer inner"]) -> Pixels:
    return unfused(lambda: functools.reduce(jnp.add, (_read(pixels, table) for table in tables)))


def _inverses(table: Table, shape: tuple[int, int]) -> Int[np.ndarray, "copies outer inner"]:
    """For each source, where its first copy went, its second, and so on."""
    places = np.flatnonzero(table >= 0)
    places = places[np.argsort(table.ravel()[places], kind="stable")]
    sources = table.ravel()[places]
    copies = np.arange(len(sources)) - np.searchsorted(sources, sources)
    inverses = np.full((copies.max() + 1, math.prod(shape)), NOWHERE)
    inverses[copies, sources] = places
    return inverses.reshape(-1, *shape)


def _moves_pairs(table: Table) -> bool:
    first = table[:, ::2]
    return np.array_equal(table[:, 1::2], first | 1) and bool(
        ((first % 2 == 0) | (first < 0)).all()
    )


def look_up(pixels: Pixels, table: Table) -> Pixels:
    """Every example's pixels, as `table` arranges them."""
    outer, batch, inner, channels = pixels.shape
    if inner % 2 == 0 and _moves_pairs(table):  # longer runs are read faster
        pairs = look_up(pixels.reshape(outer, batch, -1, 2 * channels), table[:, ::2] // 2)
        return pairs.reshape(len(table), batch, -1, channels)
    return linear(
        pixels,
        lambda pixels: _sum_of_reads(pixels, table[None]),
        lambda gradients: _sum_of_reads(gradients, _inverses(table, (outer, inner))),
        (len(table), batch, table.shape[1], channels),
    )
