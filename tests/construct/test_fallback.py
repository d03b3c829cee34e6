import itertools
import math
import random
from dataclasses import replace

import pytest

from construct_search import apply, solve
from construct_search.algebra import impossibility
from construct_search.algebra.circle_numbers import Calculator
from construct_search.algebra.fallback import by_formulas
from construct_search.algebra.one_tool import translations
from construct_search.drafting.pen import Pen
from construct_search.drafting.recipes import recipes
from construct_search.formats.text.reading import from_text
from construct_search.geometry.shapes import Point
from construct_search.model.construction import construction_of
from construct_search.model.steps import count_moves
from construct_search.search.planner import plans
from construct_search.search.tails import with_planned_tail
from construct_search.verification.verdict import verify
from puzzle_io.clock import Deadline

RATIO = "given segment AB; find point P on ray(A, B); let x = AP / AB; where {}; goal P"
POINTS = "given point A; given point B; given point C"
STEINER = f"tools line; given circle c; given O = center(c); {POINTS}"


def stated(text):
    return from_text(text.replace(";", "\n"))


def first_by_formulas(statement):
    verdicts = []

    def serves(steps):
        verdicts.append(verify(statement, steps, mend=True))
        return not verdicts[-1].fault

    for _ in by_formulas(statement, serves):
        if verdicts and not verdicts[-1].fault:
            return verdicts[-1]
    raise AssertionError([verdict.fault for verdict in verdicts])


def test_each_operation_marks_its_number():
    pen = Pen({"O": Point(10 + 20j), "U": Point(110 + 50j)}, 100)
    calculator, rng = Calculator(pen, *pen.given.values()), random.Random(0)
    numbers = [calculator.whole(count) for count in range(1, 14)]
    numbers += [calculator.root(None, calculator.negative(numbers[1]), 1), calculator.minus_one]
    assert [number.value for number in numbers] == pytest.approx([*range(1, 14), 2**0.5, -1])
    for _ in range(200):
        operation = rng.choice([calculator.sum, calculator.product])
        result = operation(*rng.choices(numbers, k=3))
        marked = calculator.point(result, numbers[1]).at
        assert (marked - (10 + 20j)) / (100 + 30j) == pytest.approx(result.value + 2j)


@pytest.mark.parametrize(
    "text",
    [
        RATIO.format("x^3 = 8"),
        RATIO.format("x^4 - 4*x^3 + 4*x^2 = 2"),
        RATIO.format("x^4 + x^3 - 6*x^2 - x + 1 = 0"),  # its group is cyclic
        "given point A; given point H; given point I; find point B; find point C;"
        "where H = orthocenter(A, B, C); where I = center(incircle(A, B, C))",
        "given point P; given point Q; given line m; find circle w;"
        "where P on w; where Q on w; where w touches m",
        "given circle c; given point P; find line t; where P on t; where t touches c",
        "given circle c; given point P on c; given segment AB; find point X on c; where PX = AB",
        "given ray BD; given segment PQ; given segment RS; find point C on BD;"
        "where BC^2 + BC * PQ = RS^2",
    ],
)
def test_formulas_give_a_general_construction(text):
    held, tried = first_by_formulas(stated(text)).members_solved
    assert held >= 0.97 * tried


def test_a_formula_serves_other_givens():
    statement = stated(RATIO.format("x^4 - 4*x^3 + 4*x^2 = 2"))
    construction = construction_of(statement, first_by_formulas(statement).steps)
    given = {"A": {"point": [5, 5]}, "B": {"point": [5, -95]}}
    moved = apply(construction, {"given": given | {"AB": {"segment": [[5, 5], [5, -95]]}}})
    at = moved.construction.objects[moved.found["P"]].at
    assert at == pytest.approx(5 + 5j - 100j * (1 + math.sqrt(1 + math.sqrt(2))))


@pytest.mark.parametrize(("sides", "moves"), [(17, 20), (34, 40), (51, 40)])
def test_the_seventeenth_of_a_turn(sides, moves):
    statement = stated(f"given point O; given point A; goal rotate(A, O, 360 / {sides})")
    verdict = verify(statement, next(recipes(statement)), mend=True)
    assert not verdict.fault
    assert count_moves(verdict.steps) <= moves


@pytest.mark.parametrize(
    "text",
    [
        f"tools circle; {POINTS}; goal towards(A, B, AC)",
        f"tools circle; {POINTS}; goal foot(C, line(A, B))",
        f"tools circle; {POINTS}; goal circumcircle(A, B, C)",
        f"tools circle; {POINTS}; goal rotate(A, B, 72)",
        f"{STEINER}; goal midpoint(A, B)",
        f"{STEINER}; goal towards(A, B, AC)",
        f"{STEINER}; goal reflect(C, line(A, B))",
    ],
)
def test_one_tool_does_the_work_of_both(text):
    statement = stated(text)
    with_both = replace(statement, tools=("line", "circle"))
    source = construction_of(with_both, verify(with_both, next(recipes(with_both)), True).steps)
    verdicts = (verify(statement, s, mend=True) for s in translations(source, statement.tools))
    steps = next(verdict.steps for verdict in verdicts if not verdict.fault)
    assert {step.op for step in steps} <= {*statement.tools, "intersect", "free_point"}


def test_the_compass_draws_no_line():
    with_both = stated(f"{POINTS}; goal perpendicular_bisector(A, B)")
    source = construction_of(with_both, next(recipes(with_both)))
    assert not list(translations(source, ["circle"]))


def test_the_planner_ends_what_formulas_begin():
    statement = stated(
        "given point A; given point M; given point H; find point B; find point C;"
        "where M = midpoint(B, C); where H = orthocenter(A, B, C)"
    )
    steps = first_by_formulas(statement).steps
    verdicts = (
        verify(statement, s, True) for s in filter(None, with_planned_tail(statement, steps))
    )
    shorter = next(verdict.steps for verdict in verdicts if not verdict.fault)
    assert count_moves(shorter) < count_moves(steps)


def test_a_proof_that_never_ends_does_not_hold_up_the_formulas(monkeypatch):
    monkeypatch.setattr(impossibility, "prove", lambda _: itertools.repeat(None))
    monkeypatch.setattr(plans, "plans", lambda *_: itertools.repeat(None))
    statement = stated(RATIO.format("x^4 + x^3 - 6*x^2 - x + 1 = 0"))
    deadline = Deadline(300)
    solution = solve(statement, deadline, watch=lambda found: found.steps and deadline.interrupt())
    assert solution.status == "solved"
