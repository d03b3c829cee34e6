"""Fills hollow dots and wipes out lettering, so that only solid geometry is left."""

import cv2
import numpy as np

from construct_search.vision.preprocess.ink import Ink

LETTER_HEIGHT = 0.065  # of the picture's longer side: a separate mark this small is no curve
HOLLOW_WIDTH = 0.02  # of the same: a ring this small is a dot
ROUND = 0.76  # of the enclosing circle's area


def _disc_of(pixels: np.ndarray) -> tuple[float, float]:
    """The radius of the circle around some pixels, and how much of it they span."""
    centres = np.argwhere(pixels)[:, ::-1].astype(np.float32)
    rim = (
        centres[:, None] + np.array([[0.5, 0], [1, 0.5], [0.5, 1], [0, 0.5]], np.float32)
    ).reshape(-1, 2)
    _, radius = cv2.minEnclosingCircle(rim)
    return radius, cv2.contourArea(cv2.convexHull(rim)) / (np.pi * radius**2)


def _small_parts(
    mask: np.ndarray, largest: float, connectivity: int = 8
) -> list[tuple[tuple[slice, slice], np.ndarray]]:
    """Each small connected part, as a window with a margin and its pixels in that window."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        mask.view(np.uint8), connectivity=connectivity
    )
    parts = []
    for label in np.flatnonzero(stats[1:, 2:4].max(1) <= largest) + 1:
        x, y, width, height = stats[label, :4]
        window = np.s_[max(y - 3, 0) : y + height + 3, max(x - 3, 0) : x + width + 3]
        parts.append((window, labels[window] == label))
    return parts


def _grown(pixels: np.ndarray, reach: int) -> np.ndarray:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
    return cv2.dilate(pixels.view(np.uint8), disc) > 0


def tidied(ink: Ink) -> Ink:
    """The ink with solid dots and without labels or specks."""
    planes = darkness, cover, tint = [plane.copy() for plane in ink[:3]]
    widest = HOLLOW_WIDTH * max(cover.shape)
    holes = np.zeros(cover.shape, bool)
    for window, hole in _small_parts(cover < 0.4, widest, connectivity=4):
        holes[window] |= hole
    # A curve through a hollow dot splits its inside, so near holes are taken together.
    for window, near in _small_parts(_grown(holes, int(ink.width / 2 + 1)), widest + ink.width + 3):
        inside = near & holes[window]
        if inside.sum() > 3 and _disc_of(inside)[1] > ROUND:
            ring = _grown(inside, 2) & (cover[window] > 0.4)
            strength = np.percentile(darkness[window][ring], 80)
            colour = tint[window][ring].sum() / darkness[window][ring].sum()
            for plane, value in zip(planes, (strength, 1, colour * strength), strict=True):
                plane[window][_grown(inside, 1)] = value
    for window, mark in _small_parts(cover > 0.35, LETTER_HEIGHT * max(cover.shape)):
        radius, spanned = _disc_of(mark)
        if spanned < ROUND or mark.sum() < 0.72 * np.pi * radius**2 or radius < 1.8:
            for plane in planes:
                plane[window][mark] = 0
    return ink._replace(darkness=darkness, cover=cover, tint=tint)
