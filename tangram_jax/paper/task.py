"""What the paper's models are asked to learn."""

import functools
from collections.abc import Callable
from typing import cast

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from puzzle_io import InputError
from tangram_jax import losses
from tangram_jax.paper.examples import augmented, pairs_of
from tangram_jax.paper.models import Autoencoder, Discriminator, Drawn, Images, UNet
from tangram_jax.paper.plugins import own_callable, own_model
from tangram_jax.training.config import LOSSES, Config, is_reference
from tangram_jax.training.soap import scale_by_soap
from tangram_jax.training.task import Batch, Loss, Metrics, Task, Tree, schedule

ADAM_MOMENTUM = 0.5  # as is usual for GANs, which oscillate with more
PENALISED = ("cae", "vae", "vae_gan")  # the models whose kernels carry the L2 penalty
RANDOM_STREAMS = ("noise", "dropout")


def _generator(config: Config) -> nn.Module:
    if is_reference(config.model):
        return own_model(config.model, config.width)
    if config.model == "unet":
        return UNet(config.width)
    return Autoencoder(config.width, variational=config.model != "cae", dropout=config.dropout)


def _variables(config: Config, parameters: Tree, statistics: Tree, part: str) -> Tree:
    """The stored weights stay in float32, where small updates are not rounded away."""
    weights = jax.tree.map(lambda leaf: leaf.astype(config.dtype), parameters[part])
    return {"params": weights, "batch_stats": statistics[part]}


def _as_drawn(output: Drawn | Images, pattern: Images) -> Drawn:
    """A model without a latent may return its pictures alone."""
    solution, divergence = output if isinstance(output, tuple) else (output, jnp.zeros(()))
    if solution.shape != pattern.shape:
        raise InputError(f"the model drew the shape {solution.shape} for {pattern.shape}")
    return Drawn(solution.astype(jnp.float32), jnp.mean(divergence))


def draw(config: Config, parameters: Tree, statistics: Tree, pattern: Images) -> Images:
    """The solutions that a model draws for patterns from 0 to 1."""
    variables = _variables(config, parameters, statistics, "generator")
    rngs = dict.fromkeys(RANDOM_STREAMS, jax.random.key(config.seed))
    output = _generator(config).apply(variables, pattern.astype(config.dtype), False, rngs=rngs)
    return _as_drawn(cast(Drawn, output), pattern).solution.clip(0, 1)


def _reconstruction_loss(config: Config, drawn: Images, truth: Images) -> losses.PerImage:
    if not is_reference(config.loss):
        return losses.dissimilarity(config.loss, drawn, truth, config.c)
    values = own_callable(config.loss)(drawn, truth)
    if jnp.shape(values) != (len(drawn),):
        raise InputError(f"the loss must give one value for each picture, not {jnp.shape(values)}")
    return values


def _nearest(config: Config, drawn: Images, solutions: Array) -> Images:
    """The solution that each picture is closest to. Asking for any fixed one would blur them."""
    if solutions.shape[1] == 1:
        return solutions[:, 0]
    errors = jax.vmap(functools.partial(_reconstruction_loss, config, drawn), 1, 1)(solutions)
    return solutions[jnp.arange(len(drawn)), errors.argmin(1)]


def _optimiser(config: Config) -> optax.GradientTransformation:
    """Steps are proportional to the rate, so one schedule serves both of a GAN's rates."""
    scaling = optax.scale_by_adam(b1=ADAM_MOMENTUM)
    if config.optimiser == "soap":
        by_part = {"generator": scale_by_soap(), "discriminator": scaling}
        scaling = optax.partition(by_part, lambda parts: {name: name for name in parts})
    descent = optax.chain(scaling, optax.scale_by_learning_rate(schedule(config)))
    shares = {"generator": 1, "discriminator": config.discriminator_rate / config.learning_rate}

    def update(gradients: Tree, state: Tree, params: Tree = None) -> tuple[Tree, Tree]:
        updates: Tree
        updates, state = descent.update(gradients, state, params)
        return {k: optax.tree.scale(shares[k], part) for k, part in updates.items()}, state

    return optax.GradientTransformation(descent.init, cast(optax.TransformUpdateFn, update))


def _kernel_penalty(parameters: Tree) -> Array:
    return sum(
        ((leaf**2).sum() for leaf in jax.tree.leaves(parameters) if leaf.ndim == 4), jnp.zeros(())
    )


def adversarial_losses(
    discriminator: Discriminator, variables: Tree, pattern: Images, solution: Images, drawn: Images
) -> tuple[Array, Array, Tree]:
    """The generator's and the discriminator's losses, each with a gradient for its owner only.

    True and drawn pictures share a batch. Apart, batch norm would hide how the two differ.
    """

    def judged(variables: Tree, picture: Images) -> tuple[Array, Tree]:
        pairs = jnp.concatenate([pattern, pattern]), jnp.concatenate([solution, picture])
        return discriminator.apply(variables, *pairs, True, mutable="batch_stats")

    @jax.custom_vjp
    def judged_for_each(variables: Tree, picture: Images) -> tuple[Array, Array, Tree]:
        return once(variables, picture)[0]

    def once(variables: Tree, picture: Images) -> tuple[tuple[Array, Array, Tree], Callable]:
        verdicts, pull_back, updated = jax.vjp(judged, variables, picture, has_aux=True)
        return (verdicts, verdicts, updated["batch_stats"]), pull_back

    judged_for_each.defvjp(
        once, lambda pull, gradients: (pull(gradients[0])[0], pull(gradients[1])[1])
    )
    own, generators, statistics = judged_for_each(variables, drawn)
    real, fake = jnp.split(own, 2)
    own_loss = (nn.softplus(-real) + nn.softplus(fake)).mean()
    return nn.softplus(-generators[len(drawn) :]).mean(), own_loss, statistics


def drawing_task(config: Config) -> Task:
    """Draws a pattern's solution, with the config's model and loss."""
    generator, discriminator = _generator(config), Discriminator(config.width)
    is_gan = config.model == "vae_gan"

    def init(key: Array) -> tuple[Tree, Tree]:
        blank, keys = jnp.zeros((1, config.size, config.size, 1)), jax.random.split(key)
        parts = {"generator": generator.init(keys[0], blank, False)}
        if is_gan:
            parts["discriminator"] = discriminator.init(keys[1], blank, blank, False)
        if others := sorted(set(parts["generator"]) - {"params", "batch_stats"}):
            raise InputError(f"only params and batch_stats are trained, not {', '.join(others)}")
        parameters, statistics = (
            {k: v.get(kind, {}) for k, v in parts.items()} for kind in ("params", "batch_stats")
        )
        return parameters, statistics

    def loss(parameters: Tree, statistics: Tree, batch: Batch, key: Array) -> Loss:
        variables = {k: _variables(config, parameters, statistics, k) for k in parameters}
        data_key, model_key = jax.random.split(key)
        pattern, solutions = augmented(data_key, batch, config.size, config.noise)
        pattern = pattern.astype(config.dtype)
        rngs = dict(zip(RANDOM_STREAMS, (model_key, jax.random.fold_in(key, 2)), strict=True))
        output, updated = generator.apply(
            variables["generator"], pattern, True, rngs=rngs, mutable="batch_stats"
        )
        drawn, divergence = _as_drawn(output, pattern)
        solution = _nearest(config, drawn, solutions)
        statistics = {"generator": updated.get("batch_stats", {})}
        metrics = {"loss": _reconstruction_loss(config, drawn, solution).mean()}
        total = metrics["loss"] + config.kl * divergence
        if config.model in PENALISED:
            total += config.l2 * _kernel_penalty(parameters["generator"])
        if is_gan:
            # Unclipped, a pixel lighter than white would give a drawn picture away.
            pair = (images.astype(config.dtype) for images in (solution, drawn.clip(0, 1)))
            metrics["adversarial"], metrics["discriminator"], statistics["discriminator"] = (
                adversarial_losses(discriminator, variables["discriminator"], pattern, *pair)
            )
            total += config.adversarial * metrics["adversarial"] + metrics["discriminator"]
        return total, (statistics, metrics)

    def compared(parameters: Tree, statistics: Tree, batch: Batch) -> tuple[Images, Images, Images]:
        pattern, solutions = pairs_of(batch, config.size)
        drawn = draw(config, parameters, statistics, pattern)
        return pattern, drawn, _nearest(config, drawn, solutions)

    def score(parameters: Tree, statistics: Tree, batch: Batch) -> Metrics:
        _, drawn, truth = compared(parameters, statistics, batch)
        scores = {name: losses.dissimilarity(name, drawn, truth) for name in LOSSES}
        return scores | {"loss": _reconstruction_loss(config, drawn, truth)}

    def pictures(parameters: Tree, statistics: Tree, batch: Batch) -> Array:
        return jnp.concatenate(compared(parameters, statistics, batch), 1)

    return Task(config, init, loss, score, _optimiser(config), pictures)
