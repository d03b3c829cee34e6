"""The networks that come with the package, each in one `.npz`."""

import io
from importlib import resources

import numpy as np
from flax import traverse_util
from jaxtyping import Array, PyTree

from puzzle_io import InputError
from tangram_jax.training.config import Config

# What decides each one's layers.
SHIPPED = {
    "placer": Config("placer", dataset="edges"),
    "vae_gan": Config("vae_gan", size=64, width=0.67),
}
STATISTICS = "batch_stats"  # beside the parameters; a variance can pass float16's range


def file_of(model: str) -> str:
    """Within the package."""
    return f"weights/{model}.npz"


def packed(parameters: PyTree[Array], statistics: PyTree[Array]) -> bytes:
    """The contents of a file, with the parameters in float16 and without a discriminator."""
    flat = traverse_util.flatten_dict({**parameters, STATISTICS: statistics})
    arrays = {
        "/".join(path): np.asarray(value, np.float32 if path[0] == STATISTICS else np.float16)
        for path, value in flat.items()
        if "discriminator" not in path
    }
    np.savez_compressed(buffer := io.BytesIO(), **arrays)  # type: ignore[arg-type]
    return buffer.getvalue()


def shipped(model: str) -> tuple[Config, PyTree[Array], PyTree[Array]]:
    """A network's config, parameters and batch statistics."""
    if model not in SHIPPED:
        raise InputError(f"no trained {model!r} is shipped; expected {' or '.join(SHIPPED)}")
    with (resources.files("tangram_jax") / file_of(model)).open("rb") as file:
        flat = {name: value.astype(np.float32) for name, value in np.load(file).items()}
    parameters = traverse_util.unflatten_dict(flat, sep="/")
    statistics = parameters.pop(STATISTICS, {})
    return SHIPPED[model], parameters, statistics
