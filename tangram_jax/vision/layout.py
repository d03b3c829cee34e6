"""Gathers the shapes on a sheet into figures."""

import functools
from typing import NamedTuple

import numpy as np
import shapely

from tangram_jax.geometry.pieces import TOTAL_AREA, PieceSet
from tangram_jax.geometry.silhouette import Silhouette, leg_of, tidied
from tangram_jax.vision.marks import is_ragged

NEAR = 0.25  # legs: parts this close are one figure. Printed figures stand twice as far apart
SMOOTHING = 0.5  # pixels
STOUTEST_FIGURE = 0.71  # legs of area for each of outline, as in the square
THINNEST = 0.5  # of the thinnest piece, on a sheet's usual scale: anything thinner is lettering
WOBBLE = 0.03  # legs
MOST_CORNERS = 2  # times those of all the pieces
LIKE_A_PIECE = 0.08  # in the logarithms of how round and how convex a shape is


class Cluster(NamedTuple):
    """Regions, and the two lots that their widest gap parts them into."""

    regions: list[Silhouette]
    halves: tuple["Cluster", ...] = ()
    gap: float = 0.0


def joined(regions: list[Silhouette] | np.ndarray) -> Silhouette:
    """Regions that don't overlap, as one."""
    return shapely.multipolygons(shapely.get_parts(regions))


def usual(values: np.ndarray, areas: np.ndarray) -> float:
    """The median of some regions' values, by area."""
    order = np.argsort(values)
    return float(values[order][np.searchsorted(np.cumsum(areas[order]), areas.sum() / 2)])


def _smooth(regions: list[Silhouette] | np.ndarray) -> np.ndarray:
    return shapely.simplify(regions, SMOOTHING)


@functools.cache
def _polygons(piece_set: PieceSet) -> np.ndarray:
    return np.array([shapely.Polygon(outline) for _, outline in piece_set.members])


def _traits(polygons: np.ndarray) -> np.ndarray:
    areas = shapely.area(polygons)
    hulls = shapely.area(shapely.convex_hull(polygons))
    return np.log([shapely.length(polygons) ** 2 / areas, hulls / areas]).T


def is_loose_pieces(region: Silhouette, piece_set: PieceSet) -> bool:
    """Whether each part of a region is shaped like a single piece."""
    traits = _traits(_smooth(shapely.get_parts(region)))
    unlike = np.abs(traits[:, None] - _traits(_polygons(piece_set))).max(2)
    return bool((unlike.min(1) < LIKE_A_PIECE).all())


def is_angular(region: Silhouette, piece_set: PieceSet, smallest_leg: float) -> bool:
    """Whether a region is large enough to tell, and has few enough corners, to be a figure."""
    if (leg := leg_of(region)) < smallest_leg:
        return False
    corners = shapely.get_num_coordinates(
        tidied(region, piece_set).simplify(WOBBLE * leg + 2 * SMOOTHING)
    )
    return corners <= MOST_CORNERS * shapely.get_num_coordinates(_polygons(piece_set)).sum()


def _without_lettering(shapes: np.ndarray, piece_set: PieceSet) -> np.ndarray:
    areas, pieces = shapely.area(shapes), _polygons(piece_set)
    stoutness = areas / shapely.length(shapes)
    thinnest = (shapely.area(pieces) / shapely.length(pieces)).min() / STOUTEST_FIGURE
    return shapes[stoutness > THINNEST * thinnest * usual(stoutness, areas)]


def _labels(shapes: np.ndarray) -> np.ndarray:
    """A number for each shape, shared by those near each other. A larger figure reaches farther."""
    smooth, areas = _smooth(shapes), shapely.area(shapes)
    tree, labels = shapely.STRtree(smooth), np.arange(len(shapes))
    while True:
        sizes = np.bincount(labels, areas)[labels]
        first, second = tree.query(smooth, "dwithin", NEAR * np.sqrt(sizes / TOTAL_AREA))
        is_new = labels[first] != labels[second]
        if not is_new.any():
            return labels
        for a, b in zip(first[is_new], second[is_new], strict=True):
            labels[labels == labels[a]] = labels[b]


def groups_of(shapes: np.ndarray, piece_set: PieceSet) -> list[Silhouette]:
    """Shapes that touch or nearly touch, without captions, bullets and specks."""
    if not len(shapes):
        return []
    shapes = _without_lettering(shapes, piece_set)
    labels = _labels(shapes)
    groups = np.array([joined(shapes[labels == label]) for label in np.unique(labels)])
    return list(groups[~is_ragged(_smooth(groups), piece_set)])


def clustered(regions: list[Silhouette]) -> Cluster:
    """Joins the two nearest clusters until one is left (single linkage)."""
    smooth = _smooth(regions)
    first, second = np.triu_indices(len(regions), 1)
    gaps = shapely.distance(smooth[first], smooth[second])
    clusters, labels = [Cluster([region]) for region in regions], np.arange(len(regions))
    for pair in np.argsort(gaps):
        if (a := labels[first[pair]]) != (b := labels[second[pair]]):
            halves = clusters[a], clusters[b]
            clusters[a] = Cluster(halves[0].regions + halves[1].regions, halves, gaps[pair])
            labels[labels == b] = a
    return clusters[labels[0]]


def in_reading_order(regions: list[Silhouette]) -> list[int]:
    """The indices of regions row by row, from the top left."""
    left, top, _, bottom = shapely.bounds(regions).T
    middles, rows, end = (top + bottom) / 2, np.zeros(len(regions), int), -np.inf
    row = 0
    for k in np.argsort(middles):
        if middles[k] > end:
            row, end = row + 1, bottom[k]
        rows[k] = row
    return np.lexsort([left, rows]).tolist()
