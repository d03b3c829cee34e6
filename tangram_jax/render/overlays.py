"""Draws answers over the user's own picture."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from puzzle_io.drawing import Area, Drawing, Label, Mark, Photo
from puzzle_io.pages import mapped
from tangram_jax.geometry.silhouette import leg_of
from tangram_jax.solver.solution import Backdrop, Solution
from tangram_jax.vision.views import moved

OPACITY = 0.9  # the picture's own edges still show
CUT = 0.035  # legs across the line between two pieces
THINNEST_CUT = 0.6  # pixels
FAILED = "#d7191c"
FAILED_OPACITY = 0.15
NUMBER_SIZE = 1 / 55  # of the picture's longer side
SMOOTHING = 0.5  # pixels


def _marks(
    figure: Solution, backdrop: Backdrop, colours: Sequence[str], cut: str, shown: int | None
) -> Iterator[Mark]:
    region = moved(figure.silhouette, backdrop.from_input)
    width = max(CUT * leg_of(region), THINNEST_CUT)
    for piece, colour in zip(figure.pieces[:shown], itertools.cycle(colours)):
        yield Area([mapped(piece.vertices, backdrop.from_input)], colour, cut, width, OPACITY)
    if not figure.pieces:
        rings = shapely.get_rings(shapely.get_parts(region.simplify(SMOOTHING)))
        outline = [shapely.get_coordinates(ring) for ring in rings]
        yield Area(outline, FAILED, FAILED, 2 * width, FAILED_OPACITY)


def _number(number: int, figure: Solution, backdrop: Backdrop) -> Label:
    size = NUMBER_SIZE * max(backdrop.width, backdrop.height)
    left, top, _, _ = moved(figure.silhouette, backdrop.from_input).bounds
    x, y = np.maximum([left, top], size)
    return Label(complex(x, y), str(number), size, FAILED)


def overlays(
    solution: Solution, colours: Sequence[str], cut: str, shown: int | None
) -> list[Drawing]:
    """Each picture or page with the pieces on it. An unsolved figure is ringed, and numbered."""
    answers = enumerate(solution.figures or [solution], 1)
    numbered = [(number, figure) for number, figure in answers if figure.silhouette is not None]
    drawings = []
    for _, group in itertools.groupby(numbered, key=lambda pair: pair[1].page):
        figures = list(group)
        if (backdrop := figures[0][1].backdrop) is None:
            continue
        marks: list[Mark] = [Photo(backdrop.jpeg, backdrop.width, backdrop.height)]
        for number, figure in figures:
            marks += _marks(figure, backdrop, colours, cut, shown)
            if len(numbered) > 1 and not figure.pieces:
                marks.append(_number(number, figure, backdrop))
        drawings.append(Drawing(backdrop.width, backdrop.height, marks))
    return drawings
