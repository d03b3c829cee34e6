import json

import pytest

from construct_search import (
    InputError,
    from_text,
    numbered_steps,
    solve,
    verify,
)
from construct_search.formats.answers import construction_from_json
from construct_search.solution import solution_to_json


@pytest.mark.parametrize(
    ("name", "tools"),
    [
        ("midpoint", ["midpoint"]),
        ("parallel", ["parallel"]),
        ("perpendicular", ["perpendicular"]),
        ("angle-bisector", ["angle_bisector"]),
        ("tangent", ["midpoint", "circle", "line"]),
        ("equilateral-triangle", ["circle", "circle", "line", "line"]),
        ("circumcircle", ["perpendicular_bisector", "perpendicular_bisector", "circle"]),
        ("incircle", ["angle_bisector", "angle_bisector", "perpendicular", "circle"]),
    ],
)
def test_the_textbook_gives_what_a_class_is_taught(name, tools):
    solution = solve(name, 300, textbook=True)
    assert [part.tool for part in solution.parts] == tools
    assert not verify(solution.problem, solution.steps).fault
    assert not solution.shortest


def test_a_carried_length_opens_into_its_circles():
    text = "given segment AB; given point C; goal circle(C, AB)"
    heading, *moves, _ = numbered_steps(solve(from_text(text), 300, textbook=True).construction)
    assert heading == "1. Carry the length from A to B over to C, as the radius of the circle c5."
    assert [move.split()[0] for move in moves] == ["1a.", "1b.", "1c.", "1d.", "1e."]


def test_the_textbook_keeps_to_the_limits():
    assert solve("parallel", 300, max_moves=3, textbook=True).status == "no_solution"
    assert solve("perpendicular", 300, free_points=0, textbook=True).status == "no_solution"
    assert not solve("equilateral-triangle", 300, 2, tools=["circle"], textbook=True).steps


def test_a_saved_answer_keeps_its_named_steps_and_its_text():
    solution = solve("tangent", 300, textbook=True)
    answer = json.loads(json.dumps(solution_to_json(solution)))
    again = construction_from_json(answer)
    assert (again.parts, again.statement.text) == (solution.parts, solution.statement.text)
    for change, cause in [
        ({"parts": answer["parts"][::-1]}, r"parts\[1\].id"),
        ({"parts": [{"tool": "line", "of": ["P", "Z"], "id": "C"}]}, "unknown name 'Z'"),
        ({"parts": [{"tool": "compass", "of": ["P"], "id": "C"}]}, "expected 3 names"),
        ({"text": "given point P; goal P"}, "other givens"),
    ]:
        with pytest.raises(InputError, match=cause):
            construction_from_json(answer | change)
