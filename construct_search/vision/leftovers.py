"""Finds ink that no fitted object accounts for. Solving part of a goal would be a wrong answer."""

import cv2
import numpy as np

from construct_search.vision.ink import Ink
from construct_search.vision.refitting import Fitted
from construct_search.vision.tidying import LETTER_HEIGHT

FRINGE = 1.3  # pixels beyond a stroke's edge that still belong to it
GOAL_CRUMB = 5  # pixels of the goal's colour that may be left over in one place


def unexplained(ink: Ink, fitted: Fitted) -> complex | None:
    """A place with goal ink left over, or with more given ink than a letter has."""
    rows, columns = np.nonzero(ink.cover > 0.6)
    at = columns + 0.5 + 1j * (rows + 0.5)
    is_left = np.ones(len(at), bool)
    for stroke in fitted.strokes:
        is_left &= np.abs(stroke.carrier.offset(at)) > ink.width / 2 + FRINGE
    for dot in fitted.dots:
        is_left &= np.abs(at - dot.at) > dot.radius + FRINGE + dot.error
    left = np.zeros(ink.cover.shape, np.uint8)
    left[rows[is_left], columns[is_left]] = 1
    count, labels, stats, middles = cv2.connectedComponentsWithStats(left)
    of_goal = np.bincount(labels[ink.of_goal], minlength=count)
    is_large = stats[:, 2:4].max(1) > LETTER_HEIGHT * max(left.shape)
    strays = middles[1:][(is_large | (of_goal > GOAL_CRUMB))[1:]]
    return complex(*strays[0]) if len(strays) else None
