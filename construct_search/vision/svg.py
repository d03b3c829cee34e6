"""Reads an SVG diagram as a browser shows it, in the file's own units."""

import io
from dataclasses import replace
from typing import NamedTuple

from PIL import Image

from construct_search.infer.reading import Reading
from construct_search.vision.interpreting import interpret
from construct_search.vision.measured import Measured
from construct_search.vision.reading import Reader, read_picture
from puzzle_io import InputError, svg_document
from puzzle_io.clock import NEVER, Deadline
from puzzle_io.drawing import font_file
from puzzle_io.files import PathLike, read_bytes
from puzzle_io.pictures import Pixels, open_picture
from puzzle_io.renderers import rendered

MAX_SVG_BYTES = 20 << 20
ACROSS = 1000  # pixels


class Drawn(NamedTuple):
    pixels: Pixels
    origin: complex  # the top left corner, in the file's units
    step: float  # the same units to a pixel


def drawn(path: PathLike, deadline: Deadline = NEVER) -> Drawn:
    """The drawing with its text, which is all set in one font."""
    root = svg_document.parsed(read_bytes(path, MAX_SVG_BYTES))
    if not (window := svg_document.window_of(root)):
        raise InputError("the SVG states no size; give it a viewBox")
    document, step = svg_document.fitted(root, window, ACROSS)
    image = Image.open(io.BytesIO(rendered("SVG", document, deadline, font_file())))
    return Drawn(open_picture(image), complex(*window[:2]), step)


def read_drawn(
    drawing: Drawn, goal_color: str | None, reader: Reader, deadline: Deadline = NEVER
) -> Reading:
    """Reads a drawing by the same customs as a picture."""

    def in_own_units(figure: Measured) -> Reading:
        width, height = (drawing.step * side for side in figure.size)
        figure = figure._replace(scale=drawing.step * figure.scale, size=(width, height))
        return replace(interpret(figure, drawing.origin), origin=drawing.origin)

    return read_picture(drawing.pixels, goal_color, reader, deadline, in_own_units)
