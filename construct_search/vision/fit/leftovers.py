"""Finds ink that no fitted object accounts for. Solving part of a goal would be a wrong answer."""

import cv2
import numpy as np

from construct_search.vision.fit.refitting import Fitted
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.tidying import LETTER_HEIGHT

FRINGE = 1.3  # pixels beyond a stroke's edge that still belong to it
GOAL_CRUMB = 5  # pixels of the goal's colour that may be left over in one place
DASH_GAP = 0.025  # of the picture's longer side
FEWEST_DASHES = 4


def broken_stroke(ink: Ink) -> complex | None:
    """A place where thin scraps of ink follow each other. They would be wiped out as lettering."""
    outlines, _ = cv2.findContours(
        (ink.cover > 0.55).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    sides = [sorted(cv2.minAreaRect(outline)[1]) for outline in outlines]
    dashes = [
        outline
        for outline, (across, along) in zip(outlines, sides, strict=True)
        if along >= 2
        and across < min(ink.width + 0.1 * along, along)
        and cv2.contourArea(outline, True) <= 0
    ]
    if len(dashes) < FEWEST_DASHES:
        return None
    size, chains = max(ink.cover.shape), np.zeros(ink.cover.shape, np.uint8)
    cv2.drawContours(chains, dashes, -1, 1, gap := round(DASH_GAP * size))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(chains)
    x, y = np.array([dash[0, 0] for dash in dashes]).T
    chain_of = labels[y, x].astype(int)
    is_chain = np.bincount(chain_of, minlength=count) >= FEWEST_DASHES
    is_chain &= stats[:, 2:4].max(1) > LETTER_HEIGHT * size + gap
    return next(iter((x + 1j * y)[is_chain[chain_of]]), None)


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
