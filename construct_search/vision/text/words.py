"""Groups small patches of ink into lines of text, and tells text from dots and short strokes."""

import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.vision.carriers import fit_circle
from construct_search.vision.preprocess.dashes import bar_of
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.patches import Patch, depths_of, groups, joined, patch_of
from construct_search.vision.preprocess.rings import Dot
from construct_search.vision.text.glyphs import best_of, likeness_of
from construct_search.vision.text.spelling import CLEAR, LEGIBLE, spelt

SHORTEST_LETTER = 6  # pixels
SPACE = 0.9  # of the letters' height: the widest gap within a line
LETTER_GAP = 0.35  # of the same: the widest gap within a word
PUNCTUATION = 0.6  # of a digit's height: the largest point, colon or degree sign
SAME_HEIGHT = 0.25
SMALLEST_DOT = 2.5  # pixels deep
DOT_DEPTH = 1.7  # of the depth of a letter's strokes
SENTENCE = 4  # patches, from which a line is text whatever they look like
DISC_FULLNESS = 0.95  # of its pixels lie in the disc of the same area
OPEN = 0.08  # mean direction of a ring's pixels from its centre; a C has more
OVAL = 0.015  # of the radius: the least by which an O differs from a circle


class Word(NamedTuple):
    text: str  # without spaces, and with "?" for what is illegible
    patch: Patch


def is_round(patch: Patch, rings: Sequence[Dot] = ()) -> bool:
    """Whether it could be a dot, solid or hollow, or a small circle."""
    if abs(patch.width - patch.height) > 1 + patch.extent // 8:
        return False
    if any(abs(r.at - patch.middle) < 1 and patch.extent < 2 * r.radius + 3 for r in rings):
        return True
    at = patch.at
    radii = np.abs(at - at.mean())
    if np.count_nonzero(radii < np.sqrt(len(at) / np.pi) + 1 / 2) > DISC_FULLNESS * len(at):
        return True
    circle = fit_circle(at)
    turns = circle.normal(at)
    is_closed = abs(turns.mean()) < OPEN and radii.min() > patch.extent / 6
    waves = [abs(np.mean(circle.offset(at) * turns**k)) for k in (2, 3, 4)]
    return bool(
        is_closed and max(waves) < OVAL * circle.radius and radii.max() < patch.extent / 2 + 1
    )


def _off_its_dot(patch: Patch) -> list[Patch]:
    """A label without the solid dot that it touches, if it touches one."""
    depth = depths_of(patch)
    deepest = depth.max()
    if deepest < SMALLEST_DOT or is_round(patch):
        return [patch]
    is_letter = np.abs(patch.at - patch.at[depth > deepest - 1 / 2].mean()) > deepest + 1
    if not is_letter.any():
        return []
    if DOT_DEPTH * np.percentile(depth[is_letter], 90) > deepest:
        return [patch]
    return [patch_of(patch.rows[is_letter], patch.columns[is_letter])]


def _boxes(patches: Sequence[Patch]) -> np.ndarray:
    return np.array([patch[2:] for patch in patches], float).reshape(-1, 4).T


def _lines(patches: Sequence[Patch], widest_gap: float) -> list[list[Patch]]:
    """Patches that stand side by side. Whole words then reach their subscripts and signs."""
    lines = [[patch] for patch in patches]
    for _ in range(3):
        left, top, right, bottom = _boxes([joined(line) for line in lines])
        tallest = [max(patch.height for patch in line) for line in lines]
        gap = np.maximum.outer(left, left) - np.minimum.outer(right, right)
        overlap = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
        is_level = overlap >= np.minimum.outer(bottom - top, bottom - top) / 3
        is_subscript = (
            (overlap >= 0) & (gap < LETTER_GAP * np.minimum.outer(tallest, tallest)) & (gap >= -1)
        )
        linked = is_level & (gap < widest_gap * np.maximum.outer(tallest, tallest)) | is_subscript
        lines = [[patch for k in group for patch in lines[k]] for group in groups(linked)]
    return lines


def _belongs(spot: Patch, line: Sequence[Patch], ink: Ink) -> bool:
    """Whether a round patch is a letter or a sign of a line, and not a point beside its label."""
    box = joined(line)
    nearest = min(line, key=lambda patch: abs(patch.middle - spot.middle))
    height = max(patch.height for patch in line)
    gap = max(nearest.left - spot.right, spot.left - nearest.right)
    if not box.top - height / 3 < spot.middle.imag < box.bottom or gap > SPACE * height:
        return False
    is_inside = box.left < spot.left and spot.right < box.right
    is_small = spot.extent < PUNCTUATION * height
    if len(line) >= SENTENCE:
        return is_inside or gap < LETTER_GAP * height or spot.extent < height / 3
    likeness = likeness_of(nearest, ink.level)
    is_digit = best_of(likeness, string.digits + "OlI")[1] > best_of(likeness, "ABCDEFMNP")[1]
    is_tall = abs(spot.height - nearest.height) <= 1
    return (is_small and is_digit and (is_inside or gap < LETTER_GAP * height)) or (
        is_tall and gap < LETTER_GAP * height
    )


def _words_of(line: Sequence[Patch], ink: Ink) -> Iterator[Word]:
    """A line as one word, or as several where it is only labels that happen to stand in a row."""
    box = joined(line)
    if max(patch.height for patch in line) < SHORTEST_LETTER:
        return
    if len(line) < SENTENCE and all(bar_of(patch, ink.width) for patch in line):
        return
    text, likeness = spelt(line, ink.level)
    parts = _lines(line, LETTER_GAP)
    if text.isupper() and text.isalpha() and 1 < len(parts) == len(text) < SENTENCE:
        for part in parts:
            yield from _words_of(part, ink)
    elif likeness > LEGIBLE or len(line) >= SENTENCE:
        yield Word(text, box)


def words_in(ink: Ink, patches: Sequence[Patch], rings: Sequence[Dot] = ()) -> list[Word]:
    """The text among some patches. What is neither legible nor in a line of text is left out."""
    patches = [part for p in patches if p.height <= ink.letter_size for part in _off_its_dot(p)]
    round_ones = [is_round(patch, rings) for patch in patches]
    spots = [patch for patch, kept in zip(patches, round_ones, strict=True) if kept]
    letters = [patch for patch, left in zip(patches, round_ones, strict=True) if not left]
    signs = []
    # Round letters and signs leave gaps in a line, so lines are first joined across wider ones.
    for line in _lines(letters, 2 * SPACE):
        box = joined(line)
        near = [s for s in spots if abs(s.middle.imag - box.middle.imag) < box.height]
        taken = [spot for spot in near if _belongs(spot, line, ink)]
        signs += taken
        spots = [spot for spot in spots if all(spot is not sign for sign in taken)]
    lines = _lines(letters + signs, SPACE)
    return [word for line in _with_accents(lines) for word in _words_of(line, ink)]


def _with_accents(lines: list[list[Patch]]) -> list[list[Patch]]:
    """Lines joined by the small patches in or just above their boxes, such as the dot of an i."""
    left, top, right, bottom = _boxes([joined(line) for line in lines])
    height = bottom - top
    holds = (left[:, None] <= left) & (right <= right[:, None]) & (height < height[:, None] / 3)
    holds &= (top > (top - height / 2)[:, None]) & (bottom <= bottom[:, None])
    return [[patch for k in group for patch in lines[k]] for group in groups(holds)]


def stray_letters(ink: Ink, patches: Sequence[Patch], words: Sequence[Word]) -> list[Word]:
    """Letters that touched a stroke, or that looked like one."""
    heights = np.array([word.patch.height for word in words])
    letters = []
    for patch in patches:
        is_usual = (np.abs(heights - patch.height) < SAME_HEIGHT * heights).any()
        if (
            patch.height >= SHORTEST_LETTER
            and patch.extent < ink.letter_size
            and not is_round(patch)
        ):
            text, likeness = spelt([patch], ink.level)
            is_bar = bar_of(patch, ink.width) is not None
            if likeness > (LEGIBLE + CLEAR) / 2 if is_usual else likeness > CLEAR and not is_bar:
                letters.append(Word(text, patch))
    return letters
