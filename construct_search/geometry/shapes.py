"""The objects of a problem. A position is a complex number, `x + y * 1j`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

StraightKind = Literal["segment", "ray", "line"]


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

    def along(self, p: complex) -> float:
        """The distance from `a` to the foot of `p`."""
        return ((p - self.a) / self.direction).real

    def foot(self, p: complex) -> complex:
        """The point of the whole line that is nearest to `p`."""
        return self.a + self.along(p) * self.direction

    def nearest(self, p: complex) -> complex:
        low, high = self.extent
        return self.a + min(max(self.along(p), low), high) * self.direction


@dataclass(frozen=True)
class Circle:
    center: complex
    radius: float

    def nearest(self, p: complex) -> complex:
        outward = (p - self.center) or 1
        return self.center + outward / abs(outward) * self.radius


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
