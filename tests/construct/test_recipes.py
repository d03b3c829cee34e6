"""A text that spells out its goal compiles into steps that hold in every figure."""

import cmath
import math
import random
from fractions import Fraction

import pytest

from construct_search import from_text
from construct_search.drafting.arithmetic import NumberLine
from construct_search.drafting.pen import Pen
from construct_search.drafting.recipes import recipes
from construct_search.drafting.turns import turned
from construct_search.drafting.writing import steps_of
from construct_search.geometry.shapes import Point
from construct_search.model.replay import BrokenStep, carry_out
from construct_search.model.vocabulary import FUNCTIONS
from construct_search.pipeline.sources import load
from construct_search.verification.verdict import verify

GIVEN = "given triangle ABC; given segment PQ; given circle c; given line m; goal "
GOALS = [
    "towards(A, B, PQ - BC), divide(A, B, PQ / BC - 2/7)",
    "circle(A, sqrt(AB * AB + PQ^2)), circle(B, sqrt(AB * PQ))",
    "towards(P, Q, area(ABC) / PQ)",
    "circle(P, radius(c) * cos(15)), divide(A, B, sin(36))",
    "circle(A, distance(B, c)), circle(B, distance(m, c)), circle(C, distance(A, m))",
    "rotate(A, B, 3), angle(A, B, 72), rotate(P, Q, angle(A, B, C) / 2)",
    "centroid(A, B, C, P), orthocenter(A, B, C), incircle(A, B, C), circumcircle(A, B, P)",
    "regular_polygon(A, B, 5), inscribed_polygon(P, Q, 4), polygon(A, P, Q)",
    "reflect(A, m), reflect(A, P), foot(P, BC), midpoint(B, Q), segment(A, P), ray(B, Q)",
    "perpendicular_bisector(A, P), angle_bisector(A, P, B), parallel(A, m), line(B, P)",
    "intersection(c, perpendicular(center(c), m), 2), tangent(P, circle(Q, PQ / 2), 2)",
    "offset(m, PQ), offset(AB, PQ - BC, 2), extend(AB), ray_along(P, m)",
    "bisector(m, AB), turn(AB, 30), turn_like(AB, m, PQ, 2)",
]


def holds(statement):
    return any(not verify(statement, steps, mend=True).fault for steps in recipes(statement))


@pytest.mark.parametrize("goal", GOALS)
def test_a_recipe_is_general(goal):
    assert holds(from_text(GIVEN + goal))


def test_those_goals_use_the_whole_vocabulary():
    assert [name for name in FUNCTIONS if f"{name}(" not in "".join(GOALS)] == []


@pytest.mark.parametrize("name", ["pentagon", "gothic-cupola", "angle-bisector"])
def test_an_example_is_solved_by_its_recipe(name):
    assert holds(load(name))


def test_an_unknown_that_equals_a_recipe_has_one():
    given = "given point O; given point A; find point P; goal P; "
    assert holds(from_text(given + "where P = rotate(A, O, 24)"))
    assert not list(recipes(from_text(given + "where A = midpoint(O, P)")))
    assert not list(recipes(from_text(given + "where P = rotate(A, O, 20)")))


@pytest.mark.parametrize(
    ("method", "law"),
    [
        (NumberLine.add, lambda x, y: x + y),
        (NumberLine.subtract, lambda x, y: x - y),
        (NumberLine.multiply, lambda x, y: x * y),
        (NumberLine.divide, lambda x, y: x / y),
        (NumberLine.hypotenuse, math.hypot),
    ],
)
def test_the_same_steps_calculate_with_any_signs(method, law):
    def given(x, y):
        return {name: Point(complex(z)) for name, z in zip("OIXY", (0, 1, x, y), strict=True)}

    rng, pen = random.Random(0), Pen(given(0.37, 1.91), 1.0)
    zero, one, *operands = pen.given.values()
    steps = steps_of(pen, [method(NumberLine(pen, zero, one), *operands)])
    for x, y in ((rng.uniform(-3, 3), rng.uniform(-3, 3)) for _ in range(20)):
        figure = given(x, y)
        for step in steps:
            figure[step.id] = carry_out(step, figure, 1.0).shape
        assert figure[steps[-1].id].at == pytest.approx(law(x, y))


def test_every_multiple_of_a_degree_and_a_half_is_turned_exactly():
    pen = Pen({"O": Point(0j), "A": Point(1 + 0j)}, 1.0)
    for degrees in (Fraction(3 * k, 2) for k in range(-120, 121)):
        image = turned(pen, pen.given["A"], pen.given["O"], degrees)
        assert image.at == pytest.approx(cmath.rect(1, -math.radians(degrees)))
    with pytest.raises(BrokenStep):
        turned(pen, pen.given["A"], pen.given["O"], Fraction(1))
