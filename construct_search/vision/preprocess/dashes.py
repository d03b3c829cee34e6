"""Finds dashes that follow each other, and bridges their gaps so that a reader sees one stroke."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from construct_search.vision.carriers import fit_line
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.patches import Patch, groups

DASH_GAP = 0.03  # of the picture's longer side, at most
GAP_STROKES = 5.0  # the same in stroke widths, for a small picture
THICKEST = 2.0  # stroke widths
BEND = 0.06  # of its length: how far a dash of a small circle bows
ELONGATED = 1.6  # length over thickness; a shorter dash has no direction
IN_LINE = np.cos(np.radians(25))
FEWEST_DASHES, FEWEST_DOTS = 3, 6  # an ellipsis is no dotted line
_SUBPIXEL_BITS = 4


class Bar(NamedTuple):
    """A patch as a straight piece of stroke."""

    middle: complex
    direction: complex
    length: float
    thickness: float


def widest_gap(ink: Ink) -> float:
    return max(DASH_GAP * ink.size, GAP_STROKES * ink.width)


def bar_of(patch: Patch, width: float) -> Bar | None:
    at = patch.at
    axis = fit_line(at)
    # A uniform strip is √12 standard deviations across, and a pixel adds one to the square.
    length, thickness = (np.sqrt(12 * np.var(x) + 1) for x in (axis.place(at), axis.offset(at)))
    is_solid = len(at) > (thickness - BEND * length - 1) * length
    if not is_solid or thickness > THICKEST * width + BEND * length:
        return None
    return Bar(axis.origin, axis.direction, length, thickness)


def _links(bars: Sequence[Bar], gap: float) -> np.ndarray:
    """Which pairs of dashes lie end to end, across a gap that may part two of them."""
    middle, direction, length, thickness = map(np.array, zip(*bars, strict=True))
    apart = middle[:, None] - middle
    distance = np.abs(apart)
    is_dot = length < ELONGATED * thickness
    points_there = np.abs((apart / direction).real) > IN_LINE * distance
    reach = np.minimum(gap, 3 * np.maximum(length[:, None], length))
    is_near = distance - (length[:, None] + length) / 2 < reach
    linked = (points_there | is_dot) & is_near & (distance > 0)
    linked &= linked.T
    second_nearest = np.sort(np.where(linked, distance, np.inf))[:, 1]
    return linked & (distance <= np.minimum.outer(second_nearest, second_nearest))


def bridged(ink: Ink, patches: Sequence[Patch]) -> tuple[Ink, list[Patch]]:
    """The ink with its `cover` unbroken along dashes, and the patches that are those dashes."""
    bars = {k: bar for k, patch in enumerate(patches) if (bar := bar_of(patch, ink.width))}
    if len(bars) < FEWEST_DASHES:
        return ink, []
    keys, dashes = list(bars), list(bars.values())
    linked = _links(dashes, widest_gap(ink))
    bridges, taken = np.zeros(ink.cover.shape, np.uint8), set()
    for chain in groups(linked):
        long_ones = sum(dashes[k].length >= ELONGATED * dashes[k].thickness for k in chain)
        middles = np.array([dashes[k].middle for k in chain])
        is_chain = long_ones >= FEWEST_DASHES or len(chain) >= FEWEST_DOTS
        if is_chain and np.abs(middles - middles[0]).max() > ink.letter_size / 2:
            taken |= {keys[k] for k in chain}
            for pair in np.argwhere(np.triu(linked[np.ix_(chain, chain)])):
                _draw_bridge(bridges, dashes[chain[pair[0]]], dashes[chain[pair[1]]])
    if not taken:
        return ink, []
    cover = np.maximum(ink.cover, bridges / np.float32(255))
    return ink._replace(cover=cover), [patches[k] for k in sorted(taken)]


def _draw_bridge(canvas: np.ndarray, first: Bar, second: Bar) -> None:
    def end(bar: Bar, towards: complex) -> tuple[int, int]:
        along = np.sign(((towards - bar.middle) / bar.direction).real) * bar.direction
        at = (
            bar.middle + along * (bar.length - bar.thickness) / 2 - (1 + 1j) / 2
        ) * 2**_SUBPIXEL_BITS
        return round(at.real), round(at.imag)

    thickness = max(1, round(min(first.thickness, second.thickness)) - 1)
    ends = end(first, second.middle), end(second, first.middle)
    cv2.line(canvas, *ends, (255,), thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
