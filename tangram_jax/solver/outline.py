"""Describes a silhouette by its straight edges, in legs."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from jaxtyping import Complex, Float

from puzzle_io.native import compiled
from tangram_jax.geometry.outlines import STRAIGHT, angles_of, as_complex
from tangram_jax.geometry.pieces import PieceSet
from tangram_jax.geometry.silhouette import Silhouette

SHORTEST_EDGE = 0.11  # legs: in a picture, a shorter one may be a rounded tip
SHORTEST_EXACT_EDGE = 0.02
MAX_EDGES = 96  # seven pieces have 23 sides, which others may cut into a few more
TRACE_STEP = 1 / 16  # legs
SAMPLE_STEP = 0.08
WOBBLE = 0.018  # legs that a straight edge in a picture may stray from its line
PIXEL_WOBBLE = 1.1  # pixels, where that is more
EXACT_WOBBLE = 5e-6  # legs: OpenCV simplifies in single precision
ANGLE_PLAY = 1.5  # wobbles by which one end of an edge may be turned
MOST_DIRECTIONS = 12  # in half a turn: a finer family of directions would take in every edge

# An edge is `(x, y, dx, dy, length)`: its start and unit direction, with the inside towards
# `(-dy, dx)`.
Edges = Float[np.ndarray, "edges 5"]
Samples = Complex[np.ndarray, "samples 2"]  # points of the edges, with outward normals


class Tracing(NamedTuple):
    """A silhouette in legs from its centroid."""

    origin: Float[np.ndarray, "2"]  # where (0, 0) lies in the input
    leg: float  # in the input's units
    perimeter: float
    edges: Edges
    samples: Samples


@functools.lru_cache
def angle_step(piece_set: PieceSet) -> float:
    """The angle of which all the set's angles are multiples, or else half a turn."""
    angles = np.concatenate([angles_of(shape.outline) for shape in piece_set.shapes])
    for step in math.pi / np.arange(1, MOST_DIRECTIONS + 1):
        if np.abs((angles + step / 2) % step - step / 2).max() < STRAIGHT:
            return float(step)
    return math.pi


@compiled
def _fit_edge(ring: np.ndarray, first: int, last: int, out: np.ndarray) -> None:
    """The best line through the middle of a stretch; its ends may belong to rounded corners."""
    count = len(ring)
    trim = (last - first) // 6
    n = last - first + 1 - 2 * trim
    x = y = xx = xy = yy = 0.0
    for k in range(first + trim, last - trim + 1):
        px, py = ring[k % count, 0], ring[k % count, 1]
        x, y, xx, xy, yy = (
            x + px / n,
            y + py / n,
            xx + px * px / n,
            xy + px * py / n,
            yy + py * py / n,
        )
    angle = math.atan2(2 * (xy - x * y), (xx - x * x) - (yy - y * y)) / 2
    dx, dy = math.cos(angle), math.sin(angle)
    start = (ring[first % count, 0] - x) * dx + (ring[first % count, 1] - y) * dy
    end = (ring[last % count, 0] - x) * dx + (ring[last % count, 1] - y) * dy
    sign = 1.0 if end > start else -1.0
    out[0], out[1] = x + start * dx, y + start * dy
    out[2], out[3], out[4] = sign * dx, sign * dy, abs(end - start)


def _edges_of(ring: Float[np.ndarray, "n 2"], wobble: float) -> Edges:
    points = ring.astype(np.float32)
    corners = cv2.approxPolyDP(points, wobble, closed=True).reshape(-1, 2)
    breaks = np.flatnonzero((points.view(np.int64) == corners.view(np.int64).T).any(1))
    edges = np.empty((len(breaks), 5))
    for edge, first, last in zip(edges, breaks, [*breaks[1:], breaks[0] + len(ring)], strict=True):
        _fit_edge(ring, int(first), int(last), edge)
    return edges


def _squared_up(edges: Edges, wobble: float, step: float) -> Edges:
    """Turns edges onto common directions `step` apart, where their own error allows that."""
    angle, length = np.arctan2(edges[:, 3], edges[:, 2]), edges[:, 4]
    play, weight = ANGLE_PLAY * wobble / length, length**3
    settled = np.zeros(len(edges), bool)
    while not settled.all():
        off = (angle - angle[:, None] + step / 2) % step - step / 2
        agrees = (np.abs(off) <= play) & ~settled
        leader = np.argmax(np.where(settled, -1, agrees @ weight))
        family = agrees[leader]
        mean = off[leader, family] @ weight[family] / weight[family].sum()
        angle[family] += mean - off[leader, family]
        settled |= family
    direction = np.stack([np.cos(angle), np.sin(angle)], 1)
    start = edges[:, :2] + (edges[:, 2:4] - direction) * length[:, None] / 2
    return np.column_stack([start, direction, length])


def straight_edges(
    rings: Sequence[Float[np.ndarray, "n 2"]],
    wobble: float,
    step: float = math.pi / 4,
    shortest: float = SHORTEST_EDGE,
    most: int = MAX_EDGES,
) -> Edges:
    """The longest edges of some densely traced rings, longest first."""
    edges = np.concatenate([np.empty((0, 5)), *(_edges_of(ring, wobble) for ring in rings)])
    edges = edges[edges[:, 4] > shortest]
    return _squared_up(edges[np.argsort(-edges[:, 4])[:most]], wobble, step)


def _samples(edges: Edges) -> Samples:
    counts = np.ceil(edges[:, 4] / SAMPLE_STEP).astype(int)
    owners = np.repeat(edges, counts, 0)
    along = np.concatenate([(np.arange(n) + 0.5) / n for n in counts] or [[]]) * owners[:, 4]
    directions = as_complex(owners[:, 2:4])
    return np.stack([as_complex(owners[:, :2]) + along * directions, -1j * directions], 1)


def trace(silhouette: Silhouette, leg: float, grain: float, piece_set: PieceSet) -> Tracing:
    """The silhouette's edges, where `grain` is the size of a pixel in the input's units."""
    origin = shapely.get_coordinates(silhouette.centroid)[0]
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(silhouette)))
    rings = shapely.segmentize(rings, max(TRACE_STEP * leg, 2 * grain))
    sides = sum(len(outline) for _, outline in piece_set.members)
    edges = straight_edges(
        [(shapely.get_coordinates(ring)[:-1] - origin) / leg for ring in rings],
        wobble=max(WOBBLE, PIXEL_WOBBLE * grain / leg) if grain else EXACT_WOBBLE,
        step=angle_step(piece_set),
        shortest=SHORTEST_EDGE if grain else SHORTEST_EXACT_EDGE,
        most=max(MAX_EDGES, 2 * sides),
    )
    return Tracing(origin, leg, silhouette.length / leg, edges, _samples(edges))
