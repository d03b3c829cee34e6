import cmath
import json
import random

import pytest
from figures import steps_of

from construct_search import (
    Circle,
    InputError,
    Point,
    Straight,
    apply,
    from_text,
    numbered_steps,
    solve,
    verify,
)
from construct_search.geometry.crossings import covers
from construct_search.pipeline.solution import solution_to_json

BISECTOR = "given triangle ABC; let w = angle_bisector(B, A, C); goal w"


def triangle(a, b, c):
    corners = dict(zip("ABC", (a, b, c), strict=True))
    sides = {p + q: Straight("segment", corners[p], corners[q]) for p, q in ("AB", "BC", "CA")}
    return {name: Point(at) for name, at in corners.items()} | sides


def triangles(count):
    """Of every shape and size, and turned either way."""
    rng = random.Random(5)
    for _ in range(count):
        a, size = complex(rng.gauss(0, 99), rng.gauss(0, 99)), 10 ** rng.uniform(0, 3)
        turn = rng.uniform(0, 7)
        angle = rng.choice([-1, 1]) * rng.choice([rng.uniform(0.1, 3), cmath.pi / 2])
        yield (
            a,
            a + cmath.rect(size, turn),
            a + cmath.rect(size * 5 ** rng.uniform(-1, 1), turn + angle),
        )


def first_answer(source, **options):
    def stop(finding):
        if finding.steps:
            raise KeyboardInterrupt

    return solve(source, 300, watch=stop, **options)


@pytest.fixture(scope="module")
def bisector():
    return solve(from_text(BISECTOR), 300)


def test_a_triangles_bisector_holds_for_every_triangle(bisector):
    assert bisector.members_solved == (100, 100)
    for a, b, c in triangles(60):
        wanted = Straight("line", a, a + (b - a) / abs(b - a) + (c - a) / abs(c - a))
        assert covers(
            apply(bisector, triangle(a, b, c)).construction.objects["w"], wanted, abs(b - a)
        )


def test_the_goal_keeps_the_users_name_and_is_named_last(bisector):
    assert numbered_steps(bisector.construction)[-1] == "The answer is the line w."


def test_a_special_trick_is_refused_and_mended_by_extending_a_side():
    statement = from_text(BISECTOR)
    a, b, c = (statement.problem.given[name].at for name in "ABC")
    d = a + (b - a) * abs(c - a) / abs(b - a)
    steps = steps_of(
        "k circle A C; D intersect k AB; e circle C A; f circle D A; E intersect e f; l line A E",
        D=d,
        E=c + d - a,
    )
    assert "holds for only" in verify(statement, steps).fault
    mended = verify(statement, steps, mend=True)
    assert (mended.fault, mended.members_solved) == ("", (100, 100))
    assert ("line", ("A", "B")) in [(step.op, step.inputs) for step in mended.steps]


def test_a_trick_with_an_unrelated_given_never_displaces_the_method():
    solution = first_answer(from_text("given circle c; given triangle ABC; goal center(c)"))
    far_away = triangle(900 + 0j, 930 + 5j, 910 + 40j) | {"c": Circle(3 + 4j, 20)}
    moved = apply(solution, far_away).construction
    assert moved.objects[moved.reaching[0]].at == pytest.approx(3 + 4j)


def test_the_words_state_each_choice_and_each_proviso():
    statement = from_text("given line m; given point P; goal perpendicular(P, m)")
    words = " ".join(numbered_steps(solve(statement, 300).construction))
    assert "other than P" in words
    words = " ".join(numbered_steps(solve("equilateral-triangle", 300).construction))
    assert "on the left as you go from A to B" in words or "right as you go from B to A" in words


def test_apply_answers_each_figure_with_the_same_steps(run, tmp_path):
    text = "given point P; given circle c; given O = center(c); goal tangent(P, c)"
    answer = solution_to_json(first_answer(from_text(text)))
    (tmp_path / "answer.json").write_text(json.dumps(answer))
    for name, (at, centre) in {"out": (90, 0), "in": (3, 0), "odd": (90, 7)}.items():
        given = {"P": [at, 0], "O": [centre, 0]}
        given = {k: {"point": xy} for k, xy in given.items()}
        given["c"] = {"circle": {"center": [0, 0], "radius": 10}}
        (tmp_path / f"{name}.json").write_text(json.dumps({"given": given}))
    result = run("construct", "apply", "--json", "answer.json", "out.json", "in.json", "odd.json")
    outside, inside, odd = map(json.loads, result.stdout.splitlines())
    assert [{**s, "at": 0} for s in outside["steps"]] == [{**s, "at": 0} for s in answer["steps"]]
    (x, y), (u, v) = outside["goal"][0]["line"]
    assert abs(Straight("line", complex(x, y), complex(u, v)).offset(0j)) == pytest.approx(10)
    assert (inside["status"], odd["status"]) == ("no_solution", "error")
    assert "given.O is not where" in odd["message"]


def test_apply_names_the_step_that_cannot_be_carried_out():
    given = {"A": {"point": [0, 0]}, "B": {"point": [4, 0]}, "m": {"line": [[0, 1], [1, 1]]}}
    steps = [
        {"id": "c", "op": "circle", "center": "A", "through": "B"},
        {"id": "X", "op": "intersect", "of": ["c", "m"], "at": [4, 1]},
    ]
    answer = {"given": given, "steps": steps}
    assert apply(answer, {"given": given | {"B": {"point": [0, 2]}}}).steps[1].at == pytest.approx(
        3**0.5 + 1j
    )
    failed = apply(answer, {"given": given | {"B": {"point": [0.5, 0]}}})
    assert (failed.status, failed.message) == ("no_solution", "step 2 (X): c and m do not meet")
    with pytest.raises(InputError, match="needs a line"):
        apply(answer, {"given": given | {"m": {"point": [1, 1]}}})
