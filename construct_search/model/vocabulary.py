"""The functions of the problem language. Each signature is also its type check and its help.

Angles are in degrees, anticlockwise as seen on the page. The functions use operators, not
`math`, so that they also work on the numbers of `tracing`.
"""

from collections.abc import Callable

from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight
from construct_search.model.replay import SAME_PLACE, meeting_points

Value = float | Shape | tuple[Shape, ...]
FUNCTIONS: dict[str, Callable[..., Value]] = {}
SCALE = 200.0  # pixels: about the size of a figure
NEAR = SAME_PLACE * SCALE  # two places this close in such a figure are one
MAX_SIDES = 20


class Undefined(ArithmeticError):
    """This member of the family has no such object."""


def _word(function: Callable[..., Value]) -> Callable[..., Value]:
    FUNCTIONS[function.__name__] = function
    return function


def _apart(a: Point, b: Point) -> complex:
    if abs(b.at - a.at) < 1e-6 * SCALE:
        raise Undefined("the two points are the same")
    return b.at - a.at


def turned(degrees: float) -> complex:
    """The factor that turns anticlockwise on a page, whose y runs down."""
    return 1j ** (-degrees / 90)


def _along(at: complex, direction: complex) -> Straight:
    return Straight("line", at, at + SCALE * direction / abs(direction))


@_word
def sqrt(x: float) -> float:
    """The square root."""
    if x < 0:
        raise Undefined("the number is negative")
    return x**0.5


@_word
def distance(a: Point, b: Point) -> float:
    """The distance between two points. `AB` says the same."""
    return abs(b.at - a.at)


@_word
def radius(c: Circle) -> float:
    """A circle's radius."""
    return c.radius


@_word
def segment(a: Point, b: Point) -> Straight:
    """The segment from a to b."""
    _apart(a, b)
    return Straight("segment", a.at, b.at)


@_word
def ray(a: Point, b: Point) -> Straight:
    """The ray from a through b."""
    _apart(a, b)
    return Straight("ray", a.at, b.at)


@_word
def line(a: Point, b: Point) -> Straight:
    """The line through a and b."""
    _apart(a, b)
    return Straight("line", a.at, b.at)


@_word
def circle(center: Point, size: Point | float) -> Circle:
    """The circle about a centre, through a point or with a radius."""
    length = abs(_apart(center, size)) if isinstance(size, Point) else size
    if length < 1e-6 * SCALE:
        raise Undefined("the radius is not positive")
    return Circle(center.at, length)


@_word
def center(c: Circle) -> Point:
    """A circle's centre."""
    return Point(c.center)


@_word
def midpoint(a: Point, b: Point) -> Point:
    """The point halfway between a and b."""
    return Point((a.at + b.at) / 2)


@_word
def divide(a: Point, b: Point, share: float) -> Point:
    """The point that lies a share of the way from a to b."""
    return Point(a.at + share * (b.at - a.at))


@_word
def towards(a: Point, b: Point, length: float) -> Point:
    """The point at a length from a, in the direction of b."""
    return Point(a.at + length * _apart(a, b) / abs(b.at - a.at))


@_word
def foot(p: Point, base: Straight) -> Point:
    """The foot of the perpendicular from p."""
    return Point(base.foot(p.at))


@_word
def reflect(p: Point, mirror: Point | Straight) -> Point:
    """The image of p in a point or a line."""
    return Point(2 * (mirror.at if isinstance(mirror, Point) else mirror.foot(p.at)) - p.at)


@_word
def rotate(p: Point, pivot: Point, degrees: float) -> Point:
    """The image of p after a turn about a pivot."""
    return Point(pivot.at + (p.at - pivot.at) * turned(degrees))


@_word
def intersection(f: Curve, g: Curve, which: float = 1) -> Point:
    """Where two curves meet. A third argument of 2 picks the other point."""
    found = meeting_points(f, g, SCALE)
    if which not in range(1, len(found) + 1):
        raise Undefined("the curves have no such meeting point")
    return Point(found[int(which) - 1])


@_word
def perpendicular(p: Point, base: Straight) -> Straight:
    """The perpendicular through p."""
    return _along(p.at, 1j * base.direction)


@_word
def parallel(p: Point, base: Straight) -> Straight:
    """The parallel through p."""
    return _along(p.at, base.direction)


@_word
def perpendicular_bisector(a: Point, b: Point) -> Straight:
    """The line of points as far from a as from b."""
    return _along((a.at + b.at) / 2, 1j * _apart(a, b))


@_word
def angle_bisector(a: Point, vertex: Point, b: Point) -> Straight:
    """The line that halves the angle at the vertex."""
    arm = _apart(vertex, a)
    return _along(vertex.at, arm * (_apart(vertex, b) / arm) ** 0.5)


@_word
def angle(a: Point, vertex: Point, degrees: float) -> Straight:
    """The ray from the vertex at an angle to the ray through a."""
    return Straight("ray", vertex.at, vertex.at + _apart(vertex, a) * turned(degrees))


@_word
def tangent(p: Point, c: Circle, which: float = 1) -> Straight:
    """A tangent through p. A third argument of 2 picks the other."""
    cosine = c.radius / abs(outward := _apart(Point(c.center), p))
    if cosine > 1 + 1e-12:
        raise Undefined("the point is inside the circle")
    sine = 0.0 if cosine > 1 - 1e-12 else (1 - cosine**2) ** 0.5 * (1 if which == 1 else -1)
    return _along(p.at, outward * (1j * cosine - sine))


def _twice_area(a: Point, b: Point, c: Point) -> float:
    area = ((b.at - a.at).conjugate() * (c.at - a.at)).imag
    if abs(area) < 1e-6 * SCALE**2:
        raise Undefined("the three points are on one line")
    return area


@_word
def circumcircle(a: Point, b: Point, c: Point) -> Circle:
    """The circle through three points."""
    u, v = b.at - a.at, c.at - a.at
    offset = 1j * (abs(v) ** 2 * u - abs(u) ** 2 * v) / (2 * _twice_area(a, b, c))
    return Circle(a.at + offset, abs(offset))


@_word
def incircle(a: Point, b: Point, c: Point) -> Circle:
    """The circle inside a triangle that touches its sides."""
    area, sides = abs(_twice_area(a, b, c)), (abs(b.at - c.at), abs(c.at - a.at), abs(a.at - b.at))
    middle = sum(side * p.at for side, p in zip(sides, (a, b, c), strict=True)) / sum(sides)
    return Circle(middle, area / sum(sides))


@_word
def centroid(first: Point, *others: Point) -> Point:
    """The mean of some points."""
    return Point(sum(p.at for p in (first, *others)) / (1 + len(others)))


@_word
def orthocenter(a: Point, b: Point, c: Point) -> Point:
    """Where a triangle's altitudes meet."""
    around: Circle = circumcircle(a, b, c)  # type: ignore[assignment]
    return Point(a.at + b.at + c.at - 2 * around.center)


@_word
def polygon(a: Point, b: Point, c: Point, *others: Point) -> tuple[Shape, ...]:
    """The sides that join the points in order."""
    corners = (a, b, c, *others)
    return tuple(segment(p, q) for p, q in zip(corners, (*corners[1:], a), strict=True))  # type: ignore[misc]


def _side_count(sides: float) -> int:
    if sides not in range(3, MAX_SIDES + 1):
        raise Undefined(f"a regular polygon has from 3 to {MAX_SIDES} sides")
    return int(sides)


@_word
def inscribed_polygon(middle: Point, corner: Point, sides: float) -> Value:
    """The regular polygon with a centre and a corner."""
    return polygon(*(rotate(corner, middle, 360 * k / sides) for k in range(_side_count(sides))))


@_word
def regular_polygon(a: Point, b: Point, sides: float) -> Value:
    """The regular polygon that stands on the side ab."""
    middle = a.at + _apart(a, b) / (1 - turned(360 / _side_count(sides)))
    return inscribed_polygon(Point(middle), a, sides)
