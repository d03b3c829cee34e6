"""Compiles a statement that spells out its goal, expression by expression, into steps."""

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

from construct_search.drafting import circles, euclid
from construct_search.drafting.arithmetic import NumberLine, divided
from construct_search.drafting.methods import METHODS, Corners
from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.turns import turned, turned_as
from construct_search.drafting.writing import steps_of
from construct_search.geometry.crossings import covers, distance_to_cover, passes_through
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Circle, Point
from construct_search.model.expressions import Call, Expression, Handle, Name, value_of
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement, evaluate
from construct_search.model.steps import Step
from construct_search.model.vocabulary import OPERATIONS


def _expressions(statement: Statement) -> dict[str, Expression]:
    """What each name stands for. An unknown has a recipe where a condition equates it to one."""
    named = {name: e for name, role, e in statement.definitions if role != "unknown"}
    for relation, operands, _ in statement.conditions:
        for side, other in itertools.permutations(operands if relation == "=" else (), 2):
            if isinstance(side, Name):
                named.setdefault(side.name, other)
    return named


class _Compiler:
    """Raises `BrokenStep` for an expression that has no recipe."""

    def __init__(self, statement: Statement) -> None:
        self.places, self.figure = statement.places, evaluate(statement, statement.places)
        given = self.figure.given
        self.pen = Pen(given, frame_of([*given.values()], self.figure.goals[0]).scale)
        self.expressions = _expressions(statement)
        self.made: dict[object, Any] = dict(self.pen.given)
        self.constants: dict[str, Fraction | None] = {}

    def _value(self, expression: Expression) -> Any:
        return value_of(expression, self.figure.values, self.places)

    def _spelled_out(self, name: str) -> Expression:
        if name not in self.expressions:
            raise BrokenStep(f"{name} is known only by conditions")
        return self.expressions[name]

    def constant(self, expression: Expression) -> Fraction | None:
        """The value of a rational expression of numbers alone."""
        match expression:
            case Fraction():
                return expression
            case Name(name) if name not in self.constants:
                self.constants[name] = None
                self.constants[name] = self.constant(self.expressions.get(name, expression))
            case Call("+" | "-" | "*" | "/" | "^" as operator, arguments):
                operands = [self.constant(argument) for argument in arguments]
                return None if None in operands else Fraction(OPERATIONS[operator](*operands))  # type: ignore[arg-type]
        return self.constants[expression.name] if isinstance(expression, Name) else None

    def shape(self, expression: Expression) -> Any:
        """A point, a curve or a polygon's corners."""
        match expression:
            case Name(name):
                if name not in self.made:
                    self.made[name] = None  # until it is done, so that a circular one is refused
                    self.made[name] = self.shape(self._spelled_out(name))
                if made := self.made[name]:
                    return made
            case Call(function, arguments) if function in METHODS:
                operands = [self.constant(each) or self.shape(each) for each in arguments]
                result = METHODS[function](self.pen, *operands)
                return (
                    self.pen.draw(result)
                    if isinstance(result, Node) and result.is_point
                    else result
                )
            case Handle() | Call("nearest", (_, Handle())):
                return self._hidden(self._value(expression))
            case Call():
                return self._measured(expression)
        raise BrokenStep("it has no recipe")

    def _hidden(self, point: Point) -> Node:
        """A point that is named but not given: a circle's centre, or any point of an arm."""
        for node in self.pen.given.values():
            shape = node.shape
            if isinstance(shape, Circle) and covers(Point(shape.center), point, self.pen.scale):
                return circles.center(self.pen, node)
        hosts = [
            n for n in self.pen.given.values() if passes_through(n.shape, point.at, self.pen.scale)
        ]
        if len(hosts) > 1:
            return self.pen.meet(hosts[0], hosts[1], point.at)
        return self.pen.free_point(point.at, *hosts)

    def _measured(self, call: Call) -> Node:
        """The result of a function that takes a number."""
        pen, value, first = self.pen, self._value(call), self.shape(call.arguments[0])
        match call.function, call.arguments[1:]:
            case "circle", (size,) if isinstance(self._value(size), Point):
                return pen.circle(first, self.shape(size))
            case "circle", (Call("distance", (a, b)),) if isinstance(self._value(b), Point):
                return euclid.compass(pen, self.shape(a), self.shape(b), first)
            case "circle", (size,):
                apart = [point for point in pen.marked if point.key != first.key]
                one = apart[0] if apart else pen.free_point(first.at + pen.scale)
                return pen.circle(first, self.number(size, NumberLine(pen, first, one)))
            case "divide" | "towards", (end, amount):
                return pen.draw(self.number(amount, NumberLine(pen, first, self.shape(end))))
            case "rotate", (pivot, degrees):
                return pen.draw(self.turn(first, self.shape(pivot), degrees))
            case "angle", (vertex, degrees):
                return pen.line(self.shape(vertex), self.turn(first, self.shape(vertex), degrees))
            case "intersection", (curve, *_):
                return pen.draw(pen.meet(first, self.shape(curve), value.at))
            case "tangent", (circle, *_):
                lines = circles.tangents(pen, first, self.shape(circle))
                return min(lines, key=lambda line: distance_to_cover(line.shape, value, pen.scale))
        raise BrokenStep(f"{call.function} has no recipe")

    def turn(
        self, point: Node, pivot: Node, degrees: Expression, share: Fraction = Fraction(1)
    ) -> Node:
        """A point, turned by a share of an angle."""
        if (fixed := self.constant(degrees)) is not None:
            return turned(self.pen, point, pivot, share * fixed)
        match degrees:
            case Name(name):
                return self.turn(point, pivot, self._spelled_out(name), share)
            case Call("+" | "-" as sign, (x, y)):
                halfway = self.turn(point, pivot, x, share)
                return self.turn(halfway, pivot, y, share if sign == "+" else -share)
            case Call("*", (x, y)) if factor := self.constant(x):
                return self.turn(point, pivot, y, share * factor)
            case Call("*" | "/" as operator, (x, y)) if factor := self.constant(y):
                return self.turn(
                    point, pivot, x, share * factor if operator == "*" else share / factor
                )
            case Call("angle_size", corners):
                return turned_as(self.pen, point, pivot, [*map(self.shape, corners)], share)
        raise BrokenStep("the angle has no recipe")

    def number(self, expression: Expression, axis: NumberLine) -> Node:
        """A number, where the axis sets the unit of length."""
        if (key := (expression, axis.zero.key, axis.one.key)) not in self.made:
            self.made[key] = self.pen.draw(self._number(expression, axis))
        return self.made[key]

    def _number(self, expression: Expression, axis: NumberLine) -> Node:
        pen = self.pen
        if (fixed := self.constant(expression)) is not None:
            return axis.rational(fixed)
        match expression:
            case Name(name):
                return self.number(self._spelled_out(name), axis)
            case Call("*", (x, y)) if (factor := self.constant(x)) is not None:
                return divided(pen, axis.zero, self.number(y, axis), factor)
            case Call("*" | "/" as operator, (x, y)) if factor := self.constant(y):
                share = factor if operator == "*" else 1 / factor
                return divided(pen, axis.zero, self.number(x, axis), share)
            case Call("sqrt", (Call("*", (x, y)),)):
                return axis.mean(self.number(x, axis), self.number(y, axis))
            case Call("^", (x, y)) if (exponent := self.constant(y)) is not None:
                operation = axis.multiply if exponent > 0 else axis.divide
                return reduce(operation, [self.number(x, axis)] * abs(int(exponent)), axis.one)
            case Call("+" | "-" | "*" | "/" | "sqrt" as operator, arguments):
                operations = {
                    "+": axis.add,
                    "-": axis.subtract,
                    "*": axis.multiply,
                    "/": axis.divide,
                }
                operation = operations.get(operator, axis.sqrt)
                return operation(*(self.number(argument, axis) for argument in arguments))
            case Call("cos" | "sin" as ratio, (degrees,)):
                angle = degrees if ratio == "cos" else Call("-", (Fraction(90), degrees))
                return axis.abscissa(self.turn(axis.one, axis.zero, angle))
            case Call("cosine_at", corners):
                return self.number(Call("cos", (Call("angle_size", corners),)), axis)
            case Call("distance", (a, b)):
                start, end = self.shape(a), self.shape(b)
                return axis.length(start, end if end.is_point else euclid.foot(pen, start, end))
            case Call("radius", (circle,)):
                return axis.length(*circles.radius_of(pen, self.shape(circle)))
            case Call("area", (polygon,)):
                return axis.area(self.shape(polygon))
        raise BrokenStep("the number has no recipe")

    def objects(self, expression: Expression) -> Corners:
        """What must be drawn for one item of a goal."""
        if isinstance(made := self.shape(expression), Node):
            return (made,)
        return tuple(self.pen.line(*side) for side in itertools.pairwise((*made, made[0])))


def recipes(statement: Statement) -> Iterator[tuple[Step, ...]]:
    """Steps for each goal that is spelled out. They use both tools, and are not yet verified."""
    for goal in () if statement.is_bare else statement.goals:
        compiler = _Compiler(statement)
        sought = [Name(name) for name in statement.unknowns if statement.is_family]
        with contextlib.suppress(BrokenStep):
            results = [node for item in (*goal, *sought) for node in compiler.objects(item)]
            yield steps_of(compiler.pen, results)
