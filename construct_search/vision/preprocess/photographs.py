"""Lays a photographed page flat."""

import numpy as np

from construct_search.vision.preprocess.ink import WORKING_SIZE
from puzzle_io.pages import find_page, flatten
from puzzle_io.pictures import Pixels

PAPER_ASPECTS = (297 / 210, 11 / 8.5)  # A4 and its kin, and US Letter
ASPECT_ERROR = 0.02  # by which a measured page may differ from its paper size
FLAT_COLOUR = 0.5  # share of a drawing's border that has exactly one colour; a camera's has noise


def _is_drawing(pixels: Pixels) -> bool:
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    colour = np.median(border, 0)
    return (border == colour).all(1).mean() > FLAT_COLOUR and (pixels[::8, ::8] == colour).all(
        2
    ).mean() > 3 / 4


def laid_flat(pixels: Pixels) -> Pixels:
    """The page in a photograph as seen from straight above, or else the picture itself."""
    page = None if _is_drawing(pixels) else find_page(pixels)
    if page is None or page.is_frame:  # a printed quadrilateral may be the figure itself
        return pixels
    low, high = page.aspect_range
    usual = [a for paper in PAPER_ASPECTS for a in (paper, 1 / paper)]
    possible = [a for a in usual if low * (1 - ASPECT_ERROR) < a < high * (1 + ASPECT_ERROR)]
    aspect = min(possible, key=lambda a: abs(a - page.aspect), default=page.aspect)
    return flatten(pixels, page._replace(aspect=aspect), WORKING_SIZE)[0]
