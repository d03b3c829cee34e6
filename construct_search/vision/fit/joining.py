"""Joins fitted strokes and dots into one measured figure, with shared corners."""

import itertools

import numpy as np

from construct_search.geometry.shapes import Circle, Curve, Straight
from construct_search.model.replay import meeting_points
from construct_search.vision.carriers import Carrier
from construct_search.vision.fit.refitting import Fitted, Run
from construct_search.vision.measured import Measured, Spot, Stroke, Trace

SHALLOWEST = np.sin(np.radians(4))  # a crossing flatter than this has no definite place
MAX_CROSSINGS = 24
UNMEASURED = 30.0  # pixels: the error of a point that only its curves locate


def curve_of(carrier: Carrier) -> Curve:
    """The carrier as a shape."""
    if carrier.radius:
        return Circle(carrier.origin, carrier.radius)
    return Straight("line", carrier.origin, carrier.origin + carrier.direction)


def _crossings(first: Carrier, second: Carrier) -> list[complex]:
    found = meeting_points(curve_of(first), curve_of(second), 100.0)
    steep = 3 * SHALLOWEST if first.radius or second.radius else SHALLOWEST
    return [
        p
        for p in found
        if abs((first.normal(np.array(p)) / second.normal(np.array(p))).imag) > steep
    ]


def reaches(trace: Trace, run: Run, at: complex, slack: float) -> bool:
    """Whether a point of a trace's carrier is within the part that may be drawn."""
    carrier = trace.stroke.carrier
    return bool(
        carrier.radius or run.start[0] - slack <= carrier.place(np.array(at)) <= run.end[1] + slack
    )


def _objects(stroke: Stroke, every: list[Run]) -> list[Run]:
    """A line's runs, where a given goes on beneath a goal that is drawn over it."""
    if stroke.carrier.radius:
        lengths = [
            sum(r.end[0] - r.start[1] for r in every if r.is_goal == c) for c in (False, True)
        ]
        return [every[0]._replace(is_goal=lengths[1] > lengths[0])]
    runs: list[Run] = []
    for run in every:
        last_two = [*runs[-2:], run]
        is_unbroken = all(b.start[0] <= a.end[1] for a, b in itertools.pairwise(last_two))
        if is_unbroken and [r.is_goal for r in last_two] == [False, True, False]:
            runs[-2:] = [runs[-1], runs[-2]._replace(end=run.end)]
        else:
            runs.append(run)
    return runs


class _Joiner:
    """Collects spots, and gives a corner one spot however many curves end there."""

    def __init__(self, fitted: Fitted) -> None:
        self.width = fitted.width
        self.radii = [dot.radius for dot in fitted.dots]
        self.spots = [Spot(dot.at, dot.error, "dot", dot.is_goal) for dot in fitted.dots]
        pairs = [
            (Trace(s, run.is_goal), run)
            for s, runs in zip(fitted.strokes, fitted.runs, strict=True)
            for run in _objects(s, runs)
        ]
        self.traces, self.runs = [t for t, _ in pairs], [run for _, run in pairs]

    def spot_at(self, spot: Spot) -> int:
        near = [k for k, old in enumerate(self.spots) if abs(old.at - spot.at) < 1 + self.width / 2]
        if not near:
            self.spots.append(spot)
        return near[0] if near else len(self.spots) - 1

    def crossings_of(self, k: int) -> list[tuple[complex, int]]:
        mine = self.traces[k].stroke.carrier
        return [
            (at, other)
            for other, trace in enumerate(self.traces)
            if trace.stroke is not self.traces[k].stroke
            for at in _crossings(mine, trace.stroke.carrier)
            if reaches(trace, self.runs[other], at, 2 * self.width)
        ]

    def end_of(self, k: int, inner: float, outer: float, sign: int) -> int | None:
        """The spot where a line stops: a dot, else a crossing, else the end of the ink."""
        trace = self.traces[k]
        carrier = trace.stroke.carrier

        def beyond(at: complex) -> float:
            """How far past the line's own ink a point lies, or infinity if the ink stops first."""
            place = sign * float(carrier.place(np.array(at)))
            fits = sign * inner - 2 * self.width <= place <= sign * outer + 2 * self.width
            return place - sign * inner if fits else np.inf

        dots = [
            n
            for n, radius in enumerate(self.radii)
            if abs(carrier.offset(np.array(self.spots[n].at))) < radius / 2
        ]
        if dots := [n for n in dots if beyond(self.spots[n].at) < np.inf]:
            return min(dots, key=lambda n: beyond(self.spots[n].at))
        if np.isinf(outer):
            return None
        if crossings := [(at, n) for at, n in self.crossings_of(k) if beyond(at) < np.inf]:
            at, other = min(
                crossings, key=lambda c: abs(beyond(c[0]) - abs(outer - inner) + self.width)
            )
            return self.spot_at(Spot(at, UNMEASURED, "end", trace.is_goal, (k, other)))
        at = complex(carrier.at(np.array(outer - sign * self.width / 4)))
        return self.spot_at(
            Spot(at, self.width / 2 + abs(outer - inner) / 2, "end", trace.is_goal, (k,))
        )


def measured(fitted: Fitted) -> Measured:
    """The dots, ends, centres and visible crossings of a figure, and its curves."""
    joiner = _Joiner(fitted)
    traces = []
    for k, (trace, run) in enumerate(zip(joiner.traces, joiner.runs, strict=True)):
        if not trace.stroke.carrier.radius:
            ends = joiner.end_of(k, run.start[1], run.start[0], -1), joiner.end_of(k, *run.end, 1)
            trace = trace._replace(ends=ends)
        traces.append(trace)
    crossings = []
    for k, trace in enumerate(traces):
        if trace.stroke.carrier.radius:
            joiner.spot_at(
                Spot(trace.stroke.carrier.origin, UNMEASURED, "centre", trace.is_goal, (k,))
            )
        crossings += [
            Spot(at, UNMEASURED, "crossing", trace.is_goal or traces[other].is_goal, (other, k))
            for at, other in joiner.crossings_of(k)
            if other < k
            and reaches(trace, joiner.runs[k], at, 0)
            and reaches(traces[other], joiner.runs[other], at, 0)
        ]
    for spot in sorted(crossings, key=lambda spot: spot.is_goal)[:MAX_CROSSINGS]:
        if abs(spot.at) < 4 * max(abs(t.stroke.support).max() for t in traces):
            joiner.spot_at(spot)
    return Measured(joiner.spots, traces)
