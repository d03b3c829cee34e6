"""The lengths and directions that a reader might notice in a figure, and how readily."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from jaxtyping import Bool, Float

from construct_search.infer.candidates.points import CROSSING, Group, Points, Weighted
from construct_search.infer.terms import Term, term

MAX_JOINS, MAX_LENGTHS = 40, 200
# How readily each is noticed, with 1 for a segment that is drawn.
PART, SPAN = 0.7, 0.25  # between two points, along a line that is drawn or not
JOIN = 0.25  # the direction from one point to another
DISTANCE, CLEARANCE = 0.1, 0.03  # from a point to a line, and to a circle
LONELY = 2.5  # times as readily, from a dot on its own


class Scene(Points):
    """The points, with what lies between them."""

    @cached_property
    def in_line(self) -> Bool[np.ndarray, "points points"]:
        """Whether a line is drawn through each two points."""
        on = self.on(self.points, self.lines).astype(float)
        return on @ on.T > 0

    @cached_property
    def lonely(self) -> Float[np.ndarray, "points points"]:
        """A dot that nothing is drawn through must be there for a reason that isn't drawn."""
        points, circles = self.points, self.circles
        off_rims = np.abs(points.at[0, :, None] - circles.at[0]) - circles.way[0].real
        is_alone = (points.weights >= 1) & ~self.in_line.diagonal()
        is_alone &= (np.abs(off_rims) > self.tolerance).all(1)
        is_main = points.weights > CROSSING
        return np.where(np.outer(is_alone, is_main) | np.outer(is_main, is_alone), LONELY, 1)

    @cached_property
    def spans(self) -> Float[np.ndarray, "points points"]:
        """How readily the length between each two points is noticed."""
        weights, terms = self.points.weights, self.points.terms
        spans = np.outer(weights, weights) * np.where(self.in_line, PART, SPAN * self.lonely)
        index = {root: k for k, root in enumerate(terms)}
        for ends in self.segments:
            if len(ends) == 2 and ends <= index.keys():
                spans[tuple(index[end] for end in ends)] = 1
        return np.triu(np.maximum(spans, spans.T), 1)

    def _pairs(self, kind: str, weights: np.ndarray, firsts: Group, seconds: Group) -> Weighted:
        best = np.argsort(-weights, axis=None, kind="stable")[:MAX_LENGTHS]
        return [
            (term(kind, firsts.terms[a], seconds.terms[b]), weights[a, b])
            for a, b in zip(*np.unravel_index(best, weights.shape), strict=True)
            if weights[a, b]
        ]

    @cached_property
    def directions(self) -> Group:
        """The lines that are drawn, and those that would join two points."""
        points = self.points
        weights = (
            np.triu(np.outer(points.weights, points.weights) * ~self.in_line, 1)
            * JOIN
            * self.lonely
        )
        weights *= np.abs(points.at[0, :, None] - points.at[0]) > 2 * self.tolerance
        joins = self._pairs("join", weights, points, points)[:MAX_JOINS]
        return self.group([*zip(self.lines.terms, self.lines.weights, strict=True), *joins])

    def _widths(self) -> Iterator[tuple[Term, float]]:
        """Between parallels."""
        lines = self.lines
        sines = np.abs((lines.way[0, :, None] / lines.way[0]).imag)
        for a, b in np.argwhere(np.triu(sines < self.tolerance, 1)):
            yield term("distance", term("anchor", lines.terms[a]), lines.terms[b]), SPAN

    @cached_property
    def lengths(self) -> Group:
        points, lines, circles = self.points, self.lines, self.circles
        weights = points.weights[:, None]
        is_central = np.abs(points.at[0, :, None] - circles.at[0]) < self.tolerance
        lengths = self.group(
            [
                *self._pairs("length", self.spans, points, points),
                *((term("radius", circle), 1.0) for circle in circles.terms),
                *self._pairs(
                    "distance", DISTANCE * weights * ~self.on(points, lines), points, lines
                ),
                *self._pairs("clearance", CLEARANCE * weights * ~is_central, points, circles),
                *self._widths(),
            ]
        )
        is_long = lengths.at[0].real > 2 * self.tolerance
        return lengths.take(np.flatnonzero(is_long)).heaviest(MAX_LENGTHS)
