"""How much ink each pixel holds, and whether it is black, grey or the goal's colour."""

from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Bool, Float

from construct_search.vision.preprocess.colour import FEWEST_COLOURED, tint_of
from construct_search.vision.preprocess.wear import restored
from puzzle_io import InputError
from puzzle_io.pictures import Pixels, paper_of, reduced

WORKING_SIZE = 1600  # pixels across
WIDEST_STROKE = 8.0  # pixels; a bolder picture is halved, down to half the working size
FAINTEST = 0.12  # darkness of the palest ink that is a figure of its own
PALEST = 0.06  # darkness of the palest helper line
NOISE_SPAN = 7  # median deviations of the paper, beyond which a pixel is ink
MOST_INKED = 0.3  # share of the picture; a diagram is mostly paper
DARK_PAPER = 100  # of 255
WIDEST_INK = 0.05  # of the longer side: an even patch wider than this is shading or shadow
DEEPEST_SHADE = 0.45  # of the paper's brightness
PALE = 0.28  # of the darkest ink: what is paler is no given, however thin or blurred
BOLD = 0.55  # of a stroke of full strength: what is paler is a mark or a helper
GOAL_TINT = 0.45  # tint over darkness
LETTER_HEIGHT = 0.07  # of the longer side, in any picture
LETTER_STROKES = 9  # stroke widths, in a picture cropped so tightly that letters are larger
RESTORED_ROUGHNESS = 2.0
NO_GEOMETRY = "the picture holds no geometry: no point, line or circle was found"

Plane = Float[np.ndarray, "height width"]
Mask = Bool[np.ndarray, "height width"]
_LUMINANCE = np.array([0.299, 0.587, 0.114], np.float32)
_REMAP_ROW = 1024  # OpenCV samples at most 32,767 positions to a row


class Ink(NamedTuple):
    """Pixel (row, column) covers positions from `column + row * 1j` onwards."""

    darkness: Plane  # luminance alone, since JPEG keeps colour at half the resolution
    tint: Plane  # the part of it that is in the goal's colour
    level: Plane  # 1 on black and on the goal's colour alike, and less on grey
    cover: Plane  # the share of a pixel that bold ink covers
    floor: float  # the lowest level that is not noise
    width: float  # of a stroke
    scale: float  # input pixels to one of these
    black: float  # the usual darkness in the middle of a given stroke
    goal: float  # and of a goal's; 1 where there is none
    is_restored: bool = False  # from wear, which may have left gaps and misshapen dots

    @property
    def size(self) -> int:
        return max(self.level.shape)

    @property
    def letter_size(self) -> float:
        """The most that a letter, a tick or the side of a right angle's square measures."""
        return max(LETTER_HEIGHT * self.size, LETTER_STROKES * self.width)

    @property
    def roughness(self) -> float:
        """How many times further than in print the edge of a dot may stray from a circle."""
        return RESTORED_ROUGHNESS if self.is_restored else 1

    @property
    def inked(self) -> Mask:
        return self.cover > 1 / 2

    @property
    def of_goal(self) -> Mask:
        return cv2.GaussianBlur(self.tint - GOAL_TINT * self.darkness, (0, 0), 1) > 0

    def without(self, erased: Mask) -> "Ink":
        if not erased.any():
            return self
        kept = (~erased).astype(np.float32)
        darkness, tint, level, cover = (plane * kept for plane in self[:4])
        return self._replace(darkness=darkness, tint=tint, level=level, cover=cover)


def sample(plane: Plane, at: np.ndarray) -> np.ndarray:
    """The plane between its pixels, and zero outside it."""
    padded = np.zeros((at.size // _REMAP_ROW + 1, _REMAP_ROW), np.complex64)
    padded.flat[: at.size] = at.ravel() - (1 + 1j) / 2
    positions = padded.view(np.float32).reshape(-1, _REMAP_ROW, 2)
    values = cv2.remap(plane, positions, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
    return values.ravel()[: at.size].reshape(at.shape)


def square(reach: float) -> np.ndarray:
    """A kernel that reaches so many pixels from its middle."""
    return np.ones((2 * round(reach) + 1,) * 2, np.uint8)


def grown(mask: Mask, reach: float) -> Mask:
    return cv2.dilate(mask.view(np.uint8), square(reach)).view(bool)


def _absorbed(pixels: Pixels) -> Float[np.ndarray, "height width 3"]:
    """The share of the light that ink takes, whatever the paper's colour, shading or shadows."""
    pixels = np.ascontiguousarray(np.broadcast_to(pixels, (*pixels.shape[:2], 3)))
    paper = paper_of(pixels)
    if paper.mean() < DARK_PAPER:  # a dark theme: lightness is turned over, and hue kept
        pixels, paper = (
            255 - a.max(2, keepdims=True) + (a - a.min(2, keepdims=True)) for a in (pixels, paper)
        )
    kernel = square(max(WIDEST_INK * max(pixels.shape) / 2, WIDEST_STROKE))
    shaded = cv2.morphologyEx(cv2.blur(pixels, (3, 3)), cv2.MORPH_CLOSE, kernel)
    darkest = np.maximum(DEEPEST_SHADE * paper, 1).astype(np.uint8)
    lit = cv2.max(shaded, cv2.resize(darkest, pixels.shape[1::-1]))
    passed = cv2.divide(pixels, lit, dtype=cv2.CV_32F)
    of_paper = np.tile(np.median(passed[::8, ::8], (0, 1)), (pixels.shape[1], 1))
    return of_paper - passed


def _levelled(
    darkness: Plane, tint: Plane, reach: float, floor: float, palest: float
) -> tuple[Plane, float, float]:
    """Black and the goal's colour, each over its usual peak on a stroke; and those two peaks."""
    peaks = cv2.dilate(darkness, square(reach))
    inked = np.flatnonzero(darkness > floor)
    dark, peak = darkness.ravel()[inked], peaks.ravel()[inked]
    is_goal = tint.ravel()[inked] > GOAL_TINT * dark

    def usual(chosen: np.ndarray) -> float:
        darkest = dark[chosen].max(initial=0)
        strong = peak[chosen & (dark > PALE * darkest)]
        return float(np.percentile(strong, 60)) if darkest > palest else 1

    black, goal = usual(~is_goal), usual(is_goal)
    return cv2.addWeighted(darkness, 1 / black, tint, 1 / goal - 1 / black, 0), black, goal


def _stroke_width(cover: Plane) -> float:
    """The median, across the middles of strokes, of the ink that a cross-section holds."""
    depth = cv2.distanceTransform((cover > 1 / 2).view(np.uint8), cv2.DIST_L2, 3)
    middles = (depth > 0) & (depth >= cv2.dilate(depth, square(1)))
    if not middles.any():
        raise InputError(NO_GEOMETRY)
    sigma = 2 * max(float(np.median(depth[middles])), 1)
    smooth = cv2.GaussianBlur(cover, (0, 0), sigma)
    return float(np.median(smooth[middles]) * sigma * np.sqrt(2 * np.pi))


def ink_of(
    pixels: Pixels,
    goal_color: str | None = None,
    longest: int = WORKING_SIZE,
    is_worn: bool = False,
) -> Ink:
    """Separates ink from paper, restores it if it `is_worn`, and finds the goal's colour."""
    small, scale = reduced(pixels, longest)
    absorbed = _absorbed(small)
    darkness = absorbed @ _LUMINANCE
    noise = NOISE_SPAN * float(np.median(np.abs(darkness[::4, ::4])))
    floor = max(FAINTEST, noise)
    if not FEWEST_COLOURED <= np.count_nonzero(darkness > floor) <= MOST_INKED * darkness.size:
        raise InputError(NO_GEOMETRY)
    if is_worn:
        absorbed = restored(absorbed, darkness > floor)
        darkness = absorbed @ _LUMINANCE
    depth = cv2.distanceTransform((darkness > darkness.max() / 2).view(np.uint8), cv2.DIST_L2, 3)
    reach = int(np.percentile(depth[depth > 0], 70)) + 1
    is_core = (darkness > BOLD * cv2.dilate(darkness, square(reach + 1))) & (darkness > floor)
    tint = tint_of(absorbed, darkness, is_core, floor, goal_color)

    level, black, goal = _levelled(darkness, tint, reach, max(PALEST, noise), 2 * FAINTEST)
    # A thin stroke's peak depends on how it falls on the pixels, and that of its blur does not.
    weight, *_ = _levelled(
        cv2.blur(darkness, (3, 3)), cv2.blur(tint, (3, 3)), reach, max(PALEST, noise / 2), FAINTEST
    )
    is_bold = grown(weight > BOLD, reach)
    cover = level.clip(0) / np.maximum(cv2.dilate(level, square(reach + 1)), BOLD) * is_bold
    width = _stroke_width(cover)
    if width > WIDEST_STROKE and max(small.shape) > WORKING_SIZE / 2:
        return ink_of(pixels, goal_color, max(small.shape) // 2 + 1, is_worn)
    lowest = max(PALEST, noise) / black
    return Ink(darkness, tint, level, cover, lowest, width, scale, black, goal, is_worn)
