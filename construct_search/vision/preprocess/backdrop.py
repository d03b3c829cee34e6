"""Clears away what is no part of the figure: hatching, and a badge in a corner."""

import cv2
import numpy as np

from construct_search.vision.preprocess.ink import BOLD, PALE, Ink, Mask, grown, square
from construct_search.vision.preprocess.patches import Patch, patches_in

HATCH_GAP = 4.0  # stroke widths between hatch lines, at most
HATCH_CORE = 3  # such gaps across; helper lines that meet never fill so wide a patch
BADGE_SIDE = 0.35  # of the picture's shorter side, at most
BADGE_MARGIN = 0.6  # of its own side, from the two nearest edges
BADGE_ASPECT = 0.85
BADGE_FULLNESS = 0.9  # of its box: a rounded square fills more, and a circle less


def _is_badge(frame: Patch, ink: Ink) -> bool:
    height, width = ink.level.shape
    margin = max(min(frame.left, width - frame.right), min(frame.top, height - frame.bottom))
    outline = cv2.convexHull(np.stack([frame.columns, frame.rows], 1).astype(np.int32))
    return bool(
        min(frame.width, frame.height) > max(BADGE_ASPECT * frame.extent, ink.letter_size)
        and margin < BADGE_MARGIN * frame.extent
        and cv2.contourArea(outline) > BADGE_FULLNESS * (frame.width - 1) * (frame.height - 1)
        and np.percentile(frame.of(ink.level), 90) < BOLD
    )


def _badges(ink: Ink) -> Mask:
    """Grey frames in the corners, with all that they hold."""
    badges = np.zeros(ink.level.shape, bool)
    largest = BADGE_SIDE * min(ink.level.shape)
    for frame in patches_in(ink.level > ink.floor / 2, largest, round(2 * ink.letter_size)):
        if _is_badge(frame, ink):
            badges[frame.top : frame.bottom, frame.left : frame.right] = True
    return grown(badges, 1)


def _without_hatching(ink: Ink) -> Ink:
    is_pale = (ink.level > ink.floor) & ~grown(ink.level > PALE, 1)
    reach = HATCH_GAP * ink.width / 2
    filled = cv2.morphologyEx(
        (ink.level > ink.floor).view(np.uint8), cv2.MORPH_CLOSE, square(reach)
    )
    core = cv2.morphologyEx(filled, cv2.MORPH_OPEN, square(HATCH_CORE * reach)).view(bool)
    if not (hatch := core & is_pale).any():
        return ink
    hatched = grown(core, HATCH_CORE * reach) & filled.view(bool)
    # The hatching is taken off the strokes' edges too, or they would seem to lie to one side.
    grey = (ink.darkness - ink.tint).clip(0, ink.darkness[hatch].max())
    darkness = ink.darkness - grey * hatched
    level = ink.level * ~(hatched & (ink.level < PALE))
    return ink._replace(darkness=darkness, level=level)


def without_backdrop(ink: Ink) -> Ink:
    return _without_hatching(ink.without(_badges(ink)))
