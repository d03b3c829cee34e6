"""Seeded random figures: compact or sprawling, tidy or loose."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from jaxtyping import Float

from puzzle_io import InputError
from puzzle_io.native import compiled
from tangram_jax.formats.piece_sets import SetLike, load_pieces
from tangram_jax.geometry.convex import outlines_of, outward, overlaps, pin, place
from tangram_jax.geometry.outlines import as_complex
from tangram_jax.geometry.pieces import (
    TANGRAM,
    TOTAL_AREA,
    Forms,
    Piece,
    PieceSet,
    Poses,
    pieces_of,
)
from tangram_jax.geometry.silhouette import Silhouette, sealed, union_of

TOUCH = 1e-9  # legs: rounding error
HAIRLINE = 1e-6  # legs: half the width of the cracks that rounding may leave in a union
EIGHTH = math.pi / 4
WIDEST = 5.6  # legs, along x and along y: the paper's pictures are 5.8 across
STRAIGHT_ON = 0.5  # legs of contact that it is worth to carry a side straight on
LEAST_TURN = 0.3  # eighths of a turn, between pieces that touch at a point
LEAST_GAP = 0.15  # legs between pieces that lie apart: a narrower gap looks like a seam
LEAST_CONTACT = 0.2  # legs, of a piece that has slid along another
SCORE_NOISE = 0.5  # so that the snuggest proposal doesn't always win
MOMENT_STEPS, MOMENT_OFFSET = 1e5, 0.4142  # the offset keeps round moments off a step's edge
NARROW_TRIES = 100  # after so many figures that were too wide, the pieces may simply be long
PATIENCE = 3000  # figures in a row that are nothing new, before a set is taken to have no more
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


class Table(NamedTuple):
    """The pieces that have been laid so far, and the one being tried."""

    poses: Poses
    outlines: Float[np.ndarray, "pieces corners 2"]
    parts: Float[np.ndarray, "pieces parts corners 2"]


@compiled
def _lay(forms: Forms, table: Table, k: int) -> None:
    """Writes the outline and the convex parts of pose k."""
    form = int(table.poses[k, 0])
    place(forms.corners[form], table.poses[k], 1.0, table.outlines[k])
    for part in range(forms.parts.shape[1]):
        place(forms.parts[form, part], table.poses[k], 1.0, table.parts[k, part])


@compiled
def _propose(
    forms: Forms, form: int, table: Table, placed: int, habit: Habit, u: np.ndarray
) -> None:
    """Writes pose `placed`: against a random side of a random piece, given uniform draws."""
    poses, outlines, host = table.poses, table.outlines, int(u[0] * placed)
    side, corner = int(u[1] * forms.sides[int(poses[host, 0])]), int(u[2] * forms.sides[form])
    nx, ny, host_length = outward(outlines[host], side)
    heading = math.atan2(-nx, ny)
    x, y = outlines[host, side + 1, 0], outlines[host, side + 1, 1]
    pin(forms.corners, form, corner, x, y, heading, poses[placed])
    place(forms.corners[form], poses[placed], 1.0, outlines[placed])
    length = outward(outlines[placed], corner)[2]
    along, gap = (0.0, host_length - length, host_length - length, 0.0)[int(u[3] * 4)], 0.0
    if u[4] < habit.tip:
        along = host_length * (u[3] if u[5] < habit.turn else int(3 * u[3]) / 2)
        heading += EIGHTH * (LEAST_TURN + 3 * u[6] if u[5] < habit.turn else 1 + int(3 * u[6]))
        gap = LEAST_GAP + u[7] if u[7] < habit.apart else 0.0
    elif u[5] < habit.slide:
        along = LEAST_CONTACT - length + u[3] * (host_length + length - 2 * LEAST_CONTACT)
    pin(
        forms.corners,
        form,
        corner,
        x + along * ny + gap * nx,
        y - along * nx + gap * ny,
        heading,
        poses[placed],
    )
    _lay(forms, table, placed)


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
def _snugness(forms: Forms, table: Table, placed: int) -> float:
    """How well the newest piece lies against the others; minus infinity where it cannot lie."""
    form, shared = int(table.poses[placed, 0]), 0.0
    for k in range(placed):
        other = int(table.poses[k, 0])
        for own_part, own_sides in enumerate(forms.part_sides[form]):
            newest = table.parts[placed, own_part]
            for part, sides in enumerate(forms.part_sides[other]):
                if (
                    own_sides
                    and sides
                    and overlaps(table.parts[k, part], sides, newest, own_sides, TOUCH)
                ):
                    return -np.inf
        shared += _shared_length(
            table.outlines[k], forms.sides[other], table.outlines[placed], forms.sides[form]
        )
    return shared / math.sqrt(forms.areas[form])


@compiled
def _assemble(
    forms: Forms, order: np.ndarray, heading: float, habit: Habit, draws: np.ndarray, table: Table
) -> bool:
    """Lays the forms in `order` on the table, and says whether all of them found room."""
    poses = table.poses
    pin(forms.corners, order[0], 0, 0.0, 0.0, heading, poses[0])
    _lay(forms, table, 0)
    for placed in range(1, len(order)):
        best, choice = -np.inf, -1
        middle_x, middle_y = poses[:placed, 1].mean(), poses[:placed, 2].mean()
        for k in range(habit.proposals):
            draws[placed, k, 4], draws[placed, k, 5] = draws[placed, 0, 4], draws[placed, 0, 5]
            _propose(forms, order[placed], table, placed, habit, draws[placed, k])
            snugness = _snugness(forms, table, placed)
            spread = math.hypot(poses[placed, 1] - middle_x, poses[placed, 2] - middle_y)
            score = snugness - habit.pull * spread + SCORE_NOISE * draws[placed, k, 8]
            if score > best:
                best, choice = score, k
        if choice < 0:
            return False
        _propose(forms, order[placed], table, placed, habit, draws[placed, choice])
    return True


def _random_order(rng: np.random.Generator, ghosts: int, piece_set: PieceSet) -> np.ndarray:
    """The forms to lay. The ghosts come first, and are copies of any but the two largest pieces."""
    shapes = np.repeat(np.arange(len(piece_set.shapes)), piece_set.counts)
    order = np.r_[rng.choice(shapes[min(2, len(shapes) - 1) :], ghosts), rng.permutation(shapes)]
    for turned_over in range(len(piece_set.shapes), len(piece_set.forms.shapes)):
        if rng.integers(2):
            order[order == piece_set.forms.shapes[turned_over]] = turned_over
    return order


def random_poses(
    rng: np.random.Generator, habit: str | None = None, piece_set: PieceSet = TANGRAM
) -> Poses:
    """One valid figure, centred on the origin, of one of HABITS or else of a random one."""
    chosen = HABITS[habit or list(HABITS)[np.searchsorted(np.cumsum(MIXTURE), rng.random())]]
    forms, count = piece_set.forms, len(piece_set) + chosen.ghosts
    shapes = (4,), forms.corners.shape[1:], forms.parts.shape[1:]
    table = Table(*(np.zeros((count, *shape)) for shape in shapes))
    for tried in range(PATIENCE):
        widest = WIDEST * max(1, tried / NARROW_TRIES)
        order = _random_order(rng, chosen.ghosts, piece_set)
        draws = rng.random((count, chosen.proposals, _DRAWS))
        is_whole = _assemble(forms, order, EIGHTH * rng.integers(8), chosen, draws, table)
        poses, outlines = table.poses[chosen.ghosts :], table.outlines[chosen.ghosts :]
        low, high = outlines.min((0, 1)), outlines.max((0, 1))
        if is_whole and (high - low).max() <= widest:
            poses[:, 1:3] -= (low + high) / 2
            return poses[np.argsort(poses[:, 0], kind="stable")]
    raise InputError("the pieces could not be laid against each other")


def fingerprint(poses: Poses, piece_set: PieceSet = TANGRAM) -> int:
    """Equal for figures whose silhouettes match after any turn, mirroring or shift.

    It is made of the silhouette's moments, so it doesn't depend on how the pieces lie in it.
    """
    z = as_complex(outlines_of(piece_set.forms.corners, poses, 1.0))
    is_side = np.arange(z.shape[1] - 1) < piece_set.forms.sides[poses[:, 0].astype(int), None]

    def fan(origin: complex) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The ends of every side, and the signed area of its triangle with the origin."""
        a, b = z[:, :-1][is_side] - origin, z[:, 1:][is_side] - origin
        return a, b, (a.conj() * b).imag / 2

    a, b, area = fan(0j)
    a, b, area = fan(area @ (a + b) / (3 * TOTAL_AREA))
    polar = area @ (abs(a) ** 2 + (a * b.conj()).real + abs(b) ** 2)
    second, third = area @ (a * a + a * b + b * b), area @ ((a + b) * (a * a + b * b))
    return hash(tuple(int(MOMENT_STEPS * abs(m) + MOMENT_OFFSET) for m in (polar, second, third)))


def distinct_figures(
    seed: int, habit: str | None = None, share: slice = slice(0, 100), piece_set: PieceSet = TANGRAM
) -> Iterator[Poses]:
    """Different figures, for as long as the set has new ones.

    Every silhouette belongs to one of 100 buckets, so runs with disjoint `share`s never meet.
    """
    rng, seen, buckets = np.random.default_rng([seed, share.start]), set(), range(100)[share]
    repeats = 0
    while (repeats := repeats + 1) < PATIENCE:
        poses = random_poses(rng, habit, piece_set)
        if (mark := fingerprint(poses, piece_set)) not in seen and mark % 100 in buckets:
            seen.add(mark)
            repeats = 0
            yield poses


def generate(
    count: int, seed: int = 0, habit: str | None = None, pieces: SetLike = TANGRAM
) -> list[tuple[Piece, ...]]:
    """Different solved figures, with a leg of 1, centred on the origin."""
    piece_set = load_pieces(pieces)
    figures = list(itertools.islice(distinct_figures(seed, habit, piece_set=piece_set), count))
    if len(figures) < count:
        raise InputError(f"only {len(figures)} different figures were found for these pieces")
    return [pieces_of(poses, piece_set=piece_set) for poses in figures]


def silhouette_of(pieces: Sequence[Piece]) -> Silhouette:
    """The region that pieces cover."""
    union = union_of([shapely.Polygon(piece.vertices) for piece in pieces])
    return sealed(union, HAIRLINE * pieces[0].leg)
