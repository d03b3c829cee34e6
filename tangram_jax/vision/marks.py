"""Tells the solid shapes and the outlined ones in some ink from its frames and rules."""

from typing import NamedTuple

import numpy as np
import shapely

from tangram_jax.geometry.silhouette import Silhouette, leg_of, union_of
from tangram_jax.vision.cards import CONVEX

SMOOTHING = 0.4  # pixels
DRAWN_OUT = 150  # perimeter squared over area; seven pieces that barely touch have 145
SOLID = 1.5  # times a mark's mean width: a line has no room for a disc of this radius
RULE = 0.17  # of the radius of a figure's largest disc: half the width of a line that touches it
MITRE = 4.0  # restores a corner of 30°
MOST_CORNERS = 4000  # of one mark; more is a texture, which would take seconds to part
WIDEST_OUTLINE = 0.25  # legs
SMALLEST_OUTLINED = 20**2  # pixels
SMALLEST_FACE = 0.004  # of an outlined figure
CONTENT = 0.012  # of an outline's area: anything smaller in it is a label
SHORE = 0.2  # of a face's boundary runs along the outside, unless the face is a hole
LARGEST_HOLE = 0.3  # of an outlined figure
RECTANGULAR = 0.96  # of the rectangle around it, that a frame fills


class Outlined(NamedTuple):
    """What a closed line surrounds, up to the middle of the line."""

    region: Silhouette
    filled: Silhouette
    faces: int


def is_convex(region: Silhouette) -> bool:
    """Whether a region is in one part, without a hole or a notch."""
    return region.area > CONVEX * region.convex_hull.area


def _grown(region: Silhouette, distance: float) -> Silhouette:
    return region.buffer(distance, join_style="mitre", mitre_limit=MITRE)


def _width(mark: Silhouette) -> float:
    return 2 * mark.area / mark.length


def _solids_in(mark: Silhouette, smooth: Silhouette) -> list[Silhouette]:
    """What is left of a mark without its lines."""
    radius = shapely.maximum_inscribed_circle(smooth, _width(mark) / 4).length
    if radius < SOLID * _width(mark) + SMOOTHING:
        return []
    opened = _grown(_grown(smooth, -RULE * radius), RULE * radius + SMOOTHING)
    parts = shapely.get_parts(opened.intersection(mark))
    return list(parts[shapely.area(parts) > 0])


def _outlined(line: shapely.Polygon, width: float, pieces: int) -> Outlined | None:
    faces = shapely.polygons(shapely.get_rings(line)[1:])
    area = shapely.area(faces).sum()
    if area < SMALLEST_OUTLINED or width > WIDEST_OUTLINE * leg_of(shapely.multipolygons(faces)):
        return None
    faces = faces[shapely.area(faces) > SMALLEST_FACE * area]
    if not len(faces):
        return None
    grown = np.array([_grown(face, width / 2) for face in faces])
    if len(faces) == 1:
        return Outlined(grown[0], grown[0], 1)
    filled = _grown(union_of([_grown(face, width) for face in grown]), -width)
    if len(faces) >= pieces:  # a solution, with its seams
        return Outlined(filled, filled, len(faces))
    shore = shapely.intersection(shapely.boundary(faces), line.exterior.buffer(2 * width))
    holes = grown[shapely.length(shore) < SHORE * shapely.length(faces)]
    return Outlined(filled.difference(union_of(holes)), filled, len(faces))


def _is_rectangle(region: Silhouette) -> bool:
    return region.area > RECTANGULAR * region.oriented_envelope.area


def _contents(outline: Outlined, regions: list[Silhouette]) -> list[Silhouette]:
    area = outline.filled.area
    sized = (region for region in regions if CONTENT * area < region.area < area)
    return [region for region in sized if outline.filled.contains(region.point_on_surface())]


def _outlined_figures(
    outlines: list[Outlined], solids: list[Silhouette], pieces: int
) -> list[Silhouette]:
    """The outlines that are neither frames nor holes."""
    filled = [outline.filled for outline in outlines]
    rectangles = sum(
        _is_rectangle(region) and bool(_contents(o, filled + solids))
        for o, region in zip(outlines, filled, strict=True)
    )
    figures, holes = [], []
    for outline in sorted(outlines, key=lambda outline: -outline.filled.area):
        if any(outline.filled is hole for hole in holes) or _contents(outline, solids):
            continue
        inner = _contents(outline, filled)
        if _is_rectangle(outline.filled) or is_convex(outline.filled):
            is_small = sum(region.area for region in inner) < LARGEST_HOLE * outline.filled.area
            if inner and not (is_small and all(map(is_convex, inner)) and rectangles <= 1):
                continue
        is_empty_frame = not inner and outline.faces != pieces and _is_rectangle(outline.filled)
        has_company = rectangles or any(s.area > CONTENT * outline.filled.area for s in solids)
        if not (is_empty_frame and has_company):
            holes += inner
            figures.append(outline.region.difference(union_of(inner)) if inner else outline.region)
    return figures


def shapes_in(ink: Silhouette, pieces: int) -> np.ndarray:
    """The polygons that may be figures, or parts of figures, of so many pieces."""
    marks = shapely.get_parts(ink)
    is_drawn_out = shapely.length(marks) ** 2 > DRAWN_OUT * shapely.area(marks)
    solids, outlines = list(marks[~is_drawn_out]), []
    for mark in marks[is_drawn_out]:
        smooth = mark.simplify(SMOOTHING)
        if shapely.get_num_coordinates(smooth) > MOST_CORNERS:
            continue
        if found := _solids_in(mark, smooth):
            solids += found
        elif outlined := _outlined(smooth, _width(mark), pieces):
            outlines.append(outlined)
    return shapely.get_parts(
        np.array([*solids, *_outlined_figures(outlines, solids, pieces)], object)
    )
