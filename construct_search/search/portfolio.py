"""Shares the work among the exhaustive search, the planner and the beam, and keeps the best."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from construct_search.model.statement import Statement
from construct_search.search.algebraic import calculating, refuting
from construct_search.search.beam import Policy
from construct_search.search.finding import Finding
from construct_search.search.goal import goal_on
from construct_search.search.incumbent import CLAIMED_FREE_POINTS, LONGEST, Incumbent, Perceiver
from construct_search.search.instance import Instance, set_up
from construct_search.search.strategies import (
    Strategy,
    following_recipes,
    planning,
    proving,
    shortening,
)
from puzzle_io.cache import pause_clock_while_jax_compiles
from puzzle_io.clock import Deadline

# How many free points are likely to help, by the points that the figure has to begin with.
LIKELY_FREE_POINTS = (3, 3, 2, 1, 1, 1, 1, 1, 0)
SHARES = (1.0, 1.0, 0.5, 0.25)  # of the work, by the number of free points
UNLIKELY_SHARE = 0.15
# Work is about the seconds that something takes one core, found by counting and not by the clock.
GLANCE = 0.015  # of exhaustive search, before all else, which settles the easiest problems
# What it may do before the others join in. Under a low limit on moves it gets longer, and the
# planner no early rounds, as their long constructions would be of no use.
HEAD_START, HEAD_START_UNDER_LIMIT = 0.2, 2.0
LOW_LIMIT = 9  # moves
UNCOUNTED_TURN = 0.02  # for a strategy that reports no work
LAST_WORD = 1.5  # for ruling out unlikely free points once there is an answer
FIRST_ROUNDS = 12, 3  # of the planner, before all else; fewer where conditions may be impossible


def likely_free_points(instance: Instance) -> int:
    """The fewer points a figure offers, the more free ones it may need."""
    return LIKELY_FREE_POINTS[min(instance.points.shape[1], len(LIKELY_FREE_POINTS) - 1)]


def _take_turns(
    incumbent: Incumbent, needed: Iterable[Strategy], others: Sequence[Strategy], head_start: float
) -> Iterator[None]:
    """Resumes whichever strategy has done least for its share, until the needed ones are done."""
    used = dict.fromkeys(needed, 0.0)
    remaining, head_start_ends = set(used), incumbent.work + head_start
    while remaining:
        if others and incumbent.work >= head_start_ends:
            used |= dict.fromkeys(others, 0.0)
            others = []
        strategy, before = min(used, key=used.__getitem__), incumbent.work
        share = next(strategy, None)
        if share is None:
            del used[strategy]
            remaining.discard(strategy)
        else:
            incumbent.work += UNCOUNTED_TURN * (incumbent.work == before)
            used[strategy] += (incumbent.work - before) / share
        yield


def _glance(incumbent: Incumbent, provers: Sequence[Strategy]) -> Iterator[None]:
    for _ in _take_turns(incumbent, provers, [], 0):
        yield
        if incumbent.work > GLANCE:
            return


def _first_plan(incumbent: Incumbent, planner: Strategy) -> Iterator[None]:
    """A few rounds of planning nearly always give an answer at once."""
    for _ in range(FIRST_ROUNDS[bool(incumbent.instance.statement.conditions)]):
        if incumbent.best:
            return
        next(planner)
        yield


def _work(incumbent: Incumbent, likely: int) -> Iterator[None]:
    """The likely free points first; then, with no answer, ever more of them."""
    counts = range(len(incumbent.searched))
    provers = [
        proving(incumbent, k, SHARES[min(k, len(SHARES) - 1)], look_twice=True)
        for k in counts[: likely + 1]
    ]
    unlikely = [proving(incumbent, k, UNLIKELY_SHARE) for k in counts[likely + 1 :]]
    others = [] if incumbent.perceive else [planning(incumbent), shortening(incumbent, likely)]
    refutation, is_limited = refuting(incumbent), incumbent.bound <= LOW_LIMIT
    head_start = HEAD_START_UNDER_LIMIT if is_limited else HEAD_START
    if others:
        yield from _glance(incumbent, provers)
        yield from following_recipes(incumbent)
        yield from () if is_limited else _first_plan(incumbent, others[0])
        others.append(calculating(incumbent, refutation))
        if incumbent.instance.statement.unknowns and not incumbent.best:
            head_start = 0  # settling the problem comes before ruling out short answers
    yield from _take_turns(incumbent, [*provers, refutation], [*others, *unlikely], head_start)
    enough = incumbent.work + LAST_WORD
    for _ in _take_turns(incumbent, unlikely, [], 0):
        if incumbent.best and incumbent.work > enough:
            return
        yield
    for count in itertools.count(len(counts)):
        if incumbent.best or count > min(incumbent.free_points, 2 * incumbent.bound):
            return  # a move takes two points, so any more could not be used
        incumbent.searched.append(-1)
        yield from _take_turns(incumbent, [proving(incumbent, count, 1.0)], others, 0)


def search(
    statement: Statement,
    deadline: Deadline,
    max_moves: int | None = None,
    free_points: int | None = None,
    watch: Callable[[Finding], None] = lambda _: None,
    perceive: Perceiver | None = None,
    policy: Policy | None = None,
) -> Finding:
    """The shortest construction found by `deadline` or by Ctrl-C."""
    if policy:
        pause_clock_while_jax_compiles()
    instance = set_up(statement)
    bound = LONGEST if max_moves is None else max_moves
    likely = likely_free_points(instance)
    if free_points is None:
        allowed, searched = 2 * LONGEST, max(likely, 0 if perceive else CLAIMED_FREE_POINTS)
    else:
        allowed = free_points
        searched = likely = min(free_points, len(SHARES) - 1)
    incumbent = Incumbent(
        instance=instance,
        goals=[goal_on(instance, shapes) for shapes in instance.goals],
        free_points=allowed,
        bound=bound,
        deadline=deadline,
        perceive=perceive,
        policy=policy,
        searched=[-1] * (searched + 1),
    )

    def is_settled() -> bool:
        """Works until the deadline, and says whether nothing was left to do by then."""
        for _ in _work(incumbent, likely):
            watch(finding := incumbent.finding())
            if finding.proof or deadline.passed:
                return bool(finding.proof) or finding.searched >= incumbent.bound
        return True

    try:
        return incumbent.finding(
            finished=deadline.run(is_settled), interrupted=deadline.interrupted
        )
    except TimeoutError:  # in the midst of one long step, such as verifying
        return incumbent.finding(interrupted=deadline.interrupted)
    except KeyboardInterrupt:
        return incumbent.finding(interrupted=True)
