"""The planner's compound tools, applied to many triples of points at once."""

from collections.abc import Callable
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from construct_search.kernel.curves import (
    circle_through,
    intersections,
    line_through,
    same_point,
)
from construct_search.model import tools as recipes
from construct_search.search.devices import jitted, padded

MOST_STROKES = 5
_USES_PER_CALL = 1024


class _Pen:
    """Keeps the curves in the order of drawing. The last is a tool's result."""

    def __init__(self) -> None:
        self.strokes: list[Array] = []

    def line(self, a: Array, b: Array) -> Array:
        self.strokes.append(line_through(a, b))
        return self.strokes[-1]

    def circle(self, center: Array, through: Array) -> Array:
        self.strokes.append(circle_through(center, through))
        return self.strokes[-1]

    def both(self, f: Array, g: Array) -> tuple[Array, Array]:
        found = intersections(f, g)
        return found[:, 0], found[:, 1]

    def other(self, f: Array, g: Array, known: Array) -> Array:
        first, second = self.both(f, g)
        return jnp.where(same_point(first, known), second, first)


def _circle_on_diameter(pen: _Pen, a: Array, b: Array, _: Array) -> Array:
    return pen.circle(recipes.midpoint(pen, a, b), a)


def _dropped_perpendicular(pen: _Pen, a: Array, b: Array, p: Array) -> Array:
    return pen.line(p, pen.other(pen.circle(a, p), pen.circle(b, p), p))


class Tool(NamedTuple):
    points: int
    draw: Callable[[_Pen, Array, Array, Array], Array]


# A reflection needs no tool of its own: it is where two circles or a line and a circle meet again.
TOOLS = (
    Tool(2, lambda pen, a, b, _: pen.line(a, b)),
    Tool(2, lambda pen, a, b, _: pen.circle(a, b)),
    Tool(2, lambda pen, a, b, _: recipes.perpendicular_bisector(pen, a, b)),
    Tool(2, _circle_on_diameter),
    Tool(2, lambda pen, a, b, _: recipes.perpendicular(pen, pen.line(a, b), b, a)),
    Tool(3, _dropped_perpendicular),
    Tool(3, lambda pen, a, b, p: recipes.parallel(pen, pen.line(a, b), a, p)),
    Tool(3, lambda pen, v, a, b: recipes.angle_bisector(pen, pen.line(v, b), v, a, 0)),
    Tool(3, lambda pen, v, a, b: recipes.angle_bisector(pen, pen.line(v, b), v, a, 1)),
    Tool(3, recipes.compass),
)
CIRCLE_ON_DIAMETER = TOOLS.index(Tool(2, _circle_on_diameter))


def _strokes_of(tool: Tool) -> Callable[..., np.ndarray]:
    def strokes(triples: Array) -> Array:
        tool.draw(pen := _Pen(), *triples)
        return jnp.stack(pen.strokes, 1)

    return jitted(strokes)


_JITTED = tuple(map(_strokes_of, TOOLS))


def use(tool: int, triples: Float[np.ndarray, "3 2 n"]) -> Float[np.ndarray, "6 strokes n"]:
    """The curves that a tool draws from each triple of points. The last is its result."""
    count = triples.shape[-1]
    starts = range(0, max(count, 1), _USES_PER_CALL)
    parts = [_JITTED[tool](padded(triples[..., k:], _USES_PER_CALL)) for k in starts]
    return np.concatenate(parts, -1)[..., :count]
