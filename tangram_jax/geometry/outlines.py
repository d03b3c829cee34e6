"""Properties of one simple polygon, whose corners turn from +x towards +y."""

import itertools
import math

import numpy as np
import shapely
from jaxtyping import Complex, Float, Int

Outline = Float[np.ndarray, "corners 2"]

SAME_CORNER = 1e-3  # legs: a set written with four digits still has its twins and symmetries
STRAIGHT = 1e-3  # radians, for the same reason


def as_complex(points: Float[np.ndarray, "... 2"]) -> Complex[np.ndarray, "..."]:
    """Each point as `x + y * 1j`."""
    return points[..., 0] + 1j * points[..., 1]


def mirrored(outline: Outline) -> Outline:
    """The outline turned over about the x axis."""
    return outline[::-1] * [1, -1]


def sides_of(outline: Outline) -> Complex[np.ndarray, " corners"]:
    """The step from each corner to the next."""
    corners = as_complex(outline)
    return np.roll(corners, -1) - corners


def angles_of(outline: Outline) -> Float[np.ndarray, " corners"]:
    """The inside angle at each corner, which exceeds π where the outline is concave."""
    sides = sides_of(outline)
    return math.pi - np.angle(sides / np.roll(sides, 1))


def true_corners(outline: Outline) -> Outline:
    """The outline without the vertices that lie in the middle of a side."""
    return outline[np.abs(angles_of(outline) - math.pi) > STRAIGHT]


def turns_onto(first: Outline, second: Outline) -> int:
    """How many turns about the origin lay the first outline on the second."""
    if len(first) != len(second):
        return 0
    source, target = as_complex(first), as_complex(second)
    shifted = np.array([np.roll(source, shift) for shift in range(len(source))])
    turns = np.exp(1j * np.angle(shifted.conj() @ target))
    return int((np.abs(shifted * turns[:, None] - target).max(1) < SAME_CORNER).sum())


def _is_convex(outline: Outline) -> bool:
    return bool((angles_of(outline) < math.pi + STRAIGHT).all())


def _corners_of(polygon: shapely.Geometry) -> Outline:
    return true_corners(shapely.get_coordinates(shapely.orient_polygons(polygon))[:-1])


def convex_parts(outline: Outline) -> list[Outline]:
    """A few convex polygons that tile the outline: its triangles, merged while they stay convex."""
    if _is_convex(outline):
        return [outline]
    parts = list(shapely.constrained_delaunay_triangles(shapely.Polygon(outline)).geoms)
    for first, second in itertools.permutations(range(len(parts)), 2):
        if parts[first].intersects(parts[second]):
            merged = parts[first].union(parts[second])
            if isinstance(merged, shapely.Polygon) and _is_convex(_corners_of(merged)):
                parts[first], parts[second] = merged, shapely.Polygon()
    return [_corners_of(part) for part in parts if not part.is_empty]


def crossbars(outline: Outline, parts: list[Outline]) -> list[Outline]:
    """A chord of the outline across the middle of each cut between its convex parts."""
    polygon, chords, crossed = shapely.Polygon(outline), [], shapely.MultiPoint()
    sides = np.concatenate([np.stack([part, np.roll(part, -1, 0)], 1) for part in parts])
    inside = polygon.buffer(-SAME_CORNER, join_style="mitre")
    for cut in shapely.get_parts(shapely.intersection(shapely.linestrings(sides), inside)):
        if cut.length > SAME_CORNER and not (middle := cut.centroid).dwithin(crossed, SAME_CORNER):
            start, end = shapely.get_coordinates(cut)[[0, -1]]
            across = np.outer([1, -1], (end - start)[::-1] * [1, -1] / cut.length)
            line = shapely.LineString((start + end) / 2 + across).intersection(polygon)
            chord = min(shapely.get_parts(line), key=middle.distance)
            chords.append(shapely.get_coordinates(chord)[[0, -1]])
            crossed |= middle
    return chords


def padded(
    groups: list[list[Outline]], corners: int
) -> tuple[Int[np.ndarray, "groups members"], Float[np.ndarray, "groups members corners 2"]]:
    """Each outline's number of sides, and its corners going round again. No sides is no outline."""
    sides = np.zeros((len(groups), max(map(len, groups))), np.int64)
    table = np.zeros((*sides.shape, corners, 2))
    for row, group in enumerate(groups):
        for k, outline in enumerate(group):
            sides[row, k], table[row, k] = len(outline), outline[np.arange(corners) % len(outline)]
    return sides, table


def contact_lengths(outline: Outline) -> list[float]:
    """The lengths of a straight edge that the outline can cover: a side, or all those in line."""
    sides, corners = sides_of(outline), as_complex(outline)
    lengths = np.abs(sides)
    directions = sides / lengths
    offsets = ((corners - corners[:, None]) / directions[:, None]).imag
    in_line = (np.abs(directions - directions[:, None]) < STRAIGHT) & (abs(offsets) < SAME_CORNER)
    every = np.sort(np.r_[lengths, in_line @ lengths])
    return every[np.diff(every, prepend=-np.inf) > SAME_CORNER].tolist()
