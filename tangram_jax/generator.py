"""Seeded random figures: compact or sprawling, tidy or loose."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from puzzle_io import InputError
from tangram_jax.formats.piece_sets import SetLike, load_pieces
from tangram_jax.geometry.assembly import DRAWS, EIGHTH, Habit, Table, assemble
from tangram_jax.geometry.convex import outlines_of
from tangram_jax.geometry.outlines import as_complex
from tangram_jax.geometry.pieces import (
    TANGRAM,
    TOTAL_AREA,
    Piece,
    PieceSet,
    Poses,
    pieces_of,
)
from tangram_jax.geometry.silhouette import Silhouette, sealed, union_of

HAIRLINE = 1e-6  # legs: half the width of the cracks that rounding may leave in a union
WIDEST = 5.6  # legs, along x and along y: the paper's pictures are 5.8 across
MOMENT_STEPS, MOMENT_OFFSET = 1e5, 0.4142  # the offset keeps round moments off a step's edge
NARROW_TRIES = 100  # after so many figures that were too wide, the pieces may simply be long
PATIENCE = 3000  # figures in a row that are nothing new, before a set is taken to have no more


HABITS = {
    "compact": Habit(120, 0.6),
    "hollow": Habit(96, 2.0, ghosts=1),
    "sprawling": Habit(20, -0.3, slide=0.08, tip=0.08),
    "sliding": Habit(24, 0.3, slide=0.4, tip=0.1, apart=0.2),
    "loose": Habit(12, 1.0, slide=0.2, tip=0.7, turn=0.8, apart=0.15),
}
MIXTURE = (0.3, 0.25, 0.22, 0.13, 0.1)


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
        draws = rng.random((count, chosen.proposals, DRAWS))
        is_whole = assemble(forms, order, EIGHTH * rng.integers(8), chosen, draws, table)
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
