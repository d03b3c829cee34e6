"""Verifies polished pieces, and draws in any sharp tip that the pixels have cut short.

A wedge of 12° is thinner than a pixel for its last five pixels, so a picture ends before it does.
"""

from dataclasses import replace

import numpy as np
import shapely

from tangram_jax.geometry.check import Fit, fit_of
from tangram_jax.geometry.pieces import Piece, PieceSet
from tangram_jax.geometry.silhouette import Silhouette

CLOSE_FIT = 0.98  # intersection over union: a looser fit has more wrong with it than its tips
LONGEST_PULL = 4  # pixels
INSIDE_LIMIT = 0.9  # of the deviation allowed: where a tip is pulled to


def _drawn_in(piece: Piece, silhouette: Silhouette, reach: float, longest: float) -> Piece:
    lines = shapely.shortest_line(shapely.points(piece.vertices), silhouette)
    line = lines[np.argmax(shapely.length(lines))]
    if not reach < line.length < reach + longest:
        return piece
    tip, nearest = shapely.get_coordinates(line)
    x, y = piece.center + (nearest - tip) * (1 - reach / line.length)
    return replace(piece, center=(float(x), float(y)))


def settled_on(
    silhouette: Silhouette, grain: float, pieces: tuple[Piece, ...], piece_set: PieceSet
) -> tuple[tuple[Piece, ...], Fit]:
    """The pieces with their fit. They are moved only if that turns them into a solution."""

    def fit(some: tuple[Piece, ...]) -> Fit:
        return fit_of([(p.kind, p.vertices) for p in some], some[0].leg, silhouette, piece_set)

    if not (first := fit(pieces)).faults or first.iou < CLOSE_FIT or not grain:
        return pieces, first
    reach = INSIDE_LIMIT * piece_set.limits.deviation * pieces[0].leg
    moved = tuple(_drawn_in(piece, silhouette, reach, LONGEST_PULL * grain) for piece in pieces)
    if moved == pieces or (second := fit(moved)).faults:
        return pieces, first
    return moved, second
