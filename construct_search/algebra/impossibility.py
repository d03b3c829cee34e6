"""Proves that a problem has no construction. docs/algebra.md says what a proof covers."""

import contextlib
import itertools
import math
import random
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, TypeVar

import flint

from construct_search.algebra.coordinates import anchor_names
from construct_search.algebra.elimination import Case, Elimination
from construct_search.algebra.exact import Exact
from construct_search.algebra.galois import Obstruction, is_power_of_two
from construct_search.algebra.polynomials import (
    OutOfReach,
    Polynomial,
    TooLarge,
    factors_of,
    residual,
)
from construct_search.algebra.ring import Variable
from construct_search.algebra.special_case import SpecialCase, dependent_givens
from construct_search.algebra.system import System, frame_of_axes, invariants, system_of
from construct_search.geometry.shapes import kind_of
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.expressions import Call, Expression, Name, parts, shapes_in, value_of
from construct_search.model.proof import GoalProof, Proof
from construct_search.model.statement import Statement, evaluate

# Of the givens' coordinates. A small one is quick, but may leave the figure special or unsolvable.
DENOMINATORS = (101, 10_007)
# The bits that one order of elimination may factor, in turn. A good order needs few.
ALLOWANCES = (*[1_500_000] * 4, *[5_000_000] * 3)
GOAL = "goal"  # the name of a number that follows from the goal

Result = TypeVar("Result")
Work = Generator[None, None, Result]  # it pauses often, and returns its result
Obstructions = list[tuple[int, Obstruction]]  # each with its variable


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


def _system(statement: Statement) -> System:
    """Pinned givens are taken at their word, unless assumptions have moved them."""
    pinned = () if statement.assumptions else statement.pinned
    fixed = {name: statement.places[name] for name in statement.given_handles if name in pinned}
    if fixed:
        return system_of(statement, (), (0j, 1 + 0j), fixed)
    axes = tuple(anchor_names(statement)[:2])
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


def questions(statement: Statement, goal: Sequence[Expression]) -> Iterator[Question]:
    """A yes to any one of these shows that the goal cannot be constructed."""
    if statement.unknowns:
        _require_plain_crossings(statement)
    if statement.unknowns and all(Name(name) in goal for name in statement.unknowns):
        system = _system(statement)
        cosines, gen = set(system.of_kind("cosine")), system.ring.context.gen
        roots = [v for v in system.of_kind("root") if not cosines & system.reached_from([gen(v)])]
        yield _question(system, (), [*system.of_kind("unknown"), *roots])
        if len(goal) == len(statement.unknowns):
            return
    system = _system(statement)
    for k, number in enumerate(_goal_numbers(statement, system, goal)):
        ratio = number.parts[0]
        reached = system.reached_from([ratio.top, ratio.bottom])
        if statement.unknowns or reached.intersection(system.of_kind("cosine")):
            own = _system(statement)  # a question adds to its system
            ratio = _goal_numbers(statement, own, goal)[k].parts[0]
            symbol = own.ring.add(Variable("unknown", f"{GOAL} {k}", number.value.real)).top
            own = replace(own, nonzero=(*own.nonzero, *factors_of(ratio.bottom)))
            yield _question(own, [symbol * ratio.bottom - ratio.top], [len(own.variables) - 1])


def root_distance(coefficients: Sequence[int], value: float) -> Fraction:
    """About how far a number is from a polynomial's nearest root: one step of Newton's."""
    polynomial, x = flint.fmpz_poly(list(coefficients)), flint.fmpq(*value.as_integer_ratio())
    step = abs(polynomial(x) / polynomial.derivative()(x))
    return Fraction(int(step.p), int(step.q))


def _closes(
    elimination: Elimination, special: SpecialCase, solution: Sequence[float]
) -> Work[bool]:
    """Whether every case is closed. One that seems open is worked out again, with more care."""
    start = Case(special.equations, nonzero=special.nonzero)
    for case in elimination.open_cases(start):
        yield
        if case is None or special.is_improper(case.chain):
            continue
        chain = tuple(p for _, p in case.chain)
        if all(residual(p, solution) < SAME_PLACE for p in chain):
            return False
        again = replace(start, fresh=start.fresh + chain, is_careful=True)
        for inner in elimination.open_cases(again):
            yield
            if inner is not None and not special.is_improper(inner.chain):
                return False
    return True


def obstructions(
    question: Question, special: SpecialCase, solution: Sequence[float]
) -> Work[Obstructions]:
    """What rules out all the solutions of a figure, or nothing where some case stays open."""
    variables = question.system.variables
    nonnegative = {v for v in special.free if variables[v].is_nonnegative}
    for turn, allowance in enumerate(ALLOWANCES):
        rng = random.Random(turn) if turn else None
        elimination = Elimination(question.witnesses, nonnegative, question.order, rng, allowance)
        with contextlib.suppress(TooLarge):
            is_closed = yield from _closes(elimination, special, solution)
            return elimination.obstructions if is_closed else []
    raise OutOfReach("the polynomials grow too long in every order of elimination that was tried")


def _proof_on(question: Question, figure: Mapping[int, Fraction]) -> Work[GoalProof | None]:
    variables = question.system.variables
    special = SpecialCase(question.system, question.equations, figure)
    if (solution := special.solution(question.system.values)) is None:
        return None
    if not (found := (yield from obstructions(question, special, solution))):
        return None
    v, own = min(found, key=lambda one: root_distance(one[1].coefficients, solution[one[0]]))
    return GoalProof(
        figure={variables[given].name: value for given, value in figure.items()},
        solution={variables[u].name: solution[u] for u in special.free},
        quantity=variables[v].name,
        polynomial=own.coefficients,
        prime=own.prime,
        factor_degree=own.factor_degree,
    )


def _goal_proof(statement: Statement, goal: Sequence[Expression]) -> Work[GoalProof | None]:
    for question in questions(statement, goal):
        usual = question.system.values
        for denominator in DENOMINATORS if question.givens else DENOMINATORS[:1]:
            yield
            figure = {
                v: Fraction(round(usual[v] * denominator), denominator) for v in question.givens
            }
            if proof := (yield from _proof_on(question, figure)):
                return proof
    return None


def prove(statement: Statement) -> Iterator[Proof | None]:
    """Pauses with None, and ends with a proof if it finds one. Raises `OutOfReach`."""
    proofs = []
    for goal in statement.goals:
        if (proof := (yield from _goal_proof(statement, goal))) is None:
            return
        proofs.append(proof)
    yield Proof(tuple(proofs))
