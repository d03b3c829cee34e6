"""Solves a problem from its source, by the solver that the options ask for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from construct_search.model.problem import TOOLS
from construct_search.model.statement import Statement
from construct_search.model.suggestions import require_known
from construct_search.model.tools import COUNTED_TOOLS
from construct_search.pipeline.coordinates import solve_coordinates
from construct_search.pipeline.every_solution import every_solution
from construct_search.pipeline.finishing import solution_of
from construct_search.pipeline.solution import Solution
from construct_search.pipeline.sources import Source, load, require_detectron2
from puzzle_io import InputError, clock
from puzzle_io.clock import Deadline

if TYPE_CHECKING:
    from construct_search.search.beam import Policy
    from construct_search.search.finding import Finding
    from construct_search.search.incumbent import Perceiver


def _perceiver() -> "Perceiver":
    require_detectron2()
    from construct_search.vision.rcnn.redrawing import sees_every_crossing

    return sees_every_crossing


def _counted_tools(count: str, tools: Sequence[str] | None, statement: Statement) -> Sequence[str]:
    """The tools whose uses are counted; none where those are only lines and circles."""
    require_known("count", "score", [count], ("moves", "tools"))
    require_known("tools", "tool", tools or (), COUNTED_TOOLS)
    if tools:
        return () if {*tools} <= {*TOOLS} else tools
    return COUNTED_TOOLS if count == "tools" and {*statement.tools} == {*TOOLS} else ()


def solve(
    source: Source,
    timeout: float | Deadline = 20.0,
    max_moves: int | None = None,
    free_points: int | None = None,
    tools: Sequence[str] | None = None,
    goal_color: str | None = None,
    reader: str = "fit",
    redraw: bool = False,
    watch: Callable[["Finding"], None] = lambda _: None,
    textbook: bool = False,
    find_all: bool = False,
    count: str = "moves",
    policy: "Policy | None" = None,
) -> Solution:
    """The shortest construction that is found in `timeout` seconds, or by Ctrl-C.

    `source` is a `Problem`, its JSON as a dict, a file, an example's name, a picture, or the
    result of `from_text`. With `redraw`, Mask R-CNN reads the figure again after every move.
    `watch` is called often with the progress. With `textbook`, the construction is instead the
    plainest in named steps. With `find_all`, `solutions` has a construction for each solution of
    the conditions. With `count="tools"`, or a named tool among `tools`, each use of a tool counts
    one, and `parts` lists the uses. A trained `policy` advises the beam.
    Raises `InputError` for an unusable input.
    """
    if textbook and redraw:
        raise InputError("textbook and redraw cannot be combined")
    deadline = Deadline.of(timeout)
    try:
        loaded = deadline.run(lambda: load(source, goal_color, reader, deadline))
    except TimeoutError as error:
        return Solution("timeout", None, f"{error} while reading", interrupted=deadline.interrupted)
    statement = loaded if isinstance(loaded, Statement) else loaded.statement
    if not isinstance(loaded, Statement) and loaded.doubt:
        return Solution(loaded.status, statement, loaded.doubt)
    counted = _counted_tools(count, tools, statement)
    if counted and (textbook or redraw):
        raise InputError("named tools cannot be counted with textbook or redraw")
    statement = replace(statement, tools=TOOLS if counted else tuple(tools or statement.tools))
    if statement.flaw:
        return Solution("ill_posed", statement, statement.flaw)
    perceive = _perceiver() if redraw else None

    def solved(exact: Statement, deadline: Deadline = deadline) -> Solution:
        is_taught = textbook or exact.needs_ruler
        if is_taught and not counted and set(exact.problem.tools) == set(TOOLS):
            from construct_search.textbook.teaching import teach

            return solution_of(exact, *teach(exact, deadline, max_moves, free_points, watch))
        if exact.needs_ruler:
            raise InputError("a stated length needs a ruler, and both the line and the circle")
        with clock.paused():  # importing numba
            from construct_search.search.planner import fewest_tools
            from construct_search.search.portfolio import search

        if counted:
            limits = deadline, max_moves, free_points
            return solution_of(exact, *fewest_tools.search(exact, counted, *limits, watch))
        finding = search(exact, deadline, max_moves, free_points, watch, perceive, policy)
        return solution_of(exact, finding, ())

    if find_all and statement.other_solutions:
        return every_solution(statement, solved, deadline)
    is_coordinates = isinstance(loaded, Statement) and loaded.is_bare
    return solve_coordinates(statement, solved, deadline) if is_coordinates else solved(statement)
