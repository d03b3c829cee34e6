"""Searches past exhaustive depth by following only the most promising figures.

A figure's rank is how unlikely its moves were, less a reward for the ground that it has gained.
Waypoints mark out that ground: points that the goal suggests, or parts of a known construction.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from construct_search.search import arrays, moves
from construct_search.search import frontier as batches
from construct_search.search.assembly import Sketch
from construct_search.search.board import MAX_POINTS, Board, FreePoint
from construct_search.search.devices import spread
from construct_search.search.exhaustive import Progress
from construct_search.search.frontier import Frontier, Options, join, take
from construct_search.search.goal import Goal

MAX_WIDTH = 60_000  # keeps two levels under a gigabyte
FIGURES_PER_JOB = 2048
JOBS_PER_PAUSE = 4
LISTED_PER_KEPT = 6
WAYPOINT_WORTH = 0.5  # of a required target's
NEW_POINT_WEIGHT = 0.12  # about that of one of the first few points
REVERSED_CIRCLE_CHANCE = 0.15


class Settings(NamedTuple):
    width: int
    greed: float  # nats that one move's worth of progress is worth
    noise: float


class _Level(NamedTuple):
    frontier: Frontier
    surprise: Float[np.ndarray, "batch"]  # minus the log chance of the moves so far
    identity: Int[np.ndarray, "batch"]  # a hash of the set of curves
    old_points: Int[np.ndarray, "batch"]  # how many there were before the last move
    last: moves.Codes


class _Children(NamedTuple):
    options: Options
    surprise: Float[np.ndarray, "n"]


def landmarks(board: Board, goal: Goal, rng: np.random.Generator) -> arrays.Points:
    """Where the goal's curves meet each other and the givens, and its segments' midpoints."""
    curves = np.hstack([goal.curves, arrays.carriers(board.curves)])
    points = arrays.crossings(goal.curves, curves).reshape(2, -1)
    points = points[:, np.abs(points).max(0) < 4]
    return rng.permutation(points[:, ~arrays.coincidence(points, board.points).any(1)], axis=1)


def _ground_gained(goal: Goal, level: _Level) -> Float[np.ndarray, "batch"]:
    """Roughly, how many of the moves still needed at the start have been made."""
    seen = level.frontier.seen
    points, curves = goal.points.shape[1], goal.curves.shape[1]
    through = np.minimum(seen.curves_through[:, :points], 1)
    per_point = np.where(seen.point_index[:, :points] >= 0, 2, through)
    first, last = seen.first_on[:, :curves], seen.last_on[:, :curves]
    support = (first >= 0) * 1 + ((first < last) & (goal.curves[3] == 0))
    per_curve = np.where(seen.drawn[:, :curves], 3, support)
    point_worth = np.where(np.arange(points) < goal.required_points, 1, WAYPOINT_WORTH)
    curve_worth = np.where(np.arange(curves) < goal.required_curves, 1, WAYPOINT_WORTH)
    return per_point @ point_worth + per_curve @ curve_worth


def _point_chances(goal: Goal, level: _Level, rows: np.ndarray) -> Float[np.ndarray, "rows points"]:
    """Constructions mostly reuse early points, targets, and the points of the last curve."""
    index = np.arange(MAX_POINTS + 1)
    weight = 1 / (index + 4.0) + NEW_POINT_WEIGHT * (index >= level.old_points[rows, None])
    reached = level.frontier.seen.point_index[rows, : goal.points.shape[1]]
    weight[np.arange(len(rows))[:, None], reached] = 0.3
    weight *= index < np.minimum(level.frontier.figures.point_count[rows, None], MAX_POINTS)
    return weight / weight.sum(1, keepdims=True)


def _blind_children(goal: Goal, level: _Level, rows: np.ndarray) -> _Children:
    options = batches.all_moves(goal, level.frontier, rows)
    chances, row = _point_chances(goal, level, rows), np.zeros(level.frontier.size, np.int32)
    row[rows] = np.arange(len(rows))
    (_, i, j), row = moves.decode(options.code).T, row[options.parent]
    chance = chances[row, i] * chances[row, j] / 1.5
    chance += REVERSED_CIRCLE_CHANCE * moves.same_points(options.code, level.last[options.parent])
    return _Children(options, -np.log(chance))


def _aimed_children(goal: Goal, level: _Level, rows: np.ndarray) -> _Children:
    frontier = take(level.frontier, rows)
    points = frontier.seen.point_index[:, : goal.points.shape[1]] < 0
    curves = ~frontier.seen.drawn[:, : goal.curves.shape[1]]
    parent, code = batches.aimed_moves(goal, frontier, np.arange(len(rows)), points, curves)
    return _Children(Options(rows[parent], code), np.log1p(np.bincount(parent))[parent])


def _in_jobs(rows: np.ndarray, size: int) -> list[list[np.ndarray]]:
    jobs = [rows[k : k + size] for k in range(0, len(rows), size)]
    return [jobs[k : k + JOBS_PER_PAUSE] for k in range(0, len(jobs), JOBS_PER_PAUSE)]


def _grow(goal: Goal, level: _Level, children: _Children) -> _Level:
    parent, code = children.options
    figures = take(level.frontier.figures, parent)
    frontier = batches.advance(goal, figures, level.frontier.root[parent], code)
    newest = frontier.figures.curves[:, :, figures.curve_count[0]].T
    return _Level(
        frontier=frontier,
        surprise=level.surprise[parent] + children.surprise,
        identity=level.identity[parent] + arrays.keys(newest),
        old_points=figures.point_count,
        last=code,
    )


def _best(rank: np.ndarray, count: int) -> np.ndarray:
    best = np.argpartition(rank, count)[:count] if len(rank) > count else np.arange(len(rank))
    return best[np.argsort(rank[best])]


def beam(
    board: Board,
    goal: Goal,
    roots: Sequence[tuple[FreePoint, ...]],
    length: int,
    settings: Settings,
    rng: np.random.Generator,
) -> Iterator[Progress]:
    """Looks for constructions of at most `length` moves, and pauses often."""
    frontier = batches.start(board, goal, roots)
    free_points = np.array([len(root) for root in roots])
    level = _Level(
        frontier=frontier,
        surprise=np.log(np.bincount(free_points)[free_points]) + free_points,
        identity=rng.integers(1 << 62, size=len(roots)),
        old_points=frontier.figures.point_count - free_points,
        last=np.full(len(roots), moves.NONE),
    )
    for moves_left in range(length, -1, -1):
        frontier = level.frontier
        plan = batches.triage(goal, frontier, moves_left)
        if len(plan.done):
            for row in plan.done[:64]:
                curves = batches.drawn_curves(board, frontier, row)
                yield Progress(0, [Sketch(roots[frontier.root[row]], curves)])
            return
        rank = level.surprise - settings.greed * _ground_gained(goal, level)
        found = [_Children(plan.forced, np.zeros(len(plan.forced.code)))]
        for jobs in _in_jobs(np.r_[plan.aiming, plan.free], FIGURES_PER_JOB // 2):
            found += spread(partial(_aimed_children, goal, level), jobs)
            yield Progress(0)
        guided = join(found)

        free = plan.free[np.argsort(rank[plan.free])]
        listed = np.cumsum(1.2 * np.minimum(frontier.figures.point_count[free], MAX_POINTS) ** 2)
        free = free[: np.searchsorted(listed, LISTED_PER_KEPT * settings.width) + 1]
        found = [guided]
        for jobs in _in_jobs(free, max(len(free) // JOBS_PER_PAUSE, 32)):
            found += spread(partial(_blind_children, goal, level), jobs)
        children = join(found)
        promise = rank[children.options.parent] + children.surprise
        promise[: len(guided.surprise)] -= settings.greed
        chosen = _best(promise + settings.noise * rng.gumbel(size=len(promise)), settings.width)
        if not len(chosen):
            return
        grown: list[_Level] = []
        for jobs in _in_jobs(chosen, FIGURES_PER_JOB):
            picks = [take(children, some) for some in jobs]
            grown += spread(partial(_grow, goal, level), picks)
            yield Progress(sum(map(len, jobs)))
        level = join(grown)
        level = take(level, np.unique(level.identity, return_index=True)[1])
