"""Makes sets of pieces from polygons, and holds the traditional ones."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from puzzle_io import InputError
from tangram_jax.geometry.outlines import Outline, mirrored, true_corners, turns_onto
from tangram_jax.geometry.pieces import TANGRAM, TOTAL_AREA, Limits, PieceSet, Shape

MAX_PIECES = 32
MAX_CORNERS = 64  # of one piece
MAX_TOTAL_CORNERS = 400
THINNEST = 0.02  # legs, for a piece's inradius: two pixels of a picture 300 across
NO_AREA = 1e-9  # of a piece's extent squared: what rounding leaves of points in line

# Many small pieces come close to many shapes, so the classic seven's limits would pass near misses.
LIMITS = Limits(deviation=0.052, overlap=0.005, iou=0.963)
SMALLEST_OVERLAP = 0.25  # of the smallest piece: it must never be able to hide in the others

# One kind of piece: its name, how many there are, and its vertices.
Kind = tuple[str, int, ArrayLike]


def _checked_outline(kind: str, vertices: ArrayLike) -> Outline:
    """The vertices without repeats, turning from +x towards +y, about their mean."""
    outline = np.array(vertices, float)
    if outline.ndim != 2 or outline.shape[1] != 2 or not np.isfinite(outline).all():
        raise InputError(f"piece {kind!r}: expected a list of finite [x, y] vertices")
    outline = outline[(outline != np.roll(outline, -1, 0)).any(1)]
    if len(outline) > MAX_CORNERS:
        raise InputError(f"piece {kind!r} has {len(outline)} vertices; the limit is {MAX_CORNERS}")
    hull = shapely.MultiPoint(outline).convex_hull
    if len(outline) < 3 or hull.area <= NO_AREA * np.ptp(outline, axis=0).max() ** 2:
        raise InputError(f"piece {kind!r} has no area")
    ring = shapely.LinearRing(outline)
    if not ring.is_simple:
        raise InputError(f"piece {kind!r} crosses or touches itself")
    return (outline if ring.is_ccw else outline[::-1]) - outline.mean(0)


def _check_counts(kinds: Sequence[Kind]) -> None:
    if not kinds:
        raise InputError("the set has no pieces")
    for kind, count, _ in kinds:
        if isinstance(count, bool) or not isinstance(count, int | np.integer) or count < 1:
            raise InputError(f"piece {kind!r}: `count` must be a whole number from 1")
    if (total := sum(count for _, count, _ in kinds)) > MAX_PIECES:
        raise InputError(f"the set has {total} pieces; the limit is {MAX_PIECES}")
    ((kind, uses),) = Counter(kind for kind, _, _ in kinds).most_common(1)
    if uses > 1:
        raise InputError(f"piece {kind!r} is listed {uses} times; give it a `count` instead")


def _with_twins_merged(shapes: Sequence[Shape]) -> list[Shape]:
    merged: list[Shape] = []
    for kinds, outline in shapes:
        for k, twin in enumerate(merged):
            if turns_onto(outline, twin.outline) or turns_onto(mirrored(outline), twin.outline):
                merged[k] = Shape(twin.kinds + kinds, twin.outline)
                break
        else:
            merged.append(Shape(kinds, outline))
    return merged


def piece_set(kinds: Sequence[Kind]) -> PieceSet:
    """The set with a `(kind, count, vertices)` for each kind of piece, at any common scale.

    Raises `InputError`, naming the piece, for one that is no simple polygon.
    """
    _check_counts(kinds)
    outlines = [_checked_outline(kind, vertices) for kind, _, vertices in kinds]
    counts = [count for _, count, _ in kinds]
    if (total := np.dot(counts, [len(outline) for outline in outlines])) > MAX_TOTAL_CORNERS:
        raise InputError(f"the pieces have {total} vertices; the limit is {MAX_TOTAL_CORNERS}")
    extent = max(np.abs(outline).max() for outline in outlines)
    areas = np.array([shapely.Polygon(outline / extent).area for outline in outlines])
    leg = extent * math.sqrt(areas @ counts / TOTAL_AREA)
    largest_first = np.argsort(-areas.astype(np.float32), kind="stable")
    shapes = [Shape((kinds[k][0],) * counts[k], outlines[k] / leg) for k in largest_first]
    for (kind, *_), outline in shapes:
        if shapely.Polygon(outline).buffer(-THINNEST).is_empty or len(true_corners(outline)) < 3:
            raise InputError(f"piece {kind!r} has next to no area or width beside the others")
    overlap = min(LIMITS.overlap, SMALLEST_OVERLAP * areas.min() / (areas @ counts))
    return PieceSet(tuple(_with_twins_merged(shapes)), LIMITS._replace(overlap=overlap))


_R2 = math.sqrt(2)
_TRADITIONAL: dict[str, Sequence[Kind]] = {
    # Sei Shōnagon Chie no Ita (Japan, 1742), made of 16 small triangles as the tangram is.
    "sei_shonagon": (
        ("isosceles_trapezoid", 1, [(0, 0), (3, 0), (2, 1), (1, 1)]),
        ("right_trapezoid", 1, [(0, 0), (2, 0), (1, 1), (0, 1)]),
        ("large_triangle", 2, [(0, 0), (2, 0), (1, 1)]),
        ("square", 1, [(0, 0), (1, 0), (1, 1), (0, 1)]),
        ("parallelogram", 1, [(0, 0), (1, 0), (2, 1), (1, 1)]),
        ("small_triangle", 1, [(0, 0), (1, 0), (0, 1)]),
    ),
    # Archimedes' construction in a square of side 12. Each piece is named after its area there.
    "stomachion": (
        ("quadrilateral_24", 1, [(6, 12), (9, 6), (12, 8), (12, 12)]),
        ("pentagon_21", 1, [(3, 0), (6, 0), (6, 6), (4, 8), (3, 6)]),
        ("quadrilateral_12", 1, [(6, 6), (8, 4), (9, 6), (6, 12)]),
        ("triangle_12a", 2, [(6, 0), (12, 0), (8, 4)]),
        ("triangle_12b", 1, [(0, 0), (2, 10), (0, 12)]),
        ("triangle_12c", 1, [(0, 0), (4, 8), (2, 10)]),
        ("triangle_9", 1, [(12, 0), (12, 6), (9, 6)]),
        ("triangle_6a", 2, [(6, 0), (8, 4), (6, 6)]),
        ("triangle_6b", 1, [(0, 0), (3, 0), (2, 4)]),
        ("triangle_6c", 1, [(12, 0), (9, 6), (8, 4)]),
        ("triangle_3a", 1, [(3, 0), (3, 6), (2, 4)]),
        ("triangle_3b", 1, [(9, 6), (12, 6), (12, 8)]),
    ),
    # A letter T of 3 by 4, crossed at 45° by a band as wide as its strokes.
    "t_puzzle": (
        ("long_trapezoid", 1, [(1, 0), (2, 0), (2, 2), (1, 3)]),
        ("pentagon", 1, [(0, 4), (2, 2), (2, 3), (1 + _R2, 3), (_R2, 4)]),
        ("short_trapezoid", 1, [(1 + _R2, 3), (3, 3), (3, 4), (_R2, 4)]),
        ("triangle", 1, [(0, 3), (1, 3), (0, 4)]),
    ),
}
NAMES = ("tangram", *_TRADITIONAL)


def traditional(name: str) -> PieceSet:
    """The bundled set with one of NAMES."""
    return TANGRAM if name == "tangram" else piece_set(_TRADITIONAL[name])
