"""Works the last moves backwards from the goal. No construction that fits is ruled out.

A detour is a move that draws no goal curve.
"""

from construct_search.search import moves
from construct_search.search.native.aiming import (
    list_circles_twice_across,
    list_move,
    list_moves_through,
    list_moves_to_curve,
)
from construct_search.search.native.compiling import called, inlined, pasted
from construct_search.search.native.formulas import is_circle
from construct_search.search.native.playing import pack, target_point
from construct_search.search.native.tables import column
from construct_search.search.native.workspace import ABSENT, MAX_LISTED, Workspace

# What a figure needs next. For all but ANY_MOVE, the moves that will do are listed.
NOTHING, TOO_MUCH, GOAL_MOVE, AIMED_MOVE, ANY_MOVE = range(5)


@inlined
def _detours_for(w: Workspace, target: int) -> int:
    """At least so many are needed for a missing point, which takes two curves."""
    through = (w.curves_through[target, 0] != ABSENT) + (w.curves_through[target, 1] != ABSENT)
    for k in range(w.required_curves):
        through += (w.target_on[target, k] != 0) & (w.drawn_as[k] == ABSENT)
    return 2 - through


@inlined
def _move_that_draws(w: Workspace, target: int) -> int:
    first, second = w.points_on[target, 0], w.points_on[target, 1]
    if not is_circle(column(w.target_curves, target)):
        is_ready = w.has_lines and second != ABSENT
        return pack(second, first, moves.LINE_THROUGH) if is_ready else moves.NONE
    centre = w.point_at[w.target_centre[target]]
    if not w.has_circles or centre == ABSENT or first == ABSENT:
        return moves.NONE
    which = moves.ABOUT_LATER if centre > first else moves.ABOUT_EARLIER
    return pack(max(centre, first), min(centre, first), which)


@pasted
def _list_last_detours(w: Workspace) -> None:
    """The last detour has to make a missing point, or what a missing curve still lacks."""
    for k in range(w.required_points):
        if w.point_at[k] == ABSENT:
            list_moves_through(w, target_point(w, k))
    for k in range(w.required_curves):
        if w.drawn_as[k] != ABSENT:
            continue
        if is_circle(column(w.target_curves, k)):
            if w.point_at[w.target_centre[k]] != ABSENT:
                list_moves_to_curve(w, k)
        elif w.points_on[k, 0] != ABSENT:
            list_moves_to_curve(w, k)
        else:
            list_circles_twice_across(w, k)


@called
def next_need(w: Workspace, moves_left: int) -> int:
    """What the figure must do next to finish in time. Call it straight after a move."""
    w.listed_count[w.depth] = 0
    spare, goal_move, is_done = moves_left, moves.NONE, True
    for k in range(w.required_curves):
        if w.drawn_as[k] == ABSENT:
            goal_move = max(goal_move, _move_that_draws(w, k))
            spare -= 1
            is_done = False
    detours, farthest = 0, 0
    for k in range(w.required_points):
        if w.point_at[k] == ABSENT:
            is_done = False
            needed = _detours_for(w, k)
            if needed > detours:
                detours = needed
                farthest = k
    if is_done:
        return NOTHING
    if spare < max(detours, int(goal_move == moves.NONE)):
        return TOO_MUCH
    if goal_move != moves.NONE:  # waiting would gain nothing
        list_move(w, goal_move)
        return GOAL_MOVE
    if detours == spare:  # a point that needs all the spare moves needs this one too
        list_moves_through(w, target_point(w, farthest))
    elif spare == 1 and not w.overlaps_given:
        _list_last_detours(w)
    else:
        return ANY_MOVE
    return AIMED_MOVE if w.listed_count[w.depth] <= MAX_LISTED else ANY_MOVE
