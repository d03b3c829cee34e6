"""Follows strokes through the ink, to tell which pixels belong to one object alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float
from scipy import ndimage

from construct_search.vision.carriers import Carrier, Positions
from construct_search.vision.preprocess.ink import Ink, sample
from construct_search.vision.preprocess.rings import Dot

FRAME = 1.5  # pixels from the picture's edge, where a stroke has left it
FADED = 0.3  # of a stroke's usual level, where it has stopped
NEAR_INK = 7  # steps around ink, in which a stroke may disturb another


class Walk(NamedTuple):
    """A carrier followed across the picture in steps of a pixel."""

    carrier: Carrier
    places: Float[np.ndarray, "n"]
    at: Positions
    level: Float[np.ndarray, "n"]
    in_frame: Bool[np.ndarray, "n"]
    inked: Bool[np.ndarray, "n"]
    near_ink: Bool[np.ndarray, "n"]


def _places(ink: Ink, carrier: Carrier) -> np.ndarray:
    """Across the picture, with room to spare; or round a circle, which has no first step."""
    if carrier.radius:
        return np.arange(-np.pi * carrier.radius, np.pi * carrier.radius)
    height, width = ink.level.shape
    corners = carrier.place(np.array([0, width, height * 1j, width + height * 1j]))
    return np.arange(corners.min() - NEAR_INK, corners.max() + NEAR_INK)


def walk_along(ink: Ink, carrier: Carrier) -> Walk:
    """Where a carrier runs over ink."""
    height, width = ink.level.shape
    places = _places(ink, carrier)
    at = carrier.at(places)
    in_frame = np.abs(at.real - width / 2) < width / 2 - FRAME
    in_frame &= np.abs(at.imag - height / 2) < height / 2 - FRAME
    level = sample(ink.level, at) * in_frame
    seen = level[level > ink.floor]
    inked = level > max(ink.floor, FADED * np.median(seen) if len(seen) else 0)
    near_ink = ndimage.maximum_filter1d(inked, NEAR_INK)
    return Walk(carrier, places, at, level, in_frame, inked, near_ink)


def clearance_of(at: Positions, others: Sequence[Walk], dots: Sequence[Dot]) -> np.ndarray:
    """The distance to the middle of the nearest other stroke, or to just inside a dot's rim."""
    nearest = np.full(at.shape, np.inf)
    for walk in others:
        step = np.rint(walk.carrier.place(at) - walk.places[0]).astype(int)
        is_drawn = walk.near_ink.take(step, mode="clip")
        np.minimum(nearest, np.abs(walk.carrier.offset(at)), out=nearest, where=is_drawn)
    for dot in dots:
        np.minimum(nearest, np.abs(at - dot.at) - dot.radius + 1, out=nearest)
    return nearest


def tint_at(ink: Ink, at: np.ndarray, axis: int | None = None) -> np.ndarray:
    """How much of the darkness at some positions is the goal's."""
    return sample(ink.tint, at).sum(axis) / np.maximum(
        sample(ink.darkness, at).sum(axis), ink.floor
    )
