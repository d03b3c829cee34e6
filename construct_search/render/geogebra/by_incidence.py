"""Defines givens that came as coordinates. Those say only what lies on what, so that is kept."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

from construct_search.geometry.crossings import carrier_meetings, passes_through
from construct_search.geometry.shapes import Circle, Curve, Point, Shape, Straight, dot
from construct_search.geometry.tolerances import NEAR, SCALE
from construct_search.model.steps import Choice
from construct_search.render.geogebra.book import Book


@dataclass(frozen=True)
class _Givens:
    book: Book
    points: Mapping[str, complex]

    def name_at(self, at: complex) -> str | None:
        return next((name for name, p in self.points.items() if abs(p - at) < NEAR), None)

    def point(self, at: complex, name: str | None = None) -> str:
        """A point stays on the curves that were defined before it."""
        if (name := name or self.name_at(at)) in self.book.labels:
            return self.book.labels[str(name)]
        curves = {
            e.label: e.shape for e in self.book.entries.values() if isinstance(e.shape, Curve)
        }
        hosts = [label for label, curve in curves.items() if passes_through(curve, at, SCALE)]
        for f, g in itertools.combinations(hosts, 2):
            if found := carrier_meetings(curves[f], curves[g], SCALE):
                choice = Choice("first" if abs(found[0] - at) <= abs(found[-1] - at) else "second")
                return self.book.meeting(name, at, choice if found[1:] else None, f, g)
        return self.book.add(name, Point(at), *(("Point", hosts[0]) if hosts else ()))

    def on(self, curve: Shape) -> list[str]:
        """The given points on a curve, those already defined first."""
        names = [name for name, at in self.points.items() if passes_through(curve, at, SCALE)]
        return sorted(names, key=lambda name: name not in self.book.labels)

    def straight(self, name: str, shape: Straight) -> None:
        a, *others = [*shape.ends] + [self.points[n] for n in self.on(shape)] + [shape.a, shape.b]
        b = next(at for at in others if abs(at - a) > NEAR)
        if dot(b - a, shape.direction) < 0:  # the steps' rules go by its direction
            a, b = b, a
        ends = self.point(a), self.point(b)
        self.book.add(name, Straight(shape.kind, a, b), shape.kind.title(), *ends)

    def circle(self, name: str, shape: Circle) -> None:
        rim, labels = self.on(shape), self.book.labels
        if len(rim) < 3 or rim[2] not in labels:
            through = self.points[rim[0]] if rim else shape.center + shape.radius
            self.book.add(name, shape, "Circle", self.point(shape.center), self.point(through))
            return
        label = self.book.add(name, shape, "Circle", *(labels[n] for n in rim[:3]))
        if (centre := self.name_at(shape.center)) and centre not in labels:
            self.book.add(centre, Point(shape.center), "Center", label)


def define_by_incidence(book: Book, given: Mapping[str, Shape]) -> None:
    """Adds the givens to a book."""
    givens = _Givens(book, {name: s.at for name, s in given.items() if isinstance(s, Point)})
    for name, shape in given.items():
        if isinstance(shape, Straight):
            givens.straight(name, shape)
        elif isinstance(shape, Circle):
            givens.circle(name, shape)
    for name, at in givens.points.items():
        givens.point(at, name)
