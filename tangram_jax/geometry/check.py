"""Judges polygons against a set of pieces and a silhouette."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from jaxtyping import Float, Int

from tangram_jax.geometry.measures import Segments, common_areas, farthest, segments_of
from tangram_jax.geometry.outlines import Outline, as_complex
from tangram_jax.geometry.pieces import TANGRAM, Limits, PieceSet
from tangram_jax.geometry.silhouette import Silhouette, is_ragged, tidied

Placed = tuple[str, Float[np.ndarray, "corners 2"]]  # a kind and its vertices
Faults = Iterator[tuple[int, str]]  # the index of a piece, and what is wrong with it

MAX_DEFORMATION = 0.01  # legs, on any side or diagonal
STEPS_PER_LIMIT = 14  # how finely the deviation is sampled
NAMED_OVERLAP = 0.25  # of the worst overlap: lesser ones go unmentioned
EXACT = 2e-5  # legs, and of the area: what writing coordinates with six digits does to a fit


@dataclass(frozen=True)
class Fit:
    """How well pieces fill a silhouette. `faults` is empty where they solve it."""

    iou: float
    overlap: float
    faults: tuple[str, ...]
    deviation: float | None = None  # legs; None where the pieces themselves are wrong

    def __str__(self) -> str:
        if self.iou == 1:
            return "an exact fit"
        share = math.floor(1000 * self.iou) / 1000  # so that only an exact fit reads 100%
        return f"a fit of {share:.1%}, and a largest deviation of {self.deviation or 0:.2g} legs"


def _deformation(vertices: Outline, outline: Outline) -> float:
    """The largest error in a side or diagonal, from the best corner and in either direction."""
    given, true = as_complex(vertices), as_complex(outline)
    spans, true_spans = abs(given - given[:, None]), abs(true - true[:, None])
    forwards = (np.arange(len(true)) + np.arange(len(true))[:, None]) % len(true)
    orders = np.vstack([forwards, forwards[:, ::-1]])
    errors = abs(spans[orders[:, :, None], orders[:, None]] - true_spans)
    return float(errors.max((1, 2)).min())


def _shape_faults(
    pieces: Sequence[Placed], polygons: np.ndarray, leg: float, piece_set: PieceSet
) -> Faults:
    outlines = dict(piece_set.members)
    for k, (kind, vertices) in enumerate(pieces):
        if len(vertices) != len(outlines[kind]) or not polygons[k].is_valid:
            yield k, "is deformed: it has the wrong corners"
        elif (error := _deformation(vertices / leg, outlines[kind])) > MAX_DEFORMATION:
            yield k, f"is deformed, or of the wrong size, by {error:.2f} legs"


def _named(pieces: Sequence[Placed], faults: Faults) -> list[str]:
    return [f"piece {k + 1} ({pieces[k][0]}) {fault}" for k, fault in faults]


def _overlap_faults(shares: Float[np.ndarray, "pieces pieces"]) -> Faults:
    for first, second in np.argwhere(shares >= NAMED_OVERLAP * shares.max()):
        yield first, f"overlaps piece {second + 1}, by {shares[first, second]:.1%} of the figure"


def _sides(pieces: Sequence[Placed]) -> tuple[Segments, Int[np.ndarray, " segments"]]:
    """Every side, with the inside where a region has it, and the piece that it belongs to."""
    counts = np.array([len(vertices) for _, vertices in pieces])
    starts = as_complex(np.concatenate([vertices for _, vertices in pieces]))
    owners, following = np.repeat(np.arange(len(pieces)), counts), np.arange(len(starts)) + 1
    following[counts.cumsum() - 1] -= counts
    sides = np.stack([starts, starts[following]], 1)
    turning = np.bincount(owners, (sides[:, 0] + sides[:, 1]).real * np.diff(sides)[:, 0].imag)
    return np.where(turning[owners, None] > 0, sides, sides[:, ::-1]), owners


def _fit(pieces: Sequence[Placed], leg: float, silhouette: Silhouette, limits: Limits) -> Fit:
    (sides, owners), outline = _sides(pieces), segments_of(silhouette)
    reach, faults = limits.deviation * leg, []
    step = reach / STEPS_PER_LIMIT

    shared = common_areas(sides, owners, sides, owners)
    total, shared = shared.trace(), np.triu(shared, 1)
    overlap = min(max(0.0, shared.sum() / total), 1.0)
    if overlap > limits.overlap:
        faults += _named(pieces, _overlap_faults(shared / total))

    outside, (bare, where) = farthest(sides, outline, step)[0], farthest(outline, sides, step)
    if outside > reach:
        strays = np.array(
            [farthest(sides[owners == k], outline, step)[0] for k in range(len(pieces))]
        )
        worst = np.flatnonzero(strays >= min(reach, strays.max())).tolist()
        faults += _named(pieces, ((k, "sticks out") for k in worst))
    if bare > reach:
        faults.append(f"the silhouette is uncovered near ({where.real:.4g}, {where.imag:.4g})")

    # What two pieces share is taken to lie on the silhouette, which can only lower the score.
    on_silhouette = common_areas(sides, owners, outline, np.zeros(len(outline), owners.dtype)).sum()
    iou = max(0.0, on_silhouette - shared.sum()) / (total + silhouette.area - on_silhouette)
    if iou < limits.iou and not faults:
        faults.append(f"the fit is too loose: pieces and silhouette share {iou:.0%} of their area")
    deviation = max(outside, bare) / leg
    if max(deviation, 1 - iou) < EXACT:
        return Fit(1.0, 0.0, (), 0.0)
    return Fit(float(min(iou, 1 - EXACT)), float(overlap), tuple(faults), deviation)


def fit_of(
    pieces: Sequence[Placed], leg: float, silhouette: Silhouette, piece_set: PieceSet
) -> Fit:
    """The fit of pieces whose shapes are right. Specks count against it, but are no fault."""
    fit = _fit(pieces, leg, silhouette, piece_set.limits)
    if fit.faults and (parts := shapely.get_num_geometries(silhouette)) > 1:
        kept = tidied(silhouette, piece_set)
        if 0 < shapely.get_num_geometries(kept) < parts:
            return replace(fit, faults=_fit(pieces, leg, kept, piece_set.limits).faults)
    return fit


def check(pieces: Sequence[Placed], silhouette: Silhouette, piece_set: PieceSet = TANGRAM) -> Fit:
    """The fit, with each fault naming its piece by kind and by place in the list, from 1."""
    have, want = (Counter(kind for kind, _ in some) for some in (pieces, piece_set.members))
    if have != want:
        counts = [
            f"{have[k]} of {k} instead of {want[k]}" for k in have | want if have[k] != want[k]
        ]
        return Fit(0.0, 0.0, (f"not the set's pieces: {', '.join(counts)}",))
    if is_ragged(silhouette):
        return Fit(0.0, 0.0, ("the silhouette's outline is far longer than that of any pieces",))
    polygons = np.array([shapely.Polygon(vertices) for _, vertices in pieces])
    areas = {kind: shapely.Polygon(outline).area for kind, outline in piece_set.members}
    # The median, so that one wrong piece doesn't get the others blamed.
    leg = math.sqrt(np.median(shapely.area(polygons) / [areas[kind] for kind, _ in pieces])) or 1.0
    if faults := _named(pieces, _shape_faults(pieces, polygons, leg, piece_set)):
        return Fit(0.0, 0.0, tuple(faults))
    return fit_of(pieces, leg, silhouette, piece_set)
