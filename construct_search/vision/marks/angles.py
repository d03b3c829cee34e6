"""Reads the squares and arcs that mark angles."""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from construct_search.vision.fit.leftovers import fringe_of
from construct_search.vision.marks.layout import Layout, Wedge
from construct_search.vision.marks.ticks import peaks_of
from construct_search.vision.measured import AngleMark
from construct_search.vision.preprocess.ink import Ink, sample
from construct_search.vision.preprocess.patches import Patch, joined, without
from construct_search.vision.preprocess.rings import STEP

NEARLY_RIGHT = np.radians(7)
TOUCHING = 2.0  # pixels past a stroke's fringe, within which a mark ends on it
LOPSIDED = 0.4  # of the longer side of a square: how far off its corner it may be drawn
ROUGHNESS = 0.4, 0.3  # scatter of a mark's ink about its outline: stroke widths, and pixels
OFF_CENTRE = 0.08  # of an arc's radius: more scatter that it may have
SAME_RADIUS = 1.0  # pixels
SAME_ANGLE = np.radians(3)


class _Arc(NamedTuple):
    wedge: Wedge
    radius: float
    strokes: int


def _inside(wedge: Wedge, patches: Sequence[Patch], reach: float) -> list[Patch]:
    """The patches in an angle that come within about `reach` of both its sides."""
    boxes = np.array([(patch.middle, patch.extent) for patch in patches], complex).reshape(-1, 2)
    distances = wedge.distances(boxes[:, 0])
    is_inside = (np.minimum(*distances) > 0) & (np.maximum(*distances) < boxes[:, 1].real + reach)
    return [patch for patch, kept in zip(patches, is_inside, strict=True) if kept]


def _spans(layout: Layout, wedge: Wedge, patch: Patch) -> bool:
    """Whether ink reaches from one side of an angle to the other."""
    runs = [layout.runs[side] for side in wedge.sides]
    gaps = [np.abs(r.stroke.carrier.offset(patch.at)).min() - fringe_of(r.width) for r in runs]
    return max(gaps) < TOUCHING


def _is_square(ink: Ink, wedge: Wedge, patch: Patch) -> bool:
    x, y = wedge.distances(patch.at)
    is_first = x / x.max() > y / y.max()
    if is_first.all() or not is_first.any():
        return False
    width, height = x[is_first].mean(), y[~is_first].mean()
    scatter = np.sqrt(np.mean(np.where(is_first, x - width, y - height) ** 2))
    # An arc passes 0.41 of its radius short of the square's corner.
    has_corner = np.hypot(x - width, y - height).min() < max(min(width, height) / 6, 1)
    is_even = abs(width - height) < LOPSIDED * max(width, height)
    is_thin = scatter < min(ROUGHNESS[0] * ink.width + ROUGHNESS[1], np.hypot(x, y).std())
    return bool(has_corner and is_even and is_thin)


def _square_in(ink: Ink, layout: Layout, wedge: Wedge, patches: Sequence[Patch]) -> list[Patch]:
    """The ink of a right angle's square, which other strokes may cut into pieces."""
    if abs(wedge.angle - np.pi / 2) > NEARLY_RIGHT:
        return []
    near = [
        p
        for p in _inside(wedge, patches, ink.letter_size)
        if np.max(wedge.distances(p.at)) < ink.letter_size
    ]
    near.sort(key=lambda patch: abs(patch.middle - wedge.at))
    for count in range(1, len(near) + 1):
        whole = joined(near[:count])
        if _spans(layout, wedge, whole) and _is_square(ink, wedge, whole):
            return near[:count]
    return []


def _arc_of(ink: Ink, layout: Layout, wedge: Wedge, patch: Patch) -> _Arc | None:
    if not _spans(layout, wedge, patch):
        return None
    radii = np.abs(patch.at - wedge.at)
    bisector = wedge.headings[0] * np.exp(1j * wedge.angle / 2)
    across = wedge.at + bisector * np.arange(radii.min() - 2, radii.max() + 2, STEP)
    count = max(len(peaks_of(sample(ink.level, across))), 1)  # close arcs run together
    roughest = ROUGHNESS[0] * ink.width * (2 * count - 1) + ROUGHNESS[1] + OFF_CENTRE * radii.mean()
    # In a narrow angle, any scrap of ink is at about one distance from the vertex.
    narrowest = 2 * count * ROUGHNESS[0] * ink.width + radii.mean() * wedge.angle / 8
    is_thin = radii.std() < min(roughest, narrowest)
    return _Arc(wedge, float(radii.min()), count) if is_thin else None


def _goes_on(first: _Arc, second: _Arc) -> bool:
    """Whether two arcs are one that crosses a stroke. Between equal angles they count as two."""
    a, b = first.wedge, second.wedge
    is_next = a.vertex == b.vertex and a.headings[1] == b.headings[0]
    is_alike = abs(first.radius - second.radius) < SAME_RADIUS and first.strokes == second.strokes
    is_one = abs(a.angle - b.angle) > SAME_ANGLE and a.angle + b.angle < np.pi - SAME_ANGLE
    return is_next and is_alike and is_one


def _whole(arcs: list[_Arc]) -> list[_Arc]:
    for first, second in itertools.permutations(arcs, 2):
        if _goes_on(first, second):
            a, b = first.wedge, second.wedge
            sides, headings = (a.sides[0], b.sides[1]), (a.headings[0], b.headings[1])
            both = first._replace(wedge=a._replace(sides=sides, headings=headings))
            return _whole([both, *(arc for arc in arcs if arc not in (first, second))])
    return arcs


def angle_marks(
    ink: Ink, layout: Layout, patches: list[Patch]
) -> tuple[list[AngleMark], list[Patch]]:
    """The marked angles, and the patches that are no such marks."""
    squares, arcs = [], []
    for wedge in layout.wedges:
        if square := _square_in(ink, layout, wedge, patches):
            squares.append(wedge.mark()._replace(degrees=Fraction(90)))
            patches = without(patches, square)
    for wedge in (wedge for wedge in layout.wedges if wedge.is_empty):
        found = [
            (p, arc)
            for p in _inside(wedge, patches, 2 * fringe_of(ink.width) + TOUCHING)
            if (arc := _arc_of(ink, layout, wedge, p))
        ]
        if found:
            radius, count = min(a.radius for _, a in found), sum(a.strokes for _, a in found)
            arcs.append(_Arc(wedge, radius, count))
            patches = without(patches, [patch for patch, _ in found])
    return squares + [arc.wedge.mark(arc.strokes) for arc in _whole(arcs)], patches
