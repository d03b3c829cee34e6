"""The polynomials of a figure of exact numbers: those that must be zero, and those that can't."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from construct_search.algebra.coordinates import (
    position,
)
from construct_search.algebra.exact import Exact
from construct_search.algebra.polynomials import (
    Polynomial,
    factors_of,
    variables_of,
)
from construct_search.algebra.ring import Ring
from construct_search.geometry.shapes import Circle, Point, cross, dot
from construct_search.model.expressions import Name, parts
from construct_search.model.statement import Figure, Statement

MAX_POINTS = 5  # of one condition, whose joins are tried as axes


def polynomial_of(equality: Exact) -> Polynomial:
    """What is zero wherever an exact number is. A sum of angles gives way to its sine."""
    top, variables = equality.parts[0].top, equality.ring.variables
    if any(variables[v].kind == "angle" for v in variables_of(top)):
        return equality.turn().parts[1].top
    return top


def _plainest_components(miss: Exact, points: list[Any], nonzero: list[Polynomial]) -> list[Exact]:
    """Two components of a vector that must be zero, along and across the figure's own lines.

    Those are often of lower degree: for a circumcentre, they say that two distances are equal.
    """
    joins = [q.at - p.at for p, q in itertools.combinations(points[:MAX_POINTS], 2)]
    ways = [way for join in (1, *joins) for way in (join, 1j * join)]
    components: list[Any] = [dot(miss, way) for way in ways]  # type: ignore[arg-type]
    degrees = [int(component.parts[0].top.total_degree()) for component in components]

    def plainness(pair: tuple[int, int]) -> int:
        return degrees[pair[0]] + degrees[pair[1]]

    for j, k in sorted(itertools.combinations(range(len(ways)), 2), key=plainness):
        spread = (miss * 0 + cross(ways[j], ways[k])).parts[0].top
        if not spread.is_zero() and all(factor in nonzero for factor in factors_of(spread)):
            return [components[j], components[k]]
    return components[:2]


def plain_equalities(
    statement: Statement, figure: Figure, nonzero: list[Polynomial]
) -> Iterator[Any]:
    """The conditions' equalities, each in the form of lowest degree that was found."""
    for condition, measure in zip(statement.conditions, figure.conditions, strict=True):
        if len(measure.equalities) != 2:
            yield from measure.equalities
            continue
        every = (part for operand in condition.operands for part in parts(operand))
        named = [
            figure.values[n] for n in dict.fromkeys(p.name for p in every if isinstance(p, Name))
        ]
        miss: Any = measure.equalities[0] + 1j * measure.equalities[1]
        yield from _plainest_components(miss, [p for p in named if isinstance(p, Point)], nonzero)


def _separations(statement: Statement, figure: Figure) -> Iterator[Polynomial]:
    """An unknown point that lies on a given point, or on another unknown, is no solution."""
    names = [*statement.unknowns, *figure.given]
    points = [name for name in names if isinstance(figure.values.get(name), Point)]
    for first, second in itertools.combinations(points, 2):
        if first in statement.unknowns:
            apart = position(figure.values[first]) - position(figure.values[second])
            yield dot(apart, apart).parts[0].top  # type: ignore[attr-defined]


def nonzero_factors(statement: Statement, figure: Figure, ring: Ring) -> list[Polynomial]:
    """The irreducible polynomials that a proper solution keeps from zero."""
    unknowns = (figure.values[name] for name in statement.unknowns)
    radii: list[Any] = [shape.radius for shape in unknowns if isinstance(shape, Circle)]
    radii = [radius.parts[0].top for radius in radii]
    products = distinct([*_separations(statement, figure), *radii, *ring.divisors])
    found = [factor for p in products for factor in factors_of(p)]
    for v, variable in enumerate(ring.variables):
        symbol = ring.context.gen(v)
        if variable.kind == "root" and symbol in found:
            found += factors_of(variable.of)
        elif variable.kind == "sign" or (variable.kind == "root" and variable.of in found):
            found.append(symbol)
    return found


def distinct(polynomials: Iterable[Polynomial]) -> tuple[Polynomial, ...]:
    """Without repeats or zeros."""
    found: list[Polynomial] = []
    for p in polynomials:
        if not p.is_zero() and p not in found:
            found.append(p)
    return tuple(found)
