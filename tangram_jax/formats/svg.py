"""Reads the silhouette that an SVG shows."""

import io
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import numpy as np
import shapely

from puzzle_io import InputError
from puzzle_io.documents import MAX_DOCUMENT_BYTES
from puzzle_io.files import PathLike, read_bytes
from tangram_jax.geometry.silhouette import Silhouette, union_of

MAX_VERTICES = 5000
MAX_SVG_COPIES = 16  # of `use`, which can double the drawing each time
_CURVE_SAMPLES = np.linspace(0, 1, 9)


def _regions(rings: Sequence[Any]) -> list[shapely.Geometry]:
    if (count := sum(map(len, rings))) > MAX_VERTICES:
        raise InputError(f"{count} vertices are past the limit of {MAX_VERTICES}")
    polygons = [shapely.Polygon(ring) for ring in rings if len(ring) > 2]
    return list(shapely.make_valid(polygons, method="structure", keep_collapsed=False))


def _finished(region: shapely.Geometry) -> Silhouette:
    if not region.area > 0:
        raise InputError("the file holds no filled polygon")
    return region


def _painted(rings: Sequence[np.ndarray], even_odd: bool) -> shapely.Geometry:
    """The inside of one SVG shape under its fill rule."""
    rings = [ring for ring in rings if len(ring) > 2]
    regions = _regions(rings)
    turns = [1 if shapely.LinearRing(ring).is_ccw else -1 for ring in rings]
    lines = union_of([shapely.LinearRing(ring) for ring in rings])
    faces = shapely.get_parts(shapely.polygonize([lines]))
    inside = shapely.contains(np.array(regions)[:, None], shapely.point_on_surface(faces))
    winding = np.array(turns, int) @ inside
    return union_of(faces[(winding % 2 if even_odd else winding) != 0])


def _svg_layers(data: bytes) -> list[tuple[shapely.Geometry, str]]:
    import svgelements as svg

    def ring(part: Any) -> np.ndarray:
        straight = (svg.Move, svg.Line, svg.Close)
        points = [
            point
            for segment in part
            for point in (
                [segment.end] if isinstance(segment, straight) else segment.npoint(_CURVE_SAMPLES)
            )
        ]
        return np.array([tuple(point) for point in points], float).reshape(-1, 2)

    copies = sum(node.tag.endswith("use") for node in ElementTree.fromstring(data).iter())
    if copies > MAX_SVG_COPIES:
        raise InputError(f"{copies} `use` elements are past the limit of {MAX_SVG_COPIES}")
    shapes = [
        shape
        for shape in svg.SVG.parse(io.BytesIO(data)).elements()
        if isinstance(shape, svg.Shape) and shape.fill is not None and shape.fill.alpha
        if shape.values.get("visibility") != "hidden"
    ]
    outlines = [[ring(part) for part in abs(svg.Path(shape)).as_subpaths()] for shape in shapes]
    _regions([part for outline in outlines for part in outline])  # refuses too many vertices
    return [
        (_painted(outline, shape.values.get("fill-rule") == "evenodd"), shape.fill.hexrgb)
        for shape, outline in zip(shapes, outlines, strict=True)
        if any(len(part) > 2 for part in outline)
    ]


def silhouette_from_svg(path: PathLike) -> Silhouette:
    """The filled shapes of an SVG. Shapes in the colour of the background cut holes."""
    data = read_bytes(path, MAX_DOCUMENT_BYTES)
    try:
        layers = _svg_layers(data)
    except InputError:
        raise
    except (ElementTree.ParseError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"malformed SVG: {error}") from None
    paper = "#ffffff" if len({colour for _, colour in layers}) > 1 else None
    if len(layers) > 1:
        (ground, colour), rest = layers[0], union_of([region for region, _ in layers[1:]])
        if ground.covers(rest) and ground.area > 0.999 * ground.envelope.area > 1.02 * rest.area:
            paper, layers = colour, layers[1:]
    region: shapely.Geometry = shapely.MultiPolygon()
    for layer, colour in layers:
        cuts = colour == paper and region.intersection(layer).area > 0.5 * layer.area
        region = region.difference(layer) if cuts else union_of([region, layer])
    return _finished(region)
