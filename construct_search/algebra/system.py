"""A statement as polynomial equations, which every proper solution meets."""

import itertools
from collections.abc import Iterable, Iterator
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
from construct_search.algebra.exact import Exact
from construct_search.algebra.polynomials import (
    OutOfReach,
    Polynomial,
    degree_in,
    factors_of,
    variables_of,
)
from construct_search.algebra.ring import Ring, Variable
from construct_search.geometry.shapes import Circle, Point, cross, dot
from construct_search.geometry.tolerances import DISTINCT, SCALE
from construct_search.model.statement import Figure, Name, Places, Statement, evaluate, parts

MAX_UNKNOWNS = 10  # coordinates
MAX_POINTS = 5  # of one condition, whose joins are tried as axes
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

    def with_signs(self, p: Polynomial) -> Polynomial:
        """With each sign as in the usual figure."""
        return p.subs({v: int(self.variables[v].value) for v in self.of_kind("sign")})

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
        measured = (margin for measure in self.figure.conditions for margin in measure.margins)
        ratios = [margin.parts[0] for margin in (*self.coordinates.margins, *measured)]
        found = [ratio.top * ratio.bottom for ratio in ratios]
        for v, variable in enumerate(self.variables):
            if variable.is_nonnegative or variable.kind == "sign":
                symbol = self.ring.context.gen(v)
                found.append(symbol if variable.is_nonnegative else symbol * variable.of)
        return found


def _polynomial(equality: Exact) -> Polynomial:
    if abs(equality.value) > DISTINCT:
        raise OutOfReach("a condition depends on the size of a pixel")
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


def _equalities(statement: Statement, figure: Figure, nonzero: list[Polynomial]) -> Iterator[Any]:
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


def _nonzero(statement: Statement, figure: Figure, ring: Ring) -> list[Polynomial]:
    """The irreducible polynomials that a proper solution keeps from zero."""
    circles: Any = (figure.values[name] for name in statement.unknowns)
    radii = [shape.radius.parts[0].top for shape in circles if isinstance(shape, Circle)]
    products = _distinct([*_separations(statement, figure), *radii, *ring.divisors])
    found = [factor for p in products for factor in factors_of(p)]
    for v, variable in enumerate(ring.variables):
        symbol = ring.context.gen(v)
        if variable.kind == "root" and symbol in found:
            found += factors_of(variable.of)
        elif variable.kind == "sign" or (variable.kind == "root" and variable.of in found):
            found.append(symbol)
    return found


def _frame(statement: Statement, places: Places, axes: Axes) -> tuple[complex, complex]:
    values = evaluate(statement, places).values
    origin = position(values[axes[0]]) if axes else LONE_FRAME[0]
    return origin, position(values[axes[1]]) if len(axes) > 1 else origin + LONE_FRAME[1]


def _require_similar(system: System, statement: Statement, places: Places) -> None:
    """Scaling the figure must scale its goals, which it doesn't where a length is in pixels."""
    plain = evaluate(statement, places)
    expected = itertools.chain(plain.given.values(), *plain.goals)
    exact = itertools.chain(system.figure.given.values(), *system.figure.goals)
    for want, have in zip(expected, exact, strict=True):
        pairs = zip(invariants(in_frame(want, *system.frame)), invariants(have), strict=True)
        if any(abs(number.value - value) > DISTINCT * (1 + abs(value)) for value, number in pairs):
            raise OutOfReach("the figure depends on the size of a pixel")


def system_of(
    statement: Statement, places: Places, axes: Axes, fixed: Places | None = None
) -> System:
    """The equations in the frame of `axes`, or in pixels where some handles are `fixed`."""
    frame = (0j, 1 + 0j) if fixed else _frame(statement, places, axes)
    coordinates = coordinates_of(statement, places, () if fixed else axes, fixed or {}, frame)
    ring = coordinates.ring
    if sum(variable.kind == "unknown" for variable in ring.variables) > MAX_UNKNOWNS:
        raise OutOfReach(f"the unknowns have more than {MAX_UNKNOWNS} coordinates")
    figure = evaluate(statement, {}, coordinates.number, coordinates.values)
    stated: Any = [e for measure in figure.conditions for e in measure.equalities]
    assumed: Any = [e for measure in figure.assumptions for e in measure.equalities]
    for equality in (*coordinates.equalities, *stated):
        _polynomial(equality)  # meets every divisor
    assumptions = [_polynomial(equality) for equality in assumed]
    nonzero = _nonzero(statement, figure, ring)
    plainer = (*coordinates.equalities, *_equalities(statement, figure, nonzero))
    equations = [_polynomial(equality) for equality in plainer]
    system = System(
        coordinates, figure, frame, _distinct(equations), _distinct(assumptions), _distinct(nonzero)
    )
    _require_similar(system, statement, places)
    return system


def _distinct(polynomials: Iterable[Polynomial]) -> tuple[Polynomial, ...]:
    found: list[Polynomial] = []
    for p in polynomials:
        if not p.is_zero() and p not in found:
            found.append(p)
    return tuple(found)
