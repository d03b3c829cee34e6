"""Polynomials with integer coefficients, and their quotients. A variable is its index."""

import functools
import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import flint
from flint.utils.flint_exceptions import DomainError

type Polynomial = Any  # flint.fmpz_mpoly, whose stubs lack most of its methods

# FLINT cannot be interrupted, so no single operation may be long.
MAX_PRODUCT = 2_000_000  # pairs of terms
MAX_BITS = 1_500_000  # of a polynomial that is multiplied or factored
MAX_DEGREE = 400
PROBE, GRID = 1e-4, 2**48  # the step that measures a slope, and what floats are rounded to
TERM_BITS = 32  # what a term costs besides its coefficient


class OutOfReach(Exception):
    """The problem is past a limit of the algebra, or is not algebraic."""


class TooLarge(OutOfReach):
    """Another order of elimination may keep the polynomials smaller."""


def bits_of(p: Polynomial) -> int:
    """About how much room a polynomial takes."""
    return len(p) and len(p) * (int(p.coefficient(len(p) // 2).bit_length()) + TERM_BITS)


@functools.cache
def _sample_point(count: int) -> list[flint.fmpz]:
    return [flint.fmpz(value) for value in random.Random(0).sample(range(2, 4 * count), count)]


def divides(p: Polynomial, multiple: Polynomial) -> bool:
    """Over the integers, which for an irreducible `p` is the same as over the rationals."""
    if p.total_degree() > multiple.total_degree():
        return multiple.is_zero()
    point = _sample_point(p.context().nvars())
    if (value := p(*point)) and multiple(*point) % value:  # a failed division is slow
        return False
    try:
        multiple / p
    except DomainError:
        return False
    return True


def without_factors(p: Polynomial, factors: Iterable[Polynomial]) -> Polynomial:
    """Dividing by the factors that are to be expected is much quicker than finding them."""
    for factor in factors if p else ():
        while not factor.is_constant() and divides(factor, p):
            p /= factor
    return p


def variables_of(p: Polynomial) -> list[int]:
    return [v for v, degree in enumerate(p.degrees()) if degree] if p else []


def degree_in(p: Polynomial, v: int) -> int:
    return int(p.degrees()[v])


def factorisation(p: Polynomial) -> tuple[int, list[tuple[Polynomial, int]]]:
    """A whole number, and irreducible factors with their powers."""
    if bits_of(p) > MAX_BITS or p.total_degree() > MAX_DEGREE:
        raise TooLarge(f"a polynomial is too long, or its degree passes {MAX_DEGREE}")
    context = p.context()
    try:
        content, factors = p.factor()
    except OverflowError:  # python-flint 0.9 sorts integer factors by a difference in a C int
        rational = flint.fmpq_mpoly_ctx.from_context(context)
        content, found = flint.fmpq_mpoly(p, rational).factor()
        factors = [(context.from_dict({m: c.p for m, c in f.terms()}), k) for f, k in found]
    return int(content), factors


def factors_of(p: Polynomial) -> list[Polynomial]:
    """The distinct irreducible factors, each with a positive leading coefficient."""
    return [factor for factor, _ in factorisation(p)[1]]


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > MAX_PRODUCT or max(bits_of(p), bits_of(q)) > MAX_BITS:
        raise TooLarge("the polynomials grow too long")
    return p * q


def resultant(p: Polynomial, q: Polynomial, v: int) -> Polynomial:
    """Free of one variable, and zero wherever both polynomials are."""
    if p.total_degree() * q.total_degree() > MAX_DEGREE:
        raise TooLarge(f"a polynomial's degree passes {MAX_DEGREE}")
    return p.resultant(q, v)


def integer_coefficients(p: Polynomial, v: int) -> tuple[int, ...]:
    """Of a polynomial in one variable, the constant first."""
    by_power = {int(powers[v]): int(c) for powers, c in p.terms()}
    return tuple(by_power.get(k, 0) for k in range(degree_in(p, v) + 1))


def coefficients_in(p: Polynomial, v: int) -> list[Polynomial]:
    """The coefficients of the powers of one variable, the constant first."""
    found, variable = [], p.context().gen(v)
    while not p.is_zero():
        p, constant = divmod(p, variable)
        found.append(constant)
    return found


def substituted(p: Polynomial, v: int, top: Polynomial, bottom: Polynomial) -> Polynomial:
    """The numerator of p with `top / bottom` in a variable's place."""
    if degree_in(p, v) <= 0:
        return p
    *lower, total = coefficients_in(p, v)
    power = p.context().constant(1)
    for coefficient in reversed(lower):
        power = times(power, bottom)
        total = times(total, top) + times(coefficient, power)
    return total


def remainder(p: Polynomial, divisor: Polynomial, v: int) -> Polynomial:
    """The pseudo-remainder in one variable: zero wherever both polynomials are."""
    lead, degree = coefficients_in(divisor, v)[-1], degree_in(divisor, v)
    while (excess := degree_in(p, v) - degree) >= 0:
        top = coefficients_in(p, v)[-1]
        common = top.gcd(lead)
        shift = top / common * p.context().gen(v) ** excess
        p = times(p, lead / common) - times(divisor, shift)
    return p


def value_at(p: Polynomial, values: Sequence[Any] | Mapping[int, Any]) -> Any:
    """In the arithmetic of `values`."""
    used = variables_of(p)
    return sum(
        math.prod((values[v] ** int(powers[v]) for v in used if powers[v]), start=int(coefficient))
        for powers, coefficient in p.terms()
    )


@functools.lru_cache(maxsize=8)
def _probes(values: tuple[float, ...], count: int) -> list[list[flint.fmpq]]:
    """A point, and one that lies a small step away in no special direction."""
    rng, padded = random.Random(0), [*values, *[0.0] * (count - len(values))]
    nearby = [value + PROBE * rng.uniform(0.5, 1) * rng.choice((-1, 1)) for value in padded]
    return [[flint.fmpq(round(x * GRID), GRID) for x in point] for point in (padded, nearby)]


def residual(p: Polynomial, values: Sequence[float]) -> float:
    """About how far a point is from making a polynomial zero. No cancellation spoils it."""
    exact = flint.fmpq_mpoly(p, flint.fmpq_mpoly_ctx.from_context(p.context()))
    here, nearby = (exact(*point) for point in _probes(tuple(values), p.context().nvars()))
    if here == nearby:
        return math.inf if here else 0.0
    return PROBE * abs(float(here / (nearby - here)))


def vanishing_factor(p: Polynomial, values: Sequence[float]) -> Polynomial:
    """The irreducible factor that makes a polynomial zero at a point."""
    factors = factors_of(p)
    return min(factors, key=lambda f: residual(f, values)) if len(factors) > 1 else factors[0]


@dataclass(frozen=True)
class Ratio:
    """A quotient of polynomials in its lowest terms."""

    top: Polynomial
    bottom: Polynomial

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial | int = 1) -> "Ratio":
        bottom = top.context().constant(1) * bottom
        common = top.gcd(bottom) * (1 if bottom.leading_coefficient() > 0 else -1)
        return Ratio(top / common, bottom / common)

    @property
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_constant()):
            return None
        return Fraction(int(sum(self.top.coeffs())), int(self.bottom.leading_coefficient()))

    def __add__(self, other: "Ratio") -> "Ratio":
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        return Ratio.of(
            times(self.top, theirs) + times(other.top, mine), times(self.bottom, theirs)
        )

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio") -> "Ratio":
        first, second = Ratio.of(self.top, other.bottom), Ratio.of(other.top, self.bottom)
        return Ratio(times(first.top, second.top), times(first.bottom, second.bottom))

    def __truediv__(self, other: "Ratio") -> "Ratio":
        if other.top.is_zero():
            raise ZeroDivisionError
        return self * Ratio.of(other.bottom, other.top)

    def __pow__(self, exponent: int) -> "Ratio":
        top, bottom = self.top ** abs(exponent), self.bottom ** abs(exponent)
        return Ratio(top, bottom) if exponent >= 0 else Ratio.of(bottom, top)
