"""What one use of each tool would draw from the points in focus."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.search.planner.candidates import (
    CIRCLE,
    CROSSING,
    KNOWN,
    LINE,
    MAX_INPUTS,
    POINT,
    Candidates,
    Costs,
    Places,
    bits_in,
    joined,
)
from construct_search.search.planner.keys import Indices, cheapest_of_each, quantised
from construct_search.search.planner.tools import NAMES, TOOLS

Uses = Int[np.ndarray, "uses inputs"]

REACH = 12.0  # a helper that lies farther out, or is smaller than its inverse square, is shaky
BASE_LINES = 20  # the cheapest, that get perpendiculars and parallels
BISECTED_LINES = 10
CARRIED_LENGTHS = 24


class Settings(NamedTuple):
    """How widely to look, and how to rank what is seen."""

    prices: Mapping[str, float]  # of the tools that may be used
    appeals: Mapping[str, float]  # which stand in for the prices in a rank
    crossed: tuple[int, int] = (80, 320)  # the cheapest curves are crossed with the fairly cheap
    points: int = 1200  # crossings that are kept
    focus: int = 12  # points; the tools' uses grow with its cube
    fills_focus: bool = False  # with cheap crossings, for a second generation of curves
    noise: float = 1.5  # moves, added at random to each rank so that no two plans are alike
    thrift: float = 1.0  # how much the curves that are planned already count in a rank
    risk: float = 0.0  # moves, added to a crossing that other figures may lack


def tuples(*choices: Indices) -> Uses:
    """Every way to take one of each."""
    return np.stack(np.meshgrid(*choices, indexing="ij"), -1).reshape(-1, len(choices))


def subsets(choices: Indices, size: int) -> Uses:
    """Every way to take a few."""
    return np.array([*itertools.combinations(choices.tolist(), size)], int).reshape(-1, size)


class Library:
    """Candidates that refer to each other by index. The known objects come first.

    `points` and `curves` list the distinct ones, the most promising first.
    """

    def __init__(
        self, known: Candidates, focus: Indices, settings: Settings, rng: np.random.Generator
    ) -> None:
        self.all, self.focus, self.settings, self.rng = known, focus, settings, rng
        rebates = [settings.prices.get(name, 0) - settings.appeals.get(name, 0) for name in NAMES]
        self._rebates = np.array([*rebates, 0, 0])  # the last two are CROSSING's and KNOWN's
        self.points = self.ranked(np.flatnonzero(known.kind == POINT))
        self.curves = self.ranked(np.flatnonzero(known.kind != POINT))

    def appeal(self, rows: Candidates) -> Costs:
        """What the tools that are not planned yet add to some ranks."""
        return rows.extra - self._rebates[rows.tool]

    def ranked(self, some: Indices, noise: float = 1.0) -> Indices:
        """Distinct candidates by their cost, with ties broken at random."""
        rows = self.all.take(some)
        best, _ = cheapest_of_each(rows.keys(), rows.cost)
        ranks = self.settings.thrift * bits_in(rows.needs[best]) + self.appeal(rows)[best]
        return some[best[np.argsort(ranks + noise * self.rng.random(len(best)))]]

    def add(self, rows: Candidates) -> Indices:
        start, self.all = len(self.all.kind), joined([self.all, rows])
        return np.arange(start, len(self.all.kind))

    def _resting_on(self, uses: Uses, kind: int, tool: int, a: Places, b: Places) -> Candidates:
        """New candidates, which cost what their inputs do."""
        needs, extra = self.all.needs[uses[:, 0]], self.all.extra[uses[:, 0]]
        for k in range(1, uses.shape[1]):
            needs |= self.all.needs[uses[:, k]]
            extra += self.all.extra[uses[:, k]] * (uses[:, :k] != uses[:, k, None]).all(1)
        padding = np.repeat(uses[:, :1], MAX_INPUTS - uses.shape[1], 1)
        kinds, tools = (np.full(len(uses), value) for value in (kind, tool))
        return Candidates(kinds, a, b, needs, extra, tools, np.hstack([uses, padding]))

    def applied(self, name: str, uses: Uses) -> tuple[Candidates, Indices]:
        """A tool's results, and which of the uses gave one."""
        tool, prices = TOOLS[name], self.settings.prices
        uses = uses if name in prices else uses[:0]
        with np.errstate(all="ignore"):
            a, b = tool.formula(*((self.all.a[k], self.all.b[k]) for k in uses.T))
            size = np.abs(b - a)
        good = np.flatnonzero((size > REACH**-2) & (size + np.abs(a) < 2 * REACH))
        uses, price = uses[good], prices.get(name, 0.0)
        if tool.lengths:
            is_at_center = (uses[:, 1:] == uses[:, :1]).reshape(-1, tool.lengths, 2).any(2)
            price += np.where(is_at_center, 1, prices.get("compass", 0)).sum(1)
        rows = self._resting_on(uses, tool.kind, NAMES.index(name), a[good], b[good])
        return rows._replace(extra=rows.extra + price), good

    def _draw(self, uses: Mapping[str, Uses]) -> None:
        made = self.add(joined([self.applied(name, some)[0] for name, some in uses.items()]))
        self.curves = self.ranked(np.concatenate([self.curves, made]), self.settings.noise)

    @property
    def lines(self) -> Indices:
        return self.curves[self.all.kind[self.curves] >= LINE]

    def cheapest_spans(self, spans: Uses, count: int) -> Uses:
        """Pairs of points at different distances. Those along a known line come first."""
        known = self.all.take(self.lines[self.all.tool[self.lines] == KNOWN])
        on = known.offsets(self.all.a[spans.ravel()]) < SAME_PLACE
        costs = self.settings.thrift * self.all.cost[spans].sum(1) + self.rng.random(len(spans))
        costs += ~(on[::2] & on[1::2]).any(1)
        best, _ = cheapest_of_each(quantised(self.lengths(spans)), costs)
        return spans[best[np.argsort(costs[best])[:count]]]

    def lengths(self, spans: Uses) -> Costs:
        return np.abs(self.all.a[spans[:, 0]] - self.all.a[spans[:, 1]])

    def draw_all(self, spans: Uses, circles: Indices) -> None:
        """Uses every tool on the points in focus, some lengths and some important circles."""
        focus, pairs = self.focus, subsets(self.focus, 2)
        on_pairs = dict.fromkeys(("line", "perpendicular_bisector", "circle_on_diameter"), pairs)
        self._draw(on_pairs | {"circle": np.vstack([pairs, pairs[:, ::-1]])})
        spans = self.cheapest_spans(spans, CARRIED_LENGTHS)
        carried = tuples(focus, np.arange(len(spans)))
        beside, corners = tuples(focus, self.lines[:BASE_LINES]), tuples(focus, focus, focus)
        arms = subsets(self.lines[:BISECTED_LINES], 2)
        rounds = self.curves[self.all.kind[self.curves] == CIRCLE]
        uses = {
            "perpendicular": beside,
            "parallel": beside,
            "angle_bisector": arms,
            "outer_bisector": arms,
            "corner_bisector": corners[corners[:, 1] < corners[:, 2]],
            "compass": np.hstack([carried[:, :1], spans[carried[:, 1]]]),
            "circumcircle": subsets(focus, 3),
            "polar": tuples(focus, circles),
            "radical_axis": tuples(circles, np.union1d(circles, rounds[:BASE_LINES])),
        }
        self._draw(uses)

    def crossing(self, pairs: Uses, at: Places) -> Candidates:
        """The points where pairs of curves cross."""
        return self._resting_on(pairs, POINT, CROSSING, at, at)

    def add_points(self, points: Candidates) -> Indices:
        """Lists more points among the distinct ones."""
        added = self.add(points)
        self.points = self.ranked(np.concatenate([self.points, added]))
        return added
