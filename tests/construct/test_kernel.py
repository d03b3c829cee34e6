import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from construct_search import Circle, Point, Straight, kernel
from construct_search.kernel.encoding import padded
from construct_search.search import arrays


@pytest.fixture(autouse=True)
def float64():
    with jax.enable_x64():
        yield


def meet(f, g):
    found = np.asarray(kernel.intersections(*jnp.array(arrays.curves_of([f, g]).T)))
    return sorted((round(x, 9), round(y, 9)) for x, y in found.T if not np.isnan(x))


def two_points():
    return kernel.figure_of(
        jnp.array(padded(arrays.from_complex([0, 1]), 24)), jnp.full((6, 6), jnp.nan)
    )


def test_intersections_lie_on_both_curves():
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 2, 500))
    for f in (kernel.line_through(a, b), kernel.circle_through(a, b)):
        for g in (kernel.line_through(c, d), kernel.circle_through(c, d)):
            found = jax.jit(jax.vmap(kernel.intersections, 1, 2))(f, g)
            exists = ~np.isnan(found[0])
            assert exists.sum() > 400
            assert (exists == kernel.lies_on(found, f[:, None])).all()
            assert (exists == kernel.lies_on(found, g[:, None])).all()


@pytest.mark.parametrize(
    ("f", "g", "expected"),
    [
        (Circle(0j, 1), Straight("line", 1 + 0j, 1 + 1j), [(1, 0)]),
        (Circle(0j, 0.1), Circle(0.3 + 0j, 0.2), [(0.1, 0)]),
        (Circle(0j, 0.3), Circle(0.1 + 0j, 0.2), [(0.3, 0)]),
        (Circle(0j, 1), Circle(0j, 1), []),
        (Circle(0j, 1), Circle(0j, 2), []),
        (Straight("line", 0j, 1 + 1j), Straight("line", 1j, 1 + 2j), []),
        (Straight("ray", 0j, 0.1j), Circle(0j, 2), [(0, 2)]),
        (Straight("segment", 0j, 1 + 0j), Circle(0j, 2), []),
        (Straight("segment", 0j, 1 + 0j), Circle(2 + 0j, 1), [(1, 0)]),
    ],
)
def test_tangency_coincidence_and_extents(f, g, expected):
    assert meet(f, g) == meet(g, f) == expected


def test_moves_and_the_goal_test_work_under_jit_and_vmap():
    figure = two_points()
    moves = np.argwhere(jax.jit(kernel.candidate_moves)(figure))
    assert moves.tolist() == [[kernel.LINE, 1, 0], [kernel.CIRCLE, 0, 1], [kernel.CIRCLE, 1, 0]]
    children = jax.jit(jax.vmap(kernel.play, (None, 0)))(kernel.play(figure, moves[0]), moves[1:])
    goal = kernel.targets_of([Point(2 + 0j)])
    assert jax.jit(jax.vmap(kernel.goal_reached, (0, None)))(children, goal).tolist() == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("tools", "counts"),
    [([True, True], [3, 3, 16, 205, 5886]), ([False, True], [2, 1, 4, 44, 1084])],
)
def test_the_sets_of_curves_are_as_many_as_published(tools, counts):
    candidates, play = jax.jit(kernel.candidate_moves), jax.jit(kernel.play)
    level, found = [two_points()], []
    for _ in counts:
        children = {}
        for figure in level:
            for move in np.argwhere(
                np.array(tools)[:, None, None] & np.asarray(candidates(figure))
            ):
                child = play(figure, move)
                children[frozenset(arrays.keys(np.asarray(child.curves)))] = child
        level = [*children.values()]
        found.append(len(level))
    assert found == counts


def test_a_figure_says_when_it_has_overflowed():
    line, points = jnp.array([kernel.LINE, 1, 0]), two_points().points
    figure = kernel.play(kernel.figure_of(points[:, :2], jnp.full((6, 2), jnp.nan)), line)
    assert not figure.overflowed
    assert kernel.play(figure, jnp.array([kernel.CIRCLE, 0, 1])).overflowed


def test_float32_is_refused():
    figure = jax.device_get(two_points())
    with jax.enable_x64(False), pytest.raises(TypeError, match="float64"):
        jax.jit(kernel.candidate_moves)(figure)


def test_solving_leaves_the_callers_precision_alone():
    code = (
        "import construct_search as c, jax.numpy as j; c.solve('midpoint'); print(j.ones(1).dtype)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "float32\n"
