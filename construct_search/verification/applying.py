"""Carries a finished construction out on other givens."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from construct_search.geometry.shapes import Point, Shape, kind_of, position_of
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.construction import Construction, carried_out, misses
from construct_search.model.formulas import Placings, formulas_of
from construct_search.model.problem import Problem
from construct_search.model.replay import BrokenStep
from construct_search.model.solutions import given_places, moved_to
from construct_search.model.statement import Statement, evaluate, statement_of
from construct_search.model.steps import Choice, Step
from construct_search.model.suggestions import require_known
from construct_search.verification.rules import open_choices
from construct_search.verification.trials import (
    Outcome,
    Trials,
    flip_patterns,
    tentative,
    trials_for,
)
from puzzle_io import InputError

PLACEMENTS = (64, 1024)  # of the free points; the second only where the first all fail
MAX_TRIALS = 1 << 15  # placements times patterns
NUDGE = 2e-3  # of the figure's size: how far a hand may be off in marking a free point
EXACT = 5e-10  # of the same: a miss that rounding in floats explains
# Past so many steps rounding piles up, and may cancel by luck, so it is sampled a few more times.
LONG, REROUNDINGS = 100, 5


def _failure(steps: tuple[Step, ...], outcome: Outcome) -> BrokenStep:
    """Names the step that the attempts got furthest to."""
    reached = np.where(outcome.broken < 0, len(steps), outcome.broken)
    for (number, _), is_past in outcome.overruns.items():
        reached = np.where(is_past, np.minimum(reached, number), reached)
    if (number := int(reached.max())) < len(steps):
        step = steps[number]
        fault = "do not meet" if step.op == "intersect" else "are the same point"
        return BrokenStep(f"step {number + 1} ({step.id}): {' and '.join(step.inputs)} {fault}")
    last = f"step {len(steps)} ({steps[-1].id})" if steps else "the figure"
    if outcome.is_reached.any():
        return BrokenStep(f"{last}: the figure is too nearly degenerate to be sure of the goal")
    return BrokenStep(f"{last}: the steps can be carried out, but they miss the goal")


def placed(
    trials: Trials, steps: tuple[Step, ...], exact: float = EXACT, has_goal: bool = True
) -> tuple[Step, ...]:
    """The steps with their `at` in the one figure of `trials`, where they are steadiest."""
    has_free_points = any(step.op == "free_point" for step in steps)
    for placements in PLACEMENTS if has_free_points else (1,):
        trials = replace(trials, placements=placements, starts_as_placed=False)
        flips = flip_patterns(tentative(steps), MAX_TRIALS // placements)
        outcome, nudged = (trials.run(steps, flips, nudge) for nudge in (0, NUDGE * (0.8 + 0.6j)))
        works = outcome.is_made() & nudged.is_made()
        if has_goal:
            works &= (outcome.miss < exact) & (nudged.miss < exact)
            for k in range(1, 1 + REROUNDINGS * (len(steps) > LONG)):
                shifted = replace(trials, placings=trials.placings + k * k * SAME_PLACE)
                works &= shifted.run(steps, flips).miss < exact
        if works.any():
            break
    else:
        raise _failure(steps, outcome)
    points = [step.id for step in steps if isinstance(outcome.objects[step.id], Point)]
    at = {name: np.broadcast_to(position_of(outcome.objects[name]), works.shape) for name in points}
    with np.errstate(invalid="ignore"):  # in the trials that fail
        shaking = sum(np.abs(position_of(nudged.objects[name]) - at[name]) for name in points)
    pattern = int(works.any(1).argmax())
    trial = np.where(works, shaking, np.inf)[pattern].argmin()
    return tuple(
        replace(step, at=complex(at[step.id][pattern, trial])) if step.id in at else step
        for step in steps
    )


def on_member(
    statement: Statement, construction: Construction, placing: Placings, exact: float
) -> tuple[Step, ...]:
    """A construction's steps in one figure of its family."""
    trials = trials_for(construction, formulas_of(statement), placing[:, None], 1)
    return placed(trials, tuple(construction.steps), exact)


def towards_solution(statement: Statement, construction: Construction) -> tuple[Step, ...]:
    """The same steps on the same givens, with the crossings that lead to a statement's solution."""
    choices = open_choices(construction.steps)
    steps = tuple(
        replace(step, rule=Choice("first", firmness="tentative")) if step.id in choices else step
        for step in construction.steps
    )
    formulas = formulas_of(statement)
    trials = replace(trials_for(construction, formulas, formulas.usual[:, None], 1), found={})
    return tuple(replace(step, rule=None) for step in placed(trials, steps, SAME_PLACE))


def _matching(construction: Construction, given: Mapping[str, Shape]) -> dict[str, Shape]:
    require_known("given", "name", given, list(construction.given))
    for name, shape in construction.given.items():
        if name not in given or kind_of(given[name]) != kind_of(shape):
            raise InputError(
                f"given.{name}: the construction needs a {kind_of(shape)} of this name"
            )
    return {name: given[name] for name in construction.given}


def is_checkable(construction: Construction) -> bool:
    """Whether a construction says enough of its goal to be checked on other givens."""
    statement = construction.statement
    return statement is not None and len(construction.found) == len(statement.unknowns)


def applied(construction: Construction, given: Mapping[str, Shape]) -> Construction:
    """Raises `BrokenStep` where the steps fail, and `InputError` for givens of another kind."""
    given, steps = _matching(construction, given), tuple(construction.steps)
    statement = construction.statement
    if statement is None or not is_checkable(construction):
        formulas = formulas_of(statement_of(Problem(given, (tuple(given.values())[:1],))))
        trials = Trials(formulas, np.empty((0, 1), complex), 1, list(given), {})
        moved = carried_out(given, placed(trials, steps, has_goal=False), (), construction.parts)
        goal = [moved.objects[name] for name in construction.reaching]
        return replace(moved, goal=goal, title=construction.title, assumed=construction.assumed)
    if not statement.unknowns:
        statement = moved_to(statement, given)
    placing = np.array([*given_places(statement, given).values()])
    steps = on_member(statement, construction, placing, EXACT)
    objects = carried_out(given, steps, ()).objects
    unknowns = {name: objects[step] for name, step in construction.found.items()}
    statement = moved_to(statement, given | unknowns)
    goals = evaluate(statement, statement.places).goals
    moved = carried_out(given, steps, goals[0], construction.parts, statement)
    nearest = min(goals, key=lambda goal: max(misses(objects, goal, moved.scale)))
    return replace(moved, goal=nearest, assumed=construction.assumed)
