"""One figure that is changed in place, as a NumPy record, which numba passes as one pointer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from jaxtyping import Float

from construct_search.kernel.encoding import padded
from construct_search.kernel.state import CURVE_CAPACITY, Figure
from construct_search.search.goal import MAX_TARGETS, Goal
from construct_search.search.instance import MAX_POINTS, FreePoint, Instance

type Workspace = Any  # a record of WORKSPACE; no type says what fields a record has
FreePoints = Float[np.ndarray, "roots points 2"]  # padded with NaN

MAX_DEPTH = 32
MAX_LISTED = 1024  # moves of one figure
ABSENT = 1 << 20  # in place of an index
# Loops run over whole blocks, since a short loop is vectorised only if its length is fixed.
POINT_BLOCK, CURVE_BLOCK = 32, 8

_FIGURE = [
    ("x", "f8", MAX_POINTS),
    ("y", "f8", MAX_POINTS),
    ("curves", "f8", (6, CURVE_CAPACITY)),
    # As bits, for the first 32 curves: the whole ones through each point, and the circles about it.
    ("on", "u4", MAX_POINTS),
    ("about", "u4", MAX_POINTS),
    ("points_before", "i8", CURVE_CAPACITY),  # each curve was drawn
    *((name, "i8") for name in ("point_count", "curve_count", "given_points", "given_curves")),
]
_GOAL = [
    ("target_points", "f8", (2, MAX_TARGETS)),
    ("target_curves", "f8", (6, MAX_TARGETS)),
    ("target_on", "u1", (MAX_TARGETS, MAX_TARGETS)),
    ("target_centre", "i8", MAX_TARGETS),
    *((name, "i8") for name in ("target_point_count", "target_curve_count")),
    *((name, "i8") for name in ("required_points", "required_curves")),
    *((name, "?") for name in ("has_lines", "has_circles", "overlaps_given")),
]
# Each is the index of the earliest such object. One past the figure's count means that there is
# none, so taking a move back needs no bookkeeping.
_SURVEY = [
    ("point_at", "i8", MAX_TARGETS),
    ("curves_through", "i8", (MAX_TARGETS, 2)),
    ("points_on", "i8", (MAX_TARGETS, 2)),
    ("drawn_as", "i8", MAX_TARGETS),
]
_SCRATCH = [
    ("crossings", "f8", (4, CURVE_CAPACITY)),
    ("offsets", "f4", (3, MAX_POINTS)),  # from an aim: x, y, and the squared distance
    ("aims", "f8", (2, 2 * CURVE_CAPACITY)),
    ("weights", "f8", MAX_POINTS),
]
_STACK = [
    ("listed", "i4", (MAX_DEPTH, MAX_LISTED)),
    *((name, "i8", MAX_DEPTH) for name in ("listed_count", "need", "floor", "cursor")),
    *((name, "i8") for name in ("depth", "root", "subtree", "figures", "nanoseconds")),
    ("overflowed", "?"),
]
_BEAM = [
    *((name, "i8") for name in ("parent", "identity", "child_count")),
    *((name, "f8") for name in ("cost", "rank", "cutoff")),
]
WORKSPACE = np.dtype([*_FIGURE, *_GOAL, *_SURVEY, *_SCRATCH, *_STACK, *_BEAM], align=True)


def workspaces(instance: Instance, goal: Goal, count: int) -> np.ndarray:
    """Some copies of the givens and the targets."""
    spaces = np.zeros(count, WORKSPACE)
    x, y = padded(instance.points, MAX_POINTS)
    fields = {
        "x": x,
        "y": y,
        "curves": padded(instance.curves, CURVE_CAPACITY),
        "given_points": instance.points.shape[1],
        "given_curves": instance.curves.shape[1],
        "target_points": padded(goal.points, MAX_TARGETS),
        "target_curves": padded(goal.curves, MAX_TARGETS),
        "target_on": padded(padded(goal.on, MAX_TARGETS, 0, 0), MAX_TARGETS, 1, 0),
        "target_centre": padded(goal.centre, MAX_TARGETS, fill=0),
        "target_point_count": goal.points.shape[1],
        "target_curve_count": goal.curves.shape[1],
        "required_points": goal.required_points,
        "required_curves": goal.required_curves,
        "has_lines": goal.tools[0],
        "has_circles": goal.tools[1],
        "overlaps_given": goal.overlaps_given,
        "depth": -1,
        "root": -1,
    }
    for name, value in fields.items():
        spaces[name] = value
    return spaces


def free_points_of(roots: Sequence[Sequence[FreePoint]]) -> FreePoints:
    """Sets of free points as one array."""
    places = np.full((len(roots), max(map(len, roots)), 2), np.nan)
    for row, root in zip(places, roots, strict=True):
        for place, point in zip(row, root, strict=False):
            place[:] = point.at.real, point.at.imag
    return places


def drawn_curves(space: np.void) -> Float[np.ndarray, "6 n"]:
    """What the figure has added to the givens."""
    return space["curves"][:, space["given_curves"] : space["curve_count"]].copy()


def figure_in(space: np.void) -> Figure:
    """A copy of the figure, in the kernel's form."""
    point_count, curve_count = np.int32(space["point_count"]), np.int32(space["curve_count"])
    points = padded(np.stack([space["x"], space["y"]])[:, :point_count], MAX_POINTS)
    curves = padded(space["curves"][:, :curve_count].copy(), CURVE_CAPACITY)
    return Figure._make([points, curves, point_count, curve_count])
