"""Finds hollow dots, by the round hole that each has."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from construct_search.vision.carriers import Carrier, fit_circle
from construct_search.vision.preprocess.ink import GOAL_TINT, PALE, Ink, grown, sample, square
from construct_search.vision.preprocess.patches import Patch, groups, joined, mask_of, patches_in

RAYS = 48
STEP = 0.25  # pixels between samples along a ray
HEADINGS = np.exp(2j * np.pi * np.arange(RAYS) / RAYS)
HOLE_WIDTH = 0.02  # of the picture's longer side, at most
HOLE_STROKES = 4.0  # the same in stroke widths, for a small picture
SMALLEST_HOLE = 1.2  # pixels of radius: any smaller gap between strokes looks round
ROUGHNESS = 0.13, 0.02  # scatter of a hole's edge: pixels, and share of its radius. An O has more
THICKEST = 2.2  # stroke widths
DIMPLE, DIMPLE_STROKES = 0.65, 1.5  # the most ink in a blurred hole, and its breadth at most
CLEAR_RIM = 0.15  # share of the outer edge that no stroke hides
ERROR = 0.1  # pixels


class Dot(NamedTuple):
    at: complex
    radius: float
    is_goal: bool
    error: float
    is_hollow: bool = False
    is_helper: bool = False

    @property
    def is_given(self) -> bool:
        return not (self.is_goal or self.is_helper)


def crossing_half(profile: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The radius at which each ray's profile passes one half, just after the sample `before`."""
    first, second = (profile[np.arange(len(profile)), before + k] for k in (0, 1))
    share = np.divide(first - 1 / 2, first - second, np.zeros(len(first)), where=first != second)
    return STEP * (before + share.clip(0, 1))


def _edge_of(ink: Ink, hole: Patch, share: float) -> Carrier | None:
    """The circle that at least a `share` of a hole's edge follows."""
    radii = np.arange(0, hole.extent / 2 + 3, STEP)
    profile = sample(ink.darkness, hole.middle + HEADINGS[:, None] * radii)
    profile /= max(np.percentile(profile.max(1), 30), ink.floor)
    enters = (profile[:, :-1] < 1 / 2) & (profile[:, 1:] >= 1 / 2)
    before = np.where(enters, np.abs(radii[1:] - hole.extent / 2), np.inf).argmin(1)
    edge = (hole.middle + HEADINGS * crossing_half(profile, before))[enters.any(1)]
    if len(edge) < share * RAYS:
        return None
    edge = edge[np.argsort(np.abs(fit_circle(edge).offset(edge)))[: int(share * RAYS)]]
    circle = fit_circle(edge)
    roughest = ink.roughness * (ROUGHNESS[0] + ROUGHNESS[1] * circle.radius)
    is_round = np.std(circle.offset(edge)) < roughest
    return circle if is_round and SMALLEST_HOLE < circle.radius < hole.extent else None


def _ring_around(ink: Ink, hole: Patch, share: float) -> Dot | None:
    if abs(hole.width - hole.height) > 1 + hole.extent // 6:
        return None
    if (edge := _edge_of(ink, hole, share)) is None:
        return None
    radii = edge.radius + 2 * STEP + np.arange(0, THICKEST * ink.width, STEP)
    profile = sample(ink.darkness, edge.origin + HEADINGS[:, None] * radii)
    is_out = profile < np.percentile(profile.max(1), 30) / 2
    outer = radii[is_out.argmax(1)[is_out.any(1)]]
    radius = float(np.percentile(outer, 30)) if len(outer) else 0
    if np.sum(np.abs(outer - radius) <= STEP) < CLEAR_RIM * RAYS:
        return None
    middle = edge.origin + HEADINGS * (edge.radius + radius) / 2
    is_goal = sample(ink.tint, middle) > GOAL_TINT * sample(ink.darkness, middle)
    is_grey = bool(np.median(sample(ink.cover, middle)) < 1 / 2)
    error = ERROR * ink.roughness
    return Dot(
        edge.origin, radius, bool(is_goal.mean() > 1 / 2) and not is_grey, error, True, is_grey
    )


def _shows(ink: Ink, places: np.ndarray) -> np.ndarray:
    rows, columns = ink.level.shape
    return (places.real >= 0) & (places.real < columns) & (places.imag >= 0) & (places.imag < rows)


def rings_in(ink: Ink) -> list[Dot]:
    """The hollow dots, and whatever else looks like one, such as a degree sign."""
    widest = max(HOLE_WIDTH * ink.size, HOLE_STROKES * ink.width)
    haziest = 1 / 2 if ink.is_restored else PALE
    holes = patches_in(ink.level < max(haziest, ink.floor), widest, fewest=2, connectivity=4)
    whole = [_ring_around(ink, hole, share=1) for hole in holes]
    # A curve that shows through a dot splits its hole.
    parts = [hole for hole, ring in zip(holes, whole, strict=True) if not ring]
    middles = np.array([part.middle for part in parts], complex)
    near = groups(np.abs(middles[:, None] - middles) < (widest + ink.width) / 2)
    split = [joined(parts[k] for k in group) for group in near if len(group) > 1]
    crossed = [_ring_around(ink, hole, share=1 / 2) for hole in split if hole.extent <= widest]
    return [ring for ring in whole + crossed if ring and _shows(ink, np.array(ring.at))]


def filled(ink: Ink, rings: Sequence[Dot]) -> Ink:
    """The ink with these dots solid, so that a stroke through one is unbroken."""
    level, cover = ink.level.copy(), ink.cover.copy()
    darkness, tint = ink.darkness.copy(), ink.tint.copy()
    for ring in rings:
        middle = ring.at + HEADINGS * (ring.radius - ink.width / 2)
        reach = np.arange(-int(ring.radius) - 1, ring.radius + 1)
        inside = (
            ring.at
            + (reach[:, None] + 1j * reach)[np.hypot(reach[:, None], reach) < ring.radius - 1]
        )
        inside = inside[_shows(ink, inside)]
        cells = inside.imag.astype(int), inside.real.astype(int)
        for plane in (level, cover, darkness, tint):
            plane[cells] = np.median(sample(plane, middle))
    return ink._replace(level=level, cover=cover, darkness=darkness, tint=tint)


def without_dimples(ink: Ink) -> Ink:
    """Blur leaves a hollow dot neither hollow nor solid. What remains of its hole is filled."""
    holes = patches_in(ink.level < DIMPLE, DIMPLE_STROKES * ink.width, fewest=2, connectivity=4)
    holes = [hole for hole in holes if abs(hole.width - hole.height) <= 1]
    if not (dimples := [hole for hole in holes if hole.of(ink.level).min() > PALE / 2]):
        return ink
    is_dimple = grown(mask_of(dimples, ink.level.shape), 1)
    level, cover = (
        np.where(is_dimple, cv2.morphologyEx(plane, cv2.MORPH_CLOSE, square(ink.width)), plane)
        for plane in (ink.level, ink.cover)
    )
    return ink._replace(level=level, cover=cover)
