"""Builds a long construction quickly, one subgoal at a time, with compound tools.

A round applies every tool to the points in hand, crosses the results, and keeps the cheapest
way to one subgoal: a goal curve, a point that the goal needs, or a point on a goal curve.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool

from construct_search.search import arrays
from construct_search.search.assembly import Sketch
from construct_search.search.goal import Goal
from construct_search.search.instance import PLANE, Instance, scatter
from construct_search.search.planner import tools
from construct_search.search.planner.lookahead import (
    REACH,
    WHIM,
    View,
    curves_back_from,
    landings,
    look_around,
    ways_to,
)

FREE_POINTS = 8  # at most, unless the user says otherwise
MAX_ROUNDS = 24
PATIENCE = 4  # rounds in a row that gain nothing, before starting afresh
MAX_CURVES = 110
HALFWAY_POINTS = 512
MAX_STONES = 64
STEP_BACK_CHANCE = 0.4
FEW, BEST = 4, 16  # leads of one kind that are followed; curves or points that count as best
MAX_AIMS = 10


class _Gain(NamedTuple):
    """Curves to draw, and the points that they bring to hand."""

    curves: arrays.Curves
    points: arrays.Points
    worth: float = 1.0


class _State(NamedTuple):
    curves: arrays.Curves
    points: arrays.Points

    def after(self, gain: _Gain) -> "_State":
        curves = np.hstack([self.curves, self.undrawn(gain.curves)])
        points = np.hstack([self.points, gain.points])
        return _State(curves, points[:, arrays.distinct(arrays.coincidence(points, points))])

    def undrawn(self, curves: arrays.Curves) -> arrays.Curves:
        curves = arrays.whole(curves)
        curves = curves[:, arrays.first_of_each(arrays.keys(curves))]
        return curves[:, ~arrays.among(curves, arrays.whole(self.curves))]


def _unknown(points: arrays.Points, known: arrays.Points) -> arrays.Points:
    points = points[:, ~arrays.coincidence(points, known).any(1)]
    return points[:, arrays.distinct(arrays.coincidence(points, points))]


def _aims(
    state: _State, goal: Goal, short: arrays.Curves, rng: np.random.Generator
) -> arrays.Points:
    """The required points, then where curves `short` of points meet each other or the figure."""
    spots = [arrays.crossings(short, other).reshape(2, -1) for other in (short, state.curves)]
    aims = np.hstack([goal.points, *(rng.permutation(some, axis=1) for some in spots)])
    return _unknown(arrays.within(aims, REACH), state.points)[:, :MAX_AIMS]


def _bring(view: View, some: np.ndarray, worth: float) -> _Gain:
    offers, crossings, _ = view
    return _Gain(offers.drawing(crossings.made_by[some].ravel()), crossings.points[:, some], worth)


def _halfway_points(
    view: View, fresh: np.ndarray, aims: arrays.Points, short: arrays.Curves
) -> Iterator[_Gain]:
    """Subgoals that lie halfway between a point in hand and a crossing."""
    halfway = arrays.midpoints(view.crossings.points[:, fresh], view.hand).reshape(2, -1)
    leads = arrays.incidence(halfway, short).any(1) | arrays.coincidence(halfway, aims).any(1)
    for lead in np.flatnonzero(leads)[:FEW]:
        crossing, known = divmod(lead, view.hand.shape[1])
        brought = _bring(view, fresh[[crossing]], 0)
        ends = np.stack([brought.points, view.hand[:, [known]], brought.points])
        strokes = tools.use(tools.CIRCLE_ON_DIAMETER, ends)[:, :-1, 0]  # all but the circle itself
        if not np.isnan(strokes).any():
            yield _Gain(np.hstack([brought.curves, strokes]), halfway[:, [lead]])


def _stepping_stones(
    view: View, goal: Goal, aims: arrays.Points, rng: np.random.Generator
) -> Iterator[_Gain]:
    """One step back from an aim: a point that would give a new curve through it."""
    curves = np.hstack([curves_back_from(aim, goal, view.hand) for aim in aims.T[:FEW, :, None]])
    curves = curves[:, ~arrays.among(curves, view.offers.curves)]
    stones = arrays.within(arrays.crossings(curves, view.offers.curves[:, :BEST]), REACH)
    stones = _unknown(rng.permutation(stones, axis=1)[:, :MAX_STONES], np.hstack([view.hand, aims]))
    for stone, strokes in itertools.islice(ways_to(stones, goal, view, thorough=False), 1):
        yield _Gain(strokes, stone, 0.5)


def _likely_points(view: View, fresh: np.ndarray, rng: np.random.Generator) -> _Gain:
    """Where simple lines meet is where a geometer would look first."""
    plain = fresh[(view.offers.curves[3, view.crossings.made_by[fresh]] == 0).all(1)]
    plain = plain[np.argsort(view.crossings.cost[plain], kind="stable")]
    return _bring(view, np.r_[rng.permutation(plain[:FEW])[:2], rng.choice(fresh[:BEST])], 0)


def _gains(state: _State, goal: Goal, missing: np.ndarray, rng: np.random.Generator) -> list[_Gain]:
    """The subgoals in reach, or with none, points that may bring one closer."""
    view = look_around(state.curves, state.points, goal, rng)
    offers, crossings, _ = view
    support = arrays.incidence(state.points, goal.curves).sum(0)
    short = goal.curves[:, missing & (support < np.where(goal.curves[3] > 0, 1, 2))]
    aims, is_fresh = _aims(state, goal, short, rng), ~arrays.among(crossings.points, state.points)

    def worth(point: np.ndarray) -> float:
        is_required = arrays.coincidence(point, goal.points).any()
        return float(arrays.incidence(point, short).sum() + 2 * is_required)

    drawable = np.argwhere(arrays.coverage(offers.curves, goal.curves[:, missing]).any(1))
    gains = [_Gain(offers.drawing(offer), np.empty((2, 0)), 2.0) for offer in drawable]
    for aim, curves in ways_to(aims, goal, view, thorough=True):
        gains.append(_Gain(curves, aim, worth(aim)))
    for landed in landings(crossings, short):
        for k in landed[is_fresh[landed]][:FEW, None]:
            gains.append(_bring(view, k, worth(crossings.points[:, k])))
    fresh = np.flatnonzero(is_fresh[:HALFWAY_POINTS])
    if not gains and all(goal.tools):
        gains += _halfway_points(view, fresh, aims, short)
    if not gains and aims.size and rng.random() < STEP_BACK_CHANCE:
        gains += _stepping_stones(view, goal, aims, rng)
    return gains or ([_likely_points(view, fresh, rng)] if len(fresh) else [])


def _finished(state: _State, goal: Goal) -> tuple[bool, Bool[np.ndarray, "curves"]]:
    missing = arrays.coverage(arrays.whole(state.curves), goal.curves).sum(0) == 0
    has_points = arrays.coincidence(state.points, goal.points).any(0).all()
    return bool(has_points and not missing.any()), missing


def _hosts_for(instance: Instance, limit: int, rng: np.random.Generator) -> list[int]:
    """Tools take points, so each given curve needs enough of them to be of use."""
    if instance.points.shape[1] > 1 and rng.random() < 0.5:  # they also crowd out useful points
        return []
    hosts = []
    for k, count in enumerate(arrays.incidence(instance.points, instance.curves).sum(0)):
        hosts += [k] * max(0, 2 - count)
    if instance.points.shape[1] + len(hosts) < 3 or "circle" not in instance.problem.tools:
        hosts += [PLANE] * int(rng.integers(3))
    return list(rng.permutation(hosts)[:limit]) if hosts else []


def plan(
    instance: Instance, goal: Goal, free_points: int, rng: np.random.Generator
) -> Iterator[Sketch | None]:
    """One attempt. It pauses with None after each round, and ends with a sketch if it succeeds."""
    free = scatter(instance, _hosts_for(instance, free_points, rng), rng)
    state = _State(
        instance.curves, np.hstack([instance.points, arrays.from_complex(p.at for p in free)])
    )
    idle = 0
    for _ in range(MAX_ROUNDS):
        finished, missing = _finished(state, goal)
        if finished:
            yield Sketch(free, state.curves[:, instance.curves.shape[1] :])
        if finished or idle > PATIENCE or state.curves.shape[1] > MAX_CURVES:
            return
        gains = _gains(state, goal, missing, rng)
        if not gains:
            return
        prices = [
            (state.undrawn(gain.curves).shape[1] + WHIM * rng.random()) / max(gain.worth, 0.001)
            for gain in gains
        ]
        gain = gains[int(np.argmin(prices))]
        state, idle = state.after(gain), (idle + 1) * (gain.worth < 1)
        yield None
