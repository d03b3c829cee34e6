"""The objects of a problem. A position is a complex number, `x + y * 1j`.

The arithmetic has no branches, so a shape may also hold arrays, mpmath's numbers or traced ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

StraightKind = Literal["segment", "ray", "line"]
Numeric = Any  # a real or complex number in any of those forms, which share no type


def unit(number: Numeric) -> Numeric:
    """The sign or the direction of a number. That of zero is 1."""
    number = number + (number == 0)
    return number / abs(number)


def positive_part(x: float) -> float:
    """`max(x, 0)`."""
    return (x + abs(x)) / 2


def larger(x: float, y: float) -> float:
    """`max(x, y)`."""
    return x + positive_part(y - x)


def dot(u: Numeric, v: Numeric) -> Numeric:
    """The scalar product."""
    return u.real * v.real + u.imag * v.imag


def cross(u: Numeric, v: Numeric) -> Numeric:
    """Positive where the turn from `u` to `v` goes from +x towards +y."""
    return u.real * v.imag - u.imag * v.real


@dataclass(frozen=True)
class Point:
    at: complex


@dataclass(frozen=True)
class Straight:
    """The segment from `a` to `b`, the ray from `a` through `b`, or the line through both."""

    kind: StraightKind
    a: complex
    b: complex

    @property
    def direction(self) -> complex:
        return (self.b - self.a) / abs(self.b - self.a)

    @property
    def extent(self) -> tuple[float, float]:
        """How far it runs from `a`, backwards and forwards."""
        endless = float("inf")
        low = -endless if self.kind == "line" else 0.0
        return low, abs(self.b - self.a) if self.kind == "segment" else endless

    @property
    def ends(self) -> tuple[complex, ...]:
        return {"segment": (self.a, self.b), "ray": (self.a,), "line": ()}[self.kind]

    def share(self, p: complex) -> float:
        """Where the foot of `p` lies, with `a` at 0 and `b` at 1."""
        span = self.b - self.a
        return dot(p - self.a, span) / dot(span, span)

    def along(self, p: complex) -> float:
        """The distance from `a` to the foot of `p`."""
        return dot(p - self.a, self.direction)

    def offset(self, p: complex) -> float:
        """The distance from the whole line to `p`, with a sign for the side."""
        return cross(self.direction, p - self.a)

    def foot(self, p: Numeric) -> complex:
        """The point of the whole line that is nearest to `p`."""
        return self.a + self.share(p) * (self.b - self.a)

    def nearest(self, p: complex) -> complex:
        share = self.share(p)
        if self.kind != "line":
            share = positive_part(share)
        if self.kind == "segment":
            share = share - positive_part(share - 1)
        return self.a + share * (self.b - self.a)

    def clearances(self, p: complex) -> tuple[float, ...]:
        """How far the foot of `p` lies inside each end."""
        inwards = {"segment": (1, -1), "ray": (1,), "line": ()}[self.kind]
        return tuple(
            sign * dot(p - end, self.direction)
            for sign, end in zip(inwards, self.ends, strict=True)
        )


@dataclass(frozen=True)
class Circle:
    center: complex
    radius: float

    def nearest(self, p: complex) -> complex:
        return self.center + unit(p - self.center) * self.radius

    def offset(self, p: complex) -> float:
        """The distance from the circle to `p`, negative inside."""
        return abs(p - self.center) - self.radius

    def clearances(self, p: complex) -> tuple[float, ...]:
        """A circle has no ends."""
        return ()


Curve = Straight | Circle
Shape = Point | Curve


def moved(shape: Shape, motion: Callable[[complex], complex], scale: float = 1.0) -> Shape:
    """The image of a shape under a similarity that multiplies lengths by `scale`."""
    match shape:
        case Point(at):
            return Point(motion(at))
        case Straight(kind, a, b):
            return Straight(kind, motion(a), motion(b))
        case Circle(center, radius):
            return Circle(motion(center), radius * scale)


def mapped(shape: Shape, convert: Callable[[complex], complex]) -> Shape:
    """The shape with each of its numbers converted, such as to another precision."""
    if isinstance(shape, Circle):
        return Circle(convert(shape.center), convert(shape.radius).real)
    return moved(shape, convert)


def position_of(shape: Shape) -> Numeric:
    """Where a shape is that is known to be a point."""
    assert isinstance(shape, Point)
    return shape.at


def whole(shape: Shape) -> Shape:
    """A segment's or a ray's line, and any other shape as it is."""
    return Straight("line", shape.a, shape.b) if isinstance(shape, Straight) else shape


def anchors(shape: Shape) -> tuple[complex, ...]:
    """The positions that belong to a shape itself, not to the way it was written down."""
    match shape:
        case Point(at) | Circle(at, _):
            return (at,)
        case Straight():
            return shape.ends


def kind_of(shape: Shape) -> str:
    """The shape's name in JSON and in English."""
    return shape.kind if isinstance(shape, Straight) else type(shape).__name__.lower()
