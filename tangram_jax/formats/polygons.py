"""Reads a silhouette that is given as polygons, in JSON."""

from collections.abc import Sequence

import numpy as np
import shapely

from puzzle_io import InputError
from puzzle_io.documents import check_version, position
from tangram_jax.geometry.silhouette import (
    MOST_CROSSINGS,
    MOST_NEAR_PAIRS,
    Silhouette,
    difference_of,
    is_tangled,
    union_of,
)

FORMAT_VERSION = 1
MAX_VERTICES = 5000
SMALLEST_EXTENT = 1e-30  # GEOS multiplies several coordinates, which must not underflow


def _region(filled: Sequence[np.ndarray], holes: Sequence[np.ndarray] = ()) -> Silhouette:
    rings = [*filled, *holes]
    if (count := sum(map(len, rings))) > MAX_VERTICES:
        raise InputError(f"{count} vertices are past the limit of {MAX_VERTICES}")
    if rings and 0 < np.ptp(np.concatenate(rings), axis=0).max() < SMALLEST_EXTENT:
        raise InputError(f"the polygons must be at least {SMALLEST_EXTENT:g} across")
    polygons = np.array([shapely.Polygon(ring) for ring in rings], object)
    if is_tangled(polygons):
        raise InputError(
            f"the polygons are too tangled: the limits are {MOST_CROSSINGS} crossings, "
            f"and {MOST_NEAR_PAIRS} pairs of sides that pass close to each other"
        )
    valid = shapely.make_valid(polygons, method="structure", keep_collapsed=False)
    region = union_of(valid[: len(filled)])
    if holes and region.area > 0:
        region = difference_of(region, union_of(valid[len(filled) :]))
    if not region.area > 0:
        raise InputError("the file holds no filled polygon")
    return shapely.MultiPolygon([part for part in shapely.get_parts(region) if part.area > 0])


def ring_from_json(ring: object, where: str) -> np.ndarray:
    """A polygon's vertices."""
    if not isinstance(ring, list) or len(ring) < 3:
        raise InputError(f"{where}: expected a list of three or more [x, y] vertices")
    corners = np.array([position(vertex, f"{where}[{k}]") for k, vertex in enumerate(ring)])
    return np.stack([corners.real, corners.imag], 1)


def pieces_from_json(document: object) -> list[tuple[str, np.ndarray]]:
    """The kind and the vertices of each piece of an answer."""
    document = document if isinstance(document, dict) else {}
    pieces = document.get("pieces")
    if not isinstance(pieces, list) or not all(isinstance(piece, dict) for piece in pieces):
        raise InputError("expected `pieces`, a list of objects with `kind` and `vertices`")
    check_version(document, FORMAT_VERSION)
    return [
        (str(piece.get("kind")), ring_from_json(piece.get("vertices"), f"pieces[{k}].vertices"))
        for k, piece in enumerate(pieces)
    ]


def silhouette_from_json(document: object) -> Silhouette:
    """The union of `polygons` less that of `holes`, or the union of an answer's `pieces`."""
    if isinstance(document, dict) and "pieces" in document:
        return _region([vertices for _, vertices in pieces_from_json(document)])
    if not isinstance(document, dict) or "polygons" not in document:
        raise InputError("expected an object with `polygons`, and perhaps `holes`")
    check_version(document, FORMAT_VERSION)
    if unknown := document.keys() - {"version", "name", "polygons", "holes"}:
        raise InputError(f"unknown key {min(unknown)!r}; expected `polygons` or `holes`")

    def rings_under(key: str) -> list[np.ndarray]:
        if not isinstance(rings := document.get(key, []), list):
            raise InputError(f"{key}: expected a list of polygons")
        return [ring_from_json(ring, f"{key}[{k}]") for k, ring in enumerate(rings)]

    return _region(rings_under("polygons"), rings_under("holes"))
