"""Describes a silhouette by its straight edges, in legs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from jaxtyping import Float, UInt8

from tangram_jax.geometry.convex import compiled
from tangram_jax.geometry.raster import paint
from tangram_jax.geometry.silhouette import Silhouette

CELLS_PER_LEG = 64
MARGIN = 0.25  # legs of empty cells around the figure
SHORTEST_EDGE = 0.11
MAX_EDGES = 96  # seven pieces have 23 sides, which others may cut into a few more
SAMPLE_STEP = 0.08
WOBBLE = 0.018  # legs that a straight edge may stray from its line, beyond the pixel grid

# An edge is `(x, y, dx, dy, length)`: its start and unit direction, with the inside towards
# `(-dy, dx)`.
Edges = Float[np.ndarray, "edges 5"]


class Outline(NamedTuple):
    origin: Float[np.ndarray, "2"]  # where (0, 0) lies in the input
    leg: float  # in the input's units
    perimeter: float
    edges: Edges
    samples: Float[np.ndarray, "samples 4"]  # points of the edges, with outward normals
    mask: UInt8[np.ndarray, "rows columns"]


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
    return edges[edges[:, 4] > SHORTEST_EDGE]


def _squared_up(edges: Edges, wobble: float) -> Edges:
    """Turns edges onto a common family of 45° steps, where their own error allows that."""
    angle, length = np.arctan2(edges[:, 3], edges[:, 2]), edges[:, 4]
    play, weight = 1.5 * wobble / length, length**3
    settled = np.zeros(len(edges), bool)
    while not settled.all():
        off = (angle - angle[:, None] + np.pi / 8) % (np.pi / 4) - np.pi / 8
        agrees = (np.abs(off) <= play) & ~settled
        leader = np.argmax(np.where(settled, -1, agrees @ weight))
        family = agrees[leader]
        mean = off[leader, family] @ weight[family] / weight[family].sum()
        angle[family] += mean - off[leader, family]
        settled |= family
    direction = np.stack([np.cos(angle), np.sin(angle)], 1)
    start = edges[:, :2] + (edges[:, 2:4] - direction) * length[:, None] / 2
    return np.column_stack([start, direction, length])


def straight_edges(rings: Sequence[Float[np.ndarray, "n 2"]], wobble: float) -> Edges:
    """The longest edges of some densely traced rings, longest first."""
    edges = np.concatenate([np.empty((0, 5)), *(_edges_of(ring, wobble) for ring in rings)])
    return _squared_up(edges[np.argsort(-edges[:, 4])[:MAX_EDGES]], wobble)


def _samples(edges: Edges) -> Float[np.ndarray, "samples 4"]:
    counts = np.ceil(edges[:, 4] / SAMPLE_STEP).astype(int)
    x, y, dx, dy, length = np.repeat(edges, counts, 0).T
    along = np.concatenate([(np.arange(n) + 0.5) / n for n in counts] or [[]]) * length
    return np.stack([x + along * dx, y + along * dy, dy, -dx], 1)


def outline_of(silhouette: Silhouette, leg: float, grain: float) -> Outline:
    """The outline, where `grain` is the size of a pixel in the input's units."""
    low, high = np.reshape(silhouette.bounds, (2, 2))
    origin = low - MARGIN * leg
    parts = shapely.get_parts(
        shapely.orient_polygons(silhouette.segmentize(max(leg / 16, 2 * grain)))
    )
    rings = [
        (shapely.get_coordinates(ring)[:-1] - origin) / leg for ring in shapely.get_rings(parts)
    ]
    wobble = max(WOBBLE * (grain > 0), 1.1 * grain / leg, 1e-4)
    edges = straight_edges(rings, wobble)
    columns, rows = np.ceil(((high - low) / leg + 2 * MARGIN) * CELLS_PER_LEG).astype(int)
    mask = np.zeros((rows, columns), np.uint8)
    paint(mask, [ring * CELLS_PER_LEG for ring in rings], 1)
    return Outline(origin, leg, silhouette.length / leg, edges, _samples(edges), mask)
