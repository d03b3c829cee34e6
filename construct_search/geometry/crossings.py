"""Where curves meet, and whether one object covers another.

This shares no arithmetic with the search's kernel, so that it can check the kernel's answers.
"""

import math
from typing import NamedTuple

from construct_search.geometry.shapes import (
    Circle,
    Curve,
    Numeric,
    Point,
    Shape,
    Straight,
    cross,
    dot,
    larger,
)
from construct_search.geometry.tolerances import SAME_PLACE, TOUCHING


class Chord(NamedTuple):
    """Two curves meet at `middle ± half`, provided that `margin` is positive.

    `half` points along the line, or for two circles to the right of the way from the first
    centre to the second, as seen on the page. It is zero for two lines and for a tangency.
    """

    middle: complex
    half: complex
    margin: float


def _chord_of(circle: Circle, middle: complex, along: complex) -> Chord:
    square = circle.radius**2
    room = 1 - dot(middle - circle.center, middle - circle.center) / square
    half = (abs(room) * square / dot(along, along)) ** 0.5 * along
    return Chord(middle, half * (abs(room) > TOUCHING), room + TOUCHING)


def chord(f: Curve, g: Curve) -> Chord:
    """Where two curves meet if segments and rays are extended. It has no branch on a number."""
    match f, g:
        case Straight(), Straight():
            u, v = f.b - f.a, g.b - g.a
            turn = cross(u, v)
            steepness = turn**2 - TOUCHING**2 * dot(u, u) * dot(v, v)
            return Chord(f.a + cross(g.a - f.a, v) / turn * u, 0j, steepness)
        case (Straight() as line, Circle() as circle) | (Circle() as circle, Straight() as line):
            return _chord_of(circle, line.foot(circle.center), line.b - line.a)
        case Circle(), Circle():
            between = g.center - f.center
            share = (1 + (f.radius**2 - g.radius**2) / dot(between, between)) / 2
            return _chord_of(f, f.center + share * between, 1j * between)
    raise TypeError("only lines and circles can meet")


def carrier_meetings(f: Curve, g: Curve, scale: float) -> list[complex]:
    """The points of a `chord`: none, one or two."""
    is_round = isinstance(f, Circle) and isinstance(g, Circle)
    if is_round and abs(f.center - g.center) < SAME_PLACE * scale:  # type: ignore[union-attr]
        return []
    try:
        middle, half, margin = chord(f, g)
    except ZeroDivisionError:
        return []
    if not margin > 0:
        return []
    return [middle + half, middle - half] if half else [middle]


def passes_through(curve: Shape | None, at: complex, scale: float) -> bool:
    """Whether something is a curve, with a place on it and within its extent."""
    return isinstance(curve, Curve) and abs(curve.nearest(at) - at) < SAME_PLACE * scale


def meeting_points(f: Curve, g: Curve, scale: float) -> list[complex]:
    """Where two curves meet, within their extents."""
    return [
        p
        for p in carrier_meetings(f, g, scale)
        if all(room > -SAME_PLACE * scale for room in (*f.clearances(p), *g.clearances(p)))
    ]


def distance_to_cover(have: Shape, want: Shape, scale: Numeric) -> Numeric:
    """How far `have` is from being, or for a straight from containing, `want`."""
    match have, want:
        case Point(), Point():
            return abs(have.at - want.at)
        case Circle(), Circle():
            return abs(have.center - want.center) + abs(have.radius - want.radius)
        case Straight(), Straight() if len(have.ends) <= len(want.ends):
            start = want.a if want.ends else want.foot(have.a)
            end = want.b if want.kind == "segment" else start + scale * want.direction
            miss = larger(abs(have.nearest(start) - start), abs(have.nearest(end) - end))
            if have.kind == want.kind == "ray":
                return larger(miss, scale * abs(have.direction - want.direction))
            return miss
    return math.inf


def covers(have: Shape, want: Shape, scale: float) -> bool:
    """Whether one object is, or contains, another of its kind."""
    return distance_to_cover(have, want, scale) < SAME_PLACE * scale
