"""The classical constructions on circles: centres, tangents, poles and powers."""

import itertools
from collections.abc import Sequence
from functools import partial

from construct_search.drafting.euclid import (
    apexes,
    circle_on_diameter,
    lies_on,
    midpoint,
    parallel,
    perpendicular,
    perpendicular_bisector,
)
from construct_search.drafting.pen import HELPERS, Node, Pen
from construct_search.geometry.crossings import carrier_meetings
from construct_search.geometry.shapes import Circle, Point


def center(pen: Pen, circle: Node) -> Node:
    """A circle's centre. A given circle's is found from two equal chords."""
    assert isinstance(circle.shape, Circle)
    if known := pen.known(Point(circle.shape.center)):
        return known
    a, b = pen.points_on(circle, 2)[:2]
    c = pen.other(circle, pen.circle(a, b), b)
    if c.key == b.key:  # ab is a diameter
        return midpoint(pen, a, b)
    return pen.meet(perpendicular_bisector(pen, a, b), perpendicular_bisector(pen, a, c))


def radius_of(pen: Pen, circle: Node) -> tuple[Node, Node]:
    """A circle's centre, and a point on it."""
    return center(pen, circle), pen.points_on(circle, 1)[0]


def inverse(pen: Pen, point: Node, circle: Node) -> Node:
    """The image of a point in a circle, whether it lies inside or outside."""
    middle = center(pen, circle)
    axis = pen.line(middle, point)

    def by_chord(on: Node) -> Node:
        """A chord through the point, with one end mirrored in the axis, leads to the image."""
        far = pen.other(pen.line(on, point), circle, on)
        return pen.meet(axis, pen.line(far, pen.other(circle, pen.circle(point, on), on)))

    points = [on for on in pen.points_on(circle, 2) if not lies_on(pen, on, axis)]
    return pen.cheapest(partial(by_chord, on) for on in points[:HELPERS])


def polar(pen: Pen, point: Node, circle: Node) -> Node:
    """The polar line of a point: for a point on the circle, the tangent there."""
    axis = pen.line(center(pen, circle), point)
    image = point if lies_on(pen, point, circle) else inverse(pen, point, circle)
    return perpendicular(pen, image, axis)


def radical_axis(pen: Pen, f: Node, g: Node) -> Node:
    """The line of points with equal tangents to two circles, which need not meet.

    The second may be a point.
    """
    if g.is_point:
        return perpendicular_bisector(pen, g, inverse(pen, g, f))
    axis = pen.line(center(pen, f), center(pen, g))

    def by_third_circle(p: Node, q: Node) -> Node:
        third = pen.circle(apexes(pen, p, q)[0], p)
        first, second = (pen.line(on, pen.other(third, c, on)) for on, c in ((p, f), (q, g)))
        return perpendicular(pen, pen.meet(first, second), axis)

    pairs = itertools.product(pen.points_on(f, 1)[:2], pen.points_on(g, 1)[:2])
    return pen.cheapest(partial(by_third_circle, *pair) for pair in pairs)


def tangents(pen: Pen, point: Node, circle: Node) -> Sequence[Node]:
    """The one or two tangents through a point."""
    if lies_on(pen, point, circle):
        return [polar(pen, point, circle)]
    seen_square = circle_on_diameter(pen, point, center(pen, circle))
    return [pen.line(point, touch) for touch in pen.both(circle, seen_square)]


def centers_of_similitude(pen: Pen, f: Node, g: Node) -> list[Node]:
    """The centres of the two dilations that take a circle to another circle.

    For a line in place of the other, they are the ends of the diameter that is square to it.
    """
    middle = center(pen, f)
    if not isinstance(g.shape, Circle):
        return [*pen.both(perpendicular(pen, middle, g), f)]
    axis = pen.line(middle, center(pen, g))
    end = max(pen.points_on(f, 2)[:2], key=lambda point: abs(axis.curve.offset(point.at)))
    diameter = parallel(pen, center(pen, g), pen.line(middle, end))
    joins = [pen.line(end, image) for image in pen.both(diameter, g)]
    return [
        pen.meet(axis, join)
        for join in joins
        if carrier_meetings(axis.curve, join.curve, pen.scale)
    ]
