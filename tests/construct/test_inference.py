import cmath
import json
import math
import random
import subprocess
import sys
from fractions import Fraction

import pytest

from construct_search import Circle, Point, Problem, Straight, from_text, solve
from construct_search.formats.problems import problem_from_json, problem_to_json
from construct_search.geometry.crossings import distance_to_cover
from construct_search.geometry.shapes import moved
from construct_search.infer.diagram import Item, MarkedAngle, MarkedLength
from construct_search.infer.numbers import read_rounded, with_conditions
from construct_search.infer.reading import read_diagram
from construct_search.infer.rounding import rounding_of
from construct_search.vision.styles import COMPUTED, ON_PIXELS


def rounded(problem, decimals):
    text = json.dumps(problem_to_json(problem))
    return problem_from_json(json.loads(text, parse_float=lambda x: round(float(x), decimals)))


def problem_of(given, *goal):
    return Problem({name: Point(at) for name, at in given.items()}, (goal,))


def gap(first, second):
    return max(distance_to_cover(a, b, 100) for a, b in zip(first, second, strict=True))


TRIANGLE = "given triangle ABC; "
TEXTS = [
    TRIANGLE + "goal incircle(A, B, C)",
    TRIANGLE + "goal circumcircle(A, B, C)",
    TRIANGLE + "goal orthocenter(A, B, C)",
    TRIANGLE + "goal angle_bisector(B, A, C)",
    TRIANGLE + "goal towards(A, B, sqrt(AB * AC))",
    "given segment AB; goal divide(A, B, 3/7)",
    "given segment AB; goal regular_polygon(A, B, 5)",
    "given square ABCD; goal circle(midpoint(A, C), AB / 2)",
    "given line m; given point P; goal reflect(P, m)",
    "given circle c; given point P on c; goal tangent(P, c)",
]


@pytest.mark.parametrize("decimals", [2, 7])
@pytest.mark.parametrize("text", TEXTS)
def test_rounded_numbers_give_the_relations_of_the_true_figure(text, decimals):
    typed = rounded(true := from_text(text).problem, decimals)
    reading = read_rounded(typed, rounding_of(typed))
    assert not reading.doubt
    assert not reading.statement.is_bare
    assert gap(reading.problem.goals[0], true.goals[0]) < 10 * 10.0**-decimals


def test_rounded_numbers_are_solved_at_the_right_length_with_what_was_assumed():
    solution = solve(problem_of({"A": 0j, "B": 4 + 0j}, Point(2 + 3.464j)), 200)
    assert (solution.moves, solution.shortest) == (2, True)
    assert "rounded to 3 decimals" in solution.relations[0]
    assert "AB = AC" in solution.relations
    assert solution.problem.goals[0][0].at == pytest.approx(2 + 12**0.5 * 1j, abs=1e-12)


@pytest.mark.parametrize(("origin", "size"), [(1e9 + 1e9j, 1), (3e7, math.pi), (0, 0.01)])
def test_a_far_or_tiny_figure_is_answered_in_its_own_coordinates(origin, size):
    a, b = origin + size * (0.1 + 0.2j), origin + size * (1.3 + 0.7j)
    c = a + (b - a) * cmath.rect(1, math.pi / 3)
    problem = problem_of({"A": a, "B": b}, Point(c))
    solution = solve(problem if origin else rounded(problem, 6), 200)
    assert solution.moves == 2
    assert abs(solution.steps[-1].at - c) < 1e-5
    assert abs(solution.problem.given["B"].at - b) < 1e-5


def test_rounded_numbers_with_no_reading_blame_the_rounding_and_prove_nothing():
    solution = solve(problem_of({"A": 0j, "B": 4 + 0j}, Point(1.234567 + 2.718281j)), max_moves=2)
    assert (solution.status, solution.searched) == ("no_solution", -1)
    assert "rounded to 6 decimals, which is the likely cause" in solution.message
    assert "none within" not in solution.message


def test_short_numbers_that_are_exact_assume_nothing():
    solution = solve(problem_of({"A": 0.1 + 0.2j, "B": 1.4 + 0.7j}, Point(0.75 + 0.45j)), 200)
    assert (solution.moves, solution.relations) == (4, ())


def test_significant_digits_count_as_rounding():
    a, b = 1234.5678 + 2.3456789j, 1500.1234 + 301.98765j
    c = a + (b - a) * cmath.rect(1, math.pi / 3)
    a, b, c = (complex(float(f"{z.real:.6g}"), float(f"{z.imag:.6g}")) for z in (a, b, c))
    typed = problem_of({"A": a, "B": b}, Point(c))
    assert not read_rounded(typed, rounding_of(typed)).doubt


def test_names_that_the_language_lacks_are_kept():
    typed = problem_of({"first; goal": 0j, "on": 4 + 0j}, Point(2 + 3.464j))
    solution = solve(typed, 200)
    assert (solution.moves, set(solution.problem.given)) == (2, {"first; goal", "on"})


def test_full_precision_needs_no_inference():
    program = (
        "import sys, construct_search as c, construct_search.pipeline.coordinates as k;"
        "p = c.load('incircle').problem; assert not k.rounding_of(p) and not k.may_coincide(p);"
        "assert not {'cv2', 'construct_search.infer.numbers'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("turn", [1, cmath.rect(math.pi, 1)])
def test_a_coincidence_that_an_answer_leans_on_is_named(turn):
    def parallel_through(p):
        given = {"A": Point(0j), "B": Point(5 + 0j), "P": Point(p), "m": Straight("line", 0j, 5)}
        shapes = {name: moved(shape, lambda z: z * turn) for name, shape in given.items()}
        return solve(Problem(shapes, ((Straight("line", p * turn, (p + 1) * turn),),)), 200)

    leaning, general = parallel_through(3 + 4j), parallel_through(2 + 7j)
    assert (leaning.moves, leaning.relations) == (3, ("AP = AB",))
    assert (general.moves, general.relations) == (4, ())


def test_exact_coordinates_get_conditions():
    problem = from_text(TRIANGLE + "goal incircle(A, B, C)").problem
    statement = with_conditions(problem)
    assert [condition.relation for condition in statement.conditions] == ["touches"] * 3
    assert gap(statement.problem.goals[0], problem.goals[0]) < 1e-9
    assert with_conditions(problem_of({"A": 0j, "B": 1 + 0j}, Point(math.pi + math.e * 1j))) is None


def diagram(style, points, curves, **marks):
    """Points are given, and so are the curves but for the last. Curves join named points."""
    items = [Item(name, Point(at), "given", 0.03) for name, at in points.items()]
    for k, (ends, a, b) in enumerate(curves):
        role = "goal" if k == len(curves) - 1 else "given"
        shape = Straight("segment" if len(ends) == 2 else "ray", a, b)
        items.append(Item(f"s{k}", shape, role, 0.02, (a, b), tuple(map([*points].index, ends))))
    return style._replace(items=tuple(items), **marks)


def angle_diagram(style, degrees, **marks):
    at, way = 50 + 200j, cmath.rect(200, -math.radians(degrees))
    return diagram(style, {"A": at}, [("A", at, at + 200), ("A", at, at + way)], **marks)


def test_a_marked_value_outranks_a_better_fit():
    mark = MarkedAngle((1, 2), (1, 1 - 1j), degrees=Fraction(58))
    assert read_diagram(angle_diagram(ON_PIXELS, 60)).relations == ("s0 and s1 make 60°",)
    marked = read_diagram(angle_diagram(ON_PIXELS, 60, angles=(mark,)))
    assert marked.relations == ("s0 and s1 make 58°",)
    assert marked.problem.goals[0][0].direction == pytest.approx(cmath.rect(1, -math.radians(58)))


def test_a_mark_that_the_drawing_contradicts_is_refused():
    mark = MarkedAngle((1, 2), (1, 1 - 1j), degrees=Fraction(20))
    assert (
        "20°, unlike the drawing"
        in read_diagram(angle_diagram(ON_PIXELS, 60, angles=(mark,))).doubt
    )


def divided(style, share, **marks):
    a, b = 100 + 100j, 500 + 130j
    items = (
        Item("A", Point(a), "given", 0.04),
        Item("B", Point(b), "given", 0.04),
        Item("P", Point(a + share * (b - a)), "goal", 0.04),
        Item("AB", Straight("segment", a, b), "given", 0.01, (a, b), (0, 1)),
    )
    return read_diagram(style._replace(items=items, **marks))


def test_ticks_excuse_a_miss_that_would_otherwise_be_refused():
    assert "no simple" in divided(COMPUTED, 0.495).doubt
    ticks = MarkedLength((0, 2), "ticks"), MarkedLength((2, 1), "ticks")
    reading = divided(COMPUTED, 0.495, lengths=ticks)
    assert not reading.doubt
    a, b = (reading.problem.given[name].at for name in "AB")
    assert reading.problem.goals[0][0].at == pytest.approx((a + b) / 2, abs=1e-9)


def test_a_printed_ratio_is_favoured():
    assert divided(ON_PIXELS, 4 / 11).doubt
    assert "4/11" in divided(ON_PIXELS, 4 / 11, ratios=(Fraction(7, 4),)).text


def test_chance_is_seldom_taken_for_a_relation():
    rng = random.Random(0)
    readings = [read_diagram(angle_diagram(COMPUTED, rng.uniform(10, 170))) for _ in range(100)]
    assert sum(not reading.doubt for reading in readings) <= 2


def test_a_readings_text_states_the_same_problem_and_can_be_corrected():
    reading = divided(COMPUTED, 0.6)
    assert "let P = divide(B, A, 2/5)" in reading.text
    assert from_text(reading.text).problem == reading.problem
    corrected = from_text(reading.text.replace("2/5", "3/7")).problem
    a, b = (corrected.given[name].at for name in "AB")
    assert corrected.goals[0][0].at == pytest.approx(b + 3 / 7 * (a - b))


def test_a_drawn_heptagon_is_impossible():
    centre, corners = (
        300 + 200j,
        [300 + 200j + cmath.rect(150, 0.3 + math.tau * k / 7) for k in range(8)],
    )
    given = {"O": Point(centre), "A": Point(corners[0]), "c": Circle(centre, 150)}
    sides = tuple(Straight("segment", corners[k], corners[k + 1]) for k in range(7))
    assert solve(rounded(Problem(given, (sides,)), 2), 60).status == "impossible"
