"""Compiles a statement that spells out its goal, expression by expression, into steps."""

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import cast

from construct_search.drafting import circles, euclid
from construct_search.drafting.arithmetic import NumberLine
from construct_search.drafting.methods import (
    METHODS,
    Corners,
    crossing_along,
    heading_of,
    hidden_point,
)
from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.quantities import Quantities, gap
from construct_search.drafting.turns import turned_like
from construct_search.drafting.writing import steps_of
from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Circle, Point, Shape, Straight, position_of
from construct_search.model.expressions import Call, Expression, Handle, Name, parts, value_of
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement, evaluate
from construct_search.model.steps import Step

RIGHT_ANGLE = Fraction(90)


def _expressions(statement: Statement) -> dict[str, Expression]:
    """What each name stands for. An unknown has a recipe where a condition equates it to one."""
    named = {name: e for name, role, e in statement.definitions if role != "unknown"}
    for relation, operands, _ in statement.conditions:
        for side, other in itertools.permutations(operands if relation == "=" else (), 2):
            if isinstance(side, Name):
                named.setdefault(side.name, other)
    return named


class _Compiler:
    """Raises `BrokenStep` for an expression that has no recipe.

    If it `is_careful`, it draws more, so that no direction of a line is taken from this figure.
    """

    def __init__(self, statement: Statement, is_careful: bool) -> None:
        self.places, self.figure = statement.places, evaluate(statement, statement.places)
        given = self.figure.given
        self.pen = Pen(given, frame_of([*given.values()], self.figure.goals[0]).scale)
        self.expressions, self.is_careful = _expressions(statement), is_careful
        self.quantities = Quantities(self.pen, self.expressions, self.shapes)
        self.made: dict[str, Corners] = {name: (node,) for name, node in self.pen.given.items()}

    def _value(self, expression: Expression) -> Shape:
        return cast(Shape, value_of(expression, self.figure.values, self.places))

    def shapes(self, expression: Expression) -> Corners:
        """A point or a curve alone, or a polygon's corners."""
        match expression:
            case Name(name):
                if name not in self.made and name in self.expressions:
                    self.made[name] = ()  # until it is done, so that a circular one is refused
                    self.made[name] = self.shapes(self.expressions[name])
                if self.made.get(name):
                    return self.made[name]
            case Call(function, arguments) if function in METHODS:
                operands = [self.quantities.constant(x) or self.shape(x) for x in arguments]
                made = METHODS[function](self.pen, *operands)
                return made if isinstance(made, tuple) else (self._paid(made),)
            case Handle() | Call("nearest", (_, Handle())):
                return (hidden_point(self.pen, position_of(self._value(expression))),)
            case Call():
                return (self._paid(self._measured(expression)),)
        raise BrokenStep("it has no recipe")

    def shape(self, expression: Expression) -> Node:
        return self.shapes(expression)[0]

    def _paid(self, node: Node) -> Node:
        """A point is sure to be needed, but a line may serve through its points alone."""
        return self.pen.draw(node) if node.is_point else node

    def _heading(self, line: Expression) -> tuple[Node, Node]:
        """Two points such that a line runs in the direction from the first to the second."""
        match line:
            case Name(name) if not any(
                isinstance(p, Handle) for p in parts(self.expressions[name])
            ):
                return self._heading(self.expressions[name])
            case Call("line" | "ray" | "segment", (a, b)):
                return self.shape(a), self.shape(b)
            case Call("extend" | "offset", (base, *_)) | Call("parallel" | "ray_along", (_, base)):
                return self._heading(base)
            case Call("perpendicular", (_, base)):
                return self._heading(Call("turn", (base, -RIGHT_ANGLE)))
            case Call("perpendicular_bisector", ends):
                return self._heading(Call("turn", (Call("line", ends), -RIGHT_ANGLE)))
            case Call("angle", (end, vertex, degrees)):
                return self._heading(Call("turn", (Call("ray", (vertex, end)), degrees)))
            case Call("turn", (base, degrees)):
                start, ahead = self._heading(base)
                return start, self.quantities.turn(ahead, start, degrees)
        return heading_of(self.pen, self.shape(line))

    def _crossing(self, f: Expression, g: Expression, at: complex) -> Node:
        line, circle = sorted((f, g), key=lambda curve: isinstance(self._value(curve), Circle))
        is_mixed = type(self._value(f)) is not type(self._value(g))
        if not (self.is_careful and is_mixed):
            return self.pen.meet(self.shape(f), self.shape(g), at)
        return crossing_along(
            self.pen, self.shape(line), self.shape(circle), self._heading(line), at
        )

    def _bisector(self, call: Call, like: Straight) -> Node:
        pen, arms = self.pen, call.arguments[:2]
        f, g = map(self.shape, arms)
        if not self.is_careful:
            return euclid.bisector_of_lines(pen, f, g, like)
        start, end = self._heading(arms[0])
        circle = euclid.compass(pen, start, end, vertex := pen.meet(f, g))

        def on_arm(arm: Expression, at: complex) -> Node:
            heading = self._heading(arm)
            if cast(Straight, self._value(arm)).kind != "line":  # it runs away from the vertex
                heading = vertex, euclid.midpoint(pen, *heading)
            return crossing_along(pen, self.shape(arm), circle, heading, at)

        first = on_arm(arms[0], end.at)
        return euclid.line_halving(
            pen, vertex, first, on_arm(arms[1], 2 * like.foot(first.at) - first.at)
        )

    def _circle(self, center: Node, size: Expression) -> Node:
        pen = self.pen
        if isinstance(self._value(size), Point):
            return pen.circle(center, self.shape(size))
        if isinstance(size, Call) and size.function == "distance":
            return euclid.compass(pen, *gap(pen, *map(self.shape, size.arguments)), center)
        apart = [point for point in pen.marked if point.key != center.key]
        one = apart[0] if apart else pen.free_point(center.at + pen.scale)
        return pen.circle(center, self.quantities.number(size, NumberLine(pen, center, one)))

    def _measured(self, call: Call) -> Node:
        """The result of a function that takes a number, or that makes a choice."""
        pen, numbers, value = self.pen, self.quantities, self._value(call)
        match call.function, [*map(self.shape, call.arguments[:1])], call.arguments[1:]:
            case "circle", [center], (size,):
                return self._circle(center, size)
            case "divide" | "towards", [start], (end, amount):
                return numbers.number(amount, NumberLine(pen, start, self.shape(end)))
            case "rotate", [point], (pivot, degrees):
                return numbers.turn(point, self.shape(pivot), degrees)
            case "angle" | "turn", _, _:
                return pen.line(*self._heading(call))
            case "turn_like", _, (start, end, *times):
                count = int(numbers.constant(times[0]) or 0) if times else 1
                arms = self.shape(start), self.shape(end)
                return turned_like(pen, self._heading(call.arguments[0]), arms, count)
            case "offset", [base], (length, *which):
                side = RIGHT_ANGLE * (-1 if which and numbers.constant(which[0]) != 1 else 1)
                axis = NumberLine(pen, *self._heading(Call("turn", (call.arguments[0], side))))
                through = pen.meet(pen.line(axis.zero, axis.one), base)
                moved = axis.add(through, numbers.number(length, axis))
                return euclid.parallel(pen, moved, base)
            case "bisector", _, _ if isinstance(value, Straight):
                return self._bisector(call, value)
            case "intersection", _, (g, *_):
                return self._crossing(call.arguments[0], g, position_of(value))
            case "tangent", [point], (circle, *_):
                lines = circles.tangents(pen, point, self.shape(circle))
                return min(lines, key=lambda line: distance_to_cover(line.shape, value, pen.scale))
        raise BrokenStep(f"{call.function} has no recipe")

    def objects(self, expression: Expression) -> Corners:
        """What must be drawn for one item of a goal."""
        made = self.shapes(expression)
        sides = itertools.pairwise((*made, made[0]))
        return made if len(made) == 1 else tuple(self.pen.line(*side) for side in sides)


def recipes(statement: Statement) -> Iterator[tuple[Step, ...]]:
    """Steps for each goal that is spelled out. They use both tools, and are not yet verified."""
    sought = [Name(name) for name in statement.unknowns if statement.is_family]
    seen = set()
    for is_careful, goal in itertools.product(
        (False, True), statement.goals * (not statement.is_bare)
    ):
        compiler = _Compiler(statement, is_careful)
        with contextlib.suppress(BrokenStep):
            results = [node for item in (*goal, *sought) for node in compiler.objects(item)]
            if (steps := steps_of(compiler.pen, results)) not in seen:
                seen.add(steps)
                yield steps
