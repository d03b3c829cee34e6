"""Turns a tower into steps: reads the givens' coordinates, calculates, and marks the goal."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from construct_search.algebra.circle_numbers import Calculator, Number
from construct_search.algebra.evaluation import Evaluator
from construct_search.algebra.frames import Frame, pen_for, point_at
from construct_search.algebra.levels import Level
from construct_search.algebra.polynomials import Polynomial, Ratio, variables_of
from construct_search.algebra.system import System
from construct_search.drafting import circles
from construct_search.drafting.pen import Node
from construct_search.drafting.writing import steps_of
from construct_search.geometry.shapes import Circle, Point, Straight, mapped
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.model.steps import Choice, Step


def defining_numbers(shape: Any) -> list[Any]:
    """The exact positions from which a shape is drawn."""
    if isinstance(shape, Circle):
        return [shape.center, shape.center + shape.radius]
    return [shape.a, shape.b] if isinstance(shape, Straight) else [shape.at]


class Compiler:
    """Raises `BrokenStep` where the figure is too special, or a given cannot be read."""

    def __init__(
        self, statement: Statement, frame: Frame, system: System, tower: Sequence[Level]
    ) -> None:
        self.system, self.pen = system, pen_for(statement)
        self.calculator = Calculator(self.pen, *frame.points(statement, self.pen))
        self.levels, self.numbers = {level.variable: level for level in tower}, dict[int, Number]()
        self.doubtful: set[complex] = set()  # crossings where another figure may need the other
        radicands = (variable.of for variable in system.variables if variable.of is not None)
        shared = (system.with_constants(p) for p in (*radicands, *system.nonzero))
        self.evaluator = Evaluator(self.calculator, self.number, [p for p in shared if len(p) > 1])

    def _in_pixels(self, at: complex) -> complex:
        origin, one = self.system.frame
        return origin + at * (one - origin)

    def _named_point(self, name: str) -> Node:
        shape = mapped(self.system.coordinates.values[name], lambda exact: exact.value)  # type: ignore[attr-defined]
        return point_at(self.pen, self._in_pixels(defining_numbers(shape)[0]))

    def _ratio(self, ratio: Ratio) -> Number:
        top, bottom = (self.system.with_constants(p) for p in (ratio.top, ratio.bottom))
        return self.evaluator.plain(self.evaluator.quotient(top, bottom))

    def _on_host(self, name: str, what: str) -> Number:
        """A point's share of its line, or the tangent of half its angle on its circle."""
        calculator, host, point = (
            self.calculator,
            self.system.coordinates.hosts[name],
            self._named_point(name),
        )
        start = host.a if what == "share" else host.center
        zero, (x, y) = calculator.zero, map(self._ratio, start.parts)
        across = calculator.sum(calculator.abscissa(point), zero, x)
        up = calculator.sum(calculator.ordinate(point), zero, y)
        if what == "tangent":
            width = calculator.sum(across, self._ratio(host.radius.parts[0]), zero)
            return calculator.product(up, calculator.one, width)
        width, height = map(self._ratio, (host.b - host.a).parts)
        part, whole = (across, width) if abs(width.value) > abs(height.value) else (up, height)
        return calculator.product(part, calculator.one, whole)

    def _read(self, name: str, what: str) -> Number:
        calculator, pen = self.calculator, self.pen
        if what in ("x", "y"):
            return (calculator.abscissa if what == "x" else calculator.ordinate)(
                self._named_point(name)
            )
        if what == "radius":
            return calculator.length(*circles.radius_of(pen, pen.given[name]))
        if what not in ("height", "slope"):
            return self._on_host(name, what)
        height = calculator.ordinate(pen.meet(pen.given[name], calculator.upright))
        if what == "height":
            return height
        start = calculator.abscissa(pen.meet(pen.given[name], calculator.axis))
        return calculator.product(height, calculator.minus_one, start)

    def _distance(self, value: float) -> Number | None:
        """A root of the givens is often the distance between two of them."""
        origin, one = self.system.frame
        for a, b in itertools.combinations((n for n in self.pen.given.values() if n.is_point), 2):
            if abs(abs((a.at - b.at) / (one - origin)) - value) < SAME_PLACE:
                return self.calculator.length(a, b)
        return None

    def _quotient(self, top: Polynomial, bottom: Polynomial | int = 1) -> Number:
        return self._ratio(Ratio.of(top, bottom))

    def _varies(self, level: Level) -> bool:
        """Whether a level's value depends on the givens, as a fixed angle's cosine doesn't."""
        others = (v for v in variables_of(level.equation) if v != level.variable)
        return any(v not in self.levels or self._varies(self.levels[v]) for v in others)

    def _root(self, level: Level, total: Number | None, product: Number, near: float) -> Number:
        root = self.calculator.root(total, product, near)
        if level.variable in self.levels and self.system.equations and self._varies(level):
            self.doubtful.add(root.point.at)
        return root

    def _solved(self, level: Level) -> Number:
        calculator, value = self.calculator, self.system.values[level.variable]
        constant, *middle, lead = level.coefficients
        if not middle:
            return self._quotient(-constant, lead)
        if not level.is_by_discriminant:
            total = self._quotient(-middle[0], lead) if middle[0] else None
            return self._root(level, total, self._quotient(constant, lead), value)
        outside, inside = level.discriminant
        mean = self._quotient(-middle[0], 2 * lead)
        weight = self._quotient(outside, 2 * lead)
        root = self._root(level, None, self._quotient(-inside), (value - mean.value) / weight.value)
        return calculator.sum(
            mean, calculator.product(weight, root, calculator.one), calculator.zero
        )

    def _number(self, v: int) -> Number:
        variable = self.system.variables[v]
        if v in self.levels:
            return self._solved(self.levels[v])
        if variable.of is None:
            return self._read(*variable.name.split("."))
        square = self.system.ring.context.gen(v) ** 2 - variable.of
        return self._distance(variable.value) or self._solved(Level(v, square))

    def number(self, v: int) -> Number:
        if v not in self.numbers:
            self.numbers[v] = self._number(v)
        return self.numbers[v]

    def _point(self, exact: Any) -> Node:
        known = self.pen.known(Point(self._in_pixels(exact.value)))
        return (
            self.pen.draw(known) if known else self.calculator.point(*map(self._ratio, exact.parts))
        )

    def _drawn(self, shape: Any) -> Node:
        first, *rest = map(self._point, defining_numbers(shape))
        if not rest:
            return first
        return (self.pen.circle if isinstance(shape, Circle) else self.pen.line)(first, *rest)

    def steps(self, goal: Sequence[Any]) -> tuple[Step, ...]:
        """For a goal of exact shapes. Each root's choice is left to the conditions, if any."""
        try:
            steps = steps_of(self.pen, [self._drawn(shape) for shape in goal])
        except ZeroDivisionError:
            raise BrokenStep("a formula divides by zero") from None

        def left_open(step: Step) -> Step:
            if (
                step.op != "intersect"
                or step.at not in self.doubtful
                or not isinstance(step.rule, Choice)
            ):
                return step
            return replace(step, rule=replace(step.rule, firmness="tentative"))

        return tuple(map(left_open, steps))
