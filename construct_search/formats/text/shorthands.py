"""Functions of the text language that stand for longer expressions."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from types import UnionType
from typing import NamedTuple

from construct_search.geometry.shapes import Circle, Point, Straight
from construct_search.model.expressions import Call, Expression
from construct_search.model.vocabulary import Polygon

SEVERAL = "several"  # a call that a goal takes apart into its arguments


class Shorthand(NamedTuple):
    usage: str
    kinds: Sequence[type | UnionType]
    result: type
    expansion: Callable[..., Expression]


def _call(function: str, *arguments: Expression | int) -> Call:
    return Call(function, tuple(Fraction(a) if isinstance(a, int) else a for a in arguments))


def _common_tangent(c: Expression, d: Expression, which: Expression = Fraction(1)) -> Expression:
    """Through the point where the ends of two parallel radii line up with the centres."""
    centres = _call("center", c), _call("center", d)
    ends = [
        _call("rotate", _call("towards", *centres[::way], _call("radius", circle)), centre, turn)
        for way, circle, centre, turn in (
            (1, c, centres[0], 90),
            (-1, d, centres[1], 90 if which in (3, 4) else -90),
        )
    ]
    apex = _call("intersection", _call("line", *centres), _call("line", *ends))
    return _call("tangent", apex, c, 2 if which in (2, 4) else 1)


def _similar(a: Expression, b: Expression, c: Expression, scale: Expression) -> Expression:
    return _call("polygon", a, _call("divide", a, b, scale), _call("divide", a, c, scale))


def _both_parallels(line: Expression, length: Expression) -> Expression:
    return _call(SEVERAL, *(_call("offset", line, length, side) for side in (1, 2)))


def _centre_of(function: str) -> Callable[..., Expression]:
    return lambda *corners: _call("center", _call(function, *corners))


def _renaming(function: str) -> Callable[..., Expression]:
    return lambda *arguments: _call(function, *arguments)


_TRIANGLE, _LINES, _CIRCLES = (Point,) * 3, (Straight,) * 2, (Circle,) * 2
SHORTHANDS = (
    Shorthand("incenter(a, b, c)", _TRIANGLE, Point, _centre_of("incircle")),
    Shorthand("circumcenter(a, b, c)", _TRIANGLE, Point, _centre_of("circumcircle")),
    Shorthand("triangle(a, b, c)", _TRIANGLE, Polygon, _renaming("polygon")),
    Shorthand("angle(a, vertex, b)", _TRIANGLE, float, _renaming("angle_size")),
    Shorthand("similar(a, b, c, scale)", (*_TRIANGLE, float), Polygon, _similar),
    Shorthand(
        "median(a, b, c)",
        _TRIANGLE,
        Straight,
        lambda a, b, c: _call("segment", a, _call("midpoint", b, c)),
    ),
    Shorthand(
        "altitude(a, base)",
        (Point, Straight),
        Straight,
        lambda a, base: _call("segment", a, _call("foot", a, base)),
    ),
    Shorthand(
        "altitude(a, b, c)",
        _TRIANGLE,
        Straight,
        lambda a, b, c: _call("segment", a, _call("foot", a, _call("line", b, c))),
    ),
    Shorthand("bisector(a, b)", (Point, Point), Straight, _renaming("perpendicular_bisector")),
    Shorthand("bisector(a, vertex, b)", _TRIANGLE, Straight, _renaming("angle_bisector")),
    Shorthand("angle_bisector(f, g)", _LINES, Straight, _renaming("bisector")),
    Shorthand("common_tangent(c, d)", _CIRCLES, Straight, _common_tangent),
    Shorthand("common_tangent(c, d, which)", (*_CIRCLES, float), Straight, _common_tangent),
    Shorthand("locus(a, b)", (Point, Point), Straight, _renaming("perpendicular_bisector")),
    Shorthand("locus(a, length)", (Point, float), Circle, _renaming("circle")),
    Shorthand("locus(f, g)", _LINES, Straight, _renaming("bisector")),
    Shorthand("locus(f, length)", (Straight, float), Polygon, _both_parallels),
)


def shorthands_named(name: str) -> list[Shorthand]:
    """The forms of a function, in the order in which they are tried."""
    return [shorthand for shorthand in SHORTHANDS if shorthand.usage.startswith(f"{name}(")]


SHORTHAND_NAMES = tuple(dict.fromkeys(s.usage.partition("(")[0] for s in SHORTHANDS))
