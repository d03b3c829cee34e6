"""What the ruler does in place of the compass, given a circle and its centre.

Poncelet and Steiner's idea is that the centre halves every diameter, which gives parallels. With
those, any circle can be carried onto the given one.
"""

from collections.abc import Iterator
from functools import cached_property, partial

from construct_search.algebra.translation import Crossing, Imagined
from construct_search.drafting import euclid
from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.shapes import Circle, Point, Straight, cross
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.replay import BrokenStep

Triangle = tuple[Node, Node, Node]
BEYOND = 1.618  # of a chord: where a free point on its line is put


class Ruler:
    """Raises `BrokenStep` unless a circle is given with its centre."""

    name = "line"

    def __init__(self, pen: Pen) -> None:
        self.pen = pen
        for node in pen.given.values():
            if isinstance(node.shape, Circle) and (center := pen.known(Point(node.shape.center))):
                self.circle, self.center = node, center
                return
        raise BrokenStep("no circle is given with its centre")

    def _opposite(self, end: Node) -> Node:
        return self.pen.other(self.pen.line(end, self.center), self.circle, end)

    @cached_property
    def _rims(self) -> list[Node]:
        """Points of the given circle to work from."""
        return self.pen.points_on(self.circle, 2)[:2]

    def _reflected(self, point: Node, rim: Node) -> Node:
        """A point's image in the centre."""
        pen = self.pen
        if euclid.lies_on(pen, point, self.circle):
            return self._opposite(point)
        end = pen.other(pen.line(rim, point), self.circle, rim)
        chord = pen.line(self._opposite(rim), self._opposite(end))
        return pen.meet(chord, pen.line(point, self.center))

    def _alongside(self, point: Node, first: Imagined, second: Imagined, helper: Node) -> Node:
        """A second point of the parallel to two parallels, by Desargues' theorem."""
        pen = self.pen
        axis = pen.line(pen.meet(pen.line(first.a, second.a), pen.line(first.b, second.b)), helper)
        f, g = (pen.line(b, pen.meet(pen.line(point, a), axis)) for a, b in (first, second))
        return pen.meet(f, g)

    def _beside_diameter(self, point: Node, line: Node, rim: Node) -> Node:
        """A second point of the parallel to a diameter, by the diagonals of a trapezium."""
        pen = self.pen
        a, b = pen.both(line, self.circle)
        median = pen.line(self.center, rim)
        apex, inner = (pen.meet(pen.line(end, point), median) for end in (a, b))
        return pen.meet(pen.line(a, inner), pen.line(b, apex))

    def _parallel(self, point: Node, base: Imagined, rim: Node, spare: Node) -> Node:
        pen, line = self.pen, self.pen.line(*base)
        if euclid.lies_on(pen, self.center, line):
            second = self._beside_diameter(point, line, rim)
        else:
            image = Imagined(*(self._reflected(end, rim) for end in base))
            if point.key == self.center.key:  # the axis would pass through it
                image = Imagined(rim, self._alongside(rim, base, image, spare))
                spare = self._opposite(rim)
            second = self._alongside(point, base, image, spare)
        result = pen.line(point, second)
        if abs(cross(result.shape.direction, line.shape.direction)) > SAME_PLACE:  # type: ignore[union-attr]
            raise BrokenStep("the helping points are too specially placed")
        return result

    def parallel(self, point: Node, a: Node, b: Node) -> Node:
        """The parallel through a point to the line through a and b."""
        if euclid.lies_on(self.pen, point, line := self.pen.line(a, b)):
            return line
        rims, base = self._rims, Imagined(a, b)
        ways = [(rims[0], rims[1]), (rims[1], rims[0]), (rims[0], rims[0])]
        return self.pen.cheapest(partial(self._parallel, point, base, *way) for way in ways)

    def midpoint(self, a: Node, b: Node) -> Node:
        pen = self.pen

        def by_trapezium(corner: Node) -> Node:
            top = self.parallel(corner, a, b)
            other = min((p for p in pen.points_on(top) if p.key != corner.key), key=pen.cost)
            apex = pen.meet(pen.line(a, corner), pen.line(b, other))
            inner = pen.meet(pen.line(a, other), pen.line(b, corner))
            return pen.meet(pen.line(apex, inner), pen.line(a, b))

        return pen.cheapest(partial(by_trapezium, rim) for rim in self._rims)

    def _image(self, point: Node, source: Triangle, target: Triangle) -> Node:
        """Under the dilation or the shift that takes one triangle to another."""
        pairs = list(zip(source, target, strict=True))
        if same := [image for corner, image in pairs if corner.key == point.key]:
            return same[0]

        def by_corners(*two: tuple[Node, Node]) -> Node:
            f, g = (self.parallel(image, corner, point) for corner, image in two)
            return self.pen.meet(f, g)

        return self.pen.cheapest(partial(by_corners, pairs[0], other) for other in pairs[1:])

    def _triangles(self, circle: Imagined) -> Iterator[tuple[Triangle, Triangle]]:
        """A triangle, and its image where the circle is carried onto the given one."""
        pen, radius = self.pen, self.parallel(self.center, *circle)
        rim = pen.both(radius, self.circle)[0]
        for third in (point for point in self._rims if not euclid.lies_on(pen, point, radius)):
            target = self.center, rim, third
            yield (*circle, self._image_of_third(circle, target)), target

    def _image_of_third(self, circle: Imagined, target: Triangle) -> Node:
        center, rim, third = target
        return self.pen.meet(
            self.parallel(circle.a, center, third), self.parallel(circle.b, rim, third)
        )

    def _cut(self, circle: Imagined, line: Imagined, crossing: Crossing) -> Node:
        pen, (source, target) = self.pen, next(self._triangles(circle))
        chord = self.parallel(self._image(line.a, source, target), *line)
        ratio = (target[1].at - self.center.at) / (circle.b.at - circle.a.at)
        at = self.center.at + ratio * (crossing.at - circle.a.at)
        reference = crossing.reference and self._image(crossing.reference, source, target)
        end = Crossing(at, crossing.kind, reference).of(pen, chord, self.circle)
        return pen.cheapest(
            [
                lambda: pen.meet(self.parallel(circle.a, self.center, end), pen.line(*line)),
                lambda: pen.meet(self.parallel(circle.b, target[1], end), pen.line(*line)),
                partial(self._image, end, target, source),
            ]
        )

    def _second_end(self, circle: Imagined, toward: Node) -> Node:
        """Where the line from a circle's own point towards another meets the circle again."""
        line = Straight("line", circle.b.at, toward.at)
        crossing = Crossing(2 * line.foot(circle.a.at) - circle.b.at, "other", circle.b)
        return self._cut(circle, Imagined(circle.b, toward), crossing)

    def _on_radical_axis(self, f: Imagined, g: Imagined) -> Node:
        """The point with equal powers on the line through the circles' own points."""
        pen = self.pen
        if f.b.key == g.b.key:
            return f.b
        p, q, line = self._second_end(f, g.b), self._second_end(g, f.b), pen.line(f.b, g.b)

        def by_similar_triangles(apex: Node) -> Node:
            image = pen.meet(self.parallel(q, apex, f.b), self.parallel(p, apex, g.b))
            return pen.meet(pen.line(apex, image), line)

        return pen.cheapest(partial(by_similar_triangles, rim) for rim in self._rims)

    def _radical_axis(self, f: Imagined, g: Imagined) -> Imagined:
        """It is square to the centres' line, by the angle in a semicircle."""
        pen, rim, point = self.pen, self._rims[0], self._on_radical_axis(f, g)
        end = pen.other(self.parallel(rim, f.a, g.a), self.circle, rim)
        axis = self.parallel(point, end, self._opposite(rim))
        return Imagined(
            point, min((p for p in pen.points_on(axis) if p.key != point.key), key=pen.cost)
        )

    def _as_imagined(self, curve: Node) -> Imagined:
        if isinstance(curve.shape, Straight):
            return Imagined(*self.pen.points_on(curve, 2)[:2])
        assert isinstance(curve.shape, Circle)
        if (center := self.pen.known(Point(curve.shape.center))) is None:
            raise BrokenStep("a given circle's centre is not known")
        return Imagined(center, self.pen.points_on(curve, 1)[0])

    def meet(self, f: Imagined, g: Imagined | Node, crossing: Crossing) -> Node:
        if isinstance(g, Imagined):
            return self._cut(f, self._radical_axis(f, g), crossing)
        if isinstance(g.shape, Straight):
            return self._cut(f, self._as_imagined(g), crossing)
        return crossing.of(self.pen, self.pen.line(*self._radical_axis(f, self._as_imagined(g))), g)

    def point_on(self, curve: Imagined, at: complex) -> Node:
        return self._second_end(curve, self.pen.free_point(curve.b.at + BEYOND * (at - curve.b.at)))
