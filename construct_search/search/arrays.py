"""Kernel functions over host arrays of any length, and keys that identify their results."""

import numpy as np
from jaxtyping import Bool, Float, Int

from construct_search.kernel import curves as geometry
from construct_search.kernel.encoding import Curves as Curves
from construct_search.kernel.encoding import Points as Points
from construct_search.kernel.encoding import curves_of as curves_of
from construct_search.kernel.encoding import from_complex as from_complex
from construct_search.kernel.encoding import points_of as points_of
from construct_search.kernel.encoding import shapes_of as shapes_of
from construct_search.search.native import tables

KEY_STEP = 1e-8  # objects this close get one key, unless they straddle a step
_GRID_SHIFT = 0.4142  # of a step, so that round numbers don't straddle one
_SLANT = 0.731  # of the direction that normals are turned towards; no usual line is square to it


def carriers(curves: Curves) -> Curves:
    """The curves without their extents."""
    return np.concatenate([curves[:4], np.full_like(curves[4:], np.inf) * [[-1], [1]]])


def crossings(first: Curves, second: Curves) -> Float[np.ndarray, "2 2 first second"]:
    """Where the curves meet, indexed as by the kernel's `intersections`."""
    table = np.empty((2, 2, first.shape[1], second.shape[1]))
    tables.fill_crossings(table, _plain(first), _plain(second))
    return table


def _plain(objects: np.ndarray) -> np.ndarray:
    return np.array(objects, float, order="C")  # any other layout would be compiled anew


def _table(relation: int, rows: np.ndarray, columns: np.ndarray) -> Bool[np.ndarray, "m n"]:
    table = np.empty((rows.shape[1], columns.shape[1]), bool)
    tables.fill_relation(table, relation, _plain(rows), _plain(columns))
    return table


def incidence(points: Points, curves: Curves) -> Bool[np.ndarray, "points curves"]:
    """Which points lie on which curves."""
    return _table(tables.INCIDENCE, points, curves)


def coincidence(first: Points, second: Points) -> Bool[np.ndarray, "first second"]:
    """Which points are the same."""
    return _table(tables.COINCIDENCE, first, second)


def coverage(first: Curves, second: Curves) -> Bool[np.ndarray, "first second"]:
    """Which curves contain which."""
    return _table(tables.COVERAGE, first, second)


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
            ~geometry.is_circle(values) & (values[0] + _SLANT * values[1] < 0), -1, 1
        )
    key = np.zeros(values.shape[1:], np.int64)
    for row in np.floor(values / KEY_STEP + _GRID_SHIFT).astype(np.int64):
        key = (key ^ (key >> 29) ^ row) * 0x5851F42D4C957F2D
    return key ^ (key >> 32)
