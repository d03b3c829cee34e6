"""Importing this registers the dataset `tangram` with TFDS."""

from puzzle_io import array_records
from tangram_jax.data.builder import Tangram
from tangram_jax.data.loading import load_arrays

__all__ = ["Tangram", "load_arrays"]

array_records.register_reader()
