"""Whether a person could assemble the puzzle from a solution picture.

It is readable when it fills its pattern, and its dark cuts split it into exactly the seven
pieces, told apart by their areas and second moments. Any valid solution counts.
"""

import cv2
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from tangram_jax.geometry.pieces import AREAS, SET, TOTAL_AREA
from tangram_jax.geometry.raster import Mask

TONES = (15, 127)  # a cut may be only slightly dark, or a piece only slightly light
FAINT_CUT = 191  # halving a picture may spread a cut over two pixels, each half dark
SPECK = 0.01
ON_PATTERN, FILLED = 0.97, 0.72
LEEWAY = np.log([1.35, 1.35, 1.07])

# By kind: the ratio of the principal moments, and their geometric mean over the area.
_ELONGATION = np.array([3, 3, 3, 1, (7 + 45**0.5) / 2])
_SPREAD = np.array([108**-0.5] * 3 + [1 / 12] * 2)
_TRUE_TRAITS = np.stack([AREAS[: len(_SPREAD)] / TOTAL_AREA, _ELONGATION, _SPREAD], 1)[list(SET)]
_PLUS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def parts_of(light: Mask) -> list[Mask]:
    """The regions that a picture's cuts leave, without the specks."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(light, connectivity=4)
    areas = stats[1:, cv2.CC_STAT_AREA]
    return [labels == region + 1 for region in np.flatnonzero(areas > SPECK * areas.sum())]


def _is_seven_pieces(light: Mask) -> bool:
    parts = parts_of(light)
    if len(parts) != len(SET):
        return False
    traits, areas = [], [np.count_nonzero(part) for part in parts]
    for part, area in zip(parts, areas, strict=True):
        small, large = np.linalg.eigvalsh(np.cov(np.nonzero(part))) + 1 / 12
        traits.append((area / sum(areas), large / small, np.sqrt(small * large) / area))
    could_be = (np.abs(np.log(np.array(traits)[:, None] / _TRUE_TRAITS)) <= LEEWAY).all(2)
    return bool((maximum_bipartite_matching(csr_array(could_be)) >= 0).all())


def is_readable(pattern: Mask, picture: Mask) -> bool:
    """Both are light on black. A picture that is smaller than its pattern is enlarged."""
    tones: tuple[int, ...] = TONES
    if picture.shape != pattern.shape:
        picture, tones = cv2.resize(picture, pattern.shape[::-1]), (*TONES, FAINT_CUT)
    for tone in tones:
        light = (picture > tone).view(np.uint8)
        shared = np.count_nonzero(light & (pattern > 127))
        if shared >= max(ON_PATTERN * light.sum(), FILLED * np.count_nonzero(pattern > 127)):
            thinned = cv2.erode(light, _PLUS, borderValue=0)  # breaks hairline bridges
            if _is_seven_pieces(light) or _is_seven_pieces(thinned):
                return True
    return False
