"""Sets up a search of one region, and hands out its fillings."""

import numpy as np

from tangram_jax.geometry.pieces import PieceSet, Poses
from tangram_jax.solver import backtracking
from tangram_jax.solver.backtracking import LEVEL, PROGRESS, Stack
from tangram_jax.solver.corners import CORNER, Leniency
from tangram_jax.solver.edges import EDGE, joined
from tangram_jax.solver.placements import (
    PLACEMENT,
    Stock,
    catalogue_of,
)
from tangram_jax.solver.sums import BINS

RANK_NOISE = 1.0  # square legs, added to the areas by which pieces are tried after a restart
MOST_MEMORY_BITS = 21  # 16 MB of dead ends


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
        found, visited = backtracking.resume(
            self.catalogue, self.stock, self.stack, self.leniency, nodes
        )
        return (_poses(self.stack.placed) if found else None), visited
