"""The paper's networks. Each maps patterns to solutions, with pixels from 0 to 1."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from tangram_jax.cpu_conv import Maps, Resample
from tangram_jax.paper.layers import BatchNorm, Convolution, dropout
from tangram_jax.training.config import Config

Images = Float[Array, "batch size size 1"]

ENCODER_KERNELS = (11, 9, 9, 7, 7, 5, 5, 3)
DECODER_KERNELS = (5, 7, 7, 9, 9, 11, 11)
LATENT = 2
LEAK = 0.2
DISCRIMINATOR_SPREAD = 0.02  # of its first weights, as in pix2pix
# The paper's pixels run to 255. With ours to 1, a plain softplus is too blunt to reach black.
SHARPNESS = 10


class Drawn(NamedTuple):
    solution: Images
    divergence: Float[Array, ""]  # the KL term for each image; zero without a latent


def _scaled(channels: int, width: float) -> int:
    return max(1, round(channels * width))


class _Block(nn.Module):
    """Convolution, dropout, batch norm and leaky ReLU."""

    features: int
    size: int
    resample: Resample
    dropout: float

    @nn.compact
    def __call__(self, maps: Maps, train: bool) -> Maps:
        maps = Convolution(self.features, self.size, self.resample)(maps)
        if train and self.dropout:
            maps = dropout(self.make_rng("noise"), maps, self.dropout)
        return nn.leaky_relu(BatchNorm()(maps, train), LEAK)


class Autoencoder(nn.Module):
    """The CAE, or with `variational` the VAE. Below 256 pixels, the deepest levels are left out."""

    width: float = 1.0
    variational: bool = False
    dropout: float = Config.dropout

    @nn.compact
    def __call__(self, pattern: Images, train: bool) -> Drawn:
        channels = _scaled(48, self.width)
        levels = min(len(DECODER_KERNELS), pattern.shape[1].bit_length() - 2)
        maps, skips = pattern, []
        for level, size in enumerate(ENCODER_KERNELS[: levels + 1]):
            rate = self.dropout if 0 < level < levels else 0
            maps = _Block(channels, size, "down" if level else "same", rate)(maps, train)
            skips.append(maps)
        skips.pop()
        divergence = jnp.zeros(())
        if self.variational:
            mean, log_variance = (nn.Dense(LATENT, dtype=jnp.float32)(maps) for _ in range(2))
            divergence = (mean**2 + jnp.exp(log_variance) - 1 - log_variance).sum() / (
                2 * len(maps)
            )
            noise = jax.random.normal(self.make_rng("noise"), mean.shape) if train else 0
            maps = (mean + noise * jnp.exp(log_variance / 2)).astype(maps.dtype)
        parts = [maps]
        for level, size in enumerate(DECODER_KERNELS[-levels:]):
            rate = self.dropout if level else 0
            maps = _Block(channels, size, "up", rate)(jnp.concatenate(parts, -1), train)
            parts = [maps, skips.pop()]
        logits = BatchNorm()(Convolution(1, 1)(*parts).astype(jnp.float32), train)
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
        return Drawn(nn.sigmoid(Convolution(1, 1)(maps).astype(jnp.float32)), jnp.zeros(()))


class Discriminator(nn.Module):
    """Scores patches of a pair. It returns logits; the paper's sigmoid is in the loss."""

    width: float = 1.0

    @nn.compact
    def __call__(self, pattern: Images, solution: Images, train: bool) -> Maps:
        init = nn.initializers.normal(DISCRIMINATOR_SPREAD)
        maps = jnp.concatenate([pattern, solution], -1)
        for level, channels in enumerate((64, 128, 128, 256, 256, 512, 512)):
            resample: Resample = "down" if level < 6 else "same"
            maps = Convolution(_scaled(channels, self.width), 4, resample, init)(maps)
            maps = nn.leaky_relu(BatchNorm()(maps, train) if level else maps, LEAK)
        return Convolution(1, 4, kernel_init=init)(maps).astype(jnp.float32)


def paper_parameter_counts() -> dict[str, tuple[int, int]]:
    """Each model's numbers at the paper's size, and how many of them are batch-norm statistics."""
    image, key = jnp.zeros((1, 256, 256, 1)), jax.random.key(0)
    variables = jax.eval_shape(
        lambda: {
            "cae": Autoencoder().init(key, image, False),
            "vae": Autoencoder(variational=True).init(key, image, False),
            "unet": UNet().init(key, image, False),
            "discriminator": Discriminator().init(key, image, image, False),
        }
    )
    parts = variables["vae"], variables["discriminator"]
    variables["vae_gan"] = {kind: [part[kind] for part in parts] for kind in parts[0]}

    def count(tree: object) -> int:
        return sum(leaf.size for leaf in jax.tree.leaves(tree))

    order = ("cae", "vae", "unet", "discriminator", "vae_gan")
    return {name: (count(variables[name]), count(variables[name]["batch_stats"])) for name in order}
