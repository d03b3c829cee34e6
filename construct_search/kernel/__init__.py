"""Straightedge-and-compass geometry as pure functions, for `jax.jit` and `jax.vmap`.

Call them inside `with jax.enable_x64():`.
"""

from construct_search.kernel.curves import circle_through, intersections, lies_on, line_through
from construct_search.kernel.encoding import targets_of
from construct_search.kernel.environment import Environment, State
from construct_search.kernel.figure import (
    CIRCLE,
    LINE,
    Figure,
    add_curve,
    candidate_moves,
    figure_of,
    legal_moves,
    moves_through,
    play,
)
from construct_search.kernel.observation import Observation, observe
from construct_search.kernel.puzzles import Capacity, Puzzle, encode
from construct_search.kernel.targets import Targets, goal_reached, survey

__all__ = [
    "CIRCLE",
    "LINE",
    "Capacity",
    "Environment",
    "Figure",
    "Observation",
    "Puzzle",
    "State",
    "Targets",
    "add_curve",
    "candidate_moves",
    "circle_through",
    "encode",
    "figure_of",
    "goal_reached",
    "intersections",
    "legal_moves",
    "lies_on",
    "line_through",
    "moves_through",
    "observe",
    "play",
    "survey",
    "targets_of",
]
