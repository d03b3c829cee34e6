"""The entry for `tfds build datasets/tangram`. The builder itself is in the package."""

from tangram_jax.data import Tangram

__all__ = ["Tangram"]
