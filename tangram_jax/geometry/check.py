"""Judges seven polygons against a silhouette."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from jaxtyping import Float

from tangram_jax.geometry.pieces import AREAS, CORNER_COUNT, CORNERS, KINDS, SET
from tangram_jax.geometry.silhouette import Silhouette, union_of

Placed = tuple[str, Float[np.ndarray, "corners 2"]]  # a kind and its vertices

MAX_DEFORMATION = 0.01  # legs, on any side or diagonal
MAX_OVERLAP = 0.009  # of the pieces' area
MAX_STRAY = 0.14  # legs; real figures have rounded tips and filled cracks of nearly this size
MIN_IOU = 0.905
_SMOOTHING = 0.004  # legs: thins out a traced outline, and is within the limits' margin


@dataclass(frozen=True)
class Fit:
    """How well pieces fill a silhouette. `faults` is empty where they solve it."""

    iou: float
    overlap: float
    faults: tuple[str, ...]


def _spans(vertices: np.ndarray) -> np.ndarray:
    return np.sort([math.dist(p, q) for p, q in itertools.combinations(vertices.tolist(), 2)])


_TRUE_SPANS = {kind: _spans(CORNERS[k, : CORNER_COUNT[k]]) for k, kind in enumerate(KINDS)}


def _shape_faults(
    pieces: Sequence[Placed], polygons: np.ndarray, leg: float
) -> Iterator[tuple[int, str]]:
    for k, (kind, vertices) in enumerate(pieces):
        spans, wanted = _spans(vertices[: len(_TRUE_SPANS[kind]) + 1]) / leg, _TRUE_SPANS[kind]
        if len(spans) != len(wanted) or not polygons[k].is_valid:
            yield k, "is deformed: it has the wrong corners"
        elif (error := np.abs(spans - wanted).max()) > MAX_DEFORMATION:
            yield k, f"is deformed, or of the wrong size, by {error:.2f} legs"


def _overlap_faults(polygons: np.ndarray, area: float) -> Iterator[tuple[int, str]]:
    shared = np.triu(shapely.area(shapely.intersection(polygons[:, None], polygons)), 1)
    for first, second in np.argwhere(shared >= shared.max() / 4):
        yield (
            first,
            f"overlaps piece {second + 1}, by {shared[first, second] / area:.1%} of the figure",
        )


def check(pieces: Sequence[Placed], silhouette: Silhouette) -> Fit:
    """The fit, with each fault naming its piece by kind and by place in the list, from 1."""
    have, want = Counter(kind for kind, _ in pieces), Counter(KINDS[k] for k in SET)
    if have != want:
        counts = [
            f"{have[k]} of {k} instead of {want[k]}" for k in have | want if have[k] != want[k]
        ]
        return Fit(0.0, 0.0, (f"not the seven pieces: {', '.join(counts)}",))

    def named(faults: Iterator[tuple[int, str]]) -> list[str]:
        return [f"piece {k + 1} ({pieces[k][0]}) {fault}" for k, fault in faults]

    polygons = np.array([shapely.Polygon(vertices) for _, vertices in pieces])
    areas = shapely.area(polygons)
    # The median, so that one wrong piece doesn't get the others blamed.
    leg = math.sqrt(np.median(areas / [AREAS[KINDS.index(kind)] for kind, _ in pieces])) or 1.0
    if faults := named(_shape_faults(pieces, polygons, leg)):
        return Fit(0.0, 0.0, tuple(faults))

    region, union = silhouette.simplify(_SMOOTHING * leg), union_of(polygons)
    overlap = max(0.0, 1 - union.area / areas.sum())
    if overlap > MAX_OVERLAP:
        faults += named(_overlap_faults(polygons, areas.sum()))
    outside = ~shapely.covers(region.buffer(MAX_STRAY * leg, quad_segs=4), polygons)
    faults += named((k, "sticks out") for k in np.flatnonzero(outside).tolist())
    reach = union.buffer(MAX_STRAY * leg, quad_segs=4)
    if not reach.covers(region):
        bare = max(shapely.get_parts(region.difference(reach)), key=lambda part: part.area)
        x, y = shapely.get_coordinates(bare.point_on_surface())[0]
        faults.append(f"the silhouette is uncovered near ({x:.4g}, {y:.4g})")
    common = union.intersection(region).area
    iou = common / (union.area + region.area - common)
    if iou < MIN_IOU and not faults:
        faults.append(f"the fit is too loose: pieces and silhouette share {iou:.0%} of their area")
    return Fit(iou, overlap, tuple(faults))
