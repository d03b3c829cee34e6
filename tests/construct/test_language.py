import contextlib
import itertools
import random
import re

import pytest

from construct_search import InputError, Straight, from_text, load
from construct_search.formats.text.examples import examples
from construct_search.geometry.shapes import anchors


def objects(text):
    problem = from_text(text).problem
    return problem.given, problem.goals[0]


def test_the_triangles_centres_obey_eulers_line_and_formula():
    _, (around, inside, ortho, centroid) = objects(
        "given triangle ABC\ngoal circumcircle(A,B,C), incircle(A,B,C), "
        "orthocenter(A,B,C), centroid(A,B,C)"
    )
    assert ortho.at - centroid.at == pytest.approx(2 * (centroid.at - around.center))
    assert abs(around.center - inside.center) ** 2 == pytest.approx(
        around.radius * (around.radius - 2 * inside.radius)
    )


def test_two_names_are_a_length_or_a_line_as_needed():
    given, (far, foot) = objects(
        "given segment AB; given point P\ngoal towards(A, B, sqrt(2) * AB - -1 px), foot(P, BA)"
    )
    a, b, p = (given[name].at for name in "ABP")
    assert abs(far.at - a) == pytest.approx(2**0.5 * abs(b - a) + 1)
    assert ((p - foot.at) / (b - a)).real == pytest.approx(0, abs=1e-12)


def test_tangents_touch_and_regular_polygons_close():
    given, (tangent,) = objects("given point P; given circle c; goal tangent(P, c, 2)")
    assert abs(tangent.foot(given["c"].center) - given["c"].center) == pytest.approx(
        given["c"].radius
    )
    given, sides = objects("given segment AB; goal regular_polygon(A, B, 5)")
    assert sides[0].b == pytest.approx(given["B"].at)
    assert [side.extent[1] for side in sides] == pytest.approx([given["AB"].extent[1]] * 5)


def test_ordinary_notation():
    plain = objects("given segment AB; goal rotate(divide(A, B, 3/8), A, -30), circle(A, AB / 2)")
    typed = objects(
        "Given Segment AB; GOAL Rotate(divide(A, B, 3 ÷ 2^3), A, −30°), circle(A, .5 × AB)"
    )
    assert typed == plain


@pytest.mark.parametrize(
    "givens",
    [
        "given segment AB; given segment PQ; given segment RS",
        "given circle c; given circle d; given point A",
        "given circle c; given triangle ABC",
        "given line k; given line m; given segment AB",
    ],
)
def test_the_usual_figure_has_its_givens_well_apart(givens):
    given, _ = objects(f"{givens}; goal A")
    marks = [*{at for shape in given.values() for at in anchors(shape)}]
    assert min(abs(p - q) for p, q in itertools.combinations(marks, 2)) > 30
    lines = [shape for shape in given.values() if isinstance(shape, Straight)]
    for f, g in itertools.combinations(lines, 2):
        assert abs((f.direction / g.direction).imag) > 0.02


def test_stated_places_are_kept_and_assumptions_move_them_least():
    given, _ = objects(
        "given point A at (0, 0); given point B at (100, 0); given point C at (0.4, 80)\n"
        "assume AB perpendicular AC; goal midpoint(B, C)"
    )
    a, b, c = (given[name].at for name in "ABC")
    assert ((b - a) / (c - a)).real == pytest.approx(0, abs=1e-12)
    assert (a, b, c) == pytest.approx((0, 100, 0.4 + 80j), abs=0.3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "given point A\ngoal midpont(A, A)",
            "line 2, column 6: unknown function 'midpont'; did you mean 'midpoint'?",
        ),
        (
            "given point Apex\ngoal Apx",
            "line 2, column 6: unknown name 'Apx'; did you mean 'Apex'?",
        ),
        ("givn point A", "line 1, column 1: unknown statement 'givn'; did you mean 'given'?"),
        ("given triangel ABC", "did you mean 'triangle'?"),
        ("given triangle AB", "by its 3 points"),
        (
            "given circle c\ngoal midpoint(c, c)",
            "line 2, column 15: expected a point, not a circle",
        ),
        ("given point A\ngoal foot(A)", "expected foot(p, base)"),
        ("given point A\ngoal line(A, A)", "the two points are the same"),
        ("given point A\ngoal circle(A, 1/0)", "division by zero"),
        ("given point A; given point A", "A is already defined"),
        ("given point A\ngoal (A", "line 2, column 8: expected"),
        ("goal __import__('os')", "unexpected character"),
        ("let x = " + "-" * 50 + "1", "nested past the limit"),
        ("given point A; find point X; where X = 3", "a point cannot equal a number"),
        ("given segment AB; find point X; where AX = 2 * AB and AX = AB", "no figure was found"),
        ("".join(f"find point X{k};" for k in range(13)), "13 unknowns are past the limit"),
        ("given point A", "at least one goal"),
    ],
)
def test_errors_point_at_their_place(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        from_text(text)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "p.TXT").write_bytes(
        examples()["tangent"].replace("\n", "  # é\r\n").encode("utf-8-sig")
    )
    assert load(tmp_path / "p.TXT").problem == load("tangent").problem


def test_mangled_examples_raise_nothing_but_input_errors():
    rng, texts, accepted = random.Random(0), list(examples().values()), 0
    words = sorted({*re.findall(r"\w+|\S", " ".join(texts)), "\n", "0", "9" * 400})
    for _ in range(1500):
        tokens = re.findall(r'"[^"]*"|\w+|\S|\n', rng.choice(texts))
        tokens[rng.randrange(len(tokens))] = rng.choice(rng.choice([words, tokens]))
        with contextlib.suppress(InputError):
            accepted += bool(from_text(" ".join(tokens)).problem.goals)
    assert 50 < accepted < 1000
