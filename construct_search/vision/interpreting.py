"""From a picture's measured figure to an exact problem."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from construct_search.geometry.shapes import Circle, Curve, Point, Straight
from construct_search.infer.crossings import with_crossings
from construct_search.infer.diagram import Accuracy, Diagram, Item, MarkedAngle, MarkedLength, Role
from construct_search.infer.reading import Reading, read_diagram
from construct_search.infer.scene import CROSSING
from construct_search.model.steps import fresh_names
from construct_search.vision.measured import Measured, Spot, Trace
from puzzle_io import InputError

# Lengths are in the pixels that were measured.
TOLERANCE = 3.5
UNMEASURED = 30.0  # the error of a point that only its curves locate


class Style(NamedTuple):
    """How a kind of picture is drawn. The fields are those of a `Diagram`."""

    accuracies: tuple[Accuracy, ...]
    slack: float
    tidiness: float


COMPUTED = Style(
    (Accuracy(0.02, 0), Accuracy(0.1, -2), Accuracy(0.35, -4), Accuracy(0.8, -5)), 0.4, 1
)
# Points on whole pixels have been rounded, and meet in exact coincidences that mean nothing.
ON_PIXELS = Style((Accuracy(0.35, 0), Accuracy(0.8, -1.5)), 1.0, 100)
# A figure with marks or helping lines is an illustration, and was often placed by eye.
ILLUSTRATED = Style((Accuracy(0.15, -1), Accuracy(0.35, 0), Accuracy(0.8, -1)), 1.0, 100)
ON_THE_GRID, MOSTLY = 0.06, 0.8
END = 0.8  # the prominence of a corner that has no dot
HELPER = 0.8
ROUGHLY_EQUAL = 0.15  # of their size: ticks or arcs that differ by more were misread
_NUMBER = r"\d+(?:\.\d+)?"


def _role(thing: Spot | Trace, figure: Measured) -> Role:
    if thing.is_given:
        return "given"
    if isinstance(thing, Trace) or thing.role == "dot":
        return "helper" if thing.is_helper else "goal"
    hosts = [figure.traces[k] for k in thing.curves]
    bounded = [
        t for t in figure.traces if any(e is not None and figure.spots[e] is thing for e in t.ends)
    ]
    givens = sum(trace.is_given for trace in hosts)
    is_known = givens > (thing.role != "centre") or any(trace.is_given for trace in bounded)
    return "implied" if is_known else "helper"


def _curve(trace: Trace, figure: Measured) -> Curve:
    carrier, scale = trace.stroke.carrier, figure.scale
    if carrier.radius:
        return Circle(complex(carrier.origin) * scale, float(carrier.radius) * scale)
    seen = carrier.place(trace.stroke.support)
    places = [
        place if end is None else carrier.place(np.array(figure.spots[end].at))
        for end, place in zip(trace.ends, (seen.min(), seen.max()), strict=True)
    ]
    a, b = (complex(carrier.at(place)) * scale for place in places)
    if trace.ends[0] is None:
        return Straight("line", a, b) if trace.ends[1] is None else Straight("ray", b, a)
    return Straight("ray" if trace.ends[1] is None else "segment", a, b)


def _kept_spots(figure: Measured) -> list[int]:
    """Crossings and centres are found again, so they matter only where something refers to them."""
    referred = {end for thing in (*figure.traces, *figure.lengths) for end in thing.ends}
    kept = [
        k
        for k, spot in enumerate(figure.spots)
        if spot.role in ("dot", "end") or spot.label or k in referred
    ]
    return sorted(kept, key=lambda k: (not figure.spots[k].is_given, figure.spots[k].at.real))


def _items(figure: Measured, spots: Sequence[int]) -> list[Item]:
    """The points and then the curves, with the picture's own names where it has them."""
    labels = {thing.label for thing in (*figure.spots, *figure.traces)} | {*figure.captions}
    letters, lines, circles = (fresh_names(prefix, labels) for prefix in ("", "s", "k"))
    items: list[Item] = []

    def named(label: str, supply: Iterator[str]) -> str:
        return label if label and all(label != thing.name for thing in items) else next(supply)

    for spot in (figure.spots[k] for k in spots):
        at, curves = (
            Point(complex(spot.at) * figure.scale),
            tuple(len(spots) + k for k in spot.curves),
        )
        point = Item(named(spot.label, letters), at, _role(spot, figure), spot.error * figure.scale)
        point = point._replace(prominence={"dot": 1.0, "end": END}.get(spot.role, CROSSING))
        items.append(point._replace(**{"centre_of" if spot.role == "centre" else "on": curves}))  # type: ignore[arg-type]
    for trace in figure.traces:
        shape, stroke = _curve(trace, figure), trace.stroke
        ends = tuple(spots.index(end) for end in trace.ends if end is not None)
        label = trace.label or "".join(sorted(items[end].name for end in ends)) * (len(ends) == 2)
        name = named(label, circles if isinstance(shape, Circle) else lines)
        curve = Item(name, shape, _role(trace, figure), stroke.error * figure.scale, ends=ends)
        prominence = HELPER if trace.is_helper else 1.0
        items.append(curve._replace(support=stroke.support * figure.scale, prominence=prominence))
    return with_crossings(items, 0, letters, UNMEASURED * figure.scale, TOLERANCE * figure.scale)


def _agreeing(sizes: Sequence[float], groups: Sequence[str]) -> list[bool]:
    """Whether each mark is about the size of another in its group."""
    return [
        sum(
            abs(size / other - 1) < ROUGHLY_EQUAL
            for other, g in zip(sizes, groups, strict=True)
            if g == group
        )
        > 1
        for size, group in zip(sizes, groups, strict=True)
    ]


def _marked_lengths(figure: Measured, spots: Sequence[int]) -> Iterator[MarkedLength]:
    ticked = [mark for mark in figure.lengths if mark.ticks]
    sizes = [abs(figure.spots[m.ends[0]].at - figure.spots[m.ends[1]].at) for m in ticked]
    is_sound = dict(zip(ticked, _agreeing(sizes, [str(m.ticks) for m in ticked]), strict=True))
    for mark in figure.lengths:
        ends = spots.index(mark.ends[0]), spots.index(mark.ends[1])
        if mark.value:
            yield MarkedLength(ends, "numbers", mark.value)
        if is_sound.get(mark):
            yield MarkedLength(ends, f"{mark.ticks} ticks")
    labelled = {figure.spots[spot].label: k for k, spot in enumerate(spots)}
    for caption in figure.captions:
        if re.fullmatch(r"[A-Z]{2}(=[A-Z]{2})+", caption) and {*caption} - {"="} <= {*labelled}:
            for a, b in map(tuple, caption.split("=")):
                yield MarkedLength((labelled[a], labelled[b]), caption)


def _marked_angles(figure: Measured, first_curve: int) -> Iterator[MarkedAngle]:
    sizes = [abs(np.angle(mark.headings[0] / mark.headings[1])) for mark in figure.angles]
    groups = [f"{mark.arcs} arcs" * bool(mark.arcs) for mark in figure.angles]
    for mark, group, is_sound in zip(figure.angles, groups, _agreeing(sizes, groups), strict=True):
        sides = first_curve + mark.sides[0], first_curve + mark.sides[1]
        yield MarkedAngle(sides, mark.headings, group if is_sound else "", mark.degrees)


def _style(figure: Measured) -> Style:
    dots = np.array([(s.at.real, s.at.imag) for s in figure.spots if s.role == "dot"]).ravel()
    for phase in (0, 1 / 2) if len(dots) > 2 else ():  # a pixel's corner, or its middle
        if np.mean(np.abs(dots - phase - np.round(dots - phase)) < ON_THE_GRID) >= MOSTLY:
            return ON_PIXELS
    is_marked = figure.lengths or figure.angles or any("=" in text for text in figure.captions)
    return ILLUSTRATED if is_marked or any(t.is_helper for t in figure.traces) else COMPUTED


def diagram_of(figure: Measured) -> Diagram:
    """A measured figure in the input's own pixels, with what its marks and captions state."""
    spots, text = _kept_spots(figure), " ".join(figure.captions)
    ratios = [tuple(map(Fraction, pair)) for pair in re.findall(f"({_NUMBER}):({_NUMBER})", text)]
    style = _style(figure)
    return Diagram(
        items=tuple(_items(figure, spots)),
        accuracies=tuple(Accuracy(error * figure.scale, odds) for error, odds in style.accuracies),
        slack=style.slack * figure.scale,
        tidiness=style.tidiness,
        tolerance=TOLERANCE * figure.scale,
        lengths=tuple(_marked_lengths(figure, spots)),
        angles=tuple(_marked_angles(figure, len(spots))),
        ratios=tuple(p / q for p, q in ratios if p and q),
        halves_area=bool(re.search(r"S\w?=S", text)),
        degrees=tuple(map(Fraction, re.findall(f"({_NUMBER})°", text))),
    )


def interpret(figure: Measured) -> Reading:
    """The exact problem that a measured figure stands for."""
    diagram = diagram_of(figure)
    roles = {thing.role for thing in diagram.items}
    if "goal" not in roles:
        raise InputError(
            "the picture has no goal: no point, line or circle is in the goal's colour"
        )
    if "given" not in roles:
        raise InputError("the picture has no givens: nothing is drawn in black")
    return replace(read_diagram(diagram, figure.doubt), size=figure.size)
