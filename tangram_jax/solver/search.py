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
from tangram_jax.geometry.pieces import PieceSet, Poses
from tangram_jax.solver.corners import CORNER, Leniency, find_corners
from tangram_jax.solver.edges import EDGE, cover, end_of, joined
from tangram_jax.solver.placements import (
    PLACEMENT,
    Catalogue,
    Stock,
    catalogue_of,
    list_placements,
)
from tangram_jax.solver.sums import BINS, add_up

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
RANK_NOISE = 1.0  # square legs, added to the areas by which pieces are tried after a restart
MOST_MEMORY_BITS = 21  # 16 MB of dead ends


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
def _resume(
    catalogue: Catalogue, stock: Stock, stack: Stack, leniency: Leniency, nodes: int
) -> tuple[bool, int]:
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


def _poses(placements: np.ndarray) -> Poses:
    centers, angles = placements["center"], np.angle(placements["turn"])
    return np.column_stack([placements["form"], centers.real, centers.imag, angles])


class Search:
    """One search of a region, which its caller advances a few nodes at a time."""

    def __init__(self, edges: np.ndarray, piece_set: PieceSet, leniency: Leniency) -> None:
        self.leniency, self.catalogue = leniency, catalogue_of(piece_set)
        count, levels = len(piece_set), len(piece_set) + leniency.skips + 1
        room = len(edges) + 2 * sum(len(outline) for _, outline in piece_set.members)
        self.stock = Stock(
            left=piece_set.counts.copy(),
            lengths=np.zeros((2, BINS), np.uint8),
            angles=np.zeros((2, BINS), np.uint8),
            scratch=np.zeros(self.catalogue.corners.shape[1], complex),
        )
        self.stack = Stack(
            progress=np.zeros(1, PROGRESS),
            levels=np.zeros(levels, LEVEL),
            edges=np.zeros((levels, room), EDGE),
            options=np.zeros((levels + 1, len(self.catalogue.tips)), PLACEMENT),
            placed=np.zeros(count, PLACEMENT),
            fullest=np.zeros(count, PLACEMENT),
            skipped=np.zeros(leniency.skips, complex),
            corners=np.zeros(2 * room, CORNER),
            dead_ends=np.zeros(1 << min(2 * count - 1, MOST_MEMORY_BITS), np.int64),
        )
        self.stack.edges[0, : len(edges)] = edges
        self.stack.levels["edges"] = joined(self.stack.edges[0], len(edges), leniency.tolerance)
        self._counts = piece_set.counts
        self.restart()

    def restart(self, rng: np.random.Generator | None = None) -> None:
        """Begins again, perhaps trying pieces in another order. Dead ends stay known."""
        root = self.stack.levels[0]
        root["options"], root["shape"], root["tried"] = -1, -1, 0
        self.stack.progress["depth"], self.stock.left[:] = 0, self._counts
        if rng:
            tips = self.catalogue.tips.copy()
            tips["rank"] = tips["area"] + rng.uniform(0, RANK_NOISE, len(tips))
            self.catalogue = self.catalogue._replace(tips=tips)

    @property
    def is_finished(self) -> bool:
        return bool(self.stack.progress["depth"][0] < 0)

    @property
    def fullest(self) -> Poses:
        """The most pieces that it has had in place at once."""
        return _poses(self.stack.fullest[: self.stack.progress["most_placed"][0]])

    def resume(self, nodes: int) -> tuple[Poses | None, int]:
        """Searches on for at most `nodes`. Returns the next filling, if any, and the nodes used."""
        found, visited = _resume(self.catalogue, self.stock, self.stack, self.leniency, nodes)
        return (_poses(self.stack.placed) if found else None), visited
