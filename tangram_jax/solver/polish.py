"""Fits every pose and one scale to the outline by least squares, and perhaps a stretch too."""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Complex, Float

from puzzle_io.native import compiled, subroutine
from tangram_jax.geometry.convex import clearance, outlines_of, outward, place
from tangram_jax.geometry.pieces import Forms, Poses
from tangram_jax.solver.outline import Samples

ROUNDS = 10
CAPTURE = 0.2  # legs: a side farther from the outline than this is not part of it
FACING = 0.95  # the cosine between a side and the outline that it is part of
OUTLIER = 0.04  # legs: the scale of the Cauchy loss
IN_CONTACT = 1e-4  # legs
OVERLAP_WEIGHT = 12.0
CORNER_WEIGHT = 2.0
ALIGNMENT_WEIGHT = 100.0
ALIGNED = 0.002  # radians off a multiple of the set's angle: such pieces turn together
AREA_WEIGHT = 25.0  # or the pieces would shrink and leave gaps that the outline cannot show
DAMPING = 0.3
STRETCH_SETTLED = 1e-3  # a step of the stretch, which is about half its amount
MOST_STRETCH = 0.25  # 5 to 3: beyond it, the pieces say nothing about the figure

# The unknowns are x, y and the angle of each piece, and then these. The last is the wanted change.
SIZE, STRETCH, SHEAR, WANTED = -4, -3, -2, -1


class Layout(NamedTuple):
    """Pieces on an outline, in the outline's legs."""

    poses: Poses
    size: float  # of the pieces


@subroutine
def _push(row: np.ndarray, poses: Poses, k: int, x: float, y: float, nx: float, ny: float) -> None:
    """Adds how the point (x, y) of piece k moves along a normal with each unknown."""
    dx, dy = x - poses[k, 1], y - poses[k, 2]
    row[3 * k] += nx
    row[3 * k + 1] += ny
    row[3 * k + 2] += dx * ny - dy * nx
    row[SIZE] += dx * nx + dy * ny


@subroutine
def _add(normal: np.ndarray, row: np.ndarray, wanted: float, weight: float) -> None:
    """Adds a row to the normal equations, and clears it."""
    row[WANTED] = wanted
    for a in range(len(row)):
        for b in range(len(row) if row[a] else 0):
            normal[a, b] += weight * row[a] * row[b]
    for a in range(len(row)):
        row[a] = 0.0


@subroutine
def _pull(
    normal: np.ndarray, row: np.ndarray, poses: Poses, k: int, target: tuple, weight: float
) -> None:
    """Draws piece k along a normal (nx, ny), across a gap, to the outline's point (x, y)."""
    x, y, nx, ny, gap = target
    _push(row, poses, k, x, y, nx, ny)
    row[STRETCH], row[SHEAR] = y * ny - x * nx, -y * nx - x * ny
    _add(normal, row, gap, weight)


@compiled
def _pull_sides(
    normal: np.ndarray, sides: np.ndarray, poses: Poses, outlines: np.ndarray, samples: Samples
) -> None:
    """Draws the nearest side that faces the same way to each sample of the outline."""
    row, nearest = np.zeros(len(normal)), np.zeros((len(samples), 5))
    for s in range(len(samples)):
        nearest[s, 0] = CAPTURE
    for k in range(len(poses)):
        for side in range(sides[int(poses[k, 0])]):
            nx, ny, length = outward(outlines[k], side)
            for s in range(len(samples)):
                point, facing, best = samples[s, 0], samples[s, 1], nearest[s]
                dx, dy = point.real - outlines[k, side, 0], point.imag - outlines[k, side, 1]
                across, along = dx * nx + dy * ny, dy * nx - dx * ny
                distance = abs(across) + 2 * max(-along, along - length, 0.0)
                if distance < best[0] and nx * facing.real + ny * facing.imag > FACING:
                    best[0], best[1], best[2], best[3], best[4] = distance, k, nx, ny, across
    for s in range(len(samples)):
        point, best = samples[s, 0], nearest[s]
        if best[0] < CAPTURE:
            target = point.real, point.imag, best[2], best[3], best[4]
            _pull(normal, row, poses, int(best[1]), target, 1 / (1 + (best[0] / OUTLIER) ** 2))


@compiled
def _pull_tips(normal: np.ndarray, poses: Poses, outlines: np.ndarray, corners: np.ndarray) -> None:
    """Draws the nearest corner of a piece to each convex corner of the outline."""
    row = np.zeros(len(normal))
    for corner in corners:
        gap, piece = complex(CAPTURE), -1
        for k in range(len(poses)):
            for tip in range(outlines.shape[1]):
                offset = corner - complex(outlines[k, tip, 0], outlines[k, tip, 1])
                if abs(offset) < abs(gap):
                    gap, piece = offset, k
        if piece >= 0:
            x, y = corner.real, corner.imag
            _pull(normal, row, poses, piece, (x, y, 1.0, 0.0, gap.real), CORNER_WEIGHT)
            _pull(normal, row, poses, piece, (x, y, 0.0, 1.0, gap.imag), CORNER_WEIGHT)


@compiled
def _push_apart(normal: np.ndarray, forms: Forms, poses: Poses, size: float) -> None:
    """Parts each two pieces' convex parts, across the side that separates them best."""
    each = forms.parts.shape[1]
    row, parts = np.zeros(len(normal)), np.zeros((len(poses) * each, forms.parts.shape[2], 2))
    sides = np.zeros(len(parts), np.int64)
    for k in range(len(parts)):
        form = int(poses[k // each, 0])
        sides[k] = forms.part_sides[form, k % each]
        place(forms.parts[form, k % each], poses[k // each], size, parts[k])
    for first in range(len(parts)):
        for second in range(first - first % each if sides[first] else 0):
            if not sides[second]:
                continue
            a, b = first, second
            apart, side = clearance(parts[a], sides[a], parts[b], sides[b])
            other_apart, other_side = clearance(parts[b], sides[b], parts[a], sides[a])
            if other_apart > apart:
                a, b, side = b, a, other_side
            nx, ny, _ = outward(parts[a], side)
            for k in range(sides[b]):
                x, y = parts[b, k, 0], parts[b, k, 1]
                depth = nx * (parts[a, side, 0] - x) + ny * (parts[a, side, 1] - y)
                if depth > -IN_CONTACT:
                    _push(row, poses, b // each, x, y, nx, ny)
                    _push(row, poses, a // each, x, y, -nx, -ny)
                    _add(normal, row, max(depth, 0.0), OVERLAP_WEIGHT**2)


def _prior(poses: Poses, angle_step: float) -> Float[np.ndarray, "unknowns unknowns"]:
    off = (poses[:, 3] - poses[:, 3, None] + angle_step / 2) % angle_step - angle_step / 2
    aligned = (np.abs(off) < ALIGNED).astype(float)
    prior = DAMPING * np.eye(3 * len(poses) - SIZE)
    prior[2:SIZE:3, 2:SIZE:3] += ALIGNMENT_WEIGHT**2 * (np.diag(aligned.sum(1)) - aligned)
    return prior


def _equations(layout: Layout, forms: Forms, samples: Samples, prior: np.ndarray) -> np.ndarray:
    normal, outlines = prior.copy(), outlines_of(forms.corners, *layout)
    _pull_sides(normal, forms.sides, layout.poses, outlines, samples)
    _push_apart(normal, forms, *layout)
    normal[SIZE, SIZE] += AREA_WEIGHT**2
    normal[SIZE, WANTED] -= AREA_WEIGHT**2 * math.log(layout.size)
    return normal


def _moved(layout: Layout, step: np.ndarray) -> Layout:
    poses = layout.poses.copy()
    poses[:, 1:] += step[: 3 * len(poses)].reshape(-1, 3)
    return Layout(poses, layout.size * math.exp(step[3 * len(poses)]))


def polish(
    layout: Layout, forms: Forms, samples: Samples, angle_step: float, settled: float
) -> Layout:
    """The layout that fits `samples` best without overlapping. Steps below `settled` end it."""
    prior = _prior(layout.poses, angle_step)
    for _ in range(ROUNDS):
        normal = _equations(layout, forms, samples, prior)
        step = np.linalg.solve(normal[:STRETCH, :STRETCH], normal[:STRETCH, WANTED])
        layout = _moved(layout, step)
        if np.abs(step).max() < settled:
            break
    return layout


def stretched(points: Complex[np.ndarray, "..."], stretch: complex) -> Complex[np.ndarray, "..."]:
    """Points drawn out along half the angle of `stretch`, and pressed across it to keep areas."""
    return (points + stretch * points.conj()) / math.sqrt(1 - abs(stretch) ** 2)


def best_stretch(
    layout: Layout, forms: Forms, samples: Samples, corners: np.ndarray, angle_step: float
) -> complex:
    """The stretch of the outline that lets these pieces fit it best, right into its corners."""
    prior, stretch = _prior(layout.poses, angle_step), 0j
    for _ in range(ROUNDS):
        normals = stretched(samples[:, 1], -stretch)
        moved = np.stack([stretched(samples[:, 0], stretch), normals / abs(normals)], 1)
        normal = _equations(layout, forms, moved, prior)
        outlines = outlines_of(forms.corners, *layout)
        _pull_tips(normal, layout.poses, outlines, stretched(corners, stretch))
        step = np.linalg.solve(normal[:WANTED, :WANTED], normal[:WANTED, WANTED])
        layout, stretch = _moved(layout, step), stretch + complex(*step[-2:])
        if np.abs(step[-2:]).max() < STRETCH_SETTLED or abs(stretch) > MOST_STRETCH:
            break
    return stretch
