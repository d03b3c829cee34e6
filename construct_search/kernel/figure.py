"""The rules of the game: a figure, the moves that it allows, and what a move adds."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from construct_search.kernel import curves as geometry
from construct_search.kernel.state import CURVE_CAPACITY, Figure

LINE, CIRCLE = 0, 1
_BLOCK = 8  # points compared in one turn of a loop

# A move is `(tool, i, j)`: the line through points i > j, or the circle about i through j.
Move = Int[Array, "3"]
MoveMask = Bool[Array, "2 points points"]
_HitFilter = Callable[[Array, Array, Array], tuple[Array, ...]]


def _require_float64(figure: Figure) -> None:
    if figure.points.dtype != jnp.float64:
        raise TypeError(
            "the geometry kernel needs float64: call it inside `with jax.enable_x64():`"
        )


def append_new(
    points: Float[Array, "2 capacity"],
    count: Int[Array, ""],
    found: Float[Array, "2 n"],
    keep: Bool[Array, "n"],
) -> tuple[Float[Array, "2 capacity"], Int[Array, ""]]:
    """`points` with the kept ones of `found` added after the first `count`."""
    order = jnp.arange(len(keep))
    # A triangular product, because XLA's cumulative sum is slow on a CPU.
    rank = (keep.astype(jnp.float32) @ (order[:, None] <= order).astype(jnp.float32)).astype(int)
    slot = jnp.where(keep, count + rank - 1, points.shape[1])
    x, y = (row.at[slot].set(new, mode="drop") for row, new in zip(points, found, strict=True))
    return jnp.stack([x, y]), count + rank[-1].astype(count.dtype)


def _differing(
    found: Float[Array, "2 n"],
    others: Float[Array, "2 m"],
    is_rival: Callable[[Array], Array | bool],
) -> Bool[Array, "n"]:
    """Which of `found` exist, and differ from each of `others` that is their rival."""
    x, y = found
    spare = -others.shape[1] % _BLOCK
    blocks = jnp.pad(others, ((0, 0), (0, spare)), constant_values=jnp.nan).reshape(2, -1, _BLOCK)

    # A loop, because XLA would fuse a reduction with its inputs and compute them many times.
    # Fetching each block a turn early lets the body be vectorised.
    def strike(k: Array, state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        kept, other_x, other_y = state
        for n in range(_BLOCK):
            same = geometry.same_point((other_x[n], other_y[n]), (x, y))
            kept &= ~(same & is_rival(k * _BLOCK + n))
        return kept & ~jnp.isnan(x), blocks[0, k + 1], blocks[1, k + 1]

    start = jnp.ones(len(x), bool), blocks[0, 0], blocks[1, 0]
    return jax.lax.fori_loop(0, blocks.shape[1], strike, start)[0]


def unknown(figure: Figure, found: Float[Array, "2 n"]) -> Bool[Array, "n"]:
    """Which of `found` exist and are not points of the figure yet."""
    return _differing(found, figure.points, lambda _: True)


def move_at(figure: Figure, index: Int[Array, ""]) -> Move:
    """The move at an index into a flattened `MoveMask`."""
    capacity = figure.points.shape[-1]
    return jnp.stack([index // capacity**2, index // capacity % capacity, index % capacity])


def curve_of(figure: Figure, move: Move) -> Float[Array, "6"]:
    """The line or circle that a move draws."""
    p, q = figure.points[:, move[1]], figure.points[:, move[2]]
    return jnp.where(move[0] == LINE, geometry.line_through(p, q), geometry.circle_through(p, q))


def add_curve(figure: Figure, curve: Float[Array, "6"]) -> Figure:
    """The figure with one more curve, and the new points where it meets the others."""
    _require_float64(figure)
    found = geometry.intersections(curve[:, None], figure.curves).reshape(2, -1)
    order = jnp.arange(found.shape[1])
    fresh = unknown(figure, found) & _differing(found, found, lambda k: k < order)
    points, point_count = append_new(figure.points, figure.point_count, found, fresh)
    is_next = jnp.arange(figure.curves.shape[1]) == figure.curve_count
    curves = jnp.where(is_next, curve[:, None], figure.curves)
    return Figure(points, curves, point_count, figure.curve_count + 1)


def play(figure: Figure, move: Move) -> Figure:
    """The figure after one move."""
    return add_curve(figure, curve_of(figure, move))


def figure_of(points: Float[Array, "2 points"], curves: Float[Array, "6 curves"]) -> Figure:
    """The figure that starts from NaN-padded givens, with the points where they cross."""
    point_count = (~jnp.isnan(points[0])).sum(dtype=jnp.int32)
    bare = Figure(points, jnp.full_like(curves, jnp.nan), point_count, jnp.int32(0))
    curve_count = (~jnp.isnan(curves[0])).sum()
    return jax.lax.fori_loop(0, curve_count, lambda k, f: add_curve(f, curves[:, k]), bare)


def legal_moves(figure: Figure) -> MoveMask:
    """The pairs of points whose line, and whose circle, is not in the figure yet."""
    if figure.curves.shape[1] > CURVE_CAPACITY:
        raise ValueError(f"a figure has room for at most {CURVE_CAPACITY} curves")
    points, curves = figure.points[:, None], figure.curves[:, :, None]
    word = jnp.uint32 if curves.shape[1] <= 32 else jnp.uint64
    bits = word(1) << jnp.arange(curves.shape[1], dtype=word)[:, None]
    on = jnp.where(geometry.lies_on(points, curves) & geometry.is_whole(curves), bits, 0)
    is_circle = geometry.is_circle(curves)
    about = jnp.where(geometry.same_point(points, curves[:2]) & is_circle, bits, 0)
    on, about = on.sum(0, dtype=word), about.sum(0, dtype=word)
    on_line = on & jnp.where(is_circle, 0, bits).sum(dtype=word)
    index = jnp.arange(points.shape[-1], dtype=jnp.int32)
    i, j = index[:, None], index
    exists = ~jnp.isnan(figure.points[0])
    real = exists[:, None] & exists
    lines = (i > j) & (on_line[:, None] & on == 0)
    circles = (i != j) & (about[:, None] & on == 0)
    return jnp.stack([real & lines, real & circles])


def passing_through_origin(
    x: Float[Array, "n"], y: Float[Array, "n"]
) -> tuple[Bool[Array, "n n"], Bool[Array, "n n"]]:
    """For each pair of points, whether its line, and whether its circle, meets the origin."""
    ux, uy = x[:, None], y[:, None]
    off_line = ux * y - uy * x
    off_circle = x * x + y * y - (2 * ux * x + 2 * uy * y)
    slack = geometry.COINCIDENT**2 * (off_circle + (ux * ux + uy * uy))
    return off_line * off_line < slack, off_circle * off_circle < slack


def _sweep(
    figure: Figure, aims: Float[Array, "2 n"], count: Array | int, counts_as_hit: _HitFilter
) -> MoveMask:
    """The moves whose curve meets one of the first `count` of `aims`."""
    _require_float64(figure)

    def seen_from(k: Array | int) -> tuple[Array, Array]:
        return figure.points[0] - aims[0, k], figure.points[1] - aims[1, k]

    # Both masks share one array, and the offsets are ready a turn early: then XLA makes
    # the body a single vectorised pass.
    def mark(k: Array, state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        bits, x, y = state
        lines, circles = counts_as_hit(k, *passing_through_origin(x, y))
        return bits | lines.astype(jnp.uint8) | (circles.astype(jnp.uint8) << 1), *seen_from(k + 1)

    none = jnp.zeros((figure.points.shape[1],) * 2, jnp.uint8)
    bits, _, _ = jax.lax.fori_loop(0, count, mark, (none, *seen_from(0)))
    return jnp.stack([bits & 1 > 0, bits & 2 > 0])


def candidate_moves(figure: Figure) -> MoveMask:
    """Every curve that can be added, once each: by the earliest points that define it."""
    j = jnp.arange(figure.points.shape[1], dtype=jnp.int32)
    i = j[:, None]

    def by_earlier_point(k: Array, lines: Array, circles: Array) -> tuple[Array, Array]:
        k = k.astype(jnp.int32)
        return lines & (k < i) & (k != j), circles & (k < j)

    return legal_moves(figure) & ~_sweep(figure, figure.points, len(j), by_earlier_point)


def moves_through(figure: Figure, aims: Float[Array, "2 n"], count: Int[Array, ""]) -> MoveMask:
    """The moves whose curve is new and meets any of the first `count` of `aims`."""
    return legal_moves(figure) & _sweep(figure, aims, count, lambda _, *masks: masks)
