"""What the compass does in place of the ruler (Mohr and Mascheroni)."""

from dataclasses import dataclass
from functools import partial

from construct_search.algebra.translation import Crossing, Imagined
from construct_search.drafting import euclid
from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.shapes import Circle, Point, Straight
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.replay import BrokenStep

ASIDE = 0.8j  # of a chord: how far from it the centre of a circle through its ends is put


@dataclass
class Compass:
    """Each circle at most doubles a figure's size, so no fixed steps cross every two lines.

    These cross them up to about `2**doublings` times the figure's size away.
    """

    pen: Pen
    doublings: int
    name: str = "circle"

    def _doubled(self, point: Node, origin: Node) -> Node:
        chord = self.pen.circle(*euclid.apexes(self.pen, point, origin))
        return self._farther_out(chord, point, origin)

    def _farther_out(self, chord: Node, point: Node, origin: Node) -> Node:
        return self.pen.farther(chord, self.pen.circle(point, origin), origin)

    def _inverse(self, point: Node, center: Node, circle: Node, doublings: int) -> Node:
        """It takes a point that is over half the radius out, so nearer ones are moved out first."""
        for _ in range(doublings):
            point = self._doubled(point, center)
        point = euclid.mirrored(
            self.pen, center, *self.pen.both(self.pen.circle(point, center), circle)
        )
        for _ in range(doublings):
            point = self._doubled(point, center)
        return point

    def midpoint(self, a: Node, b: Node) -> Node:
        return self._inverse(self._doubled(b, a), a, self.pen.circle(a, b), 0)

    def _shifted(self, point: Node, start: Node, end: Node) -> Node:
        """A sixth of a turn about one place, and back about another, is a shift."""
        pivot = self._turned(start, end, 0)
        return self._turned(self._turned(point, pivot, 1), end, 0)

    def _turned(self, point: Node, pivot: Node, way: int) -> Node:
        return point if point.key == pivot.key else euclid.apexes(self.pen, point, pivot)[way]

    def _lines_meet(self, f: Imagined, g: Imagined, pole: Node) -> Node:
        """They meet at the centre of the circle through any point and its two mirror images."""
        first, second = (euclid.mirrored(self.pen, pole, *line) for line in (f, g))
        circle = self.pen.circle(pole, first)
        image = self._inverse(second, pole, circle, self.doublings)
        return self._inverse(
            euclid.mirrored(self.pen, pole, first, image), pole, circle, self.doublings
        )

    def _center(self, circle: Node) -> Node:
        pen = self.pen
        assert isinstance(circle.shape, Circle)
        if known := pen.known(Point(circle.shape.center)):
            return known
        pole, rim = pen.points_on(circle, 2)[:2]
        image = euclid.mirrored(pen, pole, rim, pen.other(circle, pen.circle(pole, rim), rim))
        return self._inverse(image, pole, pen.circle(pole, rim), self.doublings)

    def _across_diameter(self, center: Node, toward: Node, circle: Node, rim: Node) -> Node:
        """A circle through both ends of a diameter, by way of Mascheroni's halving of an arc."""
        pen = self.pen
        twin = pen.other(circle, pen.circle(toward, rim), rim)
        left = self._shifted(center, twin, rim)
        right = euclid.mirrored(pen, left, center, toward)
        height = pen.both(pen.circle(left, twin), pen.circle(right, rim))[0]
        return pen.circle(left, euclid.mirrored(pen, height, *euclid.apexes(pen, center, left)))

    def _through_crossings(self, line: Imagined, center: Node, circle: Node) -> Node:
        """Another circle through the points where a line cuts this one."""
        pen, whole = self.pen, Straight("line", line.a.at, line.b.at)
        rims = pen.points_on(circle, 1)
        if abs(whole.offset(center.at)) > SAME_PLACE * pen.scale:
            return pen.circle(*(euclid.mirrored(pen, point, *line) for point in (center, rims[0])))
        toward = line.b if line.a.key == center.key else line.a
        if on_line := [rim for rim in rims if abs(whole.offset(rim.at)) < SAME_PLACE * pen.scale]:
            rims = [rim for rim in rims if rim not in on_line]
            rims.append(euclid.apexes(pen, on_line[0], center)[0])
        return pen.cheapest(
            partial(self._across_diameter, center, toward, circle, rim) for rim in rims[:3]
        )

    def meet(self, f: Imagined, g: Imagined | Node, crossing: Crossing) -> Node:
        pen = self.pen
        if isinstance(g, Node) and isinstance(g.shape, Straight):
            g = Imagined(*pen.points_on(g, 2)[:2])
        if isinstance(g, Imagined):
            poles = (euclid.apexes(pen, *line)[0] for line in (f, g))
            return pen.cheapest(partial(self._lines_meet, f, g, pole) for pole in poles)
        center, known = self._center(g), crossing.reference
        if (
            crossing.kind == "other"
            and known
            and abs(crossing.at + known.at - 2 * center.at) < SAME_PLACE * pen.scale
        ):
            return self._doubled(center, known)
        if known is None:  # a point that is ahead of the centre, along the line, tells them apart
            ahead = self._turned(self._turned(center, f.a, 0), f.b, 1)
            is_nearer = abs(ahead.at - crossing.at) < abs(
                ahead.at - 2 * Straight("line", f.a.at, f.b.at).foot(center.at) + crossing.at
            )
            crossing = Crossing(crossing.at, "nearer" if is_nearer else "farther", ahead)
        return crossing.of(pen, self._through_crossings(f, center, g), g)

    def point_on(self, curve: Imagined, at: complex) -> Node:
        if abs(at - curve.a.at) < SAME_PLACE * self.pen.scale:
            raise BrokenStep("the points are the same")
        center = self.pen.free_point((curve.a.at + at) / 2 + ASIDE * (at - curve.a.at))
        return self.meet(curve, self.pen.circle(center, curve.a), Crossing(at, "other", curve.a))
