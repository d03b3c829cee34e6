"""Shares the time among the exhaustive search, the planner and the beam, and keeps the best."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from construct_search.kernel.figure import MAX_CURVES
from construct_search.problem import Problem
from construct_search.search import arrays, beam, planner
from construct_search.search.assembly import Assembled, Sketch, assemble
from construct_search.search.board import Board, FreePoint, host_choices, scatter, set_up
from construct_search.search.exhaustive import Perceiver, Progress, exhaust
from construct_search.search.goal import Goal, goal_on
from construct_search.steps import Step, count_moves
from construct_search.verification import verify

MAX_FREE_POINTS = 3
PLANNER_FREE_POINTS = 8
PLACEMENTS = 6  # of the free points in all, or one for each choice of hosts if that is more
RICH_FIGURE = 8  # points
DEEPEST = 24  # moves, for the exhaustive search and the beam
# Figures that the exhaustive search may visit before the others begin. Under a limit on moves
# it gets longer, as the others' long constructions would be of no use.
HEAD_START, HEAD_START_UNDER_LIMIT = 200_000, 2_000_000
GROWTH = 25  # in cost, at least, from one length to the next
FIRST_WIDTH = 1500
EARLY_PROOF = 4  # moves
SECOND_LOOKS = ((1, 50_000), (5, 3_000_000))  # placements and figures, within and past that
FIGURES_PER_SECOND = 250_000  # roughly; it only decides who gets the time


@dataclass(frozen=True)
class Finding:
    """The best construction so far, and how much has been ruled out."""

    steps: tuple[Step, ...] | None
    searched: int  # no construction has this many moves or fewer
    free_points: int  # that the exhaustive search had at most
    figures: int
    finished: bool = False  # there was nothing left to search
    interrupted: bool = False

    @property
    def shortest(self) -> bool:
        return self.steps is not None and count_moves(self.steps) <= self.searched + 1


def usual_free_points(board: Board) -> int:
    """The fewer points a figure offers, the more free ones it is allowed."""
    points = board.points.shape[1]
    return 0 if points >= RICH_FIGURE else int(np.clip(4 - points, 1, MAX_FREE_POINTS))


@dataclass
class _Books:
    """What the strategies share."""

    board: Board
    goals: list[Goal]
    free_points: int
    bound: int  # only a construction of at most this many moves is news
    deadline: float
    searched: list[int]  # by the number of free points
    perceive: Perceiver | None = None
    best: tuple[Goal, Assembled] | None = None
    plans: list[tuple[Goal, Assembled]] = field(default_factory=list)
    doubted: int = DEEPEST + 1  # the shortest length at which an answer may have been lost
    figures: int = 0

    def consider(self, goal: Goal, sketch: Sketch, keep_as_plan: bool = False) -> None:
        if not keep_as_plan and sketch.curves.shape[1] > self.bound:
            return
        if (assembled := assemble(self.board, goal.shapes, sketch)) is None:
            return
        moves = count_moves(assembled.steps)
        verdict = verify(self.board.problem, assembled.steps)
        if verdict.fragile:
            self.doubted = min(self.doubted, moves)
        if verdict.fault:
            return
        self.plans.append((goal, assembled))
        if moves <= self.bound:
            self.best, self.bound = (goal, assembled), moves - 1

    def record(self, goal: Goal, progress: Progress) -> Iterator[None]:
        self.figures += progress.figures
        for sketch in progress.sketches:
            self.consider(goal, sketch)
            yield
        yield

    def roots(
        self, goal: Goal, count: int, rng: np.random.Generator
    ) -> list[tuple[FreePoint, ...]]:
        choices = host_choices(self.board, goal.shapes, count)
        placements = max(PLACEMENTS // len(choices), 1) if count else 1
        return [scatter(self.board, hosts, rng) for hosts in choices * placements]

    def finding(self, **ending: bool) -> Finding:
        steps = self.best[1].steps if self.best else None
        # What a network overlooked was not searched.
        searched = -1 if self.perceive else min(*self.searched, self.doubted - 1)
        return Finding(steps, searched, len(self.searched) - 1, self.figures, **ending)


# A strategy pauses often, and says each time what share of the time it now deserves.
Strategy = Iterator[float]


def _one_length(
    books: _Books, free_points: int, length: int, rng: np.random.Generator
) -> Iterator[int]:
    """Searches one length with newly placed free points, and pauses with the figures visited."""
    searches = [
        zip(
            itertools.repeat(goal),
            exhaust(books.board, goal, books.roots(goal, free_points, rng), length, books.perceive),
        )
        for goal in books.goals
    ]
    for goal, progress in _interleaved(searches):
        if progress.lossy:
            books.doubted = min(books.doubted, length)
        yield from (0 for _ in books.record(goal, progress))
        if length > books.bound:
            return
        yield progress.figures


def _exhaustive(books: _Books, free_points: int) -> Strategy:
    share = (1.0, 1.0, 0.5, 0.25)[min(free_points, MAX_FREE_POINTS)]
    rng, hope = np.random.default_rng(free_points), 1.0
    for length in range(DEEPEST + 1):
        visited = 0
        for figures in _one_length(books, free_points, length, rng):
            visited += figures
            yield share * hope
        books.searched[free_points] = min(length, books.bound)
        if length >= books.bound:
            break
        is_in_reach = GROWTH * visited < FIGURES_PER_SECOND * (books.deadline - time.monotonic())
        hope = 1.0 if is_in_reach else 0.3

    # Whether curves meet can depend on where a free point lies, so try the last length again.
    looks, allowance = SECOND_LOOKS[books.bound > EARLY_PROOF]
    for _ in range(looks if free_points and 1 < books.bound <= DEEPEST else 0):
        for figures in _one_length(books, free_points, books.bound, rng):
            if (allowance := allowance - figures) < 0:
                return
            yield share


def _interleaved(searches: Iterable[Iterator]) -> Iterator:
    return (item for turn in itertools.zip_longest(*searches) for item in turn if item is not None)


def _planning(books: _Books) -> Strategy:
    rng = np.random.default_rng(0)
    for goal in itertools.cycle(books.goals):
        for sketch in planner.plan(books.board, goal, books.free_points, rng):
            if sketch:
                books.consider(goal, sketch, keep_as_plan=True)
            yield 0.25 if books.best else 2.0
        yield 0.25 if books.best else 2.0


def _waypoints(books: _Books, goal: Goal, turn: int, rng: np.random.Generator) -> Goal:
    """In turn: the goal's own landmarks, and the parts of one of the shortest plans."""
    if turn % 2 and books.plans:
        lengths = np.array([plan.sketch.curves.shape[1] for _, plan in books.plans])
        goal, plan = books.plans[np.argmin(lengths + 3 * rng.random(len(lengths)))]
        points = plan.points[:, ~arrays.coincidence(plan.points, books.board.points).any(1)]
        lines = plan.sketch.curves[:, plan.sketch.curves[3] == 0]
        return goal_on(books.board, goal.shapes, points[:, ::-1], lines[:, ::-1][:, :4])
    return goal_on(books.board, goal.shapes, beam.landmarks(books.board, goal, rng)[:, :12])


def _beam_share(books: _Books) -> float:
    """Most of the time, once there is something to shorten that is beyond an early proof."""
    return 2.0 if books.best and books.bound > EARLY_PROOF else 0.5


def _shortening(books: _Books) -> Strategy:
    rng = np.random.default_rng(0)
    for turn in itertools.count():
        goal = _waypoints(books, books.goals[turn // 2 % len(books.goals)], turn, rng)
        counts = range(min(books.free_points, max(len(books.searched) - 1, 1)) + 1)
        roots = [root for count in counts for root in books.roots(goal, count, rng)]
        width = min(int(FIRST_WIDTH * 1.6 ** min(turn, 20)), beam.MAX_WIDTH)
        settings = beam.Settings(width, greed=rng.uniform(1.5, 4), noise=0.3)
        length = min(books.bound, DEEPEST if books.best else 12, MAX_CURVES - 32)
        for progress in beam.beam(books.board, goal, roots, length, settings, rng):
            for _ in books.record(goal, progress):
                yield _beam_share(books)
        yield _beam_share(books)


def _take_turns(
    books: _Books, provers: Iterable[Strategy], others: list[Strategy], head_start: int
) -> Iterator[None]:
    """Resumes whichever strategy has had least for its share, until the provers are done."""
    used = dict.fromkeys(provers, 0.0)
    remaining = set(used)
    head_start_ends = time.monotonic() + (books.deadline - time.monotonic()) / 4
    while remaining:
        if others and (books.figures > head_start or time.monotonic() > head_start_ends):
            used |= dict.fromkeys(others, 0.0)
            others = []
        strategy = min(used, key=used.__getitem__)
        began = time.monotonic()
        share = next(strategy, None)
        if share is None:
            del used[strategy]
            remaining.discard(strategy)
        else:
            used[strategy] += (time.monotonic() - began) / share
        yield


def search(
    problem: Problem,
    deadline: float,
    max_moves: int | None = None,
    free_points: int | None = None,
    watch: Callable[[Finding], None] = lambda _: None,
    perceive: Perceiver | None = None,
) -> Finding:
    """The shortest construction found by `deadline` (of `time.monotonic`) or by Ctrl-C."""
    board = set_up(problem)
    allowed = PLANNER_FREE_POINTS if free_points is None else free_points
    exhaustive_free_points = min(usual_free_points(board), allowed)
    books = _Books(
        board=board,
        goals=[goal_on(board, shapes) for shapes in board.goals],
        free_points=allowed,
        bound=planner.MAX_CURVES if max_moves is None else max_moves,
        deadline=deadline,
        perceive=perceive,
        searched=[-1] * (exhaustive_free_points + 1),
    )
    provers = [_exhaustive(books, count) for count in range(exhaustive_free_points + 1)]
    others = [] if perceive else [_planning(books), _shortening(books)]
    head_start = HEAD_START if max_moves is None else HEAD_START_UNDER_LIMIT
    try:
        for _ in _take_turns(books, provers, others, head_start):
            watch(books.finding())
            if time.monotonic() > deadline:
                return books.finding()
    except KeyboardInterrupt:
        return books.finding(interrupted=True)
    return books.finding(finished=True)
