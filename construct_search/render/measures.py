"""Writes the lengths and angles that a problem states into its figure.

As in `marks.py`, an object is named by its place among the objects and the goal.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, dot, larger, unit
from construct_search.geometry.tolerances import DISTINCT, SCALE
from construct_search.model.expressions import Call, Expression, rational
from construct_search.model.statement import Statement
from construct_search.render.diagram import Inscription, Piece
from construct_search.render.extents import arc_between
from construct_search.render.phrases import Phraser

# In ems.
BESIDE = 0.95  # from a side to the middle of its length
ANGLE_RADIUS, ANGLE_WORDS, HALF_WORDS = 1.5, 2.7, 1.0
LEAN = 1e-3  # settles which way up, and on which side, where either would do

Anchor = tuple[int, int]  # an object, and which of the places that define it


def _places(shape: Shape) -> tuple[complex, ...]:
    if isinstance(shape, Straight):
        return shape.a, shape.b
    return (shape.at,) if isinstance(shape, Point) else ()


class Stated(NamedTuple):
    """A length between two anchors, or the angle at the second of three."""

    text: str
    anchors: tuple[Anchor, ...]
    others: tuple[Anchor, ...] = ()  # of the other measures, which a length is written away from

    @property
    def objects(self) -> tuple[int, ...]:
        return tuple(k for k, _ in self.anchors)

    def pieces(self, shapes: Sequence[Shape], em: float) -> tuple[Piece, ...]:
        places, others = (
            [_places(shapes[k])[n] for k, n in some] for some in (self.anchors, self.others)
        )
        if len(places) == 3:
            return self._angle(places, em)
        a, b = places
        along, middle = unit(b - a), (a + b) / 2
        along *= unit(along.real + LEAN)
        below = unit(dot(1j * along, sum(middle - at for at in others)) + LEAN)
        return (Inscription(middle + BESIDE * em * below * 1j * along, along, self.text, em),)

    def _angle(self, places: Sequence[complex], em: float) -> tuple[Piece, ...]:
        a, vertex, b = places
        u, v = unit(a - vertex), unit(b - vertex)
        reach = larger(ANGLE_WORDS, 2 * HALF_WORDS / abs(u - v))  # further out in a narrow angle
        arc = arc_between(Circle(vertex, ANGLE_RADIUS * em), u, v)
        return arc, Inscription(vertex + reach * em * unit(u + v), 1, self.text, em)


def _measured(statement: Statement) -> Iterator[tuple[str, Fraction | None, Sequence[Expression]]]:
    """The unit, the amount and the points of each condition that states one."""
    for relation, operands, _ in (*statement.assumptions, *statement.conditions):
        for sides in (operands, operands[::-1]) if relation == "=" else ():
            match sides:
                case Call("distance", ends), amount:
                    yield " cm", rational(amount, statement.lets, "cm"), ends
                case Call("cosine_at", points), Call("cos", (amount,)):
                    yield "°", rational(amount, statement.lets), points


def _statements(statement: Statement, goal: Sequence[Shape]) -> Iterator[tuple[str, list[complex]]]:
    phrase = Phraser(statement)
    for symbol, amount, points in _measured(statement):
        shapes = [phrase.shape_of(point) for point in points]
        if amount and all(isinstance(shape, Point) for shape in shapes):
            yield f"{float(amount):g}{symbol}", [cast(Point, shape).at for shape in shapes]
    match statement.goals[0], goal:
        case [Call("angle", (start, _, degrees))], [Straight(_, vertex, ahead)]:
            if amount := rational(degrees, statement.lets):
                at = cast(Point, phrase.shape_of(start)).at
                yield f"{float(abs(amount)):g}°", [at, vertex, ahead] * (abs(amount) < 180)


def measures_of(
    statement: Statement, goal: Sequence[Shape], shapes: dict[int, Shape]
) -> list[Stated]:
    """Those whose points are among some `shapes`. A right angle has its own mark."""
    points_first = sorted(shapes, key=lambda k: not isinstance(shapes[k], Point))
    places = {(k, n): at for k in points_first for n, at in enumerate(_places(shapes[k]))}
    found = []
    for text, wanted in _statements(statement, goal):
        near = [
            [key for key, at in places.items() if abs(at - p) < DISTINCT * SCALE] for p in wanted
        ]
        if near and all(near) and text != "90°":
            found.append(Stated(text, tuple(keys[0] for keys in near)))
    corners = tuple({anchor for stated in found for anchor in stated.anchors})
    return [stated._replace(others=corners) for stated in found]
