"""The compound tools as they are taught, for any pen that can draw lines and circles.

Each returns its result, which is the last curve that it draws.
"""

from typing import Protocol, TypeVar

P = TypeVar("P")  # what a pen calls a point
C = TypeVar("C")  # and a curve


class Pen(Protocol[P, C]):
    def line(self, a: P, b: P) -> C: ...

    def circle(self, center: P, through: P) -> C: ...

    def both(self, f: C, g: C) -> tuple[P, P]:
        """Where two curves meet."""

    def other(self, f: C, g: C, known: P) -> P:
        """Where two curves meet again."""


def perpendicular_bisector(pen: Pen[P, C], a: P, b: P) -> C:
    """The line of points as far from a as from b."""
    return pen.line(*pen.both(pen.circle(a, b), pen.circle(b, a)))


def midpoint(pen: Pen[P, C], a: P, b: P) -> P:
    """The one recipe whose result is a point."""
    return pen.both(pen.line(a, b), perpendicular_bisector(pen, a, b))[0]


def perpendicular(pen: Pen[P, C], base: C, on_base: P, through: P) -> C:
    """Bisects the chord that a circle about `through` cuts from the base."""
    opposite = pen.other(base, pen.circle(through, on_base), on_base)
    return perpendicular_bisector(pen, on_base, opposite)


def parallel(pen: Pen[P, C], base: C, on_base: P, through: P, side: int = 0) -> C:
    """Completes a rhombus that has one side along the base."""
    corner = pen.both(base, pen.circle(on_base, through))[side]
    arcs = pen.circle(corner, on_base), pen.circle(through, on_base)
    return pen.line(through, pen.other(*arcs, on_base))


def angle_bisector(pen: Pen[P, C], arm: C, vertex: P, on_other_arm: P, side: int) -> C:
    """Bisects the chord that a circle about the vertex cuts between the arms."""
    on_arm = pen.both(arm, pen.circle(vertex, on_other_arm))[side]
    return perpendicular_bisector(pen, on_other_arm, on_arm)


def compass(pen: Pen[P, C], a: P, b: P, center: P) -> C:
    """The radius ab about `center`: mirrors b in the line that swaps a and the centre."""
    first, second = pen.both(pen.circle(a, center), pen.circle(center, a))
    return pen.circle(center, pen.other(pen.circle(first, b), pen.circle(second, b), b))
