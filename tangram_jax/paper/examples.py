"""From a batch of the dataset to pictures, which are varied anew at each training step."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from tangram_jax.paper.models import Images
from tangram_jax.render.cuts import LEG, SIZE
from tangram_jax.training.task import Batch

Outlines = Float[Array, "batch solutions pieces corners 2"]  # in legs, about the origin

# Legs off a piece's side, and off one that has a neighbour. At 64 pixels a thinner cut can fade.
RIM, HALF_CUT = 0.04, 0.058
FINENESS = 4  # cells across a pattern's pixel, or bumps would give away where pieces meet
# How far a real figure strays, once it is brought to the usual scale, place and direction.
TURN_SPREAD = 0.01  # radians
ZOOMS = 0.97, 1.015
MOST_SHIFT, MOST_GROWTH = 0.05, 0.03  # legs
BLURS = 0.02, 0.18  # legs: such smoothing fills the tips of narrow gaps
FILLING, FILLING_EDGE = 0.55, 12  # where a blurred pattern is filled, and how sharply
SLIP = 0.35  # of the growth: the spread of each piece's place, which then opens no seam


class Pairs(NamedTuple):
    pattern: Images
    solutions: Float[Array, "batch solutions size size 1"]  # any one of them is right


def _covers(outlines: Outlines, growth: Array | float, size: int) -> Array:
    """Each convex piece, grown by so many legs, as `[batch, solution, piece, row, column, 1]`."""
    per_leg = size * LEG / SIZE
    sides = jnp.roll(outlines, -1, -2) - outlines
    lengths = jnp.linalg.norm(sides, axis=-1, keepdims=True)
    normals = sides[..., ::-1] * jnp.array([1, -1]) / jnp.where(lengths > 0, lengths, 1)
    inside = outlines.mean(-2, keepdims=True) - outlines
    normals *= jnp.sign((normals * inside).sum(-1, keepdims=True))
    offsets = jnp.where(lengths[..., 0] > 0, -(normals * outlines).sum(-1), jnp.inf)
    places = (jnp.arange(size) + 0.5 - size / 2) / per_leg
    depth = jnp.array(jnp.inf)
    for side in range(outlines.shape[-2]):
        x, y, offset = (v[..., side, None, None] for v in (*jnp.unstack(normals, axis=-1), offsets))
        depth = jnp.minimum(depth, x * places + (y * places[:, None] + offset))
    return (0.5 + per_leg * (depth + growth)).clip(0, 1)[..., None]


def _drawn(laid: Outlines, growth: Array | float, outlines: Outlines, size: int) -> Pairs:
    fine = _covers(laid, growth, FINENESS * size).sum(2).clip(0, 1)
    pattern = fine.reshape(-1, size, FINENESS, size, FINENESS, 1).mean((2, 4))
    is_uncut = (2 - _covers(outlines, HALF_CUT, size).sum(2)).clip(0, 1)
    return Pairs(pattern, jnp.minimum(_covers(outlines, -RIM, size).max(2), is_uncut))


def pairs_of(batch: Batch, size: int) -> Pairs:
    """The pictures as they are, from 0 to 1."""
    if "outlines" in batch:
        return _drawn(batch["outlines"][:, :1], 0.0, batch["outlines"], size)
    return Pairs(batch["pattern"] / 255, batch["solution"][:, None] / 255)


def _filled(pattern: Images, blur: Float[Array, "batch 1 1"]) -> Images:
    """With its inner corners rounded, as in printed puzzles."""
    size = pattern.shape[1]
    apart = (jnp.arange(2 * size)[:, None] / 2 - 1 / 4 - jnp.arange(size)) * SIZE / (size * LEG)
    weights = jax.nn.softmax(-((apart / blur) ** 2) / 2)
    blurred = weights @ pattern[..., 0] @ weights.mT
    fine = (FILLING_EDGE * (blurred - FILLING)).clip(0, 1)
    return jnp.maximum(pattern, fine.reshape(-1, size, 2, size, 2, 1).mean((2, 4)))


def _strayed(key: Array, outlines: Outlines, size: int) -> Pairs:
    keys, each = jax.random.split(key, 6), (len(outlines), 1, 1, 1)
    zoom = jax.random.uniform(keys[0], each, minval=ZOOMS[0], maxval=ZOOMS[1])
    turn = TURN_SPREAD * jax.random.normal(keys[1], each)
    shift = MOST_SHIFT * jax.random.uniform(keys[2], (*each, 2), minval=-1)
    moved = (outlines[..., 0] + 1j * outlines[..., 1]) * zoom * jnp.exp(1j * turn)
    outlines = jnp.stack([moved.real, moved.imag], -1) + shift
    growth = MOST_GROWTH * jax.random.uniform(keys[3], (*each, 1))
    slips = SLIP * growth * jax.random.normal(keys[4], outlines[:, :1, :, :1].shape)
    pattern, solutions = _drawn(outlines[:, :1] + slips, growth, outlines, size)
    blur = jax.random.uniform(keys[5], each[:3], minval=BLURS[0], maxval=BLURS[1])
    return Pairs(_filled(pattern, blur), solutions)


def augmented(key: Array, batch: Batch, size: int, noise: float) -> Pairs:
    """Each pair in one of the square's eight symmetries, with noise on its pattern."""
    symmetry_key, noise_key = jax.random.split(key)
    if "outlines" in batch:
        pattern, solutions = _strayed(jax.random.fold_in(key, 2), batch["outlines"], size)
    else:
        pattern, solutions = pairs_of(batch, size)
    chosen = jax.random.bernoulli(symmetry_key, shape=(3, len(pattern), 1, 1, 1, 1))

    def transformed(images: Array) -> Array:
        images = jnp.where(chosen[0], images[:, :, ::-1], images)
        images = jnp.where(chosen[1], images[:, :, :, ::-1], images)
        return jnp.where(chosen[2], images.swapaxes(2, 3), images)

    pattern = transformed(pattern[:, None])[:, 0]
    noisy = pattern + noise * jax.random.normal(noise_key, pattern.shape)
    return Pairs(noisy, transformed(solutions))
