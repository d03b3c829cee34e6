"""Runs the search from strict to lenient, and verifies what it finds."""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzle_io.clock import Deadline
from tangram_jax.geometry.check import Fit, check
from tangram_jax.geometry.pieces import TOTAL_AREA, Piece, Poses, pieces_of
from tangram_jax.geometry.silhouette import Silhouette, closed, leg_of
from tangram_jax.solver import search
from tangram_jax.solver.corners import Field
from tangram_jax.solver.outline import CELLS_PER_LEG, Outline, outline_of
from tangram_jax.solver.polish import polish

NODES_PER_PAUSE = 200
CRACK = 0.05  # legs: half the width of the widest seam that is closed
SAME_POSE = 0.12  # legs, on every corner
MAX_REJECTIONS = 4  # fillings that one attempt may offer in vain


class Attempt(NamedTuple):
    tolerance: float  # legs
    erosion: float  # legs by which blur or seams have moved the outline inwards
    skips: int
    close_cracks: bool
    nodes: int
    least_iou: float = 0.0


def _schedule() -> Iterator[Attempt]:
    for tolerance, erosions, skips, nodes in (
        (0.03, (0, 0.015, -0.015, 0.03, -0.03), 0, 1500),
        (0.055, (0, 0.02, -0.02, 0.045, -0.045), 1, 600),
        (0.085, (0, 0.025, -0.025, -0.05), 2, 800),
        (0.12, (0.01, -0.02), 4, 1200),
    ):
        for close_cracks in (False, True):
            for erosion in erosions[: 2 if close_cracks else None]:
                yield Attempt(tolerance, erosion, skips, close_cracks, nodes)


SCHEDULE = tuple(_schedule())
FOR_POLYGONS = Attempt(0.004, 0, 0, False, 1500, 0.999)  # a near fit must not come first


class Filling(NamedTuple):
    """Pieces on a silhouette. Without a fit they are only the most that could be placed."""

    pieces: tuple[Piece, ...]
    fit: Fit | None = None

    @property
    def solves(self) -> bool:
        return self.fit is not None and not self.fit.faults


def _field(outline: Outline, attempt: Attempt) -> tuple[Field, float]:
    """The field in the legs that the attempt assumes, and their size in the outline's."""
    size = math.sqrt(1 + attempt.erosion * outline.perimeter / TOTAL_AREA)
    edges = outline.edges.copy()
    edges[:, :2] += attempt.erosion * edges[:, [3, 2]] * [1, -1]
    edges[:, [0, 1, 4]] /= size
    inset = max(attempt.tolerance, 2 / CELLS_PER_LEG) + attempt.erosion
    field = Field(
        edges, outline.mask, CELLS_PER_LEG * size, inset, attempt.tolerance, attempt.skips
    )
    return field, size


def same_arrangement(first: tuple[Piece, ...], second: tuple[Piece, ...]) -> bool:
    """Whether two sets of pieces differ only by swapping twins and by small slips."""

    def matches(p: Piece, q: Piece) -> bool:
        if p.kind != q.kind or math.dist(p.center, q.center) > SAME_POSE * p.leg:
            return False
        apart = np.linalg.norm(p.vertices[:, None] - q.vertices, axis=-1)
        return apart.min(1).max() < SAME_POSE * p.leg

    return all(any(matches(p, q) for q in second) for p in first)


def _run(
    silhouette: Silhouette, outline: Outline, attempt: Attempt, deadline: Deadline
) -> Iterator[Filling]:
    field, size = _field(outline, attempt)
    stack, nodes, rejections = search.new_stack(), attempt.nodes, 0
    offered: list[tuple[Piece, ...]] = []

    def rescaled(poses: Poses) -> Poses:
        return poses * [1, size, size, 1]

    while stack.depth[0] >= 0 and nodes > 0 and rejections < MAX_REJECTIONS:
        deadline.check()
        poses, visited = search.resume(field, stack, min(nodes, NODES_PER_PAUSE))
        nodes -= visited
        if poses is None or any(same_arrangement(pieces_of(poses), seen) for seen in offered):
            continue
        offered.append(pieces_of(poses))
        poses, fitted = polish(rescaled(poses), size, outline.samples)
        pieces = pieces_of(poses / [1, fitted, fitted, 1], outline.leg * fitted, outline.origin)
        filling = Filling(pieces, check([(p.kind, p.vertices) for p in pieces], silhouette))
        if filling.fit and filling.fit.iou < attempt.least_iou:
            continue
        if filling.solves:  # the caller only comes back if it wants every solution
            nodes = 100 * attempt.nodes
        rejections += not filling.solves
        yield filling
    yield Filling(
        pieces_of(stack.fullest[stack.fullest[:, 0] >= 0], outline.leg * size, outline.origin)
    )


def fillings(silhouette: Silhouette, grain: float, deadline: Deadline | float) -> Iterator[Filling]:
    """Failed attempts, then the solutions of the first attempt that has any.

    Raises TimeoutError at `deadline`.
    """

    @functools.cache
    def outline(close_cracks: bool) -> Outline | None:
        region = closed(silhouette, CRACK * leg_of(silhouette)) if close_cracks else silhouette
        if close_cracks and not 0 < region.length < 0.97 * silhouette.length:
            return None
        return outline_of(region, leg_of(region), grain)

    for attempt in SCHEDULE if grain else (FOR_POLYGONS, *SCHEDULE):
        if (traced := outline(attempt.close_cracks)) is None:
            continue
        solved = False
        for filling in _run(silhouette, traced, attempt, Deadline.of(deadline)):
            solved |= filling.solves
            yield filling
        if solved:
            return
