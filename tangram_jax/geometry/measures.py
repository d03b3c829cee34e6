"""The common area of two regions, and how far one reaches beyond the other.

A region is given by the segments of its outline, with the inside towards `1j` times each one's
direction. No overlay is built, so sides that nearly coincide cost nothing and cannot mislead.
"""

import math

import numpy as np
import shapely
from jaxtyping import Complex, Float, Int

from puzzle_io.native import compiled, subroutine
from tangram_jax.geometry.outlines import as_complex

MOST_STEPS = 2000  # across a region: a larger one is sampled more coarsely
ROWS_PER_BAND = 16

Segments = Complex[np.ndarray, "segments 2"]
Farthest = tuple[float, complex, int]  # a distance, its point, and the segment that was near last


def segments_of(region: shapely.Geometry) -> Segments:
    """The outline of a region."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(region)))
    coordinates, ring = shapely.get_coordinates(rings, return_index=True)
    points = as_complex(coordinates)
    return np.stack([points[:-1], points[1:]], 1)[ring[:-1] == ring[1:]]


@subroutine
def _x_at(start: complex, end: complex, y: float) -> float:
    return start.real + (y - start.imag) / (end.imag - start.imag) * (end.real - start.real)


@compiled
def common_areas(
    first: Segments, owners: Int[np.ndarray, " segments"], second: Segments, others: np.ndarray
) -> Float[np.ndarray, "owners others"]:
    """The area that each region in `first` shares with each in `second`.

    A region is a signed sum of the strips left of its segments, so the common area is a signed
    sum, over pairs of segments, of the strip left of both.
    """
    areas = np.zeros((owners[-1] + 1, others[-1] + 1))
    for a in range(len(first)):
        p, q = first[a, 0], first[a, 1]
        for b in range(len(second)):
            r, s = second[b, 0], second[b, 1]
            low = max(min(p.imag, q.imag), min(r.imag, s.imag))
            high = min(max(p.imag, q.imag), max(r.imag, s.imag))
            if low < high:
                gap_low = _x_at(p, q, low) - _x_at(r, s, low)
                gap_high = _x_at(p, q, high) - _x_at(r, s, high)
                gap = abs(gap_low) + abs(gap_high)
                if gap_low * gap_high < 0:
                    gap = (gap_low * gap_low + gap_high * gap_high) / gap
                # min(x, x') is (x + x' - |x - x'|) / 2, and the first two terms sum to nothing.
                sign = 1.0 if (q.imag > p.imag) == (s.imag > r.imag) else -1.0
                areas[owners[a], others[b]] -= sign * gap * (high - low) / 4
    return areas


@subroutine
def _distance(point: complex, region: Segments, enough: float, k: int) -> tuple[float, int]:
    """How far a point is outside a region, negative inside, and the nearest segment.

    It looks outwards from segment k, and settles for any that is within `enough`.
    """
    least, nearest, winding = np.inf, k, 0
    for tried in range(len(region)):
        k += tried if tried & 1 else -tried
        k += len(region) * ((k < 0) - (k >= len(region)))
        start, end = region[k, 0], region[k, 1]
        side, offset = end - start, point - start
        along = offset.real * side.real + offset.imag * side.imag
        if along > 0:
            squared = side.real**2 + side.imag**2
            offset -= side if along >= squared else side * (along / squared)
        if offset.real**2 + offset.imag**2 < least:
            least, nearest = offset.real**2 + offset.imag**2, k
            if least <= enough * enough:
                return math.sqrt(least), k
        if (start.imag < point.imag) != (end.imag < point.imag):
            winding += (_x_at(start, end, point.imag) > point.real) * (2 * (side.imag > 0) - 1)
    return math.sqrt(least) * (-1 if winding else 1), nearest


@subroutine
def _walk(start: complex, end: complex, other: Segments, step: float, best: Farthest) -> Farthest:
    """Looks along a line for a point farther from `other`, striding over what cannot be."""
    farthest, where, k = best
    length, along = abs(end - start), 0.0
    while along < length:
        point = start + (end - start) * (along / length)
        distance, k = _distance(point, other, farthest, k)
        if distance > farthest:
            farthest, where = distance, point
        along += max(step, farthest - distance)
    return farthest, where, k


@subroutine
def _add_crossings(region: Segments, y: float, column: int, out: np.ndarray, count: int) -> int:
    """Sorts in where a row enters (+1) and leaves (-1) a region, with x in column 0."""
    for k in range(len(region)):
        start, end = region[k, 0], region[k, 1]
        if (start.imag < y) != (end.imag < y):
            x, slot = _x_at(start, end, y), count
            while slot and out[slot - 1, 0] > x:
                for field in range(3):
                    out[slot, field] = out[slot - 1, field]
                slot -= 1
            out[slot, 0], out[slot, 1], out[slot, 2] = x, 0.0, 0.0
            out[slot, column] = 1.0 if end.imag < start.imag else -1.0
            count += 1
    return count


@subroutine
def _between(region: Segments, low: float, high: float, out: Segments) -> int:
    """Copies out the segments that reach between two rows, and returns their number."""
    count = 0
    for k in range(len(region)):
        start, end = region[k, 0], region[k, 1]
        if max(start.imag, end.imag) >= low and min(start.imag, end.imag) <= high:
            out[count, 0], out[count, 1] = start, end
            count += 1
    return count


@compiled
def _farthest(
    region: Segments, other: Segments, rows: np.ndarray, step: float, scratch: tuple
) -> Farthest:
    crossings, band, other_band = scratch
    best, size, other_size = (0.0, 0j, len(other) - 1), len(region), len(other)
    for k in range(len(region)):
        best = _walk(region[k, 0], region[k, 1], other, step, best)
    for row, y in enumerate(rows):  # for gaps that the outline doesn't reach
        if row % ROWS_PER_BAND == 0:
            size = _between(region, y, y + ROWS_PER_BAND * step, band)
            other_size = _between(other, y, y + ROWS_PER_BAND * step, other_band)
        count = _add_crossings(band[:size], y, 1, crossings, 0)
        count = _add_crossings(other_band[:other_size], y, 2, crossings, count)
        in_region = in_other = 0.0
        for k in range(count - 1):
            in_region, in_other = in_region + crossings[k, 1], in_other + crossings[k, 2]
            left, right = crossings[k, 0], crossings[k + 1, 0]
            if in_region > 0 and in_other <= 0 and right - left > max(best[0], step):
                best = _walk(complex(left, y), complex(right, y), other, step, best)
    return best


def farthest(region: Segments, other: Segments, step: float) -> tuple[float, complex]:
    """How far `region` reaches beyond `other`, and where: at a vertex exactly, else to a `step`."""
    low, high = region.imag.min(), region.imag.max()
    step = max(step, max(np.ptp(region.real), high - low) / MOST_STEPS)
    scratch = np.empty((len(region) + len(other), 3)), np.empty_like(region), np.empty_like(other)
    return _farthest(region, other, np.arange(low, high, step), step, scratch)[:2]
