"""Makes plan after plan, and keeps the one that is plainest in named steps."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from construct_search.drafting.recipes import recipes
from construct_search.geometry.crossings import passes_through
from construct_search.geometry.shapes import Point, Shape, Straight
from construct_search.model.construction import carried_out, construction_of
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.model.steps import Part
from construct_search.search import arrays
from construct_search.search.assembly import Sketch, incidences, sketch_of
from construct_search.search.finding import Finding
from construct_search.search.instance import Instance, set_up
from construct_search.search.planner import plans as planner
from construct_search.search.portfolio import search
from construct_search.textbook.lesson import Lesson, verified
from construct_search.textbook.opening import opened
from construct_search.textbook.ways import ALIKE, effort_of, plainest_chain
from puzzle_io.clock import Deadline

ROUNDS = 200  # of the planner
PATIENCE = 16  # plans in a row that are no plainer
OBVIOUS = 1.5  # the effort of a single named step, which nothing betters


def _with_corners(instance: Instance, shapes: Sequence[Shape]) -> tuple[list[Shape], list[Shape]]:
    """A class finds a polygon's corners and then joins them: what to find, and all to draw."""
    curves = [*instance.given_curves, *(s for s in shapes if not isinstance(s, Point))]

    def is_corner(at: complex) -> bool:
        return sum(passes_through(curve, at, 1.0) for curve in curves) > 1

    sides = [
        s
        for s in shapes
        if isinstance(s, Straight) and len(s.ends) == 2 and all(map(is_corner, s.ends))
    ]
    corners = [Point(end) for side in sides for end in side.ends]
    return [*corners, *(s for s in shapes if s not in sides)], [*corners, *shapes]


def _plans(
    instance: Instance, free_points: int, deadline: Deadline
) -> Iterator[tuple[list[Shape], Sketch]]:
    """The recipes' plans and then the planner's, each with its goal's sides drawn."""
    statement, frame = instance.statement, instance.frame
    goals = [_with_corners(instance, goal) for goal in instance.goals]
    to_find = [[frame.restored(shape) for shape in shapes] for shapes, _ in goals]
    planned = planner.plans(statement, free_points=free_points, goals=to_find)
    for steps in itertools.chain(recipes(statement), itertools.islice(planned, ROUNDS)):
        if steps and (
            sketch := sketch_of(instance, carried_out(statement.problem.given, steps, ()))
        ):
            for _, to_draw in goals:
                sides = arrays.carriers(arrays.curves_of(to_draw))
                yield to_draw, Sketch(sketch.free, np.hstack([sketch.curves, sides]))
        if deadline.passed:
            return


def _lessons(
    instance: Instance,
    plans: Iterable[tuple[Sequence[Shape], Sketch]],
    max_moves: int | None,
    free_points: int | None,
) -> Iterator[Lesson]:
    """Verified lessons within the limits, each plainer than the last."""
    least, idle = np.inf, 0
    for goal, sketch in plans:
        table, idle = incidences(instance, sketch), idle + 1
        chain = plainest_chain(table, arrays.points_of(goal), arrays.curves_of(goal))
        if chain and effort_of(chain) < least - ALIKE:
            with contextlib.suppress(BrokenStep):
                lesson = opened(instance, sketch, table, chain)
                if sound := verified(instance.statement, lesson, max_moves, free_points):
                    least, idle = effort_of(chain), 0
                    yield sound
        if least < OBVIOUS or idle >= PATIENCE:
            return


def retell(
    statement: Statement,
    deadline: Deadline,
    max_moves: int | None,
    free_points: int | None,
    watch: Callable[[Finding], None],
) -> tuple[Finding, tuple[Part, ...]]:
    """The plainest lesson among the planner's. With none, the usual search's answer is retold."""
    instance, best = set_up(statement), None
    allowed = planner.FREE_POINTS if free_points is None else free_points
    plans = _plans(instance, allowed, deadline.share(1 / 2))
    finding = Finding(None, searched=-1, free_points=allowed, figures=0)
    try:
        for best in _lessons(instance, plans, max_moves, free_points):
            watch(replace(finding, steps=best.steps))
    except KeyboardInterrupt:
        finding = replace(finding, interrupted=True)
    if not best and not finding.interrupted:
        finding = search(statement, deadline, max_moves, free_points, watch)
        found = finding.steps and construction_of(statement, finding.steps)
        if found and (sketch := sketch_of(instance, found)):
            plan = [*map(instance.frame.inside, found.goal)], sketch
            best = next(_lessons(instance, [plan], max_moves, free_points), None)
    return (
        (replace(finding, steps=best.steps, members_solved=best.members_solved), best.parts)
        if best
        else (finding, ())
    )
