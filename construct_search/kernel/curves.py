"""Lines and circles as arrays, and where they meet.

Components lie along the first axis, and every function broadcasts over the others.
A point is `(x, y)`. A curve is `(x, y, size, is_circle, low, high)`:

- a circle has centre `(x, y)` and radius `size`;
- a line has unit normal `(x, y)` and offset `size`. It runs from `low` to `high` along
  `(-y, x)`, so the same form holds segments and rays.

NaN stands for "no such object": it fails every comparison, so padding needs no mask.
The tolerances assume float64 and a figure about one unit across.

The search also compiles these formulas with numba, on tuples of floats. So all but `intersections`
keep to operators and `_where`, `_sqrt`, `_minimum` and `_pack`, which search/native/formulas.py
restates. Those import JAX when called, so a search on a CPU never waits for it to load.
"""

from __future__ import annotations

import importlib
from math import inf, nan
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from jaxtyping import Array, Bool, Float

    Points = Float[Array, "2 *shape"]
    Curves = Float[Array, "6 *shape"]
    Chord = tuple[Array, Array, Array, Array, Array]  # its middle, unit normal, and half its length

COINCIDENT = 1e-9  # well above the rounding that a dozen moves pile up
TANGENT = 1e-11  # squared half chord over squared radius; its root would magnify rounding
HORIZON = 300.0  # crossings farther out than this have too few good digits


def _jnp() -> ModuleType:
    return importlib.import_module("jax.numpy")


def _where(condition: Array, a: Array | float, b: Array | float) -> Array:
    return _jnp().where(condition, a, b)


def _sqrt(x: Array) -> Array:
    return _jnp().sqrt(x)


def _minimum(a: Array, b: Array) -> Array:
    return _jnp().minimum(a, b)


def _pack(*components: Array | float) -> Array:
    return _jnp().stack(_jnp().broadcast_arrays(*components))


def is_circle[AnyArray: (Array, np.ndarray)](curves: AnyArray) -> AnyArray:
    """Which curves are circles. It serves NumPy arrays too."""
    return curves[3] > 0  # type: ignore[return-value]


def line_through(p: Points, q: Points) -> Curves:
    """The whole line through two points."""
    dx, dy = q[0] - p[0], q[1] - p[1]
    length = _sqrt(dx * dx + dy * dy)
    x, y = dy / length, -dx / length
    return _pack(x, y, x * p[0] + y * p[1], 0.0, -inf, inf)


def circle_through(center: Points, p: Points) -> Curves:
    """The circle about `center` through `p`."""
    dx, dy = p[0] - center[0], p[1] - center[1]
    return _pack(center[0], center[1], _sqrt(dx * dx + dy * dy), 1.0, -inf, inf)


def same_point(
    p: Points | tuple[Array, Array], q: Points | tuple[Array, Array]
) -> Bool[Array, "*shape"]:
    """Whether two points coincide."""
    return abs(p[0] - q[0]) + abs(p[1] - q[1]) < 4 * COINCIDENT


def same_carrier(f: Curves, g: Curves) -> Bool[Array, "*shape"]:
    """Whether two curves lie on one line or circle, whatever their extents."""
    equal = abs(f[0] - g[0]) + abs(f[1] - g[1]) + abs(f[2] - g[2])
    opposite = abs(f[0] + g[0]) + abs(f[1] + g[1]) + abs(f[2] + g[2])
    gap = _where(is_circle(f), equal, _minimum(equal, opposite))
    return (is_circle(f) == is_circle(g)) & (gap < 4 * COINCIDENT)


def is_whole(curve: Curves) -> Bool[Array, "*shape"]:
    """Whether a curve is a circle or a full line, so that drawing it again adds nothing."""
    return (curve[4] == -inf) & (curve[5] == inf)


def carrier(curve: Curves) -> Curves:
    """The whole line or circle that a curve lies on."""
    return _pack(curve[0], curve[1], curve[2], curve[3], -inf, inf)


def covers(f: Curves, g: Curves) -> Bool[Array, "*shape"]:
    """Whether `f` contains all of `g`."""
    aligned = (is_circle(f)) | (f[0] * g[0] + f[1] * g[1] > 0)
    low, high = _where(aligned, g[4], -g[5]), _where(aligned, g[5], -g[4])
    return same_carrier(f, g) & (low >= f[4] - COINCIDENT) & (high <= f[5] + COINCIDENT)


def _within_extent(curve: Curves, x: Array, y: Array) -> Array:
    along = curve[0] * y - curve[1] * x
    return (along > curve[4] - COINCIDENT) & (along < curve[5] + COINCIDENT)


def lies_on(p: Points, curve: Curves) -> Bool[Array, "*shape"]:
    """Whether a point is on a curve, within its extent."""
    x, y, size = curve[0], curve[1], curve[2]
    dx, dy = p[0] - x, p[1] - y
    on_circle = abs(dx * dx + dy * dy - size * size) <= 2 * COINCIDENT * size
    on_line = abs(x * p[0] + y * p[1] - size) < COINCIDENT
    return _where(is_circle(curve), on_circle, on_line & _within_extent(curve, p[0], p[1]))


def chord(f: Curves, g: Curves) -> Chord:
    """The common chord of two carriers. For two lines it is their crossing, and has no length."""
    f_round, g_round = is_circle(f), is_circle(g)
    cx, ox = _where(f_round, f[0], g[0]), _where(f_round, g[0], f[0])
    cy, oy = _where(f_round, f[1], g[1]), _where(f_round, g[1], f[1])
    radius, other = _where(f_round, f[2], g[2]), _where(f_round, g[2], f[2])

    # Any pair with a circle in it is that circle and a chord, `reach` from its centre.
    dx, dy = ox - cx, oy - cy
    apart2 = dx * dx + dy * dy
    inverse = _where(apart2 > COINCIDENT**2, 1 / _sqrt(apart2), nan)
    both = f_round & g_round
    nx, ny = _where(both, dx * inverse, ox), _where(both, dy * inverse, oy)
    radical = (apart2 + (radius - other) * (radius + other)) * inverse / 2
    reach = _where(both, radical, other - ox * cx - oy * cy)
    half2 = (radius - reach) * (radius + reach)
    tangent = abs(half2) < TANGENT * radius * radius
    half = _where(tangent, 0.0, _sqrt(half2))

    turn = f[0] * g[1] - f[1] * g[0]
    per_turn = _where(abs(turn) > COINCIDENT, 1 / turn, nan)
    curved = f_round | g_round
    mid_x = _where(curved, cx + reach * nx, (f[2] * g[1] - f[1] * g[2]) * per_turn)
    mid_y = _where(curved, cy + reach * ny, (f[0] * g[2] - f[2] * g[0]) * per_turn)
    return mid_x, mid_y, nx, ny, _where(curved, half, 0.0)


def chord_end(f: Curves, g: Curves, common: Chord, side: Array | float) -> tuple[Array, Array]:
    """The end of the curves' common chord on side 1 or -1, or NaN where they don't meet there."""
    mid_x, mid_y, nx, ny, half = common
    x, y = mid_x - side * (half * ny), mid_y + side * (half * nx)
    real = ((side > 0) | (half > 0)) & (x * x + y * y < HORIZON**2)
    real &= _within_extent(f, x, y) & _within_extent(g, x, y)
    return _where(real, x, nan), _where(real, y, nan)


def intersections(f: Curves, g: Curves) -> Float[Array, "2 2 *shape"]:
    """Where two curves meet, indexed `[coordinate, which]`, with NaN for what is missing.

    A tangency, like two lines, gives only the first. Coincident curves give none.
    """
    common = chord(f, g)
    sides = _jnp().array([1.0, -1.0]).reshape(2, *(1,) * common[0].ndim)
    return _jnp().stack(chord_end(f, g, common, sides))
