"""The examiner's marks for right angles and equal lengths.

A mark is made only where the relation is exact. A figure in words has no chance coincidences,
so what is exact in it is a fact of the construction. Objects are named by their place in a
list of the construction's objects followed by its goal.
"""

import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, cast

from construct_search.geometry.crossings import chord, covers, passes_through
from construct_search.geometry.shapes import Point, Shape, Straight, anchors, dot, unit
from construct_search.geometry.tolerances import SAME_PLACE

SQUARE_SIDE, TICK_REACH, TICK_GAP = 0.6, 0.35, 0.25  # in ems
MOST_TICKS = 3  # strokes in one mark
MOST_RIGHT_ANGLES = 8  # more would be a grid, where they say nothing
LEAN = 0.01  # of a line's length: which way a square faces when its corner is the line's middle


def _segment(a: complex, b: complex) -> Straight:
    return Straight("segment", a, b)


class RightAngle(NamedTuple):
    objects: tuple[int, int]

    def pieces(self, shapes: Sequence[Shape], em: float) -> tuple[Straight, ...]:
        """Two sides of a small square, on the side where more of each line is drawn."""
        f, g = (cast(Straight, shapes[k]) for k in self.objects)
        corner = chord(f, g).middle
        u, v = (
            SQUARE_SIDE * em * line.direction * unit(1 / 2 + LEAN - line.share(corner))
            for line in (f, g)
        )
        return _segment(corner + u, corner + u + v), _segment(corner + u + v, corner + v)


class EqualParts(NamedTuple):
    """A segment, or the way between two points, with the same ticks on each of its parts."""

    ends: tuple[int, ...]
    cutters: tuple[int, ...]  # the points or lines that divide it
    ticks: int = 1
    objects: tuple[int, ...] = ()  # all that must be drawn first, its equals' included

    def base(self, shapes: Sequence[Shape]) -> Straight:
        return _segment(*(at for k in self.ends for at in anchors(shapes[k])))

    def pieces(self, shapes: Sequence[Shape], em: float) -> tuple[Straight, ...]:
        base, count = self.base(shapes), len(self.cutters) + 1
        along = em * base.direction
        middles = [base.a + (k + 1 / 2) / count * (base.b - base.a) for k in range(count)]
        shifts = [(k - (self.ticks - 1) / 2) * TICK_GAP * along for k in range(self.ticks)]
        across = 1j * TICK_REACH * along
        return tuple(
            _segment(at + shift - across, at + shift + across) for at in middles for shift in shifts
        )


Mark = RightAngle | EqualParts


def _is_square(f: Straight, g: Straight) -> bool:
    return abs(dot(f.direction, g.direction)) < SAME_PLACE


def _right_angles(lines: dict[int, Straight], scale: float) -> list[RightAngle]:
    found: list[tuple[Point, RightAngle]] = []
    goal_first = reversed(lines.items())  # so that a square lies inside a polygon's corner
    for (j, f), (k, g) in itertools.combinations(goal_first, 2):
        if not _is_square(f, g):
            continue
        corner = Point(chord(f, g).middle)
        is_drawn = passes_through(f, corner.at, scale) and passes_through(g, corner.at, scale)
        if is_drawn and not any(covers(other, corner, scale) for other, _ in found):
            found.append((corner, RightAngle((j, k))))
    return [mark for _, mark in found] if len(found) <= MOST_RIGHT_ANGLES else []


def _cutters(base: Straight, notable: dict[int, Shape]) -> tuple[int, ...]:
    """The points that divide a segment evenly, or else its perpendicular bisector."""
    size, middle = abs(base.b - base.a), (base.a + base.b) / 2
    inside = {
        k: base.share(shape.at)
        for k, shape in notable.items()
        if isinstance(shape, Point) and passes_through(base, shape.at, size)
        if SAME_PLACE < base.share(shape.at) < 1 - SAME_PLACE
    }
    in_order, count = sorted(inside, key=inside.__getitem__), len(inside) + 1
    if inside and all(abs(inside[k] - n / count) < SAME_PLACE for n, k in enumerate(in_order, 1)):
        return tuple(in_order)
    for k, shape in notable.items():
        is_upright = isinstance(shape, Straight) and _is_square(shape, base)
        if is_upright and passes_through(shape, middle, size):
            return (k,)
    return ()


def _lengths(
    shapes: Sequence[Shape], notable: dict[int, Shape], spans: Sequence[tuple[int, ...]]
) -> Iterator[tuple[float, EqualParts]]:
    """Each span that is drawn, once, with the length of its parts. Two points need a cutter."""
    seen: list[Straight] = []
    for ends in spans:
        base = EqualParts(ends, ()).base(shapes)
        size = abs(base.b - base.a)
        is_drawn = any(covers(shape, base, size) for shape in shapes)
        if is_drawn and not any(covers(other, base, size) for other in seen):
            seen.append(base)
            cutters = _cutters(base, notable)
            if cutters or len(ends) == 1:
                yield size / (len(cutters) + 1), EqualParts(ends, cutters)


def _equal_lengths(lengths: list[tuple[float, EqualParts]]) -> Iterator[list[EqualParts]]:
    while lengths:
        first, _ = lengths[0]
        equal = [mark for size, mark in lengths if abs(size - first) < SAME_PLACE * first]
        lengths = [(size, mark) for size, mark in lengths if mark not in equal]
        if len(equal) > 1 or equal[0].cutters:
            yield equal


def marks_of(
    shapes: Sequence[Shape],
    notable: Collection[int],
    spans: Sequence[tuple[int, ...]],
    scale: float,
) -> list[Mark]:
    """The right angles among the `notable` shapes, and the equal lengths among the `spans`.

    Each line is the stretch of it that is drawn. A span is a segment or two points.
    """
    chosen = {k: shapes[k] for k in sorted(notable)}
    lines = {k: shape for k, shape in chosen.items() if isinstance(shape, Straight)}
    classes = _equal_lengths([*_lengths(shapes, chosen, spans)])
    ticked = []
    for ticks, marks in zip(range(1, MOST_TICKS + 1), classes, strict=False):
        objects = tuple(k for mark in marks for k in (*mark.ends, *mark.cutters))
        ticked += [mark._replace(ticks=ticks, objects=objects) for mark in marks]
    return [*_right_angles(lines, scale), *ticked]
