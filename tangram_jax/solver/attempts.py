"""Runs the search from strict to lenient, and verifies what it finds."""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from puzzle_io.clock import Deadline
from tangram_jax.geometry.check import Fit
from tangram_jax.geometry.outlines import as_complex
from tangram_jax.geometry.pieces import TOTAL_AREA, Piece, PieceSet, Poses, pieces_of
from tangram_jax.geometry.silhouette import Silhouette, closed, leg_of
from tangram_jax.solver.arrangements import Arrangements
from tangram_jax.solver.corners import Leniency
from tangram_jax.solver.edges import EDGE
from tangram_jax.solver.outline import SHORTEST_EDGE, Tracing, angle_step, trace
from tangram_jax.solver.polish import Layout, polish
from tangram_jax.solver.search import Search
from tangram_jax.solver.tips import settled_on

PAIRS_PER_PAUSE = 2_000_000  # of edges, between looks at the clock: some milliseconds
CRACK = 0.36  # of the deviation allowed: half the width of the widest seam that is closed
SEAMLESS = 0.97  # of the perimeter: if closing seams leaves more, there were none
ROUNDING = 0.5  # of the deviation allowed: what a right angle may have lost
PROBE = 0.58  # of the thinnest piece's inradius
PROBE_TOLERANCES = 6  # a larger probe would overlook pockets that are no noise
SETTLED, EXACTLY_SETTLED = 1e-3, 1e-9  # legs: the last step of polishing a picture, or polygons
REJECTION_NODES = 300  # what verifying a filling in vain costs an attempt
MOST_SHRINKAGE = 0.5  # of the area, that a crept outline can explain
MOST_TOLERANCE = 1.1  # of the deviation allowed: polishing wins back no more
GROWTH = 2  # of an attempt's nodes from one round to the next
MOST_ROUNDS = 30  # more than anybody waits for
QUICK_PIECES = 7  # each piece beyond these earns the lenient attempts one more round


class Attempt(NamedTuple):
    """One way to read the outline, and the nodes that it gets in the first round."""

    tolerance: float  # legs
    erosion: float  # legs by which blur or seams have moved the outline inwards
    skips: int
    close_cracks: bool
    nodes: int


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
# Large sets have many near fits to rule out, so a sharp picture is worth reading closely.
FINE = tuple(Attempt(0.012, erosion, 0, False, 3000) for erosion in (0, -0.006))
EXACT = Attempt(0.004, 0, 0, False, 20_000)  # for polygons: a near fit must not come first


class Figure(NamedTuple):
    """What is to be filled, and with what."""

    given: Silhouette  # fits are measured against this
    region: Silhouette  # the same without specks and hairlines
    grain: float  # the size of a pixel, or 0
    piece_set: PieceSet


class Filling(NamedTuple):
    """Pieces on a silhouette. Without a fit they are only the most that could be placed."""

    pieces: tuple[Piece, ...]
    fit: Fit | None = None
    layout: Layout | None = None
    tracing: Tracing | None = None  # in whose legs the layout is

    @property
    def solves(self) -> bool:
        return self.fit is not None and not self.fit.faults


def leniency_of(attempt: Attempt, piece_set: PieceSet) -> Leniency:
    """What an attempt lets the search put down to noise."""
    rounding = (
        0.0 if attempt.tolerance < SCHEDULE[0].tolerance else ROUNDING * piece_set.limits.deviation
    )
    probe = min(PROBE * piece_set.inradii.min(), PROBE_TOLERANCES * attempt.tolerance)
    return Leniency(attempt.tolerance, rounding, float(probe), attempt.skips)


def edges_for(tracing: Tracing, attempt: Attempt) -> tuple[np.ndarray, float]:
    """The edges in the legs that the attempt assumes, and the size of those in the tracing's."""
    size = math.sqrt(1 + max(attempt.erosion * tracing.perimeter / TOTAL_AREA, -MOST_SHRINKAGE))
    edges = np.zeros(len(tracing.edges), EDGE)
    edges["direction"], edges["is_new"] = as_complex(tracing.edges[:, 2:4]), True
    outward = -1j * edges["direction"]
    edges["start"] = (as_complex(tracing.edges[:, :2]) + attempt.erosion * outward) / size
    edges["length"] = tracing.edges[:, 4] / size
    if attempt is EXACT:
        edges["play"] = attempt.tolerance / np.maximum(edges["length"], 1)
        return edges, size
    edges["play"] = attempt.tolerance / edges["length"]
    return edges[tracing.edges[:, 4] > SHORTEST_EDGE], size


class _Run:
    """An attempt under way."""

    def __init__(self, figure: Figure, tracing: Tracing, attempt: Attempt) -> None:
        self.figure, self.tracing, self.attempt = figure, tracing, attempt
        edges, self.size = edges_for(tracing, attempt)
        self.search = Search(edges, figure.piece_set, leniency_of(attempt, figure.piece_set))

    @functools.cached_property
    def _offered(self) -> Arrangements:
        return Arrangements(self.figure.piece_set)

    def _pieces(self, poses: Poses, size: float) -> tuple[Piece, ...]:
        return pieces_of(poses, self.tracing.leg * size, self.tracing.origin, self.figure.piece_set)

    def _verified(self, poses: Poses) -> Filling:
        piece_set, size = self.figure.piece_set, self.size
        settled = SETTLED if self.figure.grain else EXACTLY_SETTLED
        rough = Layout(poses * [1, size, size, 1], size)
        layout = polish(
            rough, piece_set.forms, self.tracing.samples, angle_step(piece_set), settled
        )
        pieces = self._pieces(layout.poses / [1, layout.size, layout.size, 1], layout.size)
        pieces, fit = settled_on(self.figure.given, self.figure.grain, pieces, piece_set)
        return Filling(pieces, fit, layout, self.tracing)

    def advance(self, nodes: float, deadline: Deadline) -> Iterator[Filling]:
        """The fillings within so many more nodes. After a solution, it goes on to the end."""
        pause = max(1, PAIRS_PER_PAUSE // self.search.stack.edges.shape[1] ** 2)
        while nodes > 0 and not self.search.is_finished:
            deadline.check()
            poses, visited = self.search.resume(int(min(nodes, pause)))
            nodes -= visited
            if poses is not None and self._offered.add(poses):
                filling = self._verified(poses)
                nodes = math.inf if filling.solves else nodes - REJECTION_NODES
                yield filling
        yield Filling(self._pieces(self.search.fullest, self.size), tracing=self.tracing)


def schedule_for(figure: Figure) -> list[Attempt]:
    """The attempts whose fillings can pass the set's limits, strictest first."""
    limit = figure.piece_set.limits.deviation
    attempts = [
        a for a in SCHEDULE if a.tolerance <= MOST_TOLERANCE * limit and abs(a.erosion) < limit / 2
    ]
    if not figure.grain:
        return [EXACT, *attempts]
    return [*FINE, *attempts] if len(figure.piece_set) > QUICK_PIECES else attempts


def fillings(
    figure: Figure, attempts: Sequence[Attempt], deadline: Deadline, rounds: int = MOST_ROUNDS
) -> Iterator[Filling]:
    """Failed fillings, and the solutions of the first attempt that has any.

    The attempts take turns, with more nodes each round. Those that skip no corner are searched
    to the end. Raises TimeoutError at `deadline`.
    """

    @functools.cache
    def tracing(close_cracks: bool) -> Tracing | None:
        # Sealed hairlines are no part of the pieces' area, and neither are specks.
        region, leg = figure.region, min(leg_of(figure.region), leg_of(figure.given))
        if close_cracks:
            region = closed(region, CRACK * figure.piece_set.limits.deviation * leg)
            leg = leg_of(region)
            if not 0 < region.length < SEAMLESS * figure.region.length:
                return None
        return trace(region, leg, figure.grain, figure.piece_set)

    runs: Iterable[_Run] = (
        _Run(figure, traced, a) for a in attempts if (traced := tracing(a.close_cracks))
    )
    rng = np.random.default_rng(0)
    for round_ in range(rounds):
        unfinished = []
        for run in runs:
            solved = False
            if round_:
                run.search.restart(rng)
            for filling in run.advance(run.attempt.nodes * GROWTH**round_, deadline):
                solved |= filling.solves
                yield filling
            if solved:
                return
            is_spent = run.attempt.skips and round_ + QUICK_PIECES >= len(figure.piece_set)
            unfinished += [] if run.search.is_finished or is_spent else [run]
        runs = unfinished
