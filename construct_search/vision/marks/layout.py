"""Where marks can sit in a figure: on the spans between its points, and in its angles."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool

from construct_search.vision.fit.refitting import Fitted
from construct_search.vision.fit.runs import Run
from construct_search.vision.measured import AngleMark, Measured

STRAIGHT = np.radians(175)  # a wider angle is no angle
OFF_MIDDLE = 0.3  # of a span: how far from its middle a mark may sit
UNDOTTED_END = 0.04  # counted as so much further off, for each end that is only a crossing
PASSED_POINT = 0.06  # and for each dot between the ends


class Wedge(NamedTuple):
    """The angle from one arm of a point to another, turning towards the positive y axis."""

    vertex: int
    at: complex
    sides: tuple[int, int]
    headings: tuple[complex, complex]
    is_empty: bool  # whether no third arm lies inside

    @property
    def angle(self) -> float:
        return float(np.angle(self.headings[1] / self.headings[0]))

    def distances(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From each arm's line, positive towards the inside."""
        first, second = ((points - self.at) / heading for heading in self.headings)
        return first.imag, -second.imag

    def mark(self, arcs: int = 0) -> AngleMark:
        return AngleMark(self.vertex, self.sides, self.headings, arcs)


class Layout(NamedTuple):
    figure: Measured
    runs: Sequence[Run]  # of each trace
    on: Bool[np.ndarray, "traces spots"]
    wedges: list[Wedge]  # those at dots first

    def span_at(
        self, trace: int, place: float, others: Sequence[float] = ()
    ) -> tuple[int, int] | None:
        """The two spots of a line between which a mark sits, with none of the `others`."""
        spots, carrier = self.figure.spots, self.runs[trace].stroke.carrier
        places = {
            int(k): float(carrier.place(np.array(spots[k].at)))
            for k in np.flatnonzero(self.on[trace])
        }
        costs = {}
        for (a, low), (b, high) in itertools.permutations(places.items(), 2):
            if low < place < high and not any(low < other < high for other in others):
                passed = sum(low < p < high and spots[k].role == "dot" for k, p in places.items())
                undotted = sum(spots[k].role == "crossing" for k in (a, b))
                off = abs(place - (low + high) / 2) / (high - low)
                if off < OFF_MIDDLE:
                    costs[a, b] = off + UNDOTTED_END * undotted + PASSED_POINT * passed
        return min(costs, key=costs.__getitem__, default=None)


def _wedges_at(k: int, at: complex, runs: dict[int, Run], shortest: float) -> list[Wedge]:
    arms = []
    for trace, run in runs.items():
        carrier = run.stroke.carrier
        place = float(carrier.place(np.array(at)))
        if run.end[0] > place + shortest:
            arms.append((trace, complex(carrier.direction)))
        if run.start[1] < place - shortest:
            arms.append((trace, complex(-carrier.direction)))
    wedges = []
    for (first, u), (second, v) in itertools.permutations(arms, 2):
        angle = np.angle(v / u)
        if runs[first].stroke is not runs[second].stroke and 0 < angle < STRAIGHT:
            is_empty = not any(0 < np.angle(w / u) < angle for _, w in arms if w not in (u, v))
            wedges.append(Wedge(k, at, (first, second), (u, v), is_empty))
    return wedges


def layout_of(figure: Measured, runs: Sequence[Run], fitted: Fitted) -> Layout:
    at = np.array([spot.at for spot in figure.spots], complex)
    reach = np.full(len(at), 1 + fitted.width)
    reach[: len(fitted.dots)] = [dot.radius for dot in fitted.dots]
    on = np.zeros((len(runs), len(at)), bool)
    for k, (run, trace) in enumerate(zip(runs, figure.traces, strict=True)):
        if not run.stroke.carrier.radius:
            on[k] = (np.abs(run.stroke.carrier.offset(at)) < reach) & run.reaches(at, fitted.width)
            on[k, [end for end in trace.ends if end is not None]] = True
    wedges = [
        wedge
        for k in range(len(at))
        for wedge in _wedges_at(
            k, at[k], {n: run for n, run in enumerate(runs) if on[n, k]}, 2 * reach[k]
        )
    ]
    return Layout(figure, runs, on, wedges)
