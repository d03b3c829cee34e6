"""The one convolution layer. Its parameters are the same on every back end; its method is not."""

import functools
from collections.abc import Callable
from typing import Literal

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jax import lax

from tangram_jax.models.tiled import Kernel, Maps, correlate

Resample = Literal["same", "down", "up"]  # stride 1, stride 2, or transposed at stride 2
_LAYOUT = ("NHWC", "HWIO", "NHWC")


def by_lax(maps: Maps, kernel: Kernel, resample: Resample) -> Maps:
    """XLA's own convolution, which is the fastest on a GPU or a TPU."""
    if resample == "up":
        return lax.conv_transpose(maps, kernel, (2, 2), "SAME", dimension_numbers=_LAYOUT)
    stride = 2 if resample == "down" else 1
    return lax.conv_general_dilated(maps, kernel, (stride,) * 2, "SAME", dimension_numbers=_LAYOUT)


def _phases(kernel: Kernel, before: int) -> Kernel:
    """The taps as `[tap, phase, tap, phase, channel, feature]`, after `before` zeros."""
    margin = (before, (len(kernel) + before) % 2)
    kernel = jnp.pad(kernel, [margin, margin, (0, 0), (0, 0)])
    return kernel.reshape(len(kernel) // 2, 2, len(kernel) // 2, 2, *kernel.shape[2:])


def _down(maps: Maps, kernel: Kernel) -> Maps:
    """Stride 2 is stride 1 over the four phases of the input, taken as channels."""
    _, height, width, channels = maps.shape
    before = [max(len(kernel) - 2 + extent % 2, 0) // 2 for extent in (height, width)]
    phases = _phases(kernel, 0).transpose(0, 2, 1, 3, 4, 5)
    taps = len(phases)
    rows, columns = (-(-extent // 2) + taps - 1 for extent in (height, width))
    margins = [
        (before[0], 2 * rows - height - before[0]),
        (before[1], 2 * columns - width - before[1]),
    ]
    maps = jnp.pad(maps, [(0, 0), *margins, (0, 0)]).reshape(-1, rows, 2, columns, 2 * channels)
    maps = maps.transpose(0, 1, 3, 2, 4).reshape(-1, rows, columns, 4 * channels)
    return correlate(maps, phases.reshape(taps, taps, 4 * channels, -1), (0, 0))


def _up(maps: Maps, kernel: Kernel) -> Maps:
    """A transposed stride 2 is stride 1 with the four phases of the output as features."""
    batch, height, width, channels = maps.shape
    before = int(np.ceil(len(kernel) / 2))
    phases = _phases(kernel, 1 - before % 2)[:, ::-1, :, ::-1].transpose(0, 2, 4, 1, 3, 5)
    taps = len(phases)
    padding = (before // 2, taps - 1 - before // 2)
    maps = correlate(maps, phases.reshape(taps, taps, channels, -1), padding)
    maps = maps.reshape(batch, height, width, 2, -1).transpose(0, 1, 3, 2, 4)
    return maps.reshape(batch, 2 * height, 2 * width, -1)


def by_products(maps: Maps, kernel: Kernel, resample: Resample) -> Maps:
    """The same values as matrix products. XLA's CPU gradient of a stride is 35 times slower."""
    if resample == "same":
        return correlate(maps, kernel, ((len(kernel) - 1) // 2, len(kernel) // 2))
    return _down(maps, kernel) if resample == "down" else _up(maps, kernel)


class Convolution(nn.Module):
    """A square convolution with "same" padding and a bias."""

    features: int
    size: int
    resample: Resample = "same"
    kernel_init: Callable = nn.initializers.glorot_uniform()

    @nn.compact
    def __call__(self, maps: Maps) -> Maps:
        shape = (self.size, self.size, maps.shape[-1], self.features)
        kernel = self.param("kernel", self.kernel_init, shape)
        bias = self.param("bias", nn.initializers.zeros, (self.features,))
        cpu, other = (functools.partial(f, resample=self.resample) for f in (by_products, by_lax))
        return lax.platform_dependent(maps, kernel, cpu=cpu, default=other) + bias
