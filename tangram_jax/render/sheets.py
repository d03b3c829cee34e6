"""Sheets of puzzles to print, with their solutions."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from puzzle_io import paper
from puzzle_io.drawing import Area, Drawing, as_text
from tangram_jax.generator import WIDEST, silhouette_of
from tangram_jax.geometry.pieces import TANGRAM, Piece
from tangram_jax.render.figures import STYLES

Figure = tuple[Piece, ...]
Corners = Sequence[Sequence[float]] | np.ndarray
Filled = tuple[Sequence[Corners], str]  # a polygon's rings, and its colour

PER_PAGE = 12
SMALL_LEG = 8.8  # mm: four rows of the widest figures fit under a heading
SET_SIDE = 90  # mm: the largest round size at which the widest figure fits across a page
LIFE_SIZE_LEG = SET_SIDE / math.sqrt(8)
LIFE_SIZE_GREY = "#d5d8dc"  # spares the printer's ink
OUTLINE = 1.2  # pixels
# The pieces as a square four units across.
_SQUARE = (
    ((0, 0), (4, 0), (2, 2)),
    ((0, 0), (2, 2), (0, 4)),
    ((4, 2), (4, 4), (2, 4)),
    ((4, 0), (4, 2), (3, 1)),
    ((2, 2), (3, 3), (1, 3)),
    ((2, 2), (3, 1), (4, 2), (3, 3)),
    ((0, 4), (1, 3), (3, 3), (2, 4)),
)
_TASK = "Make each figure with all the pieces. They may be turned over, but must not overlap."
_STYLE = """
.grid { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1mm; text-align: center }
.grid figure { border: 1px solid #ccc }
section > figure { margin-top: 12mm }
"""


def _centred(areas: Sequence[Filled], zoom: float, side: int) -> Drawing:
    """Polygons in the middle of a square drawing."""
    corners = np.vstack([ring for rings, _ in areas for ring in rings])
    shift = side / 2 - zoom * (corners.min(0) + corners.max(0)) / 2
    marks = [
        Area([np.multiply(ring, zoom) + shift for ring in rings], colour, "#000000", OUTLINE)
        for rings, colour in areas
    ]
    return Drawing(side, side, marks)


def _shrunk(figures: Sequence[Figure]) -> list[Figure]:
    """The figures at one scale, with a leg of 1 unless one would then be wider than WIDEST."""
    extents = [np.ptp(np.vstack([p.vertices / p.leg for p in f]), axis=0).max() for f in figures]
    leg = WIDEST / max(WIDEST, *extents)
    return [
        tuple(replace(p, center=tuple(np.multiply(p.center, leg / p.leg)), leg=leg) for p in figure)
        for figure in figures
    ]


def _in_rows(figure: Figure) -> Figure:
    """The pieces side by side, to cut out."""
    pieces, x, y, bottom = [], 0.0, 0.0, 0.0
    for piece in figure:
        upright = replace(piece, center=(0.0, 0.0), angle=0.0)
        low, size = upright.vertices.min(0), np.ptp(upright.vertices, axis=0)
        if x + size[0] > WIDEST * piece.leg:
            x, y = 0.0, bottom
        pieces.append(replace(upright, center=(x - low[0], y - low[1])))
        x, bottom = x + size[0], max(bottom, y + size[1])
    return tuple(pieces)


def _at_scale(areas: Sequence[Filled], leg: float) -> Drawing:
    zoom = leg * paper.PIXELS_PER_MM
    return _centred(areas, zoom, paper.pixels(WIDEST * leg + 1))


def _puzzle(figure: Figure, leg: float, colour: str) -> Drawing:
    areas = [
        ([shapely.get_coordinates(ring) for ring in shapely.get_rings(part)], colour)
        for part in shapely.get_parts(silhouette_of(figure))
    ]
    return _at_scale(areas, leg)


def _solution(figure: Figure) -> Drawing:
    colours = itertools.cycle(STYLES["color"].pieces)
    areas = [([piece.vertices], colour) for piece, colour in zip(figure, colours, strict=False)]
    return _at_scale(areas, SMALL_LEG)


def _page(heading: str, words: str, content: str) -> str:
    return f"<h1>{as_text(heading)}</h1><p>{as_text(words)}</p>{content}"


def _grid_pages(heading: str, words: str, noun: str, drawings: Sequence[Drawing]) -> list[str]:
    cells = [paper.figure(drawing, f"{noun} {k}") for k, drawing in enumerate(drawings, 1)]
    return [
        _page(heading, words, f'<div class="grid">{"".join(cells[k : k + PER_PAGE])}</div>')
        for k in range(0, len(cells), PER_PAGE)
    ]


def _cutting_page(title: str, pieces: Figure) -> str:
    if all(piece.outline is dict(TANGRAM.members).get(piece.kind) for piece in pieces):
        zoom, side = SET_SIDE / 4 * paper.PIXELS_PER_MM, paper.pixels(SET_SIDE + 2)
        drawing = _centred([([piece], "#ffffff") for piece in _SQUARE], zoom, side)
        words = f"Print at 100%, so that the square is {SET_SIDE / 10:g} cm across, and cut it up."
    else:
        drawing = _at_scale([([piece.vertices], "#ffffff") for piece in pieces], LIFE_SIZE_LEG)
        words = "Print every page at the same scale, and cut these out."
    return _page(f"{title}: the pieces", words, paper.figure(drawing))


def _life_size_pages(title: str, pieces: Figure, figures: Sequence[Figure]) -> list[str]:
    pages = [_cutting_page(title, pieces)]
    for number, figure in enumerate(figures, 1):
        puzzle = paper.figure(_puzzle(figure, LIFE_SIZE_LEG, LIFE_SIZE_GREY))
        pages.append(_page(f"{title}: puzzle {number}", _TASK.replace("each", "this"), puzzle))
    return pages


def sheet(title: str, figures: Sequence[Figure], life_size: bool = False) -> str:
    """The puzzles at one scale, then their solutions on pages of their own.

    At life size each puzzle has a page, and the first page has a set to cut out and lay on them.
    """
    pieces, *figures = _shrunk([_in_rows(figures[0]), *figures])
    if life_size:
        pages = _life_size_pages(title, pieces, figures)
    else:
        puzzles = [_puzzle(figure, SMALL_LEG, "#000000") for figure in figures]
        pages = _grid_pages(title, _TASK, "Puzzle", puzzles)
    solutions = [_solution(figure) for figure in figures]
    pages += _grid_pages(f"{title}: solutions", "Some have others too.", "Solution", solutions)
    return paper.printable(title, pages, _STYLE)
