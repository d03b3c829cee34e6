"""Finds a page or a printed frame in a photograph, and undoes its perspective."""

import itertools
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Float

from puzzle_io.pictures import Pixels, reduced
from puzzle_io.quadrilaterals import Corners, quadrilaterals

Homography = Float[np.ndarray, "3 3"]

SEARCH_SIZE = 640  # pixels across; a long edge is still placed to a fraction of one
MOST_CANDIDATES = 8
SMALLEST_PAGE = 0.06  # of the picture's area
LONGEST_PAGE = 5  # times its width
BORDER = 0.02  # of a page's sides: its colour, and that of what it lies on, is sampled this far off
SAME_COLOUR = 0.12  # in the logarithm of any channel
LEAST_AGREEING = 0.75  # of the samples around a page
LEAST_PRINT = 0.002  # of a page, which is otherwise just a blank quadrilateral
PRINT_SAMPLES = 96  # along each side
TRIM = 0.006  # of a page's sides, so that no sliver of the table stays
FRAME_SURROUND = 1.0  # frames' widths that may be kept on each side of a printed frame
LEAST_PAPER = 0.2  # of a line beside a frame; with less, the page has ended
DARK_FLOOR = 16  # grey levels, added before a logarithm so that noise in black stays small

# Focal lengths, in the picture's longer side, from a phone's wide lens to its telephoto.
FOCAL_LENGTHS = np.geomspace(0.55, 3.0, 120)
USUAL_FOCAL_LENGTH = 0.85
FOCAL_SPREAD = 0.35  # in its logarithm
SQUARENESS = 0.003  # radians by which measuring may put a page's corner off a right angle
CAMERA_SHAPES = np.array([4 / 3, 3 / 2, 16 / 9])  # any other picture has been cropped
CAMERA_SHAPE_ERROR = 0.015
CROP_SHIFT = 0.08  # of a cropped picture's side: how far off its middle the lens's axis may be
PLAUSIBLE = 6.0  # squared standard deviations beyond the likeliest camera

_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


class Page(NamedTuple):
    """A rectangle in perspective."""

    corners: Corners  # in pixels, clockwise from the top left
    aspect: float  # its likeliest width over its height
    aspect_range: tuple[float, float]  # a view along one of its sides leaves the aspect open
    is_frame: bool  # printed on paper that goes on outside it

    @property
    def is_tilted(self) -> bool:
        """Whether any corner is seen as other than a right angle."""
        sides = np.diff(self.corners @ [1, 1j], append=self.corners[0] @ [1, 1j])
        return bool(np.abs(np.cos(np.angle(sides / np.roll(sides, 1)))).max() > 2 * SQUARENESS)


def mapped(points: np.ndarray, homography: Homography) -> np.ndarray:
    """Points `(..., 2)` under a homography."""
    moved = points @ homography[:, :2].T + homography[:, 2]
    return moved[..., :2] / moved[..., 2:]


def scaling(x: float, y: float, shift: np.ndarray | tuple[float, float] = (0, 0)) -> Homography:
    """Scales each axis, then shifts."""
    return np.array([[x, 0, shift[0]], [0, y, shift[1]], [0, 0, 1]], float)


def warped(pixels: Pixels, to_picture: Homography, size: tuple[int, int]) -> Pixels:
    """A picture of `size`, each of whose pixels is taken from where `to_picture` says."""
    # OpenCV counts from the first pixel's centre, and we from its corner.
    matrix = scaling(1, 1, (-0.5, -0.5)) @ to_picture @ scaling(1, 1, (0.5, 0.5))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    flat = cv2.warpPerspective(pixels, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.atleast_3d(flat)


def _from_unit_square(corners: Corners) -> Homography:
    return cv2.getPerspectiveTransform(_UNIT_SQUARE.astype(np.float32), corners.astype(np.float32))


def _aspects(corners: Corners, size: np.ndarray) -> tuple[float, tuple[float, float]]:
    """The aspect under the likeliest camera that sees right angles here, and under any such."""
    is_cropped = np.abs(size.max() / size.min() / CAMERA_SHAPES - 1).min() > CAMERA_SHAPE_ERROR
    steps = np.linspace(-2, 2, 9) if is_cropped else [0.0]
    shifts = np.array(list(itertools.product(steps, steps)))
    centres = size * (0.5 + shifts * CROP_SHIFT / 2)
    sides = _from_unit_square(corners)[:, :2].T
    across = sides[:, None, :2] - sides[:, None, 2:] * centres
    depth = sides[:, 2, None, None] * FOCAL_LENGTHS * size.max()
    width, height = np.sqrt((across**2).sum(-1)[..., None] + depth**2)
    cosine = ((across[0] * across[1]).sum(-1)[:, None] + depth[0] * depth[1]) / (width * height)
    surprise = (np.log(FOCAL_LENGTHS / USUAL_FOCAL_LENGTH) / FOCAL_SPREAD) ** 2
    cost = (cosine / SQUARENESS) ** 2 + surprise + (shifts**2).sum(1)[:, None]
    aspects = width / height
    plausible = aspects[cost < cost.min() + PLAUSIBLE]
    return float(aspects.flat[cost.argmin()]), (float(plausible.min()), float(plausible.max()))


def log_colours(picture: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The logarithms of the colours at some points, in which light and shade only add."""
    at = np.clip(points, 0, np.array(picture.shape[1::-1]) - 1).astype(int)
    return np.log(picture[at[..., 1], at[..., 0]].astype(float) + DARK_FLOOR)


def _border(picture: Pixels, corners: Corners, inset: float) -> np.ndarray:
    """The logarithms of colours around a page, `inset` of its sides within its edge."""
    ring = np.linspace(_UNIT_SQUARE, np.roll(_UNIT_SQUARE, -1, 0), 48, endpoint=False, axis=1)
    points = inset + (1 - 2 * inset) * ring.reshape(-1, 2)
    return log_colours(picture, mapped(points, _from_unit_square(corners)))


def _alike(first: np.ndarray, second: np.ndarray) -> bool:
    return bool((np.abs(first - second).max(-1) < SAME_COLOUR).mean() > LEAST_AGREEING)


def _is_printed_paper(picture: Pixels, corners: Corners) -> bool:
    """Whether a quadrilateral has a plain margin, and print that is not a hole through it."""
    inside, outside = _border(picture, corners, BORDER), _border(picture, corners, -BORDER)
    hues = inside - inside.mean(1, keepdims=True)
    if not (_alike(inside, np.roll(inside, 1, 0)) and _alike(hues, np.median(hues, 0))):
        return False
    steps = np.linspace(BORDER, 1 - BORDER, PRINT_SAMPLES)
    grid = np.stack(np.meshgrid(steps, steps), -1)
    colours = log_colours(picture, mapped(grid, _from_unit_square(corners)))
    paper, ground = np.median(inside, 0), np.median(outside, 0)
    is_print = np.abs(colours - paper).max(-1) > 2 * SAME_COLOUR
    # Black ink may well look like a dark table, but not like a ground of one flat colour.
    is_flat = (outside == ground).all(1).mean() > LEAST_AGREEING
    if not _alike(inside, outside) and (is_flat or paper.mean() < ground.mean()):
        is_print &= np.abs(colours - ground).max(-1) > SAME_COLOUR
        blurred_edges_removed = cv2.erode(is_print.view(np.uint8), np.ones((2, 2), np.uint8))
        return bool(blurred_edges_removed.mean() > LEAST_PRINT)
    return is_print.mean() > LEAST_PRINT


def find_page(pixels: Pixels) -> Page | None:
    """The largest printed page, card or frame whose four sides show, at least in part."""
    small, factor = reduced(pixels, SEARCH_SIZE)
    grey = np.minimum.reduce(cv2.split(small))  # a coloured table is dark in some channel
    for corners in quadrilaterals(grey)[:MOST_CANDIDATES]:
        corners = np.roll(corners, -corners.sum(1).argmin(), 0)
        area = cv2.contourArea(corners.astype(np.float32))
        if area > SMALLEST_PAGE * grey.size and _is_printed_paper(small, corners):
            aspect, aspect_range = _aspects(corners * factor, np.array(pixels.shape[1::-1]))
            is_frame = _alike(_border(small, corners, BORDER), _border(small, corners, -BORDER))
            if 1 / LONGEST_PAGE < aspect < LONGEST_PAGE:
                return Page(corners * factor, aspect, aspect_range, is_frame)
    return None


def _window(pixels: Pixels, page: Page) -> Float[np.ndarray, "2 2"]:
    """The low and the high corner of what is worth flattening, where the page is a unit square."""
    if not page.is_frame:
        return np.array([[TRIM, TRIM], [1 - TRIM, 1 - TRIM]])
    to_picture = _from_unit_square(page.corners)
    steps = np.arange(BORDER, FRAME_SURROUND, BORDER)
    # Rows of samples ever farther from the frame's left, top, right and bottom.
    out, along = np.meshgrid(steps, np.linspace(0, 1, PRINT_SAMPLES), indexing="ij")
    rows = np.array([(-out, along), (along, -out), (1 + out, along), (along, 1 + out)])
    points = mapped(np.moveaxis(rows, 1, -1), to_picture)
    colours = log_colours(pixels, points)
    is_paper = np.abs(colours - colours[:, :1]).max(-1) < 2 * SAME_COLOUR
    is_paper &= ((points > 0) & (points < pixels.shape[1::-1])).all(-1)
    goes_on = np.logical_and.accumulate(is_paper.mean(2) > LEAST_PAPER, axis=1)
    left, top, right, bottom = goes_on.sum(1) * BORDER
    return np.array([[-left, -top], [1 + right, 1 + bottom]])


def flatten(pixels: Pixels, page: Page, longest: int = 2048) -> tuple[Pixels, Homography]:
    """The page as seen from straight above, and the map from there back to the photograph."""
    low, high = _window(pixels, page)
    native = np.sqrt(cv2.contourArea(page.corners.astype(np.float32)) / page.aspect)
    extent = (high - low) * [page.aspect, 1]
    zoom = min(native, longest / extent.max())
    unscaled = scaling(1 / (zoom * page.aspect), 1 / zoom, low)
    to_picture = _from_unit_square(page.corners) @ unscaled
    # Sampling a far larger photograph would alias.
    source, factor = reduced(pixels, int(np.ceil(max(pixels.shape) / max(1, native // zoom))))
    width, height = (extent * zoom).astype(int).tolist()
    return warped(source, scaling(1 / factor, 1 / factor) @ to_picture, (width, height)), to_picture
