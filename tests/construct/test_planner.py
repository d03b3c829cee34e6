"""The planner, counted in rounds so that no test depends on the machine's speed."""

import itertools

import numpy as np
import pytest

from construct_search import InputError, from_text, solve
from construct_search.drafting.pen import Pen
from construct_search.geometry.crossings import covers
from construct_search.geometry.shapes import Circle, Point, Straight
from construct_search.model.statement import statement_of
from construct_search.model.steps import count_moves
from construct_search.pipeline.sources import load
from construct_search.search.planner import keys
from construct_search.search.planner.candidates import CIRCLE
from construct_search.search.planner.plans import plans
from construct_search.search.planner.tools import TOOLS
from construct_search.verification.verdict import verify

ROUNDS = 400
TRIANGLE = "given point A; given point M; given point I; find point B; find point C; goal B, C; "
TOUCHING = "find circle w; goal w; given point P; where P on w; "


def first_answer(statement, **options):
    planned = filter(None, itertools.islice(plans(statement, **options), ROUNDS))
    verdicts = (verify(statement, steps, mend=True) for steps in planned)
    return next(verdict for verdict in verdicts if not verdict.fault)


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_draws_what_its_formula_says(name):
    rng, tool = np.random.default_rng(len(name)), TOOLS[name]
    at = (rng.normal(size=7) + 1j * rng.normal(size=7)).tolist()
    at[2] = at[1] + 3 * (at[4] - at[3])  # the first length is the longer
    kinds = {
        "perpendicular": "pl",
        "parallel": "pl",
        "angle_bisector": "ll",
        "outer_bisector": "ll",
        "polar": "pc",
        "radical_axis": "cc",
        "times": "c",
        "turned": "pl",
    }.get(name.split()[0], "p" * tool.arity)
    ends = [(at[k], at[k] if kind == "p" else at[k + 3]) for k, kind in enumerate(kinds)]
    make = {
        "p": lambda a, _: Point(a),
        "l": lambda a, b: Straight("line", a, b),
        "c": lambda a, b: Circle(a, abs(b - a)),
    }
    pen = Pen({f"g{k}": make[kind](*ends[k]) for k, kind in enumerate(kinds)}, 1.0)
    a, b = tool.formula(*(tuple(np.array([z]) for z in pair) for pair in ends))
    like = make["c" if tool.kind == CIRCLE else "l"](a.item(), b.item())
    assert covers(tool.draw(pen, like, *pen.given.values()).shape, like, 1.0)


@pytest.mark.parametrize("seed", range(4))
def test_sorting_finds_the_pairs_that_comparing_does(seed):
    rng = np.random.default_rng(seed)
    table, is_valid = rng.integers(12, size=(5, 9)), rng.random((5, 9)) < 0.8
    equal, adjacent = set(), set()
    for row, key in itertools.product(range(5), range(12)):
        here, above = (np.flatnonzero((table[row] == k) & is_valid[row]) for k in (key, key + 1))
        equal |= {(row, *here[:2])} if len(here) > 1 else set()
        adjacent |= {(row, here[0], above[0])} if key % 2 == 0 and len(here) * len(above) else set()
    found = [{*map(tuple, np.c_[hit])} for hit in keys.pairs_in_rows(table, is_valid)]
    assert found == [equal, adjacent]


def test_a_lookup_finds_the_cheapest_entry():
    lookup = keys.Lookup(np.array([7, -3, 7, 1 << 21]), np.array([2.0, 0.0, 1.0, 0.0]))
    found = lookup.find(np.array([[0, 7], [-3, 8]]))
    assert np.transpose(found).tolist() == [[0, 1, 2], [1, 0, 1]]


@pytest.mark.parametrize(
    "text",
    [
        TRIANGLE + "where M = midpoint(B, C); where I = center(incircle(A, B, C))",
        TOUCHING + "given line m; given circle c; where w touches m; where w touches c",
        # Lengths that share an end, and one that stands alone.
        "given triangle ABC; given segment PQ; given point O; given point T; find point X; goal X;"
        "where OX = AB; where TX = (BC + PQ) / 2",
        # The two circles cross in the usual figure, but not in all.
        "given circle c; given circle d; given point P; find point X on c; find point Y on d;"
        "where P = midpoint(X, Y); goal X, Y",
    ],
)
def test_a_problem_with_conditions_gets_a_general_construction(text):
    verdict = first_answer(from_text(text))
    assert verdict.members_solved[0] >= 98
    assert count_moves(verdict.steps) <= 45


@pytest.mark.parametrize(
    "text",
    [
        "given segment AB; given segment CD; given ray EF; goal towards(E, F, sqrt(AB * CD))",
        "given triangle ABC; given ray PQ; goal towards(P, Q, sqrt(area(ABC)))",
        TOUCHING + "given angle AVB; where w touches VA; where w touches VB",
        "given ray AB; goal angle(B, A, 3)",
        "tools circle; given point A; given point B; goal midpoint(A, B)",
        "given square ABCD; goal regular_polygon(A, B, 8)",
    ],
)
def test_bare_coordinates_get_an_answer(text):
    assert first_answer(statement_of(from_text(text).problem)).steps


def test_plans_repeat_and_keep_to_their_limits():
    statement = statement_of(load("circumcircle").problem)
    runs = [[*itertools.islice(plans(statement, lambda: 8, 0), 8)] for _ in range(2)]
    assert runs[0] == runs[1]
    assert {count_moves(steps) for steps in runs[0] if steps} <= {7, 8}
    assert {step.op for steps in runs[0] for step in steps or ()} == {"line", "circle", "intersect"}


@pytest.mark.parametrize(
    ("name", "options", "uses"),
    [
        ("perpendicular", {"count": "tools"}, ["perpendicular"]),
        ("circle-center", {"count": "tools"}, 2),
        ("angle-bisector", {"tools": ["angle_bisector"]}, ["angle_bisector"]),
        ("parallel", {"tools": ["perpendicular"]}, ["perpendicular", "perpendicular"]),
    ],
)
def test_each_named_tool_counts_one(name, options, uses):
    solution = solve(name, 300, **options)
    tools = [part.tool for part in solution.parts]
    assert uses in (tools, len(tools))
    assert not verify(solution.statement, solution.steps).fault
    assert not solution.shortest


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tools": ["paralel"]}, "did you mean 'parallel'"),
        ({"count": "steps"}, "unknown score"),
        ({"count": "tools", "textbook": True}, "cannot be counted"),
    ],
)
def test_a_wrong_way_of_counting_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        solve("midpoint", **options)
