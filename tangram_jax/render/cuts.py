"""Solution pictures: light pieces on black with dark cuts, in the pixels of the input."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely

from tangram_jax.geometry.pieces import Piece
from tangram_jax.geometry.raster import Mask, paint, painted
from tangram_jax.geometry.silhouette import Silhouette

SIZE, LEG = 256, 44  # pixels, in the paper's pictures
CUT = 0.025  # legs taken off each side of a piece


def cut_picture(silhouette: Silhouette, pieces: Sequence[Piece], shape: tuple[int, ...]) -> Mask:
    """What lies on the silhouette of each piece, each with a dark rim."""
    picture = np.zeros(shape[:2], np.uint8)
    for piece in pieces:
        outline, rim = shapely.Polygon(piece.vertices), max(CUT * piece.leg, 1.3)
        for margin, value in ((rim, 0), (-rim, 255)):
            paint(
                picture,
                [
                    shapely.get_coordinates(
                        outline.buffer(margin, join_style="mitre" if value else "bevel")
                    )
                ],
                value,
            )
    return cv2.bitwise_and(picture, painted(silhouette, shape))
