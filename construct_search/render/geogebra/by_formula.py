"""Defines givens that came as text, which says how each follows from the free ones."""

from typing import cast

from construct_search.geometry.shapes import Circle, Curve, Point, Shape, kind_of, mapped
from construct_search.geometry.tracing import Real, Traced
from construct_search.model.expressions import value_of
from construct_search.model.statement import Statement, evaluate
from construct_search.render.geogebra.book import Book
from construct_search.render.handles import givens_alone, handles_in, host_in

Place = tuple[Real, Real]


class _Givens:
    def __init__(self, book: Book, statement: Statement) -> None:
        self.book, self.tape = book, book.tape
        self.handles = {name: self.tape.variable(at) for name, at in statement.places.items()}
        self.figure = evaluate(statement, self.handles)
        self.names: dict[Place, str] = {}
        for name, shape in self.figure.given.items():
            if isinstance(shape, Point):
                self.names.setdefault(self.tape.parts_of(shape.at), name)
        self.points: dict[Place, str] = {}
        self.curves: dict[Shape, str] = {}

    def _added(self, at: complex, name: str | None, *command: str, formula: str = "") -> str:
        place = self.tape.parts_of(at)
        shape = Point(self.tape.now(at))
        label = self.book.add(name or self.names.get(place), shape, *command, formula=formula)
        self.book.stand_for(at, label)
        return self.points.setdefault(place, label)

    def free_point(self, at: complex, host: Curve | None) -> None:
        self._added(at, None, *(("Point", self.curve(host)) if host else ()))

    def point(self, at: complex, name: str | None = None) -> str:
        known = self.points.get(self.tape.parts_of(at))
        if known and (not name or name in self.book.labels):
            return known
        return self._added(at, name, formula=self.book.point_formula(at))

    def _size(self, circle: Circle) -> str:
        """The point that a circle was drawn through, or else its radius."""
        radius = self.tape.parts_of(circle.radius)
        for place, label in self.points.items():
            if self.tape.parts_of(abs(Traced(self.tape, *place) - circle.center)) == radius:
                return label
        return self.book.formula(radius[0])

    def curve(self, shape: Curve, name: str | None = None) -> str:
        if name or shape not in self.curves:
            if isinstance(shape, Circle):
                inputs = self.point(shape.center), self._size(shape)
            else:
                inputs = self.point(shape.a), self.point(shape.b)
            usual = mapped(shape, self.tape.now)
            self.curves[shape] = self.book.add(name, usual, kind_of(shape).title(), *inputs)
        return self.curves[shape]

    def define(self, name: str, shape: Shape) -> None:
        if isinstance(shape, Point):
            self.point(shape.at, name)
        else:
            self.curve(shape, name)


def define_by_formula(book: Book, statement: Statement) -> None:
    """Adds the givens to a book."""
    statement = givens_alone(statement)
    givens = _Givens(book, statement)
    values, given = givens.figure.values, givens.figure.given
    for name, _, expression in statement.definitions:
        if (host := host_in(expression)) is not None:
            curve = cast(Curve, value_of(host, values, givens.handles))
            givens.free_point(cast(Point, values[name]).at, curve)
        else:
            for handle in handles_in(expression):
                givens.free_point(givens.handles[handle], None)
        if name in given:
            givens.define(name, given[name])
    for name in (name for name in given if name not in book.labels):  # the sides of a polygon
        givens.define(name, given[name])
