"""What the placer is asked to learn."""

from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from tangram_jax.geometry.pieces import DISTINCT_CORNERS, KINDS
from tangram_jax.placer.examples import CORRECTION_STEP
from tangram_jax.placer.network import Placer
from tangram_jax.training.config import Config
from tangram_jax.training.task import Batch, Metrics, Task, Tree, schedule


def placing_task(config: Config) -> Task:
    placer = Placer(config.width)

    def init(key: Array) -> tuple[Tree, Tree]:
        return placer.init(key, jnp.zeros((1, 2, 5)), jnp.ones((1, len(KINDS))))["params"], {}

    def score(parameters: Tree, _: Tree, batch: Batch) -> Metrics:
        stages = jax.tree.map(lambda array: array.reshape(-1, *array.shape[2:]), batch)
        placements: Any = placer.apply({"params": parameters}, stages["edges"], stages["left"])
        truth, real = stages["choices"].astype(int), stages["edges"][..., 4:] > 0
        log_chances = nn.log_softmax(placements.logits)
        is_true = nn.one_hot(truth, log_chances.shape[-1])
        slip = optax.huber_loss(
            placements.corrections, stages["corrections"] * CORRECTION_STEP, delta=0.5
        )
        error = 0.5 * slip.sum(-1) * (truth < len(DISTINCT_CORNERS)) - (log_chances * is_true).sum(
            -1
        )
        offers = jnp.where(real[..., None], log_chances, -jnp.inf)[..., :-1].reshape(len(truth), -1)
        surest_is_true = is_true[..., :-1].reshape(offers.shape)[
            jnp.arange(len(truth)), offers.argmax(1)
        ]
        per_stage = {"loss": (error * real).mean((1, 2)), "accuracy": surest_is_true}
        return jax.tree.map(lambda v: v.reshape(len(batch["left"]), -1).mean(1), per_stage)

    def loss(parameters: Tree, statistics: Tree, batch: Batch, _: Array) -> tuple[Array, Any]:
        metrics = jax.tree.map(jnp.mean, score(parameters, statistics, batch))
        return metrics["loss"], (statistics, metrics)

    # Muon takes about half the steps that Adam does, and steps are what two cores lack.
    muon = optax.contrib.muon(schedule(config), weight_decay=0.02, consistent_rms=0.2)
    return Task(config, init, loss, score, optax.chain(optax.clip_by_global_norm(1.0), muon))
