"""The regular 17-gon, by Gauss's periods."""

from construct_search.drafting import euclid
from construct_search.drafting.pen import Node, Pen


def seventeenth(pen: Pen, point: Node, pivot: Node) -> Node:
    """The corner after `point`, anticlockwise.

    The periods are numbers on the diameter, with 0 opposite the point and -1 at the pivot. A
    circle about m through (0, h) cuts off the two numbers whose sum is 2m and whose product is
    -h², and each pair of periods is found so. The last is 2 cos(16π/17), whose size is also the
    chord from 0 to the corner.
    """
    circle, axis = pen.circle(pivot, point), pen.line(pivot, point)
    zero = pen.other(axis, circle, point)
    unit = pen.circle(zero, pivot)
    apex = pen.both(unit, circle)[0]
    upright = pen.line(zero, pen.other(pen.line(pivot, apex), pen.circle(apex, zero), pivot))
    top = pen.both(upright, unit)[0]
    quarter = pen.meet(pen.line(*pen.both(pen.circle(point, zero), unit)), axis)

    halves = pen.circle(quarter, top)  # of the two periods of eight terms
    total = pen.nearer(axis, pen.circle(pen.farther(axis, halves, pivot), top), pivot)
    product = pen.farther(axis, pen.circle(pen.nearer(axis, halves, pivot), top), pivot)
    mean = euclid.circle_on_diameter(pen, product, pen.other(axis, unit, pivot))
    last = pen.circle(euclid.midpoint(pen, zero, total), pen.both(upright, mean)[0])
    return pen.both(pen.circle(zero, pen.nearer(axis, last, pivot)), circle)[1]
