"""Adds the points where circles visibly cross other curves. Those of lines need no item."""

import itertools
from collections.abc import Iterator, Sequence

from construct_search.geometry.crossings import meeting_points
from construct_search.geometry.shapes import Circle, Curve, Point
from construct_search.infer.candidates.points import CROSSING
from construct_search.infer.diagram import Item

SHALLOWEST = 0.25  # the sine of the flattest crossing that is not rather a touch
MAX_CROSSINGS = 12


def _normal(curve: Curve, at: complex) -> complex:
    return (at - curve.center) / curve.radius if isinstance(curve, Circle) else 1j * curve.direction


def with_crossings(
    items: Sequence[Item], first: int, names: Iterator[str], error: float, tolerance: float
) -> list[Item]:
    """Some items, and the crossings of those from `first` on with all others."""
    found = list(items)
    curves = [(k, thing.shape) for k, thing in enumerate(items) if isinstance(thing.shape, Curve)]
    for (i, f), (j, g) in itertools.combinations(curves, 2):
        radii = [curve.radius for curve in (f, g) if isinstance(curve, Circle)]
        for at in meeting_points(f, g, max(radii)) if radii and j >= first else ():
            places = (thing.shape.at for thing in found if isinstance(thing.shape, Point))
            is_new = all(abs(at - place) > tolerance for place in places)
            is_steep = abs((_normal(f, at) / _normal(g, at)).imag) > SHALLOWEST
            if is_new and is_steep and len(found) < len(items) + MAX_CROSSINGS:
                is_known = items[i].is_known and items[j].is_known
                crossing = Item(next(names), Point(at), "implied" if is_known else "helper", error)
                found.append(crossing._replace(on=(i, j), prominence=CROSSING))
    return found
