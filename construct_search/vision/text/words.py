"""Finds the text among the small patches of a picture, and leaves its dots and short strokes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.vision.preprocess.dashes import bar_of
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.patches import Patch, joined, without
from construct_search.vision.preprocess.rings import Dot
from construct_search.vision.text.lines import KERNING, LETTER_GAP, SPACE, lines_of, with_accents
from construct_search.vision.text.roundness import (
    is_ring_with_stub,
    is_round,
    is_solid,
    off_its_dot,
)
from construct_search.vision.text.spelling import CLEAR, LEGIBLE, capital_of, spelt

SHORTEST_LETTER = 6  # pixels
FULL_STOP = 0.3  # of the letters' height, at most
PUNCTUATION = 0.6  # of the same: the largest degree sign
SAME_HEIGHT = 0.25  # of the same: by how much the labels of one figure differ
SENTENCE = 4  # patches, from which a line is text whatever they look like
NUMBER = re.compile(r"[1-9][\dO]*$|[lI][\dO]+$")


class Word(NamedTuple):
    text: str  # without spaces, and with "?" for what is illegible
    patch: Patch
    capital: str = ""  # the letter that all of it could be, if it stands beside a point


def _belongs(spot: Patch, line: Sequence[Patch], ink: Ink) -> bool:
    """Whether a round patch is a letter or a sign of a line, and not a point beside its label."""
    box, height = joined(line), max(patch.height for patch in line)
    nearest = min(line, key=lambda patch: abs(patch.middle - spot.middle))
    gap = max(nearest.left - spot.right, spot.left - nearest.right)
    is_inside = box.left < spot.left and spot.right < box.right
    is_point = spot.extent < max(FULL_STOP * height, SHORTEST_LETTER - 1)
    if not box.top - height / 3 < spot.middle.imag < box.bottom or gap > SPACE * height:
        return False
    if len(line) >= SENTENCE:
        return is_inside or is_point or gap < (KERNING if is_solid(spot) else LETTER_GAP) * height
    if not is_solid(spot) and abs(spot.bottom - nearest.bottom) <= 1 and gap < KERNING * height:
        return spot.height > PUNCTUATION * height
    before = [patch for patch in line if patch.left < spot.left]
    is_degree = (
        abs(spot.top - nearest.top) < KERNING * height and spot.extent < PUNCTUATION * height
    )
    is_sign = (is_point and is_inside) or ((is_point or is_degree) and gap < LETTER_GAP * height)
    return bool(is_sign and before and NUMBER.search(spelt(before, ink.level)[0]))


def _is_letter_o(
    spot: Patch, spots: Sequence[Patch], words: Sequence[Word], rings: Sequence[Dot]
) -> bool:
    """Whether a ring that has no letter of its own is as tall as the letters, or names a dot."""

    def is_beside(other: Patch) -> bool:
        return spot.extent / 2 < abs(other.middle - spot.middle) < spot.extent + other.extent

    alike = [ring for ring in rings if abs(2 * ring.radius - spot.extent) < 2]
    if is_solid(spot) or len(alike) > 1 or any(is_beside(word.patch) for word in words):
        return False
    is_as_tall = any(word.capital and abs(word.patch.height - spot.height) <= 2 for word in words)
    return is_as_tall or any(is_beside(dot) and dot.extent < spot.extent - 2 for dot in spots)


def _words_of(line: Sequence[Patch], ink: Ink) -> Iterator[Word]:
    """A line as one word, or as several where it is only labels that happen to stand in a row."""
    box = joined(line)
    if max(patch.height for patch in line) < SHORTEST_LETTER:
        return
    if len(line) < SENTENCE and all(bar_of(patch, ink.width) for patch in line):
        return
    text, likeness = spelt(line, ink.level)
    parts = lines_of(line, LETTER_GAP)
    if text.isupper() and text.isalpha() and 1 < len(parts) == len(text) < SENTENCE:
        for part in parts:
            yield from _words_of(part, ink)
    elif likeness > LEGIBLE or len(line) >= SENTENCE:
        yield Word(text, box, capital_of(box, ink.level, likeness))


def _with_scraps(word: Word, patches: Sequence[Patch]) -> Word:
    """A caption with every patch in its line, since none of them is geometry."""
    box = word.patch
    if box.width < SENTENCE * box.height:
        return word
    scraps = [
        patch
        for patch in patches
        if box.top - 1 < patch.middle.imag < box.bottom + 1
        and box.left - box.height < patch.right
        and patch.left < box.right + box.height
    ]
    return word._replace(patch=joined([box, *scraps]))


def words_in(ink: Ink, patches: Sequence[Patch], rings: Sequence[Dot] = ()) -> list[Word]:
    """The text among some patches. What is neither legible nor in a line of text is left out."""
    whole = [patch for patch in patches if patch.height <= ink.letter_size]
    patches = [part for patch in whole for part in off_its_dot(patch)]
    round_ones = [is_round(p, rings) or is_ring_with_stub(p, rings, ink) for p in patches]
    spots = [patch for patch, kept in zip(patches, round_ones, strict=True) if kept]
    letters = [patch for patch, left in zip(patches, round_ones, strict=True) if not left]
    signs = []
    # Round letters and signs leave gaps in a line, so lines are first joined across wider ones.
    for line in lines_of(letters, 2 * SPACE):
        box = joined(line)
        near = [s for s in spots if abs(s.middle.imag - box.middle.imag) < box.height]
        taken = [spot for spot in near if _belongs(spot, line, ink)]
        signs += taken
        spots = without(spots, taken)
    lines = lines_of(letters + signs, SPACE)
    words = [word for line in with_accents(lines) for word in _words_of(line, ink)]
    words += [Word("O", spot) for spot in spots if _is_letter_o(spot, spots, words, rings)]
    return [_with_scraps(word, whole) for word in words]


def stray_letters(ink: Ink, patches: Sequence[Patch], words: Sequence[Word]) -> Iterator[Word]:
    """Letters that touched a stroke, or that looked like one."""
    heights = np.array([word.patch.height for word in words])
    for patch in patches:
        if not SHORTEST_LETTER <= patch.height <= patch.extent < ink.letter_size or is_round(patch):
            continue
        is_usual = (np.abs(heights - patch.height) < SAME_HEIGHT * heights).any()
        text, likeness = spelt([patch], ink.level)
        is_clear = likeness > CLEAR and not bar_of(patch, ink.width)
        if is_clear or (is_usual and likeness > (LEGIBLE + CLEAR) / 2):
            # What is left of a mark is too easily taken for a digit.
            yield Word(
                text if text.isalpha() else "?", patch, capital_of(patch, ink.level, likeness)
            )
