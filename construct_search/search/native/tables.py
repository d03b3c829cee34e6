"""The kernel's formulas over all pairs of two lists, of any lengths."""

import numpy as np
from jaxtyping import Bool, Float

from construct_search.search.native.compiling import inlined
from construct_search.search.native.formulas import (
    Curve,
    chord,
    chord_end,
    covers,
    lies_on,
    same_point,
)
from puzzle_io.native import compiled

INCIDENCE, COINCIDENCE, COVERAGE = range(3)


@inlined
def column(curves: Float[np.ndarray, "6 n"], k: int) -> Curve:
    """One of some curves."""
    return curves[0, k], curves[1, k], curves[2, k], curves[3, k], curves[4, k], curves[5, k]


@compiled
def fill_crossings(
    table: Float[np.ndarray, "2 2 m n"],
    rows: Float[np.ndarray, "6 m"],
    columns: Float[np.ndarray, "6 n"],
) -> None:
    """Where each of some curves meets each of some others."""
    for i in range(rows.shape[1]):
        for j in range(columns.shape[1]):
            f, g = column(rows, i), column(columns, j)
            common = chord(f, g)
            table[0, 0, i, j], table[1, 0, i, j] = chord_end(f, g, common, 1.0)
            table[0, 1, i, j], table[1, 1, i, j] = chord_end(f, g, common, -1.0)


@compiled
def fill_relation(
    table: Bool[np.ndarray, "m n"],
    relation: int,
    rows: Float[np.ndarray, "_ m"],
    columns: Float[np.ndarray, "_ n"],
) -> None:
    """Whether a point is on a curve, two points are the same, or a curve contains another."""
    for i in range(rows.shape[1]):
        point = rows[0, i], rows[1, i]
        for j in range(columns.shape[1]):
            if relation == INCIDENCE:
                table[i, j] = lies_on(point, column(columns, j))
            elif relation == COINCIDENCE:
                table[i, j] = same_point(point, (columns[0, j], columns[1, j]))
            else:
                table[i, j] = covers(column(rows, i), column(columns, j))
