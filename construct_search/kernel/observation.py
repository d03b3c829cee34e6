"""What a network sees of a figure and its targets: float32 rows, with zeros for padding."""

from typing import NamedTuple

import jax.numpy as jnp
from jaxtyping import Array, Float

from construct_search.kernel import curves as geometry
from construct_search.kernel.state import Figure, Targets

POINT_FEATURES = 10
CURVE_FEATURES = 7


class Observation(NamedTuple):
    """The first column of each array says which rows exist."""

    # Then x and y; how many curves pass through it and how many are about it; whether it is on
    # the last curve, is a target, is on a target curve or is a target's centre; and its rank.
    points: Float[Array, "points 10"]
    # Then the curve's six components, with the ends of its extent squashed by tanh.
    curves: Float[Array, "curves 7"]
    target_points: Float[Array, "targets 3"]
    target_curves: Float[Array, "targets 7"]


def _rows(*columns: Array) -> Array:
    exists = ~jnp.isnan(columns[0])
    table = jnp.stack([column.astype(jnp.float32) for column in (exists, *columns)], -1)
    return jnp.where(exists[:, None], table, 0)


def _curve_rows(curves: Float[Array, "6 curves"]) -> Array:
    return _rows(*curves[:4], *jnp.tanh(curves[4:]))


def observe(figure: Figure, targets: Targets) -> Observation:
    """The observation of one figure."""
    points = figure.points[:, None]

    def centred(curves: Float[Array, "6 curves"]) -> Array:
        return (
            geometry.same_point(points, curves[:2, :, None]) & geometry.is_circle(curves)[:, None]
        )

    last_curve = figure.curves[:, figure.curve_count - 1]
    described = _rows(
        *figure.points,
        geometry.lies_on(points, figure.curves[:, :, None]).sum(0),
        centred(figure.curves).sum(0),
        geometry.lies_on(figure.points, last_curve),
        geometry.same_point(points, targets.points[:, :, None]).any(0),
        geometry.lies_on(points, geometry.carrier(targets.curves)[:, :, None]).any(0),
        centred(targets.curves).any(0),
        jnp.log1p(jnp.arange(figure.points.shape[1])),
    )
    return Observation(
        described, _curve_rows(figure.curves), _rows(*targets.points), _curve_rows(targets.curves)
    )
