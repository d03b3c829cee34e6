"""Lines and circles as arrays, and where they meet.

Components lie along the first axis, and every function broadcasts over the others.
A point is `(x, y)`. A curve is `(x, y, size, is_circle, low, high)`:

- a circle has centre `(x, y)` and radius `size`;
- a line has unit normal `(x, y)` and offset `size`. It runs from `low` to `high` along
  `(-y, x)`, so the same form holds segments and rays.

NaN stands for "no such object": it fails every comparison, so padding needs no mask.
The tolerances assume float64 and a figure about one unit across.

The search also compiles these formulas with numba, on tuples of floats. So all but `intersections`
keep to operators, `_pack`, and the few `jnp` functions in search/native/formulas.py.
"""

from typing import TypeVar

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float

AnyArray = TypeVar("AnyArray", Array, np.ndarray)
Points = Float[Array, "2 *shape"]
Curves = Float[Array, "6 *shape"]
Chord = tuple[Array, Array, Array, Array, Array]  # its middle, its unit normal, and half its length

COINCIDENT = 1e-9  # well above the rounding that a dozen moves pile up
TANGENT = 1e-11  # squared half chord over squared radius; its root would magnify rounding
HORIZON = 300.0  # crossings farther out than this have too few good digits


def _pack(*components: Array | float) -> Array:
    return jnp.stack(jnp.broadcast_arrays(*components))


def is_circle(curves: AnyArray) -> AnyArray:
    """Which curves are circles. It serves NumPy arrays too."""
    return curves[3] > 0  # type: ignore[return-value]


def line_through(p: Points, q: Points) -> Curves:
    """The whole line through two points."""
    dx, dy = q[0] - p[0], q[1] - p[1]
    length = jnp.sqrt(dx * dx + dy * dy)
    x, y = dy / length, -dx / length
    return _pack(x, y, x * p[0] + y * p[1], 0.0, -jnp.inf, jnp.inf)


def circle_through(center: Points, p: Points) -> Curves:
    """The circle about `center` through `p`."""
    dx, dy = p[0] - center[0], p[1] - center[1]
    return _pack(center[0], center[1], jnp.sqrt(dx * dx + dy * dy), 1.0, -jnp.inf, jnp.inf)


def same_point(
    p: Points | tuple[Array, Array], q: Points | tuple[Array, Array]
) -> Bool[Array, "*shape"]:
    """Whether two points coincide."""
    return jnp.abs(p[0] - q[0]) + jnp.abs(p[1] - q[1]) < 4 * COINCIDENT


def same_carrier(f: Curves, g: Curves) -> Bool[Array, "*shape"]:
    """Whether two curves lie on one line or circle, whatever their extents."""
    equal = jnp.abs(f[0] - g[0]) + jnp.abs(f[1] - g[1]) + jnp.abs(f[2] - g[2])
    opposite = jnp.abs(f[0] + g[0]) + jnp.abs(f[1] + g[1]) + jnp.abs(f[2] + g[2])
    gap = jnp.where(is_circle(f), equal, jnp.minimum(equal, opposite))
    return (is_circle(f) == is_circle(g)) & (gap < 4 * COINCIDENT)


def is_whole(curve: Curves) -> Bool[Array, "*shape"]:
    """Whether a curve is a circle or a full line, so that drawing it again adds nothing."""
    return (curve[4] == -jnp.inf) & (curve[5] == jnp.inf)


def carrier(curve: Curves) -> Curves:
    """The whole line or circle that a curve lies on."""
    return _pack(curve[0], curve[1], curve[2], curve[3], -jnp.inf, jnp.inf)


def covers(f: Curves, g: Curves) -> Bool[Array, "*shape"]:
    """Whether `f` contains all of `g`."""
    aligned = (is_circle(f)) | (f[0] * g[0] + f[1] * g[1] > 0)
    low, high = jnp.where(aligned, g[4], -g[5]), jnp.where(aligned, g[5], -g[4])
    return same_carrier(f, g) & (low >= f[4] - COINCIDENT) & (high <= f[5] + COINCIDENT)


def _within_extent(curve: Curves, x: Array, y: Array) -> Array:
    along = curve[0] * y - curve[1] * x
    return (along > curve[4] - COINCIDENT) & (along < curve[5] + COINCIDENT)


def lies_on(p: Points, curve: Curves) -> Bool[Array, "*shape"]:
    """Whether a point is on a curve, within its extent."""
    x, y, size = curve[0], curve[1], curve[2]
    dx, dy = p[0] - x, p[1] - y
    on_circle = jnp.abs(dx * dx + dy * dy - size * size) <= 2 * COINCIDENT * size
    on_line = jnp.abs(x * p[0] + y * p[1] - size) < COINCIDENT
    return jnp.where(is_circle(curve), on_circle, on_line & _within_extent(curve, p[0], p[1]))


def chord(f: Curves, g: Curves) -> Chord:
    """The common chord of two carriers. For two lines it is their crossing, and has no length."""
    f_round, g_round = is_circle(f), is_circle(g)
    cx, ox = jnp.where(f_round, f[0], g[0]), jnp.where(f_round, g[0], f[0])
    cy, oy = jnp.where(f_round, f[1], g[1]), jnp.where(f_round, g[1], f[1])
    radius, other = jnp.where(f_round, f[2], g[2]), jnp.where(f_round, g[2], f[2])

    # Any pair with a circle in it is that circle and a chord, `reach` from its centre.
    dx, dy = ox - cx, oy - cy
    apart2 = dx * dx + dy * dy
    inverse = jnp.where(apart2 > COINCIDENT**2, 1 / jnp.sqrt(apart2), jnp.nan)
    both = f_round & g_round
    nx, ny = jnp.where(both, dx * inverse, ox), jnp.where(both, dy * inverse, oy)
    radical = (apart2 + (radius - other) * (radius + other)) * inverse / 2
    reach = jnp.where(both, radical, other - ox * cx - oy * cy)
    half2 = (radius - reach) * (radius + reach)
    tangent = jnp.abs(half2) < TANGENT * radius * radius
    half = jnp.where(tangent, 0.0, jnp.sqrt(half2))

    turn = f[0] * g[1] - f[1] * g[0]
    per_turn = jnp.where(jnp.abs(turn) > COINCIDENT, 1 / turn, jnp.nan)
    curved = f_round | g_round
    mid_x = jnp.where(curved, cx + reach * nx, (f[2] * g[1] - f[1] * g[2]) * per_turn)
    mid_y = jnp.where(curved, cy + reach * ny, (f[0] * g[2] - f[2] * g[0]) * per_turn)
    return mid_x, mid_y, nx, ny, jnp.where(curved, half, 0.0)


def chord_end(f: Curves, g: Curves, common: Chord, side: Array | float) -> tuple[Array, Array]:
    """The end of the curves' common chord on side 1 or -1, or NaN where they don't meet there."""
    mid_x, mid_y, nx, ny, half = common
    x, y = mid_x - side * (half * ny), mid_y + side * (half * nx)
    real = ((side > 0) | (half > 0)) & (x * x + y * y < HORIZON**2)
    real &= _within_extent(f, x, y) & _within_extent(g, x, y)
    return jnp.where(real, x, jnp.nan), jnp.where(real, y, jnp.nan)


def intersections(f: Curves, g: Curves) -> Float[Array, "2 2 *shape"]:
    """Where two curves meet, indexed `[coordinate, which]`, with NaN for what is missing.

    A tangency, like two lines, gives only the first. Coincident curves give none.
    """
    common = chord(f, g)
    sides = jnp.array([1.0, -1.0]).reshape(2, *(1,) * common[0].ndim)
    return jnp.stack(chord_end(f, g, common, sides))
