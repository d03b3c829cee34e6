"""Reads an SVG as a browser shows it, in the file's own units."""

import io
from dataclasses import replace
from xml.etree.ElementTree import Element

import cv2
import numpy as np
from PIL import Image, ImageOps

from puzzle_io import InputError, svg_document
from puzzle_io.clock import Deadline
from puzzle_io.files import PathLike, read_bytes
from puzzle_io.pages import Homography, scaling
from puzzle_io.pictures import open_picture
from puzzle_io.renderers import rendered
from puzzle_io.svg_document import Window
from tangram_jax.formats.sheets import Sheet
from tangram_jax.formats.svg_outlines import outlines_of
from tangram_jax.geometry.outlines import Outline

MAX_SVG_BYTES = 20 << 20
FIGURE_SIZE, SHEET_SIZE = 1000, 3000  # pixels across
FIGURE_CORNERS = 120  # a drawing with more may be a sheet of figures
MARGIN = 8  # clear pixels around a drawing, which may well fill its view box
SURROUND = 0.1  # of the shapes' extent, where we choose the window
TINY = 0.15  # of the window: so small a drawing is drawn again, from closer
OPAQUE = 0.995  # of the window is painted, where a drawing has its own background
NOTHING = "the file shows no filled polygon or outline"


def _around(low: np.ndarray, high: np.ndarray) -> Window:
    margin = SURROUND * (high - low).max()
    if not 0 < margin < np.inf:
        raise InputError(NOTHING)
    left, top, width, height = np.r_[low - margin, high - low + 2 * margin].tolist()
    return left, top, width, height


def _window_for(outlines: tuple[Outline, ...]) -> Window:
    if not outlines:
        raise InputError(NOTHING)
    return _around(np.vstack(outlines).min(0), np.vstack(outlines).max(0))


def _drawn(
    root: Element, window: Window, size: int, deadline: Deadline
) -> tuple[Image.Image, Homography]:
    text, step = svg_document.fitted(root, window, size)
    image = Image.open(io.BytesIO(rendered("SVG", text, deadline))).convert("RGBA")
    return image, scaling(step, step, window[:2])


def _closer_window(image: Image.Image, to_input: Homography) -> Window | None:
    colours = np.asarray(image).view(np.uint32)[..., 0]
    left, top, width, height = cv2.boundingRect((colours != colours[0, 0]).view(np.uint8))
    margins = left, top, image.width - left - width, image.height - top - height
    if not 0 < max(width, height) < TINY * max(image.size) or min(margins) == 0:
        return None
    corners = np.array([[left, top], [left + width, top + height]])
    return _around(*corners * to_input[0, 0] + to_input[:2, 2])


def svg_sheet(path: PathLike, deadline: Deadline) -> Sheet:
    """The drawing's pixels, with the exact outlines of its shapes."""
    root = svg_document.parsed(read_bytes(path, MAX_SVG_BYTES))
    window = svg_document.window_of(root)
    outlines = outlines_of(root, window)
    is_vector = not svg_document.has_images(root)
    is_simple = is_vector and 0 < sum(map(len, outlines)) <= FIGURE_CORNERS
    size = FIGURE_SIZE if is_simple else SHEET_SIZE
    image, to_input = _drawn(root, window or _window_for(outlines), size, deadline)
    if closer := _closer_window(image, to_input):
        image, to_input = _drawn(root, closer, size, deadline)
    padded = ImageOps.expand(image, MARGIN, (0, 0, 0, 0))
    shifted = to_input @ scaling(1, 1, (-MARGIN, -MARGIN))
    clear = Sheet(open_picture(padded), shifted, None, is_vector, outlines)
    if np.asarray(image.getchannel("A")).mean() > OPAQUE * 255:
        # It has a background, or else it is a rectangle that fills the view box.
        return replace(clear, pixels=open_picture(image), to_input=to_input, fallback=clear)
    # White paint in a dark shape is a hole, or else a figure on a dark card.
    on_grey = Image.alpha_composite(Image.new("RGBA", padded.size, "gray"), padded)
    return replace(clear, fallback=replace(clear, pixels=open_picture(on_grey), is_doubtful=True))
