"""Tells the solid shapes and the outlined ones in some ink from its frames and rules."""

from typing import NamedTuple

import numpy as np
import shapely

from tangram_jax.geometry.pieces import TOTAL_AREA, PieceSet
from tangram_jax.geometry.silhouette import Silhouette, union_of

CONVEX = 0.97  # of its hull, that a traced convex shape fills
SMOOTHING = 0.4  # pixels
RAGGED = 1.4  # times the squared perimeter of all the pieces, for their area
HOLLOW = 0.5  # of what a mark surrounds: a small outline covers less
SOLID = 1.5  # times a mark's mean width: a line has no room for a disc of this radius
RULE = 0.17  # of the radius of a figure's largest disc: half the width of a line that touches it
STILL_LINES = 0.9  # of a mark's outline
SMALLEST_SOLID = 600  # pixels: the smallest figure that can be read, and a little line
MITRE = 4.0  # restores a corner of 30°
MOST_CORNERS = 4000  # of one mark; more is a texture, which would take seconds to part
MOST_OUTLINES = 300
WIDEST_OUTLINE = 0.2  # of the root of the area inside it; the strokes of letters are wider
SMALLEST_OUTLINED = 10**2  # pixels
SMALLEST_FACE = 0.004  # of an outlined figure
CONTENT = 0.012  # of an outline's area: anything smaller in it is a label
MOST_FACES = 2  # for each piece: itself, and a gap
SHORE = 0.2  # of a face's boundary runs along the outside, unless the face is a hole
SAME_AREA = 0.1  # in the logarithm
LARGEST_HOLE = 0.3  # of an outlined figure
RECTANGULAR = 0.96  # of the rectangle around it, that a frame fills


class Outlined(NamedTuple):
    """What a closed line surrounds, up to the middle of the line."""

    region: Silhouette
    filled: Silhouette
    faces: int
    is_grid: bool  # a rectangle, or one that is ruled into more


def is_convex(region: Silhouette) -> bool:
    """Whether a region is in one part, without a hole or a notch."""
    return region.area > CONVEX * region.convex_hull.area


def is_ragged(regions: np.ndarray, piece_set: PieceSet) -> np.ndarray:
    """Which regions have more outline than the pieces could make, as a line or a word has."""
    return shapely.length(
        regions
    ) ** 2 > RAGGED * piece_set.perimeter**2 / TOTAL_AREA * shapely.area(regions)


def _grown(region: Silhouette, distance: float) -> Silhouette:
    return region.buffer(distance, join_style="mitre", mitre_limit=MITRE)


def _width(mark: Silhouette) -> float:
    return 2 * mark.area / mark.length


def _solids_in(mark: Silhouette, smooth: Silhouette) -> list[Silhouette]:
    """What is left of a mark without its lines."""
    if mark.area < SMALLEST_SOLID:
        return []
    radius = shapely.maximum_inscribed_circle(smooth, _width(mark) / 4).length
    if radius < SOLID * _width(mark) + SMOOTHING:
        return []
    opened = _grown(_grown(smooth, -RULE * radius), RULE * radius + SMOOTHING)
    if opened.length > STILL_LINES * smooth.length and radius < 2 * SOLID * _width(mark):
        return []  # only a blot where lines meet
    parts = shapely.get_parts(opened.intersection(mark))
    return list(parts[shapely.area(parts) > 0])


def _is_spare(areas: np.ndarray, is_inner: np.ndarray, piece_set: PieceSet) -> np.ndarray:
    """Which faces are left once each piece has taken one of its area, an outer one if it can."""
    wanted = np.repeat(piece_set.forms.areas[: len(piece_set.shapes)], piece_set.counts)
    is_spare = np.ones(len(areas), bool)
    for area in wanted * areas.max() / wanted.max():
        misfit = np.abs(np.log(areas / area)) + SAME_AREA * is_inner
        is_spare[np.where(is_spare, misfit, np.inf).argmin()] = False
    return is_spare


def _outlined(line: shapely.Polygon, width: float, piece_set: PieceSet) -> Outlined | None:
    faces = shapely.polygons(shapely.get_rings(line)[1:])
    area = shapely.area(faces).sum()
    if area < SMALLEST_OUTLINED or width > WIDEST_OUTLINE * np.sqrt(area):
        return None
    faces = faces[shapely.area(faces) > SMALLEST_FACE * area]
    if not 0 < len(faces) <= MOST_FACES * len(piece_set):
        return None
    grown = np.array([_grown(face, width / 2) for face in faces])
    if len(faces) == 1:
        return Outlined(grown[0], grown[0], 1, _is_rectangle(grown[0]))
    filled = _grown(union_of([_grown(face, width) for face in grown]), -width)
    shore = shapely.intersection(shapely.boundary(faces), line.exterior.buffer(2 * width))
    is_hole = shapely.length(shore) < SHORE * shapely.length(faces)
    if len(faces) >= len(piece_set):  # a solution, with its seams
        is_hole &= _is_spare(shapely.area(grown), is_hole, piece_set)
    is_grid = all(map(_is_rectangle, [filled, *grown]))
    return Outlined(filled.difference(union_of(grown[is_hole])), filled, len(faces), is_grid)


def _is_rectangle(region: Silhouette) -> bool:
    return region.area > RECTANGULAR * region.oriented_envelope.area


def _contents(outline: Outlined, regions: np.ndarray) -> list[Silhouette]:
    shares = shapely.area(regions) / outline.filled.area
    sized = regions[(shares > CONTENT) & (shares < 1)]
    near = sized[shapely.covers(outline.filled.envelope, sized)]
    return list(near[shapely.contains(outline.filled, shapely.point_on_surface(near))])


def _is_frame(outline: Outlined, inner: list[Silhouette], frames: int) -> bool:
    """Whether the outlines within an outline are figures, and not its holes."""
    if not inner or not is_convex(outline.filled):
        return False
    is_small = sum(region.area for region in inner) < LARGEST_HOLE * outline.filled.area
    return frames > 1 or not (is_small and all(map(is_convex, inner)))


def _outlined_figures(outlines: list[Outlined], solids: np.ndarray) -> list[Silhouette]:
    """Of some outlines, the largest first, those that are neither frames nor holes."""
    filled = np.array([outline.filled for outline in outlines], object)
    boxes = [outline for outline in outlines if outline.is_grid]
    frames = sum(bool(_contents(box, np.r_[filled, solids])) for box in boxes)
    largest_solid = shapely.area(solids).max(initial=0)
    figures: list[Silhouette] = []
    holes: list[Silhouette] = []
    for outline in outlines:
        inner = _contents(outline, filled)
        if (
            outline.filled in holes
            or _contents(outline, solids)
            or _is_frame(outline, inner, frames)
        ):
            continue
        # Beside frames or solid figures, an empty box is room for an answer.
        is_empty_box = not inner and outline.is_grid
        if is_empty_box and (
            outline.faces > 1 or frames or largest_solid > CONTENT * outline.filled.area
        ):
            continue
        holes += inner
        figures.append(outline.region.difference(union_of(inner)))
    return figures


def _is_hollow(marks: np.ndarray) -> np.ndarray:
    filled = shapely.polygons(shapely.get_exterior_ring(marks))
    return shapely.area(marks) < HOLLOW * shapely.area(filled)


def shapes_in(ink: Silhouette, piece_set: PieceSet) -> np.ndarray:
    """The polygons that may be figures, or parts of figures."""
    marks = shapely.get_parts(ink)
    has_lines = is_ragged(marks, piece_set) | _is_hollow(marks)
    solids, outlines, others = list(marks[~has_lines]), [], []
    for mark in marks[has_lines]:
        smooth = mark.simplify(SMOOTHING)
        if shapely.get_num_coordinates(smooth) > MOST_CORNERS:
            continue
        if found := _solids_in(mark, smooth):
            solids += found
        elif outlined := _outlined(smooth, _width(mark), piece_set):
            outlines.append(outlined)
        else:
            others.append(mark)
    # Among the letters of a page of text, only the largest outlines can be figures.
    outlines = sorted(outlines, key=lambda outline: -outline.filled.area)[:MOST_OUTLINES]
    outlined_figures = _outlined_figures(outlines, np.array(solids, object))
    return shapely.get_parts(np.array([*solids, *outlined_figures, *others], object))
