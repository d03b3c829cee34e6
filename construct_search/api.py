"""Solves a problem from its source, and carries an answer over to other givens."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from construct_search.coordinates import solve_coordinates
from construct_search.formats.answers import construction_from_json, figure_from_json
from construct_search.geometry.shapes import Shape
from construct_search.model.construction import Construction, construction_of, nearest_goal
from construct_search.model.expressions import NoSuchFigure
from construct_search.model.naming import with_users_names
from construct_search.model.problem import TOOLS, Problem
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import Statement, statement_of
from construct_search.model.steps import Part, Step
from construct_search.model.suggestions import require_known
from construct_search.model.tools import COUNTED_TOOLS
from construct_search.solution import Solution, scope
from construct_search.sources import Source, load, require_detectron2
from construct_search.verification.applying import applied, is_checkable, towards_solution
from construct_search.verification.generality import generalise, with_plain_words
from construct_search.verification.verdict import verify
from puzzle_io import InputError, clock
from puzzle_io.clock import Deadline
from puzzle_io.documents import read_json
from puzzle_io.files import PathLike

if TYPE_CHECKING:
    from construct_search.search.exhaustive import Perceiver
    from construct_search.search.finding import Finding

UNCHECKED = (
    "the steps were carried out; the answer doesn't state a goal that they can be checked on"
)


def _how_deep(finding: "Finding") -> str:
    remarks = [] if finding.finished else ["interrupted" if finding.interrupted else "time ran out"]
    if finding.searched >= 0:
        remarks.append(f"none within {finding.searched} moves, {scope(finding.free_points)}")
    if finding.doubt:
        remarks.append(finding.doubt)
    return "; ".join(remarks) or "none found"


def _perceiver() -> "Perceiver":
    require_detectron2()
    from construct_search.vision.rcnn.redrawing import points_seen

    return points_seen


def _finished(statement: Statement, steps: Sequence[Step], parts: Sequence[Part]) -> Construction:
    return with_users_names(with_plain_words(statement, construction_of(statement, steps, parts)))


def _solution(statement: Statement, finding: "Finding", parts: Sequence[Part]) -> Solution:
    if finding.proof:
        return Solution("impossible", statement, finding.proof.reason, proof=finding.proof)
    ended = Solution(
        "no_solution" if finding.finished else "timeout",
        statement,
        searched=finding.searched,
        free_points=finding.free_points,
        interrupted=finding.interrupted,
    )
    if finding.steps is None:
        return replace(ended, message=_how_deep(finding))
    construction = _finished(statement, finding.steps, parts)
    return replace(
        ended,
        status="solved",
        construction=construction,
        goal=nearest_goal(statement, construction.objects),
        shortest=finding.shortest,
        members_solved=finding.members_solved,
    )


def _by_other_crossings(statement: Statement, known: Construction) -> Construction | None:
    """A known construction with other choices, which lead to this statement's solution."""
    try:
        verdict = verify(statement, towards_solution(statement, known), mend=True)
    except BrokenStep:
        return None
    return None if verdict.fault else _finished(statement, verdict.steps, known.parts)


def _every_solution(
    statement: Statement, solved: Callable[[Statement, Deadline], Solution], deadline: Deadline
) -> Solution:
    first = solved(statement, deadline.share(1 / 2))
    if not first.construction:
        return first if first.status != "timeout" else solved(statement, deadline)
    count, found = first.solution_count, [first.construction]
    others = [k for k in range(count) if k != first.goal // len(statement.goals)]
    for done, other in enumerate(map(statement.solution, others)):
        if deadline.passed:
            break
        variants = filter(None, (_by_other_crossings(other, known) for known in found))
        share = deadline.share(1 / (len(others) - done))
        found += filter(None, [next(variants, None) or solved(other, share).construction])
    message = f"only {len(found)} of the {count} solutions were constructed" * (len(found) < count)
    return replace(first, solutions=tuple(found), message=message)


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
) -> Solution:
    """The shortest construction that is found in `timeout` seconds, or by Ctrl-C.

    `source` is a `Problem`, its JSON as a dict, a file, an example's name, a picture, or the
    result of `from_text`. With `redraw`, Mask R-CNN reads the figure again after every move.
    `watch` is called often with the progress. With `textbook`, the construction is instead the
    plainest in named steps. With `find_all`, `solutions` has a construction for each solution of
    the conditions. With `count="tools"`, or a named tool among `tools`, each use of a tool counts
    one, and `parts` lists the uses. Raises `InputError` for an unusable input.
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

            return _solution(exact, *teach(exact, deadline, max_moves, free_points, watch))
        if exact.needs_ruler:
            raise InputError("a stated length needs a ruler, and both the line and the circle")
        with clock.paused():  # importing JAX
            from construct_search.search.planner import fewest_tools
            from construct_search.search.portfolio import search

        if counted:
            limits = deadline, max_moves, free_points
            return _solution(exact, *fewest_tools.search(exact, counted, *limits, watch))
        finding = search(exact, deadline, max_moves, free_points, watch, perceive)
        return _solution(exact, finding, ())

    if find_all and statement.other_solutions:
        return _every_solution(statement, solved, deadline)
    is_coordinates = isinstance(loaded, Statement) and loaded.is_bare
    return solve_coordinates(statement, solved, deadline) if is_coordinates else solved(statement)


def method_of(answer: Solution | Construction | Mapping[str, Any] | PathLike) -> Construction:
    """An answer's construction, with a rule for every choice. Those that it lacks are learned."""
    if isinstance(answer, Solution):
        if not answer.construction:
            raise InputError(f"there is no construction to carry out: {answer.message}")
        return answer.construction
    if not isinstance(answer, Construction):
        is_file = isinstance(answer, str | os.PathLike)
        answer = construction_from_json(read_json(answer) if is_file else answer)  # type: ignore[arg-type]
    goal = tuple(answer.goal) or (*answer.objects.values(),)[-1:]
    statement = answer.statement or statement_of(Problem(answer.given, (goal,)))
    if any(step.rule for step in answer.steps):
        return answer
    return replace(answer, steps=generalise(statement, answer.steps, mend=False).steps)


def apply(
    answer: Solution | Construction | Mapping[str, Any] | PathLike,
    figure: Mapping[str, Any] | Problem | PathLike,
) -> Solution:
    """Carries an answer's steps out on other givens, without searching.

    `figure` maps the givens' names to shapes, or is JSON with `given`, as a dict or a file.
    Raises `InputError` for givens of another kind than the answer's.
    """
    construction = method_of(answer)
    if isinstance(figure, Problem):
        figure = figure.given
    elif not isinstance(figure, Mapping):
        figure = figure_from_json(read_json(figure))
    elif not all(isinstance(shape, Shape) for shape in figure.values()):
        figure = figure_from_json(figure)
    try:
        moved = applied(construction, figure)
    except (BrokenStep, NoSuchFigure) as why:
        return Solution("no_solution", None, str(why))
    message = "" if is_checkable(construction) else UNCHECKED
    problem = Problem(moved.given, (tuple(moved.goal) or (*moved.objects.values(),)[-1:],))
    return Solution("solved", moved.statement or statement_of(problem), message, moved)
