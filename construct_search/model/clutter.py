"""How hard a figure is to read: crowded, off the page, or with chance near-coincidences."""

import itertools
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from construct_search.geometry.shapes import (
    Circle,
    Point,
    Shape,
    Straight,
    anchors,
    cross,
    dot,
)
from construct_search.geometry.tolerances import DISTINCT
from construct_search.model import family
from construct_search.model.formulas import Figures, Formulas, Placings

# Lengths are in pixels.
ROOM = 36.0  # between two objects, for both to be legible
IN_VIEW = 300.0  # from the middle of the page
NEARLY_EQUAL = 0.03  # the ratio of two lengths, or the angle between lines, that looks intended
SLANT = 0.7  # the sine of the angle at which two lines cross clearly
FLAT = 0.25  # the height of a triangle over its longest side, below which it is nearly a line
FEW = 5  # points and centres; among more, some three are always nearly in line
Scores = Float[np.ndarray, "figures"]


def _samples(shape: Shape) -> Sequence[complex]:
    match shape:
        case Point(at):
            return [at]
        case Circle(center, radius):
            return [center + radius * 1j ** (k / 3) for k in range(12)]
    count = {"segment": 7, "ray": 13, "line": 0}[shape.kind]
    return [shape.a + (shape.b - shape.a) * k / 6 for k in range(count)]


def _near_misses(gaps: Sequence[family.Gaps], room: float) -> Scores:
    """What is small by definition is exactly zero, and costs nothing."""
    return sum((gap > DISTINCT) * (1 - np.minimum(gap / room, 1)) ** 2 for gap in gaps)  # type: ignore[return-value]


def _gap(f: Shape, g: Shape) -> np.ndarray:
    nearest = [abs((g.at if isinstance(g, Point) else g.nearest(p)) - p) for p in _samples(f)]
    return np.min(nearest, 0) if nearest else np.zeros(1)


def _flatnesses(given: Sequence[Shape]) -> list[family.Gaps]:
    spots = [anchors(shape)[0] for shape in given if not isinstance(shape, Straight)]
    return [
        np.nan_to_num(abs(cross(b - a, c - a)) / np.abs([b - a, c - b, a - c]).max(0) ** 2)
        for a, b, c in itertools.combinations(spots if len(spots) <= FEW else (), 3)
    ]


def clutter(figures: Figures) -> Scores:
    """How much objects crowd each other, leave the page, or seem related by chance."""
    given = [*figures.given.values()]
    points = [s for s in (*figures.unknowns.values(), *figures.goals[0]) if isinstance(s, Point)]
    pairs = [*itertools.combinations(given, 2), *itertools.product(points, [*points, *given])]
    gaps = [_gap(f, g) if _samples(f) else _gap(g, f) for f, g in pairs]
    lines = [shape for shape in given if isinstance(shape, Straight)]
    lengths = [abs(line.b - line.a) for line in lines if line.kind == "segment"]
    lengths += [shape.radius for shape in given if isinstance(shape, Circle)]
    likenesses = [abs(x / y - 1) for x, y in itertools.combinations(lengths, 2)]
    for f, g in itertools.combinations(lines, 2):
        likenesses.append(abs(cross(f.direction, g.direction) * dot(f.direction, g.direction)))
    endless = [line for line in lines if line.kind == "line"]
    slants = [abs(cross(f.direction, g.direction)) for f, g in itertools.combinations(endless, 2)]
    reaches = [
        abs(at - family.MIDDLE) + getattr(shape, "radius", 0)
        for shape in (*given, *figures.unknowns.values(), *figures.goals[0])
        for at in anchors(shape)
    ]
    sizes = [s.radius for s in (*given, *figures.goals[0]) if isinstance(s, Circle)]
    beyond = sum(np.maximum(reach / IN_VIEW - 1, 0) for reach in reaches)
    crowding = _near_misses([*gaps, *sizes], ROOM) + _near_misses(likenesses, NEARLY_EQUAL)
    crowding += _near_misses(slants, SLANT) + _near_misses(_flatnesses(given), FLAT)
    return crowding + beyond + np.zeros(figures.margins.shape[1:])


def tidiest(formulas: Formulas, placings: Placings) -> tuple[np.ndarray, Scores]:
    """The indices of some figures, least cluttered first, and their clutter."""
    with np.errstate(all="ignore"):
        scores = np.nan_to_num(clutter(formulas.figures(placings)), nan=np.inf)
    return np.argsort(scores, kind="stable"), scores
