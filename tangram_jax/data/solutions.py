"""Figures with several of their solutions each. Most figures have more than one."""

import itertools

import numpy as np
from jaxtyping import Float

from puzzle_io.clock import NEVER
from tangram_jax.generator import silhouette_of
from tangram_jax.geometry.pieces import SET, Poses, pieces_of
from tangram_jax.solver.solution import solve_silhouette

KEPT = 8  # nine figures in ten have no more
CORNERS = 4
SHAPES = {"outlines": ((KEPT, len(SET), CORNERS, 2), np.float32)}


def solved_example(poses: Poses) -> dict[str, Float[np.ndarray, "solutions pieces corners 2"]]:
    """The pieces' corners, in legs. Short lists of solutions, or of corners, go round again."""
    laid = pieces_of(poses)
    found = solve_silhouette(silhouette_of(laid), 0.0, NEVER, find_all=True, strict=False)
    solutions = itertools.islice(itertools.cycle(found.solutions or [laid]), KEPT)
    outlines = [[np.resize(piece.vertices, (CORNERS, 2)) for piece in one] for one in solutions]
    return {"outlines": np.array(outlines, np.float32)}
