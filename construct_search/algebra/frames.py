"""Where a calculation on the page has its 0 and its 1.

The nearer its numbers stay to 1, the fewer digits it loses in floats. So the unit may be a length
that is typical of the figure, whatever its shape, rather than the first distance at hand.
"""

from typing import NamedTuple

from construct_search.algebra.coordinates import (
    Axes,
    anchor_names,
    choices_of_axes,
    measures,
    position,
)
from construct_search.algebra.system import frame_of_axes
from construct_search.drafting import circles, euclid
from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.crossings import covers, passes_through
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Circle, Point, Straight
from construct_search.model.statement import Statement, evaluate

MAX_UNITS = 3


def pen_for(statement: Statement) -> Pen:
    problem = statement.problem
    return Pen(problem.given, frame_of([*problem.given.values()], problem.goals[0]).scale)


def point_at(pen: Pen, at: complex) -> Node:
    """A given point, a given circle's centre, or else any point of the curve that it is on."""
    if known := pen.known(Point(at)):
        return known
    for node in pen.given.values():
        if isinstance(node.shape, Circle) and covers(
            Point(node.shape.center), Point(at), pen.scale
        ):
            return pen.draw(circles.center(pen, node))
    hosts = [node for node in pen.given.values() if passes_through(node.shape, at, pen.scale)]
    return pen.meet(hosts[0], hosts[1], at) if len(hosts) > 1 else pen.free_point(at, *hosts)


class Frame(NamedTuple):
    """The first of `axes` is the origin, and the second is on the x axis.

    The unit is their distance, or a given `segment`, or a quarter of the figure's spread.
    """

    axes: Axes
    segment: str = ""
    is_by_spread: bool = False

    def points(self, statement: Statement, pen: Pen) -> tuple[Node, Node]:
        """0 and 1."""
        origin, one = (point_at(pen, at) for at in frame_of_axes(statement, self.axes))
        axis = pen.line(origin, one)
        if self.segment:
            segment = statement.problem.given[self.segment]
            assert isinstance(segment, Straight)
            circle = euclid.compass(pen, point_at(pen, segment.a), point_at(pen, segment.b), origin)
            one = pen.nearer(axis, circle, one)
        elif self.is_by_spread:
            values = evaluate(statement, statement.places).values
            for name in anchor_names(statement):
                if name not in self.axes:
                    circle = pen.circle(one, point_at(pen, position(values[name])))
                    one = pen.farther(axis, circle, origin)
            one = euclid.midpoint(pen, origin, euclid.midpoint(pen, origin, one))
        return origin, pen.draw(one)


def frames_of(statement: Statement) -> list[Frame]:
    """The frames to begin with. A given length is the best unit for others."""
    choices, lengths = choices_of_axes(statement), [*measures(statement)][:MAX_UNITS]
    by_length = [Frame(choices[0], name) for name in lengths if len(choices[0]) == 2]
    return by_length if len(by_length) > 1 else [*by_length, *map(Frame, choices)]
