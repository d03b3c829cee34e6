"""The points that a reader might notice in a figure, and how readily."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Complex, Float

from construct_search.geometry.shapes import Straight
from construct_search.infer.layout import Layout, Matrix, Vector
from construct_search.infer.terms import Term, item, term

SHAKE = 1e-5  # of the figure's size: its square, which is all that a settled measure moves, ...
STIRRED = 1e-8  # ... is far below this
IDENTICAL = 1e-10  # what is left between points that the assumptions make one
CROWDING = 0.8  # how fast a relation's odds fall with the number of its kind on offer
FARTHEST = 4.0  # figure sizes; nobody means a crossing beyond
SHALLOWEST = 0.05  # the sine of an angle at which lines still have a definite crossing
MAIN = 0.5  # the weight from which a point serves to make further ones
MAX_MAIN, MAX_POINTS = 14, 60
MAX_OF_A_KIND, MAX_POLYGONS = 150, 12
LEAST_ODDS = 0.5  # in units of the finest error

# How readily each is noticed, with 1 for what is drawn.
CENTRE, CROSSING, TOUCHING_POINT, UNDRAWN_CROSSING = 0.7, 0.5, 0.3, 0.15
SEGMENT_MIDDLE, PAIR_MIDDLE, FOOT, DIAGONAL_CROSSING = 0.15, 0.06, 0.02, 0.3


Weighted = list[tuple[Term, float]]


class Group(NamedTuple):
    """Terms of one kind. Row 0 is the figure, and row 1 the same when shaken."""

    terms: list[Term]
    weights: Float[np.ndarray, "terms"]
    at: Complex[np.ndarray, "2 terms"]
    way: Complex[np.ndarray, "2 terms"]

    def take(self, some: np.ndarray) -> "Group":
        terms = [self.terms[k] for k in some]
        return Group(terms, self.weights[some], self.at[:, some], self.way[:, some])

    def heaviest(self, count: int) -> "Group":
        return self.take(np.argsort(-self.weights, kind="stable")[:count])


def stirs(values: np.ndarray) -> Bool[np.ndarray, "..."]:
    """Whether the shake changes each value, so that a relation on it would say something."""
    return np.abs(values[1] - values[0]) > STIRRED


def offsets(points: Group, lines: Group) -> Complex[np.ndarray, "2 points lines"]:
    """Each point along and across each line."""
    return (points.at[:, :, None] - lines.at[:, None]) * lines.way[:, None].conj()


class Points:
    """Some of a diagram's items at one vector, shaken within the moves of `play`."""

    def __init__(self, layout: Layout, shown: Sequence[int], vector: Vector, play: Matrix) -> None:
        self.layout, self.tolerance = layout, layout.tolerance
        shake = play @ np.random.default_rng(0).normal(size=layout.count)
        self._vectors = np.stack([vector, vector + SHAKE * shake])
        self.freedoms = max(1.0, float(np.trace(play)))
        weighted = {k: (item(k), layout.items[k].prominence) for k in shown}
        self.lines = self.group([weighted.pop(k) for k in shown if layout.is_line[k]])
        self.circles = self.group([weighted.pop(k) for k in shown if layout.is_circle[k]])
        self._drawn: Weighted = list(weighted.values())
        self._drawn += [(term("center", c), CENTRE) for c in self.circles.terms]
        self.segments = {frozenset(map(item, layout.items[k].ends)) for k in shown}

    def group(self, weighted: Weighted) -> Group:
        terms = [root for root, _ in weighted]
        weights = np.array([weight for _, weight in weighted], float)
        return Group(terms, weights, *self.layout.values(terms, self._vectors))

    def shares(self, weights: np.ndarray, misses: np.ndarray) -> np.ndarray:
        """The odds of each choice of objects, given that some relation of their kind is meant."""
        weights = weights * stirs(misses)
        # Choices among what is drawn are not crowded out by the many that could be imagined.
        is_drawn = weights >= 1
        rivalry = np.array([weights.sum(), weights[is_drawn].sum()]) / self.freedoms**0.5
        imagined, drawn = np.maximum(rivalry, 1) ** -CROWDING
        return weights * np.where(is_drawn, drawn, imagined)

    def within(self, points: Group) -> Bool[np.ndarray, "points lines"]:
        """Whether each point is level with the part of each line that is drawn."""
        along = offsets(points, self.lines)[0].real
        reach = np.zeros((2, len(self.lines.terms)))
        for k, line in enumerate(self.lines.terms):
            shape = self.layout.items[line.item].shape
            assert isinstance(shape, Straight)
            start = shape.along(self.layout.outside(self.lines.at[0, k]))
            reach[:, k] = (np.array(shape.extent) - start) / self.layout.size
        return (along > reach[0] - self.tolerance) & (along < reach[1] + self.tolerance)

    def on(self, points: Group, lines: Group) -> Bool[np.ndarray, "points lines"]:
        return np.abs(offsets(points, lines)[0].imag) < self.tolerance

    def _distinct(self, points: Group, tolerance: float) -> Group:
        """Without those that are far off, or in the place of a likelier one."""
        points = points.take(np.flatnonzero(np.abs(points.at[0]) < FARTHEST))
        points = points.heaviest(4 * MAX_POINTS)
        is_same = np.abs(points.at[0, :, None] - points.at[0]) < tolerance
        return points.take(np.flatnonzero(~np.tril(is_same, -1).any(1)))

    def _crossings(self) -> Weighted:
        lines = self.lines
        first, second = np.nonzero(
            np.triu(np.abs((lines.way[0, :, None] / lines.way[0]).imag) > SHALLOWEST)
        )
        pairs = zip(first, second, strict=True)
        found = self.group(
            [(term("crossing", lines.terms[a], lines.terms[b]), 1) for a, b in pairs]
        )
        within, rows = self.within(found), np.arange(len(first))
        weights = np.where(within[rows, first] & within[rows, second], CROSSING, UNDRAWN_CROSSING)
        return list(zip(found.terms, weights.tolist(), strict=True))

    def _touching_points(self) -> Iterator[tuple[Term, float]]:
        gaps = np.abs(offsets(self.circles, self.lines)[0].imag) - self.circles.way[0, :, None].real
        for c, k in np.argwhere(np.abs(gaps) < self.tolerance):
            centre = term("center", self.circles.terms[c])
            yield term("foot", centre, self.lines.terms[k]), TOUCHING_POINT

    @cached_property
    def seen(self) -> Group:
        """The points that the drawing shows, though several may be in one place."""
        return self.group([*self._drawn, *self._crossings(), *self._touching_points()])

    @cached_property
    def main(self) -> Group:
        points = self._distinct(self.seen, self.tolerance)
        return points.take(np.flatnonzero(points.weights >= MAIN)[:MAX_MAIN])

    def _imagined(self) -> Iterator[tuple[Term, float]]:
        main = self.main
        weighted = list(zip(main.terms, main.weights.tolist(), strict=True))
        for (p, mine), (q, theirs) in itertools.combinations(weighted, 2):
            is_drawn = frozenset((p, q)) in self.segments
            yield (
                term("midpoint", p, q),
                SEGMENT_MIDDLE if is_drawn else PAIR_MIDDLE * mine * theirs,
            )
        for p, k in np.argwhere(~self.on(main, self.lines)):
            yield term("foot", main.terms[p], self.lines.terms[k]), FOOT * main.weights[p]
        for a, b, c, d in (corners for corners in self.polygons if len(corners) == 4):
            yield term("crossing", term("join", a, c), term("join", b, d)), DIAGONAL_CROSSING

    @cached_property
    def polygons(self) -> list[tuple[Term, ...]]:
        """The corners of the triangles and quadrilaterals that segments close, each once."""
        sides = [(*ends,) for ends in self.segments if len(ends) == 2]
        sides = sorted([*sides, *(ends[::-1] for ends in sides)])
        paths, closed = [side for side in sides if side[0] < side[1]], []
        for _ in range(2):
            onward = ((path, b) for path in paths for a, b in sides if a == path[-1])
            paths = [(*path, b) for path, b in onward if b > path[0] and b not in path]
            closed += [p for p in paths if (p[-1], p[0]) in sides and p[1] < p[-1]]
        return closed[:MAX_POLYGONS]

    @cached_property
    def imagined(self) -> Group:
        """The points that a reader might add."""
        return self.group(list(self._imagined()))

    @cached_property
    def points(self) -> Group:
        seen = self._distinct(self.seen, self.tolerance)
        both = zip(seen[1:], self.imagined[1:], strict=True)
        arrays = (np.concatenate(pair, axis=-1) for pair in both)
        distinct = self._distinct(Group(seen.terms + self.imagined.terms, *arrays), IDENTICAL)
        return distinct.heaviest(MAX_POINTS)

    def is_worthwhile(self, odds: np.ndarray) -> Bool[np.ndarray, "..."]:
        """Whether a perfect fit could make up for such odds."""
        return odds > LEAST_ODDS * self.layout.errors.min()

    def likeliest(self, odds: np.ndarray, misses: np.ndarray | float = 0.0) -> np.ndarray:
        """The indices of the likeliest of the relations that roughly hold."""
        found = np.argwhere(self.is_worthwhile(odds) & (np.abs(misses) < self.tolerance))
        return found[np.argsort(-odds[tuple(found.T)], kind="stable")[:MAX_OF_A_KIND]]
