"""Takes shadows and uneven light out of a photograph of paper.

Ink has sharp edges and light has soft ones (Land's retinex). Summing only the sharp steps shows
which pixels are paper, however large a figure is. The light is then read off that paper.
"""

import cv2
import numpy as np
from jaxtyping import Bool, Float

from puzzle_io.pages import DARK_FLOOR
from puzzle_io.pictures import Pixels

GRID = 320  # cells on each side: coarse enough that a blurred edge of ink is sharp
FAINTEST_STEP = 0.06  # in the logarithm of brightness; smaller ones are noise
SHARPNESS = 0.62  # of the change across nine cells, an edge of ink has more in the middle three
PAPER_SPREAD = 0.15  # in the logarithm: what summing the steps may be off by
DRIFT = 0.7  # and what it may be off by in deep shadow
BORDER_CELLS = 4
LEAST_BORDER = 0.5  # of the border; where no one shade has that much, it shows clutter
LEAST_PAGE = 0.3  # of a picture: anything lighter than its border and this large is the paper
LINE_CELLS = 5  # a narrower mark is a line or a letter, which doesn't divide the paper
GAP_CELLS = 11  # where a shadow crosses pale ink, its edge may be lost for this long
LEAST_AGREEING = 0.25  # of a region between edges

Field = Float[np.ndarray, "rows columns"]


def _square(cells: int) -> np.ndarray:
    return np.ones((cells, cells), np.uint8)


def _range(field: np.ndarray, cells: int) -> np.ndarray:
    return cv2.morphologyEx(field, cv2.MORPH_GRADIENT, _square(cells))


def _sharp_edges(shade: Field) -> Bool[np.ndarray, "rows columns"]:
    step = _range(shade, 3)
    is_sharp = (step > FAINTEST_STEP) & (step > SHARPNESS * _range(shade, 9))
    return cv2.dilate(is_sharp.view(np.uint8), _square(3)).view(bool)


def _summed_steps(shade: Field, kept: np.ndarray) -> Field:
    """The field that is closest to stepping as `shade` does where `kept`, and to flat elsewhere."""
    right = np.diff(shade, axis=1) * (kept[:, 1:] | kept[:, :-1])
    down = np.diff(shade, axis=0) * (kept[1:] | kept[:-1])
    divergence = np.diff(right, axis=1, prepend=0, append=0)
    divergence += np.diff(down, axis=0, prepend=0, append=0)
    # Poisson's equation is diagonal in the cosine transform.
    waves = 2 * np.cos(np.pi * np.arange(GRID) / GRID) - 2
    eigenvalues = waves[:, None] + waves
    eigenvalues[0, 0] = np.inf
    return cv2.idct(cv2.dct(divergence) / eigenvalues)


def _commonest(values: np.ndarray) -> tuple[float, float]:
    """The middle of the densest stretch of values, and the share of them that it holds."""
    ordered = np.sort(values.ravel()[:: max(1, values.size // 2000)])
    counts = np.searchsorted(ordered, ordered + 2 * PAPER_SPREAD) - np.arange(len(ordered))
    first = counts.argmax()
    return float(ordered[first + counts[first] // 2]), counts[first] / len(ordered)


def _paper_shade(reflectance: Field) -> float:
    """What the border shows, unless that is clutter, or a table around something lighter."""
    border = np.ones(reflectance.shape, bool)
    border[BORDER_CELLS:-BORDER_CELLS, BORDER_CELLS:-BORDER_CELLS] = False
    outer, share = _commonest(reflectance[border])
    if share < LEAST_BORDER:
        outer, _ = _commonest(reflectance)
    lighter = reflectance[reflectance > outer + 2 * PAPER_SPREAD]
    return _commonest(lighter)[0] if lighter.size > LEAST_PAGE * reflectance.size else outer


def _paper_cells(cells: np.ndarray) -> Bool[np.ndarray, "rows columns"]:
    # The darkest channel shows yellow ink as well as black.
    shade = np.log(np.minimum.reduce(cv2.split(cells)) + DARK_FLOOR)
    unruled = cv2.morphologyEx(shade, cv2.MORPH_CLOSE, _square(LINE_CELLS))
    edges = _sharp_edges(unruled)
    reflectance = _summed_steps(unruled, edges)
    difference = np.abs(reflectance - _paper_shade(reflectance))
    # The sum drifts in deep shadow, but gently, and no edge parts that from the rest of the paper.
    is_even = ~edges & (_range(reflectance, LINE_CELLS) < PAPER_SPREAD / 2) & (difference < DRIFT)
    is_open = cv2.erode(is_even.view(np.uint8), _square(GAP_CELLS))
    regions = np.asarray(cv2.connectedComponents(is_open, connectivity=4)[1], np.int32)
    agreeing = np.bincount(regions.ravel(), (difference < PAPER_SPREAD).ravel())
    agrees = agreeing > LEAST_AGREEING * np.bincount(regions.ravel())
    cores = np.where(agrees[np.asarray(regions, int)], is_open, 0)
    is_paper = cv2.dilate(cores, _square(GAP_CELLS)).view(bool)
    is_paper |= difference < PAPER_SPREAD
    return is_paper & ~_sharp_edges(shade) & (unruled - shade < PAPER_SPREAD)


def _filled_in(values: np.ndarray, weights: Field) -> np.ndarray:
    """Weighted values, with each gap filled from a coarser copy of its surroundings."""
    if len(weights) <= 2:
        return np.broadcast_to(values.sum((0, 1)) / weights.sum(), values.shape).copy()
    coarse = _filled_in(np.atleast_3d(cv2.pyrDown(values)), cv2.pyrDown(weights))
    around = np.atleast_3d(cv2.pyrUp(coarse, dstsize=weights.shape))
    trust = np.minimum(4 * weights, 1)
    known = values * (trust / np.maximum(weights, np.finfo(np.float32).tiny))[..., None]
    return known + around * (1 - trust)[..., None]


def evenly_lit(pixels: Pixels, white: int = 255) -> Pixels:
    """The picture with its paper at `white` everywhere. Less leaves room for lighter ink."""
    cells = cv2.resize(pixels, (GRID, GRID), interpolation=cv2.INTER_AREA).astype(np.float32)
    weights = _paper_cells(cells).astype(np.float32)
    if not weights.any():
        return pixels
    light = _filled_in(np.atleast_3d(cells) * weights[..., None], weights)
    light = cv2.resize(np.clip(light.round(), 1, 255).astype(np.uint8), pixels.shape[1::-1])
    return np.atleast_3d(cv2.divide(pixels, np.atleast_3d(light), scale=white))
