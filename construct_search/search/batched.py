"""The exhaustive search in batches that stay on the devices, for accelerators.

It backtracks over whole batches, one for each depth. Only three numbers come back for each.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import Array, Bool, Int

from construct_search.kernel import figure as rules
from construct_search.kernel.encoding import padded
from construct_search.kernel.lookahead import next_need
from construct_search.kernel.state import Figure, Targets
from construct_search.search import arrays, moves
from construct_search.search.assembly import Sketch
from construct_search.search.goal import Goal
from construct_search.search.instance import MAX_POINTS, FreePoint, Instance
from construct_search.search.progress import Progress
from puzzle_io.cache import pause_clock_while_jax_compiles

FIGURES_PER_DEVICE = {"cpu": 32, "gpu": 8192}
WORK_PER_BATCH = 0.005
POINT_STEP, CURVE_STEP = 32, 8  # capacities are multiples, since each shape costs a compilation


class Frontier(NamedTuple):
    """Figures with equally many curves. Every array is sharded along its first axis."""

    figures: Figure
    root: Int[Array, "batch"]  # which set of free points it started from, or -1 for padding
    floor: Int[Array, "batch"]  # the code that later moves must sort after


class Options(NamedTuple):
    """What each figure of a frontier may do."""

    mask: Bool[Array, "batch 2 points points"]
    is_forced: Bool[Array, "batch"]
    is_done: Bool[Array, "batch"]


@functools.cache
def accelerators() -> tuple[jax.Device, ...]:
    """This host's GPUs. A TPU has no float64, so it is left alone."""
    try:
        return tuple(jax.local_devices(backend="gpu"))
    except RuntimeError:
        return ()


@functools.partial(jax.jit, static_argnames="sharding")
def options_of(
    frontier: Frontier, goal: Targets, tools: Array, moves_left: Array, sharding: NamedSharding
) -> tuple[Options, Int[Array, "3"]]:
    """The options, and the counts of moves, of answers and of figures that overflowed."""
    figures, exists = frontier.figures, frontier.root >= 0
    need = jax.vmap(next_need, (0, None, None, None))(figures, goal, tools, moves_left)
    aimed = jax.vmap(rules.moves_through, (0, 0, None))(figures, need.aims, need.aim_count.max())
    # Most batches are at the last moves, and can spare the costly search for repeated curves.
    is_any_free = (need.is_free & exists).any()
    distinct = jax.lax.cond(is_any_free, jax.vmap(rules.candidate_moves), lambda _: aimed, figures)
    tool, i, j = jnp.indices(aimed.shape[1:])

    def each(values: Array) -> Array:
        return values[:, None, None, None]

    codes = moves.encode(tool, i, j)
    in_order = distinct & tools[tool] & (codes > each(frontier.floor))
    mask = in_order & (each(need.is_free) | each(need.is_aimed) & aimed)
    is_goal_move = (codes == each(moves.encode(*need.goal_move.T))) & (
        (tool == rules.CIRCLE) | (i > j)
    )
    mask = each(exists) & (mask | each(need.is_forced) & is_goal_move)
    options = Options(mask, need.is_forced, need.is_done & exists)
    counts = jnp.stack([mask.sum(), options.is_done.sum(), (figures.overflowed & exists).sum()])
    return jax.lax.with_sharding_constraint(options, sharding), counts


@functools.partial(jax.jit, static_argnames="sharding")
def children_of(
    frontier: Frontier, options: Options, first: Array, sharding: NamedSharding
) -> Frontier:
    """A batch of the figures that the options lead to, from the `first` on."""
    mask = options.mask.reshape(len(frontier.root), -1)
    counts = mask.sum(1)
    ends, wanted = counts.cumsum(), first + jnp.arange(len(mask))
    parent = jnp.minimum(jnp.searchsorted(ends, wanted, side="right"), len(mask) - 1)
    chosen = jax.tree.map(lambda array: array[parent], (frontier, mask, options.is_forced))
    (figures, root, floor), mask, is_forced = jax.lax.with_sharding_constraint(chosen, sharding)
    skipped = wanted - (ends - counts)[parent]
    index = (mask.cumsum(1, dtype=jnp.int32) > skipped[:, None]).argmax(1)
    played = jax.vmap(rules.move_at)(figures, index)
    children = Frontier(
        figures=jax.vmap(rules.play)(figures, played),
        root=jnp.where(wanted < ends[-1], root, -1),
        floor=jnp.where(is_forced, floor, moves.encode(*played.T)),
    )
    return jax.lax.with_sharding_constraint(children, sharding)


def first_frontier(
    instance: Instance, roots: Sequence[Sequence[FreePoint]], length: int, size: int
) -> Frontier:
    """The givens with each set of free points, on the host, with room for `length` moves."""
    starts = [np.hstack([instance.points, arrays.from_complex(p.at for p in r)]) for r in roots]
    counts, given = (
        np.array([start.shape[1] for start in starts], np.int32),
        instance.curves.shape[1],
    )
    most = max(int(counts.max()) + 2 * sum(range(given, given + length)), 1)
    points = min(most + -most % POINT_STEP, MAX_POINTS)
    curves = padded(instance.curves, CURVE_STEP * ((given + length) // CURVE_STEP + 1))
    figures = Figure._make(
        [
            padded(np.stack([padded(start, points) for start in starts]), size, 0),
            np.repeat(curves[None], size, 0),
            padded(counts, size, fill=0),
            np.full(size, given, np.int32),
        ]
    )
    root = padded(np.arange(len(roots)), size, fill=-1)
    return Frontier._make([figures, root, np.full(size, moves.NONE)])


class _Search(NamedTuple):
    instance: Instance
    goal: tuple[Targets, Array]  # with the tools
    roots: Sequence[tuple[FreePoint, ...]]
    sharding: NamedSharding

    def _sketches(self, frontier: Frontier, options: Options) -> list[Sketch]:
        (figures, root, _), is_done = jax.device_get((frontier, options.is_done))
        drawn = figures.curves[:, :, self.instance.curves.shape[1] : figures.curve_count[0]]
        return [Sketch(self.roots[root[row]], drawn[row]) for row in np.flatnonzero(is_done)]

    def visit(self, frontier: Frontier, figures: int, moves_left: int) -> Iterator[Progress]:
        """Searches below a frontier that holds so many figures."""
        with jax.enable_x64():  # never across a pause, where it would reach other code
            options, counts = options_of(frontier, *self.goal, moves_left, self.sharding)
            total, answers, overflowed = jax.device_get(counts).tolist()
        sketches = self._sketches(frontier, options) if answers else []
        yield Progress(figures, WORK_PER_BATCH, sketches, overflowed > 0)
        size = len(frontier.root)
        for first in range(0, total, size):
            with jax.enable_x64():
                children = children_of(frontier, options, first, self.sharding)
            yield from self.visit(children, min(size, total - first), moves_left - 1)


def exhaust(
    instance: Instance,
    goal: Goal,
    roots: Sequence[tuple[FreePoint, ...]],
    length: int,
    devices: Sequence[jax.Device] = (),
) -> Iterator[Progress]:
    """Finds every construction of at most `length` moves, and pauses after each batch."""
    pause_clock_while_jax_compiles()
    devices = devices or accelerators() or jax.local_devices(backend="cpu")
    mesh = Mesh(np.array(devices), ("batch",))
    sharding = NamedSharding(mesh, PartitionSpec("batch"))
    size = FIGURES_PER_DEVICE[devices[0].platform] * len(devices)
    for first in range(0, len(roots), size):
        some = roots[first : first + size]
        with jax.enable_x64():
            wanted = goal.targets(), np.array(goal.tools)
            wanted = jax.device_put(wanted, NamedSharding(mesh, PartitionSpec()))
            frontier = jax.device_put(first_frontier(instance, some, length, size), sharding)
        yield from _Search(instance, wanted, some, sharding).visit(frontier, len(some), length)
