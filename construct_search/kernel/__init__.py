"""Straightedge-and-compass geometry as pure functions, for `jax.jit` and `jax.vmap`.

Call them inside `with jax.enable_x64():`.
"""

from construct_search.kernel.curves import circle_through, intersections, lies_on, line_through
from construct_search.kernel.figure import (
    CIRCLE,
    LINE,
    Figure,
    add_curve,
    candidate_moves,
    figure_of,
    moves_through,
    play,
)
from construct_search.kernel.targets import Targets, goal_reached, survey

__all__ = [
    "CIRCLE",
    "LINE",
    "Figure",
    "Targets",
    "add_curve",
    "candidate_moves",
    "circle_through",
    "figure_of",
    "goal_reached",
    "intersections",
    "lies_on",
    "line_through",
    "moves_through",
    "play",
    "survey",
]
