"""A silhouette is a shapely region, in the coordinates of its input."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import shapely

from tangram_jax.geometry.pieces import TOTAL_AREA

Silhouette: TypeAlias = shapely.Geometry

_GRID_BITS = 36
SPECK = 0.02  # of the area: a third of the smallest piece
PINHOLE = 0.001  # of the area
MOST_PINHOLES = 0.04  # of the area, all together
STROKE = 0.12  # of the stoutest part's thickness: a frame or a caption, never a piece


def leg_of(silhouette: Silhouette) -> float:
    """The small triangle's leg, if the pieces cover exactly this area."""
    return math.sqrt(silhouette.area / TOTAL_AREA)


def union_of(regions: Sequence[shapely.Geometry] | np.ndarray) -> shapely.Geometry:
    """The union on a fine grid. Without one, GEOS can lose a piece whose sides nearly coincide."""
    if not len(regions) or shapely.is_empty(regions).all():
        return shapely.MultiPolygon()
    extent = np.abs(shapely.total_bounds(regions)).max()
    on_grid = shapely.union_all(regions, grid_size=2.0 ** (math.frexp(extent)[1] - _GRID_BITS))
    return shapely.set_precision(on_grid, 0)


def tidied(region: shapely.Geometry) -> Silhouette:
    """The region without specks, pinholes and pen strokes."""
    parts = [part for part in shapely.get_parts(region) if part.area > 0]
    if not parts:
        return shapely.MultiPolygon()
    total = sum(part.area for part in parts)

    def filled(part: shapely.Polygon) -> shapely.Polygon:
        sizes = shapely.area(shapely.polygons(shapely.get_rings(part)[1:]))
        is_pinhole = sizes <= PINHOLE * total
        if sizes[is_pinhole].sum() > MOST_PINHOLES * total:  # a sieve is not a solid
            return part
        return shapely.Polygon(part.exterior, list(shapely.get_rings(part)[1:][~is_pinhole]))

    parts = [filled(part) for part in parts if part.area > PINHOLE * total]
    stoutest = max((part.area / part.length for part in parts), default=0)
    parts = [part for part in parts if part.area / part.length > STROKE * stoutest]
    total = sum(part.area for part in parts)
    return shapely.MultiPolygon([part for part in parts if part.area > SPECK * total])


def closed(region: shapely.Geometry, radius: float) -> Silhouette:
    """The union of a region's parts, with every crack narrower than twice `radius` filled."""
    parts = shapely.simplify(shapely.get_parts(region), radius / 4)
    grown = union_of(shapely.buffer(parts, radius, quad_segs=4))
    # A trace less, or parts that touch at a point would pinch, which GEOS handles badly.
    return tidied(grown.buffer(-0.95 * radius, quad_segs=4))
