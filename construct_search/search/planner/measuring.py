"""The planner's tools that calculate: with lengths, with simple ratios and with fixed angles."""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from construct_search.drafting import circles, euclid
from construct_search.drafting.arithmetic import NumberLine
from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.turns import turned
from construct_search.model import vocabulary
from construct_search.search.planner.candidates import CIRCLE, LINE, Costs
from construct_search.search.planner.tool import Ends, Tool, plain, through

MAX_TERM = 6  # of a ratio by which a length is enlarged
ANGLE_STEP = 3  # degrees: the least whole angle that can be constructed

# Named tools that cost about what these take.
_MEAN = ("perpendicular_bisector", "line", "circle", "perpendicular", "circle")
_SQUARE = ("line", "perpendicular", "circle", "compass")
_CARRY = ("line", "circle", "circle", "circle", "circle")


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

    return Tool(CIRCLE, formula, plain(draw), parts, lengths, radius)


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
    return Tool(CIRCLE, formula, plain(draw), parts + _SQUARE * is_root)


def _turn(degrees: int) -> Tool:
    """The line through a point at a fixed angle to another."""

    def formula(point: Ends, line: Ends) -> Ends:
        return through(point[0], (line[1] - line[0]) * vocabulary.turned(degrees))

    def draw(pen: Pen, point: Node, line: Node) -> Node:
        ahead = pen.helpers(euclid.parallel(pen, point, line), point)[1][0]
        return pen.line(point, turned(pen, ahead, point, Fraction(degrees)))

    return Tool(LINE, formula, plain(draw), _CARRY + _MEAN * bool(degrees % 15))


_RATIOS = {Fraction(*terms) for terms in itertools.permutations(range(1, MAX_TERM + 1), 2)}
_SQUARES = [*sorted(ratio**2 for ratio in _RATIOS), *map(Fraction, ("2", "1/2", "3", "1/3"))]
FACTORS = {f"times the root of {square}": math.sqrt(square) for square in _SQUARES}
ANGLES = {f"turned by {degrees}": degrees for degrees in range(ANGLE_STEP, 180, ANGLE_STEP)}
MEASURING = {
    "sum": _arithmetic(np.add, NumberLine.add, 2, *_CARRY),
    "difference": _arithmetic(np.subtract, NumberLine.subtract, 2, *_CARRY, "circle"),
    "geometric_mean": _arithmetic(lambda x, y: np.sqrt(x * y), NumberLine.mean, 2, *_MEAN),
    "hypotenuse": _arithmetic(np.hypot, NumberLine.hypotenuse, 2, *_SQUARE),
    "leg": _arithmetic(lambda x, y: np.sqrt(x * x - y * y), NumberLine.leg, 2, *_SQUARE),
    "fourth_proportional": _arithmetic(
        lambda x, y, z: x * y / z, NumberLine.proportional, 3, *_CARRY, "line", "parallel", "circle"
    ),
    **dict(zip(FACTORS, map(_enlargement, _SQUARES), strict=True)),
    **{name: _turn(degrees) for name, degrees in ANGLES.items()},
}
