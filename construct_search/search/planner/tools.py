"""The planner's tools, and what each costs."""

from collections.abc import Collection
from functools import partial

from construct_search.drafting import circles, euclid
from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.crossings import chord
from construct_search.geometry.shapes import Circle, Straight, cross, dot, unit
from construct_search.model.tools import NAMED_TOOLS
from construct_search.search.planner.candidates import CIRCLE, LINE
from construct_search.search.planner.measuring import MEASURING
from construct_search.search.planner.tool import Ends, Tool, plain, through


def _circumcircle(p: Ends, q: Ends, r: Ends) -> Ends:
    u, v = q[0] - p[0], r[0] - p[0]
    return p[0] + 1j * (dot(v, v) * u - dot(u, u) * v) / (2 * cross(u, v)), p[0]


def _bisector(turn: complex, f: Ends, g: Ends) -> Ends:
    lines = [Straight("line", *ends) for ends in (f, g)]  # type: ignore[arg-type]
    return through(chord(*lines).middle, turn * (lines[0].direction + lines[1].direction))


def _draw_bisector(pen: Pen, like: Straight, f: Node, g: Node) -> Node:
    return euclid.bisector_of_lines(pen, f, g, like)


def _polar(p: Ends, circle: Ends) -> Ends:
    middle, outward = circle[0], p[0] - circle[0]
    return through(middle + abs(circle[1] - middle) ** 2 / outward.conj(), 1j * outward)


def _radical_axis(f: Ends, g: Ends) -> Ends:
    both = [Circle(middle, abs(rim - middle)) for middle, rim in (f, g)]  # type: ignore[arg-type]
    return through(chord(*both).middle, 1j * (g[0] - f[0]))


TOOLS = {
    "line": Tool(LINE, lambda p, q: (p[0], q[0]), plain(Pen.line), ("line",)),
    "circle": Tool(CIRCLE, lambda p, q: (p[0], q[0]), plain(Pen.circle), ("circle",)),
    "perpendicular_bisector": Tool(
        LINE,
        lambda p, q: through((p[0] + q[0]) / 2, 1j * (q[0] - p[0])),
        plain(euclid.perpendicular_bisector),
        ("perpendicular_bisector",),
    ),
    "perpendicular": Tool(
        LINE,
        lambda p, line: through(p[0], 1j * (line[1] - line[0])),
        plain(euclid.perpendicular),
        ("perpendicular",),
    ),
    "parallel": Tool(
        LINE,
        lambda p, line: through(p[0], line[1] - line[0]),
        plain(euclid.parallel),
        ("parallel",),
    ),
    "angle_bisector": Tool(LINE, partial(_bisector, 1), _draw_bisector, ("angle_bisector",)),
    "outer_bisector": Tool(LINE, partial(_bisector, 1j), _draw_bisector, ("angle_bisector",)),
    "corner_bisector": Tool(
        LINE,
        lambda v, p, q: through(v[0], unit(p[0] - v[0]) + unit(q[0] - v[0])),
        plain(lambda pen, vertex, p, q: euclid.angle_bisector(pen, p, vertex, q)),
        ("angle_bisector",),
    ),
    "compass": Tool(
        CIRCLE,
        lambda center, p, q: (center[0], center[0] + q[0] - p[0]),
        plain(lambda pen, center, p, q: euclid.compass(pen, p, q, center)),
        ("compass",),
    ),
    "circle_on_diameter": Tool(
        CIRCLE,
        lambda p, q: ((p[0] + q[0]) / 2, p[0]),
        plain(euclid.circle_on_diameter),
        ("perpendicular_bisector", "line", "circle"),
    ),
    "circumcircle": Tool(
        CIRCLE,
        _circumcircle,
        plain(euclid.circumcircle),
        ("perpendicular_bisector", "perpendicular_bisector", "circle"),
    ),
    "polar": Tool(
        LINE, _polar, plain(circles.polar), ("line", "line", "circle", "line", "perpendicular")
    ),
    "radical_axis": Tool(
        LINE,
        _radical_axis,
        plain(circles.radical_axis),
        (*["circle"] * 3, *["line"] * 3, "perpendicular"),
    ),
    **MEASURING,
}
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
