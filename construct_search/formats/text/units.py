"""Reads a bare number as centimetres where a length is needed, and finds the instruments."""

import inspect
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from construct_search.model.expressions import Call, Expression, Name
from construct_search.model.statement import Condition, Statement
from construct_search.model.vocabulary import OPERATIONS

IN_CENTIMETRES = "a length without a unit is in centimetres"
_DIMENSIONS = {"distance": 1, "radius": 1, "cm": 1, "px": 1, "area": 2}
_LENGTH_ARGUMENTS = {"circle": 1, "towards": 2, "offset": 1}
_ARITHMETIC = ("+", "-", "*", "/", "^", "sqrt")


class _Units:
    def __init__(self) -> None:
        self.dimensions: dict[str, float | None] = {}
        self.constants: set[str] = set()
        self.is_used = False

    def is_constant(self, expression: Expression) -> bool:
        match expression:
            case Name(name):
                return name in self.constants
            case Call(function, arguments) if function in (*_ARITHMETIC, "cos", "sin"):
                return all(map(self.is_constant, arguments))
        return isinstance(expression, Fraction)

    def dimension(self, expression: Expression) -> float | None:
        """The power of length in a number. An object has none."""
        match expression:
            case Fraction():
                return 0
            case Name(name):
                return self.dimensions.get(name)
            case Call(function, arguments) if function in _ARITHMETIC:
                x, y = (self.dimension(argument) or 0 for argument in (arguments * 2)[:2])
                power = float(arguments[-1]) if isinstance(arguments[-1], Fraction) else 0
                by_function = {"*": x + y, "/": x - y, "^": x * power, "sqrt": x / 2}
                return by_function.get(function, max(x, y))
            case Call(function) if (
                inspect.signature(OPERATIONS[function]).return_annotation is float
            ):
                return _DIMENSIONS.get(function, 0)
        return None

    def _as(self, dimension: float | None, expression: Expression) -> Expression:
        if dimension not in (1, 2) or not self.is_constant(expression) or expression == 0:
            return expression
        self.is_used, length = True, Call("cm", (expression,))
        return length if dimension == 1 else Call("*", (length, Call("cm", (Fraction(1),))))

    def alike(self, operands: Iterable[Expression]) -> tuple[Expression, ...]:
        """Two numbers that are added or compared."""
        x, y = map(self.converted, operands)
        return self._as(self.dimension(y), x), self._as(self.dimension(x), y)

    def converted(self, expression: Expression) -> Expression:
        if not isinstance(expression, Call):
            return expression
        if expression.function in ("+", "-"):
            return replace(expression, arguments=self.alike(expression.arguments))
        place = _LENGTH_ARGUMENTS.get(expression.function)
        arguments = tuple(
            self._as(1 if k == place else None, self.converted(argument))
            for k, argument in enumerate(expression.arguments)
        )
        return replace(expression, arguments=arguments)

    def condition(self, condition: Condition) -> Condition:
        if condition.relation in ("=", "<"):
            return condition._replace(operands=self.alike(condition.operands))
        return condition._replace(operands=tuple(map(self.converted, condition.operands)))


def with_units(statement: Statement) -> Statement:
    """The statement with every bare length in centimetres, and a remark if it had any."""
    units, definitions = _Units(), []
    for definition in statement.definitions:
        expression = units.converted(definition.expression)
        units.dimensions[definition.name] = units.dimension(expression)
        units.constants |= {definition.name} if units.is_constant(expression) else set()
        definitions.append(definition._replace(expression=expression))
    converted = replace(
        statement,
        definitions=tuple(definitions),
        goals=tuple(tuple(map(units.converted, goal)) for goal in statement.goals),
        conditions=tuple(map(units.condition, statement.conditions)),
        assumptions=tuple(map(units.condition, statement.assumptions)),
    )
    return (
        replace(converted, assumed=(*statement.assumed, IN_CENTIMETRES))
        if units.is_used
        else statement
    )
