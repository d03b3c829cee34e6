"""A statement as polynomial equations, which every proper solution meets."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from construct_search.algebra.coordinates import (
    Axes,
    Coordinates,
    coordinates_of,
    in_frame,
    position,
)
from construct_search.algebra.equations import (
    distinct,
    nonzero_factors,
    plain_equalities,
    polynomial_of,
)
from construct_search.algebra.exact import Exact
from construct_search.algebra.polynomials import (
    OutOfReach,
    Polynomial,
    degree_in,
    variables_of,
)
from construct_search.algebra.ring import Ring, Variable
from construct_search.geometry.shapes import Circle, Point, cross, dot
from construct_search.geometry.tolerances import DISTINCT, SAME_PLACE, SCALE
from construct_search.model.expressions import Places
from construct_search.model.statement import Figure, Statement, evaluate

MAX_UNKNOWNS = 10  # coordinates
LONE_FRAME = (217 + 301j, SCALE * (1 + 0.3j))  # an origin and a unit, for want of given points


def invariants(shape: Any) -> list[Exact]:
    """Numbers that can be constructed once a shape has been, however it was written down."""
    match shape:
        case Point(at):
            return [at.real, at.imag]  # type: ignore[list-item]
        case Circle(center, radius):
            return [center.real, center.imag, radius * radius]  # type: ignore[list-item]
    span = shape.b - shape.a
    heading, nearest = span / span.conjugate(), 1j * span * cross(span, shape.a) / dot(span, span)
    return [heading.real, heading.imag, nearest.real, nearest.imag]


@dataclass(frozen=True, eq=False)
class System:
    coordinates: Coordinates
    figure: Figure  # of exact numbers
    frame: tuple[complex, complex]  # where 0 and 1 lie in the usual figure
    equations: tuple[Polynomial, ...]
    assumptions: tuple[Polynomial, ...]
    nonzero: tuple[Polynomial, ...]  # irreducible

    @property
    def ring(self) -> Ring:
        return self.coordinates.ring

    @property
    def variables(self) -> list[Variable]:
        return self.ring.variables

    @property
    def values(self) -> list[float]:
        """Of the variables, in the usual figure."""
        return [variable.value for variable in self.variables]

    def of_kind(self, *kinds: str) -> list[int]:
        return [v for v, variable in enumerate(self.variables) if variable.kind in kinds]

    def reached_from(self, polynomials: Iterable[Polynomial]) -> set[int]:
        """The variables of some polynomials, and those that define them."""
        found = {v for p in polynomials for v in variables_of(p)}
        for v in reversed(range(len(self.variables))):
            variable = self.variables[v]
            if v in found and variable.equation is not None:
                found.update(variables_of(variable.equation))
        return found

    def with_constants(self, p: Polynomial) -> Polynomial:
        """With each sign as in the usual figure, and 1 for a length that is the unit."""
        units = (v for v in self.of_kind("given") if abs(self.values[v] - 1) < SAME_PLACE)
        return p.subs({v: round(self.values[v]) for v in (*self.of_kind("sign"), *units)})

    def free_lengths(self, polynomials: Iterable[Polynomial]) -> None:
        """Makes a given of each root, such as a lone segment's length, that can have any value."""
        polynomials = list(polynomials)
        used, givens = self.reached_from(polynomials), set(self.of_kind("given"))
        for v in used.intersection(self.of_kind("root")):
            root, self.variables[v] = self.variables[v], replace(self.variables[v], equation=None)
            inside = set(variables_of(root.of))
            private = inside - self.reached_from(polynomials)
            is_free = inside <= givens and any(degree_in(root.of, w) <= 2 for w in private)
            length = replace(root, kind="given", name=f"length {v}", equation=None)
            self.variables[v] = length if is_free else root

    @cached_property
    def nonnegative(self) -> list[Polynomial]:
        """What the signs, the lengths and the inequalities demand."""
        measured: Any = (margin for measure in self.figure.conditions for margin in measure.margins)
        ratios = [margin.parts[0] for margin in (*self.coordinates.margins, *measured)]
        found = [ratio.top * ratio.bottom for ratio in ratios]
        for v, variable in enumerate(self.variables):
            if variable.is_nonnegative or variable.kind == "sign":
                symbol = self.ring.context.gen(v)
                found.append(symbol if variable.is_nonnegative else symbol * variable.of)
        return found


def frame_of_axes(statement: Statement, axes: Axes) -> tuple[complex, complex]:
    """Where the points that are to lie at 0 and at 1 are in the usual figure."""
    values = evaluate(statement, statement.places).values
    origin = position(values[axes[0]]) if axes else LONE_FRAME[0]
    return origin, position(values[axes[1]]) if len(axes) > 1 else origin + LONE_FRAME[1]


def _require_similar(system: System, statement: Statement, equalities: list[Exact]) -> None:
    """Scaling the figure must scale its goals, which it doesn't where a length is in pixels."""
    misses = [abs(equality.value) for equality in equalities]
    plain = evaluate(statement, statement.places)
    expected = itertools.chain(plain.given.values(), *plain.goals)
    exact = itertools.chain(system.figure.given.values(), *system.figure.goals)
    for want, have in zip(expected, exact, strict=True):
        pairs: Any = zip(invariants(in_frame(want, *system.frame)), invariants(have), strict=True)
        misses += [abs(number.value - value) / (1 + abs(value)) for value, number in pairs]
    if max(misses) > DISTINCT:
        raise OutOfReach("the figure depends on the size of a pixel")


def system_of(
    statement: Statement, axes: Axes, frame: tuple[complex, complex], fixed: Places | None = None
) -> System:
    """`frame` is where 0 and 1 lie in the usual figure. The `fixed` handles get no variables."""
    coordinates = coordinates_of(statement, axes, fixed or {}, frame)
    ring = coordinates.ring
    if sum(variable.kind == "unknown" for variable in ring.variables) > MAX_UNKNOWNS:
        raise OutOfReach(f"the unknowns have more than {MAX_UNKNOWNS} coordinates")
    figure = evaluate(statement, {}, coordinates.number, coordinates.values)
    stated: Any = [e for measure in figure.conditions for e in measure.equalities]
    assumed: Any = [e for measure in figure.assumptions for e in measure.equalities]
    for equality in (*coordinates.equalities, *stated):
        polynomial_of(equality)  # meets every divisor
    assumptions = [polynomial_of(equality) for equality in assumed]
    nonzero = nonzero_factors(statement, figure, ring)
    plainer = (*coordinates.equalities, *plain_equalities(statement, figure, nonzero))
    equations = [polynomial_of(equality) for equality in plainer]
    system = System(
        coordinates, figure, frame, distinct(equations), distinct(assumptions), distinct(nonzero)
    )
    if not fixed:
        _require_similar(system, statement, [*stated, *assumed])
    return system
