"""Replaces a traced silhouette by the exact one that a vector drawing's outlines enclose."""

from collections.abc import Sequence

import numpy as np
import shapely

from tangram_jax.geometry.outlines import Outline
from tangram_jax.geometry.silhouette import Silhouette, is_tangled, leg_of, union_of

MOST_CORNERS = 2000  # near one figure
BLUR = 2.0  # pixels by which tracing rounds a tip
STROKE = 0.04  # legs by which a shape's stroke may move what is seen of it


def snapped(traced: Silhouette, grain: float, outlines: Sequence[Outline]) -> Silhouette | None:
    """The cells between `outlines` that `traced` covers, if together they look just like it."""
    low, high = np.reshape(traced.bounds, (2, 2))
    points, starts = np.vstack(outlines), np.cumsum([0, *map(len, outlines[:-1])])
    overlaps = (np.minimum.reduceat(points, starts) < high) & (
        np.maximum.reduceat(points, starts) > low
    )
    near = [outlines[k] for k in np.flatnonzero(overlaps.all(1)).tolist()]
    if not 0 < sum(map(len, near)) <= MOST_CORNERS:
        return None
    polygons = np.array([shapely.Polygon(ring) for ring in near])
    if is_tangled(polygons):
        return None
    cells = shapely.get_parts(shapely.polygonize([union_of(shapely.get_exterior_ring(polygons))]))
    smooth = traced.simplify(grain / 2)
    is_covered = shapely.area(shapely.intersection(cells, smooth)) > shapely.area(cells) / 2
    exact = union_of(cells[is_covered])
    reach = BLUR * grain + STROKE * leg_of(traced)
    is_same = exact.buffer(reach).covers(smooth) and smooth.buffer(reach).covers(exact)
    return exact if is_same else None
