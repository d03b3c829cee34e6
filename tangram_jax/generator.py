"""Seeded random tangram figures: compact or sprawling, tidy or loose."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from jaxtyping import Float

from tangram_jax.geometry.convex import compiled, outlines_of, outward, overlaps, pin, place
from tangram_jax.geometry.pieces import AREAS, CORNER_COUNT, FLIPPED, SET, Piece, Poses, pieces_of
from tangram_jax.geometry.silhouette import Silhouette, closed

TOUCH = 1e-9
EIGHTH = math.pi / 4
WIDEST = 5.6  # legs, along x and along y: the paper's pictures are 5.8 across
STRAIGHT_ON = 0.5  # legs of contact that it is worth to carry a side straight on
_DRAWS = 9  # random numbers for one proposal


class Habit(NamedTuple):
    """How a figure is put together. The last four are chances, for each piece."""

    proposals: int  # the best of these is taken
    pull: float  # towards the middle
    ghosts: int = 0  # extra pieces that are laid first and taken out last, to leave holes
    slide: float = 0.0  # along a side, off its corners
    tip: float = 0.0  # touching at one point
    turn: float = 0.0  # of a touch at a point: at any angle
    apart: float = 0.0  # of a touch at a point: with a gap instead


HABITS = {
    "compact": Habit(120, 0.6),
    "hollow": Habit(96, 2.0, ghosts=1),
    "sprawling": Habit(20, -0.3, slide=0.08, tip=0.08),
    "sliding": Habit(24, 0.3, slide=0.4, tip=0.1, apart=0.2),
    "loose": Habit(12, 1.0, slide=0.2, tip=0.7, turn=0.8, apart=0.15),
}
MIXTURE = (0.3, 0.25, 0.22, 0.13, 0.1)


@compiled
def _propose(
    form: int, poses: Poses, outlines: np.ndarray, placed: int, habit: Habit, u: np.ndarray
) -> None:
    """Writes pose `placed`: against a random side of a random piece, given uniform draws."""
    host = int(u[0] * placed)
    side, corner = int(u[1] * CORNER_COUNT[int(poses[host, 0])]), int(u[2] * CORNER_COUNT[form])
    nx, ny, host_length = outward(outlines[host], side)
    heading = math.atan2(-nx, ny)
    x, y = outlines[host, side + 1, 0], outlines[host, side + 1, 1]
    pin(form, corner, x, y, heading, poses[placed])
    place(poses[placed], 1.0, outlines[placed])
    length = outward(outlines[placed], corner)[2]
    along, gap = (0.0, host_length - length, host_length - length, 0.0)[int(u[3] * 4)], 0.0
    if u[4] < habit.tip:
        along = host_length * (u[3] if u[5] < habit.turn else int(3 * u[3]) / 2)
        heading += EIGHTH * (0.3 + 3 * u[6] if u[5] < habit.turn else 1 + int(3 * u[6]))
        gap = 0.15 + u[7] if u[7] < habit.apart else 0.0
    elif u[5] < habit.slide:
        along = 0.2 - length + u[3] * (host_length + length - 0.4)
    pin(form, corner, x + along * ny + gap * nx, y - along * nx + gap * ny, heading, poses[placed])
    place(poses[placed], 1.0, outlines[placed])


@compiled
def _shared_length(first: np.ndarray, first_sides: int, second: np.ndarray, sides: int) -> float:
    shared = 0.0
    for a in range(first_sides):
        nx, ny, length = outward(first, a)
        for b in range(sides):
            ux, uy = second[b, 0] - first[a, 0], second[b, 1] - first[a, 1]
            vx, vy = second[b + 1, 0] - first[a, 0], second[b + 1, 1] - first[a, 1]
            if abs(ux * nx + uy * ny) + abs(vx * nx + vy * ny) < TOUCH:
                start, end = uy * nx - ux * ny, vy * nx - vx * ny
                shared += max(0.0, min(length, start) - max(0.0, end))
                if start < end and min(abs(start - length), abs(end)) < TOUCH:
                    shared += STRAIGHT_ON
    return shared


@compiled
def _snugness(poses: Poses, outlines: np.ndarray, placed: int) -> float:
    """How well the newest piece lies against the others; minus infinity where it cannot lie."""
    newest, form = outlines[placed], int(poses[placed, 0])
    shared = 0.0
    for k in range(placed):
        sides = CORNER_COUNT[int(poses[k, 0])]
        if overlaps(outlines[k], sides, newest, CORNER_COUNT[form], TOUCH):
            return -np.inf
        shared += _shared_length(outlines[k], sides, newest, CORNER_COUNT[form])
    return shared / math.sqrt(AREAS[form])


@compiled
def _assemble(forms: np.ndarray, heading: float, habit: Habit, draws: np.ndarray) -> tuple:
    """The poses, and the corners of all the pieces. A piece that found no room has form -1."""
    poses, outlines = np.zeros((len(forms), 4)), np.zeros((len(forms), 5, 2))
    pin(forms[0], 0, 0.0, 0.0, heading, poses[0])
    place(poses[0], 1.0, outlines[0])
    for placed in range(1, len(forms)):
        best, choice = -np.inf, -1
        middle_x, middle_y = poses[:placed, 1].mean(), poses[:placed, 2].mean()
        for k in range(habit.proposals):
            draws[placed, k, 4], draws[placed, k, 5] = draws[placed, 0, 4], draws[placed, 0, 5]
            _propose(forms[placed], poses, outlines, placed, habit, draws[placed, k])
            snugness = _snugness(poses, outlines, placed)
            spread = math.hypot(poses[placed, 1] - middle_x, poses[placed, 2] - middle_y)
            score = snugness - habit.pull * spread + 0.5 * draws[placed, k, 8]
            if score > best:
                best, choice = score, k
        _propose(forms[placed], poses, outlines, placed, habit, draws[placed, choice])
        if choice < 0:
            poses[placed, 0] = -1
            break
    return poses, outlines


def random_poses(rng: np.random.Generator, habit: str | None = None) -> Poses:
    """One valid figure, centred on the origin, of one of HABITS or else of a random one."""
    chosen = HABITS[habit or list(HABITS)[np.searchsorted(np.cumsum(MIXTURE), rng.random())]]
    while True:
        forms = np.r_[rng.choice(SET[2:], chosen.ghosts), rng.permutation(SET)]
        forms[forms == FLIPPED - 1] += rng.integers(2)
        draws = rng.random((len(forms), chosen.proposals, _DRAWS))
        poses, outlines = _assemble(forms, EIGHTH * rng.integers(8), chosen, draws)
        poses, outlines = poses[chosen.ghosts :], outlines[chosen.ghosts :]
        low, high = outlines.min((0, 1)), outlines.max((0, 1))
        if poses[:, 0].min() >= 0 and (high - low).max() <= WIDEST:
            poses[:, 1:3] -= (low + high) / 2
            return poses[np.argsort(poses[:, 0], kind="stable")]


def fingerprint(poses: Poses) -> int:
    """Equal for figures whose silhouettes match after any turn, mirroring or shift.

    It is made of the silhouette's moments, so it doesn't depend on how the pieces lie in it.
    """
    forms = poses[:, 0].astype(int)
    z: Float[np.ndarray, "pieces 5"] = outlines_of(poses, 1.0) @ [1, 1j]
    z = z - np.average(poses[:, 1:3] @ [1, 1j], weights=AREAS[forms])
    a, b = z[:, :-1], z[:, 1:]
    area = (a.conj() * b).imag / 2 * (np.arange(4) < CORNER_COUNT[forms, None])
    polar = (area * (abs(a) ** 2 + (a * b.conj()).real + abs(b) ** 2)).sum()
    second, third = (area * (a * a + a * b + b * b)).sum(), (area * (a + b) * (a * a + b * b)).sum()
    return hash(tuple(int(1e5 * abs(moment) + 0.4142) for moment in (polar, second, third)))


def distinct_figures(
    seed: int, habit: str | None = None, share: slice = slice(0, 100)
) -> Iterator[Poses]:
    """An endless run of different figures.

    Every silhouette belongs to one of 100 lots, so runs with disjoint `share`s never meet.
    """
    rng, seen, lots = np.random.default_rng([seed, share.start]), set(), range(100)[share]
    while True:
        poses = random_poses(rng, habit)
        if (mark := fingerprint(poses)) not in seen and mark % 100 in lots:
            seen.add(mark)
            yield poses


def generate(count: int, seed: int = 0, habit: str | None = None) -> list[tuple[Piece, ...]]:
    """Different solved figures, with a leg of 1, centred on the origin."""
    figures = distinct_figures(seed, habit)
    return [pieces_of(next(figures)) for _ in range(count)]


def silhouette_of(pieces: tuple[Piece, ...]) -> Silhouette:
    """The region that pieces cover."""
    parts = shapely.GeometryCollection([shapely.Polygon(piece.vertices) for piece in pieces])
    return closed(parts, 1e-5 * pieces[0].leg)
