"""A system with rational numbers for its givens: one figure, on which a proof is carried out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import flint
import numpy as np

from construct_search.algebra.elimination import Chain
from construct_search.algebra.polynomials import (
    OutOfReach,
    Polynomial,
    coefficients_in,
    degree_in,
    factors_of,
    residual,
    resultant,
    substituted,
    value_at,
    vanishing_factor,
    variables_of,
)
from construct_search.algebra.system import System
from construct_search.geometry.tolerances import DISTINCT, SAME_PLACE

NEWTON_STEPS = 30
BALL_BITS = 512


def _taken_out(v: int, pivot: Polynomial, p: Polynomial, values: Sequence[float]) -> Polynomial:
    """What follows without a variable, near the usual figure. It is zero where nothing does."""
    result = resultant(p, pivot, v) if degree_in(p, v) > 0 else p
    return result and vanishing_factor(result, values)


def dependent_givens(system: System) -> set[int]:
    """A given for each assumption, which square roots find from the other givens."""
    waiting, values, found = list(system.assumptions), system.values, set()
    for v in reversed(system.of_kind("root", "sign", "cosine")):
        waiting = [_taken_out(v, system.variables[v].equation, p, values) for p in waiting]
    while waiting := [vanishing_factor(p, values) for p in waiting if p]:
        choices = [
            (sum(degree_in(q, v) > 0 for q in waiting) > 1, degree_in(p, v), len(p), k, v)
            for k, p in enumerate(waiting)
            for v in variables_of(p)
            if degree_in(p, v) <= 2 and residual(p.derivative(v), values) > DISTINCT
        ]
        if not choices:
            raise OutOfReach("no figure that meets the assumptions is known to be constructible")
        *_, k, v = min(choices)
        found.add(v)
        pivot = waiting.pop(k)
        waiting = [_taken_out(v, pivot, p, values) for p in waiting]
    return found


@dataclass(frozen=True, eq=False)
class SpecialCase:
    system: System
    stated: tuple[Polynomial, ...]  # the equations, without those that define roots and signs
    figure: Mapping[int, Fraction]

    def specialised(self, p: Polynomial) -> Polynomial:
        constant = p.context().constant
        for v, value in self.figure.items():
            p = substituted(p, v, constant(value.numerator), constant(value.denominator))
        return p

    @cached_property
    def free(self) -> list[int]:
        return sorted(self.system.reached_from(self.stated).difference(self.figure))

    @cached_property
    def equations(self) -> tuple[Polynomial, ...]:
        defining = (self.system.variables[v].equation for v in self.free)
        return tuple(self.specialised(p) for p in (*self.stated, *defining) if p is not None)

    @cached_property
    def nonzero(self) -> tuple[Polynomial, ...]:
        known = {*self.free, *self.figure}
        within = (p for p in self.system.nonzero if known.issuperset(variables_of(p)))
        return tuple(factor for p in within for factor in factors_of(self.specialised(p)))

    def solution(self, start: Sequence[float]) -> list[float] | None:
        """A proper solution by Newton's method. It shows that the proof is about something."""
        values = np.array([float(self.figure.get(v, x)) for v, x in enumerate(start)])
        slopes = [[p.derivative(v) for v in self.free] for p in self.equations]
        for _ in range(NEWTON_STEPS):
            now = values.tolist()
            if all(residual(p, now) < SAME_PLACE for p in self.equations):
                is_proper = all(residual(p, now) > DISTINCT for p in self.nonzero)
                return now if is_proper and self._keeps_signs(now) else None
            jacobian = np.array([[value_at(p, now) for p in row] for row in slopes], float)
            misses = np.array([value_at(p, now) for p in self.equations], float)
            sizes = np.linalg.norm(jacobian, axis=1) + SAME_PLACE
            values[self.free] -= np.linalg.lstsq(jacobian / sizes[:, None], misses / sizes)[0]
        return None

    def _keeps_signs(self, values: Sequence[float]) -> bool:
        balls = {v: flint.acb(flint.arb(values[v], SAME_PLACE)) for v in self.free}
        return not self._breaks_an_inequality(balls)

    def _breaks_an_inequality(self, solution: Mapping[int, flint.acb]) -> bool:
        """In ball arithmetic, so for certain. A variable that has no value may have any."""
        demands, anything = self.system.nonnegative, flint.acb(flint.arb(0, math.inf))
        values: list[flint.acb] = []
        for v, variable in enumerate(self.system.variables):
            value = solution.get(v, anything)
            if v in self.figure:
                value = flint.acb(self.figure[v].numerator) / self.figure[v].denominator
            elif v not in solution and variable.kind in ("root", "sign"):
                inner = flint.acb(value_at(variable.of, values)).real
                value = flint.acb(inner.sqrt() if variable.kind == "root" else inner.sgn())
            values.append(value)
        return any(flint.acb(value_at(p, values)).real < 0 for p in demands)

    def is_improper(self, chain: Chain) -> bool:
        """Whether every real solution of a chain of equations breaks an inequality."""
        with flint.ctx.workprec(BALL_BITS):
            try:
                return all(map(self._breaks_an_inequality, _real_solutions(chain, {})))
            except (KeyError, ValueError):  # a variable is left free, or roots can't be told apart
                return False


def _real_solutions(chain: Chain, known: dict[int, flint.acb]) -> Iterator[dict[int, flint.acb]]:
    """Balls around the solutions, but for those that are certainly not real."""
    if not chain:
        yield known
        return
    v, equation = chain[-1]
    coefficients = [flint.acb(value_at(p, known)) for p in coefficients_in(equation, v)]
    if coefficients[-1].contains(0):
        raise ValueError("the degree is not certain")
    for root in flint.acb_poly(coefficients).roots(tol=SAME_PLACE**4):
        if root.imag.contains(0):
            yield from _real_solutions(chain[:-1], known | {v: root})
