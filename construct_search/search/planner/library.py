"""What one use of each tool would draw from the points in focus, and where those curves cross."""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from construct_search.geometry.crossings import chord
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.search.planner.candidates import (
    CIRCLE,
    CROSSING,
    LINE,
    MAX_INPUTS,
    POINT,
    RAY,
    Candidates,
    Costs,
    Indices,
    Places,
    bits_in,
    cheapest_of_each,
    fold,
    joined,
    quantised,
)
from construct_search.search.planner.tools import NAMES, TOOLS

Uses = Int[np.ndarray, "uses inputs"]

REACH = 12.0  # a helper that lies farther out, or is smaller than its inverse square, is shaky
BASE_LINES = 20  # the cheapest, that get perpendiculars and parallels
BISECTED_LINES = 10
CARRIED_LENGTHS = 24


class Settings(NamedTuple):
    """How widely to look, and how to rank what is seen."""

    prices: Mapping[str, float]  # of the tools that may be used
    crossed: tuple[int, int] = (80, 320)  # the cheapest curves are crossed with the fairly cheap
    points: int = 1200  # crossings that are kept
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
        self.points = self.ranked(np.flatnonzero(known.kind == POINT))
        self.curves = self.ranked(np.flatnonzero(known.kind != POINT))

    def ranked(self, some: Indices, noise: float = 1.0) -> Indices:
        """Distinct candidates by their cost, with ties broken at random."""
        rows = self.all.take(some)
        best, _ = cheapest_of_each(rows.keys(), rows.cost)
        ranks = self.settings.thrift * bits_in(rows.needs[best]) + rows.extra[best]
        return some[best[np.argsort(ranks + noise * self.rng.random(len(best)))]]

    def add(self, rows: Candidates) -> Indices:
        start, self.all = self.all.count, joined([self.all, rows])
        return np.arange(start, self.all.count)

    def resting_on(self, uses: Uses, kind: int, tool: int, a: Places, b: Places) -> Candidates:
        """New candidates, which cost what their inputs do."""
        needs = np.bitwise_or.reduce([self.all.needs[column] for column in uses.T])
        padding = np.repeat(uses[:, :1], MAX_INPUTS - uses.shape[1], 1)
        ordered = np.sort(uses, 1)
        extra = (self.all.extra[ordered] * (np.diff(ordered, prepend=-1) > 0)).sum(1)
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
        rows = self.resting_on(uses, tool.kind, NAMES.index(name), a[good], b[good])
        return rows._replace(extra=rows.extra + price), good

    def _draw(self, uses: Iterator[tuple[str, Uses]]) -> None:
        made = self.add(joined([self.applied(name, some)[0] for name, some in uses]))
        self.curves = self.ranked(np.concatenate([self.curves, made]), self.settings.noise)

    @property
    def lines(self) -> Indices:
        return self.curves[self.all.kind[self.curves] >= LINE]

    def cheapest_spans(self, spans: Uses, count: int) -> Uses:
        """Pairs of points at different distances."""
        costs = self.all.take(spans).cost.sum(1) + self.rng.random(len(spans))
        best, _ = cheapest_of_each(quantised(self.lengths(spans)), costs)
        return spans[best[np.argsort(costs[best])[:count]]]

    def lengths(self, spans: Uses) -> Costs:
        return np.abs(self.all.a[spans[:, 0]] - self.all.a[spans[:, 1]])

    def draw_all(self, spans: Uses, circles: Indices) -> None:
        """Uses every tool on the points in focus, some lengths and some important circles."""
        focus, pairs = self.focus, subsets(self.focus, 2)
        on_pairs = ("line", "circle", "perpendicular_bisector", "circle_on_diameter")
        self._draw(iter([*((name, pairs) for name in on_pairs), ("circle", pairs[:, ::-1])]))
        spans = self.cheapest_spans(spans, CARRIED_LENGTHS)
        carried = tuples(focus, np.arange(len(spans)))
        beside, arms = (
            tuples(focus, self.lines[:BASE_LINES]),
            subsets(self.lines[:BISECTED_LINES], 2),
        )
        corners, rounds = (
            tuples(focus, focus, focus),
            self.curves[self.all.kind[self.curves] == CIRCLE],
        )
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
        self._draw(iter(uses.items()))

    def _must_meet(self, f: Candidates, g: Candidates) -> np.ndarray:
        """Which pairs meet in every figure: through a common point, or through a centre."""
        at = self.all.a[self.focus]
        f_on, g_on = ((rows.offsets(at) < SAME_PLACE).astype(np.float32) for rows in (f, g))
        f_centred, g_centred = f.offsets(g.a).T < SAME_PLACE, g.offsets(f.a) < SAME_PLACE
        f_line, g_line = (f.kind >= LINE)[:, None], g.kind >= LINE
        return (f_on.T @ g_on > 0) | (
            (f_line | g_centred) & (g_line | f_centred) & (f_line | g_line | f_centred)
        )

    def _crossings(self, first: Indices, second: Indices) -> Iterator[tuple[Places, Uses, Costs]]:
        """Where some curves of one kind meet some others of one kind."""
        f, g = self.all.take(first[:, None]), self.all.take(second)
        with np.errstate(all="ignore"):
            middle, half, margin = chord(
                *(rows.circles if rows.kind.flat[0] == CIRCLE else rows.lines for rows in (f, g))
            )
        is_real = (margin > 0) & (first[:, None] != second) & (np.abs(middle) < REACH)
        costs = self.settings.thrift * bits_in(f.needs | g.needs) + f.extra + g.extra
        if self.settings.risk and np.ndim(half):
            costs += self.settings.risk * ~self._must_meet(self.all.take(first), g)
        for at in (middle + half, middle - half) if np.ndim(half) else (middle,):
            is_within = is_real
            for rows in (f, g):
                is_within = is_within & rows.reaches(at) if rows.kind.max() >= RAY else is_within
            rows_at, columns = np.nonzero(is_within)
            yield at[is_within], np.stack([first[rows_at], second[columns]], 1), costs[is_within]

    def crossings(self, must_need: bool = False) -> Candidates:
        """The most promising crossings; with `must_need`, of those that rest on a planned curve."""
        rows, columns = (self.curves[:count] for count in self.settings.crossed)
        by_kind = [
            [some[(self.all.kind[some] == CIRCLE) == is_round] for is_round in (False, True)]
            for some in (rows, columns)
        ]
        blocks = [
            block
            for f, g in itertools.product(*by_kind)
            if len(f) and len(g)
            for block in self._crossings(f, g)
        ]
        at, pairs, costs = map(
            np.concatenate,
            zip((np.empty(0, complex), np.empty((0, 2), int), np.empty(0)), *blocks, strict=True),
        )
        if must_need:
            is_needy = (bits_in(self.all.needs) > 0)[pairs].any(1)
            at, pairs, costs = at[is_needy], pairs[is_needy], costs[is_needy]
        best, ways = cheapest_of_each(quantised(fold(at)), costs)
        # A point that many pairs of curves agree on is more often a useful one.
        ranks = costs[best] - np.log(ways) + self.settings.noise * self.rng.random(len(best))
        best = best[np.argsort(ranks)[: self.settings.points]]
        return self.resting_on(pairs[best], POINT, CROSSING, at[best], at[best])

    def add_points(self, points: Candidates) -> Indices:
        """Lists more points among the distinct ones."""
        added = self.add(points)
        self.points = self.ranked(np.concatenate([self.points, added]))
        return added
