"""A transformer over the edges of a region. It sees each edge only from the others, so its
answer doesn't depend on where the figure lies or how it is turned."""

from typing import NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int

from tangram_jax.geometry.pieces import DISTINCT_CORNERS, KIND_OF_FORM

HEADS = 4
LAYERS = 5
PAIR_CHANNELS = 32
MASKED = -1e4  # a logit that softmax turns into zero
MEAN_LEFT = 0.7  # pieces of a kind, over the stages of a figure
# Sides are sums of 1 and √2, so waves of those lengths tell near fits from true ones.
_WAVES = 2 * np.pi / np.array([1, 2**0.5, 4])
_KIND_OF_CHOICE = KIND_OF_FORM[DISTINCT_CORNERS[:, 0]]


class Placements(NamedTuple):
    """For each end of each edge: which side of which piece lies there, if any, and its offset."""

    logits: Float[Array, "batch edges 2 choices"]
    corrections: Float[Array, "batch edges 2 3"]


def _waves(lengths: Array) -> Array:
    phases = (lengths[..., None] * _WAVES).reshape(*lengths.shape[:-1], -1)
    return jnp.concatenate([jnp.sin(phases), jnp.cos(phases), lengths / 2], -1)


def _pair_features(
    edges: Float[Array, "batch edges 5"],
) -> Float[Array, "batch edges edges features"]:
    """Edge j in the frame of edge i."""
    x, y, dx, dy, length = (edges[:, :, None, k] for k in range(5))
    qx, qy, qdx, qdy, other = (edges[:, None, :, k] for k in range(5))
    cos, sin = dx * qdx + dy * qdy, dx * qdy - dy * qdx
    along, across = (qx - x) * dx + (qy - y) * dy, (qy - y) * dx - (qx - x) * dy
    end_along, end_across = along + other * cos, across + other * sin
    places = jnp.stack([along - length, across, end_along, end_across], -1)
    follows, precedes = (
        jnp.exp(-6 * (places[..., k] ** 2 + places[..., k + 1] ** 2)) for k in (0, 2)
    )
    cos2, sin2 = cos * cos - sin * sin, 2 * sin * cos
    turns = [cos, sin, cos2, sin2, cos2 * cos2 - sin2 * sin2, 2 * sin2 * cos2]
    extras = jnp.stack([*turns, 2 * follows, 2 * precedes, along / 2, (end_along - length) / 2], -1)
    return jnp.concatenate([_waves(places), extras], -1)


class _Layer(nn.Module):
    """Attention that is steered by, and also gathers, the geometry of each pair."""

    @nn.compact
    def __call__(self, tokens: Array, pairs: Array, bias: Array) -> Array:
        batch, count, width = tokens.shape
        parts = nn.Dense(3 * width, use_bias=False)(nn.RMSNorm()(tokens))
        query, key, value = parts.reshape(batch, count, 3, HEADS, -1).transpose(2, 0, 3, 1, 4)
        weights = nn.softmax(query @ key.mT / np.sqrt(query.shape[-1]) + bias)
        gathered = (weights @ value).swapaxes(1, 2), weights.swapaxes(1, 2) @ pairs
        tokens += nn.Dense(width)(
            jnp.concatenate([g.reshape(batch, count, -1) for g in gathered], -1)
        )
        return tokens + nn.Dense(width)(nn.relu(nn.Dense(3 * width)(nn.RMSNorm()(tokens))))


class Placer(nn.Module):
    """Maps the edges of the uncovered region, and the pieces left of each kind, to placements."""

    width: float = 1.0

    @nn.compact
    def __call__(
        self, edges: Float[Array, "batch edges 5"], left: Int[Array, "batch kinds"]
    ) -> Placements:
        batch, count, _ = edges.shape
        width = HEADS * max(1, round(32 * self.width))
        hidden = nn.relu(nn.Dense(2 * PAIR_CHANNELS)(_pair_features(edges)))
        pairs, biases = jnp.split(
            nn.Dense(PAIR_CHANNELS + LAYERS * HEADS)(hidden), [PAIR_CHANNELS], -1
        )
        biases = 3 * biases.transpose(0, 3, 1, 2) + jnp.where(
            edges[:, None, None, :, 4] > 0, 0, MASKED
        )
        tokens = (
            nn.Dense(width)(_waves(edges[..., 4:])) + nn.Dense(width)(left - MEAN_LEFT)[:, None]
        )
        for bias in jnp.split(biases, LAYERS, 1):
            tokens = _Layer()(tokens, pairs, bias)
        outputs = nn.Dense(2 * (len(DISTINCT_CORNERS) + 4))(nn.RMSNorm()(tokens))
        logits, corrections = jnp.split(
            outputs.reshape(batch, count, 2, -1), [len(DISTINCT_CORNERS) + 1], -1
        )
        available = jnp.pad(left[:, _KIND_OF_CHOICE] > 0, ((0, 0), (0, 1)), constant_values=True)
        return Placements(jnp.where(available[:, None, None], logits, MASKED), corrections)
