import cmath
import itertools
import math
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jax
import numpy as np
import pytest
from figures import TWO_POINTS, reach
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from construct_search import Circle, Point, Problem, Straight, from_text, load, solve, verify
from construct_search.geometry.crossings import distance_to_cover, meeting_points
from construct_search.geometry.shapes import moved
from construct_search.model.steps import count_moves
from construct_search.search import arrays, batched, cores
from construct_search.search.exhaustive import exhaust
from construct_search.search.goal import goal_on
from construct_search.search.instance import set_up
from construct_search.search.portfolio import search
from puzzle_io.clock import NEVER

PHI = (1 + 5**0.5) / 2


def visited(method, problem, length):
    instance = set_up(load(problem))
    rounds = list(method(instance, goal_on(instance, instance.goals[0]), [()], length))
    found = {frozenset(arrays.keys(s.curves)) for p in rounds for s in p.sketches}
    minimal = {curves for curves in found if not any(other < curves for other in found)}
    return sum(p.figures for p in rounds), minimal


@pytest.mark.parametrize(
    ("tools", "counts"),
    [
        (("line", "circle"), [3, 3, 16, 205, 5886, 542_983]),
        (("circle",), [2, 1, 4, 44, 1084, 91_192]),
    ],
)
def test_each_set_of_curves_is_visited_once(tools, counts):
    """The counts are those of OEIS A383082 and A383083."""
    problem = replace(reach(math.pi + math.e * 1j), tools=tools)
    # The last two moves are worked backwards, and none of them leads anywhere.
    totals = [visited(exhaust, problem, depth + 2)[0] for depth in range(7)]
    assert np.diff(totals).tolist() == counts


@pytest.mark.parametrize(
    "goal",
    [
        (Point(0.5 + 0j),),
        (Straight("line", 0.5 + 0j, 0.5 + 1j), Point(2 + 0j)),
        (Straight("line", 0j, 1j),),
        (Straight("line", 1.5 + 0j, 1.5 + 1j),),
        (Circle(0.5 + 0j, 0.5),),
    ],
)
def test_batches_and_backtracking_find_the_same_answers(goal):
    problem = Problem(TWO_POINTS, (goal,))
    assert visited(batched.exhaust, problem, 5)[1] == visited(exhaust, problem, 5)[1] != set()


def test_batches_are_sharded_over_several_devices():
    code = """
import jax, construct_search as c
from construct_search.search import batched, goal, instance
given = {"A": c.Point(0j), "B": c.Point(1 + 0j)}
start = instance.set_up(c.load(c.Problem(given, ((c.Point(3.14159 + 2.71828j),),))))
wanted, play, shards = goal.goal_on(start, start.goals[0]), batched.children_of, set()
def watched(*arguments):
    children = play(*arguments)
    shards.update((s.device.id, len(s.data)) for s in children.figures.points.addressable_shards)
    return children
batched.children_of = watched
print(sum(p.figures for p in batched.exhaust(start, wanted, [()], 6)), sorted(shards))
"""
    output = subprocess.check_output(
        [sys.executable, "-c", code], text=True, env=os.environ | {"JAX_NUM_CPU_DEVICES": "2"}
    )
    assert output == f"{1 + 3 + 3 + 16 + 205} [(0, 32), (1, 32)]\n"


def test_batches_lower_for_cuda():
    instance = set_up(load(reach(0.5)))
    targets, tools = goal_on(instance, instance.goals[0]).targets(), np.ones(2, bool)
    sharding = NamedSharding(Mesh(jax.devices()[:1], ("batch",)), PartitionSpec("batch"))

    def one_step(frontier):
        options, counts = batched.options_of(frontier, targets, tools, 4, sharding)
        return batched.children_of(frontier, options, 0, sharding), counts

    with jax.enable_x64():
        frontier = batched.first_frontier(instance, [()], 4, batched.FIGURES_PER_DEVICE["gpu"])
        exported = jax.export.export(jax.jit(one_step), platforms=["cuda"])(frontier)
    assert exported.platforms == ("cuda",)
    assert "callback" not in exported.mlir_module()


def test_the_search_runs_where_jax_is_set_to_a_tpu():
    code = """
import construct_search as c
from construct_search.search import batched
problem = c.Problem({"A": c.Point(0j), "B": c.Point(1 + 0j)}, ((c.Point(0.2 + 0j),),))
print(c.solve(problem, 300).moves, batched.accelerators())
"""
    env = os.environ | {"JAX_PLATFORMS": "tpu"}
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env=env) == "6 ()\n"


def test_the_same_input_takes_the_same_course_on_any_cores(monkeypatch):
    def course():
        def watch(finding):
            seen.append((finding.figures, finding.steps))
            if finding.figures > 400_000:
                raise KeyboardInterrupt

        seen = []
        solve("incircle", 300, watch=watch)
        return seen

    first = course()
    monkeypatch.setattr(cores, "_pool", lambda: ThreadPoolExecutor(1))
    assert course() == first


@pytest.mark.parametrize(
    ("point", "moves"),
    [
        (2, 2),
        (1 / 2, 4),
        (5, 4),
        (1 / 4, 5),
        (1 / 3, 5),
        (1j, 5),
        (1 + 1j, 5),
        (PHI, 5),
        (2**0.5, 6),
        (1 / 5, 6),
    ],
)
def test_known_shortest_lengths(point, moves):
    solution = solve(reach(point), timeout=200, free_points=0)
    assert (solution.moves, solution.shortest) == (moves, True)


def after(figure, curve):
    points, curves = figure
    for at in (at for other in curves for at in meeting_points(curve, other, 1)):
        if all(abs(at - p) > 1e-8 for p in points):
            points = [*points, at]
    return points, [*curves, curve]


def new_curves(figure):
    points, seen = figure[0], list(figure[1])
    for p, q in itertools.permutations(points, 2):
        for curve in (Straight("line", p, q), Circle(p, abs(p - q))):
            if all(distance_to_cover(old, curve, 1) > 1e-8 for old in seen):
                seen.append(curve)
                yield curve


def plainly_reachable(figure, goal, moves):
    """Every sequence of moves, with no ordering and no pruning."""
    have = [*map(Point, figure[0]), *figure[1]]
    if all(any(distance_to_cover(h, want, 1) < 1e-8 for h in have) for want in goal):
        return True
    return moves > 0 and any(
        plainly_reachable(after(figure, c), goal, moves - 1) for c in new_curves(figure)
    )


@pytest.mark.parametrize("seed", range(40))
def test_pruning_never_loses_the_shortest_answer(seed):
    rng = random.Random(seed)
    a, b, c = (complex(rng.uniform(-1, 1), rng.uniform(-1, 1)) for _ in range(3))
    extra = rng.choice(
        [
            Circle(a, abs(a - b)),
            Straight("segment", a, b),
            Straight("ray", a, c),
            Straight("line", c, (a + b) / 2),
        ]
    )
    start = figure = ([a, b], [extra])
    for _ in range(4):
        figure = after(figure, rng.choice(list(new_curves(figure))))
    made = [*map(Point, figure[0][2:]), *figure[1][2:]]
    goal = tuple(rng.sample(made, rng.choice([1, 2])))
    solution = solve(
        Problem({"A": Point(a), "B": Point(b), "k": extra}, (goal,)),
        200,
        max_moves=4,
        free_points=0,
    )
    assert solution.shortest
    assert solution.moves == 0 or not plainly_reachable(start, goal, solution.moves - 1)


@pytest.mark.parametrize("name", ["circle-center", "parallel", "circle-in-square"])
def test_the_answer_ignores_position_rotation_and_scale(name):
    problem, lengths = load(name).problem, set()
    for factor, shift in ((1, 0), (cmath.rect(1e-4, 2), 0.3j), (cmath.rect(700, -1), 1e7)):

        def move(shape, factor=factor, shift=shift):
            return moved(shape, lambda p: p * factor + shift, abs(factor))

        given = {name: move(shape) for name, shape in problem.given.items()}
        solution = solve(Problem(given, (tuple(map(move, problem.goals[0])),)), 200)
        lengths.add((solution.moves, solution.shortest))
    assert lengths == {(4 if name == "parallel" else 5, True)}


def test_one_tool_only():
    compass = solve(reach(0.5), 200, tools=["circle"])
    assert (compass.moves, {step.op for step in compass.steps}) == (6, {"circle", "intersect"})
    ruler = solve(reach(0.5), 200, tools=["line"], free_points=0)
    assert ruler.status == "no_solution"


def test_the_cheapest_alternative_is_taken_and_a_given_goal_is_free():
    solution = solve(Problem(TWO_POINTS, ((Point(0.2 + 0j),), (Point(2 + 0j),))), 200)
    assert (solution.moves, solution.goal) == (2, 1)
    assert (solve(reach(1), 200).status, solve(reach(1), 200).moves) == ("solved", 0)


def test_extending_a_segment_costs_a_move():
    given = TWO_POINTS | {"s": Straight("segment", 0j, 1 + 0j)}
    assert solve(Problem(given, ((Point(2 + 0j),),)), 200).moves == 2
    assert solve(Problem(given, ((Straight("ray", 0j, 1 + 0j),),)), 200).moves == 1


def test_a_limit_is_reported_as_a_limit():
    solution = solve(reach(0.2), 200, max_moves=5, free_points=0)
    assert (solution.status, solution.message) == (
        "no_solution",
        "none within 5 moves, with no free points",
    )


@pytest.mark.parametrize(
    "goal", [cmath.rect(1, math.tau / 7), cmath.rect(1, math.tau / 18), 0.5 + math.pi * 1e-9]
)
def test_an_approximation_is_never_solved(goal):
    solution = solve(reach(goal), timeout=4)
    assert (solution.status, solution.steps) == ("timeout", ())
    assert "none within" in solution.message


def test_ctrl_c_returns_the_best_so_far():
    def interrupt(finding):
        if finding.steps:
            raise KeyboardInterrupt

    solution = solve("incircle", 200, watch=interrupt)
    assert (solution.status, solution.shortest, solution.interrupted) == ("solved", False, True)
    assert not verify(solution.problem, solution.steps).fault


def test_shortest_covers_two_free_points_however_rich_the_figure():
    given = {
        f"P{k}": Point(complex(x))
        for k, x in enumerate([0, 1.13, 2.71, 4.07, -1.57, -3.29, 5.91, -4.83])
    }
    problem = Problem(given | {"m": Straight("line", 0j, 1 + 0j)}, ((Straight("line", 0j, 1j),),))
    solution = solve(problem, 200)
    assert (solution.moves, solution.shortest, solution.free_points) == (3, True, 2)


def test_more_free_points_are_tried_before_giving_up():
    harmonic = "tools line; given line AB; given C = divide(A, B, 1/3); goal divide(A, B, -1)"
    assert solve(from_text(harmonic), 200).moves == 6
    solution = solve(reach(0.5), 200, max_moves=3)
    assert solution.message == "none within 3 moves, with up to 6 free points"


def test_a_perceiver_decides_which_points_may_be_used():
    def finding(perceive):
        return search(load(reach(2)), NEVER, max_moves=2, free_points=0, perceive=perceive)

    assert count_moves(finding(lambda _: True).steps) == 2
    assert not finding(lambda made: all(step.op != "intersect" for step in made.steps)).steps


def test_the_batched_search_takes_a_figure_with_no_point():
    problem = Problem({"k": Circle(0j, 1.0)}, ((Point(0j),),))
    assert visited(batched.exhaust, problem, 1)[1] == set()
