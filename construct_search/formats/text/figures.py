"""The kinds of figure that a text can declare, each placed by its free corners."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from construct_search.model.expressions import Call, Expression, Handle, Name

# Every corner, given the corners' names and the handles of the free ones.
Corners = Callable[[Sequence[Name], Sequence[Handle]], Sequence[Expression]]


class Declarable(NamedTuple):
    typical: Sequence[complex]  # where the free corners lie in the usual figure, given room
    corner_count: int  # of all the corners
    sides: str = "segment"  # the kind of straight that joins them
    corners: Corners = lambda _, free: free


def _parallelogram(names: Sequence[Name], free: Sequence[Handle]) -> Sequence[Expression]:
    a, b, c, _ = names
    return *free, Call("reflect", (b, Call("midpoint", (a, c))))


def _rectangle(names: Sequence[Name], free: Sequence[Handle]) -> Sequence[Expression]:
    return *free[:2], Call("square_corner", (*names[:2], free[2])), _parallelogram(names, free)[3]


def _square(names: Sequence[Name], free: Sequence[Handle]) -> Sequence[Expression]:
    a, b, _, _ = names
    return *free, Call("rotate", (a, b, Fraction(-90))), Call("rotate", (b, a, Fraction(90)))


def _equilateral(names: Sequence[Name], free: Sequence[Handle]) -> Sequence[Expression]:
    return *free, Call("rotate", (names[1], names[0], Fraction(60)))


_BASE = (205 + 335j, 425 + 329j)
DECLARABLE = {
    "segment": Declarable((220 + 262j, 415 + 245j), 2),
    "ray": Declarable((170 + 300j, 330 + 290j), 2, "ray"),
    "line": Declarable((230 + 312j, 420 + 300j), 2, "line"),
    "angle": Declarable((440 + 335j, 170 + 345j, 330 + 150j), 3, "ray"),
    "triangle": Declarable((175 + 350j, 465 + 338j, 283 + 128j), 3),
    "quadrilateral": Declarable((170 + 350j, 470 + 330j, 408 + 135j, 236 + 170j), 4),
    "parallelogram": Declarable((*_BASE, 488 + 180j), 4, corners=_parallelogram),
    "rectangle": Declarable((*_BASE, 421 + 193j), 4, corners=_rectangle),
    "square": Declarable(_BASE, 4, corners=_square),
    "equilateral triangle": Declarable(_BASE, 3, corners=_equilateral),
    "right triangle": Declarable((190 + 140j, 185 + 345j, 465 + 340j), 3),
    "isosceles triangle": Declarable((320 + 110j, 215 + 350j, 425 + 350j), 3),
}
LONE_CIRCLE = (382 + 240j, 489 + 231j)  # its centre, and a point that sets its radius
_LONE_POINTS = (232 + 268j, 402 + 251j, 297 + 127j, 478 + 152j, 138 + 163j, 338 + 388j, 520 + 330j)
_NEXT_LAP = 37j


def lone_point(number: int) -> complex:
    """Where a point typically lies if it has so many handles before it."""
    laps, place = divmod(number, len(_LONE_POINTS))
    return _LONE_POINTS[place] + laps * _NEXT_LAP
