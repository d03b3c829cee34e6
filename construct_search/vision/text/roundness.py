"""Tells the patches that may be dots from those that can only be letters."""

from collections.abc import Sequence

import numpy as np

from construct_search.vision.carriers import fit_circle
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.patches import Patch, depths_of, patch_of
from construct_search.vision.preprocess.rings import Dot
from construct_search.vision.text.glyphs import best_of, likeness_of
from construct_search.vision.text.spelling import LEGIBLE

SMALLEST_DOT = 2.5  # pixels deep
DOT_DEPTH = 1.7  # of the depth of a letter's strokes
SOLID = 0.65  # share of its box that a disc fills, at least
DISC_FULLNESS = 0.95  # share of a disc's pixels that lie in the circle of the same area
OPEN = 0.08  # mean direction of a ring's pixels from its centre; a C has more
OVAL = 0.015  # of the radius: the least by which an O differs from a circle
LOOPED = "4689ABPRabdegpqαβ"
AS_LIKELY = 0.02  # likeness
STUB = 3  # pixels by which a ring with a stub may be broader than the ring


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
    is_even = max(waves) < OVAL * circle.radius and radii.max() < patch.extent / 2 + 1
    return bool(is_closed and is_even)


def is_solid(patch: Patch) -> bool:
    has_middle = np.abs(patch.at - patch.middle).min() < 1
    return has_middle and len(patch.rows) > SOLID * patch.width * patch.height


def off_its_dot(patch: Patch) -> list[Patch]:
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


def is_ring_with_stub(patch: Patch, rings: Sequence[Dot], ink: Ink) -> bool:
    """Whether a patch holds a ring that is not the loop of a letter, as on the end of a dash."""
    middle, reach = patch.middle, patch.extent / 2
    held = [ring.radius for ring in rings if abs(ring.at - middle) < reach]
    if len(held) != 1 or min(patch.width, patch.height) > 2 * held[0] + STUB:
        return False
    likeness = likeness_of(patch, ink.level)
    return best_of(likeness, LOOPED)[1] < max(likeness.max() - AS_LIKELY, LEGIBLE)
