"""What the strategies share: the best construction so far, and what has been ruled out."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from construct_search.model.steps import Step, count_moves
from construct_search.search.assembly import Assembled, Sketch, assemble
from construct_search.search.exhaustive import Perceiver, Progress
from construct_search.search.goal import Goal
from construct_search.search.instance import FreePoint, Instance, host_choices, scatter
from construct_search.verification.verdict import verify
from puzzle_io.clock import Deadline

MAX_FREE_POINTS = 3
PLACEMENTS = 6  # of the free points in all, or one for each choice of hosts if that is more
DEEPEST = 24  # moves, for the exhaustive search and the beam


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


@dataclass
class Incumbent:
    """What the strategies share."""

    instance: Instance
    goals: list[Goal]
    free_points: int
    bound: int  # only a construction of at most this many moves is news
    deadline: Deadline
    searched: list[int]  # by the number of free points
    perceive: Perceiver | None = None
    best: tuple[Goal, Assembled] | None = None
    plans: list[tuple[Goal, Assembled]] = field(default_factory=list)
    doubted: int = DEEPEST + 1  # the shortest length at which an answer may have been lost
    figures: int = 0

    @property
    def proving_free_points(self) -> int:
        """The most that the exhaustive search uses."""
        return len(self.searched) - 1

    def consider(self, goal: Goal, sketch: Sketch, keep_as_plan: bool = False) -> None:
        if not keep_as_plan and sketch.curves.shape[1] > self.bound:
            return
        if (assembled := assemble(self.instance, goal.shapes, sketch)) is None:
            return
        moves = count_moves(assembled.steps)
        verdict = verify(self.instance.problem, assembled.steps)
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
        choices = host_choices(self.instance, goal.shapes, count)
        placements = max(PLACEMENTS // len(choices), 1) if count else 1
        return [scatter(self.instance, hosts, rng) for hosts in choices * placements]

    def finding(self, **ending: bool) -> Finding:
        steps = self.best[1].steps if self.best else None
        # What a network overlooked was not searched.
        searched = -1 if self.perceive else min(*self.searched, self.doubted - 1, self.bound)
        return Finding(steps, searched, self.proving_free_points, self.figures, **ending)
