"""Lists the promising moves of the beam's figures, each of which is kept as its path of moves.

A figure's cost is minus the log chance of its moves. Its rank is that, less a reward for its
progress towards the targets, so less is better.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from construct_search.search import moves
from construct_search.search.native.aiming import list_moves_through, list_moves_to_curve
from construct_search.search.native.compiling import called, inlined, pasted
from construct_search.search.native.formulas import Curve, is_circle
from construct_search.search.native.lookahead import (
    ANY_MOVE,
    GOAL_MOVE,
    NOTHING,
    TOO_MUCH,
    next_need,
)
from construct_search.search.native.playing import (
    curve_of,
    is_candidate,
    pack,
    play,
    start,
    target_point,
    unpack,
)
from construct_search.search.native.tables import column
from construct_search.search.native.workspace import ABSENT, MAX_LISTED, FreePoints, Workspace
from puzzle_io.native import compiled

# A move from a figure. The identity is a hash of the set of curves. A figure that has reached the
# goal is reported with the code NONE.
CHILD = np.dtype(
    [("identity", "i8"), ("parent", "i4"), ("code", "i4"), ("cost", "f4"), ("rank", "f4")]
)

WAYPOINT_WORTH = 0.5  # of a required target's
# Constructions mostly reuse early points, targets, and the points of the last curve. A point's
# weight is 1 / (index + EARLY_POINTS), with a bonus if it is new, or else that of a target.
EARLY_POINTS, NEW_POINT_BONUS, TARGET_WEIGHT = 4.0, 0.12, 0.3
CURVES_PER_PAIR = 1.5  # of points in order
SAME_PAIR_CHANCE = 0.15  # that a move uses the last move's points
NOISE = 0.3  # nats, so that each run of the beam breaks ties in its own way
# No usual curves agree in this mix of their components, taken to eight digits, unless equal.
_MIX_X, _MIX_Y, _MIX_SIZE, _MIX_KIND = 75487766.6, 56984029.1, 91827364.5, 31830988.6
_ODD = 0x5851F42D4C957F2D
NANOSECONDS_PER_CHILD, NANOSECONDS_PER_POINT = 300, 30  # the first includes sorting it


class Batch(NamedTuple):
    """Some figures of one level, and what a child of theirs must beat."""

    free_points: FreePoints
    roots: Int[np.ndarray, "n"]
    paths: Int[np.ndarray, "n depth"]
    costs: Float[np.ndarray, "n"]
    identities: Int[np.ndarray, "n"]
    # A policy's choices, in place of the usual chances. Each row may be empty.
    advised: Int[np.ndarray, "n choices"]
    advised_costs: Float[np.ndarray, "n choices"]
    moves_left: int
    greed: float  # nats that one move's worth of progress is worth
    cutoff: float


@inlined
def _hash(curve: Curve) -> np.int64:
    mix = _MIX_X * curve[0] + _MIX_Y * curve[1] + _MIX_SIZE * curve[2] + _MIX_KIND * curve[3]
    key = np.int64(abs(mix)) * _ODD  # a line's normal may point either way
    return (key ^ key >> 29) * _ODD


@inlined
def _progress(w: Workspace) -> float:
    """Roughly, how many of the moves still needed at the start have been made."""
    total = 0.0
    for k in range(w.target_point_count):
        made = 2 if w.point_at[k] != ABSENT else int(w.curves_through[k, 0] != ABSENT)
        total += made * (1.0 if k < w.required_points else WAYPOINT_WORTH)
    for k in range(w.target_curve_count):
        has_second = w.points_on[k, 1] != ABSENT and not is_circle(column(w.target_curves, k))
        made = 3 if w.drawn_as[k] != ABSENT else (w.points_on[k, 0] != ABSENT) + has_second
        total += made * (1.0 if k < w.required_curves else WAYPOINT_WORTH)
    return total


@called
def _emit(w: Workspace, code: int, cost: float, rank: float, children: np.ndarray) -> None:
    """Adds a child of the current figure, with a cost and a rank on top of the figure's."""
    identity = w.identity + (_hash(curve_of(w, code)) if code != moves.NONE else 0)
    uniform = ((identity * _ODD >> 32 & 0xFFFF) + 1) / 0x10001
    rank += w.rank - NOISE * np.log(-np.log(uniform))
    if rank < w.cutoff and w.child_count < len(children):
        child = children[w.child_count]
        child.identity, child.parent, child.code = identity, w.parent, code
        child.cost, child.rank = w.cost + cost, rank
        w.child_count += 1
        w.nanoseconds += NANOSECONDS_PER_CHILD


@pasted
def _list_moves_to_any_target(w: Workspace) -> None:
    for k in range(w.target_point_count):
        if w.point_at[k] == ABSENT:
            list_moves_through(w, target_point(w, k))
    for k in range(w.target_curve_count):
        if w.drawn_as[k] == ABSENT:
            list_moves_to_curve(w, k)


@pasted
def _weigh_points(w: Workspace) -> float:
    """Fills `weights`, and returns their sum."""
    has_moved = w.curve_count > w.given_curves
    first_new = w.points_before[w.curve_count - 1] if has_moved else w.given_points
    for k in range(w.point_count):
        w.weights[k] = 1 / (k + EARLY_POINTS) + NEW_POINT_BONUS * (k >= first_new)
    for k in range(w.target_point_count):
        if w.point_at[k] != ABSENT:
            w.weights[w.point_at[k]] = TARGET_WEIGHT
    total = 0.0
    for k in range(w.point_count):
        total += w.weights[k]
    return total


@pasted
def _emit_likely_moves(w: Workspace, last: int, children: np.ndarray) -> None:
    scale = 1 / (CURVES_PER_PAIR * _weigh_points(w) ** 2)
    least = np.exp(w.rank - w.cutoff)
    last_later, last_earlier, _ = unpack(last)
    w.nanoseconds += NANOSECONDS_PER_POINT * w.point_count
    for i in range(w.point_count):
        for j in range(i):
            chance = scale * w.weights[i] * w.weights[j]
            chance += SAME_PAIR_CHANCE * ((i == last_later) & (j == last_earlier))
            for code in range(pack(i, j, 0), pack(i, j, 3 if chance > least else 0)):
                if is_candidate(w, code):
                    _emit(w, code, -np.log(chance), -np.log(chance), children)


@compiled
def expand(spaces: np.ndarray, part: int, batch: Batch, children: np.ndarray) -> int:
    """Fills `children` with those of a batch that beat its cutoff, and returns how many.

    The workspace is left with the batch's last figure.
    """
    w = spaces[part]
    w.depth, w.floor[0], w.child_count, w.cutoff = 0, moves.NONE, 0, batch.cutoff
    for row in range(len(batch.roots)):
        start(w, batch.free_points, batch.roots[row])
        last = moves.NONE
        for k in range(batch.paths.shape[1]):
            last = int(batch.paths[row, k])
            play(w, last)
        w.parent, w.identity, w.cost = row, batch.identities[row], batch.costs[row]
        w.rank = w.cost - batch.greed * _progress(w)
        need = next_need(w, batch.moves_left)
        if need == NOTHING:
            _emit(w, moves.NONE, 0.0, -np.inf, children)
        if need in (NOTHING, TOO_MUCH):
            continue
        if need == ANY_MOVE and w.rank - batch.greed < w.cutoff:
            _list_moves_to_any_target(w)
        cost = 0.0 if need == GOAL_MOVE else np.log1p(w.listed_count[0])
        for k in range(min(w.listed_count[0], MAX_LISTED)):
            _emit(w, int(w.listed[0, k]), cost, cost - batch.greed, children)
        if need != ANY_MOVE or w.rank >= w.cutoff:
            continue
        for k in range(batch.advised.shape[1]):
            cost = batch.advised_costs[row, k]
            _emit(w, batch.advised[row, k], cost, cost, children)
        if not batch.advised.shape[1]:
            _emit_likely_moves(w, last, children)
    return w.child_count
