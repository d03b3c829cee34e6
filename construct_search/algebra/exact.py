"""Numbers that are formulas. The vocabulary runs on them as it does on floats."""

import cmath
import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from types import SimpleNamespace

from construct_search.algebra.polynomials import OutOfReach, Ratio
from construct_search.algebra.ring import Ring, Variable

Parts = tuple[Ratio, Ratio]
MAX_POWER = 64
FEW_DIGITS = 2**20  # a float with a larger denominator has been rounded


class Exact:
    """A complex number, whose formula is worked out only when `parts` is read.

    A comparison answers as in the usual figure, where the number is `value`.
    """

    def __init__(self, ring: Ring, value: complex, work: Callable[[], Parts]) -> None:
        self.ring, self.value, self._work = ring, value, work

    @staticmethod
    def constant(ring: Ring, number: Fraction | complex) -> "Exact":
        def work() -> Parts:
            x, y = Fraction(number.real), Fraction(number.imag)
            if not isinstance(number, Fraction) and max(x.denominator, y.denominator) > FEW_DIGITS:
                raise OutOfReach("a number is known only to sixteen digits")
            return ring.constant(x), ring.constant(y)

        return Exact(ring, complex(number), work)

    @staticmethod
    def symbol(ring: Ring, variable: Variable) -> "Exact":
        parts = ring.add(variable), ring.constant(0)
        return Exact(ring, variable.value, lambda: parts)

    @cached_property
    def parts(self) -> Parts:
        return self._work()

    def _lifted(self, other: "Operand") -> "Exact":
        return other if isinstance(other, Exact) else Exact.constant(self.ring, other)

    def _real(self, value: float, work: Callable[[], Ratio]) -> "Exact":
        return Exact(self.ring, value, lambda: (work(), self.ring.constant(0)))

    @property
    def real(self) -> "Exact":
        return self._real(self.value.real, lambda: self.parts[0])

    @property
    def imag(self) -> "Exact":
        return self._real(self.value.imag, lambda: self.parts[1])

    def conjugate(self) -> "Exact":
        return Exact(self.ring, self.value.conjugate(), lambda: (self.parts[0], -self.parts[1]))

    def __add__(self, other: "Operand") -> "Exact":
        addend = self._lifted(other)

        def work() -> Parts:
            (a, b), (c, d) = self.parts, addend.parts
            return a + c, b + d

        return Exact(self.ring, self.value + addend.value, work)

    def __mul__(self, other: "Operand") -> "Exact":
        factor = self._lifted(other)

        def work() -> Parts:
            (a, b), (c, d) = self.parts, factor.parts
            return a * c - b * d, a * d + b * c

        return Exact(self.ring, self.value * factor.value, work)

    def _inverse(self) -> "Exact":
        def work() -> Parts:
            x, y = self.parts
            size, x, y = (x, self.ring.constant(1), y) if y.top.is_zero() else (x * x + y * y, x, y)
            self.ring.divisors.append(size.top)
            return x / size, -y / size

        return Exact(self.ring, 1 / self.value, work)

    def __abs__(self) -> "Exact":
        def work() -> Ratio:
            x, y = self.parts
            return self.ring.square_root(x * x + y * y, is_sum_of_squares=True)

        return self._real(abs(self.value), work)

    def __pow__(self, exponent: "Operand") -> "Exact":
        power = self._lifted(exponent).parts[0].constant
        if power == Fraction(1, 2):
            return self._real(abs(self.value) ** 0.5, lambda: self.ring.square_root(self.parts[0]))
        if power is None or power.denominator != 1 or abs(power) > MAX_POWER:
            raise OutOfReach(f"a power is not a half, or a whole number up to {MAX_POWER}")
        product = self._lifted(1)
        for _ in range(abs(int(power))):
            product *= self

        def work() -> Parts:
            plain = self.ring.without_squared_roots
            x, y = (Ratio.of(plain(part.top), plain(part.bottom)) for part in product.parts)
            return x, y

        result = Exact(self.ring, product.value, work)
        return result if power >= 0 else result._inverse()

    def __rpow__(self, base: complex) -> "Exact":
        if base != 1j:
            raise OutOfReach("a power has a variable exponent")
        return Exact(self.ring, base**self.value, lambda: self.turn(90).parts)

    def turn(self, degrees_each: int = 1) -> "Exact":
        """The direction at this angle, which must be a sum of fixed and of measured angles."""
        ring, (angle, _) = self.ring, (self * Fraction(degrees_each)).parts
        if not angle.bottom.is_constant() or angle.top.total_degree() > 1:
            raise OutOfReach("an angle is not a sum of multiples of angles")
        result = self._lifted(1)
        for powers, coefficient in angle.top.terms():
            times = Fraction(int(coefficient), int(angle.bottom.leading_coefficient()))
            if any(powers):
                part = ring.part_of_angle(powers.index(1), times.denominator)
                result *= Exact(ring, 1, lambda part=part: part) ** times.numerator  # type: ignore[misc]
            else:
                result *= Exact(ring, 1, partial(ring.fixed_angle, times / 360))
        return result

    @property
    def context(self) -> SimpleNamespace:
        """Measures angles as mpmath's contexts do, though without their sign."""
        return SimpleNamespace(arg=lambda turn: turn, degrees=Exact._angle_size)

    def _angle_size(self) -> "Exact":
        size = abs(math.degrees(cmath.phase(self.value)))
        return self._real(size, lambda: self.ring.angle((self.real / abs(self)).parts[0], size))

    def __neg__(self) -> "Exact":
        return self * -1

    def __sub__(self, other: "Operand") -> "Exact":
        return self + -self._lifted(other)

    def __rsub__(self, other: "Operand") -> "Exact":
        return -self + other

    def __truediv__(self, other: "Operand") -> "Exact":
        return self * self._lifted(other)._inverse()

    def __rtruediv__(self, other: "Operand") -> "Exact":
        return self._inverse() * other

    __radd__, __rmul__ = __add__, __mul__

    def __eq__(self, other: object) -> bool:
        return self.value == getattr(other, "value", other)

    def __hash__(self) -> int:
        return hash(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __int__(self) -> int:
        return int(self.value.real)

    def __lt__(self, other: "Operand") -> bool:
        return self.value.real < getattr(other, "value", other).real

    def __gt__(self, other: "Operand") -> bool:
        return self.value.real > getattr(other, "value", other).real

    def __le__(self, other: "Operand") -> bool:
        return not self > other

    def __ge__(self, other: "Operand") -> bool:
        return not self < other


Operand = Exact | Fraction | complex
