"""The classical constructions, each by the method that is cheapest beside what is drawn.

They hold in every figure: they cross only curves that must meet, and state each choice.
"""

import itertools
from collections.abc import Iterator
from functools import partial

from construct_search.drafting.pen import HELPERS, Node, Pen
from construct_search.geometry.shapes import Straight
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model import tools
from construct_search.model.tools import NAMED_TOOLS


def lies_on(pen: Pen, point: Node, curve: Node) -> bool:
    """Whether a point is on a whole curve."""
    return abs(curve.curve.offset(point.at)) < SAME_PLACE * pen.scale


def _by_table(pen: Pen, tool: str, *inputs: Node) -> Node:
    return pen.named(tool, inputs, pen.cheapest(NAMED_TOOLS[tool].openings(pen, *inputs)))


def apexes(pen: Pen, a: Node, b: Node) -> tuple[Node, Node]:
    """The corners of the two equilateral triangles on ab, right and then left of it."""
    return pen.both(pen.circle(a, b), pen.circle(b, a))


def perpendicular_bisector(pen: Pen, a: Node, b: Node) -> Node:
    """The line of points as far from a as from b."""
    return pen.named("perpendicular_bisector", (a, b), tools.perpendicular_bisector(pen, a, b))


def midpoint(pen: Pen, a: Node, b: Node) -> Node:
    """The point halfway between a and b."""
    return a if a.key == b.key else pen.meet(pen.line(a, b), perpendicular_bisector(pen, a, b))


def mirrored(pen: Pen, point: Node, a: Node, b: Node) -> Node:
    """The image of a point in the line through a and b, which need not be drawn."""
    if point.key in (a.key, b.key):
        return point
    return pen.other(pen.circle(a, point), pen.circle(b, point), point)


def opposite(pen: Pen, point: Node, middle: Node) -> Node:
    """The image of a point in a point."""
    if point.key == middle.key:
        return point
    return pen.other(pen.line(point, middle), pen.circle(middle, point), point)


def _helper_pairs(pen: Pen, line: Node, point: Node) -> Iterator[tuple[Node, Node]]:
    return itertools.combinations(pen.helpers(line, point)[1], 2)


def reflection(pen: Pen, point: Node, line: Node) -> Node:
    """The image of a point in a line."""
    if lies_on(pen, point, line):
        return point
    return pen.cheapest(
        partial(mirrored, pen, point, *on) for on in _helper_pairs(pen, line, point)
    )


def _raised(pen: Pen, point: Node, line: Node, center: Node) -> Node:
    """By the angle in a semicircle, about any centre off the line."""
    circle = pen.circle(center, point)
    across = pen.other(line, circle, point)
    return pen.line(point, opposite(pen, across, center))


def perpendicular(pen: Pen, point: Node, line: Node) -> Node:
    """The perpendicular through a point, on the line or off it."""
    if not lies_on(pen, point, line):
        return pen.named(
            "perpendicular", (point, line), pen.line(point, reflection(pen, point, line))
        )
    centers = sorted((p for p in pen.marked if not lies_on(pen, p, line)), key=pen.cost)
    shortcuts = [partial(_raised, pen, point, line, center) for center in centers[:HELPERS]]
    opened = pen.cheapest([*shortcuts, *NAMED_TOOLS["perpendicular"].openings(pen, point, line)])
    return pen.named("perpendicular", (point, line), opened)


def foot(pen: Pen, point: Node, line: Node) -> Node:
    """The foot of the perpendicular from a point."""
    return point if lies_on(pen, point, line) else pen.meet(perpendicular(pen, point, line), line)


def parallel(pen: Pen, point: Node, line: Node) -> Node:
    """The parallel through a point."""
    if lies_on(pen, point, line):
        return line
    return _by_table(pen, "parallel", point, line)


def towards(pen: Pen, start: Node, heading: Node, circle: Node) -> Node:
    """Where the ray from `start` through `heading` leaves a circle about `start`."""
    return pen.nearer(pen.line(start, heading), circle, heading)


def line_halving(pen: Pen, vertex: Node, a: Node, b: Node) -> Node:
    """The bisector of an angle whose arms, to a and to b, are equally long."""
    return pen.cheapest(
        [
            partial(perpendicular_bisector, pen, a, b),
            lambda: pen.line(vertex, mirrored(pen, vertex, a, b)),
        ]
    )


def angle_bisector(pen: Pen, a: Node, vertex: Node, b: Node) -> Node:
    """The line that halves the angle at the vertex."""

    def from_arm(end: Node, other: Node) -> Node:
        return line_halving(pen, vertex, end, towards(pen, vertex, other, pen.circle(vertex, end)))

    opened = pen.cheapest([partial(from_arm, a, b), partial(from_arm, b, a)])
    return pen.named("angle_bisector", (vertex, a, b), opened)


def bisector_of_lines(pen: Pen, f: Node, g: Node, like: Straight) -> Node:
    """Of the two lines that halve the angles between f and g, the one that lies along `like`."""
    vertex = pen.meet(f, g)

    def from_arm(arm: Node, end: Node) -> Node:
        image = 2 * like.foot(end.at) - end.at
        return line_halving(pen, vertex, end, pen.meet(arm, pen.circle(vertex, end), image))

    ends = [(arm, end) for arm, other in ((f, g), (g, f)) for end in pen.helpers(other, vertex)[1]]
    opened = pen.cheapest(partial(from_arm, *choice) for choice in ends)
    return pen.named("angle_bisector", (vertex, f, g), opened)


def compass(pen: Pen, a: Node, b: Node, center: Node) -> Node:
    """The circle about a centre with the radius ab."""
    if center.key in (a.key, b.key):
        return pen.circle(center, b if center.key == a.key else a)
    return _by_table(pen, "compass", a, b, center)


def circle_on_diameter(pen: Pen, a: Node, b: Node) -> Node:
    """The circle from which ab is seen at a right angle."""
    return pen.circle(midpoint(pen, a, b), a)


def circumcircle(pen: Pen, a: Node, b: Node, c: Node) -> Node:
    """The circle through three points."""

    def from_corner(corner: Node, *others: Node) -> Node:
        f, g = (perpendicular_bisector(pen, corner, other) for other in others)
        return pen.circle(pen.meet(f, g), corner)

    return pen.cheapest(partial(from_corner, *turn) for turn in ((a, b, c), (b, c, a), (c, a, b)))
