"""Makes attempt after attempt, each in another style, and hands over the steps of each success."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from construct_search.drafting.pen import Pen
from construct_search.drafting.writing import steps_of
from construct_search.geometry.frame import Frame
from construct_search.geometry.shapes import Shape
from construct_search.model.problem import TOOLS
from construct_search.model.statement import Statement
from construct_search.model.steps import Step
from construct_search.search.planner.attempt import Attempt
from construct_search.search.planner.candidates import MAX_CURVES
from construct_search.search.planner.style import style_of
from construct_search.search.planner.task import task_of
from construct_search.search.planner.tools import prices_in_moves

FREE_POINTS = 8  # at most, unless the user says otherwise
MAX_ROUNDS = 48


def attempts(
    statement: Statement,
    goals: Sequence[Sequence[Shape]],
    prices: Mapping[str, float],
    kind_of_pen: type[Pen],
    limit: Callable[[], int],
    free_points: int,
    seed: int = 0,
) -> Iterator[Attempt | None]:
    """Endless. It pauses with None after each round, and with each attempt that succeeds."""
    rng = np.random.default_rng(seed)
    tasks = itertools.cycle(task_of(statement, goal) for goal in goals)
    for turn, task in enumerate(tasks):
        style = style_of(turn, prices, statement.is_family, limit(), free_points, rng)
        attempt = Attempt(task, style, kind_of_pen(task.given, 1.0), rng)
        for _ in range(MAX_ROUNDS):
            if not attempt.missing or not attempt.advance():
                break
            if attempt.missing:
                yield None
        yield None if attempt.missing else attempt


def outside(frame: Frame, steps: Sequence[Step]) -> tuple[Step, ...]:
    """Steps that were planned inside a frame, in the problem's own coordinates."""
    return tuple(s if s.op in TOOLS else replace(s, at=frame.outside(s.at)) for s in steps)


def plans(
    statement: Statement,
    limit: Callable[[], int] = lambda: MAX_CURVES,
    free_points: int = FREE_POINTS,
    goals: Sequence[Sequence[Shape]] = (),
    seed: int = 0,
) -> Iterator[tuple[Step, ...] | None]:
    """Unverified steps of about `limit()` moves at most, for some goals or the statement's own.

    It is endless, and pauses with None after each round.
    """
    goals, prices = goals or statement.problem.goals, prices_in_moves(statement.tools)
    for attempt in attempts(statement, goals, prices, Pen, limit, free_points, seed):
        steps = steps_of(attempt.pen, attempt.results) if attempt else ()
        is_allowed = sum(step.op == "free_point" for step in steps) <= free_points
        yield outside(attempt.task.frame, steps) if attempt and is_allowed else None
