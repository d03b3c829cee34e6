"""Solves a puzzle from its source, and states the result."""

import functools
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely

from puzzle_io import InputError, Status
from tangram_jax.formats.picture import Reading
from tangram_jax.formats.polygons import FORMAT_VERSION
from tangram_jax.formats.sources import Source, readings
from tangram_jax.geometry.check import Fit, Placed, check
from tangram_jax.geometry.pieces import SET, Piece
from tangram_jax.geometry.silhouette import Silhouette, leg_of
from tangram_jax.solver.attempts import Filling, fillings, same_arrangement

SMALLEST_LEG = 8  # pixels
WIDEST = 40  # legs from one side of a figure to the other
ROOM_FOR_LARGE_TRIANGLE = 0.4  # legs: its incircle has a radius of 0.59
TOO_THIN = "it is too thin everywhere to hold a large triangle"
BLANK = "there is no figure in it"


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


def obstacle(reading: Reading) -> str:
    """Why no search is needed to refuse a silhouette, if there is such a reason."""
    region, leg = reading.silhouette, leg_of(reading.silhouette)
    if leg < SMALLEST_LEG * reading.grain:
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


def _solve_reading(reading: Reading, deadline: float, find_all: bool) -> Solution:
    silhouette = reading.silhouette
    if why := obstacle(reading):
        return Solution("no_solution", f"not a tangram: {why}", silhouette)
    found: list[Filling] = []
    closest, cut_short = Filling(()), ""
    try:
        for filling in fillings(silhouette, reading.grain, deadline):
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
    _solve_reading(Reading(shapely.box(0, 0, side, side), 0.0), math.inf, find_all=False)


def solve(source: Source, timeout: float = 10.0, find_all: bool = False) -> Solution:
    """Solves a picture (a path, array or Pillow image), a JSON or SVG file, or a shapely region.

    With `find_all`, `solutions` lists every distinct solution. Raises `InputError` for an
    input that cannot be read.
    """
    warm_up()
    deadline = time.monotonic() + timeout
    first = None
    for reading in readings(source):
        solution = _solve_reading(reading, deadline, find_all)
        if solution.status == "solved":
            return solution
        first = first or solution
        if solution.status == "timeout":
            return replace(first, status="timeout", message=solution.message)
    return first or Solution("no_solution", f"not a tangram: {BLANK}")


def check_answer(source: Source, pieces: Sequence[Placed]) -> Fit:
    """Judges anybody's pieces, each a kind and its vertices, against the figure in `source`."""
    placed = [(kind, np.asarray(vertices, float)) for kind, vertices in pieces]
    fits = [check(placed, reading.silhouette) for reading in readings(source)]
    if not fits:
        raise InputError(BLANK)
    return next((fit for fit in fits if not fit.faults), fits[0])


def pieces_to_json(pieces: Sequence[Piece]) -> list[dict[str, Any]]:
    """Pieces as the answer format spells them."""
    return [
        {
            "kind": piece.kind,
            "vertices": piece.vertices.tolist(),
            "center": list(piece.center),
            "angle": piece.angle,
            "flipped": piece.flipped,
        }
        for piece in pieces
    ]


def solution_to_json(solution: Solution, shown: int = len(SET)) -> dict[str, Any]:
    """An answer's fields, with only the `shown` largest pieces."""
    fields: dict[str, Any] = {"version": FORMAT_VERSION}
    if solution.message:
        fields["message"] = solution.message
    if fit := solution.fit:
        fields["pieces"] = pieces_to_json(solution.pieces[:shown])
        fields["fit"] = {"leg": solution.pieces[0].leg, "iou": fit.iou, "overlap": fit.overlap}
    return fields
