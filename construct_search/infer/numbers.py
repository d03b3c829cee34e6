"""Finds the relations in a problem's coordinates, whether they are rounded or exact."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from construct_search.infer.layout import Layout
from construct_search.infer.objects import diagrams_of
from construct_search.infer.reading import Explained, Reading, is_too_large, reading_of
from construct_search.infer.rounding import Rounding
from construct_search.infer.weighing.choosing import Footing
from construct_search.infer.weighing.explaining import explain_goal
from construct_search.infer.weighing.givens import Givens
from construct_search.model.problem import TOOLS, Problem
from construct_search.model.statement import Statement
from puzzle_io.clock import NEVER, Deadline

ALL_DECIMALS = 20
SPARE_DECIMALS = 1  # beyond the last that was given


def explained_goals(
    problem: Problem, rounding: Rounding, goals: Sequence[int], deadline: Deadline = NEVER
) -> Iterator[tuple[Footing, Explained]]:
    """Some of the alternative goals, each with the one reading of the givens."""
    alone, *diagrams = diagrams_of(problem, rounding)
    if any(map(is_too_large, diagrams)):
        return
    like = Layout(diagrams[goals[0]])
    givens = Givens(Layout(alone, like)).assuming()
    for layout in (Layout(diagrams[k], like) for k in goals):
        deadline.check()
        vector = np.pad(givens.vector, (0, layout.count - len(givens.vector)))
        footing = givens._replace(vector=vector)
        yield footing, Explained(layout, explain_goal(layout, footing))


def _as_posed(reading: Reading, problem: Problem) -> Reading:
    """With the problem's own tools and name."""
    tools = "" if len(problem.tools) == len(TOOLS) else f"tools {', '.join(problem.tools)}\n"
    text = tools + reading.text
    statement = replace(reading.statement, tools=problem.tools, title=problem.name)
    return replace(reading, text=text, statement=replace(statement, text=statement.text and text))


def read_rounded(
    problem: Problem, rounding: Rounding, deadline: Deadline = NEVER
) -> Reading | None:
    """The exact problem that rounded numbers stand for, with the goals that can be explained."""
    found = explained_goals(problem, rounding, range(len(problem.goals)), deadline)
    if not (goals := [goal for _, goal in found]):
        return None
    sound = [goal for goal in goals if not goal.doubt()[1]]
    decimals = SPARE_DECIMALS - math.floor(math.log10(rounding.step or 10.0**-ALL_DECIMALS))
    return _as_posed(reading_of(sound or goals[:1], decimals), problem)


def with_conditions(problem: Problem, deadline: Deadline = NEVER) -> Statement | None:
    """Exact coordinates as a statement with conditions, for the first goal that has some.

    The givens keep their names and places, so that steps for the one serve for the other.
    """
    for _, goal in explained_goals(problem, Rounding(), range(len(problem.goals)), deadline):
        if not goal.doubt()[1]:
            statement = _as_posed(reading_of([goal], ALL_DECIMALS), problem).statement
            return None if statement.is_bare else statement
    return None
