"""What this process may use of the machine."""

import ctypes
import importlib.util
import os
import platform

# From glibc's <malloc.h>.
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


def core_count() -> int:
    """The cores that this process may run on."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def has_jax_plugin() -> bool:
    """Whether JAX could use a GPU, going by its CUDA and ROCm packages. JAX is not imported."""
    return importlib.util.find_spec("jax_plugins") is not None


def keep_freed_memory() -> None:
    """Has glibc reuse large blocks instead of returning them. Call it before starting threads.

    XLA allocates its scratch space anew for every call, and on a CPU faulting those pages in
    can cost more than the arithmetic.
    """
    if platform.libc_ver()[0] == "glibc":
        for option, value in ((_M_ARENA_MAX, 1), (_M_MMAP_MAX, 0), (_M_TRIM_THRESHOLD, -1)):
            ctypes.CDLL(None).mallopt(option, value)


def keep_one_scratch_space() -> None:
    """For training: `keep_freed_memory`, with a CPU's steps run one at a time so they share it."""
    keep_freed_memory()
    import jax

    jax.config.update("jax_cpu_enable_async_dispatch", False)
