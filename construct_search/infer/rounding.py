"""Tells how a problem's numbers were rounded. It imports little, since every JSON file asks."""

import itertools
import math
import statistics
from decimal import Decimal
from typing import NamedTuple

from construct_search.geometry.frame import frame_of
from construct_search.geometry.shapes import Circle, Point, Shape, Straight
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.model.problem import Problem

FEWEST_DECIMALS = 2  # numbers with fewer are taken to be meant as they stand
FULL_PRECISION = 1e-14  # of the figure's size: rounding that the verifier allows for anyway
FAR = 1e-13  # of the figure's size: a float's own steps, where the figure is far from the origin
EIGHTHS = 8  # a multiple of an eighth, such as 0.375, is more likely meant than rounded
SURER = 0.1  # for an object whose numbers are all whole, or halves
SIMILARITIES = 4  # the numbers that only place, turn and scale a figure
MAX_SUSPECTS = 16  # points
UNIFORM = 12**-0.5  # the standard deviation of rounding to whole numbers


def _numbers(shape: Shape) -> list[float]:
    match shape:
        case Point(at):
            return [at.real, at.imag]
        case Circle(center, radius):
            return [center.real, center.imag, radius]
    return [shape.a.real, shape.a.imag, shape.b.real, shape.b.imag]


def _last_places(shape: Shape) -> list[float]:
    """The value of the last digit, for each number that looks rounded."""
    written = (Decimal(repr(float(x))) for x in _numbers(shape) if (x * EIGHTHS) % 1)
    exponents = (int(number.as_tuple().exponent) for number in written)
    return [10.0**exponent for exponent in exponents if -exponent >= FEWEST_DECIMALS]


class Rounding(NamedTuple):
    """How well a problem's numbers are known. The default is for exact ones."""

    step: float = 0.0  # the usual value of the last digit
    widest: float = 0.0  # the same where it is greatest, as when significant digits are kept
    is_far: bool = False  # the floats' own steps are to blame

    @property
    def coarsest(self) -> float:
        return UNIFORM * self.widest

    def scaled(self, factor: float) -> "Rounding":
        """For the figure at another size, whose numbers then show nothing of their digits."""
        widest = factor * self.widest
        return self if factor == 1 else Rounding(widest, widest, self.is_far)

    def error(self, shape: Shape) -> float:
        """The standard deviation of an object's numbers."""
        if not any(2 * x % 1 for x in _numbers(shape)):
            return SURER * UNIFORM * self.step
        return UNIFORM * min(max([self.step, *_last_places(shape)]), self.widest)

    @property
    def in_words(self) -> str:
        if self.is_far:
            return "the figure is so far from the origin that its numbers have few good digits"
        return f"the numbers seem rounded to {round(-math.log10(self.step))} decimals"


def rounding_of(problem: Problem) -> Rounding | None:
    """How the numbers seem rounded, or None where they have all their digits or are plain."""
    goals = [shape for goal in problem.goals for shape in goal]
    size = frame_of([*problem.given.values()], problem.goals[0]).scale
    shapes = [*problem.given.values(), *goals]
    spacing = math.ulp(max(abs(x) for shape in shapes for x in _numbers(shape)))
    of_goals = [place for shape in goals for place in _last_places(shape)]
    places = [place for shape in shapes for place in _last_places(shape)]
    # A goal with all its digits was worked out from the givens just as they stand.
    if places and min(of_goals or places) > max(FULL_PRECISION * size, 4 * spacing):
        step = statistics.median_low(of_goals or places)
        return Rounding(step, max(step, min(max(places), 100 * step)))
    if spacing > FAR * size and any((x * EIGHTHS) % 1 for s in shapes for x in _numbers(s)):
        return Rounding(2 * spacing, 2 * spacing, is_far=True)
    return None


def _is_plain(shape: Shape) -> bool:
    return all(round(x, FEWEST_DECIMALS) == x for x in _numbers(shape))


def may_coincide(problem: Problem) -> bool:
    """A quick test of whether the givens could be related in a way that nothing drawn shows.

    Plain numbers often are. Others are suspect where they make an isosceles, right or flat
    triangle that has a side missing.
    """
    shapes = problem.given.values()
    if all(map(_is_plain, shapes)):
        return sum(len(_numbers(shape)) for shape in set(shapes)) > SIMILARITIES
    points = [shape.at for shape in shapes if isinstance(shape, Point)][:MAX_SUSPECTS]
    lines = [shape for shape in shapes if isinstance(shape, Straight)]
    for vertex in points:
        for p, q in itertools.combinations((p for p in points if p != vertex), 2):
            ratio = (p - vertex) / (q - vertex)
            is_special = min(abs(abs(ratio) - 1), abs(ratio.real), abs(ratio.imag)) < SAME_PLACE
            if is_special and not all(_is_drawn(vertex, end, lines) for end in (p, q)):
                return True
    return False


def _is_drawn(p: complex, q: complex, lines: list[Straight]) -> bool:
    return any(abs(f.offset(p)) + abs(f.offset(q)) < SAME_PLACE * abs(p - q) for f in lines)
