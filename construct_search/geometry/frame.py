"""The problem's own coordinates, which make answers independent of position, turn and scale."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from construct_search.geometry.shapes import Circle, Shape, Straight, anchors, moved

NEGLIGIBLE = 1e-6  # of the largest length in sight


@dataclass(frozen=True)
class Frame:
    """A similarity: `origin` goes to 0, and `origin + unit` to 1."""

    origin: complex
    unit: complex

    @property
    def scale(self) -> float:
        return abs(self.unit)

    def inside(self, shape: Shape) -> Shape:
        return moved(shape, lambda p: (p - self.origin) / self.unit, 1 / self.scale)

    def restored(self, shape: Shape) -> Shape:
        """The inverse of `inside`."""
        return moved(shape, self.outside, self.scale)

    def outside(self, p: complex) -> complex:
        return self.origin + p * self.unit


def _centre(given: Sequence[Shape]) -> complex:
    """A point that every symmetry of the givens keeps in place."""
    points = [p for shape in given for p in anchors(shape)]
    if not points:
        lines = [shape for shape in given if isinstance(shape, Straight)]
        for f, g in itertools.combinations(lines, 2):
            turn = (f.direction / g.direction).imag
            if abs(turn) > NEGLIGIBLE:
                points.append(f.a + ((g.a - f.a) / g.direction).imag / turn * f.direction)
        points = points or [line.foot(lines[0].a) for line in lines]
    return sum(points) / len(points)


def frame_of(given: Sequence[Shape], goal: Sequence[Shape] = ()) -> Frame:
    """The frame in which the figure reaches about one unit from the origin."""
    origin = _centre(given)
    shapes = [*given, *goal]
    straights = [shape for shape in shapes if isinstance(shape, Straight)]
    offsets = [p - origin for shape in shapes for p in anchors(shape)]
    offsets += [line.foot(origin) - origin for line in straights]
    radii = [shape.radius for shape in shapes if isinstance(shape, Circle)]
    size = max([*map(abs, offsets), *radii])
    # Rays from one point have no size of their own, so the way they were written lends one.
    written = max((abs(line.b - line.a) for line in straights), default=0.0)
    if size <= NEGLIGIBLE * written:
        size = written
    size = size or 1.0
    pointers = [*offsets, *(line.direction * size for line in straights), complex(size)]
    pointer = next(p for p in pointers if abs(p) > 0.01 * size)
    return Frame(origin, pointer / abs(pointer) * size)
