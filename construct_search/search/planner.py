"""Builds a long construction quickly, one subgoal at a time, with compound tools.

A round applies every tool to the points in hand, crosses the results, and keeps the cheapest
way to one subgoal: a goal curve, a point that the goal needs, or a point on a goal curve.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from construct_search.kernel.figure import passing_through_origin
from construct_search.search import arrays, tools
from construct_search.search.assembly import Sketch
from construct_search.search.board import PLANE, Board, scatter
from construct_search.search.devices import padded, program
from construct_search.search.goal import Goal

MAX_IN_HAND = 12
MAX_ROUNDS = 24
MAX_CURVES = 110
CROSSED = (128, 768)  # the cheapest curves are crossed with the fairly cheap ones
DISTANT_POINTS = 1536  # crossings that may be joined by one more line or circle
HALFWAY_POINTS = 512
MAX_AIMS = 10
MAX_HITS = 2048
REACH = 8.0  # helper points farther out make shaky constructions
WHIM = 1.5  # moves' worth of noise in each choice, so that no two plans are alike


class _Offers(NamedTuple):
    """Curves on offer, cheapest first, each with the strokes that draw it."""

    strokes: Float[np.ndarray, "6 strokes n"]
    cost: Float[np.ndarray, "n"]

    @property
    def curves(self) -> arrays.Curves:
        return self.strokes[:, -1]

    def drawing(self, which: np.ndarray | list[int]) -> arrays.Curves:
        return self.strokes[:, :, which].transpose(0, 2, 1).reshape(6, -1)


class _Crossings(NamedTuple):
    """Points on offer, the most promising first."""

    points: arrays.Points
    made_by: Int[np.ndarray, "n 2"]
    cost: Float[np.ndarray, "n"]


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
        whole = self.curves[:, np.isinf(self.curves[4:]).all(0)]
        keys = arrays.keys(curves)
        first = np.sort(np.unique(keys, return_index=True)[1])
        return curves[:, first[~np.isin(keys[first], arrays.keys(whole))]]


def _offers(state: _State, goal: Goal, rng: np.random.Generator) -> _Offers:
    """What is drawn, and every result of a tool on the points in hand."""
    count = state.points.shape[1]
    newest = np.arange(count)[-2:]
    hand = np.r_[newest, rng.permutation(count - len(newest))][:MAX_IN_HAND]
    uses = []
    for k, tool in enumerate(tools.TOOLS):
        chosen = np.array(list(itertools.permutations(hand, tool.points)), int)
        if len(chosen):
            strokes = tools.use(k, state.points[:, chosen[:, [0, 1, -1]]].transpose(2, 0, 1))
            usable = ~np.isnan(strokes).any((0, 1))
            usable &= np.array(goal.tools)[(strokes[3] > 0).astype(int)].all(0)
            uses.append(strokes[:, :, usable])
    whole = arrays.keys(state.curves[:, np.isinf(state.curves[4:]).all(0)])
    cost = [np.zeros(state.curves.shape[1])]
    cost += [(~np.isin(arrays.keys(strokes), whole)).sum(0) for strokes in uses]
    strokes = np.concatenate(
        [
            np.pad(some, ((0, 0), (tools.MOST_STROKES - some.shape[1], 0), (0, 0)), "edge")
            for some in (state.curves[:, None], *uses)
        ],
        -1,
    )
    costs = np.concatenate(cost).astype(float)
    order = np.argsort(costs + 0.9 * rng.random(len(costs)) * (costs > 0), kind="stable")
    keys = arrays.keys(strokes[:, -1]) + np.isinf(strokes[4:, -1]).all(0)
    order = order[np.sort(np.unique(keys[order], return_index=True)[1])]
    return _Offers(strokes[:, :, order], costs[order])


def _crossings(offers: _Offers, rng: np.random.Generator) -> _Crossings:
    table = arrays.crossings(*(offers.curves[:, :count] for count in CROSSED))
    which, first, second = np.nonzero(np.triu(np.abs(table).max(0) < REACH, 1))
    points, cost = table[:, which, first, second], offers.cost[first] + offers.cost[second]
    order = np.argsort(cost.astype(np.int16), kind="stable")
    _, best, ways = np.unique(arrays.keys(points)[order], return_index=True, return_counts=True)
    best = order[best]
    # A point that many pairs of curves agree on is more often a useful one.
    best = best[np.argsort(cost[best] - np.log(ways) + WHIM * rng.random(len(best)))]
    return _Crossings(points[:, best], np.stack([first[best], second[best]], 1), cost[best])


_passing = program(passing_through_origin)


def _distant_routes(
    aim: np.ndarray, goal: Goal, offers: _Offers, crossings: _Crossings
) -> Iterator[tuple[float, arrays.Curves]]:
    """Lines and circles through `aim` that are drawn from two crossings, with their costs."""
    near = crossings.points[:, :DISTANT_POINTS]
    offsets = np.where(arrays.coincidence(near, aim)[:, 0], np.nan, near - aim)
    for tool, hits in enumerate(_passing(*padded(offsets, DISTANT_POINTS))):
        pairs = np.stack(np.divmod(np.flatnonzero(hits), DISTANT_POINTS))
        pairs = pairs[:, (pairs[0] != pairs[1]) & goal.tools[tool]]
        pairs = pairs[:, np.argsort(crossings.cost[pairs].sum(0), kind="stable")[:MAX_HITS]]
        curves = tools.use(tool, near[:, pairs[[0, 1, 1]]].transpose(1, 0, 2))[:, 0]
        for k in np.sort(np.unique(arrays.keys(curves), return_index=True)[1])[:6]:
            helpers = offers.drawing(crossings.made_by[pairs[:, k]].ravel())
            yield crossings.cost[pairs[:, k]].sum() + 1, np.hstack([helpers, curves[:, k, None]])


def _ways_to(
    aim: np.ndarray, goal: Goal, offers: _Offers, crossings: _Crossings, through: np.ndarray
) -> Iterator[arrays.Curves]:
    """Sets of curves of which two cross at `aim`."""
    routes = [(offers.cost[k], offers.drawing([k])) for k in np.flatnonzero(through)[:6]]
    if len(routes) < 2 or routes[1][0] > 3:
        routes += _distant_routes(aim, goal, offers, crossings)
    routes = sorted(routes, key=lambda route: route[0])[:8]
    ends = np.array([curves[:, -1] for _, curves in routes]).reshape(-1, 6).T
    meet = (np.abs(arrays.crossings(ends, ends) - aim[:, None, None]).sum(0) < 1e-8).any(0)
    for first, second in np.argwhere(np.triu(meet, 1)):
        yield np.hstack([routes[first][1], routes[second][1]])


def _aims(
    state: _State, goal: Goal, short: Bool[np.ndarray, "curves"], rng: np.random.Generator
) -> arrays.Points:
    """The required points, then where curves `short` of points meet each other or the figure."""
    wanted = goal.curves[:, short]
    spots = [arrays.crossings(wanted, other).reshape(2, -1) for other in (wanted, state.curves)]
    aims = np.hstack([goal.points, *(rng.permutation(some, axis=1) for some in spots)])
    aims = aims[:, np.abs(aims).max(0) < REACH]
    aims = aims[:, ~arrays.coincidence(aims, state.points).any(1)]
    return aims[:, arrays.distinct(arrays.coincidence(aims, aims))][:, :MAX_AIMS]


def _gains(
    state: _State, goal: Goal, missing: np.ndarray, rng: np.random.Generator
) -> Iterator[_Gain]:
    offers = _offers(state, goal, rng)
    for offer, _ in np.argwhere(arrays.coverage(offers.curves, goal.curves[:, missing])):
        yield _Gain(offers.drawing([offer]), np.empty((2, 0)), 2.0)

    crossings = _crossings(offers, rng)
    support = arrays.incidence(state.points, goal.curves).sum(0)
    short = missing & (support < np.where(goal.curves[3] > 0, 1, 2))

    def worth(point: np.ndarray) -> float:
        required = arrays.coincidence(point, goal.points).any()
        return float(arrays.incidence(point, goal.curves[:, short]).sum() + 2 * required)

    aims = _aims(state, goal, short, rng)
    for aim, through in zip(aims.T[:, :, None], arrays.incidence(aims, offers.curves), strict=True):
        value = worth(aim)
        for curves in _ways_to(aim, goal, offers, crossings, through):
            yield _Gain(curves, aim, value)

    def bring(some: np.ndarray, value: float) -> _Gain:
        curves = offers.drawing(crossings.made_by[some].ravel())
        return _Gain(curves, crossings.points[:, some], value)

    fresh = np.flatnonzero(~np.isin(arrays.keys(crossings.points), arrays.keys(state.points)))
    if short.any():
        lands = arrays.incidence(crossings.points[:, fresh[:16384]], goal.curves[:, short]).any(1)
        for k in fresh[np.flatnonzero(lands)[:4], None]:
            yield bring(k, worth(crossings.points[:, k]))
    # A subgoal halfway to a crossing comes within reach once that crossing is in hand.
    near = fresh[:HALFWAY_POINTS]
    halfway = arrays.midpoints(crossings.points[:, near], state.points).reshape(2, -1)
    leads = arrays.incidence(halfway, goal.curves[:, short]).any(1) | arrays.coincidence(
        halfway, aims
    ).any(1)
    for k in near[np.flatnonzero(leads)[:4, None] // state.points.shape[1]]:
        yield bring(k, 0.1)
    # With no subgoal in reach, more points in hand let the next round see farther.
    if len(fresh):
        yield bring(rng.permutation(fresh[:16])[:3], 0.01)


def _finished(state: _State, goal: Goal) -> tuple[bool, Bool[np.ndarray, "curves"]]:
    whole = state.curves[:, np.isinf(state.curves[4:]).all(0)]
    missing = ~arrays.coverage(whole, goal.curves).any(0)
    return arrays.coincidence(state.points, goal.points).any(0).all() and not missing.any(), missing


def _hosts_for(board: Board, limit: int, rng: np.random.Generator) -> list[int]:
    """Tools take points, so each given curve needs enough of them to be of use."""
    hosts = []
    for k, count in enumerate(arrays.incidence(board.points, board.curves).sum(0)):
        hosts += [k] * max(0, 2 - count)
    if board.points.shape[1] + len(hosts) < 3 or "circle" not in board.problem.tools:
        hosts += [PLANE] * int(rng.integers(3))
    return list(rng.permutation(hosts)[:limit]) if hosts else []


def plan(
    board: Board, goal: Goal, free_points: int, rng: np.random.Generator
) -> Iterator[Sketch | None]:
    """One attempt. It pauses with None after each round, and ends with a sketch if it succeeds."""
    free = scatter(board, _hosts_for(board, free_points, rng), rng)
    state = _State(board.curves, np.hstack([board.points, arrays.from_complex(p.at for p in free)]))
    for _ in range(MAX_ROUNDS):
        finished, missing = _finished(state, goal)
        if finished:
            yield Sketch(free, state.curves[:, board.curves.shape[1] :])
        if finished or state.curves.shape[1] > MAX_CURVES:
            return
        gains = list(_gains(state, goal, missing, rng))
        if not gains:
            return
        prices = [
            (state.undrawn(gain.curves).shape[1] + WHIM * rng.random()) / max(gain.worth, 0.001)
            + 100 * (gain.worth < 1)
            for gain in gains
        ]
        state = state.after(gains[int(np.argmin(prices))])
        yield None
