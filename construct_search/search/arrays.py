"""Kernel functions over host arrays of any length, and keys that identify their results."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jaxtyping import Bool, Float, Int

from construct_search.kernel import curves as geometry
from construct_search.kernel.encoding import Curves as Curves
from construct_search.kernel.encoding import Points as Points
from construct_search.kernel.encoding import curves_of as curves_of
from construct_search.kernel.encoding import from_complex as from_complex
from construct_search.kernel.encoding import padded
from construct_search.kernel.encoding import points_of as points_of
from construct_search.kernel.encoding import shapes_of as shapes_of
from construct_search.search.devices import jitted

KEY_STEP = 1e-8  # objects this close get one key, unless they straddle a step
_TILE = 128


def carriers(curves: Curves) -> Curves:
    """The curves without their extents."""
    return np.concatenate([curves[:4], np.full_like(curves[4:], np.inf) * [[-1], [1]]])


def _table(function: Callable[[Any, Any], Any]) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """`function` over all pairs of two lists, tile by tile so that one program serves."""
    tile = jitted(lambda rows, columns: function(rows[:, :, None], columns[:, None]))

    def tiles(array: np.ndarray) -> list[np.ndarray]:
        return [padded(array[:, k:], _TILE) for k in range(0, max(array.shape[1], 1), _TILE)]

    def table(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        whole = np.block([[tile(row, column) for column in tiles(columns)] for row in tiles(rows)])
        return whole[..., : rows.shape[1], : columns.shape[1]]

    return table


crossings = _table(geometry.intersections)
midpoints = _table(geometry.midpoint)
_relations = _table(
    lambda f, g: jnp.stack(
        [geometry.lies_on(f[:2], g), geometry.same_point(f[:2], g[:2]), geometry.covers(f, g)]
    )
)


def _as_curves(points: Points) -> Curves:
    return padded(points, 6, axis=0)


def incidence(points: Points, curves: Curves) -> Bool[np.ndarray, "points curves"]:
    """Which points lie on which curves."""
    return _relations(_as_curves(points), curves)[0]


def coincidence(first: Points, second: Points) -> Bool[np.ndarray, "first second"]:
    """Which points are the same."""
    return _relations(_as_curves(first), _as_curves(second))[1]


def coverage(first: Curves, second: Curves) -> Bool[np.ndarray, "first second"]:
    """Which curves contain which."""
    return _relations(first, second)[2]


def distinct(same: Bool[np.ndarray, "n n"]) -> Bool[np.ndarray, "n"]:
    """Marks the objects that no earlier one stands for, given a table of which does."""
    return np.triu(same, 1).sum(0) == 0


def first_of_each(some_keys: Int[np.ndarray, "n"]) -> Int[np.ndarray, "distinct"]:
    """Where each key first appears, in order."""
    return np.sort(np.unique(some_keys, return_index=True)[1])


def among(objects: np.ndarray, others: np.ndarray) -> Bool[np.ndarray, "*n"]:
    """Which points or curves are also in `others`, going by their keys."""
    return np.isin(keys(objects), keys(others))


def within(points: Points, reach: float) -> Points:
    """The points that exist, and are no farther out than `reach`."""
    points = points.reshape(2, -1)
    return points[:, np.abs(points).max(0) < reach]


def whole(curves: Curves) -> Curves:
    """Without segments and rays, which a line can still extend."""
    return curves[:, np.isinf(curves[4:]).all(0)]


def keys(objects: Float[np.ndarray, "components *n"]) -> Int[np.ndarray, "*n"]:
    """A hash of each point or curve. Equal objects nearly always share it."""
    values = np.nan_to_num(objects[:4])
    if len(values) == 4:  # a line's normal may point either way
        values[:3] *= np.where(
            ~geometry.is_circle(values) & (values[0] + 0.731 * values[1] < 0), -1, 1
        )
    key = np.zeros(values.shape[1:], np.int64)
    for row in np.floor(values / KEY_STEP + 0.4142).astype(np.int64):
        key = (key ^ (key >> 29) ^ row) * 0x5851F42D4C957F2D
    return key ^ (key >> 32)
