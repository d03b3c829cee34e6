"""The `fit` reader: proposes lines, circles and dots from the middles of the strokes."""

from typing import NamedTuple

import cv2
import numpy as np

from construct_search.vision.carriers import Carrier, Positions, fit_circle, fit_line
from construct_search.vision.preprocess.ink import Ink
from construct_search.vision.preprocess.tidying import LETTER_HEIGHT
from puzzle_io import InputError

MAX_RIDGE_POINTS = 60_000
MAX_BLOBS = 600
MAX_SEEDS = 200
MAX_CARRIERS = 40
OFF_CARRIER = 0.6  # pixels
ASKEW = np.cos(np.radians(12))


class Proposals(NamedTuple):
    """Rough objects, which the shared stage refits to the pixels."""

    carriers: list[Carrier]
    dots: list[complex]


class Ridges(NamedTuple):
    at: Positions
    normal: Positions


def ridges_of(ink: Ink, allowed: np.ndarray) -> Ridges:
    """Where the smoothed ink peaks across a stroke (Steger's method)."""
    smooth = np.pad(cv2.GaussianBlur(ink.darkness, (0, 0), max(0.9, 0.42 * ink.width)), 1, "edge")
    rows, columns = np.nonzero(allowed)
    if len(rows) > 8 * MAX_RIDGE_POINTS:
        raise InputError("the picture holds too much ink to be a diagram")

    def near(down: int, right: int) -> np.ndarray:
        return smooth[rows + 1 + down, columns + 1 + right]

    slope = (near(0, 1) - near(0, -1) + 1j * (near(1, 0) - near(-1, 0))) / 2
    xx, yy = near(0, 1) + near(0, -1) - 2 * near(0, 0), near(1, 0) + near(-1, 0) - 2 * near(0, 0)
    skew = (yy - xx) / 2 - 1j * (near(1, 1) + near(-1, -1) - near(1, -1) - near(-1, 1)) / 4
    across, along = (xx + yy) / 2 - np.abs(skew), (xx + yy) / 2 + np.abs(skew)
    normal = np.exp(0.5j * np.angle(skew))
    shift = -(slope / normal).real / np.minimum(across, -1e-6)
    kept = (np.abs(shift) < 0.6) & (np.abs(along) < -0.35 * across)
    return Ridges((columns + 0.5 + 1j * (rows + 0.5) + shift * normal)[kept], normal[kept])


def lying_on(carrier: Carrier, ridges: Ridges, slack: float = OFF_CARRIER) -> np.ndarray:
    rows = np.flatnonzero(np.abs(carrier.offset(ridges.at)) < slack)
    return rows[np.abs((ridges.normal[rows] / carrier.normal(ridges.at[rows])).real) > ASKEW]


def _misfit(carrier: Carrier, points: Positions) -> float:
    return float(np.sqrt(np.mean(carrier.offset(points) ** 2)))


def grow(ridges: Ridges, seed: int, width: float, longest: float) -> Carrier | None:
    """Follows the stroke at a seed, farther each time, as a line unless it clearly bends."""
    carrier = Carrier(ridges.at[seed], 1j * ridges.normal[seed])
    distance = np.abs(ridges.at - ridges.at[seed])
    reach, slack = 4 + 1.5 * width, 1.2
    while reach < 3 * longest:
        rows = lying_on(carrier, ridges, slack)
        points = ridges.at[rows[distance[rows] < reach]]
        if len(points) < 6:
            return None
        line, circle = fit_line(points), fit_circle(points)
        bends = _misfit(line, points) > 1.25 * _misfit(circle, points) + 0.03
        carrier = circle if bends and circle.radius < 4 * longest else line
        reach, slack = 1.7 * reach, 1.0 if reach < 30 else OFF_CARRIER
    return carrier


def _longest_run(carrier: Carrier, points: Positions, gap: float) -> float:
    places = np.sort(carrier.place(points))
    runs = np.split(places, np.flatnonzero(np.diff(places) > gap) + 1)
    return max(float(np.ptp(run)) if len(run) else 0.0 for run in runs)


def _carriers(ink: Ink, allowed: np.ndarray) -> list[Carrier]:
    ridges, longest = ridges_of(ink, allowed), max(allowed.shape)
    untried = np.ones(len(ridges.at), bool)
    grown: list[tuple[Carrier, np.ndarray]] = []
    shortest = 8 + 3 * ink.width
    for seed in np.random.default_rng(0).permutation(len(untried)):
        if untried[seed] and len(grown) < MAX_SEEDS:
            untried &= np.abs(ridges.at - ridges.at[seed]) > 2 + ink.width
            if carrier := grow(ridges, seed, ink.width, longest):
                rows = lying_on(carrier, ridges)
                grown.append((carrier, rows))
                # A poor fit leaves its points open, so that another seed can do better.
                if len(rows) > shortest and _misfit(carrier, ridges.at[rows]) < OFF_CARRIER / 2.5:
                    untried[rows] = False

    chosen: list[Carrier] = []
    unexplained = np.ones(len(ridges.at), bool)
    while grown:
        worth = [unexplained[rows].sum() * (0.9 if c.radius else 1.0) for c, rows in grown]
        carrier, rows = grown.pop(int(np.argmax(worth)))
        own = ridges.at[rows[unexplained[rows]]]
        run = _longest_run(carrier, own, 3 + 2 * ink.width)
        bulge = np.ptp(fit_line(own).offset(own)) if len(own) else 0
        if len(own) > shortest and run > shortest and (not carrier.radius or bulge > 2 * ink.width):
            chosen.append(carrier)
            unexplained[lying_on(carrier, ridges, ink.width / 2 + 1)] = False
    if len(chosen) > MAX_CARRIERS:
        raise InputError(f"the picture holds more than {MAX_CARRIERS} lines and circles")
    return chosen


def propose(ink: Ink) -> Proposals:
    """Every line, circle and dot that the ink may hold."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink.cover > 0.35).view(np.uint8))
    is_large = stats[:, 2:4].max(1) > LETTER_HEIGHT * max(labels.shape)
    is_large[0] = False
    carriers = _carriers(ink, is_large[labels])
    return Proposals(carriers, blobs(ink, ink.width / 2 + 1.2 if carriers else 1.9))


def blobs(ink: Ink, thinnest: float) -> list[complex]:
    """The places where the ink is thickest, if it reaches `thinnest` pixels all round."""
    depth = cv2.distanceTransform(ink.inked.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    smooth = cv2.GaussianBlur(depth, (0, 0), 1.0)
    rows, columns = np.nonzero((depth > thinnest) & (smooth >= cv2.dilate(smooth, np.ones((5, 5)))))
    if len(rows) > MAX_BLOBS:
        raise InputError(f"the picture holds more than {MAX_BLOBS} dots and crossings")
    return list(columns + 0.5 + 1j * (rows + 0.5))
