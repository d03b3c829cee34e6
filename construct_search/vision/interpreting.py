"""From a picture's measured figure to an exact problem."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from construct_search.geometry.shapes import Circle, Curve, Point, Straight, moved
from construct_search.infer.candidates.points import CROSSING
from construct_search.infer.crossings import with_crossings
from construct_search.infer.diagram import Diagram, Item, Role
from construct_search.infer.reading import DECIMALS, Reading, read_diagram
from construct_search.model.steps import fresh_names
from construct_search.vision.measured import Measured, Spot, Trace
from construct_search.vision.stating import with_marks
from construct_search.vision.styles import style_of
from puzzle_io import InputError

# Lengths are in the pixels that were measured.
UNMEASURED = 30.0  # the error of a point that only its curves locate
END = 0.8  # the prominence of a corner that has no dot
HELPER = 0.8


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
    referred = {end for trace in figure.traces for end in trace.ends}
    referred |= {end for mark in figure.lengths for end in mark.ends}
    kept = [
        k
        for k, spot in enumerate(figure.spots)
        if spot.role in ("dot", "end") or spot.label or k in referred
    ]
    return sorted(kept, key=lambda k: (not figure.spots[k].is_given, figure.spots[k].at.real))


def _items(figure: Measured, spots: Sequence[int], tolerance: float) -> list[Item]:
    """The points and then the curves, with the picture's own names where it has them."""
    labels = {spot.label for spot in figure.spots} | {trace.label for trace in figure.traces}
    labels |= {*figure.captions}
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
    return with_crossings(items, 0, letters, UNMEASURED * figure.scale, tolerance)


def diagram_of(figure: Measured, origin: complex = 0j) -> Diagram:
    """A measured figure in the input's own units, with the picture's corner at `origin`."""
    spots, style = _kept_spots(figure), style_of(figure, origin)
    items = [
        thing._replace(
            shape=moved(thing.shape, lambda at: at + origin), support=np.add(thing.support, origin)
        )
        for thing in _items(figure, spots, style.tolerance)
    ]
    return with_marks(style._replace(items=tuple(items)), figure, spots)


def interpret(figure: Measured, origin: complex = 0j) -> Reading:
    """The exact problem that a measured figure stands for."""
    diagram = diagram_of(figure, origin)
    roles = {thing.role for thing in diagram.items}
    if "goal" not in roles:
        raise InputError(
            "the picture has no goal: no point, line or circle is in the goal's colour"
        )
    if "given" not in roles:
        raise InputError("the picture has no givens: nothing is drawn in black")
    decimals = DECIMALS - min(0, math.floor(math.log10(figure.scale)))
    reading = read_diagram(diagram, figure.doubt, decimals)
    places = (at * figure.scale + origin for at in figure.ignored)
    ignored = (
        f"the ink near ({p.real:.0f}, {p.imag:.0f}) is no part of the figure" for p in places
    )
    statement = replace(reading.statement, assumed=(*reading.relations, *ignored))
    return replace(reading, statement=statement, size=figure.size)
