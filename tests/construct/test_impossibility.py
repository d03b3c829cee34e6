import json
import random
from dataclasses import replace
from fractions import Fraction

import flint
import pytest

from construct_search import api
from construct_search.algebra.checking import fault_of
from construct_search.algebra.galois import obstruction
from construct_search.algebra.impossibility import prove
from construct_search.algebra.polynomials import OutOfReach, divides, factors_of
from construct_search.formats.proofs import answer_proof
from construct_search.formats.text.reading import from_text
from construct_search.pipeline.solution import solution_to_json
from puzzle_io import InputError

RATIO = "given segment AB; find point P on ray(A, B); let x = AP / AB; where {}; goal P"
TRISECTION = "goal angle(A, V, angle AVB / 3)"
BISECTORS = (
    "given point A; given point M; given point T; find point B; find point C;"
    "where M = midpoint(B, C); where T = intersection(angle_bisector(C, B, A), line(C, A))"
)


def stated(text):
    return from_text(text.replace(";", "\n"))


def proof_of(text):
    return next(filter(None, prove(stated(text))), None)


@pytest.mark.parametrize(
    ("text", "degree"),
    [
        (RATIO.format("x^3 = 2"), 3),
        (RATIO.format("x^4 = x + 1"), 4),
        (RATIO.format("x^8 = x + 1"), 8),
        (RATIO.format("x^3 = sqrt(2)"), 6),
        (RATIO.format("(x^3 - 2) * (x + 3) = 0"), 3),  # the other root is off the ray
        (RATIO.format("(x^3 - 2) * (x - 1) = 0"), 3),  # the other root is the given B
        (RATIO.format("(x^3 - 2) * (x - 3) = 0; where x < 2"), 3),
        ("given point O; given point A; goal inscribed_polygon(O, A, 7)", 3),
        ("given point O; given point A; goal rotate(A, O, 360 / 11)", 5),
        ("given segment AB; goal angle(B, A, 20)", 3),
        ("given segment AB; given r = angle(B, A, 20); goal angle(B, A, 360 / 7)", 3),
        (f"given angle AVB; {TRISECTION}", 3),
        (f"given angle AVB; assume angle AVB = 60; {TRISECTION}", 3),
        (f"given angle AVB at (300, 200), (100, 200), (160, 120); {TRISECTION}", 3),
        (f"given angle AVB; assume AB = AV; assume AB = BV; {TRISECTION}", 3),
        (BISECTORS, 3),
    ],
)
def test_an_impossibility_is_proved_and_rechecked(text, degree):
    proof = proof_of(text)
    assert len(proof.goals[0].polynomial) - 1 == degree
    assert f"degree {degree}" in proof.reason
    assert fault_of(stated(text), proof) == ""


@pytest.mark.parametrize(
    "text",
    [
        RATIO.format("x^3 = 8"),
        RATIO.format("x^4 = 2"),
        RATIO.format("x^6 = 8"),
        RATIO.format("(x^3 - 2) * (x - 3) = 0"),  # any one solution will do
        "given segment AB; find point P on ray(A, B); find point Q on ray(A, B);"
        "where AP^3 = 2 * AB^3; where AQ * AB^2 = AP^3; goal Q",
        "given point O; given point A; goal inscribed_polygon(O, A, 17)",
        "given point O; given point A; goal rotate(A, O, 20); goal rotate(A, O, 3)",
        "given segment AB; given r = angle(B, A, 20); goal angle(B, A, 10)",
        "given angle AVB; goal angle(A, V, angle AVB / 4)",
        f"given angle AVB; assume angle AVB = 90; {TRISECTION}",
        f"given angle AVB at (300, 200), (100, 200), (100, 50); {TRISECTION}",
        "given point A; given point H; given point I; find point B; find point C;"
        "where H = orthocenter(A, B, C); where I = center(incircle(A, B, C))",
        "given point A; given point M; given point G; find point B; find point C;"
        "where M = midpoint(A, B); where G = centroid(A, B, C)",
    ],
)
def test_nothing_is_proved_of_what_can_be_constructed(text):
    assert proof_of(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "given segment AB; find point P on ray(A, B); where AP^3 = 2000000",
        "given angle AVB; assume angle AVB = 20; goal angle(A, V, 40)",
        "given segment AB; goal angle(B, A, 20.0001)",
    ],
)
def test_what_the_algebra_cannot_state_is_given_up(text):
    with pytest.raises(OutOfReach):
        proof_of(text)


def test_nested_square_roots_never_have_an_obstruction():
    rng, x = random.Random(0), flint.fmpz_poly([0, 1])
    for _ in range(40):
        nested = x
        for _ in range(3):
            nested = nested**2 + rng.randint(-9, 9) * nested + rng.randint(-9, 9)
        for factor, _ in nested.factor()[1]:
            assert obstruction(tuple(map(int, factor.coeffs()))) is None


def test_factors_with_long_coefficients_are_found():
    x, y = flint.fmpz_mpoly_ctx.get(("v", 2), "lex").gens()
    factors = [x + 2**80 * y, x + 3**80 * y]
    assert factors_of(factors[0] * factors[1]) == factors


def test_a_polynomial_divides_its_multiples():
    x, y = flint.fmpz_mpoly_ctx.get(("v", 2), "lex").gens()
    p = x * x - 3 * y
    assert all(divides(p, times * p) for times in (0, 1, -4, x + 1))
    assert not any(divides(p, other) for other in (p + 1, x, x * p + y))


def test_a_false_certificate_is_refused():
    statement, proof = stated(BISECTORS), proof_of(BISECTORS)
    (goal,) = proof.goals
    for change in (
        {"polynomial": (-2, 0, 0, 1), "prime": 7, "factor_degree": 3},
        {"polynomial": (-8, 0, 0, 1)},
        {"prime": 4},
        {"axes": ("A", "B")},
        {"factor_degree": 5},
        {"quantity": "T.x"},
        {"figure": {}},
        {"figure": dict.fromkeys(goal.figure, Fraction(1, 3))},
    ):
        assert fault_of(statement, replace(proof, goals=(replace(goal, **change),)))


def test_a_certificate_must_cover_every_solution():
    proof = proof_of(RATIO.format("x^3 = 2"))
    assert "may have a solution" in fault_of(stated(RATIO.format("(x^3 - 2) * (x - 3) = 0")), proof)


def test_solving_ends_with_the_proof_and_its_certificate():
    solution = api.solve(stated(RATIO.format("x^3 = 2")), timeout=600)
    document = json.loads(json.dumps(solution_to_json(solution)))
    assert (solution.status, solution.steps) == ("impossible", ())
    assert "degree 3" in document["message"]
    assert answer_proof(document) == solution.proof
    document["certificate"][0]["polynomial"][0] = 1.5
    with pytest.raises(InputError, match="polynomial"):
        answer_proof(document)


def test_a_problem_past_the_algebras_limits_says_which():
    statement = stated("given point O; given point A; goal rotate(A, O, 360/2003)")
    solution = api.solve(statement, timeout=600, max_moves=3)
    assert solution.status == "no_solution"
    assert "1440 parts" in solution.message
