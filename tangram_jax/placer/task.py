"""What the placer is asked to learn."""

from typing import cast

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from tangram_jax.geometry.pieces import KINDS
from tangram_jax.placer.canvas import NO_PIECE
from tangram_jax.placer.examples import CORRECTION_STEP
from tangram_jax.placer.network import Placements, Placer
from tangram_jax.training.config import Config
from tangram_jax.training.task import Batch, Loss, Metrics, Task, Tree, schedule

CORRECTION_WEIGHT = 0.5  # beside the choice's cross-entropy
HUBER_DELTA = 0.5  # in units of correction; past it, the error grows linearly
WEIGHT_DECAY = 0.02
UPDATE_RMS = 0.2  # Adam's usual, so that one learning rate suits all of Muon's parameters
MAX_GRADIENT_NORM = 1.0


def _stage_scores(placements: Placements, stages: Batch) -> Metrics:
    """For each stage: the loss, and whether the most confident placement is a true one."""
    truth, is_edge = stages["choices"].astype(int), stages["edges"][..., 4:] > 0
    log_probabilities = nn.log_softmax(placements.logits)
    is_true = nn.one_hot(truth, log_probabilities.shape[-1])
    cross_entropy = -(log_probabilities * is_true).sum(-1)
    offset = optax.huber_loss(
        placements.corrections, stages["corrections"] * CORRECTION_STEP, delta=HUBER_DELTA
    )
    error = cross_entropy + CORRECTION_WEIGHT * offset.sum(-1) * (truth < NO_PIECE)
    candidates = jnp.where(is_edge[..., None], log_probabilities, -jnp.inf)[..., :NO_PIECE]
    best = candidates.reshape(len(truth), -1).argmax(1)
    is_right = is_true[..., :NO_PIECE].reshape(len(truth), -1)[jnp.arange(len(truth)), best]
    return {"loss": (error * is_edge).mean((1, 2)), "accuracy": is_right}


def placing_task(config: Config) -> Task:
    """Names the piece that lies at each end of each edge, at every stage of taking one apart."""
    placer = Placer(config.width)

    def init(key: Array) -> tuple[Tree, Tree]:
        return placer.init(key, jnp.zeros((1, 2, 5)), jnp.ones((1, len(KINDS))))["params"], {}

    def score(parameters: Tree, _: Tree, batch: Batch) -> Metrics:
        stages = jax.tree.map(lambda array: array.reshape(-1, *array.shape[2:]), batch)
        placements = placer.apply({"params": parameters}, stages["edges"], stages["left"])
        scores = _stage_scores(cast(Placements, placements), stages)
        return jax.tree.map(lambda v: v.reshape(len(batch["left"]), -1).mean(1), scores)

    def loss(parameters: Tree, statistics: Tree, batch: Batch, _: Array) -> Loss:
        metrics = jax.tree.map(jnp.mean, score(parameters, statistics, batch))
        return metrics["loss"], (statistics, metrics)

    # Muon needs about half the steps that Adam does.
    muon = optax.contrib.muon(
        schedule(config), weight_decay=WEIGHT_DECAY, consistent_rms=UPDATE_RMS
    )
    optimiser = optax.chain(optax.clip_by_global_norm(MAX_GRADIENT_NORM), muon)
    return Task(config, init, loss, score, optimiser)
