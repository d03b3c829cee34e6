"""Lays pieces against each other at random, in compiled code."""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from puzzle_io.native import compiled
from tangram_jax.geometry.convex import outward, overlaps, pin, place
from tangram_jax.geometry.pieces import (
    Forms,
    Poses,
)

TOUCH = 1e-9  # legs: rounding error
EIGHTH = math.pi / 4
STRAIGHT_ON = 0.5  # legs of contact that it is worth to carry a side straight on
LEAST_TURN = 0.3  # eighths of a turn, between pieces that touch at a point
LEAST_GAP = 0.15  # legs between pieces that lie apart: a narrower gap looks like a seam
LEAST_CONTACT = 0.2  # legs, of a piece that has slid along another
SCORE_NOISE = 0.5  # so that the snuggest proposal doesn't always win
DRAWS = 9  # random numbers for one proposal


class Habit(NamedTuple):
    """How a figure is put together. The last four are chances, for each piece."""

    proposals: int  # the best of these is taken
    pull: float  # towards the middle
    ghosts: int = 0  # extra pieces that are laid first and taken out last, to leave holes
    slide: float = 0.0  # along a side, off its corners
    tip: float = 0.0  # touching at one point
    turn: float = 0.0  # of a touch at a point: at any angle
    apart: float = 0.0  # of a touch at a point: with a gap instead


class Table(NamedTuple):
    """The pieces that have been laid so far, and the one being tried."""

    poses: Poses
    outlines: Float[np.ndarray, "pieces corners 2"]
    parts: Float[np.ndarray, "pieces parts corners 2"]


@compiled
def _lay(forms: Forms, table: Table, k: int) -> None:
    """Writes the outline and the convex parts of pose k."""
    form = int(table.poses[k, 0])
    place(forms.corners[form], table.poses[k], 1.0, table.outlines[k])
    for part in range(forms.parts.shape[1]):
        place(forms.parts[form, part], table.poses[k], 1.0, table.parts[k, part])


@compiled
def _propose(
    forms: Forms, form: int, table: Table, placed: int, habit: Habit, u: np.ndarray
) -> None:
    """Writes pose `placed`: against a random side of a random piece, given uniform draws."""
    poses, outlines, host = table.poses, table.outlines, int(u[0] * placed)
    side, corner = int(u[1] * forms.sides[int(poses[host, 0])]), int(u[2] * forms.sides[form])
    nx, ny, host_length = outward(outlines[host], side)
    heading = math.atan2(-nx, ny)
    x, y = outlines[host, side + 1, 0], outlines[host, side + 1, 1]
    pin(forms.corners, form, corner, x, y, heading, poses[placed])
    place(forms.corners[form], poses[placed], 1.0, outlines[placed])
    length = outward(outlines[placed], corner)[2]
    along, gap = (0.0, host_length - length, host_length - length, 0.0)[int(u[3] * 4)], 0.0
    if u[4] < habit.tip:
        along = host_length * (u[3] if u[5] < habit.turn else int(3 * u[3]) / 2)
        heading += EIGHTH * (LEAST_TURN + 3 * u[6] if u[5] < habit.turn else 1 + int(3 * u[6]))
        gap = LEAST_GAP + u[7] if u[7] < habit.apart else 0.0
    elif u[5] < habit.slide:
        along = LEAST_CONTACT - length + u[3] * (host_length + length - 2 * LEAST_CONTACT)
    pin(
        forms.corners,
        form,
        corner,
        x + along * ny + gap * nx,
        y - along * nx + gap * ny,
        heading,
        poses[placed],
    )
    _lay(forms, table, placed)


@compiled
def _shared_length(first: np.ndarray, first_sides: int, second: np.ndarray, sides: int) -> float:
    shared = 0.0
    for a in range(first_sides):
        nx, ny, length = outward(first, a)
        for b in range(sides):
            ux, uy = second[b, 0] - first[a, 0], second[b, 1] - first[a, 1]
            vx, vy = second[b + 1, 0] - first[a, 0], second[b + 1, 1] - first[a, 1]
            if abs(ux * nx + uy * ny) + abs(vx * nx + vy * ny) < TOUCH:
                start, end = uy * nx - ux * ny, vy * nx - vx * ny
                shared += max(0.0, min(length, start) - max(0.0, end))
                if start < end and min(abs(start - length), abs(end)) < TOUCH:
                    shared += STRAIGHT_ON
    return shared


@compiled
def _snugness(forms: Forms, table: Table, placed: int) -> float:
    """How well the newest piece lies against the others; minus infinity where it cannot lie."""
    form, shared = int(table.poses[placed, 0]), 0.0
    for k in range(placed):
        other = int(table.poses[k, 0])
        for own_part, own_sides in enumerate(forms.part_sides[form]):
            newest = table.parts[placed, own_part]
            for part, sides in enumerate(forms.part_sides[other]):
                if (
                    own_sides
                    and sides
                    and overlaps(table.parts[k, part], sides, newest, own_sides, TOUCH)
                ):
                    return -np.inf
        shared += _shared_length(
            table.outlines[k], forms.sides[other], table.outlines[placed], forms.sides[form]
        )
    return shared / math.sqrt(forms.areas[form])


@compiled
def assemble(
    forms: Forms, order: np.ndarray, heading: float, habit: Habit, draws: np.ndarray, table: Table
) -> bool:
    """Lays the forms in `order` on the table, and says whether all of them found room."""
    poses = table.poses
    pin(forms.corners, order[0], 0, 0.0, 0.0, heading, poses[0])
    _lay(forms, table, 0)
    for placed in range(1, len(order)):
        best, choice = -np.inf, -1
        middle_x, middle_y = poses[:placed, 1].mean(), poses[:placed, 2].mean()
        for k in range(habit.proposals):
            draws[placed, k, 4], draws[placed, k, 5] = draws[placed, 0, 4], draws[placed, 0, 5]
            _propose(forms, order[placed], table, placed, habit, draws[placed, k])
            snugness = _snugness(forms, table, placed)
            spread = math.hypot(poses[placed, 1] - middle_x, poses[placed, 2] - middle_y)
            score = snugness - habit.pull * spread + SCORE_NOISE * draws[placed, k, 8]
            if score > best:
                best, choice = score, k
        if choice < 0:
            return False
        _propose(forms, order[placed], table, placed, habit, draws[placed, choice])
    return True
