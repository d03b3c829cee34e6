"""A page that is worked on in named steps, which speak of objects by their names."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from construct_search.geometry.crossings import passes_through
from construct_search.geometry.shapes import (
    Circle,
    Curve,
    Point,
    Shape,
    Straight,
    position_of,
    whole,
)
from construct_search.model import vocabulary
from construct_search.model.replay import BrokenStep
from construct_search.model.steps import Part, reserved_names
from construct_search.textbook.lesson import Lesson, implying, with_use
from construct_search.textbook.pen import Page, Planned


class Exercise:
    """Each method returns the name of its result, which it draws only if the page lacks it.

    A reason has the names that it cites in braces, since they may change yet.
    """

    def __init__(self, given: Mapping[str, Shape], scale: float) -> None:
        self.page, self.scale = Page(given, scale, reserved_names(given)), scale
        self.parts: list[Part] = []
        self.reasons: dict[str, str] = {}  # why an object is what it is meant to be

    def __getitem__(self, name: str) -> Shape:
        return self.page.objects[name]

    def at(self, name: str) -> complex:
        return position_of(self[name])

    def curve(self, name: str) -> Curve:
        shape = self[name]
        assert isinstance(shape, Curve)
        return shape

    def point_at(self, at: complex) -> str | None:
        return self.page.name_of(Point(at))

    def points_on(self, curve: str) -> list[str]:
        on = whole(self[curve])
        points = [name for name, shape in self.page.shown.items() if isinstance(shape, Point)]
        return [name for name in points if passes_through(on, self.at(name), self.scale)]

    def line_along(self, line: Shape) -> str | None:
        """The first straight on the page that is part of a line."""
        return next(
            (n for n, s in self.page.shown.items() if self.page.covers(whole(line), s)), None
        )

    def because(self, name: str, reason: str) -> str:
        self.reasons[name] = reason
        return name

    def _add(self, planned: Planned) -> str:
        self.page, name = self.page.with_object(planned)
        return name

    def _named(self, tool: str, *inputs: str) -> str:
        self.parts.append(Part(tool, inputs, self.page.steps[-1].id))
        return self.parts[-1].result

    def use(self, tool: str, result: Shape, *inputs: str, may_pick: bool = True) -> str:
        """One of the named tools."""
        if name := self.page.name_of(result):
            return name
        self.page = with_use(
            self.page, tool, [Planned(self[name]) for name in inputs], result, may_pick
        )
        return self._named(tool, *inputs)

    def line(self, a: str, b: str) -> str:
        return self.use("line", Straight("line", self.at(a), self.at(b)), a, b)

    def straight(self, a: str, b: str) -> str:
        """The line through two points, for which a given segment or ray will do."""
        return self.line_along(Straight("line", self.at(a), self.at(b))) or self.line(a, b)

    def circle(self, center: str, through: str) -> str:
        radius = abs(self.at(through) - self.at(center))
        return self.use("circle", Circle(self.at(center), radius), center, through)

    def compass(self, a: str, b: str, center: str) -> str:
        """The circle about a centre with the radius ab."""
        if center in (a, b):
            return self.circle(center, b if center == a else a)
        return self.use(
            "compass", Circle(self.at(center), abs(self.at(b) - self.at(a))), a, b, center
        )

    def pick(self, at: complex, on: str | None = None) -> str:
        return self._add(Planned(Point(at), "free_point", (Planned(self[on]),) if on else ()))

    def extended(self, piece: str) -> str:
        """The whole line of a given segment or ray."""
        first, *others = self.points_on(piece)
        return self.line(first, others[0] if others else self.pick(self.curve(piece).b, piece))  # type: ignore[union-attr]

    def _reaching(self, curve: str, at: complex) -> str:
        if not passes_through(whole(self[curve]), at, self.scale):
            raise BrokenStep(f"{curve} does not pass there")
        return curve if passes_through(self[curve], at, self.scale) else self.extended(curve)

    def mark(self, f: str, g: str, at: complex) -> str:
        """A crossing. A side that falls short of it is extended."""
        if name := self.point_at(at):
            return name
        curves = tuple(Planned(self[self._reaching(curve, at)]) for curve in (f, g))
        return self._add(Planned(Point(at), "intersect", curves))

    def _measured(self, center: str, centimetres: Fraction) -> Planned:
        circle = Circle(self.at(center), vocabulary.cm(float(centimetres)))
        return Planned(circle, "ruler", (Planned(self[center]),), centimetres)

    def ruler(self, center: str, centimetres: Fraction) -> str:
        """The arc with a stated radius."""
        planned = self._measured(center, centimetres)
        if name := self.page.name_of(planned.shape):
            return name
        self._add(planned)
        return self._named("ruler", center)

    def measure_along(self, start: str, line: str, centimetres: Fraction, at: complex) -> str:
        """The point of a line at a stated distance from a point on it."""
        if name := self.point_at(at):
            return name
        line, before = self._reaching(line, at), self.page
        curves = Planned(self[line]), self._measured(start, centimetres)
        self._add(Planned(Point(at), "intersect", curves))
        self.page = implying(before, self.page)
        return self._named("measured_segment", start, line)

    def protractor(self, vertex: str, start: str, degrees: Fraction) -> str:
        line = whole(
            vocabulary.angle(Point(self.at(start)), Point(self.at(vertex)), float(degrees))
        )
        self._add(
            Planned(line, "protractor", (Planned(self[vertex]), Planned(self[start])), degrees)
        )
        return self._named("protractor", vertex, start)

    def lesson(self, why_the_goal_is_met: str) -> Lesson:
        """What has been drawn. The last step's reason is that of the whole."""
        parts = [replace(part, reason=self.reasons.get(part.result, "")) for part in self.parts]
        if parts and why_the_goal_is_met:
            parts[-1] = replace(parts[-1], reason=why_the_goal_is_met)
        return Lesson(self.page.steps, tuple(parts))
