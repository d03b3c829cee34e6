"""Lets the network place the pieces, surest first. Nothing is tested and nothing is taken back."""

from collections.abc import Callable

import numpy as np
import shapely

from tangram_jax.geometry.pieces import KIND_OF_FORM, SET, Piece, pieces_of
from tangram_jax.geometry.raster import painted
from tangram_jax.geometry.silhouette import Silhouette, closed, leg_of
from tangram_jax.placer import canvas as canvases
from tangram_jax.placer.canvas import CELLS_PER_LEG, NO_PIECE

MARGIN = 0.25  # legs of empty cells around the figure
EDGE_ROOM = 28
SEAM = 0.03  # legs: half the width of the cracks that are closed first

# From edges and the pieces left of each kind, to log chances and corrections.
Network = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def place_pieces(network: Network, silhouette: Silhouette) -> tuple[Piece, ...]:
    """The pieces as the network lays them: seven, unless it runs out of room."""
    leg = leg_of(silhouette)
    low, high = np.reshape(silhouette.bounds, (2, 2))
    origin, zoom = low - MARGIN * leg, CELLS_PER_LEG / leg
    columns, rows = np.ceil((high - origin + MARGIN * leg) * zoom).astype(int)
    region = shapely.transform(closed(silhouette, SEAM * leg), lambda xy: (xy - origin) * zoom)
    mask = painted(region, (rows, columns))
    canvas, left, poses = canvases.canvas_of(mask), np.bincount(SET), []
    while left.any():
        edges = canvases.edges_of(canvas, EDGE_ROOM)
        if not (count := np.count_nonzero(edges[:, 4])):
            break
        chances, corrections = network(edges, left)
        offers = chances[:count, :, :NO_PIECE]
        edge, end, choice = map(int, np.unravel_index(offers.argmax(), offers.shape))
        poses.append(
            canvases.pose_of(edges[edge], end, choice, corrections[edge, end].astype(float))
        )
        left[KIND_OF_FORM[int(poses[-1][0])]] -= 1
        canvas = canvases.without(canvas, poses[-1])
    return pieces_of(np.reshape(poses, (-1, 4)), canvas.leg / zoom, origin)
