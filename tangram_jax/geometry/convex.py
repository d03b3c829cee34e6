"""Compiled operations on placed pieces, shared by the solver and the generator.

An outline is a row of `Forms.corners` or `Forms.parts`, closed and padded, with a count of sides.
"""

import math

import numpy as np
from jaxtyping import Float

from puzzle_io.native import compiled
from tangram_jax.geometry.outlines import Outline


@compiled
def place(outline: Outline, pose: Float[np.ndarray, "4"], size: float, out: Outline) -> None:
    """Writes an outline in a pose, `size` times as large."""
    cos, sin = size * math.cos(pose[3]), size * math.sin(pose[3])
    for k in range(len(outline)):
        x, y = outline[k, 0], outline[k, 1]
        out[k, 0], out[k, 1] = pose[1] + cos * x - sin * y, pose[2] + sin * x + cos * y


@compiled
def outlines_of(
    corners: Float[np.ndarray, "forms corners 2"], poses: Float[np.ndarray, "n 4"], size: float
) -> Float[np.ndarray, "n corners 2"]:
    """The corners of each pose."""
    outlines = np.zeros((len(poses), corners.shape[1], 2))
    for k in range(len(poses)):
        place(corners[int(poses[k, 0])], poses[k], size, outlines[k])
    return outlines


@compiled
def pin(
    corners: Float[np.ndarray, "forms corners 2"],
    form: int,
    corner: int,
    x: float,
    y: float,
    heading: float,
    out: Float[np.ndarray, "4"],
) -> None:
    """Writes the pose with a corner at (x, y), and the side after that corner along `heading`."""
    cx, cy = corners[form, corner, 0], corners[form, corner, 1]
    angle = heading - math.atan2(
        corners[form, corner + 1, 1] - cy, corners[form, corner + 1, 0] - cx
    )
    cos, sin = math.cos(angle), math.sin(angle)
    out[0], out[1], out[2], out[3] = form, x - cos * cx + sin * cy, y - sin * cx - cos * cy, angle


@compiled
def outward(outline: Outline, side: int) -> tuple[float, float, float]:
    """The outward normal of a side, and its length."""
    dx, dy = outline[side + 1, 0] - outline[side, 0], outline[side + 1, 1] - outline[side, 1]
    length = math.sqrt(dx * dx + dy * dy)
    return dy / length, -dx / length, length


@compiled
def clearance(outline: Outline, sides: int, points: np.ndarray, count: int) -> tuple[float, int]:
    """How far all `points` stay beyond the side that separates them best, and that side."""
    best, best_side = -np.inf, 0
    for side in range(sides):
        nx, ny, _ = outward(outline, side)
        nearest = np.inf
        for k in range(count):
            beyond = nx * (points[k, 0] - outline[side, 0]) + ny * (points[k, 1] - outline[side, 1])
            nearest = min(nearest, beyond)
        if nearest > best:
            best, best_side = nearest, side
    return best, best_side


@compiled
def overlaps(first: Outline, first_sides: int, second: Outline, sides: int, slack: float) -> bool:
    """Whether two convex outlines reach more than `slack` into each other."""
    return (
        clearance(first, first_sides, second, sides)[0] < -slack
        and clearance(second, sides, first, first_sides)[0] < -slack
    )
