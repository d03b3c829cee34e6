"""Fits all seven poses and one scale to the outline by least squares."""

import math

import numpy as np
from jaxtyping import Float

from tangram_jax.geometry.convex import clearance, compiled, outlines_of, outward
from tangram_jax.geometry.pieces import CORNER_COUNT, Poses

ROUNDS = 10
CAPTURE = 0.2  # legs: a side farther from the outline than this is not part of it
OUTLIER = 0.04  # legs: the scale of the Cauchy loss
OVERLAP_WEIGHT = 12.0
ALIGNMENT_WEIGHT = 100.0
ALIGNED = 0.002  # radians off a multiple of 45°: such pieces turn together
AREA_WEIGHT = 25.0  # or the pieces would shrink and leave gaps that the outline cannot show
DAMPING = 0.3
SETTLED = 1e-7


@compiled
def _push(row: np.ndarray, poses: Poses, k: int, x: float, y: float, nx: float, ny: float) -> None:
    """Adds how the point (x, y) of piece k moves along a normal with each parameter."""
    dx, dy = x - poses[k, 1], y - poses[k, 2]
    row[3 * k] += nx
    row[3 * k + 1] += ny
    row[3 * k + 2] += dx * ny - dy * nx
    row[-2] += dx * nx + dy * ny


@compiled
def _outline_rows(
    poses: Poses, outlines: np.ndarray, samples: np.ndarray, rows: np.ndarray
) -> None:
    """Draws the nearest side that faces the same way to each sample of the outline."""
    for s in range(len(samples)):
        x, y = samples[s, 0], samples[s, 1]
        nearest, piece, gap, best_x, best_y = CAPTURE, -1, 0.0, 0.0, 0.0
        for k in range(len(poses)):
            for side in range(CORNER_COUNT[int(poses[k, 0])]):
                nx, ny, length = outward(outlines[k], side)
                dx, dy = x - outlines[k, side, 0], y - outlines[k, side, 1]
                across, along = dx * nx + dy * ny, dy * nx - dx * ny
                distance = abs(across) + 2 * max(-along, along - length, 0.0)
                if distance < nearest and nx * samples[s, 2] + ny * samples[s, 3] > 0.95:
                    nearest, piece, gap, best_x, best_y = distance, k, across, nx, ny
        if piece >= 0:
            weight = 1 / math.sqrt(1 + (nearest / OUTLIER) ** 2)
            _push(rows[s], poses, piece, x, y, weight * best_x, weight * best_y)
            rows[s, -1] = weight * gap


@compiled
def _pair_rows(poses: Poses, outlines: np.ndarray, a: int, b: int, rows: np.ndarray) -> None:
    """Pushes two pieces apart across the side that separates them best."""
    sides_a, sides_b = CORNER_COUNT[int(poses[a, 0])], CORNER_COUNT[int(poses[b, 0])]
    apart, side = clearance(outlines[a], sides_a, outlines[b], sides_b)
    other_apart, other_side = clearance(outlines[b], sides_b, outlines[a], sides_a)
    if other_apart > apart:
        a, b, side, sides_b = b, a, other_side, sides_a
    nx, ny, _ = outward(outlines[a], side)
    for k in range(sides_b):
        x, y = outlines[b, k, 0], outlines[b, k, 1]
        depth = nx * (outlines[a, side, 0] - x) + ny * (outlines[a, side, 1] - y)
        if depth > -1e-4:
            _push(rows[k], poses, b, x, y, OVERLAP_WEIGHT * nx, OVERLAP_WEIGHT * ny)
            _push(rows[k], poses, a, x, y, -OVERLAP_WEIGHT * nx, -OVERLAP_WEIGHT * ny)
            rows[k, -1] = OVERLAP_WEIGHT * max(depth, 0.0)


@compiled
def _linearised(poses: Poses, size: float, samples: np.ndarray) -> np.ndarray:
    """The Jacobian, with the wanted change in the last column and the scale just before it."""
    count = len(poses)
    outlines = outlines_of(poses, size)
    rows = np.zeros((len(samples) + 2 * count * (count - 1), 3 * count + 2))
    _outline_rows(poses, outlines, samples, rows)
    first = len(samples)
    for a in range(count):
        for b in range(a):
            _pair_rows(poses, outlines, a, b, rows[first : first + 4])
            first += 4
    return rows


def polish(poses: Poses, size: float, samples: Float[np.ndarray, "n 4"]) -> tuple[Poses, float]:
    """The poses and the size of the pieces that fit `samples` best without overlapping."""
    poses = poses.copy()
    off = (poses[:, 3] - poses[:, 3, None] + np.pi / 8) % (np.pi / 4) - np.pi / 8
    aligned = (np.abs(off) < ALIGNED).astype(float)
    prior = DAMPING * np.eye(3 * len(poses) + 1)
    prior[2:-1:3, 2:-1:3] += ALIGNMENT_WEIGHT**2 * (np.diag(aligned.sum(1)) - aligned)
    for _ in range(ROUNDS):
        rows = _linearised(poses, size, samples)
        normal = rows.T @ rows
        normal[-2, -2:] += AREA_WEIGHT**2 * np.array([1, -math.log(size)])
        step = np.linalg.solve(normal[:-1, :-1] + prior, normal[:-1, -1])
        poses[:, 1:] += step[:-1].reshape(-1, 3)
        size *= math.exp(step[-1])
        if np.abs(step).max() < SETTLED:
            break
    return poses, size
