"""Sets of pieces, and pieces in place.

Lengths are in legs. Every set covers 8 square legs, so a leg is the short side of the classic
tangram's small triangle.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely
from jaxtyping import Float, Int

from tangram_jax.geometry.outlines import (
    Outline,
    convex_parts,
    mirrored,
    padded,
    true_corners,
    turns_onto,
)

TOTAL_AREA = 8.0
ANGLE_DIGITS = 9  # so that 359.99999999999994 degrees are 0

# A pose is a row `(form, x, y, radians)`, about the mean of the piece's vertices.
Poses = Float[np.ndarray, "pieces 4"]


class Limits(NamedTuple):
    """How far a solution may be from its silhouette."""

    deviation: float  # legs by which a piece sticks out, or the silhouette stays bare
    overlap: float  # of the pieces' area
    iou: float


class Shape(NamedTuple):
    """Congruent pieces, which can swap places."""

    kinds: tuple[str, ...]  # the name of each
    outline: Outline  # about the mean of its vertices


class Forms(NamedTuple):
    """A set as tables, for compiled code.

    A form is a shape as it is, or turned over where that makes a difference. Those turned over
    come last. Outlines are closed and padded by going round again.
    """

    shapes: Int[np.ndarray, " forms"]
    areas: Float[np.ndarray, " forms"]
    symmetries: Int[np.ndarray, " forms"]  # turns that leave it looking the same
    sides: Int[np.ndarray, " forms"]
    corners: Float[np.ndarray, "forms corners 2"]
    part_sides: Int[np.ndarray, "forms parts"]  # of its convex parts; 0 pads
    parts: Float[np.ndarray, "forms parts corners 2"]


@dataclass(frozen=True, eq=False)
class PieceSet:
    """The pieces of a dissection puzzle. `piece_set` makes one from polygons."""

    shapes: tuple[Shape, ...]
    limits: Limits

    def __len__(self) -> int:
        return len(self.members)

    @functools.cached_property
    def members(self) -> tuple[tuple[str, Outline], ...]:
        """The kind and the outline of each piece."""
        return tuple((kind, shape.outline) for shape in self.shapes for kind in shape.kinds)

    @functools.cached_property
    def counts(self) -> Int[np.ndarray, " shapes"]:
        """How many pieces have each shape."""
        return np.array([len(shape.kinds) for shape in self.shapes], np.int64)

    @functools.cached_property
    def forms(self) -> Forms:
        """The set as tables."""
        fronts = [true_corners(shape.outline) for shape in self.shapes]
        handed = [k for k, front in enumerate(fronts) if not turns_onto(front, mirrored(front))]
        outlines = fronts + [mirrored(fronts[k]) for k in handed]
        width = max(map(len, outlines)) + 1
        (sides,), (corners,) = padded([outlines], width)
        part_sides, parts = padded([convex_parts(outline) for outline in outlines], width)
        return Forms(
            shapes=np.array([*range(len(fronts)), *handed], np.int64),
            areas=np.array([shapely.Polygon(outline).area for outline in outlines]),
            symmetries=np.array([turns_onto(outline, outline) for outline in outlines], np.int64),
            sides=sides,
            corners=corners,
            part_sides=part_sides,
            parts=parts,
        )

    @functools.cached_property
    def perimeter(self) -> float:
        """Of all the pieces together."""
        return sum(shapely.LinearRing(outline).length for _, outline in self.members)

    @functools.cached_property
    def inradii(self) -> Float[np.ndarray, " shapes"]:
        """The radius of the largest disc that fits into each shape."""
        polygons = [shapely.Polygon(shape.outline) for shape in self.shapes]
        return shapely.length(shapely.maximum_inscribed_circle(polygons))


def _tangram_shape(kind: str, count: int, *corners: tuple[float, float]) -> Shape:
    return Shape((kind,) * count, np.array(corners, float) - np.mean(corners, axis=0))


TANGRAM = PieceSet(
    (
        _tangram_shape("large_triangle", 2, (0, 0), (2, 0), (0, 2)),
        _tangram_shape("medium_triangle", 1, (0, 0), (math.sqrt(2), 0), (0, math.sqrt(2))),
        _tangram_shape("small_triangle", 2, (0, 0), (1, 0), (0, 1)),
        _tangram_shape("square", 1, (0, 0), (1, 0), (1, 1), (0, 1)),
        _tangram_shape("parallelogram", 1, (0, 0), (1, 0), (2, 1), (1, 1)),
    ),
    # Published tangrams have rounded tips and filled cracks of nearly this size.
    Limits(deviation=0.14, overlap=0.009, iou=0.905),
)

# The tables that the dataset and the networks are built on. They know only the classic seven.
KINDS = tuple(shape.kinds[0] for shape in TANGRAM.shapes)
SET = tuple(KINDS.index(kind) for kind, _ in TANGRAM.members)
KIND_OF_FORM, AREAS, CORNERS = TANGRAM.forms.shapes, TANGRAM.forms.areas, TANGRAM.forms.corners


def distinct_corners(forms: Forms) -> Int[np.ndarray, "corners 2"]:
    """The `(form, corner)` pairs that differ by more than a turn."""
    counts = forms.sides // forms.symmetries
    return np.array([(form, k) for form, count in enumerate(counts) for k in range(count)])


DISTINCT_CORNERS = distinct_corners(TANGRAM.forms)


@dataclass(frozen=True)
class Piece:
    """One rigid piece. `angle` is in degrees from +x towards +y; a flip comes before it."""

    kind: str
    center: tuple[float, float]
    angle: float
    flipped: bool
    leg: float
    # As in its set. A piece without one is the classic piece of its kind.
    outline: Outline | None = field(default=None, repr=False, compare=False)

    @property
    def vertices(self) -> Float[np.ndarray, "corners 2"]:
        outline = dict(TANGRAM.members)[self.kind] if self.outline is None else self.outline
        outline = mirrored(outline) if self.flipped else outline
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.leg * outline @ np.array([[cos, sin], [-sin, cos]]) + self.center


def pieces_of(
    poses: Poses,
    leg: float = 1.0,
    origin: Sequence[float] | np.ndarray = (0, 0),
    piece_set: PieceSet = TANGRAM,
) -> tuple[Piece, ...]:
    """Poses in legs from `origin`, as pieces, the largest first."""
    forms = piece_set.forms
    names = [iter(shape.kinds) for shape in piece_set.shapes]
    shapes = forms.shapes[poses[:, 0].astype(int)]
    order = np.lexsort([shapes, -forms.areas[shapes].astype(np.float32)])  # equal but for rounding
    pieces = []
    for form, x, y, radians in poses[order].tolist():
        shape, period = int(forms.shapes[int(form)]), 360 / int(forms.symmetries[int(form)])
        piece = Piece(
            kind=next(names[shape]),
            center=(float(origin[0] + leg * x), float(origin[1] + leg * y)),
            angle=round(math.degrees(radians), ANGLE_DIGITS) % period,
            flipped=form != shape,
            leg=float(leg),
            outline=piece_set.shapes[shape].outline,
        )
        pieces.append(piece)
    return tuple(pieces)
