"""How much ink each pixel holds, and how much of it is the goal's colour."""

from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Bool, Float
from PIL import ImageColor
from scipy import ndimage

from puzzle_io import InputError
from puzzle_io.pictures import Pixels, paper_of, reduced

WORKING_SIZE = 1600  # pixels across
WIDEST_STROKE = 5.0  # pixels; a bolder picture is reduced further
FAINTEST = 0.12  # of the paper's brightness
COLOURFUL = 0.3  # chroma over darkness
GOAL_TINT = 0.45  # tint over darkness
FEWEST_COLOURED = 6  # pixels
HUE_SPREAD = np.radians(32)
BLUE = np.radians(225)  # between the blue of screens and that of pens
NO_GEOMETRY = "the picture holds no geometry: no point, line or circle was found"

Plane = Float[np.ndarray, "height width"]
_LUMINANCE = np.array([0.299, 0.587, 0.114], np.float32)
_CHROMA = np.exp(2j * np.pi * np.arange(3) / 3).astype(np.complex64)  # its angle is the hue


class Ink(NamedTuple):
    """Pixel (row, column) covers positions from `column + row * 1j` onwards."""

    darkness: Plane  # luminance alone, since JPEG keeps colour at half the resolution
    cover: Plane  # darkness as a share of that of the strokes nearby
    tint: Plane  # chroma in the goal's hue, scaled to equal `darkness` on the goal
    width: float  # of a stroke
    factor: int  # input pixels to one of these

    @property
    def inked(self) -> Bool[np.ndarray, "height width"]:
        return self.cover > 0.5

    @property
    def of_goal(self) -> Bool[np.ndarray, "height width"]:
        return cv2.GaussianBlur(self.tint - GOAL_TINT * self.darkness, (0, 0), 1.0) > 0


def sample(plane: Plane, at: np.ndarray) -> np.ndarray:
    """The plane between its pixels, and zero outside it."""
    return ndimage.map_coordinates(
        plane, [at.imag - 0.5, at.real - 0.5], order=1, mode="grid-constant"
    )


def _goal_hue(chroma: np.ndarray, goal_color: str | None) -> float:
    """Of the asked colour if any, else blue, else the one colour in the picture."""

    def near(hue: float, spread: float) -> np.ndarray:
        return np.abs(np.angle(chroma * np.exp(-1j * hue))) < spread

    if len(chroma) < FEWEST_COLOURED:
        raise InputError("the picture has no goal: nothing is drawn in colour (givens are black)")
    wanted = BLUE
    if goal_color:
        try:
            colour = np.array(ImageColor.getrgb(goal_color)[:3]) @ _CHROMA
        except ValueError:
            raise InputError(f"{goal_color!r} is not a colour's name or #rrggbb") from None
        if abs(colour) < 32:
            raise InputError(f"the goal's colour cannot be a grey such as {goal_color!r}")
        wanted = float(np.angle(colour))
    chosen = near(wanted, 1.2 * HUE_SPREAD)
    if chosen.sum() < max(FEWEST_COLOURED, 0.01 * len(chroma)):
        if goal_color:
            raise InputError(f"the picture has no goal: nothing is drawn in {goal_color}")
        chosen = near(np.angle(chroma.sum()), HUE_SPREAD)
        if chosen.mean() < 0.85:
            raise InputError(
                "the picture has several colours and no blue: name one with --goal_color"
            )
    return float(np.angle(chroma[chosen].sum()))


def _stroke_width(cover: Plane) -> float:
    """The median, across the middles of strokes, of the ink that a cross-section holds."""
    depth = cv2.distanceTransform((cover > 0.5).view(np.uint8), cv2.DIST_L2, 3)
    middles = (depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)))
    rough = 2 * float(np.median(depth[middles]))
    sigma = max(rough, 2.0)
    smooth = cv2.GaussianBlur(cover, (0, 0), sigma)
    return float(np.median(smooth[middles])) * sigma * np.sqrt(2 * np.pi) * 1.03


def ink_of(pixels: Pixels, goal_color: str | None = None, longest: int = WORKING_SIZE) -> Ink:
    """Separates ink from paper, and finds the goal's colour."""
    small, factor = reduced(pixels, longest)
    small = np.broadcast_to(small, (*small.shape[:2], 3))
    paper = paper_of(np.ascontiguousarray(small))
    if paper.mean() < 100:  # a dark theme: lightness is turned over, and hue kept
        small, paper = (
            255 - a.max(2, keepdims=True) + (a - a.min(2, keepdims=True)) for a in (small, paper)
        )
    absorbed = 1 - small / np.maximum(paper, 1)
    darkness = absorbed @ _LUMINANCE
    floor = max(FAINTEST, 7 * float(np.median(np.abs(darkness[::4, ::4]))))
    if (darkness > floor).sum() < FEWEST_COLOURED or (darkness > floor).mean() > 0.3:
        raise InputError(NO_GEOMETRY)
    bold = cv2.distanceTransform((darkness > darkness.max() / 2).view(np.uint8), cv2.DIST_L2, 3)
    reach = 2 * int(np.percentile(bold[bold > 0], 70) + 2) + 1
    strongest = cv2.dilate(darkness, np.ones((reach, reach), np.uint8))
    cover = darkness.clip(0) / np.maximum(strongest, 2 * floor) * (strongest > floor)
    width = _stroke_width(cover)
    if width > 1.6 * WIDEST_STROKE and max(small.shape) > 800:
        return ink_of(pixels, goal_color, max(small.shape) // 2 + 1)

    chroma = -(absorbed @ _CHROMA.real + 1j * (absorbed @ _CHROMA.imag))
    coloured = (cover > 0.6) & (np.abs(chroma) > np.maximum(COLOURFUL * darkness, floor))
    hue = _goal_hue(chroma[coloured], goal_color)
    turned = chroma * np.complex64(np.exp(-1j * hue))
    tint = turned.real - np.abs(turned.imag)
    coloured &= tint > 0
    return Ink(
        darkness, cover, tint / np.median(tint[coloured] / darkness[coloured]), width, factor
    )
