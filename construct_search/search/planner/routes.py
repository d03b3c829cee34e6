"""Finds the curves through an aim that one more tool would draw from a library's points.

Seen from the aim, two points of a line through it have one direction, and the ends of a diameter
are a right angle apart. So sorting n directions or distances tests n * n curves.
"""

from collections.abc import Iterator

import numpy as np

from construct_search.geometry.tolerances import DISTINCT, SAME_PLACE
from construct_search.search.planner.candidates import Candidates, Costs, Places, joined
from construct_search.search.planner.keys import (
    APART,
    RIGHT_ANGLE,
    Indices,
    Lookup,
    Table,
    direction_keys,
    pairs_in_rows,
    quantised,
)
from construct_search.search.planner.library import CARRIED_LENGTHS, Library, Uses, tuples
from construct_search.search.planner.measuring import ANGLE_STEP, ANGLES, FACTORS
from construct_search.search.planner.tools import TOOLS

CENTERS = 48  # the cheapest points, from which the distance to every other is taken
CARRIED_ENDS = 200  # of those others, the ones whose distance may also be carried elsewhere
ENLARGED_CENTERS = 24
TURNED_LINES = 6
DIRECTIONS = 200
PLAIN_LENGTHS, MANY_LENGTHS = 48, 200
OF_TWO_LENGTHS = ("sum", "difference", "hypotenuse", "leg", "geometric_mean")

Hit = tuple[str, Indices, Uses]  # a tool, some aims, and for each the inputs that reach it


class Router:
    """The directions and the lengths that a library has, ready to be looked up."""

    def __init__(self, library: Library, spans: Uses, with_arithmetic: bool) -> None:
        self.library, rows = library, library.all
        self.with_arithmetic = with_arithmetic
        self.lines = library.lines[:DIRECTIONS]
        lines = rows.take(self.lines)
        self.directions = Lookup(direction_keys(lines.b - lines.a), lines.cost)
        ends = tuples(library.points[:CENTERS], library.points[:CARRIED_ENDS])
        self.radii = [("compass", np.vstack([spans, ends]))]
        self.radii += self._arithmetic(spans) if with_arithmetic else []
        sizes, costs = map(np.concatenate, zip(*map(self._sizes, self.radii), strict=True))
        self.radius = Lookup(quantised(np.nan_to_num(sizes)), costs)

    def _arithmetic(self, spans: Uses) -> list[tuple[str, Uses]]:
        """Every operation on the plainest lengths, and one of them on many more."""
        library = self.library

        def pairs(spans: Uses, count: int) -> Uses:
            spans = library.cheapest_spans(spans, count)
            spans = spans[np.argsort(-library.lengths(spans))]
            return spans[np.stack(np.triu_indices(len(spans)), 1)].reshape(-1, 4)

        plain, about = pairs(spans, PLAIN_LENGTHS), tuples(library.points[:CENTERS], library.focus)
        uses = [(name, plain) for name in OF_TWO_LENGTHS]
        uses.append(
            (library.rng.choice(OF_TWO_LENGTHS), pairs(np.vstack([spans, about]), MANY_LENGTHS))
        )
        powers = tuples(library.points[:CENTERS], library.focus, library.focus)
        uses.append(("geometric_mean", powers[powers[:, 1] < powers[:, 2]][:, [0, 1, 0, 2]]))
        few = library.cheapest_spans(spans, CARRIED_LENGTHS)
        three = tuples(*[np.arange(len(few))] * 3)
        uses.append(("fourth_proportional", few[three[three[:, 0] <= three[:, 1]]].reshape(-1, 6)))
        return [(name, some) for name, some in uses if name in library.settings.prices]

    def _sizes(self, entry: tuple[str, Uses]) -> tuple[Costs, Costs]:
        (name, ends), library = entry, self.library
        lengths = [library.lengths(ends[:, k : k + 2]) for k in range(0, ends.shape[1], 2)]
        with np.errstate(all="ignore"):
            sizes = (TOOLS[name].radius or np.positive)(*lengths)
        price, costs = library.settings.prices.get(name, 0), library.all.cost
        return sizes, np.sum([costs[column] for column in ends.T], 0) + price * len(lengths)

    def _by_direction(self, offsets: Places, is_apart: np.ndarray) -> Iterator[Hit]:
        keys, points = direction_keys(offsets), self.library.points
        by_quarter = (keys & RIGHT_ANGLE - 1) << 1 | (keys >= RIGHT_ANGLE)
        found = pairs_in_rows(by_quarter, is_apart)
        for name, (aims, pairs) in zip(("line", "circle_on_diameter"), found, strict=True):
            yield name, aims, points[pairs]
        for name, turn in (("parallel", 0), ("perpendicular", RIGHT_ANGLE)):
            aims, through, line = self.directions.find(np.where(is_apart, keys ^ turn, -1))
            yield name, aims, np.stack([points[through], self.lines[line]], 1)

    def _by_distance(self, distances: Costs, is_apart: np.ndarray) -> Iterator[Hit]:
        keys, points = np.where(is_apart, quantised(distances), -1), self.library.points
        aims, pairs = next(pairs_in_rows(keys << 1, is_apart))
        yield "perpendicular_bisector", aims, points[pairs]
        yield from self._with_radius(keys)

    def _with_radius(self, keys: Table) -> Iterator[Hit]:
        """The circles with these radii, about the library's first points."""
        aims, centers, entries = self.radius.find(keys)
        for name, ends in self.radii:
            is_here = (entries >= 0) & (entries < len(ends))
            about = self.library.points[centers[is_here]]
            yield name, aims[is_here], np.c_[about, ends[entries[is_here]]]
            entries = entries - len(ends)

    def _enlarged(self, distances: Costs) -> Iterator[Hit]:
        """A radius that is a simple multiple of one in the table."""
        library, factors = self.library, np.array([*FACTORS.values()])
        radii = distances[:, :ENLARGED_CENTERS] / factors[:, None, None]
        found, inner = [np.empty(0, int)], []
        for name, rows, uses in self._with_radius(quantised(np.vstack([*radii]))):
            circles, good = library.applied(name, uses)
            found.append(rows[good])
            inner.append(circles)
        which, aims = np.divmod(np.concatenate(found), len(distances))
        added = library.add(joined(inner))
        for k, name in enumerate(FACTORS):
            yield name, aims[which == k], added[which == k, None]

    def _turned(self, aims: Places) -> Iterator[Hit]:
        """From a point in focus, at a constructible whole angle to one of the first lines."""
        uses = tuples(self.library.focus, self.lines[:TURNED_LINES])
        points, lines = (self.library.all.take(column) for column in uses.T)
        turns = (lines.b - lines.a) * (aims[:, None] - points.a).conj()
        steps = np.angle(turns, deg=True) % 180 / ANGLE_STEP
        owners, which = np.nonzero(np.abs(steps - np.rint(steps)) < SAME_PLACE)
        angles = np.rint(steps[owners, which]) * ANGLE_STEP
        for name, degrees in ANGLES.items():
            yield name, owners[angles == degrees], uses[which[angles == degrees]]

    def _circles(self, distances: Costs) -> Iterator[Hit]:
        """About a cheap point through any other, and about any point through a cheap one."""
        points = self.library.points
        at = self.library.all.a[points]
        spans = quantised(np.abs(at[:CENTERS, None] - at))
        for radii, columns in ((spans.T, slice(CENTERS)), (spans, slice(None))):
            tags = np.arange(radii.shape[1]) * APART
            table = Lookup((radii + tags).ravel(), np.zeros(radii.size))
            aims, centers, entries = table.find(quantised(distances[:, columns]) + tags)
            yield "circle", aims, points[np.stack([centers, entries // radii.shape[1]], 1)]

    def curves_through(self, aims: Places) -> tuple[Indices, Candidates]:
        """Curves that pass very near an aim, and which aim that is."""
        library = self.library
        offsets = library.all.a[library.points] - aims[:, None]
        distances = np.sqrt(offsets.real**2 + offsets.imag**2)
        is_apart = distances > DISTINCT
        hits = [*self._by_direction(offsets, is_apart), *self._by_distance(distances, is_apart)]
        if self.with_arithmetic:
            hits += [*self._enlarged(distances), *self._turned(aims)]
        owners, curves = list[Indices](), list[Candidates]()
        for name, some, uses in (*hits, *self._circles(distances)):
            if owners and not len(some):
                continue
            made, good = library.applied(name, uses)
            owners.append(some[good])
            curves.append(made)
        return np.concatenate(owners), joined(curves)
