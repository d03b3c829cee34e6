"""Rules out every real solution of some equations, case by case, in exact arithmetic.

Each step keeps all the solutions: it splits an equation into its factors, splits on whether a
leading coefficient is zero, or takes a variable out by substitution or by a remainder. A case
is closed once it holds a contradiction, or an equation in one variable with an obstruction.
"""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import flint

from construct_search.algebra.galois import Obstruction, obstruction
from construct_search.algebra.pivots import pivots
from construct_search.algebra.polynomials import (
    Polynomial,
    TooLarge,
    bits_of,
    coefficients_in,
    degree_in,
    divides,
    factors_of,
    integer_coefficients,
    remainder,
    resultant,
    substituted,
    variables_of,
    without_factors,
)

# Sizes are in bits. What is known not to be zero only closes cases early, so it may be forgotten.
FACTORED_NONZERO, KEPT_NONZERO = 1500, 40_000
CASE_BITS = 800  # whose factoring takes about as long as the rest of a case

Chain = tuple[tuple[int, Polynomial], ...]  # the variables taken out, each with its equation


@dataclass(frozen=True)
class Case:
    fresh: tuple[Polynomial, ...]  # equations that are not factored yet
    equations: tuple[Polynomial, ...] = ()  # irreducible
    nonzero: tuple[Polynomial, ...] = ()
    chain: Chain = ()
    focus: int | None = None  # the variable that is being taken out
    is_careful: bool = False  # sets no equation aside while another can be simplified


@dataclass
class Elimination:
    witnesses: Collection[int]  # the variables that could be constructed if the goal could
    nonnegative: Collection[int]
    order: int  # the givens may hold the angles of a regular polygon with this many sides
    rng: random.Random | None  # varies the order of elimination
    allowance: int  # the bits of all the polynomials that may still be factored
    obstructions: list[tuple[int, Obstruction]] = field(default_factory=list)

    def _factors(self, p: Polynomial) -> list[Polynomial]:
        self.allowance -= bits_of(p)
        if self.allowance < 0:
            raise TooLarge("the polynomials grow too long")
        return factors_of(p)

    def _is_positive(self, p: Polynomial, nonzero: Sequence[Polynomial]) -> bool:
        if any(c < 0 for c in p.coeffs()):
            return False
        used, context = variables_of(p), p.context()
        if any(powers[v] % 2 for powers in p.monoms() for v in used if v not in self.nonnegative):
            return False
        may_vanish = [v for v in used if context.gen(v) not in nonzero]
        return any(not any(powers[v] for v in may_vanish) for powers in p.monoms())

    def _is_ruled_out(self, p: Polynomial, nonzero: Sequence[Polynomial]) -> bool:
        if any(divides(p, q) for q in nonzero) or self._is_positive(p, nonzero):
            return True
        v, *others = variables_of(p)
        if others:
            return False
        coefficients = integer_coefficients(p, v)
        if v in self.witnesses and (found := obstruction(coefficients, self.order)):
            self.obstructions.append((v, found))
            return True
        polynomial: Polynomial = flint.fmpz_poly(list(coefficients))
        real = [root.real for root, _ in polynomial.complex_roots() if root.imag.contains(0)]
        return all(root < 0 for root in real) if v in self.nonnegative else not real

    def _by_factors(self, case: Case) -> Iterator[Case]:
        p, *fresh = sorted(case.fresh, key=len)
        case, nonzero = replace(case, fresh=tuple(fresh)), case.nonzero
        if p.is_zero() or any(divides(known, p) for known in case.equations):
            yield case
            return
        if len(held := variables_of(p)) == 1 and held in map(variables_of, case.equations):
            return  # an irreducible polynomial shares its roots only with its multiples
        for factor in sorted(self._factors(without_factors(p, nonzero)), key=len):
            if not self._is_ruled_out(factor, nonzero):
                yield replace(case, equations=(*case.equations, factor), nonzero=nonzero)
                nonzero = (*nonzero, factor)

    def _pivot(self, case: Case) -> tuple[int, Polynomial]:
        """The variable to take out next, and the equation to do it with."""
        held = [variables_of(p) for p in case.equations]
        for p, (v, *others) in zip(case.equations, held, strict=True):
            if not others and sum(degree_in(q, v) >= degree_in(p, v) for q in case.equations) > 1:
                return v, p
        used = {v for some in held for v in some}
        candidates = used.difference(self.witnesses) or used
        for v in candidates:
            p, *more = (p for p, some in zip(case.equations, held, strict=True) if v in some)
            # To set aside an equation of higher degree could hide an obstruction.
            is_plain = degree_in(p, v) <= 2 or v not in self.witnesses
            if not more and (degree_in(p, v) == 1 or (is_plain and not case.is_careful)):
                return v, p
        for variables in (used.intersection([case.focus]), candidates, used):
            if found := pivots(case.equations, variables, self.rng):
                return found[0].variable, case.equations[found[0].equation]
        return held[0][0], case.equations[0]

    def _by_pivot(self, case: Case) -> Iterator[Case]:
        v, pivot = self._pivot(case)
        rest = tuple(p for p in case.equations if p is not pivot)
        if partners := _partners_in_plane(pivot, v, rest):
            first, *others = (resultant(pivot, partner, v) for partner in partners)
            yield replace(case, fresh=(first.gcd(*others) if others else first,), focus=None)
            return
        touched = tuple(p for p in rest if degree_in(p, v) > 0)
        kept = tuple(p for p in rest if degree_in(p, v) <= 0)
        *lower, lead = coefficients_in(pivot, v)
        nonzero = (*case.nonzero, *(f for f in self._factors(lead) if f not in case.nonzero))
        general = replace(case, equations=kept, nonzero=nonzero, chain=(*case.chain, (v, pivot)))
        if len(lower) == 1:
            carried = _carried(nonzero, v, -lower[0], lead)
            if not any(q.is_zero() or any(divides(p, q) for p in kept) for q in carried):
                fresh = tuple(substituted(p, v, -lower[0], lead) for p in touched)
                yield replace(general, fresh=fresh, nonzero=carried)
        elif touched:
            fresh = tuple(remainder(p, pivot, v) for p in touched)
            yield Case(fresh, (*kept, pivot), nonzero, case.chain, v, case.is_careful)
        else:
            yield replace(general, nonzero=tuple(p for p in nonzero if degree_in(p, v) <= 0))
        tail = pivot - lead * pivot.context().gen(v) ** len(lower)
        yield replace(case, fresh=(lead, tail), equations=rest, focus=None)

    def open_cases(self, start: Case) -> Iterator[Case | None]:
        """Each case that has no equation left and was not closed. It pauses with None."""
        stack = [start]
        while stack:
            case = stack.pop()
            self.allowance -= CASE_BITS
            if case.fresh or case.equations:
                split = self._by_factors if case.fresh else self._by_pivot
                stack.extend(reversed(list(split(case))))
                yield None
            else:
                yield case


def _partners_in_plane(pivot: Polynomial, v: int, rest: Sequence[Polynomial]) -> list[Polynomial]:
    """For equations in two variables, resultants are quicker than the remainders."""
    plane = set(variables_of(pivot))
    if len(plane) != 2 or degree_in(pivot, v) < 2:
        return []
    within = [p for p in rest if plane.issuperset(variables_of(p))]
    if any(len(variables_of(p)) == 1 for p in within):
        return []
    return sorted(within, key=len)[:2]


def _carried(
    nonzero: Sequence[Polynomial], v: int, top: Polynomial, bottom: Polynomial
) -> tuple[Polynomial, ...]:
    """What is not zero after a substitution."""
    found = [p for p in nonzero if degree_in(p, v) <= 0]
    growth = bits_of(top) + bits_of(bottom)
    for p in nonzero:
        if degree_in(p, v) > 0 and bits_of(p) + growth * degree_in(p, v) < KEPT_NONZERO:
            image = substituted(p, v, top, bottom)
            is_small = image and bits_of(image) < FACTORED_NONZERO
            found += [f for f in (factors_of(image) if is_small else [image]) if f not in found]
    return tuple(found)
