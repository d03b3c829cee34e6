"""The kernel's values. The CPU's search builds them too, so this file does not import JAX."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from jaxtyping import Array, Bool, Float, Int

CURVE_CAPACITY = 64  # the curves through a point are kept as the bits of one word


class Figure(NamedTuple):
    """Everything known so far, in order of appearance and padded with NaN."""

    points: Float[Array, "2 points"]
    curves: Float[Array, "6 curves"]
    point_count: Int[Array, ""]  # may pass the capacity: the points beyond it were lost
    curve_count: Int[Array, ""]

    @property
    def overflowed(self) -> Bool[Array, ""]:
        """Whether a point or a curve found no room. It serves a batch of figures too."""
        point_capacity, curve_capacity = self.points.shape[-1], self.curves.shape[-1]
        return (self.point_count > point_capacity) | (self.curve_count > curve_capacity)


class Targets(NamedTuple):
    """Wanted points and curves, padded with NaN."""

    points: Float[Array, "2 targets"]
    curves: Float[Array, "6 targets"]
    point_count: Int[Array, ""]
    curve_count: Int[Array, ""]
