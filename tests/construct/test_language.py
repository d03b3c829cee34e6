import contextlib
import random
import re

import pytest

from construct_search import InputError, from_text, load, solve
from construct_search.sources import examples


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
        "given segment AB; given point P\ngoal towards(A, B, sqrt(2) * AB - -1), foot(P, BA)"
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


def test_an_answer_is_tried_on_the_whole_family():
    assert solve("midpoint", 200).members_solved == (100, 100)
    only_inside = "given segment AB\ngiven point P on AB\ngoal towards(A, B, 2 * AP)"
    held, tried = solve(from_text(only_inside), 200).members_solved
    assert 0 < held < tried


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
