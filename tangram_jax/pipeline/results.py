"""Carries answers into the input's coordinates, and gathers those of several figures."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from jaxtyping import Float

from puzzle_io.pages import Homography, mapped
from tangram_jax.geometry.pieces import Piece
from tangram_jax.solver.solution import Solution
from tangram_jax.vision.views import moved

BLANK = "there is no figure in it"
UNDISTORTED = 1e-9  # of a homography's scale: what rounding leaves of its other terms
STEP = 0.01  # legs along a piece's direction, to see how that looks
_GRAVITY = "solved", "no_solution", "timeout", "error"
_PLACE = re.compile(r"near \(([^,]+), ([^)]+)\)")


@dataclass(frozen=True)
class PieceInPerspective(Piece):
    """A piece on a tilted page or table. `leg` and `angle` are as they look at its centre."""

    corners: Float[np.ndarray, "corners 2"] = field(kw_only=True, repr=False, compare=False)

    @property
    def vertices(self) -> Float[np.ndarray, "corners 2"]:
        return self.corners


def is_solved(solution: Solution) -> bool:
    """Whether all of it is solved."""
    return solution.status == "solved"


def _is_zoom(homography: Homography) -> bool:
    """Whether it only scales and shifts."""
    unshifted = homography[:, :2] - homography[0, 0] * np.eye(3, 2)
    return bool(np.abs(unshifted).max() < UNDISTORTED * abs(homography[0, 0]))


def _moved_piece(piece: Piece, homography: Homography) -> Piece:
    x, y = mapped(np.array(piece.center), homography).tolist()
    if _is_zoom(homography) and not isinstance(piece, PieceInPerspective):
        return replace(piece, center=(x, y), leg=piece.leg * homography[0, 0] / homography[2, 2])
    corners = mapped(piece.vertices, homography)
    zoom = math.sqrt(shapely.Polygon(corners).area / shapely.Polygon(piece.vertices).area)
    heading = np.array([math.cos(math.radians(piece.angle)), math.sin(math.radians(piece.angle))])
    dx, dy = mapped(piece.center + STEP * piece.leg * heading, homography) - (x, y)
    angle = math.degrees(math.atan2(dy, dx)) % 360
    return PieceInPerspective(
        piece.kind, (x, y), angle, piece.flipped, piece.leg * zoom, piece.outline, corners=corners
    )


def in_input(solution: Solution, to_input: Homography) -> Solution:
    """An answer that was found on a flat view, in the coordinates of the input."""
    if np.array_equal(to_input, np.eye(3)):
        return solution

    def pieces(flat: Sequence[Piece]) -> tuple[Piece, ...]:
        return tuple(_moved_piece(piece, to_input) for piece in flat)

    def place(found: re.Match[str]) -> str:
        x, y = mapped(np.array(found.groups(), float), to_input)
        return f"near ({x:.4g}, {y:.4g})"

    perspective = to_input if solution.perspective is None else to_input @ solution.perspective
    return replace(
        solution,
        message=_PLACE.sub(place, solution.message),
        silhouette=moved(solution.silhouette, to_input),
        solutions=tuple(map(pieces, solution.solutions)),
        closest=pieces(solution.closest),
        perspective=None if _is_zoom(perspective) else perspective,
    )


def gathered(figures: Sequence[Solution]) -> Solution:
    """One answer for an input. With several figures, it is solved only if every one is."""
    if len(figures) < 2:
        return figures[0] if figures else Solution("no_solution", f"not a tangram: {BLANK}")
    solved = sum(map(is_solved, figures))
    if solved == len(figures):
        return replace(figures[0], message=f"all {solved} figures solved", figures=tuple(figures))
    worst = max(figures, key=lambda figure: _GRAVITY.index(figure.status))
    why = "" if worst.status == "no_solution" else f"; {worst.message}"
    message = f"{solved} of {len(figures)} figures solved{why}"
    return Solution(worst.status, message, figures=tuple(figures))
