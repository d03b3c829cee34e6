"""Moves packed into integers that sort by when they became possible."""

import numpy as np
from jaxtyping import Int

from construct_search.kernel.figure import CIRCLE, LINE

Codes = Int[np.ndarray, "n"]
NONE = -1


def encode(tool: np.ndarray | int, i: np.ndarray, j: np.ndarray) -> Codes:
    """The later point, then the earlier, then which of their three curves is drawn."""
    i, j = i.astype(np.int32), j.astype(np.int32)
    return (np.maximum(i, j) << 10 | np.minimum(i, j) << 2 | tool << (i < j)).astype(np.int32)


def decode(codes: Codes) -> Int[np.ndarray, "n 3"]:
    """The kernel's `(tool, i, j)`."""
    later, earlier, which = codes >> 10, codes >> 2 & 255, codes & 3
    i, j = np.where(which == 2, earlier, later), np.where(which == 2, later, earlier)
    return np.stack([np.where(which == 0, LINE, CIRCLE), i, j], -1).astype(np.int32)


def same_points(first: Codes, second: Codes) -> np.ndarray:
    """Whether two moves are drawn from the same pair of points."""
    return first >> 2 == second >> 2
