"""A silhouette is a shapely region, in the coordinates of its input."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from tangram_jax.geometry.pieces import TOTAL_AREA, PieceSet

type Silhouette = shapely.Geometry

GRID_BITS = 36  # that a union keeps, of the extent of its regions
FLOAT_BITS = 46  # and at most of their distance from the origin, to leave GEOS some to spare
LONGEST_OUTLINE = 600  # legs: 20 times the perimeter of the classic pieces
SPECK = 0.004  # of the area: smaller than a piece of any usual set
SPECK_OF_PIECE = 1 / 3  # of the smallest piece, once the set is known
PINHOLE = 0.001  # of the area
MOST_PINHOLES = 0.04  # of the area, all together
STROKE = 0.12  # of the stoutest part's thickness: a frame or a caption, if it is also drawn out
DRAWN_OUT = 80  # perimeter squared over area; the Stomachion's thinnest piece has 53
SHRINK_ERROR = 0.05  # of the radius: parts that touch at a point would pinch, which GEOS fumbles

# Unions and buffers take time and memory for each pair of sides that come near each other.
MOST_NEAR_PAIRS = 40_000
MOST_CROSSINGS = 2000
SIDES_PER_QUERY = 128


def leg_of(silhouette: Silhouette) -> float:
    """The length of a leg, if the pieces cover exactly this area."""
    return math.sqrt(silhouette.area / TOTAL_AREA)


def _grid_for(regions: Sequence[shapely.Geometry] | np.ndarray) -> float:
    bounds = shapely.total_bounds(regions)
    extent, magnitude = (bounds[2:] - bounds[:2]).max(), np.abs(bounds).max()
    return 2.0 ** max(math.frexp(extent)[1] - GRID_BITS, math.frexp(magnitude)[1] - FLOAT_BITS)


def union_of(regions: Sequence[shapely.Geometry] | np.ndarray) -> shapely.Geometry:
    """The union on a fine grid. Without one, GEOS can lose a piece whose sides nearly coincide."""
    if not len(regions) or shapely.is_empty(regions).all():
        return shapely.MultiPolygon()
    return shapely.set_precision(shapely.union_all(regions, grid_size=_grid_for(regions)), 0)


def difference_of(region: shapely.Geometry, other: shapely.Geometry) -> shapely.Geometry:
    """The difference, on the same grid as a union."""
    on_grid = shapely.difference(region, other, grid_size=_grid_for([region, other]))
    return shapely.set_precision(on_grid, 0)


def is_tangled(regions: Sequence[shapely.Geometry] | np.ndarray, reach: float = 0.0) -> bool:
    """Whether too many sides of some polygons cross, or come within `reach` of each other."""
    points, ring = shapely.get_coordinates(shapely.get_rings(regions), return_index=True)
    ends = np.stack([points[:-1], points[1:]], 1)[ring[:-1] == ring[1:]]
    if len(ends) ** 2 <= 2 * MOST_CROSSINGS:
        return False
    sides = shapely.linestrings(ends)
    boxes = shapely.box(*(ends.min(1) - reach).T, *(ends.max(1) + reach).T)
    tree, near, crossings = shapely.STRtree(sides), 0, 0
    for start in range(0, len(sides), SIDES_PER_QUERY):
        first, second = tree.query(boxes[start : start + SIDES_PER_QUERY])
        first += start
        is_new = second > first + 1
        if (near := near + is_new.sum()) > MOST_NEAR_PAIRS:
            return True
        crossings += shapely.crosses(sides[first[is_new]], sides[second[is_new]]).sum()
        if crossings > MOST_CROSSINGS:
            return True
    return False


def is_ragged(region: Silhouette) -> bool:
    """Whether the outline is so long that no pieces are worth measuring against it."""
    return region.length > LONGEST_OUTLINE * leg_of(region)


def _without_pinholes(part: shapely.Polygon, total: float) -> shapely.Polygon:
    holes = shapely.get_rings(part)[1:]
    sizes = shapely.area(shapely.polygons(holes))
    is_pinhole = sizes <= PINHOLE * total
    if not is_pinhole.any() or sizes[is_pinhole].sum() > MOST_PINHOLES * total:  # or a sieve
        return part
    return shapely.Polygon(part.exterior, list(holes[~is_pinhole]))


def tidied(region: shapely.Geometry, piece_set: PieceSet | None = None) -> Silhouette:
    """The region without specks, pinholes and pen strokes.

    Without a `piece_set`, whatever may be a piece of some set is kept.
    """
    is_one = isinstance(region, shapely.MultiPolygon) and shapely.get_num_geometries(region) == 1
    if is_one and region.area > 0 and not region.geoms[0].interiors:
        return region
    parts = shapely.get_parts(shapely.get_parts(region))
    speck = SPECK_OF_PIECE * piece_set.forms.areas.min() / TOTAL_AREA if piece_set else SPECK
    total = shapely.area(parts).sum()
    parts = parts[shapely.area(parts) > min(PINHOLE, speck) * total]
    parts = np.array([_without_pinholes(part, total) for part in parts], object)
    areas, lengths = shapely.area(parts), shapely.length(parts)
    is_thin = areas / lengths <= STROKE * (areas / lengths).max(initial=0)
    is_solid = ~(is_thin & (lengths**2 > DRAWN_OUT * areas))
    return shapely.MultiPolygon(list(parts[is_solid & (areas > speck * areas[is_solid].sum())]))


def _closing(region: shapely.Geometry, radius: float, shrink: float) -> shapely.Geometry | None:
    """The parts grown by `radius` and shrunk again, unless they are too tangled for that."""
    parts = shapely.simplify(shapely.get_parts(region), radius / 4, preserve_topology=False)
    if is_tangled(parts, 2 * radius):
        return None
    return union_of(shapely.buffer(parts, radius, quad_segs=4)).buffer(-shrink, quad_segs=4)


def closed(region: shapely.Geometry, radius: float) -> Silhouette:
    """The union of a region's parts, smoothed, with cracks narrower than twice `radius` filled."""
    closing = _closing(region, radius, (1 - SHRINK_ERROR) * radius)
    return tidied(region if closing is None else closing)


def sealed(region: shapely.Geometry, radius: float) -> Silhouette:
    """The region with cracks narrower than twice `radius` filled, and its outline left as it is."""
    closing = None if is_ragged(region) else _closing(region, radius, (1 + SHRINK_ERROR) * radius)
    return region if closing is None else union_of([region, closing])
