"""Compound tools, each defined by the lines and circles that it draws."""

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
from construct_search.search.devices import padded, program

MOST_STROKES = 5
_USES_PER_CALL = 1024
Strokes = list[Array]  # curves in the order of drawing; the last is the tool's result


def _both(f: Array, g: Array) -> tuple[Array, Array]:
    found = intersections(f, g)
    return found[:, 0], found[:, 1]


def _other(curves: Strokes, known: Array) -> Array:
    first, second = _both(*curves)
    return jnp.where(same_point(first, known), second, first)


def _line(a: Array, b: Array, _: Array) -> Strokes:
    return [line_through(a, b)]


def _circle(a: Array, b: Array, _: Array) -> Strokes:
    return [circle_through(a, b)]


def _perpendicular_bisector(a: Array, b: Array, _: Array) -> Strokes:
    arcs = [circle_through(a, b), circle_through(b, a)]
    return [*arcs, line_through(*_both(*arcs))]


def _circle_on_diameter(a: Array, b: Array, _: Array) -> Strokes:
    base, bisector = line_through(a, b), _perpendicular_bisector(a, b, a)
    return [base, *bisector, circle_through(_both(base, bisector[-1])[0], a)]


def _dropped_perpendicular(a: Array, b: Array, p: Array) -> Strokes:
    arcs = [circle_through(a, p), circle_through(b, p)]
    return [*arcs, line_through(p, _other(arcs, p))]


def _raised_perpendicular(a: Array, b: Array, _: Array) -> Strokes:
    base, arc = line_through(a, b), circle_through(a, b)
    return [base, arc, *_perpendicular_bisector(b, _other([base, arc], b), a)]


def _parallel(a: Array, b: Array, p: Array) -> Strokes:
    """Through `p`: the fourth corner of a rhombus with one side along ab."""
    base, arc = line_through(a, b), circle_through(a, p)
    corner, _ = _both(base, arc)
    arcs = [circle_through(corner, a), circle_through(p, a)]
    return [base, arc, *arcs, line_through(p, _other(arcs, a))]


def _angle_bisector(which: int) -> Callable[[Array, Array, Array], Strokes]:
    def bisect(vertex: Array, a: Array, b: Array) -> Strokes:
        side, arc = line_through(vertex, b), circle_through(vertex, a)
        return [side, arc, *_perpendicular_bisector(a, _both(side, arc)[which], b)]

    return bisect


def _compass(a: Array, b: Array, center: Array) -> Strokes:
    """The radius ab about `center`: mirrors b in the line that swaps a and the centre."""
    arcs = [circle_through(a, center), circle_through(center, a)]
    mirrors = [circle_through(pivot, b) for pivot in _both(*arcs)]
    return [*arcs, *mirrors, circle_through(center, _other(mirrors, b))]


class Tool(NamedTuple):
    points: int
    draw: Callable[[Array, Array, Array], Strokes]


# A reflection needs no tool of its own: it is where two circles or a line and a circle meet again.
TOOLS = (
    Tool(2, _line),
    Tool(2, _circle),
    Tool(2, _perpendicular_bisector),
    Tool(2, _circle_on_diameter),
    Tool(2, _raised_perpendicular),
    Tool(3, _dropped_perpendicular),
    Tool(3, _parallel),
    Tool(3, _angle_bisector(0)),
    Tool(3, _angle_bisector(1)),
    Tool(3, _compass),
)
CIRCLE_ON_DIAMETER = TOOLS.index(Tool(2, _circle_on_diameter))


def _strokes_of(tool: Tool) -> Callable[..., np.ndarray]:
    return program(lambda triples: jnp.stack(tool.draw(*triples), 1))


_PROGRAMS = tuple(map(_strokes_of, TOOLS))


def use(tool: int, triples: Float[np.ndarray, "3 2 n"]) -> Float[np.ndarray, "6 strokes n"]:
    """The curves that a tool draws from each triple of points. The last is its result."""
    count = triples.shape[-1]
    starts = range(0, max(count, 1), _USES_PER_CALL)
    parts = [_PROGRAMS[tool](padded(triples[..., k:], _USES_PER_CALL)) for k in starts]
    return np.concatenate(parts, -1)[..., :count]
