"""Angles as a class makes them: 60° by two arcs, 90° by a perpendicular, others by halving."""

import functools
import itertools
from fractions import Fraction

from construct_search.geometry.shapes import Point, Straight, whole
from construct_search.model import vocabulary
from construct_search.model.replay import BrokenStep
from construct_search.textbook import methods
from construct_search.textbook.exercise import Exercise

EFFORTS = {0: 0, 180: 0, 60: 2, 90: 2, 120: 3, 72: 9}  # of the angles that need no halving
FINEST = Fraction(3, 4)  # degrees
WIDEST = 90  # degrees, of an angle to halve


@functools.cache
def _halvings() -> dict[int, tuple[int, int]]:
    """For each angle in units of FINEST, the two that it is most easily halfway between."""
    effort: dict[int, float] = {int(degrees / FINEST): cost for degrees, cost in EFFORTS.items()}
    between: dict[int, tuple[int, int]] = {}
    is_growing = True
    while is_growing:
        is_growing = False
        for low, high in itertools.combinations(sorted(effort), 2):
            middle, odd = divmod(low + high, 2)
            lesser, greater = sorted((effort[low], effort[high]))
            cost = greater + lesser / 4 + 2  # the two share most of their work
            if not odd and (high - low) * FINEST <= WIDEST and cost < effort.get(middle, cost + 1):
                effort[middle], between[middle], is_growing = cost, (low, high), True
    return between


def _normal(degrees: Fraction) -> Fraction:
    """Between -180° and 180°."""
    return 180 - (180 - degrees) % 360


def is_constructible(degrees: Fraction) -> bool:
    """By these methods."""
    size = abs(_normal(degrees))
    return size in EFFORTS or size / FINEST in _halvings()


def _turned(work: Exercise, start: str, vertex: str, degrees: Fraction) -> complex:
    return vocabulary.rotate(Point(work.at(start)), Point(work.at(vertex)), float(degrees)).at


def _fifth_of_a_turn(work: Exercise, start: str, vertex: str, sign: int) -> str:
    """Ptolemy's side of the regular pentagon."""
    arc, across = work.circle(vertex, start), turned_point(work, start, vertex, Fraction(90))
    half = methods.midpoint(work, vertex, across)
    decagon_side = (work.at(vertex) - work.at(across)) * (5**0.5 - 1) / 2
    far = work.mark(
        work.straight(vertex, across), work.circle(half, start), work.at(vertex) + decagon_side
    )
    side = work.circle(start, far)
    work.because(
        side,
        f"{{{start}}}{{{far}}} is the side of a regular pentagon in {{{arc}}}, as Ptolemy showed.",
    )
    return work.mark(arc, side, _turned(work, start, vertex, Fraction(72 * sign)))


def turned_point(work: Exercise, start: str, vertex: str, degrees: Fraction) -> str:
    """A point, turned about a vertex."""
    degrees = _normal(degrees)
    if name := work.point_at(at := _turned(work, start, vertex, degrees)):
        return name
    sign = 1 if degrees > 0 else -1
    if degrees == 180:
        return methods.beyond(work, start, vertex)
    if abs(degrees) == 72:
        return _fifth_of_a_turn(work, start, vertex, sign)
    if degrees % 60:
        return work.mark(arm(work, start, vertex, degrees), work.circle(vertex, start), at)
    before = turned_point(work, start, vertex, degrees - 60 * sign)
    point = work.mark(work.circle(vertex, start), work.circle(before, vertex), at)
    return work.because(
        point,
        f"{{{vertex}}}, {{{before}}} and {{{point}}} are all one radius apart, so they make an "
        "equilateral triangle, with angles of 60°.",
    )


def arm(
    work: Exercise, start: str, vertex: str, degrees: Fraction, may_measure: bool = False
) -> str:
    """The line from a vertex, at an angle to the way to `start`."""
    degrees = _normal(degrees)
    line = Straight("line", work.at(vertex), _turned(work, start, vertex, degrees))
    if name := work.line_along(line):
        return name
    size, sign = abs(degrees), 1 if degrees > 0 else -1
    if may_measure and not is_constructible(size):
        return work.protractor(vertex, start, degrees)
    if size in (0, 180):
        return work.line(vertex, start)
    if size == 90:
        return methods.perpendicular(work, vertex, work.straight(vertex, start))
    if size in EFFORTS:
        point = turned_point(work, start, vertex, degrees)
        return work.because(work.line(vertex, point), work.reasons.get(point, ""))
    if not is_constructible(size):
        raise BrokenStep("the angle cannot be made by halving")
    low, high = (units * FINEST for units in _halvings()[int(size / FINEST)])
    arms = [arm(work, start, vertex, sign * bound) for bound in (low, high)]
    bounds = f"{float(low):g}° and {float(high):g}°"
    return work.because(
        methods.bisector(work, arms[0], arms[1], line),
        f"{float(size):g}° is "
        + (f"halfway between {bounds}." if low else f"half of {float(high):g}°."),
    )


def copied(work: Exercise, start: str, vertex: str, corner: list[str], result: Straight) -> str:
    """The line from a vertex at the angle of a `corner`: a point, a vertex and a line."""
    near, apex, far_arm = corner
    radius = abs(work.at(near) - work.at(apex))

    def along(origin: str, towards: complex) -> complex:
        return vocabulary.towards(Point(work.at(origin)), Point(towards), radius).at

    other = work.curve(far_arm)
    assert isinstance(other, Straight)
    ahead = max((other.a, other.b), key=lambda end: abs(end - work.at(apex)))
    far = work.mark(far_arm, work.circle(apex, near), along(apex, ahead))
    arc = work.compass(apex, near, vertex)
    first = work.mark(work.straight(vertex, start), arc, along(vertex, work.at(start)))
    second = work.mark(arc, work.compass(near, far, first), along(vertex, result.b))
    line = work.use("line", whole(result), vertex, second)
    return work.because(
        line,
        f"The triangles {{{near}}}{{{apex}}}{{{far}}} and {{{first}}}{{{vertex}}}{{{second}}} have "
        "the same three sides, so they have the same angles.",
    )
