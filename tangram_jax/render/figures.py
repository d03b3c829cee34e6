"""Draws a silhouette and the pieces on it."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from puzzle_io import InputError
from puzzle_io.drawing import Area, Drawing, Mark, contact_sheet, save
from puzzle_io.files import PathLike
from tangram_jax.geometry.pieces import Piece
from tangram_jax.geometry.silhouette import Silhouette
from tangram_jax.render.overlays import overlays
from tangram_jax.solver.solution import Solution

MARGIN = 0.05  # of the drawing
CUT = 1 / 160  # of the drawing, across the line between two pieces
SMOOTHING = 0.3  # pixels
MAX_ON_SHEET = 400


class Style(NamedTuple):
    paper: str
    silhouette: str
    cut: str
    pieces: tuple[str, ...]


STYLES = {
    "color": Style(
        "#ffffff",
        "#d5d8dc",
        "#ffffff",
        ("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#e3cf2a"),
    ),
    "paper": Style("#000000", "#555555", "#000000", ("#ffffff",) * 7),
}
PUZZLE = Style("#ffffff", "#000000", "#000000", ())


def _framing(points: np.ndarray, size: int) -> tuple[float, np.ndarray]:
    zoom = float(size * (1 - 2 * MARGIN) / np.ptp(points, axis=0).max())
    return zoom, size / 2 - zoom * (points.min(0) + points.max(0)) / 2


def fitted(pieces: Sequence[Piece], size: int) -> tuple[Piece, ...]:
    """The pieces in the pixels of their own drawing."""
    zoom, shift = _framing(np.vstack([piece.vertices for piece in pieces]), size)
    return tuple(
        replace(p, center=tuple((np.multiply(p.center, zoom) + shift).tolist()), leg=p.leg * zoom)
        for p in pieces
    )


def draw_figure(
    silhouette: Silhouette,
    pieces: Sequence[Piece] = (),
    style: Style = STYLES["color"],
    size: int = 480,
    solved: bool = False,
) -> Drawing:
    """The pieces over their silhouette, which a complete solution leaves out."""
    points = np.vstack([np.reshape(silhouette.bounds, (2, 2)), *(p.vertices for p in pieces)])
    zoom, shift = _framing(points, size)
    parts = [] if solved else shapely.get_parts(silhouette.simplify(SMOOTHING / zoom))
    marks: list[Mark] = [
        Area(
            [shapely.get_coordinates(r) * zoom + shift for r in shapely.get_rings(part)],
            style.silhouette,
        )
        for part in parts
    ]
    marks += [
        Area([piece.vertices * zoom + shift], colour, style.cut, CUT * size)
        for piece, colour in zip(pieces, itertools.cycle(style.pieces))
    ]
    return Drawing(size, size, marks, paper=style.paper)


def draw_solution(
    solution: Solution, style: str = "color", shown: int | None = None, size: int = 480
) -> list[Drawing]:
    """Each solution with its `shown` largest pieces, or else the closest attempt, if any."""
    if solution.silhouette is None:
        return []
    solved = bool(solution.solutions) and solution.pieces[:shown] == solution.pieces
    return [
        draw_figure(solution.silhouette, pieces[:shown], STYLES[style], size, solved)
        for pieces in solution.solutions or [solution.closest]
    ]


def drawing_of(solution: Solution, style: str = "color", hint: int | None = None) -> Drawing:
    """One drawing of a solution, or of all of them side by side. A photograph is drawn over."""
    if len(solution.solutions) < 2 or solution.figures:
        pages = overlays(solution, STYLES[style].pieces, STYLES[style].cut, hint)
        if pages:
            return contact_sheet([("", page) for page in pages], 2) if len(pages) > 1 else pages[0]
    if not (drawings := draw_solution(solution, style, hint)):
        raise InputError("there is no figure to draw")
    numbered = [(str(k), drawing) for k, drawing in enumerate(drawings[:MAX_ON_SHEET], 1)]
    return contact_sheet(numbered, 4) if len(drawings) > 1 else drawings[0]


def draw(solution: Solution, path: PathLike, style: str = "color", hint: int | None = None) -> None:
    """Writes a `.svg` or a `.png` of a solution, in "color" or in the "paper"'s black and white."""
    save(drawing_of(solution, style, hint), path)
