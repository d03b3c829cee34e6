"""Works polynomials out on the circle, in few operations: factored, and nested as Horner did."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from construct_search.algebra.circle_numbers import Calculator, Number
from construct_search.algebra.polynomials import (
    Polynomial,
    coefficients_in,
    factorisation,
    variables_of,
)

SAVING = 2  # terms, at least, for which a shared polynomial is split off


class Signed(NamedTuple):
    """A number, with a sign that is applied only where it cannot be had for nothing."""

    sign: int
    number: Number


@dataclass
class Evaluator:
    calculator: Calculator
    variable: Callable[[int], Number]
    shared: Sequence[Polynomial]  # likely to recur, such as the squares of distances
    _done: dict[str, Signed] = field(default_factory=dict)

    def plain(self, signed: Signed) -> Number:
        return signed.number if signed.sign > 0 else self.calculator.negative(signed.number)

    def _factors(self, p: Polynomial) -> tuple[int, list[Signed]]:
        content, factors = factorisation(p)
        return content, [self._irreducible(f) for f, power in factors for _ in range(power)]

    def quotient(self, top: Polynomial, bottom: Polynomial | int = 1) -> Signed:
        """Multiplies and divides by turns, which costs less and keeps the numbers moderate."""
        calculator = self.calculator
        if top.is_zero():
            return Signed(1, calculator.zero)
        common = top.gcd(bottom := top.context().constant(1) * bottom)
        sides, sign = [], 1
        for content, factors in (self._factors(top / common), self._factors(bottom / common)):
            sign *= math.prod((factor.sign for factor in factors), start=content // abs(content))
            whole = [calculator.whole(abs(content))] * (abs(content) != 1)
            sides.append([*(factor.number for factor in factors), *whole])
        result, *above = sides[0] or [calculator.one]
        for times, over in itertools.zip_longest(above, sides[1], fillvalue=calculator.one):
            if over is calculator.one and sign < 0:
                over, sign = calculator.minus_one, 1
            result = calculator.product(result, times, over)
        return Signed(sign, result)

    def _split(self, p: Polynomial) -> tuple[Polynomial, Polynomial]:
        """A part of a polynomial that has a common factor, and the rest."""
        own = set(variables_of(p))
        fitting = (f for f in self.shared if len(f) < len(p) and own.issuperset(variables_of(f)))
        by_shared = [(factor, *divmod(p, factor)) for factor in fitting]
        fewest = min(by_shared, key=lambda split: len(split[1]) + len(split[2]), default=None)
        if (
            fewest
            and fewest[1]
            and fewest[2]
            and len(fewest[1]) + len(fewest[2]) <= len(p) - SAVING + 1
        ):
            return p - fewest[2], fewest[2]
        rest = min((coefficients_in(p, v)[0] for v in variables_of(p)), key=len)
        return p - rest, rest

    def _summands(self, p: Polynomial) -> list[Signed]:
        part, rest = self._split(p)
        content, factors = factorisation(rest)
        is_sum = len(rest) > 1 and abs(content) == 1 and [power for _, power in factors] == [1]
        if is_sum and str(factors[0][0]) not in self._done and factors[0][0] not in self.shared:
            return [self.quotient(part), *self._summands(rest)]
        return [self.quotient(part), self.quotient(rest)]

    def _sum(self, summands: list[Signed]) -> Signed:
        """One operation adds two numbers and takes a third away."""
        calculator = self.calculator
        while len(summands) > 1:
            sign = 1 if sum(summand.sign for summand in summands) >= 0 else -1
            plus = [summand.number for summand in summands if summand.sign == sign]
            minus = [summand.number for summand in summands if summand.sign != sign]
            a, b = [*plus, calculator.zero][:2]
            total = calculator.sum(a, b, minus[0] if minus else calculator.zero)
            summands = [Signed(sign, n) for n in (total, *plus[2:])]
            summands += [Signed(-sign, number) for number in minus[1:]]
        return summands[0]

    def _irreducible(self, p: Polynomial) -> Signed:
        if len(p) == 1:
            return Signed(1, self.variable(variables_of(p)[0]))
        if (key := str(p)) not in self._done:
            self._done[key] = self._sum(self._summands(p))
        return self._done[key]
