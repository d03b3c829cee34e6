"""A problem, and its objects, as JSON."""

from typing import Any

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, kind_of
from construct_search.geometry.tolerances import DEGENERATE
from construct_search.model.problem import TOOLS, Problem
from construct_search.model.suggestions import require_known
from puzzle_io import InputError
from puzzle_io.documents import check_version, number, position

FORMAT_VERSION = 1
_KEYS = ("version", "name", "tools", "best_known", "given", "goals", "relations")
_KINDS = ("point", "segment", "ray", "line", "circle")


def expect(value: Any, kind: type, where: str, description: str) -> Any:
    """`value`, provided that it is of the JSON type that belongs at `where`."""
    if not isinstance(value, kind):
        raise InputError(f"{where}: expected {description}")
    return value


def _circle_from_json(value: Any, where: str) -> Circle:
    expect(value, dict, where, 'a circle as {"center": [x, y], "radius": r}')
    require_known(where, "key", value, ("center", "radius"))
    center = position(value.get("center"), f"{where}.center")
    radius = number(value.get("radius"), f"{where}.radius")
    if radius <= DEGENERATE * abs(center):
        raise InputError(f"{where}: the radius must be greater than zero")
    return Circle(center, radius)


def shape_from_json(entry: Any, where: str) -> Shape:
    """One object of a problem. Errors name it as `where`."""
    if not isinstance(entry, dict) or len(entry) != 1:
        raise InputError(f"{where}: expected an object with one key of {', '.join(_KINDS)}")
    require_known(where, "key", entry, _KINDS)
    ((kind, value),) = entry.items()
    if kind == "point":
        return Point(position(value, where))
    if kind == "circle":
        return _circle_from_json(value, where)
    if not isinstance(value, list) or len(value) != 2:
        raise InputError(f"{where}: expected a {kind} as two points, [[x, y], [x, y]]")
    a, b = (position(end, where) for end in value)
    if abs(a - b) <= DEGENERATE * abs(a):
        raise InputError(f"{where}: a {kind} needs two different points")
    return Straight(kind, a, b)


def given_from_json(given: Any) -> dict[str, Shape]:
    """The named objects under a problem's or an answer's `given`."""
    expect(given, dict, "given", "an object that maps names to shapes")
    if "" in given:
        raise InputError("given: a name must not be empty")
    return {name: shape_from_json(entry, f"given.{name}") for name, entry in given.items()}


def goal_from_json(goal: Any, where: str) -> tuple[Shape, ...]:
    """The objects of one alternative."""
    expect(goal, list, where, "a list of objects (`goals` is a list of such lists)")
    return tuple(shape_from_json(entry, f"{where}[{k}]") for k, entry in enumerate(goal))


def problem_from_json(document: Any) -> Problem:
    """The problem that a parsed JSON document states."""
    expect(document, dict, "problem", "an object with `given` and `goals`")
    check_version(document, FORMAT_VERSION)
    require_known("problem", "key", document, _KEYS)
    goals = expect(document.get("goals"), list, "goals", "a list of alternative goals")
    return Problem(
        given=given_from_json(document.get("given")),
        goals=tuple(goal_from_json(goal, f"goals[{k}]") for k, goal in enumerate(goals)),
        tools=tuple(expect(document.get("tools", list(TOOLS)), list, "tools", "a list of tools")),
        name=expect(document.get("name", ""), str, "name", "a string"),
    )


def pair(at: complex) -> list[float]:
    """A position as JSON."""
    return [float(at.real), float(at.imag)]


def shape_to_json(shape: Shape) -> dict[str, Any]:
    """The inverse of `shape_from_json`."""
    match shape:
        case Point(at):
            return {"point": pair(at)}
        case Straight(_, a, b):
            return {kind_of(shape): [pair(a), pair(b)]}
        case Circle(center, radius):
            return {"circle": {"center": pair(center), "radius": float(radius)}}


def problem_to_json(problem: Problem) -> dict[str, Any]:
    """The inverse of `problem_from_json`."""
    return {
        "version": FORMAT_VERSION,
        "name": problem.name,
        "tools": list(problem.tools),
        "given": {name: shape_to_json(shape) for name, shape in problem.given.items()},
        "goals": [[shape_to_json(shape) for shape in goal] for goal in problem.goals],
    }
