"""Depth-first search over every set of curves. Its stack is in the workspace, so it can pause.

Moves that commute are played in one order only: a move must sort after the one before it.
Goal curves are outside that order, since they are drawn as soon as they can be.
"""

import numpy as np

from construct_search.search import moves
from construct_search.search.instance import MAX_POINTS
from construct_search.search.native.compiling import inlined, pasted
from construct_search.search.native.lookahead import (
    ANY_MOVE,
    GOAL_MOVE,
    NOTHING,
    TOO_MUCH,
    next_need,
)
from construct_search.search.native.playing import (
    is_candidate,
    pack,
    play,
    start,
    take_back,
    unpack,
)
from construct_search.search.native.workspace import FreePoints, Workspace
from puzzle_io.native import compiled

PAUSED, FOUND, FINISHED = range(3)
SUBTREE_DEPTH = 4  # the last so many moves make one subtree; those are dealt out to the workspaces
NANOSECONDS_PER_FIGURE = 60


@inlined
def following(code: int) -> int:
    """The next code in order."""
    later, earlier, which = unpack(code)
    if code == moves.NONE:
        return pack(1, 0, 0)
    if which < moves.ABOUT_EARLIER:
        return code + 1
    return pack(later, earlier + 1, 0) if earlier + 1 < later else pack(later + 1, 0, 0)


@inlined
def _next_move(w: Workspace) -> int:
    depth = w.depth
    if w.need[depth] != ANY_MOVE:
        w.listed_count[depth] -= 1
        return w.listed[depth, w.listed_count[depth]] if w.listed_count[depth] >= 0 else moves.NONE
    code = following(w.cursor[depth])
    while unpack(code)[0] < w.point_count:
        if is_candidate(w, code):
            w.cursor[depth] = code
            return code
        code = following(code)
    return moves.NONE


@pasted
def _visit(w: Workspace, floor: int, length: int, part: int, parts: int) -> bool:
    """Readies a new figure's moves, and says whether it is an answer for this part to report."""
    depth, split = w.depth, max(length - SUBTREE_DEPTH, 0)
    w.floor[depth] = w.cursor[depth] = floor
    w.nanoseconds += NANOSECONDS_PER_FIGURE
    if depth == split:
        w.subtree += 1
        if w.subtree % parts != part:
            w.need[depth], w.listed_count[depth] = TOO_MUCH, 0
            return False
    is_ours = depth >= split or part == 0
    w.figures += is_ours
    w.overflowed |= w.point_count == MAX_POINTS
    w.need[depth] = next_need(w, length - depth)
    return is_ours and w.need[depth] == NOTHING


@compiled
def resume(
    spaces: np.ndarray, part: int, free_points: FreePoints, length: int, nanoseconds: int
) -> int:
    """Goes on with one workspace's part of the search, until its count of work reaches a limit."""
    w = spaces[part]
    while w.nanoseconds < nanoseconds:
        floor = moves.NONE
        code = _next_move(w) if w.depth >= 0 else moves.NONE
        if w.depth < 0:
            w.root += 1
            if w.root >= len(free_points):
                return FINISHED
            start(w, free_points, w.root)
        elif code != moves.NONE:
            floor = w.floor[w.depth] if w.need[w.depth] == GOAL_MOVE else code
            play(w, code)
        else:
            if w.depth:
                take_back(w)
            w.depth -= 1
            continue
        w.depth += 1
        if _visit(w, floor, length, part, len(spaces)):
            return FOUND
    return PAUSED
