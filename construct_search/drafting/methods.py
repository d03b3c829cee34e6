"""How each function of the problem language is constructed, from points and curves."""

from collections.abc import Callable
from fractions import Fraction

from construct_search.drafting import circles, euclid
from construct_search.drafting.arithmetic import divided
from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.turns import beyond, turned
from construct_search.geometry.shapes import Point

Corners = tuple[Node, ...]  # of a polygon


def _reflect(pen: Pen, point: Node, mirror: Node) -> Node:
    is_point = isinstance(mirror.shape, Point)
    return (euclid.opposite if is_point else euclid.reflection)(pen, point, mirror)


def _incircle(pen: Pen, a: Node, b: Node, c: Node) -> Node:
    middle = pen.meet(euclid.angle_bisector(pen, c, a, b), euclid.angle_bisector(pen, a, b, c))
    return pen.circle(middle, euclid.foot(pen, middle, pen.line(a, b)))


def _orthocenter(pen: Pen, a: Node, b: Node, c: Node) -> Node:
    altitudes = (euclid.perpendicular(pen, p, pen.line(q, c)) for p, q in ((a, b), (b, a)))
    return pen.meet(*altitudes)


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


# The functions whose arguments are points, curves and constants alone.
METHODS: dict[str, Callable[..., Node | Corners]] = {
    "segment": Pen.line,
    "ray": Pen.line,
    "line": Pen.line,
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
