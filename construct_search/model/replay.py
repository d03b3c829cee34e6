"""Carries steps out, on one figure or on arrays of them, at any precision or as formulas."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, cast

from construct_search.geometry.crossings import Chord, chord, meeting_points
from construct_search.geometry.shapes import (
    Circle,
    Curve,
    Numeric,
    Point,
    Shape,
    Straight,
    dot,
    position_of,
    unit,
)
from construct_search.geometry.tolerances import DISTINCT, SAME_PLACE
from construct_search.model.steps import MOVES, Choice, Step
from construct_search.model.vocabulary import cm, turned

Objects = Mapping[str, Shape]


class BrokenStep(Exception):
    """A step cannot be carried out. The message names it."""


class Made(NamedTuple):
    """A step's object, which exists while `margin` and all `clearances` are positive."""

    shape: Shape
    margin: float = 1.0
    clearances: tuple[
        tuple[str, Numeric], ...
    ] = ()  # inside the ends of segments and rays, by name


def pointer(choice: Choice, curves: Sequence[Curve], crossing: Chord, figure: Objects) -> complex:
    """The way from the middle of a chord in which a rule's crossing lies."""
    match choice.kind:
        case "first":
            return crossing.half
        case "second":
            return -crossing.half
        case "only":  # the one that is on the segment or the ray
            (line,) = (curve for curve in curves if isinstance(curve, Straight))
            is_ray = line.kind != "segment"
            return line.b - line.a if is_ray else (line.a + line.b) / 2 - crossing.middle
    towards = position_of(figure[choice.reference]) - crossing.middle
    return towards if choice.kind == "nearer" else -towards


def side_of(step: Step, crossing: Chord, figure: Objects) -> float:
    """1 where a step takes the first crossing, and -1 for the second. With no rule, `at` picks."""
    if isinstance(step.rule, Choice):
        way = pointer(step.rule, curves_of(step, figure), crossing, figure)
        return unit(dot(way, crossing.half))
    return unit(dot(step.at - crossing.middle, crossing.half))


def curves_of(step: Step, figure: Objects) -> list[Curve]:
    """The curves that a point is made on."""
    return [cast(Curve, figure[name]) for name in step.inputs]


def carry_out(
    step: Step, figure: Objects, scale: Numeric, place: Numeric = 0j, flip: Numeric = 1
) -> Made:
    """One step, with no branch on a number.

    A free point goes as near to `place` as it can. A `flip` of -1 takes the other crossing.
    """
    if step.op == "free_point":
        return Made(Point(curves_of(step, figure)[0].nearest(place) if step.inputs else place))
    if step.op == "intersect":
        curves = curves_of(step, figure)
        crossing = chord(*curves)
        at = crossing.middle
        if any(isinstance(curve, Circle) for curve in curves):
            at = at + flip * side_of(step, crossing, figure) * crossing.half
        clearances = tuple(
            (name, room + SAME_PLACE * scale)
            for name, curve in zip(step.inputs, curves, strict=True)
            for room in curve.clearances(at)
        )
        return Made(Point(at), crossing.margin, clearances)
    start = position_of(figure[step.inputs[0]])
    amount = (0 * start.real + step.measure.numerator) / step.measure.denominator  # as precisely
    if step.op == "ruler":
        return Made(Circle(start, cm(amount)))
    a, b = (position_of(figure[name]) for name in step.inputs)
    length = abs(b - a)
    if step.op == "protractor":
        b = a + (b - a) * turned(amount)
    curve = Circle(a, length) if step.op == "circle" else Straight("line", a, b)
    return Made(curve, length - DISTINCT * scale)


def _check_names(step: Step, figure: Objects) -> None:
    if step.id in figure:
        raise BrokenStep("the name is taken")
    wanted = [(name, step.op in MOVES) for name in step.inputs]
    if isinstance(step.rule, Choice) and step.rule.reference:
        wanted.append((step.rule.reference, True))
    for name, is_point in wanted:
        if name not in figure:
            raise BrokenStep(f"{name} is not in the figure yet")
        if isinstance(figure[name], Point) != is_point:
            raise BrokenStep(f"{name} is not a {'point' if is_point else 'line or circle'}")


def _as_placed(step: Step, figure: Objects, scale: float, place: complex) -> Shape:
    _check_names(step, figure)
    both = " and ".join(step.inputs)
    if step.op == "intersect":
        f, g = curves_of(step, figure)
        if not (found := meeting_points(f, g, scale)):
            raise BrokenStep(f"{both} do not meet")
        return Point(min(found, key=lambda p: abs(p - step.at)))
    made = carry_out(step, figure, scale, place)
    if not made.margin > 0:
        raise BrokenStep(f"{both} are the same point")
    return made.shape


def replay(
    given: Objects,
    steps: Sequence[Step],
    scale: float,
    place: Callable[[Step], complex] = lambda step: step.at,
) -> dict[str, Shape]:
    """Every object by name, on the figure that the steps were written for.

    There `at` picks each crossing. `place` says where each free point goes.
    """
    figure = dict(given)
    for number, step in enumerate(steps, 1):
        try:
            at = place(step) if step.op == "free_point" else 0j
            figure[step.id] = _as_placed(step, figure, scale, at)
        except BrokenStep as why:
            raise BrokenStep(f"step {number} ({step.id}): {why}") from None
    return figure
