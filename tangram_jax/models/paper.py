"""The paper's networks. Each maps patterns to solutions, with pixels from 0 to 1."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from tangram_jax.models.convolution import Convolution, Resample
from tangram_jax.models.tiled import Maps

Images = Float[Array, "batch size size 1"]

ENCODER_KERNELS = (11, 9, 9, 7, 7, 5, 5, 3)
DECODER_KERNELS = (5, 7, 7, 9, 9, 11, 11)
LATENT = 2
DROPOUT = 0.2
LEAK = 0.2
# The paper's pixels run to 255. With ours to 1, a plain softplus is too blunt to reach black.
SHARPNESS = 10
MOMENTUM = 0.9  # Keras' 0.99 would take longer to settle than a short run lasts


class Drawn(NamedTuple):
    solution: Images
    divergence: Float[Array, ""]  # the KL term for each image; zero without a latent


class BatchNorm(nn.Module):
    """Flax's layer as one multiply-add, whose gradient takes half the passes over the maps."""

    @nn.compact
    def __call__(self, maps: Maps, train: bool) -> Maps:
        shape = maps.shape[-1:]
        scale = self.param("scale", nn.initializers.ones, shape)
        bias = self.param("bias", nn.initializers.zeros, shape)
        usual_mean = self.variable("batch_stats", "mean", jnp.zeros, shape)
        usual_variance = self.variable("batch_stats", "var", jnp.ones, shape)
        mean, variance = usual_mean.value, usual_variance.value
        if train:
            mean = maps.mean((0, 1, 2))
            variance = jnp.maximum((maps * maps).mean((0, 1, 2)) - mean**2, 0)
            for usual, now in ((usual_mean, mean), (usual_variance, variance)):
                usual.value = MOMENTUM * usual.value + (1 - MOMENTUM) * now
        gain = scale * jax.lax.rsqrt(variance + 1e-3)
        return maps * gain + (bias - mean * gain)


def _scaled(channels: int, width: float) -> int:
    return max(1, round(channels * width))


def dropout(key: Array, maps: Maps) -> Maps:
    """Hashes a draw per pixel with one per channel. A draw per value costs a tenth of a step."""
    per_pixel, per_channel = (
        jax.random.bits(part, shape, jnp.uint32)
        for part, shape in zip(
            jax.random.split(key), ((*maps.shape[:-1], 1), maps.shape[-1:]), strict=True
        )
    )
    bits = (per_pixel ^ per_channel) * jnp.uint32(0x85EBCA6B)
    bits = (bits ^ bits >> 15) * jnp.uint32(0xC2B2AE35)
    return jnp.where(bits >= jnp.uint32(DROPOUT * 2**32), maps / (1 - DROPOUT), 0)


class _Block(nn.Module):
    """Convolution, dropout, batch norm and leaky ReLU."""

    features: int
    size: int
    resample: Resample
    dropout: bool

    @nn.compact
    def __call__(self, maps: Maps, train: bool) -> Maps:
        maps = Convolution(self.features, self.size, self.resample)(maps)
        if train and self.dropout:
            maps = dropout(self.make_rng("noise"), maps)
        return nn.leaky_relu(BatchNorm()(maps, train), LEAK)


class Autoencoder(nn.Module):
    """The CAE, or with `variational` the VAE. Below 256 pixels, the deepest levels are left out."""

    width: float = 1.0
    variational: bool = False

    @nn.compact
    def __call__(self, pattern: Images, train: bool) -> Drawn:
        channels = _scaled(48, self.width)
        levels = min(len(DECODER_KERNELS), pattern.shape[1].bit_length() - 2)
        maps, skips = pattern, []
        for level, size in enumerate(ENCODER_KERNELS[: levels + 1]):
            maps = _Block(channels, size, "down" if level else "same", 0 < level < levels)(
                maps, train
            )
            skips.append(maps)
        skips.pop()
        divergence = jnp.zeros(())
        if self.variational:
            mean, log_variance = nn.Dense(LATENT)(maps), nn.Dense(LATENT)(maps)
            divergence = (mean**2 + jnp.exp(log_variance) - 1 - log_variance).sum() / (
                2 * len(maps)
            )
            noise = jax.random.normal(self.make_rng("noise"), mean.shape) if train else 0
            maps = mean + noise * jnp.exp(log_variance / 2)
        parts = [maps]
        for level, size in enumerate(DECODER_KERNELS[-levels:]):
            maps = _Block(channels, size, "up", level > 0)(jnp.concatenate(parts, -1), train)
            parts = [maps, skips.pop()]
        logits = BatchNorm()(Convolution(1, 1)(*parts), train)
        return Drawn(nn.softplus(SHARPNESS * logits) / SHARPNESS, divergence)


class UNet(nn.Module):
    """Three levels down and up, around a bottleneck without batch norm."""

    width: float = 1.0

    @nn.compact
    def __call__(self, pattern: Images, train: bool) -> Drawn:
        def twice(channels: int, *parts: Maps, normalise: bool = True) -> Maps:
            for _ in range(2):
                maps = nn.relu(Convolution(_scaled(channels, self.width), 3)(*parts))
                parts = (BatchNorm()(maps, train) if normalise else maps,)
            return parts[0]

        maps, skips = pattern, []
        for channels in (64, 128, 256):
            skips.append(twice(channels, maps))
            rows = jnp.maximum(skips[-1][:, ::2], skips[-1][:, 1::2])
            maps = jnp.maximum(rows[:, :, ::2], rows[:, :, 1::2])
        maps = twice(512, maps, normalise=False)
        for channels in (256, 128, 64):
            maps = twice(channels, maps, skips.pop())
        return Drawn(nn.sigmoid(Convolution(1, 1)(maps)), jnp.zeros(()))


class Discriminator(nn.Module):
    """Scores patches of a pair. It returns logits; the paper's sigmoid is in the loss."""

    width: float = 1.0

    @nn.compact
    def __call__(self, pattern: Images, solution: Images, train: bool) -> Maps:
        init = nn.initializers.normal(0.02)
        maps = jnp.concatenate([pattern, solution], -1)
        for level, channels in enumerate((64, 128, 128, 256, 256, 512, 512)):
            resample: Resample = "down" if level < 6 else "same"
            maps = Convolution(_scaled(channels, self.width), 4, resample, init)(maps)
            maps = nn.leaky_relu(BatchNorm()(maps, train) if level else maps, LEAK)
        return Convolution(1, 4, kernel_init=init)(maps)
