"""Solves a problem from its source, and states the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from construct_search.model.construction import Construction, carried_out
from construct_search.model.problem import FORMAT_VERSION, TOOLS, Problem, problem_to_json
from construct_search.model.steps import Part, Step, count_moves, part_to_json, step_to_json
from construct_search.search.exhaustive import Perceiver
from construct_search.search.incumbent import Finding
from construct_search.search.portfolio import search
from construct_search.sources import Source, load, require_detectron2
from construct_search.verification.verdict import verify
from puzzle_io import InputError, Status
from puzzle_io.clock import Deadline

if TYPE_CHECKING:
    from construct_search.formats.text.family import Family


@dataclass(frozen=True)
class Solution:
    """The outcome for one problem. Only a `solved` one has `steps`, and those are verified."""

    status: Status
    problem: Problem | None  # None where time ran out while reading
    message: str = ""
    steps: tuple[Step, ...] = ()
    goal: int = 0  # which of the problem's alternatives the steps reach
    shortest: bool = False
    searched: int = -1  # no construction has this many moves or fewer
    relations: tuple[str, ...] = ()  # what was assumed of a picture
    members_solved: tuple[int, int] | None = None  # of a text's random figures, and of how many
    interrupted: bool = False
    parts: tuple[Part, ...] = ()  # the named steps of a textbook's construction
    family: "Family | None" = None  # where the problem came as text

    @property
    def moves(self) -> int:
        return count_moves(self.steps)

    @property
    def construction(self) -> Construction:
        if self.problem is None:
            raise ValueError(self.message)
        goal = self.problem.goals[self.goal]
        return carried_out(self.problem.given, self.steps, goal, self.parts, self.family)


def _how_deep(finding: Finding) -> str:
    ending = "interrupted" if finding.interrupted else "time ran out"
    if finding.searched < 0:
        return "none found" if finding.finished else f"{ending} before any length was ruled out"
    count = finding.free_points
    free = f"up to {count} free point{'s' * (count > 1)}" if count else "no free points"
    depth = f"none within {finding.searched} moves, with {free}"
    return depth if finding.finished else f"{ending}; {depth}"


def _perceiver() -> Perceiver:
    require_detectron2()
    from construct_search.vision.rcnn.redrawing import points_seen

    return points_seen


def solve(
    source: Source,
    timeout: float | Deadline = 20.0,
    max_moves: int | None = None,
    free_points: int | None = None,
    tools: Sequence[str] | None = None,
    goal_color: str | None = None,
    reader: str = "fit",
    redraw: bool = False,
    watch: Callable[[Finding], None] = lambda _: None,
    textbook: bool = False,
) -> Solution:
    """The shortest construction that is found in `timeout` seconds, or by Ctrl-C.

    `source` is a `Problem`, its JSON as a dict, a file, an example's name, a picture, or the
    result of `from_text`. With `redraw`, Mask R-CNN reads the figure again after every move.
    `watch` is called often with the progress. With `textbook`, the construction is instead the
    plainest in named steps. Raises `InputError` for an unusable input.
    """
    deadline = Deadline.of(timeout)
    try:
        problem, family, reading = deadline.run(lambda: load(source, goal_color, reader))
    except TimeoutError as error:
        return Solution("timeout", None, f"{error} while reading", interrupted=deadline.interrupted)
    problem = replace(problem, tools=tuple(tools)) if tools else problem
    start = Solution(
        "no_solution", problem, relations=reading.relations if reading else (), family=family
    )
    if reading and reading.doubt:
        return replace(start, status=reading.status, message=reading.doubt)
    parts: tuple[Part, ...] = ()
    if textbook and redraw:
        raise InputError("textbook and redraw cannot be combined")
    if textbook and set(problem.tools) == set(TOOLS):  # every named tool needs both
        from construct_search.textbook.teaching import teach

        finding, parts = teach(problem, deadline, max_moves, free_points, watch)
    else:
        perceive = _perceiver() if redraw else None
        finding = search(problem, deadline, max_moves, free_points, watch, perceive)
    ended = replace(start, searched=finding.searched, interrupted=finding.interrupted)
    if finding.steps is None:
        return replace(
            ended,
            status="no_solution" if finding.finished else "timeout",
            message=_how_deep(finding),
        )
    if family:
        from construct_search.verification import generality

        ended = replace(
            ended,
            members_solved=(generality.members_solved(family, finding.steps), generality.MEMBERS),
        )
    goal = verify(problem, finding.steps).goal
    return replace(
        ended,
        status="solved",
        steps=finding.steps,
        goal=goal,
        shortest=finding.shortest,
        parts=parts,
    )


def solution_to_json(solution: Solution) -> dict[str, Any]:
    """An answer's fields. They include the goal, so that the answer can be drawn on its own."""
    if solution.problem is None:
        return {"version": FORMAT_VERSION, "message": solution.message}
    stated = problem_to_json(solution.problem)
    fields: dict[str, Any] = {"version": FORMAT_VERSION, "given": stated["given"]}
    fields["none_within"] = solution.searched
    if solution.relations:
        fields["relations"] = list(solution.relations)
    if solution.status != "solved":
        return fields | {"message": solution.message}
    if solution.members_solved:
        fields["members_solved"] = list(solution.members_solved)
    if solution.family:
        fields["text"] = solution.family.text
    if solution.parts:
        fields["parts"] = [part_to_json(part) for part in solution.parts]
    steps = [step_to_json(step) for step in solution.steps]
    reached = {"moves": solution.moves, "shortest": solution.shortest, "steps": steps}
    return fields | reached | {"goal": stated["goals"][solution.goal]}
