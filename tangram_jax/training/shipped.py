"""The form in which the placer's parameters ship: float16, in one `.npz`."""

import io
from importlib import resources

import numpy as np
from flax import traverse_util
from jaxtyping import Array, PyTree

WEIGHTS = "weights/placer.npz"  # within the package


def packed_weights(parameters: PyTree[Array]) -> bytes:
    """The contents of the file."""
    buffer = io.BytesIO()
    flat = traverse_util.flatten_dict(parameters, sep="/")
    halved = {name: np.asarray(value, np.float16) for name, value in flat.items()}
    np.savez_compressed(buffer, **halved)  # type: ignore[arg-type]
    return buffer.getvalue()


def shipped_weights() -> PyTree[Array]:
    """The parameters that come with the package."""
    with (resources.files("tangram_jax") / WEIGHTS).open("rb") as file:
        flat = {name: value.astype(np.float32) for name, value in np.load(file).items()}
    return traverse_util.unflatten_dict(flat, sep="/")
