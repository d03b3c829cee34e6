"""Finds every construction up to some length, by backtracking on all the cores."""

from collections.abc import Iterator, Sequence
from functools import partial

from construct_search.search.assembly import Sketch
from construct_search.search.cores import PARTS, spread
from construct_search.search.goal import Goal
from construct_search.search.instance import FreePoint, Instance
from construct_search.search.native.backtracking import FINISHED, FOUND, resume
from construct_search.search.native.workspace import drawn_curves, free_points_of, workspaces
from construct_search.search.progress import Progress

# Nanoseconds of work for each part in a round. The first is too short to be worth a thread.
FIRST_ROUND, LONGEST_ROUND = 100_000, 4_000_000


def exhaust(
    instance: Instance, goal: Goal, roots: Sequence[tuple[FreePoint, ...]], length: int
) -> Iterator[Progress]:
    """Finds every construction of at most `length` moves, and pauses after each round."""
    spaces, free_points = workspaces(instance, goal, PARTS), free_points_of(roots)
    parts, limit = list(range(PARTS)), FIRST_ROUND
    while parts:
        spaces["figures"] = spaces["nanoseconds"] = 0
        go_on = partial(resume, spaces, free_points=free_points, length=length, nanoseconds=limit)
        ends = dict(
            zip(parts, (map if limit == FIRST_ROUND else spread)(go_on, parts), strict=True)
        )
        found = [spaces[part] for part in parts if ends[part] == FOUND]
        yield Progress(
            figures=int(spaces["figures"].sum()),
            work=spaces["nanoseconds"].sum() / 10**9,
            sketches=[Sketch(roots[space["root"]], drawn_curves(space)) for space in found],
            overflowed=bool(spaces["overflowed"].any()),
        )
        parts = [part for part in parts if ends[part] != FINISHED]
        limit = min(4 * limit, LONGEST_ROUND)
