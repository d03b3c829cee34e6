"""The entry for `tfds build datasets/tangram`, which looks for a builder defined in this file."""

from tangram_jax import data


class Tangram(data.Tangram):
    """Tangram patterns with their solutions."""
