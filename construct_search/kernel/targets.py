"""How a figure stands towards the points and curves that are wanted of it."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from construct_search.kernel import curves as geometry
from construct_search.kernel.figure import append_new, unknown
from construct_search.kernel.state import Figure, Targets

AIM_CAPACITY = 64


class Survey(NamedTuple):
    """One entry per target point, then one per target curve."""

    point_index: Int[Array, "targets"]  # of the figure's point there, or -1
    curves_through: Int[Array, "targets"]
    first_on: Int[Array, "targets"]  # the earliest point on the curve's carrier, or -1
    last_on: Int[Array, "targets"]
    drawn: Bool[Array, "targets"]


def survey(figure: Figure, targets: Targets) -> Survey:
    """Which targets the figure has, and what it has towards the others."""
    index = jnp.arange(figure.points.shape[1], dtype=jnp.int32)

    def visit_point(k: Array, seen: Survey) -> Survey:
        point = targets.points[:, k]
        at = jnp.where(geometry.same_point(figure.points, point), index, -1).max()
        through = geometry.lies_on(point, figure.curves).sum(dtype=jnp.int32)
        return seen._replace(
            point_index=seen.point_index.at[k].set(at.astype(jnp.int16)),
            curves_through=seen.curves_through.at[k].set(through.astype(jnp.int16)),
        )

    def visit_curve(k: Array, seen: Survey) -> Survey:
        curve = targets.curves[:, k]
        on = geometry.lies_on(figure.points, geometry.carrier(curve))
        last = jnp.where(on, index, -1).max()
        first = jnp.minimum(jnp.where(on, index, len(index)).min(), last)
        return seen._replace(
            first_on=seen.first_on.at[k].set(first.astype(jnp.int16)),
            last_on=seen.last_on.at[k].set(last.astype(jnp.int16)),
            drawn=seen.drawn.at[k].set(geometry.covers(figure.curves, curve).any()),
        )

    per_point, per_curve = (jnp.zeros(row.shape[1], jnp.int16) for row in targets[:2])
    seen = Survey(per_point, per_point, per_curve, per_curve, per_curve > 0)
    seen = jax.lax.fori_loop(0, targets.point_count, visit_point, seen)
    return jax.lax.fori_loop(0, targets.curve_count, visit_curve, seen)


def missing(
    figure: Figure, targets: Targets
) -> tuple[Bool[Array, "targets"], Bool[Array, "targets"]]:
    """Which of the target points, and which of the target curves, the figure lacks."""
    has_point = geometry.same_point(figure.points[:, None], targets.points[:, :, None]).any(1)
    has_curve = geometry.covers(figure.curves[:, None], targets.curves[:, :, None]).any(1)
    return ~(has_point | jnp.isnan(targets.points[0])), ~(has_curve | jnp.isnan(targets.curves[0]))


def goal_reached(figure: Figure, goal: Targets) -> Bool[Array, ""]:
    """Whether the figure holds every point and curve of `goal`."""
    points, curves = missing(figure, goal)
    return ~(points.any() | curves.any())


def aim_points(
    figure: Figure,
    targets: Targets,
    wanted_points: Bool[Array, "targets"],
    wanted_curves: Bool[Array, "targets"],
) -> tuple[Float[Array, "2 aims"], Int[Array, ""]]:
    """The points that a move must meet to make progress, and how many there are.

    These are the wanted points, and the spots where a wanted curve would cross the figure.
    """

    def add_crossings(k: Array, aims: tuple[Array, Array]) -> tuple[Array, Array]:
        wanted = geometry.carrier(targets.curves[:, k, None])
        found = geometry.intersections(wanted, figure.curves).reshape(2, -1)
        return append_new(*aims, found, unknown(figure, found) & wanted_curves[k])

    aims = append_new(
        jnp.full((2, AIM_CAPACITY), jnp.nan), jnp.int32(0), targets.points, wanted_points
    )
    points, count = jax.lax.fori_loop(0, targets.curve_count, add_crossings, aims)
    return points, jnp.minimum(count, AIM_CAPACITY)
