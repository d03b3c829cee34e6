"""The three ways of searching, as coroutines that take turns."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from construct_search.drafting.recipes import recipes
from construct_search.kernel.curves import is_circle
from construct_search.search import arrays, beam
from construct_search.search.exhaustive import Progress, exhaust
from construct_search.search.goal import Goal, goal_on
from construct_search.search.incumbent import DEEPEST, Incumbent
from construct_search.search.instance import FreePoint
from construct_search.search.planner import plans as planner

GROWTH = 25  # in cost, at least, from one length to the next
FIRST_WIDTH, WIDENING = 1500, 1.6  # of the beam, and from each try to the next
DEEPEST_UNGUIDED = 12  # moves, for a beam that has no construction to beat
EARLY_PROOF = 4  # moves
SECOND_LOOKS = ((1, 50_000), (5, 3_000_000))  # placements and figures, within and past that
FIGURES_PER_SECOND = 250_000  # roughly; it only decides who gets the time
FAINT_HOPE = 0.3  # what is left of a share when the next length will hardly be finished
ROOTS_AT_ONCE = 128  # sets of free points
LENGTH_NOISE = 3  # moves, so that other plans than the shortest get a turn
PLAN_SLACK = 3  # moves beyond the bound; pruning may save them, and the beam may use the plan
PLANNER_SHARES = (6, 10, 16, 24), (0.2, 0.5, 2.0, 6.0)  # by the length of the best construction
# A strategy pauses often, and says each time what share of the time it now deserves.
Strategy = Iterator[float]


def _batches(roots: Iterator[tuple[FreePoint, ...]]) -> Iterator[list[tuple[FreePoint, ...]]]:
    while batch := list(itertools.islice(roots, ROOTS_AT_ONCE)):
        yield batch


def _one_length(
    incumbent: Incumbent, free_points: int, length: int, rng: np.random.Generator
) -> Iterator[int]:
    """Searches one length with newly placed free points, and pauses with the figures visited."""

    def towards(goal: Goal) -> Iterator[tuple[Goal, Progress]]:
        for roots in _batches(incumbent.roots(goal, free_points, rng)):
            for progress in exhaust(incumbent.instance, goal, roots, length, incumbent.perceive):
                yield goal, progress

    for goal, progress in _interleaved(map(towards, incumbent.goals)):
        if progress.lossy:
            incumbent.doubted = min(incumbent.doubted, length)
        yield from (0 for _ in incumbent.record(goal, progress))
        if length > incumbent.bound:
            return
        yield progress.figures


def proving(
    incumbent: Incumbent, free_points: int, share: float, look_twice: bool = False
) -> Strategy:
    """Rules out one length after another, with exactly this many free points."""
    rng, hope = np.random.default_rng(free_points), 1.0
    shortest_to_use_them = -(-free_points // 2)
    incumbent.searched[free_points] = shortest_to_use_them - 1
    for length in range(shortest_to_use_them, min(DEEPEST, incumbent.bound) + 1):
        visited = 0
        for figures in _one_length(incumbent, free_points, length, rng):
            visited += figures
            yield share * hope
        incumbent.searched[free_points] = min(length, incumbent.bound)
        if length >= incumbent.bound:
            break
        is_in_reach = GROWTH * visited < FIGURES_PER_SECOND * incumbent.deadline.remaining
        hope = 1.0 if is_in_reach else FAINT_HOPE

    # Whether curves meet can depend on where a free point lies, so try the last length again.
    looks, allowance = SECOND_LOOKS[incumbent.bound > EARLY_PROOF]
    for _ in range(looks if look_twice and free_points and 1 < incumbent.bound <= DEEPEST else 0):
        for figures in _one_length(incumbent, free_points, incumbent.bound, rng):
            if (allowance := allowance - figures) < 0:
                return
            yield share


def _interleaved(searches: Iterable[Iterator]) -> Iterator:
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
        yield _planner_share(incumbent)


def _waypoints(incumbent: Incumbent, goal: Goal, turn: int, rng: np.random.Generator) -> Goal:
    """In turn: the goal's own landmarks, and the parts of one of the shortest plans."""
    if turn % 2 and incumbent.plans:
        lengths = np.array([plan.curves.shape[1] for plan in incumbent.plans])
        plan = incumbent.plans[np.argmin(lengths + LENGTH_NOISE * rng.random(len(lengths)))]
        points = plan.points[:, ~arrays.coincidence(plan.points, incumbent.instance.points).any(1)]
        lines = plan.curves[:, ~is_circle(plan.curves)]
        return goal_on(incumbent.instance, plan.goal, points[:, ::-1], lines[:, ::-1][:, :4])
    return goal_on(
        incumbent.instance, goal.shapes, beam.landmarks(incumbent.instance, goal, rng)[:, :12]
    )


def _beam_share(incumbent: Incumbent) -> float:
    """Most of the time, once there is something to shorten that is beyond an early proof."""
    return 2.0 if incumbent.best and incumbent.bound > EARLY_PROOF else 0.5


def shortening(incumbent: Incumbent, likely_free_points: int) -> Strategy:
    """Runs ever wider beams for anything shorter than the best."""
    rng = np.random.default_rng(0)
    for turn in itertools.count():
        goal = _waypoints(incumbent, incumbent.goals[turn // 2 % len(incumbent.goals)], turn, rng)
        counts = range(min(incumbent.free_points, max(likely_free_points, 1)) + 1)
        roots = [root for count in counts for root in incumbent.roots(goal, count, rng)]
        width = int(FIRST_WIDTH * WIDENING ** min(turn, 20))
        settings = beam.Settings(width, greed=rng.uniform(1.5, 4), noise=0.3)
        length = min(incumbent.bound, DEEPEST if incumbent.best else DEEPEST_UNGUIDED)
        for progress in beam.beam(incumbent.instance, goal, roots, length, settings, rng):
            for _ in incumbent.record(goal, progress):
                yield _beam_share(incumbent)
        yield _beam_share(incumbent)
