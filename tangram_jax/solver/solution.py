"""Solves one silhouette, or says why it cannot be solved."""

import functools
import math
from dataclasses import dataclass

import numpy as np
import shapely

from puzzle_io import Status
from tangram_jax.geometry.check import Fit
from tangram_jax.geometry.pieces import SET, Piece
from tangram_jax.geometry.silhouette import Silhouette, leg_of
from tangram_jax.solver.attempts import Filling, fillings, same_arrangement

SMALLEST_LEG = 8  # pixels
WIDEST = 40  # legs from one side of a figure to the other
ROOM_FOR_LARGE_TRIANGLE = 0.4  # legs: its incircle has a radius of 0.59
TOO_THIN = "it is too thin everywhere to hold a large triangle"


@dataclass(frozen=True)
class Solution:
    """The outcome for one puzzle. Only a `solved` one has `pieces`, and those are verified."""

    status: Status
    message: str = ""
    silhouette: Silhouette | None = None
    solutions: tuple[tuple[Piece, ...], ...] = ()
    fit: Fit | None = None
    closest: tuple[Piece, ...] = ()  # the best failed attempt

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.solutions[0] if self.solutions else ()


def obstacle(region: Silhouette, grain: float) -> str:
    """Why no search is needed to refuse a silhouette, if there is such a reason."""
    leg = leg_of(region)
    if leg < SMALLEST_LEG * grain:
        return f"the figure is too small: a piece's shortest side needs {SMALLEST_LEG} pixels"
    if (parts := shapely.get_num_geometries(region)) > len(SET):
        return f"it has {parts} separate regions, and there are only seven pieces"
    if region.area / region.length < 0.08 * leg:
        return TOO_THIN
    if np.ptp(np.reshape(region.bounds, (2, 2)), axis=0).max() > WIDEST * leg:
        return f"it spreads over more than {WIDEST} times a piece's shortest side"
    return ""


def _merit(filling: Filling) -> tuple[int, float]:
    return len(filling.pieces), filling.fit.iou if filling.fit else 0.0


def _refusal(silhouette: Silhouette, closest: Filling) -> str:
    leg = leg_of(silhouette)
    if closest.fit:
        return f"the seven pieces come close, but {closest.fit.faults[0]}"
    if silhouette.simplify(0.02 * leg).buffer(-ROOM_FOR_LARGE_TRIANGLE * leg).is_empty:
        return TOO_THIN
    if closest.pieces:
        return f"only {len(closest.pieces)} of the seven pieces could be fitted"
    return "its outline has no corner that a piece fits"


def solve_silhouette(
    silhouette: Silhouette, grain: float, deadline: float, find_all: bool = False
) -> Solution:
    """Fits the pieces to a region whose pixels were `grain` wide, or 0 for exact polygons.

    `deadline` is a reading of `time.monotonic`.
    """
    if why := obstacle(silhouette, grain):
        return Solution("no_solution", f"not a tangram: {why}", silhouette)
    found: list[Filling] = []
    closest, cut_short = Filling(()), ""
    try:
        for filling in fillings(silhouette, grain, deadline):
            closest = max(closest, filling, key=_merit)
            if filling.solves and not any(
                same_arrangement(filling.pieces, f.pieces) for f in found
            ):
                found.append(filling)
                if not find_all:
                    break
    except TimeoutError:
        cut_short = "time ran out, so there may be more solutions" if found else "time ran out"
    if found:
        return Solution(
            "solved", cut_short, silhouette, tuple(f.pieces for f in found), found[0].fit
        )
    message = cut_short or f"not a tangram: {_refusal(silhouette, closest)}"
    status: Status = "timeout" if cut_short else "no_solution"
    return Solution(status, message, silhouette, closest=closest.pieces)


@functools.cache
def warm_up() -> None:
    """Compiles the solver, or loads it from its cache, so that no puzzle's clock pays for that."""
    side = math.sqrt(8)
    solve_silhouette(shapely.box(0, 0, side, side), 0.0, math.inf)
