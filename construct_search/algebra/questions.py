"""What must be shown of a statement's equations, for its goal to be impossible."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from construct_search.algebra.coordinates import Axes
from construct_search.algebra.exact import Exact
from construct_search.algebra.galois import is_power_of_two
from construct_search.algebra.polynomials import (
    OutOfReach,
    Polynomial,
    factors_of,
)
from construct_search.algebra.ring import Variable
from construct_search.algebra.special_case import dependent_givens
from construct_search.algebra.system import System, frame_of_axes, invariants, system_of
from construct_search.geometry.shapes import kind_of
from construct_search.model.expressions import Call, Expression, Name, parts, shapes_in, value_of
from construct_search.model.statement import Statement, evaluate

GOAL = "goal"  # the name of a number that follows from the goal


class Question(NamedTuple):
    """Can none of the `witnesses` be constructed, where these equations hold?"""

    system: System
    equations: tuple[Polynomial, ...]
    witnesses: frozenset[int]
    givens: tuple[int, ...]  # those that can take any value
    order: int  # of the regular polygon whose angles are given


def _given_order(system: System) -> int:
    numbers = (number for shape in system.figure.given.values() for number in invariants(shape))
    ratios = [number.parts[0] for number in numbers]
    reached = system.reached_from(p for ratio in ratios for p in (ratio.top, ratio.bottom))
    cosines = [system.variables[v] for v in reached.intersection(system.of_kind("cosine"))]
    if any(c.of is not None and not is_power_of_two(c.share.denominator) for c in cosines):
        raise OutOfReach("a given divides an angle")
    return math.lcm(*(c.share.denominator for c in cosines if c.of is None))


def _goal_numbers(statement: Statement, system: System, goal: Sequence[Expression]) -> list[Exact]:
    coordinates = system.coordinates
    values = [value_of(part, coordinates.values, {}, coordinates.number) for part in goal]
    numbers = [number for shape in shapes_in(values) for number in invariants(shape)]
    if statement.unknowns:  # a different coordinate may be at fault in each solution
        return [sum(number * (k * k + 1) for k, number in enumerate(numbers))]  # type: ignore[list-item]
    return numbers


def _require_plain_crossings(statement: Statement) -> None:
    """Which crossing of a circle lies within a segment may differ from solution to solution."""
    values = evaluate(statement, statement.places).values
    expressions = [definition.expression for definition in statement.definitions]
    expressions += [operand for condition in statement.conditions for operand in condition.operands]
    for part in (
        part for e in (*expressions, *itertools.chain(*statement.goals)) for part in parts(e)
    ):
        if isinstance(part, Call) and part.function == "intersection":
            kinds = {kind_of(value_of(e, values, statement.places)) for e in part.arguments[:2]}  # type: ignore[arg-type]
            if "circle" in kinds and kinds & {"segment", "ray"}:
                raise OutOfReach("a circle is crossed with a segment or a ray")


def _system(statement: Statement, axes: Axes) -> System:
    """Pinned givens are taken at their word, unless assumptions have moved them."""
    pinned = () if statement.assumptions else statement.pinned
    fixed = {name: statement.places[name] for name in statement.given_handles if name in pinned}
    if fixed:
        return system_of(statement, (), (0j, 1 + 0j), fixed)
    return system_of(statement, axes, frame_of_axes(statement, axes))


def _question(system: System, own: Sequence[Polynomial], witnesses: Sequence[int]) -> Question:
    equations = (*system.equations, *own)
    order, dependent = _given_order(system), dependent_givens(system)
    if not system.assumptions:
        system.free_lengths(equations)
    equations += system.assumptions
    reached = system.reached_from(equations)
    givens = tuple(v for v in system.of_kind("given") if v in reached - dependent)
    return Question(system, equations, frozenset(witnesses), givens, order)


def questions(statement: Statement, goal: Sequence[Expression], axes: Axes) -> Iterator[Question]:
    """A yes to any one of these shows that the goal cannot be constructed."""
    if statement.unknowns:
        _require_plain_crossings(statement)
    if statement.unknowns and all(Name(name) in goal for name in statement.unknowns):
        system = _system(statement, axes)
        cosines, gen = set(system.of_kind("cosine")), system.ring.context.gen
        roots = [v for v in system.of_kind("root") if not cosines & system.reached_from([gen(v)])]
        yield _question(system, (), [*system.of_kind("unknown"), *roots])
        if len(goal) == len(statement.unknowns):
            return
    system = _system(statement, axes)
    for k, number in enumerate(_goal_numbers(statement, system, goal)):
        ratio = number.parts[0]
        reached = system.reached_from([ratio.top, ratio.bottom])
        if statement.unknowns or reached.intersection(system.of_kind("cosine")):
            own = _system(statement, axes)  # a question adds to its system
            ratio = _goal_numbers(statement, own, goal)[k].parts[0]
            symbol = own.ring.add(Variable("unknown", f"{GOAL} {k}", number.value.real)).top
            own = replace(own, nonzero=(*own.nonzero, *factors_of(ratio.bottom)))
            yield _question(own, [symbol * ratio.bottom - ratio.top], [len(own.variables) - 1])
