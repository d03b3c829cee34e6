"""Lists the moves whose curves pass through a place that is not yet a point of the figure."""

import numpy as np

from construct_search.kernel.curves import COINCIDENT
from construct_search.search import moves
from construct_search.search.native.compiling import called, inlined, pasted
from construct_search.search.native.formulas import Point, is_circle, lies_on
from construct_search.search.native.playing import (
    blocks,
    curve_of,
    find_crossings,
    index_of,
    is_candidate,
    pack,
    point,
    slot,
    unpack,
)
from construct_search.search.native.tables import column
from construct_search.search.native.workspace import ABSENT, MAX_LISTED, POINT_BLOCK, Workspace

# Pairs are screened in float32, for twice the speed. These are well above its rounding, as a
# share of the squared distances, and above what COINCIDENT allows, so no true pair is lost.
SCREEN, SCREEN_FLOOR = np.float32(2e-6), np.float32(COINCIDENT)
NANOSECONDS_PER_BLOCK = 20


@called
def list_move(w: Workspace, code: int) -> None:
    """Adds a move to the current depth's list, once. The count goes on past the list's room."""
    count = w.listed_count[w.depth]
    for k in range(min(count, MAX_LISTED)):
        if w.listed[w.depth, k] == code:
            return
    if count < MAX_LISTED:
        w.listed[w.depth, count] = code
    w.listed_count[w.depth] += 1


@called
def _list_if_through(w: Workspace, code: int, x: float, y: float) -> None:
    if code > w.floor[w.depth] and lies_on((x, y), curve_of(w, code)) and is_candidate(w, code):
        list_move(w, code)


@pasted
def _measure_from(w: Workspace, x: float, y: float) -> None:
    for block in range(blocks(w.point_count, POINT_BLOCK)):
        w.nanoseconds += NANOSECONDS_PER_BLOCK
        for lane in range(POINT_BLOCK):
            k = slot(block, POINT_BLOCK, lane)
            dx, dy = np.float32(w.x[k] - x), np.float32(w.y[k] - y)
            w.offsets[0, k], w.offsets[1, k], w.offsets[2, k] = dx, dy, dx * dx + dy * dy


@inlined
def _screen(
    w: Workspace, i: np.uint64, j: int, lines_through_i: np.uint32
) -> tuple[bool, bool, bool]:
    """Whether each curve of two points seems new and seems to meet the aim, in the codes' order."""
    ux, uy, u2 = w.offsets[0, i], w.offsets[1, i], w.offsets[2, i]
    vx, vy, v2 = w.offsets[0, j], w.offsets[1, j], w.offsets[2, j]
    slack = SCREEN * v2 + (SCREEN * u2 + SCREEN_FLOOR)
    twice_dot = (ux + ux) * vx + (uy + uy) * vy
    return (
        (abs(ux * vy - uy * vx) < slack) & (lines_through_i & w.on[j] == 0),
        (abs(v2 - twice_dot) < slack) & (w.about[i] & w.on[j] == 0),
        (abs(u2 - twice_dot) < slack) & (w.about[j] & w.on[i] == 0),
    )


@called
def list_moves_through(w: Workspace, aim: Point) -> None:
    """Lists the candidates that sort after the floor and meet an aim."""
    x, y = aim
    _measure_from(w, x, y)
    lines = 0
    for k in range(w.curve_count):
        lines |= (not is_circle(column(w.curves, k))) << k
    for i in range(max(unpack(w.floor[w.depth])[0], 1), w.point_count):
        lines_through_i = np.uint32(lines & w.on[i])
        for block in range(blocks(i, POINT_BLOCK)):
            w.nanoseconds += NANOSECONDS_PER_BLOCK
            width, is_hit = np.int32(min(i - block * POINT_BLOCK, POINT_BLOCK)), False
            for lane in range(POINT_BLOCK):
                a, b, c = _screen(w, np.uint64(i), slot(block, POINT_BLOCK, lane), lines_through_i)
                is_hit |= (a | b | c) & bool(np.int32(lane) < width)
            for lane in range(width if is_hit else 0):
                hits = _screen(w, np.uint64(i), slot(block, POINT_BLOCK, lane), lines_through_i)
                for which in range(len(hits) if hits[0] | hits[1] | hits[2] else 0):
                    if hits[which]:
                        _list_if_through(w, pack(i, block * POINT_BLOCK + lane, which), x, y)


@called
def find_aims(w: Workspace, target: int) -> int:
    """Fills `aims` with the new places where a target curve would cross the figure; how many."""
    find_crossings(w, column(w.target_curves, target))
    count = 0
    for k in range(w.curve_count):
        for row in (0, 2):
            x, y = w.crossings[row, k], w.crossings[row + 1, k]
            if not np.isnan(x) and index_of(w, x, y) == ABSENT:
                w.aims[0, count], w.aims[1, count] = x, y
                count += 1
    return count


@pasted
def list_moves_to_curve(w: Workspace, target: int) -> None:
    """Lists the candidates that put a new point on a target curve."""
    for k in range(find_aims(w, target)):
        list_moves_through(w, (w.aims[0, k], w.aims[1, k]))


@pasted
def _list_circles_about(w: Workspace, centre: int, x: float, y: float) -> None:
    cx, cy = point(w, centre)
    circle = cx, cy, np.sqrt((x - cx) ** 2 + (y - cy) ** 2), 1.0, -np.inf, np.inf
    for j in range(w.point_count):
        if lies_on(point(w, j), circle):
            which = moves.ABOUT_LATER if centre > j else moves.ABOUT_EARLIER
            _list_if_through(w, pack(max(centre, j), min(centre, j), which), x, y)
            break


@called
def list_circles_twice_across(w: Workspace, target: int) -> None:
    """Lists the candidates that put two new points on a target line.

    Only a circle can, and the foot of its centre is then halfway between two aims.
    """
    count = find_aims(w, target)
    nx, ny = w.target_curves[0, target], w.target_curves[1, target]
    for k in range(w.point_count):
        w.weights[k] = 2 * (nx * w.y[k] - ny * w.x[k])
    for a in range(count):
        for b in range(a):
            w.nanoseconds += NANOSECONDS_PER_BLOCK
            both = nx * (w.aims[1, a] + w.aims[1, b]) - ny * (w.aims[0, a] + w.aims[0, b])
            is_hit = False
            for block in range(blocks(w.point_count, POINT_BLOCK)):
                for lane in range(POINT_BLOCK):
                    is_hit |= abs(w.weights[slot(block, POINT_BLOCK, lane)] - both) < SCREEN
            for centre in range(w.point_count if is_hit else 0):
                if abs(w.weights[centre] - both) < SCREEN:
                    _list_circles_about(w, centre, w.aims[0, a], w.aims[1, a])
