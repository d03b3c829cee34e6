"""Reads a silhouette that is given as polygons, in JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from puzzle_io import InputError
from puzzle_io.documents import check_version, position
from tangram_jax.geometry.silhouette import Silhouette, closed, leg_of, union_of

FORMAT_VERSION = 1
MAX_VERTICES = 5000
HAIRLINE = 2e-3  # legs: what rounded coordinates leave between pieces that touch


def _regions(rings: Sequence[Any]) -> list[shapely.Geometry]:
    if (count := sum(map(len, rings))) > MAX_VERTICES:
        raise InputError(f"{count} vertices are past the limit of {MAX_VERTICES}")
    polygons = [shapely.Polygon(ring) for ring in rings if len(ring) > 2]
    return list(shapely.make_valid(polygons, method="structure", keep_collapsed=False))


def _finished(region: shapely.Geometry) -> Silhouette:
    if not region.area > 0:
        raise InputError("the file holds no filled polygon")
    return closed(region, HAIRLINE * leg_of(region))


def ring_from_json(ring: Any, where: str) -> np.ndarray:
    """A polygon's vertices."""
    if not isinstance(ring, list) or len(ring) < 3:
        raise InputError(f"{where}: expected a list of three or more [x, y] vertices")
    corners = np.array([position(vertex, f"{where}[{k}]") for k, vertex in enumerate(ring)])
    return np.stack([corners.real, corners.imag], 1)


def pieces_from_json(document: Any) -> list[tuple[str, np.ndarray]]:
    """The kind and the vertices of each piece of an answer."""
    pieces = document.get("pieces") if isinstance(document, dict) else None
    if not isinstance(pieces, list) or not all(isinstance(piece, dict) for piece in pieces):
        raise InputError("expected `pieces`, a list of objects with `kind` and `vertices`")
    check_version(document, FORMAT_VERSION)
    return [
        (str(piece.get("kind")), ring_from_json(piece.get("vertices"), f"pieces[{k}].vertices"))
        for k, piece in enumerate(pieces)
    ]


def silhouette_from_json(document: Any) -> Silhouette:
    """The union of `polygons` less that of `holes`, or the union of an answer's `pieces`."""
    if isinstance(document, dict) and "pieces" in document:
        rings = [vertices for _, vertices in pieces_from_json(document)]
        return _finished(union_of(_regions(rings)))
    if not isinstance(document, dict) or "polygons" not in document:
        raise InputError("expected an object with `polygons`, and perhaps `holes`")
    check_version(document, FORMAT_VERSION)
    if unknown := document.keys() - {"version", "name", "polygons", "holes"}:
        raise InputError(f"unknown key {min(unknown)!r}; expected `polygons` or `holes`")

    def union(key: str) -> shapely.Geometry:
        if not isinstance(rings := document.get(key, []), list):
            raise InputError(f"{key}: expected a list of polygons")
        return union_of(_regions([ring_from_json(r, f"{key}[{k}]") for k, r in enumerate(rings)]))

    return _finished(union("polygons").difference(union("holes")))
