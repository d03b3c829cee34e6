"""What the compound tools put within reach of some points, and the routes from there to an aim."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from construct_search.kernel.curves import lies_on
from construct_search.kernel.figure import CIRCLE, LINE, passing_through_origin
from construct_search.search import arrays
from construct_search.search.devices import jitted, padded
from construct_search.search.goal import Goal
from construct_search.search.planner import tools

MAX_IN_HAND = 12
CROSSED = (128, 768)  # the cheapest curves are crossed with the fairly cheap ones
DISTANT_POINTS = (768, 1536)  # crossings that may be joined by one more line or circle
ALL_CROSSINGS = 1 << 16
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


class View(NamedTuple):
    """What one round can see."""

    offers: _Offers
    crossings: _Crossings
    hand: arrays.Points


def _offers(
    drawn: arrays.Curves, goal: Goal, hand: arrays.Points, rng: np.random.Generator
) -> _Offers:
    """What is drawn, and every result of a tool on the points in hand."""
    uses = []
    for k, tool in enumerate(tools.TOOLS):
        chosen = np.array(list(itertools.permutations(range(hand.shape[1]), tool.points)), int)
        if len(chosen):
            strokes = tools.use(k, hand[:, chosen[:, [0, 1, -1]]].transpose(2, 0, 1))
            usable = ~np.isnan(strokes).any((0, 1))
            usable &= np.array(goal.tools)[(strokes[3] > 0).astype(int)].all(0)
            uses.append(strokes[:, :, usable])
    cost = [np.zeros(drawn.shape[1])]
    cost += [(~arrays.among(strokes, arrays.whole(drawn))).sum(0) for strokes in uses]
    strokes = np.concatenate(
        [
            np.pad(some, ((0, 0), (tools.MOST_STROKES - some.shape[1], 0), (0, 0)), "edge")
            for some in (drawn[:, None], *uses)
        ],
        -1,
    )
    costs = np.concatenate(cost).astype(float)
    order = np.argsort(costs + 0.9 * rng.random(len(costs)) * (costs > 0), kind="stable")
    keys = arrays.keys(strokes[:, -1]) + np.isinf(strokes[4:, -1]).all(0)
    order = order[arrays.first_of_each(keys[order])]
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


def look_around(
    drawn: arrays.Curves, points: arrays.Points, goal: Goal, rng: np.random.Generator
) -> View:
    """Takes the two newest points in hand, with as many others as fit."""
    newest, others = points[:, -2:], rng.permutation(points[:, :-2], axis=1)
    hand = np.hstack([newest, others])[:, :MAX_IN_HAND]
    offers = _offers(drawn, goal, hand, rng)
    return View(offers, _crossings(offers, rng), hand)


_passing = jitted(passing_through_origin)
_lying_on = jitted(lambda points, curves: lies_on(points[:, None], curves[:, :, None]))
Route = tuple[float, arrays.Curves]  # a cost, and strokes whose last passes through some aim


def landings(crossings: _Crossings, curves: arrays.Curves) -> list[np.ndarray]:
    """For each of a few curves, the crossings that lie on it."""
    table = _lying_on(padded(crossings.points, ALL_CROSSINGS), padded(curves, 2 * MAX_IN_HAND))
    return [np.flatnonzero(row) for row in table[: curves.shape[1]]]


def curves_back_from(aim: np.ndarray, goal: Goal, hand: arrays.Points) -> arrays.Curves:
    """The curves from a point in hand through `aim`: any other point on one would give it."""
    triples = np.stack(np.broadcast_arrays(hand, aim, aim))
    return np.hstack(
        [tools.use(tool, triples)[:, 0] for tool in (LINE, CIRCLE) if goal.tools[tool]]
    )


def _routes_from_hand(aim: np.ndarray, goal: Goal, view: View) -> Iterator[Route]:
    """Curves through `aim` that are drawn from a point in hand and a crossing."""
    offers, crossings, hand = view
    curves = curves_back_from(aim, goal, hand)
    for curve, landed in zip(curves.T, landings(crossings, curves), strict=False):
        if not len(landed := landed[:4]):
            continue
        known = arrays.coincidence(crossings.points[:, landed], np.hstack([aim, hand]))
        for k in landed[~known.any(1)][:1]:
            helpers = offers.drawing(crossings.made_by[k])
            yield crossings.cost[k] + 1, np.hstack([helpers, curve[:, None]])


def _routes_from_crossings(aim: np.ndarray, goal: Goal, view: View, count: int) -> Iterator[Route]:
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
        for k in arrays.first_of_each(arrays.keys(curves))[:6]:
            helpers = offers.drawing(crossings.made_by[pairs[:, k]].ravel())
            yield crossings.cost[pairs[:, k]].sum() + 1, np.hstack([helpers, curves[:, k, None]])


def ways_to(
    aims: arrays.Points, goal: Goal, view: View, thorough: bool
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
        cheapest = arrays.first_of_each(arrays.keys(ends))[:6]
        if len(cheapest) > 1:
            routes, ends = [routes[k] for k in cheapest], ends[:, cheapest]
            misses = np.abs(arrays.crossings(ends, ends) - aim[:, None, None]).sum(0)
            meet = (misses < ON_TARGET).any(0)
            for first, second in np.argwhere(np.triu(meet, 1)):
                yield aim, np.hstack([routes[first][1], routes[second][1]])
