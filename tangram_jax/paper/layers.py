"""The models' layers. The convolution's parameters are alike on all devices; its method is not."""

import functools
from collections.abc import Callable

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.sharding import PartitionSpec
from jaxtyping import Array

from tangram_jax.cpu_conv import Kernel, Maps, Resample, by_products

MOMENTUM = 0.9  # Keras' 0.99 would take longer to settle than a short run lasts
EPSILON = 1e-3  # Keras' own, as the paper used
_LAYOUT = ("NHWC", "HWIO", "NHWC")


def by_lax(maps: Maps, kernel: Kernel, resample: Resample) -> Maps:
    """XLA's own convolution, which is the fastest on a GPU or a TPU."""
    if resample == "up":
        return lax.conv_transpose(maps, kernel, (2, 2), "SAME", dimension_numbers=_LAYOUT)
    stride = 2 if resample == "down" else 1
    return lax.conv_general_dilated(maps, kernel, (stride,) * 2, "SAME", dimension_numbers=_LAYOUT)


def convolved(maps: Maps, kernel: Kernel, resample: Resample) -> Maps:
    """With "same" padding, by the fastest method for the device."""
    if jax.default_backend() != "cpu":  # tracing the CPU's method takes seconds
        return by_lax(maps, kernel, resample)
    cpu, other = (functools.partial(f, resample=resample) for f in (by_products, by_lax))
    mesh = jax.sharding.get_abstract_mesh()
    if mesh.size > 1:  # among tiles, XLA loses track of whose examples are whose
        examples = PartitionSpec(mesh.axis_names)
        cpu = jax.shard_map(
            cpu, in_specs=(examples, PartitionSpec()), out_specs=examples, check_vma=False
        )
    return lax.platform_dependent(maps, kernel, cpu=cpu, default=other)


def _repeating(kernel: Kernel) -> Kernel:
    """The transposed convolution that repeats each pixel twice each way, then applies `kernel`."""
    wide = jnp.pad(kernel, [(1, 1), (1, 1), (0, 0), (0, 0)])
    return wide[1:, 1:] + wide[1:, :-1] + wide[:-1, 1:] + wide[:-1, :-1]


class Convolution(nn.Module):
    """A square convolution with "same" padding and a bias."""

    features: int
    size: int
    resample: Resample = "same"
    kernel_init: Callable = nn.initializers.glorot_uniform()

    @nn.compact
    def __call__(self, *parts: Maps) -> Maps:
        """Of the parts joined by channel, those at half the last one's size being enlarged.

        Neither the joined nor the enlarged maps are ever made.
        """
        ends = np.cumsum([part.shape[-1] for part in parts])
        kernel = self.param("kernel", self.kernel_init, (*[self.size] * 2, ends[-1], self.features))
        total = self.param("bias", nn.initializers.zeros, (self.features,))
        kernel, total = kernel.astype(parts[-1].dtype), total.astype(parts[-1].dtype)
        for part, share in zip(parts, jnp.split(kernel, ends[:-1], 2), strict=True):
            if part.shape[1] == parts[-1].shape[1]:
                total += convolved(part, share, self.resample)
            else:
                total += convolved(part, _repeating(share), "up")
        return total


class BatchNorm(nn.Module):
    """Flax's layer as one multiply-add, whose gradient takes half the passes over the maps."""

    @nn.compact
    def __call__(self, maps: Maps, train: bool) -> Maps:
        shape = maps.shape[-1:]
        scale = self.param("scale", nn.initializers.ones, shape)
        bias = self.param("bias", nn.initializers.zeros, shape)
        running_mean = self.variable("batch_stats", "mean", jnp.zeros, shape)
        running_variance = self.variable("batch_stats", "var", jnp.ones, shape)
        mean, variance = running_mean.value, running_variance.value
        dtype, maps = maps.dtype, maps.astype(jnp.promote_types(maps.dtype, jnp.float32))
        if train:
            mean = maps.mean((0, 1, 2))
            variance = jnp.maximum((maps * maps).mean((0, 1, 2)) - mean**2, 0)
            for running, now in ((running_mean, mean), (running_variance, variance)):
                running.value = MOMENTUM * running.value + (1 - MOMENTUM) * now
        gain = scale * jax.lax.rsqrt(variance + EPSILON)
        return (maps * gain + (bias - mean * gain)).astype(dtype)


def dropout(key: Array, maps: Maps, rate: float) -> Maps:
    """Hashes a draw per pixel with one per channel. A draw per value costs a tenth of a step."""
    per_pixel, per_channel = (
        jax.random.bits(part, shape, jnp.uint32)
        for part, shape in zip(
            jax.random.split(key), ((*maps.shape[:-1], 1), maps.shape[-1:]), strict=True
        )
    )
    bits = (per_pixel ^ per_channel) * jnp.uint32(0x85EBCA6B)
    bits = (bits ^ bits >> 15) * jnp.uint32(0xC2B2AE35)
    return jnp.where(bits >= jnp.uint32(rate * 2**32), maps / (1 - rate), 0)
