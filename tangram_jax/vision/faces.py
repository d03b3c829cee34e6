"""Finds the polygons of even colour in a picture: the faces of pieces whose seams show."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from puzzle_io.pages import SAME_COLOUR, log_colours
from puzzle_io.pictures import Pixels
from tangram_jax.geometry.outlines import Outline, as_complex, true_corners
from tangram_jax.geometry.pieces import PieceSet
from tangram_jax.geometry.silhouette import Silhouette

# Grey levels across three pixels. A low one parts like colours; a high one ignores wood grain.
EDGE_STRENGTHS = (12, 26, 56)
DENOISING = 0.7  # pixels of blur
EDGE_BAND = 2.0  # pixels from an edge to the middle of the first even pixel
SMALLEST_FACE = 60  # pixels
MOST_FACES = 400  # the largest, at each strength
CORNER_CUTS = (0.12, 0.06, 0.2)  # of the root of a face's area: how much of a corner may be missing
SIDE_TRIM = 5  # a side's line is fitted without a fifth at each end, where corners are round
LEAST_TURN = 0.15  # the sine of the bluntest corner that can be placed
STRAY = 0.035  # of the root of the area, by which the outline may leave the sides
PIXEL_STRAY = 0.6  # and by this many pixels
STRAYING = 90  # percent of the outline must keep within that; the rest is corners and glints
AREA_ERROR = 0.12
SURROUND = 0.3  # of the root of a face's area: the table is looked at this far from the pieces
BESIDE = 0.15  # likewise: the gap between two faces of one figure
TABLE_SHARE = 0.2  # of it has a hole's colour; the rest may lie in another light
SAME_FACE = 0.2  # of the root of the area, between the centres of one face found twice


class Face(NamedTuple):
    corners: Outline
    area: float
    stray: float  # of what is allowed


def inwards(corners: np.ndarray) -> np.ndarray:
    """How each complex corner of a polygon moves when all its sides move in by one."""
    sides = np.roll(corners, -1) - corners
    after = 1j * sides / abs(sides)
    before = np.roll(after, 1)
    return (before + after) / (1 + (before * after.conj()).real)


def _edge_strength(pixels: Pixels) -> np.ndarray:
    smooth = cv2.GaussianBlur(pixels, (3, 3), DENOISING)
    spread = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return np.maximum.reduce(cv2.split(spread))


def _outlines(is_even: np.ndarray) -> Iterator[np.ndarray]:
    """The outer boundary of each even region that is off the picture's edge."""
    contours, tree = cv2.findContours(is_even.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    if tree is None:
        return
    outer = [contours[k] for k in np.flatnonzero(tree[0, :, 3] < 0).tolist()]
    sized = [contour for contour in outer if cv2.contourArea(contour) > SMALLEST_FACE]
    for contour in sorted(sized, key=len)[-MOST_FACES:]:
        x, y, width, height = cv2.boundingRect(contour)
        if min(x, y, is_even.shape[1] - x - width, is_even.shape[0] - y - height) > 0:
            yield contour if cv2.contourArea(contour, oriented=True) > 0 else contour[::-1].copy()


def _corners(points: np.ndarray, breaks: np.ndarray) -> Outline | None:
    """Where the lines through an outline's stretches cross."""
    twice, lines = np.vstack([points, points]), []
    for first, last in zip(breaks, [*breaks[1:], breaks[0] + len(points)], strict=True):
        trim = (last - first) // SIDE_TRIM
        lines.append(cv2.fitLine(twice[first + trim : last - trim + 1], cv2.DIST_L2, 0, 0, 0))
    direction, origin = as_complex(np.array(lines, float).reshape(-1, 2, 2)).T
    before, start = np.roll(direction, 1), np.roll(origin, 1)
    turn = (before.conj() * direction).imag
    if np.abs(turn).min() < LEAST_TURN:
        return None
    corners = start + before * ((origin - start).conj() * direction).imag / turn
    return np.stack([corners.real, corners.imag], 1)


def _stray(points: np.ndarray, corners: Outline) -> float:
    starts = as_complex(corners)
    sides = np.roll(starts, -1) - starts
    along = (as_complex(points)[:, None] - starts) / sides
    distances = np.abs((along - along.real.clip(0, 1)) * sides).min(1)
    return float(np.sort(distances)[len(distances) * STRAYING // 100])


def _face(contour: np.ndarray, corner_counts: Set[int]) -> Face | None:
    area = cv2.contourArea(contour)
    points, size = contour[:, 0].astype(np.float32), np.sqrt(area)
    for cut in CORNER_CUTS:
        rough = cv2.approxPolyDP(contour, cut * size + PIXEL_STRAY, closed=True)
        if len(rough) not in corner_counts:
            continue
        breaks = np.sort((contour == rough[:, 0]).all(2).argmax(0))
        if (corners := _corners(points, breaks)) is None:
            continue
        stray = _stray(points, corners) / (STRAY * size + PIXEL_STRAY)
        fitted_area = cv2.contourArea(corners.astype(np.float32), oriented=True)
        if stray < 1 and abs(fitted_area / area - 1) < AREA_ERROR:
            grown = as_complex(corners) - EDGE_BAND * inwards(as_complex(corners))
            return Face(grown.view(float).reshape(-1, 2) + 0.5, fitted_area, stray)
    return None


def faces_in(pixels: Pixels, piece_set: PieceSet, least: int) -> list[Outline]:
    """The polygons with as many corners as some piece has, unless there are fewer than `least`."""
    corner_counts = set(piece_set.forms.sides.tolist())
    strength = _edge_strength(pixels)
    levels = [list(_outlines(strength < limit)) for limit in EDGE_STRENGTHS]
    if max(map(len, levels)) < least:
        return []
    outlines = (outline for level in levels for outline in level)
    found = [face for outline in outlines if (face := _face(outline, corner_counts))]
    found.sort(key=lambda face: face.stray)
    centres = np.array([as_complex(face.corners).mean() for face in found])
    sizes = np.sqrt([face.area for face in found])
    reach = SAME_FACE * np.minimum(sizes[:, None], sizes)
    is_same = (abs(centres[:, None] - centres) < reach) & (abs(sizes[:, None] - sizes) < 2 * reach)
    is_copy = np.tril(is_same, -1).any(1)
    return [face.corners for face, copy in zip(found, is_copy, strict=True) if not copy]


def faces_among(
    outlines: Sequence[Outline], region: Silhouette, piece_set: PieceSet
) -> list[Outline]:
    """The same for the shapes of a vector drawing that lie in a region."""
    middles = np.array([outline.mean(0) for outline in outlines])
    inside = np.flatnonzero(shapely.contains_xy(region.envelope, middles))[:MOST_FACES]
    polygons = shapely.remove_repeated_points([shapely.Polygon(outlines[k]) for k in inside])
    polygons = shapely.orient_polygons(polygons[shapely.is_valid(polygons)])
    faces = (true_corners(shapely.get_coordinates(polygon)[:-1]) for polygon in polygons)
    return [face for face in faces if len(face) in piece_set.forms.sides]


def holes_among(faces: Sequence[Outline], chosen: Set[int], pixels: Pixels) -> set[int]:
    """Those of some neighbouring faces that have the colour of the table around them."""
    polygons = np.array([shapely.Polygon(faces[k]) for k in chosen])
    margin = SURROUND * np.sqrt(np.median(shapely.area(polygons)))
    around = shapely.multipolygons(polygons).convex_hull.buffer(margin).exterior
    ring = shapely.line_interpolate_point(around, np.linspace(0, 1, 64), normalized=True)
    blurred = cv2.blur(pixels, (3, 3)).reshape(pixels.shape)
    table = log_colours(blurred, shapely.get_coordinates(ring))
    own = log_colours(blurred, shapely.get_coordinates(shapely.point_on_surface(polygons)))
    is_alike = np.abs(own[:, None] - table).max(2) < SAME_COLOUR
    return {k for k, share in zip(chosen, is_alike.mean(1), strict=True) if share > TABLE_SHARE}


def strangers_among(faces: Sequence[Outline], chosen: Set[int]) -> set[int]:
    """Those of some faces that lie apart from the rest, but right beside another face."""
    polygons = np.array([shapely.Polygon(face) for face in faces])
    is_chosen = np.isin(np.arange(len(faces)), list(chosen))
    size = np.sqrt(np.median(shapely.area(polygons[is_chosen])))
    is_piece_sized = shapely.area(polygons) > (size / 2) ** 2
    strangers = set()
    for k in chosen:
        gaps = shapely.distance(polygons[k], polygons) / size
        is_beside = ~is_chosen & is_piece_sized & (gaps < BESIDE)
        is_beside &= ~shapely.intersects(polygons[k].point_on_surface(), polygons)
        if is_beside.any() and np.sort(gaps[is_chosen])[1] > 2 * BESIDE:
            strangers.add(k)
    return strangers
