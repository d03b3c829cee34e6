"""Searches past exhaustive depth by following only the most promising figures.

A figure's rank is how unlikely its moves were, less a reward for the ground that it has gained.
Waypoints mark out that ground: points that the goal suggests, or parts of a known construction.
"""

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from construct_search.kernel.curves import is_circle
from construct_search.search import arrays, moves
from construct_search.search import frontier as batches
from construct_search.search.assembly import Sketch
from construct_search.search.devices import spread
from construct_search.search.exhaustive import Progress
from construct_search.search.frontier import Frontier, Options, join, take
from construct_search.search.goal import Goal
from construct_search.search.instance import MAX_POINTS, FreePoint, Instance

LEVEL_BYTES = 95 << 20  # of one level's figures, which exist in up to four copies
FIGURES_PER_JOB = 2048
JOBS_PER_PAUSE = 4
LISTED_PER_KEPT = 6
LANDMARK_REACH = 4.0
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
    promise: Float[np.ndarray, "n"]  # less is better


def landmarks(instance: Instance, goal: Goal, rng: np.random.Generator) -> arrays.Points:
    """Where the goal's curves meet each other and the givens."""
    curves = np.hstack([goal.curves, arrays.carriers(instance.curves)])
    points = arrays.within(arrays.crossings(goal.curves, curves), LANDMARK_REACH)
    return rng.permutation(points[:, ~arrays.coincidence(points, instance.points).any(1)], axis=1)


def _ground_gained(goal: Goal, level: _Level) -> Float[np.ndarray, "batch"]:
    """Roughly, how many of the moves still needed at the start have been made."""
    seen = level.frontier.seen
    points, curves = goal.points.shape[1], goal.curves.shape[1]
    through = np.minimum(seen.curves_through[:, :points], 1)
    per_point = np.where(seen.point_index[:, :points] >= 0, 2, through)
    first, last = seen.first_on[:, :curves], seen.last_on[:, :curves]
    support = (first >= 0) * 1 + ((first < last) & ~is_circle(goal.curves))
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
    return weight / np.maximum(weight.sum(1, keepdims=True), 1e-9)


def _blind_children(goal: Goal, level: _Level, rows: np.ndarray) -> _Children:
    options = batches.all_moves(goal, level.frontier, rows)
    chances, row = _point_chances(goal, level, rows), np.zeros(level.frontier.size, np.int32)
    row[rows] = np.arange(len(rows))
    (_, i, j), row = moves.decode(options.code).T, row[options.parent]
    chance = chances[row, i] * chances[row, j] / 1.5
    chance += REVERSED_CIRCLE_CHANCE * moves.same_points(options.code, level.last[options.parent])
    return _Children(options, -np.log(chance), -np.log(chance))


def _aimed_children(goal: Goal, level: _Level, greed: float, rows: np.ndarray) -> _Children:
    frontier = take(level.frontier, rows)
    points = frontier.seen.point_index[:, : goal.points.shape[1]] < 0
    curves = ~frontier.seen.drawn[:, : goal.curves.shape[1]]
    parent, code = batches.aimed_moves(goal, frontier, np.arange(len(rows)), points, curves)
    surprise = np.log1p(np.bincount(parent))[parent]
    return _Children(Options(rows[parent], code), surprise, surprise - greed)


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


def _choose(
    goal: Goal, level: _Level, plan: batches.Triage, settings: Settings, rng: np.random.Generator
) -> Generator[Progress, None, _Children]:
    """Narrows a level's moves down to the best, and pauses often."""
    figures = level.frontier.figures
    width = min(
        settings.width, LEVEL_BYTES // (figures.points[0].nbytes + figures.curves[0].nbytes)
    )
    rank = level.surprise - settings.greed * _ground_gained(goal, level)
    free = plan.free[np.argsort(rank[plan.free])]
    listed = np.cumsum(1.2 * np.minimum(figures.point_count[free], MAX_POINTS) ** 2)
    free = free[: np.searchsorted(listed, LISTED_PER_KEPT * width) + 1]

    forced = rank[plan.forced.parent] - settings.greed
    best = _Children(plan.forced, np.zeros(len(forced)), forced)
    yield Progress(0)
    for expand, rows, size in (
        (
            partial(_aimed_children, goal, level, settings.greed),
            np.r_[plan.aiming, plan.free],
            FIGURES_PER_JOB // 2,
        ),
        (partial(_blind_children, goal, level), free, max(len(free) // JOBS_PER_PAUSE, 32)),
    ):
        for jobs in _in_jobs(rows, size):
            found = join(list(spread(expand, jobs)))
            luck = settings.noise * rng.gumbel(size=len(found.promise))
            best = join(
                [best, found._replace(promise=found.promise + rank[found.options.parent] + luck)]
            )
            if len(best.promise) > width:
                best = take(best, np.argpartition(best.promise, width)[:width])
            yield Progress(0)
    return best


def beam(
    instance: Instance,
    goal: Goal,
    roots: Sequence[tuple[FreePoint, ...]],
    length: int,
    settings: Settings,
    rng: np.random.Generator,
) -> Iterator[Progress]:
    """Looks for constructions of at most `length` moves, and pauses often."""
    frontier = batches.start(instance, goal, roots)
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
                curves = batches.drawn_curves(instance, frontier, row)
                yield Progress(0, [Sketch(roots[frontier.root[row]], curves)])
            return
        children = yield from _choose(goal, level, plan, settings, rng)
        if not len(chosen := np.argsort(children.promise)):
            return
        grown: list[_Level] = []
        for jobs in _in_jobs(chosen, FIGURES_PER_JOB):
            picks = [take(children, some) for some in jobs]
            grown += spread(partial(_grow, goal, level), picks)
            yield Progress(sum(map(len, jobs)))
        level = join(grown)
        level = take(level, np.unique(level.identity, return_index=True)[1])
