"""The outline of the uncovered region, as straight edges, and how a piece changes it.

Points and directions are complex numbers. The uncovered side of an edge is towards
`direction * 1j`.
"""

import math

import numpy as np
from jaxtyping import Complex

from puzzle_io.native import compiled, subroutine

EDGE = np.dtype(
    [
        ("start", "c16"),
        ("direction", "c16"),
        ("length", "f8"),
        ("play", "f8"),  # radians by which its direction may be off
        ("is_new", "?"),  # a side of the piece that was laid last
    ],
    align=True,
)
Edge = np.void
Corners = Complex[np.ndarray, " corners"]  # of a polygon, with the first one repeated

PARALLEL = 0.95  # the cosine between two edges that may lie against each other
DEEPEST = 1.3  # tolerances by which a piece may reach over an edge
TOUCHING = 1.5  # tolerances between edges that touch; no shorter edge is kept


@subroutine
def dot(a: complex, b: complex) -> float:
    """The dot product of two vectors."""
    return a.real * b.real + a.imag * b.imag


@subroutine
def cross(a: complex, b: complex) -> float:
    """How far `b` lies towards `a * 1j`, for a unit vector `a`."""
    return a.real * b.imag - a.imag * b.real


@subroutine
def end_of(edge: Edge) -> complex:
    """Where an edge ends."""
    return edge["start"] + edge["length"] * edge["direction"]


@subroutine
def _enters(edge: Edge, corners: Corners, sides: int, slack: float) -> bool:
    """Whether an edge and a convex polygon reach more than `slack` into each other."""
    start, lowest, highest = edge["start"], np.inf, -np.inf
    for k in range(sides):
        height = cross(edge["direction"], corners[k] - start)
        lowest, highest = min(lowest, height), max(highest, height)
    if lowest > -slack or highest < slack:
        return False
    end = end_of(edge)
    for k in range(sides):
        side = corners[k + 1] - corners[k]
        depth = max(cross(side, start - corners[k]), cross(side, end - corners[k]))
        if depth <= 0 or depth * depth < slack * slack * dot(side, side):
            return False
    return True


@subroutine
def is_clear(edges: np.ndarray, corners: Corners, sides: int, tolerance: float) -> bool:
    """Whether a convex polygon keeps clear of every edge."""
    for k in range(len(edges)):
        if _enters(edges[k], corners, sides, DEEPEST * tolerance):
            return False
    return True


@subroutine
def _contact(edge: Edge, other: Edge, gap: float) -> tuple[float, float]:
    """The stretch of `edge` that `other` lies against, facing it. It is empty if none."""
    if dot(edge["direction"], other["direction"]) > -PARALLEL:
        return 0.0, 0.0
    first = (end_of(other) - edge["start"]) * edge["direction"].conjugate()
    last = (other["start"] - edge["start"]) * edge["direction"].conjugate()
    low, high = max(first.real, 0.0), min(last.real, edge["length"])
    slope = (last.imag - first.imag) / (last.real - first.real)
    for along in (low, high):
        if abs(first.imag + slope * (along - first.real)) > gap:
            return 0.0, 0.0
    return low, high


@subroutine
def _cut(edges: np.ndarray, count: int, k: int, low: float, high: float, shortest: float) -> int:
    """Takes a stretch out of edge k. What follows the stretch becomes a new edge at the end."""
    if edges[k]["length"] - high > shortest and count < len(edges):
        edges[count] = edges[k]
        edges[count]["start"] += high * edges[k]["direction"]
        edges[count]["length"] -= high
        count += 1
    edges[k]["length"] = low if low > shortest else 0.0
    return count


@subroutine
def _join(first: Edge, second: Edge, tolerance: float) -> None:
    """Makes one edge of two where the second carries the first straight on."""
    turn = second["direction"] * first["direction"].conjugate()
    if turn.real < PARALLEL or abs(turn.imag) > min(first["play"], second["play"]):
        return
    step = (second["start"] - end_of(first)) * first["direction"].conjugate()
    if abs(step.imag) > tolerance or abs(step.real) > TOUCHING * tolerance:
        return
    length = first["length"] + step.real + second["length"]
    if second["play"] < first["play"]:
        first["start"] = end_of(second) - length * second["direction"]
        first["direction"], first["play"] = second["direction"], second["play"]
    first["length"], first["is_new"], second["length"] = length, True, 0.0


@compiled
def joined(edges: np.ndarray, count: int, tolerance: float) -> int:
    """Joins new edges to those in line with them, drops empty ones, and returns the new count."""
    for a in range(count):
        for b in range(count):
            is_news = edges[a]["is_new"] or edges[b]["is_new"]
            if is_news and a != b and edges[a]["length"] > 0 and edges[b]["length"] > 0:
                _join(edges[a], edges[b], tolerance)
    kept = 0
    for k in range(count):
        if edges[k]["length"] > 0:
            edges[kept] = edges[k]
            edges[kept]["is_new"] = False
            kept += 1
    return kept


@subroutine
def cover(edges: np.ndarray, count: int, corners: Corners, sides: int, tolerance: float) -> int:
    """Takes a piece out of the region that `count` edges bound, and returns the new count."""
    new, gap = count, TOUCHING * tolerance
    for k in range(min(sides, len(edges) - count)):
        side, edge = corners[k] - corners[k + 1], edges[count]
        length = math.sqrt(dot(side, side))
        edge["start"], edge["direction"] = corners[k + 1], side * (1 / length)
        edge["length"], edge["play"], edge["is_new"] = length, tolerance, True
        count += 1
    while new < count:
        for old in range(count if edges[new]["is_new"] else 0):
            if edges[old]["is_new"] or edges[old]["length"] == 0 or edges[new]["length"] == 0:
                continue
            low, high = _contact(edges[old], edges[new], gap)
            if high - low > min(gap, edges[old]["length"] / 2, edges[new]["length"] / 2):
                own_low, own_high = _contact(edges[new], edges[old], np.inf)
                count = _cut(edges, count, old, low, high, gap)
                count = _cut(edges, count, new, own_low, own_high, gap)
        new += 1
    return joined(edges, count, tolerance)
