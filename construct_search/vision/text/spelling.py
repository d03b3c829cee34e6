"""Spells out a line of text, using the size and the place of each glyph as well as its shape."""

import re
import string
from collections.abc import Iterator, Sequence

import numpy as np

from construct_search.vision.preprocess.ink import Plane
from construct_search.vision.preprocess.patches import Patch, joined, patch_of
from construct_search.vision.text.glyphs import ALPHABET, Likeness, best_of, likeness_of

LEGIBLE = 0.62  # the likeness of a letter in a font that we lack is higher, a scribble's lower
CLEAR = 0.8  # a wide patch that is less like a character may be two that touch
SMALL = 0.8  # of the line's tallest glyph: a small letter or a subscript is lower
TINY = 0.55  # of the same: a sign
WIDEST = 1.5  # of its height: a W
USUAL = 0.04  # likeness by which a capital or a digit is preferred to its lookalikes
NUMBER = 0.12  # likeness by which a digit is preferred in a number

_LOW_LETTERS = "acemnorsuvwxzαπ"
_TALL = "".join(c for c in ALPHABET if c not in _LOW_LETTERS + "=:-'.,°+")
_COMMON = string.ascii_uppercase + string.digits
_NUMBER_LIKE = re.compile(r"[^°]{1,3}°|[\dOlI]+([.,:/][\dOlI]+)+|\d[\dOlI]+|[lI]\d+")


def _stacked(line: Sequence[Patch]) -> list[list[Patch]]:
    """From left to right, with patches that lie one above or within the other as one glyph."""
    glyphs: list[list[Patch]] = []
    for patch in sorted(line, key=lambda patch: patch.left):
        last = joined(glyphs[-1]) if glyphs else patch._replace(right=patch.left)
        is_over = patch.bottom <= last.top or last.bottom <= patch.top
        shared = min(last.right, patch.right) - patch.left
        if shared > (0 if is_over else min(last.width, patch.width) * 2 / 3):
            glyphs[-1].append(patch)
        else:
            glyphs.append([patch])
    return glyphs


def _parted(patch: Patch, level: Plane, depth: int = 2) -> list[tuple[Patch, Likeness]]:
    """A patch as one glyph, or cut where it is thinnest if its parts are more like characters."""
    whole = [(patch, likeness_of(patch, level))]
    margin = patch.height // 3
    if not depth or whole[0][1].max() > CLEAR or patch.width < max(patch.height, 2 * margin + 3):
        return whole
    ink = np.bincount(patch.columns - patch.left, patch.of(level))[margin + 1 : -margin - 1]
    is_left = patch.columns <= patch.left + margin + 1 + ink.argmin()
    halves = [patch_of(patch.rows[side], patch.columns[side]) for side in (is_left, ~is_left)]
    parts = [part for half in halves for part in _parted(half, level, depth - 1)]
    is_better = min(like.max() for _, like in parts) > max(whole[0][1].max(), LEGIBLE)
    return parts if is_better else whole


def _sign(glyph: Patch, line: Patch, base: float) -> str:
    """A tiny glyph, which its place tells better than its few pixels do."""
    if glyph.width > 2 * glyph.height:
        return "-"
    if glyph.middle.imag > (line.top + base) / 2:
        return "."
    return "'" if 3 * glyph.width < 2 * glyph.height else "°"


def _character(glyph: Patch, likeness: Likeness, line: Patch, tallest: Patch) -> tuple[str, float]:
    is_low = glyph.height < SMALL * tallest.height
    if is_low and glyph.bottom > tallest.bottom + tallest.height / 8:
        return best_of(
            likeness,
            string.digits + string.ascii_lowercase
            if glyph.top < tallest.middle.imag - 1
            else string.digits,
        )
    if glyph.height < TINY * tallest.height:
        return _sign(glyph, line, tallest.bottom), CLEAR
    if is_low:
        return best_of(likeness, _LOW_LETTERS + "+t" + string.digits)
    common, other = best_of(likeness, _COMMON), best_of(likeness, _TALL + "aemnrαπ")
    return common if common[1] + USUAL > other[1] else other


def _characters(
    line: Sequence[Patch], level: Plane
) -> Iterator[tuple[str, float, Likeness | None]]:
    box, tallest = joined(line), max(line, key=lambda patch: patch.height)
    for stack in _stacked(line):
        if len(stack) == 2 and all(patch.height < tallest.height / 3 for patch in stack):
            yield "=" if stack[0].width > 2 * stack[0].height else ":", CLEAR, None
            continue
        for glyph, likeness in _parted(joined(stack), level):
            character, score = _character(glyph, likeness, box, tallest)
            yield character, score, likeness if character.isalnum() else None


def spelt(line: Sequence[Patch], level: Plane) -> tuple[str, float]:
    """The text of a line, without spaces, and the likeness of its clearest letter or digit."""
    read = list(_characters(line, level))
    is_number = _NUMBER_LIKE.fullmatch("".join(character for character, _, _ in read))
    text = ""
    for character, score, likeness in read:
        if is_number and likeness is not None:
            digit, digit_score = best_of(likeness, string.digits)
            character = digit if digit_score + NUMBER > score else character
        text += character if score > LEGIBLE else "?"
    return text, max((score for _, score, like in read if like is not None), default=0)


def capital_of(patch: Patch, level: Plane, otherwise: float) -> str:
    """The capital that a patch is, in however many pieces, unless it is more like other text."""
    if patch.width > WIDEST * patch.height:
        return ""
    capital, likeness = best_of(likeness_of(patch, level), string.ascii_uppercase)
    return capital if likeness > max(LEGIBLE, min(otherwise - NUMBER, CLEAR)) else ""
