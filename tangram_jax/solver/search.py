"""Backtracking over corners.

A convex corner of the uncovered region can only be filled by corners of pieces, and one of
them lies flush with each of its sides. So a corner allows at most 14 placements, at any
rotation. The search takes the corner that allows fewest.
"""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from tangram_jax.geometry.convex import compiled, outward, place
from tangram_jax.geometry.pieces import AREAS, CORNER_COUNT, KIND_OF_FORM, SET
from tangram_jax.solver.corners import PIECES, Field, Table, corner_between, fill_corner, is_open

MAX_SKIPS = 6
MAX_OPTIONS = 28
PROBE = 0.17  # legs: the radius of a disc that fits into any real corner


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


@compiled
def _open_level(
    field: Field, table: Table, stack: Stack, placed: int, edges: int, skipped: int
) -> None:
    """Picks the next corner and lists its options. With no corner, the count is -1."""
    level, best = stack.depth[0], np.inf
    stack.counts[level], stack.taken[level] = -1, -1
    for a in range(edges):
        for b in range(edges):
            corner = corner_between(table.edges[a], table.edges[b], field.tolerance)
            x, y, angle, doubt = corner
            if doubt > 1:
                continue
            heading = math.atan2(table.edges[b, 3], table.edges[b, 2])
            reach = PROBE / math.sin(angle / 2)
            dx, dy = reach * math.cos(heading + angle / 2), reach * math.sin(heading + angle / 2)
            is_live = is_open(field, table, placed, x + dx, y + dy, 0.6 * PROBE)
            is_live = is_live and is_open(field, table, placed, x + dx / 2, y + dy / 2, 0.0)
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
            count = fill_corner(field, table, placed, corner, heading, flush, most)
            if count + penalty < best and (count > 0 or is_crisp):
                best, stack.counts[level] = count + penalty, count
                stack.corners[level, 0], stack.corners[level, 1] = x + dx, y + dy
                for k in range(4 * count):
                    stack.options[level, k // 4, k % 4] = table.trial[k // 4, k % 4]
                if count == 0:
                    return


@compiled
def _lay_out(field: Field, table: Table, stack: Stack) -> tuple[int, int, int]:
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
def _resume(field: Field, table: Table, stack: Stack, nodes: int) -> tuple[bool, int]:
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
    table = Table(
        poses=np.zeros((PIECES, 4)),
        outlines=np.zeros((PIECES + 1, 5, 2)),
        edges=np.concatenate([field.edges, np.zeros((4 * PIECES, 5))]),
        skipped=np.zeros((MAX_SKIPS, 2)),
        left=np.zeros(len(set(SET)), np.int64),
        trial=np.zeros((MAX_OPTIONS, 4)),
    )
    found, visited = _resume(field, table, stack, nodes)
    return (table.poses if found else None), visited
