"""Parts the geometry of a picture from its backdrop and its text."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from construct_search.vision.preprocess.backdrop import without_backdrop
from construct_search.vision.preprocess.dashes import bar_of, bridged, widest_gap
from construct_search.vision.preprocess.ink import Ink, Mask, Plane, grown
from construct_search.vision.preprocess.patches import Patch, mask_of, patches_in, without
from construct_search.vision.preprocess.rings import Dot, filled, rings_in, without_dimples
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


def _is_dot_on_dash(ink: Ink, patch: Patch, rings: Sequence[Dot], dashes: Sequence[Patch]) -> bool:
    """Whether a patch is a hollow dot with the first dash of a stroke, which looks like a 9."""
    held = [ring for ring in rings if abs(ring.at - patch.middle) < patch.extent / 2]
    near = [dash for dash in dashes if held and abs(dash.middle - held[0].at) < 2 * widest_gap(ink)]
    bars = filter(None, (bar_of(dash, ink.width) for dash in near))
    return any(abs(((held[0].at - bar.middle) / bar.direction).imag) < ink.width for bar in bars)


def _is_in(text: Mask, ring: Dot) -> bool:
    row, column = int(ring.at.imag), int(ring.at.real)
    return bool(text[row, column : column + int(ring.radius) + 2].any())


def _goal_under(ink: Ink, words: Sequence[Word]) -> Mask:
    """The goal's ink in black words, such as a dot that a note was written across."""
    if not words:
        return np.zeros_like(ink.inked)
    is_goal = ink.of_goal & ink.inked
    black = (word.patch for word in words if word.patch.of(is_goal).mean() < 1 / 4)
    return mask_of(black, is_goal.shape) & is_goal


def tidied(ink: Ink) -> Tidied:
    ink = without_backdrop(ink)
    rings, sharp = rings_in(ink), _sharpened(ink)
    is_inked = sharp > max(HAIRLINE, 2 * ink.floor)
    small = patches_in(is_inked, TOUCHING_LETTERS * ink.letter_size, fewest=2)
    small = [patch for patch in small if patch.of(ink.cover).max() > 1 / 2]
    ink, dashes = bridged(ink, small)
    rest = [p for p in without(small, dashes) if not _is_dot_on_dash(ink, p, rings, dashes)]
    words = words_in(ink._replace(level=(sharp + ink.level) / 2), rest, rings)
    text = mask_of((word.patch for word in words), ink.level.shape)
    erased = grown(text, 1 + ink.width) & (text | ~grown(is_inked & ~text, 1))
    erased &= ~grown(_goal_under(ink, words), 1)
    rings = [ring for ring in rings if not _is_in(text, ring)]
    return Tidied(without_dimples(filled(ink.without(erased), rings)), rings, words)
