"""Rechecks the certificate of a proof. Nothing in it is taken on trust."""

from collections.abc import Sequence

import flint

from construct_search.algebra.coordinates import choices_of_axes
from construct_search.algebra.galois import odd_factor_degree
from construct_search.algebra.impossibility import ALLOWANCES, Try, obstructions, root_distance
from construct_search.algebra.polynomials import OutOfReach
from construct_search.algebra.questions import Question, questions
from construct_search.algebra.special_case import SpecialCase
from construct_search.geometry.tolerances import DISTINCT
from construct_search.model.expressions import Expression
from construct_search.model.proof import GoalProof, Proof
from construct_search.model.statement import Statement


def _polynomial_fault(proof: GoalProof, order: int) -> str:
    _, factors = flint.fmpz_poly(list(proof.polynomial)).factor()
    if [(factor.degree(), power) for factor, power in factors] != [(len(proof.polynomial) - 1, 1)]:
        return "the polynomial is not irreducible"
    if not flint.fmpz(proof.prime).is_prime() or (proof.prime - 1) % order:
        return f"{proof.prime} is not a prime that leaves the givens fixed"
    if odd_factor_degree(proof.polynomial, proof.prime) != proof.factor_degree:
        return f"modulo {proof.prime}, the polynomial's factors are not as stated"
    return ""


def _fault(question: Question, proof: GoalProof) -> str:
    variables = question.system.variables
    index = {variable.name: v for v, variable in enumerate(variables)}
    if {variables[v].name for v in question.givens} != proof.figure.keys():
        return "the figure's coordinates are not those of this problem"
    if fault := _polynomial_fault(proof, question.order):
        return fault
    figure = {index[name]: value for name, value in proof.figure.items()}
    special = SpecialCase(question.system, question.equations, figure)
    start = [proof.solution.get(variable.name, variable.value) for variable in variables]
    if (solution := special.solution(start)) is None:
        return "the figure has no solution at the stated place"
    if root_distance(proof.polynomial, solution[index[proof.quantity]]) > DISTINCT:
        return f"{proof.quantity} is no root of the polynomial"
    work = obstructions(question, special, solution, Try(proof.axes, proof.seed, max(ALLOWANCES)))
    while True:
        try:
            next(work)
        except StopIteration as end:
            return "" if end.value else "the figure may have a solution that can be constructed"


def _goal_fault(statement: Statement, goal: Sequence[Expression], proof: GoalProof) -> str:
    if proof.axes not in choices_of_axes(statement):
        return "the axes are not this problem's"
    for question in questions(statement, goal, proof.axes):
        if any(question.system.variables[v].name == proof.quantity for v in question.witnesses):
            return _fault(question, proof)
    return f"{proof.quantity} does not follow from this problem's goal"


def fault_of(statement: Statement, proof: Proof) -> str:
    """Why a certificate doesn't prove that a statement has no construction. Empty if it does."""
    if len(proof.goals) != len(statement.goals):
        return "there must be one proof for each alternative of the goal"
    try:
        faults = (
            _goal_fault(statement, *pair) for pair in zip(statement.goals, proof.goals, strict=True)
        )
        return next(filter(None, faults), "")
    except (OutOfReach, ArithmeticError) as why:
        return f"it cannot be checked: {why}"
