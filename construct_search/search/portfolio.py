"""Shares the time among the exhaustive search, the planner and the beam, and keeps the best."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from construct_search.model.problem import Problem
from construct_search.search.exhaustive import Perceiver
from construct_search.search.goal import goal_on
from construct_search.search.incumbent import MAX_FREE_POINTS, Finding, Incumbent
from construct_search.search.instance import Instance, set_up
from construct_search.search.planner import plans as planner
from construct_search.search.strategies import Strategy, planning, proving, shortening
from puzzle_io import clock
from puzzle_io.cache import pause_clock_while_jax_compiles
from puzzle_io.clock import Deadline

RICH_FIGURE = 8  # points
# Figures that the exhaustive search may visit before the others begin. Under a limit on moves
# it gets longer, as the others' long constructions would be of no use.
HEAD_START, HEAD_START_UNDER_LIMIT = 200_000, 2_000_000


def usual_free_points(instance: Instance) -> int:
    """The fewer points a figure offers, the more free ones it is allowed."""
    points = instance.points.shape[1]
    return 0 if points >= RICH_FIGURE else int(np.clip(4 - points, 1, MAX_FREE_POINTS))


def _take_turns(
    incumbent: Incumbent, provers: Iterable[Strategy], others: list[Strategy], head_start: int
) -> Iterator[None]:
    """Resumes whichever strategy has had least for its share, until the provers are done."""
    used = dict.fromkeys(provers, 0.0)
    remaining = set(used)
    head_start_ends = incumbent.deadline.share(1 / 4)
    while remaining:
        if others and (incumbent.figures > head_start or head_start_ends.passed):
            used |= dict.fromkeys(others, 0.0)
            others = []
        strategy = min(used, key=used.__getitem__)
        began = clock.now()
        share = next(strategy, None)
        if share is None:
            del used[strategy]
            remaining.discard(strategy)
        else:
            used[strategy] += (clock.now() - began) / share
        yield


def search(
    problem: Problem,
    deadline: Deadline,
    max_moves: int | None = None,
    free_points: int | None = None,
    watch: Callable[[Finding], None] = lambda _: None,
    perceive: Perceiver | None = None,
) -> Finding:
    """The shortest construction found by `deadline` or by Ctrl-C."""
    pause_clock_while_jax_compiles()
    instance = set_up(problem)
    allowed = planner.FREE_POINTS if free_points is None else free_points
    exhaustive_free_points = (
        usual_free_points(instance) if free_points is None else min(allowed, MAX_FREE_POINTS)
    )
    incumbent = Incumbent(
        instance=instance,
        goals=[goal_on(instance, shapes) for shapes in instance.goals],
        free_points=allowed,
        bound=planner.MAX_CURVES if max_moves is None else max_moves,
        deadline=deadline,
        perceive=perceive,
        searched=[-1] * (exhaustive_free_points + 1),
    )
    provers = [proving(incumbent, count) for count in range(exhaustive_free_points + 1)]
    others = [] if perceive else [planning(incumbent), shortening(incumbent)]
    head_start = HEAD_START if max_moves is None else HEAD_START_UNDER_LIMIT
    try:
        for _ in _take_turns(incumbent, provers, others, head_start):
            watch(incumbent.finding())
            if deadline.passed:
                return incumbent.finding(interrupted=deadline.interrupted)
    except KeyboardInterrupt:
        return incumbent.finding(interrupted=True)
    return incumbent.finding(finished=True)
