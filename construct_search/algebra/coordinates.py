"""Gives a statement's givens and unknowns coordinates, as few as will do."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, cast

from construct_search.algebra.exact import Exact
from construct_search.algebra.polynomials import OutOfReach
from construct_search.algebra.ring import Kind, Ring, Variable
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, moved, unit
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.expressions import (
    Call,
    Expression,
    Handle,
    Name,
    Places,
    parts,
    value_of,
)
from construct_search.model.statement import Definition, Statement, evaluate

MAX_ANCHORS = 3

Axes = tuple[str, ...]  # the points or circles, by name, that lie at 0 and on the x axis


def anchor_names(statement: Statement) -> list[str]:
    """The points, and the circles for their centres, that are free to lie anywhere."""
    return [
        name
        for name, role, expression in statement.definitions
        if role != "unknown" and (isinstance(expression, Handle) or _is_free(expression, "circle"))
    ]


def measures(statement: Statement) -> dict[str, list[str]]:
    """The given segments that lie apart from the first two points, with their ends.

    Such a segment is likely to be there only for its length.
    """
    first = anchor_names(statement)[:2]
    found = {
        name: [end.name for end in expression.arguments if isinstance(end, Name)]
        for name, role, expression in statement.definitions
        if role == "given" and isinstance(expression, Call) and expression.function == "segment"
    }
    return {name: ends for name, ends in found.items() if not set(first).intersection(ends)}


def choices_of_axes(statement: Statement) -> list[Axes]:
    """How long the polynomials grow depends on the choice, in ways that can only be tried."""
    aside = {end for ends in measures(statement).values() for end in ends}
    names = [name for name in anchor_names(statement) if name not in aside]
    pairs: list[Axes] = [*itertools.combinations(names[:MAX_ANCHORS], 2)]
    return [*pairs, *(pair[::-1] for pair in pairs)] or [tuple(names)]


def _is_free(expression: Expression, function: str) -> bool:
    match expression:
        case Call(called, (Handle(), Handle())):
            return called == function
    return False


def position(shape: Any) -> complex:
    """A point's place, or a circle's centre."""
    return shape.center if isinstance(shape, Circle) else shape.at


@dataclass
class Coordinates:
    """Works out the definitions in order. A variable is named after its object, as in `B.x`."""

    statement: Statement
    usual: Mapping[str, Any]  # the usual figure's values, in the frame of `axes`
    axes: Axes
    fixed: Places  # the handles that stay exactly where they are
    ring: Ring = field(default_factory=Ring)
    values: dict[str, Any] = field(default_factory=dict)
    hosts: dict[str, Any] = field(default_factory=dict)  # the curves that points lie on
    equalities: list[Any] = field(default_factory=list)  # that the unknowns' coordinates meet
    margins: list[Any] = field(default_factory=list)

    def number(self, exact: Fraction) -> Any:
        return Exact.constant(self.ring, exact)

    def _symbol(self, kind: Kind, name: str, value: float, is_length: bool = False) -> Any:
        return Exact.symbol(self.ring, Variable(kind, name, value, is_length))

    def _place(self, kind: Kind, name: str) -> Any:
        at = position(self.usual[name])
        if name in self.axes and abs(at - (index := self.axes.index(name))) < SAME_PLACE:
            return self.number(Fraction(index))
        if name in self.axes:
            return self._symbol(kind, f"{name}.x", at.real, is_length=True)
        x, y = self._symbol(kind, f"{name}.x", at.real), self._symbol(kind, f"{name}.y", at.imag)
        return x + 1j * y

    def _given_line(self, name: str) -> Straight:
        line = self.usual[name]
        slope = line.direction.imag / line.direction.real
        start = 1j * self._symbol("given", f"{name}.height", line.a.imag - slope * line.a.real)
        return Straight(
            "line", start, start + 1 + 1j * self._symbol("given", f"{name}.slope", slope)
        )

    def _unknown_line(self, name: str) -> Straight:
        """By its normal, since a slope would lose the upright solutions."""
        normal = -1j * self.usual[name].direction
        x = self._symbol("unknown", f"{name}.x", normal.real)
        y = self._symbol("unknown", f"{name}.y", normal.imag)
        away = self._symbol("unknown", f"{name}.distance", self.usual[name].offset(0))
        self.equalities.append(x * x + y * y - 1)
        return Straight("line", away * (x + 1j * y), (away + 1j) * (x + 1j * y))

    def _given_on(self, name: str, host: Any) -> Point:
        at = self.usual[name].at
        if isinstance(host, Straight):
            share = self._symbol("given", f"{name}.share", cast(Exact, host.share(at)).value.real)
            return Point(host.a + share * (host.b - host.a))
        outward = unit(at - host.center.value)
        tangent = self._symbol("given", f"{name}.tangent", outward.imag / (1 + outward.real))
        return Point(host.center + host.radius * (1 + 1j * tangent) / (1 - 1j * tangent))

    def _value(self, expression: Expression, places: Places) -> Any:
        return value_of(expression, self.values, places, self.number)

    def _exactly(self, at: complex) -> Any:
        return self.number(Fraction(repr(at.real))) + 1j * self.number(Fraction(repr(at.imag)))

    def define(self, definition: Definition) -> Any:
        name, role, expression = definition
        kind: Kind = "unknown" if role == "unknown" else "given"
        if any(isinstance(part, Shape) for part in parts(expression)):
            raise OutOfReach("the figure is only coordinates")
        handles = [part.name for part in parts(expression) if isinstance(part, Handle)]
        if all(handle in self.fixed for handle in handles):
            return self._value(expression, {h: self._exactly(self.fixed[h]) for h in handles})
        if _is_free(expression, "circle"):
            center, radius = self._place(kind, name), self.usual[name].radius
            return Circle(center, self._symbol(kind, f"{name}.radius", radius, is_length=True))
        if _is_free(expression, "line"):
            return self._given_line(name) if kind == "given" else self._unknown_line(name)
        if len(handles) > 1 or not isinstance(self.usual[name], Point):
            raise OutOfReach(f"{name} has no coordinates")
        if not isinstance(expression, Call) or expression.function != "nearest":
            return self._value(expression, {handles[0]: self._place(kind, name)})
        host = self.hosts[name] = self._value(expression.arguments[0], {})
        if kind == "given":
            return self._given_on(name, host)
        at = self._place(kind, name)
        self.equalities.append(host.offset(at))
        self.margins.extend(host.clearances(at))
        return Point(at)


def in_frame(value: Any, origin: complex, one: complex) -> Any:
    """A shape in the frame that has these two places at 0 and 1."""
    if isinstance(value, tuple):
        return tuple(in_frame(side, origin, one) for side in value)
    if isinstance(value, Shape):
        return moved(value, lambda at: (at - origin) / (one - origin), 1 / abs(one - origin))
    return value


def coordinates_of(
    statement: Statement, axes: Axes, fixed: Places, frame: tuple[complex, complex]
) -> Coordinates:
    """`frame` is where 0 and 1 lie in the usual figure."""
    values = evaluate(statement, statement.places).values
    usual = {name: in_frame(value, *frame) for name, value in values.items()}
    coordinates = Coordinates(statement, usual, axes, fixed)
    for definition in statement.definitions:
        coordinates.values[definition.name] = coordinates.define(definition)
    return coordinates
