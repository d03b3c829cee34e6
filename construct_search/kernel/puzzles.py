"""Problems as arrays of fixed size: encoded from a `Problem`, or drawn at random."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, PRNGKeyArray

from construct_search.geometry import symmetry
from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Point
from construct_search.kernel import encoding
from construct_search.kernel.figure import figure_of, legal_moves, move_at, play
from construct_search.kernel.state import Figure, Targets
from construct_search.kernel.targets import missing
from construct_search.model.problem import MAX_ALTERNATIVES, TOOLS, Problem
from puzzle_io import InputError

RECENCY = 2.5  # nats in favour of a point on the last curve, so that random moves build on it
GOAL_REACH = 4.0  # a random goal point lies no farther out, in units of the figure's size
APEX = (-0.9, 0.5), (0.9, 1.4)  # the box for the third corner of a random triangle

_figure_of = jax.jit(figure_of)


class Capacity(NamedTuple):
    """The sizes of the arrays. A step's cost grows with the square of `points`."""

    points: int = 48
    curves: int = 12  # the given ones among them
    targets: int = 8  # points, and as many curves, over all of a problem's alternative goals


class Puzzle(NamedTuple):
    """A problem in its own frame, about one unit across. Puzzles of one capacity can be stacked."""

    figure: Figure
    targets: Targets
    goals: Bool[Array, "alternatives 2 targets"]  # the target points and curves that each needs
    tools: Bool[Array, "2"]  # whether LINE and CIRCLE may be used

    def is_solved_by(self, figure: Figure) -> Bool[Array, ""]:
        """Whether a figure holds the whole of any one goal."""
        lacking = self.goals & jnp.stack(missing(figure, self.targets))
        return (self.goals.any((1, 2)) & ~lacking.any((1, 2))).any()


def _require_room(what: str, needed: int, capacity: int) -> None:
    if needed > capacity:
        raise InputError(f"the problem has {needed} {what}, and the capacity is {capacity}")


def encode(problem: Problem, capacity: Capacity = Capacity()) -> Puzzle:  # noqa: B008
    """The puzzle for a problem. Its points are the given ones in order, then their crossings."""
    frame = frame_of([*problem.given.values()], problem.goals[0])
    given = {symmetry.signature(s): s for s in map(frame.inside, problem.given.values())}.values()
    points, curves = encoding.points_of(given), encoding.curves_of(given)
    _require_room("given points", points.shape[1], capacity.points)
    _require_room("given curves", curves.shape[1], capacity.curves)

    wanted = list(dict.fromkeys(shape for goal in problem.goals for shape in goal))
    goals = np.zeros((MAX_ALTERNATIVES, 2, capacity.targets), bool)
    for kind, is_point in enumerate((True, False)):
        shapes = [shape for shape in wanted if isinstance(shape, Point) == is_point]
        _require_room("goal objects", len(shapes), capacity.targets)
        for row, goal in zip(goals, problem.goals, strict=False):
            row[kind, : len(shapes)] = [shape in goal for shape in shapes]

    padded = encoding.padded(points, capacity.points), encoding.padded(curves, capacity.curves)
    targets = encoding.targets_of([*map(frame.inside, wanted)], capacity.targets)
    tools = np.isin(TOOLS, problem.tools)
    return Puzzle(_figure_of(*padded), *jax.tree.map(jnp.asarray, (targets, goals, tools)))


def random_figure(key: PRNGKeyArray, capacity: Capacity) -> Figure:
    """Two points, or as often the corners of a triangle."""
    place_key, count_key = jax.random.split(key)
    low, high = jnp.array(APEX)
    apex = jax.random.uniform(place_key, (2,), minval=low, maxval=high)
    apex = jnp.where(jax.random.bernoulli(count_key), apex, jnp.nan)
    corners = jnp.stack([jnp.array([-1.0, 0.0]), jnp.array([1.0, 0.0]), apex], 1)
    points = jnp.full((2, capacity.points), jnp.nan).at[:, :3].set(corners)
    return figure_of(points, jnp.full((6, capacity.curves), jnp.nan))


def random_walk(key: PRNGKeyArray, figure: Figure, moves: int) -> tuple[Figure, Figure]:
    """The figure before and after the last of some random moves."""

    def walk(_: Array, state: tuple[PRNGKeyArray, Figure, Figure]) -> tuple:
        key, before, figure = state
        key, move_key = jax.random.split(key)
        weight = jnp.exp(RECENCY * (jnp.arange(figure.points.shape[1]) >= before.point_count))
        chances = (legal_moves(figure) * weight[:, None] * weight).ravel()
        index = jax.random.choice(move_key, len(chances), p=chances / chances.sum())
        return key, figure, play(figure, move_at(figure, index))

    return jax.lax.fori_loop(0, moves, walk, (key, figure, figure))[1:]


def _sole(column: Float[Array, "n"], is_wanted: Array, capacity: int) -> Float[Array, "n capacity"]:
    return jnp.where(is_wanted & (jnp.arange(capacity) == 0), column[:, None], jnp.nan)


def random_puzzle(key: PRNGKeyArray, figure: Figure, moves: int, targets: int) -> Puzzle:
    """A puzzle whose goal is the last curve or a last point of a random walk."""
    walk_key, point_key, kind_key = jax.random.split(key, 3)
    before, after = random_walk(walk_key, figure, moves)
    is_new = jnp.arange(after.points.shape[1]) >= before.point_count
    eligible = is_new & (jnp.hypot(*after.points) < GOAL_REACH)
    point = after.points[:, jax.random.categorical(point_key, jnp.log(eligible))]
    is_point = eligible.any() & jax.random.bernoulli(kind_key)
    kinds = jnp.stack([is_point, ~is_point])
    wanted = Targets(
        _sole(point, is_point, targets),
        _sole(after.curves[:, before.curve_count], ~is_point, targets),
        *kinds.astype(jnp.int32),
    )
    goals = jnp.zeros((MAX_ALTERNATIVES, 2, targets), bool).at[0, :, 0].set(kinds)
    return Puzzle(figure, wanted, goals, jnp.ones(2, bool))
