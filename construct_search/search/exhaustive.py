"""Depth-limited backtracking over every set of curves, in batches.

Moves that commute are played in one order only: a move must sort after the one before it.
Goal curves are outside that order, since they are drawn as soon as they can be.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.search import arrays, moves
from construct_search.search import frontier as batches
from construct_search.search.assembly import Sketch
from construct_search.search.devices import batch_factor, spread, worker_count
from construct_search.search.frontier import Frontier, Options, join, take
from construct_search.search.goal import Goal
from construct_search.search.instance import MAX_POINTS, FreePoint, Instance

PLAYS_PER_JOB = 8192
PAIRS_PER_JOB = 1 << 18  # bounds the moves that one job can add to the stack
JOBS_PER_WORKER = 2


# Given a figure's points and curves, which of the points may be used.
Perceiver = Callable[[Instance, arrays.Points, arrays.Curves], np.ndarray]


class Progress(NamedTuple):
    """The outcome of one round of work."""

    figures: int
    sketches: Sequence[Sketch] = ()
    lossy: bool = False  # a figure outgrew its arrays, so the search is not complete


class _Pending(NamedTuple):
    """Moves to play, or with `code` None, figures whose moves are yet to be listed."""

    frontier: Frontier
    rows: np.ndarray
    floor: moves.Codes  # later moves must sort after this
    code: moves.Codes | None = None

    def part(self, some: slice) -> "_Pending":
        return _Pending(self.frontier, *take(self[1:], some))


class _Outcome(NamedTuple):
    pending: list[tuple[int, _Pending]]  # by stage: twice the depth, plus one for moves
    progress: Progress


class _Search(NamedTuple):
    instance: Instance
    goal: Goal
    roots: Sequence[tuple[FreePoint, ...]]
    length: int
    perceive: Perceiver | None

    def as_perceived(self, frontier: Frontier) -> Frontier:
        """The figures without the points that go unseen."""
        if self.perceive is None:
            return frontier
        points = frontier.figures.points.copy()
        for row, curves, count in zip(
            points, frontier.figures.curves, frontier.figures.curve_count, strict=True
        ):
            row[:, ~self.perceive(self.instance, row, curves[:, :count])] = np.nan
        return batches.advance(self.goal, frontier.figures._replace(points=points), frontier.root)

    def in_order(self, frontier: Frontier, options: Options, floor: moves.Codes) -> _Pending:
        parent, code = take(options, options.code > floor[options.parent])
        return _Pending(frontier, parent, code, code)

    def sort_out(self, frontier: Frontier, floor: moves.Codes, depth: int) -> _Outcome:
        frontier = self.as_perceived(frontier)
        plan = batches.triage(self.goal, frontier, self.length - depth)
        aimed = batches.aimed_moves(self.goal, frontier, plan.aiming, plan.points, plan.curves)
        parent, code = plan.forced
        pending = [
            (2 * depth, _Pending(frontier, plan.free, floor[plan.free])),
            (2 * depth + 1, self.in_order(frontier, aimed, floor)),
            (2 * depth + 1, _Pending(frontier, parent, floor[parent], code)),
        ]
        sketches = [
            Sketch(
                self.roots[frontier.root[row]], batches.drawn_curves(self.instance, frontier, row)
            )
            for row in plan.done
        ]
        lossy = bool(frontier.figures.point_count.max() > MAX_POINTS)
        kept = [(stage, _compacted(work)) for stage, work in pending if len(work.rows)]
        return _Outcome(kept, Progress(frontier.size, sketches, lossy))

    def run(self, stage: int, job: Sequence[_Pending]) -> _Outcome:
        frontier = join([take(work.frontier._replace(seen=None), work.rows) for work in job])
        floor = np.concatenate([work.floor for work in job])
        if stage % 2 == 0:
            options = batches.all_moves(self.goal, frontier, np.arange(frontier.size))
            return _Outcome([(stage + 1, self.in_order(frontier, options, floor))], Progress(0))
        codes = join([work.code for work in job])
        children = batches.advance(self.goal, frontier.figures, frontier.root, codes)
        return self.sort_out(children, floor, stage // 2 + 1)


def _compacted(work: _Pending) -> _Pending:
    """The same work without the figures that it doesn't use, which could then be freed."""
    used, rows = np.unique(work.rows, return_inverse=True)
    return work._replace(frontier=take(work.frontier._replace(seen=None), used), rows=rows)


def _job_size(stage: int, pile: list[_Pending]) -> int:
    if stage % 2:
        return PLAYS_PER_JOB * batch_factor()
    points = int(pile[-1].frontier.figures.point_count.max())
    return max(PAIRS_PER_JOB * batch_factor() // max(points, 8) ** 2, 1)


def _next_job(piles: dict[int, list[_Pending]]) -> tuple[int, list[_Pending]]:
    """The deepest full batch, which keeps the stack small, or else the shallowest leftovers."""
    full = [k for k, pile in piles.items() if sum(len(p.rows) for p in pile) >= _job_size(k, pile)]
    stage = max(full, default=min(piles))
    pile, job = piles[stage], []
    room = _job_size(stage, pile)
    while pile and room:
        work = pile.pop()
        if len(work.rows) > room:
            pile.append(work.part(slice(room, None)))
        job.append(work.part(slice(room)))
        room -= len(job[-1].rows)
    if not pile:
        del piles[stage]
    return stage, job


def exhaust(
    instance: Instance,
    goal: Goal,
    roots: Sequence[tuple[FreePoint, ...]],
    length: int,
    perceive: Perceiver | None = None,
) -> Iterator[Progress]:
    """Finds every construction of at most `length` moves, and pauses after each round."""
    search = _Search(instance, goal, roots, length, perceive)
    piles: dict[int, list[_Pending]] = defaultdict(list)
    first = search.sort_out(
        batches.start(instance, goal, roots), np.full(len(roots), moves.NONE), 0
    )
    outcomes = [first]
    while True:
        for pending, progress in outcomes:
            for stage, work in pending:
                if len(work.rows):
                    piles[stage].append(work)
            yield progress
        if not piles:
            return
        jobs: list[tuple[int, list[_Pending]]] = []
        while piles and len(jobs) < JOBS_PER_WORKER * worker_count():
            jobs.append(_next_job(piles))
        outcomes = list(spread(lambda job: search.run(*job), jobs))
