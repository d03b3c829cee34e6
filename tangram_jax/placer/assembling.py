"""Lets the network place the pieces, most confident first, with no test and no backtracking."""

from collections.abc import Callable
from typing import cast

import jax
import numpy as np
import shapely
from jaxtyping import Array, PyTree

from tangram_jax.geometry.convex import outlines_of
from tangram_jax.geometry.pieces import CORNERS, KIND_OF_FORM, SET, Piece, Poses, pieces_of
from tangram_jax.geometry.raster import painted
from tangram_jax.geometry.silhouette import Silhouette, closed, leg_of
from tangram_jax.placer import canvas as canvases
from tangram_jax.placer.canvas import CELLS_PER_LEG, NO_PIECE
from tangram_jax.placer.network import Placements, Placer

MARGIN = 0.25  # legs of empty cells around the figure
MAX_EDGES = 28
SEAM = 0.03  # legs: half the width of the cracks that are closed first
SIZES = np.linspace(1, 0.96, 5).tolist()  # of the pieces, over what the area suggests
TOUCHING = 0.04  # square legs that pieces share, at most: a two-hundredth of their area

# From edges and the pieces left of each kind, to log probabilities and corrections.
Network = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def _size_between(poses: Poses) -> float:
    """The size that leaves room at these poses. A bold outline makes the area overstate it."""
    first, second = np.triu_indices(len(poses), 1)
    for size in SIZES:
        pieces = shapely.polygons(outlines_of(CORNERS, poses, size)[:, :4])
        if shapely.area(shapely.intersection(pieces[first], pieces[second])).sum() < TOUCHING:
            break
    return size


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
        edges = canvases.edges_of(canvas, MAX_EDGES)
        if not (count := np.count_nonzero(edges[:, 4])):
            break
        log_probabilities, corrections = network(edges, left)
        candidates = log_probabilities[:count, :, :NO_PIECE]
        edge, end, choice = map(int, np.unravel_index(candidates.argmax(), candidates.shape))
        poses.append(
            canvases.pose_of(edges[edge], end, choice, corrections[edge, end].astype(float))
        )
        left[KIND_OF_FORM[int(poses[-1][0])]] -= 1
        canvas = canvases.without(canvas, poses[-1])
    laid = np.reshape(poses, (-1, 4))
    size = _size_between(laid)
    return pieces_of(laid / [1, size, size, 1], size * canvas.leg / zoom, origin)


def network_with(parameters: PyTree[Array], width: float = 1.0) -> Network:
    """The placer with these parameters, as a function of NumPy arrays."""

    @jax.jit
    def forward(parameters: PyTree[Array], edges: Array, left: Array) -> tuple[Array, Array]:
        outputs = Placer(width).apply({"params": parameters}, edges[None], left[None])
        logits, corrections = cast(Placements, outputs)
        return jax.nn.log_softmax(logits[0]), corrections[0]

    parameters = jax.device_put(parameters)

    def network(edges: np.ndarray, left: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return jax.device_get(forward(parameters, edges.astype(np.float32), left.astype(np.uint8)))

    return network
