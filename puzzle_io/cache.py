"""Where compiled code is kept, and how the clock and the user learn of a compilation."""

import functools
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from puzzle_io import clock

FOLDER = "geometry-puzzles"
_JAX_COMPILATION = "/jax/core/compile/backend_compile_duration"
_JAX_CACHE_MISS = "/jax/compilation_cache/cache_misses"

on_compilation: list[Callable[[], None]] = []  # each is called once, at the first compilation


def announce_compilation() -> None:
    """Tells those who asked that something was not in a cache."""
    with suppress(IndexError):
        while True:
            on_compilation.pop()()


def _in_home() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _in_temporary_folder() -> Path:
    user = os.getuid() if os.name == "posix" else 0
    folder = Path(tempfile.gettempdir()) / f"{FOLDER}-{user}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != user:  # a cache holds code, so it must be nobody else's
        raise PermissionError(folder)
    return folder


def cache_folder() -> Path | None:
    """The user's cache folder, or else a private temporary one, if either can be written to."""
    for find in (_in_home, _in_temporary_folder):
        with suppress(OSError, RuntimeError), tempfile.TemporaryFile(dir=(folder := find())):
            return folder
    return None


@functools.cache
def pause_clock_while_jax_compiles() -> None:
    """Keeps XLA's compilations from counting against any deadline."""
    from jax import monitoring

    def listener(wanted: str, action: Callable[[], None]) -> Callable[..., None]:
        return lambda event, *_, **__: action() if event == wanted else None

    monitoring.register_scalar_listener(listener(_JAX_COMPILATION, clock.pause))
    monitoring.register_event_duration_secs_listener(listener(_JAX_COMPILATION, clock.resume))
    monitoring.register_event_listener(listener(_JAX_CACHE_MISS, announce_compilation))


def keep_compiled_programs() -> None:
    """Caches all that JAX compiles in `cache_folder`, unless JAX was given another."""
    import jax

    if not jax.config.values["jax_compilation_cache_dir"] and (folder := cache_folder()):
        jax.config.update("jax_compilation_cache_dir", str(folder / "jax"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    pause_clock_while_jax_compiles()
