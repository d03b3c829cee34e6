"""The expressions of a statement, and their values in any arithmetic."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast

from construct_search.geometry.shapes import Point, Shape
from construct_search.model.vocabulary import OPERATIONS, Value
from puzzle_io import InputError


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Handle:
    """A point that may lie anywhere. `Places` says where it is in one figure."""

    name: str


@dataclass(frozen=True)
class Call:
    function: str  # a key of the vocabulary's OPERATIONS
    arguments: tuple["Expression", ...]
    where: str = field(default="", compare=False)  # in the text, for messages


Expression = Fraction | Name | Handle | Call | Shape
Places = Mapping[str, complex]
Lift = Callable[[Fraction], float]  # takes an exact number into the arithmetic in use
LARGEST = 1e30  # so that no product of a few numbers overflows


class NoSuchFigure(InputError):
    """With the handles placed so, something that the statement mentions doesn't exist."""


def parts(expression: Expression) -> Iterator[Expression]:
    """An expression and all that it is made of, without looking names up."""
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from parts(argument)


def rational(
    expression: Expression, lets: Mapping[str, Expression], unit: str = ""
) -> Fraction | None:
    """The exact value of a rational constant, or of a rational number of a `unit` such as "cm"."""
    match expression:
        case Fraction():
            return None if unit else expression
        case Name(name) if name in lets:
            return rational(lets[name], lets, unit)
        case Call(function, (argument,)) if function == unit:
            return rational(argument, lets)
        case Call("*", (factor, other)) if unit and (times := rational(factor, lets)) is not None:
            return None if (amount := rational(other, lets, unit)) is None else times * amount
        case Call("+" | "-" | "*" | "/" | "^" as sign, (left, right)) if not (unit and sign == "^"):
            x, y = rational(left, lets, unit), rational(right, lets, unit * (sign in "+-"))
            return None if x is None or y is None else Fraction(OPERATIONS[sign](x, y))  # type: ignore[arg-type]
    return None


def has_centimetres(expressions: Iterable[Expression]) -> bool:
    """Whether any of them states a length."""
    return any(getattr(part, "function", "") == "cm" for e in expressions for part in parts(e))


def _bounded(value: Value) -> Value:
    if isinstance(value, float) and not abs(value) < LARGEST:
        raise OverflowError("the number is too large")
    return value


def value_of(
    expression: Expression, values: Mapping[str, Value], places: Places, number: Lift = float
) -> Value:
    """An expression, given the values of the names in it."""
    match expression:
        case Fraction():
            return number(expression)
        case Name(name):
            return values[name]
        case Handle(name):
            return Point(places[name])
        case Call(function, arguments, where):
            operands = [value_of(argument, values, places, number) for argument in arguments]
            try:
                return _bounded(OPERATIONS[function](*operands))
            except ArithmeticError as why:
                raise NoSuchFigure(f"{where}: {why}" if where else str(why)) from None
    return expression


def shapes_in(values: Sequence[Value]) -> tuple[Shape, ...]:
    """Some objects, with each polygon as its sides."""
    nested = (value if isinstance(value, tuple) else (value,) for value in values)
    return cast(tuple[Shape, ...], tuple(shape for shapes in nested for shape in shapes))
