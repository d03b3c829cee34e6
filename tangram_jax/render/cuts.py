"""Solution pictures: light pieces on black with dark cuts, in the pixels of the input."""

from collections.abc import Sequence

import cv2
import numpy as np
from jaxtyping import UInt8

from tangram_jax.geometry.outlines import Outline
from tangram_jax.geometry.pieces import Piece
from tangram_jax.geometry.raster import Mask, paint, painted
from tangram_jax.geometry.silhouette import Silhouette, leg_of

SIZE, LEG = 256, 44  # pixels, in the paper's pictures
RIM = 0.025  # legs taken off each side of a piece: one pixel in the paper's pictures

Masks = UInt8[np.ndarray, "pieces rows columns"]


def piece_masks(outlines: Sequence[Outline] | np.ndarray, shape: tuple[int, ...]) -> Masks:
    """Each outline, which is in pixels, in white on black."""
    masks = np.zeros((len(outlines), *shape[:2]), np.uint8)
    for mask, outline in zip(masks, outlines, strict=True):
        paint(mask, [outline], 255)
    return masks


def with_cuts(masks: Masks, leg: float) -> Mask:
    """The pieces together, each with a dark rim."""
    window = np.ones((2 * max(1, round(RIM * leg)) + 1,) * 2, np.uint8)
    picture = np.zeros(masks.shape[1:], np.uint8)
    for mask in masks:
        np.maximum(picture, cv2.erode(mask, window), out=picture)
    return picture


def cut_picture(silhouette: Silhouette, pieces: Sequence[Piece], shape: tuple[int, ...]) -> Mask:
    """What lies on the silhouette of pieces that are in pixels, with later ones on top."""
    masks = piece_masks([piece.vertices for piece in pieces], shape)
    covered = np.zeros(shape[:2], np.uint8)
    for mask in masks[::-1]:
        mask &= ~covered
        covered |= mask
    return with_cuts(masks, leg_of(silhouette)) & painted(silhouette, shape)
