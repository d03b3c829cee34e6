import cmath
import json
import math

import pytest

from construct_search import (
    InputError,
    Point,
    Straight,
    apply,
    from_text,
    numbered_steps,
    solve,
    verify,
)
from construct_search.formats.answers import construction_from_json
from construct_search.formats.text.examples import examples
from construct_search.model.vocabulary import CENTIMETRE
from construct_search.pipeline.solution import solution_to_json
from construct_search.render.words import reason

SEARCHED = {"compass-midpoint", "gothic-cupola", "triangle-from-centres"}
SEARCHED |= {"circle-through-two-points", "square-in-triangle"}


def taught(source):
    solution = solve(source if source in examples() else from_text(source), 300, textbook=True)
    assert solution.status == "solved"
    return solution


def measures(construction):
    """A triangle's sides in centimetres and its angles in degrees, each opposite A, B and C."""
    a, b, c = (construction.objects[name].at for name in "ABC")
    corners = ((a, b, c), (b, c, a), (c, a, b))
    sides = [abs(q - r) / CENTIMETRE for _, q, r in corners]
    return sides, [abs(math.degrees(cmath.phase((q - p) / (r - p)))) for p, q, r in corners]


@pytest.mark.parametrize(
    ("name", "tools"),
    [
        ("midpoint", "midpoint"),
        ("parallel", "parallel"),
        ("perpendicular", "perpendicular"),
        ("angle-bisector", "angle_bisector"),
        ("tangent", "midpoint circle line"),
        ("equilateral-triangle", "circle circle line line"),
        ("circumcircle", "perpendicular_bisector perpendicular_bisector circle"),
        ("incircle", "angle_bisector angle_bisector perpendicular circle"),
        ("triangle-sss", "measured_segment ruler ruler line line"),
        ("triangle-rhs", "measured_segment perpendicular ruler line"),
        ("copy-segment", "compass"),
        ("copy-angle", "circle compass compass line"),
        ("thirds", "line circle circle line parallel parallel"),
        ("angle-45", "perpendicular angle_bisector"),
    ],
)
def test_the_textbook_gives_what_a_class_is_taught(name, tools):
    assert " ".join(part.tool for part in taught(name).parts) == tools


@pytest.mark.parametrize("name", sorted(examples().keys() - SEARCHED))
def test_every_taught_example_is_general_and_survives_saving(name):
    solution = taught(name)
    assert solution.members_solved[0] >= 99
    again = construction_from_json(json.loads(json.dumps(solution_to_json(solution))))
    assert numbered_steps(again) == numbered_steps(solution.construction)
    assert not verify(again.statement, again.steps).fault
    assert all("{" not in reason(again, k) for k in range(len(again.parts)))


@pytest.mark.parametrize(
    "text",
    [
        "AB = 7 cm; BC = 5 cm; CA = 8 cm; goal triangle ABC",
        "construct triangle ABC with AB = 7, BC = 5, AC = 8",
        "find triangle ABC where CA = 80mm, ∠BCA = 60°, BC = 5.0 cm",
        "Goal △ABC; BC = 5 cm; angle ACB = 60 degrees; AC + AB = 15 cm",
    ],
)
def test_every_wording_gives_the_same_triangle(text):
    sides, angles = measures(solve(from_text(text), 300).construction)
    assert (*sides, angles[2]) == pytest.approx((5, 8, 7, 60))


def test_an_angle_is_measured_only_where_it_cannot_be_constructed():
    solution = taught("triangle-asa")
    assert measures(solution.construction)[1] == pytest.approx([50, 60, 70])
    assert [abs(step.measure) for step in solution.steps if step.op == "protractor"] == [50]
    assert "With the protractor" in " ".join(numbered_steps(solution.construction))
    bare = from_text("given ray BC; goal angle(C, B, 40)")
    assert (
        "protractor tool is not allowed" in verify(bare, taught("goal angle ABC = 40°").steps).fault
    )


def test_a_bare_length_is_in_centimetres_and_says_so():
    solution = solve(from_text("given point A; goal circle(A, 3)"), 300)
    assert solution.construction.goal[0].radius == 3 * CENTIMETRE
    assert "centimetres" in numbered_steps(solution.construction)[0]
    assert from_text("given point A; goal circle(A, 3 px)").problem.goals[0][0].radius == 3


def test_a_ratio_cuts_a_segment_into_those_parts():
    moved = apply(
        taught("given segment AB; goal divide(AB, 3:2)"),
        {"A": Point(0j), "B": Point(50j), "AB": Straight("segment", 0j, 50j)},
    )
    assert moved.construction.goal[0].at == pytest.approx(30j)


def test_coordinates_are_in_centimetres_with_y_up():
    given = from_text("given A = (0, 0); B = (3, 4); goal midpoint(AB)").problem.given
    assert given["B"].at - given["A"].at == CENTIMETRE * (3 - 4j)


def test_the_last_reason_says_why_the_goal_is_met():
    construction = taught("incircle").construction
    centre = construction.steps[-1].inputs[0]
    assert (
        reason(construction, 3)
        == f"{centre} is as far from all three sides, since it lies on two bisectors."
    )


def test_a_compass_that_keeps_its_width_is_one_step_but_opens_by_the_rules():
    solution = taught("given segment AB; given point C; goal circle(C, AB)")
    assert numbered_steps(solution.construction)[0] == (
        "1. Carry the length from A to B over to C, as the radius of the circle c1."
    )
    assert [step.op for step in solution.steps].count("circle") == 5


def test_stated_lengths_reach_the_search_where_no_method_is_taught():
    text = "goal triangle ABC with AB = 6 cm, AC = 5 cm, distance(A, midpoint(B, C)) = 4 cm"
    sides, _ = measures(solve(from_text(text), 60).construction)
    assert sides == pytest.approx([58**0.5, 5, 6])


def test_the_textbook_keeps_to_the_limits():
    assert solve("parallel", 300, max_moves=3, textbook=True).status == "no_solution"
    assert not solve("equilateral-triangle", 300, 2, tools=["circle"], textbook=True).steps


@pytest.mark.parametrize(
    ("sentence", "example"),
    [
        ("Construct a triangle with three sides of 7, 5 and 6 cm.", "triangle-sss"),
        ("Draw the tangents from a point to a circle", "tangent"),
        ("Divide the line AB in the ratio 3:2", "divide-in-ratio"),
        ("Please copy this angle", "copy-angle"),
    ],
)
def test_english_gets_the_nearest_example(sentence, example):
    with pytest.raises(InputError, match=f"nearest example is '{example}'"):
        from_text(sentence)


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
