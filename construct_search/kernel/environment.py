"""Constructions as a game for one player, in the manner of pgx."""

from dataclasses import dataclass, field
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray

from construct_search.kernel.figure import MoveMask, legal_moves, move_at, play
from construct_search.kernel.observation import Observation, observe
from construct_search.kernel.puzzles import Capacity, Puzzle, encode, random_figure, random_puzzle
from construct_search.kernel.state import Figure
from construct_search.model.problem import Problem

WIN, FOUL = 1.0, -1.0  # the rewards for reaching the goal and for an illegal action


class State(NamedTuple):
    """One moment of an episode. Once the episode is over, a step changes nothing."""

    puzzle: Puzzle
    figure: Figure
    observation: Observation
    legal_action_mask: MoveMask  # all true once the episode is over, so that a softmax is finite
    rewards: Float[Array, "1"]  # for the last step
    terminated: Bool[Array, ""]  # by the goal, by an illegal action, or for want of a legal one
    truncated: Bool[Array, ""]  # by the limit on moves, or by overflow
    step_count: Int[Array, ""]

    @property
    def overflowed(self) -> Bool[Array, ""]:
        """Whether the figure has outgrown its capacity."""
        return self.figure.overflowed

    @property
    def legal_tool_mask(self) -> Bool[Array, "2"]:
        """For choosing an action factor by factor: which tools have a legal move."""
        return self.legal_action_mask.any((-2, -1))

    @property
    def legal_first_point_mask(self) -> Bool[Array, "2 points"]:
        """For each tool, which first points have a legal second."""
        return self.legal_action_mask.any(-1)


@dataclass(frozen=True)
class Environment:
    """Its methods are pure, for `jax.jit` and `jax.vmap`. Call them inside `jax.enable_x64()`."""

    capacity: Capacity = field(default_factory=Capacity)
    max_moves: int = 8
    random_moves: int = 4  # a random puzzle can be solved within so many

    def __post_init__(self) -> None:
        if not 0 < self.random_moves <= self.capacity.curves:
            raise ValueError("random_moves must be between 1 and the capacity for curves")

    @property
    def num_actions(self) -> int:
        """The size of the flattened `legal_action_mask`."""
        return 2 * self.capacity.points**2

    def init(self, source: PRNGKeyArray | Puzzle | Problem) -> State:
        """The first state: of a random puzzle, of a given one, or outside `jit` of a problem."""
        if isinstance(source, Problem):
            puzzle = encode(source, self.capacity)
        elif isinstance(source, Puzzle):
            puzzle = source
        else:
            figure_key, goal_key = jax.random.split(source)
            figure = random_figure(figure_key, self.capacity)
            puzzle = random_puzzle(goal_key, figure, self.random_moves, self.capacity.targets)
        state = self._state(puzzle, puzzle.figure, jnp.int32(0), jnp.bool_(False))
        return state._replace(rewards=jnp.zeros_like(state.rewards))

    def step(self, state: State, action: Int[Array, "3"] | Int[Array, ""]) -> State:
        """The state after `(tool, i, j)`, or after an index into the flattened mask."""
        action, mask = jnp.asarray(action), state.legal_action_mask
        move = action if action.ndim else move_at(state.figure, action)
        is_in_range = ((move >= 0) & (move < jnp.array(mask.shape))).all()
        is_legal = is_in_range & mask[*move]
        is_over = state.terminated | state.truncated
        figure = jax.tree.map(
            lambda new, old: jnp.where(is_legal & ~is_over, new, old),
            play(state.figure, move),
            state.figure,
        )
        has_ended = jnp.where(is_over, state.terminated, ~is_legal)
        after = self._state(state.puzzle, figure, state.step_count + ~is_over, has_ended)
        rewards = jnp.where(is_over, 0, jnp.where(is_legal, after.rewards, FOUL))
        return after._replace(rewards=rewards)

    def _state(self, puzzle: Puzzle, figure: Figure, step_count: Array, has_ended: Array) -> State:
        is_solved = puzzle.is_solved_by(figure)
        mask = legal_moves(figure) & puzzle.tools[:, None, None]
        terminated = has_ended | is_solved | ~mask.any()
        truncated = ~terminated & (figure.overflowed | (step_count >= self.max_moves))
        return State(
            puzzle=puzzle,
            figure=figure,
            observation=observe(figure, puzzle.targets),
            legal_action_mask=mask | terminated | truncated,
            rewards=(WIN * is_solved).astype(jnp.float32)[None],
            terminated=terminated,
            truncated=truncated,
            step_count=step_count,
        )
