"""The relations that a condition can state. Each signature is also its type check."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

from construct_search.geometry.shapes import (
    Circle,
    Curve,
    Point,
    Straight,
    cross,
    dot,
    larger,
    unit,
)
from construct_search.geometry.tolerances import SCALE
from construct_search.model.vocabulary import Polygon


class Measure(NamedTuple):
    """A relation holds where every equality is zero and no margin is negative."""

    equalities: tuple[float, ...] = ()
    margins: tuple[float, ...] = ()


def equal(x: float | Point | Curve, y: float | Point | Curve) -> Measure:
    """Two numbers, points, lines or circles are the same."""
    match x, y:
        case Point(p), Point(q):
            return Measure(((p - q).real, (p - q).imag))
        case Straight(), Straight():
            return Measure((x.offset(y.a), x.offset(y.b)))
        case Circle(), Circle():
            return Measure((*equal(Point(x.center), Point(y.center))[0], x.radius - y.radius))
    return Measure((x - y,))  # type: ignore[operator]


def less(x: float, y: float) -> Measure:
    """The first number is the smaller."""
    return Measure(margins=(y - x,))


def on(p: Point, curve: Curve) -> Measure:
    """A point is on a curve, within the extent of a segment or a ray."""
    return Measure((curve.offset(p.at),), curve.clearances(p.at))


def touches(f: Curve, g: Curve) -> Measure:
    """A circle touches a line, or another circle from inside or outside."""
    match f, g:
        case Circle(), Circle():
            greater = larger(f.radius, g.radius)
            lesser = f.radius + g.radius - greater
            return Measure((abs(abs(f.center - g.center) - greater) - lesser,))
        case (Circle(center, radius), line) | (line, Circle(center, radius)):
            return Measure((abs(line.offset(center)) - radius,), line.clearances(center))
    raise ArithmeticError("two lines cannot touch")


def parallel(f: Straight, g: Straight) -> Measure:
    """Two lines have one direction."""
    return Measure((SCALE * cross(f.direction, g.direction),))


def perpendicular(f: Straight, g: Straight) -> Measure:
    """Two lines make a right angle."""
    return Measure((SCALE * dot(f.direction, g.direction),))


def between(p: Point, a: Point, b: Point) -> Measure:
    """A point is on the segment that joins two others."""
    return on(p, Straight("segment", a.at, b.at))


def _depths(at: complex, region: Circle | Polygon) -> list[float]:
    """How far a place lies inside a circle, or inside each side of a convex polygon."""
    if isinstance(region, Circle):
        return [-region.offset(at)]
    middle = sum(side.a for side in region) / len(region)
    return [side.offset(at) * unit(side.offset(middle)) for side in region]


def inside(thing: Point | Circle, region: Circle | Polygon) -> Measure:
    """A point or a circle is inside a circle or a convex polygon. A circle may touch it."""
    if isinstance(thing, Point):
        return Measure(margins=tuple(_depths(thing.at, region)))
    return Measure(margins=tuple(d - thing.radius for d in _depths(thing.center, region)))


def outside(thing: Point | Circle, region: Circle | Polygon) -> Measure:
    """A point or a circle is outside a circle, or beyond a side of a convex polygon."""
    at, radius = (thing.at, 0) if isinstance(thing, Point) else (thing.center, thing.radius)
    beyond, *others = (-depth for depth in _depths(at, region))
    for other in others:
        beyond = larger(beyond, other)
    return Measure(margins=(beyond - radius,))


def same_side(p: Point, curve: Curve, q: Point) -> Measure:
    """Two points are on one side of a line or a circle."""
    return Measure(margins=(curve.offset(p.at) * unit(curve.offset(q.at)),))


def other_side(p: Point, curve: Curve, q: Point) -> Measure:
    """A line or a circle separates two points."""
    return Measure(margins=(-same_side(p, curve, q).margins[0],))


def convex(sides: Polygon) -> Measure:
    """A polygon turns the same way at every corner."""
    turns = [f.offset(g.b) for f, g in itertools.pairwise((*sides, sides[0]))]
    return Measure(margins=tuple(turn * unit(turns[0]) for turn in turns))


RELATIONS: dict[str, Callable[..., Measure]] = {
    "=": equal,
    "<": less,
    "on": on,
    "touches": touches,
    "parallel": parallel,
    "perpendicular": perpendicular,
    "between": between,
    "inside": inside,
    "outside": outside,
    "same_side": same_side,
    "other_side": other_side,
    "convex": convex,
}
