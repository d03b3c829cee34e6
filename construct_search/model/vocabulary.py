"""The functions of the problem language. Each signature is also its type check and its help.

Angles are in degrees, anticlockwise as seen on the page. The functions use operators, not
`math`, so that they also work at any precision and on traced numbers.
"""

import cmath
import math
import operator
from collections.abc import Callable

from construct_search.geometry.crossings import meeting_points
from construct_search.geometry.shapes import (
    Circle,
    Curve,
    Numeric,
    Point,
    Shape,
    Straight,
    cross,
    dot,
    unit,
)
from construct_search.geometry.tolerances import DEGENERATE, DISTINCT, SCALE

Polygon = tuple  # of its sides, as segments
Value = float | Shape | Polygon

FUNCTIONS: dict[str, Callable[..., Value]] = {}  # those that a text can call by name
OPERATIONS: dict[str, Callable[..., Value]] = {  # those, and what its notation stands for
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
CENTIMETRE = 40  # pixels
MAX_SIDES = 20
MAX_POWER = 32


class Undefined(ArithmeticError):
    """This figure has no such object."""


def _operation[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    OPERATIONS[function.__name__] = function  # type: ignore[assignment]
    return function


def _word[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    FUNCTIONS[function.__name__] = function  # type: ignore[assignment]
    return _operation(function)


def _apart(a: Point, b: Point) -> complex:
    if abs(b.at - a.at) < DISTINCT * SCALE:
        raise Undefined("the two points are the same")
    return b.at - a.at


def turned(degrees: float) -> complex:
    """The factor that turns anticlockwise on a page, whose y runs down."""
    return 1j ** (-degrees / 90)


def _along(at: complex, direction: complex) -> Straight:
    return Straight("line", at, at + direction)


def _quotient(x: float, y: float) -> float:
    if not y:
        raise Undefined("division by zero")
    return x / y


def _power(x: Numeric, exponent: float) -> Numeric:
    if exponent not in range(-MAX_POWER, MAX_POWER + 1):
        raise Undefined(f"a power must be a whole number up to {MAX_POWER}; use sqrt for a root")
    result = math.prod([x] * abs(int(exponent)), start=x * 0 + 1)
    return _quotient(1, result) if exponent < 0 else result


OPERATIONS |= {"/": _quotient, "^": _power}


@_operation
def nearest(curve: Curve, p: Point) -> Point:
    """How a handle gives a point that stays on a curve."""
    return Point(curve.nearest(p.at))


@_operation
def square_corner(a: Point, b: Point, p: Point) -> Point:
    """How a handle gives the corner that follows a and b in a rectangle."""
    return foot(p, perpendicular(b, line(a, b)))


@_operation
def cosine_at(a: Point, vertex: Point, b: Point) -> float:
    """The cosine of an angle. Unlike the angle's size, it is algebraic in the points."""
    return dot(unit(_apart(vertex, a)), unit(_apart(vertex, b)))


@_operation
def angle_size(a: Point, vertex: Point, b: Point) -> float:
    """The size of the angle at the vertex, from 0 to 180 degrees."""
    turn = _apart(vertex, b) / _apart(vertex, a)
    if context := getattr(turn, "context", None):  # one of mpmath's numbers
        return abs(context.degrees(context.arg(turn)))
    return abs(turn.phase() if hasattr(turn, "phase") else cmath.phase(turn)) * (180 / math.pi)


@_operation
def cm(length: float) -> float:
    """A length in centimetres."""
    return CENTIMETRE * length


@_operation
def px(length: float) -> float:
    """A length in pixels."""
    return length


@_word
def cos(degrees: float) -> float:
    """The cosine."""
    return turned(degrees).real


@_word
def sin(degrees: float) -> float:
    """The sine."""
    return -turned(degrees).imag


@_word
def sqrt(x: float) -> float:
    """The square root."""
    if x < 0:
        raise Undefined("the number is negative")
    return x**0.5


@_word
def distance(a: Point | Straight, b: Point | Curve) -> float:
    """From a point or a parallel to a point, a whole line or a circle. `AB` says the same."""
    start = a.at if isinstance(a, Point) else a.a
    if isinstance(a, Straight) and not isinstance(b, Straight):
        return distance(b, a) if isinstance(b, Point) else abs(abs(a.offset(b.center)) - b.radius)
    return abs(b.at - start if isinstance(b, Point) else b.offset(start))


@_word
def radius(c: Circle) -> float:
    """A circle's radius."""
    return c.radius


@_word
def area(sides: Polygon) -> float:
    """A polygon's area, as in `area(ABC)`."""
    return abs(sum(cross(side.a - sides[0].a, side.b - side.a) for side in sides)) / 2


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
    if length < DISTINCT * SCALE:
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
def extend(base: Straight) -> Straight:
    """The whole line of a segment or a ray."""
    return Straight("line", base.a, base.b)


@_word
def ray_along(p: Point, base: Straight) -> Straight:
    """The ray from p in the direction of a line."""
    return Straight("ray", p.at, p.at + (base.b - base.a))


@_word
def turn(base: Straight, degrees: float) -> Straight:
    """A line at an angle to another, as in `where t parallel turn(m, 30)`."""
    return _along(base.a, (base.b - base.a) * turned(degrees))


@_word
def turn_like(base: Straight, start: Straight, end: Straight, times: float = 1) -> Straight:
    """A line turned by the angle from one line to another, or by a whole multiple of it."""
    return _along(base.a, (base.b - base.a) * _power(end.direction / start.direction, times))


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
    return _along(p.at, 1j * (base.b - base.a))


@_word
def parallel(p: Point, base: Straight) -> Straight:
    """The parallel through p."""
    return _along(p.at, base.b - base.a)


@_word
def perpendicular_bisector(a: Point, b: Point) -> Straight:
    """The line of points as far from a as from b."""
    return _along((a.at + b.at) / 2, 1j * _apart(a, b))


@_word
def angle_bisector(a: Point, vertex: Point, b: Point) -> Straight:
    """The line that halves the angle at the vertex."""
    arm, other = _apart(vertex, a), _apart(vertex, b)
    halfway = arm + other * abs(arm) / abs(other)
    return _along(vertex.at, 1j * arm if abs(halfway) < DISTINCT * abs(arm) else halfway)


def _arm(line: Straight, vertex: complex) -> complex:
    """A segment or a ray runs away from a vertex. A line runs as it was declared."""
    return unit(line.b - line.a if line.kind == "line" else line.a + line.b - 2 * vertex)


@_word
def bisector(f: Straight, g: Straight, which: float = 1) -> Straight:
    """The line that halves the angle between two lines. A third argument of 2 picks the other."""
    vertex = intersection(extend(f), extend(g)).at
    return _along(vertex, SCALE * (_arm(f, vertex) + _arm(g, vertex) * (1 if which == 1 else -1)))


@_word
def offset(base: Straight, length: float, which: float = 1) -> Straight:
    """The parallel at a distance. A third argument of 2 picks the other side."""
    shift = length * base.direction * (-1j if which == 1 else 1j)
    return _along(base.a + shift, base.b - base.a)


@_word
def angle(a: Point, vertex: Point, degrees: float) -> Straight:
    """The ray from the vertex at an angle to the ray through a."""
    return Straight("ray", vertex.at, vertex.at + _apart(vertex, a) * turned(degrees))


@_word
def tangent(p: Point, c: Circle, which: float = 1) -> Straight:
    """A tangent through p. A third argument of 2 picks the other."""
    cosine = c.radius / abs(outward := _apart(Point(c.center), p))
    if cosine > 1 + DEGENERATE:
        raise Undefined("the point is inside the circle")
    sine = 0.0 if cosine > 1 - DEGENERATE else (1 - cosine**2) ** 0.5 * (1 if which == 1 else -1)
    return _along(p.at, outward * (1j * cosine - sine))


def _twice_area(a: Point, b: Point, c: Point) -> float:
    u, v = b.at - a.at, c.at - a.at
    if not abs(cross(u, v)) > DISTINCT * (dot(u, u) + dot(v, v)):
        raise Undefined("the three points are on one line")
    return cross(u, v)


@_word
def circumcircle(a: Point, b: Point, c: Point) -> Circle:
    """The circle through three points."""
    u, v = b.at - a.at, c.at - a.at
    offset = 1j * (dot(v, v) * u - dot(u, u) * v) / (2 * _twice_area(a, b, c))
    return Circle(a.at + offset, abs(offset))


@_word
def incircle(a: Point, b: Point, c: Point) -> Circle:
    """The circle inside a triangle that touches its sides."""
    twice_area, sides = abs(_twice_area(a, b, c)), (distance(b, c), distance(c, a), distance(a, b))
    middle = sum(side * p.at for side, p in zip(sides, (a, b, c), strict=True)) / sum(sides)
    return Circle(middle, twice_area / sum(sides))


@_word
def centroid(first: Point, *others: Point) -> Point:
    """The mean of some points."""
    return Point(sum(p.at for p in (first, *others)) / (1 + len(others)))


@_word
def orthocenter(a: Point, b: Point, c: Point) -> Point:
    """Where a triangle's altitudes meet."""
    return Point(a.at + b.at + c.at - 2 * circumcircle(a, b, c).center)


@_word
def polygon(a: Point, b: Point, c: Point, *others: Point) -> Polygon:
    """The sides that join the points in order."""
    corners = (a, b, c, *others)
    return tuple(segment(p, q) for p, q in zip(corners, (*corners[1:], a), strict=True))


def _side_count(sides: float) -> int:
    if sides not in range(3, MAX_SIDES + 1):
        raise Undefined(f"a regular polygon has from 3 to {MAX_SIDES} sides")
    return int(sides)


@_word
def inscribed_polygon(middle: Point, corner: Point, sides: float) -> Polygon:
    """The regular polygon with a centre and a corner."""
    return polygon(*(rotate(corner, middle, 360 * k / sides) for k in range(_side_count(sides))))


@_word
def regular_polygon(a: Point, b: Point, sides: float) -> Polygon:
    """The regular polygon that stands on the side ab."""
    _side_count(sides)
    middle = a.at + _apart(a, b) / (1 - turned(360 / sides))
    return inscribed_polygon(Point(middle), a, sides)
