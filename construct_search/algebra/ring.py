"""The variables of one problem's polynomials, and what is known of each."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

import flint

from construct_search.algebra.polynomials import (
    OutOfReach,
    Polynomial,
    Ratio,
    coefficients_in,
    degree_in,
    factorisation,
    value_at,
    variables_of,
)

MAX_VARIABLES = 48
MAX_ANGLE_PARTS = 32
MAX_TURN_ORDER = 1440  # an angle is a whole number of quarter degrees, or no finer a fraction

Kind = Literal["given", "unknown", "root", "sign", "cosine", "angle"]


@dataclass(frozen=True)
class Variable:
    """A real number. `of` is a root's radicand, or the polynomial whose sign a sign is."""

    kind: Kind
    name: str
    value: float  # in the usual figure
    is_nonnegative: bool = False
    equation: Polynomial | None = None  # that defines it by earlier variables
    of: Polynomial | None = None
    share: Fraction = Fraction(0)  # a cosine is twice that of this share of a turn, or of `of`
    cosine: Ratio | None = None  # of a measured angle


@dataclass
class Ring:
    """Grows as a figure is worked out. Roots are symbols of their own, so that they cancel."""

    variables: list[Variable] = field(default_factory=list)
    divisors: list[Polynomial] = field(default_factory=list)  # not zero in a proper figure
    context: Polynomial = field(
        default_factory=lambda: flint.fmpz_mpoly_ctx.get(("v", MAX_VARIABLES), "lex")
    )

    def constant(self, number: Fraction | int) -> Ratio:
        return Ratio.of(self.context.constant(number.numerator), number.denominator)

    def _next(self) -> Polynomial:
        if len(self.variables) == MAX_VARIABLES:
            raise OutOfReach(f"more than {MAX_VARIABLES} coordinates and square roots")
        return self.context.gen(len(self.variables))

    def add(self, variable: Variable) -> Ratio:
        symbol = self._next()
        self.variables.append(variable)
        return Ratio.of(symbol)

    def _once(self, variable: Variable) -> Ratio:
        for v, known in enumerate(self.variables):
            if (
                replace(known, name="", value=variable.value, equation=variable.equation)
                == variable
            ):
                return Ratio.of(self.context.gen(v))
        return self.add(replace(variable, name=f"{variable.kind} {len(self.variables)}"))

    def value_of(self, p: Polynomial) -> float:
        return value_at(p, [variable.value for variable in self.variables])

    def _is_nonnegative(self, p: Polynomial) -> bool:
        signed = [v for v in variables_of(p) if not self.variables[v].is_nonnegative]
        if all(c > 0 and not any(powers[v] % 2 for v in signed) for powers, c in p.terms()):
            return True
        return any(known.kind == "root" and known.of == p for known in self.variables)

    def _root(self, radicand: Polynomial) -> Ratio:
        if radicand.is_one():
            return self.constant(1)
        value = math.sqrt(abs(self.value_of(radicand)))
        equation = self._next() ** 2 - radicand
        return self._once(Variable("root", "", value, True, equation, radicand))

    def _absolute(self, p: Polynomial) -> Ratio:
        if self._is_nonnegative(p):
            return Ratio.of(p)
        value = math.copysign(1, self.value_of(p))
        sign = self._once(Variable("sign", "", value, False, self._next() ** 2 - 1, p))
        return sign * Ratio.of(p)

    def square_root(self, square: Ratio, is_sum_of_squares: bool = False) -> Ratio:
        """The root that is not negative. Each factor that keeps its sign gets a root of its own."""
        if square.top.is_zero():
            return square
        (above, upper), (below, lower) = factorisation(square.top), factorisation(square.bottom)
        whole, inside = _square_part(above * below)
        result = self.constant(Fraction(whole, abs(below)))
        mixed = self.context.constant(1 if inside > 0 else -1)
        for factors, side in ((upper, 1), (lower, -1)):
            for factor, power in factors:
                if power % 2 and (is_sum_of_squares or self._is_nonnegative(factor)):
                    result *= self._root(factor) ** side * Ratio.of(factor) ** (power // 2 * side)
                    continue
                mixed *= factor ** (power % 2)
                if half := power * side // 2:
                    result *= (self._absolute(factor) if half % 2 else Ratio.of(factor)) ** half
        return result * self._root(self.context.constant(abs(inside))) * self._root(mixed)

    def without_squared_roots(self, p: Polynomial) -> Polynomial:
        """The same number, with each root and sign to the first power at most."""
        for v, variable in reversed(list(enumerate(self.variables))):
            if variable.kind in ("root", "sign") and degree_in(p, v) > 1:
                symbol = self.context.gen(v)
                square = symbol**2 - variable.equation
                parts = enumerate(coefficients_in(p, v))
                p = sum(part * square ** (k // 2) * symbol ** (k % 2) for k, part in parts)
        return p

    def fixed_angle(self, turn: Fraction) -> tuple[Ratio, Ratio]:
        """The cosine and the sine of a share of a full turn."""
        if turn.denominator > MAX_TURN_ORDER:
            raise OutOfReach(f"an angle is no fraction of a turn with up to {MAX_TURN_ORDER} parts")
        turn %= 1
        minimal = flint.fmpz_poly.cos_minpoly(turn.denominator).coeffs()
        if len(minimal) == 2:
            cosine = self.constant(Fraction(-int(minimal[0]), 2))
        else:
            equation = sum(c * self._next() ** k for k, c in enumerate(minimal))
            value, least = 2 * math.cos(math.tau * turn), min(turn, 1 - turn)
            twice = self._once(Variable("cosine", "", value, False, equation, share=least))
            cosine = twice / self.constant(2)
        sine = self.square_root(self.constant(1) - cosine * cosine)
        return cosine, sine if 2 * turn <= 1 else -sine

    def angle(self, cosine: Ratio, degrees: float) -> Ratio:
        """The size of an angle, which is not algebraic and has to go before the equations."""
        return self._once(Variable("angle", "", degrees, True, cosine=cosine))

    def part_of_angle(self, v: int, parts: int) -> tuple[Ratio, Ratio]:
        """The cosine and the sine of one of some equal parts of a measured angle."""
        if (cosine := self.variables[v].cosine) is None or parts > MAX_ANGLE_PARTS:
            raise OutOfReach(f"a length is used as an angle, or one has {parts} parts")
        if parts > 1:
            multiple = flint.fmpz_poly.chebyshev_t(parts).coeffs()
            whole = sum(c * 2 ** (parts - k) * self._next() ** k for k, c in enumerate(multiple))
            equation = whole * cosine.bottom - 2**parts * cosine.top
            value = 2 * math.cos(math.radians(self.variables[v].value / parts))
            angle, share = self.context.gen(v), Fraction(1, parts)
            twice = self._once(Variable("cosine", "", value, True, equation, angle, share))
            cosine = twice / self.constant(2)
        return cosine, self.square_root(self.constant(1) - cosine * cosine)


def _square_part(number: int) -> tuple[int, int]:
    """The number as `whole**2 * inside`, as far as small primes go."""
    whole = 1
    for prime, power in flint.fmpz(abs(number)).factor_smooth():
        whole *= int(prime) ** (power // 2)
    return whole, number // whole**2
