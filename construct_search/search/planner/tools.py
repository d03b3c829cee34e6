"""The planner's tools: each as a formula for many uses at once, and as a method for the pen."""

import itertools
import math
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import partial
from inspect import signature
from typing import NamedTuple

import numpy as np

from construct_search.drafting import circles, euclid
from construct_search.drafting.arithmetic import NumberLine
from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.crossings import chord
from construct_search.geometry.shapes import Circle, Numeric, Straight, cross, dot, unit
from construct_search.geometry.tolerances import DISTINCT
from construct_search.model.tools import NAMED_TOOLS
from construct_search.search.planner.candidates import CIRCLE, LINE, Costs, Places

MAX_TERM = 6  # of a ratio by which a length is enlarged
Ends = tuple[Places, Places]  # two points of a line, or a circle's centre and a point on it


class Tool(NamedTuple):
    """`formula` takes each input as its `Ends`. A point's are both the point."""

    kind: int
    formula: Callable[..., Ends]
    draw: Callable[..., Node]
    parts: tuple[str, ...]  # the named tools that it takes
    lengths: int = 0  # pairs of points, after a centre, whose distances it carries there
    radius: Callable[..., Costs] | None = None  # from those distances

    @property
    def arity(self) -> int:
        return 1 + 2 * self.lengths if self.lengths else len(signature(self.formula).parameters)


def _through(at: Numeric, direction: Numeric) -> Ends:
    size = np.abs(direction)
    return at, at + direction / np.where(size > DISTINCT, size, np.nan)


def _circumcircle(p: Ends, q: Ends, r: Ends) -> Ends:
    u, v = q[0] - p[0], r[0] - p[0]
    return p[0] + 1j * (dot(v, v) * u - dot(u, u) * v) / (2 * cross(u, v)), p[0]


def _bisector(turn: complex, f: Ends, g: Ends) -> Ends:
    lines = [Straight("line", *ends) for ends in (f, g)]  # type: ignore[arg-type]
    return _through(chord(*lines).middle, turn * (lines[0].direction + lines[1].direction))


def _draw_bisector(pen: Pen, like: Straight, f: Node, g: Node) -> Node:
    return euclid.bisector_of_lines(pen, f, g, like)


def _polar(p: Ends, circle: Ends) -> Ends:
    middle, outward = circle[0], p[0] - circle[0]
    return _through(middle + abs(circle[1] - middle) ** 2 / outward.conj(), 1j * outward)


def _radical_axis(f: Ends, g: Ends) -> Ends:
    both = [Circle(middle, abs(rim - middle)) for middle, rim in (f, g)]  # type: ignore[arg-type]
    return _through(chord(*both).middle, 1j * (g[0] - f[0]))


def _plain(method: Callable[..., Node]) -> Callable[..., Node]:
    """A method that needs no sight of its result."""
    return lambda pen, _, *inputs: method(pen, *inputs)


def _arithmetic(
    radius: Callable[..., Costs], operation: Callable[..., Node], lengths: int, *parts: str
) -> Tool:
    """The circle about a point whose radius is a function of some distances."""

    def formula(center: Ends, *ends: Ends) -> Ends:
        spans = [abs(p[0] - q[0]) for p, q in zip(ends[::2], ends[1::2], strict=True)]
        return center[0], center[0] + radius(*spans)

    def draw(pen: Pen, center: Node, *ends: Node) -> Node:
        pairs = list(zip(ends[::2], ends[1::2], strict=True))

        def along(one: Node) -> Node:
            axis = NumberLine(pen, center, one)
            return pen.circle(center, operation(axis, *(axis.length(*pair) for pair in pairs)))

        rims = (pen.points_on(euclid.compass(pen, *pair, center), 1)[0] for pair in pairs)
        return pen.cheapest(partial(along, one) for one in rims)

    return Tool(CIRCLE, formula, _plain(draw), parts, lengths, radius)


def _enlargement(square: Fraction) -> Tool:
    """The circle about a circle's centre whose area is so many times as large."""
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    is_root = root**2 != square
    factor = square if is_root else root

    def formula(circle: Ends) -> Ends:
        return circle[0], circle[0] + (circle[1] - circle[0]) * math.sqrt(square)

    def draw(pen: Pen, circle: Node) -> Node:
        axis = NumberLine(pen, *circles.radius_of(pen, circle))
        scaled = axis.rational(factor)
        return pen.circle(axis.zero, axis.sqrt(scaled) if is_root else scaled)

    parts = ("line", "circle", "circle") + ("circle", "line", "parallel") * (factor.denominator > 1)
    return Tool(CIRCLE, formula, _plain(draw), parts + _SQUARE * is_root)


_MIDPOINT = ("perpendicular_bisector", "line")
_INVERSE = ("line", "line", "circle", "line")
_SQUARE = ("line", "perpendicular", "circle", "compass")
_CARRY = ("line", "circle", "circle", "circle", "circle")
TOOLS = {
    "line": Tool(LINE, lambda p, q: (p[0], q[0]), _plain(Pen.line), ("line",)),
    "circle": Tool(CIRCLE, lambda p, q: (p[0], q[0]), _plain(Pen.circle), ("circle",)),
    "perpendicular_bisector": Tool(
        LINE,
        lambda p, q: _through((p[0] + q[0]) / 2, 1j * (q[0] - p[0])),
        _plain(euclid.perpendicular_bisector),
        ("perpendicular_bisector",),
    ),
    "perpendicular": Tool(
        LINE,
        lambda p, line: _through(p[0], 1j * (line[1] - line[0])),
        _plain(euclid.perpendicular),
        ("perpendicular",),
    ),
    "parallel": Tool(
        LINE,
        lambda p, line: _through(p[0], line[1] - line[0]),
        _plain(euclid.parallel),
        ("parallel",),
    ),
    "angle_bisector": Tool(LINE, partial(_bisector, 1), _draw_bisector, ("angle_bisector",)),
    "outer_bisector": Tool(LINE, partial(_bisector, 1j), _draw_bisector, ("angle_bisector",)),
    "corner_bisector": Tool(
        LINE,
        lambda v, p, q: _through(v[0], unit(p[0] - v[0]) + unit(q[0] - v[0])),
        _plain(lambda pen, vertex, p, q: euclid.angle_bisector(pen, p, vertex, q)),
        ("angle_bisector",),
    ),
    "compass": Tool(
        CIRCLE,
        lambda center, p, q: (center[0], center[0] + q[0] - p[0]),
        _plain(lambda pen, center, p, q: euclid.compass(pen, p, q, center)),
        ("compass",),
    ),
    "circle_on_diameter": Tool(
        CIRCLE,
        lambda p, q: ((p[0] + q[0]) / 2, p[0]),
        _plain(euclid.circle_on_diameter),
        (*_MIDPOINT, "circle"),
    ),
    "circumcircle": Tool(
        CIRCLE,
        _circumcircle,
        _plain(euclid.circumcircle),
        ("perpendicular_bisector", "perpendicular_bisector", "circle"),
    ),
    "polar": Tool(LINE, _polar, _plain(circles.polar), (*_INVERSE, "perpendicular")),
    "radical_axis": Tool(
        LINE, _radical_axis, _plain(circles.radical_axis), (*_CARRY, "line", "perpendicular")
    ),
    "sum": _arithmetic(np.add, NumberLine.add, 2, *_CARRY),
    "difference": _arithmetic(np.subtract, NumberLine.subtract, 2, *_CARRY, "circle"),
    "geometric_mean": _arithmetic(
        lambda x, y: np.sqrt(x * y),
        NumberLine.mean,
        2,
        *_MIDPOINT,
        "circle",
        "perpendicular",
        "circle",
    ),
    "hypotenuse": _arithmetic(np.hypot, NumberLine.hypotenuse, 2, *_SQUARE),
    "leg": _arithmetic(lambda x, y: np.sqrt(x * x - y * y), NumberLine.leg, 2, *_SQUARE),
    "fourth_proportional": _arithmetic(
        lambda x, y, z: x * y / z, NumberLine.proportional, 3, *_CARRY, "line", "parallel", "circle"
    ),
}
_RATIOS = {Fraction(*terms) for terms in itertools.permutations(range(1, MAX_TERM + 1), 2)}
_SQUARES = [*sorted(ratio**2 for ratio in _RATIOS), *map(Fraction, ("2", "1/2", "3", "1/3"))]
FACTORS = {f"times the root of {square}": math.sqrt(square) for square in _SQUARES}
TOOLS |= zip(FACTORS, map(_enlargement, _SQUARES), strict=True)
NAMES = tuple(TOOLS)


def prices_in_moves(allowed: Collection[str]) -> dict[str, float]:
    """About how many moves each tool takes, for those that can be drawn at all."""
    if not {"line", "circle"} <= {*allowed}:
        allowed = [*allowed, "compass"] if "circle" in allowed else allowed
        return {name: NAMED_TOOLS[name].moves for name in allowed}
    return {name: sum(NAMED_TOOLS[p].moves for p in tool.parts) for name, tool in TOOLS.items()}


def prices_in_uses(allowed: Collection[str]) -> dict[str, float]:
    """How many uses of named tools each tool takes, for those that need no other."""
    return {name: len(tool.parts) for name, tool in TOOLS.items() if {*tool.parts} <= {*allowed}}
