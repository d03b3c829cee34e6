"""Finds the curves through an aim that one more tool would draw from a library's points.

Seen from the aim, two points of a line through it have one direction, and the ends of a diameter
are a right angle apart. So sorting n directions or distances tests n * n curves.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from construct_search.geometry.shapes import cross, unit
from construct_search.geometry.tolerances import DISTINCT
from construct_search.search.planner.candidates import (
    CIRCLE,
    CROSSING,
    KEY_STEP,
    POINT,
    Candidates,
    Costs,
    Indices,
    Places,
    bits_in,
    cheapest_of_each,
    joined,
    quantised,
)
from construct_search.search.planner.library import CARRIED_LENGTHS, Library, Uses, subsets, tuples
from construct_search.search.planner.tools import TOOLS

ON_TARGET = 1e-11  # among so many curves, some would pass any wider tolerance by chance
GRAZING = 0.01  # the sine of an angle at which a crossing loses too many digits
CENTERS = 48  # the cheapest points, from which the distance to every other is taken
CARRIED_ENDS = 200  # of those others, the ones whose distance may also be carried elsewhere
DIRECTIONS = 200
ROUTES = 5  # that are kept for each aim
RIGHT_ANGLE = round(1 / KEY_STEP)  # between the keys of two directions
_POINT_BITS, _FILTER_BITS = 13, 20

Hit = tuple[str, Indices, Uses]  # a tool, some aims, and for each the inputs that reach it


class Lookup:
    """Finds many keys among many, most of which are not there."""

    def __init__(self, keys: Indices, costs: Costs) -> None:
        self._where = cheapest_of_each(keys, costs)[0]
        self._where = self._where[np.argsort(keys[self._where])]
        self._keys = np.append(keys[self._where], np.iinfo(np.int64).max)
        self._filter = np.zeros(1 << _FILTER_BITS, bool)
        self._filter[keys & (len(self._filter) - 1)] = True

    def find(self, keys: Int[np.ndarray, "aims points"]) -> tuple[Indices, Indices, Indices]:
        """The rows and columns of those that are there, and the cheapest entry for each."""
        likely = np.flatnonzero(self._filter[keys & (len(self._filter) - 1)])
        places = np.searchsorted(self._keys, keys.flat[likely])
        is_there = self._keys[places] == keys.flat[likely]
        return (*np.divmod(likely[is_there], keys.shape[1]), self._where[places[is_there]])


def _direction_keys(offsets: Places) -> Indices:
    """The slope of a line, by a measure in which a right angle always adds the same."""
    x, y = offsets.real, offsets.imag
    slopes = y / np.copysign(np.abs(x) + np.abs(y) + np.finfo(float).tiny, x)
    return quantised(slopes) & (2 * RIGHT_ANGLE - 1)


def _neighbours(
    keys: Int[np.ndarray, "aims points"], is_apart: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Each row's keys in order, the points that they belong to, and where a new key starts."""
    packed = np.where(is_apart, keys, -2 * np.arange(1, keys.shape[1] + 1)) << _POINT_BITS
    packed |= np.arange(keys.shape[1])
    packed.sort()
    keys, points = (packed >> _POINT_BITS).ravel(), (packed & (1 << _POINT_BITS) - 1).ravel()
    close = np.flatnonzero(keys[1:] >> 1 == keys[:-1] >> 1)
    return keys, points, close


def _pairs(keys: np.ndarray, is_apart: np.ndarray, tools: tuple[str, str | None]) -> Iterator[Hit]:
    """The cheapest two points with equal keys, and with keys that differ in the last bit."""
    ordered, points, close = _neighbours(keys, is_apart)
    is_equal = ordered[close] == ordered[close + 1]
    first = close[is_equal & (ordered[close - 1] != ordered[close])]
    yield tools[0], first // keys.shape[1], points[np.stack([first, first + 1], 1)]
    if tools[1]:
        last = close[~is_equal]
        starts = np.flatnonzero(np.diff(ordered, prepend=0))
        first = starts[np.searchsorted(starts, last, "right") - 1]
        yield tools[1], first // keys.shape[1], points[np.stack([first, last + 1], 1)]


class Ways(NamedTuple):
    """For each aim: curves through it, and pairs of them that cross there, cheapest first."""

    curves: Int[np.ndarray, "aims routes"]  # or -1
    curve_costs: Float[np.ndarray, "aims routes"]
    pairs: Int[np.ndarray, "aims pairs 2"]
    pair_costs: Float[np.ndarray, "aims pairs"]  # infinite where there is no such pair


class Router:
    """The directions and the lengths that a library has, ready to be looked up."""

    def __init__(self, library: Library, spans: Uses, with_arithmetic: bool) -> None:
        self.library, rows = library, library.all
        self.lines = library.lines[:DIRECTIONS]
        lines = rows.take(self.lines)
        self.directions = Lookup(_direction_keys(lines.b - lines.a), lines.cost)
        ends = tuples(library.points[:CENTERS], library.points[:CARRIED_ENDS])
        self.radii = [("compass", np.vstack([spans, ends]))]
        self.radii += self._arithmetic(spans) if with_arithmetic else []
        sizes, costs = map(np.concatenate, zip(*map(self._sizes, self.radii), strict=True))
        self.radius = Lookup(quantised(np.nan_to_num(sizes)), costs)

    def _arithmetic(self, spans: Uses) -> list[tuple[str, Uses]]:
        library = self.library
        spans = library.cheapest_spans(spans, 3 * CARRIED_LENGTHS)
        spans = spans[np.argsort(-library.lengths(spans))]
        two = spans[np.stack(np.triu_indices(len(spans)), 1)].reshape(-1, 4)
        few = library.cheapest_spans(spans, CARRIED_LENGTHS)
        three = few[tuples(*[np.arange(len(few))] * 3)].reshape(-1, 6)
        about = tuples(library.points[:CENTERS], library.focus, library.focus)
        powers = about[about[:, 1] < about[:, 2]][:, [0, 1, 0, 2]]
        uses = [
            (name, two) for name in ("sum", "difference", "hypotenuse", "leg", "geometric_mean")
        ]
        uses += [("geometric_mean", powers), ("fourth_proportional", three)]
        return [(name, some) for name, some in uses if name in library.settings.prices]

    def _sizes(self, entry: tuple[str, Uses]) -> tuple[Costs, Costs]:
        (name, ends), library = entry, self.library
        lengths = [library.lengths(ends[:, k : k + 2]) for k in range(0, ends.shape[1], 2)]
        with np.errstate(all="ignore"):
            sizes = (TOOLS[name].radius or np.positive)(*lengths)
        price = library.settings.prices.get(name, 0)
        return sizes, library.all.cost[ends].sum(1) + price * len(lengths)

    def _by_direction(self, offsets: Places, is_apart: np.ndarray) -> Iterator[Hit]:
        keys, points = _direction_keys(offsets), self.library.points
        by_quarter = (keys & RIGHT_ANGLE - 1) << 1 | (keys >= RIGHT_ANGLE)
        for name, aims, pairs in _pairs(by_quarter, is_apart, ("line", "circle_on_diameter")):
            yield name, aims, points[pairs]
        for name, turn in (("parallel", 0), ("perpendicular", RIGHT_ANGLE)):
            aims, through, line = self.directions.find(np.where(is_apart, keys ^ turn, -1))
            yield name, aims, np.stack([points[through], self.lines[line]], 1)

    def _by_distance(self, distances: Costs, is_apart: np.ndarray) -> Iterator[Hit]:
        keys, points = np.where(is_apart, quantised(distances), -1), self.library.points
        for name, aims, pairs in _pairs(keys << 1, is_apart, ("perpendicular_bisector", None)):
            yield name, aims, points[pairs]
        aims, centers, entries = self.radius.find(keys)
        for name, ends in self.radii:
            is_here = (entries >= 0) & (entries < len(ends))
            yield name, aims[is_here], np.c_[points[centers[is_here]], ends[entries[is_here]]]
            entries = entries - len(ends)

    def _circles(self, distances: Costs) -> Iterator[Hit]:
        """About a cheap point through any other, and about any point through a cheap one."""
        points = self.library.points
        at = self.library.all.a[points]
        spans = quantised(np.abs(at[:CENTERS, None] - at))
        for radii, columns in ((spans.T, slice(CENTERS)), (spans, slice(None))):
            tags = np.arange(radii.shape[1]) * (RIGHT_ANGLE // 3 + 1)  # keeps the centres apart
            table = Lookup((radii + tags).ravel(), np.repeat(np.arange(len(radii)), radii.shape[1]))
            aims, centers, entries = table.find(quantised(distances[:, columns]) + tags)
            yield "circle", aims, points[np.stack([centers, entries // radii.shape[1]], 1)]

    def _new_curves(self, aims: Places) -> tuple[Indices, Candidates]:
        library = self.library
        offsets = library.all.a[library.points] - aims[:, None]
        distances = np.sqrt(offsets.real**2 + offsets.imag**2)
        is_apart = distances > DISTINCT
        hits = [*self._by_direction(offsets, is_apart), *self._by_distance(distances, is_apart)]
        owners, curves = [], []
        for name, some, uses in (*hits, *self._circles(distances)):
            made, good = library.applied(name, uses)
            owners.append(some[good])
            curves.append(made)
        return np.concatenate(owners), joined(curves)

    def ways_to(self, aims: Places) -> Ways:
        """The cheapest few curves through each aim, which join the library."""
        library = self.library
        drawn = library.all.take(library.curves)
        owners, which = np.nonzero(drawn.offsets(aims) < ON_TARGET)
        new_owners, new = self._new_curves(aims)
        curves = np.concatenate([library.curves[which], library.add(new)])
        owners, rows = np.concatenate([owners, new_owners]), library.all.take(curves)
        at, costs = aims[owners], rows.cost
        misses = np.where(rows.kind == CIRCLE, rows.circles.offset(at), rows.lines.offset(at))
        good = np.flatnonzero((np.abs(misses) < ON_TARGET) & rows.reaches(at))
        keys = rows.keys() - rows.kind + owners * (RIGHT_ANGLE // 3 + 1)
        good = good[cheapest_of_each(keys[good], costs[good])[0]]
        good = good[np.lexsort((costs[good], owners[good]))]
        ranks = np.arange(len(good)) - np.searchsorted(owners[good], owners[good])
        table = np.full((len(aims), ROUTES), -1)
        table[owners[good[ranks < ROUTES]], ranks[ranks < ROUTES]] = curves[good[ranks < ROUTES]]
        return self._paired(aims, table)

    def _paired(self, aims: Places, table: Int[np.ndarray, "aims routes"]) -> Ways:
        pairs = table[:, subsets(np.arange(ROUTES), 2)]
        rows = self.library.all.take(pairs)
        headings = unit(
            np.where(rows.kind == CIRCLE, 1j * (aims[:, None, None] - rows.a), rows.b - rows.a)
        )
        sines = np.abs(cross(headings[..., 0], headings[..., 1]))
        is_clean = (sines > GRAZING) | (sines < ON_TARGET)  # a tangency is found exactly
        costs = bits_in(rows.needs[:, :, 0] | rows.needs[:, :, 1]) + rows.extra.sum(2)
        costs = np.where((pairs >= 0).all(2) & is_clean, costs, np.inf)
        order = np.argsort(costs, axis=1, kind="stable")
        curve_costs = np.where(table < 0, np.inf, self.library.all.take(table).cost)
        return Ways(
            table,
            curve_costs,
            np.take_along_axis(pairs, order[..., None], 1),
            np.sort(costs, axis=1),
        )

    def add_reached(self, aims: Places, ways: Ways) -> Indices:
        """Makes library points of the aims that two curves reach."""
        is_reached = np.isfinite(ways.pair_costs[:, 0])
        at, pairs = aims[is_reached], ways.pairs[is_reached, 0]
        return self.library.add_points(self.library.resting_on(pairs, POINT, CROSSING, at, at))
