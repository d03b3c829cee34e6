"""Checks steps against a statement, to more digits than any approximation of their length has."""

from collections.abc import Callable
from fractions import Fraction

from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.shapes import Shape, position_of
from construct_search.geometry.tolerances import DEGENERATE
from construct_search.model.construction import Construction
from construct_search.model.newton import arithmetic, refined
from construct_search.model.replay import replay
from construct_search.model.statement import evaluate, places_of
from construct_search.model.steps import Step, count_moves
from construct_search.verification.digits import CLOSING_IN, closes_in, free_point_shifts

DIGITS = 40  # that must agree, and one more for each move; twice as many are worked with
NUDGE = 1e-5  # of the way from a free point to its nearest neighbour


class Approximate(Exception):
    """The steps agree with the goal in floats, but are not exact. The message says how."""


def _miss(construction: Construction, shift: Callable[[Step], complex], digits: int) -> float:
    statement, scale = construction.statement, construction.scale
    assert statement
    position, _ = arithmetic(2 * digits)
    is_found = statement.is_family and bool(statement.unknowns)
    places, number = refined(statement, statement.places, 2 * digits, unknowns=not is_found)
    stated = evaluate(statement, places, number)

    def place(step: Step) -> complex:
        return position(position_of(construction.objects[step.id])) + shift(step)

    figure = replay(stated.given, construction.steps, scale, place)
    errors = []
    if is_found:  # the conditions themselves judge what was constructed
        unknowns = {name: figure[step] for name, step in construction.found.items()}
        stated = evaluate(statement, {**places, **places_of(statement, unknowns)}, number)
        errors = [abs(error) for measure in stated.conditions for error in measure.equalities]

    def gap(want: Shape) -> float:
        return min(distance_to_cover(figure[name], want, scale) for name in construction.reaching)

    miss = max([*errors, min(max(map(gap, goal)) for goal in stated.goals)])
    if miss < (tiny := number(Fraction(1, 10**digits)) * scale):
        if closes_in(figure, tiny, DEGENERATE * scale):
            raise Approximate(CLOSING_IN)
        return 0.0
    return miss


def require_exact(construction: Construction) -> None:
    """Raises `Approximate` unless the goal is met exactly, wherever the free points lie."""
    digits = DIGITS + count_moves(construction.steps)
    has_free_points = any(step.op == "free_point" for step in construction.steps)
    for shift in free_point_shifts(construction, NUDGE)[: 1 + has_free_points]:
        if miss := _miss(construction, shift, digits):
            moved = "with the free points moved, " * has_free_points
            raise Approximate(f"{moved}the goal is missed by {float(miss):.2g}")
