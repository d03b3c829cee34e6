"""From a diagram to the exact problem that it stands for."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.shapes import Point, Shape
from construct_search.infer.diagram import Diagram
from construct_search.infer.layout import Layout
from construct_search.infer.weighing.explaining import Explanation, contradicted, explain
from construct_search.infer.wording import in_words
from construct_search.infer.writing import Writer
from construct_search.model.problem import Problem
from construct_search.model.statement import Statement, statement_of
from construct_search.model.steps import fresh_names
from puzzle_io import InputError, Status

MAX_POINTS, MAX_CURVES = 64, 40
UNEXPLAINED = "no simple exact relation to the givens fixes the goal"
DECIMALS = 2  # of a picture's places, as written


@dataclass(frozen=True)
class Reading:
    """What a diagram shows. The problem is only worth solving where `doubt` is empty."""

    statement: Statement
    text: str  # for the user to correct; where there is doubt, it may lack a condition
    named: dict[str, Shape]  # everything that the relations mention
    wanted: frozenset[str]  # the names of the goal's objects
    size: tuple[float, float] = (0, 0)  # of a picture
    origin: complex = 0j  # its top left corner
    doubt: str = ""
    status: Status = "solved"  # or "ambiguous", or "no_solution" for a goal that nothing fixes

    @property
    def problem(self) -> Problem:
        return self.statement.problem

    @property
    def relations(self) -> tuple[str, ...]:
        """Those that were assumed to hold exactly."""
        return self.statement.assumed


class Explained(NamedTuple):
    layout: Layout
    explanation: Explanation

    def doubt(self) -> tuple[Status, str]:
        names = [thing.name for thing in self.layout.items]
        if mark := contradicted(self.layout, self.explanation.vector):
            return "no_solution", f"the marks say that {in_words(mark, names)}, unlike the drawing"
        if not self.explanation.fixes_goal:
            return "no_solution", UNEXPLAINED
        if self.explanation.rivals:
            first, second = (in_words(rival, names) for rival in self.explanation.rivals)
            return "ambiguous", f"two readings fit equally: either {first}, or {second}"
        return "solved", ""


def is_too_large(diagram: Diagram) -> bool:
    points = sum(isinstance(thing.shape, Point) for thing in diagram.items)
    return points > MAX_POINTS or len(diagram.items) - points > MAX_CURVES


def _agree(stated: Problem, found: Problem, layout: Layout) -> bool:
    if stated.given.keys() != found.given.keys() or len(stated.goals) != len(found.goals):
        return False
    pairs = [(stated.given[name], shape) for name, shape in found.given.items()]
    for goal, other in zip(stated.goals, found.goals, strict=True):
        pairs += zip(goal, other, strict=True)
    return all(distance_to_cover(*pair, layout.size) < layout.diagram.tolerance for pair in pairs)


def _statement(text: str, problem: Problem, layout: Layout) -> Statement:
    """The text's statement, or else the bare figure.

    The language has fewer names than JSON has, and a limit on unknowns.
    """
    from construct_search.formats.text.reading import from_text

    with contextlib.suppress(InputError):
        statement = from_text(text)
        if not statement.flaw and _agree(statement.problem, problem, layout):
            return statement
    return statement_of(problem)


def _shapes(writer: Writer, role: str) -> dict[str, Shape]:
    pairs = zip(writer.items, writer.shapes, strict=True)
    return {thing.name: shape for thing, shape in pairs if thing.role == role}


def reading_of(goals: Sequence[Explained], decimals: int, doubt: str = "") -> Reading:
    """The reading with these alternative goals, whose diagrams begin with the same givens."""
    taken = {thing.name.upper() for layout, _ in goals for thing in layout.items}
    spare = fresh_names("", taken)
    writers = [Writer(*goal, decimals, spare) for goal in goals]
    of_goals = [relation for _, explanation in goals for relation in explanation.of_goal]
    passages = [writers[0].givens(of_goals), *(writer.goal() for writer in writers)]
    text = "".join(f"{line}\n" for passage in passages for line in passage.lines)
    status: Status = "no_solution"
    if not doubt:
        status, doubt = goals[0].doubt()
    text = f"# Not yet a problem: {doubt}.\n{text}" if doubt else text
    problem = Problem(
        _shapes(writers[0], "given"), tuple((*_shapes(w, "goal").values(),) for w in writers)
    )
    statement = statement_of(problem) if doubt else _statement(text, problem, goals[0].layout)
    assumed = tuple(words for passage in passages for words in passage.assumed)
    statement, wanted = replace(statement, assumed=assumed), frozenset(_shapes(writers[0], "goal"))
    return Reading(statement, text, writers[0].written, wanted, doubt=doubt, status=status)


def read_diagram(diagram: Diagram, doubt: str = "", decimals: int = DECIMALS) -> Reading:
    """The exact problem that a diagram stands for, unless `doubt` says that it is incomplete."""
    if is_too_large(diagram):
        raise InputError(f"the figure holds more than {MAX_POINTS} points or {MAX_CURVES} curves")
    layout = Layout(diagram)
    return reading_of([Explained(layout, explain(layout))], decimals, doubt)
