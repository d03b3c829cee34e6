"""The methods that a class is taught, with their reasons. Their arguments are objects' names."""

import math
from fractions import Fraction

from construct_search.geometry.shapes import Circle, Point, Straight, unit, whole
from construct_search.model import vocabulary
from construct_search.model.replay import BrokenStep
from construct_search.textbook.exercise import Exercise

MOST_STEPS = 16  # of equal length along a ray
RAY = 0.9 * vocabulary.turned(-48)  # where those steps end, with the segment from 0 to 1
CHORD_ENDS = (200, 110, 10)  # degrees round a circle whose centre is sought
ALONG = 0.41  # of a line's own length: where a point is picked on it


def _line(work: Exercise, name: str) -> Straight:
    line = work[name]
    assert isinstance(line, Straight)
    return line


def _points(work: Exercise, *names: str) -> list[Point]:
    return [Point(work.at(name)) for name in names]


def midpoint(work: Exercise, a: str, b: str) -> str:
    return work.use("midpoint", vocabulary.midpoint(*_points(work, a, b)), a, b)


def perpendicular_bisector(work: Exercise, a: str, b: str) -> str:
    line = vocabulary.perpendicular_bisector(*_points(work, a, b))
    return work.use("perpendicular_bisector", line, a, b)


def perpendicular(work: Exercise, p: str, base: str) -> str:
    line = vocabulary.perpendicular(Point(work.at(p)), _line(work, base))
    return work.line_along(line) or work.use("perpendicular", line, p, base)


def parallel(work: Exercise, p: str, base: str) -> str:
    line = vocabulary.parallel(Point(work.at(p)), _line(work, base))
    return work.line_along(line) or work.use("parallel", line, p, base)


def meeting(work: Exercise, f: str, g: str) -> str:
    """Where two lines cross."""
    first, second = (vocabulary.extend(_line(work, name)) for name in (f, g))
    return work.mark(f, g, vocabulary.intersection(first, second).at)


def foot(work: Exercise, p: str, base: str) -> str:
    at = _line(work, base).foot(work.at(p))
    return work.point_at(at) or work.mark(perpendicular(work, p, base), base, at)


def bisector(work: Exercise, f: str, g: str, result: Straight) -> str:
    """Of the two lines that halve the angles between f and g, the one along `result`."""
    vertex = meeting(work, f, g)
    if name := work.page.name_of(result):
        return name
    has_ends = _line(work, f).ends and _line(work, g).ends
    if not has_ends and {*work.points_on(f), *work.points_on(g)} == {vertex}:
        # A point picked on a whole line could be on either side of the vertex.
        reach = ALONG * work.scale
        arc = work.circle(vertex, work.pick(work.at(vertex) + reach * unit(RAY) * result.direction))
        work.mark(f, arc, work.at(vertex) + reach * _line(work, f).direction)
    return work.use("angle_bisector", whole(result), vertex, f, g, may_pick=bool(has_ends))


def angle_bisector(work: Exercise, a: str, vertex: str, b: str) -> str:
    f, g = (work.straight(vertex, end) for end in (a, b))
    return bisector(work, f, g, vocabulary.angle_bisector(*_points(work, a, vertex, b)))


def beyond(work: Exercise, a: str, b: str) -> str:
    """The point that is as far past b as b is past a."""
    at = 2 * work.at(b) - work.at(a)
    return work.point_at(at) or work.mark(work.straight(a, b), work.circle(b, a), at)


def steps_along(work: Exercise, a: str, b: str, count: int) -> list[str]:
    """a, b, and further points at equal steps, up to `count` steps from a."""
    if count > MOST_STEPS:
        raise BrokenStep("too many steps")
    points = [a, b]
    while len(points) <= count:
        points.append(beyond(work, *points[-2:]))
    return points


def divide(work: Exercise, a: str, b: str, share: Fraction) -> str:
    """By equal steps on a ray, and a parallel."""
    start, span = work.at(a), work.at(b) - work.at(a)
    if name := work.point_at(at := start + float(share) * span):
        return name
    if share < 0:
        return divide(work, a, beyond(work, b, a), -share)
    parts, whole_count = share.as_integer_ratio()
    if whole_count == 1:
        return steps_along(work, a, b, parts)[parts]
    if share == Fraction(1, 2):
        return midpoint(work, a, b)
    marks = steps_along(
        work, a, work.pick(start + RAY * span / whole_count), max(parts, whole_count)
    )
    work.because(work.straight(a, marks[1]), "Any ray will do: only the equal steps on it matter.")
    cut = parallel(work, marks[parts], work.line(marks[whole_count], b))
    return work.because(
        work.mark(cut, work.straight(a, b), at),
        f"Parallels cut two lines in the same ratio, so {{{a}}}{{{b}}} is cut at {share} of its "
        f"length, just as {{{marks[parts]}}} is {parts} of the {whole_count} equal steps from "
        f"{{{a}}} to {{{marks[whole_count]}}}.",
    )


def scaled_like(work: Exercise, a: str, b: str, c: str, on_ab: str) -> str:
    """The point that divides ac as `on_ab` divides ab."""
    point = meeting(work, parallel(work, on_ab, work.straight(b, c)), work.straight(a, c))
    return work.because(
        point,
        f"{{{on_ab}}}{{{point}}} is parallel to {{{b}}}{{{c}}}, so the two triangles have equal "
        "angles, and all their sides are in one ratio.",
    )


def square_root(work: Exercise, a: str, b: str, square: int) -> str:
    """The point of the ray ab at √square times its length, by Pythagoras."""
    if (root := math.isqrt(square)) ** 2 == square:
        return divide(work, a, b, Fraction(root))
    leg = square_root(work, a, b, square - 1)
    base, span = work.straight(a, b), work.at(b) - work.at(a)
    top = work.mark(
        perpendicular(work, leg, base), work.compass(a, b, leg), work.at(leg) - 1j * span
    )
    point = work.mark(base, work.circle(a, top), work.at(a) + square**0.5 * span)
    return work.because(
        point,
        f"By Pythagoras, {{{a}}}{{{top}}} is √{square} times {{{a}}}{{{b}}}, and "
        f"{{{a}}}{{{point}}} is just as long.",
    )


def golden_section(work: Exercise, a: str, b: str) -> str:
    """Heron's way: the hypotenuse over ab and half of it, less that half."""
    base, span = work.straight(a, b), work.at(b) - work.at(a)
    half = work.circle(b, midpoint(work, a, b))
    top = work.mark(perpendicular(work, b, base), half, work.at(b) - 0.5j * span)
    ratio = (5**0.5 - 1) / 2
    rest = work.at(a) + ratio * abs(span) * unit(work.at(top) - work.at(a))
    arc = work.circle(a, work.mark(work.line(a, top), work.circle(top, b), rest))
    return work.because(
        work.mark(base, arc, work.at(a) + ratio * span),
        f"By Pythagoras, {{{a}}}{{{top}}} is √5/2 times {{{a}}}{{{b}}}, and taking a half away "
        "leaves (√5 − 1)/2.",
    )


def any_point_on(work: Exercise, curve: str) -> str:
    if marked := work.points_on(curve):
        return marked[0]
    if isinstance(shape := work.curve(curve), Circle):
        return work.pick(shape.center + shape.radius * unit(RAY), curve)
    return work.pick(shape.a + ALONG * (shape.b - shape.a), curve)


def center(work: Exercise, circle: str) -> str:
    """Where the bisectors of two chords meet."""
    shape = work[circle]
    assert isinstance(shape, Circle)
    if name := work.point_at(shape.center):
        return name
    ends = [
        work.pick(shape.center + shape.radius * vocabulary.turned(d), circle) for d in CHORD_ENDS
    ]
    return circumcenter(work, *ends)


def circumcenter(work: Exercise, a: str, b: str, c: str) -> str:
    point = meeting(work, perpendicular_bisector(work, a, b), perpendicular_bisector(work, b, c))
    return work.because(
        point,
        f"{{{point}}} is as far from {{{a}}}, {{{b}}} and {{{c}}}, since it lies on two "
        "perpendicular bisectors.",
    )


def circumcircle(work: Exercise, a: str, b: str, c: str) -> str:
    middle = circumcenter(work, a, b, c)
    return work.because(work.circle(middle, a), work.reasons[middle])


def incenter(work: Exercise, a: str, b: str, c: str) -> str:
    point = meeting(work, angle_bisector(work, c, a, b), angle_bisector(work, a, b, c))
    reason = f"{{{point}}} is as far from all three sides, since it lies on two bisectors."
    return work.because(point, reason)


def incircle(work: Exercise, a: str, b: str, c: str) -> str:
    middle = incenter(work, a, b, c)
    touching = foot(work, middle, work.straight(a, b))
    return work.because(work.circle(middle, touching), work.reasons[middle])


def centroid(work: Exercise, a: str, b: str, c: str) -> str:
    medians = [work.line(p, midpoint(work, q, r)) for p, q, r in ((a, b, c), (b, c, a))]
    point = meeting(work, *medians)
    return work.because(point, f"All three medians pass through one point, so {{{point}}} is it.")


def orthocenter(work: Exercise, a: str, b: str, c: str) -> str:
    altitudes = [perpendicular(work, p, work.straight(q, r)) for p, q, r in ((a, b, c), (b, c, a))]
    point = meeting(work, *altitudes)
    return work.because(point, f"All three altitudes pass through one point, so {{{point}}} is it.")


def tangent(work: Exercise, p: str, circle: str, result: Straight) -> str:
    middle = center(work, circle)
    if p in work.points_on(circle):
        line = perpendicular(work, p, work.straight(middle, p))
        return work.because(
            line, "A line at right angles to a radius, at its end, touches the circle."
        )
    around = work.circle(midpoint(work, p, middle), p)
    touching = work.mark(circle, around, result.foot(work.at(middle)))
    line = work.line(p, touching)
    return work.because(
        line,
        f"The angle at {{{touching}}} is in a semicircle, so {{{line}}} is at right angles to the "
        f"radius there, and touches {{{circle}}}.",
    )


def reflection(work: Exercise, p: str, mirror: str) -> str:
    middle = mirror if isinstance(work[mirror], Point) else foot(work, p, mirror)
    image = beyond(work, p, middle)
    reason = f"{{{image}}} is as far past {{{middle}}} as {{{p}}} is before it, on the same line."
    return work.because(image, reason)


def fourth_corner(work: Exercise, a: str, b: str, c: str) -> str:
    """Of the parallelogram abcd."""
    arcs = work.compass(b, c, a), work.compass(a, b, c)
    corner = work.mark(*arcs, work.at(a) + work.at(c) - work.at(b))
    return work.because(corner, "Its opposite sides are equal, so the figure is a parallelogram.")
