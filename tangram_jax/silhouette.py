"""A silhouette is a shapely region, in the coordinates of its input."""

import math

import shapely

from tangram_jax.pieces import TOTAL_AREA

Silhouette = shapely.Geometry

SPECK = 0.02  # of the area: a third of the smallest piece
PINHOLE = 0.001  # of the area
STROKE = 0.12  # of the stoutest part's thickness: a frame or a caption, never a piece


def leg_of(silhouette: Silhouette) -> float:
    """The small triangle's leg, if the pieces cover exactly this area."""
    return math.sqrt(silhouette.area / TOTAL_AREA)


def tidied(region: shapely.Geometry) -> Silhouette:
    """The region without specks, pinholes and pen strokes."""
    parts = [part for part in shapely.get_parts(region) if part.area > 0]
    if not parts:
        return shapely.MultiPolygon()
    total = sum(part.area for part in parts)

    def filled(part: shapely.Polygon) -> shapely.Polygon:
        holes = [ring for ring in part.interiors if shapely.Polygon(ring).area > PINHOLE * total]
        return shapely.Polygon(part.exterior, holes)

    parts = [filled(part) for part in parts if part.area > PINHOLE * total]
    stoutest = max((part.area / part.length for part in parts), default=0)
    parts = [part for part in parts if part.area / part.length > STROKE * stoutest]
    total = sum(part.area for part in parts)
    return shapely.MultiPolygon([part for part in parts if part.area > SPECK * total])


def closed(silhouette: Silhouette, radius: float) -> Silhouette:
    """The silhouette with every crack narrower than twice `radius` filled."""
    outline = silhouette.simplify(radius / 4)
    return tidied(outline.buffer(radius, join_style="mitre").buffer(-radius, join_style="mitre"))
