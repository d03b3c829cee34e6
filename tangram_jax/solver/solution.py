"""Solves one silhouette, or says why it cannot be solved."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely
from jaxtyping import Float

from puzzle_io import Status
from puzzle_io.clock import NEVER, Deadline
from tangram_jax.geometry.check import Fit
from tangram_jax.geometry.pieces import TANGRAM, TOTAL_AREA, Piece, PieceSet
from tangram_jax.geometry.silhouette import Silhouette, is_tangled, leg_of, sealed, tidied
from tangram_jax.solver.arrangements import Arrangements
from tangram_jax.solver.attempts import Figure, Filling, fillings, schedule_for
from tangram_jax.solver.stretch import describe, telling_stretch

SMALLEST_LEG = 8  # pixels
WIDEST = 40  # legs from one side of a figure to the other
HAIRLINE = 2e-3  # legs: what rounded coordinates leave between pieces that touch
RAGGED = 2.8  # times the perimeter of all the pieces: no outline is longer, even in pixel steps
ROOM_NEEDED = 0.68  # of the stoutest piece's inradius
SMOOTHING = 0.02  # legs
TOO_THIN = "it is too thin everywhere to hold the largest piece"


class Backdrop(NamedTuple):
    """The user's own picture, for drawing answers on."""

    jpeg: bytes
    width: int
    height: int
    from_input: Float[np.ndarray, "3 3"]  # takes the input's coordinates to its pixels


@dataclass(frozen=True)
class Solution:
    """The outcome for one puzzle. Only a `solved` one has `pieces`, and those are verified."""

    status: Status
    message: str = ""
    silhouette: Silhouette | None = None
    solutions: tuple[tuple[Piece, ...], ...] = ()
    fit: Fit | None = None
    closest: tuple[Piece, ...] = ()  # the best failed attempt
    up_to_symmetry: int = 0  # the first so many solutions aren't turned or mirrored copies
    figures: tuple["Solution", ...] = ()  # an answer for each, where the input has several
    page: int | None = None  # from 1, in a document
    # From a flat page or table to the input, where the figure is seen at a slant.
    perspective: Float[np.ndarray, "3 3"] | None = field(default=None, repr=False, compare=False)
    backdrop: Backdrop | None = field(default=None, repr=False, compare=False)

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.solutions[0] if self.solutions else ()


def obstacle(region: Silhouette, grain: float, piece_set: PieceSet = TANGRAM) -> str:
    """Why no search is needed to refuse a silhouette, if there is such a reason."""
    return _obstacle(tidied(region, piece_set), grain, piece_set)


def _obstacle(region: Silhouette, grain: float, piece_set: PieceSet) -> str:
    if not (leg := leg_of(region)):
        return "it is nothing but specks"
    if leg < SMALLEST_LEG * grain:
        return f"the figure is too small: it needs {TOTAL_AREA * SMALLEST_LEG**2:.0f} pixels"
    if (parts := shapely.get_num_geometries(region)) > len(piece_set):
        return f"it has {parts} separate regions, and there are only {len(piece_set)} pieces"
    if region.length > RAGGED * piece_set.perimeter * leg:
        return TOO_THIN
    if np.ptp(np.reshape(region.bounds, (2, 2)), axis=0).max() > WIDEST * leg:
        return "its parts lie too far apart"
    return ""


def _merit(filling: Filling) -> tuple[bool, int, float, bool]:
    iou = filling.fit.iou if filling.fit else 0.0
    return filling.solves, len(filling.pieces), iou, filling.tracing is not None


def _refusal(figure: Figure, closest: Filling) -> str:
    leg, count = leg_of(figure.region), len(figure.piece_set)
    if closest.fit:
        return f"the {count} pieces come close, but {closest.fit.faults[0]}"
    smooth = figure.region.simplify(SMOOTHING * leg, preserve_topology=False)
    room = ROOM_NEEDED * figure.piece_set.inradii.max() * leg
    if not is_tangled(shapely.get_parts(smooth), room) and smooth.buffer(-room).is_empty:
        return TOO_THIN
    if closest.pieces:
        return f"only {len(closest.pieces)} of the {count} pieces could be fitted"
    return "its outline has no corner that a piece fits"


def _refused(figure: Figure, why: str, closest: tuple[Piece, ...] = ()) -> Solution:
    verdict = "not a tangram" if figure.piece_set is TANGRAM else "not made of these pieces"
    return Solution("no_solution", f"{verdict}: {why}", figure.region, closest=closest)


def as_given(silhouette: Silhouette, grain: float, piece_set: PieceSet) -> Silhouette:
    """What a fit is measured against: all of some polygons, or a picture's figure less its dirt."""
    return tidied(silhouette, piece_set) if grain else silhouette


def _figure(silhouette: Silhouette, grain: float, piece_set: PieceSet) -> Figure:
    given = as_given(silhouette, grain, piece_set)
    region = given if grain else tidied(sealed(given, HAIRLINE * leg_of(given)), piece_set)
    return Figure(given, region, grain, piece_set)


def _every_solution(figure: Figure, first: Filling, rest: Iterator[Filling]) -> Solution:
    """All that the attempt which found `first` finds, with turned and mirrored copies last."""
    classes, message = Arrangements(figure.piece_set), ""
    originals: list[tuple[Piece, ...]] = []
    copies: list[tuple[Piece, ...]] = []
    try:
        for filling in itertools.chain([first], rest):
            if filling.solves and filling.layout:
                is_original = classes.add_up_to_symmetry(filling.layout.poses)
                (originals if is_original else copies).append(filling.pieces)
    except TimeoutError as error:
        message = f"{error}, so there may be more solutions"
    solutions = (*originals, *copies)
    return Solution(
        "solved", message, figure.region, solutions, first.fit, up_to_symmetry=len(originals)
    )


def solve_silhouette(
    silhouette: Silhouette,
    grain: float,
    deadline: Deadline,
    find_all: bool = False,
    piece_set: PieceSet = TANGRAM,
    strict: bool = True,
) -> Solution:
    """Fits the pieces to a region whose pixels were `grain` wide, or 0 for exact polygons.

    Unless `strict` is off, a figure that fits clearly better stretched is refused.
    """
    figure = _figure(silhouette, grain, piece_set)
    if why := _obstacle(figure.region, grain, piece_set):
        return _refused(figure, why)
    best, found = Filling(()), fillings(figure, schedule_for(figure), deadline)
    try:
        for filling in found:
            if (best := max(best, filling, key=_merit)).solves:
                break
        stretch = telling_stretch(figure, best, deadline) if strict else None
    except TimeoutError as error:
        return Solution("timeout", str(error), figure.region, closest=best.pieces)
    if stretch:
        return _refused(figure, f"it would be one, but it is {describe(stretch)}", best.pieces)
    if not best.solves:
        return _refused(figure, _refusal(figure, best), best.pieces)
    if find_all:
        return _every_solution(figure, best, found)
    return Solution("solved", "", figure.region, (best.pieces,), best.fit, up_to_symmetry=1)


@functools.cache
def warm_up() -> None:
    """Compiles the solver, or loads it from its cache, so that no puzzle's clock pays for that."""
    solve_silhouette(shapely.box(0, 0, 1, 1.02), 0.0, NEVER)
