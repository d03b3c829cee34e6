"""Compiles the numbers and the angles of a recipe."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce

from construct_search.drafting import circles, euclid
from construct_search.drafting.arithmetic import NumberLine, divided
from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.turns import turned, turned_as
from construct_search.geometry.shapes import Circle
from construct_search.model.expressions import Call, Expression, Name
from construct_search.model.replay import BrokenStep
from construct_search.model.vocabulary import OPERATIONS

_ON_AXIS: dict[str, Callable[..., Node]] = {
    "+": NumberLine.add,
    "-": NumberLine.subtract,
    "*": NumberLine.multiply,
    "/": NumberLine.divide,
    "sqrt": NumberLine.sqrt,
}


def gap(pen: Pen, a: Node, b: Node) -> tuple[Node, Node]:
    """The ends of the distance from a point or a parallel to a point, a line or a circle."""
    if not a.is_point and b.is_point:
        a, b = b, a
    if isinstance(b.shape, Circle):
        middle = circles.center(pen, b)
        start = a if a.is_point else euclid.foot(pen, middle, a)
        return start, euclid.towards(pen, middle, start, b)
    start = a if a.is_point else pen.points_on(a, 1)[0]
    return start, b if b.is_point else euclid.foot(pen, start, b)


class Quantities:
    """`shapes` makes the object that an expression stands for, or a polygon's corners."""

    def __init__(
        self,
        pen: Pen,
        expressions: Mapping[str, Expression],
        shapes: Callable[[Expression], tuple[Node, ...]],
    ) -> None:
        self._pen, self._expressions, self._shapes = pen, expressions, shapes
        self._constants: dict[str, Fraction | None] = {}
        self._numbers: dict[object, Node] = {}

    def _nodes(self, *expressions: Expression) -> list[Node]:
        return [node for expression in expressions for node in self._shapes(expression)]

    def constant(self, expression: Expression) -> Fraction | None:
        """The value of a rational expression of numbers alone."""
        match expression:
            case Fraction():
                return expression
            case Name(name) if name in self._expressions:
                if name not in self._constants:
                    self._constants[name] = None  # an unknown's recipe may lead back to it
                    self._constants[name] = self.constant(self._expressions[name])
                return self._constants[name]
            case Call("+" | "-" | "*" | "/" | "^" as operator, arguments):
                operands = [self.constant(argument) for argument in arguments]
                return None if None in operands else Fraction(OPERATIONS[operator](*operands))  # type: ignore[arg-type]
        return None

    def _scaled(self, expression: Expression) -> tuple[Fraction, Expression] | None:
        """A product or a quotient with a constant, as that factor and the rest."""
        match expression:
            case Name(name) if name in self._expressions:
                return Fraction(1), self._expressions[name]
            case Call("*", (x, y)) if (factor := self.constant(x)) is not None:
                return factor, y
            case Call("*" | "/" as operator, (x, y)) if factor := self.constant(y):
                return factor if operator == "*" else 1 / factor, x
        return None

    def turn(
        self, point: Node, pivot: Node, degrees: Expression, share: Fraction = Fraction(1)
    ) -> Node:
        """A point, turned by a share of an angle."""
        if (fixed := self.constant(degrees)) is not None:
            return turned(self._pen, point, pivot, share * fixed)
        if scaled := self._scaled(degrees):
            return self.turn(point, pivot, scaled[1], share * scaled[0])
        match degrees:
            case Call("+" | "-" as sign, (x, y)):
                halfway = self.turn(point, pivot, x, share)
                return self.turn(halfway, pivot, y, share if sign == "+" else -share)
            case Call("angle_size", corners):
                return turned_as(self._pen, point, pivot, self._nodes(*corners), share)
        raise BrokenStep("the angle has no recipe")

    def number(self, expression: Expression, axis: NumberLine) -> Node:
        """A number, where the axis sets the unit of length."""
        if (key := (expression, axis.zero.key, axis.one.key)) not in self._numbers:
            self._numbers[key] = self._pen.draw(self._number(expression, axis))
        return self._numbers[key]

    def _number(self, expression: Expression, axis: NumberLine) -> Node:
        if (fixed := self.constant(expression)) is not None:
            return axis.rational(fixed)
        if scaled := self._scaled(expression):
            return divided(self._pen, axis.zero, self.number(scaled[1], axis), scaled[0])
        match expression:
            case Call("sqrt", (Call("*", (x, y)),)):
                return axis.mean(self.number(x, axis), self.number(y, axis))
            case Call("^", (x, y)) if (exponent := self.constant(y)) is not None:
                operation = axis.multiply if exponent > 0 else axis.divide
                return reduce(operation, [self.number(x, axis)] * abs(int(exponent)), axis.one)
            case Call(operator, arguments) if operator in _ON_AXIS:
                return _ON_AXIS[operator](axis, *(self.number(x, axis) for x in arguments))
            case Call("cos" | "sin" as ratio, (degrees,)):
                angle = degrees if ratio == "cos" else Call("-", (Fraction(90), degrees))
                return axis.abscissa(self.turn(axis.one, axis.zero, angle))
            case Call("cosine_at", corners):
                return self.number(Call("cos", (Call("angle_size", corners),)), axis)
            case Call("distance", ends):
                return axis.length(*gap(self._pen, *self._nodes(*ends)))
            case Call("radius", circle):
                return axis.length(*circles.radius_of(self._pen, *self._nodes(*circle)))
            case Call("area", polygon):
                return axis.area(self._nodes(*polygon))
        raise BrokenStep("the number has no recipe")
