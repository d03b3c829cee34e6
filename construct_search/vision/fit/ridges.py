"""The middles of the strokes, and the lines and circles that follow them."""

from typing import NamedTuple

import cv2
import numpy as np

from construct_search.vision.carriers import Carrier, Positions, fit_circle, fit_line
from construct_search.vision.preprocess.ink import Mask, Plane
from construct_search.vision.preprocess.patches import centres
from puzzle_io import InputError

MAX_INKED = 400_000  # pixels
SMOOTHING = 0.42  # stroke widths: enough to give a flat stroke one crest
LEAST_SMOOTHING = 0.9  # pixels
WITHIN_PIXEL = 0.6  # pixels from its centre at which a pixel still claims the crest
FLAT_ALONG = 0.35  # curvature along a stroke over that across it; a dot or an end has more
OFF_CARRIER = 0.6  # pixels
FIRST_SLACK = 1.1  # the same while a carrier is known from less than `SETTLED` pixels
SETTLED = 50
ASKEW = np.cos(np.radians(12))
GROWTH = 1.7  # of the reach, at each step
BENDS = 1.25, 0.03  # factor and pixels by which a circle must fit better than a line
FLATTEST = 4  # picture sizes: a larger radius is a line
FEWEST_POINTS = 6


class Ridges(NamedTuple):
    at: Positions
    normal: Positions

    def only(self, kept: np.ndarray) -> "Ridges":
        return Ridges(self.at[kept], self.normal[kept])


def ridges_of(plane: Plane, allowed: Mask, width: float) -> Ridges:
    """Where the smoothed ink peaks across a stroke (Steger's method)."""
    rows, columns = np.nonzero(allowed)
    if len(rows) > MAX_INKED:
        raise InputError("the picture holds too much ink to be a diagram")
    sigma = max(LEAST_SMOOTHING, SMOOTHING * width)
    smooth = np.pad(cv2.GaussianBlur(plane, (0, 0), sigma), 1, "edge")

    def near(down: int, right: int) -> np.ndarray:
        return smooth[rows + 1 + down, columns + 1 + right]

    slope = (near(0, 1) - near(0, -1) + 1j * (near(1, 0) - near(-1, 0))) / 2
    xx, yy = near(0, 1) + near(0, -1) - 2 * near(0, 0), near(1, 0) + near(-1, 0) - 2 * near(0, 0)
    skew = (yy - xx) / 2 - 1j * (near(1, 1) + near(-1, -1) - near(1, -1) - near(-1, 1)) / 4
    across, along = (xx + yy) / 2 - np.abs(skew), (xx + yy) / 2 + np.abs(skew)
    normal = np.exp(1j * np.angle(skew) / 2)
    shift = -(slope / normal).real / np.minimum(across, -np.finfo(np.float32).eps)
    kept = (np.abs(shift) < WITHIN_PIXEL) & (np.abs(along) < -FLAT_ALONG * across)
    return Ridges(centres(rows, columns) + shift * normal, normal).only(kept)


def lying_on(carrier: Carrier, ridges: Ridges, slack: float = OFF_CARRIER) -> np.ndarray:
    """The indices of the ridge points that run along a carrier."""
    rows = np.flatnonzero(np.abs(carrier.offset(ridges.at)) < slack)
    return rows[np.abs((ridges.normal[rows] / carrier.normal(ridges.at[rows])).real) > ASKEW]


def misfit(carrier: Carrier, points: Positions) -> float:
    offsets = carrier.offset(points)
    return float(np.sqrt(offsets @ offsets / len(offsets)))


def grow(ridges: Ridges, seed: int, width: float, size: float) -> Carrier | None:
    """Follows the stroke at a seed, farther each time, as a line unless it clearly bends."""
    carrier = Carrier(ridges.at[seed], 1j * ridges.normal[seed])
    distance = np.abs(ridges.at - ridges.at[seed])
    reach, count = 3 + 2 * width, 0
    while reach < 3 * size:
        rows = lying_on(carrier, ridges, FIRST_SLACK if reach < SETTLED else OFF_CARRIER)
        points = ridges.at[rows[distance[rows] < reach]]
        if len(points) < FEWEST_POINTS:
            return None
        if len(points) == len(rows) == count:
            break
        line, circle = fit_line(points), fit_circle(points)
        bends = misfit(line, points) > BENDS[0] * misfit(circle, points) + BENDS[1]
        carrier = circle if bends and circle.radius < FLATTEST * size else line
        reach, count = GROWTH * reach, len(points)
    return carrier
