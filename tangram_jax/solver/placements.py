"""The ways to lay a remaining piece into a corner."""

import functools
import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Complex, Int

from puzzle_io.native import subroutine
from tangram_jax.geometry.outlines import (
    Outline,
    angles_of,
    as_complex,
    contact_lengths,
    crossbars,
    padded,
    sides_of,
    true_corners,
)
from tangram_jax.geometry.pieces import Forms, PieceSet, distinct_corners
from tangram_jax.solver.corners import ARRIVING, LEAVING, Corner
from tangram_jax.solver.edges import is_clear
from tangram_jax.solver.sums import Sums, is_sum, terms_of

# A convex corner of a form. Its sides are in the order ARRIVING, LEAVING.
TIP = np.dtype(
    [
        ("form", "i8"),
        ("shape", "i8"),
        ("area", "f8"),
        ("rank", "f8"),  # the higher, the sooner it is tried
        ("at", "c16"),
        ("angle", "f8"),
        ("directions", "c16", 2),
        ("lengths", "f8", 2),
    ],
    align=True,
)
PLACEMENT = np.dtype(
    [("form", "i8"), ("shape", "i8"), ("center", "c16"), ("turn", "c16"), ("promise", "f8")],
    align=True,
)

MOST_PLAY = math.radians(9)  # in the angle of a corner
SPAN_SLACK = 0.7  # of the errors at both ends, which are seldom both at their worst
STEADIER = 0.5  # an edge with this share of the other's play is the one to follow
SNUG = 1.0  # square legs of area that a matching angle or side is worth, in the order of trying


class Catalogue(NamedTuple):
    """A set of pieces, as the search needs it."""

    tips: np.ndarray  # of TIP
    sides: Int[np.ndarray, " forms"]
    corners: Complex[np.ndarray, "forms corners"]
    part_sides: Int[np.ndarray, "forms parts"]
    parts: Complex[np.ndarray, "forms parts corners"]
    length_terms: Int[np.ndarray, "shapes terms"]
    angle_terms: Int[np.ndarray, "shapes terms"]


class Stock(NamedTuple):
    """The pieces that are left, and what they can add up to."""

    left: Int[np.ndarray, " shapes"]
    lengths: Sums
    angles: Sums
    scratch: Complex[np.ndarray, " corners"]


def _convex_cover(forms: Forms, form: int) -> list[Outline]:
    """The form's convex parts, and chords to catch an edge that lies just between two of them."""
    rows = zip(forms.parts[form], forms.part_sides[form], strict=True)
    parts = [part[:sides] for part, sides in rows if sides]
    return parts + crossbars(forms.corners[form, : forms.sides[form]], parts)


@functools.lru_cache
def catalogue_of(piece_set: PieceSet) -> Catalogue:
    """The search's tables for a set."""
    forms, tips = piece_set.forms, []
    for form, k in distinct_corners(forms):
        outline = forms.corners[form, : forms.sides[form]]
        angle, sides = angles_of(outline)[k], sides_of(outline)[[k - 1, k]]
        if angle < math.pi:
            owner = form, forms.shapes[form], forms.areas[form], forms.areas[form]
            tips.append((*owner, as_complex(outline[k]), angle, sides / abs(sides), abs(sides)))
    outlines = [true_corners(shape.outline) for shape in piece_set.shapes]
    part_sides, parts = padded(
        [_convex_cover(forms, k) for k in range(len(forms.sides))], forms.corners.shape[1]
    )
    return Catalogue(
        tips=np.array(tips, TIP),
        sides=forms.sides,
        corners=as_complex(forms.corners),
        part_sides=part_sides,
        parts=as_complex(parts),
        length_terms=terms_of([contact_lengths(outline) for outline in outlines]),
        angle_terms=terms_of([angles_of(outline).tolist() for outline in outlines]),
    )


@subroutine
def _fits(
    catalogue: Catalogue, stock: Stock, edges: np.ndarray, placement: np.void, tolerance: float
) -> bool:
    form, center, turn = placement["form"], placement["center"], placement["turn"]
    for part in range(catalogue.part_sides.shape[1]):
        sides = catalogue.part_sides[form, part]
        for k in range(sides + 1):
            stock.scratch[k] = center + turn * catalogue.parts[form, part, k]
        if sides and not is_clear(edges, stock.scratch, sides, tolerance):
            return False
    return True


@subroutine
def _edge_to_follow(edges: np.ndarray, corner: Corner) -> int:
    """The edge whose direction is much surer, or else the one that ends sooner in a corner."""
    arriving = edges[corner["edges"][ARRIVING]]["play"]
    leaving = edges[corner["edges"][LEAVING]]["play"]
    is_much_surer = min(arriving, leaving) < STEADIER * max(arriving, leaving)
    if is_much_surer or corner["span"][ARRIVING] == corner["span"][LEAVING]:
        return ARRIVING if arriving < leaving else LEAVING
    return ARRIVING if corner["span"][ARRIVING] < corner["span"][LEAVING] else LEAVING


@subroutine
def _promise(stock: Stock, corner: Corner, tip: np.void, way: int, play: float) -> float:
    """How early to try a tip along one edge of a corner; 0 if what it leaves can't be filled."""
    spare = corner["angle"] - tip["angle"]
    if not is_sum(stock.angles, spare, play):
        return 0.0
    is_snug = spare < play
    promise = tip["rank"] + SNUG * is_snug
    for side in (ARRIVING, LEAVING):
        if (side == way or is_snug) and corner["span"][side] < np.inf:
            rest = corner["span"][side] - tip["lengths"][side]
            error = SPAN_SLACK * corner["span_error"][side]
            if not is_sum(stock.lengths, rest, error):
                return 0.0
            promise += SNUG * (rest < error)
    return promise


@subroutine
def list_placements(
    catalogue: Catalogue,
    stock: Stock,
    edges: np.ndarray,
    corner: Corner,
    tolerance: float,
    out: np.ndarray,
) -> int:
    """Writes the placements that fit a corner, until `out` is full, and returns their number."""
    play = edges[corner["edges"][ARRIVING]]["play"] + edges[corner["edges"][LEAVING]]["play"]
    play, way = min(play, MOST_PLAY), _edge_to_follow(edges, corner)
    direction, count = edges[corner["edges"][way]]["direction"], 0
    for k in range(len(catalogue.tips)):
        tip = catalogue.tips[k]
        if count == len(out):
            break
        promise = _promise(stock, corner, tip, way, play) if stock.left[tip["shape"]] else 0.0
        if promise > 0:
            placement, turn = out[count], direction * tip["directions"][way].conjugate()
            placement["form"], placement["shape"] = tip["form"], tip["shape"]
            placement["center"], placement["turn"] = corner["at"] - turn * tip["at"], turn
            placement["promise"] = promise
            count += _fits(catalogue, stock, edges, placement, tolerance)
    return count
