"""Parts the geometry of a picture from its backdrop and its text."""

from typing import NamedTuple

from construct_search.vision.preprocess.backdrop import without_backdrop
from construct_search.vision.preprocess.dashes import bridged
from construct_search.vision.preprocess.ink import Ink, grown
from construct_search.vision.preprocess.patches import mask_of, patches_in
from construct_search.vision.preprocess.rings import Dot, filled, rings_in
from construct_search.vision.text.words import Word, words_in

HAIRLINE = 0.22  # of full ink: low enough that the hairlines of a serif letter hold it together
TOUCHING_LETTERS = 3  # so many may run together into one patch


class Tidied(NamedTuple):
    ink: Ink  # with solid dots, bridged dashes, and no text
    rings: list[Dot]
    words: list[Word]


def tidied(ink: Ink) -> Tidied:
    ink = without_backdrop(ink)
    rings = rings_in(ink)
    is_inked = ink.level > max(HAIRLINE, ink.floor)
    small = patches_in(is_inked, TOUCHING_LETTERS * ink.letter_size, fewest=2)
    ink, small = bridged(ink, [patch for patch in small if patch.of(ink.cover).max() > 1 / 2])
    words = words_in(ink, small, rings)
    text = mask_of((word.patch for word in words), ink.level.shape)
    erased = grown(text, 2) & (text | ~grown(is_inked & ~text, 1))
    rings = [
        ring
        for ring in rings
        if not text[
            int(ring.at.imag), int(ring.at.real) : int(ring.at.real + ring.radius) + 1
        ].any()
    ]
    return Tidied(filled(ink.without(erased), rings), rings, words)
