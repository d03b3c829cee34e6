"""Finds polynomials that vanish on the usual figure's solution, for any givens.

Elimination here follows one factor, the one that the usual figure picks. It proves nothing: the
construction that comes of it is verified like any other.
"""

import random
from collections.abc import Collection, Iterator, Sequence

from construct_search.algebra.pivots import pivots
from construct_search.algebra.polynomials import (
    Polynomial,
    TooLarge,
    coefficients_in,
    degree_in,
    factors_of,
    remainder,
    residual,
    substituted,
    variables_of,
    without_factors,
)
from construct_search.geometry.tolerances import SAME_PLACE

SHORT = 30  # terms of a polynomial that is kept in mind as not being zero


def vanishes(p: Polynomial, values: Sequence[float]) -> bool:
    return residual(p, values) < SAME_PLACE


def own_factor(
    p: Polynomial, sought: Collection[int], values: Sequence[float]
) -> Polynomial | None:
    """The factor that vanishes, unless it says nothing of the sought variables."""
    factors = [f for f in factors_of(p) if any(v in sought for v in variables_of(f))]
    factor = min(factors, key=lambda f: residual(f, values), default=None)
    return factor if factor is not None and vanishes(factor, values) else None


def consequences(
    equations: Sequence[Polynomial],
    nonzero: Sequence[Polynomial],
    sought: Collection[int],
    values: Sequence[float],
    max_terms: int,
    rng: random.Random | None,
    last: int | None = None,
) -> Iterator[Polynomial]:
    """The equations' own factors, and all that follow as the sought variables are taken out.

    The `last` of them is left in.
    """
    removable = set(sought) - {last}
    working: list[Polynomial] = []
    fresh, focus = list(equations), None
    while True:
        for p in (without_factors(p, nonzero) for p in fresh):
            if len(p) > max_terms:
                raise TooLarge("the formulas grow too long")
            if (factor := own_factor(p, sought, values)) is not None and factor not in working:
                working.append(factor)
                yield factor
        choices = pivots(working, removable & {focus}, rng) or pivots(working, removable, rng)
        if not choices:
            return
        _, focus, k = choices[0]
        pivot = working.pop(k)
        *lower, lead = coefficients_in(pivot, focus)
        if vanishes(lead, values):
            fresh = [lead, pivot - lead * pivot.context().gen(focus) ** len(lower)]
            continue
        nonzero = [*nonzero, *factors_of(lead)]
        touched = [p for p in working if degree_in(p, focus) > 0]
        working = [p for p in working if degree_in(p, focus) <= 0]
        if len(lower) == 1:
            fresh = [substituted(p, focus, -lower[0], lead) for p in touched]
            short = [p for p in nonzero if degree_in(p, focus) > 0 and len(p) <= SHORT]
            images = (substituted(p, focus, -lower[0], lead) for p in short)
            nonzero = [p for p in nonzero if degree_in(p, focus) <= 0]
            nonzero += [f for p in images if 0 < len(p) <= SHORT for f in factors_of(p)]
        else:
            fresh = [remainder(p, pivot, focus) for p in touched]
            working.append(pivot)
        working = _without_settled(working, fresh, removable)


def _without_settled(
    working: list[Polynomial], fresh: Sequence[Polynomial], sought: Collection[int]
) -> list[Polynomial]:
    """An equation with a variable of its own says nothing of the others."""
    held = [set(variables_of(p)) for p in (*working, *fresh)]
    alone = {v for v in sought if sum(v in some for some in held) == 1}
    return [p for p, some in zip(working, held, strict=False) if not some & alone]
