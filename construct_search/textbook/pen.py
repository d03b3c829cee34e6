"""A pen for the recipes that writes steps, and only those that the page still lacks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from construct_search.geometry.crossings import carrier_meetings, distance_to_cover, passes_through
from construct_search.geometry.shapes import Circle, Point, Shape, Straight
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.replay import BrokenStep, replay
from construct_search.model.steps import Operation, Step, name_supply

NEAREST_POINTS = 4  # of those on a line, that are tried as a tool's helper
REACH = 0.45  # of the figure's scale: how far along a line a helper is picked,
SLANT = 0.7  # or of the way to the line, if that is more
INSET = 0.15  # from the ends of a segment


class Planned(NamedTuple):
    """An object, and how to make it should the page lack it."""

    shape: Any
    op: Operation = "free_point"
    inputs: tuple["Planned", ...] = ()
    measure: Fraction = Fraction(0)


@dataclass(frozen=True)
class Page:
    """The figure so far. As a pen it only plans; `with_object` does the drawing."""

    objects: Mapping[str, Shape]
    scale: float
    reserved: frozenset[str]
    steps: tuple[Step, ...] = ()

    @cached_property
    def shown(self) -> dict[str, Shape]:
        """The objects that a pupil has drawn, and so can use."""
        implied = {step.id for step in self.steps if step.is_implied}
        return {name: shape for name, shape in self.objects.items() if name not in implied}

    def line(self, a: Planned, b: Planned) -> Planned:
        return Planned(Straight("line", a.shape.at, self._apart(b, a)), "line", (a, b))

    def circle(self, center: Planned, through: Planned) -> Planned:
        radius = abs(self._apart(through, center) - center.shape.at)
        return Planned(Circle(center.shape.at, radius), "circle", (center, through))

    def both(self, f: Planned, g: Planned) -> tuple[Planned, Planned]:
        if not (found := carrier_meetings(f.shape, g.shape, self.scale)):
            raise BrokenStep("the curves do not meet")
        first, last = (Planned(Point(found[k]), "intersect", (f, g)) for k in (0, -1))
        return first, last

    def other(self, f: Planned, g: Planned, known: Planned) -> Planned:
        return max(self.both(f, g), key=lambda point: abs(point.shape.at - known.shape.at))

    def helpers(self, straight: Planned, beside: Planned) -> tuple[Planned, list[Planned]]:
        """A straight's whole line, and points on it: those there already, then some to pick."""
        line, near = straight.shape, beside.shape.at
        marked = [
            s
            for s in self.shown.values()
            if isinstance(s, Point) and passes_through(line, s.at, self.scale)
        ]
        marked.sort(key=lambda point: abs(point.at - near))
        low, high = line.extent
        inset = INSET * min(high - low, self.scale)
        reach = max(REACH * self.scale, SLANT * abs(line.foot(near) - near))
        spots = {
            min(max(line.along(near) + k * reach, low + inset), high - inset) for k in (-1, 1, 2)
        }
        # An arc through a segment's end would miss the other arm in other figures.
        inner = [p for p in marked if not any(self.covers(p, Point(end)) for end in line.ends)]
        points = [Planned(point) for point in inner[:NEAREST_POINTS]]
        points += [
            Planned(Point(line.a + along * line.direction), "free_point", (Planned(line),))
            for along in sorted(spots)
        ]
        first, *others = [*map(Planned, marked), *points]
        apart = next(p for p in others if not self.covers(p.shape, first.shape))
        return self.line(first, apart), points

    def _apart(self, point: Planned, other: Planned) -> complex:
        if self.covers(point.shape, other.shape):
            raise BrokenStep("the points are the same")
        return point.shape.at

    def covers(self, have: Shape, want: Shape) -> bool:
        """Whether one object is, or contains, another of its kind."""
        return distance_to_cover(have, want, self.scale) < SAME_PLACE * self.scale

    def name_of(self, shape: Shape) -> str | None:
        """The first object on the page that covers a shape."""
        return next((n for n, have in self.shown.items() if self.covers(have, shape)), None)

    def _with_curve_through(self, curve: Planned, at: complex) -> tuple["Page", str]:
        """A given segment or ray serves for its line, as far as it goes."""
        for name, have in reversed(self.shown.items()):  # an extended side takes over
            if self.covers(curve.shape, have) and passes_through(have, at, self.scale):
                return self, name
        return self.with_object(curve)

    def with_object(self, planned: Planned) -> tuple["Page", str]:
        """The page with an object and all that it rests on, and the object's name there."""
        if name := self.name_of(planned.shape):
            return self, name
        page, inputs, at = self, [], getattr(planned.shape, "at", None)
        for needed in planned.inputs:
            page, name = (
                page.with_object(needed) if at is None else page._with_curve_through(needed, at)
            )
            inputs.append(name)
        name = next(name_supply(planned.op, {*page.objects, *page.reserved}))
        step = Step(name, planned.op, tuple(inputs), at or 0j, measure=planned.measure)
        objects = replay(page.objects, [step], page.scale)
        return replace(page, objects=objects, steps=(*page.steps, step)), name
