"""Numbers that write down the arithmetic done with them.

Working a figure out with these gives its formulas, which NumPy, a web page or GeoGebra can
evaluate for other givens without knowing any geometry.
"""

import cmath
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "abs": abs,
    "sqrt": np.sqrt,
    "cos": np.cos,
    "sin": np.sin,
    "atan2": np.atan2,
}
TIE = 1e-9  # a comparison this close was decided by rounding, so it is no condition


class Row(NamedTuple):
    """A real number on a tape, by its place there."""

    place: int


Real = float | Row


@dataclass
class Tape:
    """Each row is a number, or an operation and its operands' places."""

    rows: list[Any] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    conditions: list[int] = field(default_factory=list)  # rows that must stay positive
    _places: dict[Any, Row] = field(default_factory=dict)

    def _new(self, row: Any, value: float) -> Row:
        self.rows.append(row)
        self.values.append(value)
        return Row(len(self.rows) - 1)

    def _once(self, row: Any, value: float) -> Row:
        if row not in self._places:
            self._places[row] = self._new(row, value)
        return self._places[row]

    def variable(self, at: complex) -> Any:
        """A position that may later be another."""
        return Traced(self, self._new(at.real, at.real), self._new(at.imag, at.imag))

    def value_of(self, real: Real) -> float:
        """A number as it is now."""
        return self.values[real.place] if isinstance(real, Row) else real

    def place_of(self, real: Real) -> int:
        """A number's row. A constant is given one."""
        return (real if isinstance(real, Row) else self._once(real, real)).place

    def apply(self, name: str, *operands: Real) -> Real:
        """One of OPERATIONS, without the trivial ones that real and imaginary parts bring."""
        value = float(OPERATIONS[name](*map(self.value_of, operands)))
        match name, *operands:
            case ("+", 0, _) | ("*", 1, _):
                return operands[1]
            case ("+" | "-", _, 0) | ("*" | "/", _, 1):
                return operands[0]
            case ("*" | "/", 0, _) | ("*", _, 0):
                return 0.0
        if not any(isinstance(operand, Row) for operand in operands):
            return value
        return self._once((name, *map(self.place_of, operands)), value)

    def evaluated(self, variables: Mapping[int, np.ndarray]) -> list[np.ndarray]:
        """Every row, with arrays in the places of some variables."""
        values: list[Any] = []
        with np.errstate(all="ignore"):  # NaN marks a figure that doesn't exist
            for place, row in enumerate(self.rows):
                if isinstance(row, tuple):
                    values.append(OPERATIONS[row[0]](*[values[k] for k in row[1:]]))
                else:
                    values.append(variables[place] if place in variables else np.float64(row))
        return values

    def parts_of(self, number: Any) -> tuple[Real, Real]:
        """The real and imaginary parts of a traced or a plain number."""
        if isinstance(number, Traced):
            return number.x, number.y
        return float(number.real), float(number.imag)

    def now(self, number: Any) -> complex:
        """A traced or a plain number, as it is now."""
        return complex(*map(self.value_of, self.parts_of(number)))


@dataclass(frozen=True, eq=False)
class Traced:
    """Stands in for a complex or a real number."""

    tape: Tape
    x: Real
    y: Real = 0.0

    def _lifted(self, number: Any) -> "Traced":
        return Traced(self.tape, *self.tape.parts_of(number))

    def _each(self, name: str, x: Real, y: Real) -> "Traced":
        return Traced(self.tape, self.tape.apply(name, self.x, x), self.tape.apply(name, self.y, y))

    def _unit(self) -> "Traced":
        """The direction at this angle."""
        return Traced(self.tape, self.tape.apply("cos", self.x), self.tape.apply("sin", self.x))

    @property
    def real(self) -> "Traced":
        return Traced(self.tape, self.x)

    @property
    def imag(self) -> "Traced":
        return Traced(self.tape, self.y)

    def phase(self) -> "Traced":
        return Traced(self.tape, self.tape.apply("atan2", self.y, self.x))

    def conjugate(self) -> "Traced":
        return self._each("*", 1.0, -1.0)

    def __add__(self, other: Any) -> "Traced":
        return self._each("+", *self.tape.parts_of(other))

    def __sub__(self, other: Any) -> "Traced":
        return self._each("-", *self.tape.parts_of(other))

    def __mul__(self, other: Any) -> "Traced":
        x, y = self.tape.parts_of(other)
        straight, across, do = self._each("*", x, x), self._each("*", y, y), self.tape.apply
        return Traced(self.tape, do("-", straight.x, across.y), do("+", straight.y, across.x))

    def __truediv__(self, other: Any) -> "Traced":
        other = self._lifted(other)
        if other.y == 0:
            return self._each("/", other.x, other.x)
        return self * other.conjugate() / (other.real**2 + other.imag**2)

    def __pow__(self, power: float) -> "Traced":
        """A whole power or a square root."""
        if power == int(power) > 0:
            return math.prod([self] * int(power))  # type: ignore[return-value]
        if self.y == 0:
            return Traced(self.tape, self.tape.apply({0.5: "sqrt"}[power], self.x))
        return abs(self) ** power * (self.phase() * power)._unit()

    def __rpow__(self, direction: complex) -> "Traced":
        return (self * cmath.phase(direction))._unit()

    def __abs__(self) -> "Traced":
        if self.y == 0:
            return Traced(self.tape, self.tape.apply("abs", self.x))
        return (self.real**2 + self.imag**2) ** 0.5

    def __neg__(self) -> "Traced":
        return self * -1

    def __rsub__(self, other: Any) -> "Traced":
        return self._lifted(other) - self

    def __rtruediv__(self, other: Any) -> "Traced":
        return self._lifted(other) / self

    __radd__, __rmul__ = __add__, __mul__

    def __bool__(self) -> bool:
        return bool(self.tape.now(self))

    def __eq__(self, other: object) -> bool:
        """Against a plain number, as it is now. Two traced ones are equal only if they are one."""
        return self is other or (isinstance(other, int | float) and self.tape.now(self) == other)

    __hash__ = object.__hash__

    def __lt__(self, other: Any) -> bool:
        """The formulas hold only while every comparison comes out as it did."""
        gap = self.tape.now(other).real - self.tape.now(self).real
        if TIE < abs(gap) < math.inf:
            margin = other - self if gap > 0 else self - other
            self.tape.conditions.append(self.tape.place_of(margin.x))
        return gap > 0

    def __gt__(self, other: Any) -> bool:
        return self._lifted(other) < self
