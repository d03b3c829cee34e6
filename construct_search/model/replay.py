"""Carries out steps one at a time, in floats or in high precision.

It shares no arithmetic with the search's kernel, so that it can check the kernel's answers.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight
from construct_search.model.steps import Step

TOUCHING = 1e-11  # squared half chord over squared radius, or the sine between parallels
SAME_PLACE = 1e-8  # of the figure's scale


class BrokenStep(Exception):
    """A step cannot be carried out. The message names it."""


def _chord(circle: Circle, foot: complex, direction: complex) -> list[complex]:
    half2 = circle.radius**2 - abs(foot - circle.center) ** 2
    if abs(half2) < TOUCHING * circle.radius**2:
        return [foot]
    return [foot + sign * half2**0.5 * direction for sign in (1, -1) if half2 > 0]


def carrier_meetings(f: Curve, g: Curve, scale: float) -> list[complex]:
    """Where two curves meet if segments and rays are extended."""
    found = []
    match f, g:
        case Straight(), Straight():
            slope = (f.direction / g.direction).imag
            if abs(slope) > TOUCHING:
                found = [f.a - ((f.a - g.a) / g.direction).imag / slope * f.direction]
        case (Straight() as line, Circle() as circle) | (Circle() as circle, Straight() as line):
            found = _chord(circle, line.foot(circle.center), line.direction)
        case Circle(), Circle() if (apart := abs(g.center - f.center)) > SAME_PLACE * scale:
            share = (1 + (f.radius**2 - g.radius**2) / apart**2) / 2
            between = g.center - f.center
            found = _chord(f, f.center + share * between, 1j * between / apart)
    return found


def passes_through(curve: Shape | None, at: complex, scale: float) -> bool:
    """Whether something is a curve, with a place on it and within its extent."""
    return isinstance(curve, Curve) and abs(curve.nearest(at) - at) < SAME_PLACE * scale


def meeting_points(f: Curve, g: Curve, scale: float) -> list[complex]:
    """Where two curves meet, within their extents."""
    found = carrier_meetings(f, g, scale)
    return [p for p in found if passes_through(f, p, scale) and passes_through(g, p, scale)]


def _carry_out(
    step: Step, figure: Mapping[str, Shape], scale: float, place: Callable[[complex], Any]
) -> Shape:
    takes_points = step.op in ("line", "circle")
    for name in step.inputs:
        if name not in figure:
            raise BrokenStep(f"{name} is not in the figure yet")
        if isinstance(figure[name], Point) != takes_points:
            raise BrokenStep(f"{name} is not a {'point' if takes_points else 'line or circle'}")
    inputs: list[Any] = [figure[name] for name in step.inputs]
    if step.op == "free_point":
        return Point(inputs[0].nearest(place(step.at)) if inputs else place(step.at))
    if step.op == "intersect":
        found = meeting_points(inputs[0], inputs[1], scale)
        if not found:
            raise BrokenStep(f"{' and '.join(step.inputs)} do not meet")
        return Point(min(found, key=lambda p: abs(p - step.at)))
    a, b = (point.at for point in inputs)
    if abs(a - b) < 100 * SAME_PLACE * scale:
        raise BrokenStep(f"{' and '.join(step.inputs)} are the same point")
    return Straight("line", a, b) if step.op == "line" else Circle(a, abs(a - b))


def replay(
    given: Mapping[str, Shape],
    steps: Sequence[Step],
    scale: float,
    place: Callable[[complex], Any] = complex,
) -> dict[str, Shape]:
    """Every object by name. `place` says where a free point that was asked for goes."""
    figure = dict(given)
    for number, step in enumerate(steps, 1):
        try:
            if step.id in figure:
                raise BrokenStep("the name is taken")
            figure[step.id] = _carry_out(step, figure, scale, place)
        except BrokenStep as why:
            raise BrokenStep(f"step {number} ({step.id}): {why}") from None
    return figure


def distance_to_cover(have: Shape, want: Shape, scale: float) -> float:
    """How far `have` is from being, or for a straight from containing, `want`."""
    match have, want:
        case Point(), Point():
            return abs(have.at - want.at)
        case Circle(), Circle():
            return abs(have.center - want.center) + abs(have.radius - want.radius)
        case Straight(), Straight() if len(have.ends) <= len(want.ends):
            start = want.a if want.ends else want.foot(have.a)
            end = want.b if want.kind == "segment" else start + scale * want.direction
            backwards = have.kind == want.kind == "ray" and have.along(end) < have.along(start)
            if not backwards:
                return max(abs(have.nearest(p) - p) for p in (start, end))
    return float("inf")
