"""Looks past the cards, plaques and panels that figures are printed on."""

import cv2
import numpy as np
import shapely

from puzzle_io.pictures import Pixels
from tangram_jax.geometry.raster import paint
from tangram_jax.geometry.silhouette import Silhouette
from tangram_jax.vision.ink import FAINTEST, Contrast, contrast_with
from tangram_jax.vision.marks import is_convex

SMALLEST_CARD = 40**2  # pixels: room for the smallest figure that can be read
EDGE = 0.02  # of a card's size: its border, within which its own colour shows
PLAIN_MARGIN = 0.85  # of that margin; a figure may touch it
LEAST_BARE = 0.3  # of a card
LEAST_PRINT = 0.01  # of a card, in solid ink
LEAST_SPAN = 0.3  # of a card's width and height, for print that is only lines


def _square(size: int) -> np.ndarray:
    return np.ones((size, size), np.uint8)


def _shrunk(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.erode(mask, _square(2 * radius + 1), borderValue=(0,))


def _print_on(pixels: Pixels, contrast: Contrast, mask: np.ndarray) -> Contrast | None:
    """The contrast with the card that `mask` covers, if it is one."""
    edge = max(2, round(EDGE * min(mask.shape)))
    inside = _shrunk(mask, edge)
    margin = (inside - _shrunk(inside, 2)).view(bool)
    if not margin.any():
        return None
    on_card = contrast_with(np.median(pixels[margin], 0)[None, None], pixels)
    is_bare = on_card <= FAINTEST
    if is_bare[margin].mean() < PLAIN_MARGIN or is_bare[mask > 0].mean() < LEAST_BARE:
        return None
    # What has the colour of the ground is a hole, and so is the blur around it.
    is_hole = cv2.dilate((contrast <= FAINTEST // 2).view(np.uint8), _square(5))
    printed = (on_card > 2 * FAINTEST) & inside & (1 - is_hole)
    is_solid = _shrunk(printed, 2).sum() > LEAST_PRINT * mask.sum()
    span = np.array(cv2.boundingRect(printed)[:1:-1]) / mask.shape
    if not (is_solid or (span.min() > LEAST_SPAN and not printed[margin].any())):
        return None
    # Keep the tips that reach into the border, but not a line drawn along it.
    return on_card * (inside | (cv2.dilate(printed, _square(2 * edge + 1)) & _shrunk(mask, 2)))


def without_cards(pixels: Pixels, contrast: Contrast, ink: Silhouette) -> Contrast | None:
    """The contrast with each card taken for ground, or None where `ink` holds no card."""
    outlines = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(ink)))
    outlines = outlines[shapely.area(shapely.get_parts(ink)) > LEAST_BARE * shapely.area(outlines)]
    outlines = outlines[shapely.area(outlines) > SMALLEST_CARD]
    seen_past = None
    for outline in filter(is_convex, outlines):
        left, top, right, bottom = np.clip(outline.bounds, 0, None)
        window = np.s_[int(top) : int(bottom) + 2, int(left) : int(right) + 2]
        mask = np.zeros(contrast[window].shape, np.uint8)
        paint(mask, [shapely.get_coordinates(outline) - [int(left), int(top)]], 1)
        if (on_card := _print_on(pixels[window], contrast[window], mask)) is not None:
            seen_past = contrast.copy() if seen_past is None else seen_past
            covered = cv2.dilate(mask, _square(5))
            seen_past[window] = np.where(covered, on_card, seen_past[window])
    return seen_past
