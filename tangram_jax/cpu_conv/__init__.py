"""Convolution as matrix products, for a CPU. Nothing outside imports the modules in here."""

from tangram_jax.cpu_conv.strides import Resample, by_products
from tangram_jax.cpu_conv.tiled import Kernel, Maps

__all__ = ["Kernel", "Maps", "Resample", "by_products"]
