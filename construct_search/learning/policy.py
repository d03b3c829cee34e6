"""A small network that says which move to play, what it learns from, and its use in the beam."""

from collections.abc import Sequence
from typing import cast

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int, PyTree

from construct_search.kernel import (
    Capacity,
    Figure,
    Targets,
    candidate_moves,
    encode,
    moves_through,
    observe,
    play,
)
from construct_search.kernel.encoding import padded
from construct_search.kernel.figure import move_at
from construct_search.kernel.observation import CURVE_FEATURES, POINT_FEATURES
from construct_search.kernel.targets import aim_points, missing
from construct_search.model.problem import Problem
from construct_search.search.beam import Policy

CAPACITY = Capacity()
CHANNELS, KEY_SIZE = 64, 16
FEATURES = POINT_FEATURES + 3 + CURVE_FEATURES  # a point's own, and the first targets'
BARRED, CANDIDATE, AIMED = range(3)  # an aimed move meets a missing point or a missing curve's spot
BARRED_LOGIT = -1e9
CHOICES, FIGURES_PER_CALL = 24, 32  # for the beam

Inputs = dict[str, Array]


def inputs_of(figure: Figure, targets: Targets) -> Inputs:
    """What the network sees: `points`, with a row for each, and the kind of each of the `moves`."""
    seen = observe(figure, targets)
    goal = jnp.concatenate([seen.target_points[0], seen.target_curves[0]])
    aimed = moves_through(figure, *aim_points(figure, targets, *missing(figure, targets)))
    return {
        "points": jnp.hstack([seen.points, jnp.tile(goal, (len(seen.points), 1))]),
        "moves": (candidate_moves(figure) * jnp.where(aimed, AIMED, CANDIDATE)).astype(jnp.uint8),
    }


class PointerPolicy(nn.Module):
    """Scores each pair of points for each tool. It serves figures of any capacity."""

    width: float = 1.0

    @nn.compact
    def __call__(
        self,
        points: Float[Array, "*batch points features"],
        moves: Int[Array, "*batch 2 points points"],
    ) -> Float[Array, "*batch actions"]:
        channels, exists = max(round(CHANNELS * self.width), 1), points[..., :1]
        hidden = nn.gelu(nn.Dense(channels)(jnp.arcsinh(points)))  # far points stay in range
        for _ in range(2):
            context = (hidden * exists).sum(-2, keepdims=True) / exists.sum(-2, keepdims=True)
            mixed = nn.Dense(channels)(hidden) + nn.Dense(channels)(context)
            hidden = nn.LayerNorm()(hidden + nn.gelu(mixed))

        def pair_scores() -> Array:
            first, second = (nn.DenseGeneral((2, KEY_SIZE))(hidden) for _ in range(2))
            return jnp.einsum("...itk,...jtk->...tij", first, second) / KEY_SIZE

        logits = pair_scores() + (moves == AIMED) * pair_scores()
        return jnp.where(moves == BARRED, BARRED_LOGIT, logits).reshape(*moves.shape[:-3], -1)


@jax.jit
def _along(figure: Figure, targets: Targets, actions: Int[Array, "moves 3"]) -> Inputs:
    def step(figure: Figure, action: Array) -> tuple[Figure, Inputs]:
        inputs = inputs_of(figure, targets)
        index = jnp.ravel_multi_index(tuple(action), inputs["moves"].shape, mode="clip")
        return play(figure, action), inputs | {"action": index.astype(jnp.int32)}

    return jax.lax.scan(step, figure, actions)[1]


def demonstrations(solved: Sequence[tuple[Problem, np.ndarray]]) -> dict[str, np.ndarray]:
    """The inputs before each move of some solutions, and that move as a flat `action`."""
    episodes = []
    with jax.enable_x64():
        for problem, actions in solved:
            figure, targets, _, _ = encode(problem, CAPACITY)
            steps = jax.device_get(_along(figure, targets, actions))
            episodes.append({name: rows[actions[:, 0] >= 0] for name, rows in steps.items()})
    return jax.tree.map(lambda *rows: np.concatenate(rows), *episodes)


def beam_policy(network: PointerPolicy, parameters: PyTree[Array]) -> Policy:
    """A trained network as the `policy` of `solve`. It sees a figure's earliest points only."""

    def likeliest(figure: Figure, targets: Targets) -> tuple[Array, Array]:
        inputs = inputs_of(figure, targets)
        logits = network.apply({"params": parameters}, inputs["points"], inputs["moves"])
        log_chances, indices = jax.lax.top_k(nn.log_softmax(cast(Array, logits)), CHOICES)
        return move_at(figure, indices).T, jnp.where(
            log_chances > BARRED_LOGIT / 2, log_chances, -jnp.inf
        )

    advise = jax.jit(jax.vmap(likeliest, (0, None)))

    def policy(figures: Figure, targets: Targets) -> tuple[np.ndarray, np.ndarray]:
        count = len(figures.points)
        curves = CAPACITY.curves * (int(figures.curve_count.max()) // CAPACITY.curves + 1)
        figures = figures._replace(
            points=figures.points[..., : CAPACITY.points], curves=figures.curves[..., :curves]
        )
        rows = padded(np.arange(count), count + -count % FIGURES_PER_CALL, fill=0)
        with jax.enable_x64():
            calls = [
                advise(Figure._make(array[some] for array in figures), targets)
                for some in rows.reshape(-1, FIGURES_PER_CALL)
            ]
        return jax.tree.map(lambda *parts: np.concatenate(parts)[:count], *calls)

    return policy
