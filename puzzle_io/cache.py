"""JAX's persistent compilation cache, which lets a second run start quickly."""

import os
from pathlib import Path


def keep_compiled_programs() -> None:
    """Caches every program under the user's cache folder, unless JAX was given another."""
    import jax

    if not jax.config.values["jax_compilation_cache_dir"]:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        jax.config.update("jax_compilation_cache_dir", str(home / "geometry-puzzles" / "jax"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
