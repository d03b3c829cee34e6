"""Carries a saved answer over to other givens."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from construct_search.formats.answers import construction_from_json, figure_from_json
from construct_search.geometry.shapes import Shape
from construct_search.model.construction import Construction
from construct_search.model.expressions import NoSuchFigure
from construct_search.model.problem import Problem
from construct_search.model.replay import BrokenStep
from construct_search.model.statement import statement_of
from construct_search.pipeline.solution import Solution
from construct_search.verification.applying import applied, is_checkable
from construct_search.verification.generality import generalise
from puzzle_io import InputError
from puzzle_io.documents import read_json
from puzzle_io.files import PathLike

UNCHECKED = (
    "the steps were carried out; the answer doesn't state a goal that they can be checked on"
)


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
