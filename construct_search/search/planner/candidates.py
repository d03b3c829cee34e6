"""Many points and curves as arrays, each with the tool that would make it and what that costs."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Complex, Float, Int, UInt64

from construct_search.geometry.shapes import Circle, Point, Shape, Straight, cross, dot, unit
from construct_search.geometry.tolerances import SAME_PLACE
from construct_search.search.planner.keys import Indices, folded, quantised

Places = Complex[np.ndarray, "*n"]
Costs = Float[np.ndarray, "*n"]

POINT, CIRCLE, LINE, RAY, SEGMENT = range(5)
KNOWN, CROSSING = -1, -2  # in place of a tool
MAX_INPUTS = 7
_APART = 2**0.5  # weighs where a line lies against its direction
MASK_WORDS = 2
MAX_CURVES = 64 * MASK_WORDS  # that a plan may draw


class Candidates(NamedTuple):
    """A point is `a`. A line runs from `a` through `b`, and a circle about `a` through `b`."""

    kind: Int[np.ndarray, "*n"]
    a: Places
    b: Places
    needs: UInt64[np.ndarray, "*n words"]  # a bit for each planned curve that it rests on
    extra: Costs  # of the tools that are not planned yet
    tool: Indices
    inputs: Int[np.ndarray, "*n inputs"]  # other candidates, padded with the first

    @property
    def cost(self) -> Costs:
        return bits_in(self.needs) + self.extra

    @property
    def lines(self) -> Straight:
        return Straight("line", self.a, self.b)  # type: ignore[arg-type]

    @property
    def circles(self) -> Circle:
        return Circle(self.a, np.abs(self.b - self.a))  # type: ignore[arg-type]

    def take(self, which: np.ndarray | int) -> "Candidates":
        return Candidates(*(column[which] for column in self))

    def keys(self) -> Indices:
        """Equal objects nearly always share a key, and others nearly never."""
        span = self.b - self.a
        heading = unit(span)
        foot = 1j * heading * cross(heading, self.a)
        straight = folded(heading * heading + _APART * foot)
        return (
            quantised(np.where(self.kind >= LINE, straight, folded(self.a) + np.abs(span)))
            + self.kind
        )

    def reaches(self, at: Places) -> Bool[np.ndarray, "*n"]:
        """Whether places on the curves lie within the ends of segments and rays."""
        span = self.b - self.a
        along = dot(at - self.a, span) / dot(span, span)
        is_past = (self.kind == SEGMENT) & (along > 1 + SAME_PLACE)
        return ~is_past & ((self.kind < RAY) | (along > -SAME_PLACE))

    def offsets(self, at: Places) -> Float[np.ndarray, "places n"]:
        """The distance of each place from each whole curve, where that is small."""
        span = self.b - self.a
        size, is_round = np.abs(span), self.kind == CIRCLE
        normal = np.where(is_round, -self.a, 1j * span) / size
        curvature = is_round / (2 * size)
        constant = np.where(
            is_round, (dot(self.a, self.a) - size**2) * curvature, -dot(normal, self.a)
        )
        terms = np.stack([dot(at, at), at.real, at.imag, np.ones(len(at))], 1)
        return np.abs(terms @ np.stack([curvature, normal.real, normal.imag, constant]))


def bits_in(masks: UInt64[np.ndarray, "*n words"]) -> Costs:
    """How many curves each mask stands for."""
    counts = np.bitwise_count(masks)
    return functools.reduce(np.add, np.moveaxis(counts, -1, 0)).astype(float)  # faster than a sum


def joined(parts: Sequence[Candidates]) -> Candidates:
    """Some lists of candidates, one after another."""
    return Candidates(*map(np.concatenate, zip(*parts, strict=True)))


def _row_of(shape: Shape) -> tuple[int, complex, complex]:
    match shape:
        case Point(at):
            return POINT, at, at
        case Circle(center, radius):
            return CIRCLE, center, center + radius
        case Straight(kind, a, b):
            return {"line": LINE, "ray": RAY, "segment": SEGMENT}[kind], a, b


def known_candidates(shapes: Sequence[Shape], needs: Sequence[int]) -> Candidates:
    """Objects that are planned already, each with its mask of curves."""
    kinds, a, b = zip(*map(_row_of, shapes), strict=True)
    masks = b"".join(mask.to_bytes(8 * MASK_WORDS, "little") for mask in needs)
    return Candidates(
        np.array(kinds),
        np.array(a, complex),
        np.array(b, complex),
        np.frombuffer(masks, "<u8").reshape(-1, MASK_WORDS),
        np.zeros(len(shapes)),
        np.full(len(shapes), KNOWN),
        np.zeros((len(shapes), MAX_INPUTS), int),
    )
