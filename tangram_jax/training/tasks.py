"""What each model is asked to learn, in the one form that the loop trains."""

from collections.abc import Callable
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from tangram_jax import losses
from tangram_jax.geometry.pieces import DISTINCT_CORNERS, KINDS
from tangram_jax.models import Autoencoder, Discriminator, Placer, UNet
from tangram_jax.models.paper import Images
from tangram_jax.placer.lessons import CORRECTION_STEP
from tangram_jax.training.config import LOSSES, Config

Batch = dict[str, Array]
Metrics = dict[str, Array]
Tree = Any

WARM_UP = 0.02  # of the steps


class Task(NamedTuple):
    init: Callable[[Array], tuple[Tree, Tree]]  # key -> parameters, statistics
    # parameters, statistics, batch, key -> loss, (statistics, metrics)
    loss: Callable[[Tree, Tree, Batch, Array], tuple[Array, tuple[Tree, Metrics]]]
    score: Callable[[Tree, Tree, Batch], Metrics]  # a value for each example
    optimiser: optax.GradientTransformation


def _schedule(config: Config) -> Any:
    if not config.decay:
        return config.learning_rate
    rise = int(WARM_UP * config.steps) + 1
    ramps = [
        optax.linear_schedule(0, config.learning_rate, rise),
        optax.linear_schedule(config.learning_rate, 0, config.steps - rise),
    ]
    return optax.join_schedules(ramps, [rise])


def augment(key: Array, pattern: Images, solution: Images, noise: float) -> tuple[Images, Images]:
    """Gives each pair one of the square's eight symmetries, and adds noise to the pattern."""
    symmetry_key, noise_key = jax.random.split(key)
    chosen = jax.random.bernoulli(symmetry_key, shape=(3, len(pattern), 1, 1, 1))

    def transformed(images: Images) -> Images:
        images = jnp.where(chosen[0], images[:, ::-1], images)
        images = jnp.where(chosen[1], images[:, :, ::-1], images)
        return jnp.where(chosen[2], images.swapaxes(1, 2), images)

    return transformed(pattern) + noise * jax.random.normal(noise_key, pattern.shape), transformed(
        solution
    )


def _generator(config: Config) -> nn.Module:
    if config.model == "unet":
        return UNet(config.width)
    return Autoencoder(config.width, variational=config.model != "cae")


def draw(config: Config, parameters: Tree, statistics: Tree, pattern: Images) -> Images:
    """The solutions that one of the paper's models draws for patterns from 0 to 1."""
    variables = {"params": parameters["generator"], "batch_stats": statistics["generator"]}
    drawn: Any = _generator(config).apply(variables, pattern, False)
    return drawn.solution.clip(0, 1)


def _kernel_penalty(parameters: Tree) -> Array:
    return sum(
        ((leaf**2).sum() for leaf in jax.tree.leaves(parameters) if leaf.ndim == 4), jnp.zeros(())
    )


def _contest(
    critic: Discriminator, variables: Tree, pattern: Images, solution: Images, drawn: Images
) -> tuple[Array, Array, Tree]:
    """The generator's and the discriminator's losses, each with a gradient for its owner only."""

    def judged(variables: Tree, picture: Images) -> Any:
        return critic.apply(variables, pattern, picture, True, mutable="batch_stats")

    @jax.custom_vjp
    def judged_for_each(variables: Tree, picture: Images) -> tuple[Array, Array]:
        return (judged(variables, picture)[0],) * 2

    def once(variables: Tree, picture: Images) -> Any:
        verdict, pull_back, _ = jax.vjp(judged, variables, picture, has_aux=True)
        return (verdict, verdict), pull_back

    judged_for_each.defvjp(once, lambda pull, slopes: (pull(slopes[0])[0], pull(slopes[1])[1]))
    real, updated = judged(variables, solution)
    fake, fooled = judged_for_each(variables, drawn)
    own_loss = (nn.softplus(-real) + nn.softplus(fake)).mean()
    return nn.softplus(-fooled).mean(), own_loss, updated["batch_stats"]


def _drawing_task(config: Config) -> Task:
    generator, critic = _generator(config), Discriminator(config.width)
    is_gan = config.model == "vae_gan"

    def init(key: Array) -> tuple[Tree, Tree]:
        blank, keys = jnp.zeros((1, config.size, config.size, 1)), jax.random.split(key)
        parts = {"generator": generator.init(keys[0], blank, False)}
        if is_gan:
            parts["discriminator"] = critic.init(keys[1], blank, blank, False)
        parameters, statistics = (
            {k: v[kind] for k, v in parts.items()} for kind in ("params", "batch_stats")
        )
        return parameters, statistics

    def loss(parameters: Tree, statistics: Tree, batch: Batch, key: Array) -> tuple[Array, Any]:
        variables = {k: {"params": parameters[k], "batch_stats": statistics[k]} for k in parameters}
        data_key, model_key = jax.random.split(key)
        pattern, solution = augment(
            data_key, batch["pattern"] / 255, batch["solution"] / 255, config.noise
        )
        result: Any = generator.apply(
            variables["generator"], pattern, True, rngs={"noise": model_key}, mutable="batch_stats"
        )
        (drawn, divergence), statistics = result[0], {"generator": result[1]["batch_stats"]}
        metrics = {"loss": losses.dissimilarity(config.loss, drawn, solution, config.c).mean()}
        total = metrics["loss"] + config.kl * divergence
        if config.model != "unet":
            total += config.l2 * _kernel_penalty(parameters["generator"])
        if is_gan:
            metrics["adversarial"], metrics["discriminator"], statistics["discriminator"] = (
                _contest(critic, variables["discriminator"], pattern, solution, drawn)
            )
            total += config.adversarial * metrics["adversarial"] + metrics["discriminator"]
        return total, (statistics, metrics)

    def score(parameters: Tree, statistics: Tree, batch: Batch) -> Metrics:
        drawn, truth = (
            draw(config, parameters, statistics, batch["pattern"] / 255),
            batch["solution"] / 255,
        )
        scores = {name: losses.dissimilarity(name, drawn, truth) for name in LOSSES}
        return scores | {"loss": losses.dissimilarity(config.loss, drawn, truth, config.c)}

    return Task(init, loss, score, optax.adam(_schedule(config), b1=0.5))


def _placing_task(config: Config) -> Task:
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
    muon = optax.contrib.muon(_schedule(config), weight_decay=0.02, consistent_rms=0.2)
    return Task(init, loss, score, optax.chain(optax.clip_by_global_norm(1.0), muon))


def task_for(config: Config) -> Task:
    """The task that a config describes."""
    return _placing_task(config) if config.model == "placer" else _drawing_task(config)
