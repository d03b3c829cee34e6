"""The `fit` reader: proposes lines, circles and dots from the middles of the strokes."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from construct_search.vision.carriers import Carrier, Positions, fit_line
from construct_search.vision.fit.ridges import (
    OFF_CARRIER,
    Ridges,
    grow,
    lying_on,
    misfit,
    ridges_of,
)
from construct_search.vision.preprocess.ink import BOLD, Ink, grown, sample, square
from construct_search.vision.preprocess.patches import Patch, centres
from construct_search.vision.preprocess.rings import HEADINGS
from puzzle_io import InputError

MAX_BLOBS = 600
MAX_SEEDS = 200
MAX_CARRIERS = 40
SNUG = 0.24  # pixels of misfit, within which no other seed on a stroke need be tried
CIRCLE_WORTH = 0.9  # of a line with as many points, since a circle has more freedom
SHORTEST_ARC = 0.05  # its bulge over its radius, at 36°; two segments at a slight angle have less
SOME_COVER = 0.35
BLOB_REACH = 2.5  # depths from its middle, where a dot has given way to its strokes
BLOB_RISE = 0.2  # pixels by which it is deeper than they are
DOT_EXCESS = 1.1  # pixels by which a dot is deeper than a stroke
SMALLEST_DOT = 1.9  # pixels deep


class Proposals(NamedTuple):
    """Rough objects, which the shared stage refits to the pixels."""

    carriers: list[Carrier]
    dots: list[complex]
    clutter: tuple[Patch, ...] = ()  # ink that is no part of the figure


def _longest_run(carrier: Carrier, points: Positions, gap: float) -> float:
    places = np.sort(carrier.place(points))
    runs = np.split(places, np.flatnonzero(np.diff(places) > gap) + 1)
    return max(float(np.ptp(run)) if len(run) else 0 for run in runs)


def _candidates(ink: Ink, ridges: Ridges, shortest: float) -> list[tuple[Carrier, np.ndarray]]:
    """Carriers grown from seeds all over the ridges, each with the points that lie on it."""
    untried = np.ones(len(ridges.at), bool)
    found: list[tuple[Carrier, np.ndarray]] = []
    seeds = (k for k in np.random.default_rng(0).permutation(len(untried)) if untried[k])
    for _, seed in zip(range(MAX_SEEDS), seeds, strict=False):
        untried &= np.abs(ridges.at - ridges.at[seed]) > 2 + 2 * ink.width
        if carrier := grow(ridges, seed, ink.width, ink.size):
            rows = lying_on(carrier, ridges)
            if len(rows) > shortest:
                found.append((carrier, rows))
                untried[rows] &= misfit(carrier, ridges.at[rows]) > SNUG
    return found


def _chosen(ink: Ink, ridges: Ridges) -> tuple[list[Carrier], Ridges]:
    """Candidates, in the order of how much they explain that others do not; and what is left."""
    shortest = 6 + 2 * ink.width
    candidates = _candidates(ink, ridges, shortest)
    chosen: list[Carrier] = []
    is_open = np.ones(len(ridges.at), bool)
    while candidates:
        worth = [is_open[rows].sum() * (CIRCLE_WORTH if c.radius else 1) for c, rows in candidates]
        if max(worth) <= shortest:
            break
        carrier, rows = candidates.pop(int(np.argmax(worth)))
        own = ridges.at[rows[is_open[rows]]]
        bulge = np.ptp(fit_line(own).offset(own))
        if carrier.radius and bulge < 2 * OFF_CARRIER:  # a neighbour has pulled a line's ends aside
            carrier = fit_line(own)
        is_bent = bulge > max(2 * ink.width, SHORTEST_ARC * carrier.radius)
        is_long = _longest_run(carrier, own, 4 + 4 * ink.width) > shortest + ink.width
        if is_long and (is_bent or not carrier.radius):
            chosen.append(carrier)
            is_open[lying_on(carrier, ridges, ink.width / 2 + 1)] = False
    return chosen, ridges.only(is_open)


def _carriers(ink: Ink, ridges: Ridges) -> list[Carrier]:
    """A short stroke beside a long one draws its seeds astray, so what is left is tried again."""
    first, left = _chosen(ink, ridges)
    return first + _chosen(ink, left)[0] if 0 < len(first) <= MAX_CARRIERS else first


def bold_ridges(ink: Ink) -> Ridges:
    return ridges_of(ink.cover, ink.cover > SOME_COVER, ink.width)


def blobs(ink: Ink, thinnest: float) -> list[complex]:
    """The places where the ink is thickest, if it reaches `thinnest` pixels all round."""
    depth = cv2.distanceTransform(ink.inked.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    smooth = cv2.GaussianBlur(depth, (0, 0), 1)
    rows, columns = np.nonzero((depth > thinnest) & (smooth >= cv2.dilate(smooth, square(2))))
    at, depths = centres(rows, columns), smooth[rows, columns]
    spokes = BLOB_REACH * depths[:, None] * HEADINGS
    # Along a thick stroke the ink is as deep to both sides.
    beside = np.minimum(sample(smooth, at[:, None] + spokes), sample(smooth, at[:, None] - spokes))
    at = at[beside.max(1) < depths - BLOB_RISE]
    if len(at) > MAX_BLOBS:
        raise InputError(f"the picture holds more than {MAX_BLOBS} dots and crossings")
    return list(at)


def likely_dots(ink: Ink, has_strokes: bool) -> list[complex]:
    """Without strokes, the picture's stroke width is that of its dots or letters."""
    return blobs(ink, ink.width / 2 + DOT_EXCESS if has_strokes else SMALLEST_DOT)


def propose(ink: Ink) -> Proposals:
    """Every line, circle and dot that the bold ink may hold."""
    carriers = _carriers(ink, bold_ridges(ink))
    if len(carriers) > MAX_CARRIERS:
        raise InputError(f"the picture holds more than {MAX_CARRIERS} lines and circles")
    return Proposals(carriers, likely_dots(ink, bool(carriers)))


def pale_carriers(ink: Ink, known: Sequence[Carrier]) -> list[Carrier]:
    """The lines and circles that are only in grey or in hairlines, whichever reader is used."""
    is_pale = (ink.level > ink.floor) & ~grown(ink.cover > BOLD, 2)
    if np.count_nonzero(is_pale) < ink.letter_size:
        return []
    ridges = ridges_of(ink.level, is_pale, ink.width)
    is_open = np.ones(len(ridges.at), bool)
    for carrier in known:
        is_open[lying_on(carrier, ridges, ink.width / 2 + 1)] = False
    carriers = _carriers(ink, ridges.only(is_open))
    return carriers if len(carriers) <= MAX_CARRIERS else []  # squared paper, or shading
