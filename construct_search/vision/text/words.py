"""Groups small patches of ink into lines of text, and tells text from dots and short strokes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.vision.carriers import fit_circle
from construct_search.vision.preprocess.dashes import bar_of
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.patches import Patch, depths_of, groups, joined, patch_of
from construct_search.vision.preprocess.rings import Dot
from construct_search.vision.text.glyphs import best_of, likeness_of
from construct_search.vision.text.spelling import CLEAR, LEGIBLE, capital_of, spelt

SHORTEST_LETTER = 6  # pixels
SPACE = 0.9  # of the letters' height: the widest gap within a line
LETTER_GAP = 0.35  # of the same: the widest gap within a word
KERNING = 0.22  # of the same: the usual gap
FULL_STOP = 0.3  # of the same, at most
PUNCTUATION = 0.6  # of the same: the largest degree sign
NUMBER = re.compile(r"[1-9][\dO]*$|[lI][\dO]+$")
SAME_HEIGHT = 0.25
SMALLEST_DOT = 2.5  # pixels deep
DOT_DEPTH = 1.7  # of the depth of a letter's strokes
SOLID = 0.65  # share of its box that a disc fills, at least
LOOPED = "4689ABPRabdegpqαβ"
AS_LIKELY = 0.02  # likeness
STUB = 3  # pixels by which a ring with a stub may be broader than the ring
SENTENCE = 4  # patches, from which a line is text whatever they look like
DISC_FULLNESS = 0.95  # of its pixels lie in the disc of the same area
OPEN = 0.08  # mean direction of a ring's pixels from its centre; a C has more
OVAL = 0.015  # of the radius: the least by which an O differs from a circle


class Word(NamedTuple):
    text: str  # without spaces, and with "?" for what is illegible
    patch: Patch
    capital: str = ""  # the letter that all of it could be, if it stands beside a point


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


def _is_ring_with_stub(patch: Patch, rings: Sequence[Dot], ink: Ink) -> bool:
    """Whether a patch holds a ring that is not the loop of a letter, as on the end of a dash."""
    held = [ring.radius for ring in rings if np.abs(patch.at - ring.at).min() < ring.radius]
    if len(held) != 1 or min(patch.width, patch.height) > 2 * held[0] + STUB:
        return False
    likeness = likeness_of(patch, ink.level)
    return best_of(likeness, LOOPED)[1] < max(likeness.max() - AS_LIKELY, LEGIBLE)


def _is_solid(patch: Patch) -> bool:
    has_middle = np.abs(patch.at - patch.middle).min() < 1
    return has_middle and len(patch.rows) > SOLID * patch.width * patch.height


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
    box, height = joined(line), max(patch.height for patch in line)
    nearest = min(line, key=lambda patch: abs(patch.middle - spot.middle))
    gap = max(nearest.left - spot.right, spot.left - nearest.right)
    is_inside = box.left < spot.left and spot.right < box.right
    is_point = spot.extent < max(FULL_STOP * height, SHORTEST_LETTER - 1)
    if not box.top - height / 3 < spot.middle.imag < box.bottom or gap > SPACE * height:
        return False
    if len(line) >= SENTENCE:
        return is_inside or is_point or gap < (KERNING if _is_solid(spot) else LETTER_GAP) * height
    if not _is_solid(spot) and abs(spot.bottom - nearest.bottom) <= 1 and gap < KERNING * height:
        return spot.height > PUNCTUATION * height
    before = [patch for patch in line if patch.left < spot.left]
    is_degree = (
        abs(spot.top - nearest.top) < KERNING * height and spot.extent < PUNCTUATION * height
    )
    is_sign = (is_point and is_inside) or ((is_point or is_degree) and gap < LETTER_GAP * height)
    return bool(is_sign and before and NUMBER.search(spelt(before, ink.level)[0]))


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
        yield Word(text, box, capital_of(box, ink.level, likeness))


def words_in(ink: Ink, patches: Sequence[Patch], rings: Sequence[Dot] = ()) -> list[Word]:
    """The text among some patches. What is neither legible nor in a line of text is left out."""
    whole = [patch for patch in patches if patch.height <= ink.letter_size]
    patches = [part for patch in whole for part in _off_its_dot(patch)]
    round_ones = [is_round(p, rings) or _is_ring_with_stub(p, rings, ink) for p in patches]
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
    words = [word for line in _with_accents(lines) for word in _words_of(line, ink)]
    words += [Word("O", spot) for spot in spots if _is_letter_o(spot, spots, words, rings)]
    return [_with_scraps(word, whole) for word in words]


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


def _is_letter_o(
    spot: Patch, spots: Sequence[Patch], words: Sequence[Word], rings: Sequence[Dot]
) -> bool:
    """Whether a ring that has no letter of its own is as tall as the letters, or names a dot."""

    def is_beside(other: Patch) -> bool:
        return spot.extent / 2 < abs(other.middle - spot.middle) < spot.extent + other.extent

    alike = [ring for ring in rings if abs(2 * ring.radius - spot.extent) < 2]
    if _is_solid(spot) or len(alike) > 1 or any(is_beside(word.patch) for word in words):
        return False
    is_as_tall = any(word.capital and abs(word.patch.height - spot.height) <= 2 for word in words)
    return is_as_tall or any(is_beside(dot) and dot.extent < spot.extent - 2 for dot in spots)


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
                letters.append(Word(text, patch, capital_of(patch, ink.level, likeness)))
    return [word if word.text.isalpha() else word._replace(text="?") for word in letters]
