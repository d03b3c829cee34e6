"""Runs the kernel on NumPy arrays, and spreads batches of work over the devices."""

import functools
import itertools
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import jax
import numpy as np

from puzzle_io.machine import core_count

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_CPU_WORKERS = 8  # beyond this, the host's share of the work holds the others up
ACCELERATOR_BATCH_FACTOR = 8

# Each worker runs a small program of its own, so XLA's threads would only get in its way.
_CPU_OPTIONS = {
    "xla_cpu_prefer_vector_width": 512,
    "xla_cpu_experimental_ynn_fusion_type": "",
    "xla_disable_hlo_passes": "cpu-parallel-task-assigner",
}
_worker = threading.local()


@functools.cache
def search_devices() -> list[Any]:
    """The default devices, or the CPU in place of a TPU, which has no float64."""
    return jax.devices("cpu" if jax.default_backend() == "tpu" else None)


def _on_cpu() -> bool:
    return search_devices()[0].platform == "cpu"


def batch_factor() -> int:
    """How much larger than a CPU's a batch should be."""
    return 1 if _on_cpu() else ACCELERATOR_BATCH_FACTOR


@functools.cache
def worker_count() -> int:
    """One thread for each device, and on a CPU one for each core."""
    return max(len(search_devices()), min(core_count(), MAX_CPU_WORKERS) if _on_cpu() else 1)


@functools.cache
def _pool() -> ThreadPoolExecutor:
    devices = itertools.cycle(search_devices())

    def adopt_device() -> None:
        _worker.device = next(devices)

    return ThreadPoolExecutor(worker_count(), "search", adopt_device)


def spread(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterable[Result]:
    """`map`, with each item on whichever device is free."""
    return map(work, items) if len(items) == 1 else _pool().map(work, items)


def jitted(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, jitted in float64 on the calling worker's device, with NumPy results."""

    @functools.cache
    def compiled() -> Callable[..., Any]:
        return jax.jit(function, compiler_options=_CPU_OPTIONS if _on_cpu() else None)

    @functools.wraps(function)
    def run(*arguments: Any) -> Any:
        with jax.enable_x64(), jax.default_device(getattr(_worker, "device", search_devices()[0])):
            return jax.tree.map(np.asarray, compiled()(*arguments))

    return run


def bucket(needed: int, sizes: Sequence[int]) -> int:
    """The smallest of `sizes` that holds `needed`, or else the largest."""
    return next((size for size in sizes if size >= needed), sizes[-1])
