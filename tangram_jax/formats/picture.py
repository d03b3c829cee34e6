"""Finds the silhouette in a picture, to a fraction of a pixel."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import contourpy
import cv2
import numpy as np
import shapely
from jaxtyping import Float, UInt8

from puzzle_io.pictures import Pixels, paper_of, reduced
from tangram_jax.geometry.silhouette import Silhouette, tidied

WORKING_SIZE = 1024  # pixels across; more would cost time and add nothing
SMALL_FIGURE = 0.3  # of a reduced picture: such a figure is read again at full size
FAINTEST = 14  # grey levels between a piece and the paper
FAINT_SHARE = 1.5  # percent of the flat area: less than the middle of the smallest piece
MOST_RAGGED = 150  # border over the root of the area; seven separate pieces have about 15
WHOLE_FRAME = 0.97  # a region this large is the picture itself, not a figure in it
DUST = 0.002  # of all the ink

Contrast = UInt8[np.ndarray, "height width"]


class Reading(NamedTuple):
    silhouette: Silhouette
    grain: float  # the size of a pixel, and so how ragged the outline may be


def _contrast(pixels: Pixels) -> Contrast:
    """How much each pixel differs from the paper, as if the light were even."""
    paper = paper_of(pixels)
    if paper.shape[:2] == (1, 1):
        table = np.abs(np.arange(256)[:, None, None] - paper).astype(np.uint8)
        difference = cv2.LUT(pixels, table)
    else:
        light = np.maximum(paper.mean(2, keepdims=True), 60)
        difference = cv2.convertScaleAbs((pixels - paper) * (light.mean() / light))
    return np.maximum.reduce(cv2.split(difference))


def _faintest_piece(contrast: Contrast) -> float:
    """The contrast of the palest flat area, so that a yellow piece counts beside a black one."""
    step = max(1, min(contrast.shape) // 128)
    coarse = cv2.medianBlur(np.ascontiguousarray(contrast[::step, ::step]), 3)
    noise = np.percentile(coarse, 15)
    spread = cv2.morphologyEx(coarse, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    flat = coarse[(coarse > FAINTEST + 2 * noise) & (spread < coarse // 4)]
    return (
        float(np.percentile(flat, FAINT_SHARE)) if len(flat) else max(contrast.max(), 2 * FAINTEST)
    )


def _trace(contrast: Contrast, level: float, off_rim: bool = False) -> Silhouette:
    """The region above `level`. With `off_rim`, parts at the frame count only if all are."""
    above = (contrast > level).view(np.uint8)
    left, top, width, height = cv2.boundingRect(above)
    if not width:
        return shapely.MultiPolygon()
    window = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
    _, labels, stats, _ = cv2.connectedComponentsWithStats(above[window])
    x, y, w, h, area = stats.T
    kept = area > DUST * area[1:].sum()
    inner = (x > 0) & (y > 0) & (x + w < labels.shape[1]) & (y + h < labels.shape[0])
    kept &= inner | (not off_rim or not (kept & inner)[1:].any())
    kept[0] = True
    inked = above[window] if kept.all() else above[window] & kept[labels]
    border = np.count_nonzero(np.diff(inked, axis=0)) + np.count_nonzero(np.diff(inked, axis=1))
    if border > MOST_RAGGED * np.sqrt(np.count_nonzero(inked)):
        return shapely.MultiPolygon()
    # Clipping puts the outline midway between a dark pixel and a light one, whatever their tones.
    field: Float[np.ndarray, "h w"] = np.minimum(contrast[window], 2 * level)
    field = np.pad(field if kept.all() else field * kept[labels], 1)
    tracer: Any = contourpy.contour_generator(z=field, fill_type="OuterOffset")
    outlines, starts = tracer.filled(level, np.inf)
    corner = np.array([window[1].start, window[0].start]) - 0.5
    rings = [
        np.split(points + corner, at[1:-1]) for points, at in zip(outlines, starts, strict=True)
    ]
    return tidied(shapely.MultiPolygon([shapely.Polygon(some[0], some[1:]) for some in rings]))


def _silhouettes(pixels: Pixels) -> Iterator[Silhouette]:
    contrast = _contrast(pixels)
    level = _faintest_piece(contrast) / 2 + 0.25
    yield _trace(contrast, level)
    # A shadow can pass for a pale piece, and a page on a table for a figure with a hole.
    bold = cv2.threshold(contrast, 0, 255, cv2.THRESH_OTSU)[0] + 0.25
    if bold > 1.3 * level:
        yield _trace(contrast, bold)
    if contrast.max() > FAINTEST and (contrast > level).mean() > 0.15:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.shape[2] == 3 else pixels[..., 0]
        middle, light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
        middle = (grey[light > 0].mean() + grey[light == 0].mean()) / 2 if light.any() else middle
        rim_is_light = np.r_[light[0], light[-1], light[:, 0], light[:, -1]].mean() > 0.5
        paper, level = (grey, middle) if rim_is_light else (255 - grey, 255 - middle)
        yield _trace(paper, level, off_rim=True)


def _read(pixels: Pixels, corner: np.ndarray) -> Iterator[Reading]:
    small, factor = reduced(pixels, WORKING_SIZE)
    for found in _silhouettes(small):
        if not 0 < found.area < WHOLE_FRAME * small[..., 0].size:
            continue
        low, high = np.reshape(found.bounds, (2, 2)) * factor
        if factor > 1 and (high - low).max() < SMALL_FIGURE * max(pixels.shape):
            margin = 0.2 * (high - low).max() + 2 * factor
            low, high = np.maximum(low - margin, 0).astype(int), (high + margin).astype(int)
            crop = np.ascontiguousarray(pixels[low[1] : high[1], low[0] : high[0]])
            if max(crop.shape) < max(pixels.shape):
                yield from _read(crop, corner + low)
                continue
        yield Reading(shapely.transform(found, lambda xy: xy * factor + corner), factor)


def readings(pixels: Pixels) -> Iterator[Reading]:
    """What the figure in a picture may be, the likeliest first."""
    return _read(pixels, np.zeros(2))
