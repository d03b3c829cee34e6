import cmath
import math

import pytest

from construct_search import Point, Straight, apply, from_text, solve
from construct_search.model.statement import evaluate


def found(text):
    statement = from_text(text)
    assert not statement.flaw
    return [
        evaluate(statement, places).values
        for places in (statement.places, *statement.other_solutions)
    ]


def test_every_solution_of_the_usual_figure_is_counted():
    lines = "given line k; given line l; given line m; find circle w;"
    assert len(found(f"{lines} where w touches k and w touches l and w touches m")) == 4
    sides = "given triangle ABC; find circle w; where w touches AB; where w touches BC;"
    assert len(found(f"{sides} where w touches CA")) == 1


def test_sides_and_insides_pick_one_solution():
    apex = "given segment AB; given point P; find point C; where AC = AB and BC = AB"
    assert len(found(apex)) == 2
    for words, sign in (("the same side of AB as", 1), ("the other side of AB from", -1)):
        (values,) = found(f"{apex}; where C on {words} P")
        assert sign * values["AB"].offset(values["C"].at) * values["AB"].offset(values["P"].at) > 0


def test_areas_angles_and_directions():
    (v,) = found(
        "given triangle ABC; find point D between B and C; where area(ABD) = 2 * area(ADC)"
    )
    assert v["D"].at == pytest.approx((v["B"].at + 2 * v["C"].at) / 3)
    (v,) = found(
        "given triangle ABC; find point F inside ABC\n"
        "where angle AFB = 120° and angle BFC = angle AFB"
    )
    turn = (v["A"].at - v["F"].at) / (v["C"].at - v["F"].at)
    assert abs(math.degrees(cmath.phase(turn))) == pytest.approx(120)
    (v,) = found("given triangle ABC; find point D; where CD is parallel to AB and AD ⊥ AB")
    assert ((v["D"].at - v["A"].at) / (v["B"].at - v["A"].at)).real == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("given segment AB; find circle w; where A on w and B on w", "don't fix the goal"),
        ("given segment AB; find point X on AB; where AX + XB = AB", "don't fix the goal"),
        ("given triangle ABC; find point X; where X = midpoint(A, B) and X on CA", None),
        ("given segment AB; given point M; find point X; where X = A and M = midpoint(X, B)", None),
        (
            "given quadrilateral ABCD; find point X; where X = midpoint(A,C) and X = midpoint(B,D)",
            "specially placed givens",
        ),
    ],
)
def test_an_ill_posed_problem_says_why(text, flaw):
    if flaw is None:  # it holds only where objects have collapsed
        with pytest.raises(ValueError, match="no figure was found"):
            from_text(text)
        return
    solution = solve(from_text(text))
    assert (solution.status, flaw in solution.message) == ("ill_posed", True)


def test_a_triangle_is_found_from_its_conditions_in_any_figure():
    text = "given segment AB; given point G; find triangle ABC; where G = centroid(A, B, C)"

    def stop(finding):
        if finding.steps:
            raise KeyboardInterrupt

    solution = solve(from_text(text), 300, watch=stop)
    assert solution.found == {"C": "C"}
    moved = apply(
        solution,
        {
            "A": Point(0j),
            "B": Point(40 + 0j),
            "AB": Straight("segment", 0j, 40 + 0j),
            "G": Point(-90 - 7j),
        },
    )
    assert moved.construction.objects["C"].at == pytest.approx(-310 - 21j)


def test_all_gives_a_construction_for_each_solution():
    text = "given point A; given point B; find point C; where AC = AB and BC = AB"
    solution = solve(from_text(text), 300, find_all=True)
    a, b = (point.at for point in solution.problem.given.values())
    turns = sorted(((c.objects["C"].at - a) / (b - a)).imag for c in solution.solutions)
    assert turns == pytest.approx([-(0.75**0.5), 0.75**0.5])
