"""How each function of the problem language is constructed, from points and curves."""

from collections.abc import Callable
from fractions import Fraction
from typing import cast

from construct_search.drafting import circles, euclid
from construct_search.drafting.arithmetic import divided
from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.turns import beyond, turned
from construct_search.geometry.crossings import covers, passes_through
from construct_search.geometry.shapes import Circle, Point, Straight

Corners = tuple[Node, ...]  # of a polygon
ASIDE = 0.37 + 0.29j  # of the scale: along a line and off it, where a helper is picked


def _reflect(pen: Pen, point: Node, mirror: Node) -> Node:
    is_point = isinstance(mirror.shape, Point)
    return (euclid.opposite if is_point else euclid.reflection)(pen, point, mirror)


def _incircle(pen: Pen, a: Node, b: Node, c: Node) -> Node:
    middle = pen.meet(euclid.angle_bisector(pen, c, a, b), euclid.angle_bisector(pen, a, b, c))
    return pen.circle(middle, euclid.foot(pen, middle, pen.line(a, b)))


def _orthocenter(pen: Pen, a: Node, b: Node, c: Node) -> Node:
    f, g = (euclid.perpendicular(pen, p, pen.line(q, c)) for p, q in ((a, b), (b, a)))
    return pen.meet(f, g)


def _centroid(pen: Pen, mean: Node, *others: Node) -> Node:
    for count, point in enumerate(others, 2):
        mean = divided(pen, mean, point, Fraction(1, count))
    return mean


def _square_corner(pen: Pen, a: Node, b: Node, point: Node) -> Node:
    return euclid.foot(pen, point, euclid.perpendicular(pen, b, pen.line(a, b)))


def _stepped_round(pen: Pen, circle: Node, corners: list[Node], sides: Fraction) -> Corners:
    while len(corners) < sides:
        corners.append(beyond(pen, circle, *corners[-2:]))
    return tuple(corners)


def _inscribed_polygon(pen: Pen, middle: Node, corner: Node, sides: Fraction) -> Corners:
    corners = [corner, turned(pen, corner, middle, 360 / sides)]
    return _stepped_round(pen, pen.circle(middle, corner), corners, sides)


def _regular_polygon(pen: Pen, a: Node, b: Node, sides: Fraction) -> Corners:
    corners = [a, b, turned(pen, a, b, 360 / sides - 180)]
    return _stepped_round(pen, euclid.circumcircle(pen, *corners), corners, sides)


def hidden_point(pen: Pen, at: complex) -> Node:
    """A point that is named but not given: a circle's centre, or any point of an arm."""
    for node in pen.given.values():
        if isinstance(node.shape, Circle) and covers(
            Point(node.shape.center), Point(at), pen.scale
        ):
            return circles.center(pen, node)
    hosts = [node for node in pen.given.values() if passes_through(node.shape, at, pen.scale)]
    return pen.meet(hosts[0], hosts[1], at) if len(hosts) > 1 else pen.free_point(at, *hosts)


def heading_of(pen: Pen, line: Node) -> tuple[Node, Node]:
    """Two points of a line, the second further along it as it was given."""
    start = pen.points_on(line, 1)[0]
    aside = pen.free_point(start.at + ASIDE * pen.scale * cast(Straight, line.shape).direction)
    return start, pen.both(line, pen.circle(start, aside))[0]


def crossing_along(pen: Pen, line: Node, circle: Node, heading: Corners, at: complex) -> Node:
    """The crossing at a place, by the rule that it lies ahead in a direction, or behind."""
    start, end = heading
    ahead = euclid.opposite(pen, start, euclid.midpoint(pen, circles.center(pen, circle), end))
    crossings = pen.nearer(line, circle, ahead), pen.farther(line, circle, ahead)
    return min(crossings, key=lambda point: abs(point.at - at))


# The functions whose arguments are points, curves and constants alone.
METHODS: dict[str, Callable[..., Node | Corners]] = {
    "segment": Pen.line,
    "ray": Pen.line,
    "line": Pen.line,
    "extend": Pen.whole,
    "ray_along": euclid.parallel,
    "center": circles.center,
    "midpoint": euclid.midpoint,
    "foot": euclid.foot,
    "reflect": _reflect,
    "perpendicular": euclid.perpendicular,
    "parallel": euclid.parallel,
    "perpendicular_bisector": euclid.perpendicular_bisector,
    "angle_bisector": euclid.angle_bisector,
    "circumcircle": euclid.circumcircle,
    "incircle": _incircle,
    "centroid": _centroid,
    "orthocenter": _orthocenter,
    "square_corner": _square_corner,
    "polygon": lambda _, *corners: corners,
    "inscribed_polygon": _inscribed_polygon,
    "regular_polygon": _regular_polygon,
}
