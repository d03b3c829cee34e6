"""A construction as JSON. It holds its givens and its goal, so it can be used on its own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from construct_search.formats.problems import (
    FORMAT_VERSION,
    expect,
    given_from_json,
    goal_from_json,
    shape_to_json,
)
from construct_search.formats.steps import (
    part_to_json,
    parts_from_json,
    step_to_json,
    steps_from_json,
)
from construct_search.geometry.shapes import Shape
from construct_search.model.construction import Construction, carried_out
from construct_search.model.statement import Statement
from construct_search.model.steps import Step, count_moves
from construct_search.model.suggestions import require_known
from puzzle_io import InputError
from puzzle_io.documents import check_version
from puzzle_io.outcome import naming


def construction_to_json(construction: Construction) -> dict[str, Any]:
    """The fields that every solved answer has."""
    optional = {
        "name": construction.title,
        "relations": list(construction.assumed),
        "text": construction.statement and construction.statement.text,
        "found": construction.found,
        "parts": [part_to_json(part) for part in construction.parts],
    }
    return {
        "version": FORMAT_VERSION,
        "given": {name: shape_to_json(shape) for name, shape in construction.given.items()},
        **{key: value for key, value in optional.items() if value},
        "moves": count_moves(construction.steps),
        "steps": [step_to_json(step) for step in construction.steps],
        "goal": [shape_to_json(shape) for shape in construction.goal],
    }


def answer_steps(document: Any) -> tuple[Step, ...]:
    """The steps of an answer."""
    expect(document, dict, "answer", "an object with `steps`")
    check_version(document, FORMAT_VERSION)
    return steps_from_json(document.get("steps"))


def figure_from_json(document: Any) -> dict[str, Shape]:
    """The `given` of an answer, of a problem or of a figure on its own."""
    expect(document, dict, "figure", "an object with `given`")
    check_version(document, FORMAT_VERSION)
    if not (given := given_from_json(document.get("given"))):
        raise InputError("given: at least one object is needed")
    return given


def on_answers_figure(statement: Statement, document: Any) -> Statement:
    """A statement in words, moved to the figure and the solution that an answer has, if any."""
    from construct_search.model.solutions import moved_to

    steps = answer_steps(document)
    if statement.is_bare or "given" not in document:
        return statement
    given = figure_from_json(document)
    found: Mapping[str, Any] = expect(document.get("found", {}), dict, "found", "an object")
    objects = carried_out(given, steps, ()).objects if found else {}
    require_known("found", "unknown", found, statement.unknowns)
    require_known("found", "step", found.values(), list(objects))
    return moved_to(statement, given | {name: objects[step] for name, step in found.items()})


def construction_from_json(document: Any) -> Construction:
    """A saved answer."""
    steps, given, statement = answer_steps(document), figure_from_json(document), None
    goal, parts = goal_from_json(document.get("goal", []), "goal"), document.get("parts", [])
    if "text" in document:
        from construct_search.formats.text.reading import from_text

        with naming("text"):
            text = expect(document["text"], str, "the problem in words", "a string")
            statement = on_answers_figure(from_text(text), document)
    construction = carried_out(given, steps, goal, parts_from_json(parts, steps), statement)
    assumed = expect(document.get("relations", []), list, "relations", "a list")
    title = expect(document.get("name", construction.title), str, "name", "a string")
    return replace(construction, title=title, assumed=tuple(map(str, assumed)))
