"""The three ways of searching, as coroutines that take turns."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from construct_search.drafting.recipes import recipes
from construct_search.kernel.curves import is_circle
from construct_search.search import arrays, beam, exhaustive
from construct_search.search.goal import Goal, goal_on
from construct_search.search.incumbent import DEEPEST, Incumbent
from construct_search.search.instance import FreePoint, Instance
from construct_search.search.planner import plans as planner
from construct_search.search.progress import Progress
from puzzle_io import clock
from puzzle_io.machine import has_jax_plugin

# Work is about the seconds that something takes one core, found by counting and not by the clock.
GROWTH = 50  # in work, at least, from one length to the next
IN_REACH = 15.0  # work; a length that needs more will hardly be finished
FAINT_HOPE = 0.15  # what is then left of a share
WORTH_A_GPU = 0.1  # work for the length before
PLANNER_ROUND = 0.02  # work
SECOND_LOOKS = ((1, 0.05), (5, 3.0))  # placements and work, within and past an early proof
EARLY_PROOF = 4  # moves
ROOTS_AT_ONCE = 128  # sets of free points

FIRST_WIDTH, WIDENING, WIDEST = 1500, 1.4, 400_000  # of the beam, from each run to the next
GREED = 1.5, 4.0  # each run's lies between
LANDMARKS, WAYLINES = 12, 4  # at most, in one run
DEEPEST_UNGUIDED = 12  # moves, for a beam that has no construction to beat
LENGTH_NOISE = 3  # moves, so that other plans than the shortest get a turn
PLAN_SLACK = 3  # moves beyond the bound; pruning may save them, and the beam may use the plan
BEAM_SHARES = 0.5, 3.0  # before and once there is something to shorten
PLANNER_SHARES = (6, 10, 16, 24), (0.2, 0.5, 2.0, 6.0)  # by the length of the best construction

# A strategy pauses often, and says each time what share of the work it now deserves. Before a
# pause it adds what it did to `incumbent.work`; if it adds nothing, a usual amount is assumed.
Strategy = Iterator[float]
_Exhaust = Callable[[Instance, Goal, Sequence[tuple[FreePoint, ...]], int], Iterator[Progress]]


def _batches(roots: Iterator[tuple[FreePoint, ...]]) -> Iterator[list[tuple[FreePoint, ...]]]:
    while batch := list(itertools.islice(roots, ROOTS_AT_ONCE)):
        yield batch


def _exhaust_for(last_work: float) -> _Exhaust:
    """Batches serve a long search on a GPU."""
    if last_work > WORTH_A_GPU and has_jax_plugin():
        with clock.paused():
            from construct_search.search import batched

        if batched.accelerators():
            return batched.exhaust
    return exhaustive.exhaust


def _one_length(
    incumbent: Incumbent, exhaust: _Exhaust, free_points: int, length: int, rng: np.random.Generator
) -> Iterator[float]:
    """Searches one length with newly placed free points, and pauses with the work done."""

    def towards(goal: Goal) -> Iterator[tuple[Goal, Progress]]:
        for roots in _batches(incumbent.roots(goal, free_points, rng)):
            for progress in exhaust(incumbent.instance, goal, roots, length):
                yield goal, progress

    for goal, progress in _interleaved(map(towards, incumbent.goals)):
        if progress.overflowed:
            incumbent.doubted = min(incumbent.doubted, length)
        work = progress.work
        for _ in incumbent.record(goal, progress):
            yield work
            work = 0.0
        if length > incumbent.bound:
            return


def proving(
    incumbent: Incumbent, free_points: int, share: float, look_twice: bool = False
) -> Strategy:
    """Rules out one length after another, with exactly this many free points."""
    rng, total = np.random.default_rng(free_points), 0.0
    shortest_to_use_them = -(-free_points // 2)
    incumbent.searched[free_points] = shortest_to_use_them - 1
    exhaust = _exhaust_for(total)
    for length in range(shortest_to_use_them, min(DEEPEST, incumbent.bound) + 1):
        exhaust, expected, total = _exhaust_for(total), GROWTH * total, 0.0
        for work in _one_length(incumbent, exhaust, free_points, length, rng):
            total += work
            yield share * (1.0 if max(expected, total) < IN_REACH else FAINT_HOPE)
        incumbent.searched[free_points] = min(length, incumbent.bound)
        if length >= incumbent.bound:
            break

    # Whether curves meet can depend on where a free point lies, so try the last length again.
    looks, allowance = SECOND_LOOKS[incumbent.bound > EARLY_PROOF]
    for _ in range(looks if look_twice and free_points and 1 < incumbent.bound <= DEEPEST else 0):
        for work in _one_length(incumbent, exhaust, free_points, incumbent.bound, rng):
            if (allowance := allowance - work) < 0:
                return
            yield share


def _interleaved(
    searches: Iterable[Iterator[tuple[Goal, Progress]]],
) -> Iterator[tuple[Goal, Progress]]:
    return (item for turn in itertools.zip_longest(*searches) for item in turn if item is not None)


def following_recipes(incumbent: Incumbent) -> Iterator[None]:
    """Offers the steps that a statement spells out, if it does."""
    for steps in recipes(incumbent.instance.statement):
        incumbent.offer(steps)
        yield


def _planner_share(incumbent: Incumbent) -> float:
    """The longer the best construction, the less the other strategies can do about it."""
    length = incumbent.bound if incumbent.best else np.inf
    return float(np.interp(length, *PLANNER_SHARES))


def planning(incumbent: Incumbent) -> Strategy:
    """Makes plan after plan: for an answer, for a shorter one, and for their waypoints."""
    instance = incumbent.instance
    goals = [[instance.frame.restored(shape) for shape in goal] for goal in instance.goals]
    free_points = min(incumbent.free_points, planner.FREE_POINTS)
    for steps in planner.plans(
        instance.statement, lambda: incumbent.bound + PLAN_SLACK, free_points, goals
    ):
        if steps:
            incumbent.offer(steps)
        incumbent.work += PLANNER_ROUND
        yield _planner_share(incumbent)


def _waypoints(incumbent: Incumbent, goal: Goal, turn: int, rng: np.random.Generator) -> Goal:
    """In turn: the goal's own landmarks, and the parts of one of the shortest plans."""
    if turn % 2 and incumbent.plans:
        lengths = np.array([plan.curves.shape[1] for plan in incumbent.plans])
        plan = incumbent.plans[np.argmin(lengths + LENGTH_NOISE * rng.random(len(lengths)))]
        points = plan.points[:, ~arrays.coincidence(plan.points, incumbent.instance.points).any(1)]
        lines = plan.curves[:, ~is_circle(plan.curves)]
        return goal_on(incumbent.instance, plan.goal, points[:, ::-1], lines[:, ::-1][:, :WAYLINES])
    return goal_on(
        incumbent.instance,
        goal.shapes,
        beam.landmarks(incumbent.instance, goal, rng)[:, :LANDMARKS],
    )


def _beam_share(incumbent: Incumbent) -> float:
    """Most of the time, once there is something to shorten that is beyond an early proof."""
    return BEAM_SHARES[bool(incumbent.best) and incumbent.bound > EARLY_PROOF]


def shortening(incumbent: Incumbent, likely_free_points: int) -> Strategy:
    """Runs ever wider beams for anything shorter than the best."""
    rng = np.random.default_rng(0)
    width = FIRST_WIDTH
    for turn in itertools.count():
        goal = _waypoints(incumbent, incumbent.goals[turn // 2 % len(incumbent.goals)], turn, rng)
        counts = range(min(incumbent.free_points, max(likely_free_points, 1)) + 1)
        roots = [root for count in counts for root in incumbent.roots(goal, count, rng)]
        settings = beam.Settings(width, rng.uniform(*GREED), incumbent.policy)
        length = min(incumbent.bound, DEEPEST if incumbent.best else DEEPEST_UNGUIDED)
        for progress in beam.beam(incumbent.instance, goal, roots, length, settings, rng):
            for _ in incumbent.record(goal, progress):
                yield _beam_share(incumbent)
            if length > incumbent.bound + 1:
                break
        width = min(int(width * WIDENING), WIDEST)
