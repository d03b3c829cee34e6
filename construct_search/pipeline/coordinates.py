"""Solves a problem that came as coordinates, which may be rounded or hold a coincidence."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.frame import Frame, frame_of
from construct_search.geometry.shapes import Shape, moved
from construct_search.infer.rounding import FULL_PRECISION, Rounding, may_coincide, rounding_of
from construct_search.model.problem import Problem
from construct_search.model.statement import Statement, statement_of
from construct_search.pipeline.solution import Solution
from puzzle_io import InputError, clock
from puzzle_io.clock import NEVER, Deadline

if TYPE_CHECKING:
    from construct_search.infer.reading import Reading

TOO_LARGE = "the figure is too large to find relations in"
Solver = Callable[[Statement], Solution]
# The text language's tolerances suit a figure of such a size, no further out than this.
SMALLEST, LARGEST, USUAL = 1.0, 1e4, 100.0


def _size(problem: Problem) -> float:
    return frame_of([*problem.given.values()], problem.goals[0]).scale


def _mapped(problem: Problem, change: Callable[[Shape], Shape]) -> Problem:
    given = {name: change(shape) for name, shape in problem.given.items()}
    return replace(problem, given=given, goals=tuple((*map(change, g),) for g in problem.goals))


def _working_frame(problem: Problem) -> Frame | None:
    """Where to work on a figure that is tiny, huge or far from the origin."""
    frame = frame_of([*problem.given.values()], problem.goals[0])
    if frame.scale > SMALLEST and abs(frame.origin) + frame.scale < LARGEST:
        return None
    return Frame(frame.origin, 2.0 ** round(math.log2(frame.scale / USUAL)))


def _outside(solution: Solution, frame: Frame, problem: Problem) -> Solution:
    """A solution in a working frame, taken back to the problem's own coordinates."""

    def back(shape: Shape) -> Shape:
        return moved(shape, frame.outside, frame.scale)

    exact = _mapped(solution.problem, back) if solution.problem else problem
    statement = replace(statement_of(exact), assumed=solution.relations)
    if not (made := solution.construction):
        return replace(solution, statement=statement)
    construction = replace(
        made,
        given=exact.given,
        steps=tuple(replace(step, at=frame.outside(step.at)) for step in made.steps),
        objects={name: back(shape) for name, shape in made.objects.items()},
        goal=tuple(map(back, made.goal)),
        statement=statement,
    )
    return replace(solution, statement=statement, construction=construction)


def _is_as_typed(exact: Problem, typed: Problem) -> bool:
    size = _size(typed)
    pairs = [(exact.given[name], shape) for name, shape in typed.given.items()]
    wanted = [shape for goal in exact.goals for shape in goal]
    gaps = [distance_to_cover(have, want, size) for have, want in pairs]
    for shape in (shape for goal in typed.goals for shape in goal):
        gaps.append(min(distance_to_cover(have, shape, size) for have in wanted))
    return max(gaps) < FULL_PRECISION * size


def _reading(problem: Problem, rounding: Rounding, deadline: Deadline) -> "Reading | None":
    with clock.paused():
        from construct_search.infer.numbers import read_rounded

    return read_rounded(problem, rounding, deadline)


def read_coordinates(problem: Problem) -> "Reading":
    """The relations in some coordinates, be they rounded or exact."""
    if not (reading := _reading(problem, rounding_of(problem) or Rounding(), NEVER)):
        raise InputError(TOO_LARGE)
    return reading


def unrounded(statement: Statement) -> Statement:
    """The exact statement that rounded coordinates stand for, or else the statement itself."""
    rounding = rounding_of(statement.problem) if statement.is_bare else None
    if not rounding or _working_frame(statement.problem):
        return statement
    reading = _reading(statement.problem, rounding, NEVER)
    return reading.statement if reading and not reading.doubt else statement


def _as_exact(statement: Statement, solver: Solver) -> Solution:
    solution = solver(statement)
    if not (solution.construction and may_coincide(statement.problem)):
        return solution
    from construct_search.infer.leaning import leant_on

    assumed = tuple(
        dict.fromkeys(leant_on(statement.problem, solution.goal, solution.construction))
    )
    return replace(solution, construction=replace(solution.construction, assumed=assumed))


def _unread(solution: Solution, rounding: Rounding, reading: "Reading | None") -> Solution:
    """Numbers that only look rounded may be meant as they stand. If not, nothing is proved."""
    if solution.construction:
        return solution
    why = reading.doubt if reading else TOO_LARGE
    message = (
        f"{rounding.in_words}, which is the likely cause: {why}. "
        "Give all the digits, or state the problem in words"
    )
    status = "ambiguous" if reading and reading.status == "ambiguous" else solution.status
    return replace(solution, status=status, message=message, searched=-1)


def solve_coordinates(statement: Statement, solver: Solver, deadline: Deadline) -> Solution:
    """What `solver` makes of the exact problem that some coordinates stand for."""
    problem = statement.problem
    if not (rounding := rounding_of(problem)):
        return _as_exact(statement, solver)
    frame = _working_frame(problem)
    inside = _mapped(problem, frame.inside) if frame else problem
    try:
        reading = _reading(inside, rounding.scaled(1 / frame.scale if frame else 1), deadline)
    except TimeoutError as error:
        message = f"{error} while reading"
        return Solution("timeout", statement, message, interrupted=deadline.interrupted)
    if not reading or reading.doubt:
        return _unread(solver(statement), rounding, reading)
    if not rounding.is_far and _is_as_typed(reading.problem, inside):
        return _as_exact(statement, solver)
    assumed = (rounding.in_words, *reading.relations)
    solution = solver(replace(reading.statement, assumed=assumed))
    is_partial = len(reading.problem.goals) < len(problem.goals)  # another may take fewer moves
    if is_partial or (reading.statement.is_bare and not solution.construction):
        solution = replace(solution, shortest=False, searched=-1)
    return _outside(solution, frame, problem) if frame else solution
