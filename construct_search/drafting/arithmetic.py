"""Signed numbers as points of a line, with + - * / and square roots that hold in every figure."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from construct_search.drafting import euclid
from construct_search.drafting.pen import Node, Pen
from construct_search.model.replay import BrokenStep

Pair = tuple[Node, Node]


def multiple(beyond: Callable[[Node, Node], Node], zero: Node, one: Node, count: int) -> Node:
    """`count` steps along a curve, where `beyond(a, b)` is as far past b as b is past a."""
    if count < 0:
        return multiple(beyond, zero, beyond(one, zero), -count)
    if count < 2:
        return one if count else zero
    return beyond(one if count % 2 else zero, multiple(beyond, zero, one, (count + 1) // 2))


def _projected(pen: Pen, point: Node, fixed: Node, old: Node, new: Node) -> Node:
    """By the intercept theorem, from the line through `fixed` and `old` to that through `new`."""
    if old.key == new.key:
        return point
    return pen.meet(euclid.parallel(pen, point, pen.line(old, new)), pen.line(fixed, new))


def carried(pen: Pen, point: Node, source: Pair, target: Pair) -> Node:
    """The point that divides `target` as `point` divides `source`."""
    (p, q), (r, s) = source, target
    if r.key == s.key or point.key in (p.key, q.key):
        return r if point.key == p.key else s

    def directly(p: Node, q: Node, r: Node, s: Node) -> Node:
        return _projected(pen, _projected(pen, point, p, q, s), s, p, r)

    def by_way_of(corner: Node) -> Node:
        moved = _projected(pen, _projected(pen, point, p, q, corner), corner, p, r)
        return _projected(pen, moved, r, corner, s)

    corners = (*euclid.apexes(pen, p, q), *euclid.apexes(pen, r, s))
    detours = (partial(by_way_of, corner) for corner in corners)
    return pen.cheapest([partial(directly, p, q, r, s), partial(directly, q, p, s, r), *detours])


def divided(pen: Pen, a: Node, b: Node, share: Fraction) -> Node:
    """The point that lies a rational share of the way from a to b."""
    steps = partial(multiple, partial(euclid.opposite, pen))
    if share.denominator == 1 or a.key == b.key:
        return steps(a, b, share.numerator)
    if share.denominator % 2 == 0:
        return divided(pen, a, euclid.midpoint(pen, a, b), share * 2)
    apex = euclid.apexes(pen, a, b)[0]
    part, whole = (steps(a, apex, count) for count in share.as_integer_ratio())
    return _projected(pen, part, a, whole, b)


@dataclass(frozen=True)
class NumberLine:
    """The line through `zero` and `one`. A number is a point on it."""

    pen: Pen
    zero: Node
    one: Node

    @cached_property
    def _line(self) -> Node:
        return self.pen.line(self.zero, self.one)

    @cached_property
    def _upright(self) -> Node:
        return euclid.perpendicular(self.pen, self.zero, self._line)

    @cached_property
    def _apexes(self) -> Pair:
        return euclid.apexes(self.pen, self.zero, self.one)

    def rational(self, value: Fraction) -> Node:
        return divided(self.pen, self.zero, self.one, value)

    def radius(self, circle: Node) -> Node:
        """The radius of a circle about zero."""
        return self.pen.nearer(self._line, circle, self.one)

    def length(self, a: Node, b: Node) -> Node:
        """The distance between two points."""
        if a.key == b.key:
            return self.zero
        return self.radius(euclid.compass(self.pen, a, b, self.zero))

    def _past_one(self, x: Node) -> Node:
        """`1 + abs(x)`, by way of a point off the line, since no point on it forgets the sign."""
        above = self.pen.both(self._upright, self.pen.circle(self.zero, x))[0]
        circle = self.pen.circle(self.one, euclid.mirrored(self.pen, above, *self._apexes))
        return self.pen.farther(self._line, circle, self.zero)

    def _sum_less(self, x: Node, y: Node, less: Node) -> Node:
        """`x + y - less` is the image of `less` in the bisector of x and y."""
        if x.key == y.key:
            return euclid.opposite(self.pen, less, x)
        apex = euclid.apexes(self.pen, x, y)[0]
        return self.pen.other(self._line, self.pen.circle(apex, less), less)

    def add(self, x: Node, y: Node) -> Node:
        return self._sum_less(x, y, self.zero)

    def subtract(self, x: Node, y: Node) -> Node:
        return self._sum_less(x, self.zero, y)

    def proportional(self, x: Node, y: Node, over: Node) -> Node:
        """The fourth proportional `x * y / over`, by way of a second line through zero."""
        if over.key == self.zero.key:
            raise BrokenStep("division by zero")
        apex = self._apexes[0]

        def by_parallel(x: Node, y: Node) -> Node:
            lifted, unit = (euclid.mirrored(self.pen, z, self.zero, apex) for z in (y, over))
            return carried(self.pen, lifted, (self.zero, unit), (self.zero, x))

        return self.pen.cheapest(partial(by_parallel, *z) for z in itertools.permutations((x, y)))

    def multiply(self, x: Node, y: Node) -> Node:
        return self.proportional(x, y, self.one)

    def divide(self, x: Node, y: Node) -> Node:
        return self.proportional(x, self.one, y)

    def _height(self, circle: Node) -> Node:
        """How far above zero a circle passes."""
        return self.length(self.zero, self.pen.both(self._upright, circle)[0])

    def mean(self, x: Node, y: Node) -> Node:
        """The geometric mean `sqrt(x * y)`, of two numbers with one sign."""
        if self.zero.key in (x.key, y.key):
            return self.zero
        behind = euclid.opposite(self.pen, y, self.zero)
        return self._height(euclid.circle_on_diameter(self.pen, behind, x))

    def sqrt(self, x: Node) -> Node:
        return self.mean(x, self.one)

    def hypotenuse(self, x: Node, y: Node) -> Node:
        """`sqrt(x * x + y * y)`."""
        return self.length(x, self.pen.both(self._upright, self.pen.circle(self.zero, y))[0])

    def leg(self, hypotenuse: Node, x: Node) -> Node:
        """`sqrt(hypotenuse * hypotenuse - x * x)`."""
        upright = euclid.perpendicular(self.pen, x, self._line)
        return self.length(x, self.pen.both(upright, self.pen.circle(self.zero, hypotenuse))[0])

    def abscissa(self, point: Node) -> Node:
        """The number under a point."""
        return euclid.foot(self.pen, point, self._line)

    def area(self, corners: Sequence[Node]) -> Node:
        """A polygon's area, by the shoelace formula."""
        apex = self._apexes[0]
        diagonal = euclid.angle_bisector(
            self.pen, self.one, self.zero, euclid.foot(self.pen, apex, self._upright)
        )
        xs = [self.abscissa(corner) for corner in corners]
        ys = [self.abscissa(euclid.reflection(self.pen, corner, diagonal)) for corner in corners]
        twice = self.zero
        for k, x in enumerate(xs):
            twice = self.add(twice, self.multiply(x, self.subtract(ys[k + 1 - len(ys)], ys[k - 1])))
        return self.subtract(euclid.midpoint(self.pen, self.one, self._past_one(twice)), self.one)
