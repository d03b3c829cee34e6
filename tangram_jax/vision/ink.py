"""Traces what differs from the ground, to a fraction of a pixel."""

import contourpy
import cv2
import numpy as np
import shapely
from jaxtyping import Float, UInt8

from puzzle_io.pictures import Pixels
from tangram_jax.geometry.silhouette import Silhouette

FAINTEST = 14  # grey levels between a piece and the paper
FAINT_SHARE = 1.5  # percent of the flat area: less than the middle of the smallest piece
PALE_LINES = 25  # percent of all the lines
RIDGE = 0.85  # of the strongest pixel nearby: the middle of a line has more
NOISE_SHARE = 15  # percent of a picture's border that is surely paper
SAMPLES_ACROSS = 128  # for finding flat areas, unless they would then be over
WIDEST_STEP = 4  # pixels apart
DIMMEST_LIGHT = 60  # grey levels; dividing by less would only raise the noise
BETWEEN_LEVELS = 0.25  # added to a level, so that no pixel lies exactly on the outline
DUST = 5e-4  # of the largest mark
SMALLEST_MARK = 4  # pixels
MOST_RAGGED = 0.12  # pixels of outline for each one of the picture; noise has about 1
SHORT_OUTLINE = 8000  # pixels
MOST_MARKS = 1500  # the largest are kept; a sheet of 100 figures in 7 parts has 700

Contrast = UInt8[np.ndarray, "height width"]
Ground = Float[np.ndarray, "#height #width channels"]


def border_of(image: np.ndarray) -> np.ndarray:
    """The outermost pixels, in one row."""
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def contrast_with(ground: Ground, pixels: Pixels) -> Contrast:
    """How much each pixel differs from the ground, as if the light were even."""
    if ground.shape[:2] == (1, 1):
        table = np.abs(np.arange(256)[:, None, None] - ground).astype(np.uint8)
        difference = cv2.LUT(pixels, table)
    else:
        light = np.maximum(ground.mean(2, keepdims=True), DIMMEST_LIGHT)
        difference = cv2.convertScaleAbs((pixels - ground) * (light.mean() / light))
    return np.maximum.reduce(cv2.split(difference))


def line_level(contrast: Contrast, faintest: int) -> float:
    """Half the contrast of the paler lines, which blur has left fainter than solid ink."""
    is_ridge = contrast > cv2.dilate(contrast, np.ones((5, 5), np.uint8)) * RIDGE
    ridges = contrast[is_ridge & (contrast > faintest)]
    palest = np.percentile(ridges, PALE_LINES) if len(ridges) else 2 * faintest
    return float(palest) / 2 + BETWEEN_LEVELS


def faint_level(contrast: Contrast, faintest: int = FAINTEST) -> float:
    """Half the contrast of the palest flat area, so that a yellow piece counts beside a black."""
    step = int(np.clip(min(contrast.shape) // SAMPLES_ACROSS, 1, WIDEST_STEP))
    coarse = cv2.medianBlur(np.ascontiguousarray(contrast[::step, ::step]), 3)
    noise = np.percentile(border_of(contrast), NOISE_SHARE)
    spread = cv2.morphologyEx(coarse, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    flat = coarse[(coarse > faintest + 2 * noise) & (spread < coarse // 4)]
    if not len(flat):
        return line_level(contrast, faintest)
    return float(np.percentile(flat, FAINT_SHARE)) / 2 + BETWEEN_LEVELS


def bold_level(contrast: Contrast) -> float:
    """The level that best parts the picture in two, leaving out shadows and watermarks."""
    return cv2.threshold(contrast, 0, 255, cv2.THRESH_OTSU)[0] + BETWEEN_LEVELS


def _outline_length(inked: np.ndarray) -> int:
    return int(np.count_nonzero(np.diff(inked, axis=0)) + np.count_nonzero(np.diff(inked, axis=1)))


def _is_kept(areas: np.ndarray) -> np.ndarray:
    largest = np.sort(areas)[-MOST_MARKS:]
    return areas >= max(SMALLEST_MARK, DUST * largest[-1], largest[0])


def _without_dust(inked: np.ndarray) -> np.ndarray:
    """Which pixels are paper or belong to a mark that is kept."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(inked)
    return np.r_[True, _is_kept(stats[1:, cv2.CC_STAT_AREA])][np.asarray(labels, np.int32)]


def trace(contrast: Contrast, level: float) -> Silhouette:
    """Every mark above `level`, but for dust. Noise gives none."""
    above = (contrast > level).view(np.uint8)
    left, top, width, height = cv2.boundingRect(above)
    if not width:
        return shapely.MultiPolygon()
    window = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
    shown = contrast[window]
    if _outline_length(above[window]) > SHORT_OUTLINE:  # so dust would be slow to trace
        shown = shown * _without_dust(above[window])
        if _outline_length(shown > level) > max(MOST_RAGGED * contrast.size, SHORT_OUTLINE):
            return shapely.MultiPolygon()
    # Clipping puts the outline midway between a dark pixel and a light one, whatever their tones.
    field = np.pad(np.minimum(shown, 2 * level), 1)
    tracer = contourpy.contour_generator(z=field, fill_type="ChunkCombinedOffsetOffset")
    (points,), (rings,), (polygons,) = tracer.filled(level, np.inf)  # type: ignore[misc]
    if points is None:
        return shapely.MultiPolygon()
    corner = np.array([window[1].start, window[0].start]) - 0.5
    offsets = np.asarray(rings, np.int64), np.asarray(polygons, np.int64)
    kind = shapely.GeometryType.POLYGON
    marks = shapely.from_ragged_array(kind, points + corner, offsets)
    return shapely.multipolygons(marks[_is_kept(shapely.area(marks))])
