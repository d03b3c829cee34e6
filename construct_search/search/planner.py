"""Builds a long construction quickly, one subgoal at a time, with compound tools.

A round applies every tool to the points in hand, crosses the results, and keeps the cheapest
way to one subgoal: a goal curve, a point that the goal needs, or a point on a goal curve.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from construct_search.kernel.curves import lies_on
from construct_search.kernel.figure import CIRCLE, LINE, passing_through_origin
from construct_search.search import arrays, tools
from construct_search.search.assembly import Sketch
from construct_search.search.board import PLANE, Board, scatter
from construct_search.search.devices import padded, program
from construct_search.search.goal import Goal

MAX_IN_HAND = 12
MAX_ROUNDS = 24
PATIENCE = 4  # rounds in a row that gain nothing, before starting afresh
MAX_CURVES = 110
CROSSED = (128, 768)  # the cheapest curves are crossed with the fairly cheap ones
DISTANT_POINTS = (768, 1536)  # crossings that may be joined by one more line or circle
HALFWAY_POINTS = 512
ALL_CROSSINGS = 1 << 16
MAX_STONES = 48
MAX_AIMS = 10
MAX_HITS = 2048
ON_TARGET = 2e-12  # among so many curves, some meet an aim to the kernel's tolerance by chance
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


class _View(NamedTuple):
    """What one round can see."""

    offers: _Offers
    crossings: _Crossings
    hand: arrays.Points


class _Gain(NamedTuple):
    """Curves to draw, and the points that they bring to hand."""

    curves: arrays.Curves
    points: arrays.Points
    worth: float = 1.0


def _whole(curves: arrays.Curves) -> arrays.Curves:
    """Without the given segments and rays, which a line can still extend."""
    return curves[:, np.isinf(curves[4:]).all(0)]


class _State(NamedTuple):
    curves: arrays.Curves
    points: arrays.Points

    def after(self, gain: _Gain) -> "_State":
        curves = np.hstack([self.curves, self.undrawn(gain.curves)])
        points = np.hstack([self.points, gain.points])
        return _State(curves, points[:, arrays.distinct(arrays.coincidence(points, points))])

    def undrawn(self, curves: arrays.Curves) -> arrays.Curves:
        curves = _whole(curves)
        keys = arrays.keys(curves)
        first = np.sort(np.unique(keys, return_index=True)[1])
        return curves[:, first[~np.isin(keys[first], arrays.keys(_whole(self.curves)))]]


def _offers(state: _State, goal: Goal, hand: arrays.Points, rng: np.random.Generator) -> _Offers:
    """What is drawn, and every result of a tool on the points in hand."""
    uses = []
    for k, tool in enumerate(tools.TOOLS):
        chosen = np.array(list(itertools.permutations(range(hand.shape[1]), tool.points)), int)
        if len(chosen):
            strokes = tools.use(k, hand[:, chosen[:, [0, 1, -1]]].transpose(2, 0, 1))
            usable = ~np.isnan(strokes).any((0, 1))
            usable &= np.array(goal.tools)[(strokes[3] > 0).astype(int)].all(0)
            uses.append(strokes[:, :, usable])
    whole = arrays.keys(_whole(state.curves))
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
_lying_on = program(lambda points, curves: lies_on(points[:, None], curves[:, :, None]))
Route = tuple[float, arrays.Curves]  # a cost, and strokes whose last passes through some aim


def _landings(crossings: _Crossings, curves: arrays.Curves) -> list[np.ndarray]:
    """For each of a few curves, the crossings that lie on it."""
    table = _lying_on(padded(crossings.points, ALL_CROSSINGS), padded(curves, 2 * MAX_IN_HAND))
    return [np.flatnonzero(row) for row in table[: curves.shape[1]]]


def _backwards(aim: np.ndarray, goal: Goal, hand: arrays.Points) -> arrays.Curves:
    """The curves from a point in hand through `aim`: any other point on one would give it."""
    triples = np.stack(np.broadcast_arrays(hand, aim, aim))
    return np.hstack(
        [tools.use(tool, triples)[:, 0] for tool in (LINE, CIRCLE) if goal.tools[tool]]
    )


def _routes_from_hand(aim: np.ndarray, goal: Goal, view: _View) -> Iterator[Route]:
    """Curves through `aim` that are drawn from a point in hand and a crossing."""
    offers, crossings, hand = view
    curves = _backwards(aim, goal, hand)
    for curve, landed in zip(curves.T, _landings(crossings, curves), strict=False):
        if not len(landed := landed[:4]):
            continue
        known = arrays.coincidence(crossings.points[:, landed], np.hstack([aim, hand]))
        for k in landed[~known.any(1)][:1]:
            yield (
                crossings.cost[k] + 1,
                np.hstack([offers.drawing(crossings.made_by[k]), curve[:, None]]),
            )


def _routes_from_crossings(aim: np.ndarray, goal: Goal, view: _View, count: int) -> Iterator[Route]:
    """Curves through `aim` that are drawn from two of the `count` best crossings."""
    offers, crossings, _ = view
    near = crossings.points[:, :count]
    offsets = np.where(np.abs(near - aim).sum(0) < arrays.KEY_STEP, np.nan, near - aim)
    for tool, hits in enumerate(_passing(*padded(offsets, count))):
        pairs = np.stack(np.divmod(np.flatnonzero(hits), count))
        pairs = pairs[:, (pairs[0] != pairs[1]) & goal.tools[tool]]
        if not pairs.size:
            continue
        pairs = pairs[:, np.argsort(crossings.cost[pairs].sum(0), kind="stable")[:MAX_HITS]]
        curves = tools.use(tool, near[:, pairs[[0, 1, 1]]].transpose(1, 0, 2))[:, 0]
        for k in np.sort(np.unique(arrays.keys(curves), return_index=True)[1])[:6]:
            helpers = offers.drawing(crossings.made_by[pairs[:, k]].ravel())
            yield crossings.cost[pairs[:, k]].sum() + 1, np.hstack([helpers, curves[:, k, None]])


def _ways_to(
    aims: arrays.Points, goal: Goal, view: _View, thorough: bool
) -> Iterator[tuple[np.ndarray, arrays.Curves]]:
    """Aims, each with sets of curves of which two cross there."""
    offers = view.offers
    for aim, through in zip(aims.T[:, :, None], arrays.incidence(aims, offers.curves), strict=True):
        routes = [(offers.cost[k], offers.drawing([k])) for k in np.flatnonzero(through)[:6]]
        if len(set(arrays.keys(offers.curves[:, through & (offers.cost <= 3)]))) < 2:
            routes += _routes_from_crossings(aim, goal, view, DISTANT_POINTS[thorough])
            routes += _routes_from_hand(aim, goal, view) if thorough else []
        routes.sort(key=lambda route: route[0])
        ends = np.array([curves[:, -1] for _, curves in routes]).reshape(-1, 6).T
        cheapest = np.sort(np.unique(arrays.keys(ends), return_index=True)[1])[:6]
        if len(cheapest) > 1:
            routes, ends = [routes[k] for k in cheapest], ends[:, cheapest]
            meet = (
                np.abs(arrays.crossings(ends, ends) - aim[:, None, None]).sum(0) < ON_TARGET
            ).any(0)
            for first, second in np.argwhere(np.triu(meet, 1)):
                yield aim, np.hstack([routes[first][1], routes[second][1]])


def _unknown(points: arrays.Points, known: arrays.Points) -> arrays.Points:
    points = points[:, ~arrays.coincidence(points, known).any(1)]
    return points[:, arrays.distinct(arrays.coincidence(points, points))]


def _aims(
    state: _State, goal: Goal, short: arrays.Curves, rng: np.random.Generator
) -> arrays.Points:
    """The required points, then where curves `short` of points meet each other or the figure."""
    spots = [arrays.crossings(short, other).reshape(2, -1) for other in (short, state.curves)]
    aims = np.hstack([goal.points, *(rng.permutation(some, axis=1) for some in spots)])
    return _unknown(aims[:, np.abs(aims).max(0) < REACH], state.points)[:, :MAX_AIMS]


def _bring(view: _View, some: np.ndarray, worth: float) -> _Gain:
    offers, crossings, _ = view
    return _Gain(offers.drawing(crossings.made_by[some].ravel()), crossings.points[:, some], worth)


def _stepping_stones(
    state: _State,
    goal: Goal,
    view: _View,
    aims: arrays.Points,
    wanted: arrays.Curves,
    rng: np.random.Generator,
) -> Iterator[_Gain]:
    """With no subgoal in reach: points that would bring one within reach, or else any good ones."""
    crossings = view.crossings
    fresh = np.flatnonzero(
        ~np.isin(arrays.keys(crossings.points[:, :HALFWAY_POINTS]), arrays.keys(state.points))
    )
    halfway = arrays.midpoints(crossings.points[:, fresh], view.hand).reshape(2, -1)
    leads = arrays.incidence(halfway, wanted).any(1) | arrays.coincidence(halfway, aims).any(1)
    for lead in np.flatnonzero(leads)[:4]:
        crossing, known = divmod(lead, view.hand.shape[1])
        brought = _bring(view, fresh[[crossing]], 0.5)
        ends = np.stack([brought.points, view.hand[:, [known]], brought.points])
        strokes = tools.use(tools.CIRCLE_ON_DIAMETER, ends)[:, :-1, 0]  # its centre is halfway
        if all(goal.tools) and not np.isnan(strokes).any():
            yield _Gain(np.hstack([brought.curves, strokes]), halfway[:, [lead]])
    if aims.size and rng.random() < 0.4:
        backwards = np.hstack([_backwards(aim, goal, view.hand) for aim in aims.T[:4, :, None]])
        backwards = backwards[:, ~np.isin(arrays.keys(backwards), arrays.keys(view.offers.curves))]
        stones = arrays.crossings(backwards, view.offers.curves[:, :16]).reshape(2, -1)
        stones = _unknown(
            rng.permutation(stones[:, np.abs(stones).max(0) < REACH], axis=1)[:, :128],
            np.hstack([state.points, aims]),
        )
        for stone, curves in _ways_to(stones[:, :MAX_STONES], goal, view, thorough=False):
            yield _Gain(curves, stone, 0.5)
            return
    if len(fresh):
        # Where drawn or simple lines meet is where a geometer would look first.
        is_plain = (view.offers.curves[3, crossings.made_by[fresh]] == 0).all(1)
        plain = fresh[is_plain][np.argsort(crossings.cost[fresh[is_plain]], kind="stable")]
        yield _bring(view, np.r_[rng.permutation(plain[:5])[:2], rng.choice(fresh[:16])], 0.001)


def _gains(state: _State, goal: Goal, missing: np.ndarray, rng: np.random.Generator) -> list[_Gain]:
    newest = np.arange(state.points.shape[1])[-2:]
    hand = state.points[
        :, np.r_[newest, rng.permutation(state.points.shape[1] - len(newest))][:MAX_IN_HAND]
    ]
    offers = _offers(state, goal, hand, rng)
    view = _View(offers, _crossings(offers, rng), hand)
    support = arrays.incidence(state.points, goal.curves).sum(0)
    short = goal.curves[:, missing & (support < np.where(goal.curves[3] > 0, 1, 2))]

    def worth(point: np.ndarray) -> float:
        return float(
            arrays.incidence(point, short).sum() + 2 * arrays.coincidence(point, goal.points).any()
        )

    drawable = np.flatnonzero(
        arrays.coverage(offers.curves, goal.curves[:, missing]).any(1)
    ).tolist()
    gains = [_Gain(offers.drawing([offer]), np.empty((2, 0)), 2.0) for offer in drawable]
    aims = _aims(state, goal, short, rng)
    gains += [
        _Gain(curves, aim, worth(aim)) for aim, curves in _ways_to(aims, goal, view, thorough=True)
    ]
    for landed in _landings(view.crossings, short):
        for k in landed[
            ~np.isin(arrays.keys(view.crossings.points[:, landed]), arrays.keys(state.points))
        ][:3, None]:
            gains.append(_bring(view, k, worth(view.crossings.points[:, k])))
    return gains or list(_stepping_stones(state, goal, view, aims, short, rng))


def _finished(state: _State, goal: Goal) -> tuple[bool, Bool[np.ndarray, "curves"]]:
    whole = _whole(state.curves)
    missing = arrays.coverage(whole, goal.curves).sum(0) == 0
    has_points = arrays.coincidence(state.points, goal.points).any(0).all()
    return bool(has_points and not missing.any()), missing


def _hosts_for(board: Board, limit: int, rng: np.random.Generator) -> list[int]:
    """Tools take points, so each given curve needs enough of them to be of use."""
    if board.points.shape[1] > 1 and rng.random() < 0.5:  # they also crowd out useful points
        return []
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
    idle = 0
    for _ in range(MAX_ROUNDS):
        finished, missing = _finished(state, goal)
        if finished:
            yield Sketch(free, state.curves[:, board.curves.shape[1] :])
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
