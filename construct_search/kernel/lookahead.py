"""Works the last moves backwards from the goal. No construction that fits is ruled out.

A detour is a move that draws no goal curve.
"""

from typing import NamedTuple

import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from construct_search.kernel import curves as geometry
from construct_search.kernel.figure import CIRCLE, LINE, Move
from construct_search.kernel.state import Figure, Targets
from construct_search.kernel.targets import AIM_CAPACITY, aim_points, missing, survey


class Need(NamedTuple):
    """What a figure must do next to finish in time. If all four flags are false, it cannot."""

    is_done: Bool[Array, ""]
    is_forced: Bool[Array, ""]  # `goal_move` draws a goal curve, and waiting gains nothing
    is_aimed: Bool[Array, ""]  # the next move has to meet one of `aims`
    is_free: Bool[Array, ""]  # any move might do
    goal_move: Move
    aims: Float[Array, "2 aims"]
    aim_count: Int[Array, ""]


def next_need(figure: Figure, goal: Targets, tools: Bool[Array, "2"], moves_left: Array) -> Need:
    """The need for a goal whose curves are whole, and whose points include its circles' centres."""
    seen, (points, curves) = survey(figure, goal), missing(figure, goal)
    is_circle = geometry.is_circle(goal.curves)
    is_centre = geometry.same_point(figure.points[:, None], goal.curves[:2, :, None])
    is_ready = curves & jnp.where(
        is_circle,
        tools[CIRCLE] & is_centre.any(1) & (seen.first_on >= 0),
        tools[LINE] & (seen.first_on < seen.last_on),
    )
    first = jnp.where(is_circle, is_centre.argmax(1), seen.last_on)
    goal_moves = jnp.stack([jnp.where(is_circle, CIRCLE, LINE), first, seen.first_on], 1)

    to_cross = (geometry.lies_on(goal.points[:, :, None], goal.curves[:, None]) & curves).sum(1)
    detours = jnp.maximum(2 - seen.curves_through - to_cross, 0) * points
    spare, is_done = moves_left - curves.sum(), ~(points.any() | curves.any())
    is_alive = ~is_done & (spare >= jnp.maximum(detours.max(), ~is_ready.any()))
    is_waiting = is_alive & ~is_ready.any()

    # A point that needs all the spare moves needs this one too. Failing that, the last detour has
    # to make a missing point or put one on a missing curve; along a given segment, any would do.
    is_urgent = detours.max() == spare
    wanted = jnp.where(is_urgent, jnp.arange(len(points)) == detours.argmax(), points)
    aims, aim_count = aim_points(figure, goal, wanted, curves & ~is_urgent)
    overlaps = geometry.covers(goal.curves[:, :, None], figure.curves[:, None]) & curves[:, None]
    is_last = (spare == 1) & (aim_count < AIM_CAPACITY) & ~overlaps.any()
    is_aimed = is_waiting & (is_urgent | is_last)
    return Need(
        is_done=is_done,
        is_forced=is_alive & is_ready.any(),
        is_aimed=is_aimed,
        is_free=is_waiting & ~is_aimed,
        goal_move=goal_moves[is_ready.argmax()],
        aims=aims,
        aim_count=aim_count * is_aimed,
    )
