"""Groups patches into lines of text, by their boxes alone."""

from collections.abc import Sequence

import numpy as np

from construct_search.vision.preprocess.patches import Patch, groups, joined

SPACE = 0.9  # of the letters' height: the widest gap within a line
LETTER_GAP = 0.35  # of the same: the widest gap within a word
KERNING = 0.22  # of the same: the usual gap


def _boxes(patches: Sequence[Patch]) -> np.ndarray:
    return np.array([patch[2:] for patch in patches], float).reshape(-1, 4).T


def lines_of(patches: Sequence[Patch], widest_gap: float) -> list[list[Patch]]:
    """Patches that stand side by side. Whole words then reach their subscripts and signs."""
    lines = [[patch] for patch in patches]
    for _ in range(3):
        left, top, right, bottom = _boxes([joined(line) for line in lines])
        tallest = [max(patch.height for patch in line) for line in lines]
        gap = np.maximum.outer(left, left) - np.minimum.outer(right, right)
        overlap = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
        is_level = overlap >= np.minimum.outer(bottom - top, bottom - top) / 3
        is_close = (gap >= -1) & (gap < LETTER_GAP * np.minimum.outer(tallest, tallest))
        is_subscript = is_close & (overlap >= 0)
        linked = is_level & (gap < widest_gap * np.maximum.outer(tallest, tallest)) | is_subscript
        lines = [[patch for k in group for patch in lines[k]] for group in groups(linked)]
    return lines


def with_accents(lines: list[list[Patch]]) -> list[list[Patch]]:
    """Lines joined by the small patches in or just above their boxes, such as the dot of an i."""
    left, top, right, bottom = _boxes([joined(line) for line in lines])
    height = bottom - top
    holds = (left[:, None] <= left) & (right <= right[:, None]) & (height < height[:, None] / 3)
    holds &= (top > (top - height / 2)[:, None]) & (bottom <= bottom[:, None])
    return [[patch for k in group for patch in lines[k]] for group in groups(holds)]
