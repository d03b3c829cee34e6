"""The one convolution layer. Its parameters are the same on every back end; its method is not."""

import functools
from collections.abc import Callable
from typing import Literal

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.sharding import PartitionSpec

from tangram_jax.models.lookup import unfused
from tangram_jax.models.tiled import Grid, Kernel, Maps, correlate

Resample = Literal["same", "down", "up"]  # stride 1, stride 2, or transposed at stride 2
RUN = 4  # pixels that share a patch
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
    lead = int(len(kernel) % 4 == 1)  # an odd kernel's spare zero starts the tiles on even pixels
    rows, columns = (
        Grid(lead + max(len(kernel) - 2 + extent % 2, 0) // 2, -(-extent // 2), down=2)
        for extent in maps.shape[1:3]
    )
    phases = unfused(lambda: _phases(kernel, lead).transpose(0, 2, 1, 3, 4, 5))
    return correlate(maps, phases.reshape(*phases.shape[:2], -1, kernel.shape[-1]), (rows, columns))


def _up(maps: Maps, kernel: Kernel) -> Maps:
    """A transposed stride 2 is stride 1 with the four phases of the output as features."""
    before = -(-len(kernel) // 2)
    lead = len(kernel) % 2 * (1 - before % 2)  # an odd kernel has a zero to spare
    half, is_odd = divmod(before + lead, 2)
    rows, columns = (Grid(half, 2 * extent, up=2, skip=1 - is_odd) for extent in maps.shape[1:3])
    phases = unfused(lambda: _phases(kernel, lead)[:, ::-1, :, ::-1].transpose(0, 2, 4, 1, 3, 5))
    return correlate(maps, phases.reshape(*phases.shape[:3], -1), (rows, columns))


def _in_runs(maps: Maps, kernel: Kernel) -> Maps:
    """One channel makes thin patches, so each patch serves a run of pixels in a row."""
    batch, height, width, _ = maps.shape
    size, runs = len(kernel), -(-width // RUN)
    before, span = (size - 1) // 2, size + RUN - 1
    margins = [(0, 0), (before, size // 2), (before, runs * RUN + span - width - before)]
    maps = jnp.pad(maps[..., 0], margins)
    rows = jnp.stack([maps[:, :, k : k + runs * RUN : RUN] for k in range(span)], -1)
    patches = jnp.concatenate([rows[:, k : k + height] for k in range(size)], -1)
    shifted = [jnp.pad(kernel[:, :, 0], [(0, 0), (k, RUN - 1 - k), (0, 0)]) for k in range(RUN)]
    maps = patches.reshape(-1, size * span) @ jnp.stack(shifted, 2).reshape(size * span, -1)
    return maps.reshape(batch, height, runs * RUN, -1)[:, :, :width]


def by_products(maps: Maps, kernel: Kernel, resample: Resample) -> Maps:
    """The same values as matrix products. XLA's CPU gradient of a stride is 35 times slower."""
    if resample != "same":
        return _down(maps, kernel) if resample == "down" else _up(maps, kernel)
    if maps.shape[-1] == 1:
        return unfused(lambda: _in_runs(maps, kernel))
    rows, columns = (Grid((len(kernel) - 1) // 2, extent) for extent in maps.shape[1:3])
    return correlate(maps, kernel, (rows, columns))


def _convolved(maps: Maps, kernel: Kernel, resample: Resample) -> Maps:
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
        for part, share in zip(parts, jnp.split(kernel, ends[:-1], 2), strict=True):
            if part.shape[1] == parts[-1].shape[1]:
                total += _convolved(part, share, self.resample)
            else:
                total += _convolved(part, _repeating(share), "up")
        return total
