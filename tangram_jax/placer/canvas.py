"""What the network sees, and what its choices mean.

It sees the straight edges of the region that is still uncovered. A choice lays one side of a
piece along an edge, from the edge's start or up to its end, with a small correction.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Float, UInt8

from puzzle_io.native import compiled
from tangram_jax.geometry.convex import outlines_of, outward, pin
from tangram_jax.geometry.pieces import CORNERS, DISTINCT_CORNERS, TOTAL_AREA, Poses
from tangram_jax.geometry.raster import paint
from tangram_jax.solver.outline import Edges, straight_edges

CELLS_PER_LEG = 40
NO_PIECE = len(DISTINCT_CORNERS)  # the choice after those that name a side of a piece
CORRECTION_UNITS = np.array([0.1, 0.05, 0.05])  # legs along and across the edge, and radians
_SLIVER = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
_EDGE_TOLERANCE = 0.04  # legs that an outline may stray from a straight edge
_MAX_CORRECTION = 3.5  # in CORRECTION_UNITS; a piece that is farther off is not at that edge
_SHORTEST_RING = 12  # cells


class Canvas(NamedTuple):
    """The uncovered region. Poses and edges are in legs from its top-left corner."""

    mask: UInt8[np.ndarray, "rows columns"]
    leg: float  # in cells


def canvas_of(mask: UInt8[np.ndarray, "rows columns"]) -> Canvas:
    """The canvas of a whole figure, whose area gives the scale."""
    return Canvas(mask, math.sqrt(cv2.countNonZero(mask) / TOTAL_AREA))


def edges_of(canvas: Canvas, capacity: int) -> Float[np.ndarray, "capacity 5"]:
    """The longest edges, padded with zeros."""
    contours, _ = cv2.findContours(canvas.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    rings = [(c[::-1, 0] + 0.5) / canvas.leg for c in contours if len(c) >= _SHORTEST_RING]
    edges = np.zeros((capacity, 5))
    found = straight_edges(rings, _EDGE_TOLERANCE)[:capacity]
    edges[: len(found)] = found
    return edges


def without(canvas: Canvas, pose: Float[np.ndarray, "4"]) -> Canvas:
    """The canvas less one piece, and less the slivers that a slight misfit leaves."""
    mask = canvas.mask.copy()
    paint(mask, [outlines_of(CORNERS, pose[None], 1.0)[0] * canvas.leg], 0)
    return Canvas(cv2.morphologyEx(mask, cv2.MORPH_OPEN, _SLIVER), canvas.leg)


@compiled
def pose_of(edge: np.ndarray, end: int, choice: int, correction: np.ndarray) -> np.ndarray:
    """The pose that a choice at one end of an edge stands for."""
    form, side = DISTINCT_CORNERS[choice, 0], DISTINCT_CORNERS[choice, 1]
    along = end * (edge[4] - outward(CORNERS[form], side)[2]) + correction[0] * CORRECTION_UNITS[0]
    across, pose = correction[1] * CORRECTION_UNITS[1], np.zeros(4)
    x, y = (
        edge[0] + along * edge[2] - across * edge[3],
        edge[1] + along * edge[3] + across * edge[2],
    )
    pin(CORNERS, form, side, x, y, math.atan2(edge[3], edge[2]), pose)
    pose[3] += correction[2] * CORRECTION_UNITS[2]
    return pose


@compiled
def true_choices(edges: Edges, poses: Poses) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each end of each edge: the choice that gives a true pose, its correction and piece."""
    choices, owners = np.full((len(edges), 2), NO_PIECE), np.full((len(edges), 2), -1)
    corrections, none = np.zeros((len(edges), 2, 3)), np.zeros(3)
    for slot in range(2 * len(edges)):
        k, end, best = slot // 2, slot % 2, _MAX_CORRECTION
        for choice in range(NO_PIECE if edges[k, 4] > 0 else 0):
            guess = pose_of(edges[k], end, choice, none)
            period = 2 * math.pi / (1, 1, 1, 4, 2, 2)[int(guess[0])]
            for piece in range(len(poses)):
                dx, dy = poses[piece, 1] - guess[1], poses[piece, 2] - guess[2]
                along = (dx * edges[k, 2] + dy * edges[k, 3]) / CORRECTION_UNITS[0]
                across = (dy * edges[k, 2] - dx * edges[k, 3]) / CORRECTION_UNITS[1]
                turn = (
                    (poses[piece, 3] - guess[3] + period / 2) % period - period / 2
                ) / CORRECTION_UNITS[2]
                error = max(abs(along), abs(across), abs(turn))
                if poses[piece, 0] == guess[0] and error < best:
                    best, choices[k, end], owners[k, end] = error, choice, piece
                    corrections[k, end, 0], corrections[k, end, 1] = along, across
                    corrections[k, end, 2] = turn
    return choices, corrections, owners
