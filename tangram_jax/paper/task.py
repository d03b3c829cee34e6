"""What the paper's models are asked to learn."""

from collections.abc import Callable
from typing import cast

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from tangram_jax import losses
from tangram_jax.paper.models import Autoencoder, Discriminator, Drawn, Images, UNet
from tangram_jax.training.config import LOSSES, Config
from tangram_jax.training.task import Batch, Loss, Metrics, Task, Tree, schedule

ADAM_MOMENTUM = 0.5  # as is usual for GANs, which oscillate with more


def augment(key: Array, pattern: Images, solution: Images, noise: float) -> tuple[Images, Images]:
    """Gives each pair one of the square's eight symmetries, and adds noise to the pattern."""
    symmetry_key, noise_key = jax.random.split(key)
    chosen = jax.random.bernoulli(symmetry_key, shape=(3, len(pattern), 1, 1, 1))

    def transformed(images: Images) -> Images:
        images = jnp.where(chosen[0], images[:, ::-1], images)
        images = jnp.where(chosen[1], images[:, :, ::-1], images)
        return jnp.where(chosen[2], images.swapaxes(1, 2), images)

    noisy = transformed(pattern) + noise * jax.random.normal(noise_key, pattern.shape)
    return noisy, transformed(solution)


def _generator(config: Config) -> nn.Module:
    if config.model == "unet":
        return UNet(config.width)
    return Autoencoder(config.width, variational=config.model != "cae")


def draw(config: Config, parameters: Tree, statistics: Tree, pattern: Images) -> Images:
    """The solutions that one of the paper's models draws for patterns from 0 to 1."""
    variables = {"params": parameters["generator"], "batch_stats": statistics["generator"]}
    drawn = cast(Drawn, _generator(config).apply(variables, pattern, False))
    return drawn.solution.clip(0, 1)


def _kernel_penalty(parameters: Tree) -> Array:
    return sum(
        ((leaf**2).sum() for leaf in jax.tree.leaves(parameters) if leaf.ndim == 4), jnp.zeros(())
    )


def adversarial_losses(
    discriminator: Discriminator, variables: Tree, pattern: Images, solution: Images, drawn: Images
) -> tuple[Array, Array, Tree]:
    """The generator's and the discriminator's losses, each with a gradient for its owner only."""

    def judged(variables: Tree, picture: Images) -> tuple[Array, Tree]:
        return discriminator.apply(variables, pattern, picture, True, mutable="batch_stats")

    @jax.custom_vjp
    def judged_for_each(variables: Tree, picture: Images) -> tuple[Array, Array]:
        return (judged(variables, picture)[0],) * 2

    def once(variables: Tree, picture: Images) -> tuple[tuple[Array, Array], Callable]:
        verdict, pull_back, _ = jax.vjp(judged, variables, picture, has_aux=True)
        return (verdict, verdict), pull_back

    judged_for_each.defvjp(
        once, lambda pull, gradients: (pull(gradients[0])[0], pull(gradients[1])[1])
    )
    real, updated = judged(variables, solution)
    fake, fooled = judged_for_each(variables, drawn)
    own_loss = (nn.softplus(-real) + nn.softplus(fake)).mean()
    return nn.softplus(-fooled).mean(), own_loss, updated["batch_stats"]


def drawing_task(config: Config) -> Task:
    """Draws a pattern's solution, with the config's model and loss."""
    generator, discriminator = _generator(config), Discriminator(config.width)
    is_gan = config.model == "vae_gan"

    def init(key: Array) -> tuple[Tree, Tree]:
        blank, keys = jnp.zeros((1, config.size, config.size, 1)), jax.random.split(key)
        parts = {"generator": generator.init(keys[0], blank, False)}
        if is_gan:
            parts["discriminator"] = discriminator.init(keys[1], blank, blank, False)
        parameters, statistics = (
            {k: v[kind] for k, v in parts.items()} for kind in ("params", "batch_stats")
        )
        return parameters, statistics

    def loss(parameters: Tree, statistics: Tree, batch: Batch, key: Array) -> Loss:
        variables = {k: {"params": parameters[k], "batch_stats": statistics[k]} for k in parameters}
        data_key, model_key = jax.random.split(key)
        pattern, solution = augment(
            data_key, batch["pattern"] / 255, batch["solution"] / 255, config.noise
        )
        (drawn, divergence), updated = generator.apply(
            variables["generator"], pattern, True, rngs={"noise": model_key}, mutable="batch_stats"
        )
        statistics = {"generator": updated["batch_stats"]}
        metrics = {"loss": losses.dissimilarity(config.loss, drawn, solution, config.c).mean()}
        total = metrics["loss"] + config.kl * divergence
        if config.model != "unet":
            total += config.l2 * _kernel_penalty(parameters["generator"])
        if is_gan:
            metrics["adversarial"], metrics["discriminator"], statistics["discriminator"] = (
                adversarial_losses(
                    discriminator, variables["discriminator"], pattern, solution, drawn
                )
            )
            total += config.adversarial * metrics["adversarial"] + metrics["discriminator"]
        return total, (statistics, metrics)

    def score(parameters: Tree, statistics: Tree, batch: Batch) -> Metrics:
        drawn = draw(config, parameters, statistics, batch["pattern"] / 255)
        truth = batch["solution"] / 255
        scores = {name: losses.dissimilarity(name, drawn, truth) for name in LOSSES}
        return scores | {"loss": losses.dissimilarity(config.loss, drawn, truth, config.c)}

    return Task(config, init, loss, score, optax.adam(schedule(config), b1=ADAM_MOMENTUM))
