"""Arithmetic with numbers that are points of one circle, at two lines an operation.

The number x is where the line from the top of the unit circle to (x, 0) meets the circle again.
Chords whose ends have one sum meet on the tangent at the top, and chords whose ends have one
product meet on the upright axis (Steiner).
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from construct_search.drafting import euclid
from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.shapes import Point
from construct_search.geometry.tolerances import DEGENERATE, DISTINCT
from construct_search.model.replay import BrokenStep


class Number(NamedTuple):
    value: float
    point: Node


class Calculator:
    """Raises `BrokenStep` for a number that is too large or too small to be marked."""

    def __init__(self, pen: Pen, origin: Node, one: Node) -> None:
        self.pen, self.origin = pen, origin
        self.circle, self.axis = pen.circle(origin, one), pen.line(origin, one)
        self.one = Number(1, one)
        self.minus_one = Number(-1, pen.other(self.axis, self.circle, one))
        self.upright = euclid.perpendicular_bisector(pen, one, self.minus_one.point)
        self.top = pen.meet(self.upright, self.circle, self._place(1j))
        self.zero = Number(0, pen.other(self.upright, self.circle, self.top))

    def _place(self, at: complex) -> complex:
        return self.origin.at + at * (self.one.point.at - self.origin.at)

    def _coordinates(self, point: Node) -> complex:
        return (point.at - self.origin.at) / (self.one.point.at - self.origin.at)

    @cached_property
    def _corner(self) -> Node:
        """The point (1, 1)."""
        return euclid.mirrored(self.pen, self.origin, self.top, self.one.point)

    @cached_property
    def _tangent(self) -> Node:
        return self.pen.line(self.top, self._corner)

    def _best(self, value: float, *methods: Callable[[], Node]) -> Number:
        """The cheapest way to a number, which may be that it is there already."""
        if abs(value) > 1 / DISTINCT or DEGENERATE < abs(value) < DISTINCT:
            raise BrokenStep("a number is out of range")
        at = self._place((2 * value + 1j * (value**2 - 1)) / (value**2 + 1))
        known = self.pen.known(Point(at))
        if known is None or self.pen.cost(known):
            known = self.pen.cheapest(methods)
        return Number(value, self.pen.draw(known))

    def _chord_meets(self, a: Number, b: Number, line: Node) -> Node:
        return self.pen.meet(self.pen.line(a.point, b.point), line)

    def _across(self, a: Number, b: Number, c: Number, line: Node) -> Node:
        chord = self.pen.line(c.point, self._chord_meets(a, b, line))
        return self.pen.other(chord, self.circle, c.point)

    def _mirrored(self, a: Number) -> Number:
        if abs(a.value) < DISTINCT:
            return a
        circle = self.pen.circle(self.top, a.point)
        return Number(-a.value, self.pen.other(circle, self.circle, a.point))

    def negative(self, a: Number) -> Number:
        return self._best(-a.value, lambda: self._mirrored(a).point)

    def sum(self, a: Number, b: Number, c: Number) -> Number:
        """a + b - c."""
        value = a.value + b.value - c.value
        try:
            return self._best(value, partial(self._across, a, b, c, self._tangent))
        except BrokenStep:  # a and b are equal or opposite
            minus_b, minus_c = self._mirrored(b), self._mirrored(c)
            if abs(a.value + b.value) < DISTINCT:
                return self.negative(c)
            if c is self.zero:
                return self._best(value, partial(self._across, a, c, minus_b, self._tangent))
            return self._best(value, partial(self._across, a, minus_c, minus_b, self._tangent))

    def product(self, a: Number, b: Number, c: Number) -> Number:
        """a * b / c."""
        value = a.value * b.value / c.value
        try:
            return self._best(value, partial(self._across, a, b, c, self.upright))
        except BrokenStep:  # a and b are equal or reciprocal
            if abs(a.value * b.value - 1) < DISTINCT:
                circle = self.pen.circle(self.one.point, c.point)
                return self._best(value, partial(self.pen.other, circle, self.circle, c.point))
            minus_b, minus_c = self._mirrored(b), self._mirrored(c)
            return self._best(value, partial(self._across, a, minus_b, minus_c, self.upright))

    def whole(self, count: int) -> Number:
        """A whole number that is not negative."""
        if count < 2:
            return (self.zero, self.one)[count]
        half = self.whole((count + 1) // 2)
        if count % 2 == 0 and count > 2:
            return self.sum(half, self.zero, self.negative(half))
        if count < 4:
            return self.sum(self.whole(count - 1), self.zero, self.minus_one)
        return self.sum(half, self.minus_one, self.negative(half))

    def root(self, total: Number | None, product: Number, near: float) -> Number:
        """One of the two numbers with this product, and this sum or else none."""
        pen = self.pen
        if abs(product.value + 1) < DISTINCT:
            through = self.origin
        elif abs(product.value - 1) < DISTINCT and total:  # the roots' chord is upright
            through = euclid.foot(
                pen, self._chord_meets(total, self.zero, self._tangent), self.axis
            )
        else:
            through = self._chord_meets(product, self.one, self.upright)
        if total is None:
            chord = euclid.perpendicular(pen, through, self.upright)
        else:
            chord = pen.line(through, self._chord_meets(total, self.zero, self._tangent))
        found = min(self._numbers_on(chord), key=lambda number: abs(number.value - near))
        return Number(found.value, pen.draw(found.point))

    def _numbers_on(self, chord: Node) -> Iterator[Number]:
        for point in self.pen.both(chord, self.circle):
            at = self._coordinates(point)
            yield Number(at.real / (1 - at.imag), point)

    def abscissa(self, point: Node) -> Number:
        """A point's x."""
        pen, at = self.pen, self._coordinates(point)
        if abs(at.imag) > DISTINCT:
            image = euclid.mirrored(pen, point, self.origin, self.one.point)
            point = pen.meet(pen.line(point, image), self.axis)
        return self._best(
            at.real, lambda: pen.other(pen.line(self.top, point), self.circle, self.top)
        )

    def _transposed(self, point: Node) -> Node:
        return euclid.mirrored(self.pen, point, self.origin, self._corner)

    def ordinate(self, point: Node) -> Number:
        """A point's y."""
        return self.abscissa(self._transposed(point))

    def length(self, a: Node, b: Node) -> Number:
        """The distance between two points."""
        circle = euclid.compass(self.pen, a, b, self.origin)
        end = self.pen.nearer(self.axis, circle, self.one.point)
        return self.abscissa(end)

    def _on_axis(self, x: Number) -> Node:
        return self.pen.meet(self.pen.line(self.top, x.point), self.axis)

    def point(self, x: Number, y: Number) -> Node:
        """The point with these coordinates."""
        pen, below = self.pen, self._on_axis(x)
        if known := pen.known(Point(self._place(complex(x.value, y.value)))):
            return pen.draw(known)
        beside = self._transposed(self._on_axis(y))
        sides = (
            euclid.perpendicular(pen, below, self.axis),
            euclid.perpendicular(pen, beside, self.upright),
        )
        return pen.draw(pen.meet(*sides))
