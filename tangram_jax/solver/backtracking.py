"""Backtracking over corners.

A convex corner of the uncovered region can only be filled by corners of pieces, and one of them
lies flush with each of its edges. So a corner allows only a few placements, at any rotation. The
search takes the corner that allows fewest, and remembers the regions that it could not fill.
"""

import math
from typing import NamedTuple

import numpy as np
from jaxtyping import Complex, Int

from puzzle_io.native import compiled, subroutine
from tangram_jax.solver.corners import Leniency, find_corners
from tangram_jax.solver.edges import cover, end_of
from tangram_jax.solver.placements import (
    Catalogue,
    Stock,
    list_placements,
)
from tangram_jax.solver.sums import add_up

# A level lays a piece into a corner, or puts the corner down to noise.
LEVEL = np.dtype(
    [
        ("edges", "i8"),  # how many there are, as with the next three
        ("placed", "i8"),
        ("skipped", "i8"),
        ("options", "i8"),  # -1 without a corner
        ("tried", "i8"),
        ("shape", "i8"),  # of the piece that it has laid, or -1
        ("probe", "c16"),
        ("key", "i8"),
        ("fillings", "i8"),  # found before it was opened
    ]
)
PROGRESS = np.dtype([("depth", "i8"), ("fillings", "i8"), ("most_placed", "i8")])

DOUBTFUL = 4  # placements that a corner is worth less, if it isn't crisp
KEY_GRID = 1.5  # tolerances: regions whose corners round alike are taken to be the same
KEY_PRIME = 0x5851F42D4C957F2D  # the multiplier of Knuth's 64-bit generator


class Stack(NamedTuple):
    """The state of a search, which can be resumed."""

    progress: np.ndarray  # one PROGRESS. At the end its depth is -1
    levels: np.ndarray  # of LEVEL
    edges: np.ndarray  # of EDGE, a row for each level
    options: np.ndarray  # of PLACEMENT, a row for each level and one for scratch
    placed: np.ndarray  # of PLACEMENT
    fullest: np.ndarray  # of PLACEMENT: the most pieces that were ever placed
    skipped: Complex[np.ndarray, " skips"]
    corners: np.ndarray  # of CORNER, for scratch
    dead_ends: Int[np.ndarray, " slots"]  # keys


@subroutine
def _mixed(key: int, value: int) -> int:
    key = (key + value) * KEY_PRIME
    return key ^ (key >> 29)


@subroutine
def _with_point(key: int, point: complex, grid: float) -> int:
    return _mixed(_mixed(key, math.floor(point.real / grid)), math.floor(point.imag / grid))


@subroutine
def _key(edges: np.ndarray, skipped: np.ndarray, left: np.ndarray, grid: float) -> int:
    """A hash of what is left to do, however the pieces so far were arranged."""
    key = 1
    for count in left:
        key = _mixed(key, count)
    for k in range(len(edges)):
        key += _with_point(_with_point(2, edges[k]["start"], grid), end_of(edges[k]), grid)
    for probe in skipped:
        key += _with_point(3, probe, grid)
    return key


@subroutine
def _open_level(catalogue: Catalogue, stock: Stock, stack: Stack, leniency: Leniency) -> None:
    """Picks the next corner, and lists its placements."""
    depth = stack.progress[0]["depth"]
    level, trial = stack.levels[depth], stack.options[-1]
    edges, skipped = stack.edges[depth, : level["edges"]], stack.skipped[: level["skipped"]]
    level["key"] = _key(edges, skipped, stock.left, KEY_GRID * leniency.tolerance)
    if stack.dead_ends[level["key"] & (len(stack.dead_ends) - 1)] == level["key"]:
        return
    add_up(catalogue.length_terms, stock.left, stock.lengths)
    add_up(catalogue.angle_terms, stock.left, stock.angles)
    best = len(trial) + DOUBTFUL + 1.0
    for k in range(find_corners(edges, skipped, leniency, stack.corners)):
        corner = stack.corners[k]
        penalty = corner["doubt"] + (0 if corner["is_crisp"] else DOUBTFUL)
        if not corner["is_open"] or penalty >= best:
            continue
        room = trial[: int(best - penalty) + 1]
        count = list_placements(catalogue, stock, edges, corner, leniency.tolerance, room)
        if count + penalty < best and (count or corner["is_crisp"]):
            best, level["options"], level["probe"] = count + penalty, count, corner["probe"]
            for option in range(count):
                stack.options[depth, option] = trial[option]
            if not count:
                return


@subroutine
def _lay_next(catalogue: Catalogue, stock: Stock, stack: Stack, tolerance: float) -> None:
    """Lays the most promising untried placement of the level above the present one."""
    depth = stack.progress[0]["depth"]
    above, level, options = stack.levels[depth - 1], stack.levels[depth], stack.options[depth - 1]
    best = 0
    for k in range(above["options"]):
        best = k if options[k]["promise"] > options[best]["promise"] else best
    placement, form = options[best], options[best]["form"]
    stack.placed[above["placed"]] = placement
    placement["promise"], above["shape"] = 0.0, placement["shape"]
    stock.left[placement["shape"]] -= 1
    for k in range(catalogue.sides[form] + 1):
        stock.scratch[k] = placement["center"] + placement["turn"] * catalogue.corners[form, k]
    edges, sides = stack.edges[depth], catalogue.sides[form]
    level["edges"] = cover(edges, level["edges"], stock.scratch, sides, tolerance)
    level["placed"] += 1


@subroutine
def _backtrack(stock: Stock, stack: Stack, skips: int) -> None:
    """Goes back to the deepest level that has something left to try."""
    progress = stack.progress[0]
    while progress["depth"] >= 0:
        level = stack.levels[progress["depth"]]
        if level["shape"] >= 0:
            stock.left[level["shape"]] += 1
            level["shape"] = -1
        if level["tried"] < level["options"] + (level["skipped"] < skips):
            return
        if level["fillings"] == progress["fillings"]:
            stack.dead_ends[level["key"] & (len(stack.dead_ends) - 1)] = level["key"]
        progress["depth"] -= 1


@subroutine
def _descend(catalogue: Catalogue, stock: Stock, stack: Stack, tolerance: float) -> None:
    """Starts a level below the present one, with its next placement or by skipping its corner."""
    progress, depth = stack.progress[0], stack.progress[0]["depth"]
    stack.levels[depth + 1] = stack.levels[depth]
    above, level = stack.levels[depth], stack.levels[depth + 1]
    level["options"], level["tried"], level["fillings"] = -1, 0, progress["fillings"]
    for k in range(above["edges"]):
        stack.edges[depth + 1, k] = stack.edges[depth, k]
    progress["depth"] += 1
    above["tried"] += 1
    if above["tried"] > above["options"]:
        stack.skipped[above["skipped"]] = above["probe"]
        level["skipped"] += 1
        return
    _lay_next(catalogue, stock, stack, tolerance)
    if level["placed"] > progress["most_placed"]:
        progress["most_placed"] = level["placed"]
        for k in range(level["placed"]):
            stack.fullest[k] = stack.placed[k]


@compiled
def resume(
    catalogue: Catalogue, stock: Stock, stack: Stack, leniency: Leniency, nodes: int
) -> tuple[bool, int]:
    """Visits at most `nodes`. Returns whether every piece is placed, and the nodes visited."""
    progress = stack.progress[0]
    for visited in range(1, nodes + 1):
        if stack.levels[progress["depth"]]["placed"] < len(stack.placed):
            _open_level(catalogue, stock, stack, leniency)
        _backtrack(stock, stack, leniency.skips)
        if progress["depth"] < 0:
            return False, visited
        _descend(catalogue, stock, stack, leniency.tolerance)
        if stack.levels[progress["depth"]]["placed"] == len(stack.placed):
            progress["fillings"] += 1
            return True, visited
    return False, nodes
