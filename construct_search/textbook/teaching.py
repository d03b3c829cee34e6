"""Gives the taught method where there is one, and otherwise the plainest that can be found."""

from collections.abc import Callable
from dataclasses import replace

from construct_search.model.expressions import NoSuchFigure
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement
from construct_search.model.steps import Part
from construct_search.search.finding import Finding
from construct_search.textbook.classroom import Classroom
from construct_search.textbook.lesson import Lesson, verified
from construct_search.textbook.loci import find_unknowns
from construct_search.textbook.measuring import MarkedOut
from puzzle_io import clock
from puzzle_io.clock import Deadline

Taught = tuple[Finding, tuple[Part, ...]]


def classroom_lesson(statement: Statement) -> Lesson:
    """Not yet verified. Raises `BrokenStep` where no taught method serves."""
    room = Classroom(statement)
    why = find_unknowns(room) if statement.unknowns else ""
    drawn = [name for item in statement.goals[0] for name in room.drawn(item)]
    order = list(room.work.page.objects)
    reasoned = sorted((name for name in drawn if room.work.reasons.get(name)), key=order.index)
    return room.work.lesson(why or "".join(room.work.reasons[name] for name in reasoned[-1:]))


def _by_the_book(
    statement: Statement, max_moves: int | None, free_points: int | None
) -> Lesson | None:
    if statement.is_bare:
        return None
    try:
        return verified(statement, classroom_lesson(statement), max_moves, free_points)
    except (BrokenStep, NoSuchFigure, ArithmeticError):
        return None


def _taught(lesson: Lesson, finding: Finding) -> Taught:
    return replace(finding, steps=lesson.steps, members_solved=lesson.members_solved), lesson.parts


def teach(
    statement: Statement,
    deadline: Deadline,
    max_moves: int | None,
    free_points: int | None,
    watch: Callable[[Finding], None],
) -> Taught:
    """A verified construction, and its named steps."""
    nothing = Finding(None, searched=-1, free_points=0, figures=0)
    try:
        if lesson := deadline.run(lambda: _by_the_book(statement, max_moves, free_points)):
            return _taught(lesson, nothing)
    except TimeoutError:
        return replace(nothing, interrupted=deadline.interrupted), ()
    with clock.paused():  # importing JAX
        from construct_search.textbook.retelling import retell
    if not statement.needs_ruler:
        return retell(statement, deadline, max_moves, free_points, watch)
    marked = MarkedOut(statement)
    finding, parts = retell(marked.statement, deadline, max_moves, free_points, watch)
    # What holds for any lengths says nothing of these, unless it is a construction.
    ended = replace(nothing, finished=finding.finished, interrupted=finding.interrupted)
    if finding.proof:
        return replace(ended, doubt="it cannot be constructed for lengths in general"), ()
    if finding.steps is None:
        return ended, ()
    lesson = verified(statement, marked.before(finding.steps, parts), max_moves, None)
    return _taught(lesson, ended) if lesson else (ended, ())
