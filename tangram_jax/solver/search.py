"""Backtracking over corners.

A convex corner of the uncovered region can only be filled by corners of pieces, and one of
them lies flush with each of its sides. So a corner allows at most 14 placements, at any
rotation. The search takes the corner that allows fewest.
"""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int, UInt8

from tangram_jax.convex import clearance, compiled, outward, overlaps, pin, place
from tangram_jax.pieces import AREAS, CORNER_COUNT, CORNERS, DISTINCT_CORNERS, KIND_OF_FORM, SET
from tangram_jax.solver.outline import Edges

PIECES = len(SET)
MAX_SKIPS = 6
MAX_OPTIONS = 28
SHARPEST, BLUNTEST = math.radians(36), math.radians(150)
ANGLE_SLACK = math.radians(9)
PROBE = 0.17  # legs: the radius of a disc that fits into any real corner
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


class Stack(NamedTuple):
    """The state of a search, which can be resumed. A level places a piece or skips a corner."""

    options: Float[np.ndarray, "levels options 4"]
    counts: Int[np.ndarray, "levels"]
    taken: Int[np.ndarray, "levels"]  # the option in force; `counts` means that it was skipped
    corners: Float[np.ndarray, "levels 2"]
    depth: Int[np.ndarray, "1"]
    fullest: Float[np.ndarray, "pieces 4"]  # the attempt that covered most; form -1 is no piece


def new_stack() -> Stack:
    """A search that has not begun."""
    levels = PIECES + MAX_SKIPS + 1
    return Stack(
        options=np.zeros((levels, MAX_OPTIONS, 4)),
        counts=np.zeros(levels, np.int64),
        taken=np.zeros(levels, np.int64),
        corners=np.zeros((levels, 2)),
        depth=np.zeros(1, np.int64),
        fullest=np.full((PIECES, 4), -1.0),
    )


class _Table(NamedTuple):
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
def _fits(field: Field, table: _Table, placed: int, pose: np.ndarray) -> bool:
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
def _is_open(field: Field, table: _Table, placed: int, x: float, y: float, room: float) -> bool:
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
def _corner_between(arriving: np.ndarray, leaving: np.ndarray, tolerance: float) -> tuple:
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
def _fill_corner(
    field: Field, table: _Table, placed: int, corner: tuple, heading: float, flush: int, most: int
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


@compiled
def _open_level(
    field: Field, table: _Table, stack: Stack, placed: int, edges: int, skipped: int
) -> None:
    """Picks the next corner and lists its options. With no corner, the count is -1."""
    level, best = stack.depth[0], np.inf
    stack.counts[level], stack.taken[level] = -1, -1
    for a in range(edges):
        for b in range(edges):
            corner = _corner_between(table.edges[a], table.edges[b], field.tolerance)
            x, y, angle, doubt = corner
            if doubt > 1:
                continue
            heading = math.atan2(table.edges[b, 3], table.edges[b, 2])
            reach = PROBE / math.sin(angle / 2)
            dx, dy = reach * math.cos(heading + angle / 2), reach * math.sin(heading + angle / 2)
            is_live = _is_open(field, table, placed, x + dx, y + dy, 0.6 * PROBE)
            is_live = is_live and _is_open(field, table, placed, x + dx / 2, y + dy / 2, 0.0)
            for k in range(skipped):
                is_live &= (
                    math.hypot(x + dx - table.skipped[k, 0], y + dy - table.skipped[k, 1]) > 0.03
                )
            if not is_live:
                continue
            shorter = min(table.edges[a, 4], table.edges[b, 4])
            is_crisp = doubt < 0.6 and shorter > 0.3
            is_regular = abs((angle + math.pi / 8) % (math.pi / 4) - math.pi / 8) < 0.03
            penalty = doubt + (0 if is_crisp else 4) + (0 if is_regular else 2)
            if penalty >= best:
                continue
            flush = 3 if not is_regular else 1 if table.edges[b, 4] > shorter else 2
            most = int(min(best - penalty + 1, MAX_OPTIONS))
            count = _fill_corner(field, table, placed, corner, heading, flush, most)
            if count + penalty < best and (count > 0 or is_crisp):
                best, stack.counts[level] = count + penalty, count
                stack.corners[level, 0], stack.corners[level, 1] = x + dx, y + dy
                for k in range(4 * count):
                    stack.options[level, k // 4, k % 4] = table.trial[k // 4, k % 4]
                if count == 0:
                    return


@compiled
def _lay_out(field: Field, table: _Table, stack: Stack) -> tuple[int, int, int]:
    """Puts the stack's choices on the table, and counts pieces, edges and skipped corners."""
    placed, edges, skipped = 0, len(field.edges), 0
    table.left[:] = 0
    for kind in SET:
        table.left[kind] += 1
    for level in range(stack.depth[0]):
        if stack.taken[level] == stack.counts[level]:
            table.skipped[skipped, 0] = stack.corners[level, 0]
            table.skipped[skipped, 1] = stack.corners[level, 1]
            skipped += 1
            continue
        for k in range(4):
            table.poses[placed, k] = stack.options[level, stack.taken[level], k]
        form, outline = int(table.poses[placed, 0]), table.outlines[placed]
        place(table.poses[placed], 1.0, outline)
        table.left[KIND_OF_FORM[form]] -= 1
        placed += 1
        for side in range(CORNER_COUNT[form]):
            nx, ny, length = outward(outline, side)
            edge = table.edges[edges]
            edge[0], edge[1] = outline[side + 1, 0], outline[side + 1, 1]
            edge[2], edge[3], edge[4] = ny, -nx, length
            edges += 1
    return placed, edges, skipped


@compiled
def _area(poses: np.ndarray, count: int) -> float:
    area = 0.0
    for k in range(count):
        area += AREAS[int(poses[k, 0])] if poses[k, 0] >= 0 else 0.0
    return area


@compiled
def _backtrack(stack: Stack, skips: int) -> None:
    """Moves to the next option of the deepest level that has one. At the end, depth is -1."""
    level = stack.depth[0]
    while level >= 0:
        used = 0
        for above in range(level):
            used += stack.taken[above] == stack.counts[above]
        stack.taken[level] += 1
        if stack.taken[level] < stack.counts[level] + (used < skips):
            stack.depth[0] = level + 1
            return
        level -= 1
    stack.depth[0] = -1


@compiled
def _resume(field: Field, table: _Table, stack: Stack, nodes: int) -> tuple[bool, int]:
    for visited in range(nodes):
        if stack.depth[0] < 0:
            return False, visited
        placed, edges, skipped = _lay_out(field, table, stack)
        if _area(table.poses, placed) > _area(stack.fullest, PIECES):
            for k in range(4 * PIECES):
                stack.fullest[k // 4, k % 4] = table.poses[k // 4, k % 4] if k // 4 < placed else -1
        if placed == PIECES:
            stack.counts[stack.depth[0]], stack.taken[stack.depth[0]] = -1, -1
        else:
            _open_level(field, table, stack, placed, edges, skipped)
        _backtrack(stack, field.skips)
        if placed == PIECES:
            return True, visited + 1
    return False, nodes


def resume(field: Field, stack: Stack, nodes: int) -> tuple[np.ndarray | None, int]:
    """Searches on for at most `nodes`. Returns the next filling, if any, and the nodes used."""
    table = _Table(
        poses=np.zeros((PIECES, 4)),
        outlines=np.zeros((PIECES + 1, 5, 2)),
        edges=np.concatenate([field.edges, np.zeros((4 * PIECES, 5))]),
        skipped=np.zeros((MAX_SKIPS, 2)),
        left=np.zeros(len(set(SET)), np.int64),
        trial=np.zeros((MAX_OPTIONS, 4)),
    )
    found, visited = _resume(field, table, stack, nodes)
    return (table.poses if found else None), visited
