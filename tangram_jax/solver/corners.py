"""The corners of the uncovered region, and the pieces that fit them."""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int, UInt8

from tangram_jax.geometry.convex import clearance, compiled, outward, overlaps, pin, place
from tangram_jax.geometry.pieces import CORNER_COUNT, CORNERS, DISTINCT_CORNERS, KIND_OF_FORM, SET
from tangram_jax.solver.outline import Edges

PIECES = len(SET)
SHARPEST, BLUNTEST = math.radians(36), math.radians(150)
ANGLE_SLACK = math.radians(9)
ROUNDING = 0.07  # legs that blur or the frame may take off a right angle
INSIDE_STEP = 0.06


def _corner_table() -> tuple[np.ndarray, np.ndarray]:
    """Each corner's angle, and its step when both its sides move in by one."""
    angles, inward = np.zeros(CORNERS.shape[:2]), np.zeros(CORNERS.shape)
    for form, count in enumerate(CORNER_COUNT):
        ring = CORNERS[form, :count] @ [1, 1j]
        ahead, behind = np.roll(ring, -1) - ring, np.roll(ring, 1) - ring
        angle = np.angle(behind / ahead)
        step = (ahead / abs(ahead) + behind / abs(behind)) / np.sin(angle)
        around = np.arange(5) % count
        angles[form], inward[form] = angle[around], np.stack([step.real, step.imag], 1)[around]
    return angles, inward


CORNER_ANGLES, INWARD = _corner_table()


class Field(NamedTuple):
    """The region to fill, and how strictly."""

    edges: Edges
    mask: UInt8[np.ndarray, "rows columns"]
    cells_per_leg: float
    inset: float  # a piece must lie on the mask once its sides are moved in by this
    tolerance: float
    skips: int  # corners that may be put down to noise


class Table(NamedTuple):
    """What lies on the table at one node, with room to work."""

    poses: Float[np.ndarray, "pieces 4"]
    outlines: Float[np.ndarray, "pieces+1 5 2"]  # the last is scratch
    edges: Edges  # the silhouette's, then the pieces' reversed
    skipped: Float[np.ndarray, "skips 2"]
    left: Int[np.ndarray, "kinds"]
    trial: Float[np.ndarray, "options 4"]


@compiled
def _on_mask(field: Field, x: float, y: float) -> bool:
    row, column = int(y * field.cells_per_leg), int(x * field.cells_per_leg)
    rows, columns = field.mask.shape
    return 0 <= row < rows and 0 <= column < columns and field.mask[row, column] > 0


@compiled
def _fits(field: Field, table: Table, placed: int, pose: np.ndarray) -> bool:
    form, outline = int(pose[0]), table.outlines[PIECES]
    sides = CORNER_COUNT[form]
    place(pose, 1.0, outline)
    for k in range(placed):
        other_sides = CORNER_COUNT[int(table.poses[k, 0])]
        if overlaps(table.outlines[k], other_sides, outline, sides, 1.3 * field.tolerance):
            return False
    cos, sin = field.inset * math.cos(pose[3]), field.inset * math.sin(pose[3])
    for k in range(sides + 1):
        outline[k, 0] += cos * INWARD[form, k, 0] - sin * INWARD[form, k, 1]
        outline[k, 1] += sin * INWARD[form, k, 0] + cos * INWARD[form, k, 1]
        if not _on_mask(field, outline[k, 0], outline[k, 1]):
            return False
    for k in range(sides):
        nx, ny, length = outward(outline, k)
        for step in range(1, int(length / INSIDE_STEP) + 1):
            along = step * INSIDE_STEP
            if not _on_mask(field, outline[k, 0] - ny * along, outline[k, 1] + nx * along):
                return False
    return True


@compiled
def is_open(field: Field, table: Table, placed: int, x: float, y: float, room: float) -> bool:
    """Whether a spot is on the silhouette, with `room` to every piece."""
    if not _on_mask(field, x, y):
        return False
    spot = table.outlines[PIECES]
    spot[0, 0], spot[0, 1] = x, y
    for k in range(placed):
        if clearance(table.outlines[k], CORNER_COUNT[int(table.poses[k, 0])], spot, 1)[0] < room:
            return False
    return True


@compiled
def corner_between(arriving: np.ndarray, leaving: np.ndarray, tolerance: float) -> tuple:
    """Where two edges form a convex corner, its angle, and how far they stop short of it."""
    none = (0.0, 0.0, 0.0, np.inf)
    sine = arriving[2] * leaving[3] - arriving[3] * leaving[2]
    if sine < math.sin(BLUNTEST):
        return none
    dx, dy = leaving[0] - arriving[0], leaving[1] - arriving[1]
    run_in = (dx * leaving[3] - dy * leaving[2]) / sine
    start_out = (dx * arriving[3] - dy * arriving[2]) / sine
    short = max(run_in - arriving[4], -start_out, 0.0)
    if short > 0.6 or run_in < 0.1 + tolerance or leaving[4] - start_out < 0.1 + tolerance:
        return none
    angle = math.atan2(sine, -(arriving[2] * leaving[2] + arriving[3] * leaving[3]))
    allowed = (ROUNDING + tolerance) / math.tan(min(angle, math.pi / 2) / 2)
    if angle < SHARPEST or short > allowed:
        return none
    return (
        arriving[0] + run_in * arriving[2],
        arriving[1] + run_in * arriving[3],
        angle,
        short / allowed,
    )


@compiled
def fill_corner(
    field: Field, table: Table, placed: int, corner: tuple, heading: float, flush: int, most: int
) -> int:
    """Lists the pieces that fit a corner, and stops at `most`.

    `flush` says which side they follow: 1 the leaving one, at `heading`, 2 the other, 3 either.
    """
    x, y, angle, _ = corner
    count = 0
    for k in range(len(DISTINCT_CORNERS)):
        form, which = DISTINCT_CORNERS[k, 0], DISTINCT_CORNERS[k, 1]
        spare = angle - CORNER_ANGLES[form, which]
        if table.left[KIND_OF_FORM[form]] == 0 or spare < -ANGLE_SLACK:
            continue
        for side in (1, 2):
            if (
                flush & side
                and count < most
                and not (flush == 3 and side == 2 and abs(spare) < 0.01)
            ):
                pin(form, which, x, y, heading + spare * (side - 1), table.trial[count])
                count += _fits(field, table, placed, table.trial[count])
    return count
