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
from construct_search.search.planner.attempt import Attempt, Style
from construct_search.search.planner.candidates import MAX_CURVES
from construct_search.search.planner.task import task_of
from construct_search.search.planner.tools import prices_in_moves

FREE_POINTS = 8  # at most, unless the user says otherwise
MAX_ROUNDS = 48
RISKS = (np.inf, np.inf, 5.0, 2.0)  # for a family
PATIENCES = (3, 6, 12)
EAGERNESS, NOISE = 2.0, 0.5  # at most, in uses of a typical tool


def _style(
    turn: int, prices: Mapping[str, float], is_family: bool, rng: np.random.Generator
) -> Style:
    """The first attempt is in haste for any answer. The others look for a short one."""
    typical = prices.get("perpendicular", 3)
    return Style(
        prices=prices,
        free_points=FREE_POINTS,
        limit=MAX_CURVES,
        is_hasty=not turn,
        eagerness=rng.uniform(0, EAGERNESS * typical) if turn else MAX_CURVES,
        patience=rng.choice(PATIENCES) if turn else PATIENCES[1],
        risk=RISKS[turn % len(RISKS)] if is_family else 0.0,
        noise=NOISE * typical,
    )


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
        style = _style(turn, prices, statement.is_family, rng)
        style = style._replace(limit=min(limit(), MAX_CURVES), free_points=free_points)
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
