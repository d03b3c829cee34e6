"""Defines givens that came as text, which says how each follows from the free ones."""

from typing import Any

from construct_search.geometry.shapes import Circle, Point, kind_of, moved
from construct_search.geometry.tracing import Real, Row, Tape, Traced
from construct_search.model.statement import Statement, evaluate, hosts_of
from construct_search.render.geogebra.book import Book, decimal

LONGEST_FORMULA = 60  # characters, past which a part of one becomes a hidden number
Place = tuple[Real, Real]


class _Givens:
    def __init__(self, book: Book, statement: Statement) -> None:
        self.book, self.tape = book, Tape()
        handles = {name: self.tape.variable(at) for name, at in statement.places.items()}
        figure = evaluate(statement, handles)
        self.given = given = figure.given
        self.hosts = hosts_of(statement, figure, handles)
        self.free = [self.tape.parts_of(handles[n]) for n in handles if n not in self.hosts]
        self.names: dict[Place, str] = {}
        for name, shape in given.items():
            if isinstance(shape, Point):
                self.names.setdefault(self.tape.parts_of(shape.at), name)
        self.formulas: dict[Real, str] = {}
        self.points: dict[Place, str] = {}
        self.curves: dict[Any, str] = {}

    def formula(self, real: Real) -> str:
        if not isinstance(real, Row):
            return f"({decimal(real)})"
        for place in (place for place in self.free if real in place):
            self.point(place)
        if isinstance(row := self.tape.rows[real.place], float):
            return self.formulas.get(real) or self.formula(row)
        if real not in self.formulas:
            name, operands = row[0], [self.formula(Row(place)) for place in row[1:]]
            text = (
                f"{name}({', '.join(operands)})" if name.isalnum() else f"({name.join(operands)})"
            )
            is_long = len(text) > LONGEST_FORMULA
            self.formulas[real] = self.book.add(None, None, formula=text) if is_long else text
        return self.formulas[real]

    def point(self, place: Place, name: str | None = None) -> str:
        if place in self.points and (not name or name in self.book.labels):
            return self.points[place]
        name, shape = name or self.names.get(place), Point(self.tape.now(Traced(self.tape, *place)))
        if host := self.hosts.get(name or ""):
            label = self.book.add(name, shape, "Point", self.curve(host))
        elif place in self.free and place not in self.points:
            label = self.book.add(name, shape)
        else:
            x, y = map(self.formula, place)
            label = self.book.add(name, shape, formula=f"({x}, -{y})")
        self.formulas.update(zip(place, (f"x({label})", f"(-y({label}))"), strict=True))
        return self.points.setdefault(place, label)

    def size(self, circle: Circle) -> str:
        """The point that a circle was drawn through, or else its radius."""
        radius = self.tape.parts_of(circle.radius)
        for place in (*self.free, *self.points):
            if self.tape.parts_of(abs(Traced(self.tape, *place) - circle.center)) == radius:
                return self.point(place)
        return self.formula(radius[0])

    def curve(self, shape: Any, name: str | None = None) -> str:
        if name or shape not in self.curves:
            now, parts = self.tape.now, self.tape.parts_of
            if isinstance(shape, Circle):
                inputs = self.point(parts(shape.center)), self.size(shape)
                usual: Any = Circle(now(shape.center), now(shape.radius).real)
            else:
                inputs = self.point(parts(shape.a)), self.point(parts(shape.b))
                usual = moved(shape, now)
            self.curves[shape] = self.book.add(name, usual, kind_of(shape).title(), *inputs)
        return self.curves[shape]


def define_by_formula(book: Book, statement: Statement) -> None:
    """Adds the givens to a book."""
    givens = _Givens(book, statement)
    for name, shape in givens.given.items():
        if isinstance(shape, Point):
            givens.point(givens.tape.parts_of(shape.at), name)
        else:
            givens.curve(shape, name)
