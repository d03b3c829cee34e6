"""One level of a tower: a variable, as a quotient or as a root of a quadratic in earlier ones."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from construct_search.algebra.polynomials import (
    Polynomial,
    coefficients_in,
    degree_in,
    factorisation,
    factors_of,
    times,
)

# Costs are in operations, roughly.
ROOT_COST = 8  # of a square root and its choice
FORMULA_COST = 4  # of the usual formula, beyond that of a root from its sum and product
FACTORED = 120  # terms; a longer polynomial is not worth factoring to learn its cost


def _operations(polynomials: Iterable[Polynomial]) -> float:
    factors = {str(f): f for p in polynomials if p for f in factors_of(p)}
    return sum(len(f) + int(f.total_degree()) / 2 - 1 for f in factors.values())


@dataclass(frozen=True, eq=False)
class Level:
    variable: int
    equation: Polynomial

    @cached_property
    def degree(self) -> int:
        return degree_in(self.equation, self.variable)

    @cached_property
    def coefficients(self) -> list[Polynomial]:
        return coefficients_in(self.equation, self.variable)

    @cached_property
    def discriminant(self) -> tuple[Polynomial, Polynomial]:
        """`outside` and `inside`, where it is `outside**2 * inside`."""
        c, b, a = self.coefficients
        content, factors = factorisation(whole := times(b, b) - 4 * times(a, c))
        start = whole.context().constant(2 if content % 4 == 0 else 1)
        outside = math.prod((factor ** (power // 2) for factor, power in factors), start=start)
        return outside, whole / outside**2

    @cached_property
    def _costs(self) -> tuple[float, float]:
        """From the coefficients, and by the discriminant."""
        if len(self.equation) > FACTORED or self.degree > 2:
            return ROOT_COST * len(self.equation), math.inf
        plain = _operations(self.coefficients)
        if self.degree == 1 or len(self.equation) > FACTORED // 2:
            return plain, math.inf
        by_formula = FORMULA_COST + _operations([*self.coefficients[1:], *self.discriminant])
        return ROOT_COST + plain, ROOT_COST + by_formula

    @property
    def cost(self) -> float:
        return min(self._costs)

    @property
    def is_by_discriminant(self) -> bool:
        return self._costs[1] < self._costs[0]


def cost_of(tower: Iterable[Level]) -> float:
    return sum(level.cost for level in tower)
