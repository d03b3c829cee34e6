"""Fills polygons on a grid of cells."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from jaxtyping import Float, UInt8

Mask = UInt8[np.ndarray, "rows columns"]


def paint(mask: Mask, rings: Sequence[Float[np.ndarray, "n 2"]], value: int) -> None:
    """Fills the inside of rings that are given in cells, to a sixteenth of a cell."""
    fixed_point = [((ring - 0.5) * 16).round().astype(np.int32) for ring in rings]
    cv2.fillPoly(mask, fixed_point, value, shift=4)


def painted(region: shapely.Geometry, shape: tuple[int, ...]) -> Mask:
    """The region in white on black."""
    mask = np.zeros(shape[:2], np.uint8)
    rings = shapely.get_rings(shapely.get_parts(region))
    paint(mask, [shapely.get_coordinates(ring) for ring in rings], 255)
    return mask
