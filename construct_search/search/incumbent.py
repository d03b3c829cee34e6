"""What the strategies share: the best construction so far, and what has been ruled out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from construct_search.geometry.shapes import Shape
from construct_search.model.construction import Construction, construction_of
from construct_search.model.proof import Proof
from construct_search.model.replay import BrokenStep
from construct_search.model.steps import Step, count_moves
from construct_search.search import arrays
from construct_search.search.assembly import Sketch, assemble, sketch_of
from construct_search.search.beam import Policy
from construct_search.search.finding import Finding
from construct_search.search.goal import Goal
from construct_search.search.instance import FreePoint, Instance, host_choices, scatter
from construct_search.search.progress import Progress
from construct_search.verification.verdict import Verdict, has_play, verify
from puzzle_io.clock import Deadline

PLACEMENTS = 6  # of the free points in all, or one for each choice of hosts if that is more
DEEPEST = 24  # moves, for the exhaustive search and the beam
LONGEST = 2000  # moves, for any answer
PRUNED = 64  # moves, at most, in finished steps that are searched for spare curves
CLAIMED_FREE_POINTS = 2  # at least, in "none within" and "shortest", unless the user allows fewer
# By what share of the scale a hand may be off in marking a free point. A long construction
# magnifies any slip, so it is asked for less.
PLAY, PLAY_OF_LONG = 0.03, 0.003
# Work for each move: to prune steps, and to verify them on one figure or on a family.
PRUNING_WORK, VERIFYING_WORK = 0.0003, (0.001, 0.005)
PAUSE_WORK = 0.0002


Perceiver = Callable[[Construction], bool]  # whether its points can be found in pictures of it


class Plan(NamedTuple):
    """A known way to a goal, in the instance's frame. Its parts guide the beam."""

    goal: Sequence[Shape]
    curves: arrays.Curves
    points: arrays.Points


@dataclass
class Incumbent:
    """What the strategies share."""

    instance: Instance
    goals: list[Goal]
    free_points: int  # at most, in any answer
    bound: int  # only a construction of at most this many moves is news
    deadline: Deadline
    searched: list[int]  # by the number of free points
    perceive: Perceiver | None = None
    policy: Policy | None = None
    best: Verdict | None = None
    plans: list[Plan] = field(default_factory=list)
    doubted: int = LONGEST + 1  # the shortest length at which an answer may have been lost
    doubt: str = ""
    beyond: str = ""  # the limit at which the algebra gave up
    figures: int = 0
    work: float = 0.0  # about the seconds spent, by counting; every strategy adds its own
    proof: Proof | None = None

    def _has_play(self, construction: Construction) -> bool:
        statement = self.instance.statement
        if statement.is_family and statement.conditions:  # it was tried all over the place
            return True
        is_long = count_moves(construction.steps) > DEEPEST
        return has_play(construction, PLAY_OF_LONG if is_long else PLAY)

    def _accept(self, steps: Sequence[Step]) -> Verdict:
        """Keeps steps if they are the shortest yet, verified, and general."""
        if (moves := count_moves(steps)) > self.bound:
            return Verdict("they are no shorter than the best")
        self.work += moves * VERIFYING_WORK[self.instance.statement.is_family]
        verdict = verify(self.instance.statement, steps, mend=True)
        if not verdict.fault:
            construction = construction_of(self.instance.statement, verdict.steps)
            if sum(step.op == "free_point" for step in verdict.steps) > self.free_points:
                return Verdict("they have too many free points")
            if self.perceive and not self.perceive(construction):
                return Verdict("one of their crossings is not seen")
            if not self._has_play(construction):
                verdict = Verdict("its free points have too little room", fragile=True)
        # Another order of the same curves, or other free points, might have served.
        if (verdict.fragile or count_moves(verdict.steps) > moves) and moves < self.doubted:
            self.doubted = moves
            self.doubt = verdict.fault and f"one of {moves} moves was found, but {verdict.fault}"
        if not verdict.fault and count_moves(verdict.steps) <= self.bound:
            self.best, self.bound = verdict, count_moves(verdict.steps) - 1
        return verdict

    def consider(self, goal: Goal, sketch: Sketch) -> None:
        """Offers the curves of a sketch that its goal needs."""
        if sketch.curves.shape[1] <= self.bound:
            self._prune(goal.shapes, sketch)

    def _prune(self, goal: Sequence[Shape], sketch: Sketch) -> Verdict:
        self.work += sketch.curves.shape[1] * PRUNING_WORK
        if (assembled := assemble(self.instance, goal, sketch)) is None:
            return Verdict("the curves do not reach the goal")
        self.plans.append(Plan(goal, assembled.sketch.curves, assembled.points))
        return self._accept(assembled.steps)

    def offer(self, steps: Sequence[Step]) -> Verdict:
        """Takes finished steps, without any curve that others make spare if that is as general.

        Even where they are no shorter than the best, they serve as a plan for the beam.
        """
        if count_moves(steps) <= PRUNED:
            try:
                construction = construction_of(self.instance.statement, steps)
            except BrokenStep as why:
                return Verdict(str(why))
            goal = [*map(self.instance.frame.inside, construction.goal)]
            sketch = sketch_of(self.instance, construction)
            pruned = sketch and self._prune(goal, sketch)
            if pruned and not pruned.fault and count_moves(steps) > self.bound:
                return pruned
        return self._accept(steps)

    def record(self, goal: Goal, progress: Progress) -> Iterator[None]:
        """Counts a round's work and considers its sketches, with a pause after each."""
        for sketch in progress.sketches:
            self.work += PAUSE_WORK
            self.consider(goal, sketch)
            yield
        self.figures += progress.figures
        self.work += progress.work + PAUSE_WORK
        yield

    def roots(
        self, goal: Goal, count: int, rng: np.random.Generator
    ) -> Iterator[tuple[FreePoint, ...]]:
        """Sets of so many free points, with each choice of hosts."""
        choices = host_choices(self.instance, goal.shapes, count)
        placements = max(PLACEMENTS // len(choices), 1) if count else 1
        return (scatter(self.instance, hosts, rng) for hosts in choices * placements)

    def finding(self, finished: bool = False, interrupted: bool = False) -> Finding:
        """What holds now."""
        depth = min(*self.searched[: CLAIMED_FREE_POINTS + 1], self.doubted - 1, self.bound)
        if self.perceive:  # what a network overlooked was not searched
            depth = -1
        counts = next((k for k, d in enumerate(self.searched) if d < depth), len(self.searched))
        steps, members = (self.best.steps, self.best.members_solved) if self.best else (None, None)
        ending = self.doubt, self.beyond, finished, interrupted
        return Finding(steps, depth, counts - 1, self.figures, members, *ending, proof=self.proof)
