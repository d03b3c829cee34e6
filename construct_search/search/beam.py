"""Searches past exhaustive depth by following only the most promising figures.

A figure is ranked by how likely its moves were, and by its progress. Waypoints mark that out:
points that the goal suggests, or parts of a known construction.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from construct_search.kernel.state import Figure, Targets
from construct_search.search import arrays, moves
from construct_search.search.assembly import Sketch
from construct_search.search.cores import PARTS, spread
from construct_search.search.goal import Goal
from construct_search.search.instance import FreePoint, Instance
from construct_search.search.native import workspace
from construct_search.search.native.expansion import CHILD, Batch, expand
from construct_search.search.progress import Progress

LANDMARK_REACH = 4.0
MOST_FIGURES, MOST_CHILDREN = 256, 1 << 14  # in one part of a round
MOST_ANSWERS = 64  # from one run
# A policy is asked about the best figures of a level: one in so many, and at least so many.
ADVISED_SHARE, FEWEST_ADVISED = 8, 512
WORK_PER_ADVICE = 2e-4

# For a batch of figures: some moves `(tool, i, j)` of each, and their log chances.
Policy = Callable[
    [Figure, Targets], tuple[Int[np.ndarray, "batch choices 3"], Float[np.ndarray, "batch choices"]]
]


class Settings(NamedTuple):
    width: int
    greed: float  # nats that one move's worth of progress is worth
    policy: Policy | None = None


class _Level(NamedTuple):
    """Figures with equally many moves, the best first."""

    roots: Int[np.ndarray, "n"]
    paths: Int[np.ndarray, "n depth"]
    costs: Float[np.ndarray, "n"]
    identities: Int[np.ndarray, "n"]


def landmarks(instance: Instance, goal: Goal, rng: np.random.Generator) -> arrays.Points:
    """Where the goal's curves meet each other and the givens."""
    curves = np.hstack([goal.curves, arrays.carriers(instance.curves)])
    points = arrays.within(arrays.crossings(goal.curves, curves), LANDMARK_REACH)
    return rng.permutation(points[:, ~arrays.coincidence(points, instance.points).any(1)], axis=1)


def _best(children: np.ndarray, width: int) -> np.ndarray:
    """The best child for each set of curves, in order, and no more than `width`."""
    children = children.take(np.argsort(children["rank"], kind="stable"))
    return children.take(arrays.first_of_each(children["identity"])[:width])


class _Beam:
    def __init__(
        self,
        instance: Instance,
        goal: Goal,
        roots: Sequence[Sequence[FreePoint]],
        settings: Settings,
    ) -> None:
        self.goal, self.settings = goal, settings
        self.free_points = workspace.free_points_of(roots)
        self.spaces = workspace.workspaces(instance, goal, PARTS)
        self.buffers = np.empty((PARTS, MOST_CHILDREN), CHILD)

    def _batch(self, level: _Level, rows: slice, moves_left: int, cutoff: float) -> Batch:
        some = _Level(*(array[rows] for array in level))
        no_advice = np.empty((len(some.roots), 0), np.int64), np.empty((len(some.roots), 0))
        return Batch(self.free_points, *some, *no_advice, moves_left, self.settings.greed, cutoff)

    def replayed(self, level: _Level, row: int) -> np.void:
        """A workspace that holds one of a level's figures, until the next call."""
        expand(self.spaces, 0, self._batch(level, slice(row, row + 1), 0, -np.inf), self.buffers[0])
        return self.spaces[0]

    def _advised(self, policy: Policy, level: _Level, rows: slice, batch: Batch) -> Batch:
        some = range(len(level.roots))[rows]
        each = [workspace.figure_in(self.replayed(level, row)) for row in some]
        figures = Figure._make(map(np.stack, zip(*each, strict=True)))
        chosen, log_chances = policy(figures, self.goal.targets())
        tool, i, j = chosen.astype(np.int64).transpose(2, 0, 1)
        is_allowed = np.array(self.goal.tools)[tool] & (i != j) & (np.minimum(i, j) >= 0)
        is_allowed &= np.maximum(i, j) < figures.point_count[:, None]
        return batch._replace(
            advised=np.ascontiguousarray(moves.encode(tool, i, j) * is_allowed),
            advised_costs=np.ascontiguousarray(np.where(is_allowed, -log_chances, np.inf), float),
        )

    def _expand(self, part: int, first_rows: range, batches: Sequence[Batch]) -> np.ndarray:
        count = expand(self.spaces, part, batches[part], self.buffers[part])
        children = self.buffers[part, :count].copy()
        children["parent"] += first_rows[part]
        return children

    def children(self, level: _Level, moves_left: int) -> Generator[Progress, None, np.ndarray]:
        """Narrows a level's moves down to the best, and pauses after each round."""
        width, _, policy = self.settings
        kept, cutoff, done, size = [np.empty(0, CHILD)], np.inf, 0, 1
        while done < len(level.roots):
            self.spaces["nanoseconds"] = 0
            firsts = range(done, len(level.roots), size)[:PARTS]
            rows = [slice(first, first + size) for first in firsts]
            batches = [self._batch(level, some, moves_left, cutoff) for some in rows]
            count, work = sum(len(batch.roots) for batch in batches), 0.0
            if policy and done <= max(width // ADVISED_SHARE, FEWEST_ADVISED):
                batches = [*map(partial(self._advised, policy, level), rows, batches)]
                work = WORK_PER_ADVICE * count
            found = [
                *spread(partial(self._expand, first_rows=firsts, batches=batches), range(len(rows)))
            ]
            kept += found
            if sum(map(len, kept)) > width * 3 // 2:
                kept = [_best(np.concatenate(kept), width)]
                cutoff = float(kept[0]["rank"][-1]) if len(kept[0]) == width else cutoff
            done += count
            room = size * MOST_CHILDREN // (2 * max(map(len, found)) + 1)
            size = max(min(4 * size, room, MOST_FIGURES), 1)
            yield Progress(count, work + self.spaces["nanoseconds"].sum() / 10**9)
        return _best(np.concatenate(kept), width)


def beam(
    instance: Instance,
    goal: Goal,
    roots: Sequence[tuple[FreePoint, ...]],
    length: int,
    settings: Settings,
    rng: np.random.Generator,
) -> Iterator[Progress]:
    """Looks for constructions of at most `length` moves, and pauses often."""
    search = _Beam(instance, goal, roots, settings)
    free_points = np.array([len(root) for root in roots])
    level = _Level(
        roots=np.arange(len(roots), dtype=np.int64),
        paths=np.empty((len(roots), 0), np.int32),
        costs=np.log(np.bincount(free_points)[free_points]) + free_points,
        identities=rng.integers(1 << 62, size=len(roots)),
    )
    for moves_left in range(length, -1, -1):
        children = yield from search.children(level, moves_left)
        solved = children["parent"][children["code"] == moves.NONE]
        for row in solved[:MOST_ANSWERS].tolist():
            curves = workspace.drawn_curves(search.replayed(level, row))
            yield Progress(0, 0.0, [Sketch(roots[level.roots[row]], curves)])
        if len(solved) or not len(children):
            return
        level = _Level(
            roots=level.roots[children["parent"]],
            paths=np.column_stack([level.paths[children["parent"]], children["code"]]),
            costs=children["cost"].astype(float),
            identities=children["identity"].copy(),
        )
