import cmath
import math
from dataclasses import replace

import pytest
from figures import TWO_POINTS, reach, steps_of

from construct_search import Circle, Point, Problem, Step, Straight, from_text, verify
from construct_search.model.replay import replay
from construct_search.model.steps import Choice

BISECTOR = "c circle A B; d circle B A; P intersect c d; Q intersect c d; l line P Q"
MIDPOINT = steps_of(f"{BISECTOR}; m line A B; M intersect l m", P=1j, Q=-1j)


def bisections(a, b, share, count):
    """Closes in on a share of the way from A to B by halving, digit by digit from the last."""
    steps, name, at = [Step("m", "line", ("A", "B"))], "A", a
    for k in range(count, 0, -1):
        end, to = ("B", b) if int(share * 2**k) % 2 else ("A", a)
        if at != to:
            middle, up = (at + to) / 2, (to - at) * 1j
            steps += steps_of(
                f"c{k} circle {name} {end}; d{k} circle {end} {name}; P{k} intersect c{k} d{k};"
                f"Q{k} intersect c{k} d{k}; l{k} line P{k} Q{k}; M{k} intersect l{k} m",
                **{f"P{k}": middle + up, f"Q{k}": middle - up},
            )
            name, at = f"M{k}", middle
    return steps


def test_a_fault_names_its_step_or_its_miss():
    problem = reach(0.5)
    assert not verify(problem, MIDPOINT).fault
    assert "step 1 (c): Z is not in" in verify(problem, steps_of("c circle A Z")).fault
    assert "tool is not allowed" in verify(replace(problem, tools=("circle",)), MIDPOINT).fault
    assert "missed by 1e-09" in verify(reach(0.5 + 1e-9), MIDPOINT).fault
    assert verify(problem, MIDPOINT[:-1]).fault == (
        "the goal point is where l meets m, but no step marks it"
    )


def test_a_rule_must_agree_with_its_at():
    steps = [*MIDPOINT[:2], replace(MIDPOINT[2], rule=Choice("second")), *MIDPOINT[3:]]
    assert "disagree" in verify(reach(0.5), steps).fault


@pytest.mark.parametrize("distance", [1e-3, 1, 1e4, 1e9, 1e14])
def test_a_free_point_never_carries_the_answer(distance):
    third = cmath.rect(1, math.radians(20))
    problem = Problem(TWO_POINTS, ((Straight("ray", 0j, third),),))
    assert (
        "carry" in verify(problem, steps_of("X free_point; l line A X", X=distance * third)).fault
    )
    problem = Problem(TWO_POINTS | {"c": Circle(0j, 1)}, ((Point(third),),))
    assert "carry" in verify(problem, steps_of("X free_point c", X=distance * third)).fault


@pytest.mark.parametrize("asked", [1 + 0j, 5 + 0j, 1e9 + 3j])
def test_a_free_point_cannot_be_pushed_against_the_end_of_a_segment(asked):
    given = {"s": Straight("segment", 0j, 1 + 0j), "P": Point(1j)}
    problem = Problem(given, ((Straight("line", 1j, 1 + 0j),),))
    assert "carry" in verify(problem, steps_of("X free_point s; l line P X", X=asked)).fault


@pytest.mark.parametrize("reach_of_x", [1e-4, 0.02, 1, 300])
def test_a_true_answer_holds_wherever_its_free_point_lies(reach_of_x):
    vertex, turn, other = 0.3 + 0.7j, cmath.rect(1, 0.4), cmath.rect(1, 1.4)
    given = {
        "V": Point(vertex),
        "a": Straight("ray", vertex, vertex + turn),
        "b": Straight("ray", vertex, vertex + other),
    }
    steps = steps_of(
        "X free_point a; c circle V X; Y intersect c b; d circle X V; e circle Y V;"
        "Z intersect d e; l line V Z",
        X=vertex + reach_of_x * turn,
        Z=vertex + reach_of_x * (turn + other),
    )
    goal = Straight("ray", vertex, vertex + turn + other)
    assert not verify(Problem(given, ((goal,),)), steps).fault


def test_spelling_out_the_digits_proves_nothing():
    share = 2 ** (1 / 3) - 1
    steps = bisections(0j, 1 + 0j, share, 52)
    assert replay(TWO_POINTS, steps, 1)[steps[-1].id].at == pytest.approx(share, abs=1e-15)
    assert "can't be told from an approximation" in verify(reach(share), steps).fault


def test_words_tell_a_long_exact_answer_from_an_approximation():
    def fault(share, text):
        statement = from_text(f"given point A; given point B; goal divide(A, B, {text})")
        a, b = (point.at for point in statement.problem.given.values())
        return verify(statement, bisections(a, b, share, 50)).fault

    assert "missed by" in fault(1 / 3, "1/3")
    assert not fault(2731 / 4096, "2731/4096")


def test_a_quick_iteration_is_no_construction():
    """Each round of two lines takes a point of m fifty times nearer to where m meets n."""
    given = {"m": Straight("line", 0j, 1 + 0j), "n": Straight("line", 0j, 1j), "X0": Point(1 + 0j)}
    given |= {"P": Point(-2 + 0.04j), "Q": Point(-2 + 2.1j)}
    script = "a{0} line P X{0}; Y{0} intersect a{0} n; b{0} line Q Y{0}; X{1} intersect b{0} m"
    steps = [step for k in range(9) for step in steps_of(script.format(k, k + 1))]
    assert 0 < abs(replay(given, steps, 1)["X9"].at) < 1e-14
    fault = verify(Problem(given, ((Point(0j),),)), steps).fault
    assert "can't be told from an approximation" in fault
