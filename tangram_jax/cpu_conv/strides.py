"""Turns a strided or transposed convolution into one of stride 1."""

from typing import Literal

import jax.numpy as jnp

from tangram_jax.cpu_conv.lookup import unfused
from tangram_jax.cpu_conv.tiled import Grid, Kernel, Maps, correlate

Resample = Literal["same", "down", "up"]  # stride 1, stride 2, or transposed at stride 2
RUN = 4  # pixels that share a patch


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
    if maps.dtype.itemsize < 4:  # the transforms would magnify the rounding of half precision
        wide = by_products(maps.astype(jnp.float32), kernel.astype(jnp.float32), resample)
        return wide.astype(maps.dtype)
    if resample != "same":
        return _down(maps, kernel) if resample == "down" else _up(maps, kernel)
    if maps.shape[-1] == 1:
        return unfused(lambda: _in_runs(maps, kernel))
    rows, columns = (Grid((len(kernel) - 1) // 2, extent) for extent in maps.shape[1:3])
    return correlate(maps, kernel, (rows, columns))
