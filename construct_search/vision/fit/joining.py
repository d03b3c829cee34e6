"""Joins fitted strokes and dots into one measured figure, with shared corners."""

from typing import Literal, NamedTuple

import numpy as np

from construct_search.vision.carriers import crossings
from construct_search.vision.fit.layers import objects_of
from construct_search.vision.fit.refitting import Fitted
from construct_search.vision.fit.runs import Run, Tone
from construct_search.vision.measured import Measured, Spot, Trace

UNMEASURED = 30.0  # pixels: the error of a point that only its curves locate
OFF_SOLID, OFF_HOLLOW = 0.5, 0.9  # of a dot's radius: how far off a stroke may aim and end in it
OVERSHOOT = 1.25, 2.0  # stroke widths and pixels by which a stroke may miss the place where it ends


class Ends(NamedTuple):
    """Which ends of lines are points, though they have no dot."""

    at_corners: bool  # whether a place where givens meet is itself given
    of_givens: bool  # whether a given that stops in the open has an end point there
    of_goal: bool


class _Tip(NamedTuple):
    """A line's own ink stops at `inner`, and all ink at `outer`, counted in the sense `sign`."""

    run: Run
    inner: float
    outer: float
    sign: int

    def beyond(self, at: complex, slack: float, overshoot: float = 0) -> float:
        """How far past the line's own ink a point lies, or infinity if the ink stops first."""
        place = self.sign * float(self.run.stroke.carrier.place(np.array(at)))
        fits = self.inner - slack - overshoot <= place <= self.outer + slack
        return place - self.inner if fits else np.inf


def _tips_of(run: Run) -> tuple[_Tip, _Tip]:
    return _Tip(run, -run.start[1], -run.start[0], -1), _Tip(run, *run.end, 1)


class _Joiner:
    """Collects spots, and gives a corner one spot however many curves end there."""

    def __init__(self, fitted: Fitted, points: Ends) -> None:
        self.width, self.dots, self.points = fitted.width, fitted.dots, points
        self.slack = OVERSHOOT[0] * fitted.width + OVERSHOOT[1]
        self.spots = [
            Spot(d.at, d.error, "dot", d.is_goal, is_helper=d.is_helper) for d in fitted.dots
        ]
        self.runs = objects_of(fitted.runs, fitted.dots)

    def spot_at(self, spot: Spot) -> int:
        """The index of a spot, which is new unless one is already there."""
        share = 1 if spot.role == "crossing" else OFF_SOLID
        reaches = [share * dot.radius for dot in self.dots] + [0] * len(self.spots)
        for k, (old, reach) in enumerate(zip(self.spots, reaches, strict=False)):
            if abs(old.at - spot.at) < max(reach, 1 + self.width / 2):
                return k
        self.spots.append(spot)
        return len(self.spots) - 1

    def crossings_of(self, run: Run, slack: float) -> list[tuple[complex, int]]:
        return [
            (at, k)
            for k, other in enumerate(self.runs)
            if other.stroke is not run.stroke
            for at in crossings(run.stroke.carrier, other.stroke.carrier)
            if other.stroke.carrier.radius or other.reaches(at, slack)
        ]

    def dot_at(self, end: _Tip) -> int | None:
        carrier = end.run.stroke.carrier
        beyond = {
            k: abs(end.beyond(dot.at, self.slack, 2 * dot.radius))
            for k, dot in enumerate(self.dots)
            if abs(carrier.offset(np.array(dot.at)))
            < dot.radius * (OFF_HOLLOW if dot.is_hollow else OFF_SOLID)
        }
        return min((k for k in beyond if beyond[k] < np.inf), key=beyond.__getitem__, default=None)

    def junction_at(self, end: _Tip) -> tuple[complex, int] | None:
        """Where a line stops on another curve, and which curve that is."""
        found = self.crossings_of(end.run, self.slack)
        if end.run.tone == Tone.BLACK and not self.points.at_corners:
            found = [(at, k) for at, k in found if self.runs[k].tone == Tone.BLACK]
        hidden = end.outer - end.inner - self.width
        misses = [abs(end.beyond(at, self.slack) - hidden) for at, _ in found]
        return found[int(np.argmin(misses))] if min(misses, default=np.inf) < np.inf else None

    def end_of(self, k: int, end: _Tip) -> int | None:
        """The spot where a line stops: a dot, else a crossing, else the end of the ink, if any."""
        tone, points = end.run.tone, self.points
        if (dot := self.dot_at(end)) is not None:
            return None if tone == Tone.BLACK and self.dots[dot].is_goal else dot
        if np.isinf(end.outer):
            return None
        is_helper = tone == Tone.GREY or (tone == Tone.BLACK and not points.at_corners)
        curves: tuple[int, ...]
        if junction := self.junction_at(end):
            at, error, curves = junction[0], UNMEASURED, (k, junction[1])
        elif {Tone.BLACK: points.of_givens, Tone.GOAL: points.of_goal}.get(tone, True):
            place = end.sign * (end.outer - self.width / 4)
            at = complex(end.run.stroke.carrier.at(np.array(place)))
            error, curves = (self.width + abs(end.outer - end.inner)) / 2, (k,)
        else:
            return None
        return self.spot_at(Spot(at, error, "end", tone == Tone.GOAL, curves, is_helper))

    def traces(self) -> list[Trace]:
        """Givens are joined first, so that a corner which they share with the goal is given."""
        traces = [
            Trace(r.stroke, r.tone == Tone.GOAL, is_helper=r.tone == Tone.GREY) for r in self.runs
        ]
        for tone in (Tone.BLACK, Tone.GOAL, Tone.GREY):
            for k, run in enumerate(self.runs):
                if run.tone == tone and not run.stroke.carrier.radius:
                    first, last = (self.end_of(k, end) for end in _tips_of(run))
                    traces[k] = traces[k]._replace(ends=(first, last))
        return traces

    def add_unmarked(self, at: complex, role: Literal["centre", "crossing"], *curves: int) -> None:
        """A point that only its curves show, to which a mark or a letter may refer."""
        tones = {self.runs[k].tone for k in curves}
        is_helper = Tone.GREY in tones
        self.spot_at(
            Spot(at, UNMEASURED, role, Tone.GOAL in tones and not is_helper, curves, is_helper)
        )


def joined_figure(fitted: Fitted, points: Ends) -> tuple[Measured, list[Run]]:
    """The dots, ends, centres and visible crossings of a figure, its curves, and their runs."""
    joiner = _Joiner(fitted, points)
    traces = joiner.traces()
    for k, run in enumerate(joiner.runs):
        if run.stroke.carrier.radius:
            joiner.add_unmarked(run.stroke.carrier.origin, "centre", k)
    for k, run in enumerate(joiner.runs):
        for at, other in joiner.crossings_of(run, 0):
            if other < k and (run.stroke.carrier.radius or run.reaches(at, 0)):
                joiner.add_unmarked(at, "crossing", other, k)
    is_hollow = any(dot.is_hollow for dot in fitted.dots)
    return Measured(joiner.spots, traces, has_hollow_dots=is_hollow), joiner.runs
