"""Turns a point about another: by a multiple of 3 degrees or its halves, or by a drawn angle."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from construct_search.drafting import euclid
from construct_search.drafting.arithmetic import Pair, multiple
from construct_search.drafting.heptadecagon import seventeenth
from construct_search.drafting.pen import Node, Pen
from construct_search.model.replay import BrokenStep


def beyond(pen: Pen, circle: Node, a: Node, b: Node) -> Node:
    """The point of a circle that is as far past b as b is past a."""
    return a if a.key == b.key else pen.other(circle, pen.circle(b, a), a)


def _tenth(pen: Pen, point: Node, pivot: Node) -> Node:
    """A decagon's side is the greater part of the radius, cut in the golden ratio."""
    half = euclid.midpoint(pen, pivot, turned(pen, point, pivot, Fraction(90)))
    golden = euclid.towards(pen, half, point, pen.circle(half, pivot))
    return pen.both(pen.circle(point, golden), pen.circle(pivot, point))[0]


def _first_corner(pen: Pen, point: Node, pivot: Node, sides: int) -> Node:
    """The corner after `point`, anticlockwise, of a regular polygon whose sides 6 divides."""
    circle = pen.circle(pivot, point)
    if sides == 6:
        return euclid.apexes(pen, point, pivot)[0]
    if sides == 30:  # two tenths of a turn, less a sixth
        fifth = beyond(pen, circle, point, _tenth(pen, point, pivot))
        return euclid.apexes(pen, fifth, pivot)[1]
    if sides % 12:
        raise BrokenStep("the angle is no multiple of 3 degrees, nor of a half of that, and so on")
    twice = _first_corner(pen, point, pivot, sides // 2)
    return pen.nearer(euclid.line_halving(pen, pivot, point, twice), circle, point)


def turned(pen: Pen, point: Node, pivot: Node, degrees: Fraction) -> Node:
    """The image of a point after a turn, anticlockwise on the page."""
    turn = degrees / 360 - round(degrees / 360)
    if not turn or point.key == pivot.key:
        return point
    if turn.denominator == 2:
        return euclid.opposite(pen, point, pivot)
    steps = partial(multiple, partial(beyond, pen, pen.circle(pivot, point)), point)
    if math.gcd(turn.denominator, 17**2) == 17:  # whole seventeenths, and a turn that has none
        count = min(range(-8, 9), key=lambda k: ((turn - Fraction(k, 17)) % 1).denominator)
        start = steps(seventeenth(pen, point, pivot), count)
        return turned(pen, start, pivot, 360 * (turn - Fraction(count, 17)))
    if 10 % turn.denominator == 0:
        return steps(_tenth(pen, point, pivot), int(turn * 10))
    sides = 6 * (turn * 6).denominator
    return steps(_first_corner(pen, point, pivot, sides), int(turn * sides))


def turned_as(pen: Pen, point: Node, pivot: Node, angle: Sequence[Node], share: Fraction) -> Node:
    """The image of a point after a turn by a share of an angle, given as arm, vertex and arm."""
    a, vertex, b = angle
    if share.denominator & (share.denominator - 1):
        raise BrokenStep("an angle can only be halved")
    arc = euclid.compass(pen, pivot, point, vertex)
    start, end = (euclid.towards(pen, vertex, arm, arc) for arm in (a, b))
    for _ in range(share.denominator.bit_length() - 1):
        end = pen.nearer(euclid.line_halving(pen, vertex, start, end), arc, start)
    circle = pen.circle(pivot, point)
    step = pen.both(euclid.compass(pen, start, end, point), circle)[0]
    return multiple(partial(beyond, pen, circle), point, step, share.numerator)


def turned_like(pen: Pen, ends: Pair, arms: Pair, count: int) -> Node:
    """The line through two points, turned about the first by a multiple of two lines' angle."""
    pivot, point = ends
    circle, image = pen.circle(pivot, point), point
    for arm in arms:  # two chords along the arms span twice their angle
        image = pen.other(euclid.parallel(pen, image, arm), circle, image)
    image = multiple(partial(beyond, pen, circle), point, image, count)
    return euclid.parallel(pen, pivot, pen.line(euclid.opposite(pen, point, pivot), image))
