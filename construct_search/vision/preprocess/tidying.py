"""Parts the geometry of a picture from its backdrop and its text."""

from typing import NamedTuple

import cv2

from construct_search.vision.preprocess.backdrop import without_backdrop
from construct_search.vision.preprocess.dashes import bridged
from construct_search.vision.preprocess.ink import Ink, Plane, grown
from construct_search.vision.preprocess.patches import mask_of, patches_in
from construct_search.vision.preprocess.rings import Dot, filled, rings_in
from construct_search.vision.text.words import Word, words_in

SHARPENING = 1.2
HAIRLINE = 0.3  # of full ink: low enough that the hairlines of a serif letter hold it together
TOUCHING_LETTERS = 3  # so many may run together into one patch


class Tidied(NamedTuple):
    ink: Ink  # with solid dots, bridged dashes, and no text
    rings: list[Dot]
    words: list[Word]


def _sharpened(ink: Ink) -> Plane:
    """The level with its hairlines stronger, and with the gaps that blur has filled open again."""
    blurred = cv2.GaussianBlur(ink.level, (0, 0), 2 * ink.width / 3)
    return cv2.addWeighted(ink.level, 1 + SHARPENING, blurred, -SHARPENING, 0).clip(0, 1)


def tidied(ink: Ink) -> Tidied:
    ink = without_backdrop(ink)
    rings = rings_in(ink)
    sharp = _sharpened(ink)
    is_inked = sharp > max(HAIRLINE, 2 * ink.floor)
    small = patches_in(is_inked, TOUCHING_LETTERS * ink.letter_size, fewest=2)
    ink, small = bridged(ink, [patch for patch in small if patch.of(ink.cover).max() > 1 / 2])
    words = words_in(ink._replace(level=(sharp + ink.level) / 2), small, rings)
    text = mask_of((word.patch for word in words), ink.level.shape)
    erased = grown(text, 1 + ink.width) & (text | ~grown(is_inked & ~text, 1))
    rings = [
        ring
        for ring in rings
        if not text[
            int(ring.at.imag), int(ring.at.real) : int(ring.at.real + ring.radius) + 1
        ].any()
    ]
    return Tidied(filled(ink.without(erased), rings), rings, words)
