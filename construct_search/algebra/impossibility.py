"""Proves that a problem has no construction. docs/algebra.md says what a proof covers."""

import contextlib
import random
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import flint

from construct_search.algebra.coordinates import Axes, choices_of_axes
from construct_search.algebra.elimination import Case, Elimination
from construct_search.algebra.galois import Obstruction
from construct_search.algebra.polynomials import OutOfReach, TooLarge, residual
from construct_search.algebra.questions import Question, questions
from construct_search.algebra.special_case import SpecialCase
from construct_search.geometry.tolerances import DISTINCT, SAME_PLACE
from construct_search.model.expressions import Expression
from construct_search.model.proof import GoalProof, Proof
from construct_search.model.statement import Statement

# Of the givens' coordinates. A small one is quick, but may leave the figure special or unsolvable.
DENOMINATORS = (101, 10_007)
# The bits that may be factored in each try. A good order of elimination needs few.
ALLOWANCES = (1_500_000, *[1_000_000] * 5, *[2_500_000] * 3, *[6_000_000] * 2)

type Work[Result] = Generator[None, None, Result]  # it pauses often, and returns its result
Obstructions = list[tuple[int, Obstruction]]  # each with its variable


class Try(NamedTuple):
    axes: Axes
    seed: int  # of the order of elimination; with 0 it is the likeliest
    allowance: int


def root_distance(coefficients: Sequence[int], value: float) -> Fraction:
    """About how far a number is from a polynomial's nearest root: one step of Newton's."""
    polynomial, x = flint.fmpz_poly(list(coefficients)), flint.fmpq(*value.as_integer_ratio())
    step = abs(polynomial(x) / polynomial.derivative()(x))
    return Fraction(int(step.p), int(step.q))


def obstructions(
    question: Question, special: SpecialCase, solution: Sequence[float], how: Try
) -> Work[Obstructions]:
    """What rules out all the solutions of a figure, or nothing where some case stays open.

    A case that seems open is worked out again, with more care. Raises `TooLarge`.
    """
    nonnegative = {v for v in special.free if question.system.variables[v].is_nonnegative}
    rng = random.Random(how.seed) if how.seed else None
    elimination = Elimination(question.witnesses, nonnegative, question.order, rng, how.allowance)
    start = Case(special.equations, nonzero=special.nonzero)
    for case in elimination.open_cases(start):
        yield
        if case is None or special.is_improper(case.chain):
            continue
        chain = tuple(p for _, p in case.chain)
        if all(residual(p, solution) < SAME_PLACE for p in chain):
            return []
        for inner in elimination.open_cases(
            replace(start, fresh=start.fresh + chain, is_careful=True)
        ):
            yield
            if inner is not None and not special.is_improper(inner.chain):
                return []
    return elimination.obstructions


def _proof_on(
    question: Question, figure: Mapping[int, Fraction], how: Try
) -> Work[GoalProof | None]:
    variables = question.system.variables
    special = SpecialCase(question.system, question.equations, figure)
    if (solution := special.solution(question.system.values)) is None:
        return None
    if not (found := (yield from obstructions(question, special, solution, how))):
        return None
    v, own = min(found, key=lambda one: root_distance(one[1].coefficients, solution[one[0]]))
    if root_distance(own.coefficients, solution[v]) > DISTINCT:  # a check on the whole proof
        raise OutOfReach("no case holds the solution that is known")
    return GoalProof(
        axes=how.axes,
        figure={variables[given].name: value for given, value in figure.items()},
        solution={variables[u].name: solution[u] for u in special.free},
        quantity=variables[v].name,
        polynomial=own.coefficients,
        prime=own.prime,
        factor_degree=own.factor_degree,
        seed=how.seed,
    )


def _tried(statement: Statement, goal: Sequence[Expression], how: Try) -> Work[GoalProof | None]:
    for question in questions(statement, goal, how.axes):
        usual = question.system.values
        for parts in DENOMINATORS if question.givens else DENOMINATORS[:1]:
            yield
            figure = {v: Fraction(round(usual[v] * parts), parts) for v in question.givens}
            if proof := (yield from _proof_on(question, figure, how)):
                return proof
    return None


def _goal_proof(statement: Statement, goal: Sequence[Expression]) -> Work[GoalProof | None]:
    choices = choices_of_axes(statement)
    for turn, allowance in enumerate(ALLOWANCES):
        seed, choice = divmod(turn, len(choices))
        with contextlib.suppress(TooLarge):
            return (yield from _tried(statement, goal, Try(choices[choice], seed, allowance)))
    raise OutOfReach("the polynomials grow too long in every order of elimination that was tried")


def prove(statement: Statement) -> Iterator[Proof | None]:
    """Pauses with None, and ends with a proof if it finds one. Raises `OutOfReach`."""
    proofs = []
    for goal in statement.goals:
        if (proof := (yield from _goal_proof(statement, goal))) is None:
            return
        proofs.append(proof)
    yield Proof(tuple(proofs))
