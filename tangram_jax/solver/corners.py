"""Finds the convex corners of the uncovered region."""

import math
from typing import NamedTuple

import numpy as np

from puzzle_io.native import compiled, subroutine
from tangram_jax.solver.edges import Edge, cross, dot

CORNER = np.dtype(
    [
        ("at", "c16"),
        ("probe", "c16"),  # a point just inside it
        ("angle", "f8"),
        ("doubt", "f8"),  # from 0 where its edges meet, to 1 where they stop farthest short
        ("error", "f8"),  # legs by which it may be off along an edge
        ("edges", "i8", 2),  # ARRIVING and LEAVING, as are the next three
        ("along", "f8", 2),  # how far from each edge's start it lies
        ("span", "f8", 2),  # legs to the next convex corner, or infinity
        ("span_error", "f8", 2),
        ("is_open", "?"),  # there is room in it, and it isn't put down to noise
        ("is_crisp", "?"),  # it is surely a corner, so it must be filled
    ],
    align=True,
)
Corner = np.void
ARRIVING, LEAVING = 0, 1

SHARPEST = math.radians(7)  # a sharper wedge is a seam
BLUNTEST = math.radians(172)
BLUNTEST_CRISP = math.radians(151)  # a blunter corner may be a bend in a side
CRISP_DOUBT = 0.6
CRISP_PLAY = 0.1  # radians
ROOM = 0.6  # of the probe's radius, that must be free around it
COVERED = 0.95  # of the probe's radius: a nearer edge that faces away from it has covered it
SAME_PROBE = 0.03  # legs


class Leniency(NamedTuple):
    """How much of what the search sees may be noise."""

    tolerance: float  # legs by which an edge may be out of place
    rounding: float  # legs that blur or the frame may take off a right angle
    probe: float  # legs: the radius of a disc that fits into any real corner
    skips: int  # corners that may be left unfilled


@subroutine
def _meet(arriving: Edge, leaving: Edge, leniency: Leniency, corner: Corner) -> bool:
    """Whether two edges form a convex corner. If so, it is written."""
    sine = cross(arriving["direction"], leaving["direction"])
    if sine < math.sin(SHARPEST):
        return False
    offset = leaving["start"] - arriving["start"]
    run_in = cross(offset, leaving["direction"]) / sine
    start_out = cross(offset, arriving["direction"]) / sine
    shortest = min(run_in, leaving["length"] - start_out)
    if shortest < ROOM * leniency.probe + leniency.tolerance:
        return False
    cosine = -dot(arriving["direction"], leaving["direction"])
    narrowness = (1 + cosine) / sine  # legs along a side, for each leg of room
    short = max(run_in - arriving["length"], -start_out, 0.0)
    doubt = short / ((leniency.rounding + leniency.tolerance) * max(narrowness, 1.0))
    if doubt > 1 or cosine < math.cos(BLUNTEST):
        return False
    corner["at"] = arriving["start"] + run_in * arriving["direction"]
    corner["probe"] = corner["at"] + leniency.probe * leaving["direction"] * (narrowness + 1j)
    corner["angle"], corner["doubt"] = math.atan2(sine, cosine), doubt
    corner["error"] = leniency.tolerance / sine
    corner["along"][ARRIVING], corner["along"][LEAVING] = run_in, start_out
    corner["is_open"] = shortest > ROOM * leniency.probe * narrowness
    is_steady = max(arriving["play"], leaving["play"]) < CRISP_PLAY + leniency.tolerance
    corner["is_crisp"] = doubt < CRISP_DOUBT and is_steady and corner["angle"] < BLUNTEST_CRISP
    return True


@subroutine
def _has_room(edges: np.ndarray, corner: Corner, radius: float) -> bool:
    for k in range(len(edges)):
        if k != corner["edges"][ARRIVING] and k != corner["edges"][LEAVING]:
            seen = (corner["probe"] - edges[k]["start"]) * edges[k]["direction"].conjugate()
            beyond = max(-seen.real, seen.real - edges[k]["length"], 0.0)
            needed = radius * (ROOM if seen.imag > 0 else COVERED)
            if beyond * beyond + seen.imag * seen.imag < needed * needed:
                return False
    return True


@subroutine
def _look_along(corners: np.ndarray, own: int, way: int) -> None:
    """Measures one edge of a corner up to the next corner, and yields to a sharper one in it."""
    corner, nearest = corners[own], np.inf
    corner["span"][way] = np.inf
    for k in range(len(corners)):
        other = corners[k]
        for other_way in (ARRIVING, LEAVING):
            if k == own or other["edges"][other_way] != corner["edges"][way]:
                continue
            ahead = (other["along"][other_way] - corner["along"][way]) * (2 * way - 1)
            error = corner["error"] + other["error"]
            if abs(ahead) < error:
                if other_way == way and other["angle"] < corner["angle"]:
                    corner["is_open"] = False
            elif 0 < ahead < nearest + (error if other_way != way else -error):
                is_end = other_way != way and other["is_crisp"]
                nearest, corner["span_error"][way] = ahead, error
                corner["span"][way] = ahead if is_end else np.inf


@compiled
def find_corners(
    edges: np.ndarray, skipped: np.ndarray, leniency: Leniency, corners: np.ndarray
) -> int:
    """Writes the corners, and returns their number. `skipped` holds the probes of false ones."""
    count = 0
    for a in range(len(edges)):
        for b in range(len(edges)):
            if count < len(corners) and _meet(edges[a], edges[b], leniency, corners[count]):
                corner, count = corners[count], count + 1
                corner["edges"][ARRIVING], corner["edges"][LEAVING] = a, b
                is_open = corner["is_open"] and _has_room(edges, corner, leniency.probe)
                for probe in skipped:
                    is_open = is_open and abs(probe - corner["probe"]) > SAME_PROBE
                corner["is_open"], corner["is_crisp"] = is_open, is_open and corner["is_crisp"]
    for k in range(count):
        for way in (ARRIVING, LEAVING):
            _look_along(corners[:count], k, way)
    return count
