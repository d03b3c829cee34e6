"""Restores the ink that a worn, grainy or creased diagram has lost."""

import functools
from importlib import resources

import cv2
import numpy as np
from jaxtyping import Bool, Float
from numpy.lib.stride_tricks import sliding_window_view

from construct_search.vision.preprocess.restorer import MARGIN, Weights, inside, restore

Colours = Float[np.ndarray, "height width 3"]  # the share of each that ink absorbs

TILE = 32  # pixels that are restored at a time
REACH = 9  # pixels across the place round each inked one where ink may be missing


@functools.cache
def _shipped() -> Weights:
    with (resources.files("construct_search") / "weights" / "restorer.npz").open("rb") as file:
        return {name: value.astype(np.float32) for name, value in np.load(file).items()}


def restored(absorbed: Colours, is_ink: Bool[np.ndarray, "height width"]) -> Colours:
    """The network sees only the tiles that have ink, as a diagram is mostly paper."""
    is_near = cv2.dilate(is_ink.view(np.uint8), np.ones((REACH, REACH)))
    corners = TILE * np.unique(np.argwhere(is_near) // TILE, axis=0)
    padded = np.pad(absorbed, [(MARGIN, MARGIN + TILE)] * 2 + [(0, 0)], "edge")
    windows = sliding_window_view(padded.clip(0, 1), (*[TILE + 2 * MARGIN] * 2, 3))[:, :, 0]
    whole = absorbed.copy()
    for row, column in corners:
        worn = windows[None, row, column]
        tile = whole[row : row + TILE, column : column + TILE]
        tile += (restore(_shipped(), worn) - inside(worn))[0, : len(tile), : tile.shape[1]]
    return whole
