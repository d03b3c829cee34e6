"""Follows strokes through the ink, to tell which pixels belong to one object alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from construct_search.vision.carriers import Carrier, Positions
from construct_search.vision.preprocess.ink import Ink, sample


class Dot(NamedTuple):
    at: complex
    radius: float
    is_goal: bool
    error: float


class Walk(NamedTuple):
    """A carrier followed across the picture in steps of a pixel."""

    places: Float[np.ndarray, "n"]
    at: Positions
    inked: Bool[np.ndarray, "n"]
    in_frame: Bool[np.ndarray, "n"]


Walks = Sequence[tuple[Carrier, Walk]]


def walk_along(ink: Ink, carrier: Carrier) -> Walk:
    """Where a carrier runs over ink."""
    height, width = ink.cover.shape
    reach = np.pi * carrier.radius or np.hypot(height, width)
    places = np.arange(-reach, reach)
    at = carrier.at(places)
    in_frame = (
        (at.real > 1.5) & (at.real < width - 1.5) & (at.imag > 1.5) & (at.imag < height - 1.5)
    )
    inked = np.zeros(len(at), bool)
    inked[in_frame] = sample(ink.cover, at[in_frame]) > 0.4
    return Walk(places, at, inked, in_frame)


def clearance_of(at: Positions, others: Walks, dots: Sequence[Dot]) -> np.ndarray:
    """The distance to the middle of the nearest other stroke, or to the rim of a dot."""
    nearest = np.full(at.shape, np.inf)
    for carrier, walk in others:
        step = np.clip(
            np.round(carrier.place(at) - walk.places[0]).astype(int), 0, len(walk.at) - 1
        )
        drawn = np.convolve(walk.inked, np.ones(7), "same") > 0
        nearest = np.minimum(nearest, np.where(drawn[step], np.abs(carrier.offset(at)), np.inf))
    for dot in dots:
        nearest = np.minimum(nearest, np.abs(at - dot.at) - dot.radius + 1)
    return nearest


def tint_at(ink: Ink, at: np.ndarray, axis: int | None = None) -> np.ndarray:
    """How much of the darkness at some positions is the goal's."""
    return sample(ink.tint, at).sum(axis) / np.maximum(sample(ink.darkness, at).sum(axis), 1e-3)
